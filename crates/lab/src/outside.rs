//! One run of an outside solver that speaks the XCSP competition's protocol.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::process::{CommandExt, parent_id};
use std::path::{Path, absolute};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::process::describe;
use crate::worker::{Job, Rejection};
use crate::{Limits, Measures, Outcome, system};

/// As in the competitions, SIGKILL follows SIGTERM after a second.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// Time that the worker needs beyond the solver's limit, most of it to write the instance.
pub(crate) const SLACK: Duration = Duration::from_secs(60);
/// How often the solver's memory is measured, which takes a pass over all processes.
const WEIGHING: Duration = Duration::from_millis(100);

/// What a solver printed.
#[derive(Debug, Default, PartialEq)]
struct Transcript {
    status: Option<String>,
    decisions: Option<u64>,
    failures: Option<u64>,
    last_line: String,
}

/// Runs `command` on the job's instance. The worker must have no other children.
pub(crate) fn run(job: &Job, command: &[String]) -> Result<Measures, Rejection> {
    let told_to_end = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(libc::SIGTERM, told_to_end.clone()).map_err(Rejection::new)?;
    let batch = parent_id();
    let abandoned = || told_to_end.load(Ordering::Relaxed) || parent_id() != batch;

    // This fails for a file that was edited since the batch began.
    job.instance.hash()?;
    let exported;
    let path = match job.instance.xcsp_path() {
        Some(path) => path,
        None => {
            exported = export(job)?;
            exported.path()
        }
    };
    let spent = system::children_cpu_seconds();
    let unusable = |error| Rejection::new(format!("cannot run `{}`: {error}", command[0]));
    let mut child = start(job, command, path).map_err(unusable)?;
    let [stdout, stderr]: [Box<dyn Read + Send>; 2] = [
        Box::new(child.stdout.take().expect("it is piped")),
        Box::new(child.stderr.take().expect("it is piped")),
    ];
    let readers = [stdout, stderr].map(|stream| thread::spawn(|| Transcript::read(stream)));
    let ending = supervise(&mut child, &job.setup.limits, abandoned);
    drop(child.kill());
    system::kill_descendants();
    let [said, complained] = readers.map(|reader| reader.join().unwrap_or_default());

    let (outcome, detail) = match (ending, said.status.as_deref()) {
        (Err(outcome), _) => (outcome, None),
        (Ok(_), Some("SATISFIABLE")) => (Outcome::Sat, None),
        (Ok(_), Some("UNSATISFIABLE")) => (Outcome::Unsat, None),
        (Ok(_), Some("UNSUPPORTED")) => (Outcome::Unsupported, None),
        (Ok(_), Some("UNKNOWN")) => (Outcome::Timeout, None),
        (Ok(status), _) => {
            let detail =
                format!("gave no status, and {} {}", describe(status), complained.last_line);
            (Outcome::Crash, Some(detail.trim_end().to_owned()))
        }
    };
    Ok(Measures {
        outcome,
        detail,
        solutions: u64::from(outcome == Outcome::Sat),
        decisions: said.decisions,
        failures: said.failures,
        seconds: system::children_cpu_seconds() - spent,
        ..Measures::default()
    })
}

fn export(job: &Job) -> Result<NamedTempFile, Rejection> {
    let model = job.instance.model()?;
    let file = NamedTempFile::with_suffix(".xml").map_err(Rejection::new)?;
    let mut writer = BufWriter::new(file.as_file());
    relsieve_xcsp::write(&model, &mut writer).map_err(Rejection::new)?;
    writer.flush().map_err(Rejection::new)?;
    drop(writer);
    Ok(file)
}

fn start(job: &Job, command: &[String], instance: &Path) -> io::Result<Child> {
    let instance = absolute(instance)?;
    let Limits { timeout, memory } = job.setup.limits;
    let fill = |argument: &String| {
        argument
            .replace("{timeout}", &timeout.to_string())
            .replace("{memory}", &memory.to_string())
            .replace("{seed}", &job.seed.to_string())
            // Last, so that a file's name is never taken for a placeholder.
            .replace("{instance}", &instance.to_string_lossy())
    };
    let program = &command[0];
    let mut solver =
        Command::new(if program.contains('/') { job.folder.join(program) } else { program.into() });
    solver.args(command[1..].iter().map(fill)).current_dir(&job.folder);
    if !command.iter().any(|argument| argument.contains("{instance}")) {
        solver.arg(&instance);
    }
    // SAFETY: the function makes one system call, and touches no memory.
    unsafe { solver.pre_exec(system::die_with_parent) };
    solver.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

/// Waits for the solver to end by itself, or returns the outcome that cut it short.
fn supervise(
    child: &mut Child,
    limits: &Limits,
    abandoned: impl Fn() -> bool,
) -> Result<ExitStatus, Outcome> {
    let started = Instant::now();
    let (mut weighed, mut warned) = (started, false);
    loop {
        let ended = child.try_wait().map_err(|_| Outcome::Crash)?;
        if abandoned() {
            return Err(Outcome::Crash);
        }
        if let Some(status) = ended {
            return if warned { Err(Outcome::Timeout) } else { Ok(status) };
        }
        if started.elapsed() >= limits.time() + LAST_WORDS {
            return Err(Outcome::Timeout);
        }
        if started.elapsed() >= limits.time() && !warned {
            warned = true;
            let id = child.id() as i32;
            let others = system::descendants().into_iter().map(|p| p.id).filter(|&p| p != id);
            others.chain([id]).for_each(|process| system::signal(process, libc::SIGTERM));
        }
        if weighed.elapsed() >= WEIGHING && !warned {
            weighed = Instant::now();
            if system::descendants().iter().map(|p| p.resident_bytes).sum::<u64>() > limits.bytes()
            {
                return Err(Outcome::Memout);
            }
        }
        thread::sleep((started.elapsed() / 10).min(Duration::from_millis(10)));
    }
}

impl Transcript {
    fn read(stream: impl Read) -> Self {
        /// Only a solution is longer, and its rest is of no use here.
        const LONGEST_LINE: u64 = 1000;
        let (mut transcript, mut reader, mut line) =
            (Self::default(), BufReader::new(stream), Vec::new());
        while (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
            if !line.ends_with(b"\n") {
                drop(reader.skip_until(b'\n'));
            }
            transcript.hear(&console::strip_ansi_codes(&String::from_utf8_lossy(&line)));
            line.clear();
        }
        transcript
    }

    fn hear(&mut self, line: &str) {
        let number = |count: &str| count.replace(',', "").parse().ok();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => return,
            ["s", status] => self.status = Some(status.to_owned()),
            ["d", "DECISIONS", count, ..] => self.decisions = number(count),
            ["d", "FAILURES", count, ..] | ["d", "WRONG", "DECISIONS", count, ..] => {
                self.failures = number(count);
            }
            _ => {}
        }
        self.last_line = line.trim().to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_status_and_counters_among_colours_and_long_lines() {
        let long = format!("v {} s UNSATISFIABLE", " ".repeat(1500));
        let text = format!(
            "c hi\r\n\x1b[32ms SATISFIABLE\x1b[0m\r\n{long}\nd WRONG DECISIONS  1,007  (5 wrg/s)\nc bye\n\n"
        );
        let heard = Transcript::read(text.as_bytes());
        assert_eq!(heard.status.as_deref(), Some("SATISFIABLE"));
        assert_eq!((heard.decisions, heard.failures), (None, Some(1007)));
        assert_eq!(heard.last_line, "c bye");
    }
}
