//! One run of relsieve's own solver, measured.

use std::time::{Duration, Instant};

use relsieve_model::{Constraint, Model, Relation};
use relsieve_solver::{Answer, Config, Error, Level, NameError, Search, Solver, Status};

use crate::record::digest;
use crate::system::cpu_seconds;
use crate::worker::{Job, Rejection};
use crate::{Goal, Measures, Outcome, Root, Setup};

/// The most that a count of tuples may take. It is the report's work, so no run is charged for it.
pub(crate) const COUNTING_TIME: Duration = Duration::from_secs(2);

/// What a worker keeps from one run to the next.
#[derive(Default)]
pub(crate) struct Engine {
    loaded: Option<Loaded>,
    warm: Vec<Setup>,
}

/// An instance that has been read. Each of its runs is charged for the reading.
struct Loaded {
    content: String,
    model: Model,
    read_time: Duration,
    read_seconds: f64,
    /// The tuples that `gac` leaves, once they have been counted or found too many.
    gac_tuples: Option<Option<u64>>,
}

impl Engine {
    /// Makes the run, and tells `report` what it knows before each step that might kill it.
    pub fn run(
        &mut self,
        job: &Job,
        mut report: impl FnMut(&Measures),
    ) -> Result<Measures, Rejection> {
        let mut config = configure(job).map_err(Rejection::new)?;
        if !self.warm.contains(&job.setup) {
            self.warm.push(job.setup.clone());
            warm_up(&config);
        }
        self.loaded.take_if(|loaded| loaded.content != job.content);
        let loaded = match &mut self.loaded {
            Some(loaded) => loaded,
            empty => empty.insert(Loaded::read(job)?),
        };
        let time = job.setup.limits.time().saturating_sub(loaded.read_time);
        config.deadline = Some(Instant::now() + time);

        let mut measures = Measures { read_seconds: loaded.read_seconds, ..Measures::default() };
        let started = cpu_seconds();
        if let Err(error) =
            measure(&loaded.model, &config, job.setup.goal, &mut measures, &mut report)
        {
            let refused = !matches!(error, Error::Unsound(_));
            measures.outcome = if refused { Outcome::Unsupported } else { Outcome::Crash };
            measures.detail = Some(error.to_string());
            measures.seconds = cpu_seconds() - started;
        }
        if let Some(root) = &measures.root {
            if config.level == Level::gac() && config.preprocess.is_none() {
                loaded.gac_tuples = Some(root.tuples);
            }
            let gac_tuples = *loaded.gac_tuples.get_or_insert_with(|| {
                report(&measures);
                count_under_gac(&loaded.model, config.memory_budget)
            });
            measures.root = Some(Root { gac_tuples, ..root.clone() });
        }
        Ok(measures)
    }
}

impl Loaded {
    fn read(job: &Job) -> Result<Self, Rejection> {
        let (wall, cpu) = (Instant::now(), cpu_seconds());
        let model = job.instance.model()?;
        let (read_time, read_seconds) = (wall.elapsed(), cpu_seconds() - cpu);

        let content = job.content.clone();
        Ok(Self { content, model, read_time, read_seconds, gac_tuples: None })
    }
}

fn configure(job: &Job) -> Result<Config, NameError> {
    let Setup { level, algorithm, preprocess, search, limits, .. } = &job.setup;
    let search = search.as_deref().map_or(Ok(Search::Lex), str::parse)?;
    Ok(Config {
        algorithm: algorithm.clone(),
        preprocess: preprocess.as_deref().map(str::parse).transpose()?,
        seed: job.seed,
        // The other half is for the model, the search and the program.
        memory_budget: usize::try_from(limits.bytes() / 2).unwrap_or(usize::MAX),
        ..Config::new(level.parse()?, search)
    })
}

/// Pages in a setup's code, which would otherwise dwarf the time of its first short run.
fn warm_up(config: &Config) {
    let mut model = Model::new();
    let vars = ["a", "b", "c", "d"].map(|name| model.variable(name, 0..2));
    let odd = Relation::allowed([[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 1]]);
    for skipped in &vars[1..] {
        let scope = vars.into_iter().filter(|var| var != skipped);
        model.post(Constraint::table(scope, odd.clone())).expect("the scope has three variables");
    }
    drop(Solver::new(&model, config).and_then(|mut solver| solver.solve(None)));
}

fn measure(
    model: &Model,
    config: &Config,
    goal: Goal,
    measures: &mut Measures,
    report: &mut impl FnMut(&Measures),
) -> Result<(), Error> {
    let started = cpu_seconds();
    let mut solver = Solver::new(model, config)?;
    let status = solver.propagate()?;
    measures.seconds = cpu_seconds() - started;
    let paused = Instant::now();
    measures.decisions = Some(0);
    measures.failures = Some(u64::from(status == Status::Wipeout));
    measures.work = Some(solver.work());
    if status == Status::Unknown {
        return Ok(());
    }

    let mut root = closure(model, &solver, status);
    root.seconds = measures.seconds;
    if status == Status::Wipeout {
        measures.outcome = Outcome::Unsat;
        measures.root = Some(root);
        return Ok(());
    }
    let is_fixed = model.var_ids().all(|var| solver.size(var) == 1);
    if goal == Goal::Root && !is_fixed {
        measures.outcome = Outcome::Consistent;
    }
    measures.root = Some(root.clone());
    report(measures);
    solver.set_deadline(Some(paused + COUNTING_TIME));
    root.tuples = count_tuples(model, &solver, paused + COUNTING_TIME);
    measures.root = Some(root);
    if measures.outcome == Outcome::Consistent {
        return Ok(());
    }

    solver.set_deadline(config.deadline.map(|deadline| deadline + paused.elapsed()));
    let resumed = cpu_seconds();
    let outcome = solver.solve((goal != Goal::All).then_some(1))?;
    measures.seconds += cpu_seconds() - resumed;
    measures.outcome = match outcome.answer() {
        Answer::Sat if goal != Goal::All || outcome.complete => Outcome::Sat,
        Answer::Unsat => Outcome::Unsat,
        _ => Outcome::Timeout,
    };
    measures.solutions = outcome.solutions;
    measures.decisions = Some(outcome.decisions);
    measures.failures = Some(outcome.failures);
    measures.work = Some(outcome.work);
    Ok(())
}

/// The domains at the root.
fn closure(model: &Model, solver: &Solver, status: Status) -> Root {
    let declared_values = model.var_ids().map(|var| model.domain(var).len() as u64).sum();
    let (mut values, mut bytes) = (0, Vec::new());
    for var in model.var_ids().filter(|_| status != Status::Wipeout) {
        values += solver.size(var) as u64;
        bytes.extend((solver.size(var) as u32).to_le_bytes());
        bytes.extend(solver.values(var).flat_map(i32::to_le_bytes));
    }
    let tuples = (status == Status::Wipeout).then_some(0);
    Root { declared_values, values, domains: digest(&bytes), tuples, ..Root::default() }
}

fn count_tuples(model: &Model, solver: &Solver, deadline: Instant) -> Option<u64> {
    model.constraint_ids().try_fold(0u64, |total, id| {
        let count = solver.tuple_count(id).or_else(|| solver.valid_tuple_count(id))?;
        total.checked_add(count).filter(|_| Instant::now() < deadline)
    })
}

fn count_under_gac(model: &Model, memory_budget: usize) -> Option<u64> {
    let deadline = Instant::now() + COUNTING_TIME;
    let gac = Config::new(Level::gac(), Search::Lex);
    let config = Config { deadline: Some(deadline), memory_budget, ..gac };
    let mut solver = Solver::new(model, &config).ok()?;
    match solver.propagate().ok()? {
        Status::Consistent => count_tuples(model, &solver, deadline),
        Status::Wipeout => Some(0),
        Status::Unknown => None,
    }
}
