//! Boxes that do not overlap: two that can be apart in only one dimension are kept apart in it.

use relsieve_kernel::{Builder, Halt, Priority, Progress, Reversible, Revision, Store};
use relsieve_model::VarId;

use super::{Filter, Term, variables};

#[derive(Clone)]
pub struct Span {
    pub origin: Term,
    pub length: Term,
}

/// What a pass knows of a [`Span`].
#[derive(Clone, Copy, Default)]
struct Bounds {
    earliest: i64,
    latest: i64,
    shortest: i64,
    may_be_ignored: bool,
}

impl Bounds {
    #[inline(always)]
    fn may_precede(self, other: Self) -> bool {
        self.earliest + self.shortest <= other.latest
    }
}

pub struct NoOverlap {
    /// The boxes, laid end to end.
    spans: Vec<Span>,
    dimensions: usize,
    zero_ignored: bool,
    bounds: Vec<Bounds>,
    /// For each box, how many values its terms had in all when its pairs were last looked at.
    sizes: Reversible,
    new_sizes: Vec<u64>,
    has_moved: Vec<bool>,
}

impl NoOverlap {
    /// There must be a box.
    pub fn new(builder: &mut Builder, boxes: &[Vec<Span>], zero_ignored: bool) -> Self {
        let (spans, new_sizes) = (boxes.concat(), vec![0; boxes.len()]);
        Self {
            bounds: vec![Bounds::default(); spans.len()],
            spans,
            dimensions: boxes[0].len(),
            zero_ignored,
            sizes: builder.reversible(new_sizes.clone()),
            new_sizes,
            has_moved: Vec::new(),
        }
    }

    #[inline(always)]
    fn separate(&self, a: usize, b: usize, store: &mut Store) -> Result<(), Halt> {
        let mut only = None;
        for pair in
            (0..self.dimensions).map(|at| (a * self.dimensions + at, b * self.dimensions + at))
        {
            let (a, b) = (self.bounds[pair.0], self.bounds[pair.1]);
            let may_be_apart = a.may_precede(b) || b.may_precede(a);
            if a.may_be_ignored
                || b.may_be_ignored
                || (may_be_apart && only.replace(pair).is_some())
            {
                return Ok(());
            }
        }
        let (a, b) = only.ok_or(Halt::Wipeout)?;
        for (span, own, other) in
            [(a, b), (b, a)].map(|(a, b)| (&self.spans[a], self.bounds[a], self.bounds[b]))
        {
            let (before, after) = (other.latest - own.shortest, other.earliest + other.shortest);
            if before < own.latest && own.earliest < after {
                span.origin.remove_between(store, before + 1, after - 1)?;
            }
            if !other.may_precede(own) {
                span.length.keep_between(store, i64::MIN, other.latest - own.earliest)?;
            }
        }
        Ok(())
    }
}

impl Filter for NoOverlap {
    const PRIORITY: Priority = Priority::TABLE;

    fn vars(&self) -> Vec<VarId> {
        variables(self.spans.iter().flat_map(|span| [&span.origin, &span.length]))
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        self.new_sizes.fill(0);
        for (at, (Span { origin, length }, known)) in
            self.spans.iter().zip(&mut self.bounds).enumerate()
        {
            let ((earliest, latest), shortest) = (origin.bounds(store), length.min(store));
            let may_be_ignored = self.zero_ignored && shortest <= 0 && length.contains(store, 0);
            *known = Bounds { earliest, latest, shortest, may_be_ignored };
            self.new_sizes[at / self.dimensions] +=
                (store.size(origin.var) + store.size(length.var)) as u64;
        }
        self.has_moved.clear();
        self.has_moved.extend(
            store.read(self.sizes).iter().zip(&self.new_sizes).map(|(old, new)| old != new),
        );
        store.write(self.sizes, 0, &self.new_sizes);
        let boxes = self.has_moved.len();
        for a in (0..boxes).filter(|&a| self.has_moved[a]) {
            store.meter.spend(2 * boxes)?;
            for b in (0..boxes).filter(|&b| b < a || !self.has_moved[b]) {
                self.separate(a, b, store)?;
            }
        }
        Ok(Progress::Stable)
    }
}
