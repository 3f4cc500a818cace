//! Branching, heuristics, restarts, nogoods and singleton probes.

/// A way to test values by assigning them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Probe {
    /// Deletes a value whose probe wipes out.
    Singleton,
    /// Also deletes a value that every probe of some variable deletes.
    Partition,
}
