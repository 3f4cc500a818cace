//! The SAT encoding: variable `n + 1` is true when option `n` is chosen.
//!
//! The clauses can outgrow the problem many times over, so they are handed out one by one.

use std::convert::Infallible;
use std::io::{self, Write};

use crate::method::Clue;
use crate::problem::Problem;

/// Up to this many options of an item exclude each other pair by pair. More form a chain.
const MOST_PAIRWISE: usize = 32;

/// The literal that says what a clue says.
pub fn literal((option, chosen): Clue) -> i32 {
    if chosen { option as i32 + 1 } else { -(option as i32 + 1) }
}

/// Gives `add` each clause until it fails, with literals as in DIMACS, and returns the number of
/// variables. Each solution of the problem is exactly one model.
pub fn encode<E>(
    problem: &Problem,
    mut add: impl FnMut(&[i32]) -> Result<(), E>,
) -> Result<usize, E> {
    let mut variable_count = problem.option_count();
    for option in (0..variable_count).filter(|&option| !problem.can_choose(option)) {
        add(&[literal((option, false))])?;
    }
    for item in 0..problem.items().len() {
        let chosen = |group: Vec<u32>| group.iter().map(|&o| literal((o as usize, true))).collect();
        let groups: Vec<Vec<i32>> = problem.rival_groups(item).into_iter().map(chosen).collect();
        if item < problem.primary_count() {
            add(&groups.concat())?;
        }
        if problem.holders(item).len() <= MOST_PAIRWISE {
            for (index, group) in groups.iter().enumerate() {
                for rival in groups[index + 1..].iter().flatten() {
                    group.iter().try_for_each(|option| add(&[-option, -rival]))?;
                }
            }
            continue;
        }
        // A new variable after each group is true exactly when it or an earlier group is used.
        let mut earlier: Option<i32> = None;
        for group in &groups {
            variable_count += 1;
            let used = variable_count as i32;
            let reasons = || group.iter().copied().chain(earlier);
            reasons().try_for_each(|reason| add(&[-reason, used]))?;
            add(&Vec::from_iter(reasons().chain([-used])))?;
            if let Some(earlier) = earlier.replace(used) {
                group.iter().try_for_each(|option| add(&[-option, -earlier]))?;
            }
        }
    }
    Ok(variable_count)
}

impl Problem {
    /// Writes the SAT encoding in DIMACS form, with a unit clause for each clue.
    pub fn write_dimacs(
        &self,
        clues: impl IntoIterator<Item = Clue>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let units: Vec<_> = clues.into_iter().map(literal).collect();
        let mut clause_count = units.len();
        let Ok(variable_count) = encode(self, |_| {
            clause_count += 1;
            Ok::<_, Infallible>(())
        });
        let options = self.option_count();
        writeln!(out, "c Exact cover: for n from 1 to {options}, variable n is option n - 1.")?;
        writeln!(out, "p cnf {variable_count} {clause_count}")?;
        let mut write = |clause: &[i32]| {
            clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
            writeln!(out, "0")
        };
        encode(self, &mut write)?;
        units.chunks(1).try_for_each(write)
    }
}
