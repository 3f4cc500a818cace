//! The partial order of levels, as the closure of what their families claim.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Level, registry};

impl Level {
    /// Whether this level's domains lie within those of `other`, on every network.
    pub fn implies(&self, other: &Self) -> bool {
        /// Two levels, the addresses of their families, and the size of the registry.
        type Question = (Level, Level, [usize; 3]);
        thread_local! {
            /// A grading asks the same for every puzzle.
            static ANSWERS: RefCell<FxHashMap<Question, bool>> = RefCell::default();
        }
        let [own, its] = [self, other].map(|level| Arc::as_ptr(&level.family).addr());
        let question = (self.clone(), other.clone(), [own, its, registry::families().len()]);
        ANSWERS.with_borrow_mut(|answers| {
            *answers.entry(question).or_insert_with(|| self.reaches(other))
        })
    }

    fn reaches(&self, other: &Self) -> bool {
        let (goal, mut reached, mut next) = (other.simplest(), vec![self.simplest()], 0);
        while let Some(level) = reached.get(next) {
            let is_goal = level.extends(&goal) && level.max_tuples == goal.max_tuples;
            if is_goal || (level.family.is_complete && goal.family.is_sound) {
                return true;
            }
            for weaker in level.directly_weaker(goal.max_tuples) {
                if weaker.singletons <= Self::MAX_SINGLETONS && !reached.contains(&weaker) {
                    reached.push(weaker);
                }
            }
            next += 1;
        }
        false
    }

    /// With M = 1 there is no combination, so a level on combinations is `gac`.
    fn simplest(&self) -> Self {
        if self.family.is_gac_at_one && self.parameters == [1] {
            return Self {
                singletons: self.singletons,
                max_tuples: self.max_tuples,
                ..Self::gac()
            };
        }
        self.clone()
    }

    /// Whether it is `other`, with perhaps more probes around it or greater parameters.
    fn extends(&self, other: &Self) -> bool {
        let mut parameters = self.parameters.iter().zip(&other.parameters);
        self.family.name == other.family.name
            && self.singletons >= other.singletons
            && parameters
                .all(|(own, its)| own == its || (own > its && self.family.grows_with_parameters))
    }

    /// The levels one step down. Probes around a level carry over to those below it.
    fn directly_weaker(&self, max_tuples: Option<u64>) -> Vec<Self> {
        let inside = |singletons: usize, level: Self| {
            let singletons = singletons + level.singletons;
            Self { singletons, max_tuples: self.max_tuples, ..level.simplest() }
        };
        let below = self.family.implies.iter().filter_map(|name| self.fill(name).parse().ok());
        let mut weaker: Vec<_> = below.map(|level| inside(self.singletons, level)).collect();
        for family in registry::families().iter() {
            let above =
                family.implied_by.iter().map(|name| name.fill(str::to_owned).parse::<Self>());
            for above in above.flatten().filter(|above| self.extends(above)) {
                weaker
                    .push(inside(self.singletons - above.singletons, Self::of(family, Vec::new())));
            }
        }
        let has_more = max_tuples.is_some_and(|n| self.max_tuples.is_none_or(|own| own > n));
        weaker.extend(
            (has_more && self.family.grows_with_constraints).then(|| self.on_at_most(max_tuples)),
        );
        weaker
    }
}
