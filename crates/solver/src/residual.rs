//! The structure of what is left of a network: its unfixed variables, and the constraints that
//! their domains do not entail.

use relsieve_ac::Propagation;
use relsieve_decomposition::{Cluster, Decomposition, Limits};
use relsieve_kernel::{Interrupted, Store};
use relsieve_model::{Constraint, ConstraintId, Model, Polarity, Rule, STAR, Value, VarId};

use crate::stage::Stage;
use crate::{Config, When};

/// Past this width, records are seldom met twice, and min-fill gets slow.
const WIDEST: usize = 64;
/// A constraint is tried on every assignment to see if it is entailed, if that reads this many cells
/// at most.
const MOST_CELLS_TO_TRY: usize = 1 << 12;
/// The effort of looking at a constraint, and at a variable.
const LOOK_EFFORT: usize = 24;

pub struct Residual {
    pub tree: Decomposition,
    /// Whether the effort ran out, so that more of it may find smaller clusters.
    pub is_cut_short: bool,
    /// See [`relsieve_search::Btd::new`].
    pub is_exact: Vec<bool>,
}

impl Residual {
    /// The decomposition of a stage's present state, by min-fill for about this much effort.
    pub fn of(
        stage: &mut Stage,
        (model, config): (&Model, &Config),
        effort: u64,
    ) -> Result<Self, Interrupted> {
        let (store, options) = (&stage.engine.store, &stage.plan.options);
        let is_gac = options.propagation != Propagation::GacWhereCheap && options.fitting.is_none();
        let mut is_exact = vec![true; store.variables().len()];
        let (mut meter, mut scopes) = (store.meter.clone(), Vec::new());
        let until = meter.effort().saturating_add(effort);
        meter.spend(LOOK_EFFORT * is_exact.len())?;
        for id in (0..stage.tables.len() as u32).map(ConstraintId) {
            let constraint = stage.constraint(model, id);
            meter.spend(LOOK_EFFORT + constraint.scope.len())?;
            if !is_gac && !matches!(constraint.rule, Rule::Table(_) | Rule::AllDifferent { .. }) {
                constraint.scope.iter().for_each(|var| is_exact[var.index()] = false);
            }
            // Tuples that the level has deleted link their variables wherever it no longer runs.
            let mut vars = unfixed(constraint, store);
            if vars.len() > 1 && (config.when != When::Always || !is_entailed(constraint, store)) {
                vars.shrink_to_fit();
                scopes.push(vars);
            }
        }
        let edges = config.memory_budget.max(Config::MEMORY_BUDGET) / 4 / Limits::EDGE_BYTES;
        let limits = Limits { width: WIDEST, edges };
        let tree = Decomposition::min_fill(is_exact.len(), &scopes, limits, |steps| {
            meter.spend(steps).is_ok() && meter.effort() < until
        });
        let is_cut_short = meter.effort() >= until && !tree.is_complete();
        stage.engine.store.meter = meter;
        stage.engine.store.meter.check()?;
        Ok(Self { tree, is_cut_short, is_exact })
    }

    /// The decomposition without the separators that bind the order of search more than they save:
    /// those with many assignments, and more variables than they cut off.
    pub fn coarse(&self, store: &Store) -> Decomposition {
        let most_bits = store.tuning().small_separator_bits as f64;
        self.tree.merged(|Cluster { separator, .. }, cut_off| {
            cut_off >= separator.len() || bits(separator.iter().copied(), store) <= most_bits
        })
    }
}

/// The logarithm of the number of assignments.
pub fn bits(vars: impl Iterator<Item = VarId>, store: &Store) -> f64 {
    vars.map(|var| (store.size(var) as f64).log2()).sum()
}

/// The distinct unfixed variables of a constraint, sorted.
pub fn unfixed(constraint: &Constraint, store: &Store) -> Vec<VarId> {
    let mut vars = Vec::from_iter(constraint.scope.iter().copied().filter(|&v| !store.is_fixed(v)));
    vars.sort_unstable();
    vars.dedup();
    vars
}

/// Whether every assignment is known to satisfy a constraint, as that of a true clause does.
fn is_entailed(Constraint { scope, rule, .. }: &Constraint, store: &Store) -> bool {
    let has = |(&var, &cell): (&VarId, &Value)| {
        cell == STAR || store.universe(var).index_of(cell).is_some_and(|at| store.contains(var, at))
    };
    let cells = match rule {
        Rule::Table(table) if table.cells().len() > MOST_CELLS_TO_TRY => return false,
        Rule::Table(table) if table.polarity() == Polarity::Forbidden => {
            return !table.rows().any(|row| scope.iter().zip(row).all(has));
        }
        Rule::Table(table) => table.cells().len(),
        _ => 4 * scope.len(),
    };
    let product = scope.iter().fold(1, |product: usize, &v| product.saturating_mul(store.size(v)));
    if product.saturating_mul(cells) > MOST_CELLS_TO_TRY {
        return false;
    }
    (0..product).all(|mut number| {
        let digit = |&var: &VarId| {
            let rank = number % store.size(var);
            number /= store.size(var);
            store.values(var).nth(rank).expect("the rank is below the size")
        };
        rule.allows(&Vec::from_iter(scope.iter().map(digit)))
    })
}
