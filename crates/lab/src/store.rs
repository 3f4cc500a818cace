use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::encode::json_line;
use crate::manifest::Manifest;
use crate::record::check_format;
use crate::{Error, FORMAT, Record, system};

/// What stands before and after the key in a manifest's name.
const MANIFEST: (&str, &str) = ("experiment-", ".json");

/// A folder of results.
///
/// Each batch appends to a file of its own, one write a record. Batches therefore never
/// interleave, even over a network file system, and a kill can tear only a file's last line.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    journal: Mutex<Option<(PathBuf, File)>>,
}

impl Store {
    /// The store in `folder`, which is made at the first write.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), journal: Mutex::new(None) }
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Visits every record, and returns a note for each damaged line that it passed over.
    pub(crate) fn read(&self, mut visit: impl FnMut(Record)) -> Result<Vec<String>, Error> {
        let mut damage = Vec::new();
        for path in self.files("runs-", ".jsonl")? {
            let mut reader = BufReader::new(File::open(&path).map_err(Error::at(&path))?);
            let mut line = Vec::new();
            for number in 1.. {
                line.clear();
                if reader.read_until(b'\n', &mut line).map_err(Error::at(&path))? == 0 {
                    break;
                }
                match parse(&line, |record: &Record| record.format, &path, number)? {
                    Some(record) => visit(record),
                    // A line with no end was cut short by a kill or a full disk, which is normal.
                    None if !line.ends_with(b"\n") || line.trim_ascii().is_empty() => {}
                    None => damage
                        .push(format!("{}:{number} is damaged, and is left out.", path.display())),
                }
            }
        }
        Ok(damage)
    }

    /// The manifests, oldest first. One that is lost is written again by its experiment.
    pub(crate) fn manifests(&self) -> Result<Vec<Manifest>, Error> {
        let paths = self.files(MANIFEST.0, MANIFEST.1)?;
        let mut manifests =
            paths.iter().map(|path| read_manifest(path)).collect::<Result<Vec<_>, _>>()?;
        manifests.sort_by_key(|manifest| manifest.written);
        Ok(manifests)
    }

    /// Declares what an experiment holds now, in place of what it held before.
    pub(crate) fn save_manifest(&self, mut manifest: Manifest) -> Result<(), Error> {
        let path_of = |key: &str| self.path(&format!("{}{key}{}", MANIFEST.0, MANIFEST.1));
        let mut outdated = Vec::new();
        // A damaged manifest must not stop the batch that would write it again.
        for path in self.files(MANIFEST.0, MANIFEST.1)? {
            match read_manifest(&path) {
                Ok(earlier) if earlier.key == manifest.key => manifest.inherit_columns(earlier),
                Ok(earlier) if manifest.replaces(&earlier, &self.folder) => outdated.push(path),
                _ => {}
            }
        }
        self.replace(&path_of(&manifest.key)?, &json_line(&manifest))?;
        // Another shard may have been quicker.
        outdated.iter().for_each(|path| drop(fs::remove_file(path)));
        Ok(())
    }

    /// Writes a whole file, so that readers see its old content or its new one.
    pub(crate) fn replace(&self, path: &Path, content: &[u8]) -> Result<(), Error> {
        let draft = self.path(&format!(".{}.tmp", unique()))?;
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(content)?;
            file.sync_all()?;
            fs::rename(&draft, path)
        };
        write().inspect_err(|_| drop(fs::remove_file(&draft))).map_err(Error::at(path))
    }

    pub(crate) fn append(&self, record: &Record) -> Result<(), Error> {
        let line = json_line(record);
        let mut journal = self.journal.lock().expect("no writer panics");
        let (path, mut file) = match journal.take() {
            Some(open) => open,
            None => {
                let path = self.path(&format!("runs-{}.jsonl", unique()))?;
                let file = File::create_new(&path).map_err(Error::at(&path))?;
                (path, file)
            }
        };
        // After a failed write the file is given up, so that no record follows a torn one.
        file.write_all(&line).map_err(Error::at(&path))?;
        *journal = Some((path, file));
        Ok(())
    }

    /// Waits until the appended records are on the disk.
    pub(crate) fn sync(&self) -> Result<(), Error> {
        let journal = self.journal.lock().expect("no writer panics");
        journal.as_ref().map_or(Ok(()), |(path, file)| file.sync_all().map_err(Error::at(path)))
    }

    /// Takes the lock called `name` until the result is dropped, or returns `None` if it is held.
    pub(crate) fn try_lock(&self, name: &str) -> Result<Option<File>, Error> {
        let path = self.path(&format!(".{name}.lock"))?;
        let file = File::create(&path).map_err(Error::at(&path))?;
        // The lock only spares work, so a cluster file system that has no locks is no obstacle.
        let held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!held).then_some(file))
    }

    /// The path of a file that is about to be written.
    pub(crate) fn path(&self, name: &str) -> Result<PathBuf, Error> {
        self.make_folder()?;
        Ok(self.folder.join(name))
    }

    pub(crate) fn make_folder(&self) -> Result<(), Error> {
        fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))
    }

    fn files(&self, prefix: &str, suffix: &str) -> Result<Vec<PathBuf>, Error> {
        let mut paths = Vec::new();
        if self.folder.exists() {
            for entry in fs::read_dir(&self.folder).map_err(Error::at(&self.folder))? {
                let name = entry.map_err(Error::at(&self.folder))?.file_name();
                if name.to_str().is_some_and(|n| n.starts_with(prefix) && n.ends_with(suffix)) {
                    paths.push(self.folder.join(name));
                }
            }
        }
        paths.sort();
        Ok(paths)
    }
}

fn read_manifest(path: &Path) -> Result<Manifest, Error> {
    let text = fs::read(path).map_err(Error::at(path))?;
    let manifest = parse(&text, |manifest: &Manifest| manifest.format, path, 1)?;
    let cause = "the manifest is damaged: run its experiment again".into();
    let manifest = manifest.ok_or(Error::Line { path: path.to_owned(), line: 1, cause })?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(Manifest { key: stem.trim_start_matches(MANIFEST.0).to_owned(), ..manifest })
}

/// A name that no other process uses, on this machine or another.
fn unique() -> String {
    let host = system::host().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("{}-{host}-{}", system::now(), std::process::id())
}

/// Reads stored JSON. Damage gives `None`, but a later format is an error: its runs are not lost.
fn parse<T: DeserializeOwned>(
    text: &[u8],
    format_of: impl Fn(&T) -> u32,
    path: &Path,
    line: usize,
) -> Result<Option<T>, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let value = serde_json::from_slice(text).ok();
    let stated = || serde_json::from_slice(text).ok().map(|v: Versioned| v.format);
    let format = value.as_ref().map(format_of).or_else(stated).unwrap_or(FORMAT);
    check_format(format).map_err(|cause| Error::Line { path: path.to_owned(), line, cause })?;
    Ok(value)
}
