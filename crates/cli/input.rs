//! The arguments that say how to read an input.

use std::path::{Path, PathBuf};

use relsieve_instances::{Format, Instance, Options};
use relsieve_minesweeper::{Cell, Dot};
use relsieve_sudoku::{Encoding, Givens};

#[derive(clap::Args, Clone, Debug)]
pub struct Reading {
    /// The format of the input, where its content does not settle it
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    input_format: Option<Format>,
    /// The model of a Sudoku: alldiff, table, binary or cover
    #[arg(long, value_name = "M", default_value_t)]
    model: Encoding,
    /// How a Sudoku's givens enter its model: domains or constraints
    #[arg(long, value_name = "HOW", default_value_t)]
    givens: Givens,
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
        let Self { input_format, model, givens, minefield } = *self;
        let Minefield { trust_flags, click, dot } = minefield;
        Options { input_format, model, givens, trust_flags, click, dot }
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
