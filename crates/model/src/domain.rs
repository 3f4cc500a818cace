use std::sync::Arc;

/// A value of a variable. `i32::MIN` is reserved for [`STAR`](crate::STAR).
pub type Value = i32;

/// A finite set of values, sorted. Clones share their storage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain(Arc<[Value]>);

impl Domain {
    /// The values, in increasing order.
    #[inline]
    pub fn values(&self) -> &[Value] {
        &self.0
    }

    /// The number of values.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no value.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where `value` stands among the sorted values.
    #[inline]
    pub fn index_of(&self, value: Value) -> Option<usize> {
        // Most domains have no gaps, so the distance from the least value is the answer.
        let distance = value.wrapping_sub(*self.0.first()?) as u32 as usize;
        if self.0.get(distance) == Some(&value) {
            return Some(distance);
        }
        self.0.binary_search(&value).ok()
    }

    /// Whether `value` is in the domain.
    pub fn contains(&self, value: Value) -> bool {
        self.index_of(value).is_some()
    }
}

impl FromIterator<Value> for Domain {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values: Vec<Value> = values.into_iter().collect();
        values.sort_unstable();
        values.dedup();
        Self(values.into())
    }
}

impl<I: IntoIterator<Item = Value>> From<I> for Domain {
    fn from(values: I) -> Self {
        values.into_iter().collect()
    }
}
