//! Draws series of points as SVG.

mod axis;
mod symbol;
mod ties;

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use self::axis::Axis;
pub use self::axis::Scale;
use self::symbol::{Symbol, colour};
use self::ties::Pixel;
use crate::table::printable;

/// Plotters draws on whole units, so the drawing is this many times finer than it is shown.
const FINE: i32 = 3;
const WIDTH: i32 = 520 * FINE;
const PLOT_HEIGHT: i32 = 370 * FINE;
const LINE_HEIGHT: i32 = 19 * FINE;
/// A line with more points than this has a symbol on only some.
const MOST_SYMBOLS: usize = 12;

const PALE: RGBColor = RGBColor(205, 210, 216);
const INK: RGBColor = RGBColor(28, 33, 39);
const GUIDE: RGBColor = RGBColor(130, 138, 148);
const GRID: RGBColor = RGBColor(229, 232, 236);

pub type Point = (f64, f64);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub struct Series {
    pub label: String,
    /// Picks its colour and its symbol. Without one it stands for no level, and is a pale band.
    pub style: Option<usize>,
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
    /// What it shows, and of which instances.
    pub title: [String; 2],
    pub kind: Kind,
    pub x: (String, Scale),
    pub y: (String, Scale),
    pub series: Vec<Series>,
}

fn font(size: i32, side: HPos) -> TextStyle<'static> {
    // The SVG backend divides sizes by 1.24.
    let font = ("sans-serif", 1.24 * f64::from(size * FINE)).into_font();
    font.color(&INK).pos(Pos::new(side, VPos::Center))
}

/// Shortens text to about the width of the chart.
fn fit(text: &str, letters: usize) -> String {
    console::truncate_str(&printable(text), letters, "...").into_owned()
}

fn draw_line(area: &Area, style: Option<usize>, line: Vec<Pixel>) -> Drawn {
    let stroke = style.map_or(PALE.stroke_width(18), |style| colour(style).stroke_width(5));
    area.draw(&PathElement::new(line, stroke))
}

fn draw_symbol(area: &Area, style: usize, at: Pixel, radius: f64) -> Drawn {
    let (origin, colour) = (EmptyElement::at(at), colour(style));
    match Symbol::of(style, radius * f64::from(FINE)) {
        Symbol::Filled(corners) => area.draw(&(origin + Polygon::new(corners, colour))),
        Symbol::Hollow(corners) => {
            let outline =
                PathElement::new([&corners[..], &corners[..2]].concat(), colour.stroke_width(3));
            area.draw(&(origin + Polygon::new(corners, WHITE) + outline))
        }
        Symbol::Number(number) => {
            let font = font(2 * radius.ceil() as i32, HPos::Center);
            area.draw(&Text::new(number.to_string(), at, font.color(&colour)))
        }
    }
}

impl Chart {
    pub fn svg(&self) -> String {
        let places = self.legend_places();
        let height = places.last().map_or(PLOT_HEIGHT, |&(_, y)| y) + LINE_HEIGHT;
        let mut svg = String::new();
        let draw = |area: Area| -> Drawn {
            area.fill(&WHITE)?;
            for (line, (text, size)) in (0..).zip(self.title.iter().zip([14, 12])) {
                let at = (WIDTH / 2, 11 * FINE + line * LINE_HEIGHT);
                area.draw(&Text::new(fit(text, 900 / size), at, font(size as i32, HPos::Center)))?;
            }
            let lines = self.draw_frame(&area.split_vertically(PLOT_HEIGHT).0)?;
            self.draw_series(&area, &lines)?;
            for (series, &(x, y)) in self.series.iter().zip(&places) {
                match series.style {
                    Some(style) => draw_symbol(&area, style, (x, y), 4.0)?,
                    None => draw_line(&area, None, vec![(x - 7 * FINE, y), (x + 7 * FINE, y)])?,
                }
                area.draw(&Text::new(
                    fit(&series.label, 56),
                    (x + 10 * FINE, y),
                    font(12, HPos::Left),
                ))?;
            }
            area.present()
        };
        draw(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area())
            .expect("drawing into a string cannot fail");
        let size = |shrink| format!("width=\"{}\" height=\"{}\"", WIDTH / shrink, height / shrink);
        svg.replacen(&size(1), &size(FINE), 1)
    }

    /// Where each series' name goes: in equal columns below the plot.
    fn legend_places(&self) -> Vec<Pixel> {
        let (left, top) = (74 * FINE, PLOT_HEIGHT + 8 * FINE);
        let longest = self.series.iter().map(|s| fit(&s.label, 56).chars().count()).max();
        let step = (longest.unwrap_or(0) as i32 * 7 + 30) * FINE;
        let columns = ((WIDTH - left) / step).max(1);
        let place = |index| (left + index % columns * step, top + index / columns * LINE_HEIGHT);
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

    /// Draws the axes and the guides. Returns where each unbroken stretch of each series lies.
    fn draw_frame(&self, area: &Area) -> Drawn<Vec<(usize, Vec<Pixel>)>> {
        let (x, y) = self.axes();
        let Range { start, end } = x.range();
        let mut chart = ChartBuilder::on(area)
            .margin(4 * FINE)
            .margin_top(44 * FINE)
            .margin_right(26 * FINE)
            .x_label_area_size(40 * FINE)
            .y_label_area_size(68 * FINE)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID.stroke_width(FINE as u32))
            .axis_style(GUIDE.stroke_width(FINE as u32))
            .set_all_tick_mark_size(3 * FINE)
            .label_style(font(11, HPos::Center))
            .axis_desc_style(font(12, HPos::Center))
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
        let mut lines = Vec::new();
        for (index, series) in self.series.iter().enumerate() {
            for stretch in series.points.split(|(x, y)| !(x.is_finite() && y.is_finite())) {
                let pixel =
                    |&(x, y): &Point| plot.map_coordinate(&(self.x.1.place(x), self.y.1.place(y)));
                let mut line: Vec<Pixel> = stretch.iter().map(pixel).collect();
                // What falls on one spot is drawn once, so a large batch makes a small file.
                line.dedup_by_key(|&mut (x, y)| (x / FINE, y / FINE));
                lines.push((index, line));
            }
        }
        Ok(lines)
    }

    fn draw_series(&self, area: &Area, lines: &[(usize, Vec<Pixel>)]) -> Drawn {
        let style = |series: usize| self.series[series].style;
        let (bands, lines): (Vec<_>, Vec<_>) =
            lines.iter().cloned().partition(|l| style(l.0).is_none());
        let mut symbols = Vec::new();
        for (series, line) in &lines {
            let every =
                if self.kind == Kind::Lines { line.len().div_ceil(MOST_SYMBOLS).max(1) } else { 1 };
            // Each series starts elsewhere, so that lines that run together show all their symbols.
            let skipped = series * every / self.series.len();
            symbols.extend(line.iter().rev().skip(skipped).step_by(every).map(|&at| (*series, at)));
        }
        if self.kind == Kind::Lines {
            for (series, line) in bands.into_iter().chain(ties::strokes(&lines, 7 * FINE)) {
                draw_line(area, style(series), line)?;
            }
        }
        let radius = match self.kind {
            Kind::Points => 4.5,
            _ if symbols.len() > 150 => 2.5,
            _ => 3.2,
        };
        let step = (2.5 * radius * f64::from(FINE)) as i32;
        // A move along the diagonal keeps a point on its side of it.
        let step =
            if let Kind::Versus(_) = self.kind { (step * 5 / 6, -step * 3 / 5) } else { (step, 0) };
        for (series, at) in ties::side_by_side(&symbols, step) {
            style(series).map_or(Ok(()), |style| draw_symbol(area, style, at, radius))?;
        }
        Ok(())
    }
}
