//! Domain-consistent allDifferent (Régin, AAAI 1994), on bitsets.
//!
//! Take a matching of variables to values, and let each matched value lead to every value of its
//! variable. A variable may take a value if and only if that value leads to a free one, or back
//! to the variable's own.

use relsieve_kernel::bits::{self, Words};
use relsieve_kernel::{Builder, Halt, Priority, Progress, Revision, Store};
use relsieve_model::{ConstraintId, VarId};

use super::backoff::Backoff;
use super::value_sets::{Member, Places, Union};
use super::{Filter, Term, elimination, small_all_different};

const NONE: usize = usize::MAX;

struct AllDifferent<W> {
    vars: Vec<Member>,
    words: usize,
    except: W,
    /// The matching. It is only a hint, so a backtrack need not restore it.
    mates: Vec<usize>,
    owners: Vec<usize>,
    domains: Vec<W>,
    /// The unfixed variables.
    open: Vec<usize>,
    /// Those of them that need a value of their own and have not been placed in a component.
    rest: Vec<usize>,
    /// In the search for an augmenting path: each variable, and the place of the one before it.
    visits: Vec<(usize, usize)>,
    backoff: Option<Backoff>,
}

/// If it `is_adaptive`, the matching runs only as often as it pays.
pub fn post(
    builder: &mut Builder,
    terms: &[Term],
    except: &[i64],
    is_adaptive: bool,
    blame: &[ConstraintId],
) {
    let union = Union::of(terms, &[]);
    let members = union.members(terms);
    let shift = |member: &Member| match member.places {
        Places::Shifted(first) if union.words() == 1 => Some(first),
        _ => None,
    };
    let (shifts, backoff) =
        (members.iter().map(shift).collect(), is_adaptive.then(Backoff::default));
    let most_small = builder.tuning().small_all_different_values.min(small_all_different::LANES);
    if union.len().max(terms.len()) <= most_small && except.is_empty() {
        return small_all_different::post(builder, members, shifts, backoff, blame);
    }
    elimination::post(builder, terms, except, shifts, blame);
    let post = match union.words() {
        ..=1 => post_matching::<[u64; 1]>,
        2 => post_matching::<[u64; 2]>,
        3..=4 => post_matching::<[u64; 4]>,
        _ => post_matching::<Vec<u64>>,
    };
    post(builder, members, &union, except, backoff, blame);
}

fn post_matching<W: Words>(
    builder: &mut Builder,
    vars: Vec<Member>,
    union: &Union,
    except: &[i64],
    backoff: Option<Backoff>,
    blame: &[ConstraintId],
) {
    let (words, mut exceptions) = (union.words(), W::empty(union.words()));
    bits::unite(exceptions.as_mut(), &union.set(except));
    let matching = AllDifferent {
        words,
        except: exceptions,
        mates: vec![NONE; vars.len()],
        owners: vec![NONE; union.len()],
        domains: vec![W::empty(words); vars.len()],
        vars,
        open: Vec::new(),
        rest: Vec::new(),
        visits: Vec::new(),
        backoff,
    };
    super::post(builder, matching, blame);
}

impl<W: Words> AllDifferent<W> {
    /// Copies the domains, lists the unfixed variables, and returns the values of the others.
    #[inline(always)]
    fn read(&mut self, store: &Store) -> Result<W, Halt> {
        let (mut taken, mut open, mut clash) = (W::empty(self.words), 0, false);
        self.open.resize(self.vars.len(), 0);
        for (at, (member, domain)) in self.vars.iter().zip(&mut self.domains).enumerate() {
            let (domain, fixed) = (domain.as_mut(), store.is_fixed(member.var));
            member.read(store, domain);
            for ((taken, word), except) in
                taken.as_mut().iter_mut().zip(domain).zip(self.except.as_ref())
            {
                let value = *word & !except & u64::from(fixed).wrapping_neg();
                clash |= *taken & value != 0;
                *taken |= value;
            }
            self.open[open] = at;
            open += usize::from(!fixed);
        }
        self.open.truncate(open);
        if clash { Err(Halt::Wipeout) } else { Ok(taken) }
    }

    /// Gives each variable of `rest` a value of its own, and returns those values.
    #[inline(always)]
    fn repair_matching(&mut self) -> Result<W, Halt> {
        let (mut matched, mut complete) = (W::empty(self.words), true);
        for &var in &self.rest {
            let mate = self.mates[var];
            if mate != NONE
                && bits::contains(self.domains[var].as_ref(), mate)
                && !bits::contains(matched.as_ref(), mate)
            {
                bits::insert(matched.as_mut(), mate);
                self.owners[mate] = var;
            } else {
                (self.mates[var], complete) = (NONE, false);
            }
        }
        for at in 0..if complete { 0 } else { self.rest.len() } {
            if self.mates[self.rest[at]] == NONE {
                let value = self.augment(self.rest[at], &matched).ok_or(Halt::Wipeout)?;
                bits::insert(matched.as_mut(), value);
            }
        }
        Ok(matched)
    }

    /// Matches `start` along a shortest alternating path, and returns the free value at its end.
    #[inline(always)]
    fn augment(&mut self, start: usize, matched: &W) -> Option<usize> {
        let (mut seen, mut fresh) = (W::empty(self.words), W::empty(self.words));
        self.visits.clear();
        self.visits.push((start, NONE));
        for mut at in 0.. {
            let domain = &self.domains[self.visits.get(at)?.0];
            fresh.clone_from(domain);
            bits::subtract(fresh.as_mut(), matched.as_ref());
            if let Some(free) = bits::first(fresh.as_ref()) {
                let mut value = free;
                while let Some(&(var, before)) = self.visits.get(at) {
                    self.owners[value] = var;
                    (value, at) = (std::mem::replace(&mut self.mates[var], value), before);
                }
                return Some(free);
            }
            fresh.clone_from(domain);
            bits::subtract(fresh.as_mut(), seen.as_ref());
            bits::unite(seen.as_mut(), fresh.as_ref());
            bits::members(fresh.as_ref())
                .for_each(|value| self.visits.push((self.owners[value], at)));
        }
        None
    }

    /// Adds to `reached` the values that lead to it, and moves their variables to the end of
    /// `rest`. Only the first `candidates` are tried; returns how many of them are left.
    #[inline(always)]
    fn reach_back(&mut self, reached: &mut W, mut candidates: usize) -> usize {
        loop {
            let mut left = 0;
            for at in 0..candidates {
                let (var, mate) = (self.rest[at], self.mates[self.rest[at]]);
                let leads = bits::meet(self.domains[var].as_ref(), reached.as_ref());
                reached.as_mut()[mate / 64] |= u64::from(leads) << (mate % 64);
                self.rest.swap(at, left);
                left += usize::from(!leads);
            }
            if left == candidates || left == 0 {
                return left;
            }
            candidates = left;
        }
    }

    /// The values that the value of `var` leads to.
    #[inline(always)]
    fn reach_forward(&self, var: usize) -> W {
        let (mut reached, mut done) = (self.domains[var].clone(), W::empty(self.words));
        while !bits::within(reached.as_ref(), done.as_ref()) {
            for at in 0..reached.as_ref().len() {
                let fresh = reached.as_ref()[at] & !done.as_ref()[at];
                done.as_mut()[at] |= fresh;
                for bit in bits::Ones(fresh) {
                    bits::unite(
                        reached.as_mut(),
                        self.domains[self.owners[at * 64 + bit]].as_ref(),
                    );
                }
            }
        }
        reached
    }

    /// Confines each variable of `rest`, none of which leads to a free value, to its component.
    #[inline(always)]
    fn split_components(&mut self) {
        while let Some(&pivot) = self.rest.last() {
            // What the pivot leads to is a Hall set, closed to the variables outside it.
            let hall = self.reach_forward(pivot);
            let mut component = W::empty(self.words);
            bits::insert(component.as_mut(), self.mates[pivot]);
            let mut inside = 0;
            for at in 0..self.rest.len() {
                let var = self.rest[at];
                if bits::contains(hall.as_ref(), self.mates[var]) {
                    self.rest.swap(at, inside);
                    inside += 1;
                } else {
                    bits::subtract(self.domains[var].as_mut(), hall.as_ref());
                }
            }
            let left = self.reach_back(&mut component, inside);
            for var in self.rest.drain(left..inside) {
                let words = self.domains[var].as_mut().iter_mut();
                words.zip(component.as_ref()).for_each(|(word, component)| *word &= component);
            }
        }
    }

    #[inline(always)]
    fn write(&self, store: &mut Store) -> Result<(), Halt> {
        for &at in &self.open {
            let (member, domain) = (&self.vars[at], self.domains[at].as_ref());
            member.keep(store, domain)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn match_and_prune(&mut self, store: &mut Store) -> Revision {
        store.meter.count(self.vars.len() * (3 + self.words));
        let taken = self.read(store)?;
        self.rest.clear();
        for &var in &self.open {
            bits::subtract(self.domains[var].as_mut(), taken.as_ref());
            if !bits::meet(self.domains[var].as_ref(), self.except.as_ref()) {
                self.rest.push(var);
            }
        }
        // The values that lead to a free one, starting with the free ones themselves.
        let mut loose = self.repair_matching()?;
        loose.as_mut().iter_mut().for_each(|word| *word = !*word);
        let tight = self.reach_back(&mut loose, self.rest.len());
        if 0 < tight && tight < self.open.len() {
            for &var in &self.open {
                if bits::meet(self.domains[var].as_ref(), loose.as_ref()) {
                    let words = self.domains[var].as_mut().iter_mut();
                    words.zip(loose.as_ref()).for_each(|(word, loose)| *word &= loose);
                }
            }
        }
        self.rest.truncate(tight);
        self.split_components();
        self.write(store)?;
        Ok(if self.open.len() <= 1 { Progress::Entailed } else { Progress::Stable })
    }
}

impl<W: Words> Filter for AllDifferent<W> {
    const PRIORITY: Priority = Priority::GLOBAL;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        self.vars.iter().filter(|member| member.is_variable).map(|member| member.var).collect()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        if self.backoff.as_mut().is_some_and(Backoff::skips) {
            return Ok(Progress::Stable);
        }
        let (before, revision) = (store.changes(), self.match_and_prune(store));
        if let Some(backoff) = &mut self.backoff {
            backoff.note(revision.is_err() || store.changes() != before);
        }
        revision
    }
}
