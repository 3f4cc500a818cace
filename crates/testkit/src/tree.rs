//! Search as its definition, with the closure at every node.

use relsieve_model::{Value, VarId};

use crate::{Definition, State};

/// How to choose the variable to branch on. Ties go to the first declared.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// The first unfixed variable.
    Lex,
    /// The least declared domain size over the number of constraints with another variable.
    Static,
    /// The least domain size.
    Dom,
    /// The least domain size over the number of constraints with another variable.
    DomDeg,
    /// The least domain size over the number of constraints with another unfixed variable.
    DomDdeg,
}

/// How to branch on the chosen variable.
#[derive(Clone, Copy, Debug)]
pub struct Branching {
    /// Whether each value gets a branch, rather than `x = a` and `x != a`.
    pub is_d_way: bool,
    /// The value to try next, of the sorted ones that are left.
    pub pick: fn(&[Value]) -> Value,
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
        let least_first = Branching { is_d_way: false, pick: |values| values[0] };
        Self::search_by(root, level, (order, least_first), limit)
    }

    /// The same, branching as given rather than on `x = min` and `x != min`.
    pub fn search_by(
        root: State,
        level: &Definition,
        (order, branching): (Order, Branching),
        limit: usize,
    ) -> Self {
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
            let mut children = Vec::new();
            while !state.is_wiped_out() && (branching.is_d_way || children.is_empty()) {
                let first = (branching.pick)(state.values(var));
                children.push(state.with(var, first));
                state.retain_values(var, |value| value != first);
            }
            children.extend((!branching.is_d_way).then_some(state));
            open.extend(children.into_iter().rev());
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
        let static_degree = |var| {
            let scopes = state.model.constraints().iter().map(|constraint| &constraint.scope);
            scopes.filter(|scope| scope.contains(&var) && scope.iter().any(|&v| v != var)).count()
                as f64
        };
        let score = |var| match self {
            Self::Lex => 0.0,
            Self::Static => state.model.domain(var).len() as f64 / static_degree(var),
            Self::Dom => size(var),
            Self::DomDeg => size(var) / static_degree(var),
            Self::DomDdeg => size(var) / degree(var),
        };
        let unfixed = state.model.var_ids().filter(|&var| size(var) > 1.0);
        unfixed.min_by(|&a, &b| score(a).total_cmp(&score(b)))
    }
}
