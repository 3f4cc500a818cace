//! Solves the SAT encoding with BatSat, a port of MiniSat.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, Var, lbool};

use crate::cnf::{encode, literal};
use crate::method::{Clue, Limits, Method, Outcome, Visitor};
use crate::problem::Problem;

/// Clauses loaded between two looks at the clock.
const CLOCK_PERIOD: u64 = 4096;

/// Each run loads the clauses of the problem into a new solver.
pub struct Sat(Problem);

/// Tells the solver when a limit is reached.
struct Watch {
    limits: Limits,
    conflicts: u64,
}

impl Callbacks for Watch {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += u64::from(matches!(kind, ClauseKind::Learnt));
    }

    fn stop(&self) -> bool {
        self.limits.is_late() || self.limits.failures.is_some_and(|most| self.conflicts >= most)
    }
}

fn lit(literal: i32) -> Lit {
    Lit::new(Var::unsafe_from_idx(literal.unsigned_abs() - 1), literal > 0)
}

impl Sat {
    pub fn new(problem: &Problem) -> Self {
        Self(problem.clone())
    }
}

impl Method for Sat {
    fn run(&mut self, clues: &[Clue], limits: &Limits, visit: Visitor) -> Outcome {
        let watch = Watch { limits: *limits, conflicts: 0 };
        let mut solver = batsat::Solver::new(SolverOpts::default(), watch);
        let (mut lits, mut loaded) = (Vec::new(), 0_u64);
        let mut load = |clause: &[i32]| {
            lits.clear();
            lits.extend(clause.iter().map(|&literal| lit(literal)));
            let needed = clause.iter().map(|literal| literal.unsigned_abs()).max().unwrap_or(0);
            while solver.num_vars() < needed {
                solver.new_var_default();
            }
            solver.add_clause_reuse(&mut lits);
            loaded += 1;
            if loaded.is_multiple_of(CLOCK_PERIOD) && limits.is_late() { Err(()) } else { Ok(()) }
        };
        // With the units first, the solver drops most clauses as it reads them.
        let units = clues.iter().try_for_each(|&clue| load(&[literal(clue)]));
        if units.and_then(|()| encode(&self.0, load)).is_err() {
            return Outcome::default();
        }
        let mut outcome = Outcome::default();
        let complete = loop {
            let answer = solver.solve_limited(&[]);
            if answer != lbool::TRUE {
                break answer == lbool::FALSE;
            }
            let is_chosen = |&option: &usize| solver.get_model()[option] == lbool::TRUE;
            let options: Vec<_> = (0..self.0.option_count()).filter(is_chosen).collect();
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
