//! Sets of integers written as values and ranges.

use relsieve_model::{Domain, STAR, Value};

use crate::cursor::Cursor;
use crate::error::{Fault, Result};
use crate::limits;

/// Sorted ranges, none empty and no two touching, so that equal sets compare equal.
#[derive(PartialEq, Eq, Hash)]
pub struct Ranges(Vec<(i64, i64)>);

/// The number as a value, if a domain can hold it.
pub fn as_value(number: i64) -> Option<Value> {
    Value::try_from(number).ok().filter(|&value| value != STAR)
}

impl Ranges {
    pub fn new(mut ranges: Vec<(i64, i64)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn parse(cursor: &mut Cursor) -> Result<Self> {
        let mut count = 0;
        let ranges = cursor.all(|cursor| {
            count += 1;
            limits::at_most(count, limits::DOMAIN_SIZE, "values in one domain")?;
            match cursor.range()? {
                (low, high) if low <= high => Ok((low, high)),
                (low, high) => Err(Fault::malformed(format!("the range {low}..{high} is empty"))),
            }
        });
        ranges.map(Self::new)
    }

    /// The number of values, where that is within the limits of a domain.
    pub fn domain_size(&self) -> Result<usize> {
        let mut size = 0;
        for &(low, high) in &self.0 {
            if as_value(low).and(as_value(high)).is_none() {
                return Err(Fault::too_large(format!("a value is beyond ±{}", Value::MAX)));
            }
            size += (high - low + 1) as usize;
            limits::at_most(size, limits::DOMAIN_SIZE, "values in one domain")?;
        }
        Ok(size)
    }

    /// The values, once [`Ranges::domain_size`] has passed.
    pub fn to_domain(&self) -> Domain {
        self.0.iter().flat_map(|&(low, high)| low as Value..=high as Value).collect()
    }

    /// The values of `domain` that lie in the ranges.
    pub fn select(&self, domain: &Domain) -> Vec<Value> {
        let values = domain.values();
        let inside = |&(low, high): &(i64, i64)| {
            let start = values.partition_point(|&value| i64::from(value) < low);
            &values[start..values.partition_point(|&value| i64::from(value) <= high)]
        };
        self.0.iter().flat_map(inside).copied().collect()
    }
}
