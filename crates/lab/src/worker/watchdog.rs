//! The limit on the CPU time of relsieve's own runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, process, thread};

use cpu_time::ThreadTime;

use super::output::send;
use super::sleep::Sleep;
use crate::protocol::{Overrun, Reply};
use crate::system::Stopwatch;

/// Bytes of stack for a helper thread, which count against the memory limit.
pub const STACK: usize = 128 << 10;
const TICK: Duration = Duration::from_millis(10);

/// CPU seconds for one piece of work.
struct Allowance {
    clock: Stopwatch,
    seconds: f64,
    /// How many more it may take to notice that it is cancelled.
    grace: f64,
    sleep: Sleep,
}

/// A thread that cancels work past its allowance, and ends the worker if that does not help.
pub struct Watchdog {
    allowance: Arc<Mutex<Option<Allowance>>>,
    /// Set while the work is past its allowance.
    pub cancel: Arc<AtomicBool>,
}

impl Watchdog {
    /// Starts the thread, which also ends the worker once `abandoned` is set.
    pub fn start(abandoned: Arc<AtomicBool>) -> io::Result<Self> {
        let watchdog = Self { allowance: Arc::default(), cancel: Arc::default() };
        let twin = Self { allowance: watchdog.allowance.clone(), cancel: watchdog.cancel.clone() };
        thread::Builder::new().stack_size(STACK).spawn(move || {
            while !abandoned.load(Relaxed) {
                thread::sleep(TICK);
                if let Some(overrun) = twin.look() {
                    send(&Reply::Overran(overrun));
                    break;
                }
            }
            process::exit(0)
        })?;
        Ok(watchdog)
    }

    fn look(&self) -> Option<Overrun> {
        let mut allowance = self.allowance.lock().expect("no holder panics");
        let Allowance { clock, seconds, grace, sleep } = allowance.as_mut()?;
        let spent = clock.seconds();
        self.cancel.store(spent >= *seconds, Relaxed);
        // This thread's own work is no sign that the run is awake.
        if sleep.is_too_long(spent - ThreadTime::now().as_duration().as_secs_f64()) {
            return Some(Overrun::Sleep);
        }
        (spent >= *seconds + *grace).then_some(Overrun::Cpu)
    }

    /// Does `work` within `seconds` of CPU time, and returns how many it took.
    pub fn allow<T>(&self, seconds: f64, grace: f64, work: impl FnOnce() -> T) -> (T, f64) {
        let set = |allowance| {
            *self.allowance.lock().expect("no holder panics") = allowance;
            self.cancel.store(false, Relaxed);
        };
        let clock = Stopwatch::start();
        set(Some(Allowance { clock, seconds, grace, sleep: Sleep::new(seconds) }));
        let result = work();
        let spent = clock.seconds();
        set(None);
        (result, spent)
    }
}
