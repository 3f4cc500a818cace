//! What an outside solver printed.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

/// The most bytes of a line, and of all `v` lines, that are kept.
const LONGEST_SOLUTION: usize = 256 << 20;
/// How many lines are a solver's last words, and how many characters of each.
const LAST_WORDS: (usize, usize) = (3, 200);

#[derive(Debug, Default)]
pub struct Transcript {
    pub status: Option<String>,
    /// The `v` lines, joined.
    pub values: String,
    pub decisions: Option<u64>,
    pub failures: Option<u64>,
    last_lines: VecDeque<String>,
}

impl Transcript {
    pub fn read(stream: impl Read) -> Self {
        let (mut transcript, mut reader) = (Self::default(), BufReader::new(stream));
        let (mut line, longest) = (Vec::new(), LONGEST_SOLUTION as u64);
        while (&mut reader).take(longest).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
            if !line.ends_with(b"\n") {
                drop(reader.skip_until(b'\n'));
            }
            transcript.hear(console::strip_ansi_codes(&String::from_utf8_lossy(&line)).trim());
            line.clear();
        }
        transcript
    }

    fn hear(&mut self, line: &str) {
        let number = |count: &str| count.replace(',', "").parse().ok();
        match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
            [] => {}
            ["s", status] => self.status = Some(status.to_owned()),
            ["v", ..] if self.values.len() < LONGEST_SOLUTION => self.values += &line[1..],
            ["d", "DECISIONS", count, ..] => self.decisions = number(count),
            ["d", "FAILURES", count, ..] | ["d", "WRONG", "DECISIONS", count] => {
                self.failures = number(count);
            }
            // The frames of a Java stack would push its message out.
            ["at", _] => {}
            _ => {
                self.last_lines.push_back(line.chars().take(LAST_WORDS.1).collect());
                self.last_lines.drain(..self.last_lines.len().saturating_sub(LAST_WORDS.0));
            }
        }
    }

    pub fn last_words(&self) -> Option<String> {
        (!self.last_lines.is_empty()).then(|| Vec::from(self.last_lines.clone()).join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_status_values_and_counters_among_colours() {
        let text = "c hi\r\n\x1b[32ms SATISFIABLE\x1b[0m\r\nv 1 s UNSATISFIABLE\nv 2\n\
                    d WRONG DECISIONS  1,007  (5 wrg/s)\nc bye\n\tat Main.main(Main.java:3)\n\n";
        let heard = Transcript::read(text.as_bytes());
        assert_eq!(heard.status.as_deref(), Some("SATISFIABLE"));
        assert_eq!(heard.values, " 1 s UNSATISFIABLE 2");
        assert_eq!((heard.decisions, heard.failures), (None, Some(1007)));
        assert_eq!(heard.last_words().unwrap(), "c hi c bye");
    }
}
