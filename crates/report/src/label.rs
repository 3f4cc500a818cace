//! Names for setups: a label says only what sets a column apart from its neighbours.

use relsieve_lab::{Setup, digest};
use relsieve_solver::Level;

use crate::number::quantity;

/// How levels are spelled.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    /// As on the command line: `wrstar:3`.
    Short,
    /// As in papers: wR(*,3)C.
    Literature,
}

impl Names {
    /// A name that is no level of this build, such as an outside solver's, stays as it is.
    pub fn level(self, name: &str) -> String {
        match name.parse::<Level>() {
            Ok(level) if self == Self::Literature => level.literature(),
            _ => name.to_owned(),
        }
    }
}

/// What follows each facet in a sentence.
const NOUNS: [&str; 7] = ["", "", " search", " at most", "", " limit", " limit"];
/// How many of the facets are choices that an outside solver does not take from us.
const OWN_FACETS: usize = 4;

type Facets = [Option<String>; NOUNS.len()];

/// The choices besides its level that a setup may share with others.
fn facets(setup: &Setup, names: Names) -> Facets {
    [
        setup.preprocess.as_ref().map(|level| format!("after {}", names.level(level))),
        setup.when.as_ref().map(|when| format!("at {when}")),
        setup.search.clone(),
        setup.limits.max_failures.map(|most| format!("{} failures", quantity(most as f64))),
        Some(setup.goal.to_string()),
        Some(format!("{} s", setup.limits.timeout)),
        Some(format!("{} MiB", setup.limits.memory)),
    ]
}

/// The choices that all of these setups have in common.
fn shared_facets(setups: &[&Setup], names: Names) -> Facets {
    let all: Vec<_> = setups.iter().map(|s| (s.command.is_none(), facets(s, names))).collect();
    std::array::from_fn(|facet| {
        let concerned = all.iter().filter(|(is_ours, _)| *is_ours || facet >= OWN_FACETS);
        let mut choices = concerned.map(|(_, facets)| &facets[facet]);
        let first = choices.next()?;
        choices.all(|choice| choice == first).then(|| first.clone())?
    })
}

/// The choices that `setups` share, less those that they share with all of `whole`.
pub fn common_choices(setups: &[&Setup], whole: &[&Setup], names: Names) -> Vec<String> {
    let pairs =
        shared_facets(setups, names).into_iter().zip(shared_facets(whole, names)).zip(NOUNS);
    pairs.filter_map(|((here, all), noun)| Some(here.filter(|_| all.is_none())? + noun)).collect()
}

/// A distinct label for each setup, whatever their order.
pub fn labels(setups: &[&Setup], names: Names) -> Vec<String> {
    let shared = shared_facets(setups, names);
    let label = |setup: &&Setup| {
        let own = facets(setup, names).into_iter().zip(&shared);
        let own = own.filter_map(|(choice, shared)| choice.filter(|_| shared.is_none()));
        let level = [names.level(&setup.level)].into_iter();
        level.chain(setup.algorithm.clone()).chain(own).collect::<Vec<_>>().join(" ")
    };
    let labels: Vec<_> = setups.iter().map(label).collect();
    // Outside solvers of one name can differ in their programs, and levels can share a name.
    let distinct = |(label, setup): (&String, &&Setup)| {
        let hash = || digest(format!("{:?} {:?}", setup.command, setup.program).as_bytes());
        match (labels.iter().filter(|&other| other == label).count(), &setup.command) {
            (1, _) => label.clone(),
            (_, None) => format!("{label} ({})", setup.level),
            (_, Some(_)) => format!("{label} ({:.6})", hash()),
        }
    };
    labels.iter().zip(setups).map(distinct).collect()
}

/// The position of the setup with this label, or else of each with this level.
pub fn find(setups: &[&Setup], name: &str) -> Vec<usize> {
    let level = name.parse().map_or_else(|_| name.into(), |level: Level| level.to_string());
    let labelled = labels(setups, Names::Short).iter().position(|label| label == name);
    let of_level = (0..setups.len()).filter(|&position| setups[position].level == level);
    labelled.map_or_else(|| of_level.collect(), |position| vec![position])
}
