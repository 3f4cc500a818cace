//! What a step or a contradiction asserts: that some constraints have no joint solution.

use relsieve_model::{ConstraintId, Model, Polarity, Relation, Rule, Value, VarId};
use relsieve_solver::Deletion;

use crate::excerpt::Excerpt;
use crate::trace::{Listed, Trace};

/// The effort of looking at one value, tuple or step.
pub(crate) const ITEM_EFFORT: u64 = 8;

/// What a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject<'s> {
    /// One of the [`Trace::runs`].
    Steps(&'s [usize]),
    /// The end of a wipe-out.
    Contradiction,
}

/// Before the step `before`, no joint solution of `constraints` has these `bindings`.
pub(crate) struct Claim<'t> {
    pub trace: &'t Trace<'t>,
    pub constraints: &'t [ConstraintId],
    pub bindings: Vec<(VarId, Value)>,
    pub before: usize,
}

/// What a deleted value or tuple says of each of its variables.
pub(crate) fn bindings(model: &Model, deletion: &Deletion) -> Vec<(VarId, Value)> {
    match deletion {
        &Deletion::Value(var, value) => vec![(var, value)],
        Deletion::Tuple(id, tuple) => {
            model.constraint(*id).scope.iter().copied().zip(tuple.iter().copied()).collect()
        }
    }
}

impl<'t> Claim<'t> {
    pub fn of_step(trace: &'t Trace, at: usize) -> Self {
        let step = &trace.steps()[at];
        let bindings = bindings(trace.model(), &step.deletion);
        Self { trace, constraints: &step.constraints, bindings, before: at }
    }

    pub fn of_contradiction(trace: &'t Trace) -> Option<Self> {
        let end = trace.contradiction()?;
        Some(Self { trace, constraints: &end.constraints, bindings: Vec::new(), before: end.after })
    }

    /// Whether the bindings leave this value to this variable.
    pub fn admits(&self, var: VarId, value: Value) -> bool {
        self.bindings.iter().all(|&(bound, own)| bound != var || own == value)
    }

    /// Whether the bindings leave this tuple to this constraint.
    pub fn admits_tuple(&self, id: ConstraintId, tuple: &[Value]) -> bool {
        let scope = &self.trace.model().constraint(id).scope;
        scope.iter().zip(tuple).all(|(&var, &value)| self.admits(var, value))
    }

    /// The constraints under the bindings, after only the steps that are `taken`.
    /// `None` if one of them has lost tuples, and is too long to list.
    pub fn excerpt(&self, taken: impl Fn(usize) -> bool) -> Option<Excerpt> {
        let (trace, model) = (self.trace, self.trace.model());
        let rule = |&id: &ConstraintId| {
            let constraint = model.constraint(id);
            let has_lost = trace.tuple_steps(id).iter().any(|&at| taken(at));
            // A long table is cut down once, and not for each question.
            let is_listed = has_lost || matches!(constraint.rule, Rule::Table(_));
            let Some(listing) = is_listed.then(|| trace.listing(id)).flatten() else {
                return (!has_lost).then(|| (id, constraint.rule.clone()));
            };
            trace.spend(ITEM_EFFORT * listing.len() as u64);
            let is_left = |listed: &&Listed| {
                !listed.lost_at.is_some_and(&taken) && self.admits_tuple(id, &listed.tuple)
            };
            let cells = listing.iter().filter(is_left).flat_map(|listed| &listed.tuple).copied();
            let relation =
                Relation::new(Polarity::Allowed, constraint.scope.len(), cells.collect());
            Some((id, Rule::Table(relation)))
        };
        let domain = |var| {
            trace.spend(ITEM_EFFORT * model.domain(var).len() as u64);
            let is_left = |&value: &Value| {
                self.admits(var, value) && !trace.lost_at(var, value).is_some_and(&taken)
            };
            model.domain(var).values().iter().copied().filter(is_left).collect()
        };
        Some(Excerpt::new(model, self.constraints.iter().map(rule).collect::<Option<_>>()?, domain))
    }
}
