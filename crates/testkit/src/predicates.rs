//! Random expressions, and the shapes of predicate that have a propagator of their own.

use relsieve_model::{Expr, Op};

use crate::Random;

/// Every operator.
pub const OPERATORS: [Op; 28] = {
    use Op::*;
    [
        Neg, Abs, Sqr, Add, Sub, Mul, Div, Mod, Pow, Min, Max, Dist, Lt, Le, Ge, Gt, Ne, Eq, In,
        Between, Not, And, Or, Xor, Iff, Imp, If, Element,
    ]
};

fn constant(random: &mut Random) -> Expr {
    Expr::Const(random.value(-2..=4).into())
}

/// An expression at most `depth` operators deep, over the positions below `arity`.
pub fn random_expr(random: &mut Random, arity: usize, depth: usize) -> Expr {
    if depth == 0 {
        let is_constant = arity == 0 || random.chance(25);
        return if is_constant { constant(random) } else { Expr::Arg(random.count(0..=arity - 1)) };
    }
    let op = random.pick(&OPERATORS);
    let counts: Vec<_> = (1..=4).filter(|&count| op.takes(count)).collect();
    let operands = (0..random.pick(&counts)).map(|_| {
        let depth = random.count(0..=depth - 1);
        random_expr(random, arity, depth)
    });
    Expr::apply(op, operands)
}

fn compare(random: &mut Random, left: Expr, right: Expr) -> Expr {
    use Op::*;
    Expr::apply(random.pick(&[Eq, Eq, Ne, Lt, Le, Ge, Gt]), [left, right])
}

/// A weighted sum, compared with a number or with the first position.
pub(crate) fn sum(random: &mut Random, arity: usize) -> Expr {
    let first = random.count(0..=1);
    let term = |position| match random.value(-3..=4) {
        1 | 4 => Expr::Arg(position),
        weight => Expr::apply(Op::Mul, [Expr::Const(weight.into()), Expr::Arg(position)]),
    };
    let total = Expr::apply(Op::Add, (first..arity).map(term));
    let bound = if first == 0 { constant(random) } else { Expr::Arg(0) };
    compare(random, total, bound)
}

/// How many positions take some value, compared with a number.
pub(crate) fn count(random: &mut Random, arity: usize) -> Expr {
    let value = Expr::Const(random.value(0..=2).into());
    let hits = (0..arity).map(|position| Expr::apply(Op::Eq, [Expr::Arg(position), value.clone()]));
    let bound = Expr::Const(random.value(1..=2).into());
    compare(random, Expr::apply(Op::Add, hits), bound)
}

/// The first position indexes variables and numbers, and the result is the last or a number.
pub(crate) fn element(random: &mut Random, arity: usize) -> Expr {
    let mut items: Vec<_> = (1..arity - 1).map(Expr::Arg).collect();
    items.extend((0..random.count(1..=2)).map(|_| constant(random)));
    let operands = [Expr::Arg(0)].into_iter().chain(random.sample(items, usize::MAX));
    let result = if random.chance(80) { Expr::Arg(arity - 1) } else { constant(random) };
    Expr::apply(Op::Eq, [Expr::apply(Op::Element, operands), result])
}

/// All positions are equal.
pub(crate) fn all_equal(_: &mut Random, arity: usize) -> Expr {
    Expr::apply(Op::Eq, (0..arity).map(Expr::Arg))
}

/// Two lists differ somewhere, or some position avoids a number, as in a clause.
pub(crate) fn differ(random: &mut Random, arity: usize) -> Expr {
    let half = arity / 2;
    let is_clause = random.chance(40);
    let other = |i| if is_clause { constant(random) } else { Expr::Arg(half + i) };
    let others = (0..if is_clause { arity } else { half }).map(other).enumerate();
    Expr::apply(Op::Or, others.map(|(i, other)| Expr::apply(Op::Ne, [Expr::Arg(i), other])))
}
