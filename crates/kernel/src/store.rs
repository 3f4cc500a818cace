//! The domains, and the other reversible state of a search.

use relsieve_model::{Domain, Value, VarId};

use crate::memory::{Address, Memory};
use crate::queue::Queue;
use crate::rows::Arena;
use crate::{Event, Halt, Meter, Reversible, RowsId, Tuning, bits};

/// Where a domain's words are. A domain of several words keeps its size in the word after them.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    words: u32,
}

/// One word of a domain, for a propagator that reads it often.
#[derive(Clone, Copy, Debug)]
pub struct DomainWord(u32);

impl DomainWord {
    #[inline(always)]
    pub(crate) fn address(self) -> Address {
        self.0 as usize
    }
}

/// A domain of at most 64 values, which is read and narrowed as one word.
#[derive(Clone, Copy, Debug)]
pub struct SmallDomain {
    var: VarId,
    word: DomainWord,
}

/// All that a backtrack undoes. Domains and tables only shrink, and each change wakes the
/// instances that watch it.
///
/// The model's variables come first. Propagators may add *hidden* ones, on which search never
/// branches. A wipe-out leaves the state unspecified until the next [`Store::restore_state`].
#[derive(Default)]
pub struct Store {
    /// The counters and limits, which a backtrack leaves alone.
    pub meter: Meter,
    tuning: Tuning,
    changes: u64,
    scratch: Vec<u32>,
    pub(crate) memory: Memory,
    pub(crate) arena: Arena,
    pub(crate) queue: Queue,
    /// One bit for each instance that is not entailed.
    pub(crate) awake: Address,
    spans: Vec<Span>,
    universes: Vec<Domain>,
    /// The variable of each word of the model's domains.
    owners: Vec<VarId>,
    /// Those words as of the last [`Store::take_changed`].
    reported: Vec<u64>,
}

impl Store {
    pub(crate) fn new(universes: Vec<Domain>, meter: Meter, tuning: Tuning) -> Self {
        let mut store = Self { meter, tuning, ..Self::default() };
        for universe in &universes {
            let var = store.add_variable(universe.len());
            store.owners.resize(store.memory.words().len(), var);
        }
        Self { universes, ..store }
    }

    pub(crate) fn add_variable(&mut self, size: usize) -> VarId {
        let words = size.div_ceil(64).max(1);
        let first = self.memory.allocate(bits::full(size)).first();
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

    /// [`Store::universe`] for each of the model's variables.
    pub fn universes(&self) -> &[Domain] {
        &self.universes
    }

    /// How often a domain has shrunk. A backtrack leaves it alone, so only a difference means much.
    #[inline(always)]
    pub fn changes(&self) -> u64 {
        self.changes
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

    /// The thresholds at which to change method.
    #[inline(always)]
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self.memory.words()
    }

    /// The first words, which hold the domains of the model's variables.
    #[inline(always)]
    pub(crate) fn model_words(&self) -> &[u64] {
        &self.words()[..self.owners.len()]
    }

    /// The words of a propagator's own.
    #[inline(always)]
    pub fn read(&self, words: Reversible) -> &[u64] {
        &self.words()[words.first()..][..words.len()]
    }

    /// Overwrites some of those words, from the one numbered `at` on.
    #[inline(always)]
    pub fn write(&mut self, words: Reversible, at: usize, new: &[u64]) {
        assert!(at + new.len() <= words.len(), "a propagator writes only its own words");
        self.memory.set_all(words.first() + at, new);
    }

    /// Lends a buffer that all propagators share, so that none needs a large one of its own.
    #[inline(always)]
    pub fn with_scratch<R>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<u32>) -> R) -> R {
        let mut scratch = std::mem::take(&mut self.scratch);
        let result = work(self, &mut scratch);
        self.scratch = scratch;
        result
    }

    /// The word of a domain that has the value indexes from `64 * at` on.
    #[inline(always)]
    pub fn domain_word(&self, var: VarId, at: usize) -> DomainWord {
        let Span { first, words } = self.spans[var.index()];
        assert!(at < words as usize, "the domain has this word");
        DomainWord(first + at as u32)
    }

    /// The value indexes that are left in a word of a domain.
    #[inline(always)]
    pub fn word(&self, word: DomainWord) -> u64 {
        self.words()[word.address()]
    }

    /// A variable's domain, if it is one word.
    pub fn small_domain(&self, var: VarId) -> Option<SmallDomain> {
        let Span { first, words } = self.spans[var.index()];
        (words == 1).then_some(SmallDomain { var, word: DomainWord(first) })
    }

    /// The value indexes that a small domain has left.
    #[inline(always)]
    pub fn small(&self, domain: SmallDomain) -> u64 {
        self.word(domain.word)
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

    /// Keeps the values of a small domain that are in the set.
    #[inline(always)]
    pub fn intersect_small(&mut self, domain: SmallDomain, set: u64) -> Result<(), Halt> {
        let before = self.small(domain);
        match before & set {
            0 => return Err(Halt::Wipeout),
            left if left == before => {}
            left => {
                self.memory.set(domain.word.address(), left);
                self.narrowed(domain.var, is_single(left));
            }
        }
        Ok(())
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

    /// Every deletion of a tuple ends here. A propagator that keeps tuples in a form of its own
    /// calls it on a table of no rows, to wake those that watch them.
    #[inline(always)]
    pub fn rows_deleted(&mut self, rows: RowsId) {
        self.wake(Event::RowsDeleted(rows).signal());
    }

    /// Every deletion of a value ends here.
    #[inline(always)]
    fn narrowed(&mut self, var: VarId, fixed: bool) {
        self.changes += 1;
        // The watchers of `Fixed` include those of `Narrowed`, and have the next signal.
        self.wake(Event::Narrowed(var).signal() + usize::from(fixed));
    }

    #[inline(always)]
    fn wake(&mut self, signal: usize) {
        self.queue.wake(signal, &self.memory.words()[self.awake..]);
    }

    /// Keeps the instance in this place of the queue from waking, until the next backtrack.
    #[inline(always)]
    pub(crate) fn sleep_if(&mut self, condition: bool, place: usize) {
        let address = self.awake + place / 64;
        let awake = self.words()[address] & !(u64::from(condition) << (place % 64));
        self.memory.set(address, awake);
    }

    /// Saves the state. It must be at a fixpoint, since the queue is not saved.
    #[inline]
    pub fn save_state(&mut self) {
        self.memory.save_state(self.tuning.most_words_to_copy);
        self.arena.save_state();
    }

    /// Whether a state has been saved. If not, no change will ever be undone.
    #[inline(always)]
    pub fn can_backtrack(&self) -> bool {
        self.memory.has_saved_state()
    }

    /// Undoes every change since the matching [`Store::save_state`].
    #[inline]
    pub fn restore_state(&mut self) {
        self.queue.clear();
        self.memory.restore_state();
        self.arena.restore_state();
    }

    /// Appends the model's variables whose domain may differ from the last call, with repeats.
    /// Returns false, for "any of them", where it cannot tell.
    #[inline(always)]
    pub fn take_changed(&mut self, changed: &mut Vec<VarId>) -> bool {
        if let Some(written) = self.memory.take_written() {
            changed.extend(written.filter_map(|word| self.owners.get(word)));
            return true;
        }
        // A small state keeps no log, but is quick to compare with a copy.
        let words = &self.memory.words()[..self.owners.len()];
        let has_copy = self.reported.len() == words.len();
        self.reported.resize(words.len(), 0);
        for ((now, before), owners) in
            words.chunks(64).zip(self.reported.chunks(64)).zip(self.owners.chunks(64))
        {
            let mut differing = 0;
            for (at, (now, before)) in now.iter().zip(before).enumerate() {
                differing |= u64::from(now != before) << at;
            }
            for at in bits::Ones(differing) {
                changed.push(owners[at]);
            }
        }
        self.reported.copy_from_slice(words);
        has_copy
    }
}

#[inline(always)]
fn is_single(word: u64) -> bool {
    word & word.wrapping_sub(1) == 0
}
