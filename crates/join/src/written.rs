//! Joins, written out.

use relsieve_ac::Network;
use relsieve_kernel::{Builder, Halt, Interrupted, Meter};
use relsieve_model::ConstraintId;

use crate::{Combinations, JoinSearch, Next};

/// The most rows that the join of each of these combinations may have, to become a table.
/// `None` at the root, since only a long search repays writing joins out.
pub fn most_joined_rows(network: &Network, combinations: &Combinations) -> Option<usize> {
    let effort_a_row = network.builder.tuning().effort_a_joined_row.max(1);
    let effort = network.options().search_effort?;
    Some(effort as usize / effort_a_row / combinations.iter().len().max(1))
}

impl JoinSearch {
    /// The join of whole tables, if it has at most `most` rows and its table, at `row_bytes`,
    /// leaves half of the memory budget. It has a row of each member for each solution, or for
    /// each block of them.
    pub fn small_join(
        &mut self,
        builder: &mut Builder,
        ids: &[ConstraintId],
        most: usize,
        row_bytes: usize,
        blocks: bool,
    ) -> Result<Option<Vec<u32>>, Interrupted> {
        self.load_whole(ids);
        let affordable = builder.spare_bytes() / row_bytes.max(1);
        let joined = self.join(builder.meter(), affordable.min(most), blocks)?;
        Ok(joined.filter(|joined| builder.reserve(joined.len() / ids.len() * row_bytes)))
    }

    /// The whole join, unless it takes more than `bytes`.
    pub fn join_within(&mut self, meter: &mut Meter, bytes: usize) -> Result<Vec<u32>, Halt> {
        // Half, because a growing vector doubles.
        let most = bytes / 2 / (size_of::<u32>() * self.members().len());
        self.join(meter, most, false)?.ok_or(Halt::OverBudget)
    }

    /// The join: for each joint solution, one row of each member. `None` past `most` solutions.
    ///
    /// With `blocks`, solutions that differ only outside the join variables count as one.
    fn join(
        &mut self,
        meter: &mut Meter,
        most: usize,
        blocks: bool,
    ) -> Result<Option<Vec<u32>>, Interrupted> {
        let (mut joined, width) = (Vec::new(), self.members().len());
        let complete = self.search(meter, None, |join| {
            let count = |member| if blocks { 1 } else { join.candidate_count(member) };
            let added = join
                .members()
                .fold(1usize, |product, member| product.saturating_mul(count(member)));
            if added > most - joined.len() / width {
                return Next::Stop;
            }
            let (start, mut run) = (joined.len(), added);
            joined.resize(start + added * width, 0);
            for member in join.members() {
                run /= count(member);
                let mut runs = joined[start..].chunks_exact_mut(run * width).peekable();
                while runs.peek().is_some() {
                    let rows = join.candidates(member).iter().flat_map(|chunk| chunk.rows());
                    for (row, run) in rows.zip(&mut runs) {
                        run.chunks_exact_mut(width)
                            .for_each(|solution| solution[member] = row as u32);
                    }
                }
            }
            Next::Solution
        })?;
        meter.spend(joined.len())?;
        Ok(complete.then_some(joined))
    }
}
