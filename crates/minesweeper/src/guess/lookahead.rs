//! Scores a guess by the positions that it can lead to.
//!
//! The weights were tuned on expert games, with the variants on the same layouts.

use super::branch::{Branch, Outcome};
use super::coin_flips::CoinFlips;
use super::{Outlook, Reason, STAGE_WORK, TIE};
use crate::count::Counter;
use crate::lattice::Spot;

/// The most cells next to a clue that are tried.
const CONSTRAINED_TRIED: usize = 16;
/// The most cells away from the clues that are tried.
const FREE_TRIED: usize = 6;
/// The most guesses that are followed one click further.
const FINALISTS: usize = 4;
/// How far a finalist's score may be from the best.
const MARGIN: f64 = 0.02;
/// An outcome that is rarer than this is not followed further.
const RARE: f64 = 0.03;
/// Nor is one with more safe cells than this.
const PLENTY: i32 = 2;
/// The chance that opening a safe cell leads to no other.
const STALL: f64 = 0.35;
/// How much of the risk that 50/50s excuse is forgiven.
const FORGIVEN: f64 = 0.7;

/// A guess that has been tried.
struct Trial<'a> {
    spot: Spot,
    branch: Branch<'a>,
    outcomes: Vec<Outcome>,
    score: f64,
}

pub(super) fn choose(
    outlook: &Outlook,
    flips: &CoinFlips,
    counter: &mut Counter,
) -> (Spot, Reason) {
    let bonus = |spot: Spot| 1.0 / (1.0 - FORGIVEN * flips.excused[spot].min(0.5));
    let ceiling = |spot: Spot| (1.0 - outlook.risks[spot]) * bonus(spot);
    let (mut trials, mut floor) = (Vec::new(), 0.0);
    let limit = counter.work() + STAGE_WORK;
    for spot in candidates(outlook, ceiling) {
        if ceiling(spot) <= floor || counter.work() > limit {
            break;
        }
        let mut branch = Branch::new(outlook, spot);
        // A cell that can show one number only tells nothing, and can be left to the end.
        if let Ok(outcomes) = branch.outcomes(1.0 - outlook.risks[spot], counter)
            && outcomes.len() > 1
        {
            let score = bonus(spot) * outcomes.iter().map(estimate).sum::<f64>();
            floor = f64::max(floor, score - MARGIN);
            trials.push(Trial { spot, branch, outcomes, score });
        }
    }
    trials.retain(|trial| trial.score >= floor);
    trials.sort_by_key(|trial| falling(trial.score));
    trials.truncate(FINALISTS);
    if trials.len() > 1 && counter.work() < limit {
        for Trial { spot, branch, outcomes, score } in &mut trials {
            let values = outcomes.iter().map(|outcome| follow(branch, outcome, counter));
            *score = bonus(*spot) * values.sum::<f64>();
        }
    }
    let Some(best) = trials.iter().min_by_key(|trial| falling(trial.score)) else {
        return (outlook.safest(), Reason::Safest);
    };
    let progress = best.outcomes.iter().filter(|outcome| outcome.safe_cells > 0);
    (best.spot, Reason::Lookahead { progress: progress.fold(0.0, |sum, one| sum + one.chance) })
}

/// The chance of reaching an outcome and surviving the move after it. Safe cells put a guess off,
/// and may make it needless.
fn estimate(outcome: &Outcome) -> f64 {
    let [least, second] = outcome.least_risks.map(|risk| risk.min(0.5));
    outcome.chance * (1.0 - STALL.powi(outcome.safe_cells) * least.midpoint(second))
}

/// As [`estimate`], one click later.
fn follow(branch: &Branch, outcome: &Outcome, counter: &mut Counter) -> f64 {
    let survival = outcome.chance * (1.0 - outcome.next_risk().min(0.5));
    if outcome.chance < RARE || outcome.safe_cells > PLENTY {
        return estimate(outcome);
    }
    match outcome.next_click.map(|spot| branch.then(outcome, spot).outcomes(survival, counter)) {
        Some(Ok(outcomes)) => outcomes.iter().map(estimate).sum(),
        None if outcome.safe_cells == 0 => survival,
        _ => estimate(outcome),
    }
}

/// A key that puts high scores first. Rounding keeps equal scores from being ordered by their
/// last digits.
fn falling(score: f64) -> i64 {
    -(score / TIE).round() as i64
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
    let rank = |&spot: &Spot| (falling(ceiling(spot)), exposure(spot));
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
