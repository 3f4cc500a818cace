use std::time::Duration;

use relsieve_minesweeper::{
    Board, Cell, GameState, Inference, Layout, Move, Player, Policy, Score, Series, Start, Tile,
};

fn series(board: &str) -> Series {
    Series { board: board.parse().unwrap(), start: Start::Safe, seed: 7 }
}

fn score(series: Series, level: &str, policy: Policy, games: u64) -> Score {
    let score = series.play(&level.parse().unwrap(), policy, games, None, || ()).unwrap();
    Score { time: Duration::ZERO, ..score }
}

#[test]
fn a_player_guesses_only_when_its_level_finds_no_safe_cell() {
    let series = series("10x8x16");
    for level in Inference::parse_list("gac,r1:2,rstar:2,rstar:3,exact").unwrap() {
        let mut player = Player::new(series.board, level.clone(), Policy::Lookahead);
        for number in 0..25 {
            let mut game = series.deal(number).unwrap();
            player.restart(series.seed, number);
            while game.state() == GameState::Playing {
                let click = player.next_move(game.position(), game.opened()).unwrap();
                let decided = level.decide(game.position(), None).unwrap();
                match click {
                    Move::Safe(cell) => assert!(decided.safe.contains(&cell)),
                    Move::Guess(cell) => {
                        assert!(decided.safe.is_empty() && !decided.mines.contains(&cell));
                    }
                }
                game.open(click.cell());
            }
        }
    }
}

#[test]
fn a_cell_called_safe_is_never_a_mine() {
    let boards = ["1x1x0", "1x9x3", "2x2x3", "2x12x6", "6x6x20", "expert", "40x40x320"];
    for series in boards.map(series) {
        for policy in [Policy::Random, Policy::Safest, Policy::Lookahead] {
            let mut player = Player::new(series.board, Inference::Exact, policy);
            for number in 0..30 {
                let mut game = series.deal(number).unwrap();
                player.restart(series.seed, number);
                while game.state() == GameState::Playing {
                    let click = player.next_move(game.position(), game.opened()).unwrap();
                    assert_eq!(game.position().tile(click.cell()), Tile::Hidden);
                    let lost = matches!(game.open(click.cell()), GameState::Lost(_));
                    assert!(!lost || matches!(click, Move::Guess(_)));
                }
            }
        }
    }
}

#[test]
fn the_score_does_not_depend_on_the_number_of_threads() {
    for policy in [Policy::Random, Policy::Lookahead] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| score(series("intermediate"), "exact", policy, 200))
        });
        assert_eq!(one, three);
    }
}

#[test]
fn stronger_levels_make_fewer_needless_guesses() {
    let scores = ["fc", "gac", "rstar:2", "exact"]
        .map(|level| score(series("intermediate"), level, Policy::Safest, 100));
    assert!(scores.is_sorted_by(|a, b| a.needless_guesses > b.needless_guesses), "{scores:?}");
    assert!(scores.is_sorted_by_key(|score| score.wins), "{scores:?}");
    assert_eq!(scores[3].needless_guesses, 0);
}

#[test]
fn better_guesses_win_more_games() {
    let wins = [Policy::Random, Policy::Safest, Policy::Lookahead]
        .map(|policy| score(series("9x9x18"), "exact", policy, 1500).wins);
    assert!(wins[0] < wins[1] && wins[1] < wins[2], "{wins:?}");
}

#[test]
fn layouts_keep_the_promise_of_the_start_and_are_otherwise_uniform() {
    let (board, click) = (Board::new(5, 4, 5).unwrap(), Cell { x: 1, y: 1 });
    for (start, room) in [(Start::Safe, 19.0), (Start::Opening, 11.0)] {
        let deal = |game| Layout::random(board, start, click, 3, game).unwrap();
        let layouts: Vec<_> = (0..4000).map(deal).collect();
        assert!(layouts.iter().all(|layout| layout.mines() == 5));
        for cell in board.grid().cells() {
            let share =
                layouts.iter().filter(|layout| layout.is_mine(cell)).count() as f64 / 4000.0;
            if cell == click || (start == Start::Opening && cell.x < 3 && cell.y < 3) {
                assert_eq!(share, 0.0);
            } else {
                assert!((share - 5.0 / room).abs() < 0.03, "{cell}: {share}");
            }
        }
    }
    assert!(Layout::random(Board::new(3, 3, 1).unwrap(), Start::Opening, click, 3, 0).is_err());
}

/// The ends of the interval are the chances `p` for which the observed rate is 1.96 standard
/// deviations away.
#[test]
fn the_interval_is_wilsons() {
    let score = Score { games: 200, wins: 81, ..Score::default() };
    for (p, side) in score.interval().into_iter().zip([1.0, -1.0]) {
        assert!(((0.405 - p) / (p * (1.0 - p) / 200.0).sqrt() - side * 1.959_964).abs() < 1e-5);
    }
}
