//! Instances in the formats of other solvers.

mod cover;
mod encode;
mod flatzinc;

use std::io::{self, Write};

use relsieve_cover::Problem;
use relsieve_model::Model;
use relsieve_sudoku::Puzzle;

pub use encode::Encoding;

use crate::{Content, Error, ErrorKind, Instance};

/// A format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// XCSP3.
    Xcsp3,
    /// FlatZinc for Gecode.
    Flatzinc,
    /// DIMACS CNF.
    Dimacs,
    /// Exact cover, for Knuth's DLX2.
    Dlx,
}

impl Target {
    /// Each target, with its name and what it is for.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Xcsp3, "xcsp3", "XCSP3, for ACE, Choco and cosoco"),
        (Self::Flatzinc, "flatzinc", "FlatZinc for Gecode, with the search of --search lex"),
        (Self::Dimacs, "dimacs", "DIMACS CNF, for SAT solvers"),
        (Self::Dlx, "dlx", "Exact cover, for Knuth's programs"),
    ];
}

/// An instance that is ready to be written, so that a refusal leaves no half of a file behind.
pub struct Export(Prepared);

enum Prepared {
    Native(Content),
    Flatzinc(flatzinc::Program),
    Dimacs(Problem),
    Clauses(Model),
    SudokuDimacs(Puzzle),
}

impl Instance {
    /// The instance in the format of its own problem.
    pub fn export_as_is(&self) -> Result<Export, Error> {
        Ok(Export(Prepared::Native(self.content()?)))
    }

    /// The instance in another format. With an encoding, arc consistency on the result prunes the
    /// instance's own variables, which come first, as that level would.
    pub fn export(&self, target: Target, encoding: Option<Encoding>) -> Result<Export, Error> {
        let too_large = |cause| Error::new(ErrorKind::TooLarge, &self.name, cause);
        let network = |content| -> Result<(Model, usize), Error> {
            let model = self.model_of(content)?;
            let own = model.variables().len();
            match encoding {
                Some(encoding) => Ok((encoding.apply(&model).map_err(too_large)?, own)),
                None => Ok((model, own)),
            }
        };
        let exact_cover = |content| match content {
            Content::Cover(problem) if encoding.is_none() => Ok(problem),
            Content::Sudoku(puzzle) if encoding.is_none() => Ok(puzzle.cover()),
            other => cover::of_network(&network(other)?.0).map_err(too_large),
        };
        let content = self.content()?;
        Ok(Export(match target {
            Target::Xcsp3 => Prepared::Native(Content::Network(network(content)?.0)),
            Target::Flatzinc => {
                let (model, own) = network(content)?;
                Prepared::Flatzinc(flatzinc::Program::new(model, own).map_err(too_large)?)
            }
            Target::Dimacs => match content {
                Content::Sudoku(puzzle) if encoding.is_none() => Prepared::SudokuDimacs(puzzle),
                Content::Network(model) if encoding.is_none() && self.is_cnf() => {
                    Prepared::Clauses(model)
                }
                other => Prepared::Dimacs(exact_cover(other)?),
            },
            Target::Dlx => Prepared::Native(Content::Cover(exact_cover(content)?)),
        }))
    }
}

impl Export {
    /// Writes it. `out` should be buffered.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match &self.0 {
            Prepared::Native(Content::Network(model)) => relsieve_xcsp::write(model, out),
            Prepared::Native(Content::Sudoku(puzzle)) => writeln!(out, "{puzzle}"),
            Prepared::Native(Content::Mines(position)) => write!(out, "{position}"),
            Prepared::Native(Content::Cover(problem)) => problem.write_dlx2(out),
            Prepared::Clauses(model) => crate::cnf::write(model, out),
            Prepared::Flatzinc(program) => program.write(out),
            Prepared::Dimacs(problem) => problem.write_dimacs([], out),
            Prepared::SudokuDimacs(puzzle) => puzzle.write_dimacs(out),
        }
    }
}
