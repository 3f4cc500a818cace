//! allDifferent on at most 16 values, with all its domains in one vector.
//!
//! Its first instance places naked and hidden singles, which is most of the pruning at a fraction of
//! the cost. The second is Régin's algorithm, with Warshall's closure in place of components.

#![expect(clippy::needless_range_loop, reason = "plain loops of a fixed length always vectorise")]

use std::hint::select_unpredictable;

use relsieve_kernel::bits::Ones;
use relsieve_kernel::{
    Builder, Event, Halt, Priority, Progress, Propagator, Revision, SmallDomain, Store,
};
use relsieve_model::ConstraintId;

use super::backoff::Backoff;
use super::value_sets::Member;

/// The most terms, and the most values.
pub const LANES: usize = u16::BITS as usize;
const SINGLES: usize = 0;
const MATCHING: usize = 1;

/// A set of values for each term. Lanes past the last term are empty.
type Sets = [u16; LANES];

struct SmallAllDifferent {
    members: Vec<Member>,
    /// Each domain and the place of its first value, if no term has gaps among its places.
    words: Option<Vec<(SmallDomain, usize)>>,
    /// The matching, as at most one value for each term. A backtrack need not restore it.
    mates: Sets,
    /// The term that has each value as its mate, if one has.
    owners: [u8; LANES],
    backoff: Option<Backoff>,
    blame: Box<[ConstraintId]>,
}

/// Posts terms on distinct variables. `shifts` says where each starts, if none has gaps.
pub fn post(
    builder: &mut Builder,
    members: Vec<Member>,
    shifts: Option<Vec<usize>>,
    backoff: Option<Backoff>,
    blame: &[ConstraintId],
) {
    let small = |(member, shift): (&Member, usize)| {
        Some((builder.store().small_domain(member.var)?, shift))
    };
    let words = shifts.and_then(|shifts| members.iter().zip(shifts).map(small).collect());
    let events =
        Vec::from_iter(members.iter().filter(|m| m.is_variable).map(|m| Event::Narrowed(m.var)));
    let (mates, owners, blame) = ([0; LANES], [0; LANES], blame.into());
    let handle = builder.add(SmallAllDifferent { members, words, mates, owners, backoff, blame });
    for (instance, priority) in [(SINGLES, Priority::CHEAP), (MATCHING, Priority::GLOBAL)] {
        builder.watch(handle.instance(instance), priority, events.iter().copied());
    }
}

#[inline(always)]
fn is_several(set: u16) -> bool {
    set & set.wrapping_sub(1) != 0
}

#[inline(always)]
fn all_if(condition: bool) -> u16 {
    u16::from(condition).wrapping_neg()
}

/// The values of some terms, counted up to two.
#[derive(Clone, Copy, Default)]
struct Census {
    once: u16,
    twice: u16,
    /// Those of the fixed terms.
    taken: u16,
    /// The terms that are not fixed, last first.
    open: u16,
}

impl Census {
    #[inline(always)]
    fn add(&mut self, set: u16) {
        self.twice |= self.once & set;
        self.once |= set;
        self.taken |= select_unpredictable(is_several(set), 0, set);
        self.open = self.open << 1 | u16::from(is_several(set));
    }
}

/// Places singles until none is left. Returns the terms that lost a value, and the new census.
#[inline(always)]
fn place_singles(sets: &mut [u16], mut census: Census) -> Result<(Ones, Census), Halt> {
    let (terms, mut losers) = (sets.len() as u32, 0);
    loop {
        let Census { once, twice, taken, open } = census;
        if taken.count_ones() + open.count_ones() < terms || once.count_ones() < terms {
            return Err(Halt::Wipeout);
        }
        // With no value to spare, a value that only one term has is that term's.
        let hidden = once & !twice & !taken & all_if(once.count_ones() == terms);
        if hidden | taken & twice == 0 {
            return Ok((Ones(losers), census));
        }
        census = Census::default();
        for (term, set) in sets.iter_mut().enumerate() {
            let untaken = select_unpredictable(is_several(*set), *set & !taken, *set);
            let own = *set & hidden;
            // Of two hidden values it keeps one, so that the next round misses the other.
            let left = select_unpredictable(own != 0, own & own.wrapping_neg(), untaken);
            losers |= u64::from(left != std::mem::replace(set, left)) << term;
            census.add(left);
        }
    }
}

impl SmallAllDifferent {
    /// Gives `start` a mate along an alternating path, and returns the free value at its end.
    #[inline(always)]
    fn augment(&mut self, sets: &Sets, start: usize, matched: u16) -> Option<u16> {
        let (mut term, mut seen, mut waiting, mut reached_from) = (start, 0, 0, [0; LANES]);
        while sets[term] & !matched == 0 {
            let fresh = sets[term] & !seen;
            Ones(fresh.into()).for_each(|value| reached_from[value] = term);
            (seen, waiting) = (seen | fresh, waiting | fresh);
            let next = Ones(waiting.into()).next()?;
            (term, waiting) = (self.owners[next].into(), waiting & (waiting - 1));
        }
        let free = sets[term] & !matched;
        let (end, mut value) = (free & free.wrapping_neg(), free.trailing_zeros() as usize);
        loop {
            self.owners[value] = term as u8;
            let given_up = std::mem::replace(&mut self.mates[term], 1 << value);
            if given_up == 0 {
                return Some(end);
            }
            value = given_up.trailing_zeros() as usize;
            term = reached_from[value];
        }
    }

    /// Keeps the values that some matching uses. Returns the terms that lost any.
    #[inline(always)]
    fn match_values(&mut self, sets: &mut Sets, census: Census) -> Result<Ones, Halt> {
        let (terms, mut matched, mut unmatched) = (self.members.len().min(LANES), 0, 0);
        for term in 0..terms {
            self.mates[term] &= sets[term];
            matched |= self.mates[term];
            unmatched |= u64::from(self.mates[term] == 0) << term;
        }
        for term in Ones(unmatched) {
            matched |= self.augment(sets, term, matched).ok_or(Halt::Wipeout)?;
        }
        let open = Ones(census.open.into()).map(|from_last| (terms - 1 - from_last) % LANES);
        // A value leads to every value of the term that has it as its mate.
        let (mates, mut reach) = (self.mates, *sets);
        for term in open.clone() {
            let (mate, beyond) = (mates[term], reach[term]);
            for lane in 0..LANES {
                reach[lane] |= beyond & all_if(reach[lane] & mate != 0);
            }
        }
        // A term may take a value that is free, or that leads to a free one or back to its own.
        let mut allowed = [0; LANES];
        for term in open {
            let (mate, beyond) = (mates[term], reach[term]);
            for lane in 0..LANES {
                allowed[lane] |= mate & all_if(beyond & (mates[lane] | !matched) != 0);
            }
        }
        let mut losers = 0;
        for term in 0..terms {
            let left = sets[term] & (allowed[term] | mates[term] | !matched);
            losers |= u64::from(left != std::mem::replace(&mut sets[term], left)) << term;
        }
        Ok(Ones(losers))
    }
}

impl Propagator for SmallAllDifferent {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        /// Singles are all that there is to find among this many terms with no value to spare.
        const FEW_OPEN: u32 = 3;
        if instance == MATCHING && self.backoff.as_mut().is_some_and(Backoff::skips) {
            return Ok(Progress::Stable);
        }
        let (terms, mut sets, mut census) = (self.members.len(), [0; LANES], Census::default());
        if let Some(words) = &self.words {
            for (set, &(domain, shift)) in sets.iter_mut().zip(words) {
                *set = (store.small(domain) << shift) as u16;
                census.add(*set);
            }
        } else {
            for (set, member) in sets.iter_mut().zip(&self.members) {
                let mut word = [0];
                member.read(store, &mut word);
                *set = word[0] as u16;
                census.add(*set);
            }
        }
        store.meter.count(terms);
        let losers;
        if instance == SINGLES {
            (losers, census) = place_singles(&mut sets[..terms], census)?;
        } else if census.open.count_ones() <= FEW_OPEN && census.once.count_ones() == terms as u32 {
            return Ok(Progress::Entailed);
        } else {
            let lost = self.match_values(&mut sets, census);
            self.backoff.iter_mut().for_each(|backoff| backoff.note(!matches!(lost, Ok(Ones(0)))));
            losers = lost?;
        }
        for term in losers {
            let left = u64::from(sets[term % LANES]);
            match &self.words {
                Some(words) => store.intersect_small(words[term].0, left >> words[term].1)?,
                None => self.members[term].keep(store, &[left])?,
            }
        }
        Ok(if census.open.count_ones() <= 1 { Progress::Entailed } else { Progress::Stable })
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
