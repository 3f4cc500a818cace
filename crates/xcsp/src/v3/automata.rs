//! `<regular>` and `<mdd>`.

use std::sync::Arc;

use indexmap::IndexSet;
use relsieve_model::{Automaton, Rule, State, Transition};
use rustc_hash::FxBuildHasher;

use crate::builder::Builder;
use crate::cursor::Cursor;
use crate::error::{Fault, Result};
use crate::terms::Parser;
use crate::xml::{Element, required};
use crate::{limits, rows};

/// Remembers the last automaton by its element's offset, so that a group shares it.
#[derive(Default)]
pub struct Automata {
    last: Option<(usize, bool, Arc<Automaton>)>,
}

#[derive(Default)]
struct States(IndexSet<String, FxBuildHasher>);

impl States {
    fn read(&mut self, cursor: &mut Cursor) -> Result<State> {
        if cursor.peek() == Some(b'%') {
            return Err(Fault::unsupported("a parameter in place of a state"));
        }
        let name = cursor.word()?;
        let known = self.0.get_index_of(name);
        let state = known.unwrap_or_else(|| self.0.insert_full(name.to_owned()).0);
        limits::at_most(state, limits::VARIABLES, "states")?;
        Ok(state as State)
    }
}

impl Automata {
    pub fn post(&mut self, parser: &mut Parser, element: &Element) -> Result<()> {
        let [list, transitions, start, finals] =
            element.parts(["list", "transitions", "start", "final"])?;
        let scope = parser.variables(required(list, "list")?)?;
        let symbolic = parser.builder.is_symbolic(scope[0]);
        let automaton = match self.last.take() {
            Some((offset, was, known)) if (offset, was) == (element.offset, symbolic) => known,
            _ => {
                let ends = if element.name == "regular" {
                    Some((required(start, "start")?, required(finals, "final")?))
                } else {
                    element.parts(["list", "transitions"]).map(|_| None)?
                };
                let transitions = required(transitions, "transitions")?;
                Arc::new(read(parser.builder, transitions, ends, symbolic)?)
            }
        };
        self.last = Some((element.offset, symbolic, automaton.clone()));
        parser.builder.post(scope, Rule::Automaton(automaton))
    }
}

/// `ends` holds `<start>` and `<final>`. A diagram has none: it runs from its root to its terminal.
fn read(
    builder: &mut Builder,
    transitions: &Element,
    ends: Option<(&Element, &Element)>,
    symbolic: bool,
) -> Result<Automaton> {
    let mut states = States::default();
    let arcs = transitions.scan(|cursor| {
        cursor.all(|cursor| {
            builder.cells.spend(3)?;
            cursor.expect("(")?;
            let from = states.read(cursor)?;
            cursor.expect(",")?;
            let value = rows::value(cursor, symbolic, builder)?;
            cursor.expect(",")?;
            let to = states.read(cursor)?;
            cursor.expect(")")?;
            Ok((from, value, to))
        })
    })?;
    let (start, finals) = if let Some((start, finals)) = ends {
        let start = start.scan(|cursor| states.read(cursor))?;
        (start, finals.scan(|cursor| cursor.all(|cursor| states.read(cursor)))?)
    } else {
        let count = states.0.len();
        let [root] = absent(count, arcs.iter().map(|arc| arc.2))[..] else {
            return Err(transitions.blame(Fault::malformed("the diagram needs exactly one root")));
        };
        let [terminal] = absent(count, arcs.iter().map(|arc| arc.0))[..] else {
            return Err(
                transitions.blame(Fault::malformed("the diagram needs exactly one terminal"))
            );
        };
        (root, vec![terminal])
    };
    let arcs = arcs.into_iter();
    let moves = arcs.filter_map(|(from, value, to)| Some(Transition { from, value: value?, to }));
    Ok(Automaton::new(start, finals, moves.collect()))
}

/// The states below `count` that are not among `present`.
fn absent(count: usize, present: impl Iterator<Item = State>) -> Vec<State> {
    let mut seen = vec![false; count];
    present.for_each(|state| seen[state as usize] = true);
    (0..count as State).filter(|&state| !seen[state as usize]).collect()
}
