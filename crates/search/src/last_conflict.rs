//! Last-conflict reasoning of depth 2 (Lecoutre, Saïs, Tabary and Vidal, 2009).
//!
//! A variable whose assignment failed is branched on first until it can be assigned. The decision
//! that had to be undone for that is the culprit, and joins it.

use relsieve_kernel::Store;
use relsieve_model::VarId;

const DEPTH: usize = 2;

#[derive(Default)]
pub struct LastConflict {
    tested: Vec<VarId>,
    culprit: Option<VarId>,
}

impl LastConflict {
    /// Notes that a decision on `var` has been refuted.
    #[inline]
    pub fn note_refutation(&mut self, var: VarId) {
        if self.tested.is_empty() {
            self.tested.push(var);
        } else if self.tested.len() < DEPTH && !self.tested.contains(&var) {
            self.culprit = Some(var);
        }
    }

    /// The variable that comes before the heuristic's choice, if any does.
    #[inline]
    pub fn choose(&mut self, store: &Store) -> Option<VarId> {
        self.choose_among(store, |_| true)
    }

    /// The same, where only some variables may be chosen.
    #[inline]
    pub fn choose_among(&mut self, store: &Store, may: impl Fn(VarId) -> bool) -> Option<VarId> {
        let is_open = |var: &VarId| !store.is_fixed(*var) && may(*var);
        if let Some(var) = self.tested.iter().copied().find(is_open) {
            return Some(var);
        }
        let culprit = self.culprit.take().filter(is_open);
        match culprit {
            Some(culprit) => self.tested.push(culprit),
            None => self.tested.clear(),
        }
        culprit
    }
}
