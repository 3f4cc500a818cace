//! The connected components of the primal graph, by union-find.

use relsieve_model::VarId;

pub struct Components {
    parents: Vec<usize>,
}

impl Components {
    pub fn new(variables: usize, scopes: &[impl AsRef<[VarId]>]) -> Self {
        let mut components = Self { parents: (0..variables).collect() };
        for pair in scopes.iter().flat_map(|scope| scope.as_ref().windows(2)) {
            let [a, b] = [0, 1].map(|at| components.leader(pair[at].index()));
            components.parents[a.max(b)] = a.min(b);
        }
        components
    }

    /// The first variable of a variable's component.
    pub fn leader(&mut self, mut var: usize) -> usize {
        while self.parents[var] != var {
            self.parents[var] = self.parents[self.parents[var]];
            var = self.parents[var];
        }
        var
    }
}
