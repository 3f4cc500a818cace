use relsieve_minesweeper::{Cell, Position, Reason, Tile, best_guess};

use crate::enumeration::{GameTree, bit, layouts, random_position};
use crate::position;

/// Opens the cells that are safe in every layout, as the first layout has them, until none is left.
fn play_until_stuck(position: &mut Position) {
    let grid = position.grid();
    loop {
        let layouts = layouts(position);
        let risky = layouts.iter().fold(0, |all, mines| all | mines);
        let safe = position.cells_with(Tile::Hidden).find(|&cell| risky & bit(grid, cell) == 0);
        let Some(safe) = safe else { return };
        let mined = grid.neighbours(safe).filter(|&cell| layouts[0] & bit(grid, cell) != 0);
        position.set(safe, Tile::Open(mined.count() as u8));
    }
}

#[test]
fn searched_guesses_win_as_many_layouts_as_the_whole_game_tree() {
    let (mut endgames, mut pockets) = (0, 0);
    for seed in 0..4000 {
        let mut position = random_position(seed, 12);
        play_until_stuck(&mut position);
        let (grid, layouts) = (position.grid(), layouts(&position));
        let Some(guess) = best_guess(&position).unwrap() else {
            assert_eq!(layouts.len(), 1);
            continue;
        };
        let mut tree = GameTree::new(grid);
        let best = tree.wins(&layouts);
        assert_eq!(tree.wins_after(&layouts, grid.index(guess.cell)), Some(best), "{position}");
        match guess.reason {
            Reason::Pocket { .. } => pockets += 1,
            reason => {
                assert_eq!(reason, Reason::Endgame { wins: best, layouts: layouts.len() });
                endgames += 1;
            }
        }
    }
    assert!(endgames > 500 && pockets > 10, "{endgames} {pockets}");
}

#[test]
fn a_safe_cell_needs_no_guess() {
    let guess = best_guess(&position("4x1x1\nH1HH")).unwrap().unwrap();
    assert_eq!((guess.cell, guess.risk, guess.reason), (Cell { x: 3, y: 0 }, 0.0, Reason::Safe));
}

/// The 3s see both cells of the second column, and so will the cells to the right of these. Only
/// the flagged cells could have told the two apart.
#[test]
fn a_fifty_fifty_is_taken_before_safer_cells() {
    let far = "H".repeat(17);
    let board = position(&format!("20x4x17\nFFF{far}\n3HH{far}\n3HH{far}\nFFF{far}"));
    let guess = best_guess(&board).unwrap().unwrap();
    assert_eq!((guess.cell.x, guess.risk, guess.reason), (1, 0.5, Reason::CoinFlip));
}

#[test]
fn a_corner_is_the_best_first_click() {
    let blank = position(&format!("9x9x10\n{}", "HHHHHHHHH\n".repeat(9)));
    let guess = best_guess(&blank).unwrap().unwrap();
    assert_eq!(guess.cell, Cell { x: 0, y: 0 });
    // Its three neighbours are all safe in C(77, 10) of the C(81, 10) layouts.
    let zero: f64 = (0..4).map(|i| f64::from(71 - i) / f64::from(81 - i)).product();
    assert!(
        matches!(guess.reason, Reason::Lookahead { progress } if (progress - zero).abs() < 1e-12)
    );
}
