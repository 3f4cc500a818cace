//! Chains against a plain depth-first search, and logs as people export them.

mod chains;
mod logs;

use std::ops::ControlFlow;

use relsieve_dragnet::{Contacts, Inquiry, Query};

/// The names and dates of a chain.
type Spelt = (Vec<String>, Vec<String>);

fn query(contacts: &Contacts, from: &[&str], to: Option<&str>, max_between: Option<u32>) -> Query {
    let person = |name| contacts.find(name).unwrap_or_else(|| panic!("{name} is unknown"));
    Query {
        sources: from.iter().copied().map(person).collect(),
        target: to.map(person),
        max_between,
    }
}

fn chains(contacts: &Contacts, query: &Query) -> Vec<Spelt> {
    let mut all = Vec::new();
    let flow = Inquiry::new(contacts, query).for_each_chain(|chain| {
        let names = chain.people.iter().map(|&person| contacts.name(person).to_owned());
        all.push((names.collect(), chain.dates.iter().map(ToString::to_string).collect()));
        ControlFlow::<()>::Continue(())
    });
    assert!(flow.unwrap().is_continue());
    all
}
