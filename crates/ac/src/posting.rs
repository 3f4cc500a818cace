//! Chooses each table's propagator, and makes tables of constraints.

use std::sync::Arc;

use relsieve_kernel::{BuildError, Builder};
use relsieve_model::{Constraint, ConstraintId, Rule};

use crate::binary::{Binaries, Matrix};
use crate::cache::Cache;
use crate::diagram::{Diagram, Limits, Segment};
use crate::lowering::Allowance;
use crate::table::{self, Gac2001};
use crate::unary::Unary;
use crate::{Index, LiveTable, Scope, Table};

/// How single constraints are propagated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Propagation {
    /// Arc consistency, as fast as can be.
    #[default]
    Gac,
    /// Arc consistency, with GAC2001 on every table.
    Gac2001,
    /// Forward checking.
    ForwardChecking,
    /// Arc consistency where it is cheap, and something weaker where it is not.
    GacWhereCheap,
}

/// Gives constraints and tables their propagators. `lowering` has the choice for a constraint.
pub(crate) struct Poster<'a> {
    pub builder: &'a mut Builder,
    pub cache: &'a mut Cache,
    pub binaries: &'a mut Binaries,
    pub propagation: Propagation,
    pub allowance: Allowance,
}

impl Poster<'_> {
    pub fn scope(&self, constraint: &Constraint) -> Scope {
        Scope::new(constraint, |var| self.cache.domain(var).clone())
    }

    /// A constraint as a table with one row for each allowed tuple. `None` past the budget.
    pub fn tabulate(&mut self, constraint: &Constraint) -> Result<Option<Table>, BuildError> {
        let scope = self.scope(constraint);
        let shape = self.cache.shapes.of(&constraint.rule, &scope);
        let listing = match self.cache.listings.get(&shape) {
            Some(listing) => listing,
            None => {
                let Some(listing) = self.list(&constraint.rule, &scope)? else { return Ok(None) };
                self.cache.listings.entry(shape).or_insert(Arc::new(listing))
            }
        };
        let vars = listing.columns.iter().map(|&column| scope.vars[column]).collect();
        Ok(Some(Table { vars, tuples: listing.tuples.clone() }))
    }

    fn list(&mut self, rule: &Rule, scope: &Scope) -> Result<Option<Segment>, BuildError> {
        let sizes: Vec<usize> =
            scope.open_columns().map(|column| scope.domains[column].len()).collect();
        let listed = match rule {
            Rule::AllDifferent { except } if except.is_empty() => {
                scope.permutations(self.builder.tuning())
            }
            _ => scope
                .plain_rows(rule)
                .filter(|rows| !rows.has_stars())
                .map(|rows| rows.distinct().unwrap_or(rows)),
        };
        if let Some(tuples) = listed {
            self.builder.meter().spend(tuples.len() * sizes.len())?;
            let fits = self.builder.reserve(Index::bytes(&sizes, tuples.len()));
            return Ok(fits.then(|| Segment::plain(scope, tuples)));
        }
        let limits = Limits::exact(self.builder.free_bytes());
        let Some(diagram) = Diagram::compile(rule, scope, limits, self.builder.meter())? else {
            return Ok(None);
        };
        let rows = diagram.count().map_or(usize::MAX, |rows| rows as usize);
        if !self.builder.reserve(Index::bytes(&sizes, rows)) {
            return Ok(None);
        }
        self.builder.meter().spend(rows * sizes.len())?;
        Ok(Some(diagram.whole()))
    }

    /// Posts a table with its live rows in the store.
    pub fn post_live_table(&mut self, table: &Table, blame: &[ConstraintId]) -> LiveTable {
        let index = self.cache.index(&table.tuples, self.builder.tuning());
        let forward_checks = self.propagation == Propagation::ForwardChecking;
        let rows =
            table::post_live(self.builder, &table.vars, index.clone(), blame, forward_checks);
        LiveTable { vars: table.vars.clone(), index, rows }
    }

    /// Posts a table in whichever way is fastest.
    pub fn post_table(&mut self, table: &Table, blame: &[ConstraintId]) {
        let Table { vars, tuples } = table;
        let forward_checks = self.propagation == Propagation::ForwardChecking;
        match (&vars[..], blame) {
            _ if tuples.is_empty() && (!forward_checks || vars.len() < 2) => {
                Unary::post_contradiction(self.builder, blame);
            }
            ([], _) => {}
            (&[var], _) => {
                Unary::post(self.builder, var, tuples.rows().map(|row| row[0] as usize), blame)
            }
            _ if self.propagation == Propagation::Gac2001 => {
                Gac2001::post(self.builder, table, blame)
            }
            (&[a, b], &[id]) if Matrix::suits(tuples, self.builder.tuning()) => {
                self.binaries.add([a, b], self.cache.matrices(tuples), id, forward_checks);
            }
            _ if forward_checks => drop(self.post_live_table(table, blame)),
            _ => {
                let index = self.cache.index(tuples, self.builder.tuning());
                table::post(self.builder, vars, index, blame);
            }
        }
    }
}
