//! Nogoods from restarts (Lecoutre, Saïs, Tabary and Vidal, 2007), with two watched assignments.

use relsieve_kernel::{
    Builder, Engine, Event, Handle, Priority, Progress, Propagator, Revision, Store,
};
use relsieve_model::{ConstraintId, Value, VarId};

/// A variable and one of its value indexes.
pub(crate) type Assignment = (VarId, u32);

#[derive(Clone, Copy)]
struct Watch {
    value: u32,
    /// The nogood's place among the assignments. Its first two are the watched ones.
    start: u32,
    len: u32,
}

/// Sets of assignments that search has refuted. It has one instance for each variable.
pub struct Nogoods {
    assignments: Vec<Assignment>,
    watches: Vec<Vec<Watch>>,
}

impl Nogoods {
    /// Adds an empty store of nogoods to an engine.
    pub fn post(builder: &mut Builder) -> Handle<Self> {
        let variables = builder.store().variables();
        let handle = builder
            .add(Self { assignments: Vec::new(), watches: vec![Vec::new(); variables.len()] });
        variables.for_each(|var| {
            builder.watch(handle.instance(var.index()), Priority::CHEAP, [Event::Fixed(var)])
        });
        handle
    }

    /// Adds two or more assignments, none of which holds now.
    pub(crate) fn add(&mut self, nogood: impl Iterator<Item = Assignment>) {
        /// Forgetting a nogood only repeats work, so the store stops growing here.
        const MOST_ASSIGNMENTS: usize = 1 << 24;
        let start = self.assignments.len();
        if start < MOST_ASSIGNMENTS {
            self.assignments.extend(nogood);
            let len = (self.assignments.len() - start) as u32;
            for &(var, value) in &self.assignments[start..start + 2] {
                self.watches[var.index()].push(Watch { value, start: start as u32, len });
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        if !std::mem::take(&mut self.assignments).is_empty() {
            self.watches.iter_mut().for_each(Vec::clear);
        }
    }
}

/// Nogoods in the model's values, which any engine can take over.
#[derive(Default)]
pub(crate) struct Learnt {
    assignments: Vec<(VarId, Value)>,
    /// The start and the length of each.
    spans: Vec<(u32, u32)>,
}

impl Learnt {
    pub fn of(engine: &mut Engine, nogoods: Handle<Nogoods>) -> Self {
        let Nogoods { assignments, watches } = engine.propagator(nogoods);
        let mut spans = Vec::from_iter(watches.iter().flatten().map(|w| (w.start, w.len)));
        spans.sort_unstable();
        spans.dedup();
        let indexes = assignments.clone();
        let spell = |(var, at): Assignment| (var, engine.store.universe(var).values()[at as usize]);
        Self { assignments: indexes.into_iter().map(spell).collect(), spans }
    }

    /// Adds them to an engine that is at its root closure.
    pub fn post(self, engine: &mut Engine, nogoods: Handle<Nogoods>) {
        engine.store.meter.count(self.assignments.len());
        for (start, len) in self.spans {
            let index = |&(var, value): &(VarId, Value)| {
                Some((var, engine.store.universe(var).index_of(value)? as u32))
            };
            let nogood = self.assignments[start as usize..][..len as usize].iter().map(index);
            if let Some(nogood) = nogood.collect::<Option<Vec<_>>>() {
                engine.propagator(nogoods).add(nogood.into_iter());
            }
        }
    }
}

impl Propagator for Nogoods {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let var = VarId(instance as u32);
        if self.watches[instance].is_empty() || !store.is_fixed(var) {
            return Ok(Progress::Stable);
        }
        let (value, mut at) = (store.min(var) as u32, 0);
        store.meter.count(self.watches[instance].len());
        while let Some(&watch) = self.watches[instance].get(at) {
            at += 1;
            if watch.value != value {
                continue;
            }
            let nogood = &mut self.assignments[watch.start as usize..][..watch.len as usize];
            if nogood[0].0 == var {
                nogood.swap(0, 1);
            }
            let (other, other_value) = (nogood[0].0, nogood[0].1 as usize);
            if !store.contains(other, other_value) {
                continue;
            }
            let holds = |&(var, value): &Assignment| {
                store.is_fixed(var) && store.contains(var, value as usize)
            };
            match nogood[2..].iter().position(|assignment| !holds(assignment)) {
                Some(free) => {
                    nogood.swap(1, free + 2);
                    at -= 1;
                    self.watches[instance].swap_remove(at);
                    self.watches[nogood[1].0.index()].push(Watch { value: nogood[1].1, ..watch });
                }
                None => store.remove(other, other_value)?,
            }
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &[]
    }
}
