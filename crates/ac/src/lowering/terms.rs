//! Expressions as terms and literals, with a hidden variable where no view will do.

use std::sync::Arc;

use indexmap::IndexSet;
use relsieve_kernel::bits;
use relsieve_model::{Condition, Constraint, Domain, Expr, Op, Rule, STAR, Value, VarId};
use rustc_hash::FxBuildHasher;

use super::plan::{Failure, Part, Planned, Planner};
use crate::Scope;
use crate::diagram::Limits;
use crate::enumeration::is_true;
use crate::filters::{Literal, Term};

/// The most values of a hidden variable. Each costs a bit of state, and time in every revision.
const WIDEST_HIDDEN: i64 = 1 << 20;

/// The variables that an expression reads: how many, and how many assignments they have.
#[derive(Clone, Copy)]
pub struct Support {
    pub variables: usize,
    pub product: usize,
}

impl Planner<'_, '_> {
    /// `None` if there are too many assignments to enumerate.
    pub fn support(&self, expr: &Expr) -> Option<Support> {
        fn gather(
            planner: &Planner,
            expr: &Expr,
            most: usize,
            vars: &mut Vec<usize>,
            product: &mut usize,
        ) -> bool {
            match expr {
                Expr::Arg(var) if !vars.contains(var) => {
                    vars.push(*var);
                    *product = product.saturating_mul(planner.domain(*var).len());
                    *product <= most
                }
                Expr::Apply(_, operands) => {
                    operands.iter().all(|e| gather(planner, e, most, vars, product))
                }
                _ => true,
            }
        }
        let (tuning, mut vars, mut product) = (self.poster.builder.tuning(), Vec::new(), 1);
        let fits = gather(
            self,
            expr,
            tuning.small_pair_product.max(tuning.small_product),
            &mut vars,
            &mut product,
        );
        let most = if vars.len() <= 2 { tuning.small_pair_product } else { tuning.small_product };
        (fits && product <= most).then_some(Support { variables: vars.len(), product })
    }

    /// An expression as a constraint on just the variables that it reads.
    pub fn isolate(&self, expr: &Expr) -> (Constraint, Scope) {
        let (mut local, mut vars) = (expr.clone(), IndexSet::with_hasher(FxBuildHasher));
        local.renumber(&mut |var| vars.insert_full(VarId(var as u32)).0);
        let constraint = Constraint::predicate(vars, local);
        let scope = self.poster.scope(&constraint);
        (constraint, scope)
    }

    /// Makes an expression true by a table. It is unsuited if the table passes the memory budget.
    pub fn table(&mut self, expr: &Expr) -> Planned {
        let (id, (constraint, scope)) = (self.id, self.isolate(expr));
        let limits = Limits::exact(self.poster.builder.free_bytes());
        let chain =
            self.poster.chain(&constraint.rule, &scope, limits)?.ok_or(Failure::Unsuited)?;
        self.add(Part::new(constraint.scope, true, move |poster| {
            poster.post_chain(id, &chain, &scope.vars)
        }));
        Ok(())
    }

    pub fn number(&mut self, number: i64) -> Term {
        let zero = self.poster.cache.zero.unwrap_or_else(|| self.declare(Domain::from([0])));
        self.poster.cache.zero = Some(zero);
        self.variable(zero.index()).plus(number)
    }

    fn declare(&mut self, domain: Domain) -> VarId {
        let var = self.poster.builder.hidden_variable(domain.len());
        self.poster.cache.declare(var, domain);
        var
    }

    /// A new variable with these values; a number if there is just one.
    fn hidden(&mut self, domain: Domain) -> Planned<Expr> {
        match *domain.values() {
            [] => Err(Failure::Unsuited),
            [only] => Ok(Expr::Const(only.into())),
            _ if !self.poster.builder.reserve_spare(domain.len() / 4) => Err(Failure::Unsuited),
            _ => Ok(Expr::Arg(self.declare(domain).index())),
        }
    }

    pub fn hidden_among(&mut self, values: impl IntoIterator<Item = i64>) -> Planned<Expr> {
        let values =
            values.into_iter().map(|value| Value::try_from(value).ok().filter(|&v| v != STAR));
        let domain: Domain = values.collect::<Option<_>>().ok_or(Failure::Unsuited)?;
        self.poster.builder.meter().spend(4 * domain.len())?;
        self.hidden(domain)
    }

    fn hidden_between(&mut self, least: i64, most: i64) -> Planned<Expr> {
        if most.saturating_sub(least) >= WIDEST_HIDDEN {
            return Err(Failure::Unsuited);
        }
        self.hidden_among(least..=most)
    }

    /// A variable or a number that stands for what a constraint computes, which is from `least`
    /// to `most` and must meet the condition.
    pub fn result(&mut self, least: i64, most: i64, condition: &Condition) -> Planned<Expr> {
        if let Condition::Compare(Op::Eq, leaf @ (Expr::Arg(_) | Expr::Const(_))) = condition {
            return Ok(leaf.clone());
        }
        let result = self.hidden_between(least, most)?;
        self.require(&condition.on(result.clone())).map(|()| result)
    }

    /// A variable that a table ties to a small expression.
    pub fn tabulated(&mut self, expr: &Expr) -> Planned<Term> {
        self.support(expr).ok_or(Failure::Unsuited)?;
        let (constraint, scope) = self.isolate(expr);
        let shape = self.poster.cache.shapes.of(&constraint.rule, &scope);
        let result = match self.poster.cache.ranges.get(&shape).cloned() {
            Some(range) => self.hidden(range)?,
            None => {
                let values = self.values(expr)?;
                let result = self.hidden_among(values)?;
                if let Expr::Arg(var) = result {
                    let range = self.domain(var).clone();
                    self.poster.cache.ranges.insert(shape, range);
                }
                result
            }
        };
        if matches!(result, Expr::Arg(_)) {
            self.table(&Expr::apply(Op::Eq, [result.clone(), expr.clone()]))?;
        }
        self.term(&result)
    }

    /// A small expression's value on each assignment of its variables.
    fn values(&mut self, expr: &Expr) -> Planned<Vec<i64>> {
        let (constraint, scope) = self.isolate(expr);
        let Rule::Predicate(local) = &constraint.rule else { return Err(Failure::Unsuited) };
        self.poster.builder.meter().spend(scope.product() * local.size())?;
        Ok(scope.evaluate(local))
    }

    /// A number, or a variable times a number plus a number, as a view.
    pub fn view(&mut self, expr: &Expr) -> Option<Term> {
        let (var, scale, offset) = match *expr {
            Expr::Const(number) => return self.is_modest(number).then(|| self.number(number)),
            Expr::Arg(var) => (var, 1, 0),
            _ => match self.combination([(1, expr)])? {
                (addends, offset) if addends.is_empty() => return Some(self.number(offset)),
                (addends, offset) if let [(scale, &Expr::Arg(var))] = addends[..] => {
                    (var, scale, offset)
                }
                _ => return None,
            },
        };
        Some(self.variable(var).times(scale).plus(offset))
    }

    pub fn variable(&self, var: usize) -> Term {
        Term::new(VarId(var as u32), self.domain(var).clone())
    }

    /// Any expression that is always defined, as a term.
    pub fn term(&mut self, expr: &Expr) -> Planned<Term> {
        if let Some(view) = self.view(expr) {
            return Ok(view);
        }
        if self.support(expr).is_some() {
            return self.tabulated(expr);
        }
        let bounds = self.bounds(expr).filter(|bounds| !bounds.partial).ok_or(Failure::Unsuited)?;
        let result = self.hidden_between(bounds.min, bounds.max)?;
        self.require(&Expr::apply(Op::Eq, [result.clone(), expr.clone()]))?;
        self.term(&result)
    }

    pub fn terms<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Planned<Vec<Term>> {
        exprs.into_iter().map(|expr| self.term(expr)).collect()
    }

    /// The literal that says that an expression is true, if there is one.
    pub fn literal(&mut self, expr: &Expr) -> Planned<Literal> {
        if let Expr::Apply(Op::Not, operand) = expr {
            return Ok(self.literal(&operand[0])?.being(false));
        }
        if let Some(literal) = self.comparison(expr) {
            return Ok(literal);
        }
        let (mut only, mut is_unary) = (None, true);
        expr.for_each_position(&mut |var| {
            is_unary &= only.replace(var).is_none_or(|other| other == var)
        });
        let Some(var) = only else {
            let zero = self.number(0);
            return Ok(Literal::is(self.poster.builder.store(), &zero, 0).being(expr.holds(&[])));
        };
        if !is_unary || self.support(expr).is_none() {
            return Err(Failure::Unsuited);
        }
        let values = self.values(expr)?;
        let mut set = vec![0; values.len().div_ceil(64)];
        (0..values.len())
            .filter(|&at| is_true(values[at]))
            .for_each(|at| bits::insert(&mut set, at));
        Ok(Literal::among(self.poster.builder.store(), VarId(var as u32), Arc::from(set)))
    }

    /// Two expressions as a variable's term and another term, with the same difference.
    fn sides(&mut self, left: &Expr, right: &Expr) -> Option<(Term, Term)> {
        // The usual case, which needs no algebra.
        if let (Expr::Arg(var), Expr::Arg(_) | Expr::Const(_)) = (left, right)
            && left != right
        {
            return Some((self.variable(*var), self.view(right)?));
        }
        let (addends, offset) = self.combination([(1, left), (-1, right)])?;
        match addends[..] {
            [(scale, &Expr::Arg(var))] => {
                Some((self.variable(var).times(scale), self.number(-offset)))
            }
            [(a, &Expr::Arg(x)), (b, &Expr::Arg(y))] => {
                Some((self.variable(x).times(a), self.variable(y).times(-b).plus(-offset)))
            }
            _ => None,
        }
    }

    /// A linear comparison of one or two variables.
    fn comparison(&mut self, expr: &Expr) -> Option<Literal> {
        let Expr::Apply(op, sides) = expr else { return None };
        let ([left, right], true) = (&sides[..], op.is_comparison()) else { return None };
        let (left, right) = self.sides(left, right)?;
        let store = self.poster.builder.store();
        let literal = match op {
            Op::Eq | Op::Ne if right.len() == 1 => Literal::is(store, &left, right.at(0)),
            Op::Eq | Op::Ne => Literal::same(store, left, right),
            _ if right.len() == 1 && left.len() <= 64 => {
                let passes = left.universe().map(|value| op.apply(&[value, right.at(0)]) as u64);
                let set = passes.enumerate().fold(0, |set, (at, passes)| set | passes << at);
                return Some(Literal::among(store, left.var, Arc::from([set])));
            }
            Op::Le | Op::Gt => Literal::at_most(left, right),
            _ => Literal::at_most(right, left),
        };
        Some(literal.being(matches!(op, Op::Eq | Op::Le | Op::Ge)))
    }
}
