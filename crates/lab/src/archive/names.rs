//! Different things that experiments call by one name. No new name depends on their order.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::Subject;
use crate::manifest::Manifest;

/// A family as one experiment has it.
#[derive(Default)]
struct Family<'a> {
    manifest: usize,
    home: Option<&'a String>,
    /// The contents of each name.
    members: HashMap<&'a str, HashSet<&'a str>>,
}

impl Family<'_> {
    /// Whether a name stands for other content, or the two are unrelated folders.
    fn differs_from(&self, other: &Self) -> bool {
        let is_other = |(name, ours): (&&str, &HashSet<_>)| {
            other.members.get(name).is_some_and(|theirs| theirs.is_disjoint(ours))
        };
        let contents = |family: &Self| -> HashSet<String> {
            family.members.values().flatten().map(|&content| content.to_owned()).collect()
        };
        let is_elsewhere = self.home.zip(other.home).is_some_and(|(ours, theirs)| ours != theirs);
        self.members.iter().any(is_other)
            || (is_elsewhere && contents(self).is_disjoint(&contents(other)))
    }
}

/// Adds the experiment's label to a family, and to its instances, where another experiment has a
/// different family of that name.
pub fn part_families(manifests: &mut [Manifest]) {
    if manifests.len() < 2 {
        return;
    }
    let mut by_label: Vec<usize> = (0..manifests.len()).collect();
    by_label.sort_by_key(|&place| (&manifests[place].label, &manifests[place].key));
    let mut namesakes: IndexMap<&String, Vec<Family>> = IndexMap::new();
    for manifest in by_label {
        let Manifest { instances, homes, .. } = &manifests[manifest];
        for Subject { instance, family, content, .. } in instances {
            let families = namesakes.entry(family).or_default();
            if families.last().is_none_or(|last| last.manifest != manifest) {
                families.push(Family { manifest, home: homes.get(family), ..Family::default() });
            }
            let members = &mut families.last_mut().expect("one was pushed").members;
            members.entry(instance).or_default().insert(content);
        }
    }

    let mut suffixes: HashMap<(usize, String), String> = HashMap::new();
    for (name, families) in namesakes {
        // Experiments that only add columns or instances to a family go on sharing it.
        let mut kinds: Vec<Vec<Family>> = Vec::new();
        for family in families {
            match kinds.iter_mut().find(|kind| !kind.iter().any(|f| f.differs_from(&family))) {
                Some(kind) => kind.push(family),
                None => kinds.push(vec![family]),
            }
        }
        let firsts: Vec<&Manifest> =
            kinds.iter().map(|kind| &manifests[kind[0].manifest]).collect();
        for (kind, own) in kinds.iter().zip(own_labels(&firsts)).filter(|_| kinds.len() > 1) {
            suffixes.extend(kind.iter().map(|f| ((f.manifest, name.clone()), format!(" ({own})"))));
        }
    }
    for (place, manifest) in manifests.iter_mut().enumerate().filter(|_| !suffixes.is_empty()) {
        for subject in &mut manifest.instances {
            if let Some(suffix) = suffixes.get(&(place, subject.family.clone())) {
                subject.family += suffix;
                subject.instance += suffix;
            }
        }
    }
}

/// The words of each experiment's label that not all of them have, or else its key.
fn own_labels(manifests: &[&Manifest]) -> Vec<String> {
    let is_common = |word: &str| manifests.iter().all(|m| m.label.split(' ').any(|w| w == word));
    let own = |manifest: &&Manifest| {
        let words: Vec<_> = manifest.label.split(' ').filter(|word| !is_common(word)).collect();
        let label = words.join(" ").trim_matches([':', ' ']).to_owned();
        if label.is_empty() && manifest.format > 1 { "default".into() } else { label }
    };
    let labels: Vec<String> = manifests.iter().map(own).collect();
    let distinct = |(label, manifest): (&String, &&Manifest)| {
        let is_own =
            !label.is_empty() && labels.iter().filter(|&other| other == label).count() == 1;
        if is_own { label.clone() } else { manifest.key.clone() }
    };
    labels.iter().zip(manifests).map(distinct).collect()
}

/// Adds a hash to each name that still stands for several contents.
pub fn part_instances(mut subjects: Vec<&mut Subject>) {
    subjects.sort_by(|a, b| a.instance.cmp(&b.instance));
    for namesakes in subjects.chunk_by_mut(|a, b| a.instance == b.instance) {
        if namesakes.iter().any(|subject| subject.content != namesakes[0].content) {
            for subject in namesakes {
                subject.instance += &format!(" ({:.6})", subject.content);
            }
        }
    }
}
