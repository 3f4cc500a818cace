//! A table as a machine. Its state is the list of rows that match so far.

use relsieve_model::{Domain, Polarity, Relation};

use super::Machine;
use crate::{Scope, Tuples};

/// The state once some row matches whatever follows.
const MATCHED: &[i64] = &[-1];

pub struct Rows {
    tuples: Tuples,
    columns: Vec<usize>,
    allowed: bool,
    /// For each row, the number of layers up to its last cell that is not a star.
    lengths: Vec<usize>,
}

impl Rows {
    pub fn new(relation: &Relation, scope: &Scope) -> Self {
        let tuples = scope.valid_rows(relation);
        let length = |row: &[u32]| {
            let last =
                row.iter().zip(tuples.sizes()).rposition(|(&cell, &star)| cell as usize != star);
            last.map_or(0, |last| last + 1)
        };
        Self {
            lengths: tuples.rows().map(length).collect(),
            tuples,
            columns: scope.open_columns().collect(),
            allowed: relation.polarity() == Polarity::Allowed,
        }
    }
}

impl Machine for Rows {
    fn order(&self) -> Vec<usize> {
        self.columns.clone()
    }

    fn start(&self) -> Vec<i64> {
        (0..self.tuples.len() as i64).collect()
    }

    fn expand(
        &mut self,
        layer: usize,
        state: &[i64],
        domain: &Domain,
        mut emit: impl FnMut(usize, &[i64]),
    ) {
        if state == MATCHED {
            return (0..domain.len()).for_each(|value| emit(value, MATCHED));
        }
        let cell = |row: &i64| self.tuples.cell(*row as usize, layer);
        let mut rows = state.to_vec();
        rows.sort_by_key(cell);
        let (mut named, starred) =
            rows.split_at(rows.partition_point(|row| cell(row) < domain.len()));
        let mut next = Vec::new();
        for value in 0..domain.len() {
            let matching;
            (matching, named) =
                named.split_at(named.iter().take_while(|row| cell(row) == value).count());
            next.clear();
            next.extend(matching.iter().chain(starred));
            if next.iter().any(|&row| self.lengths[row as usize] <= layer + 1) {
                if self.allowed {
                    emit(value, MATCHED);
                }
            } else if !self.allowed || !next.is_empty() {
                next.sort_unstable();
                emit(value, &next);
            }
        }
    }
}
