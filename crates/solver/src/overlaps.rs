//! What a relational level could work on under `auto`, and about what it would cost.

use std::sync::Arc;

use relsieve_kernel::Store;
use relsieve_model::{Constraint, Model, Polarity, Rule, STAR};
use rustc_hash::FxHashMap;

use crate::residual::{bits, unfixed};

/// A constraint that is not a plain table joins in if it has at most 2 to this power assignments.
const MOST_BITS: f64 = 12.0;
/// Only this many rows and columns of a table are looked at. A wrong guess costs a challenge.
const SAMPLE: usize = 32;
/// The effort of setting pairwise consistency up, for each pair and for each cell of a table.
const PAIR_EFFORT: usize = 64;
const CELL_EFFORT: usize = 4;

pub struct Overlaps {
    /// For each constraint, whether it is small enough to be a table.
    pub fits: Arc<[bool]>,
    /// A guess for `rstar:2`, unless no two of those share two unfixed variables.
    pub set_up_effort: Option<u64>,
}

impl Overlaps {
    pub fn of(model: &Model, store: &Store) -> Self {
        let rows = Vec::from_iter(model.constraints().iter().map(|c| most_rows(c, store)));
        let (mut holders, mut pairs, mut cells) = (FxHashMap::default(), 0, 0);
        let fitting =
            model.constraints().iter().zip(&rows).filter_map(|(c, &rows)| Some((c, rows?)));
        for (earlier, (constraint, rows)) in fitting.enumerate() {
            let (vars, mut met) = (unfixed(constraint, store), 0);
            for (at, &var) in vars.iter().enumerate().take(SAMPLE) {
                for &other in &vars[..at] {
                    let count = holders.entry((other, var)).or_insert(0);
                    met += std::mem::replace(count, *count + 1);
                }
            }
            pairs += met.min(earlier);
            cells += if met > 0 { rows * vars.len() } else { 0 };
        }
        Self {
            fits: rows.iter().map(Option::is_some).collect(),
            set_up_effort: (pairs > 0)
                .then_some((PAIR_EFFORT * pairs + CELL_EFFORT * cells) as u64),
        }
    }
}

/// The rows of a constraint as a table, if it is small enough to become one.
fn most_rows(constraint: &Constraint, store: &Store) -> Option<usize> {
    let bits = bits(constraint.scope.iter().copied(), store);
    match &constraint.rule {
        Rule::Table(table)
            if table.polarity() == Polarity::Allowed
                && !table.rows().take(SAMPLE).any(|row| row.contains(&STAR)) =>
        {
            Some(table.rows().len().min(bits.exp2() as usize))
        }
        _ => (bits <= MOST_BITS).then(|| bits.exp2() as usize),
    }
}
