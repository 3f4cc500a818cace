//! Tells the formats apart by content. An extension only speaks for a file that none accepts.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::bytes::decode;

/// A kind of input file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// XCSP3, or XCSP 2.0 and 2.1.
    Xcsp,
    /// DIMACS CNF.
    #[serde(alias = "dimacs")]
    Cnf,
    /// Sudoku puzzles.
    Sudoku,
    /// Minesweeper positions or a layout.
    Mines,
    /// Exact cover, in Knuth's format.
    Dlx,
}

/// Whether the start of a file is enough to know that it is XCSP.
pub(crate) fn is_xcsp(head: &[u8]) -> bool {
    let text = decode(head);
    text.trim_start().starts_with('<') && text.contains("<instance")
}

/// A file's name with no extension of a compressor.
pub(crate) fn uncompressed(name: &str) -> &Path {
    let path = Path::new(name);
    match (extension(path).as_deref(), path.file_stem()) {
        (Some("lzma" | "xz" | "gz" | "bz2"), Some(stem)) => Path::new(stem),
        _ => path,
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

impl Format {
    /// Each format, with its name and what it holds.
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Xcsp, "xcsp", "XCSP3, or XCSP 2.0 and 2.1"),
        (Self::Cnf, "cnf", "DIMACS CNF"),
        (Self::Sudoku, "sudoku", "Sudoku puzzles, as lines, grids, CSV, JSON or OpenSudoku"),
        (Self::Mines, "mines", "Minesweeper positions or a layout"),
        (Self::Dlx, "dlx", "Exact cover, in Knuth's format"),
    ];

    pub(crate) fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        const INSPECTED: usize = 1 << 20;
        let head = &bytes[..bytes.len().min(INSPECTED)];
        if is_xcsp(head) {
            return Some(Self::Xcsp);
        }
        let text = decode(head);
        let is_dlx = relsieve_cover::looks_like_dlx(&text);
        let by_extension = Self::of_extension(name);
        if is_dlx && by_extension == Some(Self::Dlx) {
            by_extension
        } else if crate::cnf::looks_like_cnf(&text) {
            Some(Self::Cnf)
        } else if relsieve_minesweeper::looks_like_position(bytes) {
            Some(Self::Mines)
        } else if relsieve_sudoku::looks_like_sudoku(&text) && !(is_dlx && has_named_items(&text)) {
            Some(Self::Sudoku)
        } else if is_dlx {
            Some(Self::Dlx)
        } else {
            by_extension
        }
    }

    fn of_extension(name: &str) -> Option<Self> {
        match extension(uncompressed(name))?.as_str() {
            "xml" | "xcsp" | "xcsp3" => Some(Self::Xcsp),
            "sdk" | "sdm" | "sdx" | "ss" | "opensudoku" => Some(Self::Sudoku),
            "mine" | "mbf" => Some(Self::Mines),
            "cnf" | "dimacs" => Some(Self::Cnf),
            "dlx" => Some(Self::Dlx),
            _ => None,
        }
    }
}

/// The rule or first row of a Sudoku can pass for a line of items, but it has no words.
fn has_named_items(text: &str) -> bool {
    let items = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('|'));
    let is_word = |item: &str| item.len() > 1 && item.contains(char::is_alphabetic);
    items.is_some_and(|line| line.split_whitespace().filter(|item| is_word(item)).count() > 1)
}
