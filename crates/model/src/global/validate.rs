//! What a global constraint must satisfy to be posted.

use std::collections::BTreeSet;

use super::{Global, Rank};
use crate::{Condition, Expr, Interval, ModelError, Op};

/// All terms together stay below this, so that no sum of them or of a list's number overflows.
const MOST_MAGNITUDE: i64 = i64::MAX / 4;

impl Global {
    pub(crate) fn validate(
        &self,
        arity: usize,
        of_position: &impl Fn(usize) -> Interval,
    ) -> Result<(), ModelError> {
        let terms = self.terms();
        let compares = |condition: &&Condition| match condition {
            Condition::Compare(op, _) => op.is_comparison(),
            _ => true,
        };
        if !terms.iter().all(|term| term.is_well_formed(arity))
            || !self.parts().1.iter().all(compares)
        {
            return Err(ModelError::Malformed);
        }
        if let Some(need) = self.unmet_need() {
            return Err(ModelError::Shape(need));
        }
        let magnitude = |term: &Expr| Some(term.bounds(of_position)?.magnitude());
        let product = |(a, b)| magnitude(a)?.checked_mul(magnitude(b)?);
        let products = match self {
            Self::Sum { items, coefficients, .. } => vec![items.iter().zip(coefficients)],
            Self::Knapsack { items, weights, profits, .. } => {
                vec![items.iter().zip(weights), items.iter().zip(profits)]
            }
            _ => Vec::new(),
        };
        let amounts = terms.into_iter().map(magnitude);
        let mut amounts = amounts.chain(products.into_iter().flatten().map(product));
        let total = amounts.try_fold(0_i64, |total, amount| total.checked_add(amount?));
        total.filter(|&total| total <= MOST_MAGNITUDE).map(drop).ok_or(ModelError::Overflow)
    }

    fn unmet_need(&self) -> Option<&'static str> {
        fn alike<T>(lists: &[Vec<T>]) -> bool {
            lists.iter().all(|list| list.len() == lists[0].len())
        }
        let (is_met, need) = match self {
            Self::Sum { items, coefficients, .. } => {
                (items.len() == coefficients.len(), "one coefficient for each term")
            }
            Self::Cardinality { values, occurs, .. } => {
                (values.len() == occurs.len(), "one number of occurrences for each value")
            }
            Self::Element { indexes, rank, .. } if *rank != Rank::Any && indexes.len() != 1 => {
                (false, "exactly one index, to have a rank")
            }
            Self::Element { items, indexes, .. } => {
                let cells = indexes.iter().try_fold(1, |cells, index| index.len.checked_mul(cells));
                let fills = cells == Some(items.len()) && !items.is_empty() && indexes.len() <= 2;
                (indexes.is_empty() || fills, "a list or a matrix that is full and not empty")
            }
            Self::Extremum { list, value, position, .. } => (
                !list.items.is_empty() && (value.is_some() || position.is_some()),
                "a term, and a condition or an index",
            ),
            Self::Lex { lists, op } => (
                alike(lists) && matches!(op, Op::Lt | Op::Le | Op::Ge | Op::Gt),
                "lists of one length, and lt, le, ge or gt",
            ),
            Self::Precedence { values, .. } => {
                (BTreeSet::from_iter(values).len() == values.len(), "values that all differ")
            }
            Self::Channel { list, inverse } => (
                inverse.iter().all(|inverse| list.items.len() <= inverse.items.len()),
                "a second list that is no shorter than the first",
            ),
            Self::Circuit { successors, size } => (
                successors.items.iter().all(|item| matches!(item, Expr::Arg(_)))
                    && !matches!(size, Some(Expr::Apply(..))),
                "variables as successors, and a variable or a number as its size",
            ),
            Self::NoOverlap { boxes, .. } => (
                alike(boxes) && boxes.iter().all(|spans| !spans.is_empty()),
                "boxes that have the same dimensions",
            ),
            Self::BinPacking { items, sizes, .. } => {
                (items.len() == sizes.len(), "one size for each item")
            }
            Self::Knapsack { items, weights, profits, .. } => (
                items.len() == weights.len() && items.len() == profits.len(),
                "one weight and one profit for each item",
            ),
            _ => return None,
        };
        (!is_met).then_some(need)
    }
}
