//! XCSP's operators, and the expressions that they stand for.

use relsieve_model::{Expr, Op};

use crate::builder::TermBudget;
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

/// Clones of expressions, which count against the limits as if they had been written out.
pub fn copies<'e>(
    originals: impl IntoIterator<Item = &'e Expr>,
    budget: &mut TermBudget,
) -> Result<Vec<Expr>> {
    originals.into_iter().map(|expr| budget.spend(expr.size()).map(|()| expr.clone())).collect()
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
            pairs.push(Expr::any(ways));
        }
    }
    Ok(Expr::all(pairs))
}

/// `op` applied to `operands`. XCSP lets comparisons take more than two.
pub fn call(op: Op, operands: Vec<Expr>, budget: &mut TermBudget) -> Result<Expr> {
    match (op, operands.len()) {
        (_, count) if op.takes(count) => Ok(Expr::Apply(op, operands)),
        (Op::Ne, 3..) => pairwise(op, &operands, &[], budget),
        (Op::Lt | Op::Le | Op::Ge | Op::Gt, 3..) => {
            let links = operands.windows(2).map(|pair| Ok(Expr::Apply(op, copies(pair, budget)?)));
            links.collect::<Result<Vec<_>>>().map(Expr::all)
        }
        (_, count) => {
            let name = name_of(op).unwrap_or_default();
            Err(Fault::malformed(format!("`{name}` does not take {count} operands")))
        }
    }
}
