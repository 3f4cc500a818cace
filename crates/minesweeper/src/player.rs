//! A player, which is shown positions and has no way to a layout.

use std::time::Instant;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_solver::Level;

use crate::count::{Census, Counter};
use crate::guess::{Outlook, local};
use crate::inference::enforce;
use crate::knowledge::Knowledge;
use crate::lattice::Spot;
use crate::{Board, Cell, Clash, Encoding, Error, Inference, Policy, Position, Tile};

/// A click.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The cell has been proved safe.
    Safe(Cell),
    /// No cell has.
    Guess(Cell),
}

impl Move {
    /// The cell to click.
    pub fn cell(self) -> Cell {
        let (Self::Safe(cell) | Self::Guess(cell)) = self;
        cell
    }
}

/// Deduces as far as its [`Inference`] allows, and otherwise guesses by its [`Policy`].
pub struct Player {
    board: Board,
    inference: Inference,
    policy: Policy,
    /// Whether counting around single clues is within the player's powers.
    has_gac: bool,
    knowledge: Knowledge,
    /// How many of the game's open cells it has seen.
    seen: usize,
    stalls: u64,
    deadline: Option<Instant>,
    counter: Counter,
    random: ChaCha8Rng,
}

impl Player {
    /// A player that is ready for a game on `board`.
    pub fn new(board: Board, inference: Inference, policy: Policy) -> Self {
        Self {
            board,
            has_gac: inference.implies(&Inference::Level(Level::gac())),
            inference,
            policy,
            knowledge: Knowledge::blank(board.grid(), Some(board.mines())),
            seen: 0,
            stalls: 0,
            deadline: None,
            counter: Counter::default(),
            random: ChaCha8Rng::seed_from_u64(0),
        }
    }

    /// The player, whose moves fail with [`Error::Timeout`] from `deadline` on.
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// Forgets the last game. The two numbers seed [`Policy::Random`].
    pub fn restart(&mut self, seed: u64, game: u64) {
        self.knowledge = Knowledge::blank(self.board.grid(), Some(self.board.mines()));
        self.seen = 0;
        // Layouts are drawn from `seed` itself, and guesses must not echo them.
        self.random = ChaCha8Rng::seed_from_u64(!seed);
        self.random.set_stream(game);
    }

    /// The next click in an unfinished game. `opened` lists its open cells, oldest first.
    pub fn next_move(&mut self, position: &Position, opened: &[Cell]) -> Result<Move, Error> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Error::Timeout(self.inference.clone()));
        }
        for &cell in &opened[self.seen..] {
            if let Tile::Open(clue) = position.tile(cell) {
                self.knowledge.open(cell, clue);
            }
        }
        self.seen = opened.len();
        let impossible = || Error::Impossible(Clash::of(position, None));
        if self.has_gac && !self.knowledge.propagate() {
            return Err(impossible());
        }
        let mut census = None;
        if self.knowledge.safe_cell().is_none() {
            self.stalls += 1;
            match self.inference.clone() {
                Inference::Exact => census = Some(self.count()?.ok_or_else(impossible)?),
                Inference::Level(level) => self.enforce(&level)?.ok_or_else(impossible)?,
            }
        }
        let lattice = self.knowledge.lattice;
        Ok(match self.knowledge.safe_cell() {
            Some(spot) => Move::Safe(lattice.cell(spot)),
            None => Move::Guess(lattice.cell(self.guess(census))),
        })
    }

    /// How often it has run out of safe cells and turned to its full inference.
    pub(crate) fn stalls(&self) -> u64 {
        self.stalls
    }

    /// Decides every forced cell, unless no layout fits.
    fn count(&mut self) -> Result<Option<Census>, Error> {
        let census = self.counter.survey(&self.knowledge.frontier())?;
        if !census.is_possible() {
            return Ok(None);
        }
        self.knowledge.decide_forced(&self.counter, &census);
        Ok(Some(census))
    }

    /// Decides what `level` can, unless it ends in a wipe-out.
    fn enforce(&mut self, level: &Level) -> Result<Option<()>, Error> {
        if *level == Level::gac() {
            return Ok(Some(()));
        }
        let lattice = self.knowledge.lattice;
        let decided =
            enforce(&Encoding::of_frontier(&self.knowledge.frontier()), level, self.deadline)?;
        Ok(decided.map(|decided| {
            decided.safe.iter().for_each(|&cell| self.knowledge.decide(lattice.spot(cell), false));
            decided.mines.iter().for_each(|&cell| self.knowledge.decide(lattice.spot(cell), true));
        }))
    }

    /// Only a player with exact inference has a `census`, and so exact risks.
    fn guess(&mut self, census: Option<Census>) -> Spot {
        let density = self.board.mines() as f64 / self.board.grid().area() as f64;
        let (knowledge, counter) = (&mut self.knowledge, &mut self.counter);
        match (self.policy, census) {
            (Policy::Random, _) => {
                let unknown: Vec<_> = knowledge.unknown().collect();
                unknown[self.random.random_range(0..unknown.len())]
            }
            (Policy::Safest, None) => local::safest(knowledge, density),
            (Policy::Lookahead, None) => local::lookahead(knowledge, density),
            (Policy::Safest, Some(census)) => Outlook::new(knowledge, counter, &census).safest(),
            (Policy::Lookahead, Some(census)) => {
                Outlook::new(knowledge, counter, &census).best(counter).0
            }
        }
    }
}
