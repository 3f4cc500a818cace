//! The identity of an outside solver: the files that it is made of.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::digest;

/// A command may also name its log or its output, which must not count. These endings are code.
const CODE: [&str; 11] = ["bat", "class", "dll", "exe", "jar", "js", "pl", "py", "rb", "sh", "so"];

/// A larger file is a program in its own right, and no wrapper around another.
const LONGEST_WRAPPER: u64 = 1 << 16;

/// A hash of the command's program, of the code that the command or its scripts name, and of
/// `files`. Paths are taken from `folder`.
pub(crate) fn fingerprint(
    command: &[String],
    files: &[String],
    folder: &Path,
) -> Result<String, String> {
    let mut pending: Vec<PathBuf> = files.iter().map(|file| folder.join(file)).collect();
    pending.extend(locate(&command[0], folder));
    pending.extend(command[1..].iter().flat_map(|argument| code_in(argument, &[folder])));

    let (mut seen, mut hashes) = (BTreeSet::new(), BTreeSet::new());
    while let Some(path) = pending.pop() {
        let unreadable = |error| format!("{}: {error}", path.display());
        if !seen.insert(path.canonicalize().map_err(unreadable)?) {
            continue;
        }
        let file = File::open(&path).map_err(unreadable)?;
        let hash = blake3::Hasher::new().update_reader(&file).map_err(unreadable)?.finalize();
        hashes.insert(*hash.as_bytes());
        if file.metadata().is_ok_and(|metadata| metadata.len() <= LONGEST_WRAPPER)
            && let Ok(script) = fs::read_to_string(&path)
        {
            pending.extend(code_in(&script, &[folder, path.parent().unwrap_or(folder)]));
        }
    }
    Ok(digest(Vec::from_iter(hashes).as_flattened()))
}

/// The file that a command's first word starts.
pub(crate) fn locate(program: &str, folder: &Path) -> Option<PathBuf> {
    which::which_in(program, std::env::var_os("PATH"), folder).ok()
}

/// The programs that a piece of shell or an argument names, in any of these folders.
fn code_in(text: &str, folders: &[&Path]) -> Vec<PathBuf> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'`:;=,(){}|&<>".contains(c));
    let words = [text].into_iter().chain(words);
    // Scripts name their neighbours as in `$HERE/solver.jar`.
    let spellings =
        words.flat_map(|word| [word, word.split_once('/').map_or("", |(_, rest)| rest)]);
    let spellings = spellings.filter(|word| !word.is_empty());
    let paths = spellings.flat_map(|word| folders.iter().map(move |folder| folder.join(word)));
    paths.filter(|path| path.is_file() && is_code(path)).collect()
}

fn is_code(path: &Path) -> bool {
    /// How a script, an ELF file and the two kinds of Mach-O file begin.
    const SIGNATURES: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let mut start = Vec::new();
    drop(File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)));
    path.extension().is_some_and(|ending| CODE.iter().any(|code| ending.eq_ignore_ascii_case(code)))
        || SIGNATURES.iter().any(|signature| start.starts_with(signature))
}
