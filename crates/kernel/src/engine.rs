//! The fixpoint loop.

use std::any::Any;

use relsieve_model::ConstraintId;

use crate::propagator::Tuned;
use crate::{Halt, Handle, Progress, Propagator, Store, Unit};

/// The effort that a revision costs before it does anything.
const CALL_EFFORT: usize = 16;

/// A store with the propagators that work on it.
pub struct Engine {
    /// The state.
    pub store: Store,
    propagators: Vec<Box<dyn Tuned>>,
    units: Vec<Unit>,
    /// The place of the unit that ran last.
    latest: usize,
}

impl Engine {
    pub(crate) fn new(store: Store, propagators: Vec<Box<dyn Tuned>>, units: Vec<Unit>) -> Self {
        Self { store, propagators, units, latest: usize::MAX }
    }

    /// Runs pending units until none is left.
    #[inline]
    pub fn propagate(&mut self) -> Result<(), Halt> {
        while self.step()? {}
        Ok(())
    }

    /// Runs the next pending unit. Returns false if there was none.
    #[inline(always)]
    pub fn step(&mut self) -> Result<bool, Halt> {
        let store = &mut self.store;
        let Some(place) = store.queue.peek() else { return Ok(false) };
        store.meter.spend(CALL_EFFORT)?;
        store.meter.work.revisions += 1;
        self.latest = place;
        let Unit { propagator, number } = self.units[place];
        let progress = self.propagators[propagator as usize].run(number as usize, store)?;
        store.queue.finish(place);
        self.sleep_if(progress == Progress::Entailed, place);
        Ok(true)
    }

    #[inline(always)]
    fn sleep_if(&mut self, condition: bool, place: usize) {
        let slot = self.store.awake + place / 64;
        let awake = self.store.words()[slot] & !(u64::from(condition) << (place % 64));
        self.store.set_word(slot, awake);
    }

    /// The constraints of the unit that ran last: after a wipe-out, those that caused it.
    pub fn blame(&self) -> &[ConstraintId] {
        if self.latest < self.units.len() { self.blame_at(self.latest) } else { &[] }
    }

    fn blame_at(&self, place: usize) -> &[ConstraintId] {
        let Unit { propagator, number } = self.units[place];
        self.propagators[propagator as usize].blame(number as usize)
    }

    /// Until the next backtrack, runs only the units whose constraints are all `kept`.
    pub fn restrict_to(&mut self, kept: impl Fn(ConstraintId) -> bool) {
        for place in 0..self.units.len() {
            self.sleep_if(!self.blame_at(place).iter().all(|&id| kept(id)), place);
        }
    }

    /// A propagator that was added to this engine's builder.
    pub fn propagator<P: Propagator>(&mut self, handle: Handle<P>) -> &mut P {
        let any: &mut dyn Any = &mut *self.propagators[handle.0 as usize];
        any.downcast_mut().expect("the handle is of this engine")
    }
}
