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
    /// What else papers call it, or some levels of it.
    pub also_known_as: Option<&'static str>,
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
        also_known_as: family.also_known_as,
        summary: family.summary.clone(),
        implies: family.implies.iter().map(|name| name.fill(str::to_uppercase)).collect(),
        algorithms: family.algorithms.clone(),
    };
    let singleton = |name: &str, literature: &str, inner: &str, algorithms: &[Algorithm]| Entry {
        name: name.to_owned(),
        literature: literature.to_owned(),
        also_known_as: (name != "sac").then_some("SSGAC is singleton:sac"),
        summary: format!("assigning any value and enforcing {inner} wipes nothing out"),
        implies: vec![inner.to_owned()],
        algorithms: algorithms.to_vec(),
    };
    let mut entries: Vec<_> = families.iter().map(entry).collect();
    entries.push(singleton("sac", "SAC", "gac", &GAC.algorithms));
    entries.push(singleton("singleton:L", "singleton L", "L", &GAC.algorithms[..1]));
    entries.push(entry(&AUTO));
    for family in families.iter() {
        for above in family.implied_by.iter().map(|name| name.fill(str::to_owned)) {
            let own = above.parse::<Level>().ok().filter(|level| level.singletons == 0);
            let name = own.map_or(above.clone(), |level| entry(&level.family).name);
            let below = entry(family).name
                + &if name == above { String::new() } else { format!(" (from {above})") };
            entries
                .iter_mut()
                .filter(|entry| entry.name == name)
                .for_each(|entry| entry.implies.push(below.clone()));
        }
    }
    for (entry, _) in
        entries.iter_mut().zip(families.iter()).filter(|(_, family)| family.is_complete)
    {
        entry.implies = vec!["every level".to_owned()];
    }
    entries
}

impl Level {
    /// Every exact level of the registry with parameters up to `most`, which several parameters
    /// share, and some nests of probes.
    pub fn samples(most: usize) -> Vec<Self> {
        let mut samples = Vec::new();
        for family in registry::families().iter() {
            let count = family.name.letters().count() as u32;
            let digits = |number: usize| (0..count).map(move |at| 1 + number / most.pow(at) % most);
            let levels = (0..most.pow(count)).map(|n| Self::of(family, digits(n).collect()));
            // `r1:2` fits the name `rI:M` too, but is of another family.
            let is_its_own = |level: &Self| level.to_string().parse().as_ref() == Ok(level);
            let is_small =
                |level: &Self| level.parameters.iter().sum::<usize>() < most + count as usize;
            samples.extend(levels.filter(is_its_own).filter(is_small));
        }
        let nests = "sac,singleton:fc,singleton:r1:2,singleton:rstar:2,singleton:sac";
        samples.extend(Self::parse_list(nests).expect("these are built in"));
        samples
    }
}
