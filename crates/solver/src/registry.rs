//! The families whose names this process knows.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use crate::built_in;
use crate::family::Family;

static FAMILIES: LazyLock<RwLock<Vec<Arc<Family>>>> =
    LazyLock::new(|| RwLock::new(built_in::families()));

/// The built-in families but `auto`, then the registered ones.
pub fn families() -> Vec<Arc<Family>> {
    FAMILIES.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn add(family: Arc<Family>) {
    FAMILIES.write().unwrap_or_else(PoisonError::into_inner).push(family);
}
