//! Guesses for a player that knows the exact risks.

use super::coin_flips::CoinFlips;
use super::{Reason, first_best, lookahead, pocket};
use crate::count::{Census, Counter, Frontier, Wide};
use crate::knowledge::{Fact, Knowledge};
use crate::lattice::Spot;

/// A position in which every forced cell is decided and none is safe, with its exact risks.
pub(crate) struct Outlook<'a> {
    pub(super) knowledge: &'a Knowledge,
    pub(super) frontier: Frontier,
    pub(super) layouts: Wide,
    /// The unknown cells, in reading order.
    pub(super) unknown: Vec<Spot>,
    /// The risk of each spot that is unknown.
    pub(super) risks: Vec<f64>,
    /// Whether each spot is unknown and touches a clue.
    pub(super) constrained: Vec<bool>,
}

impl<'a> Outlook<'a> {
    /// `counter` holds the survey that gave `census`.
    pub fn new(knowledge: &'a mut Knowledge, counter: &Counter, census: &Census) -> Self {
        let frontier = knowledge.frontier();
        let mut risks = vec![census.free_risk; frontier.lattice.spots()];
        let mut constrained = vec![false; risks.len()];
        for (spot, risk) in counter.risks() {
            (risks[spot], constrained[spot]) = (risk, knowledge.fact(spot) == Fact::Unknown);
        }
        let unknown = knowledge.unknown().collect();
        Self { knowledge, frontier, layouts: census.layouts, unknown, risks, constrained }
    }

    /// The first cell of least risk.
    pub fn safest(&self) -> Spot {
        first_best(self.unknown.iter().copied(), |spot| 1.0 - self.risks[spot])
    }

    /// Best play where that can be found, and otherwise the guess that looks best.
    pub fn best(&self, counter: &mut Counter) -> (Spot, Reason) {
        pocket::play_closed(self).or_else(|| pocket::play_last(self)).unwrap_or_else(|| {
            let flips = CoinFlips::find(self, counter);
            match flips.unavoidable {
                Some(spot) => (spot, Reason::CoinFlip),
                None => lookahead::choose(self, &flips, counter),
            }
        })
    }
}
