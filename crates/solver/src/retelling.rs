//! Explains a level whose own reasons lie in tables that the model lacks.
//!
//! The level is enforced first, unwatched. Each value and tuple that it deleted is then refuted
//! again by a short search under `gac`, the easiest first, and on as few constraints as will do.

use std::ops::ControlFlow;

use relsieve_ac::Scope;
use relsieve_kernel::{Engine, Halt, Probing, Pruner, Store, bits};
use relsieve_model::{ConstraintId, Domain, Model, Value, VarId};
use relsieve_search::{Extender, Extension, Question};

use crate::explain::minimise;
use crate::{Config, Deletion, Error, Solver, Status, Step};

/// The failures that a refutation may take, in turn. Past the last, it names every constraint.
const LIMITS: [u64; 6] = [1, 4, 16, 64, 256, 1024];
/// On fewer constraints it may take this many times more.
const SLACK: u64 = 4;

/// The closure of a level.
pub struct Retelling<'m> {
    solver: Solver<'m>,
    status: Status,
}

impl<'m> Retelling<'m> {
    /// Enforces the level, if it is one that needs to be explained so.
    pub fn of(model: &'m Model, config: &Config) -> Result<Option<Self>, Error> {
        if !config.level.family.is_explained_by_search {
            return Ok(None);
        }
        let mut solver = Solver::new(model, &Config { preprocess: None, ..config.clone() })?;
        Ok(Some(Self { status: solver.propagate()?, solver }))
    }

    fn refuter(&self) -> Refuter {
        let model = self.solver.model();
        let scopes = model.constraints().iter().map(|constraint| &constraint.scope[..]);
        let extender = Extender::new(model.variables().len(), scopes);
        Refuter { extender, vars: model.var_ids().collect() }
    }

    /// A layer that deletes the values that the level does.
    pub fn values(&self) -> Result<Box<dyn Probing>, Halt> {
        let kept = |var| match self.status {
            Status::Consistent => Ok(self.solver.values(var).collect()),
            Status::Wipeout => Ok(std::iter::empty::<Value>().collect()),
            Status::Unknown => Err(Halt::Interrupted),
        };
        let kept = self.solver.model().var_ids().map(kept).collect::<Result<_, _>>()?;
        Ok(Box::new(LostValues { kept, refuter: self.refuter() }))
    }

    /// The valid tuples of a constraint that are not live. `None` if time is up.
    fn deleted_tuples(&self, id: ConstraintId) -> Option<Vec<Vec<Value>>> {
        let (solver, constraint) = (&self.solver, self.solver.model().constraint(id));
        let live = solver.tuple_count(id);
        if live.is_none() || live == solver.valid_tuple_count(id) {
            return Some(Vec::new());
        }
        let (scope, live) =
            (Scope::new(constraint, |var| solver.domain(var)), solver.tuples(id, usize::MAX)?);
        let (bytes, mut meter) = (solver.config.memory_budget, solver.config.meter());
        let mut tuples = scope.list(&constraint.rule, usize::MAX, bytes, &mut meter)?;
        tuples.retain(|tuple| live.binary_search(tuple).is_err());
        Some(tuples)
    }

    /// Gives a step for each valid tuple that the level deletes. The engine has its domains.
    pub fn tuples(
        &self,
        engine: &mut Engine,
        on_step: &mut dyn FnMut(Step) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let (model, mut refuter) = (self.solver.model(), self.refuter());
        for id in model.constraint_ids() {
            for tuple in self.deleted_tuples(id).ok_or(Halt::Interrupted)? {
                let index = |(&var, &value)| {
                    (var, engine.store.universe(var).index_of(value).expect("it is valid"))
                };
                let given: Vec<_> =
                    model.constraint(id).scope.iter().zip(&tuple).map(index).collect();
                let constraints = refuter.reason(model, engine, &given)?;
                let step =
                    Step { probed: true, ..Step::new(Deletion::Tuple(id, tuple), &constraints) };
                if on_step(step).is_break() {
                    return Err(Halt::Interrupted);
                }
            }
        }
        Ok(())
    }
}

struct Refuter {
    extender: Extender,
    /// Those that have been in the most failures first.
    vars: Vec<VarId>,
}

impl Refuter {
    fn refutes(
        &mut self,
        engine: &mut Engine,
        given: &[(VarId, usize)],
        max_failures: u64,
    ) -> Result<bool, Halt> {
        let question = Question { max_failures, ..Question::new(given, &self.vars) };
        let is_refuted =
            self.extender.extend(engine, &question, &mut |_| {})? == Extension::Refuted;
        if is_refuted {
            self.extender.sort_by_weight(&mut self.vars);
        }
        Ok(is_refuted)
    }

    /// Some constraints that have no joint solution with these values.
    fn reason(
        &mut self,
        model: &Model,
        engine: &mut Engine,
        given: &[(VarId, usize)],
    ) -> Result<Vec<ConstraintId>, Halt> {
        let mut ids: Vec<_> = model.constraint_ids().collect();
        let is_given = |var: &VarId| given.iter().any(|(given, _)| given == var);
        ids.sort_by_key(|&id| !model.constraint(id).scope.iter().any(is_given));
        for limit in LIMITS {
            if self.refutes(engine, given, limit)? {
                ids = minimise(&ids, |ids| {
                    let mut is_kept = vec![false; model.constraints().len()];
                    ids.iter().for_each(|id| is_kept[id.index()] = true);
                    engine.store.save_state();
                    engine.restrict_to(|id| is_kept[id.index()]);
                    let is_refuted = self.refutes(engine, given, SLACK * limit);
                    engine.store.restore_state();
                    is_refuted
                })?;
                break;
            }
        }
        ids.sort_unstable();
        Ok(ids)
    }
}

struct LostValues {
    kept: Vec<Domain>,
    refuter: Refuter,
}

impl LostValues {
    fn left_to_delete(&self, store: &Store) -> Vec<(VarId, usize)> {
        let open = store.variables().filter(|&var| !store.is_fixed(var));
        let values =
            open.flat_map(|var| bits::members(store.domain(var)).map(move |value| (var, value)));
        values
            .filter(|&(var, value)| {
                !self.kept[var.index()].contains(store.universe(var).values()[value])
            })
            .collect()
    }
}

impl Probing for LostValues {
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt> {
        engine.enforce_with(pruner)?;
        let mut rung = 0;
        while let lost @ [_, ..] = &self.left_to_delete(&engine.store)[..] {
            let (limit, mut has_deleted) = (LIMITS.get(rung).copied(), false);
            for &(var, value) in lost {
                let given = [(var, value)];
                // The level has proved it already, so search need not.
                let is_due = engine.store.contains(var, value)
                    && limit
                        .map_or(Ok(true), |limit| self.refuter.refutes(engine, &given, limit))?;
                if is_due {
                    let limit = SLACK * limit.unwrap_or(1);
                    pruner.delete(engine, var, value, &mut |engine| {
                        self.refuter.refutes(engine, &given, limit)
                    })?;
                    engine.enforce_with(pruner)?;
                    has_deleted = true;
                    // This may have made others easy.
                    if rung > 0 {
                        break;
                    }
                }
            }
            rung = if has_deleted { 0 } else { rung + 1 };
        }
        Ok(())
    }
}
