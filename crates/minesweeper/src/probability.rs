//! The chance of a mine on each cell, when every layout that fits is as likely as any other.

use crate::count::{Census, Counter};
use crate::knowledge::{Fact, Knowledge};
use crate::{Cell, Clash, Decided, Error, Grid, Position, Tile};

/// The exact chance of a mine on each cell of a position.
#[derive(Clone, Debug)]
pub struct Probabilities {
    position: Position,
    risks: Vec<f64>,
    layouts_log10: f64,
}

impl Probabilities {
    /// The cells.
    pub fn grid(&self) -> Grid {
        self.position.grid()
    }

    /// The chance that a cell is a mine, unless it is open. It is exactly 0 or 1 only if the cell
    /// is forced.
    pub fn of(&self, cell: Cell) -> Option<f64> {
        let is_open = matches!(self.position.tile(cell), Tile::Open(_));
        (!is_open).then(|| self.risks[self.grid().index(cell)])
    }

    /// [`Probabilities::of`] every cell, row by row.
    pub fn rows(&self) -> Vec<Vec<Option<f64>>> {
        let grid = self.grid();
        let row = |y| (0..grid.width()).map(|x| self.of(Cell { x, y })).collect();
        (0..grid.height()).map(row).collect()
    }

    /// The hidden cells that are the same in every layout.
    pub fn forced(&self) -> Decided {
        let with = |risk| {
            let hidden = self.position.cells_with(Tile::Hidden);
            hidden.filter(|&cell| self.of(cell) == Some(risk)).collect()
        };
        Decided { safe: with(0.0), mines: with(1.0) }
    }

    /// The decimal logarithm of the number of layouts.
    pub fn layouts_log10(&self) -> f64 {
        self.layouts_log10
    }
}

/// Counts the layouts of a position.
///
/// ```
/// use relsieve_minesweeper::{Cell, ReadOptions, probabilities, read};
///
/// let positions = read(b"4x1x1\nH1HH\n", &ReadOptions::default())?;
/// let risks = probabilities(&positions[0])?;
/// assert_eq!(risks.rows(), [[Some(0.5), None, Some(0.5), Some(0.0)]]);
/// assert_eq!(risks.forced().safe, [Cell { x: 3, y: 0 }]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn probabilities(position: &Position) -> Result<Probabilities, Error> {
    position.mines().ok_or(Error::NoMineCount)?;
    weigh(position)
}

/// As [`probabilities`]. With no mine count, the result tells only which cells the clues force.
pub(crate) fn weigh(position: &Position) -> Result<Probabilities, Error> {
    let mut counter = Counter::default();
    let (knowledge, census) = survey(position, &mut counter)?;
    let mut risks = Vec::with_capacity(position.grid().area());
    position.grid().cells().map(|cell| knowledge.lattice.spot(cell)).for_each(|spot| {
        risks.push(match knowledge.fact(spot) {
            Fact::Unknown => counter.risk(spot).unwrap_or(census.free_risk),
            fact => f64::from(fact == Fact::Mine),
        });
    });
    Ok(Probabilities { position: position.clone(), risks, layouts_log10: census.layouts.log10() })
}

/// Leaves the risks of `position` in `counter`, after deciding what arc consistency can.
pub(crate) fn survey(
    position: &Position,
    counter: &mut Counter,
) -> Result<(Knowledge, Census), Error> {
    let mut knowledge = Knowledge::of(position);
    if knowledge.propagate() {
        let census = counter.survey(&knowledge.frontier())?;
        if census.is_possible() {
            return Ok((knowledge, census));
        }
    }
    Err(Error::Impossible(Clash::of(position, None)))
}
