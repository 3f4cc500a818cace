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
use sieve::Sieve;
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
    let words = index.signatures.len();
    if words == 0 || words > sieve::MOST_WORDS || index.width > 8 {
        post_tracked(builder, vars, index, blame, false);
        return;
    }
    let view = View::new(builder.store(), vars, index, blame);
    let events = vars.iter().copied().map(Event::Narrowed);
    match view.index.width {
        1 => builder.post(Sieve::<1>(view), Priority::TABLE, events),
        2 => builder.post(Sieve::<2>(view), Priority::TABLE, events),
        4 => builder.post(Sieve::<4>(view), Priority::TABLE, events),
        _ => builder.post(Sieve::<8>(view), Priority::TABLE, events),
    }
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
        let rows = builder.rows(view.index.tuples.len());
        let values: W = view.gather(builder.store());
        let seen = builder.words([u64::MAX].iter().chain(values.as_ref()).copied());
        let event = if waits { Event::Fixed } else { Event::Narrowed };
        let mut events: Vec<_> = view.columns.iter().map(|column| event(column.var)).collect();
        events.push(Event::Thinned(rows));
        builder.post(CompactTable::<W>::new(view, rows, seen, waits), Priority::TABLE, events);
        rows
    }

    let width = if index.signatures.is_empty() { 0 } else { index.width };
    let post = match width {
        1 => post_as::<[u64; 1]>,
        2 => post_as::<[u64; 2]>,
        4 => post_as::<[u64; 4]>,
        8 => post_as::<[u64; 8]>,
        16 => post_as::<[u64; 16]>,
        32 => post_as::<[u64; 32]>,
        _ => post_as::<Vec<u64>>,
    };
    let view = View::new(builder.store(), vars, index, blame);
    post(builder, view, waits)
}
