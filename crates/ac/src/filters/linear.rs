//! Sums of terms and weighted literals, by reasoning on their bounds.

use relsieve_kernel::{Event, Halt, Priority, Progress, Revision, Store};
use relsieve_model::VarId;

use super::{Filter, Literal, Term, variables};

pub struct Sum {
    terms: Vec<Term>,
    /// Each adds its weight, which is positive, if it holds.
    literals: Vec<(i64, Literal)>,
    constant: i64,
}

impl Sum {
    pub fn new(constant: i64) -> Self {
        Self { terms: Vec::new(), literals: Vec::new(), constant }
    }

    /// Two terms that add up to it, if it has no more.
    pub fn as_two_terms(&self) -> Option<[Term; 2]> {
        let ([a, b], []) = (&self.terms[..], &self.literals[..]) else { return None };
        Some([a.clone().plus(self.constant), b.clone()])
    }

    pub fn add_literal(&mut self, weight: i64, literal: Literal) {
        self.constant += weight.min(0);
        self.literals.push((weight.abs(), literal.being(weight > 0)));
    }

    /// A term of two values is a literal, which is quicker to read.
    pub fn add_term(&mut self, store: &Store, term: Term) {
        match term.len() {
            1 => self.constant += term.at(0),
            2 => {
                self.constant += term.at(0);
                self.add_literal(term.at(1) - term.at(0), Literal::is(store, &term, term.at(1)));
            }
            _ => self.terms.push(term),
        }
    }

    pub fn vars(&self) -> Vec<VarId> {
        let literals = self.literals.iter().flat_map(|(_, literal)| literal.vars());
        literals.chain(variables(&self.terms)).collect()
    }

    /// The least and the greatest total that it started with.
    pub fn extent(&self) -> (i64, i64) {
        let weights = self.literals.iter().map(|literal| (0, literal.0));
        let extents = self.terms.iter().map(Term::extent).chain(weights);
        extents.fold((self.constant, self.constant), |sum, part| (sum.0 + part.0, sum.1 + part.1))
    }

    /// Its bounds now, and the most that one part can move it by.
    #[inline(always)]
    fn bounds(&self, store: &Store) -> (i64, i64, i64) {
        let (mut low, mut high, mut widest) = (self.constant, self.constant, 0);
        let mut add = |min: i64, max: i64| {
            (low, high, widest) = (low + min, high + max, widest.max(max - min));
        };
        for (weight, literal) in &self.literals {
            let truth = literal.truth(store);
            add(weight * i64::from(!truth.may_fail), weight * i64::from(truth.may_hold));
        }
        for term in &self.terms {
            let (min, max) = term.bounds(store);
            add(min, max);
        }
        (low, high, widest)
    }
}

/// The sum is from `least` to `most`.
pub struct Linear {
    sum: Sum,
    least: i64,
    most: i64,
}

impl Linear {
    pub fn new(sum: Sum, least: i64, most: i64) -> Self {
        let (low, high) = sum.extent();
        Self { sum, least: least.clamp(low, high + 1), most: most.clamp(low - 1, high) }
    }

    /// Whether it is exact: only one bound can bind; or all parts but one move the sum by 1, so
    /// that they reach every total between their ends, and so can meet any value of the other.
    pub fn is_exact(&self) -> bool {
        let (low, high) = self.sum.extent();
        let heavy = self.sum.literals.iter().filter(|literal| literal.0 > 1).count();
        self.least <= low || self.most >= high || self.sum.terms.len() + heavy <= 1
    }
}

impl Filter for Linear {
    const PRIORITY: Priority = Priority::TABLE;

    fn vars(&self) -> Vec<VarId> {
        self.sum.vars()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let (low, high, widest) = self.sum.bounds(store);
        let (rise, fall) = (self.most - low, high - self.least);
        if rise < 0 || fall < 0 || self.least > self.most {
            return Err(Halt::Wipeout);
        }
        if low >= self.least && high <= self.most {
            return Ok(Progress::Entailed);
        }
        let slack = rise.min(fall);
        if widest <= slack {
            return Ok(Progress::Stable);
        }
        store.meter.count(2 * self.sum.literals.len() + 4 * self.sum.terms.len());
        for (weight, literal) in self.sum.literals.iter().filter(|literal| literal.0 > slack) {
            let truth = literal.truth(store);
            if truth.may_hold && truth.may_fail {
                literal.enforce(store, *weight <= rise)?;
            }
        }
        for term in &self.sum.terms {
            let (min, max) = term.bounds(store);
            if max - min > slack {
                term.keep_between(store, max - fall, min + rise)?;
            }
        }
        Ok(Progress::Stable)
    }
}

/// The sum is not 0. Exact, since two parts that can still move support each other's values.
pub struct NotEqual(pub Sum);

impl Filter for NotEqual {
    const PRIORITY: Priority = Priority::CHEAP;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        self.0.vars()
    }

    fn event(&self) -> fn(VarId) -> Event {
        if self.0.literals.is_empty() { Event::Fixed } else { Event::Narrowed }
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let (mut total, mut open_term, mut open_literal) = (self.0.constant, None, None);
        for term in &self.0.terms {
            match term.value(store) {
                Some(value) => total += value,
                None if open_term.replace(term).is_some() => return Ok(Progress::Stable),
                None => {}
            }
        }
        for (weight, literal) in &self.0.literals {
            let truth = literal.truth(store);
            if !truth.may_fail {
                total += weight;
            } else if truth.may_hold
                && (open_term.is_some() || open_literal.replace((*weight, literal)).is_some())
            {
                return Ok(Progress::Stable);
            }
        }
        match (open_term, open_literal) {
            (Some(term), _) => term.remove(store, -total)?,
            (_, Some((weight, literal))) if total == 0 || total == -weight => {
                // A literal on two variables may need enforcing again.
                return literal.enforce(store, total == 0).map(|()| Progress::Stable);
            }
            (None, None) if total == 0 => return Err(Halt::Wipeout),
            _ => {}
        }
        Ok(Progress::Entailed)
    }
}
