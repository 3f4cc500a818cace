//! Arc consistency on binary constraints, by bit matrices. They keep no live rows.

mod arcs;
mod cliques;
mod neighbours;

use std::sync::Arc;

use relsieve_kernel::{Builder, Event, Interrupted, Tuning, bits};
use relsieve_model::{ConstraintId, VarId};

use crate::Tuples;
use crate::filters::{Term, all_different};

/// For each value of one variable, the set of its supports in the other.
pub struct Matrix {
    /// The words of one set.
    width: usize,
    words: Vec<u64>,
}

impl Matrix {
    /// The matrix from each of the two columns to the other.
    pub fn pair(tuples: &Tuples) -> [Arc<Self>; 2] {
        let sizes = tuples.sizes();
        [(0, 1), (1, 0)].map(|(from, to)| {
            let width = sizes[to].div_ceil(64);
            let (mut words, every) =
                (vec![0; sizes[from] * width], Vec::from_iter(bits::full(sizes[to])));
            for row in tuples.rows() {
                let (value, other) = (row[from] as usize, row[to] as usize);
                let sets = if value < sizes[from] {
                    value * width..(value + 1) * width
                } else {
                    0..words.len()
                };
                for set in words[sets].chunks_exact_mut(width) {
                    if other < sizes[to] {
                        bits::insert(set, other)
                    } else {
                        set.copy_from_slice(&every)
                    }
                }
            }
            Arc::new(Self { width, words })
        })
    }

    /// Whether matrices are the right form for these rows: not vast beside them.
    pub fn suits(tuples: &Tuples, tuning: &Tuning) -> bool {
        let most_cells = tuning.small_matrix_cells.max(tuning.matrix_cells_a_pair * tuples.len());
        matches!(*tuples.sizes(), [a, b] if a * b <= most_cells)
    }

    #[inline(always)]
    fn supports(&self, value: usize) -> &[u64] {
        &self.words[value * self.width..][..self.width]
    }

    /// The fewest supports that any value has.
    fn fewest_supports(&self) -> usize {
        self.words.chunks_exact(self.width).map(bits::count).min().unwrap_or(0)
    }
}

/// One direction of a constraint: what is left of `from` filters `to`.
struct Direction {
    from: VarId,
    to: VarId,
    forward: Arc<Matrix>,
    backward: Arc<Matrix>,
    /// While `from` has more values than this, each value of `to` has a support among them.
    threshold: usize,
    /// Whether it must wait for that threshold even where it could prune before.
    forward_checks: bool,
    blame: ConstraintId,
}

/// The event that can bring a variable down to a threshold.
fn event(var: VarId, threshold: usize) -> Event {
    if threshold <= 1 { Event::Fixed(var) } else { Event::Narrowed(var) }
}

/// The binary constraints of a network. They are posted together, by variable.
#[derive(Default)]
pub struct Binaries(Vec<Direction>);

impl Binaries {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds a constraint.
    pub fn add(
        &mut self,
        vars: [VarId; 2],
        matrices: &[Arc<Matrix>; 2],
        blame: ConstraintId,
        forward_checks: bool,
    ) {
        for (from, to) in [(0, 1), (1, 0)] {
            let (forward, backward) = (matrices[from].clone(), matrices[to].clone());
            let conflicts = forward.words.len() / forward.width - backward.fewest_supports();
            let threshold = if forward_checks { conflicts.min(1) } else { conflicts };
            if threshold > 0 {
                self.0.push(Direction {
                    from: vars[from],
                    to: vars[to],
                    forward,
                    backward,
                    threshold,
                    forward_checks,
                    blame,
                });
            }
        }
    }

    /// Adds an allDifferent on each set of variables that these constraints make differ in pairs.
    pub fn post_cliques(&self, builder: &mut Builder) -> Result<(), Interrupted> {
        let mut meter = builder.meter().clone();
        let cliques = cliques::find(&self.0, builder.store(), &mut meter)?;
        *builder.meter() = meter;
        for cliques::Clique { vars, blame } in cliques {
            let term = |&var| Term::new(var, builder.store().universe(var).clone());
            all_different::post(builder, &Vec::from_iter(vars.iter().map(term)), &[], true, &blame);
        }
        Ok(())
    }

    /// Posts them all. Unless `fused`, each direction has an instance of its own.
    pub fn post(self, builder: &mut Builder, fused: bool) {
        let is_narrow = |d: &Direction| fused && d.forward.width == 1 && d.backward.width == 1;
        let (narrow, wide) = self.0.into_iter().partition(is_narrow);
        neighbours::post(builder, narrow);
        arcs::post(builder, wide);
    }
}
