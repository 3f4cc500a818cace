//! What the three views have in common.

use std::collections::BTreeMap;

use relsieve_model::{ConstraintId, Model, VarId};
use relsieve_solver::Deletion;

use crate::scene::{Item, Items};

/// For each struck item, the number of the move that struck it.
#[derive(Default)]
pub(crate) struct Struck(BTreeMap<Item, usize>);

impl Struck {
    pub fn add(&mut self, items: impl IntoIterator<Item = Item>, by: usize) {
        for item in items {
            self.0.entry(item).or_insert(by);
        }
    }

    pub fn has(&self, item: Item) -> bool {
        self.0.contains_key(&item)
    }

    pub fn cause(&self, item: Item) -> Option<usize> {
        self.0.get(&item).copied()
    }

    pub fn caused_by(&self, by: usize) -> Items {
        self.0.iter().filter(|struck| *struck.1 == by).map(|struck| *struck.0).collect()
    }
}

/// A sentence, with the cells or tables that it is about.
pub(crate) struct Remark(pub String, pub Vec<usize>);

/// A scene, made ready for the engine and for the page.
pub(crate) trait Stage {
    /// The network, less what is struck.
    fn model(&self) -> &Model;

    fn struck(&self) -> &Struck;

    /// What the page draws. `page/types.d.ts` gives the shapes.
    fn picture(&self) -> serde_json::Value;

    /// The live items that a deletion strikes.
    fn strikes(&self, deletion: &Deletion) -> Vec<Item>;

    /// Whether tuples are items. If not, deleting one strikes nothing.
    fn draws_tuples(&self) -> bool {
        false
    }

    /// The cells or tables to light up for a constraint.
    fn spots(&self, constraint: ConstraintId) -> Vec<usize>;

    /// The cell or domain to light up for a variable.
    fn spot(&self, var: VarId) -> usize;

    /// An item as an assignment, such as "r1c3 = 4".
    fn name(&self, item: Item) -> Option<Remark>;

    /// Why a live item is the only one of its cell, if it was so from the start.
    fn forced(&self, _item: Item) -> Option<Remark> {
        None
    }

    /// Two counts that sum up what striking `items` achieves.
    fn tally(&self, items: &Items) -> [usize; 2];

    /// Why there is no solution, where the view knows more than its network says.
    fn impossibility(&self) -> Option<Remark> {
        None
    }

    /// The variables that are no part of the puzzle as it stands, which a search leaves alone.
    fn idle(&self) -> Vec<VarId> {
        Vec::new()
    }
}

/// The puzzle with this index among those of a text, and how many there are.
pub(crate) fn pick<T>(all: Vec<T>, index: usize) -> anyhow::Result<(T, usize)> {
    let count = all.len();
    let one = all.into_iter().nth(index).map(|one| (one, count));
    one.ok_or_else(|| anyhow::anyhow!("the text holds only {count} puzzles"))
}
