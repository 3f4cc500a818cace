//! What levels have changed in the constraints of a model.

use relsieve_model::{Constraint, ConstraintId, Rule};
use rustc_hash::FxHashMap;

/// The tuples that levels have deleted for good, and the constraints that they have added.
/// Added constraints are numbered on from the posted ones.
#[derive(Clone, Default)]
pub struct Amendments {
    tightened: FxHashMap<ConstraintId, Constraint>,
    /// Each with the posted constraints that imply it.
    pub(crate) added: Vec<(Constraint, Vec<ConstraintId>)>,
}

impl Amendments {
    /// Every constraint, posted or added.
    pub fn ids(
        &self,
        posted: &[Constraint],
    ) -> impl ExactSizeIterator<Item = ConstraintId> + use<> {
        (0..(posted.len() + self.added.len()) as u32).map(ConstraintId)
    }

    /// A constraint as it now stands.
    pub fn get<'a>(&'a self, posted: &'a [Constraint], id: ConstraintId) -> &'a Constraint {
        let original = || posted.get(id.index());
        let added = || &self.added[id.index() - posted.len()].0;
        self.tightened.get(&id).or_else(original).unwrap_or_else(added)
    }

    /// Gives a constraint a rule that allows fewer tuples.
    pub fn tighten(&mut self, posted: &[Constraint], id: ConstraintId, rule: Rule) {
        let constraint = Constraint { rule, ..self.get(posted, id).clone() };
        self.tightened.insert(id, constraint);
    }

    /// Adds a constraint, which gives its blame to those of `origin`.
    pub fn add(&mut self, constraint: Constraint, origin: Vec<ConstraintId>) {
        self.added.push((constraint, origin));
    }

    /// Whether [`Amendments::tighten`] has been called on it.
    pub fn is_tightened(&self, id: ConstraintId) -> bool {
        self.tightened.contains_key(&id)
    }

    /// Forgets the added constraints past this many constraints in all.
    pub fn truncate(&mut self, posted: &[Constraint], constraints: usize) {
        self.added.truncate(constraints - posted.len());
        self.tightened.retain(|id, _| id.index() < constraints);
    }
}
