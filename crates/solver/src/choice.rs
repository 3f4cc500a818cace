//! What `auto` and `fast` chose in the course of a run.

use std::fmt;

/// One choice. Each depends on the structure and on counted work, never on the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// `auto` maintained this level, on the constraints that are small enough for it.
    Level {
        /// Its name.
        name: &'static str,
        /// The failures before it took over.
        after_failures: u64,
    },
    /// `auto` made this many singleton probes where search thrashed.
    Probes(u64),
    /// Search went along a tree decomposition of the unfixed variables.
    Decomposition {
        /// The size of the largest cluster, less one.
        width: usize,
        /// How many clusters there were.
        clusters: usize,
        /// Whether it was to count solutions, rather than to find one.
        counts: bool,
    },
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Level { name, after_failures: 0 } => write!(f, "{name} from the start"),
            Self::Level { name, after_failures } => {
                write!(f, "{name} from failure {after_failures}")
            }
            Self::Probes(probes) => write!(f, "singleton probes at peaks: {probes}"),
            Self::Decomposition { width, clusters, counts } => {
                let work = if counts { "counting" } else { "search" };
                write!(f, "{work} along a tree decomposition (width {width}, clusters {clusters})")
            }
        }
    }
}
