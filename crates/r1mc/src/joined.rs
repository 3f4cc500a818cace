//! R(1,m)C on a combination is arc consistency on its join, so a small join becomes a table.

use std::sync::Arc;

use relsieve_ac::{Index, Network, Table, Tuples};
use relsieve_join::{Combinations, Horizon, Joiner, Members};
use relsieve_kernel::BuildError;
use relsieve_model::VarId;

/// Posts the joins that are small, and takes their combinations off the list.
pub fn post_small_joins(
    network: &mut Network,
    members: &Members,
    combinations: &mut Combinations,
    horizon: Horizon,
) -> Result<(), BuildError> {
    let mut joiner = Joiner::new(members.clone(), network.builder.store().variables().len());
    let (mut joined, most) = (Vec::new(), horizon.join_rows(combinations));
    for combination in combinations.iter() {
        let ids = combination.members;
        // Each variable, with the first seat and column that hold it.
        let mut columns: Vec<(VarId, usize, usize)> = Vec::new();
        for (seat, &id) in ids.iter().enumerate() {
            columns.extend(
                members[id].vars.iter().enumerate().map(|(column, &var)| (var, seat, column)),
            );
        }
        columns.sort_unstable();
        columns.dedup_by_key(|column| column.0);
        let sizes: Vec<usize> =
            columns.iter().map(|column| network.builder.store().size(column.0)).collect();
        let rows =
            joiner.small_join(&mut network.builder, ids, most, Index::bytes(&sizes, 1), false)?;
        joined.push(rows.is_some());
        let Some(rows) = rows else { continue };
        let sources: Vec<_> = ids.iter().map(|&id| members[id].index.tuples()).collect();
        let mut tuples = Tuples::new(sizes);
        tuples.reserve(rows.len() / ids.len());
        for rows in rows.chunks_exact(ids.len()) {
            tuples.push(
                columns.iter().map(|&(_, seat, column)| {
                    sources[seat].cell(rows[seat] as usize, column) as u32
                }),
            );
        }
        let vars = columns.iter().map(|column| column.0).collect();
        network.post_table(&Table { vars, tuples: Arc::new(tuples) }, ids);
        ids.iter().for_each(|&id| network.omit(id));
    }
    combinations.retain(|number| !joined[number]);
    Ok(())
}
