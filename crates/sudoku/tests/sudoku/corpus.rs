//! Public collections, from the folder that `RELSIEVE_CORPUS` names.

use std::fs;
use std::path::Path;

use relsieve_solver::Level;
use relsieve_sudoku::{Encoding, Engine, Grader, Puzzle, Reader, Solver};

use crate::solving::all_options;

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

/// All the puzzles for the fastest engines, and an even sample for the others.
#[test]
fn every_engine_and_model_has_the_published_counts() {
    for name in ["counts/tdoku_test_puzzles.txt", "counts/serg_counts.txt"] {
        let (Some(text), Some(puzzles)) = (text(name), puzzles(name)) else { return };
        let counts: Vec<u64> =
            text.lines().map(|l| l.split(':').nth(1).unwrap().parse().unwrap()).collect();
        for options in all_options(u64::MAX) {
            let sample = match (options.engine, options.encoding) {
                (Engine::Dlx, _) => 1000,
                (_, Encoding::Table) => 3,
                _ => 15,
            };
            let mut solver = Solver::new(options.clone());
            for (puzzle, &count) in
                puzzles.iter().zip(&counts).step_by(counts.len().div_ceil(sample))
            {
                assert_eq!(solver.solve(puzzle).unwrap().solutions, count, "{puzzle} {options:?}");
            }
        }
    }
}

#[test]
fn the_cover_model_has_berthiers_candidate_counts() {
    let Some(puzzles) = puzzles("graded/cb000-puzzles.txt") else { return };
    let counts = |rules| -> Vec<usize> {
        let text = text(&format!("graded/cb000-nb-cands-after-{rules}.txt")).unwrap();
        text.lines().map(|line| line.trim().parse().unwrap()).collect()
    };
    let (singles, whips) = (counts("BRT"), counts("W1"));
    let mut grader =
        Grader::new(Encoding::Cover, &Level::parse_list("gac,r1:2,rstar:2").unwrap(), None);
    assert_eq!(puzzles.len(), 21_375);
    for (index, puzzle) in puzzles.iter().enumerate() {
        let closures = grader.grade(puzzle).unwrap().0;
        let left: Vec<_> = closures.iter().map(|closure| closure.left.open_candidates()).collect();
        assert_eq!(left, [singles[index], whips[index], whips[index]], "{puzzle}");
    }
}
