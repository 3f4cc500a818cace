//! Lists the combinations that can prune.

use fixedbitset::FixedBitSet;
use relsieve_ac::Network;
use relsieve_kernel::BuildError;
use relsieve_model::ConstraintId;

use crate::{DualGraph, Filtering, Overlap, Scopes};

/// What a combination costs in the engine, and what each of its members adds.
const COMBINATION_BYTES: usize = 64;
const MEMBER_BYTES: usize = 40;
/// Listing gives up after looking at this many sets for each byte of the budget.
const BYTES_A_SET: usize = 8;

/// Some constraints that are checked together.
#[derive(Clone, Copy)]
pub struct Combination<'a> {
    /// The constraints.
    pub members: &'a [ConstraintId],
    /// Whether the level keeps its smaller combinations, so that they can take over its work.
    pub skippable: bool,
}

/// A list of combinations, charged to the memory budget.
#[derive(Default)]
pub struct Combinations {
    members: Vec<ConstraintId>,
    spans: Vec<(u32, u32, bool)>,
}

impl Combinations {
    /// The combinations of at most `m` constraints that smaller ones do not cover.
    pub fn up_to(
        network: &mut Network,
        scopes: &Scopes,
        m: usize,
        filtering: Filtering,
    ) -> Result<Self, BuildError> {
        let mut kept = Self::default();
        if m > 1 {
            for pair in DualGraph::new(network, scopes, 2)?.edges() {
                kept.push(network, &pair, true)?;
            }
        }
        if m > 2 {
            let graph = DualGraph::new(network, scopes, 1)?;
            kept.extend(network, scopes, &graph, m, true, |overlap, members| {
                // The newest member is the likeliest to be an ear.
                !members.iter().enumerate().rev().any(|(member, &id)| {
                    overlap.is_ear(member, scopes.of(id).iter().copied(), members.len(), filtering)
                })
            })?;
        }
        Ok(kept)
    }

    /// Adds the sets of 3 to `m` constraints that are connected in `graph` and pass the test.
    pub fn extend(
        &mut self,
        network: &mut Network,
        scopes: &Scopes,
        graph: &DualGraph,
        m: usize,
        skippable: bool,
        mut test: impl FnMut(&mut Overlap, &[ConstraintId]) -> bool,
    ) -> Result<(), BuildError> {
        let mut walk = Walk {
            scopes,
            graph,
            m,
            members: Vec::new(),
            frontier: Vec::new(),
            met: FixedBitSet::with_capacity(scopes.ids().len()),
            overlap: Overlap::new(network.builder.store().variables().len()),
        };
        let mut allowance = network.builder.free_bytes() / BYTES_A_SET;
        let large_component = network.builder.tuning().large_component.max(3);
        let mut seen = FixedBitSet::with_capacity(scopes.ids().len());
        for first in scopes.ids() {
            let mut component = graph.reach(first, &mut seen, |_| true);
            component.sort_unstable();
            if (large_component..=m).contains(&component.len()) {
                self.push(network, &component, false)?;
                continue;
            }
            let size = m.min(component.len());
            if size > Overlap::MOST_MEMBERS
                || fewest_connected_sets(graph, &component, size) > allowance as f64
            {
                return Err(BuildError::Combinations);
            }
            for root in component {
                walk.met.insert(root.index());
                walk.add(root, 0, &mut |overlap, members| {
                    network.builder.meter().spend(8 * members.len())?;
                    allowance = allowance.checked_sub(1).ok_or(BuildError::Combinations)?;
                    if test(overlap, members) {
                        self.push(network, members, skippable)
                    } else {
                        Ok(())
                    }
                })?;
            }
        }
        Ok(())
    }

    /// Exactly these sets of constraints, less those that `L@N` leaves out. A set of one is `gac`.
    pub fn chosen(
        network: &mut Network,
        sets: impl IntoIterator<Item: AsRef<[ConstraintId]>>,
    ) -> Result<Self, BuildError> {
        let mut chosen = Self::default();
        for set in sets {
            let mut members = set.as_ref().to_vec();
            network.builder.meter().spend(8 * members.len())?;
            members.retain(|&id| network.fits(id));
            members.sort_unstable();
            members.dedup();
            if members.len() > 1 {
                chosen.push(network, &members, false)?;
            }
        }
        Ok(chosen)
    }

    /// Adds each constraint that has neighbours, followed by them.
    pub fn add_neighbourhoods(
        &mut self,
        network: &mut Network,
        scopes: &Scopes,
        graph: &DualGraph,
    ) -> Result<(), BuildError> {
        let mut centres = scopes.ids().filter(|&id| !graph.neighbours(id).is_empty());
        centres
            .try_for_each(|id| self.push(network, &[&[id], graph.neighbours(id)].concat(), false))
    }

    /// Adds a combination, and counts it.
    pub fn push(
        &mut self,
        network: &mut Network,
        members: &[ConstraintId],
        skippable: bool,
    ) -> Result<(), BuildError> {
        let fits = network.builder.reserve(COMBINATION_BYTES + MEMBER_BYTES * members.len());
        if !fits || self.members.len() + members.len() > u32::MAX as usize {
            return Err(BuildError::Combinations);
        }
        network.combinations += 1;
        self.spans.push((self.members.len() as u32, members.len() as u32, skippable));
        self.members.extend_from_slice(members);
        Ok(())
    }

    /// One combination.
    #[inline(always)]
    pub fn get(&self, number: usize) -> Combination<'_> {
        let (start, len, skippable) = self.spans[number];
        Combination { members: &self.members[start as usize..][..len as usize], skippable }
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Every combination, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Combination<'_>> + Clone {
        (0..self.spans.len()).map(|number| self.get(number))
    }

    /// Keeps the combinations whose number passes the test.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let mut numbers = 0..;
        self.spans.retain(|_| numbers.next().is_some_and(&mut keep));
    }
}

/// A lower bound on the connected sets of `size` constraints: one with some of its neighbours.
fn fewest_connected_sets(graph: &DualGraph, component: &[ConstraintId], size: usize) -> f64 {
    let choose = |degree: usize| {
        (1..size).map(|k| (degree + 1).saturating_sub(k) as f64 / k as f64).product::<f64>()
    };
    component.iter().map(|&id| choose(graph.neighbours(id).len())).sum::<f64>() / size.max(1) as f64
}

/// Visits each connected set once, as in Wernicke's ESU (2006).
struct Walk<'a> {
    scopes: &'a Scopes,
    graph: &'a DualGraph,
    m: usize,
    members: Vec<ConstraintId>,
    /// The neighbours of the members, in the order in which they were met.
    frontier: Vec<ConstraintId>,
    /// The frontier, and the roots so far.
    met: FixedBitSet,
    overlap: Overlap,
}

impl Walk<'_> {
    /// Visits the sets that add `id` to the members, and then any of `frontier[from..]`.
    fn add(
        &mut self,
        id: ConstraintId,
        from: usize,
        visit: &mut impl FnMut(&mut Overlap, &[ConstraintId]) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        self.overlap.toggle(self.members.len(), self.scopes.of(id));
        self.members.push(id);
        if self.members.len() > 2 {
            visit(&mut self.overlap, &self.members)?;
        }
        if self.members.len() < self.m {
            let known = self.frontier.len();
            self.frontier
                .extend(self.graph.neighbours(id).iter().filter(|n| !self.met.put(n.index())));
            for at in from..self.frontier.len() {
                self.add(self.frontier[at], at + 1, visit)?;
            }
            self.frontier.drain(known..).for_each(|id| self.met.remove(id.index()));
        }
        self.members.pop();
        self.overlap.toggle(self.members.len(), self.scopes.of(id));
        Ok(())
    }
}
