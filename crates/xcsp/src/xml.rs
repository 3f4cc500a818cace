//! A document read one element at a time, so that only the constraint at hand is held as a tree.

use std::borrow::Cow;

use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, Event};
use quick_xml::{Reader, XmlVersion};

use crate::cursor::Cursor;
use crate::error::{Fault, Result, excerpt, line_ends};
use crate::limits::{self, Budget};

pub struct Document<'a> {
    source: &'a str,
    reader: Reader<&'a [u8]>,
    /// The last offset whose line was asked for, and that line.
    last_line: (usize, usize),
}

/// An element. It has no text and no children until [`Document::complete`] has read them.
pub struct Element<'a> {
    pub name: &'a str,
    pub attributes: Vec<(&'a str, Cow<'a, str>)>,
    pub text: Cow<'a, str>,
    pub children: Vec<Element<'a>>,
    /// Where it starts in the document, which also identifies it.
    pub offset: usize,
    /// How much of its parent's text comes before it.
    pub place_in_text: usize,
    text_offset: usize,
}

enum Node<'a> {
    Open(Element<'a>),
    Text(Cow<'a, str>),
    Close,
    End,
}

impl<'a> Document<'a> {
    pub fn new(source: &'a str) -> Self {
        // The reader would skip the mark itself, and then count positions without it.
        let source = source.trim_start_matches('\u{feff}');
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        Self { source, reader, last_line: (0, 1) }
    }

    /// The line of an element. Elements must be asked for in the document's order.
    pub fn line_of(&mut self, element: &Element) -> usize {
        let (offset, line) = self.last_line;
        let passed = &self.source.as_bytes()[offset..element.offset];
        self.last_line = (element.offset, line + line_ends(passed));
        self.last_line.1
    }

    fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    fn node(&mut self) -> Result<Node<'a>> {
        loop {
            let offset = self.position();
            let bad_xml = |cause: &dyn std::fmt::Display| {
                let cause: String = cause.to_string().chars().take(200).collect();
                Fault::malformed(format!("bad XML: {}", cause.escape_debug())).at(None, offset, 0)
            };
            return Ok(match self.reader.read_event().map_err(|error| bad_xml(&error))? {
                Event::Start(tag) => {
                    // The event lends its parts only briefly; the source has the same text.
                    let content = &self.source[offset + 1..][..tag.len()];
                    let name = &content[..tag.name().into_inner().len()];
                    let attributes = attributes(content, name).map_err(|error| bad_xml(&error))?;
                    let (text, children, text_offset) = ("".into(), Vec::new(), self.position());
                    Node::Open(Element {
                        name,
                        attributes,
                        text,
                        children,
                        offset,
                        place_in_text: 0,
                        text_offset,
                    })
                }
                Event::Text(text) => Node::Text(text.into_inner()),
                Event::CData(text) => Node::Text(text.into_inner()),
                Event::GeneralRef(name) => {
                    Node::Text(entity(&name).ok_or_else(|| bad_xml(&"unknown entity"))?)
                }
                Event::End(_) => Node::Close,
                Event::Eof => Node::End,
                _ => continue,
            });
        }
    }

    /// The next node that is not text, where only white space may stand between elements.
    fn markup(&mut self) -> Result<Node<'a>> {
        loop {
            let offset = self.position();
            match self.node()? {
                Node::Text(text) if text.trim_ascii().is_empty() => {}
                Node::Text(text) => {
                    let blank = text.len() - text.trim_ascii_start().len();
                    return Err(stray_text(&text).at(None, offset + blank, 0));
                }
                node => return Ok(node),
            }
        }
    }

    fn cut_off(&self, inside: &Element) -> Fault {
        let message = format!("the file is cut off inside <{}>", excerpt(inside.name));
        Fault::malformed(message).at(None, self.position(), 0)
    }

    pub fn root(&mut self) -> Result<Element<'a>> {
        match self.markup()? {
            Node::Open(root) => Ok(root),
            _ => Err(Fault::malformed("the file has no <instance>")),
        }
    }

    /// Checks that nothing follows the root.
    pub fn end(&mut self) -> Result<()> {
        match self.markup()? {
            Node::Open(extra) => Err(extra.blame(Fault::malformed("it follows </instance>"))),
            _ => Ok(()),
        }
    }

    /// Opens the next child of `parent`, which is the innermost open element.
    pub fn child_of(&mut self, parent: &Element) -> Result<Option<Element<'a>>> {
        match self.markup()? {
            Node::Open(child) => Ok(Some(child)),
            Node::Close => Ok(None),
            _ => Err(self.cut_off(parent)),
        }
    }

    /// The next child of `parent`, with all its content.
    pub fn complete_child_of(&mut self, parent: &Element) -> Result<Option<Element<'a>>> {
        self.child_of(parent)?.map(|child| self.complete(child)).transpose()
    }

    /// Reads the content of the element that was just opened.
    pub fn complete(&mut self, mut current: Element<'a>) -> Result<Element<'a>> {
        let mut ancestors = Vec::new();
        let mut parts = Budget::new(limits::PARTS, "elements inside one element");
        loop {
            let offset = self.position();
            match self.node()? {
                Node::Open(mut child) => {
                    child.place_in_text = current.text.len();
                    let room = parts.spend(1).and(limits::check_depth(ancestors.len() + 1));
                    room.map_err(|fault| child.blame(fault))?;
                    ancestors.push(std::mem::replace(&mut current, child));
                }
                Node::Text(text) if !current.text.is_empty() => current.text += text,
                Node::Text(text) if text.trim_ascii_start().is_empty() => {}
                Node::Text(text) => (current.text, current.text_offset) = (text, offset),
                Node::Close => match ancestors.pop() {
                    Some(parent) => {
                        let child = std::mem::replace(&mut current, parent);
                        current.children.push(child);
                    }
                    None => return Ok(current),
                },
                Node::End => return Err(self.cut_off(&current)),
            }
        }
    }
}

fn attributes<'a>(tag: &'a str, name: &str) -> quick_xml::Result<Vec<(&'a str, Cow<'a, str>)>> {
    Attributes::new(tag, name.len())
        .map(|attribute| {
            let attribute = attribute?;
            Ok((attribute.key.into_inner(), attribute.normalized_value(XmlVersion::Implicit1_0)?))
        })
        .collect()
}

fn entity(name: &BytesRef) -> Option<Cow<'static, str>> {
    match name.resolve_char_ref().ok()? {
        Some(character) => Some(character.to_string().into()),
        None => quick_xml::escape::resolve_xml_entity(name).map(Cow::from),
    }
}

fn stray_text(text: &str) -> Fault {
    Fault::malformed(format!("unexpected text `{}`", excerpt(text.trim_ascii())))
}

impl<'a> Element<'a> {
    /// Places a fault at this element, unless it has a place already.
    pub fn blame(&self, fault: Fault) -> Fault {
        fault.at(Some(self.name), self.offset, 0)
    }

    pub fn unsupported(&self) -> Fault {
        Fault::unsupported(format!("<{}>", excerpt(self.name))).at(None, self.offset, 0)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.trim_ascii())
    }

    pub fn required_attribute(&self, name: &str) -> Result<&str> {
        let missing = || self.blame(Fault::malformed(format!("the attribute {name} is missing")));
        self.attribute(name).ok_or_else(missing)
    }

    pub fn number_attribute<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>> {
        let bad = |_| self.blame(Fault::malformed(format!("{name} is not a number in range")));
        self.attribute(name).map(|value| value.parse().map_err(bad)).transpose()
    }

    /// Refuses the first attribute that `is_known`, given its name and value, does not accept.
    pub fn check_attributes(&self, is_known: impl Fn(&str, &str) -> bool) -> Result<()> {
        let is_plumbing = |key: &str| key.starts_with("xmlns") || key.starts_with("xsi:");
        for (key, value) in &self.attributes {
            if !is_known(key, value.trim_ascii()) && !is_plumbing(key) {
                let what = format!("{}=\"{}\"", excerpt(key), excerpt(value));
                return Err(self.blame(Fault::unsupported(what)));
            }
        }
        Ok(())
    }

    /// The children, where there must be no text beside them.
    pub fn only_children(&self) -> Result<&[Element<'a>]> {
        if !self.text.is_empty() {
            return Err(self.blame(stray_text(&self.text)));
        }
        Ok(&self.children)
    }

    /// The child of each name. Any other child, and a second of one name, is refused.
    pub fn parts<const N: usize>(&self, names: [&str; N]) -> Result<[Option<&Element<'a>>; N]> {
        let mut parts = [None; N];
        for child in self.only_children()? {
            let slot = names.iter().position(|&name| name == child.name);
            if parts[slot.ok_or_else(|| child.unsupported())?].replace(child).is_some() {
                return Err(self.blame(Fault::unsupported(format!("a second <{}>", child.name))));
            }
        }
        Ok(parts)
    }

    /// Like [`Element::parts`], but a bare text is short for the first part.
    pub fn parts_or_text<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<&Element<'a>>; N]> {
        if self.children.is_empty() {
            return Ok(std::array::from_fn(|slot| (slot == 0).then_some(self)));
        }
        self.parts(names)
    }

    /// Parses all of the text. A fault is placed on the line where the parser stopped.
    pub fn scan<T>(&self, parse: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
        if let Some(child) = self.children.first() {
            return Err(child.unsupported());
        }
        let mut cursor = Cursor::new(&self.text);
        let parsed = parse(&mut cursor).and_then(|value| cursor.expect_end().map(|()| value));
        parsed.map_err(|fault| {
            fault.at(Some(self.name), self.text_offset, line_ends(cursor.consumed()))
        })
    }
}

/// A part that must be there.
pub fn required<'e, 'a>(part: Option<&'e Element<'a>>, name: &str) -> Result<&'e Element<'a>> {
    part.ok_or_else(|| Fault::malformed(format!("<{name}> is missing")))
}
