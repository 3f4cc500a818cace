//! Scores a guess by the positions that it can lead to.

use super::coin_flips::CoinFlips;
use super::{Outlook, Reason, TIE};
use crate::count::{Clue, Counter, Frontier, Tangled, Weight};
use crate::lattice::Spot;

/// The most cells next to a clue that are tried.
const CONSTRAINED_TRIED: usize = 16;
/// The most cells away from the clues that are tried.
const FREE_TRIED: usize = 6;
/// The chance that opening one safe cell leads to no other.
const STALL: f64 = 0.3;
/// What is left of the value of a position after a guess survives, since more may follow.
const AFTER_GUESS: f64 = 0.95;
/// The weight of the second safest cell in the safety of the next guess.
const RUNNER_UP: f64 = 0.2;
/// How much of the risk that 50/50s excuse is forgiven.
const FORGIVEN: f64 = 0.9;

/// A guess that has been tried.
struct Trial {
    /// The sum, over the numbers that the cell can show, of their chance times their value.
    score: f64,
    progress: f64,
}

pub(super) fn choose(
    outlook: &Outlook,
    flips: &CoinFlips,
    counter: &mut Counter,
) -> (Spot, Reason) {
    let bonus = |spot: Spot| 1.0 / (1.0 - FORGIVEN * flips.excused[spot].min(0.5));
    let ceiling = |spot: Spot| (1.0 - outlook.risks[spot]) * bonus(spot);
    let mut best = (outlook.safest(), Reason::Safest);
    let mut best_score = 0.0;
    for spot in candidates(outlook, ceiling) {
        if ceiling(spot) <= best_score {
            break;
        }
        if let Ok(Some(trial)) = try_cell(outlook, spot, (best_score + TIE) / bonus(spot), counter)
        {
            best_score = trial.score * bonus(spot);
            best = (spot, Reason::Lookahead { progress: trial.progress });
        }
    }
    best
}

/// The cells worth trying, by falling `ceiling`.
fn candidates(outlook: &Outlook, ceiling: impl Fn(Spot) -> f64) -> Vec<Spot> {
    let knowledge = outlook.knowledge;
    let can_tell = outlook.unknown.iter().filter(|&&spot| knowledge.unknown_around(spot) != 0);
    let (mut cells, free): (Vec<Spot>, Vec<Spot>) =
        can_tell.partition(|&&spot| outlook.constrained[spot]);
    // A cell with few free neighbours is the likeliest to show a number that settles them.
    let exposure = |spot: Spot| {
        knowledge.unknown_neighbours(spot).fold((0_u8, 0_u8), |(free, all), neighbour| {
            (free + u8::from(!outlook.constrained[neighbour]), all + 1)
        })
    };
    // Rounding keeps the order of equal risks from depending on their last digits.
    let rank = |&spot: &Spot| (-(ceiling(spot) / TIE).round() as i64, exposure(spot));
    cells.sort_by_cached_key(rank);
    cells.truncate(CONSTRAINED_TRIED);
    // Cells with only free neighbours differ in nothing but the number of these.
    let mut is_new = [true; 9];
    let mut free: Vec<_> = (free.into_iter().map(|spot| (exposure(spot), spot)))
        .filter(|&((free, all), _)| free < all || std::mem::take(&mut is_new[usize::from(all)]))
        .collect();
    free.sort_unstable();
    cells.extend(free.into_iter().take(FREE_TRIED).map(|(_, spot)| spot));
    cells.sort_by_cached_key(rank);
    cells
}

/// Tries each number on `spot`. Gives nothing if the score cannot pass `floor`, or if the cell can
/// show one number only: such a cell tells nothing, and can be left to the end at no loss.
fn try_cell(
    outlook: &Outlook,
    spot: Spot,
    floor: f64,
    counter: &mut Counter,
) -> Result<Option<Trial>, Tangled> {
    let around = outlook.knowledge.unknown_around(spot);
    let mut frontier = outlook.frontier.clone();
    frontier.assume(spot, false);
    let probe = frontier.clues.len();
    frontier.clues.push(Clue { spot, around, need: 0 });
    counter.prepare(&frontier)?;
    let safety = 1.0 - outlook.risks[spot];
    // The score starts as if every outcome had the highest value, 1.
    let (mut trial, mut untried) = (Trial { score: safety, progress: 0.0 }, safety);
    for need in 0..=around.count_ones() as i8 {
        frontier.clues[probe].need = need;
        let census = counter.count(&frontier)?;
        if !census.is_possible() {
            continue;
        }
        let chance = census.layouts.share_of(outlook.layouts);
        if chance > safety - TIE {
            return Ok(None);
        }
        counter.weigh(&frontier);
        let prospects = Prospects::of(outlook, &frontier, counter, census.free_risk);
        trial.score -= chance * (1.0 - prospects.value());
        trial.progress += if prospects.safe_cells > 0 { chance } else { 0.0 };
        untried -= chance;
        if trial.score <= floor {
            return Ok(None);
        }
        if untried < TIE {
            break;
        }
    }
    Ok(Some(trial))
}

/// What a position offers for the next move.
struct Prospects {
    /// The safe cells whose number is not known in advance to be useless.
    safe_cells: i32,
    /// The two least risks of the cells that are not forced.
    least_risks: [f64; 2],
}

impl Prospects {
    /// `counter` holds the risks of `frontier`, whose last clue is the cell just opened.
    fn of(outlook: &Outlook, frontier: &Frontier, counter: &Counter, free_risk: f64) -> Self {
        let opened = frontier.clues.last().map(|clue| clue.spot);
        let is_uncertain = |risk: f64| 0.0 < risk && risk < 1.0;
        let can_tell = |spot| {
            let mut around = outlook.knowledge.unknown_neighbours(spot);
            around.any(|other| {
                Some(other) != opened && is_uncertain(counter.risk(other).unwrap_or(free_risk))
            })
        };
        let mut prospects = Self { safe_cells: 0, least_risks: [1.0; 2] };
        for (spot, risk) in counter.risks() {
            if risk < prospects.least_risks[1] && can_tell(spot) {
                prospects.add(risk);
            }
        }
        (0..counter.free_cells(frontier).min(2)).for_each(|_| prospects.add(free_risk));
        prospects
    }

    fn add(&mut self, risk: f64) {
        let [least, second] = self.least_risks;
        if risk == 0.0 {
            self.safe_cells += 1;
        } else {
            self.least_risks = [least.min(risk), least.max(risk).min(second)];
        }
    }

    /// From 0 to 1: how good the position is, next to one that needs no guess soon.
    fn value(&self) -> f64 {
        let [least, second] = self.least_risks.map(|risk| risk.min(0.5));
        let guess = AFTER_GUESS * (1.0 - least - RUNNER_UP * (second - least));
        1.0 - STALL.powi(self.safe_cells) * (1.0 - guess)
    }
}
