//! Domains of one word: a variable filters all its neighbours at once, eight to a vector.

use relsieve_kernel::bits::Ones;
use relsieve_kernel::{Builder, Halt, Priority, Progress, Propagator, Revision, Slot, Store};
use relsieve_model::{ConstraintId, VarId};

use super::{Direction, event};

const LANES: usize = 8;

/// For one value, its supports in each of a block's neighbours.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Supports([u64; LANES]);

/// Some neighbours of a variable. Lanes that are left over support everything.
struct Block {
    slots: [u32; LANES],
    vars: [VarId; LANES],
    blame: [ConstraintId; LANES],
    /// The greatest threshold of its directions.
    threshold: u32,
    /// Where the supports of the variable's first value are.
    supports: usize,
}

struct Star {
    slot: Slot,
    /// In order of falling threshold.
    blocks: std::ops::Range<usize>,
}

#[derive(Default)]
struct Stars {
    stars: Vec<Star>,
    blocks: Vec<Block>,
    supports: Vec<Supports>,
    culprit: Option<ConstraintId>,
}

pub fn post(builder: &mut Builder, mut directions: Vec<Direction>) {
    directions.sort_by_key(|direction| (direction.from, std::cmp::Reverse(direction.threshold)));
    let (store, mut all, mut events) = (builder.store(), Stars::default(), Vec::new());
    for star in directions.chunk_by(|a, b| a.from == b.from) {
        let (from, first_block) = (star[0].from, all.blocks.len());
        for lanes in star.chunks(LANES) {
            let lane = |at: usize| &lanes[at.min(lanes.len() - 1)];
            all.blocks.push(Block {
                slots: std::array::from_fn(|at| store.slot(lane(at).to) as u32),
                vars: std::array::from_fn(|at| lane(at).to),
                blame: std::array::from_fn(|at| lane(at).blame),
                threshold: lanes[0].threshold as u32,
                supports: all.supports.len(),
            });
            all.supports.extend((0..store.size(from)).map(|value| {
                Supports(std::array::from_fn(|at| {
                    lanes.get(at).map_or(!0, |l| l.forward.words[value])
                }))
            }));
        }
        all.stars.push(Star { slot: store.slot(from), blocks: first_block..all.blocks.len() });
        events.push(event(from, star[0].threshold));
    }
    let handle = builder.add(all);
    for (star, event) in events.into_iter().enumerate() {
        builder.watch(handle.unit(star), Priority::CHEAP, [event]);
    }
}

impl Propagator for Stars {
    #[inline(always)]
    fn revise(&mut self, star: usize, store: &mut Store) -> Revision {
        let star = &self.stars[star];
        let values = store.words()[star.slot];
        let size = values.count_ones();
        for block in &self.blocks[star.blocks.clone()] {
            if size > block.threshold {
                break;
            }
            store.meter.count(4 + size as usize / 2);
            let mut allowed = [0; LANES];
            for value in Ones(values) {
                let supports = &self.supports[block.supports + value].0;
                (0..LANES).for_each(|lane| allowed[lane] |= supports[lane]);
            }
            let words = store.words();
            let loses = |lane: usize| words[block.slots[lane] as usize] & !allowed[lane] != 0;
            let losers = (0..LANES).fold(0, |losers, lane| losers | u64::from(loses(lane)) << lane);
            for lane in Ones(losers).map(|lane| lane % LANES) {
                let slot = block.slots[lane] as usize;
                let left = store.words()[slot] & allowed[lane];
                if left == 0 {
                    self.culprit = Some(block.blame[lane]);
                    return Err(Halt::Wipeout);
                }
                store.shrink_word(block.vars[lane], slot, left);
            }
        }
        Ok(Progress::Stable)
    }

    /// Only after a wipe-out: explanations use a unit for each direction instead.
    fn blame(&self, _: usize) -> &[ConstraintId] {
        self.culprit.as_slice()
    }
}
