//! Times the short runs of a heat, so that no column gains from its place among the others.
//!
//! A first run pays for cold caches and fresh pages, and the next one gains from it. So that
//! timing is dropped. The runs then take turns, in a new random order each round, which also
//! shares out whatever else the machine is doing.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::engine::{Engine, Trial};
use crate::protocol::{Job, Rejection, Timed};
use crate::{Measures, Setup, Timing};

/// Below this many seconds, what the run before has left in the caches shows in a timing. Such a
/// run therefore follows an untimed one of its own.
const CACHE_BOUND: f64 = 0.005;
/// Above this many seconds a run has [`FEWEST`] repeats, since more would cost more than they tell.
const STEADY: f64 = 0.1;
const FEWEST: u32 = 3;

/// The seconds at the root and in all, unless the run did not finish this time.
fn once(trial: &Trial) -> Option<[f64; 2]> {
    let (mut measures, mut root_seconds) = (Measures::default(), 0.0);
    trial.make(&mut measures, |_, _, measures| root_seconds = measures.seconds);
    measures.outcome.is_finished().then_some([root_seconds, measures.seconds])
}

/// Repeats each of `runs`, which come with the seconds that they first took.
pub fn time(
    engine: &mut Engine,
    job: &Job,
    runs: &[(Setup, f64)],
    repeats: u32,
) -> Result<Vec<Option<Timed>>, Rejection> {
    engine.load(job, &runs[0].0)?;
    let trials = runs.iter().map(|(setup, _)| engine.trial(setup, job.seed));
    let trials = trials.collect::<Result<Vec<_>, _>>()?;
    let mut random = ChaCha8Rng::from_seed(blake3::hash(job.content.as_bytes()).into());
    let mut timings = vec![Vec::new(); runs.len()];
    let mut order: Vec<usize> = (0..runs.len()).collect();
    for round in 0..repeats {
        order.retain(|&run| round < FEWEST || runs[run].1 < STEADY);
        order.shuffle(&mut random);
        for &run in &order {
            if runs[run].1 < CACHE_BOUND {
                once(&trials[run]);
            }
            timings[run].push(once(&trials[run]));
        }
    }
    Ok(timings
        .into_iter()
        .map(|times| times.into_iter().collect::<Option<_>>().map(sum_up))
        .collect())
}

/// Whatever disturbs a run only adds to its time, so the least timing is the steadiest figure.
fn sum_up(timings: Vec<[f64; 2]>) -> Timed {
    let sorted = |part: usize| {
        let mut times: Vec<f64> = timings.iter().map(|timing| timing[part]).collect();
        times.sort_unstable_by(f64::total_cmp);
        times
    };
    let (root_seconds, times) = (sorted(0)[0], sorted(1));
    let (seconds, median) = (times[0], times[times.len() / 2]);
    let noise = if seconds > 0.0 { (median - seconds) / seconds } else { 0.0 };
    Timed { seconds, root_seconds, timing: Timing { repeats: timings.len() as u32, noise } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_disturbed_repeats_of_five_move_neither_the_time_nor_the_noise() {
        let timed = sum_up([9.0, 500.0, 10.0, 90.0, 8.0].map(|time| [time / 2.0, time]).into());
        assert_eq!((timed.seconds, timed.root_seconds, timed.timing.noise), (8.0, 4.0, 0.25));
    }
}
