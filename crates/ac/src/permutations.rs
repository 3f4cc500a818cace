//! Lists the tuples of a small allDifferent, far sooner than its diagram could be built.

use relsieve_kernel::Tuning;
use relsieve_kernel::bits::Ones;

use crate::{Scope, Tuples};

/// The search gives up once it has met this many dead ends for each tuple, and for each of the
/// first [`DEAD_ENDS_AT_FIRST`].
const DEAD_ENDS_A_TUPLE: usize = 8;
const DEAD_ENDS_AT_FIRST: usize = 256;

/// An open column.
struct Column {
    /// Its values, as bits counted from the least of the whole scope.
    values: u64,
    /// The value index of each bit.
    indexes: [u8; 64],
}

impl Scope {
    /// The tuples of distinct values, over the open columns. `None` if they are many or hard to
    /// find, if values lie far apart, or if a variable stands twice.
    pub(crate) fn permutations(&self, tuning: &Tuning) -> Option<Tuples> {
        let least = self.domains.iter().map(|domain| domain.values().first()).min()??;
        let (mut taken, mut open) = (0u64, Vec::with_capacity(self.vars.len()));
        for domain in &self.domains {
            let mut column = Column { values: 0, indexes: [0; 64] };
            for (index, value) in domain.values().iter().enumerate() {
                *column.indexes.get_mut(value.abs_diff(*least) as usize)? = index as u8;
                column.values |= 1 << value.abs_diff(*least);
            }
            match domain.len() {
                1 if taken & column.values != 0 => return None,
                1 => taken |= column.values,
                _ => open.push(column),
            }
        }
        if self.vars.len() < self.columns.len() || open.is_empty() || open.len() > 64 {
            return None;
        }
        let mut tuples = Tuples::new(open.iter().map(|c| c.values.count_ones() as usize).collect());
        tuples.reserve(self.product().min(DEAD_ENDS_AT_FIRST));
        let (mut row, mut untried, mut taken) = ([0; 64], [0; 64], [taken; 64]);
        let (mut depth, mut dead_ends) = (0, 0);
        untried[0] = open[0].values & !taken[0];
        loop {
            let Some(bit) = Ones(untried[depth]).next() else {
                let Some(above) = depth.checked_sub(1) else { return Some(tuples) };
                depth = above;
                continue;
            };
            untried[depth] &= !(1 << bit);
            row[depth] = open[depth].indexes[bit].into();
            let Some(next) = open.get(depth + 1) else {
                tuples.push(row[..=depth].iter().copied());
                if tuples.len() > tuning.most_permutations {
                    return None;
                }
                continue;
            };
            taken[depth + 1] = taken[depth] | 1 << bit;
            untried[depth + 1] = next.values & !taken[depth + 1];
            dead_ends += usize::from(untried[depth + 1] == 0);
            depth += usize::from(untried[depth + 1] != 0);
            if dead_ends > DEAD_ENDS_A_TUPLE * (tuples.len() + DEAD_ENDS_AT_FIRST) {
                return None;
            }
        }
    }
}
