//! Dual consistency (Lecoutre, Cardon and Vion, 2007): a pair of values stays while each survives
//! the probe of the other. Its conservative form adds no table.

use std::sync::Arc;

use relsieve_ac::Network;
use relsieve_kernel::{Engine, Halt, Probing, Pruner, Store, ValueSet, bits};
use relsieve_model::VarId;
use relsieve_search::{refutes, survives};

use crate::matrices::{Matrices, Matrix};
use crate::probes::Probes;
use crate::tables::{Losers, Shared};

struct Dual {
    shared: Arc<Shared>,
    /// Whether [`Probes`] can stand in for the engine.
    is_all_links: bool,
    spare_bytes: usize,
}

/// What the probes of one variable have found. What one of its values loses makes no difference to
/// the probe of another, so nothing is woken until all have had theirs.
#[derive(Default)]
struct Findings {
    refuted: Vec<usize>,
    /// The links that have lost pairs, with repeats.
    changed: Vec<Matrix>,
}

pub fn post(network: &mut Network, shared: Arc<Shared>) {
    let is_link = |id| {
        let scope = network.constraint(id).scope.iter();
        let mut open = scope.filter(|&&var| network.builder.store().size(var) > 1);
        shared.holds(id) || open.next().is_none_or(|first| open.all(|var| var == first))
    };
    let is_all_links = shared.is_narrow && network.constraint_ids().all(is_link);
    // Paths find most of the pairs far more cheaply, but must not run inside a probe.
    if is_all_links && shared.losers == Losers::Posted {
        crate::paths::post(network, &shared);
    }
    let spare_bytes = network.builder.spare_bytes() / 2;
    network.builder.add_probing(Dual { shared, is_all_links, spare_bytes });
}

impl Probing for Dual {
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        engine.enforce_with(pruner)?;
        let mut probes = self
            .is_all_links
            .then(|| Probes::new(engine.store.variables().len(), self.spare_bytes));
        loop {
            let (mut has_deleted, mut probed) = (false, ValueSet::empty(&engine.store));
            if let Some(probes) = &mut probes {
                probes.start_pass(&engine.store, &mut self.shared.lock(&engine.store).matrices);
            }
            for var in engine.store.variables() {
                let Findings { refuted, mut changed } = match &mut probes {
                    _ if engine.store.is_fixed(var) => continue,
                    Some(probes) => engine.store.tuning().instruction_set.run(
                        #[inline(always)]
                        || self.probe_links(probes, &mut engine.store, var, &mut probed),
                    )?,
                    None => self.probe_engine(engine, var)?,
                };
                if refuted.is_empty() && changed.is_empty() {
                    continue;
                }
                changed.sort_unstable_by_key(|matrix| matrix.link());
                changed.dedup_by_key(|matrix| matrix.link());
                for matrix in changed {
                    self.shared.lock(&engine.store).matrices.announce(&mut engine.store, matrix)?;
                }
                for value in refuted {
                    pruner.delete(engine, var, value, &mut |engine| refutes(engine, var, value))?;
                }
                engine.enforce_with(pruner)?;
                if let Some(probes) = probes.as_mut().filter(|probes| probes.is_due(&engine.store))
                {
                    probes.update(&engine.store, &mut self.shared.lock(&engine.store).matrices);
                }
                has_deleted = true;
            }
            if !has_deleted {
                return Ok(());
            }
        }
    }
}

impl Dual {
    fn probe_engine(&self, engine: &mut Engine, var: VarId) -> Result<Findings, Halt> {
        let (store, mut findings) = (&engine.store, Findings::default());
        let mut others: Vec<VarId> = match self.shared.losers {
            Losers::Posted => {
                self.shared.lock(store).matrices.from(var).iter().map(|link| link.to).collect()
            }
            _ => store.variables().collect(),
        };
        others.retain(|&other| other != var && !store.is_fixed(other));
        let mut survivors: Vec<u64> = Vec::new();
        for value in Vec::from_iter(bits::members(store.domain(var))) {
            let note_survivors = |engine: &mut Engine| {
                engine.enforce()?;
                survivors.extend(others.iter().flat_map(|&other| engine.store.domain(other)));
                Ok(())
            };
            if !survives(engine, var, value, note_survivors)? {
                findings.refuted.push(value);
                continue;
            }
            let store = &mut engine.store;
            let (matrices, mut survivors) =
                (&mut self.shared.lock(store).matrices, survivors.drain(..));
            for &other in &others {
                for (at, kept) in (0..store.domain(other).len()).zip(&mut survivors) {
                    findings.keep(matrices, store, (var, value), (other, at), kept)?;
                }
            }
            store.meter.count(2 * others.len());
            matrices.commit(store)?;
        }
        Ok(findings)
    }

    /// Skips the values that have been `probed` in this pass.
    #[inline(always)]
    fn probe_links(
        &self,
        probes: &mut Probes,
        store: &mut Store,
        var: VarId,
        probed: &mut ValueSet,
    ) -> Result<Findings, Halt> {
        let (matrices, mut findings) = (&mut self.shared.lock(store).matrices, Findings::default());
        let (values, mut twins, mut others) = (store.domain(var)[0], Vec::new(), Vec::new());
        for value in bits::Ones(values & !probed.of(store, var)[0]) {
            store.meter.spend(16)?;
            if !probes.survives(store, matrices, var, value) {
                findings.refuted.push(value);
                continue;
            }
            // Two values that are each other's only partner have the same probe.
            twins.push((var, value));
            for &link in
                matrices.from(var).iter().filter(|link| probes.domain(link.to).is_power_of_two())
            {
                let partner = probes.domain(link.to).trailing_zeros() as usize;
                if matrices.row::<true>(matrices.transposed(link), partner)[0] & values
                    == 1 << value
                {
                    bits::insert(probed.of_mut(store, link.to), partner);
                    twins.push((link.to, partner));
                }
            }
            for twin in twins.drain(..) {
                match self.shared.losers {
                    Losers::Posted => {
                        others.extend(matrices.from(twin.0).iter().map(|link| link.to))
                    }
                    _ => others.extend(probes.narrowed().filter(|&other| other != twin.0)),
                }
                for other in others.drain(..) {
                    findings.keep(matrices, store, twin, (other, 0), probes.domain(other))?;
                }
            }
        }
        matrices.commit(store).map(|()| findings)
    }
}

impl Findings {
    /// Deletes the pairs of a value with those in one word of another domain that are not `kept`.
    #[inline(always)]
    fn keep(
        &mut self,
        matrices: &mut Matrices,
        store: &Store,
        (var, value): (VarId, usize),
        (other, at): (VarId, usize),
        kept: u64,
    ) -> Result<(), Halt> {
        let gone = store.domain(other)[at] & !kept;
        if gone != 0 {
            let matrix = matrices.link(store, var, other)?;
            let lost = matrices.row::<false>(matrix, value)[at] & gone;
            if lost != 0 {
                matrices.delete(matrix, value, at, lost);
                self.changed.push(matrix);
            }
        }
        Ok(())
    }
}
