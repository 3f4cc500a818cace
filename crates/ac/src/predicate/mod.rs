//! The shapes of predicate that have a propagator of their own.

mod element;
mod linear;
mod shaving;

use relsieve_model::{Expr, Op, VarId};

pub use element::Element;
pub use linear::Linear;
pub use shaving::Shaving;

use crate::Scope;

/// The variable that an expression is, if it is one.
fn variable(expr: &Expr, scope: &Scope) -> Option<VarId> {
    match expr {
        Expr::Arg(position) => Some(scope.vars[scope.columns[*position]]),
        _ => None,
    }
}

/// The distinct variables of `a = b = c = ...`.
pub fn all_equal(expr: &Expr, scope: &Scope) -> Option<Vec<VarId>> {
    let Expr::Apply(Op::Eq, operands) = expr else { return None };
    let vars = operands.iter().map(|operand| variable(operand, scope));
    vars.collect::<Option<_>>().map(distinct).filter(|vars| vars.len() > 2)
}

/// The variables that matter in `a != b or c != d or ...`, or in a sum that must differ from a
/// number. Any two of them that are unfixed support each other, so forward checking is exact.
pub fn disequality(expr: &Expr, scope: &Scope) -> Option<Vec<VarId>> {
    match expr {
        Expr::Apply(Op::Ne, sides) => Some(linear::difference(&sides[0], &sides[1], scope)?.vars()),
        Expr::Apply(Op::Or, operands) => {
            let mut vars = Vec::new();
            for operand in operands {
                let Expr::Apply(Op::Ne, sides) = operand else { return None };
                let pair = [variable(&sides[0], scope)?, variable(&sides[1], scope)?];
                vars.extend(pair.into_iter().filter(|_| pair[0] != pair[1]));
            }
            Some(distinct(vars))
        }
        _ => None,
    }
}

/// An expression as one over just the positions that it reads, with those positions.
pub fn isolate(expr: &Expr) -> (Expr, Vec<usize>) {
    fn renumber(expr: &Expr, positions: &mut Vec<usize>) -> Expr {
        match expr {
            Expr::Const(_) => expr.clone(),
            Expr::Arg(position) => {
                positions.push(*position);
                Expr::Arg(positions.len() - 1)
            }
            Expr::Apply(op, operands) => {
                Expr::apply(*op, operands.iter().map(|e| renumber(e, positions)))
            }
        }
    }
    let mut positions = Vec::new();
    (renumber(expr, &mut positions), positions)
}

fn distinct(mut vars: Vec<VarId>) -> Vec<VarId> {
    vars.sort_unstable();
    vars.dedup();
    vars
}
