//! Search as its definition: `x = min`, then `x != min`, with the closure at every node.

use relsieve_model::{Value, VarId};

use crate::{Definition, State};

/// How to choose the variable to branch on. Ties go to the first declared.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// The first unfixed variable.
    Lex,
    /// The least domain size.
    Dom,
    /// The least domain size over the number of constraints with another unfixed variable.
    DomDdeg,
}

/// What a search met.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// The solutions, in the order found.
    pub solutions: Vec<Vec<Value>>,
    /// The closures that were wipe-outs, the root's included.
    pub failures: u64,
}

impl Tree {
    /// Searches below `root`, maintaining `level`, and stops at the `limit`th solution.
    pub fn search(root: State, level: &Definition, order: Order, limit: usize) -> Self {
        let mut tree = Self::default();
        let mut open = vec![root];
        while tree.solutions.len() < limit
            && let Some(node) = open.pop()
        {
            let Some(mut state) = level.closure(node) else {
                tree.failures += 1;
                continue;
            };
            let Some(var) = order.choose(&state) else {
                tree.solutions.push(state.domains().concat());
                continue;
            };
            let least = state.values(var)[0];
            let left = state.with(var, least);
            state.retain_values(var, |value| value != least);
            open.extend([state, left]);
        }
        tree
    }
}

impl Order {
    fn choose(self, state: &State) -> Option<VarId> {
        let size = |var| state.values(var).len() as f64;
        let degree = |var| {
            let scopes = state.model.constraint_ids().map(|id| state.unfixed(id));
            scopes.filter(|unfixed| unfixed.len() > 1 && unfixed.contains(&var)).count() as f64
        };
        let score = |var| match self {
            Self::Lex => 0.0,
            Self::Dom => size(var),
            Self::DomDdeg => size(var) / degree(var),
        };
        let unfixed = state.model.var_ids().filter(|&var| size(var) > 1.0);
        unfixed.min_by(|&a, &b| score(a).total_cmp(&score(b)))
    }
}
