//! What tells one series from another.

use std::f64::consts::TAU;

use plotters::style::RGBColor;

/// Okabe and Ito's colours, which the colour-blind tell apart. Symbols differ too, for print.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(40, 40, 40),
];

/// A regular polygon or a star: its points, how far it is turned in steps between two of them, how
/// far they reach, and how far the notches between them do.
type Shape = (u32, f64, f64, Option<f64>);

const SHAPES: [Shape; 10] = [
    (16, 0.0, 1.0, None),
    (4, 0.5, 1.25, None),
    (3, 0.0, 1.4, None),
    (4, 0.0, 1.35, None),
    (3, 0.5, 1.4, None),
    (4, 0.5, 1.55, Some(0.5)),
    (5, 0.0, 1.5, Some(0.65)),
    (3, 0.75, 1.4, None),
    (4, 0.0, 1.55, Some(0.5)),
    (3, 0.25, 1.4, None),
];

pub enum Symbol {
    /// Corners around the origin.
    Filled(Vec<(i32, i32)>),
    Hollow(Vec<(i32, i32)>),
    /// Once the shapes have run out.
    Number(usize),
}

pub fn colour(style: usize) -> RGBColor {
    COLOURS[style % COLOURS.len()]
}

impl Symbol {
    /// No two styles have the same.
    pub fn of(style: usize, radius: f64) -> Self {
        let (points, turn, reach, notch) = SHAPES[style % SHAPES.len()];
        let corner = |step: f64, reach: f64| {
            let (sine, cosine) = (TAU * (step + turn) / f64::from(points)).sin_cos();
            ((radius * reach * sine).round() as i32, (-radius * reach * cosine).round() as i32)
        };
        let corners = (0..points).map(f64::from).flat_map(|step| {
            [corner(step, reach)].into_iter().chain(notch.map(|notch| corner(step + 0.5, notch)))
        });
        match style / SHAPES.len() {
            0 => Self::Filled(corners.collect()),
            1 => Self::Hollow(corners.collect()),
            _ => Self::Number(style + 1),
        }
    }
}
