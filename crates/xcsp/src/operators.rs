//! XCSP's operators, and the expressions that they stand for.

use relsieve_model::{Expr, Op};

use crate::builder::{TermBudget, size};
use crate::error::{Fault, Result, excerpt};

/// The operators that XCSP and the model have in common.
const NAMES: [(&str, Op); 25] = [
    ("eq", Op::Eq),
    ("ne", Op::Ne),
    ("lt", Op::Lt),
    ("le", Op::Le),
    ("ge", Op::Ge),
    ("gt", Op::Gt),
    ("add", Op::Add),
    ("sub", Op::Sub),
    ("mul", Op::Mul),
    ("div", Op::Div),
    ("mod", Op::Mod),
    ("neg", Op::Neg),
    ("abs", Op::Abs),
    ("sqr", Op::Sqr),
    ("pow", Op::Pow),
    ("min", Op::Min),
    ("max", Op::Max),
    ("dist", Op::Dist),
    ("not", Op::Not),
    ("and", Op::And),
    ("or", Op::Or),
    ("xor", Op::Xor),
    ("iff", Op::Iff),
    ("imp", Op::Imp),
    ("if", Op::If),
];

pub fn find(name: &str) -> Option<Op> {
    NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

pub fn named(name: &str) -> Result<Op> {
    find(name).ok_or_else(|| Fault::unsupported(format!("the operator `{}`", excerpt(name))))
}

pub fn name_of(op: Op) -> Option<&'static str> {
    NAMES.iter().find(|entry| entry.1 == op).map(|entry| entry.0)
}

pub fn is_comparison(op: Op) -> bool {
    matches!(op, Op::Lt | Op::Le | Op::Ge | Op::Gt | Op::Ne | Op::Eq)
}

/// The right side of `in` and `notin`.
#[derive(Clone)]
pub enum Set {
    Range(i64, i64),
    Members(Vec<Expr>),
}

impl Set {
    pub fn size(&self) -> usize {
        match self {
            Self::Range(..) => 1,
            Self::Members(members) => 1 + members.iter().map(size).sum::<usize>(),
        }
    }
}

/// What a `<condition>` asks of a number.
#[derive(Clone)]
pub enum Condition {
    Compare(Op, Expr),
    In(Set),
    NotIn(Set),
}

impl Condition {
    pub fn on(self, left: Expr, budget: &mut TermBudget) -> Result<Expr> {
        Ok(match self {
            Self::Compare(op, right) => Expr::apply(op, [left, right]),
            Self::In(Set::Range(low, high)) => {
                Expr::apply(Op::Between, [left, Expr::Const(low), Expr::Const(high)])
            }
            Self::In(Set::Members(members)) => headed(Op::In, left, members),
            Self::NotIn(set) => {
                // Like every comparison, it is false of an undefined value, which `not` would flip.
                let mut conjuncts = Vec::new();
                if may_be_undefined(&left) {
                    conjuncts.push(Expr::apply(Op::Eq, copies([&left, &left], budget)?));
                }
                conjuncts.push(Expr::apply(Op::Not, [Self::In(set).on(left, budget)?]));
                all(conjuncts)
            }
        })
    }
}

fn may_be_undefined(expr: &Expr) -> bool {
    match expr {
        Expr::Apply(Op::Div | Op::Mod | Op::Pow | Op::Element, _) => true,
        Expr::Apply(_, operands) => operands.iter().any(may_be_undefined),
        _ => false,
    }
}

/// Clones of expressions, which count against the limits as if they had been written out.
pub fn copies<'e>(
    originals: impl IntoIterator<Item = &'e Expr>,
    budget: &mut TermBudget,
) -> Result<Vec<Expr>> {
    originals.into_iter().map(|expr| budget.spend(size(expr)).map(|()| expr.clone())).collect()
}

/// `op` applied to `first` and then `rest`.
pub fn headed(op: Op, first: Expr, rest: Vec<Expr>) -> Expr {
    Expr::apply(op, std::iter::once(first).chain(rest))
}

fn fold(op: Op, of_none: i64, mut operands: Vec<Expr>) -> Expr {
    match operands.len() {
        0 => Expr::Const(of_none),
        1 => operands.remove(0),
        _ => Expr::Apply(op, operands),
    }
}

/// The conjunction of any number of truth values.
pub fn all(operands: Vec<Expr>) -> Expr {
    fold(Op::And, 1, operands)
}

/// The disjunction of any number of truth values.
pub fn any(operands: Vec<Expr>) -> Expr {
    fold(Op::Or, 0, operands)
}

/// The sum of any number of terms.
pub fn sum(operands: Vec<Expr>) -> Expr {
    if operands.is_empty() { Expr::Const(0) } else { Expr::Apply(Op::Add, operands) }
}

/// `op` holds of every two items, unless one of them is among `except`.
pub fn pairwise(op: Op, items: &[Expr], except: &[Expr], budget: &mut TermBudget) -> Result<Expr> {
    let mut pairs = Vec::new();
    for (index, a) in items.iter().enumerate() {
        for b in &items[index + 1..] {
            let mut ways = vec![Expr::Apply(op, copies([a, b], budget)?)];
            for item in [a, b].into_iter().filter(|_| !except.is_empty()) {
                ways.push(Expr::Apply(Op::In, copies([item].into_iter().chain(except), budget)?));
            }
            pairs.push(any(ways));
        }
    }
    Ok(all(pairs))
}

/// `op` applied to `operands`. XCSP lets comparisons take more than two.
pub fn call(op: Op, operands: Vec<Expr>, budget: &mut TermBudget) -> Result<Expr> {
    match (op, operands.len()) {
        (_, count) if op.takes(count) => Ok(Expr::Apply(op, operands)),
        (Op::Ne, 3..) => pairwise(op, &operands, &[], budget),
        (Op::Lt | Op::Le | Op::Ge | Op::Gt, 3..) => {
            let links = operands.windows(2).map(|pair| Ok(Expr::Apply(op, copies(pair, budget)?)));
            links.collect::<Result<_>>().map(all)
        }
        (_, count) => {
            let name = name_of(op).unwrap_or_default();
            Err(Fault::malformed(format!("`{name}` does not take {count} operands")))
        }
    }
}
