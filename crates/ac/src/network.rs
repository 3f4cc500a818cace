//! Posts constraints and tables, sharing all that can be shared between them.

use std::sync::Arc;

use indexmap::IndexSet;
use relsieve_kernel::{BuildError, Builder, Engine, Meter};
use relsieve_model::{Constraint, ConstraintId, Domain, Expr, Rule};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::binary::{Binaries, Matrix};
use crate::diagram::{Diagram, Limits, Segment};
use crate::table::{self, Gac2001};
use crate::unary::Unary;
use crate::{Index, Scope, Table, Tracked, Tuples};

/// How a [`Network`] propagates single constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Arc consistency, as fast as can be.
    Exact,
    /// Arc consistency, with GAC2001 on every table.
    Gac2001,
    /// Forward checking.
    Forward,
    /// Arc consistency where it is cheap, and something weaker where it is not.
    Affordable,
}

/// What decides a constraint's tuples.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    rule: RuleKey,
    /// For each position, its column and the number of its domain.
    positions: Vec<(u32, u32)>,
}

#[derive(PartialEq, Eq, Hash)]
enum RuleKey {
    /// A relation or an automaton, which may be large, by its address.
    Shared(usize),
    Predicate(Arc<Expr>),
    AllDifferent(Vec<i32>),
}

/// A value for each set of rows, by its address. Holding the rows keeps the address theirs.
type PerTuples<T> = FxHashMap<*const Tuples, (Arc<Tuples>, T)>;

/// An engine under construction, for a list of constraints.
pub struct Network<'a> {
    /// Where propagators go.
    pub builder: Builder,
    /// Whether each revision must work on just the constraints that it blames, with no hidden
    /// variable between constraints, so that it can be explained.
    pub traceable: bool,
    pub(crate) constraints: &'a [Constraint],
    pub(crate) style: Style,
    /// The constraints that `finish` still has to post.
    pending: Vec<bool>,
    /// For each constraint, its table if it has one with one row for each tuple.
    tables: Vec<Option<Tracked>>,
    /// A number for each variable, equal where the domains are.
    domain_numbers: Vec<u32>,
    /// The segments of each shape; `None` where its diagram passed the limits.
    pub(crate) chains: FxHashMap<Shape, Option<Arc<[Segment]>>>,
    listings: FxHashMap<Shape, Arc<Segment>>,
    indexes: PerTuples<Arc<Index>>,
    matrices: PerTuples<[Arc<Matrix>; 2]>,
    binaries: Binaries,
}

impl<'a> Network<'a> {
    /// A network over variables with these domains, with no constraint posted yet.
    pub fn new(
        domains: Vec<Domain>,
        constraints: &'a [Constraint],
        style: Style,
        meter: Meter,
        budget: usize,
    ) -> Self {
        let mut known = IndexSet::with_hasher(FxBuildHasher);
        let mut by_address = FxHashMap::default();
        let domain_numbers = domains.iter().map(|domain| {
            *by_address
                .entry(domain.values().as_ptr())
                .or_insert_with(|| known.insert_full(domain).0 as u32)
        });
        let domain_numbers = domain_numbers.collect();
        let hopeless = domains.iter().any(Domain::is_empty);
        let mut builder = Builder::new(domains, meter, budget);
        if hopeless {
            Unary::post_contradiction(&mut builder, &[]);
        }
        Self {
            builder,
            traceable: false,
            constraints,
            style,
            pending: vec![!hopeless; constraints.len()],
            tables: vec![None; constraints.len()],
            domain_numbers,
            chains: FxHashMap::default(),
            listings: FxHashMap::default(),
            indexes: FxHashMap::default(),
            matrices: FxHashMap::default(),
            binaries: Binaries::default(),
        }
    }

    /// The constraints.
    pub fn constraints(&self) -> &'a [Constraint] {
        self.constraints
    }

    /// Whether nothing has been posted yet.
    pub fn is_blank(&self) -> bool {
        !self.builder.has_units() && self.binaries.is_empty()
    }

    pub(crate) fn scope(&self, constraint: &Constraint) -> Scope {
        Scope::new(constraint, |var| self.builder.store().universe(var).clone())
    }

    pub(crate) fn shape(&self, rule: &Rule, scope: &Scope) -> Shape {
        let rule = match rule {
            Rule::Table(relation) => RuleKey::Shared(Arc::as_ptr(relation).addr()),
            Rule::Automaton(automaton) => RuleKey::Shared(Arc::as_ptr(automaton).addr()),
            Rule::Global(global) => RuleKey::Shared(Arc::as_ptr(global).addr()),
            Rule::Predicate(expr) => RuleKey::Predicate(expr.clone()),
            Rule::AllDifferent { except } => RuleKey::AllDifferent(except.clone()),
        };
        let position =
            |&column: &usize| (column as u32, self.domain_numbers[scope.vars[column].index()]);
        Shape { rule, positions: scope.columns.iter().map(position).collect() }
    }

    /// A constraint as a table with one row for each allowed tuple, charged to the memory budget.
    pub fn tabulate(&mut self, id: ConstraintId) -> Result<Table, BuildError> {
        let constraint = &self.constraints[id.index()];
        let scope = self.scope(constraint);
        let shape = self.shape(&constraint.rule, &scope);
        let listing = match self.listings.get(&shape) {
            Some(listing) => listing.clone(),
            None => {
                let listing =
                    self.list(&constraint.rule, &scope)?.ok_or(BuildError::Constraint(id))?;
                self.listings.entry(shape).or_insert(Arc::new(listing)).clone()
            }
        };
        let vars = listing.columns.iter().map(|&column| scope.vars[column]).collect();
        Ok(Table { vars, tuples: listing.tuples.clone() })
    }

    fn list(&mut self, rule: &Rule, scope: &Scope) -> Result<Option<Segment>, BuildError> {
        let sizes: Vec<usize> =
            scope.open_columns().map(|column| scope.domains[column].len()).collect();
        if let Some(tuples) = scope.plain_rows(rule).filter(|tuples| !tuples.has_stars()) {
            self.builder.meter().spend(tuples.len() * sizes.len())?;
            let fits = self.builder.reserve(Index::bytes(&sizes, tuples.len()));
            return Ok(fits.then(|| Segment::plain(scope, tuples.distinct().unwrap_or(tuples))));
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

    /// The index of some rows.
    pub fn index(&mut self, tuples: &Arc<Tuples>) -> Arc<Index> {
        let entry = self.indexes.entry(Arc::as_ptr(tuples));
        entry.or_insert_with(|| (tuples.clone(), Arc::new(Index::new(tuples.clone())))).1.clone()
    }

    /// Posts `table` in place of a constraint, with its live rows in the store. The table is what
    /// [`Network::tabulate`] gave, perhaps with hidden columns added at the end.
    pub fn track(&mut self, id: ConstraintId, table: &Table) -> Tracked {
        let index = self.index(&table.tuples);
        let rows = table::post_tracked(&mut self.builder, &table.vars, index.clone(), &[id], false);
        self.pending[id.index()] = false;
        self.tables[id.index()].insert(Tracked { vars: table.vars.clone(), index, rows }).clone()
    }

    /// Leaves a constraint out, since the tables that have been posted imply it.
    pub fn omit(&mut self, id: ConstraintId) {
        self.pending[id.index()] = false;
    }

    /// Posts a table that the `blame`d constraints imply.
    pub fn post_table(&mut self, table: &Table, blame: &[ConstraintId]) {
        let (Table { vars, tuples }, waits) = (table, self.style == Style::Forward);
        match (&vars[..], blame) {
            _ if tuples.is_empty() && (!waits || vars.len() < 2) => {
                Unary::post_contradiction(&mut self.builder, blame);
            }
            ([], _) => {}
            (&[var], _) => {
                Unary::post(&mut self.builder, var, tuples.rows().map(|row| row[0] as usize), blame)
            }
            _ if self.style == Style::Gac2001 => Gac2001::post(&mut self.builder, table, blame),
            (&[a, b], &[id]) if Matrix::suits(tuples) => {
                let entry = self.matrices.entry(Arc::as_ptr(tuples));
                let matrices = &entry.or_insert_with(|| (tuples.clone(), Matrix::pair(tuples))).1;
                self.binaries.add([a, b], matrices, id, waits);
            }
            _ => {
                let index = self.index(tuples);
                if waits {
                    table::post_tracked(&mut self.builder, vars, index, blame, true);
                } else {
                    table::post(&mut self.builder, vars, index, blame);
                }
            }
        }
    }

    /// Posts every constraint that has not been replaced.
    pub fn post_rest(&mut self) -> Result<(), BuildError> {
        for (constraint, id) in self.constraints.iter().zip((0..).map(ConstraintId)) {
            if std::mem::take(&mut self.pending[id.index()]) {
                self.builder.meter().spend(256 + 16 * constraint.scope.len())?;
                self.post(id, constraint)?;
            }
        }
        if self.style == Style::Affordable && !self.traceable {
            self.binaries.post_cliques(&mut self.builder)?;
        }
        Ok(())
    }

    /// The engine, and the table of each constraint that was tracked.
    pub fn finish(mut self) -> (Engine, Vec<Option<Tracked>>) {
        self.binaries.post(&mut self.builder, !self.traceable);
        (self.builder.finish(), self.tables)
    }
}
