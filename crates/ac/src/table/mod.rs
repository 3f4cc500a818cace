//! Arc consistency on a table of any arity.

mod compact;
mod gac2001;
mod index;
mod sieve;
mod view;

use std::sync::Arc;

use relsieve_kernel::bits::Words;
use relsieve_kernel::{Builder, Event, Priority, RowsId};
use relsieve_model::{ConstraintId, VarId};

use compact::CompactTable;
pub(crate) use gac2001::Gac2001;
pub use index::Index;
use sieve::{Shrinking, Sieve};
use view::View;

/// A table whose live rows are in the store, where any propagator may delete them.
#[derive(Clone)]
pub struct Tracked {
    /// The variable of each column.
    pub vars: Vec<VarId>,
    /// The rows and their masks.
    pub index: Arc<Index>,
    /// The rows that are live.
    pub rows: RowsId,
}

/// Posts a table that has a row and a column, in whichever way is fastest.
pub(crate) fn post(
    builder: &mut Builder,
    vars: &[VarId],
    index: Arc<Index>,
    blame: &[ConstraintId],
) {
    fn post_as<const K: usize>(builder: &mut Builder, view: View) {
        let events = Vec::from_iter(view.columns.iter().map(|column| Event::Narrowed(column.var)));
        if view.index.packed.is_empty() {
            let (table, range) = (CompactTable::new(builder, view, false), builder.words([0]));
            builder.post(Shrinking::<K>::new(table, range), Priority::TABLE, events);
        } else {
            builder.post(Sieve::<K>(view), Priority::TABLE, events);
        }
    }

    let post = match index.signature_width() {
        Some(1) => post_as::<1>,
        Some(2) => post_as::<2>,
        Some(4) => post_as::<4>,
        _ => {
            post_tracked(builder, vars, index, blame, false);
            return;
        }
    };
    let view = View::new(builder.store(), vars, index, blame);
    post(builder, view);
}

/// Posts a table with its live rows in the store. If it `waits`, it does forward checking only.
pub(crate) fn post_tracked(
    builder: &mut Builder,
    vars: &[VarId],
    index: Arc<Index>,
    blame: &[ConstraintId],
    waits: bool,
) -> RowsId {
    fn post_as<W: Words>(builder: &mut Builder, view: View, waits: bool) -> RowsId {
        let event = if waits { Event::Fixed } else { Event::Narrowed };
        let mut events: Vec<_> = view.columns.iter().map(|column| event(column.var)).collect();
        let table = CompactTable::<W>::new(builder, view, waits);
        let rows = table.rows;
        events.push(Event::Thinned(rows));
        builder.post(table, Priority::TABLE, events);
        rows
    }

    let post = match index.signature_width() {
        Some(1) => post_as::<[u64; 1]>,
        Some(2) => post_as::<[u64; 2]>,
        Some(4) => post_as::<[u64; 4]>,
        Some(8) => post_as::<[u64; 8]>,
        Some(16) => post_as::<[u64; 16]>,
        Some(32) => post_as::<[u64; 32]>,
        _ => post_as::<Vec<u64>>,
    };
    let view = View::new(builder.store(), vars, index, blame);
    post(builder, view, waits)
}
