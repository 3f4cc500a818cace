//! Constraint filtering: R(*,m)C, wR(*,m)C and RNIC.
