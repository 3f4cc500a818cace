//! Turns combinations into plain arc consistency, which needs no search.
//!
//! Each set of variables that members share, a *subscope*, gets a hidden variable whose values are
//! its blocks, as one more column of those members. That is pairwise consistency. A larger
//! combination adds one table: the blocks of its members that go together.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use relsieve_ac::{Index, Network, Table, Tuples};
use relsieve_join::{Blocks, Combinations, JoinSearch, Scopes, Tables, most_joined_rows};
use relsieve_kernel::{BuildError, Tuning};
use relsieve_model::{ConstraintId, VarId};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The most that a hidden column adds to a row: its cell, its masks and its bits of a packed row.
const CELL_BYTES: usize = 24;

/// The hidden columns of one member: each variable, and its value in each row.
type Columns = Vec<(VarId, Vec<u32>)>;

/// The members that get a column for each subscope.
#[derive(Default)]
struct Subscopes(IndexMap<Vec<VarId>, IndexSet<ConstraintId, FxBuildHasher>, FxBuildHasher>);

impl Subscopes {
    /// Gives each member a column for what it shares with the others, if the budget allows.
    /// Returns the subscope of each.
    fn add(
        &mut self,
        network: &mut Network,
        scopes: &Scopes,
        tables: &Tables,
        ids: &[ConstraintId],
    ) -> Option<Vec<usize>> {
        let shared: Vec<Vec<VarId>> =
            ids.iter().map(|&id| scopes.shared(id, ids).collect()).collect();
        let is_new = |(id, vars): &(&ConstraintId, &Vec<VarId>)| {
            self.0.get(*vars).is_none_or(|has| !has.contains(*id))
        };
        let cells: usize = ids
            .iter()
            .zip(&shared)
            .filter(is_new)
            .map(|(&id, _)| tables[id].index.tuples().len())
            .sum();
        if !network.builder.reserve_spare(cells * CELL_BYTES) {
            return None;
        }
        let place = |(&id, vars)| {
            let entry = self.0.entry(vars);
            let subscope = entry.index();
            entry.or_default().insert(id);
            subscope
        };
        Some(ids.iter().zip(shared).map(place).collect())
    }
}

/// Where it pays, posts every member and takes the combinations that need no search off the list.
pub fn post(
    network: &mut Network,
    scopes: &Scopes,
    tables: &mut Tables,
    combinations: &mut Combinations,
) -> Result<(), BuildError> {
    let (most, ids) = (most_joined_rows(network, combinations), tables.ids());
    let rows: usize = ids.iter().map(|&id| tables[id].index.tuples().len()).sum();
    let Tuning { most_semijoin_rows, fewest_pairs_a_constraint, .. } = *network.builder.tuning();
    let pairs = combinations.iter().filter(|combination| combination.members.len() == 2).count();
    // Until search has proved long, semijoins serve as well with less set-up, where tables are
    // small and each is in few pairs.
    let are_few = pairs <= fewest_pairs_a_constraint * ids.len();
    if most.is_none() && are_few && rows <= most_semijoin_rows * ids.len() {
        return Ok(());
    }
    // A table with columns of its own no longer shares its rows with others.
    let copy = |&id: &ConstraintId| {
        Index::bytes(tables[id].index.tuples().sizes(), tables[id].index.tuples().len())
    };
    if network.options().explainable
        || network.options().is_intermittent
        || tables.has_posted()
        || ids.iter().map(copy).sum::<usize>() > network.builder.spare_bytes() / 2
    {
        return Ok(());
    }
    let mut join = JoinSearch::new(tables.clone(), network.builder.store().variables().len());
    let (mut subscopes, mut joins, mut encoded) = (Subscopes::default(), Vec::new(), Vec::new());
    for ids in combinations.iter().map(|combination| combination.members) {
        network.builder.meter().spend(64 * ids.len())?;
        encoded.push(if ids.len() == 2 {
            subscopes.add(network, scopes, tables, ids).is_some()
        } else if let Some(most) = most
            && let Some(rows) =
                join.small_join(&mut network.builder, ids, most, CELL_BYTES * ids.len(), true)?
            && let Some(places) = subscopes.add(network, scopes, tables, ids)
        {
            joins.push((ids.to_vec(), places, rows));
            true
        } else {
            false
        });
    }
    combinations.retain(|number| !encoded[number]);

    let (mut columns, mut hidden) = (FxHashMap::<ConstraintId, Columns>::default(), Vec::new());
    for (vars, holders) in &subscopes.0 {
        let blocks = Blocks::new(&holders.iter().map(|&id| &tables[id]).collect::<Vec<_>>(), vars);
        let var = network.builder.hidden_variable(blocks.count);
        hidden.push(var);
        for (&id, cells) in holders.iter().zip(blocks.of_rows) {
            network.builder.meter().spend(cells.len() * (2 + vars.len()))?;
            columns.entry(id).or_default().push((var, cells));
        }
    }
    for (ids, places, rows) in joins {
        let vars: Vec<VarId> = places.iter().map(|&place| hidden[place]).collect();
        network.builder.meter().spend(4 * rows.len())?;
        let table = joined_table(network, &columns, &ids, &vars, &rows);
        network.post_table(&table, &ids);
    }
    let searched: IndexSet<_, FxBuildHasher> =
        combinations.iter().flat_map(|c| c.members).copied().collect();
    for id in ids {
        let table = tables
            .table(id)
            .widened(network.builder.store(), &columns.remove(&id).unwrap_or_default());
        network.builder.meter().spend(4 * table.tuples.len() * table.vars.len())?;
        if most.is_none() || searched.contains(&id) {
            tables.post(network, id, &table);
        } else {
            network.post_table(&table, &[id]);
            network.omit(id);
        }
    }
    Ok(())
}

/// A join, given as a row of each member, as a table over the members' blocks.
fn joined_table(
    network: &Network,
    columns: &FxHashMap<ConstraintId, Columns>,
    ids: &[ConstraintId],
    hidden: &[VarId],
    rows: &[u32],
) -> Table {
    // Tables that share the same subscope have the same variable.
    let members: Vec<usize> =
        (0..ids.len()).filter(|&member| !hidden[..member].contains(&hidden[member])).collect();
    let blocks = |&member: &usize| {
        let column = columns[&ids[member]].iter().find(|column| column.0 == hidden[member]);
        (member, &column.expect("the member has this column").1)
    };
    let blocks: Vec<_> = members.iter().map(blocks).collect();
    let vars: Vec<VarId> = members.iter().map(|&member| hidden[member]).collect();
    let mut tuples = Tuples::over(network.builder.store(), &vars, rows.len() / ids.len());
    for rows in rows.chunks_exact(ids.len()) {
        tuples.push(blocks.iter().map(|&(member, blocks)| blocks[rows[member] as usize]));
    }
    Table { vars, tuples: Arc::new(tuples) }
}
