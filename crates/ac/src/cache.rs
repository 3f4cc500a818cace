//! What constraints of the same rule and domains share: rows, indexes and bit matrices.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexSet;
use relsieve_kernel::Tuning;
use relsieve_model::{Domain, Rule, VarId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::binary::Matrix;
use crate::diagram::Segment;
use crate::{Index, Scope, Tuples};

/// What decides a constraint's tuples.
#[derive(PartialEq, Eq, Hash)]
pub struct Shape {
    rule: RuleKey,
    /// For each position, its column and the number of its domain.
    positions: Vec<(u32, u32)>,
}

struct RuleKey(Rule);

impl RuleKey {
    /// A rule that may be large is known by its address.
    fn identity(&self) -> Result<usize, &Rule> {
        match &self.0 {
            Rule::Table(relation) => Ok(Arc::as_ptr(relation).addr()),
            Rule::Automaton(automaton) => Ok(Arc::as_ptr(automaton).addr()),
            Rule::Global(global) => Ok(Arc::as_ptr(global).addr()),
            rule => Err(rule),
        }
    }
}

impl PartialEq for RuleKey {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for RuleKey {}

impl Hash for RuleKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// Tells which constraints have the same tuples.
#[derive(Default)]
pub struct Shapes {
    /// A number for each variable, equal where the domains are.
    domain_numbers: Vec<u32>,
    domains: IndexSet<Domain, FxBuildHasher>,
}

impl Shapes {
    /// For variables with these domains.
    pub fn new(domains: &[Domain]) -> Self {
        let mut known = IndexSet::with_hasher(FxBuildHasher);
        let mut by_address = FxHashMap::default();
        let number = |domain| {
            *by_address
                .entry(Domain::values(domain).as_ptr())
                .or_insert_with(|| known.insert_full(domain).0 as u32)
        };
        let domain_numbers = domains.iter().map(number).collect();
        Self { domain_numbers, domains: known.into_iter().cloned().collect() }
    }

    /// The shape of a rule on a scope.
    pub fn of(&self, rule: &Rule, scope: &Scope) -> Shape {
        let position =
            |&column: &usize| (column as u32, self.domain_numbers[scope.vars[column].index()]);
        let positions = scope.columns.iter().map(position).collect();
        Shape { rule: RuleKey(rule.clone()), positions }
    }
}

/// A value for each set of rows, by its address. Holding the rows keeps the address theirs.
type PerTuples<T> = FxHashMap<usize, (Arc<Tuples>, T)>;

#[derive(Default)]
pub struct Cache {
    pub shapes: Shapes,
    /// The tables that propagate each shape; or the limit on steps that its diagram passed.
    pub chains: FxHashMap<Shape, Result<Arc<[Segment]>, usize>>,
    /// What has gone into those, in steps of a diagram.
    pub diagram_steps: usize,
    /// Whether a constraint went without a diagram that a larger allowance might have bought.
    pub has_saved_a_diagram: bool,
    /// The values that each shape of expression takes.
    pub ranges: FxHashMap<Shape, Domain>,
    /// A hidden variable that is 0, of which every number is a view.
    pub zero: Option<VarId>,
    /// Each shape as one table with a row for each tuple.
    pub listings: FxHashMap<Shape, Arc<Segment>>,
    indexes: PerTuples<Arc<Index>>,
    matrices: PerTuples<[Arc<Matrix>; 2]>,
}

impl Cache {
    /// An empty cache for variables with these domains.
    pub fn new(domains: &[Domain]) -> Self {
        Self { shapes: Shapes::new(domains), ..Self::default() }
    }

    /// The values of a model's variable, or of a hidden one that was declared.
    pub fn domain(&self, var: VarId) -> &Domain {
        &self.shapes.domains[self.shapes.domain_numbers[var.index()] as usize]
    }

    /// Gives values to the newest hidden variable.
    pub fn declare(&mut self, var: VarId, domain: Domain) {
        let number = self.shapes.domains.insert_full(domain).0;
        self.shapes.domain_numbers.resize(var.index() + 1, number as u32);
    }

    pub fn has_tables(&self) -> bool {
        !self.indexes.is_empty() || !self.matrices.is_empty()
    }

    pub fn index(&mut self, tuples: &Arc<Tuples>, tuning: &Tuning) -> Arc<Index> {
        shared(&mut self.indexes, tuples, || Arc::new(Index::new(tuples.clone(), tuning))).clone()
    }

    pub fn matrices(&mut self, tuples: &Arc<Tuples>) -> &[Arc<Matrix>; 2] {
        shared(&mut self.matrices, tuples, || Matrix::pair(tuples))
    }
}

fn shared<'a, T>(
    known: &'a mut PerTuples<T>,
    rows: &Arc<Tuples>,
    make: impl FnOnce() -> T,
) -> &'a T {
    &known.entry(Arc::as_ptr(rows).addr()).or_insert_with(|| (rows.clone(), make())).1
}
