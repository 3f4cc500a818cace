//! Names for setups: a label says only what sets a column apart from its neighbours.

use relsieve_lab::Setup;
use relsieve_solver::Level;

/// The choices besides its level that a setup may share with others.
fn facets(setup: &Setup) -> [Option<String>; 5] {
    [
        setup.preprocess.as_ref().map(|level| format!("after {level}")),
        setup.search.clone(),
        Some(setup.goal.to_string()),
        Some(format!("{} s", setup.limits.timeout)),
        Some(format!("{} MiB", setup.limits.memory)),
    ]
}

/// The choices that all of these setups have in common. Outside solvers choose their own search.
fn shared_facets(setups: &[&Setup]) -> [Option<String>; 5] {
    std::array::from_fn(|facet| {
        let concerned = setups.iter().filter(|setup| facet > 1 || setup.command.is_none());
        let mut choices = concerned.map(|setup| facets(setup)[facet].clone());
        let first = choices.next()?;
        choices.all(|choice| choice == first).then_some(first)?
    })
}

/// The choices that `setups` share, less those that they share with all of `whole`.
pub fn common_choices(setups: &[&Setup], whole: &[&Setup]) -> Vec<String> {
    let nouns = ["", " search", "", " limit", " limit"];
    let pairs = shared_facets(setups).into_iter().zip(shared_facets(whole)).zip(nouns);
    pairs.filter_map(|((here, all), noun)| Some(here.filter(|_| all.is_none())? + noun)).collect()
}

/// A distinct label for each setup.
pub fn labels(setups: &[&Setup]) -> Vec<String> {
    let shared = shared_facets(setups);
    let label = |setup: &&Setup| {
        let own = facets(setup).into_iter().zip(&shared);
        let own = own.filter_map(|(choice, shared)| choice.filter(|_| shared.is_none()));
        let words = [setup.level.clone()].into_iter().chain(setup.algorithm.clone()).chain(own);
        words.collect::<Vec<_>>().join(" ")
    };
    let labels: Vec<_> = setups.iter().map(label).collect();
    // Outside solvers of one name can still differ in their commands.
    let numbered = |(position, label): (usize, &String)| match labels[..position]
        .iter()
        .filter(|&earlier| earlier == label)
        .count()
    {
        0 => label.clone(),
        earlier => format!("{label} ({})", earlier + 1),
    };
    labels.iter().enumerate().map(numbered).collect()
}

/// The position of the setup with this label, or else of the first with this level.
pub fn find(setups: &[&Setup], name: &str) -> Option<usize> {
    let level = name.parse().map_or_else(|_| name.into(), |level: Level| level.to_string());
    let labelled = labels(setups).iter().position(|label| label == name);
    labelled.or_else(|| setups.iter().position(|setup| setup.level == level))
}
