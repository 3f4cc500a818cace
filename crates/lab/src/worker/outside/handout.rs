//! The file that an outside solver gets: plain XCSP3, whatever the instance was.

use std::fs;
use std::path::{Path, PathBuf};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use relsieve_instances::Instance;
use tempfile::NamedTempFile;

use crate::protocol::Rejection;

pub struct Handout {
    pub text: String,
    file: File,
}

enum File {
    Original(PathBuf),
    Temporary(NamedTempFile),
}

impl Handout {
    /// XCSP3 is handed over as it was written, since a solver may gain from its structure.
    pub fn of(instance: &Instance) -> Result<Self, Rejection> {
        // This fails for a file that was edited since the batch began.
        instance.hash()?;
        if let Some(path) = instance.xcsp_path() {
            let text = relsieve_instances::read_text(path)?;
            let format = tags(&text).next().and_then(|root| attribute(&root, "format"));
            if format.is_some_and(|format| format.starts_with("XCSP3")) {
                let is_plain = path.extension().is_some_and(|ending| ending == "xml")
                    && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
                if is_plain {
                    return Ok(Self { text, file: File::Original(path.to_owned()) });
                }
                return Self::temporary(text);
            }
        }
        let mut text = Vec::new();
        relsieve_xcsp::write(&instance.model()?, &mut text).map_err(Rejection::new)?;
        Self::temporary(String::from_utf8(text).map_err(Rejection::new)?)
    }

    fn temporary(text: String) -> Result<Self, Rejection> {
        let file = NamedTempFile::with_suffix(".xml").map_err(Rejection::new)?;
        fs::write(file.path(), &text).map_err(Rejection::new)?;
        Ok(Self { text, file: File::Temporary(file) })
    }

    pub fn path(&self) -> &Path {
        match &self.file {
            File::Original(path) => path,
            File::Temporary(file) => file.path(),
        }
    }
}

/// The opening tags of a document, as far as it is well formed.
pub fn tags(text: &str) -> impl Iterator<Item = BytesStart<'_>> {
    let mut reader = Reader::from_str(text);
    let events = std::iter::from_fn(move || reader.read_event().ok().filter(|e| *e != Event::Eof));
    events.filter_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(tag),
        _ => None,
    })
}

pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}
