use relsieve_lab::{Archive, Setup};

use crate::check::contradictions;
use crate::findings::opening;
use crate::group::Group;
use crate::label::Names;
use crate::part::Part;
use crate::{By, Error, Options};

/// Records that agree with each other, grouped and summed up.
pub struct Report<'a> {
    pub(crate) archive: &'a Archive,
    pub(crate) options: Options,
    pub(crate) groups: Vec<Part<'a>>,
    /// The union of the groups, if there are several.
    union: Option<Part<'a>>,
}

impl<'a> Report<'a> {
    /// Checks the records against each other, and sums them up. There must be at least one.
    pub fn new(archive: &'a Archive, options: Options) -> Result<Self, Error> {
        let contradictions = contradictions(archive);
        if !contradictions.is_empty() {
            return Err(Error::Contradictions(contradictions));
        }
        let split = |by| Group::split(archive, by, options.baseline.as_deref());
        let groups = split(options.by);
        if groups.iter().all(|group| options.check(&group.setups).is_err()) {
            options.check(&Vec::from_iter(&archive.setups))?;
        }
        let union = (groups.len() > 1).then(|| Part::new(split(By::All).remove(0)));
        Ok(Self { archive, groups: groups.into_iter().map(Part::new).collect(), union, options })
    }

    /// Who has won, where and by how much.
    pub(crate) fn opening(&self, names: Names) -> String {
        let groups = if self.options.by == By::All { &[] } else { &self.groups[..] };
        opening(self.union.as_ref().unwrap_or(&self.groups[0]), groups, names)
    }

    /// The union, if it is to be shown.
    pub(crate) fn total(&self) -> Option<&Part<'a>> {
        let is_even =
            |union: &&Part| self.groups.iter().all(|p| p.group.setups == union.group.setups);
        self.union.as_ref().filter(|_| self.options.with_total).filter(is_even)
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part<'a>> + Clone {
        self.groups.iter().chain(self.total())
    }

    pub(crate) fn setups(&self) -> Vec<&'a Setup> {
        self.archive.setups.iter().collect()
    }

    pub(crate) fn is_root_only(&self) -> bool {
        self.groups.iter().all(|part| part.group.is_root_only())
    }
}
