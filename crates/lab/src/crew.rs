//! The threads of a running batch, each of which tends one worker.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::thread;

use crate::process::{Heard, Process, TICK};
use crate::protocol::{Job, Overrun, Rejection, Reply, Task, Timed};
use crate::{
    Archive, Error, FORMAT, Measures, Outcome, Plan, Provenance, Record, Run, Store, Timing, system,
};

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
    /// The records of the plan, if the batch was asked to keep them.
    pub(crate) records: Vec<Record>,
}

impl Finished {
    /// Takes the kept records, ready for a report.
    pub fn take_archive(&mut self, plan: &Plan) -> Archive {
        Archive::of(plan.manifest(Path::new(".")), std::mem::take(&mut self.records))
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

/// The runs on one instance with one seed. The short ones wait to be timed side by side.
#[derive(Default)]
struct Heat<'a> {
    to_come: usize,
    short: Vec<(&'a Run, Measures)>,
}

/// What came of handing a run to a worker.
#[expect(clippy::large_enum_variant, reason = "it is returned and matched at once")]
enum Attempt {
    Made(Measures),
    Rejected(Rejection),
    Stopped,
}

/// What the threads share.
pub(crate) struct Crew<'a> {
    plan: &'a Plan,
    store: Option<&'a Store>,
    keep_records: bool,
    executable: PathBuf,
    provenance: Provenance,
    queue: Queue<'a>,
    heats: Mutex<HashMap<usize, Heat<'a>>>,
    /// Workers' notices, each of which is passed on once.
    notices: Mutex<HashSet<String>>,
    finished: Mutex<Finished>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no thread panics")
}

impl<'a> Crew<'a> {
    pub fn new(
        plan: &'a Plan,
        pending: &'a [&'a Run],
        store: Option<&'a Store>,
        keep_records: bool,
        provenance: Provenance,
        finished: Finished,
    ) -> Result<Self, Error> {
        let mut heats: HashMap<usize, Heat> = HashMap::new();
        pending.iter().for_each(|run| heats.entry(run.heat).or_default().to_come += 1);
        Ok(Self {
            plan,
            store,
            keep_records,
            executable: system::executable()?,
            provenance,
            queue: Queue::new(pending),
            heats: Mutex::new(heats),
            notices: Mutex::default(),
            finished: Mutex::new(finished),
        })
    }

    /// Makes runs until none is left, or `stop` is set.
    pub fn work(&self, stop: &AtomicBool, tell: &impl Fn(Event)) -> Result<(), Error> {
        let mut idle = None;
        for run in self.queue.share().take_while(|_| !stop.load(Relaxed)) {
            let mut short = None;
            match self.make(run, &mut idle, stop, tell)? {
                Attempt::Made(measures) if self.needs_repeats(run, &measures) => {
                    short = Some((run, measures));
                }
                Attempt::Made(measures) => self.save(run, measures)?,
                Attempt::Rejected(rejection) => self.reject(run, rejection)?,
                Attempt::Stopped => break,
            }
            let complete = {
                let mut heats = lock(&self.heats);
                let heat = heats.get_mut(&run.heat).expect("each pending run is in a heat");
                heat.short.extend(short);
                heat.to_come -= 1;
                if heat.to_come == 0 { heats.remove(&run.heat) } else { None }
            };
            if let Some(heat) = complete.filter(|heat| !heat.short.is_empty()) {
                self.time(heat.short, &mut idle, stop)?;
            }
            tell(Event::Ran);
        }
        Ok(())
    }

    /// What the batch has done. Short runs that a stop has left untimed are not saved, so they
    /// will be made again, but a table of what there is can show them.
    pub fn finish(&self) -> Finished {
        let mut finished = std::mem::take(&mut *lock(&self.finished));
        let untimed = std::mem::take(&mut *lock(&self.heats)).into_values().flat_map(|h| h.short);
        let untimed = untimed.filter(|_| self.keep_records);
        finished.records.extend(untimed.map(|(run, measures)| self.record(run, measures)));
        finished
    }

    fn needs_repeats(&self, run: &Run, measures: &Measures) -> bool {
        let experiment = &self.plan.experiment;
        experiment.repeats > 0
            && experiment.setups[run.setup].command.is_none()
            && measures.outcome.is_finished()
            && measures.seconds < Timing::SHORT
    }

    /// Gives a task on `run`'s instance to the worker that is `idle`, or else to a new one.
    fn assign(&self, run: &Run, task: Task, idle: Option<Process>) -> Result<Process, Error> {
        let is_outside = matches!(&task, Task::Run(setup) if setup.command.is_some());
        let start = || Process::start(&self.executable, is_outside);
        let mut process = idle.map_or_else(start, Ok).map_err(Error::at(&self.executable))?;
        let Plan { experiment, subjects, .. } = self.plan;
        process.send(&Job {
            instance: experiment.members[run.instance].instance.clone(),
            content: subjects[run.instance].content.clone(),
            seed: run.seed,
            folder: experiment.origin.folder().to_owned(),
            task,
        });
        Ok(process)
    }

    fn make(
        &self,
        run: &Run,
        idle: &mut Option<Process>,
        stop: &AtomicBool,
        tell: &impl Fn(Event),
    ) -> Result<Attempt, Error> {
        let setup = &self.plan.experiment.setups[run.setup];
        // An outside solver has a worker to itself, so as to inherit no limit and no setting.
        let is_ours = setup.command.is_none();
        let mut process = self.assign(run, Task::Run(setup.clone()), idle.take_if(|_| is_ours))?;
        let mut known = Measures::default();
        let (outcome, detail) = loop {
            let attempt = match process.listen(stop) {
                Heard::Reply(Reply::Notice(notice)) => {
                    if lock(&self.notices).insert(notice.clone()) {
                        tell(Event::Notice(&notice));
                    }
                    continue;
                }
                Heard::Reply(Reply::Partial(measures)) => {
                    known = measures;
                    continue;
                }
                Heard::Reply(Reply::Done(measures)) if !is_ours => {
                    known = measures;
                    break (known.outcome, known.detail.clone());
                }
                Heard::Reply(Reply::Done(measures)) => Attempt::Made(measures),
                Heard::Reply(Reply::Rejected(rejection)) => Attempt::Rejected(rejection),
                Heard::Reply(Reply::Overran(overrun)) => {
                    if overrun == Overrun::Cpu && !known.outcome.is_finished() {
                        known.seconds = setup.limits.timeout - known.read_seconds;
                    }
                    break (Outcome::Timeout, overrun.detail());
                }
                Heard::Reply(Reply::Timed(_)) => unreachable!("the task is a run"),
                Heard::Death(outcome, detail) => break (outcome, detail),
                Heard::Stop => Attempt::Stopped,
            };
            if is_ours {
                *idle = Some(process);
            }
            return Ok(attempt);
        };
        // What died after the answer was only the count of tuples.
        if known.outcome.is_finished() {
            return Ok(Attempt::Made(known));
        }
        // A scheduler that pre-empts a job signals all of its processes, in no fixed order.
        thread::sleep(2 * TICK);
        let made = Attempt::Made(Measures { outcome, detail, ..known });
        Ok(if stop.load(Relaxed) { Attempt::Stopped } else { made })
    }

    /// Has the short runs of a heat repeated, and saves them.
    fn time(
        &self,
        mut short: Vec<(&'a Run, Measures)>,
        idle: &mut Option<Process>,
        stop: &AtomicBool,
    ) -> Result<(), Error> {
        // In this order, nothing that the worker does depends on the order of the columns.
        short.sort_by(|a, b| a.0.id.cmp(&b.0.id));
        let experiment = &self.plan.experiment;
        let runs =
            short.iter().map(|(run, made)| (experiment.setups[run.setup].clone(), made.seconds));
        let task = Task::Time(runs.collect(), experiment.repeats);
        let mut process = self.assign(short[0].0, task, idle.take())?;
        let times = loop {
            match process.listen(stop) {
                Heard::Reply(Reply::Timed(times)) => {
                    *idle = Some(process);
                    break times;
                }
                Heard::Reply(Reply::Notice(_)) => {}
                // Each run keeps its one timing, which reports trust less.
                _ => {
                    thread::sleep(2 * TICK);
                    if stop.load(Relaxed) {
                        lock(&self.heats).insert(short[0].0.heat, Heat { to_come: 0, short });
                        return Ok(());
                    }
                    break Vec::new();
                }
            }
        };
        let mut times = times.into_iter();
        for (run, mut measures) in short {
            if let Some(Timed { seconds, root_seconds, timing }) = times.next().flatten() {
                (measures.seconds, measures.timing) = (seconds, Some(timing));
                measures.root.iter_mut().for_each(|root| root.seconds = root_seconds);
            }
            self.save(run, measures)?;
        }
        Ok(())
    }

    fn reject(&self, run: &Run, rejection: Rejection) -> Result<(), Error> {
        rejection.measures().map_or(Ok(()), |measures| self.save(run, measures))?;
        let Finished { unreadable, rejections, .. } = &mut *lock(&self.finished);
        if rejection.unsupported { unreadable } else { rejections }.insert(rejection.cause);
        Ok(())
    }

    fn record(&self, run: &Run, measures: Measures) -> Record {
        Record {
            format: FORMAT,
            id: run.id.clone(),
            subject: self.plan.subjects[run.instance].clone(),
            setup: self.plan.experiment.setups[run.setup].clone(),
            seed: run.seed,
            measures,
            provenance: self.provenance.clone(),
            ended: system::now(),
        }
    }

    fn save(&self, run: &Run, measures: Measures) -> Result<(), Error> {
        let record = self.record(run, measures);
        self.store.map_or(Ok(()), |store| store.append(&record))?;
        let mut finished = lock(&self.finished);
        *finished.made.entry(record.measures.outcome.to_string()).or_default() += 1;
        finished.records.extend(self.keep_records.then_some(record));
        Ok(())
    }
}
