//! How numbers lie along an axis.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::number::quantity;

/// An axis of percentages reaches at least this far, so that a trifle looks like one.
const LEAST_PERCENT: f64 = 10.0;

/// How an axis places and names its numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Linear,
    /// Linear, from zero, with whole numbers for ticks.
    Whole,
    /// Linear, from 0% to at most 100%.
    Percent,
    /// Logarithmic, in units of time.
    Seconds,
    /// Logarithmic from 1, with room for zero below.
    Counts,
}

/// An axis, over numbers that [`Scale::place`] has made linear.
#[derive(Clone)]
pub struct Axis {
    scale: Scale,
    span: Range<f64>,
}

impl Scale {
    pub fn place(self, number: f64) -> f64 {
        match self {
            Self::Linear | Self::Whole | Self::Percent => number,
            Self::Seconds => number.max(1e-7).log10(),
            Self::Counts if number < 1.0 => (number - 1.0) / 2.0,
            Self::Counts => number.log10(),
        }
    }
}

impl Axis {
    pub fn around(scale: Scale, numbers: impl Iterator<Item = f64>) -> Self {
        let places = numbers.filter(|number| number.is_finite()).map(|number| scale.place(number));
        let ends = places.fold(None, |ends: Option<(f64, f64)>, place| {
            Some(ends.map_or((place, place), |(low, high)| (low.min(place), high.max(place))))
        });
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let (low, high) = match scale {
            Scale::Whole => (0.0, high.max(1.0)),
            Scale::Percent => {
                (0.0, ((high / LEAST_PERCENT).ceil() * LEAST_PERCENT).clamp(LEAST_PERCENT, 100.0))
            }
            Scale::Linear if low == high => (low - 1.0, high + 1.0),
            Scale::Linear => (low, high),
            Scale::Counts => (low.floor().max(-0.5), high.max(low.floor() + 1.0)),
            Scale::Seconds => {
                let lack = (1.0 - (high - low)).max(0.0) / 2.0;
                (low - lack, high + lack)
            }
        };
        let margin = 0.04 * (high - low);
        Self { scale, span: low - margin..high + margin }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        let Range { start, end } = self.span;
        let mut ticks = match self.scale {
            Scale::Linear | Scale::Whole | Scale::Percent => {
                RangedCoordf64::from(self.range()).key_points(9)
            }
            Scale::Seconds | Scale::Counts => {
                let digits: &[f64] = if end - start < 2.7 { &[1.0, 2.0, 5.0] } else { &[1.0] };
                let first = if self.scale == Scale::Counts { 0 } else { start.floor() as i32 };
                let decades = (first..=end as i32).step_by(1 + (end - start) as usize / 9);
                let ticks =
                    decades.flat_map(|d| digits.iter().map(move |n| f64::from(d) + n.log10()));
                ticks.chain((self.scale == Scale::Counts).then_some(-0.5)).collect()
            }
        };
        ticks.retain(|t| self.span.contains(t) && (self.scale != Scale::Whole || t.fract() == 0.0));
        ticks
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &place: &f64) -> String {
        let round = |number: f64| (number * 1e6).round() / 1e6 + 0.0;
        let number = 10f64.powf(place);
        match self.scale {
            Scale::Linear => round(place).to_string(),
            Scale::Percent => format!("{}%", round(place)),
            Scale::Whole => quantity(place),
            Scale::Counts if place < 0.0 => "0".into(),
            Scale::Counts if place > 6.1 => format!("{number:.0e}"),
            Scale::Counts => quantity(number.round()),
            Scale::Seconds if place < -3.01 => format!("{} µs", round(number * 1e6)),
            Scale::Seconds if place < -0.01 => format!("{} ms", round(number * 1e3)),
            Scale::Seconds => format!("{} s", round(number)),
        }
    }
}
