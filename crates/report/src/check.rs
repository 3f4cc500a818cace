//! Runs on one instance must agree.

use std::collections::HashMap;

use indexmap::IndexMap;
use relsieve_lab::{Archive, Goal, Outcome, Record, Root};
use relsieve_solver::Level;

use crate::label::{Names, labels};

/// A sentence for each instance on which two runs contradict each other.
pub fn contradictions(archive: &Archive) -> Vec<String> {
    // Experiments may know one content by different names.
    let mut by_content: IndexMap<&str, Vec<&Record>> = IndexMap::new();
    for record in archive.records().chain(&archive.repeats) {
        by_content.entry(&record.subject.content).or_default().push(record);
    }
    let mut order = Order::default();
    let check = |runs: Vec<_>| {
        let cause = answers(&runs)
            .or_else(|| large_counts(&runs))
            .or_else(|| closures(&runs, &mut order))?;
        Some(format!("{}: {cause}", runs[0].subject.instance))
    };
    by_content.into_values().filter_map(check).collect()
}

fn names(a: &Record, b: &Record) -> [String; 2] {
    if a.setup == b.setup {
        return [a.setup.level.clone(), format!("another run of {}", b.setup.level)];
    }
    labels(&[&a.setup, &b.setup], Names::Short).try_into().expect("there is a label for each setup")
}

/// A run that found more solutions than another has proved there to be.
fn answers(runs: &[&Record]) -> Option<String> {
    let at_least = |run: &Record| match run.measures.outcome {
        Outcome::Sat => run.measures.solutions.max(1),
        Outcome::Crash => 0,
        _ => run.measures.solutions,
    };
    let exactly = |run: &Record| match (run.measures.outcome, run.setup.goal) {
        (Outcome::Unsat, _) => Some(0),
        (Outcome::Sat, Goal::All) => Some(run.measures.solutions),
        _ => None,
    };
    let counts = runs.iter().filter_map(|&run| Some((exactly(run)?, run)));
    let (total, counter) = counts.min_by_key(|&(total, _)| total)?;
    // Among equals, another run makes the better witness.
    let finder = runs.iter().max_by_key(|&&run| (at_least(run), !std::ptr::eq(run, counter)))?;
    let found = at_least(finder);
    let [counter, finder] = (found > total).then(|| names(counter, finder))?;
    Some(match total {
        0 => format!("{counter} says unsat, but {finder} says sat"),
        _ => format!("{counter} counts {total} solutions, but {finder} found {found}"),
    })
}

/// Two counts that differ beyond the 64 bits of `solutions`.
fn large_counts(runs: &[&Record]) -> Option<String> {
    let mut counts = runs.iter().filter_map(|&run| Some((run.measures.large_count.as_ref()?, run)));
    let (total, counter) = counts.next()?;
    let (other_total, other) = counts.find(|&(other, _)| other != total)?;
    let [counter, other] = names(counter, other);
    Some(format!("{counter} counts {total} solutions, but {other} counts {other_total}"))
}

/// A level whose domains at the root do not lie within those of a level that it implies.
fn closures<'a>(runs: &[&'a Record], order: &mut Order<'a>) -> Option<String> {
    let mut distinct: Vec<(&Record, &Root)> = Vec::new();
    for (run, root) in runs.iter().filter_map(|&run| Some((run, run.measures.root.as_ref()?))) {
        let repeats = |(other, its_root): &(&Record, &Root)| {
            let same_levels = levels(other).eq(levels(run));
            same_levels && (its_root.values, &its_root.domains) == (root.values, &root.domains)
        };
        if !distinct.iter().any(repeats) {
            distinct.push((run, root));
        }
    }
    for &(strong, kept) in &distinct {
        for &(weak, allowed) in &distinct {
            if order.covers(strong, weak) && kept.exceeds(allowed) {
                let ([strong, weak], [kept, allowed]) =
                    (names(strong, weak), [kept.values, allowed.values]);
                return Some(format!(
                    "{strong} is at least as strong as {weak}, but at the root it leaves values \
                     that the other removes ({kept} left against {allowed})"
                ));
            }
        }
    }
    None
}

fn levels(run: &Record) -> impl Iterator<Item = &str> {
    run.setup.preprocess.as_deref().into_iter().chain([run.setup.level.as_str()])
}

/// The order of the levels by name, remembered.
#[derive(Default)]
struct Order<'a>(HashMap<[&'a str; 2], bool>);

impl<'a> Order<'a> {
    /// Whether one level that `strong` enforced at the root implies all those that `weak` did.
    fn covers(&mut self, strong: &'a Record, weak: &'a Record) -> bool {
        levels(strong).any(|strong| levels(weak).all(|weak| self.implies(strong, weak)))
    }

    fn implies(&mut self, strong: &'a str, weak: &'a str) -> bool {
        // `auto` promises no closure, and a level of another build may be unknown to this one.
        let exact = |name: &str| name.parse::<Level>().ok().filter(|level| *level != Level::auto());
        let implies = || exact(strong).zip(exact(weak)).is_some_and(|(a, b)| a.implies(&b));
        *self.0.entry([strong, weak]).or_insert_with(implies)
    }
}
