use std::collections::BTreeSet;

use relsieve_dragnet::{Channel, Contacts, Date, Inquiry, suspects};
use relsieve_testkit::{Random, solutions};

use crate::{Spelt, chains, query};

const NAMES: [&str; 8] = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"];

#[derive(Debug)]
struct Case {
    rows: Vec<(Channel, &'static str, &'static str, String)>,
    window: Option<(String, String)>,
    from: Vec<&'static str>,
    to: Option<&'static str>,
    max_between: Option<u32>,
}

impl Case {
    fn random(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let day = |random: &mut Random, days| format!("2025-03-0{}", random.count(days));
        let row = |random: &mut Random| {
            let channel = random.pick(&[Channel::Call, Channel::Text]);
            let date = match seed % 3 {
                0 => day(random, 1..=6),
                1 => day(random, 2..=4) + random.pick(&[" 09:00", " 12:00", " 15:00"]),
                _ => {
                    day(random, 2..=3)
                        + random.pick(&["", " 09:00", " 09:00:10", " 09:00:20", " 15:00"])
                }
            };
            (channel, random.pick(&NAMES), random.pick(&NAMES), date)
        };
        Self {
            rows: (0..random.count(0..=22)).map(|_| row(&mut random)).collect(),
            window: random.chance(60).then(|| (day(&mut random, 1..=2), day(&mut random, 4..=6))),
            from: (0..random.count(1..=3)).map(|_| random.pick(&NAMES)).collect(),
            to: random.chance(70).then(|| random.pick(&NAMES)),
            max_between: random.chance(50).then(|| random.count(0..=4) as u32),
        }
    }

    fn contacts(&self) -> Contacts {
        let window = self.window.as_ref().map(|(a, b)| a.parse().unwrap()..=b.parse().unwrap());
        let mut contacts = Contacts::new(window);
        for channel in [Channel::Call, Channel::Text] {
            let rows = self.rows.iter().filter(|row| row.0 == channel);
            let rows = rows.map(|(_, from, to, date)| format!("{from},{to},{date}\n"));
            let everyone = NAMES.map(|name| format!("{name},{name},2025-03-03\n"));
            contacts.read(channel, &rows.chain(everyone).collect::<String>()).unwrap();
        }
        contacts
    }

    fn depth_first(&self, chain: Spelt, found: &mut BTreeSet<Spelt>) {
        let (people, dates) = &chain;
        let last = people.last().unwrap();
        if self.max_between.is_some_and(|most| people.len() > most as usize + 2) {
            return;
        }
        if people.len() > 1 && self.to.is_none_or(|to| to == last) {
            found.insert(chain.clone());
        }
        for (channel, a, b, date) in &self.rows {
            let backwards = (*channel == Channel::Call && b == last).then_some(a);
            let Some(next) = (a == last).then_some(b).or(backwards) else { continue };
            let is_in_time = self.window.as_ref().is_none_or(|(since, until)| {
                // Two dates can be in either order where the text of one starts the other.
                let may_precede = |a: &str, b: &str| a <= b || a.starts_with(b);
                dates.iter().chain([since]).all(|earlier| may_precede(earlier, date))
                    && may_precede(date, until)
            });
            if is_in_time && !people.iter().any(|person| person == next) {
                let mut longer = chain.clone();
                longer.0.push(next.to_string());
                longer.1.extend(self.window.iter().map(|_| date.clone()));
                self.depth_first(longer, found);
            }
        }
    }

    fn expected(&self) -> BTreeSet<Spelt> {
        let mut found = BTreeSet::new();
        for source in &self.from {
            self.depth_first((vec![source.to_string()], Vec::new()), &mut found);
        }
        found
    }
}

#[test]
fn chains_are_those_of_a_depth_first_search() {
    for seed in 0..1500 {
        let case = Case::random(seed);
        let contacts = case.contacts();
        let mut found = chains(&contacts, &query(&contacts, &case.from, case.to, case.max_between));
        assert!(found.is_sorted_by_key(|chain| chain.0.len()), "seed {seed}: {case:?}");
        found.sort();
        assert_eq!(found, Vec::from_iter(case.expected()), "seed {seed}: {case:?}");
    }
}

#[test]
fn suspects_are_those_who_start_a_chain() {
    for seed in 0..1500 {
        let case = Case::random(seed);
        let contacts = case.contacts();
        let found = suspects(&contacts, &query(&contacts, &case.from, case.to, case.max_between));
        let mut found: Vec<_> = found.iter().map(|&person| contacts.name(person)).collect();
        found.sort_unstable();
        let starts: BTreeSet<_> = case.expected().into_iter().map(|c| c.0[0].clone()).collect();
        assert_eq!(found, Vec::from_iter(starts), "seed {seed}: {case:?}");
    }
}

#[test]
fn the_exported_csp_has_one_solution_for_each_chain() {
    for seed in 0..200 {
        let case = Case { max_between: None, ..Case::random(seed) };
        let (contacts, between) = (case.contacts(), seed as usize % 3);
        let (query, mut xml) = (query(&contacts, &case.from, case.to, None), Vec::new());
        Inquiry::new(&contacts, &query).write_xcsp3(between as u32, &mut xml).unwrap();
        let model = relsieve_xcsp::read(str::from_utf8(&xml).unwrap()).unwrap();
        let expected = case.expected().iter().filter(|chain| chain.0.len() == between + 2).count();
        assert_eq!(solutions(&model).len(), expected, "seed {seed}: {case:?}");
    }
}

fn calls(pairs: impl IntoIterator<Item = (String, String)>) -> Contacts {
    let log: String = pairs.into_iter().map(|(a, b)| format!("{a}\t{b}\t1.1.2025\n")).collect();
    let mut contacts = Contacts::new(Some(Date::MIN..=Date::MAX));
    contacts.read(Channel::Call, &log).unwrap();
    contacts
}

#[test]
fn tables_that_are_solved_in_parts_lose_nothing() {
    let go_betweens: Vec<_> = (0..5000).map(|i| format!("p{i:04}")).collect();
    let both_ends = |name: &String| ["from", "until"].map(|end| (end.to_owned(), name.clone()));
    let contacts = calls(go_betweens.iter().flat_map(both_ends));
    let found = chains(&contacts, &query(&contacts, &["from"], Some("until"), Some(1)));
    assert_eq!(found.into_iter().map(|chain| chain.0[1].clone()).collect::<Vec<_>>(), go_betweens);
}

#[test]
fn a_clique_with_one_way_in_is_not_searched() {
    let name = |i| format!("p{i}");
    let clique = (1..40).flat_map(|a| (1..a).map(move |b| (name(a), name(b))));
    let contacts = calls(clique.chain([(name(0), name(1)), (name(1), name(99))]));
    assert_eq!(chains(&contacts, &query(&contacts, &["p0"], Some("p99"), None)).len(), 1);
}

#[test]
fn a_ring_has_a_short_way_round_and_a_long_one() {
    let contacts = calls((0..300).map(|i| (format!("p{i}"), format!("p{}", (i + 1) % 300))));
    let found = chains(&contacts, &query(&contacts, &["p0"], Some("p1"), None));
    assert_eq!(found.iter().map(|chain| chain.0.len()).collect::<Vec<_>>(), [2, 300]);
}
