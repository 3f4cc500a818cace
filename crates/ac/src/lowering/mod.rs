//! Chooses each constraint's propagators.
//!
//! A tiny constraint is a table. Any other is first *planned*: cut into parts that have a filter
//! or a small table each, with hidden variables for its terms. An exact plan is posted. Otherwise
//! the constraint becomes a diagram, and where that is too costly, `gac` refuses and `auto`
//! posts the plan after all.

mod globals;
mod linear;
mod plan;
mod predicates;
mod tables;
mod terms;

use relsieve_kernel::{BuildError, Tuning};
use relsieve_model::{Constraint, ConstraintId, Polarity, Rule};

use crate::diagram::{Diagram, Limits};
use crate::filters::{self, ForwardCheck};
use crate::posting::Poster;
use crate::{Options, Propagation, Scope};
use plan::Plan;

/// What a constraint's propagators reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Gac,
    Weaker,
}

/// What [`Propagation::GacWhereCheap`] may spend and leave out.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// For all diagrams together.
    steps: usize,
    /// Whether it promises no strength, so that the allowance may grow with the search, and costly
    /// filtering may be skipped while it finds nothing.
    is_adaptive: bool,
}

impl Allowance {
    /// Under `L@N` it is fixed, at under a second, since every level must get the same propagators.
    const FIXED_STEPS: usize = 1 << 22;
    /// Under `auto` it stops growing here, so that rebuilding comes to an end.
    const MOST_STEPS: usize = 1 << 24;

    pub fn of(options: &Options) -> Self {
        if options.fitting.is_some() {
            return Self { steps: Self::FIXED_STEPS, is_adaptive: false };
        }
        let earned = options.search_effort.unwrap_or(0) as usize / Diagram::EFFORT_A_STEP;
        let is_adaptive = options.propagation == Propagation::GacWhereCheap;
        Self { steps: earned.min(Self::MOST_STEPS), is_adaptive }
    }
}

/// Whether a table beats any propagator that knows the rule, on this many open variables.
fn is_tiny(tuning: &Tuning, variables: usize, product: usize) -> bool {
    product <= if variables <= 2 { tuning.tiny_pair_product } else { tuning.tiny_product }
}

impl Poster<'_> {
    pub(crate) fn post(
        &mut self,
        id: ConstraintId,
        constraint: &Constraint,
    ) -> Result<Strength, BuildError> {
        let (rule, scope) = (&constraint.rule, self.scope(constraint));
        let is_plain =
            matches!(rule, Rule::Table(relation) if relation.polarity() == Polarity::Allowed);
        let variables = scope.open_columns().count();
        let is_tiny = is_tiny(self.builder.tuning(), variables, scope.product());
        let exact = Limits::exact(self.builder.free_bytes());
        if self.propagation == Propagation::ForwardChecking
            && !is_plain
            && !(variables <= 2 && is_tiny)
        {
            filters::post(self.builder, ForwardCheck::new(rule.clone(), scope), &[id]);
            return Ok(Strength::Weaker);
        }
        if (is_plain || is_tiny) && self.post_tables(id, rule, &scope, exact)? {
            return Ok(Strength::Gac);
        }
        let plan = Plan::of(self, id, rule, &scope)?;
        let must_be_exact = self.propagation != Propagation::GacWhereCheap;
        // An automaton's own filter is exact, but its diagram is quicker.
        if !plan.is_exact || matches!(rule, Rule::Automaton(_)) {
            let limits = if must_be_exact { exact } else { self.affordable(rule, &scope) };
            if self.post_tables(id, rule, &scope, limits)? {
                return Ok(Strength::Gac);
            }
            let Allowance { steps, is_adaptive } = self.allowance;
            self.cache.has_saved_a_diagram |= is_adaptive && steps < Allowance::MOST_STEPS;
        }
        if must_be_exact && !plan.is_exact {
            return Err(BuildError::Constraint(id));
        }
        plan.parts.into_iter().for_each(|post| post(self));
        Ok(if plan.is_exact { Strength::Gac } else { Strength::Weaker })
    }

    /// What may go into the diagram of a constraint that can do without.
    fn affordable(&self, rule: &Rule, scope: &Scope) -> Limits {
        let Tuning { affordable_steps, affordable_sum_steps, thrifty_steps, .. } =
            *self.builder.tuning();
        let left = self.allowance.steps.saturating_sub(self.cache.diagram_steps);
        let steps = match rule {
            // Only a forward check would be left for it.
            Rule::Table(_) => usize::MAX,
            _ if linear::is_sum(rule) => left.min(affordable_sum_steps),
            // A global's filter is so much quicker than a long chain that it wins the search.
            Rule::Global(_) if self.allowance.is_adaptive => left.min(affordable_sum_steps),
            _ => left.min(affordable_steps),
        };
        let is_quick = scope.product() <= thrifty_steps || matches!(rule, Rule::Automaton(_));
        let least = if is_quick { thrifty_steps } else { 0 };
        let exact = Limits::exact(self.builder.spare_bytes());
        Limits { steps: steps.max(least).min(exact.steps), ..exact }
    }
}
