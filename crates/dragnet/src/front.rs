//! The lattice that lets one rule weigh dates against the length of a chain.

use std::cmp::Ordering;

use ascent::Lattice;

/// The best date for each number of links, where less is better for both.
///
/// Links rise and dates fall along the list: no pair is beaten by another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Front<D>(Vec<(u32, D)>);

impl<D: Ord + Copy> Front<D> {
    pub fn of(links: u32, date: D) -> Self {
        Self(vec![(links, date)])
    }

    /// The fewest links that make `date`, if any do.
    pub fn links_by(&self, date: D) -> Option<u32> {
        self.0.get(self.0.partition_point(|&(_, best)| best > date)).map(|&(links, _)| links)
    }

    /// The front after one more link, which lasts from `start` to `end`, within `most` links.
    pub fn through(&self, start: D, end: D, most: u32) -> Option<Self> {
        let in_time = &self.0[self.0.partition_point(|&(_, best)| best > end)..];
        let mut onward = Self(Vec::new());
        for &(links, date) in in_time.iter().take_while(|&&(links, _)| links < most) {
            onward.0.push((links + 1, date.max(start)));
            if date <= start {
                break;
            }
        }
        (!onward.0.is_empty()).then_some(onward)
    }

    fn matches(&self, (links, date): (u32, D)) -> bool {
        self.links_by(date).is_some_and(|fewest| fewest <= links)
    }

    fn add(&mut self, (links, date): (u32, D)) -> bool {
        let is_new = !self.matches((links, date));
        if is_new {
            self.0.retain(|&(other_links, other_date)| other_links < links || other_date < date);
            self.0.insert(self.0.partition_point(|&(other, _)| other < links), (links, date));
        }
        is_new
    }
}

impl<D: Ord + Copy> PartialOrd for Front<D> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let covers = |a: &Self, b: &Self| b.0.iter().all(|&pair| a.matches(pair));
        let (above, below) = (covers(self, other), covers(other, self));
        (above || below).then(|| above.cmp(&below))
    }
}

impl<D: Ord + Copy> Lattice for Front<D> {
    fn join_mut(&mut self, other: Self) -> bool {
        other.0.into_iter().fold(false, |changed, pair| self.add(pair) | changed)
    }

    fn meet_mut(&mut self, other: Self) -> bool {
        let before = std::mem::replace(self, Self(Vec::new()));
        for (a, b) in before.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))) {
            self.add((a.0.max(b.0), a.1.max(b.1)));
        }
        *self != before
    }
}

#[test]
fn a_front_keeps_each_trade_off_and_nothing_beaten() {
    let (short, early) = (Front::of(1, 20), Front::of(3, 10));
    let both = short.clone().join(Front::of(4, 15)).join(early.clone());
    assert_eq!(both, Front(vec![(1, 20), (3, 10)]));
    assert_eq!([9, 10, 19, 20].map(|date| both.links_by(date)), [None, Some(3), Some(3), Some(1)]);
    assert!(both > short && short.partial_cmp(&early).is_none());
    assert_eq!(short.meet(early), Front::of(3, 20));
}
