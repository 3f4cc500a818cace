//! Wires propagators to the events that they watch.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use relsieve_model::{ConstraintId, Domain, VarId};

use crate::instruction_set::Compiled;
use crate::queue::Queue;
use crate::{
    Engine, Event, Handle, Instance, Interrupted, Meter, Priority, Probing, Propagator, Reversible,
    RowsId, Store, Tuning,
};

/// Why an engine was not built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildError {
    /// This constraint, as a table or a diagram, does not fit the budget.
    Constraint(ConstraintId),
    /// The level's combinations do not fit the budget, or are too many to list.
    Combinations,
    /// The domains, at a bit a value, take more than an eighth of the budget.
    Domains,
    /// Time is up.
    Interrupted,
}

impl From<Interrupted> for BuildError {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

/// An [`Engine`] under construction.
pub struct Builder {
    store: Store,
    propagators: Vec<Compiled>,
    probings: Vec<Box<dyn Probing>>,
    origins: BTreeMap<ConstraintId, Vec<ConstraintId>>,
    /// Each instance with its priority and its range of `signals`.
    instances: Vec<(Priority, Instance, std::ops::Range<u32>)>,
    signals: Vec<u32>,
    budget: usize,
    free_bytes: usize,
}

impl Builder {
    /// A builder whose variables have these domains.
    pub fn new(domains: Vec<Domain>, meter: Meter, memory_budget: usize, tuning: Tuning) -> Self {
        Self {
            store: Store::new(domains, meter, tuning),
            propagators: Vec::new(),
            probings: Vec::new(),
            origins: BTreeMap::new(),
            instances: Vec::new(),
            signals: Vec::new(),
            budget: memory_budget,
            free_bytes: memory_budget,
        }
    }

    /// The state so far. Nothing is deleted until the engine runs.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The thresholds at which to change method.
    pub fn tuning(&self) -> &Tuning {
        self.store.tuning()
    }

    /// The counters and limits. Long set-up work must [`Meter::spend`].
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.store.meter
    }

    /// What is left of the memory budget.
    pub fn free_bytes(&self) -> usize {
        self.free_bytes
    }

    /// What may still go to structures that only add speed. They leave half of the budget.
    pub fn spare_bytes(&self) -> usize {
        self.free_bytes.saturating_sub(self.budget / 2)
    }

    /// Takes bytes from the memory budget, if it has them.
    #[must_use]
    pub fn reserve(&mut self, bytes: usize) -> bool {
        self.free_bytes.checked_sub(bytes).map(|left| self.free_bytes = left).is_some()
    }

    /// Takes bytes from [`Builder::spare_bytes`], if it has them.
    #[must_use]
    pub fn reserve_spare(&mut self, bytes: usize) -> bool {
        bytes <= self.spare_bytes() && self.reserve(bytes)
    }

    /// Adds a variable with the value indexes `0..size`, on which search never branches.
    pub fn hidden_variable(&mut self, size: usize) -> VarId {
        self.store.add_variable(size)
    }

    /// Adds a table's live rows, all `count` of them.
    pub fn rows(&mut self, count: usize) -> RowsId {
        self.store.add_rows(count)
    }

    /// Adds words of a propagator's own, which a backtrack restores.
    pub fn reversible(&mut self, initial: impl IntoIterator<Item = u64>) -> Reversible {
        self.store.memory.allocate(initial)
    }

    /// Notes the posted constraints that imply an added one, so that they get its blame.
    pub fn set_origin(&mut self, added: ConstraintId, origin: Vec<ConstraintId>) {
        self.origins.insert(added, origin);
    }

    /// Adds a layer of probes around all that the engine enforces so far.
    pub fn add_probing(&mut self, probing: impl Probing + 'static) {
        self.probings.push(Box::new(probing));
    }

    /// Adds a propagator. It runs only for the instances given to [`Builder::watch`].
    pub fn add<P: Propagator>(&mut self, propagator: P) -> Handle<P> {
        self.propagators.push(self.store.tuning().instruction_set.compile(propagator));
        Handle(self.propagators.len() as u32 - 1, PhantomData)
    }

    /// Runs an instance once at the start, and again after each of these events.
    pub fn watch(
        &mut self,
        instance: Instance,
        priority: Priority,
        events: impl IntoIterator<Item = Event>,
    ) {
        let start = self.signals.len() as u32;
        for event in events {
            self.signals.push(event.signal() as u32);
            if let Event::Narrowed(var) = event {
                self.signals.push(Event::Fixed(var).signal() as u32);
            }
        }
        self.instances.push((priority, instance, start..self.signals.len() as u32));
    }

    /// How many instances and layers of probes have been added.
    pub fn parts(&self) -> usize {
        self.instances.len() + self.probings.len()
    }

    /// Adds a propagator that has one instance.
    pub fn post(
        &mut self,
        propagator: impl Propagator,
        priority: Priority,
        events: impl IntoIterator<Item = Event>,
    ) {
        let instance = self.add(propagator).instance(0);
        self.watch(instance, priority, events);
    }

    /// The engine, with every instance pending.
    pub fn finish(self) -> Engine {
        let Self { mut store, propagators, probings, origins, mut instances, signals, .. } = self;
        instances.sort_by_key(|instance| instance.0);
        let (mut priorities, mut awake, mut placed) = (Vec::new(), Vec::new(), Vec::new());
        let mut watches = Vec::with_capacity(signals.len());
        for block in instances.chunk_by(|a, b| a.0 == b.0).flat_map(|lane| lane.chunks(64)) {
            for (_, instance, range) in block {
                let signals = &signals[range.start as usize..range.end as usize];
                watches.extend(signals.iter().map(|&signal| (signal, placed.len() as u32)));
                placed.push(*instance);
            }
            // A block holds one priority. The places that are left over never wake.
            placed.resize(placed.len().next_multiple_of(64), block[0].1);
            priorities.push(block[0].0);
            awake.push(crate::bits::low(block.len()));
        }
        let signals = 3 * store.all_variables().max(store.arena.tables as usize);
        store.queue = Queue::new(&priorities, signals, &watches);
        awake
            .iter()
            .zip(0..)
            .for_each(|(&instances, block)| store.queue.schedule(block, instances));
        store.awake = store.memory.allocate(awake).first();
        Engine::new(store, propagators, placed, probings, origins)
    }
}
