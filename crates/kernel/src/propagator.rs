//! What the engine asks of a filtering algorithm.

use std::any::Any;
use std::marker::PhantomData;

use relsieve_model::ConstraintId;

use crate::{Interrupted, Store};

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

/// What is left for an instance to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Nothing, until another instance changes what it watches. Its own changes do not wake it.
    Stable,
    /// Nothing anywhere below this node.
    Entailed,
}

/// The result of one turn of an instance.
pub type Revision = Result<Progress, Halt>;

/// A filtering algorithm. It has one or more *instances*, such as one for each constraint or
/// combination. It numbers them as it likes, and they share its scratch space.
pub trait Propagator: Any + Send {
    /// Brings one instance to its own fixpoint. Mark it `#[inline(always)]`, so that it is
    /// compiled for each [`InstructionSet`](crate::InstructionSet).
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision;

    /// The constraints that the instance works on, which force whatever it deletes. Outside
    /// explanations, it may give just those behind its last wipe-out.
    fn blame(&self, instance: usize) -> &[ConstraintId];
}

/// A propagator of a [`Builder`](crate::Builder), and later of its engine.
pub struct Handle<P>(pub(crate) u32, pub(crate) PhantomData<fn() -> P>);

impl<P> Clone for Handle<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Handle<P> {}

/// What the queue schedules: a propagator, and the number that it is called with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    pub(crate) propagator: u32,
    pub(crate) number: u32,
}

impl<P> Handle<P> {
    /// The instance that this propagator knows by `number`.
    pub fn instance(self, number: usize) -> Instance {
        Instance { propagator: self.0, number: number as u32 }
    }
}
