//! XCSP3 has no operator that selects from a list, and no value for an index out of range. So a
//! selection is written as a sum of cases, and the nearest truth value tests the index.

use relsieve_model::{Expr, Op};

pub fn selects(expr: &Expr) -> bool {
    matches!(expr, Expr::Apply(op, operands) if *op == Op::Element || operands.iter().any(selects))
}

/// An expression that is true of the same tuples, and has no [`Op::Element`].
pub fn truth(expr: &Expr) -> Expr {
    let mut guards = Vec::new();
    let value = value(expr, &mut guards);
    if guards.is_empty() {
        return value;
    }
    Expr::all(guards.into_iter().chain([Expr::apply(Op::Ne, [value, 0.into()])]))
}

/// An expression that has the same value where all the `guards` that it adds are true, which is
/// where each index that matters is in range.
fn value(expr: &Expr, guards: &mut Vec<Expr>) -> Expr {
    let Expr::Apply(op, operands) = expr else { return expr.clone() };
    let (first, rest) = (&operands[0], &operands[1..]);
    match op {
        Op::Not | Op::And | Op::Or | Op::Xor | Op::Iff | Op::Imp => {
            Expr::apply(*op, operands.iter().map(truth))
        }
        Op::In if rest.iter().any(selects) => {
            let equal =
                |member: &Expr| truth(&Expr::apply(Op::Eq, [first.clone(), member.clone()]));
            Expr::any(rest.iter().map(equal))
        }
        Op::If => {
            let test = truth(first);
            let then = case(test.clone(), &rest[0], guards);
            let otherwise = case(test.clone().negated(), &rest[1], guards);
            Expr::apply(Op::If, [test, then, otherwise])
        }
        Op::Element => {
            let (index, last) = (value(first, guards), rest.len() as i64 - 1);
            guards.push(Expr::apply(Op::Between, [index.clone(), 0.into(), last.into()]));
            Expr::sum((0_i64..).zip(rest).map(|(number, item)| {
                let is_selected = Expr::apply(Op::Eq, [index.clone(), number.into()]);
                Expr::apply(
                    Op::If,
                    [is_selected.clone(), case(is_selected, item, guards), 0.into()],
                )
            }))
        }
        _ if op.is_boolean() => {
            let mut own = Vec::new();
            let test = Expr::apply(*op, operands.iter().map(|operand| value(operand, &mut own)));
            Expr::all(own.into_iter().chain([test]))
        }
        _ => Expr::apply(*op, operands.iter().map(|operand| value(operand, guards))),
    }
}

/// The [`value`] of an expression that matters only if `test` is true.
fn case(test: Expr, expr: &Expr, guards: &mut Vec<Expr>) -> Expr {
    let mut own = Vec::new();
    let value = value(expr, &mut own);
    if !own.is_empty() {
        guards.push(Expr::apply(Op::Imp, [test, Expr::all(own)]));
    }
    value
}
