//! The search of a level that asks whether some values extend to a solution.
//!
//! It runs in the middle of another search, so it leaves that one's counters and log of changes alone.

use std::cmp::Reverse;

use relsieve_ac::Network;
use relsieve_kernel::{Engine, Halt, Store, ValueSet, bits};
use relsieve_model::{ConstraintId, VarId};

/// The failures before the first restart. Each later run is half as long again.
const FIRST_RUN: u64 = 64;
/// The effort of a branch, before it is propagated.
const BRANCH_EFFORT: usize = 32;

/// The scope of each constraint, and the constraints of each variable.
pub(crate) struct Incidence {
    pub scopes: Vec<Vec<VarId>>,
    pub holders: Vec<Vec<ConstraintId>>,
}

impl Incidence {
    pub fn new<'a>(variables: usize, scopes: impl Iterator<Item = &'a [VarId]>) -> Self {
        let scopes: Vec<_> = scopes.map(<[_]>::to_vec).collect();
        let mut holders = vec![Vec::new(); variables];
        for (scope, id) in scopes.iter().zip((0..).map(ConstraintId)) {
            scope.iter().for_each(|var| holders[var.index()].push(id));
        }
        Self { scopes, holders }
    }

    pub fn of(network: &Network) -> Self {
        let scopes = network.constraint_ids().map(|id| &network.constraint(id).scope[..]);
        Self::new(network.builder.store().variables().len(), scopes)
    }
}

/// What is to be extended, and how far.
pub struct Question<'a> {
    /// The variables, each with a value index.
    pub given: &'a [(VarId, usize)],
    /// The variables that must get a value, in the order to try them in until something fails.
    pub vars: &'a [VarId],
    /// Which constraints count, unless all do.
    pub kept: Option<&'a dyn Fn(ConstraintId) -> bool>,
    /// Values to try last, since a solution with them has been seen.
    pub seen: Option<&'a ValueSet>,
    /// It gives up at this many failures.
    pub max_failures: u64,
}

impl<'a> Question<'a> {
    /// Whether `given` extends to `vars`, under every constraint and with no limit.
    pub fn new(given: &'a [(VarId, usize)], vars: &'a [VarId]) -> Self {
        Self { given, vars, kept: None, seen: None, max_failures: u64::MAX }
    }

    fn propagate(&self, engine: &mut Engine) -> Result<(), Halt> {
        match self.kept {
            Some(kept) => engine.propagate_among(kept),
            None => engine.propagate(),
        }
    }
}

/// The answer to a [`Question`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    /// There is a solution.
    Found,
    /// There is none.
    Refuted,
    /// The failures ran out.
    Unknown,
}

/// Maintains the engine's propagators, with conflict weights that last from question to question.
pub struct Extender {
    pub(crate) incidence: Incidence,
    weights: Vec<u64>,
    /// Each decision has saved the state.
    decisions: Vec<(VarId, usize)>,
    /// Varies the values that are tried first, so that solutions differ.
    turn: usize,
}

impl Extender {
    /// A search over this many variables, under constraints with these scopes.
    pub fn new<'a>(variables: usize, scopes: impl Iterator<Item = &'a [VarId]>) -> Self {
        Self::over(Incidence::new(variables, scopes))
    }

    pub(crate) fn over(incidence: Incidence) -> Self {
        let weights = vec![1; incidence.holders.len()];
        Self { incidence, weights, decisions: Vec::new(), turn: 0 }
    }

    /// Puts the variables that have been in the most failures first.
    pub fn sort_by_weight(&self, vars: &mut [VarId]) {
        vars.sort_by_key(|var| Reverse(self.weights[var.index()]));
    }

    /// Searches for one solution, and shows it to `on_solution`. The state is left as it was.
    pub fn extend(
        &mut self,
        engine: &mut Engine,
        question: &Question,
        on_solution: &mut dyn FnMut(&Store),
    ) -> Result<Extension, Halt> {
        engine.store.meter.work.probes += 1;
        let (mut left, mut run) = (question.max_failures, FIRST_RUN);
        loop {
            engine.store.save_state();
            let answer = self.run(engine, question, run.min(left), run == FIRST_RUN);
            if answer == Ok(Extension::Found) {
                on_solution(&engine.store);
            }
            (0..=self.decisions.len()).for_each(|_| engine.store.restore_state());
            self.decisions.clear();
            if answer != Ok(Extension::Unknown) || left <= run {
                return answer;
            }
            (left, run) = (left - run, run + run / 2);
        }
    }

    fn run(
        &mut self,
        engine: &mut Engine,
        question: &Question,
        max_failures: u64,
        is_first: bool,
    ) -> Result<Extension, Halt> {
        let mut result =
            question.given.iter().try_for_each(|&(var, value)| engine.store.assign(var, value));
        // Most questions are answered by one dive, which then takes linear time.
        let (mut dive, mut failures, mut last_conflict) = (question.vars.iter().copied(), 0, None);
        loop {
            engine.store.meter.spend(BRANCH_EFFORT)?;
            match result.and_then(|()| question.propagate(engine)) {
                Ok(()) => {
                    let store = &mut engine.store;
                    let is_open = |var: &VarId| !store.is_fixed(*var);
                    let var = match failures == 0 && is_first {
                        true => dive.find(is_open),
                        false => last_conflict
                            .filter(is_open)
                            .or_else(|| self.heaviest(store, question.vars)),
                    };
                    let Some(var) = var else { return Ok(Extension::Found) };
                    let value = self.value(store, var, question.seen.filter(|_| is_first));
                    store.save_state();
                    self.decisions.push((var, value));
                    result = store.assign(var, value);
                }
                Err(Halt::Wipeout) => {
                    for id in engine.culprits() {
                        self.incidence.scopes[id.index()]
                            .iter()
                            .for_each(|var| self.weights[var.index()] += 1);
                    }
                    let Some((var, value)) = self.decisions.pop() else {
                        return Ok(Extension::Refuted);
                    };
                    engine.store.restore_state();
                    failures += 1;
                    if failures >= max_failures {
                        return Ok(Extension::Unknown);
                    }
                    last_conflict = Some(var);
                    result = engine.store.remove(var, value);
                }
                Err(halt) => return Err(halt),
            }
        }
    }

    /// The unfixed variable with the least domain size over weight.
    fn heaviest(&self, store: &mut Store, vars: &[VarId]) -> Option<VarId> {
        store.meter.count(vars.len());
        let scored = vars.iter().filter(|&&var| !store.is_fixed(var));
        let scored =
            scored.map(|&var| (store.size(var) as f64 / self.weights[var.index()] as f64, var));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    fn value(&mut self, store: &Store, var: VarId, seen: Option<&ValueSet>) -> usize {
        let Some(seen) = seen else { return store.min(var) };
        let values = || bits::members(store.domain(var));
        // Knuth's multiplier, so that the turn does not fall in step with the domains.
        self.turn = self.turn.wrapping_add(2_654_435_761) % (1 << 31);
        let any = || values().nth((self.turn >> 8) % store.size(var));
        let unseen = values().find(|&value| !bits::contains(seen.of(store, var), value));
        unseen.or_else(any).expect("no domain is empty")
    }
}
