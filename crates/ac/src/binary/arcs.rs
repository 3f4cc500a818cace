//! Domains of any width: AC3 on bit matrices with residues (Lecoutre and Vion, 2008).

use relsieve_kernel::{Builder, Priority, Progress, Propagator, Revision, Store, bits};
use relsieve_model::ConstraintId;

use super::{Direction, event};

struct Arcs {
    directions: Vec<Direction>,
    /// For each direction and value of `to`, the word of `from` that last held a support.
    /// Empty until needed.
    residues: Vec<Vec<u32>>,
    scratch: Vec<u64>,
}

pub fn post(builder: &mut Builder, mut directions: Vec<Direction>) {
    directions.sort_by_key(|direction| direction.from);
    let events: Vec<_> = directions.iter().map(|d| event(d.from, d.threshold)).collect();
    let residues = vec![Vec::new(); directions.len()];
    let handle = builder.add(Arcs { directions, residues, scratch: Vec::new() });
    for (direction, event) in events.into_iter().enumerate() {
        builder.watch(handle.instance(direction), Priority::CHEAP, [event]);
    }
}

impl Propagator for Arcs {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let Direction { from, to, forward, backward, threshold, .. } = &self.directions[instance];
        let (size, scratch) = (store.size(*from), &mut self.scratch);
        if size > *threshold {
            return Ok(Progress::Stable);
        }
        scratch.clear();
        if size * forward.width.div_ceil(4) <= store.size(*to) {
            scratch.resize(forward.width, 0);
            bits::members(store.domain(*from))
                .for_each(|value| bits::unite(scratch, forward.supports(value)));
            store.meter.count(size * forward.width.div_ceil(4));
            store.intersect(*to, scratch)?;
            return Ok(Progress::Stable);
        }
        scratch.extend_from_slice(store.domain(*from));
        let residues = &mut self.residues[instance];
        residues.resize(backward.words.len() / backward.width, 0);
        store.retain_each(
            *to,
            #[inline(always)]
            |value| {
                let (supports, residue) = (backward.supports(value), &mut residues[value]);
                let has_support = |at: usize| supports[at] & scratch[at] != 0;
                has_support(*residue as usize)
                    || (0..supports.len())
                        .find(|&at| has_support(at))
                        .map(|at| *residue = at as u32)
                        .is_some()
            },
        )?;
        Ok(Progress::Stable)
    }

    fn blame(&self, instance: usize) -> &[ConstraintId] {
        std::slice::from_ref(&self.directions[instance].blame)
    }
}
