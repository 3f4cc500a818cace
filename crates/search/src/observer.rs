//! What a search tells of itself as it goes.

use std::ops::ControlFlow;

use relsieve_model::ConstraintId;

use crate::{Branch, Node};

/// One thing that a search has done. Each node is a `Branch`, bar the root, and then either
/// `Consistent` or `Failure`. Along a decomposition, and when `auto` tries a level, a branch may
/// start from an earlier node with no event between: [`Node::path`] says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchEvent<'a> {
    /// It took this branch, and has not propagated yet.
    Branch(Branch),
    /// Propagation reached the level's closure.
    Consistent,
    /// Propagation ended in a wipe-out, for which these constraints are blamed.
    Failure(&'a [ConstraintId]),
    /// Every variable is fixed.
    Solution,
    /// It went back to the root.
    Restart,
}

/// Is called at each event with the node where it happened, and may stop the search.
pub type Observer<'a> = dyn FnMut(SearchEvent, &Node) -> ControlFlow<()> + 'a;
