//! Exact counts, which allocate only past 64 bits.

use std::ops::{AddAssign, MulAssign};

use num_bigint::BigUint;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    Small(u64),
    /// Never zero.
    Big(BigUint),
}

impl Count {
    pub const ZERO: Self = Self::Small(0);
    pub const ONE: Self = Self::Small(1);

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0))
    }

    /// The words that it has on the heap.
    pub fn words(&self) -> usize {
        match self {
            Self::Small(_) => 0,
            Self::Big(big) => big.iter_u64_digits().len(),
        }
    }
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        match count {
            Count::Small(small) => small.into(),
            Count::Big(big) => big,
        }
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        *self = match (std::mem::replace(self, Self::ZERO), other) {
            (Self::Small(a), Self::Small(b)) => {
                a.checked_add(b).map_or_else(|| Self::Big(BigUint::from(a) + b), Self::Small)
            }
            (Self::Big(a), Self::Small(b)) | (Self::Small(b), Self::Big(a)) => Self::Big(a + b),
            (Self::Big(a), Self::Big(b)) => Self::Big(a + b),
        }
    }
}

impl MulAssign<&Self> for Count {
    fn mul_assign(&mut self, other: &Self) {
        *self = match (std::mem::replace(self, Self::ZERO), other) {
            (Self::Small(0), _) | (_, Self::Small(0)) => Self::ZERO,
            (Self::Small(1), other) => other.clone(),
            (Self::Small(a), &Self::Small(b)) => {
                a.checked_mul(b).map_or_else(|| Self::Big(BigUint::from(a) * b), Self::Small)
            }
            (Self::Big(a), &Self::Small(b)) => Self::Big(a * b),
            (Self::Small(a), Self::Big(b)) => Self::Big(b * a),
            (Self::Big(a), Self::Big(b)) => Self::Big(a * b),
        }
    }
}
