use relsieve_minesweeper::{
    Board, Cell, Clash, Error, Inference, Layout, Position, Start, Tile, generate, probabilities,
};

use crate::enumeration::{bit, layouts, layouts_for, random_position};
use crate::position;

#[test]
fn probabilities_are_shares_of_the_enumerated_layouts() {
    for seed in 0..1500 {
        let position = random_position(seed, 15);
        let (layouts, found) = (layouts(&position), probabilities(&position).unwrap());
        assert!((found.layouts_log10() - (layouts.len() as f64).log10()).abs() < 1e-12);
        for cell in position.grid().cells() {
            let mined = layouts.iter().filter(|&mines| mines & bit(position.grid(), cell) != 0);
            let share = mined.count() as f64 / layouts.len() as f64;
            match (position.tile(cell), found.of(cell)) {
                (Tile::Open(_), risk) => assert_eq!(risk, None),
                (_, risk) if share.fract() == 0.0 => assert_eq!(risk, Some(share), "{position}"),
                (_, risk) => assert!((risk.unwrap() - share).abs() < 1e-12, "{cell}\n{position}"),
            }
        }
    }
}

#[test]
fn without_a_mine_count_the_clues_alone_decide() {
    for seed in 0..300 {
        let plain = position(random_position(seed, 12).to_string().split_once('\n').unwrap().1);
        let layouts = layouts(&plain);
        let always = |mine: bool| {
            let holds =
                |&cell: &Cell| layouts.iter().all(|m| (m & bit(plain.grid(), cell) != 0) == mine);
            plain.cells_with(Tile::Hidden).filter(holds).collect::<Vec<_>>()
        };
        let decided = Inference::Exact.decide(&plain, None).unwrap();
        assert_eq!((decided.safe, decided.mines), (always(false), always(true)), "{plain}");
        assert!(matches!(probabilities(&plain), Err(Error::NoMineCount)));
    }
}

#[test]
fn a_wrong_clue_is_reported_with_a_minimal_clash() {
    let (mut long_clashes, mut wrong_totals) = (0, 0);
    for seed in 0..1500 {
        let mut position = random_position(seed, 12);
        let Some((cell, clue)) = position.clues().nth(seed as usize % 3) else { continue };
        position
            .set(cell, Tile::Open(if seed % 2 == 0 { (clue + 1) % 9 } else { clue.abs_diff(1) }));
        let clues: Vec<_> = position.clues().collect();
        match probabilities(&position) {
            Ok(_) => assert!(!layouts(&position).is_empty()),
            Err(Error::Impossible(Clash::Clues { clues, .. })) => {
                assert!(layouts_for(&position, &clues, None).is_empty(), "{position}");
                for dropped in 0..clues.len() {
                    let rest = [&clues[..dropped], &clues[dropped + 1..]].concat();
                    assert!(!layouts_for(&position, &rest, None).is_empty(), "{position}");
                }
                long_clashes += usize::from(clues.len() > 2);
            }
            Err(Error::Impossible(Clash::Total { allowed, .. })) => {
                assert!(layouts(&position).is_empty());
                let all = layouts_for(&position, &clues, None);
                let totals = all.iter().map(|mines| mines.count_ones() as usize);
                assert_eq!(allowed, totals.clone().min().unwrap()..=totals.max().unwrap());
                wrong_totals += 1;
            }
            Err(error) => panic!("{error}"),
        }
    }
    assert!(long_clashes > 20 && wrong_totals > 20, "{long_clashes} {wrong_totals}");
}

#[test]
fn clashes_are_told_in_the_words_of_the_game() {
    for (text, cause) in [
        ("3x1x1\n1H0", "the 1 at (0,0) and the 0 at (2,0) clash"),
        ("2x1x1\n2H", "the 2 at (0,0) cannot have that many mines around it"),
        ("2x1x1\n0F", "the 0 at (0,0) cannot have that many mines around it, given the flags"),
        ("2x1x0\n1H", "its mine count is 0, but it needs at least 1"),
        ("3x1x3\n1HH", "its mine count is 3, but it has room for at most 2"),
    ] {
        let error = probabilities(&position(text)).unwrap_err();
        assert_eq!(error.to_string(), format!("the position is impossible: {cause}"));
    }
}

/// A strip `H1H1H` has one mine in the middle or two at the ends. With `f` free cells and `m`
/// mines, the odds are C(f, m-1) to C(f, m-2), which is f-m+2 to m-1.
#[test]
fn a_long_strip_matches_the_closed_form() {
    let (cells, mines) = (10_000, 3_000);
    let strip = position(&format!("{cells}x1x{mines}\nH1H1{}", "H".repeat(cells - 4)));
    let middle = probabilities(&strip).unwrap().of(Cell { x: 2, y: 0 }).unwrap();
    let (one, two) = ((cells - 5 - mines + 2) as f64, (mines - 1) as f64);
    assert!((middle - one / (one + two)).abs() < 1e-13);
}

/// Here one parity of a chain needs a mine fewer than the other in each of 1,500 chains, so the
/// counts that meet in one sum differ by far more than the range of an `f64`.
#[test]
fn many_components_share_the_mines_evenly() {
    let (chains, doubles) = (1500, 400);
    let row = "H1H1HFF".repeat(chains);
    let strip = position(&format!("{}x1x{}\n{row}", row.len(), 3 * chains + doubles));
    let found = probabilities(&strip).unwrap();
    for x in (0..row.len()).step_by(7) {
        let end = found.of(Cell { x, y: 0 }).unwrap();
        assert!((end - doubles as f64 / chains as f64).abs() < 1e-12);
    }
}

#[test]
fn risks_on_large_boards_add_up_to_the_mines_and_to_each_clue() {
    let board = Board::new(100, 100, 1900).unwrap();
    for seed in 0..4 {
        let position = generate(board, Start::Opening, None, seed).unwrap();
        let found = probabilities(&position).unwrap();
        let total: f64 = board.grid().cells().filter_map(|cell| found.of(cell)).sum();
        assert!((total - 1900.0).abs() < 1e-8);
        for (cell, clue) in position.clues() {
            let sum: f64 = board.grid().neighbours(cell).filter_map(|cell| found.of(cell)).sum();
            assert!((sum - f64::from(clue)).abs() < 1e-11);
        }
    }
}

#[test]
fn a_mesh_of_clues_is_refused_and_not_approximated() {
    let (board, corner) = (Board::new(100, 100, 4000).unwrap(), Cell { x: 0, y: 0 });
    let layout = Layout::random(board, Start::Safe, corner, 1, 0).unwrap();
    let grid = board.grid();
    let mut mesh = Position::hidden(grid, None);
    for cell in grid.cells().filter(|cell| cell.x % 2 == 1 && cell.y % 2 == 1) {
        mesh.set(cell, Tile::Open(layout.clue(cell)));
    }
    assert!(matches!(Inference::Exact.decide(&mesh, None), Err(Error::Tangled)));
}
