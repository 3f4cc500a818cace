//! XCSP3: the sections of a file, and the blocks, groups and slides that hold its constraints.

mod automata;
mod comparisons;
mod connection;
mod counting;
mod packing;
mod tables;
mod variables;

use std::borrow::Cow;

use relsieve_model::{Model, Origin};
use rustc_hash::FxHashMap;

use crate::builder::{Builder, undeclared};
use crate::error::{Fault, Result};
use crate::limits;
use crate::terms::{Bindings, Parser, Term, variable_term};
use crate::xml::{Document, Element, required};

/// The elements that are posted as a rule of another name.
const OTHER_NAMES: [&str; 8] = [
    "instantiation",
    "mdd",
    "allDifferent",
    "allEqual",
    "ordered",
    "clause",
    "minimumArg",
    "maximumArg",
];

struct Reader<'d, 'a> {
    document: &'d mut Document<'a>,
    builder: Builder,
    tables: tables::Tables<'a>,
    automata: automata::Automata,
    /// The text of each part of a constraint that has an id, for `as` to refer to.
    aliases: FxHashMap<String, Cow<'a, str>>,
    /// The line of the constraint, slide or `<args>` that is being read.
    line: usize,
}

pub fn read<'a>(document: &mut Document<'a>, root: &Element, first: Element<'a>) -> Result<Model> {
    if root.attribute("type") == Some("COP") {
        return Err(root.blame(Fault::optimisation()));
    }
    check_attributes(root)?;
    let (tables, automata, aliases) = Default::default();
    let mut reader =
        Reader { document, builder: Builder::new(), tables, automata, aliases, line: 1 };
    let mut next = Some(first);
    while let Some(section) = next {
        check_attributes(&section)?;
        match section.name {
            "variables" => reader.variables(&section)?,
            "constraints" => reader.constraints(section)?,
            // Hints to a search, which leave the problem as it is.
            "annotations" => drop(reader.document.complete(section)?),
            "objectives" => return Err(section.blame(Fault::optimisation())),
            _ => return Err(section.unsupported()),
        }
        next = reader.document.child_of(root)?;
    }
    Ok(reader.builder.finish())
}

/// An attribute that is not listed here may change the meaning, so it is refused.
fn check_attributes(element: &Element) -> Result<()> {
    element.check_attributes(|key, value| match (element.name, key) {
        (_, "id" | "class" | "note") => true,
        ("instance", "format") => value.starts_with("XCSP3"),
        ("instance", "type") => value == "CSP",
        ("var" | "array", "type") => matches!(value, "integer" | "symbolic"),
        ("array", "size") | ("domain", "for") | ("ordered", "case") => true,
        ("array", "startIndex") => value == "0",
        ("var" | "array" | "domain" | "list" | "matrix" | "supports" | "conflicts", "as") => true,
        ("transitions" | "coeffs" | "values" | "function" | "occurs" | "sizes", "as") => true,
        ("origins" | "lengths" | "ends" | "heights" | "weights" | "profits", "as") => true,
        ("list", "offset" | "collect") => true,
        ("list" | "channel" | "circuit" | "conditions", "startIndex") => true,
        ("matrix", "startRowIndex" | "startColIndex") => true,
        ("index" | "minimumArg" | "maximumArg", "rank") => {
            matches!(value, "any" | "first" | "last")
        }
        ("slide", "circular") | ("values", "closed" | "covered") | ("noOverlap", "zeroIgnored") => {
            matches!(value, "true" | "false")
        }
        _ => false,
    })?;
    element.children.iter().try_for_each(check_attributes)
}

/// One more than the highest `%i` of a template, and whether it also has `%...`.
fn parameters(template: &Element) -> (usize, bool) {
    let parameter = |after: &str| {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let count = after[..digits].parse().map_or(0, |index: usize| index.saturating_add(1));
        (count, after.starts_with("..."))
    };
    let own = template.text.split('%').skip(1).map(parameter);
    let all = own.chain(template.children.iter().map(parameters));
    all.fold((0, false), |a, b| (a.0.max(b.0), a.1 || b.1))
}

impl<'a> Reader<'_, 'a> {
    fn variables(&mut self, section: &Element) -> Result<()> {
        while let Some(element) = self.document.complete_child_of(section)? {
            check_attributes(&element)?;
            variables::declare(&mut self.builder, &element).map_err(|f| element.blame(f))?;
        }
        Ok(())
    }

    fn constraints(&mut self, section: Element<'a>) -> Result<()> {
        let mut open = vec![section];
        while let Some(parent) = open.last() {
            let Some(element) = self.document.child_of(parent)? else {
                open.pop();
                continue;
            };
            check_attributes(&element)?;
            self.builder.label = None;
            self.line = self.document.line_of(&element);
            match element.name {
                "block" => {
                    limits::check_depth(open.len()).map_err(|fault| element.blame(fault))?;
                    open.push(element);
                }
                "group" => self.group(&element)?,
                "slide" => {
                    let slide = self.complete(element)?;
                    self.slide(&slide).map_err(|fault| slide.blame(fault))?;
                }
                _ => {
                    let constraint = self.complete(element)?;
                    self.builder.label = constraint.attribute("id").map(str::to_owned);
                    self.post(&constraint, Bindings::default()).map_err(|f| constraint.blame(f))?;
                }
            }
        }
        Ok(())
    }

    fn complete(&mut self, element: Element<'a>) -> Result<Element<'a>> {
        let mut element = self.document.complete(element)?;
        check_attributes(&element)?;
        self.resolve_aliases(&mut element)?;
        Ok(element)
    }

    fn resolve_aliases(&mut self, element: &mut Element<'a>) -> Result<()> {
        for part in &mut element.children {
            if let Some(id) = part.attribute("as") {
                part.parts([])?;
                let text = self.aliases.get(id).ok_or_else(|| part.blame(undeclared(id)))?;
                part.text = text.clone();
            }
            if let Some(id) = part.attribute("id") {
                self.aliases.insert(id.to_owned(), part.text.clone());
            }
            self.resolve_aliases(part)?;
        }
        Ok(())
    }

    fn parser(&mut self) -> Parser<'_> {
        Parser { builder: &mut self.builder, bindings: Bindings::default() }
    }

    fn group(&mut self, group: &Element) -> Result<()> {
        let template = self.document.child_of(group)?.filter(|first| first.name != "args");
        let missing = || group.blame(Fault::malformed("it does not start with a constraint"));
        let template = self.complete(template.ok_or_else(missing)?)?;
        let (count, has_rest) = parameters(&template);
        while let Some(args) = self.document.complete_child_of(group)? {
            if args.name != "args" {
                return Err(args.unsupported());
            }
            check_attributes(&args)?;
            self.line = self.document.line_of(&args);
            let values = self.parser().terms(&args)?;
            if values.len() < count || (values.len() > count && !has_rest) {
                let message = format!("{} arguments for {count} parameters", values.len());
                return Err(args.blame(Fault::malformed(message)));
            }
            let bindings = Bindings { values: &values, rest: count, names: &[] };
            self.post(&template, bindings).map_err(|fault| args.blame(fault))?;
        }
        Ok(())
    }

    fn slide(&mut self, slide: &Element<'a>) -> Result<()> {
        let (template, lists) = match slide.only_children()?.split_last() {
            Some((last, lists)) if last.name != "list" => (last, lists),
            _ => return Err(Fault::malformed("it does not end with a constraint")),
        };
        required(lists.first(), "list")?;
        let (count, has_rest) = parameters(template);
        let default_width = if lists.len() == 1 { count } else { 1 };
        let tracks = lists.iter().map(|list| Track::read(&mut self.parser(), list, default_width));
        let tracks = tracks.collect::<Result<Vec<_>>>()?;
        let width = tracks.iter().fold(0_usize, |sum, track| sum.saturating_add(track.width));
        if width < count || (width > count && !has_rest) {
            return Err(Fault::malformed(format!("{width} arguments for {count} parameters")));
        }
        let circular = slide.attribute("circular") == Some("true");
        let windows = tracks[0].windows(circular);
        if tracks.iter().any(|track| track.windows(circular) < windows) {
            return Err(Fault::malformed("a later list runs out before the first"));
        }
        for window in 0..windows {
            self.builder.terms.spend(width)?;
            let values: Vec<_> = tracks.iter().flat_map(|track| track.window(window)).collect();
            self.post(template, Bindings { values: &values, rest: count, names: &[] })?;
        }
        Ok(())
    }

    fn post(&mut self, element: &Element<'a>, bindings: Bindings) -> Result<()> {
        let name = OTHER_NAMES.into_iter().find(|&name| name == element.name);
        self.builder.origin = Some(Origin { name, line: self.line });
        let parser = &mut Parser { builder: &mut self.builder, bindings };
        let global = match element.name {
            "extension" => return self.tables.extension(parser, element),
            "instantiation" => return tables::instantiation(parser, element),
            "intension" => {
                let [function] = element.parts_or_text(["function"])?;
                let expr = parser.expression(required(function, "function")?)?;
                return parser.builder.post_predicate(expr);
            }
            "regular" | "mdd" => return self.automata.post(parser, element),
            "allDifferent" => return comparisons::all_different(parser, element),
            "allEqual" => return comparisons::all_equal(parser, element),
            "ordered" => return comparisons::ordered(parser, element),
            "lex" => return comparisons::lex(parser, element),
            "clause" => return counting::clause(parser, element),
            "precedence" => comparisons::precedence,
            "sum" => counting::sum,
            "count" => counting::count,
            "nValues" => counting::n_values,
            "cardinality" => counting::cardinality,
            "element" => connection::element,
            "minimum" | "maximum" | "minimumArg" | "maximumArg" => connection::extremum,
            "channel" => connection::channel,
            "circuit" => connection::circuit,
            "noOverlap" => packing::no_overlap,
            "cumulative" => packing::cumulative,
            "binPacking" => packing::bin_packing,
            "knapsack" => packing::knapsack,
            _ => return Err(element.unsupported()),
        };
        let global = global(parser, element)?;
        parser.builder.post_global(&[], global)
    }
}

/// One list of a slide.
struct Track {
    items: Vec<Term>,
    step: usize,
    width: usize,
}

impl Track {
    fn read(parser: &mut Parser, list: &Element, default_width: usize) -> Result<Self> {
        if list.name != "list" {
            return Err(list.unsupported());
        }
        let step = list.number_attribute("offset")?.unwrap_or(1);
        let width = list.number_attribute("collect")?.unwrap_or(default_width);
        if step == 0 || width == 0 {
            return Err(list.blame(Fault::malformed("offset and collect must be 1 or more")));
        }
        let items = parser.variables(list)?.into_iter().map(variable_term).collect();
        Ok(Self { items, step, width })
    }

    fn windows(&self, circular: bool) -> usize {
        let overhang = if circular { 0 } else { self.width - 1 };
        self.items.len().saturating_sub(overhang).div_ceil(self.step)
    }

    fn window(&self, number: usize) -> impl Iterator<Item = Term> {
        let start = number * self.step;
        (start..start + self.width).map(|index| self.items[index % self.items.len()].clone())
    }
}
