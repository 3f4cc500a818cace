//! Positions that clicks could lead to, and what each would offer.

use super::{Outlook, TIE};
use crate::count::{Clue, Counter, Frontier, Tangled, Weight};
use crate::lattice::Spot;

/// The position of an [`Outlook`] after some imagined clicks.
pub(super) struct Branch<'a> {
    outlook: &'a Outlook<'a>,
    /// The clues of the outlook, then one for each imagined click.
    frontier: Frontier,
}

/// A number that the last click of a branch can show.
pub(super) struct Outcome {
    /// The mines that it puts on the unknown neighbours.
    need: i8,
    /// The share of the outlook's layouts in which this happens.
    pub chance: f64,
    /// The cells that are then safe, of those whose own number could tell something.
    pub safe_cells: i32,
    /// The two least risks of such cells that are not forced.
    pub least_risks: [f64; 2],
    /// A safe cell, or else the safest, unless that is one of the many that touch no clue.
    pub next_click: Option<Spot>,
}

impl<'a> Branch<'a> {
    /// The branch with one click, on `spot`.
    pub fn new(outlook: &'a Outlook<'a>, spot: Spot) -> Self {
        Self { outlook, frontier: outlook.frontier.clone() }.click(spot)
    }

    /// The branch in which this one has `outcome`, and `spot` is clicked next.
    pub fn then(&self, outcome: &Outcome, spot: Spot) -> Self {
        let mut next = Self { outlook: self.outlook, frontier: self.frontier.clone() };
        next.last_clue().need = outcome.need;
        next.click(spot)
    }

    fn click(mut self, spot: Spot) -> Self {
        let opened = self.clicks().map(|click| self.frontier.lattice.bit(spot, click));
        let around =
            opened.fold(self.outlook.knowledge.unknown_around(spot), |all, bit| all & !bit);
        self.frontier.assume(spot, false);
        self.frontier.clues.push(Clue { spot, around, need: 0 });
        self
    }

    fn clicks(&self) -> impl Iterator<Item = Spot> {
        self.frontier.clues[self.outlook.frontier.clues.len()..].iter().map(|clue| clue.spot)
    }

    fn last_clue(&mut self) -> &mut Clue {
        self.frontier.clues.last_mut().expect("a branch has a click")
    }

    /// Every number that the last click can show. Their chances add up to `survival`.
    pub fn outcomes(
        &mut self,
        survival: f64,
        counter: &mut Counter,
    ) -> Result<Vec<Outcome>, Tangled> {
        counter.prepare(&self.frontier)?;
        let (mut outcomes, mut unseen) = (Vec::new(), survival);
        for need in 0..=self.last_clue().around.count_ones() as i8 {
            self.last_clue().need = need;
            let census = counter.count(&self.frontier)?;
            if census.is_possible() {
                counter.weigh(&self.frontier);
                let chance = census.layouts.share_of(self.outlook.layouts);
                outcomes.push(self.outcome(need, chance, counter, census.free_risk));
                unseen -= chance;
                if unseen < TIE {
                    break;
                }
            }
        }
        Ok(outcomes)
    }

    fn outcome(&self, need: i8, chance: f64, counter: &Counter, free_risk: f64) -> Outcome {
        let is_in_doubt = |spot| {
            let risk = counter.risk(spot).unwrap_or(free_risk);
            0.0 < risk && risk < 1.0 && self.clicks().all(|click| click != spot)
        };
        let can_tell = |spot| self.outlook.knowledge.unknown_neighbours(spot).any(is_in_doubt);
        let mut outcome =
            Outcome { need, chance, safe_cells: 0, least_risks: [1.0; 2], next_click: None };
        for (spot, risk) in counter.risks() {
            if risk < outcome.least_risks[1] && can_tell(spot) {
                outcome.offer(Some(spot), risk);
            }
        }
        (0..counter.free_cells(&self.frontier).min(2)).for_each(|_| outcome.offer(None, free_risk));
        outcome
    }
}

impl Outcome {
    fn offer(&mut self, spot: Option<Spot>, risk: f64) {
        if risk < self.next_risk() {
            self.next_click = spot;
        }
        let [least, second] = self.least_risks;
        if risk == 0.0 {
            self.safe_cells += 1;
        } else {
            self.least_risks = [least.min(risk), least.max(risk).min(second)];
        }
    }

    /// The risk of the next click.
    pub fn next_risk(&self) -> f64 {
        if self.safe_cells > 0 { 0.0 } else { self.least_risks[0] }
    }
}
