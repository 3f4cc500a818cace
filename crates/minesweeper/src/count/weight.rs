//! Numbers of layouts. They are only added and multiplied, so no precision is lost to cancelling.

use std::ops::{Add, AddAssign, Mul};

/// A count in floating point, which is zero only if the true count is.
pub(crate) trait Weight:
    Copy + PartialEq + From<f64> + Into<Wide> + Add<Output = Self> + AddAssign + Mul<Output = Self>
{
    const ZERO: Self;

    fn from_wide(wide: Wide) -> Self;

    /// `self / whole`.
    fn share_of(self, whole: Self) -> f64;
}

/// The most unknown cells for which every count, times a number of cells, fits in an `f64`.
pub(crate) const NARROW_CELLS: usize = 1000;

impl Weight for f64 {
    const ZERO: Self = 0.0;

    fn from_wide(wide: Wide) -> Self {
        wide.to_f64()
    }

    fn share_of(self, whole: Self) -> f64 {
        self / whole
    }
}

/// A number with the precision of an `f64` and an exponent that no board can exhaust.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wide {
    /// From 1 up to 2, or zero.
    mantissa: f64,
    exponent: i32,
}

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: i32 = f64::MAX_EXP - 1;

/// `2^exponent`, which is zero or infinite outside the normal range.
#[inline]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + BIAS).clamp(0, 2 * BIAS + 1) as u64) << FRACTION_BITS)
}

impl Wide {
    #[inline]
    fn new(value: f64, exponent: i32) -> Self {
        if value == 0.0 {
            return Self::ZERO;
        }
        let shift = (value.to_bits() >> FRACTION_BITS) as i32 - BIAS;
        Self { mantissa: value * power_of_two(-shift), exponent: exponent + shift }
    }

    /// The nearest `f64`, which may be zero or infinite.
    pub fn to_f64(self) -> f64 {
        self.in_units_of(0)
    }

    /// The number divided by `2^exponent`.
    #[inline]
    fn in_units_of(self, exponent: i32) -> f64 {
        self.mantissa * power_of_two(self.exponent - exponent)
    }

    pub fn log10(self) -> f64 {
        self.mantissa.log10() + f64::from(self.exponent) * std::f64::consts::LOG10_2
    }

    fn over(self, divisor: Self) -> Self {
        Self::new(self.mantissa / divisor.mantissa, self.exponent - divisor.exponent)
    }
}

impl Weight for Wide {
    // The low exponent makes zero the smaller term of every sum.
    const ZERO: Self = Self { mantissa: 0.0, exponent: i32::MIN / 4 };

    fn from_wide(wide: Wide) -> Self {
        wide
    }

    fn share_of(self, whole: Self) -> f64 {
        self.over(whole).to_f64()
    }
}

impl From<f64> for Wide {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self::new(self.in_units_of(exponent) + other.in_units_of(exponent), exponent)
    }
}

impl AddAssign for Wide {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

/// Binomial coefficients, from a table of factorials that grows on demand.
#[derive(Default)]
pub(crate) struct Binomials {
    factorials: Vec<Wide>,
}

impl Binomials {
    /// The ways to put `mines` on `cells`.
    pub fn get(&mut self, cells: usize, mines: isize) -> Wide {
        let Some(mines) = usize::try_from(mines).ok().filter(|&mines| mines <= cells) else {
            return Wide::ZERO;
        };
        for n in self.factorials.len()..=cells {
            let next = self.factorials.last().map(|&last| last * Wide::from(n as f64));
            self.factorials.push(next.unwrap_or(Wide::from(1.0)));
        }
        self.factorials[cells].over(self.factorials[mines] * self.factorials[cells - mines])
    }
}
