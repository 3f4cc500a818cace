//! A position as a constraint network.

use std::sync::{Arc, OnceLock};

use relsieve_model::{Constraint, ConstraintId, Domain, Model, Polarity, Relation, Value, VarId};

use crate::count::Frontier;
use crate::{Cell, Grid, Position, Tile};

/// The model of a position: a variable for each hidden cell, 1 for a mine, and a table for each
/// clue over its hidden neighbours. The number of mines is not part of it.
///
/// The cell in column 3 and row 4 is named `x3y4`. Cells that touch a clue are declared first, so
/// that a search in that order does not repeat a failure for each value of a cell that is free.
#[derive(Clone, Debug)]
pub struct Encoding {
    model: Model,
    grid: Grid,
    cells: Vec<Cell>,
    vars: Vec<Option<VarId>>,
    clues: Vec<Cell>,
}

impl Encoding {
    /// The model of `position`. A flag counts as a mine, and has no variable.
    pub fn new(position: &Position) -> Self {
        let grid = position.grid();
        let touches_clue = |&cell: &Cell| {
            grid.neighbours(cell).any(|neighbour| matches!(position.tile(neighbour), Tile::Open(_)))
        };
        let (frontier, free): (Vec<_>, Vec<_>) =
            position.cells_with(Tile::Hidden).partition(touches_clue);
        let mut encoding = Self::empty(grid);
        for cell in frontier.into_iter().chain(free) {
            encoding.declare(cell);
        }
        for (cell, clue) in position.clues() {
            let flags = position.neighbours_with(cell, Tile::Flag).count();
            let hidden = position.neighbours_with(cell, Tile::Hidden);
            if let Some(table) = encoding.table(cell, hidden, usize::from(clue).checked_sub(flags))
            {
                encoding.post(cell, table.labelled(format!("the {clue} at {cell}")));
            }
        }
        encoding
    }

    /// The clues of a game in progress, without the cells that are already decided.
    pub(crate) fn of_frontier(frontier: &Frontier) -> Self {
        let lattice = &frontier.lattice;
        let mut encoding = Self::empty(lattice.grid);
        for clue in &frontier.clues {
            let cell = lattice.cell(clue.spot);
            let unknown = lattice.select(clue.spot, clue.around).map(|spot| lattice.cell(spot));
            if let Some(table) = encoding.table(cell, unknown, clue.need.try_into().ok()) {
                encoding.post(cell, table);
            }
        }
        encoding
    }

    fn empty(grid: Grid) -> Self {
        let mut model = Model::new();
        model.set_denial(denial);
        Self { model, grid, cells: Vec::new(), vars: vec![None; grid.area()], clues: Vec::new() }
    }

    fn declare(&mut self, cell: Cell) -> VarId {
        static BIT: OnceLock<Domain> = OnceLock::new();
        *self.vars[self.grid.index(cell)].get_or_insert_with(|| {
            self.cells.push(cell);
            let domain = BIT.get_or_init(|| Domain::from(0..=1)).clone();
            self.model.variable(format!("x{}y{}", cell.x, cell.y), domain)
        })
    }

    /// The table that puts `mines` on `hidden`, unless it says nothing. No `mines` means that the
    /// clue has too many flags around it.
    fn table(
        &mut self,
        clue: Cell,
        hidden: impl Iterator<Item = Cell>,
        mines: Option<usize>,
    ) -> Option<Constraint> {
        let scope: Vec<_> = hidden.map(|cell| self.declare(cell)).collect();
        match (scope.len(), mines) {
            (0, Some(0)) => None,
            // A table needs a column, so a wrong clue with no hidden neighbour gets its own cell.
            (0, _) => Some(Constraint::table([self.declare(clue)], exactly(IMPOSSIBLE, 1))),
            (arity, _) => {
                Some(Constraint::table(scope, exactly(mines.unwrap_or(IMPOSSIBLE), arity)))
            }
        }
    }

    fn post(&mut self, clue: Cell, table: Constraint) {
        self.model.post(table).expect("the table was made for its scope");
        self.clues.push(clue);
    }

    /// The network.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The network alone.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// The cell that a variable stands for.
    pub fn cell(&self, var: VarId) -> Cell {
        self.cells[var.index()]
    }

    /// The variable of a hidden cell.
    pub fn var(&self, cell: Cell) -> Option<VarId> {
        self.vars[self.grid.index(cell)]
    }

    /// The open cell that a constraint stands for.
    pub fn clue(&self, constraint: ConstraintId) -> Cell {
        self.clues[constraint.index()]
    }
}

/// More mines than any clue has room for.
const IMPOSSIBLE: usize = 9;

/// The rows of `arity` bits with `mines` ones, shared by every clue of every position.
fn exactly(mines: usize, arity: usize) -> Arc<Relation> {
    static RELATIONS: [[OnceLock<Arc<Relation>>; 8]; IMPOSSIBLE + 1] =
        [const { [const { OnceLock::new() }; 8] }; IMPOSSIBLE + 1];
    let build = || {
        let rows = (0..1 << arity).filter(|row: &Value| row.count_ones() as usize == mines);
        let cells = rows.flat_map(|row| (0..arity).rev().map(move |bit| row >> bit & 1));
        Relation::new(Polarity::Allowed, arity, cells.collect())
    };
    RELATIONS[mines][arity - 1].get_or_init(build).clone()
}

fn denial(model: &Model, var: VarId, value: Value) -> String {
    let place = model.name(var).trim_start_matches('x').replace('y', ",");
    format!("({place}) is {}", if value == 0 { "a mine" } else { "safe" })
}
