use std::collections::HashMap;
use std::fs::File;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use crate::crew::Crew;
use crate::process::TICK;
use crate::{Error, Event, Finished, Outcome, Plan, Provenance, Record, Run, Shard, Store, system};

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

        let Self { plan, store, keep_records, .. } = *self;
        let crew = Crew::new(plan, &pending, store, keep_records, provenance, finished)?;
        let cores = self.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        thread::scope(|scope| {
            let work = || crew.work(stop, &tell).inspect_err(|_| stop.store(true, Relaxed));
            let threads: Vec<_> =
                (0..cores.min(pending.len())).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
        })?;
        self.store.map_or(Ok(()), Store::sync)?;
        let finished = crew.finish();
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
        store.make_folder()?;
        let manifest = self.plan.manifest(store.folder());
        let name = format!("{}-{}", manifest.key, self.shard);
        let mut lock = store.try_lock(&name)?;
        if lock.is_none() {
            tell(Event::Notice("Another batch is making these runs; waiting for it to end."));
        }
        while lock.is_none() && !stop.load(Relaxed) {
            thread::sleep(TICK);
            lock = store.try_lock(&name)?;
        }
        store.save_manifest(manifest)?;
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
                "Saved runs that another build of relsieve made: {foreign_kept}. Their times are \
                 not compared with this build's; `--redo other-builds` makes them again."
            ));
        }
        Ok(Survey { pending, finished, notices })
    }
}
