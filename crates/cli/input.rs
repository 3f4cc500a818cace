//! The arguments that say how to read an input.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use relsieve_instances::{Format, Instance, Options};
use relsieve_minesweeper::{Cell, Dot};
use relsieve_sudoku::{Encoding, Givens};

#[derive(clap::Args, Clone, Debug)]
pub struct Reading {
    /// The format of the input, where its content does not settle it
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = crate::text::one_of(&Format::ALL))]
    input_format: Option<Format>,
    /// The model of a Sudoku: alldiff, table, binary or cover
    #[arg(long, value_name = "M", default_value_t)]
    model: Encoding,
    /// How a Sudoku's givens enter its model: domains or constraints
    #[arg(long, value_name = "HOW", default_value_t)]
    givens: Givens,
    /// Merge the constraints on the same variables into one table, as the consistency papers do
    #[arg(long)]
    merge_scopes: bool,
    #[command(flatten)]
    minefield: Minefield,
}

/// The arguments that say how to read a Minesweeper file.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Minefield {
    /// Take Minesweeper flags for mines, not for hidden cells
    #[arg(long)]
    pub trust_flags: bool,
    /// The first click on a Minesweeper layout (.mbf), counted from 0
    #[arg(long, value_name = "X,Y")]
    pub click: Option<Cell>,
    /// What a dot is in a Minesweeper grid: hidden or zero
    #[arg(long, value_name = "MEANING")]
    pub dot: Option<Dot>,
}

impl Reading {
    pub fn options(&self) -> Options {
        let Self { input_format, model, givens, merge_scopes, minefield } = *self;
        let Minefield { trust_flags, click, dot } = minefield;
        Options { input_format, model, givens, trust_flags, click, dot, merge_scopes }
    }

    /// The instances of files and folders, in order. Says which files of a folder it passes over.
    pub fn list(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Instance>> {
        let mut instances = Vec::new();
        for path in paths {
            let listing = relsieve_instances::list(path, &self.options())?;
            for skipped in listing.skipped {
                eprintln!("note: {} is not an instance, so it is left out", skipped.display());
            }
            instances.extend(listing.instances);
        }
        Ok(instances)
    }

    /// The instance of an input that must hold exactly one.
    pub fn one(&self, path: &Path) -> anyhow::Result<Instance> {
        match <[Instance; 1]>::try_from(self.list(&[path.to_owned()])?) {
            Ok([only]) => Ok(only),
            Err(all) => anyhow::bail!(
                "{} holds {} instances, and this command takes one",
                path.display(),
                all.len()
            ),
        }
    }
}

/// Does work that cannot be interrupted, such as reading a pipe, on a thread that can be left.
pub fn unless_stopped<T: Send + 'static>(
    is_stopped: impl Fn() -> bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    const POLL: Duration = Duration::from_millis(20);
    /// As much as the main thread has.
    const STACK_BYTES: usize = 8 << 20;
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || drop(sender.send(work()))).expect("a thread can be started");
    while !is_stopped() {
        match receiver.recv_timeout(POLL) {
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            result => return Some(result.expect("reading does not panic")),
        }
    }
    None
}

/// [`unless_stopped`], for a command that only a time limit stops.
pub fn before<T: Send + 'static>(
    deadline: Option<Instant>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    match deadline {
        Some(deadline) => unless_stopped(|| Instant::now() >= deadline, work),
        None => Some(work()),
    }
}
