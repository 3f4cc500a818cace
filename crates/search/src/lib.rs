//! Branching, heuristics, restarts and singleton probes.
