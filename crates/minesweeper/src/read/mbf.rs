//! `.mbf` layouts: width, height, a big-endian count of mines, then the x and y of each.

use super::options::{ReadError, ReadOptions};
use crate::{Cell, Game, GameState, Grid, Layout, Position};

/// Whether the length is the one that the header announces.
pub(super) fn is_whole(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, high, low, mines @ ..]
        if mines.len() == 2 * usize::from(u16::from_be_bytes([*high, *low])))
}

/// A text can have the right length by chance, but it does not list different cells of the board.
pub(super) fn is_layout(bytes: &[u8]) -> bool {
    is_whole(bytes) && layout(bytes).is_ok()
}

fn layout(bytes: &[u8]) -> Result<(Grid, Layout), ReadError> {
    if !is_whole(bytes) {
        return Err(ReadError::new(
            "not text, and not a whole .mbf layout: its length does not match its count of mines",
        ));
    }
    let grid = Grid::new(bytes[0].into(), bytes[1].into()).map_err(ReadError::new)?;
    let mines = bytes[4..].chunks_exact(2).map(|at| Cell { x: at[0].into(), y: at[1].into() });
    let listed = mines.len();
    let layout = Layout::new(grid, mines)
        .map_err(|error| ReadError::new(format!("a mine of the .mbf layout: {error}")))?;
    if layout.mines() != listed {
        return Err(ReadError::new("the .mbf layout lists a mine twice"));
    }
    Ok((grid, layout))
}

/// The position after the first click.
pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Position, ReadError> {
    let (grid, layout) = layout(bytes)?;
    let Some(click) = options.click else {
        let opening = grid.cells().find(|&cell| !layout.is_mine(cell) && layout.clue(cell) == 0);
        let hint = opening.map(|Cell { x, y }| format!(" ({x},{y} opens an area)"));
        return Err(ReadError::new(format!(
            "a .mbf layout has no open cell: give the first click with --click X,Y{}",
            hint.unwrap_or_default()
        )));
    };
    let mut game = Game::new(layout);
    match game.open(grid.check(click).map_err(ReadError::new)?) {
        GameState::Lost(_) => Err(ReadError::new(format!("the click on {click} hits a mine"))),
        GameState::Playing | GameState::Won => Ok(game.position().clone()),
    }
}
