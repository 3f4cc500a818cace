//! A constraint's variables, each counted once.

use indexmap::IndexSet;
use relsieve_kernel::Meter;
use relsieve_model::{Constraint, Domain, Expr, Global, Interval, Rule, Value, VarId};
use rustc_hash::FxBuildHasher;

use crate::diagram::{Diagram, Limits};

/// The largest expression that a global constraint is spelled out as: about 100 MB.
pub const MOST_DEFINITION_NODES: usize = 1 << 21;

/// The distinct variables of a scope, called its *columns*, with their domains.
#[derive(Clone)]
pub struct Scope {
    /// The variable of each column, in order of first appearance.
    pub(crate) vars: Vec<VarId>,
    /// The domain of each column.
    pub(crate) domains: Vec<Domain>,
    /// The column of each position.
    pub(crate) columns: Vec<usize>,
}

impl Scope {
    /// The scope of a constraint whose variables have these domains.
    pub fn new(constraint: &Constraint, domain: impl FnMut(VarId) -> Domain) -> Self {
        let mut vars = IndexSet::with_capacity_and_hasher(constraint.scope.len(), FxBuildHasher);
        let columns = constraint.scope.iter().map(|&var| vars.insert_full(var).0).collect();
        let vars: Vec<VarId> = vars.into_iter().collect();
        Self { domains: vars.iter().copied().map(domain).collect(), vars, columns }
    }

    /// The columns with more than one value.
    pub(crate) fn open_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.vars.len()).filter(|&column| self.domains[column].len() > 1)
    }

    /// Whether each column stands at more than one position.
    pub(crate) fn repeated(&self) -> Vec<bool> {
        let mut uses = vec![0; self.vars.len()];
        self.columns.iter().for_each(|&column| uses[column] += 1);
        uses.into_iter().map(|uses| uses > 1).collect()
    }

    /// A global constraint on this scope as an expression, unless that is too large for the steps.
    pub(crate) fn definition(&self, global: &Global, steps: usize) -> Option<Expr> {
        let bounds = |at: usize| Interval::around(self.domains[self.columns[at]].values());
        global.definition(&bounds, steps.saturating_mul(8).min(MOST_DEFINITION_NODES))
    }

    /// The number of assignments, up to `usize::MAX`.
    pub fn product(&self) -> usize {
        self.domains.iter().fold(1, |product, domain| product.saturating_mul(domain.len()))
    }

    /// How many distinct tuples of these domains the rule allows.
    /// `None` past 64 bits, if counting needs more than `bytes`, or if time is up.
    pub fn count(&self, rule: &Rule, bytes: usize, meter: &mut Meter) -> Option<u64> {
        if let Some(tuples) = self.plain_rows(rule).filter(|tuples| !tuples.has_stars()) {
            return Some(tuples.distinct().as_ref().unwrap_or(&tuples).len() as u64);
        }
        self.diagram(rule, bytes, meter)?.count()
    }

    /// Those tuples in order, by position in the scope. `None` if there are more than `limit`.
    pub fn list(
        &self,
        rule: &Rule,
        limit: usize,
        bytes: usize,
        meter: &mut Meter,
    ) -> Option<Vec<Vec<Value>>> {
        let diagram = self.diagram(rule, bytes, meter)?;
        diagram.count().filter(|&count| count <= limit as u64)?;
        let whole = diagram.whole();
        let mut indexes = vec![0; self.vars.len()];
        let spell = |row: &[u32]| {
            whole.columns.iter().zip(row).for_each(|(&column, &cell)| indexes[column] = cell);
            self.columns.iter().map(|&c| self.domains[c].values()[indexes[c] as usize]).collect()
        };
        let mut tuples: Vec<Vec<Value>> = whole.tuples.rows().map(spell).collect();
        tuples.sort_unstable();
        Some(tuples)
    }

    fn diagram(&self, rule: &Rule, bytes: usize, meter: &mut Meter) -> Option<Diagram> {
        Diagram::compile(rule, self, Limits::exact(bytes), meter).ok()?
    }
}
