//! The propagators of constraints that are not tables. They work on [`Term`]s and [`Literal`]s.
//!
//! Each is sound whatever variables its terms share, and rejects every assignment that violates
//! it. Where its comment calls it exact, that is on distinct variables.

pub mod all_different;
mod backoff;
mod cardinality;
pub mod channel;
mod circuit;
mod clause;
mod cumulative;
mod element;
mod elimination;
mod extremum;
mod forward;
pub mod intervals;
mod lex;
mod linear;
mod literal;
mod n_values;
mod no_overlap;
mod precedence;
mod regular;
mod small_all_different;
mod term;
mod value_sets;

use relsieve_kernel::{Builder, Event, Priority, Progress, Propagator, Revision, Store};
use relsieve_model::{ConstraintId, VarId};

pub use cardinality::{Cardinality, Occurrences};
pub use circuit::Circuit;
pub use clause::Clause;
pub use cumulative::{Cumulative, Task};
pub use element::{Element, Membership};
pub use extremum::Extremum;
pub use forward::ForwardCheck;
pub use lex::LexChain;
pub use linear::{Linear, NotEqual, Sum};
pub use literal::Literal;
pub use n_values::NValues;
pub use no_overlap::{NoOverlap, Span};
pub use precedence::Precedence;
pub use regular::Regular;
pub use term::{Term, variables};

/// One pass of a filtering algorithm. [`post`] repeats it up to its fixpoint.
pub trait Filter: Send + 'static {
    const PRIORITY: Priority;
    /// Whether, on distinct variables, a second pass would find nothing.
    const IS_IDEMPOTENT: bool = false;

    /// The variables that it reads, repeats included.
    fn vars(&self) -> Vec<VarId>;

    /// What it waits for of each.
    fn event(&self) -> fn(VarId) -> Event {
        Event::Narrowed
    }

    fn filter(&mut self, store: &mut Store) -> Revision;
}

struct Repeated<F> {
    filter: F,
    is_idempotent: bool,
    /// The effort of a pass, beside what the filter counts itself.
    effort: usize,
    blame: Box<[ConstraintId]>,
}

pub fn post<F: Filter>(builder: &mut Builder, filter: F, blame: &[ConstraintId]) {
    let (mut vars, event) = (filter.vars(), filter.event());
    let reads = vars.len();
    vars.sort_unstable();
    vars.dedup();
    let is_idempotent = F::IS_IDEMPOTENT && vars.len() == reads;
    let propagator = Repeated { filter, is_idempotent, effort: reads, blame: blame.into() };
    builder.post(propagator, F::PRIORITY, vars.into_iter().map(event));
}

impl<F: Filter> Propagator for Repeated<F> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        loop {
            store.meter.spend(self.effort)?;
            let before = store.changes();
            let progress = self.filter.filter(store)?;
            if progress == Progress::Entailed || self.is_idempotent || store.changes() == before {
                return Ok(progress);
            }
        }
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
