//! Splits files and folders into instances.

use std::io::Read;
use std::path::{self, Path, PathBuf};

use walkdir::WalkDir;

use crate::bytes::{self, Stream, decode, is_stdin, name_of, unreadable};
use crate::format::{is_xcsp, uncompressed};
use crate::instance::{Source, Stamp};
use crate::{Error, ErrorKind, Format, Instance, Options};

/// What a path holds.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The instances, by path and then in the order of their file.
    pub instances: Vec<Instance>,
    /// The files of a folder that are in no known format.
    pub skipped: Vec<PathBuf>,
}

/// Lists a file, `-`, or a folder with all below it but its hidden files.
///
/// There is at least one instance. A bad puzzle, or a bad file of a folder, is listed too: its
/// [`Instance::model`] gives the error.
pub fn list(path: &Path, options: &Options) -> Result<Listing, Error> {
    if is_stdin(path) || !path.is_dir() {
        return Ok(Listing { instances: list_file(path, options)?, skipped: Vec::new() });
    }
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut listing = Listing::default();
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_visible) {
        let (file, listed) = match &entry {
            Ok(entry) if entry.file_type().is_file() => {
                (entry.path(), list_file(entry.path(), options))
            }
            Ok(_) => continue,
            Err(error) => {
                let file = error.path().unwrap_or(path);
                (file, Err(Error::invalid(name_of(file), error)))
            }
        };
        match listed {
            Ok(instances) => listing.instances.extend(instances),
            Err(error) if error.kind == ErrorKind::Unrecognised => {
                listing.skipped.push(file.into())
            }
            Err(error) => {
                listing.instances.extend(named(&name_of(file), vec![Source::Bad(error)], options))
            }
        }
    }
    if listing.instances.is_empty() {
        return Err(Error::invalid(name_of(path), "the folder holds no instance"));
    }
    Ok(listing)
}

/// Lists the content of a file that is in memory. `name` is its path, with its folder if any.
pub fn list_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Vec<Instance>, Error> {
    let stream = bytes::decompress(bytes).map_err(|error| unreadable(name, &error))?;
    list_stream(name, stream, Vec::new(), options)
}

fn list_file(path: &Path, options: &Options) -> Result<Vec<Instance>, Error> {
    const HEAD: u64 = 4096;
    let name = name_of(path);
    let mut stream = bytes::stream(path)?;
    let mut head = Vec::new();
    stream.by_ref().take(HEAD).read_to_end(&mut head).map_err(|error| unreadable(&name, &error))?;
    // XCSP files are large, so one that can be opened again is left on disk.
    if options.input_format.map_or_else(|| is_xcsp(&head), |format| format == Format::Xcsp)
        && !is_stdin(path)
        && let Some(stamp) = Stamp::of(path)
        && let Some(path) = path::absolute(path).ok().filter(|path| can_be_reopened(path))
    {
        return Ok(named(&name, vec![Source::XcspFile(path, stamp)], options));
    }
    list_stream(&name, stream, head, options)
}

/// Whether another process, which gets the path as text, would find the same file under it.
fn can_be_reopened(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdin", "/dev/fd", "/proc"].iter().any(|own| path.starts_with(own));
    path.to_str().is_some() && !is_descriptor
}

fn list_stream(
    name: &str,
    stream: Stream,
    head: Vec<u8>,
    options: &Options,
) -> Result<Vec<Instance>, Error> {
    let bytes = bytes::finish(name, stream, head)?;
    let format = options.input_format.or_else(|| Format::of(name, &bytes));
    let sources = match format.ok_or_else(|| unrecognised(name, &bytes))? {
        format @ (Format::Xcsp | Format::Cnf | Format::Dlx) => {
            vec![Source::Text(format, decode(&bytes).into())]
        }
        Format::Sudoku => {
            let source = |entry: Result<relsieve_sudoku::Entry, _>| match entry {
                Ok(entry) => Source::Text(Format::Sudoku, entry.puzzle.to_string()),
                Err(error) => Source::Bad(Error::invalid(name, error)),
            };
            relsieve_sudoku::Reader::new(decode(&bytes).as_bytes()).map(source).collect()
        }
        Format::Mines => {
            let positions = relsieve_minesweeper::read(&bytes, &options.of_minesweeper());
            let positions = positions.map_err(|error| Error::invalid(name, error))?;
            positions
                .iter()
                .map(|position| Source::Text(Format::Mines, position.to_string()))
                .collect()
        }
    };
    Ok(named(name, sources, options))
}

fn unrecognised(name: &str, bytes: &[u8]) -> Error {
    const INSPECTED: usize = 1 << 16;
    let text = decode(&bytes[..bytes.len().min(INSPECTED)]);
    let is_cell = |c: char| c.is_ascii_digit() || c == '.';
    let marks = || text.chars().filter(|&c| !c.is_whitespace() && !",;|+-\"[]".contains(c));
    let advice = "name its format with --input-format xcsp, cnf, sudoku, mines or dlx";
    let cause = if text.trim().is_empty() {
        "it is empty".to_owned()
    } else if 2 * marks().filter(|&c| is_cell(c)).count() > marks().count()
        && let Some(Err(fault)) = relsieve_sudoku::Reader::new(text.as_bytes()).next()
    {
        format!("{fault}; if it is not a Sudoku, {advice}")
    } else {
        format!("line 1: it starts like no known kind of instance; {advice}")
    };
    Error::new(ErrorKind::Unrecognised, name, cause)
}

fn named(file: &str, sources: Vec<Source>, options: &Options) -> Vec<Instance> {
    let is_collection = sources.len() > 1;
    let folder = Path::new(file).parent().and_then(Path::file_name).filter(|_| !is_collection);
    let family =
        folder.or(uncompressed(file).file_stem()).map_or(file.into(), |f| f.to_string_lossy());
    let instance = |(source, number): (Source, usize)| Instance {
        name: if is_collection { format!("{file}#{number}") } else { file.to_owned() },
        family: family.to_string(),
        options: *options,
        source,
    };
    sources.into_iter().zip(1..).map(instance).collect()
}
