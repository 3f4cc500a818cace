//! A variable order that is fixed before search, and the orders of values.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_model::{ConstraintId, Model, Value, VarId};

use crate::{Heuristic, Node};

/// The variables sorted once, by declared domain size over degree. No level can change the order.
pub struct StaticOrder {
    order: Vec<VarId>,
    /// Where each variable stands in `order`.
    ranks: Vec<usize>,
}

impl StaticOrder {
    /// The order of a model's variables. Ties go to the first declared.
    pub fn new(model: &Model) -> Self {
        let mut degrees = vec![0.0; model.variables().len()];
        for constraint in model.constraints() {
            let mut vars = constraint.scope.to_vec();
            vars.sort_unstable();
            vars.dedup();
            if vars.len() > 1 {
                vars.iter().for_each(|var| degrees[var.index()] += 1.0);
            }
        }
        let score = |var: VarId| model.domain(var).len() as f64 / degrees[var.index()];
        let mut order: Vec<_> = model.var_ids().collect();
        order.sort_by(|&a, &b| score(a).total_cmp(&score(b)));
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, var)| ranks[var.index()] = rank);
        Self { order, ranks }
    }
}

impl Heuristic for StaticOrder {
    fn variable(&mut self, node: &mut Node) -> Option<VarId> {
        // Every variable before the last one that was branched on is fixed.
        let start = node
            .path
            .last()
            .filter(|_| !node.is_first)
            .map_or(0, |branch| self.ranks[branch.var.index()]);
        self.order[start..].iter().copied().find(|&var| !node.store.is_fixed(var))
    }
}

/// Which of a variable's values is tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueOrder {
    /// The least.
    Min,
    /// The greatest.
    Max,
    /// The middle one, or the lesser of the middle two.
    Median,
    /// One drawn from the seed.
    Random,
}

impl ValueOrder {
    /// The heuristic that takes its variables from `variables`, and its values in this order.
    pub fn with(self, variables: Box<dyn Heuristic>, seed: u64) -> Box<dyn Heuristic> {
        if self == Self::Min {
            return variables;
        }
        Box::new(Ordered { variables, values: self, random: ChaCha8Rng::seed_from_u64(seed) })
    }
}

struct Ordered {
    variables: Box<dyn Heuristic>,
    values: ValueOrder,
    random: ChaCha8Rng,
}

impl Heuristic for Ordered {
    fn variable(&mut self, node: &mut Node) -> Option<VarId> {
        self.variables.variable(node)
    }

    fn variable_among(&mut self, node: &mut Node, vars: &[VarId]) -> Option<VarId> {
        self.variables.variable_among(node, vars)
    }

    fn value(&mut self, node: &Node, var: VarId) -> Value {
        let rank = match self.values {
            ValueOrder::Min => 0,
            ValueOrder::Max => return node.store.universe(var).values()[node.store.max(var)],
            ValueOrder::Median => (node.size(var) - 1) / 2,
            ValueOrder::Random => self.random.random_range(0..node.size(var) as u64) as usize,
        };
        node.values(var).nth(rank).expect("the rank is below the size")
    }

    fn on_failure(&mut self, node: &Node, culprits: &[ConstraintId]) {
        self.variables.on_failure(node, culprits);
    }
}
