//! Solves the SAT encoding with BatSat, a port of MiniSat.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, Var, lbool};

use crate::Problem;
use crate::cnf::{Cnf, literal};
use crate::solver::{Clue, Limits, Method, Outcome, Visitor};

/// Questions from the solver between two looks at the clock.
const CLOCK_PERIOD: u64 = 64;

/// The clauses of a problem. Each run loads them into a new solver.
pub struct Sat {
    cnf: Cnf,
    option_count: usize,
}

/// Tells the solver when a limit is reached.
struct Watch {
    limits: Limits,
    conflicts: u64,
    questions: Cell<u64>,
    late: Cell<bool>,
}

impl Callbacks for Watch {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += u64::from(matches!(kind, ClauseKind::Learnt));
    }

    fn stop(&self) -> bool {
        let questions = self.questions.replace(self.questions.get() + 1);
        if questions.is_multiple_of(CLOCK_PERIOD) {
            self.late.set(self.limits.is_late());
        }
        self.late.get() || self.limits.failures.is_some_and(|most| self.conflicts >= most)
    }
}

fn lit(literal: i32) -> Lit {
    Lit::new(Var::unsafe_from_idx(literal.unsigned_abs() - 1), literal > 0)
}

impl Sat {
    pub fn new(problem: &Problem) -> Self {
        Self { cnf: Cnf::new(problem), option_count: problem.option_count() }
    }
}

impl Method for Sat {
    fn run(&mut self, clues: &[Clue], limits: &Limits, visit: Visitor) -> Outcome {
        let watch =
            Watch { limits: *limits, conflicts: 0, questions: 0.into(), late: false.into() };
        let mut solver = batsat::Solver::new(SolverOpts::default(), watch);
        for _ in 0..self.cnf.variable_count {
            solver.new_var_default();
        }
        // With the units first, the solver drops most clauses as it reads them.
        let units: Vec<_> = clues.iter().map(|&clue| literal(clue)).collect();
        let mut lits = Vec::new();
        for clause in units.chunks(1).chain(self.cnf.clauses()) {
            lits.clear();
            lits.extend(clause.iter().map(|&literal| lit(literal)));
            solver.add_clause_reuse(&mut lits);
        }
        let mut outcome = Outcome::default();
        let complete = loop {
            let answer = solver.solve_limited(&[]);
            if answer != lbool::TRUE {
                break answer == lbool::FALSE;
            }
            let is_chosen = |&option: &usize| solver.get_model()[option] == lbool::TRUE;
            let options: Vec<_> = (0..self.option_count).filter(is_chosen).collect();
            if !outcome.record(&options, limits, visit) {
                break false;
            }
            // No solution holds another, so it is enough to forbid these options together.
            solver
                .add_clause_reuse(&mut options.iter().map(|&o| lit(literal((o, false)))).collect());
        };
        let (decisions, failures) = (solver.num_decisions(), solver.num_conflicts());
        Outcome { complete, decisions, failures, ..outcome }
    }
}
