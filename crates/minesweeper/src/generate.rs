//! Positions from played games.

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use relsieve_solver::Level;

use crate::{Board, Error, GameState, Inference, Move, Player, Policy, Position, Series, Start};

/// The search for a position that needs a level ends after this many games.
const MAX_GAMES: usize = 20_000;
/// On large boards it ends sooner, after games with this many cells in all.
const MAX_CELLS_DEALT: usize = 2_000_000;

/// A position from a game that the exact player plays with the safest guesses.
///
/// With `needs`, it is one in which that inference proves a cell safe, and no weaker level among
/// `gac`, `r1:M` and `rstar:M` does. For `exact`, M goes up to 3.
pub fn generate(
    board: Board,
    start: Start,
    needs: Option<&Inference>,
    seed: u64,
) -> Result<Position, Error> {
    let series = Series { board, start, seed };
    let mut random = ChaCha8Rng::seed_from_u64(!seed);
    let mut player = Player::new(board, Inference::Exact, Policy::Safest);
    let Some(needs) = needs else {
        let record = Record::play(series, 0, &mut player)?;
        let moments = Vec::from_iter(0..record.moves.len());
        return record.position(moments.choose(&mut random).copied().unwrap_or(0));
    };
    let weaker = weaker_levels(needs);
    let games = (MAX_CELLS_DEALT / board.grid().area()).min(MAX_GAMES) as u64;
    for number in 0..games {
        let record = Record::play(series, number, &mut player)?;
        let may_do = |&moment: &usize| match record.moves[moment] {
            (Move::Safe(_), beyond_gac) => beyond_gac || weaker.is_empty(),
            (Move::Guess(_), _) => false,
        };
        let mut moments: Vec<_> = (0..record.moves.len()).filter(may_do).collect();
        moments.shuffle(&mut random);
        for moment in moments {
            let position = record.position(moment)?;
            if is_needed(&position, needs, &weaker)? {
                return Ok(position);
            }
        }
    }
    Err(Error::NotFound { games, board, needs: needs.clone() })
}

/// The levels that must fail in a position that needs `needs`, cheapest first.
fn weaker_levels(needs: &Inference) -> Vec<Inference> {
    const LARGEST_M: usize = 8;
    let level = |name: String| Inference::Level(name.parse().expect("both families take any M"));
    let of_size = |m| [level(format!("r1:{m}")), level(format!("rstar:{m}"))];
    let largest = if *needs == Inference::Exact { 3 } else { LARGEST_M };
    let ladder = (2..=largest).flat_map(of_size);
    let ladder = [Inference::Level(Level::gac())].into_iter().chain(ladder);
    ladder.filter(|level| needs.implies(level) && !level.implies(needs)).collect()
}

fn is_needed(position: &Position, needs: &Inference, weaker: &[Inference]) -> Result<bool, Error> {
    let finds_safe = |level: &Inference| level.decide(position, None).map(|d| !d.safe.is_empty());
    for level in weaker {
        if finds_safe(level)? {
            return Ok(false);
        }
    }
    finds_safe(needs)
}

/// The moves of a game, each with whether the player had to go beyond `gac` for it.
struct Record {
    series: Series,
    number: u64,
    moves: Vec<(Move, bool)>,
}

impl Record {
    fn play(series: Series, number: u64, player: &mut Player) -> Result<Self, Error> {
        let mut game = series.deal(number)?;
        let mut moves = Vec::new();
        player.restart(series.seed, number);
        while game.state() == GameState::Playing {
            let stalls = player.stalls();
            let click = player.next_move(game.position(), game.opened())?;
            moves.push((click, player.stalls() > stalls));
            game.open(click.cell());
        }
        Ok(Self { series, number, moves })
    }

    /// The position after the first click and `moment` more.
    fn position(&self, moment: usize) -> Result<Position, Error> {
        let mut game = self.series.deal(self.number)?;
        for (click, _) in &self.moves[..moment] {
            game.open(click.cell());
        }
        Ok(game.position().clone())
    }
}
