//! Closures written straight from the definitions, and random networks to test with.
