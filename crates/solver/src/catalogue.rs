//! The levels as a user is shown them.

use std::sync::Arc;

use crate::built_in::{AUTO, GAC};
use crate::{Algorithm, Family, Level, registry};

/// One line of `relsieve list`.
pub struct Entry {
    /// Such as `rstar:M`.
    pub name: String,
    /// Its name in the literature.
    pub literature: String,
    /// When it holds.
    pub summary: String,
    /// The levels directly below it, for M of 2 or more.
    pub implies: Vec<String>,
    /// The ways to enforce it. `singleton:L` also takes those of L.
    pub algorithms: Vec<Algorithm>,
}

/// Every level that can be named.
pub fn catalogue() -> Vec<Entry> {
    let families = registry::families();
    let entry = |family: &Arc<Family>| Entry {
        name: family.name.fill(str::to_uppercase),
        literature: family.literature.fill(str::to_owned),
        summary: family.summary.clone(),
        implies: family.implies.iter().map(|name| name.fill(str::to_uppercase)).collect(),
        algorithms: family.algorithms.clone(),
    };
    let singleton = |name: &str, literature: &str, inner: &str, algorithms: &[Algorithm]| Entry {
        name: name.to_owned(),
        literature: literature.to_owned(),
        summary: format!("assigning any value and enforcing {inner} wipes nothing out"),
        implies: vec![inner.to_owned()],
        algorithms: algorithms.to_vec(),
    };
    let mut entries: Vec<_> = families.iter().map(entry).collect();
    entries.push(singleton("sac", "SAC", "gac", &GAC.algorithms));
    entries.push(singleton("singleton:L", "singleton L", "L", &GAC.algorithms[..1]));
    entries.push(entry(&AUTO));
    for family in &families {
        for above in family.implied_by.iter().map(|name| name.fill(str::to_owned)) {
            let above = entries.iter_mut().find(|entry| entry.name == above);
            above.into_iter().for_each(|above| above.implies.push(entry(family).name));
        }
    }
    entries
}

impl Level {
    /// Every exact level of the registry with parameters up to `most`, and some nests of probes.
    pub fn samples(most: usize) -> Vec<Self> {
        let mut samples = Vec::new();
        for family in registry::families() {
            let count = family.name.letters().count() as u32;
            let digits = |number: usize| (0..count).map(move |at| 1 + number / most.pow(at) % most);
            samples.extend((0..most.pow(count)).map(|n| Self::of(&family, digits(n).collect())));
        }
        let nests = "sac,singleton:fc,singleton:r1:2,singleton:rstar:2,singleton:sac";
        samples.extend(Self::parse_list(nests).expect("these are built in"));
        samples
    }
}
