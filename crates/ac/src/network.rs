//! What a level sees of the constraints, and what it can add to them.

use std::fmt;
use std::sync::Arc;

use relsieve_kernel::{BuildError, Builder, Engine};
use relsieve_model::{Constraint, ConstraintId};

use crate::binary::Binaries;
use crate::cache::Cache;
use crate::lowering::{Allowance, Strength};
use crate::posting::Poster;
use crate::unary::Unary;
use crate::{Amendments, Index, LiveTable, OwnTables, Propagation, Table, Tuples};

/// What a [`Network`] is built for.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How single constraints are propagated.
    pub propagation: Propagation,
    /// Whether each revision must work on just the constraints that it blames, with no hidden
    /// variable between constraints, so that it can be explained.
    pub explainable: bool,
    /// Whether the level runs at some nodes only. All of its work must then be in instances of a
    /// priority above `Priority::GLOBAL`, or in probes, and the rest must enforce `gac`.
    pub is_intermittent: bool,
    /// In the middle of a search, the effort that it has taken. As much again may go into set-up
    /// that only adds speed. At the root it is `None`.
    pub search_effort: Option<u64>,
    /// Under `L@N`, whether each posted constraint is small enough for the level. The others
    /// join no combination, and get [`Propagation::GacWhereCheap`].
    pub fitting: Option<Arc<[bool]>>,
}

/// How many of the posted constraints got what, under `L@N`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Coverage {
    /// The level.
    pub joined: u64,
    /// Arc consistency.
    pub gac: u64,
    /// Less than that.
    pub weaker: u64,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { joined, gac, weaker } = self;
        write!(f, "constraints: {joined} got the level, {gac} got gac, and {weaker} got less")
    }
}

/// An engine under construction. A level adds its propagators and constraints, and each
/// constraint that it does not replace then gets its usual propagator.
pub struct Network<'a> {
    /// Where propagators go.
    pub builder: Builder,
    /// How many combinations the level keeps.
    pub combinations: u64,
    /// The tables that the level keeps in a form of its own.
    pub own_tables: Option<Arc<dyn OwnTables>>,
    /// Whether binary constraints may share an instance. Not where each must run on its own.
    pub fuses_binaries: bool,
    options: Options,
    posted: &'a [Constraint],
    amendments: Amendments,
    /// For each constraint, whether it still needs a propagator.
    pending: Vec<bool>,
    tables: Vec<Option<LiveTable>>,
    cache: Cache,
    binaries: Binaries,
    coverage: Coverage,
    /// [`Network::parts`] before the level added any.
    parts_at_start: usize,
}

/// A finished [`Network`].
pub struct Built {
    /// The propagators, all pending.
    pub engine: Engine,
    /// The amendments that it was given, and the constraints that the level added.
    pub amendments: Amendments,
    /// For each constraint, its table, if its live rows are in the store.
    pub tables: Vec<Option<LiveTable>>,
    /// What the constraints got, under `L@N`.
    pub coverage: Option<Coverage>,
    /// Whether it has tables, which smaller domains would make smaller.
    pub has_tables: bool,
    /// Whether more [`Options::search_effort`] could buy a constraint a better propagator.
    pub is_thrifty: bool,
}

impl<'a> Network<'a> {
    /// A network on the variables of `builder`.
    pub fn new(
        mut builder: Builder,
        posted: &'a [Constraint],
        amendments: Amendments,
        options: Options,
    ) -> Result<Self, BuildError> {
        let ids = amendments.ids(posted);
        for (id, (_, origin)) in amendments.ids(posted).skip(posted.len()).zip(&amendments.added) {
            builder.set_origin(id, origin.clone());
        }
        let universes = builder.store().universes();
        let is_possible = universes.iter().all(|domain| !domain.is_empty());
        let mut network = Self {
            cache: Cache::new(universes),
            builder,
            combinations: 0,
            own_tables: None,
            fuses_binaries: !options.explainable,
            options,
            posted,
            amendments,
            pending: vec![is_possible; ids.len()],
            tables: vec![None; ids.len()],
            binaries: Binaries::default(),
            coverage: Coverage::default(),
            parts_at_start: 0,
        };
        if !is_possible {
            Unary::post_contradiction(&mut network.builder, &[]);
        }
        // These go first, so that what they get does not depend on what the level spends.
        for id in ids {
            if !network.fits(id) {
                match network.post(id, Propagation::GacWhereCheap)? {
                    Strength::Gac => network.coverage.gac += 1,
                    Strength::Weaker => network.coverage.weaker += 1,
                }
            }
        }
        network.parts_at_start = network.parts();
        Ok(network)
    }

    /// What it is built for.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Every constraint, posted or added.
    pub fn constraint_ids(&self) -> impl ExactSizeIterator<Item = ConstraintId> + use<> {
        self.amendments.ids(self.posted)
    }

    /// One constraint, less the tuples that an earlier stage deleted.
    pub fn constraint(&self, id: ConstraintId) -> &Constraint {
        self.amendments.get(self.posted, id)
    }

    /// Whether the level applies to a constraint. Only `L@N` leaves any out.
    pub fn fits(&self, id: ConstraintId) -> bool {
        self.options.fitting.as_ref().is_none_or(|fits| fits.get(id.index()) != Some(&false))
    }

    /// Adds a constraint that those of `origin` imply. It is then a constraint like any other,
    /// but its failures and deletions are blamed on them.
    pub fn add_constraint(
        &mut self,
        constraint: Constraint,
        origin: &[ConstraintId],
    ) -> ConstraintId {
        let posted_origin = |id: &ConstraintId| match id.index().checked_sub(self.posted.len()) {
            Some(added) => self.amendments.added[added].1.clone(),
            None => vec![*id],
        };
        let mut origin: Vec<_> = origin.iter().flat_map(posted_origin).collect();
        origin.sort_unstable();
        origin.dedup();
        let id = ConstraintId(self.pending.len() as u32);
        self.builder.set_origin(id, origin.clone());
        self.amendments.added.push((constraint, origin));
        self.pending.push(true);
        self.tables.push(None);
        id
    }

    /// A constraint as a table with one row for each allowed tuple, charged to the memory budget.
    pub fn tabulate(&mut self, id: ConstraintId) -> Result<Table, BuildError> {
        let (mut poster, constraint) = self.poster_for(id, self.options.propagation);
        poster.tabulate(constraint)?.ok_or(BuildError::Constraint(id))
    }

    /// The index of some rows.
    pub fn index(&mut self, tuples: &Arc<Tuples>) -> Arc<Index> {
        self.cache.index(tuples, self.builder.tuning())
    }

    /// A constraint's table, if its live rows are in the store.
    pub fn live_table(&self, id: ConstraintId) -> Option<&LiveTable> {
        self.tables[id.index()].as_ref()
    }

    /// Posts `table` in place of a constraint, with its live rows in the store. The table is what
    /// [`Network::tabulate`] gave, perhaps with hidden columns added at the end.
    pub fn post_live_table(&mut self, id: ConstraintId, table: &Table) -> &LiveTable {
        let live = self.poster().post_live_table(table, &[id]);
        self.omit(id);
        self.tables[id.index()].insert(live)
    }

    /// Posts a table that the `blame`d constraints imply. It joins no combination.
    pub fn post_table(&mut self, table: &Table, blame: &[ConstraintId]) {
        self.poster().post_table(table, blame);
    }

    /// Gives a constraint no propagator of its own, since those that have been posted imply it.
    pub fn omit(&mut self, id: ConstraintId) {
        self.pending[id.index()] = false;
    }

    /// Whether the level has added nothing to the constraints' own propagators.
    pub fn is_blank(&self) -> bool {
        self.parts() == self.parts_at_start
    }

    /// Gives each constraint that is left its usual propagator.
    pub fn post_rest(&mut self) -> Result<(), BuildError> {
        let Options { propagation, explainable, .. } = self.options;
        for id in self.constraint_ids() {
            self.post(id, propagation)?;
        }
        if propagation == Propagation::GacWhereCheap && !explainable {
            self.binaries.post_cliques(&mut self.builder)?;
        }
        Ok(())
    }

    /// The engine, after [`Network::post_rest`].
    pub fn finish(mut self) -> Built {
        self.binaries.post(&mut self.builder, self.fuses_binaries);
        let Coverage { gac, weaker, .. } = self.coverage;
        let coverage = Coverage { joined: self.posted.len() as u64 - gac - weaker, gac, weaker };
        Built {
            engine: self.builder.finish(),
            amendments: self.amendments,
            tables: self.tables,
            coverage: self.options.fitting.map(|_| coverage),
            has_tables: self.cache.has_tables(),
            is_thrifty: self.cache.has_saved_a_diagram,
        }
    }

    fn parts(&self) -> usize {
        self.builder.parts() + self.binaries.len() + self.pending.len()
    }

    fn post(&mut self, id: ConstraintId, propagation: Propagation) -> Result<Strength, BuildError> {
        /// The effort of posting a constraint, and what each of its variables adds.
        const EFFORT: (usize, usize) = (256, 16);
        if !std::mem::take(&mut self.pending[id.index()]) {
            return Ok(Strength::Gac);
        }
        let (mut poster, constraint) = self.poster_for(id, propagation);
        poster.builder.meter().spend(EFFORT.0 + EFFORT.1 * constraint.scope.len())?;
        poster.post(id, constraint)
    }

    fn poster(&mut self) -> Poster<'_> {
        let Self { builder, cache, binaries, options, .. } = self;
        Poster {
            builder,
            cache,
            binaries,
            propagation: options.propagation,
            allowance: Allowance::of(options),
        }
    }

    fn poster_for(
        &mut self,
        id: ConstraintId,
        propagation: Propagation,
    ) -> (Poster<'_>, &Constraint) {
        let Self { builder, cache, binaries, amendments, posted, options, .. } = self;
        let allowance = Allowance::of(options);
        (Poster { builder, cache, binaries, propagation, allowance }, amendments.get(posted, id))
    }
}
