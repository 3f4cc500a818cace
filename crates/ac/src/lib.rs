//! Arc consistency for every kind of constraint.
