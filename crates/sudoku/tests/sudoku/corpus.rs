//! Public collections, from the folder that `RELSIEVE_CORPUS` names.

use std::fs;
use std::path::Path;

use relsieve_sudoku::{Puzzle, Reader};

fn text(name: &str) -> Option<String> {
    let Some(folder) = std::env::var_os("RELSIEVE_CORPUS") else {
        eprintln!("skipped: RELSIEVE_CORPUS is not set");
        return None;
    };
    Some(fs::read_to_string(Path::new(&folder).join("sudoku").join(name)).unwrap())
}

fn puzzles(name: &str) -> Option<Vec<Puzzle>> {
    let text = text(name)?;
    let entries = Reader::new(text.as_bytes());
    Some(entries.map(|entry| entry.unwrap_or_else(|e| panic!("{name}: {e}")).puzzle).collect())
}

#[test]
fn every_file_is_read_in_full() {
    for (name, side, count) in [
        ("formats/acs_inst16x16_45_0.txt", 16, 1),
        ("formats/acs_inst25x25_45_0.txt", 25, 1),
        ("formats/candidate_grid_sudopedia.txt", 9, 1),
        ("formats/data1.sdk", 9, 1),
        ("formats/easy.ss", 9, 1),
        ("formats/euler96.txt", 9, 50),
        ("formats/grid_commas.csv", 9, 1),
        ("formats/gs6-medium.opensudoku", 9, 100),
        ("formats/kaggle_header.csv", 9, 100),
        ("formats/line_comments_1106.txt", 9, 375),
        ("formats/line_comments_crlf_serg.txt", 9, 48),
        ("formats/norvig_easy50.txt", 9, 50),
        ("formats/sukaku_729_86clue.txt", 9, 100),
        ("formats/sukaku_729_hard.txt", 9, 100),
        ("formats/swadge_003.sdk", 9, 1),
        ("formats/x_blanks.ss", 9, 2),
        ("large/acs_16x16_45pct.txt", 16, 100),
        ("large/acs_25x25_60pct.txt", 25, 100),
        ("sets/emerentius_invalid.txt", 9, 7),
    ] {
        let Some(puzzles) = puzzles(name) else { return };
        assert_eq!(puzzles.len(), count, "{name}");
        assert!(puzzles.iter().all(|puzzle| puzzle.shape().side() == side), "{name}");
    }
}

#[test]
fn two_forms_of_a_puzzle_agree() {
    for (grids, lines) in [
        ("formats/euler96.txt", "formats/norvig_easy50.txt"),
        ("formats/acs_inst16x16_45_0.txt", "large/acs_16x16_45pct.txt"),
    ] {
        let (Some(grids), Some(lines)) = (puzzles(grids), puzzles(lines)) else { return };
        for (grid, line) in grids.iter().zip(&lines) {
            assert_eq!(grid.to_string(), line.to_string());
        }
    }
}
