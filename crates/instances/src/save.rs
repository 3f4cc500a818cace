//! Writes files without losing any.
//!
//! A file is replaced only if it is, byte for byte, what was once saved. An SVG image says so
//! itself, in a comment that holds its digest. Other formats, such as CSV, have no place
//! for one, so their digests are kept in a hidden file of their folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The hidden file with the digest of each file that was saved in its folder.
const LEDGER: &str = ".relsieve-saved";

const SVG_END: &[u8] = b"</svg>\n";

/// A file that was not saved, and why.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct SaveError {
    /// The file.
    pub path: PathBuf,
    /// What stands in the way.
    pub cause: io::Error,
}

/// Saves each content under its path, whose folder must exist. No file is ever left half replaced.
///
/// Nothing at all is written if a path is one of `inputs`, or holds something that this function
/// did not save or that was edited since.
pub fn save(files: &[(PathBuf, Vec<u8>)], inputs: &[&Path]) -> Result<(), SaveError> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    for (path, content) in files {
        check(path, content, &inputs).map_err(|cause| SaveError { path: path.clone(), cause })?;
    }
    files.iter().try_for_each(|(path, content)| {
        write(path, content).map_err(|cause| SaveError { path: path.clone(), cause })
    })
}

fn check(path: &Path, content: &[u8], inputs: &[PathBuf]) -> io::Result<()> {
    let refuse = |cause| Err(io::Error::new(io::ErrorKind::AlreadyExists, cause));
    if path.is_dir() {
        return refuse("it is a folder");
    }
    if !holds_data(path) {
        return Ok(());
    }
    let path = path.canonicalize()?;
    if inputs.contains(&path) {
        return refuse("it is an input");
    }
    let old = fs::read(&path)?;
    let ledger = fs::read_to_string(path.with_file_name(LEDGER)).unwrap_or_default();
    if old == content || is_sealed(&old) || ledger.contains(&digest(&old)) {
        return Ok(());
    }
    refuse("relsieve did not write it, or it was edited since; move it or choose another name")
}

fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let sealed = content.strip_suffix(SVG_END).map(seal);
    let fill = |mut file: &File| file.write_all(sealed.as_deref().unwrap_or(content));
    // A link is followed, so that it stays a link.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if sealed.is_none() && (target.is_file() || !target.exists()) {
        let ledger = File::options().create(true).append(true).open(target.with_file_name(LEDGER));
        ledger?.write_all(format!("{}\n", digest(content)).as_bytes())?;
    }
    // A pipe, a device or an empty file has nothing to lose, and may be open in another process.
    if path.exists() && !holds_data(path) {
        return fill(&File::options().append(true).open(path)?);
    }
    let folder = target.parent().unwrap_or(&target);
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    fill(draft.as_file())?;
    draft.persist(&target)?;
    Ok(())
}

fn holds_data(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}

fn digest(content: &[u8]) -> String {
    blake3::hash(content).to_hex()[..32].to_owned()
}

/// Closes an SVG image.
fn seal(drawing: &[u8]) -> Vec<u8> {
    [drawing, format!("<!-- relsieve {} -->\n", digest(drawing)).as_bytes(), SVG_END].concat()
}

fn is_sealed(file: &[u8]) -> bool {
    file == seal(&file[..file.len().saturating_sub(seal(b"").len())])
}
