//! Tables that a level keeps in a form of its own, such as bit matrices.

use std::sync::Arc;

use relsieve_kernel::Store;
use relsieve_model::{Constraint, ConstraintId, Relation};

/// Reads out what a level has deleted where the store has no live rows for it.
pub trait OwnTables: Send + Sync {
    /// How many tuples of a constraint are live, if the level keeps them.
    fn count(&self, store: &Store, id: ConstraintId) -> Option<u64>;

    /// Those tuples, by position in the scope and in order.
    fn tuples(
        &self,
        store: &Store,
        id: ConstraintId,
        constraint: &Constraint,
    ) -> Option<Arc<Relation>>;

    /// The tables that the level has added and that have lost a valid tuple, each with the
    /// constraints that are to get its blame.
    fn added(&self, store: &Store) -> Vec<(Constraint, Vec<ConstraintId>)>;

    /// How many pairs of remaining values its added tables forbid.
    fn lost_pairs(&self, store: &Store) -> u64;
}
