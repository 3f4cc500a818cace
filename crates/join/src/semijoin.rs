//! Pairs of tables, which need no search: a row has a partner if the other table has a live row
//! in the same block.

use std::ops::Range;

use relsieve_ac::Network;
use relsieve_kernel::{
    BuildError, Event, Halt, Priority, Progress, Propagator, Revision, RowsId, Store,
};
use relsieve_model::{ConstraintId, VarId};

use crate::blocks::Blocks;
use crate::{Combinations, Filtering, MemberTable, Tables};

struct Pair {
    ids: [ConstraintId; 2],
    rows: [RowsId; 2],
    /// Where the blocks of each table's rows start.
    blocks: [usize; 2],
    /// Where the variables that they share are.
    shared: Range<usize>,
}

struct Semijoins {
    pairs: Vec<Pair>,
    blocks: Vec<u32>,
    shared: Vec<VarId>,
    /// For each block: `now` if the first table has it, and `now + 1` if both do.
    stamps: Vec<u32>,
    now: u32,
    /// Only where values are filtered.
    tables: Option<Tables>,
    scratch: Vec<u64>,
}

/// Posts the pairs that have at most `most_rows` rows between them, as far as the budget allows,
/// and takes them off the list.
pub fn post_semijoins(
    network: &mut Network,
    tables: &mut Tables,
    combinations: &mut Combinations,
    filtering: Filtering,
    most_rows: usize,
) -> Result<(), BuildError> {
    tables.post_all(network, combinations);
    let (mut pairs, mut blocks, mut shared, mut most_blocks) =
        (Vec::new(), Vec::new(), Vec::new(), 0);
    let mut is_posted = vec![false; combinations.iter().len()];
    for (combination, is_posted) in combinations.iter().zip(&mut is_posted) {
        let Ok(ids) = <[ConstraintId; 2]>::try_from(combination.members) else { continue };
        let both = ids.map(|id| &tables[id]);
        let rows = both.map(|table| table.index.tuples().len());
        let all_rows = rows[0] + rows[1];
        // Twice the numbers' size, because a growing vector doubles.
        if all_rows > most_rows || !network.builder.reserve_spare(2 * size_of::<u32>() * all_rows) {
            continue;
        }
        let (first_block, first_shared) = (blocks.len(), shared.len());
        shared.extend(both[0].vars.iter().filter(|&&var| both[1].column(var).is_some()));
        network.builder.meter().spend(all_rows * (1 + shared.len() - first_shared))?;
        most_blocks = Blocks::append(&both, &shared[first_shared..], &mut blocks).max(most_blocks);
        let (blocks, shared) = ([first_block, first_block + rows[0]], first_shared..shared.len());
        pairs.push(Pair { ids, rows: both.map(MemberTable::live), blocks, shared });
        *is_posted = true;
    }
    combinations.retain(|number| !is_posted[number]);
    if pairs.is_empty() {
        return Ok(());
    }
    let watched = Vec::from_iter(pairs.iter().map(|pair| pair.rows));
    let tables = (filtering == Filtering::Domains).then(|| tables.clone());
    let (stamps, scratch) = (vec![0; most_blocks], Vec::new());
    let builder = &mut network.builder;
    let handle = builder.add(Semijoins { pairs, blocks, shared, stamps, now: 0, tables, scratch });
    for (number, rows) in watched.into_iter().enumerate() {
        builder.watch(
            handle.instance(number),
            Priority::combination(2),
            rows.map(Event::RowsDeleted),
        );
    }
    Ok(())
}

impl Propagator for Semijoins {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let Pair { ids, rows, blocks, ref shared } = self.pairs[instance];
        // With one shared variable left, `gac` covers the pair.
        if self.shared[shared.clone()].iter().filter(|&&var| !store.is_fixed(var)).count() < 2 {
            return Ok(Progress::Entailed);
        }
        self.now = self.now.checked_add(2).unwrap_or_else(|| {
            self.stamps.fill(0);
            2
        });
        let (now, stamps) = (self.now, &mut self.stamps[..]);
        let blocks = [&self.blocks[blocks[0]..], &self.blocks[blocks[1]..]];
        store.meter.count(store.row_count(rows[0]));
        store.for_each_live_row(
            rows[0],
            #[inline(always)]
            |row| stamps[blocks[0][row] as usize] = now,
        );
        let mut meets_first = |row: usize| {
            let stamp = &mut stamps[blocks[1][row] as usize];
            *stamp += u32::from(*stamp == now);
            *stamp > now
        };
        let Some(tables) = &self.tables else {
            if store.retain_rows(rows[1], meets_first) == 0 {
                return Err(Halt::Wipeout);
            }
            store.retain_rows(
                rows[0],
                #[inline(always)]
                |row| stamps[blocks[0][row] as usize] > now,
            );
            return Ok(Progress::Stable);
        };
        let [first, second] = [&tables[ids[0]], &tables[ids[1]]];
        second.index.keep_values_of(
            store,
            &second.vars,
            rows[1],
            &mut self.scratch,
            &mut meets_first,
        )?;
        let meets_second = |row: usize| stamps[blocks[0][row] as usize] > now;
        first.index.keep_values_of(store, &first.vars, rows[0], &mut self.scratch, meets_second)?;
        Ok(Progress::Stable)
    }

    fn blame(&self, instance: usize) -> &[ConstraintId] {
        &self.pairs[instance].ids
    }
}
