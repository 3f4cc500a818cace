use indexmap::IndexSet;
use relsieve_lab::{Archive, Setup};

use crate::Error;
use crate::label::{Names, find, labels};

/// The columns and families that a report shows, in order. An empty list stands for all.
///
/// An entry is a name, or several with commas between. A name may itself hold commas.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Labels, or levels, which stand for each of their columns.
    pub columns: Vec<String>,
    /// Names of families.
    pub families: Vec<String>,
}

impl Selection {
    /// Drops the other records from `archive`, and orders the rest.
    pub fn apply(&self, archive: &mut Archive) -> Result<(), Error> {
        if !self.families.is_empty() {
            let all: IndexSet<String> =
                archive.instances.iter().map(|runs| runs.subject.family.clone()).collect();
            let chosen = resolve(&self.families, |name| Vec::from_iter(all.get(name)));
            let choices = || all.iter().cloned().collect();
            let chosen = chosen.map_err(|name| Error::Unknown {
                kind: "family",
                name,
                choices: choices(),
            })?;
            archive.instances.retain(|runs| chosen.contains(&runs.subject.family));
            archive.instances.sort_by_key(|runs| chosen.get_index_of(&runs.subject.family));
            drop_idle_setups(archive);
        }
        if !self.columns.is_empty() {
            let all: Vec<&Setup> = archive.setups.iter().collect();
            let chosen = resolve(&self.columns, |name| find(&all, name)).map_err(|name| {
                Error::Unknown { kind: "column", name, choices: labels(&all, Names::Short) }
            })?;
            archive.setups = chosen.iter().map(|&position| all[position].clone()).collect();
            let Archive { setups, instances, repeats, .. } = archive;
            repeats.retain(|record| setups.contains(&record.setup));
            for records in instances.iter_mut().map(|runs| &mut runs.records) {
                records.retain(|record| setups.contains(&record.setup));
                records.sort_by_key(|record| setups.iter().position(|s| *s == record.setup));
            }
            instances.retain(|runs| !runs.records.is_empty());
        }
        Ok(())
    }
}

fn drop_idle_setups(archive: &mut Archive) {
    let mut setups = std::mem::take(&mut archive.setups);
    setups.retain(|setup| archive.records().any(|record| record.setup == *setup));
    archive.setups = setups;
}

/// What the names in `entries` stand for, or the first that stands for nothing.
fn resolve<T: Eq + std::hash::Hash>(
    entries: &[String],
    look_up: impl Fn(&str) -> Vec<T>,
) -> Result<IndexSet<T>, String> {
    let mut chosen = IndexSet::new();
    for entry in entries {
        let pieces: Vec<&str> = entry.split(',').collect();
        let mut rest = &pieces[..];
        while !rest.is_empty() {
            let mut names =
                (1..=rest.len()).rev().map(|n| (n, look_up(rest[..n].join(",").trim())));
            let longest = names.find(|(_, found)| !found.is_empty());
            let (length, found) = longest.ok_or_else(|| rest[0].trim().to_owned())?;
            chosen.extend(found);
            rest = &rest[length..];
        }
    }
    Ok(chosen)
}
