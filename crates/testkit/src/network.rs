//! The pieces that random networks are made of.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_model::{Constraint, Model, Polarity, Relation, STAR, Value, VarId};

use crate::state::{assignments, declared_domains};

/// A seeded source of choices, the same on every platform.
pub struct Random(ChaCha8Rng);

impl Random {
    /// The source with this seed.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A count in `range`.
    pub fn count(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.random_range(range)
    }

    /// A value in `range`.
    pub fn value(&mut self, range: RangeInclusive<Value>) -> Value {
        self.0.random_range(range)
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.count(1..=100) <= percent
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.0).expect("there is something to pick").clone()
    }

    /// `count` of `items`, or all if there are fewer, in random order.
    pub fn sample<T>(&mut self, items: impl IntoIterator<Item = T>, count: usize) -> Vec<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        items.shuffle(&mut self.0);
        items.truncate(count);
        items
    }
}

/// A network being drawn.
pub(crate) struct Network {
    pub random: Random,
    pub model: Model,
}

impl Network {
    /// Declares variables, each with some of the values of `pool`.
    pub fn variables(
        &mut self,
        count: RangeInclusive<usize>,
        size: RangeInclusive<usize>,
        pool: RangeInclusive<Value>,
    ) -> Vec<VarId> {
        let declare = |net: &mut Self| {
            let size = net.random.count(size.clone());
            let name = format!("x{}", net.model.variables().len());
            net.model.variable(name, net.random.sample(pool.clone(), size))
        };
        (0..self.random.count(count)).map(|_| declare(self)).collect()
    }

    /// Some distinct variables of `vars`.
    pub fn scope(&mut self, vars: &[VarId], arity: RangeInclusive<usize>) -> Vec<VarId> {
        let arity = self.random.count(arity);
        self.random.sample(vars.iter().copied(), arity)
    }

    /// Like [`Network::scope`], but now and then one variable stands twice.
    pub fn loose_scope(&mut self, vars: &[VarId], arity: RangeInclusive<usize>) -> Vec<VarId> {
        let mut scope = self.scope(vars, arity);
        if self.random.chance(25) {
            let again = self.random.pick(&scope);
            scope.insert(self.random.count(0..=scope.len()), again);
        }
        scope
    }

    /// `count` distinct valid rows, or all if there are fewer.
    pub fn rows(&mut self, scope: &[VarId], count: usize) -> Vec<Vec<Value>> {
        self.random.sample(assignments(scope, &declared_domains(&self.model)), count)
    }

    /// A share of the valid rows, rounded up.
    pub fn share(&mut self, scope: &[VarId], percent: RangeInclusive<usize>) -> Vec<Vec<Value>> {
        let mut rows = self.rows(scope, usize::MAX);
        rows.truncate((rows.len() * self.random.count(percent)).div_ceil(100));
        rows
    }

    /// Adds what real tables hold: stars, repeated rows, and values that are in no domain.
    pub fn roughen(&mut self, rows: &mut Vec<Vec<Value>>) {
        for _ in 0..self.random.count(0..=4).min(rows.len()) {
            let mut row = self.random.pick(rows);
            for _ in 0..self.random.count(0..=2) {
                let (at, near) = (self.random.count(0..=row.len() - 1), self.random.value(-4..=6));
                row[at] = self.random.pick(&[STAR, STAR, near, 1000]);
            }
            rows.push(row);
        }
    }

    /// Posts `count` tables, each of which allows a share of its valid rows.
    pub fn tables(
        &mut self,
        vars: &[VarId],
        count: RangeInclusive<usize>,
        arity: RangeInclusive<usize>,
        percent: RangeInclusive<usize>,
    ) {
        for _ in 0..self.random.count(count) {
            let scope = self.scope(vars, arity.clone());
            let rows = self.share(&scope, percent.clone());
            self.table(scope, Polarity::Allowed, &rows);
        }
    }

    /// Posts one table, and gives its relation for others to share.
    pub fn table(&mut self, scope: Vec<VarId>, is: Polarity, rows: &[Vec<Value>]) -> Arc<Relation> {
        let relation = Relation::new(is, scope.len(), rows.concat());
        self.post(Constraint::table(scope, relation.clone()));
        relation
    }

    pub fn post(&mut self, constraint: Constraint) {
        self.model.post(constraint).expect("the generator draws well-formed constraints");
    }
}
