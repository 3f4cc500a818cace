//! A position together with what has been deduced from it.

use crate::count::{Census, Clue, Counter, Frontier};
use crate::lattice::{Around, Lattice, Spot};
use crate::{Cell, Grid, Position, Tile};

/// What is known of a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Unknown,
    Mine,
    /// Not a mine, but its number has not been seen.
    Safe,
    Open,
    Border,
}

/// The facts, and for each clue what it still needs, kept up to date one cell at a time.
#[derive(Clone, Debug)]
pub(crate) struct Knowledge {
    pub lattice: Lattice,
    facts: Vec<Fact>,
    unknown_around: Vec<Around>,
    /// The number shown, if any, less the known mines around.
    needs: Vec<i8>,
    /// The clues that had an unknown neighbour when last looked at.
    clues: Vec<Spot>,
    /// The clues that changed since the last call of `propagate`.
    changed: Vec<Spot>,
    /// The cells found safe. Some may have been opened since.
    safe: Vec<Spot>,
    unknown: usize,
    mines_left: Option<isize>,
}

impl Knowledge {
    /// Nothing known but the number of mines.
    pub fn blank(grid: Grid, mines: Option<usize>) -> Self {
        let lattice = Lattice::new(grid);
        let mut facts = vec![Fact::Border; lattice.spots()];
        let mut unknown_around = vec![0; lattice.spots()];
        let unless = |at_edge: bool, side: Around| if at_edge { !side } else { Around::MAX };
        grid.cells().for_each(|cell| {
            facts[lattice.spot(cell)] = Fact::Unknown;
            unknown_around[lattice.spot(cell)] = unless(cell.y == 0, 0b0000_0111)
                & unless(cell.x == 0, 0b0010_1001)
                & unless(cell.x + 1 == grid.width(), 0b1001_0100)
                & unless(cell.y + 1 == grid.height(), 0b1110_0000);
        });
        Self {
            lattice,
            facts,
            unknown_around,
            needs: vec![0; lattice.spots()],
            clues: Vec::new(),
            changed: Vec::new(),
            safe: Vec::new(),
            unknown: grid.area(),
            mines_left: mines.map(|mines| isize::try_from(mines).unwrap_or(isize::MAX)),
        }
    }

    /// What `position` shows.
    pub fn of(position: &Position) -> Self {
        Self::of_clues(position, position.mines(), position.clues())
    }

    /// What `position` would show if the numbers of all open cells but `clues` were rubbed out.
    pub fn of_clues(
        position: &Position,
        mines: Option<usize>,
        clues: impl Iterator<Item = (Cell, u8)>,
    ) -> Self {
        let mut knowledge = Self::blank(position.grid(), mines);
        position.grid().cells().for_each(|cell| match position.tile(cell) {
            Tile::Hidden => {}
            Tile::Flag => knowledge.record(knowledge.lattice.spot(cell), Fact::Mine),
            Tile::Open(_) => knowledge.record(knowledge.lattice.spot(cell), Fact::Safe),
        });
        clues.for_each(|(cell, clue)| knowledge.open(cell, clue));
        knowledge
    }

    #[inline]
    pub fn fact(&self, spot: Spot) -> Fact {
        self.facts[spot]
    }

    #[inline]
    pub fn unknown_around(&self, spot: Spot) -> Around {
        self.unknown_around[spot]
    }

    #[inline]
    pub fn unknown_neighbours(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        self.lattice.select(spot, self.unknown_around[spot])
    }

    /// The mines that a clue lacks among its unknown neighbours.
    #[inline]
    pub fn need(&self, clue: Spot) -> i8 {
        self.needs[clue]
    }

    /// The unknown cells, in reading order.
    pub fn unknown(&self) -> impl Iterator<Item = Spot> {
        (0..self.facts.len()).filter(|&spot| self.facts[spot] == Fact::Unknown)
    }

    /// Records the number that a cell shows.
    pub fn open(&mut self, cell: Cell, clue: u8) {
        let spot = self.lattice.spot(cell);
        if self.facts[spot] == Fact::Unknown {
            self.record(spot, Fact::Safe);
        }
        self.facts[spot] = Fact::Open;
        self.needs[spot] += clue as i8;
        self.changed.push(spot);
        if self.unknown_around[spot] != 0 {
            self.clues.push(spot);
        }
    }

    /// Records a deduction about an unknown cell.
    pub fn decide(&mut self, spot: Spot, mine: bool) {
        self.record(spot, if mine { Fact::Mine } else { Fact::Safe });
        if !mine {
            self.safe.push(spot);
        }
    }

    /// Decides the cells that are forced, by the survey of this frontier that `counter` holds.
    pub fn decide_forced(&mut self, counter: &Counter, census: &Census) {
        let is_forced = |risk| risk == 0.0 || risk == 1.0;
        if is_forced(census.free_risk) && counter.risks().count() < self.unknown {
            let free: Vec<_> =
                self.unknown().filter(|&spot| counter.risk(spot).is_none()).collect();
            free.into_iter().for_each(|spot| self.decide(spot, census.free_risk == 1.0));
        }
        for (spot, risk) in counter.risks().filter(|&(_, risk)| is_forced(risk)) {
            self.decide(spot, risk == 1.0);
        }
    }

    fn record(&mut self, spot: Spot, fact: Fact) {
        debug_assert_eq!(self.facts[spot], Fact::Unknown);
        let mine = fact == Fact::Mine;
        self.facts[spot] = fact;
        self.unknown -= 1;
        self.mines_left = self.mines_left.map(|left| left - isize::from(mine));
        for (neighbour, bit) in self.lattice.neighbours(spot) {
            self.unknown_around[neighbour] &= !bit;
            self.needs[neighbour] -= i8::from(mine);
            if self.facts[neighbour] == Fact::Open {
                self.changed.push(neighbour);
            }
        }
    }

    /// Decides the neighbours of each clue that needs none or all of them, until nothing changes:
    /// arc consistency. Returns whether every clue can still be met.
    pub fn propagate(&mut self) -> bool {
        let lattice = self.lattice;
        while let Some(clue) = self.changed.pop() {
            let (need, around) = (self.needs[clue], self.unknown_around[clue]);
            let room = around.count_ones() as i8;
            if need < 0 || need > room {
                return false;
            }
            if need == 0 || need == room {
                lattice.select(clue, around).for_each(|spot| self.decide(spot, need > 0));
            }
        }
        true
    }

    /// A cell that is known to be safe and is not yet open.
    pub fn safe_cell(&mut self) -> Option<Spot> {
        while self.safe.pop_if(|spot| self.facts[*spot] == Fact::Open).is_some() {}
        self.safe.last().copied()
    }

    /// What remains to be satisfied. No clue may have too many mines around it.
    pub fn frontier(&mut self) -> Frontier {
        self.clues.retain(|&spot| self.unknown_around[spot] != 0);
        let clue =
            |&spot: &Spot| Clue { spot, around: self.unknown_around[spot], need: self.needs[spot] };
        Frontier {
            lattice: self.lattice,
            clues: self.clues.iter().map(clue).collect(),
            unknown: self.unknown,
            mines: self.mines_left,
        }
    }
}
