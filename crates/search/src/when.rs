//! At which nodes a level runs.

use std::fmt;
use std::str::FromStr;

use relsieve_kernel::{Engine, Halt, Tuning};

use crate::peak::Peaks;

/// Where in the tree the level runs, with `gac` elsewhere. It always runs at the root, and what it
/// deletes at a node stays deleted below that node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum When {
    /// At every node.
    #[default]
    Always,
    /// At the nodes with at most this many branches `x = a` on their path.
    Depth(usize),
    /// Where search thrashes, as in PrePeak+.
    Peaks,
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Always => f.pad("always"),
            Self::Depth(depth) => f.pad(&format!("depth:{depth}")),
            Self::Peaks => f.pad("peaks"),
        }
    }
}

impl FromStr for When {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_lowercase();
        match Vec::from_iter(name.split(':').map(str::trim))[..] {
            ["always"] => Some(Self::Always),
            ["peaks"] => Some(Self::Peaks),
            ["depth", depth] => depth.parse().ok().map(Self::Depth),
            _ => None,
        }
        .ok_or_else(|| {
            format!(
                "unknown when {text:?}; the choices are always, peaks, and depth:D with D from 0"
            )
        })
    }
}

/// Propagates each node as far as is wanted there.
pub(crate) struct Schedule {
    when: When,
    /// The greatest depth at which peaks are probed, if they are.
    pub probes_down_to: Option<usize>,
    peaks: Option<Peaks>,
    /// How often the level has run, where it does not always.
    pub level_runs: u64,
    /// The runs on the present path: the length of the path there, and the number of the run.
    runs_on_path: Vec<(usize, u64)>,
}

impl Schedule {
    /// With `probes_at_peaks`, the level always runs, and `when` limits the probes.
    pub fn new(when: When, probes_at_peaks: bool, tuning: &Tuning) -> Self {
        let deepest = if let When::Depth(depth) = when { depth } else { usize::MAX };
        Self {
            when: if probes_at_peaks { When::Always } else { when },
            probes_down_to: probes_at_peaks.then_some(deepest),
            peaks: (probes_at_peaks || when == When::Peaks).then(|| Peaks::new(tuning)),
            level_runs: 0,
            runs_on_path: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn note_failure(&mut self, depth: usize) {
        if let Some(peaks) = &mut self.peaks {
            peaks.note_failure(depth);
        }
    }

    /// Propagates the branch that has made the path this long.
    #[inline(always)]
    pub fn enforce(&mut self, engine: &mut Engine, depth: usize, path: usize) -> Result<(), Halt> {
        if self.when != When::Always {
            return self.enforce_at_times(engine, depth, path);
        }
        engine.enforce()?;
        match (&mut self.peaks, self.probes_down_to) {
            (Some(peaks), Some(deepest)) if depth <= deepest => peaks.probe(engine, depth),
            _ => Ok(()),
        }
    }

    fn enforce_at_times(
        &mut self,
        engine: &mut Engine,
        depth: usize,
        path: usize,
    ) -> Result<(), Halt> {
        self.latest_level_run(path - 1);
        let result = if matches!(self.when, When::Depth(deepest) if depth <= deepest) {
            engine.enforce()
        } else {
            engine.propagate_gac()?;
            match &mut self.peaks {
                Some(peaks) if peaks.wants_level(engine, depth) => peaks.enforce_level(engine),
                _ => return Ok(()),
            }
        };
        self.level_runs += 1;
        self.runs_on_path.push((path, self.level_runs));
        result
    }

    /// The number of the latest run on the path, which is now this long. 0 for the root's.
    pub fn latest_level_run(&mut self, path: usize) -> u64 {
        while self.runs_on_path.pop_if(|run| run.0 > path).is_some() {}
        self.runs_on_path.last().map_or(0, |run| run.1)
    }
}
