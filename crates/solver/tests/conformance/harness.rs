//! Runs a check on seeded networks, and reports a failure with the smallest network that shows it.

use std::cell::Cell;
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use relsieve_model::{Model, Rule, Value};
use relsieve_solver::kernel::InstructionSet;
use relsieve_solver::{Config, Level, Outcome, Search, Solver, Status, Tuning};
use relsieve_testkit::{Family, Random, State, minimise, show};

/// What went wrong, if anything.
pub type Check<T = ()> = Result<T, String>;

thread_local! {
    /// Seeds the tunings. It follows from the network's name, so that a failure repeats.
    static TUNING_SEED: Cell<u64> = const { Cell::new(0) };
}

/// Every level of the registry, bar those that add tables, which `added.rs` checks.
pub fn levels() -> Vec<Level> {
    Level::samples(4).into_iter().filter(|level| !level.adds_tables()).collect()
}

pub fn level(name: &str) -> Level {
    name.parse().expect("the name is a level")
}

/// Whether the level probes, which makes its naive closure far slower.
pub fn probes(level: &Level) -> bool {
    ["sac", "nic"].iter().any(|name| level.implies(&self::level(name)))
}

/// As many seeds as `RELSIEVE_SEEDS` says, or else this many.
pub fn seeds(usual: u64) -> u64 {
    let asked = std::env::var("RELSIEVE_SEEDS").ok();
    asked.map_or(usual, |text| text.parse().expect("RELSIEVE_SEEDS is a number"))
}

/// Runs `check` on `seeds` networks of each family, or on as many as `RELSIEVE_SEEDS` says.
pub fn on_networks(seeds: u64, check: impl Fn(&Model, u64) -> Check) {
    for seed in 0..self::seeds(seeds) {
        for family in Family::ALL {
            let name = format!("Family::{family:?}, seed {seed}");
            on_network(&name, &family.network(seed), |model| check(model, seed));
        }
    }
}

pub fn on_network(name: &str, model: &Model, check: impl Fn(&Model) -> Check) {
    TUNING_SEED
        .set(name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(131) ^ u64::from(byte)));
    let fault = |model: &Model| guarded(|| check(model)).err();
    if fault(model).is_some() {
        let smallest = minimise(model, |model| fault(model).is_some());
        let fault = fault(&smallest).unwrap_or_else(|| "the failure does not repeat".to_owned());
        panic!("{name}: {fault}\n{}", show(&smallest));
    }
}

/// Runs `check`, and puts `context` before its failure.
pub fn within(context: impl std::fmt::Display, check: impl FnOnce() -> Check) -> Check {
    guarded(check).map_err(|fault| format!("{context}: {fault}"))
}

fn guarded(check: impl FnOnce() -> Check) -> Check {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Err("panicked, see above".to_owned()))
}

/// Thresholds that mostly lie where a small network crosses them, on some instruction set.
pub fn random_tuning(random: &mut Random) -> Tuning {
    let instruction_set = random.pick(&Vec::from_iter(InstructionSet::available()));
    let mut tuning = Tuning { instruction_set, ..Tuning::default() };
    for (threshold, most) in tuning.thresholds() {
        if random.chance(60) {
            *threshold = random.count(0..=most);
        }
    }
    tuning
}

/// Runs `check` with each algorithm of `level`, tuned at random. The default algorithm also runs
/// as users get it, on each instruction set.
pub fn on_algorithms(level: &Level, search: Search, check: impl Fn(&Config) -> Check) -> Check {
    let salt = level.to_string().bytes().map(u64::from).sum::<u64>();
    let mut random = Random::new(TUNING_SEED.get().wrapping_add(salt));
    let as_shipped = InstructionSet::available()
        .map(|instruction_set| ("default", Tuning { instruction_set, ..Tuning::default() }));
    let names = level.algorithms().into_iter().chain(["default"]);
    as_shipped.chain(names.map(|name| (name, random_tuning(&mut random)))).try_for_each(
        |(name, tuning)| {
            let config = Config {
                algorithm: Some(name.to_owned()),
                tuning,
                ..Config::new(level.clone(), search)
            };
            within(format!("level {level}, algorithm {name}, search {search}, {tuning:?}"), || {
                check(&config)
            })
        },
    )
}

pub fn same<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Check {
    ensure(found == expected, || format!("{what}\n   found {found:?}\nexpected {expected:?}"))
}

pub fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(fault()) }
}

pub fn ok<T>(result: Result<T, relsieve_solver::Error>) -> Check<T> {
    result.map_err(|error| format!("{error:?}"))
}

pub fn domains(model: &Model, solver: &Solver) -> Vec<Vec<Value>> {
    model.var_ids().map(|var| solver.values(var).collect()).collect()
}

/// Whether each domain of `inner` lies in that of `outer`.
pub fn lies_within(inner: &[Vec<Value>], outer: &[Vec<Value>]) -> bool {
    inner.iter().zip(outer).all(|(inner, outer)| inner.iter().all(|value| outer.contains(value)))
}

/// Searches, and lists the solutions in the order found.
pub fn enumerate(solver: &mut Solver, limit: Option<u64>) -> Check<(Vec<Vec<Value>>, Outcome)> {
    let mut solutions = Vec::new();
    let outcome = ok(solver.solve_with(limit, |solution| {
        solutions.push(solution.to_vec());
        ControlFlow::Continue(())
    }))?;
    same("the count of solutions", outcome.solutions, solutions.len() as u64)?;
    same("the first solution", outcome.solution.as_ref(), solutions.first())?;
    Ok((solutions, outcome))
}

/// Propagates, and checks the status, domains and tuples against `closure`.
pub fn reaches(model: &Model, solver: &mut Solver, closure: Option<&State>) -> Check {
    let status = ok(solver.propagate())?;
    let Some(closure) = closure else { return same("the status", status, Status::Wipeout) };
    same("the status", status, Status::Consistent)?;
    same("the domains", &domains(model, solver)[..], closure.domains())?;
    for var in model.var_ids() {
        same("the size of a domain", solver.size(var), closure.values(var).len())?;
    }
    for id in model.constraint_ids() {
        let live: Vec<_> = closure.tuples(id).iter().map(|tuple| tuple.to_vec()).collect();
        let count = solver.tuple_count(id);
        let is_table = matches!(model.constraint(id).rule, Rule::Table(_));
        ensure(count.is_some() || !is_table, || format!("table c{} has no count", id.0))?;
        let count = count.or_else(|| solver.valid_tuple_count(id));
        same(&format!("the count of c{}", id.0), count, Some(live.len() as u64))?;
        if let Some(mut tuples) = solver.tuples(id, usize::MAX) {
            tuples.sort();
            same(&format!("the tuples of c{}", id.0), tuples, live)?;
        }
    }
    Ok(())
}
