//! Maps a stream on several threads, in order and in constant memory.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Batches grow until one takes this long, so that easy puzzles do not drown in hand-overs.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: usize = 512;

/// Batches under way for each thread, so that a slow one does not starve the others.
const BACKLOG: usize = 8;

/// Gives `sink` the result for each of `items`, in order, until it fails.
///
/// Each of `jobs` threads (by default one a core) calls `new_worker` once, and maps items with what
/// that returns. The calling thread reads `items` and runs `sink`.
pub fn map_in_order<T: Send, U: Send, W: FnMut(T) -> U, E>(
    mut items: impl Iterator<Item = T>,
    jobs: Option<NonZeroUsize>,
    new_worker: impl Fn() -> W + Sync,
    mut sink: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let jobs = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    if jobs == 1 {
        return items.map(new_worker()).try_for_each(sink);
    }
    let (batches, inbox) = mpsc::channel::<(Vec<T>, mpsc::Sender<(Vec<U>, Duration)>)>();
    let (inbox, stopped) = (Mutex::new(inbox), AtomicBool::new(false));
    let work = || {
        let mut worker = new_worker();
        while let Some((batch, reply)) = inbox.lock().ok().and_then(|inbox| inbox.recv().ok()) {
            let start = Instant::now();
            let wanted = batch.into_iter().take_while(|_| !stopped.load(Ordering::Relaxed));
            let results = wanted.map(&mut worker).collect();
            // Nobody listens once the sink has failed.
            reply.send((results, start.elapsed())).ok();
        }
    };
    thread::scope(|scope| {
        let batches = batches;
        let (mut waiting, mut threads, mut size) = (VecDeque::new(), 0, 1);
        loop {
            while waiting.len() < jobs.saturating_mul(BACKLOG) {
                let batch: Vec<_> = items.by_ref().take(size).collect();
                if batch.is_empty() {
                    break;
                }
                if threads < jobs {
                    scope.spawn(work);
                    threads += 1;
                }
                let (reply, results) = mpsc::channel();
                batches.send((batch, reply)).expect("the inbox outlives the scope");
                waiting.push_back(results);
            }
            let Some(next) = waiting.pop_front() else { return Ok(()) };
            let (results, time) = next.recv().expect("a worker panicked");
            let fitting = BATCH_TIME.as_nanos() * results.len() as u128 / time.as_nanos().max(1);
            size = (fitting as usize).clamp(1, LARGEST_BATCH.min(2 * size));
            let sunk = results.into_iter().try_for_each(&mut sink);
            sunk.inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
        }
    })
}
