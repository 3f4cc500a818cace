//! One column against another, instance by instance. Every verdict of a report comes from here,
//! and no third column has a say in it.

use std::cmp::Ordering;
use std::fmt;

use relsieve_lab::{Outcome, Record, Timing};

use crate::group::Group;
use crate::number::{count, speed};
use crate::statistics::{mean, quantile};
use crate::trial::{Trial, is_outside, seconds, share_a_clock};

/// How far two times must differ, however steady their repeats were. On a busy machine, one pair
/// in sixteen of runs that do the same work differs by more than half of this.
const RESOLUTION: f64 = 0.1;
/// The same for a short run that was timed once, whose time depends on the run before it.
const COLD_RESOLUTION: f64 = 0.3;

/// A column's runs on one instance, with the seeds that the other column has too.
pub struct Lane {
    pub seconds: f64,
    /// The least that the time can be: a run that was stopped would have taken longer.
    pub least_seconds: f64,
    pub setback: Option<Outcome>,
    /// As shares of the time: the measured noise, and the least difference that is believed.
    noise: f64,
    resolution: f64,
}

impl Lane {
    fn of<'a>(runs: impl Iterator<Item = &'a Record> + Clone, with_reading: bool) -> Self {
        let over = |figure: &dyn Fn(&Record) -> f64| mean(runs.clone().map(figure)).unwrap_or(0.0);
        let least = |run: &Record| {
            let (limits, measures) = (&run.setup.limits, &run.measures);
            let ran_out_of_failures =
                limits.max_failures.is_some_and(|n| measures.failures >= Some(n));
            let got_so_far = measures.outcome.is_finished() || ran_out_of_failures;
            if got_so_far { seconds(run, with_reading) } else { limits.timeout }
        };
        Self {
            seconds: over(&|run| seconds(run, with_reading)),
            least_seconds: over(&least),
            setback: runs.clone().map(|run| run.measures.outcome).find(|o| !o.is_finished()),
            noise: over(&|run| run.measures.timing.map_or(0.0, |timing| timing.noise)),
            resolution: over(&|run| match run.measures.timing {
                None if run.measures.seconds < Timing::SHORT => COLD_RESOLUTION,
                _ => RESOLUTION,
            }),
        }
    }

    /// The lanes of two trials, unless they have no seed in common or their clocks differ.
    pub fn pair(ours: Trial, theirs: Trial) -> Option<[Self; 2]> {
        let runs = ours.beside(theirs);
        let with_reading = runs.clone().next()?.into_iter().any(is_outside);
        let lane = |side: usize| Self::of(runs.clone().map(move |pair| pair[side]), with_reading);
        runs.clone().all(share_a_clock).then(|| [0, 1].map(lane))
    }

    /// A refusal or a crash says nothing of speed.
    pub fn has_raced(&self) -> bool {
        !matches!(self.setback, Some(Outcome::Unsupported | Outcome::Crash))
    }
}

/// What a duel comes to, for the first of its two columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    SolvesMore(usize),
    SolvesFewer(usize),
    /// It solves this many fewer, and only for having refused them.
    Refuses(usize),
    /// They solve as many, and this is its typical speed-up, which is beyond the noise.
    Speed(f64),
    Same,
    /// They solve as many, and the instances disagree on which is the faster.
    Mixed,
    NeitherSolves,
    /// No instance was run by both with one build, on one kind of machine.
    Incomparable,
}

impl Verdict {
    pub fn is_defeat(self) -> bool {
        matches!(self, Self::SolvesFewer(_) | Self::Refuses(_) | Self::Speed(..1.0))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::SolvesMore(more) => write!(f, "solves {} more", count(more)),
            Self::SolvesFewer(fewer) => write!(f, "solves {} fewer", count(fewer)),
            Self::Refuses(fewer) => write!(f, "refuses {}", count(fewer)),
            Self::Speed(speed_up) => f.write_str(&speed(speed_up)),
            Self::Same => f.write_str("same"),
            Self::Mixed => f.write_str("mixed"),
            Self::NeitherSolves => f.write_str("none solved"),
            Self::Incomparable => f.write_str("not comparable"),
        }
    }
}

/// The tally of one column, "ours", against another.
#[derive(Debug, Default)]
pub struct Duel {
    /// Instances that both ran, with one build and on one kind of machine. No other counts.
    pub compared: usize,
    /// Instances that only ours solved, and only theirs.
    pub gained: usize,
    pub lost: usize,
    /// Those of `lost` that ours refused.
    refused: usize,
    pub wins: usize,
    pub losses: usize,
    /// Times within the noise, and instances on which the limits hide the winner.
    pub ties: usize,
    /// Instances that either refused or crashed on.
    pub not_raced: usize,
    /// For each instance that both solved, the logarithm of their time over ours.
    pub logs: Vec<f64>,
    /// Sums over the same instances.
    seconds: [f64; 2],
    resolution: f64,
    squared_noise: f64,
    /// Each instance's margin, weighted by its time.
    weighted_margin: f64,
}

impl Duel {
    pub fn of(group: &Group, ours: usize, theirs: usize) -> Self {
        let mut duel = Self::default();
        group.pairs(ours, theirs).filter_map(|(a, b)| Lane::pair(a, b)).for_each(|l| duel.add(l));
        duel
    }

    fn add(&mut self, [ours, theirs]: [Lane; 2]) {
        self.compared += 1;
        let solved = [&ours, &theirs].map(|lane| lane.setback.is_none());
        self.gained += usize::from(solved == [true, false]);
        self.lost += usize::from(solved == [false, true]);
        self.refused += usize::from(solved[1] && ours.setback == Some(Outcome::Unsupported));
        if !(ours.has_raced() && theirs.has_raced()) {
            self.not_raced += 1;
            return;
        }
        let mut margin = 0.0;
        if solved == [true, true] {
            let resolution = ours.resolution.max(theirs.resolution);
            let noise = ours.noise + theirs.noise;
            margin = resolution.max(noise);
            self.logs.push((theirs.seconds / ours.seconds).ln());
            self.seconds = [self.seconds[0] + ours.seconds, self.seconds[1] + theirs.seconds];
            self.resolution += resolution;
            self.squared_noise += noise * noise;
            self.weighted_margin += margin * (ours.seconds + theirs.seconds);
        }
        let beats = |a: &Lane, b: &Lane| {
            a.setback.is_none() && a.seconds * (1.0 + margin) < b.least_seconds
        };
        match (beats(&ours, &theirs), beats(&theirs, &ours)) {
            (true, _) => self.wins += 1,
            (_, true) => self.losses += 1,
            _ => self.ties += 1,
        }
    }

    /// The geometric mean of their time over ours, on the instances that both solved.
    pub fn typical_speed_up(&self) -> Option<f64> {
        mean(self.logs.iter().copied()).map(f64::exp)
    }

    /// Their total time over ours, on the same instances.
    pub fn total_speed_up(&self) -> Option<f64> {
        (!self.logs.is_empty()).then(|| self.seconds[1] / self.seconds[0])
    }

    pub fn verdict(&self) -> Verdict {
        let fewer = self.lost.saturating_sub(self.gained);
        match (self.gained.cmp(&self.lost), self.typical_speed_up()) {
            _ if self.compared == 0 => Verdict::Incomparable,
            (Ordering::Greater, _) => Verdict::SolvesMore(self.gained - self.lost),
            (Ordering::Less, _) if self.refused == fewer && self.gained == 0 => {
                Verdict::Refuses(fewer)
            }
            (Ordering::Less, _) => Verdict::SolvesFewer(fewer),
            (Ordering::Equal, None) if self.gained == 0 => Verdict::NeitherSolves,
            (Ordering::Equal, None) => Verdict::Mixed,
            (Ordering::Equal, Some(speed_up)) => self.verdict_on_time(speed_up),
        }
    }

    fn verdict_on_time(&self, speed_up: f64) -> Verdict {
        // Noise averages out over the instances, but the resolution does not.
        let margin = self.resolution.max(self.squared_noise.sqrt()) / self.logs.len() as f64;
        let Self { wins, losses, ties, .. } = *self;
        // One great win must not outvote many losses.
        let way = direction(speed_up, margin);
        let median = || direction(quantile(&mut self.logs.clone(), 0.5).exp(), margin);
        let agree = |these: usize, others: usize| {
            these > others || others == 0 || (these == others && median() == way)
        };
        match way {
            Ordering::Greater if agree(wins, losses) => Verdict::Speed(speed_up),
            Ordering::Less if agree(losses, wins) => Verdict::Speed(speed_up),
            Ordering::Equal if wins.min(losses) == 0 || wins + losses <= ties => Verdict::Same,
            _ => Verdict::Mixed,
        }
    }

    /// What total time says, where the verdict is one on time and says something else.
    pub fn dissent(&self) -> Option<Verdict> {
        let (typical, total) = self.typical_speed_up().zip(self.total_speed_up())?;
        let margin = self.weighted_margin / (self.seconds[0] + self.seconds[1]);
        let (said, way) = (self.verdict(), direction(total, margin));
        let differs = match said {
            Verdict::Speed(_) => {
                way != direction(typical, 0.0) && direction(total / typical, margin).is_ne()
            }
            Verdict::Same => way.is_ne() && direction(total / typical, margin).is_ne(),
            Verdict::Mixed => way.is_ne(),
            _ => false,
        };
        differs.then_some(if way.is_eq() { Verdict::Same } else { Verdict::Speed(total) })
    }
}

/// Whether a ratio is above or below 1 by more than the margin.
fn direction(ratio: f64, margin: f64) -> Ordering {
    let is_beyond = ratio.max(1.0 / ratio) > 1.0 + margin;
    if is_beyond { ratio.total_cmp(&1.0) } else { Ordering::Equal }
}
