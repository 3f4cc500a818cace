//! What stands around the tables: how the runs were made, and what is wrong with them.

use indexmap::IndexMap;
use relsieve_lab::{Outcome, Provenance};
use relsieve_solver::Coverage;

use crate::Report;
use crate::label::{Names, common_choices};
use crate::number::{count, counted};
use crate::table::printable;

/// What is said of instances whose constraints on the same variables were merged.
pub const MERGED: &str = "scopes merged";

impl Report<'_> {
    /// What a reader must know before trusting the figures.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.archive.notes.clone();
        for (origins, kind) in
            self.origins().into_iter().zip(["builds of relsieve", "kinds of machine"])
        {
            if origins.len() > 1 {
                let each =
                    origins.iter().map(|(name, &n)| format!("{name} ({})", counted(n, "run")));
                notes.push(format!(
                    "The records mix {} {kind}: {}. No verdict compares a run of one with a run of another.",
                    origins.len(),
                    each.collect::<Vec<_>>().join("; ")
                ));
            }
        }
        let merged = self.archive.instances.iter().filter(|runs| runs.subject.merge_scopes).count();
        if merged > 0 {
            let instances = counted(merged, "instance");
            notes.push(format!("Constraints on the same variables were merged, in {instances}."));
        }
        if self.groups.iter().any(|part| part.group.has_outside_solver()) {
            let note = "Beside an outside solver, times include reading the instance. Two levels \
                        are still compared without it.";
            notes.push(note.into());
        }
        notes.extend(self.coverage());
        notes.extend(self.causes());
        notes.iter().map(|note| printable(note)).collect()
    }

    /// For each level that left constraints out, how many, over all of its runs.
    fn coverage(&self) -> Vec<String> {
        let mut totals: IndexMap<&str, [u64; 3]> = IndexMap::new();
        for run in self.archive.records() {
            if let Some(Coverage { joined, gac, weaker }) = run.measures.coverage {
                let total = totals.entry(&run.setup.level).or_default();
                *total = [total[0] + joined, total[1] + gac, total[2] + weaker];
            }
        }
        let sentence = |(level, total): (&str, [u64; 3])| {
            let [joined, gac, weaker] = total.map(|number| count(number as usize));
            format!(
                "Over the runs of {level}, {joined} constraints got the level, {gac} got gac, and {weaker} got less."
            )
        };
        totals.into_iter().filter(|(_, [_, gac, weaker])| gac + weaker > 0).map(sentence).collect()
    }

    /// The details of runs: one example for each level and outcome.
    fn causes(&self) -> Vec<String> {
        let mut causes: IndexMap<_, (_, usize)> = IndexMap::new();
        for run in self.archive.records() {
            let Some(detail) = &run.measures.detail else { continue };
            let verb = match run.measures.outcome {
                Outcome::Crash => "crashed on",
                Outcome::Unsupported => "refused",
                Outcome::Timeout | Outcome::Memout => "was stopped on",
                Outcome::Sat | Outcome::Unsat | Outcome::Consistent => "answered",
            };
            let example = (&run.subject.instance, detail);
            causes.entry((&run.setup.level, verb)).or_insert((example, 0)).1 += 1;
        }
        let sentence = |((level, verb), ((instance, detail), runs)): (_, (_, usize))| {
            let others =
                if runs > 1 { format!(" (and {} more)", count(runs - 1)) } else { "".into() };
            format!("{level} {verb} {instance}{others}: {detail}")
        };
        causes.into_iter().map(sentence).collect()
    }

    /// How many runs each build, and each kind of machine, has made.
    fn origins(&self) -> [IndexMap<String, usize>; 2] {
        let (mut builds, mut machines) = (IndexMap::new(), IndexMap::new());
        for run in self.archive.records() {
            let Provenance { version, build, machine, .. } = &run.provenance;
            *builds.entry((version, build)).or_default() += 1;
            *machines.entry(machine).or_default() += 1;
        }
        [
            builds.into_iter().map(|((v, build), n)| (format!("{v} build {build}"), n)).collect(),
            machines.into_iter().map(|(machine, n)| (machine.clone(), n)).collect(),
        ]
    }

    /// The choices that all runs share, as a sentence.
    pub(crate) fn conditions(&self, names: Names) -> String {
        let runs = [counted(self.archive.records().count(), "run")].into_iter();
        let choices: Vec<_> = runs.chain(common_choices(&self.setups(), &[], names)).collect();
        format!("{}.", choices.join(", "))
    }

    /// The program and the machine, as a sentence.
    pub(crate) fn origin(&self) -> String {
        let [builds, machines] = self.origins().map(|o| Vec::from_iter(o.into_keys()).join("; "));
        format!("relsieve {builds}, on {machines}.")
    }
}
