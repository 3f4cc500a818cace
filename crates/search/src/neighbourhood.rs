//! Levels that test a value on its variable's *neighbourhood*: the variables that share a constraint
//! with it, and the constraints that lie wholly among them.

use relsieve_ac::Network;
use relsieve_kernel::{Engine, Halt, Probing, Pruner, Reversible, Store, bits};
use relsieve_model::{ConstraintId, VarId};

use crate::extension::{Extender, Extension, Incidence, Question};

/// What a value must pass on the neighbourhood.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NeighbourhoodTest {
    /// Arc consistency wipes nothing out: NSAC (Wallace, 2015).
    Probe,
    /// There is a solution: NIC (Freuder and Elfe, 1996).
    Solution,
}

struct Neighbourhoods {
    test: NeighbourhoodTest,
    extender: Extender,
    /// The size of each domain when its neighbours were last tested.
    sizes: Reversible,
    /// The variables of the neighbourhood at hand.
    vars: Vec<VarId>,
    /// For each variable and constraint, the last `stamp` at which it was met or inside.
    met: Vec<u64>,
    inside: Vec<u64>,
    stamp: u64,
}

/// Adds a level on neighbourhoods to a network.
pub fn install_on_neighbourhoods(network: &mut Network, test: NeighbourhoodTest) {
    // A constraint that `L@N` leaves out is in no neighbourhood.
    let scope = |id| if network.fits(id) { &network.constraint(id).scope[..] } else { &[] };
    let variables = network.builder.store().variables().len();
    let incidence = Incidence::new(variables, network.constraint_ids().map(scope));
    let (met, inside) = (vec![0; incidence.holders.len()], vec![0; incidence.scopes.len()]);
    let (extender, sizes) = (Extender::over(incidence), network.builder.reversible(met.clone()));
    network.fuses_binaries = false;
    let layer = Neighbourhoods { test, extender, sizes, vars: Vec::new(), met, inside, stamp: 0 };
    network.builder.add_probing(layer);
}

impl Probing for Neighbourhoods {
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        engine.enforce_with(pruner)?;
        loop {
            let centres = self.around_shrunk(&mut engine.store);
            if centres.is_empty() {
                return Ok(());
            }
            centres.into_iter().try_for_each(|var| self.test_each_value(engine, var, pruner))?;
        }
    }
}

impl Neighbourhoods {
    /// The variables whose neighbourhood has lost a value since the last call.
    fn around_shrunk(&mut self, store: &mut Store) -> Vec<VarId> {
        let sizes: Vec<u64> = store.variables().map(|var| store.size(var) as u64).collect();
        let seen = store.read(self.sizes);
        let has_shrunk = |var: &VarId| sizes[var.index()] != seen[var.index()];
        self.gather(store.variables().filter(has_shrunk));
        store.write(self.sizes, 0, &sizes);
        store.meter.count(sizes.len());
        self.vars.clone()
    }

    /// Makes `vars` those that share a constraint with one of the centres.
    fn gather(&mut self, centres: impl Iterator<Item = VarId>) {
        let Incidence { scopes, holders } = &self.extender.incidence;
        self.stamp += 1;
        self.vars.clear();
        let is_new = |stamp: &mut u64| std::mem::replace(stamp, self.stamp) != self.stamp;
        for id in centres.flat_map(|var| &holders[var.index()]) {
            if is_new(&mut self.inside[id.index()]) {
                self.vars.extend(
                    scopes[id.index()].iter().filter(|var| is_new(&mut self.met[var.index()])),
                );
            }
        }
    }

    /// Makes a variable's neighbourhood the one at hand. Returns whether it has a constraint that
    /// can do more than arc consistency has.
    fn open(&mut self, store: &mut Store, centre: VarId) -> bool {
        self.gather([centre].into_iter());
        self.vars.retain(|&var| !store.is_fixed(var));
        let (Incidence { scopes, holders }, mut count) = (&self.extender.incidence, 0);
        for id in self.vars.iter().flat_map(|var| &holders[var.index()]) {
            let is_inside =
                || scopes[id.index()].iter().all(|var| self.met[var.index()] == self.stamp);
            if self.inside[id.index()] == self.stamp || is_inside() {
                self.inside[id.index()] = self.stamp;
                count += 1;
            }
            store.meter.count(2);
        }
        count > 1
    }

    fn test_each_value(
        &mut self,
        engine: &mut Engine,
        var: VarId,
        pruner: &mut dyn Pruner,
    ) -> Result<(), Halt> {
        // The one value of a fixed variable has had its probe, but may still be in no solution.
        let is_settled = self.test == NeighbourhoodTest::Probe && engine.store.is_fixed(var);
        if is_settled || !self.open(&mut engine.store, var) {
            return Ok(());
        }
        let Self { test, extender, vars, inside, stamp, .. } = self;
        let is_inside = |id: ConstraintId| inside[id.index()] == *stamp;
        let vars = if *test == NeighbourhoodTest::Solution { &vars[..] } else { &[] };
        for value in Vec::from_iter(bits::members(engine.store.domain(var))) {
            let given = [(var, value)];
            let question = Question { kept: Some(&is_inside), ..Question::new(&given, vars) };
            let mut refutes = |engine: &mut Engine| {
                Ok(extender.extend(engine, &question, &mut |_| {})? == Extension::Refuted)
            };
            if engine.store.contains(var, value) && refutes(engine)? {
                pruner.delete(engine, var, value, &mut refutes)?;
                engine.enforce_with(pruner)?;
            }
        }
        Ok(())
    }
}
