//! Times `dragnet` on random logs of doubling size, from text to suspects and to the first chains.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use relsieve_dragnet::{Channel, Contacts, Date, Inquiry, Query, suspects};
use relsieve_testkit::Random;

/// A year of contacts among `people`.
fn log(random: &mut Random, rows: usize, people: usize) -> String {
    let mut text = String::new();
    for _ in 0..rows {
        let [from, to, day, month] = [people, people, 28, 12].map(|most| random.count(1..=most));
        writeln!(text, "Person {from}\tPerson {to}\t{day}.{month}.2025").unwrap();
    }
    text
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (job(), start.elapsed().as_secs_f64())
}

fn main() {
    println!("contacts  read (s)  suspects (s)  both, a contact (µs)  chains  listing (s)");
    for rows in [125_000, 250_000, 500_000, 1_000_000] {
        let mut random = Random::new(0);
        let logs =
            [Channel::Call, Channel::Text].map(|c| (c, log(&mut random, rows / 2, rows / 10)));
        let mut contacts = Contacts::new(Some(Date::MIN..=Date::MAX));
        let (_, reading) =
            timed(|| logs.iter().map(|(c, log)| contacts.read(*c, log).unwrap()).count());
        let person = |number| contacts.find(&format!("Person {number}"));
        let sources = (2..=11).filter_map(person).collect();
        let query = Query { sources, target: person(1), max_between: None };

        let (found, deducing) = timed(|| suspects(&contacts, &query));
        assert!(!found.is_empty(), "the log is dense enough to link someone");
        let mut wanted = 1..1000;
        let count =
            |_: &_| wanted.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
        let (flow, listing) = timed(|| Inquiry::new(&contacts, &query).for_each_chain(count));
        let chains = if flow.unwrap().is_break() { wanted.end } else { wanted.start - 1 };
        assert!(chains >= found.len() || chains == wanted.end, "each suspect starts a chain");
        let each = (reading + deducing) * 1e6 / rows as f64;
        println!(
            "{rows:>8}  {reading:>8.2}  {deducing:>12.2}  {each:>20.2}  {chains:>6}  {listing:>11.2}"
        );
    }
}
