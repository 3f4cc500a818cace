//! Path consistency: a pair of values stays while each third variable has a *witness*, a value that
//! is allowed with both. An instance is that third variable, the *middle* of all paths through it.

use std::cmp::Reverse;
use std::sync::Arc;

use relsieve_ac::Network;
use relsieve_kernel::bits::{self, Ones};
use relsieve_kernel::{Halt, Priority, Progress, Propagator, Reversible, Revision, Store};
use relsieve_model::{ConstraintId, VarId};

use crate::matrices::{LANES, Matrices, Matrix, domain};
use crate::tables::{Losers, Shared};

const NONE: u32 = u32::MAX;

/// An unfixed variable that is linked to the middle.
#[derive(Clone, Copy)]
struct End {
    /// From it to the middle.
    inward: Matrix,
    /// The most values of the middle that one of its values rules out.
    conflicts: usize,
    /// Some values of the middle that none of its values rules out.
    free: u64,
    has_changed: bool,
}

struct Paths {
    shared: Arc<Shared>,
    /// For each middle, its size and the time at its last revision.
    sizes: Reversible,
    revised: Vec<u64>,
    /// For each variable, an earlier one whose values match its own one to one, or else itself.
    twins: Vec<VarId>,
    ends: Vec<End>,
    /// Where each variable stands in `ends`.
    places: Vec<u32>,
    /// The value, the word and the bits of each set of pairs that has no witness.
    lost: Vec<(usize, usize, u64)>,
    unreached: Vec<u64>,
}

/// Adds path consistency. Where the level adds no table, that is on triangles of links only.
pub fn post(network: &mut Network, shared: &Arc<Shared>) {
    let builder = &mut network.builder;
    let variables = builder.store().variables().len();
    let paths = Paths {
        shared: shared.clone(),
        sizes: builder.reversible(vec![0; variables]),
        revised: vec![0; variables],
        twins: twins(&shared.lock(builder.store()).matrices, builder.store()),
        ends: Vec::new(),
        places: vec![NONE; variables],
        lost: Vec::new(),
        unreached: Vec::new(),
    };
    let handle = builder.add(paths);
    for var in shared.linkable(builder.store()) {
        let events = shared.lock(builder.store()).matrices.events(var);
        builder.watch(handle.instance(var.index()), Priority::combination(3), events);
    }
}

fn twins(matrices: &Matrices, store: &Store) -> Vec<VarId> {
    let is_function = |matrix| matrices.partner_counts(store, matrix).all(|count| count <= 1);
    let mut twins: Vec<_> = store.variables().collect();
    for link in
        matrices.links().filter(|&link| is_function(link) && is_function(matrices.transposed(link)))
    {
        twins[link.from.max(link.to).index()] = link.from.min(link.to);
    }
    twins
}

impl Propagator for Paths {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let middle = VarId(instance as u32);
        // Arc consistency has made its one value a witness of every pair.
        if store.is_fixed(middle) {
            return Ok(Progress::Entailed);
        }
        let shared = self.shared.clone();
        let matrices = &mut shared.lock(store).matrices;
        let result = match shared.is_narrow {
            true => self.through::<true>(middle, matrices, store),
            false => self.through::<false>(middle, matrices, store),
        };
        self.ends.iter().for_each(|end| self.places[end.inward.from.index()] = NONE);
        result.map(|()| Progress::Stable)
    }

    /// It deletes pairs only, so a wipe-out is never its own.
    fn blame(&self, _: usize) -> &[ConstraintId] {
        &[]
    }
}

impl Paths {
    #[inline(always)]
    fn through<const NARROW: bool>(
        &mut self,
        middle: VarId,
        matrices: &mut Matrices,
        store: &mut Store,
    ) -> Result<(), Halt> {
        self.list_ends::<NARROW>(middle, matrices, store);
        let size = store.size(middle);
        for at in 0..self.ends.len() {
            let x = self.ends[at];
            // Between them, two values must rule out the whole middle.
            let later = self.ends[at + 1..].partition_point(|y| x.conflicts + y.conflicts >= size);
            if later == 0 {
                break;
            }
            let (var, others) = (x.inward.from, at + 1..at + 1 + later);
            let may_lose = |y: &End| (x.has_changed | y.has_changed) & (x.free & y.free == 0);
            store.meter.spend(later)?;
            if self.shared.losers == Losers::Posted {
                for link in 0..matrices.from(var).len() {
                    let direct = matrices.from(var)[link];
                    let place = self.places[direct.to.index()] as usize;
                    if others.contains(&place) && may_lose(&self.ends[place]) {
                        self.filter::<NARROW>(
                            [x, self.ends[place]],
                            Some(direct),
                            matrices,
                            store,
                        )?;
                    }
                }
            } else {
                for place in others {
                    let y = self.ends[place];
                    if may_lose(&y) && !self.is_mirrored([var, middle, y.inward.from]) {
                        let direct = matrices.between(var, y.inward.from);
                        self.filter::<NARROW>([x, y], direct, matrices, store)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the same path with a twin in place of one variable does its work. The paths that
    /// have both twins give the two the same links.
    #[inline(always)]
    fn is_mirrored(&self, path: [VarId; 3]) -> bool {
        let [a, b, c] = path.map(|var| self.twins[var.index()]);
        let has_both = |own: VarId, twin: VarId| own != twin && path.contains(&twin);
        [a, b, c] != path && !(has_both(path[0], a) || has_both(path[1], b) || has_both(path[2], c))
    }

    /// Lists the ends by falling number of conflicts.
    #[inline(always)]
    fn list_ends<const NARROW: bool>(
        &mut self,
        middle: VarId,
        matrices: &Matrices,
        store: &mut Store,
    ) {
        let size = store.size(middle);
        let has_shrunk = store.read(self.sizes)[middle.index()] != size as u64;
        store.write(self.sizes, middle.index(), &[size as u64]);
        let since = std::mem::replace(&mut self.revised[middle.index()], matrices.now());
        let (values, mut effort) = (domain::<NARROW>(store, middle), 0);
        self.ends.clear();
        for &outward in matrices.from(middle).iter().filter(|matrix| !store.is_fixed(matrix.to)) {
            let (inward, mut fewest, mut free) = (matrices.transposed(outward), size, values[0]);
            for (at, &word) in domain::<NARROW>(store, inward.from).iter().enumerate() {
                for bit in Ones(word) {
                    let row = matrices.row::<NARROW>(inward, 64 * at + bit);
                    let partners = row.iter().zip(values).map(|(a, b)| (a & b).count_ones());
                    fewest = fewest.min(partners.sum::<u32>() as usize);
                    free &= row[0];
                    effort += row.len();
                }
            }
            let has_changed = has_shrunk || matrices.has_changed(inward, since);
            if fewest < size {
                self.ends.push(End { inward, conflicts: size - fewest, free, has_changed });
            }
        }
        store.meter.count(effort);
        self.ends.sort_unstable_by_key(|end| (Reverse(end.conflicts), end.inward.from));
        for (end, place) in self.ends.iter().zip(0..) {
            self.places[end.inward.from.index()] = place;
        }
    }

    /// Deletes the pairs of two ends that have no witness. `direct` is their link, if they have one.
    #[inline(always)]
    fn filter<const NARROW: bool>(
        &mut self,
        [x, y]: [End; 2],
        direct: Option<Matrix>,
        matrices: &mut Matrices,
        store: &mut Store,
    ) -> Result<(), Halt> {
        let path = [x.inward, matrices.transposed(y.inward)];
        self.lost.clear();
        if NARROW {
            self.find_lost_in_lanes(path, direct, matrices, store);
        } else {
            self.find_lost(path, direct, matrices, store);
        }
        store.meter.spend(8 + store.size(path[0].from) * store.domain(path[1].to).len())?;
        if self.lost.is_empty() {
            return Ok(());
        }
        let direct = direct.map_or_else(|| matrices.link(store, path[0].from, path[1].to), Ok)?;
        self.lost.iter().for_each(|&(value, at, lost)| matrices.delete(direct, value, at, lost));
        matrices.announce(store, direct)
    }

    #[inline(always)]
    fn find_lost(
        &mut self,
        [inward, outward]: [Matrix; 2],
        direct: Option<Matrix>,
        matrices: &Matrices,
        store: &Store,
    ) {
        let (middle, unreached) = (store.domain(inward.to), &mut self.unreached);
        'values: for value in bits::members(store.domain(inward.from)) {
            store.domain(outward.to).clone_into(unreached);
            if let Some(direct) = direct {
                let partners = matrices.row::<false>(direct, value);
                unreached.iter_mut().zip(partners).for_each(|(word, partners)| *word &= partners);
            }
            for (at, (row, left)) in
                matrices.row::<false>(inward, value).iter().zip(middle).enumerate()
            {
                for bit in Ones(row & left) {
                    bits::subtract(unreached, matrices.row::<false>(outward, 64 * at + bit));
                    if bits::first(unreached).is_none() {
                        continue 'values;
                    }
                }
            }
            let lost = unreached.iter().enumerate().filter(|&(_, &word)| word != 0);
            self.lost.extend(lost.map(|(at, &word)| (value, at, word)));
        }
    }

    /// As [`Paths::find_lost`] on domains of one word, for eight values at a time.
    #[inline(always)]
    fn find_lost_in_lanes(
        &mut self,
        [inward, outward]: [Matrix; 2],
        direct: Option<Matrix>,
        matrices: &Matrices,
        store: &Store,
    ) {
        let lanes = |matrix, first: usize| -> [u64; LANES] {
            *matrices.narrow_rows(matrix)[first..].first_chunk().expect("rows come in whole lanes")
        };
        let [mut values, middle, targets] =
            [inward.from, inward.to, outward.to].map(|var| store.domain(var)[0]);
        let onward = matrices.narrow_rows(outward);
        while values != 0 {
            let first = values.trailing_zeros() as usize / LANES * LANES;
            let rows = lanes(inward, first);
            let mut unreached = direct.map_or([!0; LANES], |direct| lanes(direct, first));
            for (lane, word) in unreached.iter_mut().enumerate() {
                *word &= if values >> first & 1 << lane != 0 { targets } else { 0 };
            }
            values &= !(bits::low(LANES) << first);
            // From both ends inwards: under an order or a distance, those reach the most.
            let mut witnesses = middle;
            let is_lost = loop {
                for witness in [witnesses.trailing_zeros(), witnesses.ilog2()] {
                    let (bit, reached) = (1 << witness, onward[witness as usize]);
                    for lane in 0..LANES {
                        unreached[lane] &= if rows[lane] & bit != 0 { !reached } else { !0 };
                    }
                    witnesses &= !bit;
                }
                let any = unreached.iter().fold(0, |any, word| any | word) != 0;
                if !any || witnesses == 0 {
                    break any;
                }
            };
            if is_lost {
                let lost = (first..).zip(unreached).filter(|&(_, word)| word != 0);
                self.lost.extend(lost.map(|(value, word)| (value, 0, word)));
            }
        }
    }
}
