//! The levels that delete values, and no pair, on triangles of links: RPC, maxRPC and PIC.
//!
//! A pair of values has a *witness* in a third variable if some value there is allowed with both.

use relsieve_ac::Network;
use relsieve_kernel::bits::Ones;
use relsieve_kernel::{BuildError, Event, Halt, Priority, Progress, Propagator, Revision, Store};
use relsieve_model::{ConstraintId, VarId};

use crate::links::Links;
use crate::matrices::{Matrices, Matrix, domain};

const NONE: u32 = u32::MAX;

/// What a value needs in each linked variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Two partners, or one with a witness in every triangle: RPC (Berlandier, 1995).
    TwoOrWitnessed,
    /// A partner with a witness in every triangle: maxRPC (Debruyne and Bessière, 1997).
    Witnessed,
    /// For each triangle, a partner with a witness in it: PIC (Freuder and Elfe, 1996).
    EachWitnessed,
}

/// A variable that makes a triangle with a link.
#[derive(Clone, Copy)]
struct Third {
    /// To it from each end.
    sides: [Matrix; 2],
    /// While it has more values than this, every pair has a witness in it.
    most_conflicts: usize,
}

struct Link {
    matrices: [Matrix; 2],
    thirds: Vec<Third>,
    /// Whether it has one constraint, whose own propagator finds each value a partner.
    is_single: bool,
    /// For each end and value, the partner that last had witnesses everywhere. One that is found
    /// deep in the search still has them after a backtrack.
    residues: [Vec<u32>; 2],
    revised: u64,
    blame: Vec<ConstraintId>,
}

/// Its instances are the links, and then the variables, which only note when they narrow.
struct Triangles<const NARROW: bool> {
    need: Need,
    matrices: Matrices,
    links: Vec<Link>,
    narrowed: Vec<u64>,
    clock: u64,
    /// The thirds of the link at hand that may lack a witness, those that have narrowed first.
    open: Vec<Open>,
    unchanged: Vec<Open>,
    kept: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Open {
    sides: [Matrix; 2],
    /// The first word of its domain.
    values: u64,
}

/// Adds the level on these links, whose thirds are as [`Links::keep_triangles`] gave them.
pub fn post(
    network: &mut Network,
    links: &Links,
    thirds: &[Vec<VarId>],
    need: Need,
) -> Result<(), BuildError> {
    match crate::is_narrow(network) {
        _ if thirds.is_empty() => Ok(()),
        true => post_as::<true>(network, links, thirds, need),
        false => post_as::<false>(network, links, thirds, need),
    }
}

fn post_as<const NARROW: bool>(
    network: &mut Network,
    links: &Links,
    thirds: &[Vec<VarId>],
    need: Need,
) -> Result<(), BuildError> {
    let matrices = Matrices::new(network, links, 1)?;
    let is_explained = network.options().explainable;
    if is_explained {
        // An explanation finds the few triangles that matter by joining live tables.
        for id in links.constraints() {
            let table = network.tabulate(id)?;
            network.post_live_table(id, &table);
        }
    }
    let builder = &mut network.builder;
    let between = |x, y| matrices.between(x, y).expect("they are linked");
    let link = |((&[x, y], ids), thirds): ((&[VarId; 2], &Vec<ConstraintId>), &Vec<VarId>)| {
        let third = |&z: &VarId| Third {
            sides: [between(x, z), between(y, z)],
            most_conflicts: [x, y].map(|end| matrices.most_conflicts(between(z, end))).iter().sum(),
        };
        let thirds: Vec<_> = thirds.iter().map(third).collect();
        let sides = thirds.iter().flat_map(|third| third.sides).filter(|_| is_explained);
        Link {
            matrices: [between(x, y), between(y, x)],
            is_single: ids.len() == 1,
            residues: [x, y].map(|end| vec![NONE; builder.store().size(end)]),
            revised: 0,
            blame: ids
                .iter()
                .chain(sides.flat_map(|side| &links.0[side.link()]))
                .copied()
                .collect(),
            thirds,
        }
    };
    let all = links.0.iter().zip(thirds).map(link).collect();
    let variables = builder.store().variables();
    let linked: Vec<_> = variables.clone().filter(|&var| !matrices.from(var).is_empty()).collect();
    let (narrowed, (open, unchanged, kept)) = (vec![0; variables.len()], Default::default());
    let triangles = Triangles::<NARROW> {
        need,
        matrices,
        links: all,
        narrowed,
        clock: 0,
        open,
        unchanged,
        kept,
    };
    let handle = builder.add(triangles);
    for (number, (ends, thirds)) in links.0.keys().zip(thirds).enumerate() {
        let events = ends.iter().chain(thirds).copied().map(Event::Narrowed);
        builder.watch(handle.instance(number), Priority::combination(3), events);
    }
    for var in linked.into_iter().filter(|_| need == Need::Witnessed) {
        let instance = handle.instance(thirds.len() + var.index());
        builder.watch(instance, Priority::combination(2), [Event::Narrowed(var)]);
    }
    Ok(())
}

impl<const NARROW: bool> Propagator for Triangles<NARROW> {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let Some(link) = self.links.get_mut(instance) else {
            self.clock += 1;
            self.narrowed[instance - self.links.len()] = self.clock;
            return Ok(Progress::Stable);
        };
        // Where a corner is fixed, a partner on the opposite side is all that a triangle asks.
        if link.matrices.iter().any(|matrix| store.is_fixed(matrix.from)) {
            return Ok(Progress::Entailed);
        }
        let since = std::mem::replace(&mut link.revised, self.clock);
        self.open.clear();
        self.unchanged.clear();
        for &Third { sides, most_conflicts } in &link.thirds {
            let var = sides[0].to;
            if (2..=most_conflicts).contains(&store.size(var)) {
                let has_narrowed = self.narrowed[var.index()] > since;
                let list = if has_narrowed { &mut self.open } else { &mut self.unchanged };
                list.push(Open { sides, values: store.domain(var)[0] });
            }
        }
        let narrowed = self.open.len();
        self.open.append(&mut self.unchanged);
        store.meter.count(link.thirds.len());
        if self.open.is_empty() && link.is_single {
            return Ok(Progress::Stable);
        }
        loop {
            self.filter::<0>(instance, narrowed, store)?;
            // A value that had no witnessed partner was itself no value's witnessed partner.
            if !self.filter::<1>(instance, narrowed, store)? || self.need == Need::Witnessed {
                return Ok(Progress::Stable);
            }
        }
    }

    fn blame(&self, instance: usize) -> &[ConstraintId] {
        self.links.get(instance).map_or(&[], |link| &link.blame)
    }
}

impl<const NARROW: bool> Triangles<NARROW> {
    /// Deletes the values of one end of a link that lack what they need. Returns whether any did.
    #[inline(always)]
    fn filter<const END: usize>(
        &mut self,
        link: usize,
        narrowed: usize,
        store: &mut Store,
    ) -> Result<bool, Halt> {
        let (Link { matrices: own, residues, .. }, matrices) =
            (&mut self.links[link], &self.matrices);
        let (matrix, open) = (own[END], &self.open[..]);
        let (values, others) =
            (domain::<NARROW>(store, matrix.from), domain::<NARROW>(store, matrix.to));
        let has_witness = |a: usize, b: usize, third: &Open| {
            let rows = [(END, a), (1 - END, b)]
                .map(|(end, value)| matrices.row::<NARROW>(third.sides[end], value));
            if NARROW {
                return rows[0][0] & rows[1][0] & third.values != 0;
            }
            let left = store.domain(third.sides[0].to);
            rows[0].iter().zip(rows[1]).zip(left).any(|((a, b), left)| a & b & left != 0)
        };
        // With no branch for each third, since nearly all have a witness.
        let has_all = |a, b, thirds: &[Open]| {
            thirds.iter().fold(true, |all, third| all & has_witness(a, b, third))
        };
        let partners = |a: usize| {
            let words = matrices.row::<NARROW>(matrix, a).iter().zip(others).enumerate();
            words.flat_map(|(at, (row, left))| Ones(row & left).map(move |bit| 64 * at + bit))
        };
        let mut has_lost = false;
        values.clone_into(&mut self.kept);
        for (at, &word) in values.iter().enumerate() {
            for a in Ones(word).map(|bit| 64 * at + bit) {
                let is_kept = match self.need {
                    Need::TwoOrWitnessed => {
                        let mut partners = partners(a);
                        partners
                            .next()
                            .is_some_and(|b| partners.next().is_some() || has_all(a, b, open))
                    }
                    Need::Witnessed => {
                        let b = residues[END][a] as usize;
                        let is_left =
                            others.get(b / 64).is_some_and(|word| word >> (b % 64) & 1 != 0);
                        is_left && has_all(a, b, &open[..narrowed])
                            || partners(a).find(|&b| has_all(a, b, open)).is_some_and(|b| {
                                (residues[END][a], residues[1 - END][b]) = (b as u32, a as u32);
                                true
                            })
                    }
                    // A corner has two sides, and the one to the lesser variable answers for it.
                    Need::EachWitnessed => open.iter().all(|third| {
                        third.sides[0].to < matrix.to
                            || partners(a).any(|b| has_witness(a, b, third))
                    }),
                };
                self.kept[at] &= !(u64::from(!is_kept) << (a % 64));
                has_lost |= !is_kept;
            }
        }
        store.meter.count(store.size(matrix.from) * (1 + open.len() / 2));
        if has_lost {
            store.intersect(matrix.from, &self.kept)?;
        }
        Ok(has_lost)
    }
}
