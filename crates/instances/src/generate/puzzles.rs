//! The parameters of the generators that the puzzles' own crates hold.

use relsieve_minesweeper::{Board, Inference, Position, Start};
use relsieve_solver::Level;
use relsieve_sudoku::{Encoding, Grade, Puzzle, Shape};
use serde::{Deserialize, Serialize};

use super::parameters::{Arguments, Parameter};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sudoku {
    size: usize,
    #[serde(with = "crate::as_text::optional")]
    grade: Option<Level>,
    #[serde(with = "crate::as_text")]
    pub(super) model: Encoding,
}

impl Sudoku {
    pub(super) const PARAMETERS: &[Parameter] = &[
        Parameter::new("size", "N", "Cells in a row").or("9"),
        Parameter::new(
            "grade",
            "L",
            "Only puzzles that this level solves without search, and no weaker one",
        ),
        Parameter::new(
            "model",
            "M",
            "The model that the grade is for: alldiff, table, binary or cover",
        )
        .or("alldiff"),
    ];

    pub(super) fn read(given: &Arguments) -> Result<Self, String> {
        Ok(Self {
            size: given.get("size")?,
            grade: given.optional("grade")?,
            model: given.get("model")?,
        })
    }

    pub(super) fn shape(&self) -> Result<Shape, String> {
        Shape::with_side(self.size)
            .ok_or_else(|| format!("no Sudoku has {} cells a row", self.size))
    }

    pub(super) fn generate(&self, seed: u64) -> Result<Puzzle, String> {
        let grade = self.grade.clone().map(|level| Grade { encoding: self.model, level });
        relsieve_sudoku::generate(self.shape()?, grade.as_ref(), seed).map_err(|e| e.to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mines {
    #[serde(with = "crate::as_text")]
    board: Board,
    size: Option<usize>,
    density: Option<f64>,
    #[serde(with = "crate::as_text")]
    start: Start,
    #[serde(with = "crate::as_text::optional")]
    needs: Option<Inference>,
}

impl Mines {
    pub(super) const PARAMETERS: &[Parameter] = &[
        Parameter::new(
            "board",
            "WxHxM",
            "Width, height and mines, or beginner, intermediate or expert",
        )
        .or("expert"),
        Parameter::new(
            "size",
            "N",
            "Make the board a square of this side, with its density unchanged",
        ),
        Parameter::new("density", "SHARE", "Put mines on this share of the cells, from 0 to 1"),
        Parameter::new("start", "RULE", "What the first click is promised: safe or opening")
            .or("safe"),
        Parameter::new(
            "needs",
            "L",
            "Only positions where this level, or exact, finds a safe cell, and no weaker one",
        ),
    ];

    pub(super) fn read(given: &Arguments) -> Result<Self, String> {
        Ok(Self {
            board: given.get("board")?,
            size: given.optional("size")?,
            density: given.share("density")?,
            start: given.get("start")?,
            needs: given.optional("needs")?,
        })
    }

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
