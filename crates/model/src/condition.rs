//! What a global constraint asks of a number that it computes, such as a sum.

use crate::{Expr, Op, UNDEFINED, Value};

/// A set of numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    /// From the first to the second, both included.
    Range(i64, i64),
    /// The values of these terms.
    Members(Vec<Expr>),
}

/// A test of a number. An undefined number passes none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The number, on the left, compares so with the term. The operator [`Op::is_comparison`].
    Compare(Op, Expr),
    /// The number is in the set.
    In(Set),
    /// The number is not in the set.
    NotIn(Set),
}

impl Set {
    fn contains(&self, number: i64, tuple: &[Value]) -> bool {
        match self {
            Self::Range(least, most) => (*least..=*most).contains(&number),
            Self::Members(members) => members.iter().any(|term| term.evaluate(tuple) == number),
        }
    }

    fn holds(&self, number: Expr) -> Expr {
        match self {
            Self::Range(least, most) => {
                Expr::apply(Op::Between, [number, Expr::Const(*least), Expr::Const(*most)])
            }
            Self::Members(members) => number.among(members),
        }
    }
}

impl Condition {
    /// The number equals the term.
    pub fn equals(term: Expr) -> Self {
        Self::Compare(Op::Eq, term)
    }

    /// Whether `number` passes, when the scope takes the values of `tuple`.
    pub fn accepts(&self, number: i64, tuple: &[Value]) -> bool {
        number != UNDEFINED
            && match self {
                Self::Compare(op, term) => op.apply(&[number, term.evaluate(tuple)]) == 1,
                Self::In(set) => set.contains(number, tuple),
                Self::NotIn(set) => !set.contains(number, tuple),
            }
    }

    /// The expression that is true when `number` passes.
    pub fn on(&self, number: Expr) -> Expr {
        match self {
            Self::Compare(op, term) => Expr::apply(*op, [number, term.clone()]),
            Self::In(set) => set.holds(number),
            // `not` alone would make it true of an undefined number.
            Self::NotIn(set) => {
                let is_defined = number.definedness();
                Expr::all(is_defined.into_iter().chain([set.holds(number).negated()]))
            }
        }
    }

    /// The terms that the number is compared with.
    pub fn terms(&self) -> &[Expr] {
        match self {
            Self::Compare(_, term) => std::slice::from_ref(term),
            Self::In(Set::Members(terms)) | Self::NotIn(Set::Members(terms)) => terms,
            _ => &[],
        }
    }

    pub(crate) fn terms_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Compare(_, term) => std::slice::from_mut(term),
            Self::In(Set::Members(terms)) | Self::NotIn(Set::Members(terms)) => terms,
            _ => &mut [],
        }
    }
}
