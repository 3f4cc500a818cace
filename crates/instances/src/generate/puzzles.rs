//! The parameters of the generators that the puzzles' own crates hold.

use relsieve_minesweeper::{Board, Inference, Position, Start};
use relsieve_solver::Level;
use relsieve_sudoku::{Encoding, Grade, Puzzle, Shape};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Sudoku {
    /// Cells in a row
    #[arg(long, value_name = "N", default_value_t = 9)]
    size: usize,
    /// Only puzzles that this level solves without search, and no weaker one
    #[arg(long, value_name = "L")]
    #[serde(with = "crate::as_text::optional")]
    grade: Option<Level>,
    /// The model that the grade is for: alldiff, table, binary or cover
    #[arg(long, value_name = "M", default_value_t)]
    #[serde(with = "crate::as_text")]
    pub(super) model: Encoding,
}

impl Sudoku {
    pub(super) fn shape(&self) -> Result<Shape, String> {
        Shape::with_side(self.size)
            .ok_or_else(|| format!("no Sudoku has {} cells a row", self.size))
    }

    pub(super) fn generate(&self, seed: u64) -> Result<Puzzle, String> {
        let grade = self.grade.clone().map(|level| Grade { encoding: self.model, level });
        relsieve_sudoku::generate(self.shape()?, grade.as_ref(), seed).map_err(|e| e.to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Mines {
    /// Width, height and mines, or beginner, intermediate or expert
    #[arg(long, value_name = "WxHxM", default_value = "expert")]
    #[serde(with = "crate::as_text")]
    board: Board,
    /// Make the board a square of this side, with its density unchanged
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Put mines on this share of the cells, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    density: Option<f64>,
    /// What the first click is promised: safe or opening
    #[arg(long, value_name = "RULE", default_value_t)]
    #[serde(with = "crate::as_text")]
    start: Start,
    /// Only positions where this level, or exact, finds a safe cell, and no weaker one
    #[arg(long, value_name = "L")]
    #[serde(with = "crate::as_text::optional")]
    needs: Option<Inference>,
}

impl Mines {
    pub(super) fn board(&self) -> Result<Board, String> {
        let grid = self.board.grid();
        let (width, height) = self.size.map_or((grid.width(), grid.height()), |side| (side, side));
        let density = self.density.unwrap_or(self.board.mines() as f64 / grid.area() as f64);
        Board::with_density(width, height, density).map_err(|error| error.to_string())
    }

    pub(super) fn generate(&self, seed: u64) -> Result<Position, String> {
        relsieve_minesweeper::generate(self.board()?, self.start, self.needs.as_ref(), seed)
            .map_err(|error| error.to_string())
    }
}
