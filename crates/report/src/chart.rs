//! Draws series of points as SVG.

use std::collections::HashSet;
use std::f64::consts::TAU;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::number::quantity;
use crate::table::printable;

/// Plotters draws on whole units, so the drawing is this many times finer than it is shown.
const FINE: i32 = 3;
const WIDTH: i32 = 520 * FINE;
const PLOT_HEIGHT: i32 = 350 * FINE;
const LINE_HEIGHT: i32 = 19 * FINE;

/// Okabe and Ito's colours, which the colour-blind tell apart. Shapes differ too, for print.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(40, 40, 40),
];
/// The style of a series that stands for no level, and is a broad pale line.
pub const VIRTUAL_BEST: usize = usize::MAX;
const PALE: RGBColor = RGBColor(196, 201, 208);
const INK: RGBColor = RGBColor(28, 33, 39);
const GUIDE: RGBColor = RGBColor(130, 138, 148);
const GRID: RGBColor = RGBColor(229, 232, 236);

pub type Point = (f64, f64);
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// How an axis places and names its numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Linear,
    /// Linear, from zero, with whole numbers for ticks.
    Whole,
    /// Logarithmic, in units of time.
    Seconds,
    /// Logarithmic from 1, with room for zero below.
    Counts,
}

pub struct Series {
    pub label: String,
    /// Picks its colour and its shape.
    pub style: usize,
    /// A line is broken at a point that is not finite.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Lines,
    Points,
    /// Points on equal axes, with the diagonal and, if given, lines at the limit.
    Versus(Option<f64>),
}

pub struct Chart {
    pub title: String,
    pub kind: Kind,
    pub x: (String, Scale),
    pub y: (String, Scale),
    pub series: Vec<Series>,
}

/// An axis, over numbers that [`Scale::place`] has made linear.
#[derive(Clone)]
struct Axis {
    scale: Scale,
    span: Range<f64>,
}

impl Scale {
    fn place(self, number: f64) -> f64 {
        match self {
            Self::Linear | Self::Whole => number,
            Self::Seconds => number.max(1e-7).log10(),
            Self::Counts if number < 1.0 => (number - 1.0) / 2.0,
            Self::Counts => number.log10(),
        }
    }
}

impl Axis {
    fn around(scale: Scale, numbers: impl Iterator<Item = f64>) -> Self {
        let places = numbers.filter(|number| number.is_finite()).map(|number| scale.place(number));
        let ends = places.fold(None, |ends: Option<Point>, place| {
            Some(ends.map_or((place, place), |(low, high)| (low.min(place), high.max(place))))
        });
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let (low, high) = match scale {
            Scale::Whole => (0.0, high.max(1.0)),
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
            Scale::Linear | Scale::Whole => RangedCoordf64::from(self.range()).key_points(9),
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

fn font(size: i32) -> TextStyle<'static> {
    // The SVG backend divides sizes by 1.24.
    ("sans-serif", 1.24 * f64::from(size * FINE)).into_font().color(&INK)
}

/// The corners of a series' marker, around the origin.
fn marker(style: usize, radius: f64) -> Vec<(i32, i32)> {
    let shapes = [(12, 0.0, 1.0), (4, 0.5, 1.25), (3, 0.0, 1.4), (4, 0.0, 1.3), (3, 0.5, 1.4)];
    let (corners, turn, size) = shapes[style % shapes.len()];
    let corner = |index: i32| {
        let (sine, cosine) = (TAU * (f64::from(index) + turn) / f64::from(corners)).sin_cos();
        let reach = radius * size * f64::from(FINE);
        ((reach * sine).round() as i32, (-reach * cosine).round() as i32)
    };
    (0..corners).map(corner).collect()
}

fn colour(style: usize) -> RGBColor {
    if style == VIRTUAL_BEST { PALE } else { COLOURS[style % COLOURS.len()] }
}

/// Shortens text to about the width of the chart.
fn fit(text: &str, letters: usize) -> String {
    console::truncate_str(&printable(text), letters, "...").into_owned()
}

impl Chart {
    pub fn svg(&self) -> String {
        let places = self.legend_places();
        let height = PLOT_HEIGHT + places.last().map_or(0, |&(_, y)| y) + LINE_HEIGHT;
        let mut svg = String::new();
        let draw = |area: DrawingArea<SVGBackend, Shift>| -> Drawn {
            area.fill(&WHITE)?;
            let (plot, legend) = area.split_vertically(PLOT_HEIGHT);
            self.draw_plot(&plot)?;
            for (series, &(x, y)) in self.series.iter().zip(&places) {
                let left = Pos::new(HPos::Left, VPos::Center);
                let shape = Polygon::new(marker(series.style, 4.0), colour(series.style));
                let text = Text::new(fit(&series.label, 56), (9 * FINE, 0), font(12).pos(left));
                legend.draw(&(EmptyElement::at((x, y)) + shape + text))?;
            }
            area.present()
        };
        draw(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area())
            .expect("drawing into a string cannot fail");
        let size = |shrink| format!("width=\"{}\" height=\"{}\"", WIDTH / shrink, height / shrink);
        svg.replacen(&size(1), &size(FINE), 1)
    }

    /// Where each series' name goes: in equal columns below the plot.
    fn legend_places(&self) -> Vec<(i32, i32)> {
        let left = 74 * FINE;
        let longest = self.series.iter().map(|s| fit(&s.label, 56).chars().count()).max();
        let step = (longest.unwrap_or(0) as i32 * 7 + 30) * FINE;
        let columns = ((WIDTH - left) / step).max(1);
        let place =
            |index| (left + index % columns * step, 8 * FINE + index / columns * LINE_HEIGHT);
        (0..self.series.len() as i32).map(place).collect()
    }

    fn axes(&self) -> (Axis, Axis) {
        let points = || self.series.iter().flat_map(|series| &series.points);
        if let Kind::Versus(_) = self.kind {
            let axis = Axis::around(self.x.1, points().flat_map(|&(x, y)| [x, y]));
            return (axis.clone(), axis);
        }
        (
            Axis::around(self.x.1, points().map(|p| p.0)),
            Axis::around(self.y.1, points().map(|p| p.1)),
        )
    }

    fn draw_plot(&self, area: &DrawingArea<SVGBackend, Shift>) -> Drawn {
        let (x, y) = self.axes();
        let Range { start, end } = x.range();
        let mut chart = ChartBuilder::on(area)
            .caption(fit(&self.title, 64), font(13))
            .margin(4 * FINE)
            .margin_right(22 * FINE)
            .x_label_area_size(40 * FINE)
            .y_label_area_size(68 * FINE)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID.stroke_width(FINE as u32))
            .axis_style(GUIDE.stroke_width(FINE as u32))
            .set_all_tick_mark_size(3 * FINE)
            .label_style(font(11))
            .axis_desc_style(font(12))
            .x_desc(fit(&self.x.0, 60))
            .y_desc(fit(&self.y.0, 42))
            .draw()?;
        let plot = chart.plotting_area();
        if let Kind::Versus(limit) = self.kind {
            let limit = limit.map(|limit| self.x.1.place(limit));
            let edges = limit.map(|at| vec![(start, at), (at, at), (at, start)]);
            for guide in [vec![(start, start), (end, end)]].into_iter().chain(edges) {
                plot.draw(&PathElement::new(guide, GUIDE.stroke_width(FINE as u32)))?;
            }
        }
        for Series { style, points, .. } in &self.series {
            let colour = colour(*style);
            for stretch in points.split(|(x, y)| !(x.is_finite() && y.is_finite())) {
                // Points that fall on one spot are drawn once, so a large batch makes a small file.
                let grain = if self.kind == Kind::Lines { FINE } else { 3 * FINE };
                let mut taken = HashSet::new();
                let mut is_new = |point: &Point| {
                    let (x, y) = plot.map_coordinate(point);
                    taken.insert((x / grain, y / grain))
                };
                let places = stretch.iter().map(|&(x, y)| (self.x.1.place(x), self.y.1.place(y)));
                let places: Vec<_> = places.filter(|point| is_new(point)).collect();
                let (mut every, mut radius, mut opacity) = (1, 4.5, 0.9);
                if self.kind == Kind::Lines {
                    let line = colour.stroke_width(if *style == VIRTUAL_BEST { 18 } else { 5 });
                    plot.draw(&PathElement::new(places.clone(), line))?;
                    (every, radius, opacity) = (places.len().div_ceil(20).max(1), 3.0, 1.0);
                } else if places.len() > 10 {
                    (radius, opacity) = (2.5, 0.6);
                }
                for &place in places.iter().rev().step_by(every) {
                    let shape = Polygon::new(marker(*style, radius), colour.mix(opacity));
                    plot.draw(&(EmptyElement::at(place) + shape))?;
                }
            }
        }
        Ok(())
    }
}
