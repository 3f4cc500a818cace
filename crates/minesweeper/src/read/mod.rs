//! Positions from `.mine` files, plain grids and `.mbf` layouts.

mod mbf;
mod options;
mod row;
mod text;

pub use self::options::{Dot, ReadError, ReadOptions};
use crate::Position;

/// Reads the positions of a file, of which there is at least one. Each `WxHxM` header starts
/// another.
///
/// ```
/// use relsieve_minesweeper::{Cell, ReadOptions, Tile, read};
///
/// let positions = read(b"3x2x1\n1HH\n1FH\n", &ReadOptions::default())?;
/// assert_eq!(positions[0].tile(Cell { x: 1, y: 1 }), Tile::Hidden);
/// # Ok::<(), relsieve_minesweeper::ReadError>(())
/// ```
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Position>, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if mbf::is_layout(bytes) || is_binary(&text) {
        return Ok(vec![mbf::read(bytes, options)?]);
    }
    if options.click.is_some() {
        return Err(ReadError::new("--click is for a .mbf layout, and this file is a position"));
    }
    text::read(&text, options)
}

fn is_binary(text: &str) -> bool {
    text.chars().take(4).any(|c| c.is_control() && !c.is_whitespace())
}

/// Whether a file is a `.mbf` layout, or starts with a `WxHxM` header or with rows that only
/// Minesweeper has. A grid of digits and dots alone could be a Sudoku, so it does not count.
pub fn looks_like_position(bytes: &[u8]) -> bool {
    const INSPECTED: usize = 8192;
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(INSPECTED)]);
    mbf::is_layout(bytes)
        || (mbf::is_whole(bytes) && is_binary(&start))
        || text::looks_like_position(&start)
}
