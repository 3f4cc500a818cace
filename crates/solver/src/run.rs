//! One search, with what the caller adds to it.

use std::ops::ControlFlow;

use relsieve_kernel::Store;
use relsieve_model::Value;
use relsieve_search::{
    Checked, Counters, Heuristic, Lex, Node, Observer, Pause, SearchEvent, Strategy, Tree,
};

use crate::course::Course;
use crate::stop::Stop;
use crate::{Choice, Error, Level, Outcome, Solver, Status};

type Listener<'a> = dyn FnMut(&[Value]) -> ControlFlow<()> + 'a;

/// A search that has not started. [`Solver::search`] makes one.
pub struct Run<'a, 'm> {
    solver: &'a mut Solver<'m>,
    heuristic: Option<&'a mut dyn Heuristic>,
    observer: Option<Box<Observer<'a>>>,
    listener: Option<Box<Listener<'a>>>,
}

impl<'m> Solver<'m> {
    /// Searches for up to `limit` solutions, or for all. It leaves the solver at the root closure.
    pub fn solve(&mut self, limit: Option<u64>) -> Result<Outcome, Error> {
        self.search().solve(limit)
    }

    /// As [`Solver::solve`], with [`Run::on_solution`].
    pub fn solve_with(
        &mut self,
        limit: Option<u64>,
        on_solution: impl FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        self.search().on_solution(on_solution).solve(limit)
    }

    /// A search to which a heuristic or an observer can be added.
    pub fn search(&mut self) -> Run<'_, 'm> {
        Run { solver: self, heuristic: None, observer: None, listener: None }
    }
}

impl<'a> Run<'a, '_> {
    /// Branches as this heuristic says, in place of the order of [`Config::search`](crate::Config::search).
    /// Under `fast`, last-conflict and restarts still apply.
    pub fn heuristic(self, heuristic: &'a mut dyn Heuristic) -> Self {
        Self { heuristic: Some(heuristic), ..self }
    }

    /// Shows each event of the search to `observer`, which may end the search.
    pub fn observe(self, observer: impl FnMut(SearchEvent, &Node) -> ControlFlow<()> + 'a) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// Shows each solution to `listener`, which may end the search.
    /// Only the first is checked against the model; `Model::check` checks others.
    pub fn on_solution(self, listener: impl FnMut(&[Value]) -> ControlFlow<()> + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    /// Searches for up to `limit` solutions, or for all. It leaves the solver at the root closure.
    ///
    /// With no limit, no listener and no observer, `btd` and `fast` count without listing.
    pub fn solve(self, limit: Option<u64>) -> Result<Outcome, Error> {
        let Self { solver, heuristic, observer, mut listener } = self;
        let status = solver.propagate()?;
        if status == Status::Unknown || (status == Status::Consistent && limit == Some(0)) {
            return Ok(Outcome {
                work: solver.work(),
                coverage: solver.coverage(),
                ..Outcome::default()
            });
        }
        let (model, config, stage) = solver.parts();
        let (only_counts, is_auto) = (
            limit.is_none() && listener.is_none() && observer.is_none(),
            config.level == Level::auto(),
        );
        let may_decompose = config.search.restarts() && heuristic.is_none();
        let (mut first, mut values, mut found) = (None, Vec::new(), 0);
        let mut on_solution = |store: &Store| {
            found += 1;
            if found == 1 || listener.is_some() {
                values.clear();
                values.extend(store.variables().map(|var| store.value(var)));
                let checked =
                    first.get_or_insert_with(|| model.check(&values).map(|()| values.clone()));
                if checked.is_err() {
                    return ControlFlow::Break(());
                }
                listener
                    .as_mut()
                    .map_or(ControlFlow::Continue(()), |listener| listener(&values))?;
            }
            if Some(found) == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let strategy = Strategy {
            heuristic: match heuristic {
                Some(heuristic) => Box::new(Checked(heuristic)),
                None if status == Status::Wipeout => Box::new(Lex),
                None => config.search.heuristic(model, config.seed),
            },
            observer,
            is_d_way: config.search.is_d_way(),
            when: config.when,
            probes_at_peaks: is_auto,
            max_failures: config.max_failures,
        };
        let mut tree = Tree::new(strategy, &config.tuning);
        let start = stage.engine.store.meter.effort();
        let probes = stage.engine.store.meter.work.probes;
        let mut course = Course {
            model,
            config,
            tree: &mut tree,
            on_solution: &mut on_solution,
            only_counts,
            root: stage,
            moved: None,
            counted: None,
            choices: Vec::from_iter(
                is_auto.then_some(Choice::Level { name: "gac", after_failures: 0 }),
            ),
            start,
        };
        let ControlFlow::Break(pause) = match status {
            Status::Wipeout => {
                ControlFlow::Break(course.tree.fail_at_root(&mut course.root.engine))
            }
            _ if config.search.decomposes() => course.search_along_decomposition(),
            _ => course.follow(may_decompose),
        };
        let Course { counted, mut choices, .. } = course;
        if let Pause::Halted(halt) = pause {
            Stop::status(Err(halt.into()), model, &config.level, config)?;
        }
        let (work, Counters { solutions, decisions, failures, restarts }) =
            (stage.engine.store.meter.work, tree.counters);
        choices.extend(
            (is_auto && work.probes > probes).then(|| Choice::Probes(work.probes - probes)),
        );
        let count = counted.unwrap_or_default().max(solutions.into());
        let (small, is_exhausted) = (u64::try_from(&count).ok(), pause == Pause::Exhausted);
        Ok(Outcome {
            solutions: small.unwrap_or(u64::MAX),
            complete: is_exhausted && small.is_some(),
            count: is_exhausted.then_some(count),
            solution: first.transpose()?,
            decisions,
            failures,
            restarts,
            work,
            coverage: stage.coverage,
            choices,
        })
    }
}
