//! The Datalog program.
//!
//! The rules follow routes that may visit a person twice. That changes no answer about a suspect:
//! cutting the loop out of a route leaves a shorter one whose dates are still in order.

use std::cmp::Reverse;

use ascent::ascent;
use rustc_hash::FxHashSet;

use crate::contacts::{Contacts, Person};
use crate::date::Date;
use crate::front::Front;

/// Who could have passed information to whom?
#[derive(Clone, Debug)]
pub struct Query {
    /// Those who had the information.
    pub sources: Vec<Person>,
    /// Where chains end. `None` stands for anyone.
    pub target: Option<Person>,
    /// The most people between the two ends of a chain.
    pub max_between: Option<u32>,
}

/// A link that some chain may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub from: Person,
    pub to: Person,
    pub date: Date,
    /// The fewest links that can come before it.
    pub before: u32,
    /// The fewest links that can come after it.
    pub after: u32,
}

ascent! {
    struct Rules;

    relation call(Person, Person, Date);
    relation text(Person, Person, Date);
    relation source(Person);
    relation target(Option<Person>);
    relation max_links(u32);
    // The sources whose chains are wanted. The suspects alone need only `latest`.
    relation traced(Person);

    // The first person can tell the second on that date.
    relation knows(Person, Person, Date);
    knows(a, b, date), knows(b, a, date) <-- call(a, b, date), if a != b;
    knows(a, b, date) <-- text(a, b, date), if a != b;

    // The latest instant at which a person can hold the information and still reach the target.
    lattice latest(Person, Front<Reverse<i64>>);
    latest(end, Front::of(0, Reverse(i64::MAX))) <-- target(?Some(end));
    latest(a, before) <--
        latest(b, front), knows(a, b, date), max_links(max),
        if let Some(before) = front.through(Reverse(date.end()), Reverse(date.start()), *max);

    // The earliest instant at which a person can hold the information.
    lattice earliest(Person, Front<i64>);
    earliest(start, Front::of(0, i64::MIN)) <-- traced(start);
    earliest(b, after) <--
        earliest(a, front), knows(a, b, date), !target(Some(*a)), max_links(max),
        if let Some(after) = front.through(date.start(), date.end(), *max);

    // A chain leads from this source to the target, or to anyone if there is none.
    relation linked(Person);
    linked(a) <-- source(a), latest(a, _), !target(Some(*a));
    linked(a) <-- target(end), if end.is_none(), source(a), knows(a, _, _);

    relation step(Step);
    step(Step { from: *a, to: *b, date: *date, before, after }) <--
        earliest(a, front), knows(a, b, date), if let Some(before) = front.links_by(date.end()),
        !target(Some(*a)), latest(b, onward),
        if let Some(after) = onward.links_by(Reverse(date.start())),
        max_links(max), if before + after < *max;
    step(Step { from: *a, to: *b, date: *date, before, after: 0 }) <--
        target(end), if end.is_none(), earliest(a, front), knows(a, b, date),
        if let Some(before) = front.links_by(date.end()), max_links(max), if before < *max;
}

/// The suspects in the order of the query, and, if `tracing`, the links that a chain may use.
pub(crate) fn deduce(
    contacts: &Contacts,
    query: &Query,
    tracing: bool,
) -> (Vec<Person>, Vec<Step>) {
    let mut rules = Rules {
        call: contacts.calls.clone(),
        text: contacts.texts.clone(),
        source: query.sources.iter().map(|&source| (source,)).collect(),
        target: vec![(query.target,)],
        max_links: vec![(query.max_between.map_or(u32::MAX, |most| most.saturating_add(1)),)],
        ..Rules::default()
    };
    if tracing {
        rules.traced = rules.source.clone();
    }
    rules.run();
    let mut linked: FxHashSet<_> = rules.linked.iter().map(|row| row.0).collect();
    let suspects = query.sources.iter().copied().filter(|source| linked.remove(source)).collect();
    (suspects, rules.step.iter().map(|row| row.0).collect())
}

/// The sources that some chain starts from, found in polynomial time.
pub fn suspects(contacts: &Contacts, query: &Query) -> Vec<Person> {
    deduce(contacts, query, false).0
}
