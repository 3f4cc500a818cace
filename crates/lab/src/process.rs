//! The batch's side of a worker: starting it, hearing from it, and judging its death.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::engine::COUNTING_TIME;
use crate::record::json_line;
use crate::worker::{Job, Reply};
use crate::{Measures, Outcome, outside, system};

/// How long past its limit a run may take to stop by itself.
const GRACE: Duration = Duration::from_millis(500);
/// How often a wait looks whether the batch was stopped.
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// A worker process, which is ended when this is dropped.
pub(crate) struct Process {
    child: Child,
    channel: BufReader<UnixStream>,
    /// Whether it must not be given another run.
    pub spent: bool,
}

enum Heard {
    Line(Vec<u8>),
    Nothing,
    Death,
    Stop,
}

impl Process {
    /// Starts a worker. It ends when the calling thread does.
    pub fn start(executable: &Path) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(TICK))?;
        let child = Command::new(executable)
            .arg0("relsieve")
            .arg("worker")
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(Stdio::piped())
            .env("RUST_BACKTRACE", "0")
            // Ctrl-C and Ctrl-Z are for the batch: they must not become outcomes of runs.
            .process_group(0)
            .spawn()?;
        Ok(Self { child, channel: BufReader::new(ours), spent: false })
    }

    /// Makes one run, and returns its last reply, or `None` if the batch was stopped first.
    pub fn run(&mut self, job: &Job, stop: &AtomicBool) -> Option<Reply> {
        let started = Instant::now();
        let is_outside = job.setup.command.is_some();
        let slack = if is_outside { outside::SLACK } else { Duration::ZERO };
        let limit = started + job.setup.limits.time() + slack + GRACE;
        // A worker that has died fails the write, and the read below finds that out.
        drop(self.channel.get_mut().write_all(&json_line(job)));
        self.spent = true;

        let mut known: Option<Measures> = None;
        let (outcome, detail) = loop {
            // Past the root, the time spent on counting tuples is not the run's.
            let counting = if known.is_some() { 2 * COUNTING_TIME } else { Duration::ZERO };
            match self.listen(limit + counting, stop) {
                Heard::Line(line) => match serde_json::from_slice(&line) {
                    Ok(Reply::Partial(measures)) => known = Some(measures),
                    Ok(last) => {
                        self.spent = is_outside;
                        return Some(last);
                    }
                    // The greeting, or what a level under development prints.
                    Err(_) => {}
                },
                Heard::Nothing => break (Outcome::Timeout, None),
                Heard::Death => break self.cause_of_death(),
                Heard::Stop => return None,
            }
        };
        let known = known.unwrap_or_default();
        if known.outcome.is_finished() {
            return Some(Reply::Done(known));
        }
        let seconds = started.elapsed().as_secs_f64().min(job.setup.limits.timeout);
        Some(Reply::Done(Measures { outcome, detail, seconds, ..known }))
    }

    fn listen(&mut self, deadline: Instant, stop: &AtomicBool) -> Heard {
        let mut line = Vec::new();
        loop {
            let late = Instant::now() >= deadline;
            match self.channel.read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => return Heard::Line(line),
                Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                _ => return Heard::Death,
            }
            if stop.load(Ordering::Relaxed) {
                return Heard::Stop;
            }
            if late {
                return Heard::Nothing;
            }
        }
    }

    fn cause_of_death(&mut self) -> (Outcome, Option<String>) {
        let mut said = Vec::new();
        if let Some(mut stderr) = self.child.stderr.take() {
            drop(stderr.read_to_end(&mut said));
        }
        let said = String::from_utf8_lossy(&said);
        let said = said.lines().filter(|line| !line.starts_with("note:")).collect::<Vec<_>>();
        let said = said.join(" ");
        // A Rust program that cannot allocate says so and aborts.
        if said.contains("memory allocation of") {
            return (Outcome::Memout, None);
        }
        let status = self.child.wait().map_or_else(|error| error.to_string(), describe);
        (Outcome::Crash, Some(format!("{status} {}", said.trim()).trim_end().to_owned()))
    }
}

/// How a process ended, for the detail of a crash.
pub(crate) fn describe(status: ExitStatus) -> String {
    match status.signal() {
        Some(libc::SIGKILL) => "killed by SIGKILL, perhaps for lack of memory.".into(),
        _ => format!("ended with {status}."),
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let id = self.child.id() as i32;
        let asked = Instant::now();
        // SIGTERM lets a worker end its outside solver first.
        if matches!(self.child.try_wait(), Ok(None)) {
            system::signal(id, libc::SIGTERM);
        }
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
            thread::sleep(Duration::from_micros(200));
        }
        // Its group holds what a worker that was killed has left behind.
        system::signal(-id, libc::SIGKILL);
        drop(self.child.wait());
    }
}
