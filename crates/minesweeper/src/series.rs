//! Seeded series of games, and their scores.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::{Board, Error, Game, GameState, Inference, Layout, Move, Player, Policy, Start};

/// How many games are played before their scores are added up.
const ROUND: u64 = 1 << 16;

/// A series of layouts, which is the same for every player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    /// The size and the number of mines.
    pub board: Board,
    /// What the first click is promised.
    pub start: Start,
    /// Picks the series.
    pub seed: u64,
}

/// How a player did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// The games played.
    pub games: u64,
    /// The games won.
    pub wins: u64,
    /// The clicks on cells not known to be safe, without the first click of each game.
    pub guesses: u64,
    /// The guesses made while exact inference would have found a safe cell.
    pub needless_guesses: u64,
    /// The time of the games, summed over threads, without that of judging guesses.
    pub time: Duration,
}

impl Series {
    /// Game number `number`, after its first click.
    pub fn deal(&self, number: u64) -> Result<Game, Error> {
        let click = self.start.first_click(self.board.grid());
        let mut game = Game::new(Layout::random(self.board, self.start, click, self.seed, number)?);
        game.open(click);
        Ok(game)
    }

    /// Plays the first `games` games on the current thread pool, and calls `on_game` after each.
    ///
    /// At the deadline, the score is that of the games before the first unfinished one. Later ones
    /// would favour short games, which are mostly losses.
    ///
    /// ```
    /// use relsieve_minesweeper::{Board, Inference, Policy, Series, Start};
    ///
    /// let series = Series { board: Board::BEGINNER, start: Start::Safe, seed: 1 };
    /// let score = series.play(&Inference::Exact, Policy::Lookahead, 100, None, || ())?;
    /// assert!(score.wins > 80);
    /// # Ok::<(), relsieve_minesweeper::Error>(())
    /// ```
    pub fn play(
        &self,
        inference: &Inference,
        policy: Policy,
        games: u64,
        deadline: Option<Instant>,
        on_game: impl Fn() + Sync,
    ) -> Result<Score, Error> {
        let mut total = Score::default();
        while total.games < games {
            let (next, end) = (AtomicU64::new(total.games), games.min(total.games + ROUND));
            let rounds = rayon::broadcast(|_| {
                let mut player = Player::new(self.board, inference.clone(), policy).until(deadline);
                let mut results = Vec::new();
                while let number = next.fetch_add(1, Ordering::Relaxed)
                    && number < end
                {
                    let result = match deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                        true => Err(Error::Timeout(inference.clone())),
                        false => self.play_one(&mut player, number, *inference != Inference::Exact),
                    };
                    if result.is_ok() {
                        on_game()
                    } else {
                        next.store(end, Ordering::Relaxed)
                    }
                    results.push((number, result));
                }
                results
            });
            let mut results: Vec<_> = rounds.into_iter().flatten().collect();
            results.sort_unstable_by_key(|&(number, _)| number);
            for (_, result) in results {
                match result {
                    Err(Error::Timeout(_)) => return Ok(total),
                    score => total = total.plus(score?),
                }
            }
        }
        Ok(total)
    }

    fn play_one(&self, player: &mut Player, number: u64, judged: bool) -> Result<Score, Error> {
        let started = Instant::now();
        let mut judging = Duration::ZERO;
        let mut score = Score { games: 1, ..Score::default() };
        let mut game = self.deal(number)?;
        player.restart(self.seed, number);
        while game.state() == GameState::Playing {
            match player.next_move(game.position(), game.opened())? {
                Move::Safe(cell) => {
                    let state = game.open(cell);
                    assert_ne!(state, GameState::Lost(cell), "a cell proved safe was a mine");
                }
                Move::Guess(cell) => {
                    score.guesses += 1;
                    if judged {
                        let paused = Instant::now();
                        let forced = Inference::Exact.decide(game.position(), None)?;
                        score.needless_guesses += u64::from(!forced.safe.is_empty());
                        judging += paused.elapsed();
                    }
                    game.open(cell);
                }
            }
        }
        score.wins = u64::from(game.state() == GameState::Won);
        score.time = started.elapsed().saturating_sub(judging);
        Ok(score)
    }
}

impl Score {
    fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            wins: self.wins + other.wins,
            guesses: self.guesses + other.guesses,
            needless_guesses: self.needless_guesses + other.needless_guesses,
            time: self.time + other.time,
        }
    }

    /// `total` for each game played.
    pub fn per_game(&self, total: u64) -> f64 {
        total as f64 / self.games as f64
    }

    /// Wilson's 95% interval for the chance of a win.
    pub fn interval(&self) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        let (games, wins) = (self.games as f64, self.wins as f64);
        let reach = Z * (wins * (games - wins) / games + Z * Z / 4.0).sqrt();
        [-reach, reach].map(|side| ((wins + Z * Z / 2.0 + side) / (games + Z * Z)).clamp(0.0, 1.0))
    }
}
