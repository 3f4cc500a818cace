//! Other people's positions and answers, in the folder named by `RELSIEVE_CORPUS`.

use std::fs;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

use relsieve_minesweeper::{Cell, Inference, Position, ReadOptions, Tile, probabilities, read};

fn folder(name: &str) -> Option<PathBuf> {
    let corpus = std::env::var_os("RELSIEVE_CORPUS");
    if corpus.is_none() {
        // The test harness would swallow `eprintln!`.
        let notice = format!("skipping mines/{name}: RELSIEVE_CORPUS is not set\n");
        stderr().write_all(notice.as_bytes()).unwrap();
    }
    Some(Path::new(&corpus?).join("mines").join(name))
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|e| e == extension)).collect();
    assert!(!paths.is_empty());
    paths
}

fn load(path: &Path, options: ReadOptions) -> Position {
    read(&fs::read(path).unwrap(), &options).unwrap().remove(0)
}

fn table(path: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path).unwrap();
    text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
fn each_level_decides_the_expected_cells_of_the_teaching_boards() {
    let Some(folder) = folder("unl") else { return };
    let rows = table(&folder.join("expected.tsv"));
    for row in &rows[1..] {
        let options = ReadOptions { trust_flags: true, ..ReadOptions::default() };
        let position = load(&folder.join(&row[0]), options);
        for (level, expected) in rows[0].iter().zip(row).skip(1) {
            let decided = level.parse::<Inference>().unwrap().decide(&position, None).unwrap();
            assert_eq!(decided.cells().count().to_string(), *expected, "{level} on {}", row[0]);
        }
    }
}

#[test]
fn probabilities_on_expert_boards_match_another_solvers() {
    let Some(folder) = folder("expert") else { return };
    for path in files(&folder, "mine") {
        let found = probabilities(&load(&path, ReadOptions::default())).unwrap();
        for row in &table(&path.with_extension("tsv"))[1..] {
            let cell = Cell { x: row[0].parse().unwrap(), y: row[1].parse().unwrap() };
            let error = found.of(cell).unwrap() - row[2].parse::<f64>().unwrap();
            assert!(error.abs() < 1e-12, "{cell} of {}", path.display());
        }
    }
}

#[test]
fn recorded_positions_agree_with_their_layouts() {
    let Some(folder) = folder("played") else { return };
    for path in files(&folder, "mine") {
        let position = load(&path, ReadOptions::default());
        let layout = fs::read(path.with_extension("mbf")).unwrap();
        let click = |cell| read(&layout, &ReadOptions { click: Some(cell), ..Default::default() });
        let forced = probabilities(&position).unwrap().forced();
        assert!(forced.safe.iter().all(|&cell| click(cell).is_ok()));
        assert!(forced.mines.iter().all(|&cell| click(cell).is_err()));
        for (cell, clue) in position.clues() {
            assert_eq!(click(cell).unwrap()[0].tile(cell), Tile::Open(clue));
        }
    }
}
