//! Process groups, limits and accounting on Unix.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

use nix::sys::resource::{Resource, UsageWho, getrlimit, getrusage, rlim_t, setrlimit};
use nix::sys::signal::{Signal, killpg};
use nix::sys::time::TimeValLike;
use nix::unistd::Pid;

/// The CPU clock counts nanoseconds.
pub const CPU_CLOCK_STEP: f64 = 0.0;

/// Gives a worker a group of its own. Ctrl-C and Ctrl-Z are for the batch: they must not become
/// outcomes of runs.
pub fn set_apart(worker: &mut Command) {
    worker.arg0("relsieve").process_group(0);
}

/// Kills a worker, and what it has left behind if it was killed before.
pub fn kill_group(worker: &mut Child) {
    let _ = killpg(Pid::from_raw(worker.id() as i32), Signal::SIGKILL);
}

/// Has this process inherit the orphans of its children, and leave no core file when it runs out
/// of memory. A worker can do without either.
pub fn become_worker() {
    #[cfg(target_os = "linux")]
    let _ = (nix::sys::prctl::set_name(c"relsieve"), nix::sys::prctl::set_child_subreaper(true));
    drop(lower_limit(Resource::RLIMIT_CORE, 0));
}

/// On Linux, has a solver killed when its worker is, even if the batch is gone too.
pub fn tie_to_worker(_solver: &mut Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe {
        _solver.pre_exec(|| Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?));
    }
}

/// Makes allocations fail past this many bytes of address space.
pub fn limit_memory(bytes: u64) -> io::Result<()> {
    lower_limit(Resource::RLIMIT_AS, bytes)
}

fn lower_limit(resource: Resource, value: u64) -> io::Result<()> {
    let (_, hard) = getrlimit(resource)?;
    Ok(setrlimit(resource, hard.min(value.min(rlim_t::MAX as _) as rlim_t), hard)?)
}

/// Waits for one child. Returns whether there was one.
pub fn reap() -> bool {
    nix::sys::wait::wait().is_ok()
}

/// CPU seconds of the descendants that have been waited for.
pub fn reaped_cpu_seconds() -> f64 {
    getrusage(UsageWho::RUSAGE_CHILDREN).map_or(0.0, |usage| {
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    })
}

/// How a process ended, for the detail of a crash.
pub fn describe(status: ExitStatus) -> String {
    if status.signal() == Some(Signal::SIGKILL as i32) {
        return "killed by SIGKILL, perhaps for lack of memory.".into();
    }
    format!("ended with {status}.")
}
