//! Levels that test a value by assigning it: singleton consistencies and POAC.

use relsieve_kernel::{Engine, Halt, Store, bits};
use relsieve_model::VarId;

/// A way to test values by assigning them and enforcing a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Probe {
    /// Deletes a value whose probe wipes out.
    Singleton,
    /// Also deletes a value that every probe of some variable deletes.
    Partition,
}

/// Makes the deletions that stay, so that an explanation can watch them.
pub trait Pruner {
    /// Brings the engine to its fixpoint.
    #[inline]
    fn propagate(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        engine.propagate()
    }

    /// Deletes a value that the level with these probes [`refutes`].
    #[inline]
    fn delete(
        &mut self,
        engine: &mut Engine,
        _refuter: &[Probe],
        var: VarId,
        value: usize,
    ) -> Result<(), Halt> {
        engine.store.remove(var, value)
    }
}

struct Unwatched;

impl Pruner for Unwatched {}

/// Enforces the engine's level inside these probes, which are listed outermost first.
#[inline]
pub fn enforce(engine: &mut Engine, probes: &[Probe]) -> Result<(), Halt> {
    if probes.is_empty() {
        engine.propagate()
    } else {
        enforce_with(engine, probes, &mut Unwatched)
    }
}

/// As [`enforce`], with the deletions left to `pruner`.
pub fn enforce_with(
    engine: &mut Engine,
    probes: &[Probe],
    pruner: &mut impl Pruner,
) -> Result<(), Halt> {
    match probes {
        [] => pruner.propagate(engine),
        [Probe::Singleton, inner @ ..] => {
            enforce_with(engine, inner, pruner)?;
            while singleton_pass(engine, inner, pruner)? {}
            Ok(())
        }
        [Probe::Partition, inner @ ..] => {
            enforce_with(engine, inner, pruner)?;
            let variables = engine.store.variables();
            let (mut quiet, mut survivors) = (0, Vec::new());
            for var in variables.clone().cycle() {
                quiet = if partition(engine, inner, var, &mut survivors, pruner)? {
                    0
                } else {
                    quiet + 1
                };
                if quiet == variables.len() {
                    break;
                }
            }
            Ok(())
        }
    }
}

/// Whether assigning a value and enforcing the level wipes out. The state is left as it was.
pub fn refutes(
    engine: &mut Engine,
    probes: &[Probe],
    var: VarId,
    value: usize,
) -> Result<bool, Halt> {
    survives(engine, probes, var, value, |_| {}).map(|survives| !survives)
}

/// Probes a value, and shows the state that follows to `observe` unless it is a wipe-out.
fn survives(
    engine: &mut Engine,
    probes: &[Probe],
    var: VarId,
    value: usize,
    observe: impl FnOnce(&Store),
) -> Result<bool, Halt> {
    engine.store.meter.spend(32)?;
    engine.store.meter.work.probes += 1;
    engine.store.push_level();
    let result = engine.store.assign(var, value).and_then(|()| enforce(engine, probes));
    if result.is_ok() {
        observe(&engine.store);
    }
    engine.store.pop_level();
    match result {
        Err(Halt::Wipeout) => Ok(false),
        other => other.map(|()| true),
    }
}

/// The values of a variable, copied so that the domain may change meanwhile.
fn candidates(store: &Store, var: VarId) -> Vec<usize> {
    if store.is_fixed(var) { Vec::new() } else { bits::members(store.domain(var)).collect() }
}

/// Probes every value once. Returns whether it deleted any.
fn singleton_pass(
    engine: &mut Engine,
    inner: &[Probe],
    pruner: &mut impl Pruner,
) -> Result<bool, Halt> {
    // A value that another's probe fixed and left consistent needs no probe of its own.
    let (mut proved, mut deleted) = (vec![0; engine.store.domain_words().len()], false);
    let open: Vec<VarId> =
        engine.store.variables().filter(|&var| !engine.store.is_fixed(var)).collect();
    for (at, &var) in open.iter().enumerate() {
        for value in candidates(&engine.store, var) {
            let (store, later) = (&engine.store, &open[at + 1..]);
            if store.is_fixed(var)
                || !store.contains(var, value)
                || bits::contains(&proved[store.slot(var)..], value)
            {
                continue;
            }
            let before = store.meter.effort();
            let note_fixed = |store: &Store| {
                // Looking costs no more than the probe did, however large the network.
                let affordable = (store.meter.effort() - before) as usize;
                for &other in later.iter().take(affordable).filter(|&&other| store.is_fixed(other))
                {
                    bits::insert(&mut proved[store.slot(other)..], store.min(other));
                }
            };
            if !survives(engine, inner, var, value, note_fixed)? {
                pruner.delete(engine, inner, var, value)?;
                enforce_with(engine, inner, pruner)?;
                deleted = true;
            }
        }
    }
    Ok(deleted)
}

/// Deletes the values that survive no probe of `var`. Returns whether there were any.
fn partition(
    engine: &mut Engine,
    inner: &[Probe],
    var: VarId,
    survivors: &mut Vec<u64>,
    pruner: &mut impl Pruner,
) -> Result<bool, Halt> {
    let values = candidates(&engine.store, var);
    if values.is_empty() {
        return Ok(false);
    }
    survivors.clear();
    survivors.resize(engine.store.domain_words().len(), 0);
    for value in values {
        engine.store.meter.count(survivors.len() / 4);
        survives(engine, inner, var, value, |store| bits::unite(survivors, store.domain_words()))?;
    }
    // With such a value assigned, every value of `var` fails its probe.
    let (refuter, mut deleted) = ([&[Probe::Singleton], inner].concat(), false);
    for other in engine.store.variables() {
        let slot = engine.store.slot(other);
        for at in 0..engine.store.domain(other).len() {
            while let Some(bit) =
                bits::Ones(engine.store.words()[slot + at] & !survivors[slot + at]).next()
            {
                pruner.delete(engine, &refuter, other, 64 * at + bit)?;
                enforce_with(engine, inner, pruner)?;
                deleted = true;
            }
        }
    }
    Ok(deleted)
}
