//! OpenSudoku's XML, with one `<game data="...">` a puzzle.

use quick_xml::events::{BytesStart, Event};

use super::{Queue, cells, located};

/// Whether an XML document starts on this line.
pub fn starts(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("<?xml") || line.starts_with("<opensudoku")
}

/// Reads a document that starts on line `line`.
pub fn read(xml: &[u8], mut line: usize, queue: &mut Queue) {
    let mut reader = quick_xml::Reader::from_reader(xml);
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.name().as_ref() == "game" => {
                queue.push_back(located(line, data(&tag).and_then(|data| cells::from_line(&data))));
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
    Ok(data.ok_or("the game has no data")?.value.trim().to_owned())
}
