//! Arc consistency on a table of any arity.

mod aligned;
mod columns;
mod compact;
mod gac2001;
mod index;
mod packed;
mod planes;
mod small;

use std::sync::Arc;

use relsieve_kernel::bits::Words;
use relsieve_kernel::{Builder, Event, Priority, RowsId, Store};
use relsieve_model::{ConstraintId, Value, VarId};

use columns::Columns;
use compact::CompactTable;
pub(crate) use gac2001::Gac2001;
pub use index::Index;
use packed::CompactThenPacked;
use planes::Lane;
use small::SmallTable;

/// A table whose live rows are in the store, where any propagator may delete them.
#[derive(Clone)]
pub struct LiveTable {
    /// The variable of each column.
    pub vars: Vec<VarId>,
    /// The rows and their masks.
    pub index: Arc<Index>,
    /// The rows that are live.
    pub rows: RowsId,
}

impl LiveTable {
    /// Gives a row as one value for each position of `scope`, the scope of its constraint.
    pub fn tuple_of_row(&self, store: &Store, scope: &[VarId]) -> impl Fn(usize) -> Vec<Value> {
        // A variable with no column was fixed when the table was made.
        let column = |var| self.vars.iter().position(|&held| held == var);
        let place = |&var: &VarId| (store.universe(var).clone(), column(var));
        let (places, tuples): (Vec<_>, _) =
            (scope.iter().map(place).collect(), self.index.tuples());
        move |row| {
            let index =
                |column: &Option<usize>| column.map_or(0, |column| tuples.cell(row, column));
            places.iter().map(|(domain, column)| domain.values()[index(column)]).collect()
        }
    }
}

/// Posts a table that has a row and a column, in whichever way is fastest.
pub(crate) fn post(
    builder: &mut Builder,
    vars: &[VarId],
    index: Arc<Index>,
    blame: &[ConstraintId],
) {
    fn post_as<L: Lane, const K: usize>(
        builder: &mut Builder,
        vars: &[VarId],
        index: Arc<Index>,
        blame: &[ConstraintId],
    ) {
        let events = vars.iter().copied().map(Event::Narrowed);
        let words = planes::words::<L, K>(index.tuples.len());
        if words <= builder.tuning().stateless_table_words && small::suits(&index) {
            let table = SmallTable::<L, K>::new(builder, vars, &index, blame);
            builder.post(table, Priority::TABLE, events);
        } else {
            let columns = Columns::new(builder.store(), vars, index, blame);
            let table = CompactThenPacked::<L, K>::new(builder, columns);
            builder.post(table, Priority::TABLE, events);
        }
    }

    let post = match index.packed_width() {
        Some(1) if index.columns.len() <= u32::BITS as usize => post_as::<u32, 1>,
        Some(1) => post_as::<u64, 1>,
        Some(2) => post_as::<u64, 2>,
        Some(4) => post_as::<u64, 4>,
        _ => {
            post_live(builder, vars, index, blame, false);
            return;
        }
    };
    post(builder, vars, index, blame);
}

/// Posts a table with its live rows in the store.
pub(crate) fn post_live(
    builder: &mut Builder,
    vars: &[VarId],
    index: Arc<Index>,
    blame: &[ConstraintId],
    forward_checks: bool,
) -> RowsId {
    fn post_as<W: Words>(
        builder: &mut Builder,
        vars: &[VarId],
        columns: Columns,
        forward_checks: bool,
    ) -> RowsId {
        let event = if forward_checks { Event::Fixed } else { Event::Narrowed };
        let table = CompactTable::<W>::new(builder, columns, forward_checks);
        let rows = table.rows;
        let events = vars.iter().copied().map(event).chain([Event::RowsDeleted(rows)]);
        builder.post(table, Priority::TABLE, events);
        rows
    }

    let post = match index.packed_width() {
        Some(1) => post_as::<[u64; 1]>,
        Some(2) => post_as::<[u64; 2]>,
        Some(4) => post_as::<[u64; 4]>,
        Some(8) => post_as::<[u64; 8]>,
        Some(16) => post_as::<[u64; 16]>,
        Some(32) => post_as::<[u64; 32]>,
        _ => post_as::<Vec<u64>>,
    };
    let columns = Columns::new(builder.store(), vars, index, blame);
    post(builder, vars, columns, forward_checks)
}
