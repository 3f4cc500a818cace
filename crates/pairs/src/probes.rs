//! Probes on a network that is all links, with domains of one word.
//!
//! Nothing else can propagate there, so a probe runs on a copy of the domains, with no engine and
//! no trail. The matrices are copied too, so that a variable filters eight others at a time.
//! A costly probe is remembered, and the next pass starts it from there, as SAC-SDS does.

use std::cmp::Reverse;

use relsieve_kernel::Store;
use relsieve_kernel::bits::Ones;
use relsieve_model::VarId;
use rustc_hash::FxHashMap;

use crate::matrices::{LANES, Matrices};

/// Up to eight links of a variable. Lanes that are left over repeat the last.
struct Block {
    targets: [u32; LANES],
    /// While the variable has more values than this, the block deletes nothing.
    most_conflicts: u32,
    /// For each of its values, the partners in each target.
    rows: Vec<[u64; LANES]>,
}

pub struct Probes {
    /// For each variable, by falling `most_conflicts`. `None` until needed, and once out of date.
    blocks: Vec<Option<Vec<Block>>>,
    /// The domains at the last update, and under the last probe.
    root: Vec<u64>,
    domains: Vec<u64>,
    /// Each variable that the last probe narrowed, as often as it had to be queued.
    queue: Vec<u32>,
    queued: usize,
    is_pending: Vec<bool>,
    /// The effort at the last update.
    updated: u64,
    /// For this pass and the one before: the domains that each costly probe left, and each
    /// variable's values that lost a partner.
    closures: [FxHashMap<(VarId, usize), Vec<u64>>; 2],
    bereft: [Vec<u64>; 2],
    most_closures: usize,
}

impl Probes {
    /// Probes that may remember `bytes` of closures. [`Probes::start_pass`] must follow.
    pub fn new(variables: usize, bytes: usize) -> Self {
        let zeros = || vec![0; variables];
        Self {
            blocks: (0..variables).map(|_| None).collect(),
            root: zeros(),
            domains: zeros(),
            queue: Vec::new(),
            queued: 0,
            is_pending: vec![false; variables],
            updated: 0,
            closures: Default::default(),
            bereft: [zeros(), zeros()],
            most_closures: bytes / (8 * variables + 64),
        }
    }

    /// Begins a pass over the values, from the store's present state.
    pub fn start_pass(&mut self, store: &Store, matrices: &mut Matrices) {
        self.closures[1] = std::mem::take(&mut self.closures[0]);
        self.bereft[1] = std::mem::replace(&mut self.bereft[0], vec![0; self.root.len()]);
        self.update(store, matrices);
    }

    /// Whether the work since the last update repays another. Until then, probes only find less.
    pub fn is_due(&self, store: &Store) -> bool {
        store.meter.effort() - self.updated >= self.root.len() as u64
    }

    /// Catches up with the values and pairs that have been deleted.
    pub fn update(&mut self, store: &Store, matrices: &mut Matrices) {
        self.updated = store.meter.effort();
        for var in store.variables() {
            let (at, bereft) = (var.index(), matrices.take_bereft(var));
            self.root[at] = store.domain(var)[0];
            self.bereft[0][at] |= bereft;
            self.blocks[at].take_if(|_| bereft != 0);
        }
        self.domains.copy_from_slice(&self.root);
    }

    /// The values that the last probe left.
    #[inline(always)]
    pub fn domain(&self, var: VarId) -> u64 {
        self.domains[var.index()]
    }

    /// The variables that the last probe narrowed, with repeats.
    #[inline(always)]
    pub fn narrowed(&self) -> impl Iterator<Item = VarId> {
        self.queue[..self.queued].iter().map(|&var| VarId(var))
    }

    /// Sets up a probe, and returns the part of the queue that is pending. `None` for a wipe-out.
    #[inline(always)]
    fn start(&mut self, var: VarId, value: usize) -> Option<(usize, usize)> {
        let Self { root, domains, queue, is_pending, bereft, .. } = self;
        for &var in &queue[..std::mem::take(&mut self.queued)] {
            (domains[var as usize], is_pending[var as usize]) = (root[var as usize], false);
        }
        queue.resize(queue.len().max(root.len()), 0);
        let Some(closure) = self.closures[1].remove(&(var, value)) else {
            (queue[0], domains[var.index()]) = (var.0, 1 << value);
            return Some((0, 1));
        };
        if closure.iter().zip(&*root).any(|(left, root)| left & root == 0) {
            return None;
        }
        // Those that still support what they did go first, and count as done.
        let (mut head, mut tail) = (0, 0);
        for (at, &left) in closure.iter().enumerate().filter(|&(at, left)| root[at] & !left != 0) {
            domains[at] = left & root[at];
            is_pending[at] = left & (!root[at] | bereft[0][at] | bereft[1][at]) != 0;
            queue[tail] = at as u32;
            if !is_pending[at] {
                queue.swap(head, tail);
                head += 1;
            }
            tail += 1;
        }
        Some((head, tail))
    }

    /// Whether assigning a value and enforcing arc consistency wipes nothing out.
    #[inline(always)]
    pub fn survives(
        &mut self,
        store: &mut Store,
        matrices: &Matrices,
        var: VarId,
        value: usize,
    ) -> bool {
        let Some((first, mut tail)) = self.start(var, value) else { return false };
        let Self { blocks, domains, queue, is_pending, .. } = self;
        let (mut head, mut is_wiped_out, mut effort) = (first, false, 0);
        while head < tail && !is_wiped_out {
            let from = queue[head] as usize;
            (head, is_pending[from]) = (head + 1, false);
            let values = domains[from];
            let own =
                blocks[from].get_or_insert_with(|| lay_out(store, matrices, VarId(from as u32)));
            if queue.len() <= tail + LANES * own.len() {
                queue.resize(2 * (tail + LANES * own.len()), 0);
            }
            for block in own.iter().take_while(|block| values.count_ones() <= block.most_conflicts)
            {
                let mut allowed = [0; LANES];
                for value in Ones(values) {
                    let row = &block.rows[value];
                    (0..LANES).for_each(|lane| allowed[lane] |= row[lane]);
                }
                let loses =
                    |lane: usize| domains[block.targets[lane] as usize] & !allowed[lane] != 0;
                let losers =
                    (0..LANES).fold(0, |losers, lane| losers | u64::from(loses(lane)) << lane);
                for lane in Ones(losers).map(|lane| lane % LANES) {
                    let to = block.targets[lane] as usize;
                    domains[to] &= allowed[lane];
                    is_wiped_out |= domains[to] == 0;
                    queue[tail] = to as u32;
                    tail += usize::from(!std::mem::replace(&mut is_pending[to], true));
                }
                effort += 8;
            }
        }
        self.queued = tail;
        store.meter.count(effort);
        store.meter.work.probes += 1;
        store.meter.work.revisions += (head - first) as u64;
        // A copy takes time for every variable, so it suits a probe that reached many.
        let has_room = self.closures.iter().map(FxHashMap::len).sum::<usize>() < self.most_closures;
        if !is_wiped_out && 8 * tail >= self.root.len() && has_room {
            self.closures[0].insert((var, value), self.domains.clone());
        }
        !is_wiped_out
    }
}

fn lay_out(store: &Store, matrices: &Matrices, var: VarId) -> Vec<Block> {
    // Every value that is left is a partner of a fixed variable's.
    let open = matrices.from(var).iter().filter(|matrix| !store.is_fixed(matrix.to));
    let mut links: Vec<_> = open.copied().collect();
    links.sort_by_key(|&matrix| Reverse(matrices.most_conflicts(matrix)));
    let block = |links: &[_]| {
        let lanes: [_; LANES] = std::array::from_fn(|lane| links[lane.min(links.len() - 1)]);
        let rows = lanes.map(|matrix| matrices.narrow_rows(matrix));
        Block {
            targets: lanes.map(|matrix| matrix.to.0),
            most_conflicts: matrices.most_conflicts(lanes[0]) as u32,
            rows: (0..store.universe(var).len())
                .map(|value| rows.map(|rows| rows[value]))
                .collect(),
        }
    };
    links.chunks(LANES).map(block).collect()
}
