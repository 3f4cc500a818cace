//! The domains, and the other reversible state of a search.

use relsieve_model::{Domain, Value, VarId};

use crate::memory::Memory;
use crate::queue::Queue;
use crate::rows::Arena;
use crate::{Event, Halt, Meter, Slot, bits};

/// Where a domain's words are. A domain of several words keeps its size in the word after them.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    words: u32,
}

/// All that a backtrack undoes. Each change wakes the units that watch it.
///
/// The model's variables come first. Propagators may add *hidden* ones, on which search never
/// branches. A wipe-out leaves the state unspecified until the next [`Store::pop_level`].
#[derive(Default)]
pub struct Store {
    /// The counters and limits, which a backtrack leaves alone.
    pub meter: Meter,
    /// Space that any propagator may borrow for the length of a revision.
    pub scratch: Vec<u32>,
    pub(crate) memory: Memory,
    pub(crate) arena: Arena,
    pub(crate) queue: Queue,
    /// One bit for each unit that is not entailed.
    pub(crate) awake: Slot,
    spans: Vec<Span>,
    universes: Vec<Domain>,
    /// The variable of each word of the model's domains.
    owners: Vec<VarId>,
}

impl Store {
    pub(crate) fn new(universes: Vec<Domain>, meter: Meter) -> Self {
        let mut store = Self { meter, ..Self::default() };
        for universe in &universes {
            let var = store.add_variable(universe.len());
            store.owners.resize(store.memory.words().len(), var);
        }
        Self { universes, ..store }
    }

    pub(crate) fn add_variable(&mut self, size: usize) -> VarId {
        let words = size.div_ceil(64).max(1);
        let first = self.memory.allocate(bits::full(size));
        self.memory.allocate((size == 0 || words > 1).then_some(size as u64));
        self.spans.push(Span { first: first as u32, words: words as u32 });
        VarId(self.spans.len() as u32 - 1)
    }

    /// The number of variables, hidden ones included.
    pub(crate) fn all_variables(&self) -> usize {
        self.spans.len()
    }

    /// The model's variables.
    #[inline]
    pub fn variables(&self) -> impl ExactSizeIterator<Item = VarId> + Clone + use<> {
        (0..self.universes.len() as u32).map(VarId)
    }

    /// What the value indexes of a model's variable stand for.
    #[inline(always)]
    pub fn universe(&self, var: VarId) -> &Domain {
        &self.universes[var.index()]
    }

    /// The values that a model's variable has left, in increasing order.
    pub fn values(&self, var: VarId) -> impl Iterator<Item = Value> {
        let values = self.universe(var).values();
        bits::members(self.domain(var)).map(|index| values[index])
    }

    /// Where the first word of a domain is.
    #[inline(always)]
    pub fn slot(&self, var: VarId) -> Slot {
        self.spans[var.index()].first as usize
    }

    /// Every reversible word, by slot.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        self.memory.words()
    }

    /// The first of [`Store::words`], which hold the domains of the model's variables.
    #[inline(always)]
    pub fn domain_words(&self) -> &[u64] {
        &self.words()[..self.owners.len()]
    }

    /// Writes a word that a propagator allocated for itself.
    #[inline(always)]
    pub fn set_word(&mut self, slot: Slot, word: u64) {
        self.memory.set(slot, word);
    }

    /// Writes adjacent words that a propagator allocated for itself.
    #[inline(always)]
    pub fn set_words(&mut self, first: Slot, words: &[u64]) {
        self.memory.set_all(first, words);
    }

    /// The value indexes that a variable has left.
    #[inline(always)]
    pub fn domain(&self, var: VarId) -> &[u64] {
        let Span { first, words } = self.spans[var.index()];
        &self.words()[first as usize..][..words as usize]
    }

    /// How many values a variable has left.
    #[inline(always)]
    pub fn size(&self, var: VarId) -> usize {
        match self.spans[var.index()] {
            Span { first, words: 1 } => self.words()[first as usize].count_ones() as usize,
            Span { first, words } => self.words()[(first + words) as usize] as usize,
        }
    }

    /// Whether a variable has one value left.
    #[inline(always)]
    pub fn is_fixed(&self, var: VarId) -> bool {
        match self.spans[var.index()] {
            Span { first, words: 1 } => is_single(self.words()[first as usize]),
            _ => self.size(var) == 1,
        }
    }

    /// Whether a variable still has this value index.
    #[inline(always)]
    pub fn contains(&self, var: VarId, index: usize) -> bool {
        bits::contains(self.domain(var), index)
    }

    /// The least value index that a variable has left.
    #[inline(always)]
    pub fn min(&self, var: VarId) -> usize {
        bits::first(self.domain(var)).unwrap_or(0)
    }

    /// The greatest value index that a variable has left.
    #[inline(always)]
    pub fn max(&self, var: VarId) -> usize {
        bits::last(self.domain(var)).unwrap_or(0)
    }

    /// The value of a model's variable that is fixed; else its least.
    #[inline(always)]
    pub fn value(&self, var: VarId) -> Value {
        self.universe(var).values()[self.min(var)]
    }

    /// Replaces a domain of one word, which is at `slot`, by a strict subset that is not empty.
    #[inline(always)]
    pub fn shrink_word(&mut self, var: VarId, slot: Slot, left: u64) {
        self.memory.set(slot, left);
        self.narrowed(var, is_single(left));
    }

    /// Keeps the values that `keep(at, word)` has, for each word of the domain that is not zero.
    #[inline(always)]
    pub fn retain(
        &mut self,
        var: VarId,
        mut keep: impl FnMut(usize, u64) -> u64,
    ) -> Result<(), Halt> {
        let Span { first, words } = self.spans[var.index()];
        let (first, words) = (first as usize, words as usize);
        let (before, mut lost) = (self.size(var), 0);
        for at in 0..words {
            let old = self.words()[first + at];
            if old != 0 {
                let new = old & keep(at, old);
                lost += (old ^ new).count_ones() as usize;
                self.memory.set(first + at, new);
            }
        }
        if lost == before {
            return Err(Halt::Wipeout);
        }
        if lost > 0 {
            if words > 1 {
                self.memory.set(first + words, (before - lost) as u64);
                self.meter.count(words / 4);
            }
            self.narrowed(var, before - lost == 1);
        }
        Ok(())
    }

    /// Keeps the values whose index passes the test.
    #[inline(always)]
    pub fn retain_each(
        &mut self,
        var: VarId,
        mut keep: impl FnMut(usize) -> bool,
    ) -> Result<(), Halt> {
        self.meter.count(self.size(var));
        self.retain(var, |at, word| {
            bits::Ones(word).fold(0, |kept, bit| kept | u64::from(keep(at * 64 + bit)) << bit)
        })
    }

    /// Keeps the values that are in the set.
    #[inline(always)]
    pub fn intersect(&mut self, var: VarId, set: &[u64]) -> Result<(), Halt> {
        self.retain(var, |at, _| set[at])
    }

    /// Keeps the value indexes from `start` up to, but without, `end`.
    #[inline(always)]
    pub fn keep_range(&mut self, var: VarId, start: usize, end: usize) -> Result<(), Halt> {
        let below = |limit: usize, at: usize| bits::low(limit.saturating_sub(at * 64));
        self.retain(var, |at, _| below(end, at) & !below(start, at))
    }

    /// Keeps one value.
    #[inline(always)]
    pub fn assign(&mut self, var: VarId, index: usize) -> Result<(), Halt> {
        self.retain(var, |at, _| u64::from(at == index / 64) << (index % 64))
    }

    /// Deletes one value.
    #[inline(always)]
    pub fn remove(&mut self, var: VarId, index: usize) -> Result<(), Halt> {
        self.retain(var, |at, _| !(u64::from(at == index / 64) << (index % 64)))
    }

    #[inline(always)]
    fn narrowed(&mut self, var: VarId, fixed: bool) {
        // The watchers of `Fixed` include those of `Narrowed`, and have the next signal.
        self.wake(Event::Narrowed(var).signal() + usize::from(fixed));
    }

    #[inline(always)]
    pub(crate) fn wake(&mut self, signal: usize) {
        self.queue.wake(signal, &self.memory.words()[self.awake..]);
    }

    /// Opens a level. The state must be at a fixpoint, since the queue is not saved.
    #[inline]
    pub fn push_level(&mut self) {
        self.memory.push_level();
        self.arena.push_level();
    }

    /// Undoes every change since the matching [`Store::push_level`].
    #[inline]
    pub fn pop_level(&mut self) {
        self.queue.clear();
        self.memory.pop_level();
        self.arena.pop_level();
    }

    /// Appends the model's variables whose domain may differ from the last call, with repeats.
    /// Returns false, for "any of them", while the state is so small that it keeps no log.
    pub fn take_changed(&mut self, changed: &mut Vec<VarId>) -> bool {
        let written = self.memory.take_written();
        written
            .map(|slots| changed.extend(slots.filter_map(|slot| self.owners.get(slot))))
            .is_some()
    }
}

#[inline(always)]
fn is_single(word: u64) -> bool {
    word & word.wrapping_sub(1) == 0
}
