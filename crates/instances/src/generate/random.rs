//! Model B: exactly so many different scopes, each with exactly so many different tuples.

use indexmap::IndexSet;
use rand::Rng;
use rand::seq::index::sample;
use relsieve_model::{Constraint, Domain, Model, Polarity, Relation, Value, VarId};
use relsieve_xcsp::limits;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::parameters::{Arguments, Parameter, at_most};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Random {
    arity: usize,
    variables: usize,
    domain: usize,
    constraints: Option<usize>,
    density: Option<f64>,
    tuples: Option<usize>,
    tightness: Option<f64>,
    planted: bool,
}

impl Random {
    pub(super) const PARAMETERS: &[Parameter] = &[
        Parameter::new("arity", "K", "Variables in each constraint").or("3"),
        Parameter::new("variables", "N", "Number of variables").or("20"),
        Parameter::new("domain", "D", "Values of each variable").or("5"),
        Parameter::new("constraints", "E", "Number of constraints [default: as many as variables]"),
        Parameter::new(
            "density",
            "SHARE",
            "The share of all possible scopes that have a constraint, from 0 to 1",
        ),
        Parameter::new("tuples", "T", "Allowed tuples in each table"),
        Parameter::new(
            "tightness",
            "SHARE",
            "The share of all possible tuples that a table forbids, from 0 to 1 [default: 0.5]",
        ),
        Parameter::switch("planted", "Hide a solution: every table allows one random assignment"),
    ];

    pub(super) fn read(given: &Arguments) -> Result<Self, String> {
        given.not_both("constraints", "density")?;
        given.not_both("tuples", "tightness")?;
        let positive = |name| given.within(name, 1..=u32::MAX as usize);
        Ok(Self {
            arity: positive("arity")?,
            variables: positive("variables")?,
            domain: positive("domain")?,
            constraints: given.optional("constraints")?,
            density: given.share("density")?,
            tuples: given.optional("tuples")?,
            tightness: given.share("tightness")?,
            planted: given.optional("planted")?.unwrap_or(false),
        })
    }

    fn possible_scopes(&self) -> f64 {
        let (n, k) = (self.variables, self.arity.min(self.variables - self.arity));
        (0..k).fold(1.0, |count, i| count * (n - i) as f64 / (i + 1) as f64).round()
    }

    fn possible_tuples(&self) -> f64 {
        (0..self.arity).fold(1.0, |count, _| count * self.domain as f64)
    }

    /// The numbers of constraints, and of tuples in each.
    pub(super) fn counts(&self) -> Result<(usize, usize), String> {
        at_most(self.variables as f64, limits::VARIABLES, "variables")?;
        at_most(self.domain as f64, limits::DOMAIN_SIZE, "values in one domain")?;
        if self.arity > self.variables {
            return Err("the arity is more than the number of variables".into());
        }
        let (scopes, rows) = (self.possible_scopes(), self.possible_tuples());
        let constraints = match (self.constraints, self.density) {
            (Some(constraints), _) => constraints as f64,
            (_, Some(density)) => (density * scopes).round(),
            _ => scopes.min(self.variables as f64),
        };
        let allowed_share = 1.0 - self.tightness.unwrap_or(0.5);
        let tuples = self.tuples.map_or((allowed_share * rows).round(), |tuples| tuples as f64);
        if constraints > scopes {
            return Err(format!("there are only {scopes} different scopes"));
        }
        if tuples > rows {
            return Err(format!("there are only {rows} different tuples"));
        }
        if self.planted && tuples < 1.0 {
            return Err("a planted solution needs a tuple in each table".into());
        }
        at_most(constraints, limits::CONSTRAINTS, "constraints")?;
        at_most(constraints * self.arity as f64, limits::TERMS, "terms in all constraints")?;
        let cells = constraints * tuples * self.arity as f64;
        at_most(cells, limits::TABLE_CELLS, "table cells (tuples times arity)")?;
        Ok((constraints as usize, tuples as usize))
    }

    pub(super) fn generate(&self, rng: &mut impl Rng) -> Result<Model, String> {
        let (constraints, tuples) = self.counts()?;
        let mut model = Model::new();
        let domain = Domain::from(0..self.domain as Value);
        for index in 0..self.variables {
            model.variable(format!("x[{index}]"), domain.clone());
        }
        let solution: Vec<_> = (0..self.variables).map(|_| self.value(rng)).collect();
        for scope in self.scopes(constraints, rng) {
            let mut cells = self.rows(tuples, rng);
            let planted: Vec<_> = scope.iter().map(|var| solution[var.index()]).collect();
            if self.planted && !cells.chunks(self.arity).any(|row| row == planted) {
                cells[..self.arity].copy_from_slice(&planted);
            }
            // Sorted, as real tables are; the planted row would also stand out otherwise.
            let mut rows: Vec<_> = cells.chunks(self.arity).collect();
            rows.sort_unstable();
            let relation = Relation::new(Polarity::Allowed, self.arity, rows.concat());
            model.post(Constraint::table(scope, relation)).map_err(|error| error.to_string())?;
        }
        Ok(model)
    }

    fn value(&self, rng: &mut impl Rng) -> Value {
        rng.random_range(0..self.domain as Value)
    }

    /// Drawing until there are enough costs a logarithmic factor at worst, for a complete graph.
    fn scopes(&self, count: usize, rng: &mut impl Rng) -> Vec<Vec<VarId>> {
        let mut scopes = distinct(count, || {
            let drawn = sample(rng, self.variables, self.arity).into_iter();
            let mut scope: Vec<_> = drawn.map(|index| VarId(index as u32)).collect();
            scope.sort_unstable();
            scope
        });
        scopes.sort_unstable();
        scopes
    }

    /// Different rows in random order, laid end to end.
    fn rows(&self, count: usize, rng: &mut impl Rng) -> Vec<Value> {
        let possible = self.possible_tuples();
        if possible > f64::from(u32::MAX) {
            let row = || (0..self.arity).map(|_| self.value(rng)).collect::<Vec<_>>();
            return distinct(count, row).concat();
        }
        let mut cells = Vec::with_capacity(count * self.arity);
        for mut number in sample(rng, possible as usize, count) {
            for _ in 0..self.arity {
                cells.push((number % self.domain) as Value);
                number /= self.domain;
            }
        }
        cells
    }
}

/// The first `count` different results of `draw`.
pub(super) fn distinct<T: Eq + std::hash::Hash>(
    count: usize,
    mut draw: impl FnMut() -> T,
) -> Vec<T> {
    let mut found = IndexSet::<T, FxBuildHasher>::default();
    while found.len() < count {
        found.insert(draw());
    }
    found.into_iter().collect()
}
