//! Writes chains as they come.

use std::borrow::Cow;
use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::{Chain, Contacts, Date, Person};

/// How chains are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One row a chain, for people to read.
    Table,
    /// One object a line.
    Json,
    /// One Graphviz graph of all the links.
    Dot,
}

/// A list of chains being written.
pub struct Listing<'c, W> {
    contacts: &'c Contacts,
    format: Format,
    out: W,
    count: u64,
    drawn_people: FxHashSet<Person>,
    drawn_links: FxHashSet<(Person, Person, Option<Date>)>,
}

/// `name` with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(name: &str) -> Cow<'_, str> {
    if !name.contains(char::is_control) {
        return name.into();
    }
    let spell = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    name.chars().map(spell).collect::<String>().into()
}

impl<'c, W: Write> Listing<'c, W> {
    /// Starts a list.
    pub fn new(contacts: &'c Contacts, format: Format, mut out: W) -> io::Result<Self> {
        if format == Format::Dot {
            writeln!(out, "digraph chains {{\n  rankdir=LR;\n  node [shape=box];")?;
        }
        let (drawn_people, drawn_links) = Default::default();
        Ok(Self { contacts, format, out, count: 0, drawn_people, drawn_links })
    }

    /// The number of chains so far.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Writes one chain.
    pub fn add(&mut self, chain: &Chain) -> io::Result<()> {
        self.count += 1;
        match self.format {
            Format::Table => self.add_row(chain),
            Format::Json => self.add_object(chain),
            Format::Dot => self.add_links(chain),
        }
    }

    /// Ends the list. A graph that `is_cut_off` says so in its caption.
    pub fn finish(mut self, is_cut_off: bool) -> io::Result<()> {
        match self.format {
            Format::Table if self.count == 0 && !is_cut_off => writeln!(self.out, "No chain.")?,
            Format::Dot if is_cut_off => {
                writeln!(self.out, "  label=\"Cut off after {} of the chains\";\n}}", self.count)?;
            }
            Format::Dot => writeln!(self.out, "}}")?,
            _ => {}
        }
        self.out.flush()
    }

    fn add_row(&mut self, chain: &Chain) -> io::Result<()> {
        if self.count == 1 {
            writeln!(self.out, "Between  Chain")?;
        }
        let mut names = chain.people.iter().map(|&person| printable(self.contacts.name(person)));
        write!(self.out, "{:>7}  {}", names.len() - 2, names.next().unwrap_or_default())?;
        for (i, name) in names.enumerate() {
            match chain.dates.get(i) {
                Some(date) => write!(self.out, " -({date})-> {name}")?,
                None => write!(self.out, " -> {name}")?,
            }
        }
        writeln!(self.out)
    }

    fn add_object(&mut self, chain: &Chain) -> io::Result<()> {
        let mut object = serde_json::Map::new();
        object
            .insert("people".into(), chain.people.iter().map(|&p| self.contacts.name(p)).collect());
        if self.contacts.is_dated() {
            object.insert(
                "dates".into(),
                chain.dates.iter().map(|date| date.day().to_string()).collect(),
            );
        }
        if chain.dates.iter().any(|date| date.time().is_some()) {
            let times = chain.dates.iter().map(|date| date.time().map(|time| time.to_string()));
            object.insert("times".into(), times.collect());
        }
        serde_json::to_writer(&mut self.out, &object)?;
        writeln!(self.out)
    }

    fn add_links(&mut self, chain: &Chain) -> io::Result<()> {
        for &person in chain.people.iter().filter(|&&person| self.drawn_people.insert(person)) {
            // Graphviz reads backslash escapes and HTML entities even in a quoted label.
            let name = printable(self.contacts.name(person));
            let label = name.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            writeln!(self.out, "  n{} [label=\"{label}\"];", person.0)?;
        }
        for (i, pair) in chain.people.windows(2).enumerate() {
            let date = chain.dates.get(i).copied();
            if self.drawn_links.insert((pair[0], pair[1], date)) {
                let label = date.map(|date| format!(" [label=\"{date}\"]")).unwrap_or_default();
                writeln!(self.out, "  n{} -> n{}{label};", pair[0].0, pair[1].0)?;
            }
        }
        Ok(())
    }
}
