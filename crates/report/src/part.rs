use std::cell::OnceCell;

use crate::duel::{Duel, Verdict};
use crate::group::Group;
use crate::statistics::bootstrap_interval;
use crate::summary::Summaries;

/// A group, its figures and its verdict.
pub struct Part<'a> {
    pub group: Group<'a>,
    pub summaries: Summaries,
    /// Each column against the baseline, which itself has `None`.
    pub duels: Vec<Option<Duel>>,
    pub standing: Standing,
    /// The bootstrap is the one costly figure, so it waits until a table asks for it.
    intervals: OnceCell<Vec<Option<[f64; 2]>>>,
}

/// Who has won a group.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// No column beats these, and they leave others behind.
    Won(Vec<usize>),
    /// No column beats another, or each is beaten by one.
    Drawn,
    Unsolved,
    /// The leaders ran with different builds, or on different machines or instances.
    Incomparable,
    /// There is one column.
    Alone,
}

impl<'a> Part<'a> {
    pub fn new(group: Group<'a>) -> Self {
        let duel = |c| (c != group.baseline).then(|| Duel::of(&group, c, group.baseline));
        let (duels, summaries) = (group.columns().map(duel).collect(), Summaries::of(&group));
        let standing = Standing::of(&group, &summaries);
        Self { group, summaries, duels, standing, intervals: OnceCell::new() }
    }

    pub fn winners(&self) -> &[usize] {
        if let Standing::Won(winners) = &self.standing { winners } else { &[] }
    }

    /// The 95% interval of a column's typical speed-up.
    pub fn interval(&self, column: usize) -> Option<[f64; 2]> {
        let interval =
            |duel: &Option<Duel>| Some(bootstrap_interval(&duel.as_ref()?.logs)?.map(f64::exp));
        self.intervals.get_or_init(|| self.duels.iter().map(interval).collect())[column]
    }

    /// A winner, and the column to measure it against: the baseline if that has lost to it, and
    /// else the closest of those that have.
    pub fn final_duel(&self) -> Option<(usize, usize, Duel)> {
        let group = &self.group;
        let lead = |duel: &Duel| (duel.gained - duel.lost, duel.typical_speed_up().unwrap_or(1.0));
        let losers = group.columns().filter(|column| !self.winners().contains(column));
        let pairs =
            losers.flat_map(|loser| self.winners().iter().map(move |&winner| (winner, loser)));
        let duels =
            pairs.filter(|&(winner, loser)| Duel::of(group, loser, winner).verdict().is_defeat());
        duels.map(|(winner, loser)| (winner, loser, Duel::of(group, winner, loser))).min_by(
            |a, b| {
                let rank = |(_, loser, duel): &(usize, usize, Duel)| {
                    (*loser != group.baseline, lead(duel))
                };
                rank(a).partial_cmp(&rank(b)).expect("times are finite")
            },
        )
    }
}

impl Standing {
    fn of(group: &Group, summaries: &Summaries) -> Self {
        if group.setups.len() == 1 {
            return Self::Alone;
        }
        if summaries.best_solved == 0 {
            return Self::Unsolved;
        }
        let verdict = |ours, theirs| Duel::of(group, ours, theirs).verdict();
        let is_unbeaten =
            |&ours: &usize| !group.columns().any(|c| c != ours && verdict(ours, c).is_defeat());
        let leaders: Vec<usize> = group.columns().filter(is_unbeaten).collect();
        let is_apart =
            |&a: &usize| leaders.iter().any(|&b| a < b && verdict(a, b) == Verdict::Incomparable);
        match leaders.len() {
            _ if leaders.iter().any(is_apart) => Self::Incomparable,
            count if count == 0 || count == group.setups.len() => Self::Drawn,
            _ => Self::Won(leaders),
        }
    }
}
