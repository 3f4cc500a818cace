//! Plans sums.

use indexmap::IndexMap;
use relsieve_model::{Condition, Expr, Global, Op, Rule, Set};
use rustc_hash::FxBuildHasher;

use super::plan::{Failure, Part, Planned, Planner, suited};
use crate::filters::{Clause, Linear, Literal, NotEqual, Sum};

/// Terms and sums stay below this, so that no step of a filter overflows.
const MOST_MAGNITUDE: i64 = i64::MAX / 8;

/// Expressions that are not sums themselves, each after its coefficient, which is not 0.
type Addends<'e> = Vec<(i64, &'e Expr)>;

/// Whether a rule compares a sum, for which reasoning on bounds is usually the better bargain.
pub fn is_sum(rule: &Rule) -> bool {
    match rule {
        Rule::Global(global) => matches!(**global, Global::Sum { .. } | Global::Knapsack { .. }),
        Rule::Predicate(expr) => is_linear(expr),
        _ => false,
    }
}

/// Whether an expression only adds, scales, compares and connects.
pub fn is_linear(expr: &Expr) -> bool {
    let Expr::Apply(op, operands) = expr else { return true };
    let scales =
        *op == Op::Mul && operands.iter().filter(|e| !matches!(e, Expr::Const(_))).count() < 2;
    (scales || op.is_boolean() || matches!(op, Op::Add | Op::Sub | Op::Neg))
        && operands.iter().all(is_linear)
}

pub fn numbers<'e>(terms: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<i64>> {
    terms
        .into_iter()
        .map(|term| if let Expr::Const(number) = term { Some(*number) } else { None })
        .collect()
}

/// The ends of a set, if it has no gap.
fn as_range(set: &Set) -> Option<(i64, i64)> {
    match set {
        Set::Range(least, most) => Some((*least, *most)),
        Set::Members(members) => {
            let mut members = numbers(members)?;
            members.sort_unstable();
            let has_no_gap = members.windows(2).all(|pair| pair[1].abs_diff(pair[0]) <= 1);
            Some((*members.first()?, *members.last()?)).filter(|_| has_no_gap)
        }
    }
}

impl Planner<'_, '_> {
    pub fn is_modest(&self, number: i64) -> bool {
        number.abs() <= MOST_MAGNITUDE
    }

    /// A weighted sum of expressions as its addends and a number. `None` if it may be undefined,
    /// or come near 64 bits.
    pub fn combination<'e>(
        &self,
        weighted: impl IntoIterator<Item = (i64, &'e Expr)>,
    ) -> Option<(Addends<'e>, i64)> {
        let mut pending = Vec::from_iter(weighted);
        pending.reverse();
        let (mut addends, mut offset) = (IndexMap::<_, i64, _>::with_hasher(FxBuildHasher), 0_i64);
        while let Some((factor, expr)) = pending.pop() {
            match expr {
                Expr::Const(number) => offset = offset.checked_add(number.checked_mul(factor)?)?,
                Expr::Apply(Op::Add, operands) => {
                    pending.extend(operands.iter().rev().map(|e| (factor, e)))
                }
                Expr::Apply(Op::Sub, two) => {
                    pending.extend([(factor.checked_neg()?, &two[1]), (factor, &two[0])])
                }
                Expr::Apply(Op::Neg, one) => pending.push((factor.checked_neg()?, &one[0])),
                Expr::Apply(Op::Mul, two)
                    if let [Expr::Const(by), a] | [a, Expr::Const(by)] = &two[..] =>
                {
                    pending.push((factor.checked_mul(*by)?, a));
                }
                _ => {
                    let coefficient = addends.entry(expr).or_default();
                    *coefficient = coefficient.checked_add(factor)?;
                }
            }
        }
        let mut magnitude = offset.checked_abs()?;
        for (addend, coefficient) in &addends {
            let bounds = self.bounds(addend).filter(|bounds| !bounds.partial)?;
            magnitude = magnitude
                .checked_add(bounds.magnitude().max(1).checked_mul(coefficient.checked_abs()?)?)?;
        }
        let addends =
            addends.into_iter().filter(|addend| addend.1 != 0).map(|(expr, by)| (by, expr));
        self.is_modest(magnitude).then(|| (addends.collect(), offset))
    }

    /// The part that makes a weighted sum meet a condition. Unless it `may_hide`, it is unsuited
    /// where that takes a hidden variable.
    pub fn linear<'e>(
        &mut self,
        weighted: impl IntoIterator<Item = (i64, &'e Expr)>,
        condition: &'e Condition,
        may_hide: bool,
    ) -> Planned<Part> {
        let right =
            if let Condition::Compare(_, right) = condition { Some((-1, right)) } else { None };
        let (addends, offset) =
            self.combination(weighted.into_iter().chain(right)).ok_or(Failure::Unsuited)?;
        let mut sum = Sum::new(offset);
        for (coefficient, addend) in addends {
            let is_boolean = matches!(addend, Expr::Apply(op, _) if op.is_boolean());
            let term = match addend {
                Expr::Arg(var) => self.variable(*var),
                _ if is_boolean && let Some(literal) = suited(self.literal(addend))? => {
                    sum.add_literal(coefficient, literal);
                    continue;
                }
                _ if may_hide => self.tabulated(addend)?,
                _ => return Err(Failure::Unsuited),
            };
            sum.add_term(self.poster.builder.store(), term.times(coefficient));
        }
        let (least, most) = match condition {
            Condition::Compare(Op::Ne, _) => return Ok(self.part(NotEqual(sum), true)),
            Condition::Compare(Op::Lt, _) => (i64::MIN, -1),
            Condition::Compare(Op::Le, _) => (i64::MIN, 0),
            Condition::Compare(Op::Ge, _) => (0, i64::MAX),
            Condition::Compare(Op::Gt, _) => (1, i64::MAX),
            Condition::Compare(..) => (0, 0),
            Condition::In(set) if let Some(range) = as_range(set) => range,
            _ if may_hide => {
                let total = match condition {
                    Condition::In(Set::Members(members))
                        if let Some(members) = numbers(members) =>
                    {
                        self.hidden_among(members)?
                    }
                    _ => self.result(sum.extent().0, sum.extent().1, condition)?,
                };
                let total = self.term(&total)?.times(-1);
                sum.add_term(self.poster.builder.store(), total);
                (0, 0)
            }
            _ => return Err(Failure::Unsuited),
        };
        if let (Some([a, b]), (0, 0)) = (sum.as_two_terms(), (least, most)) {
            let same = Literal::same(self.poster.builder.store(), a, b.times(-1));
            return Ok(self.part(Clause(vec![same]), true));
        }
        let linear = Linear::new(sum, least, most);
        let is_exact = linear.is_exact();
        Ok(self.part(linear, is_exact))
    }
}
