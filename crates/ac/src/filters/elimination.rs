//! The cheap part of allDifferent: a fixed term's value leaves the other domains.
//!
//! The matching would find that too, but it runs far less often once this has gone first.

use relsieve_kernel::bits::Ones;
use relsieve_kernel::{
    Builder, Event, Halt, Priority, Progress, Propagator, Revision, SmallDomain, Store,
};
use relsieve_model::ConstraintId;

use super::Term;

/// It has an instance for each term.
struct Elimination {
    terms: Vec<Term>,
    except: Vec<i64>,
    /// Each domain and the place of its first value, if all are side by side within one word.
    words: Option<Vec<(SmallDomain, usize)>>,
    blame: Vec<ConstraintId>,
}

/// The terms must be on distinct variables. `shifts` says where each starts, if they share a word.
pub fn post(
    builder: &mut Builder,
    terms: &[Term],
    except: &[i64],
    shifts: Option<Vec<usize>>,
    blame: &[ConstraintId],
) {
    let small =
        |(term, shift): (&Term, usize)| Some((builder.store().small_domain(term.var)?, shift));
    let shifts = shifts.filter(|shifts| shifts.len() <= 64 && except.is_empty());
    let words = shifts.and_then(|shifts| terms.iter().zip(shifts).map(small).collect());
    let (except, blame) = (except.to_vec(), blame.to_vec());
    let handle = builder.add(Elimination { terms: terms.to_vec(), except, words, blame });
    for (instance, term) in terms.iter().enumerate() {
        builder.watch(handle.instance(instance), Priority::CHEAP, [Event::Fixed(term.var)]);
    }
}

#[inline(always)]
fn eliminate_in_word(
    words: &[(SmallDomain, usize)],
    own: usize,
    store: &mut Store,
) -> Result<(), Halt> {
    let (left, shift) = (store.small(words[own].0), words[own].1);
    let taken = if left.is_power_of_two() { left << shift } else { 0 };
    let mut holders = 0;
    for (at, &(other, shift)) in words.iter().enumerate() {
        holders |= u64::from(store.small(other) & taken >> shift != 0) << at;
    }
    let mut others = Ones(holders & !(1 << own)).map(|at| words[at]);
    others.try_for_each(|(other, shift)| store.intersect_small(other, !(taken >> shift)))
}

impl Propagator for Elimination {
    #[inline(always)]
    fn revise(&mut self, own: usize, store: &mut Store) -> Revision {
        if let Some(words) = &self.words {
            eliminate_in_word(words, own, store)?;
        } else if let Some(value) = self.terms[own].value(store)
            && !self.except.contains(&value)
        {
            store.meter.count(self.terms.len());
            for other in self.terms[..own].iter().chain(&self.terms[own + 1..]) {
                other.remove(store, value)?;
            }
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
