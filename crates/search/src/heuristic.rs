//! What to branch on.

use relsieve_model::{ConstraintId, Value, VarId};

use crate::Node;

/// Orders variables and values. Search tries `x = a` for its choices, and then `x != a`.
pub trait Heuristic {
    /// An unfixed variable, or `None` if all are fixed.
    fn variable(&mut self, node: &mut Node) -> Option<VarId>;

    /// An unfixed one of `vars`, which are sorted and have one. Search along a decomposition asks
    /// this. Unless it is overridden, it is the choice above if that is one of them, else the first.
    fn variable_among(&mut self, node: &mut Node, vars: &[VarId]) -> Option<VarId> {
        let chosen = self.variable(node);
        one_of(chosen, node, vars)
    }

    /// One of that variable's values. The least, unless this is overridden.
    fn value(&mut self, node: &Node, var: VarId) -> Value {
        node.store.value(var)
    }

    /// Learns from a wipe-out, for which these constraints are blamed.
    fn on_failure(&mut self, _node: &Node, _culprits: &[ConstraintId]) {}
}

fn one_of(chosen: Option<VarId>, node: &Node, vars: &[VarId]) -> Option<VarId> {
    let chosen = chosen.filter(|var| vars.binary_search(var).is_ok());
    chosen.into_iter().chain(vars.iter().copied()).find(|&var| node.size(var) > 1)
}

/// The first unfixed variable.
pub struct Lex;

impl Heuristic for Lex {
    fn variable(&mut self, node: &mut Node) -> Option<VarId> {
        // Every variable before the last one that was branched on is fixed, unless a probe or a
        // propagator that fixed it has not run again since a suspension.
        let start = node.path.last().filter(|_| !node.is_first).map_or(0, |branch| branch.var.0);
        let variables = start..node.store.variables().len() as u32;
        variables.map(VarId).find(|&var| !node.store.is_fixed(var))
    }
}

/// A heuristic that need not be trusted: where it names no unfixed variable, or a value that is
/// gone, the first variable and the least value stand in. So no heuristic can lose a solution.
pub struct Checked<'a>(pub &'a mut (dyn Heuristic + 'a));

impl Heuristic for Checked<'_> {
    fn variable(&mut self, node: &mut Node) -> Option<VarId> {
        let chosen = self.0.variable(node);
        let is_open =
            |var: &VarId| var.index() < node.store.variables().len() && node.size(*var) > 1;
        chosen.filter(is_open).or_else(|| node.unfixed().next())
    }

    fn variable_among(&mut self, node: &mut Node, vars: &[VarId]) -> Option<VarId> {
        let chosen = self.0.variable_among(node, vars);
        one_of(chosen, node, vars)
    }

    fn value(&mut self, node: &Node, var: VarId) -> Value {
        let value = self.0.value(node, var);
        let index = node.store.universe(var).index_of(value);
        let is_left = index.is_some_and(|index| node.store.contains(var, index));
        if is_left { value } else { node.store.value(var) }
    }

    fn on_failure(&mut self, node: &Node, culprits: &[ConstraintId]) {
        self.0.on_failure(node, culprits);
    }
}
