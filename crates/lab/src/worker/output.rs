use std::io::{self, Write};

use crate::encode::json_line;
use crate::protocol::Reply;

/// Tells the batch. If it is gone, the end of the input will say so.
pub fn send(reply: &Reply) {
    // A level may have printed half a line.
    let line = [b"\n", &json_line(reply)[..]].concat();
    drop(io::stdout().lock().write_all(&line));
}
