//! From a question to its chains, one length at a time.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::ControlFlow;

use relsieve_model::Value;
use relsieve_solver::Error;

use crate::contacts::{Contacts, Person};
use crate::csp::{Link, Tables};
use crate::date::Date;
use crate::dead_ends::drop_dead_ends;
use crate::rules::{Query, Step, deduce};
use crate::timeline::Timeline;

/// One way that the information could have gone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chain {
    /// From the source to the target. No one is there twice.
    pub people: Vec<Person>,
    /// The date of each link. Empty if dates play no part.
    pub dates: Vec<Date>,
}

/// A query, with what the Datalog rules deduce about it.
pub struct Inquiry<'c> {
    contacts: &'c Contacts,
    query: &'c Query,
    suspects: Vec<Person>,
    /// Each with its row in a table, by which they are sorted.
    steps: Vec<(Link, Step)>,
    timeline: Timeline,
    /// Those whom a step names, by name. Their positions are their values in the CSP.
    people: Vec<Person>,
    numbers: Vec<Value>,
}

impl<'c> Inquiry<'c> {
    /// Runs the rules.
    pub fn new(contacts: &'c Contacts, query: &'c Query) -> Self {
        let (suspects, mut steps) = deduce(contacts, query, true);
        if let Some(target) = query.target {
            drop_dead_ends(&mut steps, target, contacts.population());
        }
        let mut people: Vec<_> = steps.iter().flat_map(|step| [step.from, step.to]).collect();
        people.sort_unstable();
        people.dedup();
        people.sort_unstable_by_key(|&person| contacts.name(person));
        let mut numbers = vec![0; contacts.population()];
        for (number, person) in (0..).zip(&people) {
            numbers[person.0 as usize] = number;
        }
        let dates = steps.iter().map(|step| step.date);
        let timeline = if contacts.is_dated() { Timeline::of(dates) } else { Timeline::Undated };
        let linked = |step: Step| {
            let [start, end] = timeline.encode(step.date);
            ([numbers[step.from.0 as usize], numbers[step.to.0 as usize], start, end], step)
        };
        let mut steps: Vec<_> = steps.into_iter().map(linked).collect();
        steps.sort_unstable_by_key(|&(link, _)| link);
        Self { contacts, query, suspects, steps, timeline, people, numbers }
    }

    /// The sources that some chain starts from.
    pub fn suspects(&self) -> &[Person] {
        &self.suspects
    }

    /// Calls `visit` on each chain until it breaks: shortest first, then by names and dates.
    pub fn for_each_chain<B>(
        &self,
        mut visit: impl FnMut(&Chain) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        let shortest = self.steps.iter().map(|(_, step)| step.before + 1 + step.after).min();
        let most_between = self.query.max_between.map_or(usize::MAX, |most| most as usize);
        let mut chain = Chain::default();
        for links in shortest.unwrap_or(1) as usize..self.people.len() {
            if links - 1 > most_between {
                break;
            }
            let mut is_found = false;
            let flow = self.tables(links, true).solve(&self.timeline, |solution| {
                is_found = true;
                self.decode(solution, &mut chain);
                visit(&chain)
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
            // A length with no chain may lie between two that have one. But a longer chain has
            // to start with this many links, none of which reaches the target.
            let stop = |_: &[Value]| ControlFlow::Break(());
            if !is_found && self.tables(links, false).solve(&self.timeline, stop)?.is_continue() {
                break;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Writes the CSP of the chains with exactly `between` people between their ends as XCSP3,
    /// and then a comment that says whom each value stands for.
    pub fn write_xcsp3(&self, between: u32, out: &mut impl Write) -> io::Result<()> {
        let model = self.tables(between as usize + 1, true).model(&self.timeline);
        relsieve_xcsp::write(&model, out)?;
        writeln!(out, "<!-- The values of the person variables:")?;
        for (number, &person) in self.people.iter().enumerate() {
            // Two hyphens would end the comment.
            let name = format!("{:?}", self.contacts.name(person)).replace("--", "-\\u{2d}");
            writeln!(out, "{number} {name}")?;
        }
        if !matches!(self.timeline, Timeline::Undated | Timeline::Days) {
            writeln!(out, "The values of the date variables:")?;
            let dates = self.steps.iter().map(|(link, step)| (link[2], link[3], step.date));
            for (start, end, date) in BTreeSet::from_iter(dates) {
                let until = if start == end { String::new() } else { format!(" until {end}") };
                writeln!(out, "{start}{until}: {date}")?;
            }
        }
        writeln!(out, "-->")
    }

    /// The tables of the chains of `links` links, or, unless `arrives`, of the starts of longer ones.
    fn tables(&self, links: usize, arrives: bool) -> Tables {
        let sources = self.suspects.iter().map(|&source| self.numbers[source.0 as usize]);
        Tables::trace(links, sources, |position, sender| {
            let first = self.steps.partition_point(|(link, _)| link[0] < sender);
            let steps = self.steps[first..].iter();
            let fits = move |(_, step): &&(Link, Step)| {
                let left = links - 1 - position;
                let may_end = Some(step.to) != self.query.target || (arrives && left == 0);
                may_end
                    && step.before as usize <= position
                    && (!arrives || step.after as usize <= left)
            };
            let from_sender = steps.take_while(move |(link, _)| link[0] == sender);
            from_sender.filter(fits).map(|&(link, _)| link)
        })
    }

    fn decode(&self, solution: &[Value], chain: &mut Chain) {
        chain.people.clear();
        chain.dates.clear();
        chain.people.push(self.people[solution[0] as usize]);
        for link in solution[1..].chunks(1 + self.timeline.columns()) {
            chain.people.push(self.people[link[0] as usize]);
            chain.dates.extend(self.timeline.decode(&link[1..]));
        }
    }
}
