//! OpenSudoku's XML, with one `<game data="...">` a puzzle.

use quick_xml::events::{BytesStart, Event};

use super::cells;
use super::entry::{Queue, located};

/// Whether an XML document starts on this line.
pub fn starts(line: &[u8]) -> bool {
    line.starts_with(b"<?xml") || line.starts_with(b"<opensudoku")
}

/// Reads a document that starts on line `line`.
pub fn read(xml: &[u8], mut line: usize, queue: &mut Queue) {
    let mut reader = quick_xml::Reader::from_reader(xml);
    let mut is_open = false;
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.name().as_ref() == "game" => {
                queue.push_back(located(line, data(&tag).and_then(|data| cells::from_line(&data))));
            }
            Ok(Event::Start(tag)) if tag.name().as_ref() == "opensudoku" => is_open = true,
            Ok(Event::End(tag)) if tag.name().as_ref() == "opensudoku" => is_open = false,
            Ok(Event::Eof) if is_open => {
                return queue.push_back(located(line, Err("the file is cut off".into())));
            }
            Ok(Event::Eof) => return,
            Ok(_) => {}
            Err(error) => return queue.push_back(located(line, Err(error.to_string()))),
        }
        line += memchr::memchr_iter(b'\n', &xml[start..reader.buffer_position() as usize]).count();
    }
}

fn data(game: &BytesStart) -> Result<String, String> {
    let data = game.try_get_attribute("data").map_err(|error| error.to_string())?;
    let data = data.ok_or("the game has no data")?.value;
    match data.trim().strip_prefix("version:") {
        Some(saved) => givens(saved).ok_or_else(|| "the saved game does not have 81 cells".into()),
        None => Ok(data.trim().to_owned()),
    }
}

/// The app saves its version and a line break, and then some fields for each cell. In every version
/// the first is the digit, and the last is 1 if the player may change it.
fn givens(saved: &str) -> Option<String> {
    let (_, cells) = saved.trim_start().split_once([';', '\n', ' '])?;
    let fields: Vec<_> = cells.split('|').map(str::trim).filter(|f| !f.is_empty()).collect();
    let width = Some(fields.len() / 81).filter(|&width| width > 1 && width * 81 == fields.len())?;
    Some(
        fields
            .chunks(width)
            .map(|cell| if cell[width - 1] == "0" { cell[0] } else { "0" })
            .collect(),
    )
}
