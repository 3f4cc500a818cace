//! A weighted sum between two bounds, by reasoning on the ends of the domains.

use relsieve_kernel::{Builder, Event, Halt, Priority, Progress, Propagator, Revision, Store};
use relsieve_model::{ConstraintId, Domain, Expr, Op, Value, VarId};

use crate::Scope;

/// Stands for a missing bound. No sum comes near it.
const UNBOUNDED: i128 = i128::MAX / 4;

struct Term {
    var: VarId,
    coefficient: i64,
    domain: Domain,
    /// The least and the greatest product, as of the last pass.
    ends: (i128, i128),
}

impl Term {
    #[inline(always)]
    fn times(&self, value: Value) -> i128 {
        i128::from(self.coefficient) * i128::from(value)
    }
}

/// Terms over distinct unfixed variables, plus a constant.
pub struct Sum {
    terms: Vec<Term>,
    constant: i128,
}

impl Sum {
    pub fn vars(&self) -> Vec<VarId> {
        self.terms.iter().map(|term| term.var).collect()
    }
}

/// `left - right`, if both are linear.
pub fn difference(left: &Expr, right: &Expr, scope: &Scope) -> Option<Sum> {
    let (mut coefficients, mut constant) = (vec![0i64; scope.vars.len()], 0i128);
    let mut pending = vec![(left, 1i64), (right, -1)];
    while let Some((expr, factor)) = pending.pop() {
        match expr {
            Expr::Const(value) => constant += i128::from(value.checked_mul(factor)?),
            Expr::Arg(position) => {
                let coefficient = &mut coefficients[scope.columns[*position]];
                *coefficient = coefficient.checked_add(factor)?;
            }
            Expr::Apply(op, operands) => match (op, &operands[..]) {
                (Op::Add, _) => pending.extend(operands.iter().map(|operand| (operand, factor))),
                (Op::Sub, [a, b]) => pending.extend([(a, factor), (b, factor.checked_neg()?)]),
                (Op::Neg, [a]) => pending.push((a, factor.checked_neg()?)),
                (Op::Mul, [Expr::Const(by), a] | [a, Expr::Const(by)]) => {
                    pending.push((a, factor.checked_mul(*by)?));
                }
                _ => return None,
            },
        }
    }
    let mut terms = Vec::new();
    for ((&var, domain), coefficient) in scope.vars.iter().zip(&scope.domains).zip(coefficients) {
        let term = Term { var, coefficient, domain: domain.clone(), ends: (0, 0) };
        match domain.values() {
            &[value] => constant += term.times(value),
            _ if coefficient != 0 => terms.push(term),
            _ => {}
        }
    }
    Some(Sum { terms, constant })
}

pub struct Linear {
    terms: Vec<Term>,
    least: i128,
    most: i128,
    blame: [ConstraintId; 1],
}

impl Linear {
    /// The constraint, if the expression compares linear sums.
    pub fn of(expr: &Expr, scope: &Scope, id: ConstraintId) -> Option<Self> {
        let Expr::Apply(op, operands) = expr else { return None };
        let (left, right, least, most) = match (op, &operands[..]) {
            (Op::Lt, [a, b]) => (a, b, -UNBOUNDED, -1),
            (Op::Le, [a, b]) => (a, b, -UNBOUNDED, 0),
            (Op::Eq, [a, b]) => (a, b, 0, 0),
            (Op::Ge, [a, b]) => (a, b, 0, UNBOUNDED),
            (Op::Gt, [a, b]) => (a, b, 1, UNBOUNDED),
            (Op::Between, [a, Expr::Const(least), Expr::Const(most)]) if least <= most => {
                (a, &Expr::Const(0), i128::from(*least), i128::from(*most))
            }
            _ => return None,
        };
        let Sum { terms, constant } = difference(left, right, scope)?;
        Some(Self { terms, least: least - constant, most: most - constant, blame: [id] })
    }

    /// Whether bounds reasoning is arc consistency here: there is one bound, or each term moves
    /// the sum by exactly 1, so that every total between the ends is reached.
    pub fn is_exact(&self) -> bool {
        let is_unit = |term: &Term| matches!(*term.domain.values(), [a, b] if (term.times(a) - term.times(b)).abs() == 1);
        self.most - self.least > UNBOUNDED / 2 || self.terms.iter().all(is_unit)
    }

    pub fn post(self, builder: &mut Builder) {
        let events: Vec<_> = self.terms.iter().map(|term| Event::Narrowed(term.var)).collect();
        builder.post(self, Priority::TABLE, events);
    }
}

#[inline(always)]
fn ends(term: &Term, store: &Store) -> (i128, i128) {
    let values = term.domain.values();
    let (a, b) = (term.times(values[store.min(term.var)]), term.times(values[store.max(term.var)]));
    (a.min(b), a.max(b))
}

impl Propagator for Linear {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        let (mut low, mut high, mut widest) = (0, 0, 0);
        for term in &mut self.terms {
            term.ends = ends(term, store);
            (low, high) = (low + term.ends.0, high + term.ends.1);
            widest = widest.max(term.ends.1 - term.ends.0);
        }
        loop {
            store.meter.spend(3 * self.terms.len())?;
            if low > self.most || high < self.least {
                return Err(Halt::Wipeout);
            }
            if low >= self.least && high <= self.most {
                return Ok(Progress::Entailed);
            }
            let mut changed = false;
            let passes = if widest > (self.most - low).min(high - self.least) {
                self.terms.len()
            } else {
                0
            };
            for term in &mut self.terms[..passes] {
                let (floor, ceiling) =
                    (term.ends.1 - (high - self.least), term.ends.0 + (self.most - low));
                if term.ends.0 >= floor && term.ends.1 <= ceiling {
                    continue;
                }
                let values = term.domain.values();
                let under = |&value: &Value| term.times(value) < floor;
                let over = |&value: &Value| term.times(value) > ceiling;
                let (start, end) = if term.coefficient > 0 {
                    (values.partition_point(under), values.partition_point(|value| !over(value)))
                } else {
                    (values.partition_point(over), values.partition_point(|value| !under(value)))
                };
                store.keep_range(term.var, start, end)?;
                let new = ends(term, store);
                (low, high) = (low + new.0 - term.ends.0, high + new.1 - term.ends.1);
                (term.ends, changed) = (new, true);
            }
            if !changed {
                return Ok(Progress::Stable);
            }
        }
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
