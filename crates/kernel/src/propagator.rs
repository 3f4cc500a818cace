//! What the engine asks of a filtering algorithm.

use std::any::Any;

use relsieve_model::ConstraintId;

use crate::{Interrupted, Store, tuned};

/// Why propagation stopped short of a fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// A domain or a table became empty.
    Wipeout,
    /// Time is up. Nothing follows about the support that was being looked for.
    Interrupted,
    /// The revision needs more than the memory budget.
    OverBudget,
}

impl From<Interrupted> for Halt {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

/// What is left for a unit to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Nothing, until another unit changes what it watches. Its own changes do not wake it.
    Stable,
    /// Nothing anywhere below this node.
    Entailed,
}

/// The result of one turn of a unit.
pub type Revision = Result<Progress, Halt>;

/// A filtering algorithm. It serves one or more *units*, such as constraints or combinations,
/// which it numbers as it likes; they share its scratch space.
pub trait Propagator: Any + Send {
    /// Brings one unit to its own fixpoint. Mark it `#[inline(always)]` to have it [`tuned`].
    fn revise(&mut self, unit: usize, store: &mut Store) -> Revision;

    /// The constraints that force what the unit's last revision deleted.
    fn blame(&self, unit: usize) -> &[ConstraintId];
}

/// A propagator behind a pointer, compiled for each instruction set.
pub(crate) trait Tuned: Propagator {
    fn run(&mut self, unit: usize, store: &mut Store) -> Revision;
}

impl<P: Propagator> Tuned for P {
    fn run(&mut self, unit: usize, store: &mut Store) -> Revision {
        tuned(
            #[inline(always)]
            move || self.revise(unit, store),
        )
    }
}
