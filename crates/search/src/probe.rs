//! Levels that test a value by assigning it: singleton consistencies and POAC.

use relsieve_kernel::{Engine, Halt, Probing, Pruner, Store, Unwatched, ValueSet, bits};
use relsieve_model::VarId;

/// The effort of saving and restoring the state around a probe.
const PROBE_EFFORT: usize = 32;

/// Whether assigning a value and enforcing the engine's level wipes out. The state is left as it was.
pub fn refutes(engine: &mut Engine, var: VarId, value: usize) -> Result<bool, Halt> {
    survives(engine, var, value, Engine::enforce).map(|survives| !survives)
}

/// Assigns a value on trial, and returns whether `follow` then ends without a wipe-out.
pub fn survives(
    engine: &mut Engine,
    var: VarId,
    value: usize,
    follow: impl FnOnce(&mut Engine) -> Result<(), Halt>,
) -> Result<bool, Halt> {
    engine.store.meter.spend(PROBE_EFFORT)?;
    engine.store.meter.work.probes += 1;
    engine.store.save_state();
    let result = engine.store.assign(var, value).and_then(|()| follow(engine));
    engine.store.restore_state();
    match result {
        Err(Halt::Wipeout) => Ok(false),
        other => other.map(|()| true),
    }
}

/// The values of a variable, copied so that the domain may change meanwhile.
fn candidates(store: &Store, var: VarId) -> Vec<usize> {
    if store.is_fixed(var) { Vec::new() } else { bits::members(store.domain(var)).collect() }
}

/// Deletes each value whose probe wipes out.
pub struct Singleton;

impl Probing for Singleton {
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        engine.enforce_with(pruner)?;
        while probe_each_value(engine, pruner)? {}
        Ok(())
    }
}

/// Returns whether it deleted any value.
fn probe_each_value(engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<bool, Halt> {
    // A value that another's probe fixed and left consistent needs no probe of its own.
    let (mut proved, mut has_deleted) = (ValueSet::empty(&engine.store), false);
    let open: Vec<VarId> =
        engine.store.variables().filter(|&var| !engine.store.is_fixed(var)).collect();
    for (at, &var) in open.iter().enumerate() {
        for value in candidates(&engine.store, var) {
            let (store, later) = (&engine.store, &open[at + 1..]);
            if store.is_fixed(var)
                || !store.contains(var, value)
                || bits::contains(proved.of(store, var), value)
            {
                continue;
            }
            let before = store.meter.effort();
            let note_fixed = |engine: &mut Engine| {
                engine.enforce()?;
                // Looking costs no more than the probe did, however large the network.
                let store = &engine.store;
                let looks = (store.meter.effort() - before) as usize;
                for &other in later.iter().take(looks).filter(|&&other| store.is_fixed(other)) {
                    bits::insert(proved.of_mut(store, other), store.min(other));
                }
                Ok(())
            };
            if !survives(engine, var, value, note_fixed)? {
                pruner.delete(engine, var, value, &mut |engine| refutes(engine, var, value))?;
                engine.enforce_with(pruner)?;
                has_deleted = true;
            }
        }
    }
    Ok(has_deleted)
}

/// Also deletes each value that every probe of some variable deletes, as POAC does.
pub struct Partition;

impl Probing for Partition {
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        engine.enforce_with(pruner)?;
        let variables = engine.store.variables();
        let (mut quiet, mut survivors) = (0, ValueSet::empty(&engine.store));
        for var in variables.clone().cycle() {
            quiet = if partition(engine, var, &mut survivors, pruner)? { 0 } else { quiet + 1 };
            if quiet == variables.len() {
                break;
            }
        }
        Ok(())
    }
}

/// Deletes the values that survive no probe of `var`. Returns whether there were any.
fn partition(
    engine: &mut Engine,
    var: VarId,
    survivors: &mut ValueSet,
    pruner: &mut dyn Pruner,
) -> Result<bool, Halt> {
    let values = candidates(&engine.store, var);
    if values.is_empty() {
        return Ok(false);
    }
    survivors.clear();
    for value in values {
        engine.store.meter.count(survivors.words() / 4);
        survives(engine, var, value, |engine| {
            engine.enforce().map(|()| survivors.add_domains(&engine.store))
        })?;
    }
    let mut has_deleted = false;
    for other in engine.store.variables() {
        for at in 0..engine.store.domain(other).len() {
            let kept = survivors.of(&engine.store, other)[at];
            while let Some(bit) = bits::Ones(engine.store.domain(other)[at] & !kept).next() {
                let value = 64 * at + bit;
                // With such a value assigned, every value of `var` fails its probe.
                let probe_all = |engine: &mut Engine| Singleton.enforce(engine, &mut Unwatched);
                pruner.delete(engine, other, value, &mut |engine| {
                    survives(engine, other, value, probe_all).map(|survives| !survives)
                })?;
                engine.enforce_with(pruner)?;
                has_deleted = true;
            }
        }
    }
    Ok(has_deleted)
}
