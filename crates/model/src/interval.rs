//! Interval arithmetic: what an expression can be, given bounds on its variables.

use crate::expr::power;
use crate::{Expr, Op, UNDEFINED, Value};

/// Bounds that hold every value that an expression can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// No defined value is less.
    pub min: i64,
    /// No defined value is greater.
    pub max: i64,
    /// Whether the value may be [`UNDEFINED`].
    pub partial: bool,
}

impl Interval {
    /// The values from `min` to `max`.
    pub fn new(min: i64, max: i64) -> Self {
        Self { min, max, partial: false }
    }

    /// From the first of these sorted values to the last; 0 if there is none.
    pub fn around(values: &[Value]) -> Self {
        let end = |value: Option<&Value>| value.map_or(0, |&value| i64::from(value));
        Self::new(end(values.first()), end(values.last()))
    }

    /// Whether some value in it counts as true.
    pub fn may_hold(self) -> bool {
        self.min != 0 || self.max != 0
    }

    /// Whether every value in it counts as true.
    pub fn must_hold(self) -> bool {
        !self.partial && !self.holds_zero()
    }

    /// Whether 0 is between its ends.
    pub fn holds_zero(self) -> bool {
        self.min <= 0 && 0 <= self.max
    }

    fn meets(self, other: Self) -> bool {
        self.min <= other.max && other.min <= self.max
    }

    /// Its value, if it has just one.
    pub fn point(self) -> Option<i64> {
        (self.min == self.max && !self.partial).then_some(self.min)
    }

    /// The greatest absolute value.
    pub fn magnitude(self) -> i64 {
        self.min.abs().max(self.max.abs())
    }

    fn truth(must: bool, may: bool) -> Self {
        Self::new(i64::from(must), i64::from(may))
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        let partial = self.partial || other.partial;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), partial }
    }

    fn abs(self) -> Self {
        let least = if self.holds_zero() { 0 } else { self.min.abs().min(self.max.abs()) };
        Self::new(least, self.magnitude())
    }

    /// The bounds of a function that has its extremes at the corners. `None` on overflow.
    fn corners(self, other: Self, f: fn(i64, i64) -> Option<i64>) -> Option<Self> {
        let corner = |a, b| f(a, b).filter(|&v| v != UNDEFINED).map(|v| Self::new(v, v));
        let low = corner(self.min, other.min)?.hull(corner(self.min, other.max)?);
        Some(low.hull(corner(self.max, other.min)?).hull(corner(self.max, other.max)?))
    }
}

impl Expr {
    /// Bounds on the value, given bounds on each position. `None` if some step may leave 64 bits.
    pub fn bounds(&self, of_position: &impl Fn(usize) -> Interval) -> Option<Interval> {
        match self {
            Self::Const(value) => (*value != UNDEFINED).then(|| Interval::new(*value, *value)),
            Self::Arg(position) => Some(of_position(*position)),
            Self::Apply(op, operands) => {
                let operands: Option<Vec<_>> =
                    operands.iter().map(|operand| operand.bounds(of_position)).collect();
                op.bounds(&operands?)
            }
        }
    }
}

impl Op {
    /// Bounds on the value, given bounds on each operand. `None` if it may leave 64 bits.
    #[inline]
    pub fn bounds(self, operands: &[Interval]) -> Option<Interval> {
        let estimate = estimate(self, operands)?;
        if estimate.point().is_some() || operands.iter().any(|operand| operand.point().is_none()) {
            return Some(estimate);
        }
        Some(match self.apply_to(operands.iter().map(|operand| operand.min)) {
            UNDEFINED => Interval { partial: true, ..estimate },
            value => Interval::new(value, value),
        })
    }
}

#[inline]
fn estimate(op: Op, operands: &[Interval]) -> Option<Interval> {
    use Op::*;
    let (a, rest) = (operands[0], &operands[1..]);
    let partial = operands.iter().any(|operand| operand.partial);
    let compare = |must: bool, may: bool| Interval::truth(must && !partial, may);
    let fold = |f| rest.iter().try_fold(a, |sum, &b| sum.corners(b, f));
    let arithmetic = |bounds: Interval, partial_itself: bool| Interval {
        partial: partial || partial_itself,
        ..bounds
    };
    let symmetric = |magnitude: i64| Interval::new(-magnitude, magnitude);
    Some(match op {
        Neg => arithmetic(Interval::new(-a.max, -a.min), false),
        Abs => arithmetic(a.abs(), false),
        Sqr => arithmetic(a.abs().corners(a.abs(), i64::checked_mul)?, false),
        Add => arithmetic(fold(i64::checked_add)?, false),
        Sub => arithmetic(fold(i64::checked_sub)?, false),
        Mul => arithmetic(fold(i64::checked_mul)?, false),
        Min => arithmetic(fold(|a, b| Some(a.min(b)))?, false),
        Max => arithmetic(fold(|a, b| Some(a.max(b)))?, false),
        Dist => arithmetic(fold(i64::checked_sub)?.abs(), false),
        Div if rest[0].holds_zero() => arithmetic(symmetric(a.magnitude()), true),
        Div => arithmetic(fold(i64::checked_div)?, false),
        Mod if a.min >= 0 && rest[0].min > 0 => {
            arithmetic(Interval::new(0, a.max.min(rest[0].max - 1)), false)
        }
        Mod => arithmetic(symmetric(a.magnitude().min(rest[0].magnitude())), rest[0].holds_zero()),
        Pow => {
            let largest = power(a.magnitude().max(1), rest[0].max.max(0))?;
            arithmetic(symmetric(largest), rest[0].min < 0)
        }
        Lt => compare(a.max < rest[0].min, a.min < rest[0].max),
        Le => compare(a.max <= rest[0].min, a.min <= rest[0].max),
        Ge => compare(a.min >= rest[0].max, a.max >= rest[0].min),
        Gt => compare(a.min > rest[0].max, a.max > rest[0].min),
        Ne => compare(!a.meets(rest[0]), true),
        Eq => compare(false, rest.iter().all(|&b| a.meets(b))),
        In => compare(false, rest.iter().any(|&b| a.meets(b))),
        Between => compare(
            a.min >= rest[0].max && a.max <= rest[1].min,
            a.max >= rest[0].min && a.min <= rest[1].max,
        ),
        Not => Interval::truth(!a.may_hold(), !a.must_hold()),
        And => Interval::truth(
            operands.iter().all(|b| b.must_hold()),
            operands.iter().all(|b| b.may_hold()),
        ),
        Or => Interval::truth(
            operands.iter().any(|b| b.must_hold()),
            operands.iter().any(|b| b.may_hold()),
        ),
        Imp => Interval::truth(
            !a.may_hold() || rest[0].must_hold(),
            !a.must_hold() || rest[0].may_hold(),
        ),
        Xor | Iff => Interval::truth(false, true),
        If if a.must_hold() => rest[0],
        If if !a.may_hold() => rest[1],
        If => rest[0].hull(rest[1]),
        Element => {
            let last = rest.len() as i64 - 1;
            let reachable = &rest[a.min.clamp(0, last) as usize..=a.max.clamp(0, last) as usize];
            let hull = reachable.iter().fold(reachable[0], |hull, &item| hull.hull(item));
            Interval { partial: hull.partial || a.partial || a.min < 0 || a.max > last, ..hull }
        }
    })
}
