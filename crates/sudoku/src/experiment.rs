//! Times givens as domains against givens as constraints, with a control that shows the noise.

use std::num::NonZeroUsize;
use std::time::Instant;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use relsieve_solver::{Config, Solver};

use crate::names::named;
use crate::network::{Network, shared_model};
use crate::{Encoding, Error, Givens, Puzzle};

/// One way to give the solver a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arm {
    /// A new model and solver, with narrowed domains. The others are measured against this.
    Domains,
    /// The same again, so that any difference is noise.
    Control,
    /// A new model and solver, with unary constraints.
    Constraints,
    /// One solver for all puzzles, with the givens assumed.
    Reused,
}

named!(Arm {
    Domains = "domains",
    Control = "domains again",
    Constraints = "constraints",
    Reused = "domains, solver reused"
});

/// A median, and the interval that holds the true median with 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The start of the interval.
    pub low: f64,
    /// The median.
    pub median: f64,
    /// The end of the interval.
    pub high: f64,
}

impl Spread {
    /// The interval is the sign test's, which assumes nothing of the distribution. It takes six
    /// samples to reach 95%; of fewer, it is their range.
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let (count, last) = (samples.len(), samples.len() - 1);
        // The chance that exactly `below` samples lie under the median, as a logarithm.
        let mut chance = count as f64 * 0.5_f64.ln();
        let (mut below, mut tail) = (0, chance.exp());
        while tail <= 0.025 {
            below += 1;
            chance += ((count + 1 - below) as f64 / below as f64).ln();
            tail += chance.exp();
        }
        let cut = below.saturating_sub(1);
        let median = f64::midpoint(samples[last / 2], samples[count / 2]);
        Self { low: samples[cut], median, high: samples[last - cut] }
    }
}

/// What one arm measured.
#[derive(Clone, Debug, PartialEq)]
pub struct ArmResult {
    /// The arm.
    pub arm: Arm,
    /// The failures of one round.
    pub failures: u64,
    /// The seconds of one round, from the puzzles to the end of their searches.
    pub seconds: Spread,
    /// Its time over that of [`Arm::Domains`] in the same round.
    pub ratio: Spread,
}

/// The settings that all arms share.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// The model.
    pub encoding: Encoding,
    /// The level and the search.
    pub config: Config,
    /// Each search stops at this many solutions.
    pub solutions: u64,
    /// How often each arm solves the puzzles, after one round that is not timed.
    pub rounds: NonZeroUsize,
}

impl Experiment {
    /// Runs the arms on one thread, in a new order each round so that drift favours none.
    pub fn run(&self, puzzles: &[Puzzle]) -> Result<Vec<ArmResult>, Error> {
        let mut network = Network::new(self.encoding, self.config.clone());
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut order = Arm::ALL.to_vec();
        let mut failures = [0; Arm::ALL.len()];
        let mut seconds = [const { Vec::new() }; Arm::ALL.len()];
        for round in 0..=self.rounds.get() {
            order.shuffle(&mut random);
            for &arm in &order {
                let start = Instant::now();
                let solve = |puzzle| self.failures(arm, puzzle, &mut network);
                failures[arm as usize] = puzzles.iter().map(solve).sum::<Result<_, _>>()?;
                seconds[arm as usize].extend((round > 0).then(|| start.elapsed().as_secs_f64()));
            }
        }
        let result = |&arm: &Arm| {
            let pairs = seconds[arm as usize].iter().zip(&seconds[Arm::Domains as usize]);
            let ratio = Spread::of(pairs.map(|(own, base)| own / base).collect());
            let seconds = Spread::of(seconds[arm as usize].clone());
            ArmResult { arm, failures: failures[arm as usize], seconds, ratio }
        };
        Ok(Arm::ALL.iter().map(result).collect())
    }

    fn failures(&self, arm: Arm, puzzle: &Puzzle, network: &mut Network) -> Result<u64, Error> {
        let limit = Some(self.solutions);
        let givens = match arm {
            Arm::Domains | Arm::Control => Givens::Domains,
            Arm::Constraints => Givens::Constraints,
            Arm::Reused => return Ok(network.load(puzzle, None)?.solve(limit)?.failures),
        };
        let model =
            self.encoding.add_givens(shared_model(self.encoding, puzzle.shape())?, puzzle, givens);
        Ok(Solver::new(&model, &self.config)?.solve(limit)?.failures)
    }
}

#[cfg(test)]
mod tests {
    use super::Spread;

    /// The ranks are those of any table of the sign test.
    #[test]
    fn the_interval_has_the_ranks_of_the_sign_test() {
        for (count, low, high) in [(1, 1, 1), (6, 1, 6), (10, 2, 9), (20, 6, 15), (100, 40, 61)] {
            let spread = Spread::of((1..=count).rev().map(f64::from).collect());
            let median = f64::from(count + 1) / 2.0;
            assert_eq!(spread, Spread { low: low.into(), median, high: high.into() });
        }
    }
}
