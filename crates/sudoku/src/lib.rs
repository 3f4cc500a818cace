//! Sudoku: formats, models, solving, grading and generation.
