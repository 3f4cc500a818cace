//! Combinations of constraints, and the search for a joint solution of one.
