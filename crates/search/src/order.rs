//! Dynamic variable orders: the least domain size over some kind of degree.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_kernel::{Store, tuned};
use relsieve_model::{Constraint, ConstraintId, VarId};

use crate::tournament::Tournament;

/// Weights are whole multiples of this fraction of 1, so that sums of them stay exact.
const UNIT: u64 = 1 << 20;

/// What a variable's domain size is divided by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// Nothing.
    Dom,
    /// Its constraints that have another unfixed variable.
    DomDdeg,
    /// The weights of those: 1, and 1 more for each failure (Boussemart et al., 2004).
    DomWdeg,
    /// Its own weights in those, to which a failure adds 1 / (unfixed variables x domain size)
    /// (Wattez et al., 2019). The seed sets the small weights that they start with.
    Refined(u64),
}

/// A variable in a constraint, with its weight there.
struct Incidence {
    var: VarId,
    weight: u64,
}

pub struct Order {
    heuristic: Heuristic,
    incidences: Vec<Incidence>,
    /// Where each constraint's incidences start.
    starts: Vec<usize>,
    constraints: Vec<Vec<ConstraintId>>,
    /// These three are as of the last choice.
    fixed: Vec<bool>,
    unfixed_counts: Vec<u32>,
    degrees: Vec<u64>,
    changed: Vec<VarId>,
    tournament: Tournament,
}

impl Order {
    pub fn new(heuristic: Heuristic, variables: usize, constraints: &[Constraint]) -> Self {
        let mut order = Self {
            heuristic,
            incidences: Vec::new(),
            starts: vec![0],
            constraints: vec![Vec::new(); variables],
            fixed: vec![false; variables],
            unfixed_counts: Vec::new(),
            degrees: vec![u64::from(heuristic == Heuristic::Dom); variables],
            changed: Vec::new(),
            tournament: Tournament::new(variables),
        };
        let weights: Vec<u64> = match heuristic {
            Heuristic::Dom => return order,
            Heuristic::DomDdeg | Heuristic::DomWdeg => vec![UNIT; variables],
            Heuristic::Refined(0) => vec![UNIT >> 10; variables],
            Heuristic::Refined(seed) => {
                let mut random = ChaCha8Rng::seed_from_u64(seed);
                (0..variables).map(|_| (UNIT >> 10) + random.random_range(0..UNIT >> 14)).collect()
            }
        };
        for (constraint, id) in constraints.iter().zip((0..).map(ConstraintId)) {
            for &var in &constraint.scope {
                if order.constraints[var.index()].last() != Some(&id) {
                    order.constraints[var.index()].push(id);
                    order.incidences.push(Incidence { var, weight: weights[var.index()] });
                }
            }
            let arity = order.incidences.len() - order.starts[id.index()];
            order.starts.push(order.incidences.len());
            order.unfixed_counts.push(arity as u32);
            if arity > 1 {
                order.count_in_degrees(id, true);
            }
        }
        order
    }

    #[inline(always)]
    fn count_in_degrees(&mut self, id: ConstraintId, counts: bool) {
        for Incidence { var, weight } in
            &self.incidences[self.starts[id.index()]..self.starts[id.index() + 1]]
        {
            let degree = &mut self.degrees[var.index()];
            *degree = if counts { *degree + weight } else { *degree - weight };
            self.tournament.touch(var.index());
        }
    }

    #[inline(always)]
    fn update(&mut self, store: &Store, var: VarId) {
        let fixed = store.is_fixed(var);
        if fixed == std::mem::replace(&mut self.fixed[var.index()], fixed) {
            return;
        }
        for at in 0..self.constraints[var.index()].len() {
            let id = self.constraints[var.index()][at];
            let count = &mut self.unfixed_counts[id.index()];
            *count = if fixed { *count - 1 } else { *count + 1 };
            if *count == 2 - u32::from(fixed) {
                self.count_in_degrees(id, !fixed);
            }
        }
    }

    /// The variable to branch on, if any is unfixed. `anew` if the store is not the last one's.
    pub fn choose(&mut self, store: &mut Store, anew: bool) -> Option<VarId> {
        tuned(
            #[inline(always)]
            || {
                if !store.take_changed(&mut self.changed) || anew {
                    self.changed.clear();
                    self.tournament.touch_all();
                    store.variables().for_each(
                        #[inline(always)]
                        |var| self.update(store, var),
                    );
                }
                while let Some(var) = self.changed.pop() {
                    self.tournament.touch(var.index());
                    self.update(store, var);
                }
                let score = |var: usize| {
                    // A variable of degree 0 comes last, but before those that are fixed.
                    let ratio =
                        store.size(VarId(var as u32)) as f64 / self.degrees[var] as i64 as f64;
                    if self.fixed[var] { f64::INFINITY } else { ratio.min(f64::MAX) }
                };
                self.tournament.winner(score).map(|var| VarId(var as u32))
            },
        )
    }

    /// Learns from a wipe-out, in the state that it left.
    pub fn blame(&mut self, store: &Store, culprits: &[ConstraintId]) {
        if matches!(self.heuristic, Heuristic::Dom | Heuristic::DomDdeg) {
            return;
        }
        for id in culprits {
            let incidences =
                &mut self.incidences[self.starts[id.index()]..self.starts[id.index() + 1]];
            // The variables that were unfixed before the decision: the wipe-out hides the others'.
            let open = self.unfixed_counts[id.index()].max(1) as u64;
            for Incidence { var, weight } in incidences {
                let gain = match self.heuristic {
                    Heuristic::Refined(_) if self.fixed[var.index()] => continue,
                    Heuristic::Refined(_) => UNIT.div_ceil(open * store.size(*var).max(1) as u64),
                    _ => UNIT,
                };
                *weight += gain;
                if open > 1 {
                    self.degrees[var.index()] += gain;
                    self.tournament.touch(var.index());
                }
            }
        }
    }
}
