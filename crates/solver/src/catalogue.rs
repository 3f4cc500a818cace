//! The levels as a user is shown them.

use crate::table::{AUTO, GAC};
use crate::{Algorithm, FAMILIES, Family, Level};

/// One line of `relsieve list`.
pub struct Entry {
    /// Such as `rstar:M`.
    pub name: String,
    /// Its name in the literature.
    pub literature: &'static str,
    /// When it holds.
    pub summary: &'static str,
    /// The levels directly below it, for M of 2 or more.
    pub implies: Vec<String>,
    /// The ways to enforce it. `singleton:L` also takes those of L.
    pub algorithms: &'static [Algorithm],
}

/// Every level that can be named.
pub fn catalogue() -> Vec<Entry> {
    /// No family names this M outright, so it shows which ones follow the M that they are given.
    const ANY_M: usize = usize::MAX;
    let name = |family: &'static Family, m| match (family.takes_m, m) {
        (true, ANY_M) => format!("{}:M", family.name),
        _ => Level::new(family, m).to_string(),
    };
    let row = |&family: &&'static Family| Entry {
        name: name(family, ANY_M),
        literature: family.literature,
        summary: family.summary,
        implies: (family.implies)(ANY_M).into_iter().map(|(weaker, m)| name(weaker, m)).collect(),
        algorithms: family.algorithms,
    };
    let probing = [
        ("sac", "SAC", "assigning any value and enforcing gac wipes nothing out", "gac"),
        (
            "poac",
            "POAC",
            "sac holds, and every value survives some probe of each other variable",
            "sac",
        ),
        (
            "singleton:L",
            "singleton L",
            "assigning any value and enforcing L wipes nothing out",
            "L",
        ),
    ];
    let probing = probing.map(|(name, literature, summary, implies)| Entry {
        name: name.to_owned(),
        literature,
        summary,
        implies: vec![implies.to_owned()],
        algorithms: if implies == "L" { &GAC.algorithms[..1] } else { GAC.algorithms },
    });
    let exact = FAMILIES.iter().filter(|family| family.name != AUTO.name);
    exact.map(row).chain(probing).chain([row(&&AUTO)]).collect()
}
