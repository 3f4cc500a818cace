//! Wires propagators to the events that they watch.

use std::marker::PhantomData;

use relsieve_model::{ConstraintId, Domain, VarId};

use crate::propagator::Tuned;
use crate::queue::Queue;
use crate::{Engine, Event, Interrupted, Meter, Priority, Propagator, RowsId, Slot, Store};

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

/// A propagator of a [`Builder`], and later of its [`Engine`].
pub struct Handle<P>(pub(crate) u32, PhantomData<fn() -> P>);

impl<P> Clone for Handle<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Handle<P> {}

/// What the queue schedules: a propagator, and the number that it is called with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub(crate) propagator: u32,
    pub(crate) number: u32,
}

impl<P> Handle<P> {
    /// The unit that this propagator knows by `number`.
    pub fn unit(self, number: usize) -> Unit {
        Unit { propagator: self.0, number: number as u32 }
    }
}

/// An [`Engine`] under construction.
pub struct Builder {
    store: Store,
    propagators: Vec<Box<dyn Tuned>>,
    /// Each unit with its priority and its range of `signals`.
    units: Vec<(Priority, Unit, std::ops::Range<u32>)>,
    signals: Vec<u32>,
    budget: usize,
    free_bytes: usize,
}

impl Builder {
    /// A builder whose variables have these domains.
    pub fn new(domains: Vec<Domain>, meter: Meter, memory_budget: usize) -> Self {
        Self {
            store: Store::new(domains, meter),
            propagators: Vec::new(),
            units: Vec::new(),
            signals: Vec::new(),
            budget: memory_budget,
            free_bytes: memory_budget,
        }
    }

    /// The state so far. Nothing is deleted until the engine runs.
    pub fn store(&self) -> &Store {
        &self.store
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

    /// Adds reversible words.
    pub fn words(&mut self, initial: impl IntoIterator<Item = u64>) -> Slot {
        self.store.memory.allocate(initial)
    }

    /// Adds a propagator. It runs only for the units given to [`Builder::watch`].
    pub fn add<P: Propagator>(&mut self, propagator: P) -> Handle<P> {
        self.propagators.push(Box::new(propagator));
        Handle(self.propagators.len() as u32 - 1, PhantomData)
    }

    /// Runs a unit once at the start, and again after each of these events.
    pub fn watch(
        &mut self,
        unit: Unit,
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
        self.units.push((priority, unit, start..self.signals.len() as u32));
    }

    /// Whether any unit has been added.
    pub fn has_units(&self) -> bool {
        !self.units.is_empty()
    }

    /// Adds a propagator that has one unit.
    pub fn post(
        &mut self,
        propagator: impl Propagator,
        priority: Priority,
        events: impl IntoIterator<Item = Event>,
    ) {
        let unit = self.add(propagator).unit(0);
        self.watch(unit, priority, events);
    }

    /// The engine, with every unit pending.
    pub fn finish(self) -> Engine {
        let Self { mut store, propagators, mut units, signals, .. } = self;
        units.sort_by_key(|unit| unit.0);
        let (mut priorities, mut awake, mut placed) = (Vec::new(), Vec::new(), Vec::new());
        let mut watches = Vec::with_capacity(signals.len());
        for block in units.chunk_by(|a, b| a.0 == b.0).flat_map(|lane| lane.chunks(64)) {
            for (_, unit, range) in block {
                let signals = &signals[range.start as usize..range.end as usize];
                watches.extend(signals.iter().map(|&signal| (signal, placed.len() as u32)));
                placed.push(*unit);
            }
            // A block holds one priority. The places that are left over never wake.
            placed.resize(placed.len().next_multiple_of(64), block[0].1);
            priorities.push(block[0].0);
            awake.push(crate::bits::low(block.len()));
        }
        let signals = 3 * store.all_variables().max(store.arena.tables as usize);
        store.queue = Queue::new(&priorities, signals, &watches);
        awake.iter().zip(0..).for_each(|(&units, block)| store.queue.schedule(block, units));
        store.awake = store.memory.allocate(awake);
        Engine::new(store, propagators, placed)
    }
}
