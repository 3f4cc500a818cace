//! A board as an SVG image, for slides and papers.

use std::fmt::{self, Display, Formatter};

use super::{Face, faces, letter, percent};
use crate::{Analysis, Cell, Tile};

/// The side of a cell, and the height of a line of the key.
const SIDE: usize = 28;
/// The least width, in cells, that the key needs.
const KEY_WIDTH: usize = 15;

/// Light fills for the findings, from Paul Tol's scheme for colour-blind readers.
const FILLS: [&str; 7] =
    ["#99ddff", "#bbcc33", "#eedd88", "#ee8866", "#44bb99", "#ffaabb", "#77aadd"];
const HIDDEN: &str = "#d4d4d4";
const OPEN: &str = "#ffffff";

/// Displays an analysis as an SVG file. A safe cell is a square, a mine is a dark disc, and any
/// other hidden cell shows its risk in percent.
pub struct Svg<'a>(pub &'a Analysis);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(analysis) = self;
        let grid = analysis.position.grid();
        let width = SIDE * (grid.width().max(KEY_WIDTH) + 2);
        let height = SIDE * (grid.height() + analysis.findings.len() + 5);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="15" text-anchor="middle">"#
        )?;
        writeln!(f, "<title>A {grid} Minesweeper position</title>")?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="{OPEN}"/>"#)?;
        (0..grid.width()).try_for_each(|x| small_text(f, [x + 1, 0], x))?;
        (0..grid.height()).try_for_each(|y| small_text(f, [0, y + 1], y))?;
        for (cell, face) in faces(analysis) {
            let Cell { x, y } = cell;
            let risk = analysis.probabilities.as_ref().ok().and_then(|all| all.of(cell));
            draw(f, [x + 1, y + 1], face, risk)?;
        }
        let mut rows = grid.height() + 2..;
        for ((finding, found), y) in analysis.findings.iter().enumerate().zip(&mut rows) {
            draw(f, [1, y], Face::Decided { finding, mine: false }, None)?;
            draw(f, [2, y], Face::Decided { finding, mine: true }, None)?;
            let (safe, mines) = (found.decided.safe.len(), found.decided.mines.len());
            caption(f, y, &format!("{}: {safe} safe, {mines} mined", found.inference))?;
        }
        draw(f, [1, rows.start], Face::Tile(Tile::Hidden), None)?;
        caption(f, rows.start, "undecided, with the chance of a mine in percent")?;
        draw(f, [1, rows.start + 1], Face::BestGuess, None)?;
        caption(f, rows.start + 1, "best guess")?;
        writeln!(f, "</svg>")
    }
}

/// A column and a row of the image, counted in cells.
type Place = [usize; 2];

fn draw(f: &mut Formatter<'_>, place: Place, face: Face, risk: Option<f64>) -> fmt::Result {
    let [x, y] = place.map(|at| at * SIDE);
    let fill = match face {
        Face::Tile(Tile::Open(_)) => OPEN,
        Face::Tile(_) | Face::BestGuess => HIDDEN,
        Face::Decided { finding, .. } => FILLS[finding % FILLS.len()],
    };
    writeln!(
        f,
        r##"<rect x="{x}" y="{y}" width="{SIDE}" height="{SIDE}" fill="{fill}" stroke="#999"/>"##
    )?;
    let (cx, cy, r) = (x + SIDE / 2, y + SIDE / 2, SIDE / 2 - 3);
    let disc = format!(r#"<circle cx="{cx}" cy="{cy}" r="{r}""#);
    match face {
        Face::Tile(Tile::Open(0)) => Ok(()),
        Face::Tile(tile @ (Tile::Open(_) | Tile::Flag)) => {
            text(f, place, r#" font-weight="bold""#, tile.symbol())
        }
        Face::Decided { finding, mine: false } => text(f, place, "", letter(finding)),
        Face::Decided { finding, mine: true } => {
            writeln!(f, r##"{disc} fill="#222"/>"##)?;
            text(f, place, r##" fill="#fff""##, letter(finding))
        }
        Face::Tile(Tile::Hidden) | Face::BestGuess => {
            if matches!(face, Face::BestGuess) {
                writeln!(f, r##"{disc} fill="{OPEN}" stroke="#222" stroke-width="2"/>"##)?;
            }
            risk.map_or(Ok(()), |risk| small_text(f, place, percent(risk)))
        }
    }
}

fn text(f: &mut Formatter<'_>, place: Place, style: &str, content: impl Display) -> fmt::Result {
    let [x, y] = place.map(|at| at * SIDE + SIDE / 2);
    writeln!(f, r#"<text x="{x}" y="{y}" dy="0.35em"{style}>{content}</text>"#)
}

fn small_text(f: &mut Formatter<'_>, place: Place, content: impl Display) -> fmt::Result {
    text(f, place, r##" font-size="11" fill="#444""##, content)
}

fn caption(f: &mut Formatter<'_>, row: usize, content: &str) -> fmt::Result {
    text(f, [3, row], r#" text-anchor="start" font-size="14""#, content)
}
