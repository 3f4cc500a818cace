//! Damaged files of every format give a model or an error, never a panic.

use relsieve_instances::{Options, list_bytes};
use relsieve_testkit::Random;

use crate::listing::COMPRESSED;
use crate::{CNF, DLX, MINES, SUDOKU};

const TOKENS: &str =
    "0 9 -1 2147483648 9223372036854775807 .. * % %... x ( ) [ ] [] { , | : < > / \" é \n \t \0";

fn mutate(sample: &[u8], random: &mut Random) -> Vec<u8> {
    let tokens: Vec<_> = TOKENS.split(' ').collect();
    let mut bytes = sample.to_vec();
    for _ in 0..random.count(1..=2) {
        let mut span = || {
            let start = random.count(0..=bytes.len());
            start..bytes.len().min(start + random.count(0..=3).pow(2))
        };
        let (target, source) = (span(), span());
        let patch = match random.count(0..=3) {
            0 => Vec::new(),
            1 => bytes[source].to_vec(),
            2 => vec![random.count(0..=255) as u8],
            _ => random.pick(&tokens).into(),
        };
        bytes.splice(target, patch);
    }
    bytes
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let grid = SUDOKU.parse::<relsieve_sudoku::Puzzle>().unwrap().grid();
    let xcsp = [include_str!("samples/every-element.xml"), include_str!("samples/version-2.xml")];
    let spaced = grid.replace('.', " ");
    let puzzles = [
        include_str!("../../../cli/tests/inputs/sheet-pandas-index.csv"),
        include_str!("../../../cli/tests/inputs/json-board-one-line.json"),
        include_str!("../../../cli/tests/inputs/export.opensudoku"),
        &spaced,
        "Title\n0,1,H\n0,1,H\n",
    ];
    let texts =
        xcsp.into_iter().chain(puzzles).chain([SUDOKU, &grid, MINES, DLX, CNF]).map(str::as_bytes);
    let samples = texts.map(|text| (text, 4000)).chain(COMPRESSED.map(|bytes| (bytes, 200)));
    let load = |bytes: &[u8]| list_bytes("damaged", bytes, &Options::default())?[0].model();
    let mut random = Random::new(1);
    for (sample, rounds) in samples {
        load(sample).unwrap();
        let mut refused = 0;
        for _ in 0..rounds {
            let bytes = mutate(sample, &mut random);
            let loaded = std::panic::catch_unwind(|| load(&bytes));
            match loaded.unwrap_or_else(|_| panic!("on {}", bytes.escape_ascii())) {
                Ok(_) => {}
                Err(error) => {
                    assert!(error.input == "damaged" && !error.cause.is_empty());
                    refused += 1;
                }
            }
        }
        assert!(refused > rounds / 4, "the damage is too mild to test anything");
    }
}
