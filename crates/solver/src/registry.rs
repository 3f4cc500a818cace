//! The families whose names this process knows.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use crate::built_in;
use crate::family::Family;

static FAMILIES: LazyLock<RwLock<Arc<Vec<Arc<Family>>>>> =
    LazyLock::new(|| RwLock::new(built_in::families().into()));

/// The built-in families but `auto`, then the registered ones.
pub fn families() -> Arc<Vec<Arc<Family>>> {
    FAMILIES.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn add(family: Arc<Family>) {
    Arc::make_mut(&mut FAMILIES.write().unwrap_or_else(PoisonError::into_inner)).push(family);
}
