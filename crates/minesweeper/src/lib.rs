//! Minesweeper: formats, deduction, exact probabilities and play.
