//! The allowed pairs of values of linked variables, as bit matrices that a backtrack restores.

use std::sync::Arc;

use relsieve_ac::{Network, Table, Tuples};
use relsieve_kernel::bits::{self, Ones};
use relsieve_kernel::{BuildError, Event, Halt, RowsId, Store};
use relsieve_model::VarId;
use rustc_hash::FxHashMap;

use crate::links::Links;
use crate::trail::Trail;

/// A matrix has a multiple of this many rows, so that vectors can read it.
pub const LANES: usize = 8;
/// What a link takes beside its rows, in words.
const LINK_WORDS: usize = 16;

/// One direction of a link: for each value of `from`, a row with its partners in `to`.
/// Rows keep the bits of values that are gone, so a reader masks them with the domain.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub from: VarId,
    pub to: VarId,
    /// The words of one row.
    width: u32,
    /// Its place among the matrices. Those of link `k` are `2k` and `2k + 1`.
    number: u32,
    /// Where its first row is. The word before holds [`Matrices::most_conflicts`].
    start: usize,
}

impl Matrix {
    /// The number of its link.
    #[inline(always)]
    pub fn link(self) -> usize {
        self.number as usize / 2
    }

    /// Where the row of a value is. `NARROW` promises that every domain is one word.
    #[inline(always)]
    fn address<const NARROW: bool>(self, value: usize) -> usize {
        self.start + value * if NARROW { 1 } else { self.width as usize }
    }
}

/// A variable's domain. `NARROW` promises that it is one word, so that loops over it vanish.
#[inline(always)]
pub fn domain<const NARROW: bool>(store: &Store, var: VarId) -> &[u64] {
    if NARROW { &store.domain(var)[..1] } else { store.domain(var) }
}

/// The matrices of all links. Two variables with no link allow every pair.
pub struct Matrices {
    trail: Trail,
    matrices: Vec<Matrix>,
    /// For each variable, the matrices from it.
    outgoing: Vec<Vec<Matrix>>,
    numbers: FxHashMap<[VarId; 2], u32>,
    /// For each variable, what wakes those that watch its links.
    signals: Vec<RowsId>,
    /// For each link, the `clock` when it last lost a pair. A backtrack leaves both alone.
    changed: Vec<u64>,
    clock: u64,
    /// For each variable, its values, modulo 64, that have lost a partner since they were taken.
    bereft: Vec<u64>,
}

impl Matrices {
    /// The matrices of these links, in their order. Later links may take `1 / share` of the budget.
    pub fn new(network: &mut Network, links: &Links, share: usize) -> Result<Self, BuildError> {
        let (mut words, mut laid_out) = (Vec::new(), Vec::new());
        // Constraints of one rule and domains share their tuples, and so one conversion.
        let mut known = FxHashMap::<(*const Tuples, bool), Vec<u64>>::default();
        for (&ends, ids) in &links.0 {
            let (sizes, start) = (ends.map(|var| network.builder.store().size(var)), words.len());
            // The second copy is for `known`.
            if !network.builder.reserve(8 * (2 * link_words(sizes) + LINK_WORDS)) {
                return Err(BuildError::Constraint(ids[0]));
            }
            laid_out.push(allow_all(&mut words, ends, sizes, laid_out.len()));
            for &id in ids {
                let Table { vars, tuples } = network.tabulate(id)?;
                let key = (Arc::as_ptr(&tuples), vars.first() != Some(&ends[0]));
                let own = known.entry(key).or_insert_with(|| to_bits(&tuples, key.1, sizes));
                words[start..].iter_mut().zip(own).for_each(|(word, own)| *word &= *own);
                network.builder.meter().spend(link_words(sizes))?;
            }
        }
        let builder = &mut network.builder;
        let (variables, budget) = (builder.store().variables(), builder.free_bytes() / share);
        let mut all = Self {
            trail: Trail::new(builder, words, budget),
            matrices: Vec::new(),
            outgoing: vec![Vec::new(); variables.len()],
            numbers: FxHashMap::default(),
            bereft: vec![0; variables.len()],
            signals: variables.map(|_| builder.rows(0)).collect(),
            changed: Vec::new(),
            clock: 0,
        };
        for link in laid_out {
            all.register(link);
            all.count_conflicts(builder.store(), link[0]);
        }
        Ok(all)
    }

    fn register(&mut self, link: [Matrix; 2]) {
        for matrix in link {
            self.matrices.push(matrix);
            self.outgoing[matrix.from.index()].push(matrix);
            self.numbers.insert([matrix.from, matrix.to], matrix.number);
        }
        self.changed.push(0);
    }

    /// Catches up with the store, as [`Trail::rewind`] does, and drops the links that were undone.
    #[inline(always)]
    pub fn rewind(&mut self, store: &Store) {
        self.trail.rewind(store);
        while let Some(last) = self.matrices.pop_if(|last| last.start >= self.trail.words().len()) {
            self.outgoing[last.from.index()].pop();
            self.numbers.remove(&[last.from, last.to]);
            self.changed.truncate(last.link());
        }
    }

    /// One matrix of each link.
    pub fn links(&self) -> impl Iterator<Item = Matrix> {
        self.matrices.iter().copied().step_by(2)
    }

    /// The matrices from a variable.
    #[inline(always)]
    pub fn from(&self, var: VarId) -> &[Matrix] {
        &self.outgoing[var.index()]
    }

    /// The matrix from `x` to `y`, if they are linked.
    #[inline(always)]
    pub fn between(&self, x: VarId, y: VarId) -> Option<Matrix> {
        self.numbers.get(&[x, y]).map(|&number| self.matrices[number as usize])
    }

    /// The matrix from `x` to `y`. If there is none, it adds one that allows everything.
    pub fn link(&mut self, store: &Store, x: VarId, y: VarId) -> Result<Matrix, Halt> {
        if let Some(matrix) = self.between(x, y) {
            return Ok(matrix);
        }
        let sizes = [x, y].map(|var| store.universe(var).len());
        let words = self.trail.grow(link_words(sizes) + LINK_WORDS)?;
        let link = allow_all(words, [x, y], sizes, self.changed.len());
        // So that the budget counts what the link takes elsewhere.
        words.extend([0; LINK_WORDS]);
        self.register(link);
        Ok(link[0])
    }

    /// The other direction of the same link.
    #[inline(always)]
    pub fn transposed(&self, matrix: Matrix) -> Matrix {
        self.matrices[matrix.number as usize ^ 1]
    }

    /// The partners of a value.
    #[inline(always)]
    pub fn row<const NARROW: bool>(&self, matrix: Matrix, value: usize) -> &[u64] {
        let width = if NARROW { 1 } else { matrix.width as usize };
        &self.trail.words()[matrix.address::<NARROW>(value)..][..width]
    }

    /// The rows of a matrix into a domain of one word, and whatever lies behind them.
    #[inline(always)]
    pub fn narrow_rows(&self, matrix: Matrix) -> &[u64] {
        &self.trail.words()[matrix.start..]
    }

    /// While `from` has more values than this, each value of `to` has a partner among them.
    #[inline(always)]
    pub fn most_conflicts(&self, matrix: Matrix) -> usize {
        self.trail.words()[matrix.start - 1] as usize
    }

    /// Each allowed pair of remaining values, in order.
    pub fn pairs(&self, store: &Store, matrix: Matrix) -> impl Iterator<Item = [usize; 2]> {
        bits::members(store.domain(matrix.from)).flat_map(move |a| {
            let partners = bits::members(self.row::<false>(matrix, a));
            partners.filter(move |&b| store.contains(matrix.to, b)).map(move |b| [a, b])
        })
    }

    /// How many partners each remaining value has left.
    #[inline(always)]
    pub fn partner_counts(&self, store: &Store, matrix: Matrix) -> impl Iterator<Item = usize> {
        let left = store.domain(matrix.to);
        bits::members(store.domain(matrix.from)).map(move |value| {
            let words = self.row::<false>(matrix, value).iter().zip(left);
            words.map(|(row, left)| (row & left).count_ones() as usize).sum()
        })
    }

    /// Deletes the pairs of a value with those of `lost`, which is word `at` of the other domain.
    /// [`Matrices::announce`] must follow.
    #[inline(always)]
    pub fn delete(&mut self, matrix: Matrix, value: usize, at: usize, lost: u64) {
        self.trail.clear(matrix.address::<false>(value) + at, lost);
        self.bereft[matrix.from.index()] |= 1 << (value % 64);
        self.bereft[matrix.to.index()] |= lost;
        let back = self.transposed(matrix);
        for bit in Ones(lost) {
            self.trail.clear(back.address::<false>(64 * at + bit) + value / 64, 1 << (value % 64));
        }
    }

    /// The values of a domain of one word that may have lost a partner since the last call.
    pub fn take_bereft(&mut self, var: VarId) -> u64 {
        std::mem::take(&mut self.bereft[var.index()])
    }

    /// Makes the deletions so far part of the store's present state, and wakes nothing.
    #[inline(always)]
    pub fn commit(&self, store: &mut Store) -> Result<(), Halt> {
        self.trail.commit(store)
    }

    /// Commits, and wakes those that watch a link that has lost pairs.
    #[inline(always)]
    pub fn announce(&mut self, store: &mut Store, matrix: Matrix) -> Result<(), Halt> {
        self.count_conflicts(store, matrix);
        self.clock += 1;
        self.changed[matrix.link()] = self.clock;
        store.rows_deleted(self.signals[matrix.from.index()]);
        store.rows_deleted(self.signals[matrix.to.index()]);
        self.commit(store)
    }

    #[inline(always)]
    fn count_conflicts(&mut self, store: &Store, matrix: Matrix) {
        for matrix in [matrix, self.transposed(matrix)] {
            let counts = self.partner_counts(store, self.transposed(matrix));
            let fewest = counts.fold(usize::MAX, usize::min);
            self.trail.set(matrix.start - 1, store.size(matrix.from).saturating_sub(fewest) as u64);
        }
    }

    /// The events at which a variable has lost a value, or one of its links a pair.
    pub fn events(&self, var: VarId) -> [Event; 2] {
        [Event::Narrowed(var), Event::RowsDeleted(self.signals[var.index()])]
    }

    /// A time to give [`Matrices::has_changed`] later.
    #[inline(always)]
    pub fn now(&self) -> u64 {
        self.clock
    }

    /// Whether a link may have lost a pair since then.
    #[inline(always)]
    pub fn has_changed(&self, matrix: Matrix, since: u64) -> bool {
        self.changed[matrix.link()] > since
    }
}

/// The words of both matrices between domains of these sizes.
fn link_words([x, y]: [usize; 2]) -> usize {
    2 + x.next_multiple_of(LANES) * y.div_ceil(64) + y.next_multiple_of(LANES) * x.div_ceil(64)
}

/// Appends the two matrices of link `number`, with every pair allowed.
fn allow_all(
    words: &mut Vec<u64>,
    ends: [VarId; 2],
    sizes: [usize; 2],
    number: usize,
) -> [Matrix; 2] {
    [0, 1].map(|side| {
        let row = Vec::from_iter(bits::full(sizes[1 - side]));
        words.push(0);
        let start = words.len();
        (0..sizes[side].next_multiple_of(LANES)).for_each(|_| words.extend_from_slice(&row));
        let (width, number) = (row.len() as u32, (2 * number + side) as u32);
        Matrix { from: ends[side], to: ends[1 - side], width, number, start }
    })
}

/// The words of a link that allows just these rows, whose columns may be in the other order.
fn to_bits(tuples: &Tuples, is_swapped: bool, sizes: [usize; 2]) -> Vec<u64> {
    let mut words = Vec::new();
    let link = allow_all(&mut words, [VarId(0); 2], sizes, 0);
    words.fill(0);
    for row in tuples.rows() {
        let pair = [row[usize::from(is_swapped)], row[usize::from(!is_swapped)]];
        for side in [0, 1] {
            let address = link[side].address::<false>(pair[side] as usize);
            bits::insert(&mut words[address..], pair[1 - side] as usize);
        }
    }
    words
}
