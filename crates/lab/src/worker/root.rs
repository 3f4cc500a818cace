//! What a record keeps of the closure at the root.

use relsieve_model::Model;
use relsieve_solver::{Config, Level, Search, Solver, Status};

use crate::{Root, digest};

/// The domains that `solver` has reached with this status.
pub fn domains(model: &Model, solver: &Solver, status: Status) -> Root {
    let is_wiped_out = status == Status::Wipeout;
    let declared_values = model.var_ids().map(|var| model.domain(var).len() as u64).sum();
    let (mut values, mut bytes) = (0, Vec::new());
    for var in model.var_ids().filter(|_| !is_wiped_out) {
        values += solver.size(var) as u64;
        bytes.extend((solver.size(var) as u32).to_le_bytes());
        bytes.extend(solver.values(var).flat_map(i32::to_le_bytes));
    }
    let is_left = model.var_ids().flat_map(|var| {
        let mut left = solver.values(var).filter(|_| !is_wiped_out).peekable();
        model.domain(var).values().iter().map(move |value| left.next_if_eq(value).is_some())
    });
    let (domains, closure) = (digest(&bytes), Some(is_left.collect()));
    let tuples = is_wiped_out.then_some(0);
    Root { declared_values, values, domains, closure, tuples, ..Root::default() }
}

/// The tuples left, unless they are too many to count before the solver is cancelled.
pub fn count_tuples(model: &Model, solver: &Solver, config: &Config) -> Option<u64> {
    let is_cancelled = || {
        config.cancel.as_ref().is_some_and(|flag| flag.load(std::sync::atomic::Ordering::Relaxed))
    };
    model.constraint_ids().try_fold(0u64, |total, id| {
        let count = solver.tuple_count(id).or_else(|| solver.valid_tuple_count(id))?;
        total.checked_add(count).filter(|_| !is_cancelled())
    })
}

/// The tuples that `gac` leaves, within the limits of `config`.
pub fn count_under_gac(model: &Model, config: &Config) -> Option<u64> {
    let (cancel, memory_budget) = (config.cancel.clone(), config.memory_budget);
    let config = Config { cancel, memory_budget, ..Config::new(Level::gac(), Search::Lex) };
    let mut solver = Solver::new(model, &config).ok()?;
    match solver.propagate().ok()? {
        Status::Consistent => count_tuples(model, &solver, &config),
        Status::Wipeout => Some(0),
        Status::Unknown => None,
    }
}
