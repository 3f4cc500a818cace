//! The fixpoint loop.

use std::collections::BTreeMap;

use relsieve_model::ConstraintId;

use crate::instruction_set::Compiled;
use crate::{
    Halt, Handle, Instance, Priority, Probing, Progress, Propagator, Pruner, Store, Unwatched,
};

/// The effort that a revision costs before it does anything.
const CALL_EFFORT: usize = 16;

/// A store with the propagators that work on it.
pub struct Engine {
    /// The state.
    pub store: Store,
    /// The layers of probes around the propagators, innermost first.
    pub probings: Vec<Box<dyn Probing>>,
    propagators: Vec<Compiled>,
    /// For each constraint that a level added, the posted ones that imply it.
    origins: BTreeMap<ConstraintId, Vec<ConstraintId>>,
    instances: Vec<Instance>,
    /// The place of the instance that ran last.
    latest: usize,
}

impl Engine {
    pub(crate) fn new(
        store: Store,
        propagators: Vec<Compiled>,
        instances: Vec<Instance>,
        probings: Vec<Box<dyn Probing>>,
        origins: BTreeMap<ConstraintId, Vec<ConstraintId>>,
    ) -> Self {
        Self { store, probings, propagators, origins, instances, latest: usize::MAX }
    }

    /// Reaches the closure of the whole level: the propagators, and the probes around them.
    #[inline]
    pub fn enforce(&mut self) -> Result<(), Halt> {
        if self.probings.is_empty() { self.propagate() } else { self.enforce_with(&mut Unwatched) }
    }

    /// As [`Engine::enforce`], with the deletions left to `pruner`.
    pub fn enforce_with(&mut self, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        let Some(mut outermost) = self.probings.pop() else { return pruner.propagate(self) };
        let result = outermost.enforce(self, pruner);
        self.probings.push(outermost);
        result
    }

    /// Runs pending instances until none is left.
    #[inline]
    pub fn propagate(&mut self) -> Result<(), Halt> {
        while self.step()? {}
        Ok(())
    }

    /// As [`Engine::propagate`], but passes over each instance that has a constraint that is not
    /// `kept`. Those miss their turn, so this is for trials, which a backtrack undoes.
    pub fn propagate_among(&mut self, kept: impl Fn(ConstraintId) -> bool) -> Result<(), Halt> {
        while let Some(place) = self.store.queue.peek() {
            if self.blame_at(place).iter().all(|&id| kept(id)) {
                self.step()?;
            } else {
                self.store.meter.count(2);
                self.store.queue.finish(place);
            }
        }
        Ok(())
    }

    /// Runs only the propagators of single constraints, and forgets that others were pending.
    pub fn propagate_gac(&mut self) -> Result<(), Halt> {
        while self.store.queue.has_pending_up_to(Priority::GLOBAL) {
            self.step()?;
        }
        self.store.queue.clear();
        Ok(())
    }

    /// Makes pending all that [`Engine::propagate_gac`] leaves out.
    pub fn wake_level(&mut self) {
        let Store { queue, memory, awake, .. } = &mut self.store;
        queue.wake_above(Priority::GLOBAL, &memory.words()[*awake..]);
    }

    /// Runs the next pending instance. Returns false if there was none.
    #[inline(always)]
    pub fn step(&mut self) -> Result<bool, Halt> {
        let store = &mut self.store;
        let Some(place) = store.queue.peek() else { return Ok(false) };
        store.meter.spend(CALL_EFFORT)?;
        store.meter.work.revisions += 1;
        self.latest = place;
        let Instance { propagator, number } = self.instances[place];
        let progress = self.propagators[propagator as usize].revise(number as usize, store)?;
        store.queue.finish(place);
        self.store.sleep_if(progress == Progress::Entailed, place);
        Ok(true)
    }

    /// The constraints of the instance that ran last: after a wipe-out, those that caused it.
    pub fn blame(&self) -> &[ConstraintId] {
        if self.latest < self.instances.len() { self.blame_at(self.latest) } else { &[] }
    }

    /// The posted constraints behind one: itself, or those from which a level derived it.
    pub fn origin<'a>(&'a self, id: &'a ConstraintId) -> &'a [ConstraintId] {
        self.origins.get(id).map_or(std::slice::from_ref(id), Vec::as_slice)
    }

    /// [`Engine::blame`], as posted constraints.
    pub fn culprits(&self) -> impl Iterator<Item = ConstraintId> {
        self.blame().iter().flat_map(|id| self.origin(id)).copied()
    }

    fn blame_at(&self, place: usize) -> &[ConstraintId] {
        let Instance { propagator, number } = self.instances[place];
        self.propagators[propagator as usize].propagator().blame(number as usize)
    }

    /// Until the next backtrack, runs only the instances whose constraints are all `kept`.
    pub fn restrict_to(&mut self, kept: impl Fn(ConstraintId) -> bool) {
        for place in 0..self.instances.len() {
            let mut posted = self.blame_at(place).iter().flat_map(|id| self.origin(id));
            let is_kept = posted.all(|&id| kept(id));
            self.store.sleep_if(!is_kept, place);
        }
    }

    /// A propagator that was added to this engine's builder.
    pub fn propagator<P: Propagator>(&mut self, handle: Handle<P>) -> &mut P {
        let any = self.propagators[handle.0 as usize].any_mut();
        any.downcast_mut().expect("the handle is of this engine")
    }
}
