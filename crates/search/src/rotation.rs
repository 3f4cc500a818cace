//! A different order for each run between restarts.
//!
//! No order suits every model, and one that starts badly can stay stuck however often it restarts.
//! Most runs keep to the conflict weights and vary only the values, which costs a proof little.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_kernel::{Store, bits};
use relsieve_model::{ConstraintId, Value, VarId};

use crate::{Heuristic, Node};

#[derive(Clone, Copy, PartialEq)]
enum Variables {
    Weighted,
    Smallest,
    First,
}

#[derive(Clone, Copy)]
enum Values {
    Least,
    Greatest,
    Random,
    /// The one that the variable had at the most nearly complete failure.
    Saved,
}

const RUNS: [(Variables, Values); 8] = [
    (Variables::Weighted, Values::Least),
    (Variables::Weighted, Values::Saved),
    (Variables::Smallest, Values::Random),
    (Variables::Weighted, Values::Greatest),
    (Variables::Weighted, Values::Saved),
    (Variables::First, Values::Least),
    (Variables::Weighted, Values::Random),
    (Variables::Weighted, Values::Saved),
];

/// A run's failure is saved if it has fixed this share of the best so far, which thus fades.
const FADE: f64 = 15.0 / 16.0;

/// Wraps a heuristic that learns from conflicts, and changes the order each time at the root.
pub struct Rotation<H> {
    weighted: H,
    run: usize,
    /// Enumeration has no restarts, so after a solution it keeps to the first order.
    has_solved: bool,
    /// The deepest failure of this run.
    deepest: Option<usize>,
    saved: Vec<Option<Value>>,
    most_fixed: f64,
    random: ChaCha8Rng,
}

fn fixed_value(store: &Store, var: VarId) -> Option<Value> {
    // A wipe-out may have left the domain empty.
    let index = bits::first(store.domain(var)).filter(|_| store.is_fixed(var))?;
    Some(store.universe(var).values()[index])
}

impl<H> Rotation<H> {
    /// The seed sets the random values.
    pub fn new(weighted: H, variables: usize, seed: u64) -> Self {
        let (saved, random) = (vec![None; variables], ChaCha8Rng::seed_from_u64(seed));
        Self { weighted, run: 0, has_solved: false, deepest: None, saved, most_fixed: 0.0, random }
    }

    fn order(&self) -> (Variables, Values) {
        RUNS[if self.has_solved { 0 } else { self.run % RUNS.len() }]
    }
}

impl<H: Heuristic> Heuristic for Rotation<H> {
    fn variable(&mut self, node: &mut Node) -> Option<VarId> {
        if node.depth == 0 && self.deepest.take().is_some() {
            self.run += 1;
            self.most_fixed *= FADE;
        }
        // It is asked in any case, since it keeps track of the domains.
        let weighted = self.weighted.variable(node);
        self.has_solved |= weighted.is_none();
        if self.order().0 != Variables::Weighted {
            node.store.meter.count(self.saved.len() / 2);
        }
        match self.order().0 {
            Variables::Weighted => weighted,
            Variables::Smallest => node.unfixed().min_by_key(|&var| node.size(var)),
            Variables::First => node.unfixed().next(),
        }
    }

    fn variable_among(&mut self, node: &mut Node, vars: &[VarId]) -> Option<VarId> {
        self.weighted.variable_among(node, vars)
    }

    fn value(&mut self, node: &Node, var: VarId) -> Value {
        let store = &*node.store;
        let values = store.universe(var);
        let index = match self.order().1 {
            Values::Least => None,
            Values::Greatest => Some(store.max(var)),
            Values::Random => {
                bits::members(store.domain(var)).nth(self.random.random_range(0..store.size(var)))
            }
            Values::Saved => self.saved[var.index()].and_then(|value| values.index_of(value)),
        };
        values.values()
            [index.filter(|&at| store.contains(var, at)).unwrap_or_else(|| store.min(var))]
    }

    fn on_failure(&mut self, node: &Node, culprits: &[ConstraintId]) {
        self.weighted.on_failure(node, culprits);
        if self.has_solved || Some(node.depth) <= self.deepest {
            return;
        }
        self.deepest = Some(node.depth);
        let store = &*node.store;
        let fixed = store.variables().filter(|&var| store.is_fixed(var)).count() as f64;
        if fixed > self.most_fixed {
            self.most_fixed = fixed;
            for (var, saved) in store.variables().zip(&mut self.saved) {
                *saved = fixed_value(store, var).or(*saved);
            }
        }
    }
}
