//! A few constraints as a model of their own, to put questions to the solver.

use relsieve_model::{Constraint, ConstraintId, Domain, Model, Rule, Value, VarId};
use relsieve_solver::{Answer, Config, Deletion, Level, Search, Solver, Status, Step};

/// A question that takes more memory than this would take too long as well.
const MAX_BYTES: usize = 32 << 20;

pub(crate) struct Excerpt {
    pub model: Model,
    /// For each of its variables, the one in the whole model. They are in order.
    vars: Vec<VarId>,
    constraints: Vec<ConstraintId>,
}

pub(crate) struct Finding {
    pub answer: Answer,
    /// In order of the variables. Empty if none was found.
    pub solution: Vec<(VarId, Value)>,
    pub effort: u64,
}

/// The variables of some constraints, in order.
pub(crate) fn variables(model: &Model, ids: &[ConstraintId]) -> Vec<VarId> {
    let mut vars: Vec<_> = ids.iter().flat_map(|&id| model.constraint(id).scope.clone()).collect();
    vars.sort_unstable();
    vars.dedup();
    vars
}

impl Excerpt {
    /// These constraints of `whole`, with these rules, on domains within the declared ones.
    pub fn new(
        whole: &Model,
        rules: Vec<(ConstraintId, Rule)>,
        domain: impl Fn(VarId) -> Domain,
    ) -> Self {
        let constraints: Vec<_> = rules.iter().map(|rule| rule.0).collect();
        let (vars, mut model) = (variables(whole, &constraints), Model::new());
        for &var in &vars {
            model.variable("", domain(var));
        }
        for (id, rule) in rules {
            let own = |var| VarId(vars.partition_point(|other| other < var) as u32);
            let constraint = Constraint::new(whole.constraint(id).scope.iter().map(own), rule);
            model.post(constraint).expect("it was posted on larger domains");
        }
        Self { model, vars, constraints }
    }

    /// One constraint, as posted.
    pub fn of_one(whole: &Model, id: ConstraintId) -> Self {
        let rule = whole.constraint(id).rule.clone();
        Self::new(whole, vec![(id, rule)], |var| whole.domain(var).clone())
    }

    /// Looks for a solution. It gives up early, and at the limits of `config`.
    pub fn solve(&self, config: &Config) -> Finding {
        const MAX_FAILURES: u64 = 2_000;
        let config = Config { max_failures: Some(MAX_FAILURES), ..plain(config) };
        let mut solver = Solver::new(&self.model, &config).expect("gac has a default algorithm");
        let outcome = solver.solve(Some(1)).unwrap_or_default();
        let values = outcome.solution.iter().flatten().copied();
        let solution = self.vars.iter().copied().zip(values).collect();
        Finding { answer: outcome.answer(), solution, effort: solver.effort() }
    }

    /// Whether `gac` wipes out, or the level of `config` if that is no stronger.
    pub fn wipes_out(&self, config: &Config) -> bool {
        let level =
            if config.level.implies(&Level::gac()) { Level::gac() } else { config.level.clone() };
        let solver = Solver::new(&self.model, &Config { level, ..plain(config) });
        solver.and_then(|mut solver| solver.propagate()) == Ok(Status::Wipeout)
    }

    /// The tuples of its first constraint, in order, unless there are more than `limit`.
    pub fn tuples(&self, config: &Config, limit: usize) -> Option<Vec<Vec<Value>>> {
        Solver::new(&self.model, &plain(config)).ok()?.tuples(ConstraintId(0), limit)
    }

    pub fn whole_var(&self, var: VarId) -> VarId {
        self.vars[var.index()]
    }

    pub fn whole_constraint(&self, id: ConstraintId) -> ConstraintId {
        self.constraints[id.index()]
    }

    /// One of its steps, in the numbers of the whole model.
    pub fn whole_step(&self, mut step: Step) -> Step {
        match &mut step.deletion {
            Deletion::Value(var, _) => *var = self.whole_var(*var),
            Deletion::Tuple(id, _) => *id = self.whole_constraint(*id),
        }
        step.constraints.iter_mut().for_each(|id| *id = self.whole_constraint(*id));
        step
    }
}

/// `gac`, within the limits of `config`.
fn plain(config: &Config) -> Config {
    Config {
        deadline: config.deadline,
        cancel: config.cancel.clone(),
        memory_budget: config.memory_budget.min(MAX_BYTES),
        ..Config::new(Level::gac(), Search::Dom)
    }
}
