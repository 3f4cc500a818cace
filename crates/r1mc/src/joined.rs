//! R(1,m)C on a combination is arc consistency on its join, which a long search posts as tables.

use std::sync::Arc;

use relsieve_ac::{Index, Network, Table, Tuples};
use relsieve_join::{Blocks, Combinations, JoinSearch, Scopes, Tables, most_joined_rows};
use relsieve_kernel::{BuildError, Interrupted};
use relsieve_model::{ConstraintId, VarId};

/// Posts the joins that are worth it, and takes their combinations off the list.
pub fn post(
    network: &mut Network,
    scopes: &Scopes,
    tables: &Tables,
    combinations: &mut Combinations,
) -> Result<(), BuildError> {
    let Some(most) = most_joined_rows(network, combinations) else { return Ok(()) };
    let growth = network.builder.tuning().pair_join_growth;
    let mut join = JoinSearch::new(tables.clone(), network.builder.store().variables().len());
    let mut posted = Vec::new();
    for ids in combinations.iter().map(|combination| combination.members) {
        let rows: usize = ids.iter().map(|&id| tables[id].index.tuples().len()).sum();
        let done = match ids.len() {
            2 => {
                post_whole(network, &mut join, ids, growth * rows)?
                    || post_in_halves(network, scopes, tables, ids)?
            }
            _ => post_whole(network, &mut join, ids, most)?,
        };
        if done {
            ids.iter().for_each(|&id| network.omit(id));
        }
        posted.push(done);
    }
    combinations.retain(|number| !posted[number]);
    Ok(())
}

/// Posts a join as one table, unless it has more than `most` rows.
fn post_whole(
    network: &mut Network,
    join: &mut JoinSearch,
    ids: &[ConstraintId],
    most: usize,
) -> Result<bool, Interrupted> {
    // Each variable, with the first member and column that hold it.
    let mut columns: Vec<(VarId, usize, usize)> = Vec::new();
    for (member, &id) in ids.iter().enumerate() {
        columns.extend(
            join.tables[id].vars.iter().enumerate().map(|(column, &var)| (var, member, column)),
        );
    }
    columns.sort_unstable();
    columns.dedup_by_key(|column| column.0);
    let vars: Vec<VarId> = columns.iter().map(|column| column.0).collect();
    let sizes: Vec<usize> = vars.iter().map(|&var| network.builder.store().size(var)).collect();
    let Some(rows) =
        join.small_join(&mut network.builder, ids, most, Index::bytes(&sizes, 1), false)?
    else {
        return Ok(false);
    };
    let sources: Vec<_> = ids.iter().map(|&id| join.tables[id].index.tuples()).collect();
    let mut tuples = Tuples::over(network.builder.store(), &vars, rows.len() / ids.len());
    for rows in rows.chunks_exact(ids.len()) {
        tuples.push(columns.iter().map(|&(_, member, column)| {
            sources[member].cell(rows[member] as usize, column) as u32
        }));
    }
    network.post_table(&Table { vars, tuples: Arc::new(tuples) }, ids);
    Ok(true)
}

/// Posts a pair's join as copies of its two tables, linked by a hidden variable for what they
/// share. The copies are the pair's own, so the rows that they lose stay valid for all others.
fn post_in_halves(
    network: &mut Network,
    scopes: &Scopes,
    tables: &Tables,
    pair: &[ConstraintId],
) -> Result<bool, Interrupted> {
    let halves = [&tables[pair[0]], &tables[pair[1]]];
    let Blocks { count, of_rows } =
        Blocks::new(&halves, &Vec::from_iter(scopes.shared(pair[0], pair)));
    let bytes = halves.map(|half| {
        Index::bytes(&[half.index.tuples().sizes(), &[count]].concat(), half.index.tuples().len())
    });
    network.builder.meter().spend(bytes[0] + bytes[1])?;
    if !network.builder.reserve_spare(bytes[0] + bytes[1]) {
        return Ok(false);
    }
    let link = network.builder.hidden_variable(count);
    for (&id, blocks) in pair.iter().zip(of_rows) {
        let half = tables.table(id).widened(network.builder.store(), &[(link, blocks)]);
        network.post_table(&half, pair);
    }
    Ok(true)
}
