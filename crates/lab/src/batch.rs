use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::num::NonZeroUsize;
use std::path::Path;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::process::{Process, TICK};
use crate::worker::{Job, Reply};
use crate::{
    Archive, Error, FORMAT, Measures, Outcome, Plan, Provenance, Record, Run, Shard, Store, system,
};

/// Saved runs that are to be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redo {
    /// Those that crashed.
    Crashes,
    /// Those that another build of the program made.
    OtherBuilds,
}

impl FromStr for Redo {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = [Self::Crashes, Self::OtherBuilds].into_iter().find(|r| r.name() == name);
        known.ok_or("use crashes or other-builds".into())
    }
}

impl Redo {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Crashes => "crashes",
            Self::OtherBuilds => "other-builds",
        }
    }
}

/// What a running batch tells its caller.
#[derive(Debug)]
pub enum Event<'a> {
    /// Something that the user should know.
    Notice(&'a str),
    /// The runs begin.
    Started {
        /// How many are to be made.
        pending: usize,
    },
    /// One of them is over.
    Ran,
}

/// How a batch ended.
#[derive(Debug, Default)]
pub struct Finished {
    /// Runs that had a record already.
    pub reused: usize,
    /// Runs that it made, by outcome.
    pub made: BTreeMap<String, usize>,
    /// Runs that still have no record.
    pub missing: usize,
    /// Whether it was told to stop.
    pub was_stopped: bool,
    /// What is wrong with the inputs that could not be run at all. They leave no record.
    pub rejections: BTreeSet<String>,
    /// Why well-formed inputs could not be read. Their runs are recorded as unsupported.
    pub unreadable: BTreeSet<String>,
    /// The records of the plan, if [`Batch::keep_records`] asked for them.
    records: Vec<Record>,
}

impl Finished {
    /// Takes the kept records, ready for a report.
    pub fn take_archive(&mut self, plan: &Plan) -> Archive {
        Archive::of(plan.manifest(), std::mem::take(&mut self.records))
    }
}

/// The runs of a plan, and how to make them.
///
/// Each run is made by a worker: this same executable, started with the one argument `worker`,
/// upon which it must call [`serve`](crate::serve).
#[derive(Debug)]
pub struct Batch<'a> {
    /// What to run.
    pub plan: &'a Plan,
    /// Where records are saved, and looked for first.
    pub store: Option<&'a Store>,
    /// The part of the plan to run.
    pub shard: Shard,
    /// Saved runs to make again.
    pub redo: &'a [Redo],
    /// How many runs at once; all cores if `None`.
    pub jobs: Option<NonZeroUsize>,
    /// Whether the records are also kept in memory.
    pub keep_records: bool,
}

/// What the store says of a batch.
struct Survey<'a> {
    pending: Vec<&'a Run>,
    finished: Finished,
    notices: Vec<String>,
}

impl<'a> Batch<'a> {
    /// The whole plan on all cores.
    pub fn new(plan: &'a Plan, store: Option<&'a Store>) -> Self {
        Self { plan, store, shard: Shard::WHOLE, redo: &[], jobs: None, keep_records: false }
    }

    /// The runs that [`Batch::run`] would make. Nothing is written.
    pub fn pending(&self) -> Result<Vec<&'a Run>, Error> {
        Ok(self.survey(&system::provenance()?)?.pending)
    }

    /// Makes the runs that have no record, until all are made or `stop` is set.
    pub fn run(&self, stop: &AtomicBool, tell: impl Fn(Event) + Sync) -> Result<Finished, Error> {
        let provenance = system::provenance()?;
        let _turn = self.store.map(|store| self.take_turn(store, stop, &tell)).transpose()?;
        let Survey { pending, finished, notices } = self.survey(&provenance)?;
        notices.iter().for_each(|notice| tell(Event::Notice(notice)));
        tell(Event::Started { pending: pending.len() });

        let crew = Crew {
            batch: self,
            executable: &system::executable()?,
            provenance,
            queue: Queue::new(&pending),
            finished: Mutex::new(finished),
            stop,
        };
        let cores = self.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        thread::scope(|scope| {
            let work = || crew.work(&tell).inspect_err(|_| stop.store(true, Relaxed));
            let threads: Vec<_> =
                (0..cores.min(pending.len())).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
        })?;
        self.store.map_or(Ok(()), Store::sync)?;
        let finished = crew.finished.into_inner().expect("no thread panics");
        let missing = pending.len() - finished.made.values().sum::<usize>();
        Ok(Finished { missing, was_stopped: stop.load(Relaxed), ..finished })
    }

    /// Waits for any batch that is making the same runs, and declares the current instances.
    fn take_turn(
        &self,
        store: &Store,
        stop: &AtomicBool,
        tell: &impl Fn(Event),
    ) -> Result<Option<File>, Error> {
        let key = self.plan.experiment.key();
        let name = format!("{key}-{}", self.shard);
        let mut lock = store.try_lock(&name)?;
        if lock.is_none() {
            tell(Event::Notice("Another batch is making these runs; waiting for it to end."));
        }
        while lock.is_none() && !stop.load(Relaxed) {
            thread::sleep(TICK);
            lock = store.try_lock(&name)?;
        }
        store.save_manifest(&key, &self.plan.manifest())?;
        Ok(lock)
    }

    fn survey(&self, provenance: &Provenance) -> Result<Survey<'a>, Error> {
        let runs: Vec<_> = self.plan.runs.iter().filter(|run| self.shard.holds(run)).collect();
        // For each run: when its latest record ended, whether it crashed, whether another build ran.
        let mut latest: HashMap<&str, Option<(u64, bool, bool)>> =
            runs.iter().map(|run| (&*run.id, None)).collect();
        let mut finished = Finished::default();
        let visit = |record: Record| {
            if let Some(latest) = latest.get_mut(&*record.id) {
                let crashed = record.measures.outcome == Outcome::Crash;
                let foreign = record.provenance.build != provenance.build;
                *latest = (*latest).max(Some((record.ended, crashed, foreign)));
                finished.records.extend(self.keep_records.then_some(record));
            }
        };
        let mut notices = self.store.map_or(Ok(Vec::new()), |store| store.read(visit))?;

        let (mut pending, mut foreign_kept) = (Vec::new(), 0);
        for run in runs {
            match latest[&*run.id] {
                None => pending.push(run),
                Some((_, true, _)) if self.redo.contains(&Redo::Crashes) => pending.push(run),
                Some((_, _, true)) if self.redo.contains(&Redo::OtherBuilds) => pending.push(run),
                Some((_, _, foreign)) => {
                    finished.reused += 1;
                    foreign_kept += usize::from(foreign);
                }
            }
        }
        if foreign_kept > 0 {
            notices.push(format!(
                "Saved runs that another build of relsieve made: {foreign_kept}. \
                 `run --redo other-builds` makes them again."
            ));
        }
        Ok(Survey { pending, finished, notices })
    }
}

/// Deals out runs so that a worker stays with the instance that it has read. Once every instance
/// is begun, idle workers join the unfinished ones.
struct Queue<'a> {
    instances: Vec<(&'a [&'a Run], AtomicUsize)>,
    begun: AtomicUsize,
}

impl<'a> Queue<'a> {
    fn new(runs: &'a [&'a Run]) -> Self {
        let instances = runs.chunk_by(|a, b| a.instance == b.instance);
        let instances = instances.map(|runs| (runs, AtomicUsize::new(0))).collect();
        Self { instances, begun: AtomicUsize::new(0) }
    }

    /// One worker's share.
    fn share(&self) -> impl Iterator<Item = &'a Run> {
        let fresh = std::iter::from_fn(|| self.instances.get(self.begun.fetch_add(1, Relaxed)));
        fresh.chain(&self.instances).flat_map(|(runs, taken)| {
            std::iter::from_fn(|| runs.get(taken.fetch_add(1, Relaxed)).copied())
        })
    }
}

/// What the threads of a batch share. Each thread tends one worker.
struct Crew<'a> {
    batch: &'a Batch<'a>,
    executable: &'a Path,
    provenance: Provenance,
    queue: Queue<'a>,
    finished: Mutex<Finished>,
    stop: &'a AtomicBool,
}

impl Crew<'_> {
    fn work(&self, tell: &impl Fn(Event)) -> Result<(), Error> {
        let mut idle: Option<Process> = None;
        for run in self.queue.share().take_while(|_| !self.stop.load(Relaxed)) {
            let job = self.job(run);
            // An outside solver must not inherit the memory limit of an earlier run.
            let mut process = match idle.take().filter(|_| job.setup.command.is_none()) {
                Some(process) => process,
                None => Process::start(self.executable).map_err(Error::at(self.executable))?,
            };
            let Some(reply) = process.run(&job, self.stop) else { break };
            let was_upset = process.spent;
            idle = (!process.spent).then_some(process);
            let measures = self.accept(reply);
            // A scheduler that pre-empts a job signals all of its processes, in no fixed order.
            if was_upset && measures.as_ref().is_some_and(|m| !m.outcome.is_finished()) {
                thread::sleep(2 * TICK);
                if self.stop.load(Relaxed) {
                    break;
                }
            }
            measures.map_or(Ok(()), |measures| self.save(run, job, measures))?;
            tell(Event::Ran);
        }
        Ok(())
    }

    fn job(&self, run: &Run) -> Job {
        let Plan { experiment, subjects, .. } = self.batch.plan;
        Job {
            instance: experiment.members[run.instance].instance.clone(),
            content: subjects[run.instance].content.clone(),
            setup: experiment.setups[run.setup].clone(),
            seed: run.seed,
            folder: experiment.folder().to_owned(),
        }
    }

    fn accept(&self, reply: Reply) -> Option<Measures> {
        match reply {
            Reply::Partial(measures) | Reply::Done(measures) => Some(measures),
            Reply::Rejected(rejection) => {
                let finished = &mut *self.finished.lock().expect("no thread panics");
                let Finished { unreadable, rejections, .. } = finished;
                let causes = if rejection.unsupported { unreadable } else { rejections };
                causes.insert(rejection.cause.clone());
                rejection.measures()
            }
        }
    }

    fn save(&self, run: &Run, job: Job, measures: Measures) -> Result<(), Error> {
        let record = Record {
            format: FORMAT,
            id: run.id.clone(),
            subject: self.batch.plan.subjects[run.instance].clone(),
            setup: job.setup,
            seed: run.seed,
            measures,
            provenance: self.provenance.clone(),
            ended: system::now(),
        };
        self.batch.store.map_or(Ok(()), |store| store.append(&record))?;
        let mut finished = self.finished.lock().expect("no thread panics");
        *finished.made.entry(record.measures.outcome.to_string()).or_default() += 1;
        finished.records.extend(self.batch.keep_records.then_some(record));
        Ok(())
    }
}
