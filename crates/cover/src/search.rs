//! Knuth's Algorithm X: always cover the first item that has the fewest options left.

use relsieve_kernel::tuned;

use crate::matrix::{Matrix, Smallest};
use crate::method::{Clue, Limits, Method, Outcome, Visitor};

/// Moves between two looks at the clock. Forced moves count, since a run of them can be long.
const CLOCK_PERIOD: u64 = 256;

/// An item with options still to try.
struct Branch {
    item: usize,
    untried: usize,
    /// Where [`Matrix::next_option`] goes on.
    cursor: usize,
    /// How many options were chosen before it.
    depth: usize,
}

/// The search over one representation. Its stack is on the heap.
pub struct Search<M> {
    matrix: M,
    branches: Vec<Branch>,
    chosen: Vec<usize>,
}

impl<M: Matrix> Search<M> {
    pub fn new(matrix: M) -> Self {
        Self { matrix, branches: Vec::new(), chosen: Vec::new() }
    }

    #[inline(always)]
    fn choose(&mut self, option: usize) {
        self.chosen.push(option);
        self.matrix.choose(option);
    }

    /// Goes back to the whole problem and applies the clues. Returns false if they clash.
    #[inline(always)]
    fn start(&mut self, clues: &[Clue]) -> bool {
        self.matrix.reset();
        self.branches.clear();
        self.chosen.clear();
        for &(option, wanted) in clues {
            match (self.matrix.is_live(option), wanted) {
                (true, true) => self.choose(option),
                (true, false) => self.matrix.exclude(option),
                (false, _) if self.chosen.contains(&option) != wanted => return false,
                (false, _) => {}
            }
        }
        true
    }

    #[inline(always)]
    fn explore(&mut self, clues: &[Clue], limits: &Limits, visit: Visitor) -> Outcome {
        if !self.start(clues) {
            return Outcome { complete: true, failures: 1, ..Outcome::default() };
        }
        let most_failures = limits.failures.unwrap_or(u64::MAX);
        let mut outcome = Outcome::default();
        let mut moves: u64 = 0;
        loop {
            moves += 1;
            if moves.is_multiple_of(CLOCK_PERIOD) && limits.is_late() {
                return outcome;
            }
            let go_on = match self.matrix.smallest() {
                Some(Smallest { item, size: 1 }) => {
                    let option = self.matrix.next_option(item, &mut 0);
                    self.choose(option);
                    continue;
                }
                Some(Smallest { size: 0, .. }) => {
                    outcome.failures += 1;
                    outcome.failures < most_failures
                }
                Some(Smallest { item, size }) => {
                    self.matrix.save(item);
                    let depth = self.chosen.len();
                    self.branches.push(Branch { item, untried: size, cursor: 0, depth });
                    true
                }
                None => outcome.record(&self.chosen, limits, visit),
            };
            let Some(branch) = self.branches.last_mut() else {
                return Outcome { complete: true, ..outcome };
            };
            if !go_on {
                return outcome;
            }
            outcome.decisions += 1;
            if self.chosen.len() > branch.depth {
                self.chosen.truncate(branch.depth);
                self.matrix.restore();
            }
            let option = self.matrix.next_option(branch.item, &mut branch.cursor);
            branch.untried -= 1;
            if branch.untried == 0 {
                self.branches.pop();
                self.matrix.forget();
            }
            self.choose(option);
        }
    }
}

impl<M: Matrix + Send> Method for Search<M> {
    fn run(&mut self, clues: &[Clue], limits: &Limits, visit: Visitor) -> Outcome {
        tuned(
            #[inline(always)]
            || self.explore(clues, limits, visit),
        )
    }
}
