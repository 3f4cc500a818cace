//! The worker's side of a batch: jobs come in on standard input, and replies go out.

mod engine;
mod output;
mod outside;
mod repeats;
mod root;
mod sleep;
mod watchdog;

use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use self::engine::Engine;
use self::output::send;
use self::watchdog::STACK;
use crate::protocol::{Job, Reply, Task};
use crate::{Setup, system};

/// Does the jobs that a batch sends, until the batch ends.
pub fn serve() -> io::Result<()> {
    system::become_worker();
    let abandoned = Arc::new(AtomicBool::new(false));
    let (sender, lines) = mpsc::channel();
    let flag = abandoned.clone();
    // A thread of its own sees the input end in the middle of a run.
    thread::Builder::new().stack_size(STACK).spawn(move || {
        drop(io::stdin().lock().lines().map_while(Result::ok).try_for_each(|l| sender.send(l)));
        flag.store(true, Ordering::Relaxed);
    })?;

    let mut engine = None;
    for line in lines {
        let job: Job = serde_json::from_str(&line)?;
        let reply = if let Task::Run(Setup { command: Some(command), limits, .. }) = &job.task {
            outside::run(&job, command, limits, &abandoned).map(Reply::Done)
        } else {
            let engine = match &mut engine {
                Some(engine) => engine,
                none => none.insert(Engine::start(abandoned.clone())?),
            };
            match &job.task {
                Task::Run(setup) => engine.run(&job, setup).map(Reply::Done),
                Task::Time(runs, repeats) => {
                    repeats::time(engine, &job, runs, *repeats).map(Reply::Timed)
                }
            }
        };
        send(&reply.unwrap_or_else(Reply::Rejected));
    }
    Ok(())
}
