//! Tasks whose heights, none negative, never add up to more than a limit.
//!
//! Time-tabling: a task surely runs from its latest start to its earliest end, and no other may
//! start where it would not fit on the profile of those parts. Then an overload check: the tasks
//! that must run inside a window have room there.

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store};
use relsieve_model::VarId;

use super::{Filter, Span, Term, variables};

pub struct Task {
    pub span: Span,
    pub height: Term,
}

/// The least that a task takes, and when it can start.
#[derive(Clone, Copy)]
struct Demand {
    task: usize,
    earliest: i64,
    latest: i64,
    length: i64,
    height: i64,
}

pub struct Cumulative {
    tasks: Vec<Task>,
    limit: Term,
    /// They keep their order from pass to pass, so that sorting them has little to do.
    demands: Vec<Demand>,
    /// Each time at which the load changes, and the load from then on.
    profile: Vec<(i64, i64)>,
}

impl Cumulative {
    /// The overload check takes quadratic time, which more tasks than this would feel.
    const MOST_TASKS_TO_WEIGH: usize = 128;

    pub fn new(tasks: Vec<Task>, limit: Term) -> Self {
        let blank = |task| Demand { task, earliest: 0, latest: 0, length: 0, height: 0 };
        Self { demands: (0..tasks.len()).map(blank).collect(), tasks, limit, profile: Vec::new() }
    }

    /// Builds the profile, and returns its peak.
    #[inline(always)]
    fn survey(&mut self, store: &Store) -> i64 {
        self.profile.clear();
        for demand in &mut self.demands {
            let Task { span, height } = &self.tasks[demand.task];
            (demand.earliest, demand.latest) = span.origin.bounds(store);
            (demand.length, demand.height) = (span.length.min(store).max(0), height.min(store));
            let (from, to) = (demand.latest, demand.earliest + demand.length);
            if from < to {
                self.profile.extend([(from, demand.height), (to, -demand.height)]);
            }
        }
        self.profile.sort_unstable();
        let mut load = 0;
        for step in &mut self.profile {
            load += step.1;
            step.1 = load;
        }
        self.profile.iter().map(|step| step.1).fold(0, i64::max)
    }

    #[inline(always)]
    fn fit(&self, demand: &Demand, limit: i64, store: &mut Store) -> Result<(), Halt> {
        let &Demand { task, earliest, latest, length, height } = demand;
        let task = &self.tasks[task];
        if height > limit {
            return task.span.length.keep_between(store, i64::MIN, 0);
        }
        let first = self.profile.partition_point(|step| step.0 <= earliest).saturating_sub(1);
        for pair in self.profile[first..].windows(2).take_while(|pair| pair[0].0 < latest + length)
        {
            let ((from, load), (to, _)) = (pair[0], pair[1]);
            if from == to {
                continue;
            }
            if latest <= from && to <= earliest + length {
                task.height.keep_between(store, 0, limit - (load - height))?;
            } else if load + height > limit && length > 0 {
                task.span.origin.remove_between(store, from - length + 1, to - 1)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_overloaded(&mut self, limit: i64) -> bool {
        self.demands.sort_by_key(|demand| demand.latest + demand.length);
        self.demands.iter().any(|&Demand { earliest: from, .. }| {
            let mut energy = 0;
            self.demands.iter().filter(|demand| demand.earliest >= from).any(|demand| {
                energy += i128::from(demand.length) * i128::from(demand.height);
                energy > i128::from(limit) * i128::from(demand.latest + demand.length - from)
            })
        })
    }
}

impl Filter for Cumulative {
    const PRIORITY: Priority = Priority::GLOBAL;

    fn vars(&self) -> Vec<VarId> {
        let terms = self.tasks.iter().flat_map(|t| [&t.span.origin, &t.span.length, &t.height]);
        variables(terms.chain([&self.limit]))
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let (peak, before, tasks) = (self.survey(store), store.changes(), self.tasks.len());
        self.limit.keep_between(store, peak, i64::MAX)?;
        let limit = self.limit.max(store);
        store.meter.count(tasks * (8 + self.profile.len() / 2));
        for demand in &self.demands {
            let height = &self.tasks[demand.task].height;
            let is_placed = demand.earliest == demand.latest && store.is_fixed(height.var);
            if peak + height.max(store) > limit && !(is_placed && demand.length > 0) {
                self.fit(demand, limit, store)?;
            }
        }
        if store.changes() == before && tasks <= Self::MOST_TASKS_TO_WEIGH {
            store.meter.count(tasks * tasks / 2);
            if self.is_overloaded(limit) {
                return Err(Halt::Wipeout);
            }
        }
        Ok(Progress::Stable)
    }
}
