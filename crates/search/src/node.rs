//! A node of the search tree, as heuristics and observers see it.

use relsieve_kernel::Store;
use relsieve_model::{Value, VarId};

/// One step of a path: `var = value`, or `var != value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch {
    /// The variable.
    pub var: VarId,
    /// Its value as the model has it, since indexes differ from one engine to the next.
    pub value: Value,
    /// Whether it is the decision `var = value` rather than its refutation.
    pub is_decision: bool,
}

/// The domains at a node, and the path to it. After a failure, the domains are unspecified.
pub struct Node<'a> {
    pub(crate) store: &'a mut Store,
    pub(crate) path: &'a [Branch],
    pub(crate) depth: usize,
    /// Whether any domain may differ from what the last branch was chosen on: the store is new, or
    /// that branch comes from before a suspension.
    pub(crate) is_first: bool,
}

impl Node<'_> {
    /// The decisions on the path. Refutations do not count.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The branches from the root to here.
    pub fn path(&self) -> &[Branch] {
        self.path
    }

    /// The variables that have more than one value, in order of declaration.
    pub fn unfixed(&self) -> impl Iterator<Item = VarId> {
        self.store.variables().filter(|&var| !self.store.is_fixed(var))
    }

    /// How many values a variable has left.
    pub fn size(&self, var: VarId) -> usize {
        self.store.size(var)
    }

    /// Those values, in increasing order.
    pub fn values(&self, var: VarId) -> impl Iterator<Item = Value> {
        self.store.values(var)
    }
}
