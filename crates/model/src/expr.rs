use crate::Value;

/// The result of a division by zero, a negative power or an index out of range.
///
/// It spreads through arithmetic up to the nearest comparison, which is then false.
pub const UNDEFINED: i64 = i64::MIN;

/// An integer expression over the positions of a scope. Zero is false; comparisons give 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A number.
    Const(i64),
    /// The variable at this position of the scope.
    Arg(usize),
    /// An operator and its operands.
    Apply(Op, Vec<Expr>),
}

/// An operator of an [`Expr`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `-a`
    Neg,
    /// `|a|`
    Abs,
    /// `a * a`
    Sqr,
    /// The sum of one or more operands.
    Add,
    /// `a - b`
    Sub,
    /// The product of one or more operands.
    Mul,
    /// `a / b`, rounded towards zero.
    Div,
    /// The remainder of [`Op::Div`], which has the sign of `a`.
    Mod,
    /// `a` to the power `b`.
    Pow,
    /// The least of one or more operands.
    Min,
    /// The greatest of one or more operands.
    Max,
    /// `|a - b|`
    Dist,
    /// `a < b`
    Lt,
    /// `a <= b`
    Le,
    /// `a >= b`
    Ge,
    /// `a > b`
    Gt,
    /// `a != b`
    Ne,
    /// Two or more operands are all equal.
    Eq,
    /// The first operand equals one of the others.
    In,
    /// `b <= a <= c`
    Between,
    /// `a` is false.
    Not,
    /// All of one or more operands are true.
    And,
    /// Some of one or more operands is true.
    Or,
    /// An odd number of one or more operands are true.
    Xor,
    /// Two or more operands have the same truth.
    Iff,
    /// `a` is false or `b` is true.
    Imp,
    /// `b` if `a` is true, else `c`.
    If,
    /// The first operand is an index, from 0, into the others.
    Element,
}

/// Whether `value` counts as true.
#[inline]
fn holds(value: i64) -> bool {
    value != 0 && value != UNDEFINED
}

impl Op {
    /// Whether the operator takes this many operands.
    pub fn takes(self, count: usize) -> bool {
        use Op::*;
        match self {
            Neg | Abs | Sqr | Not => count == 1,
            Sub | Div | Mod | Pow | Dist | Lt | Le | Ge | Gt | Ne | Imp => count == 2,
            Between | If => count == 3,
            Add | Mul | Min | Max | And | Or | Xor | In => count >= 1,
            Eq | Iff | Element => count >= 2,
        }
    }

    /// Whether it is one of `<`, `<=`, `>=`, `>`, `!=` and `=`.
    pub fn is_comparison(self) -> bool {
        matches!(self, Op::Lt | Op::Le | Op::Ge | Op::Gt | Op::Ne | Op::Eq)
    }

    /// Whether its value is always 0 or 1.
    pub fn is_boolean(self) -> bool {
        use Op::*;
        self.is_comparison() || matches!(self, In | Between | Not | And | Or | Xor | Iff | Imp)
    }

    /// Whether it may take its operands two at a time, in any order.
    pub fn is_associative(self) -> bool {
        matches!(self, Op::Add | Op::Mul | Op::Min | Op::Max | Op::And | Op::Or | Op::Xor)
    }

    /// [`Op::apply`], with no allocation for the few operands that most operators have.
    #[inline]
    pub(crate) fn apply_to(self, operands: impl ExactSizeIterator<Item = i64>) -> i64 {
        let mut few = [0; 4];
        let Some(few) = few.get_mut(..operands.len()) else {
            return self.apply(&operands.collect::<Vec<_>>());
        };
        few.iter_mut().zip(operands).for_each(|(place, operand)| *place = operand);
        self.apply(few)
    }

    /// The operator's value. [`Model::post`](crate::Model::post) has ruled out overflow.
    #[inline(always)]
    pub fn apply(self, operands: &[i64]) -> i64 {
        use Op::*;
        let (a, rest) = (operands[0], &operands[1..]);
        let all = operands.iter().copied();
        let defined = !operands.contains(&UNDEFINED);
        match self {
            Not => i64::from(!holds(a)),
            And => i64::from(all.into_iter().all(holds)),
            Or => i64::from(all.into_iter().any(holds)),
            Xor => all.filter(|&operand| holds(operand)).count() as i64 % 2,
            Iff => i64::from(rest.iter().all(|&b| holds(a) == holds(b))),
            Imp => i64::from(!holds(a) || holds(rest[0])),
            If => rest[usize::from(!holds(a))],
            Element => usize::try_from(a).ok().and_then(|i| rest.get(i)).map_or(UNDEFINED, |&v| v),
            In => i64::from(a != UNDEFINED && rest.contains(&a)),
            Lt => i64::from(defined && a < rest[0]),
            Le => i64::from(defined && a <= rest[0]),
            Ge => i64::from(defined && a >= rest[0]),
            Gt => i64::from(defined && a > rest[0]),
            Ne => i64::from(defined && a != rest[0]),
            Eq => i64::from(defined && rest.iter().all(|&b| a == b)),
            Between => i64::from(defined && rest[0] <= a && a <= rest[1]),
            _ if !defined => UNDEFINED,
            Neg => -a,
            Abs => a.abs(),
            Sqr => a * a,
            Add => all.sum(),
            Sub => a - rest[0],
            Mul => all.product(),
            Div => a.checked_div(rest[0]).unwrap_or(UNDEFINED),
            Mod => a.checked_rem(rest[0]).unwrap_or(UNDEFINED),
            Pow => power(a, rest[0]).unwrap_or(UNDEFINED),
            Min => all.fold(a, i64::min),
            Max => all.fold(a, i64::max),
            Dist => (a - rest[0]).abs(),
        }
    }
}

/// `None` for a negative exponent, and on overflow.
pub(crate) fn power(base: i64, exponent: i64) -> Option<i64> {
    // Past 64 only the bases 0, 1 and -1 fit, and for them only the parity matters.
    let exponent = exponent.min(64 + exponent % 2);
    base.checked_pow(u32::try_from(exponent).ok()?)
}

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::Const(number)
    }
}

impl Expr {
    /// `op` applied to `operands`.
    pub fn apply(op: Op, operands: impl IntoIterator<Item = Expr>) -> Self {
        Self::Apply(op, operands.into_iter().collect())
    }

    /// The conjunction of any number of truth values.
    pub fn all(operands: impl IntoIterator<Item = Expr>) -> Self {
        Self::fold(Op::And, 1, operands)
    }

    /// The disjunction of any number of truth values.
    pub fn any(operands: impl IntoIterator<Item = Expr>) -> Self {
        Self::fold(Op::Or, 0, operands)
    }

    /// The sum of any number of terms.
    pub fn sum(operands: impl IntoIterator<Item = Expr>) -> Self {
        Self::fold(Op::Add, 0, operands)
    }

    fn fold(op: Op, of_none: i64, operands: impl IntoIterator<Item = Expr>) -> Self {
        let mut operands = Vec::from_iter(operands);
        match operands.len() {
            0 => Self::Const(of_none),
            1 => operands.remove(0),
            _ => Self::Apply(op, operands),
        }
    }

    /// The expression times a coefficient.
    pub fn times(self, coefficient: &Expr) -> Self {
        match coefficient {
            Self::Const(1) => self,
            _ => Self::apply(Op::Mul, [coefficient.clone(), self]),
        }
    }

    /// True if the expression equals one of the `members`.
    pub fn among(self, members: &[Expr]) -> Self {
        let op = if members.len() == 1 { Op::Eq } else { Op::In };
        Self::apply(op, [self].into_iter().chain(members.iter().cloned()))
    }

    /// True if the expression is not.
    pub fn negated(self) -> Self {
        Self::apply(Op::Not, [self])
    }

    /// An expression that is true where this one is defined; `None` if its form says it always is.
    pub fn definedness(&self) -> Option<Self> {
        self.may_be_undefined().then(|| Self::apply(Op::Eq, [self.clone(), self.clone()]))
    }

    /// Whether its operators could make it [`UNDEFINED`].
    pub fn may_be_undefined(&self) -> bool {
        match self {
            Self::Apply(Op::Div | Op::Mod | Op::Pow | Op::Element, _) => true,
            Self::Apply(op, operands) => {
                !op.is_boolean() && operands.iter().any(Self::may_be_undefined)
            }
            _ => false,
        }
    }

    /// The number of operators and operands.
    pub fn size(&self) -> usize {
        match self {
            Self::Apply(_, operands) => 1 + operands.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    /// Calls `visit` with each position that it reads, from left to right, repeats included.
    pub fn for_each_position(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Const(_) => {}
            Self::Arg(position) => visit(*position),
            Self::Apply(_, operands) => operands.iter().for_each(|e| e.for_each_position(visit)),
        }
    }

    /// Replaces each position that it reads, from left to right.
    pub fn renumber(&mut self, new: &mut impl FnMut(usize) -> usize) {
        match self {
            Self::Const(_) => {}
            Self::Arg(position) => *position = new(*position),
            Self::Apply(_, operands) => operands.iter_mut().for_each(|e| e.renumber(new)),
        }
    }

    /// The value when the scope takes the values of `tuple`.
    pub fn evaluate(&self, tuple: &[Value]) -> i64 {
        match self {
            Self::Const(value) => *value,
            Self::Arg(position) => i64::from(tuple[*position]),
            Self::Apply(op, operands) => {
                op.apply_to(operands.iter().map(|operand| operand.evaluate(tuple)))
            }
        }
    }

    /// Whether the expression is true when the scope takes the values of `tuple`.
    pub fn holds(&self, tuple: &[Value]) -> bool {
        holds(self.evaluate(tuple))
    }

    /// Whether every operator has its operands and every position is below `arity`.
    pub(crate) fn is_well_formed(&self, arity: usize) -> bool {
        match self {
            Self::Const(_) => true,
            Self::Arg(position) => *position < arity,
            Self::Apply(op, operands) => {
                op.takes(operands.len()) && operands.iter().all(|e| e.is_well_formed(arity))
            }
        }
    }
}
