//! The SAT encoding: variable `n + 1` is true when option `n` is chosen.

use std::io::{self, Write};

use crate::{Clue, Problem};

/// Up to this many options of an item exclude each other pair by pair. More form a chain.
const MOST_PAIRWISE: usize = 32;

/// Clauses, with literals as in DIMACS. Each solution of the problem is exactly one model.
pub struct Cnf {
    pub variable_count: usize,
    literals: Vec<i32>,
    ends: Vec<usize>,
}

/// The literal that says what a clue says.
pub fn literal((option, chosen): Clue) -> i32 {
    if chosen { option as i32 + 1 } else { -(option as i32 + 1) }
}

impl Cnf {
    pub fn new(problem: &Problem) -> Self {
        let variable_count = problem.option_count();
        let mut cnf = Self { variable_count, literals: Vec::new(), ends: vec![0] };
        for option in (0..variable_count).filter(|&option| !problem.can_choose(option)) {
            cnf.add([literal((option, false))]);
        }
        for item in 0..problem.items().len() {
            let chosen =
                |group: Vec<u32>| group.iter().map(|&o| literal((o as usize, true))).collect();
            let groups: Vec<Vec<i32>> =
                problem.rival_groups(item).into_iter().map(chosen).collect();
            if item < problem.primary_count() {
                cnf.add(groups.iter().flatten().copied());
            }
            if problem.holders(item).len() <= MOST_PAIRWISE {
                cnf.exclude_pairwise(&groups);
            } else {
                cnf.exclude_by_chain(&groups);
            }
        }
        cnf
    }

    fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        self.literals.extend(clause);
        self.ends.push(self.literals.len());
    }

    fn exclude_pairwise(&mut self, groups: &[Vec<i32>]) {
        for (index, group) in groups.iter().enumerate() {
            for rival in groups[index + 1..].iter().flatten() {
                group.iter().for_each(|option| self.add([-option, -rival]));
            }
        }
    }

    /// A new variable after each group is true exactly when it or an earlier group is used.
    fn exclude_by_chain(&mut self, groups: &[Vec<i32>]) {
        let mut earlier: Option<i32> = None;
        for group in groups {
            self.variable_count += 1;
            let used = self.variable_count as i32;
            let reasons = || group.iter().copied().chain(earlier);
            reasons().for_each(|reason| self.add([-reason, used]));
            self.add(reasons().chain([-used]));
            if let Some(earlier) = earlier.replace(used) {
                group.iter().for_each(|option| self.add([-option, -earlier]));
            }
        }
    }

    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[i32]> {
        self.ends.windows(2).map(|ends| &self.literals[ends[0]..ends[1]])
    }
}

impl Problem {
    /// Writes the SAT encoding in DIMACS form, with a unit clause for each clue.
    pub fn write_dimacs(
        &self,
        clues: impl IntoIterator<Item = Clue>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let mut cnf = Cnf::new(self);
        clues.into_iter().for_each(|clue| cnf.add([literal(clue)]));
        let options = self.option_count();
        writeln!(out, "c Exact cover: for n from 1 to {options}, variable n is option n - 1.")?;
        writeln!(out, "p cnf {} {}", cnf.variable_count, cnf.clauses().len())?;
        for clause in cnf.clauses() {
            clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
            writeln!(out, "0")?;
        }
        Ok(())
    }
}
