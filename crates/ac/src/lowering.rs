//! Chooses each constraint's propagator.

use std::sync::Arc;

use relsieve_kernel::{BuildError, Tuning};
use relsieve_model::{Constraint, ConstraintId, Expr, Op, Polarity, Rule};

use crate::diagram::{Diagram, Limits, Segment};
use crate::forward::ForwardCheck;
use crate::posting::Poster;
use crate::predicate::{self, Element, Linear, Shaving};
use crate::{Index, Propagation, Scope, Table, all_different};

/// What a constraint's propagators reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Gac,
    Weaker,
}

/// What `auto` spends on the diagram of a sum, which has a cheap propagator to fall back on.
const AFFORDABLE_SUM: Limits = Limits { bytes: 1 << 20, steps: 1 << 13 };
/// What it spends on any other diagram, while set-up has taken less than `AFFORDABLE_SET_UP`.
const AFFORDABLE: Limits = Limits { bytes: 1 << 26, steps: 1 << 22 };
const AFFORDABLE_SET_UP: u64 = 1 << 30;

impl Poster<'_> {
    pub(crate) fn post(
        &mut self,
        id: ConstraintId,
        constraint: &Constraint,
    ) -> Result<Strength, BuildError> {
        let (rule, scope) = (&constraint.rule, self.scope(constraint));
        if let Rule::Global(global) = rule
            && let Some(expr) = scope.definition(global)
        {
            return self.post(id, &Constraint::predicate(constraint.scope.clone(), expr));
        }
        let is_plain =
            matches!(rule, Rule::Table(relation) if relation.polarity() == Polarity::Allowed);
        let is_pair = scope.open_columns().count() <= 2;
        let Tuning { tiny_product, tiny_pair_product, .. } = *self.builder.tuning();
        let is_tiny = scope.product() <= if is_pair { tiny_pair_product } else { tiny_product };
        let exact = Limits::exact(self.builder.free_bytes());
        if self.propagation == Propagation::ForwardChecking && !is_plain && !(is_pair && is_tiny) {
            ForwardCheck::post(self.builder, id, constraint, scope.vars);
            return Ok(Strength::Weaker);
        }
        if (is_plain || is_tiny) && self.post_tables(id, rule, &scope, exact)? {
            return Ok(Strength::Gac);
        }
        if let Rule::AllDifferent { except } = rule {
            all_different::post(self.builder, &[id], &scope, except);
            return Ok(Strength::Gac);
        }
        if let Rule::Predicate(expr) = rule
            && self.post_known_shape(id, constraint, expr, &scope)?
        {
            return Ok(Strength::Gac);
        }
        if self.propagation == Propagation::GacWhereCheap {
            return self.post_affordably(id, constraint, &scope);
        }
        self.post_tables(id, rule, &scope, exact)?
            .then_some(Strength::Gac)
            .ok_or(BuildError::Constraint(id))
    }

    /// Posts a predicate whose shape has an exact propagator. Returns whether it has.
    fn post_known_shape(
        &mut self,
        id: ConstraintId,
        constraint: &Constraint,
        expr: &Expr,
        scope: &Scope,
    ) -> Result<bool, BuildError> {
        if let Some(linear) = Linear::of(expr, scope, id).filter(Linear::is_exact) {
            linear.post(self.builder);
        } else if let Some(vars) = predicate::disequality(expr, scope) {
            ForwardCheck::post(self.builder, id, constraint, vars);
        } else if let Some(element) = Element::of(expr, scope, id) {
            element.post(self.builder);
        } else if let Some(vars) = predicate::all_equal(expr, scope) {
            // Equalities with the first variable make no cycle, so their arc consistency is that of the whole.
            let equal = Arc::new(Expr::apply(Op::Eq, [Expr::Arg(0), Expr::Arg(1)]));
            for &other in &vars[1..] {
                self.post(id, &Constraint::predicate([vars[0], other], equal.clone()))?;
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn post_affordably(
        &mut self,
        id: ConstraintId,
        constraint: &Constraint,
        scope: &Scope,
    ) -> Result<Strength, BuildError> {
        let expr = match &constraint.rule {
            Rule::Predicate(expr) => Some(expr),
            _ => None,
        };
        let linear = expr.and_then(|expr| Linear::of(expr, scope, id));
        let thrifty = linear.is_some() || self.builder.meter().effort() > AFFORDABLE_SET_UP;
        let limits = if thrifty && expr.is_some() { AFFORDABLE_SUM } else { AFFORDABLE };
        if self.post_tables(id, &constraint.rule, scope, limits)? {
            return Ok(Strength::Gac);
        }
        if let Some(linear) = linear {
            linear.post(self.builder);
        } else if let Some(Expr::Apply(Op::And, conjuncts)) = expr.map(Arc::as_ref) {
            for (conjunct, positions) in conjuncts.iter().map(predicate::isolate) {
                let vars = positions.into_iter().map(|position| constraint.scope[position]);
                self.post(id, &Constraint::predicate(vars, conjunct))?;
            }
        } else {
            expr.inspect(|expr| Shaving::post(self.builder, id, expr, scope));
            ForwardCheck::post(self.builder, id, constraint, scope.vars.clone());
        }
        Ok(Strength::Weaker)
    }

    /// Posts a rule as one table or a chain of them. Returns false past the limits.
    fn post_tables(
        &mut self,
        id: ConstraintId,
        rule: &Rule,
        scope: &Scope,
        limits: Limits,
    ) -> Result<bool, BuildError> {
        let shape = self.cache.shapes.of(rule, scope);
        let chain = match self.cache.chains.get(&shape) {
            Some(chain) => chain.clone(),
            None => {
                let chain = self.compile(rule, scope, limits)?.map(Arc::from);
                self.cache.chains.entry(shape).or_insert(chain).clone()
            }
        };
        let Some(chain) = chain else { return Ok(false) };
        let mut node = None;
        for Segment { columns, exits, tuples } in chain.iter() {
            let mut vars = Vec::from_iter(node);
            vars.extend(columns.iter().map(|&column| scope.vars[column]));
            node = exits.map(|nodes| self.builder.hidden_variable(nodes));
            vars.extend(node);
            self.post_table(&Table { vars, tuples: tuples.clone() }, &[id]);
        }
        Ok(true)
    }

    fn compile(
        &mut self,
        rule: &Rule,
        scope: &Scope,
        limits: Limits,
    ) -> Result<Option<Vec<Segment>>, BuildError> {
        if let Some(tuples) = scope.plain_rows(rule) {
            self.builder.meter().spend(tuples.len() * tuples.arity())?;
            return Ok(Some(vec![Segment::plain(scope, tuples)]));
        }
        let Some(diagram) = Diagram::compile(rule, scope, limits, self.builder.meter())? else {
            return Ok(None);
        };
        let Tuning { few_paths, few_paths_an_edge, segment_rows, .. } = *self.builder.tuning();
        let few = few_paths.max(few_paths_an_edge * diagram.size()) as u64;
        let is_pair = scope.open_columns().count() <= 2;
        let few = if is_pair { few.max(limits.steps as u64) } else { few };
        let is_whole = diagram.count().is_some_and(|paths| paths <= few);
        let chain =
            if is_whole { vec![diagram.whole()] } else { diagram.chain(segment_rows as u64) };
        let bytes = |segment: &Segment| match segment.tuples.sizes() {
            [_, _] => 8 * segment.tuples.len(),
            sizes => Index::bytes(sizes, segment.tuples.len()),
        };
        Ok(self.builder.reserve(chain.iter().map(bytes).sum()).then_some(chain))
    }
}
