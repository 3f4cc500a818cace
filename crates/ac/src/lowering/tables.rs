//! A rule as tables: its own rows, an enumeration, or the segments of its diagram.

use std::sync::Arc;

use relsieve_kernel::{Interrupted, Tuning};
use relsieve_model::{ConstraintId, Rule, VarId};

use crate::diagram::{Diagram, Limits, Segment};
use crate::posting::Poster;
use crate::{Index, Scope, Table};

/// Tables that are linked by hidden variables, and that together are a rule.
pub type Chain = Arc<[Segment]>;

impl Poster<'_> {
    /// Posts a rule as one table or a chain of them. Returns false past the limits.
    pub(super) fn post_tables(
        &mut self,
        id: ConstraintId,
        rule: &Rule,
        scope: &Scope,
        limits: Limits,
    ) -> Result<bool, Interrupted> {
        let chain = self.chain(rule, scope, limits)?;
        Ok(chain.map(|chain| self.post_chain(id, &chain, &scope.vars)).is_some())
    }

    pub(super) fn post_chain(&mut self, id: ConstraintId, chain: &Chain, scope: &[VarId]) {
        let mut node = None;
        for Segment { columns, exits, tuples } in chain.iter() {
            let mut vars = Vec::from_iter(node);
            vars.extend(columns.iter().map(|&column| scope[column]));
            node = exits.map(|nodes| self.builder.hidden_variable(nodes));
            vars.extend(node);
            self.post_table(&Table { vars, tuples: tuples.clone() }, &[id]);
        }
    }

    pub(super) fn chain(
        &mut self,
        rule: &Rule,
        scope: &Scope,
        limits: Limits,
    ) -> Result<Option<Chain>, Interrupted> {
        let shape = self.cache.shapes.of(rule, scope);
        match self.cache.chains.get(&shape) {
            Some(Ok(chain)) => return Ok(Some(chain.clone())),
            Some(Err(steps)) if *steps >= limits.steps => return Ok(None),
            _ => {}
        }
        let before = self.builder.meter().effort();
        let chain = self.compile(rule, scope, limits)?.map(Chain::from);
        if !matches!(rule, Rule::Table(_)) {
            let effort = (self.builder.meter().effort() - before) as usize;
            self.cache.diagram_steps += effort / Diagram::EFFORT_A_STEP;
        }
        self.cache.chains.insert(shape, chain.clone().ok_or(limits.steps));
        Ok(chain)
    }

    fn compile(
        &mut self,
        rule: &Rule,
        scope: &Scope,
        limits: Limits,
    ) -> Result<Option<Vec<Segment>>, Interrupted> {
        if let Some(tuples) = scope.plain_rows(rule) {
            self.builder.meter().spend(tuples.len() * tuples.arity())?;
            return Ok(Some(vec![Segment::plain(scope, tuples)]));
        }
        let Tuning { few_paths, few_paths_an_edge, segment_rows, small_pair_product, .. } =
            *self.builder.tuning();
        let is_pair = scope.open_columns().count() <= 2;
        let most_trials = limits.steps.min(if is_pair { small_pair_product } else { few_paths });
        let expr = match rule {
            Rule::Predicate(expr) => Some(expr.clone()),
            Rule::Global(global) if scope.product() <= most_trials => {
                scope.definition(global, limits.steps).map(Arc::new)
            }
            _ => None,
        };
        let chain = if let Some(expr) = expr.filter(|expr| scope.trials(expr) <= most_trials) {
            self.builder.meter().spend(scope.trials(&expr) * (4 + expr.size() / 2))?;
            vec![Segment::plain(scope, scope.enumerate(&expr))]
        } else {
            let Some(diagram) = Diagram::compile(rule, scope, limits, self.builder.meter())? else {
                return Ok(None);
            };
            let few = few_paths.max(few_paths_an_edge * diagram.size()).max(if is_pair {
                limits.steps
            } else {
                0
            });
            let is_whole = diagram.count().is_some_and(|paths| paths <= few as u64);
            if is_whole { vec![diagram.whole()] } else { diagram.chain(segment_rows as u64) }
        };
        let bytes = |segment: &Segment| match segment.tuples.sizes() {
            [_, _] => 8 * segment.tuples.len(),
            sizes => Index::bytes(sizes, segment.tuples.len()),
        };
        Ok(self.builder.reserve(chain.iter().map(bytes).sum()).then_some(chain))
    }
}
