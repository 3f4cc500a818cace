//! A named problem that has not been read into a model yet.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use relsieve_cover::Problem;
use relsieve_minesweeper::{Position, ReadOptions};
use relsieve_model::Model;
use relsieve_sudoku::Puzzle;
use serde::{Deserialize, Serialize};

use crate::bytes::{decode, read_bytes};
use crate::{Error, ErrorKind, Format, Options, Spec, merge_scopes, read_cnf};

/// One problem of an input. It is small, unless it came through a pipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    /// The path as it was given, with `#N` for the N-th of several puzzles; or a generator's call.
    pub name: String,
    /// The folder of a file, the file of a collection, or a generator's call without its seed.
    pub family: String,
    /// How it becomes a model.
    pub options: Options,
    pub(crate) source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    XcspFile(PathBuf, Stamp),
    Text(Format, String),
    Generated(Spec),
    Bad(Error),
}

/// Shows whether a file is still the one that was listed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    length: u64,
    /// Nanoseconds from the epoch, in either direction.
    modified: Option<u64>,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let since_epoch = |time: SystemTime| {
            let distance = time.duration_since(SystemTime::UNIX_EPOCH);
            distance.unwrap_or_else(|before| before.duration()).as_nanos() as u64
        };
        Some(Self { length: metadata.len(), modified: metadata.modified().ok().map(since_epoch) })
    }
}

/// An instance in the terms of its own problem.
#[derive(Clone, Debug)]
pub enum Content {
    /// A constraint network.
    Network(Model),
    /// A Sudoku.
    Sudoku(Puzzle),
    /// A Minesweeper position.
    Mines(Position),
    /// An exact-cover problem.
    Cover(Problem),
}

impl Instance {
    /// What a generator makes.
    pub fn generated(spec: Spec) -> Self {
        let (name, family) = (spec.to_string(), spec.family.to_string());
        Self { name, family, options: spec.family.options(), source: Source::Generated(spec) }
    }

    /// The file, if the instance is XCSP on disk and its model is that of the file. It may be
    /// compressed, and of either version.
    pub fn xcsp_path(&self) -> Option<&Path> {
        match &self.source {
            Source::XcspFile(path, _) if !self.options.merge_scopes => Some(path),
            _ => None,
        }
    }

    pub(crate) fn is_cnf(&self) -> bool {
        matches!(self.source, Source::Text(Format::Cnf, _))
    }

    /// The fault of a bad puzzle or unreadable file, where listing has found it already.
    pub fn error(&self) -> Option<&Error> {
        match &self.source {
            Source::Bad(error) => Some(error),
            _ => None,
        }
    }

    /// Reads or generates the problem. One whose scopes are merged is a network, whatever it was.
    pub fn content(&self) -> Result<Content, Error> {
        let content = self.content_as_posed()?;
        if !self.options.merge_scopes {
            return Ok(content);
        }
        merge_scopes(self.model_of(content)?).map(Content::Network).map_err(|cause| {
            Error::new(ErrorKind::TooLarge, &self.name, format!("cannot merge scopes: {cause}"))
        })
    }

    fn content_as_posed(&self) -> Result<Content, Error> {
        match &self.source {
            Source::XcspFile(path, stamp) => {
                let bytes = read_bytes(path)?;
                self.check_unchanged(path, stamp)?;
                self.parse(Format::Xcsp, &decode(&bytes))
            }
            Source::Text(format, text) => self.parse(*format, text),
            Source::Generated(spec) => spec.generate(),
            Source::Bad(error) => Err(error.clone()),
        }
    }

    /// Reads or generates the problem, and builds its model.
    pub fn model(&self) -> Result<Model, Error> {
        self.model_of(self.content()?)
    }

    pub(crate) fn model_of(&self, content: Content) -> Result<Model, Error> {
        match content {
            Content::Network(model) => Ok(model),
            Content::Sudoku(puzzle) => (self.options.model.model(&puzzle, self.options.givens))
                .map_err(|error| Error::new(ErrorKind::TooLarge, &self.name, error)),
            Content::Mines(position) => {
                Ok(relsieve_minesweeper::Encoding::new(&position).into_model())
            }
            Content::Cover(problem) => Ok(problem.model()),
        }
    }

    /// 32 hexadecimal digits that change with the content, and with the options that shape its
    /// model, but not with its name.
    pub fn hash(&self) -> Result<String, Error> {
        let mut hasher = blake3::Hasher::new();
        let mut is_sudoku = false;
        match &self.source {
            Source::XcspFile(path, stamp) => {
                let hashed = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
                hashed.map_err(|error| Error::invalid(&self.name, error))?;
                self.check_unchanged(path, stamp)?;
            }
            Source::Text(format, text) => {
                is_sudoku = *format == Format::Sudoku;
                hasher.update(text.as_bytes());
            }
            Source::Generated(spec) => {
                is_sudoku = spec.family.format() == Format::Sudoku;
                hasher.update(spec.identity()?.as_bytes());
            }
            Source::Bad(error) => return Err(error.clone()),
        }
        if is_sudoku {
            hasher.update(format!(" {} {}", self.options.model, self.options.givens).as_bytes());
        }
        if self.options.merge_scopes {
            hasher.update(b" merged");
        }
        Ok(hasher.finalize().to_hex()[..32].to_owned())
    }

    fn check_unchanged(&self, path: &Path, stamp: &Stamp) -> Result<(), Error> {
        if Stamp::of(path).as_ref() != Some(stamp) {
            return Err(Error::invalid(&self.name, "the file changed after it was listed"));
        }
        Ok(())
    }

    fn parse(&self, format: Format, text: &str) -> Result<Content, Error> {
        let invalid = |error: &dyn std::error::Error| Error::invalid(&self.name, error);
        match format {
            Format::Xcsp => relsieve_xcsp::read(text).map(Content::Network).map_err(|error| {
                let kind = match error.kind {
                    relsieve_xcsp::ErrorKind::Malformed => ErrorKind::Invalid,
                    relsieve_xcsp::ErrorKind::Unsupported => ErrorKind::Unsupported,
                    relsieve_xcsp::ErrorKind::TooLarge => ErrorKind::TooLarge,
                };
                Error::new(kind, &self.name, error)
            }),
            Format::Cnf => read_cnf(&self.name, text).map(Content::Network),
            Format::Sudoku => text.parse().map(Content::Sudoku).map_err(|error| invalid(&error)),
            Format::Dlx => text.parse().map(Content::Cover).map_err(|error| invalid(&error)),
            Format::Mines => {
                // Listing has applied the options, and left only the flags that are trusted.
                let options = ReadOptions { trust_flags: true, ..ReadOptions::default() };
                let positions = relsieve_minesweeper::read(text.as_bytes(), &options);
                Ok(Content::Mines(positions.map_err(|error| invalid(&error))?.remove(0)))
            }
        }
    }
}
