//! The batch's side of a worker: starting it, hearing from it, and judging its death.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::encode::json_line;
use crate::protocol::{Job, Reply};
use crate::{Outcome, system};

/// How long a worker may take to end by itself, and so to end its outside solver first.
const GRACE: Duration = Duration::from_secs(2);
/// How often a wait looks whether the batch was stopped.
pub(crate) const TICK: Duration = Duration::from_millis(50);
/// How many of the lines that a worker printed go into the detail of its crash.
const LAST_LINES: usize = 4;

/// Settings of glibc's allocator. Left alone, it raises its thresholds to these values once a run
/// has freed a large block, so a run's page faults would depend on the runs before it. A second
/// arena would take 64 MiB of the memory limit.
const ALLOCATOR: [(&str, &str); 3] = [
    ("MALLOC_MMAP_THRESHOLD_", "33554432"),
    ("MALLOC_TRIM_THRESHOLD_", "67108864"),
    ("MALLOC_ARENA_MAX", "1"),
];

/// A worker process, which is ended when this is dropped.
pub(crate) struct Process {
    child: Child,
    lines: Receiver<Vec<u8>>,
}

#[expect(clippy::large_enum_variant, reason = "it is returned and matched at once")]
pub(crate) enum Heard {
    Reply(Reply),
    /// The worker has died, with this outcome and detail for its run.
    Death(Outcome, Option<String>),
    /// The batch was stopped first.
    Stop,
}

impl Process {
    /// Starts a worker for relsieve's own runs, or for one run of an outside solver.
    pub fn start(executable: &Path, is_outside: bool) -> io::Result<Self> {
        let (output, theirs) = io::pipe()?;
        let mut command = Command::new(executable);
        command.arg("worker").stdin(Stdio::piped()).stdout(theirs.try_clone()?).stderr(theirs);
        if !is_outside {
            command.envs(ALLOCATOR).env("RUST_BACKTRACE", "0");
        }
        system::set_apart(&mut command);
        let child = command.spawn()?;
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(output).split(b'\n').map_while(Result::ok);
        thread::spawn(move || output.filter(|l| !l.is_empty()).try_for_each(|l| sender.send(l)));
        Ok(Self { child, lines })
    }

    pub fn send(&mut self, job: &Job) {
        // A worker that has died fails the write, and the next `listen` finds that out.
        drop(self.child.stdin.as_mut().map(|input| input.write_all(&json_line(job))));
    }

    /// Waits for the next reply. The worker keeps the time, so a suspended one is not late.
    pub fn listen(&mut self, stop: &AtomicBool) -> Heard {
        let mut printed = VecDeque::new();
        loop {
            match self.lines.recv_timeout(TICK) {
                Ok(line) => match serde_json::from_slice(&line) {
                    Ok(reply) => return Heard::Reply(reply),
                    // A panic, or what a level under development prints.
                    Err(_) if line.starts_with(b"note:") => {}
                    Err(_) => printed.push_back(String::from_utf8_lossy(&line).into_owned()),
                },
                Err(RecvTimeoutError::Disconnected) => return self.death(printed.into()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            printed.drain(..printed.len().saturating_sub(LAST_LINES));
            if stop.load(Ordering::Relaxed) {
                return Heard::Stop;
            }
        }
    }

    fn death(&mut self, printed: Vec<String>) -> Heard {
        let printed = printed.join(" ");
        // A Rust program that cannot allocate says so and aborts.
        if printed.contains("memory allocation of") {
            return Heard::Death(Outcome::Memout, None);
        }
        let status = self.child.wait().map_or_else(|error| error.to_string(), system::describe);
        Heard::Death(Outcome::Crash, Some(format!("{status} {printed}").trim_end().to_owned()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A worker ends with its input, which also happens when the batch is killed.
        drop(self.child.stdin.take());
        let asked = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
            thread::sleep(Duration::from_micros(200));
        }
        system::kill_group(&mut self.child);
        drop(self.child.wait());
    }
}
