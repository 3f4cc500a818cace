//! Folders or collections that share a name are different families.

use std::collections::HashMap;
use std::path::{Path, PathBuf, absolute};

use indexmap::{IndexMap, IndexSet};

use crate::Member;

/// Makes each member's home absolute, and names families with as much of it as tells them apart.
pub(crate) fn tell_apart(members: &mut [Member]) {
    let mut resolved = HashMap::new();
    let mut homes: IndexMap<String, IndexSet<PathBuf>> = IndexMap::new();
    for Member { instance, home, .. } in members.iter_mut() {
        let Some(home) = home else { continue };
        home.clone_from(resolved.entry(home.clone()).or_insert_with(|| resolve(home)));
        homes.entry(instance.family.clone()).or_default().insert(home.clone());
    }
    for Member { instance, home, .. } in members {
        let Some(home) = home else { continue };
        let namesakes = &homes[&instance.family];
        if namesakes.len() > 1 {
            // The family is the home's name, less a file's extensions, and then any model.
            let last = home.file_name().unwrap_or_default().to_string_lossy();
            let shared = last.chars().zip(instance.family.chars()).take_while(|(a, b)| a == b);
            let model = &instance.family[shared.map(|(a, _)| a.len_utf8()).sum()..];
            instance.family = own_ending(home, namesakes) + model;
        }
    }
}

/// The absolute path without `..`, but with its last name as the user knows it.
fn resolve(path: &Path) -> PathBuf {
    let path = absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    resolved().unwrap_or(path)
}

/// The shortest ending of `path` that no other of `paths` has.
fn own_ending(path: &Path, paths: &IndexSet<PathBuf>) -> String {
    let names: Vec<_> = path.iter().collect();
    let endings = (0..names.len()).rev().map(|start| PathBuf::from_iter(&names[start..]));
    let is_own = |ending: &PathBuf| paths.iter().all(|p| p == path || !p.ends_with(ending));
    endings.into_iter().find(is_own).as_deref().unwrap_or(path).to_string_lossy().into_owned()
}
