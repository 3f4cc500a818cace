//! Any bytes are errors, or puzzles whose line form reads back.
#![no_main]

use relsieve_sudoku::{Puzzle, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for entry in Reader::new(bytes).flatten() {
        let line = entry.puzzle.to_string();
        let copy: Puzzle = line.parse().unwrap_or_else(|error| panic!("{line}: {error}"));
        assert_eq!(copy.cells(), entry.puzzle.cells(), "{line}");
    }
});
