//! One run of relsieve's own solver, measured.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use relsieve_model::Model;
use relsieve_solver::{Answer, Config, Error, Level, Search, Solver, Status, When};

use super::output::send;
use super::root;
use super::watchdog::Watchdog;
use crate::protocol::{Job, Rejection, Reply};
use crate::{Goal, Measures, Outcome, Root, Setup, system};

/// The CPU seconds that a run may take to stop, once it is past its limit.
const GRACE: f64 = 0.5;
/// The CPU seconds for a count of tuples. It is the report's work, so no run is charged for it.
const COUNTING: f64 = 2.0;
/// To end the worker during a count would cost the run, so a count has long to stop.
const COUNTING_GRACE: f64 = 60.0;

/// What a worker keeps from one run to the next.
pub struct Engine {
    watchdog: Watchdog,
    memory_limit: Option<u64>,
    loaded: Option<Loaded>,
}

/// An instance that has been read. Each of its runs is charged for the reading.
struct Loaded {
    content: String,
    model: Model,
    read_seconds: f64,
    /// The tuples that `gac` leaves, once they have been counted or found too many.
    gac_tuples: Option<Option<u64>>,
}

/// A run that is ready to be made, as often as need be.
pub struct Trial<'a> {
    watchdog: &'a Watchdog,
    model: &'a Model,
    config: Config,
    goal: Goal,
    /// The time limit, less the reading.
    seconds: f64,
}

impl Engine {
    pub fn start(abandoned: Arc<AtomicBool>) -> io::Result<Self> {
        Ok(Self { watchdog: Watchdog::start(abandoned)?, memory_limit: None, loaded: None })
    }

    /// Reads the job's instance within the limits of `setup`, unless it is the one read last.
    pub fn load(&mut self, job: &Job, setup: &Setup) -> Result<(), Rejection> {
        let bytes = setup.limits.bytes();
        if self.memory_limit.replace(bytes) != Some(bytes)
            && let Err(cause) = system::limit_memory(bytes)
        {
            send(&Reply::Notice(format!(
                "This system sets no memory limit ({cause}), so runs go on without one. \
                 Levels still keep to their budget."
            )));
        }
        self.loaded.take_if(|loaded| loaded.content != job.content);
        if self.loaded.is_none() {
            let read = || job.instance.model();
            let (model, read_seconds) = self.watchdog.allow(setup.limits.timeout, GRACE, read);
            let content = job.content.clone();
            self.loaded = Some(Loaded { content, model: model?, read_seconds, gac_tuples: None });
        }
        Ok(())
    }

    /// A run on the instance that was loaded last.
    pub fn trial(&self, setup: &Setup, seed: u64) -> Result<Trial<'_>, Rejection> {
        let Loaded { model, read_seconds, .. } = self.loaded.as_ref().expect("it was loaded");
        let config = configure(setup, seed).map_err(Rejection::new)?;
        Ok(Trial {
            watchdog: &self.watchdog,
            model,
            config: Config { cancel: Some(self.watchdog.cancel.clone()), ..config },
            goal: setup.goal,
            seconds: setup.limits.timeout - read_seconds,
        })
    }

    /// Makes the run, and sends what it knows before each step that might kill it.
    pub fn run(&mut self, job: &Job, setup: &Setup) -> Result<Measures, Rejection> {
        self.load(job, setup)?;
        let Loaded { read_seconds, mut gac_tuples, .. } =
            *self.loaded.as_ref().expect("it was loaded");
        let trial = self.trial(setup, job.seed)?;
        let Trial { watchdog, model, config, .. } = &trial;

        let mut measures = Measures { read_seconds, ..Measures::default() };
        trial.make(&mut measures, |solver, status, measures| {
            let mut root =
                Root { seconds: measures.seconds, ..root::domains(model, solver, status) };
            measures.root = Some(root.clone());
            send(&Reply::Partial(measures.clone()));
            // Without the count under `gac`, this one would tell nothing, and may be as slow.
            if status == Status::Consistent && gac_tuples != Some(None) {
                let count = || root::count_tuples(model, solver, config);
                root.tuples = watchdog.allow(COUNTING, COUNTING_GRACE, count).0;
            }
            measures.root = Some(root);
        });
        if let Some(root) = measures.root.clone() {
            if config.level == Level::gac() && config.preprocess.is_none() {
                gac_tuples = Some(root.tuples);
            }
            let gac_tuples = *gac_tuples.get_or_insert_with(|| {
                send(&Reply::Partial(measures.clone()));
                watchdog.allow(COUNTING, COUNTING_GRACE, || root::count_under_gac(model, config)).0
            });
            measures.root = Some(Root { gac_tuples, ..root });
        }
        self.loaded.iter_mut().for_each(|loaded| loaded.gac_tuples = gac_tuples);
        Ok(measures)
    }
}

fn configure(setup: &Setup, seed: u64) -> Result<Config, Box<dyn std::error::Error>> {
    let Setup { level, algorithm, preprocess, when, search, limits, .. } = setup;
    let search = search.as_deref().map_or(Ok(Search::Lex), str::parse)?;
    Ok(Config {
        algorithm: algorithm.clone(),
        preprocess: preprocess.as_deref().map(str::parse).transpose()?,
        when: when.as_deref().map_or(Ok(When::Always), str::parse)?,
        seed,
        max_failures: limits.max_failures,
        // The other half is for the model, the search and the program.
        memory_budget: usize::try_from(limits.bytes() / 2).unwrap_or(usize::MAX),
        ..Config::new(level.parse()?, search)
    })
}

impl Trial<'_> {
    /// Makes the run. `at_root` sees the closure, if it is reached, and its time is not counted.
    pub fn make(
        &self,
        measures: &mut Measures,
        at_root: impl FnOnce(&Solver, Status, &mut Measures),
    ) {
        if let Err(error) = self.try_make(measures, at_root) {
            let refused = !matches!(error, Error::Unsound(_));
            measures.outcome = if refused { Outcome::Unsupported } else { Outcome::Crash };
            measures.detail = Some(error.to_string());
        }
    }

    /// Does a part of the run within the time that is left.
    fn timed<T>(&self, measures: &mut Measures, part: impl FnOnce() -> T) -> T {
        let left = (self.seconds - measures.seconds).max(0.0);
        let (result, seconds) = self.watchdog.allow(left, GRACE, part);
        measures.seconds += seconds;
        result
    }

    fn try_make(
        &self,
        measures: &mut Measures,
        at_root: impl FnOnce(&Solver, Status, &mut Measures),
    ) -> Result<(), Error> {
        let (mut solver, status) = self.timed(measures, || {
            let mut solver = Solver::new(self.model, &self.config)?;
            solver.propagate().map(|status| (solver, status))
        })?;
        measures.decisions = Some(0);
        measures.failures = Some(u64::from(status == Status::Wipeout));
        measures.work = Some(solver.work());
        measures.coverage = solver.coverage();
        // The watchdog looks only now and then, but the limit is exact.
        if status == Status::Unknown || measures.seconds > self.seconds {
            return Ok(());
        }
        if status == Status::Wipeout {
            measures.outcome = Outcome::Unsat;
        } else if self.goal == Goal::Root && self.model.var_ids().any(|var| solver.size(var) > 1) {
            measures.outcome = Outcome::Consistent;
        }
        at_root(&solver, status, measures);
        if measures.outcome.is_finished() {
            return Ok(());
        }

        let outcome =
            self.timed(measures, || solver.solve((self.goal != Goal::All).then_some(1)))?;
        measures.outcome = match outcome.answer() {
            _ if measures.seconds > self.seconds => Outcome::Timeout,
            Answer::Sat if self.goal != Goal::All || outcome.count.is_some() => Outcome::Sat,
            Answer::Unsat => Outcome::Unsat,
            _ => Outcome::Timeout,
        };
        measures.solutions = outcome.solutions;
        measures.large_count =
            outcome.count.as_ref().filter(|_| !outcome.complete).map(ToString::to_string);
        measures.decisions = Some(outcome.decisions);
        measures.failures = Some(outcome.failures);
        measures.work = Some(outcome.work);
        Ok(())
    }
}
