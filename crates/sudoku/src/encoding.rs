//! The four ways to pose a puzzle as a constraint network.

use std::sync::{Arc, OnceLock};

use relsieve_model::{Constraint, Domain, Expr, Model, Op, Polarity, Relation, Rule, Value, VarId};
use relsieve_solver::Assumption;

use crate::exact_cover::speak_of_placements;
use crate::names::named;
use crate::{Digit, Puzzle, Shape};

/// 10! rows are 145 MB before any index is built.
const LARGEST_TABLE_SIDE: usize = 9;

/// A model of Sudoku. The counts are for 9 x 9.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// 81 cells under 27 allDifferent constraints.
    #[default]
    AllDiff,
    /// 81 cells under 27 tables of all permutations.
    Table,
    /// 81 cells under 810 disequalities.
    Binary,
    /// 729 Booleans under 324 exactly-one constraints.
    Cover,
}

named!(Encoding { AllDiff = "alldiff", Table = "table", Binary = "binary", Cover = "cover" });

/// How the givens enter a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Givens {
    /// They narrow the domains.
    #[default]
    Domains,
    /// Each is a unary constraint, posted after the others.
    Constraints,
}

named!(Givens { Domains = "domains", Constraints = "constraints" });

/// The `table` model was asked of a grid with too many permutations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the table model lists every permutation of a row, too many for {0}: use alldiff")]
pub struct TooLarge(pub Shape);

impl Encoding {
    /// The model of one puzzle.
    pub fn model(self, puzzle: &Puzzle, givens: Givens) -> Result<Model, TooLarge> {
        Ok(self.add_givens(&self.blank_model(puzzle.shape())?, puzzle, givens))
    }

    /// The model with no givens. One serves many puzzles, through [`Encoding::assumptions`].
    pub fn blank_model(self, shape: Shape) -> Result<Model, TooLarge> {
        let rule = match self {
            Self::Cover => return Ok(shape.cover_model()),
            Self::AllDiff => Rule::AllDifferent { except: Vec::new() },
            Self::Table => Rule::Table(permutations(shape)?),
            Self::Binary => {
                Rule::Predicate(Arc::new(Expr::Apply(Op::Ne, vec![Expr::Arg(0), Expr::Arg(1)])))
            }
        };
        let mut model = Model::new();
        let domain: Domain = shape.digits().map(Value::from).collect();
        for cell in 0..shape.cell_count() {
            model.variable(shape.cell_name(cell), domain.clone());
        }
        for (index, unit) in shape.units().enumerate() {
            let mut add = |cells: &[usize], label: String| {
                let scope = cells.iter().map(|&cell| VarId(cell as u32));
                post(&mut model, Constraint::new(scope, rule.clone()).labelled(label));
            };
            let cells: Vec<_> = shape.cells(unit).collect();
            if self != Self::Binary {
                add(&cells, unit.to_string());
                continue;
            }
            for (position, &a) in cells.iter().enumerate() {
                for &b in &cells[position + 1..] {
                    // Two cells of one box and one line differ once, by the line.
                    let mut units = shape.units_of(a).into_iter().zip(shape.units_of(b));
                    if units.find(|(of_a, of_b)| of_a == of_b) == Some((index, index)) {
                        add(&[a, b], format!("{} != {}", shape.cell_name(a), shape.cell_name(b)));
                    }
                }
            }
        }
        Ok(model)
    }

    /// A copy of `blank`, which is this encoding's [`Encoding::blank_model`], with a puzzle's givens.
    pub(crate) fn add_givens(self, blank: &Model, puzzle: &Puzzle, givens: Givens) -> Model {
        let mut narrowed: Vec<Option<Vec<Value>>> = vec![None; blank.variables().len()];
        for assumption in self.assumptions(puzzle) {
            let (var, value, keep) = match assumption {
                Assumption::Is(var, value) => (var, value, true),
                Assumption::IsNot(var, value) => (var, value, false),
            };
            let values =
                narrowed[var.index()].get_or_insert_with(|| blank.domain(var).values().into());
            values.retain(|&other| (other == value) == keep);
        }
        let mut model = Model::new();
        let (shape, mut labels) = (puzzle.shape(), Vec::new());
        let symbols = shape.digits().map(|digit| puzzle.spell(digit));
        if self == Self::Cover {
            speak_of_placements(&mut model, symbols);
            labels = shape.cover_labels(|digit| puzzle.spell(digit));
        } else {
            model.set_value_names([String::new()].into_iter().chain(symbols).collect());
        }
        let mut unary = Vec::new();
        for (var, values) in blank.var_ids().zip(narrowed) {
            let (name, mut domain) = (blank.name(var), blank.domain(var).clone());
            match (values, givens) {
                (None, _) => {}
                (Some(values), Givens::Domains) => domain = values.into(),
                (Some(values), Givens::Constraints) => {
                    let table = Relation::new(Polarity::Allowed, 1, values);
                    unary.push(
                        Constraint::table([var], table).labelled(format!("the given {name}")),
                    );
                }
            }
            model.variable(name, domain);
        }
        let mut labels = labels.into_iter();
        for mut constraint in blank.constraints().iter().cloned().chain(unary) {
            constraint.label = labels.next().or(constraint.label);
            post(&mut model, constraint);
        }
        model
    }

    /// The givens, for a solver of [`Encoding::blank_model`].
    pub fn assumptions(self, puzzle: &Puzzle) -> Vec<Assumption> {
        let shape = puzzle.shape();
        let assume = |(option, holds)| {
            let (cell, digit) = shape.placement(option);
            let (var, value) = self.literal(shape, cell, digit);
            if holds { Assumption::Is(var, value) } else { Assumption::IsNot(var, value) }
        };
        puzzle.clues().map(assume).collect()
    }

    /// The variable and the value that say that `cell` holds `digit`.
    #[inline]
    pub fn literal(self, shape: Shape, cell: usize, digit: Digit) -> (VarId, Value) {
        match self {
            Self::Cover => (VarId(shape.option(cell, digit) as u32), 1),
            _ => (VarId(cell as u32), Value::from(digit)),
        }
    }

    /// The cell that `var` speaks of.
    pub fn cell_of(self, shape: Shape, var: VarId) -> usize {
        if self == Self::Cover { shape.placement(var.index()).0 } else { var.index() }
    }

    /// `puzzle` with the candidates whose [`Encoding::literal`] is `possible`.
    pub fn decode(self, puzzle: &Puzzle, possible: impl Fn(VarId, Value) -> bool) -> Puzzle {
        puzzle.with_cells(|cell| {
            let is_left = |&digit: &Digit| {
                let (var, value) = self.literal(puzzle.shape(), cell, digit);
                possible(var, value)
            };
            puzzle.cells()[cell].iter().filter(is_left).collect()
        })
    }
}

fn post(model: &mut Model, constraint: Constraint) {
    model.post(constraint).expect("the rule was made for this scope");
}

/// The permutations of the digits, in lexicographic order. All models of a shape share them.
fn permutations(shape: Shape) -> Result<Arc<Relation>, TooLarge> {
    static TABLES: [OnceLock<Arc<Relation>>; LARGEST_TABLE_SIDE + 1] =
        [const { OnceLock::new() }; _];
    let list = || {
        let mut row: Vec<_> = shape.digits().map(Value::from).collect();
        let mut cells = row.clone();
        while let Some(pivot) = row.windows(2).rposition(|pair| pair[0] < pair[1]) {
            let (head, tail) = row.split_at_mut(pivot + 1);
            tail.reverse();
            let successor = tail.partition_point(|&value| value < head[pivot]);
            std::mem::swap(&mut head[pivot], &mut tail[successor]);
            cells.extend(&row);
        }
        Relation::new(Polarity::Allowed, shape.side(), cells)
    };
    Ok(TABLES.get(shape.side()).ok_or(TooLarge(shape))?.get_or_init(list).clone())
}
