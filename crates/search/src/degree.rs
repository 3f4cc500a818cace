//! Dynamic variable orders: the least domain size over some kind of degree.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_kernel::Store;
use relsieve_model::{Constraint, ConstraintId, VarId};

use crate::tournament::Tournament;
use crate::{Heuristic, Node};

/// Weights are whole multiples of this fraction of 1, so that sums of them stay exact.
const ONE: u64 = 1 << 20;
/// Under ca.cd, weights start so small that the first failures outweigh them.
const FIRST_WEIGHT: u64 = ONE >> 10;
/// The most that a seed adds to that: enough to break ties, and no more.
const TIE_BREAK: u64 = FIRST_WEIGHT >> 4;

/// What a variable's domain size is divided by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Degree {
    /// Nothing.
    None,
    /// Its constraints that have another variable.
    Static,
    /// Its constraints that have another unfixed variable.
    Dynamic,
    /// The weights of those: 1, and 1 more for each failure (Boussemart et al., 2004).
    Weighted,
    /// Its own weights in those, to which a failure adds 1 / (unfixed variables x domain size)
    /// (ca.cd, of Wattez et al., 2019). The seed sets the small weights that they start with.
    CaCd(u64),
}

/// A variable in a constraint, with its weight there.
struct Incidence {
    var: VarId,
    weight: u64,
}

/// The variable with the least domain size over degree, kept up to date as domains change.
pub struct DomOverDegree {
    degree: Degree,
    incidences: Vec<Incidence>,
    /// Where each constraint's incidences start.
    starts: Vec<usize>,
    /// For each variable, the constraints whose degrees change when it is fixed.
    constraints: Vec<Vec<ConstraintId>>,
    /// These three are as of the last choice.
    fixed: Vec<bool>,
    unfixed_counts: Vec<u32>,
    degrees: Vec<u64>,
    changed: Vec<VarId>,
    tournament: Tournament,
}

impl DomOverDegree {
    /// The order on this many variables, with the degrees that these constraints give them.
    pub fn new(degree: Degree, variables: usize, constraints: &[Constraint]) -> Self {
        let mut order = Self {
            degree,
            incidences: Vec::new(),
            starts: vec![0],
            constraints: vec![Vec::new(); variables],
            fixed: vec![false; variables],
            unfixed_counts: Vec::new(),
            degrees: vec![u64::from(degree == Degree::None); variables],
            changed: Vec::new(),
            tournament: Tournament::new(variables),
        };
        let weights: Vec<u64> = match degree {
            Degree::None => return order,
            Degree::Static | Degree::Dynamic | Degree::Weighted => vec![ONE; variables],
            Degree::CaCd(0) => vec![FIRST_WEIGHT; variables],
            Degree::CaCd(seed) => {
                let mut random = ChaCha8Rng::seed_from_u64(seed);
                (0..variables).map(|_| (FIRST_WEIGHT) + random.random_range(0..TIE_BREAK)).collect()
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
        if degree == Degree::Static {
            order.constraints.fill(Vec::new());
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

    /// Takes in the domains that have changed since the last choice.
    #[inline(always)]
    fn catch_up(&mut self, store: &mut Store, is_first: bool) {
        if !store.take_changed(&mut self.changed) || is_first {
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
    }
}

/// A variable of degree 0 comes last, but before those that are fixed.
#[inline(always)]
fn score(store: &Store, degrees: &[u64], fixed: &[bool], var: usize) -> f64 {
    let ratio = store.size(VarId(var as u32)) as f64 / degrees[var] as i64 as f64;
    if fixed[var] { f64::INFINITY } else { ratio.min(f64::MAX) }
}

impl Heuristic for DomOverDegree {
    fn variable(&mut self, node: &mut Node) -> Option<VarId> {
        let (store, is_first) = (&mut *node.store, node.is_first);
        store.tuning().instruction_set.run(
            #[inline(always)]
            || {
                self.catch_up(store, is_first);
                let score = |var| score(store, &self.degrees, &self.fixed, var);
                self.tournament.winner(score).map(|var| VarId(var as u32))
            },
        )
    }

    fn variable_among(&mut self, node: &mut Node, vars: &[VarId]) -> Option<VarId> {
        self.catch_up(node.store, node.is_first);
        let scored =
            |&var: &VarId| (score(node.store, &self.degrees, &self.fixed, var.index()), var);
        vars.iter().map(scored).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    fn on_failure(&mut self, node: &Node, culprits: &[ConstraintId]) {
        if matches!(self.degree, Degree::None | Degree::Static | Degree::Dynamic) {
            return;
        }
        for id in culprits {
            let incidences =
                &mut self.incidences[self.starts[id.index()]..self.starts[id.index() + 1]];
            // The variables that were unfixed before the decision: the wipe-out hides the others'.
            let open = self.unfixed_counts[id.index()].max(1) as u64;
            for Incidence { var, weight } in incidences {
                let gain = match self.degree {
                    Degree::CaCd(_) if self.fixed[var.index()] => continue,
                    Degree::CaCd(_) => ONE.div_ceil(open * node.size(*var).max(1) as u64),
                    _ => ONE,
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
