//! The same calls as on Unix, where there are no process groups and no limits.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// Windows charges CPU time by the tick of its scheduler, 64 times a second.
pub const CPU_CLOCK_STEP: f64 = 1.0 / 64.0;

pub fn set_apart(_: &mut Command) {}

pub fn kill_group(worker: &mut Child) {
    drop(worker.kill());
}

pub fn become_worker() {}

pub fn tie_to_worker(_: &mut Command) {}

pub fn limit_memory(_: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn reap() -> bool {
    false
}

pub fn reaped_cpu_seconds() -> f64 {
    0.0
}

pub fn describe(status: ExitStatus) -> String {
    format!("ended with {status}.")
}
