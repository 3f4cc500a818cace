//! One run of an outside solver that speaks the XCSP competition's protocol.

mod handout;
mod solution;
mod transcript;

use std::io::{self, Read};
use std::path::{Path, absolute};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGTERM;

use self::handout::Handout;
use self::transcript::Transcript;
use super::sleep::Sleep;
use crate::protocol::{Job, Overrun, Rejection};
use crate::system::{self, Tree};
use crate::{Limits, Measures, Outcome, program};

/// As in the competitions, SIGKILL follows SIGTERM after a second.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// How often the solver's time and memory are measured.
const WEIGHING: Duration = Duration::from_millis(100);
/// A solver that is told its limit may give up at this share of it, and still have timed out.
const NEARLY: f64 = 0.9;

/// How a solver ended.
enum Ending {
    Exit(ExitStatus),
    Overran(Overrun),
    Memout,
}

/// Runs `command` on the job's instance, in a worker that has had no other child.
pub fn run(
    job: &Job,
    command: &[String],
    limits: &Limits,
    abandoned: &Arc<AtomicBool>,
) -> Result<Measures, Rejection> {
    signal_hook::flag::register(SIGTERM, abandoned.clone()).map_err(Rejection::new)?;
    let handout = Handout::of(&job.instance)?;
    let mut tree = Tree::new().map_err(Rejection::new)?;
    let unusable = |error| Rejection::new(format!("cannot run `{}`: {error}", command[0]));
    let mut child = start(job, command, limits, handout.path()).map_err(unusable)?;
    let started = Instant::now();
    let streams: [Box<dyn Read + Send>; 2] = [
        Box::new(child.stdout.take().expect("it is piped")),
        Box::new(child.stderr.take().expect("it is piped")),
    ];
    let readers = streams.map(|stream| thread::spawn(|| Transcript::read(stream)));
    let ending = supervise(&mut child, &mut tree, limits, abandoned);
    let elapsed = started.elapsed().as_secs_f64();
    tree.kill();
    let [said, complained] = readers.map(|reader| reader.join().unwrap_or_default());
    let seconds = tree.cpu_seconds();

    let (outcome, detail) = match (ending, said.status.as_deref()) {
        (Err(error), _) => (Outcome::Crash, Some(error.to_string())),
        (Ok(Ending::Memout), _) => (Outcome::Memout, None),
        (Ok(Ending::Overran(overrun)), _) => (Outcome::Timeout, overrun.detail()),
        _ if seconds > limits.timeout => (Outcome::Timeout, None),
        (_, Some("SATISFIABLE")) => solution::judge(&handout, &said.values),
        (_, Some("UNSATISFIABLE")) => (Outcome::Unsat, None),
        (_, Some("UNSUPPORTED")) => (Outcome::Unsupported, None),
        (_, Some("UNKNOWN")) if seconds.max(elapsed) >= NEARLY * limits.timeout => {
            (Outcome::Timeout, None)
        }
        (Ok(Ending::Exit(exit)), status) => {
            let answer = status.map_or("gave no status".into(), |s| format!("said `s {s}`"));
            let words = complained.last_words().or(said.last_words()).unwrap_or_default();
            let detail = format!("{answer}, and {} {words}", system::describe(exit));
            (Outcome::Crash, Some(detail.trim_end().to_owned()))
        }
    };
    Ok(Measures {
        outcome,
        detail,
        solutions: u64::from(outcome == Outcome::Sat),
        decisions: said.decisions,
        failures: said.failures,
        seconds,
        ..Measures::default()
    })
}

fn start(job: &Job, command: &[String], limits: &Limits, instance: &Path) -> io::Result<Child> {
    let instance = absolute(instance)?;
    let fill = |argument: &String| {
        argument
            .replace("{timeout}", &limits.timeout.to_string())
            .replace("{memory}", &limits.memory.to_string())
            .replace("{seed}", &job.seed.to_string())
            // Last, so that a file's name is never taken for a placeholder.
            .replace("{instance}", &instance.to_string_lossy())
    };
    let program = program::locate(&command[0], &job.folder);
    let mut solver = Command::new(program.ok_or(io::Error::other("there is no such program"))?);
    solver.args(command[1..].iter().map(fill)).current_dir(&job.folder);
    if !command.iter().any(|argument| argument.contains("{instance}")) {
        solver.arg(&instance);
    }
    system::tie_to_worker(&mut solver);
    solver.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

/// Waits until the solver ends, or passes a limit and has had its last words.
fn supervise(
    child: &mut Child,
    tree: &mut Tree,
    limits: &Limits,
    abandoned: &AtomicBool,
) -> io::Result<Ending> {
    let started = Instant::now();
    let (mut weighed, mut sleep) = (started, Sleep::new(limits.timeout));
    let mut warned: Option<(Overrun, Instant)> = None;
    loop {
        let exit = child.try_wait()?;
        if abandoned.load(Ordering::Relaxed) {
            return Err(io::Error::other("its worker was told to end"));
        }
        match (warned, exit) {
            (Some((overrun, at)), _) if exit.is_some() || at.elapsed() >= LAST_WORDS => {
                return Ok(Ending::Overran(overrun));
            }
            (None, Some(exit)) => return Ok(Ending::Exit(exit)),
            (None, None) if weighed.elapsed() >= WEIGHING => {
                weighed = Instant::now();
                tree.refresh();
                if tree.resident_bytes() > limits.bytes() {
                    return Ok(Ending::Memout);
                }
                let seconds = tree.cpu_seconds();
                if tree.is_suspended() {
                    sleep = Sleep::new(limits.timeout);
                }
                let overrun = (seconds >= limits.timeout).then_some(Overrun::Cpu);
                let overrun = overrun.or(sleep.is_too_long(seconds).then_some(Overrun::Sleep));
                warned =
                    overrun.inspect(|_| tree.ask_to_end()).map(|cause| (cause, Instant::now()));
            }
            _ => {}
        }
        thread::sleep((started.elapsed() / 10).min(Duration::from_millis(10)));
    }
}
