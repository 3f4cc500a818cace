//! The guard on the wall clock. A limit on CPU time never ends a run that waits for nothing.

use std::time::{Duration, Instant};

/// A run may sleep for as long as its time limit, and this many seconds more.
const SLACK: f64 = 5.0;
/// A run has slept through a second in which it got less than this share of a core.
const AWAKE: f64 = 0.005;
/// A longer gap between two looks means that the watcher was suspended, and so the run with it.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// Adds up the time for which a run has slept.
pub struct Sleep {
    seconds_left: f64,
    last_look: Instant,
    /// The time watched since the run's CPU time was `cpu_before`.
    watched: f64,
    cpu_before: Option<f64>,
}

impl Sleep {
    pub fn new(time_limit: f64) -> Self {
        let seconds_left = time_limit + SLACK;
        Self { seconds_left, last_look: Instant::now(), watched: 0.0, cpu_before: None }
    }

    /// Takes the run's CPU clock, several times a second.
    pub fn is_too_long(&mut self, cpu: f64) -> bool {
        self.watched += self.last_look.elapsed().min(LONGEST_GAP).as_secs_f64();
        self.last_look = Instant::now();
        let before = *self.cpu_before.get_or_insert(cpu);
        if self.watched >= 1.0 {
            if cpu - before < AWAKE * self.watched {
                self.seconds_left -= self.watched;
            }
            (self.watched, self.cpu_before) = (0.0, Some(cpu));
        }
        self.seconds_left <= 0.0
    }
}
