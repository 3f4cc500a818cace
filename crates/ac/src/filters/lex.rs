//! A chain of lists in lexicographic order, after Carlsson and Beldiceanu (2002). Exact.
//!
//! One sweep finds the greatest word that each list can spell, and one the least. Any word of
//! its own between the two extends to the whole chain.

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store};
use relsieve_model::VarId;

use super::{Filter, Term, variables};

pub struct LexChain {
    /// The lists, least first, laid end to end.
    terms: Vec<Term>,
    /// The same negated, so that their greatest words are the least ones.
    negated: Vec<Term>,
    width: usize,
    is_strict: bool,
    greatest: Vec<i64>,
    least_negated: Vec<i64>,
}

impl LexChain {
    /// There must be a list, and it must not be empty.
    pub fn new(lists: Vec<Vec<Term>>, is_strict: bool) -> Self {
        let (width, terms) = (lists[0].len(), lists.concat());
        let negated = terms.iter().map(|term| term.clone().times(-1)).collect();
        let greatest = vec![0; terms.len()];
        Self { terms, negated, width, is_strict, least_negated: greatest.clone(), greatest }
    }
}

/// Writes the greatest word of `list` that is within `limit`.
#[inline(always)]
fn spell_greatest(
    store: &Store,
    list: &[Term],
    limit: Option<&[i64]>,
    is_strict: bool,
    word: &mut [i64],
) -> Result<(), Halt> {
    let mut free_from = 0;
    if let Some(limit) = limit {
        word.copy_from_slice(limit);
        let tied = list.iter().zip(limit).take_while(|&(term, &v)| term.contains(store, v)).count();
        if tied == list.len() && !is_strict {
            return Ok(());
        }
        let below =
            |at: usize| Some((at, list[at].greatest_between(store, i64::MIN, limit[at] - 1)?));
        let (at, value) =
            (0..list.len().min(tied + 1)).rev().find_map(below).ok_or(Halt::Wipeout)?;
        (word[at], free_from) = (value, at + 1);
    }
    (free_from..list.len()).for_each(|at| word[at] = list[at].max(store));
    Ok(())
}

/// Spells the greatest word of each list, from the last list of the chain down.
#[inline(always)]
fn sweep<'w>(
    store: &Store,
    lists: impl Iterator<Item = (&'w [Term], &'w mut [i64])>,
    is_strict: bool,
) -> Result<(), Halt> {
    let mut limit = None;
    for (list, word) in lists {
        spell_greatest(store, list, limit, is_strict, word)?;
        limit = Some(&*word);
    }
    Ok(())
}

/// Keeps a list between two words.
#[inline(always)]
fn confine(
    store: &mut Store,
    list: &[Term],
    least_negated: &[i64],
    greatest: &[i64],
) -> Result<(), Halt> {
    let mut letters = list.iter().zip(least_negated.iter().map(|value| -value).zip(greatest));
    for (term, (least, &most)) in letters.by_ref() {
        term.keep_between(store, least, most)?;
        if least < most {
            if term.greatest_between(store, least + 1, most - 1).is_some() {
                return Ok(());
            }
            break;
        }
    }
    // The list now follows one word or the other, for as long as it can leave neither.
    for (term, (least, &most)) in letters {
        term.remove_between(store, most + 1, least - 1)?;
        if term.max(store) > least || term.min(store) < most {
            break;
        }
    }
    Ok(())
}

impl Filter for LexChain {
    const PRIORITY: Priority = Priority::GLOBAL;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        variables(&self.terms)
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let Self { terms, negated, width, is_strict, greatest, least_negated } = self;
        let lists = terms.chunks_exact(*width);
        let is_settled = |(low, high): (&[Term], &[Term])| {
            let order = low.iter().map(|t| t.max(store)).cmp(high.iter().map(|t| t.min(store)));
            order.is_lt() || (order.is_eq() && !*is_strict)
        };
        if lists.clone().zip(lists.clone().skip(1)).all(is_settled) {
            return Ok(Progress::Entailed);
        }
        store.meter.count(3 * terms.len());
        sweep(store, lists.clone().zip(greatest.chunks_exact_mut(*width)).rev(), *is_strict)?;
        let rising = negated.chunks_exact(*width).zip(least_negated.chunks_exact_mut(*width));
        sweep(store, rising, *is_strict)?;
        let words = least_negated.chunks_exact(*width).zip(greatest.chunks_exact(*width));
        for (list, (least_negated, greatest)) in lists.zip(words) {
            confine(store, list, least_negated, greatest)?;
        }
        Ok(Progress::Stable)
    }
}
