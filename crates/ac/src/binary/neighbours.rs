//! Domains of one word: a variable filters all its neighbours at once, eight to a vector.

use relsieve_kernel::bits::Ones;
use relsieve_kernel::{Builder, Priority, Progress, Propagator, Revision, SmallDomain, Store};
use relsieve_model::ConstraintId;

use super::{Direction, event};

const LANES: usize = 8;

/// For one value, its supports in each of a block's neighbours.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Supports([u64; LANES]);

/// Some neighbours of a variable. Lanes that are left over support everything.
struct Block {
    domains: [SmallDomain; LANES],
    blame: [ConstraintId; LANES],
    /// The greatest threshold of its directions.
    threshold: u32,
    /// Where the supports of the variable's first value are.
    supports: usize,
}

/// A variable that filters its neighbours.
struct Source {
    domain: SmallDomain,
    /// In order of falling threshold.
    blocks: std::ops::Range<usize>,
}

#[derive(Default)]
struct Neighbours {
    sources: Vec<Source>,
    blocks: Vec<Block>,
    supports: Vec<Supports>,
    culprit: Option<ConstraintId>,
}

pub fn post(builder: &mut Builder, mut directions: Vec<Direction>) {
    directions.sort_by_key(|d| (d.from, d.forward_checks, std::cmp::Reverse(d.threshold)));
    let (store, mut all, mut events) = (builder.store(), Neighbours::default(), Vec::new());
    let small = |var| store.small_domain(var).expect("the matrices are one word wide");
    for arcs in directions.chunk_by(|a, b| (a.from, a.forward_checks) == (b.from, b.forward_checks))
    {
        let (from, first_block) = (arcs[0].from, all.blocks.len());
        for lanes in arcs.chunks(LANES) {
            let lane = |at: usize| &lanes[at.min(lanes.len() - 1)];
            all.blocks.push(Block {
                domains: std::array::from_fn(|at| small(lane(at).to)),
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
        all.sources.push(Source { domain: small(from), blocks: first_block..all.blocks.len() });
        events.push(event(from, arcs[0].threshold));
    }
    let handle = builder.add(all);
    for (source, event) in events.into_iter().enumerate() {
        builder.watch(handle.instance(source), Priority::CHEAP, [event]);
    }
}

impl Propagator for Neighbours {
    #[inline(always)]
    fn revise(&mut self, source: usize, store: &mut Store) -> Revision {
        let source = &self.sources[source];
        let values = store.small(source.domain);
        let size = values.count_ones();
        for block in &self.blocks[source.blocks.clone()] {
            if size > block.threshold {
                break;
            }
            store.meter.count(4 + size as usize / 2);
            let mut allowed = [0; LANES];
            for value in Ones(values) {
                let supports = &self.supports[block.supports + value].0;
                (0..LANES).for_each(|lane| allowed[lane] |= supports[lane]);
            }
            let loses = |lane: usize| store.small(block.domains[lane]) & !allowed[lane] != 0;
            let losers = (0..LANES).fold(0, |losers, lane| losers | u64::from(loses(lane)) << lane);
            for lane in Ones(losers).map(|lane| lane % LANES) {
                let filtered = store.intersect_small(block.domains[lane], allowed[lane]);
                filtered.inspect_err(|_| self.culprit = Some(block.blame[lane]))?;
            }
        }
        Ok(Progress::Stable)
    }

    /// Only after a wipe-out: explanations use an instance for each direction instead.
    fn blame(&self, _: usize) -> &[ConstraintId] {
        self.culprit.as_slice()
    }
}
