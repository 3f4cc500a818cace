//! The sizes past which a file is refused, before the memory is taken.

use crate::error::{Fault, Result};

/// Variables in one file, counting the undefined cells of arrays.
pub const VARIABLES: usize = 4_000_000;
/// Bytes in the names of all cells of arrays, counting an index as one digit.
pub const NAME_BYTES: usize = 200_000_000;
/// Values in one domain.
pub const DOMAIN_SIZE: usize = 10_000_000;
/// Values in all different domains together.
pub const DOMAIN_VALUES: usize = 50_000_000;
/// Constraints in one file, after groups and slides are expanded.
pub const CONSTRAINTS: usize = 4_000_000;
/// Cells (tuples times arity) in all different tables and automata together.
pub const TABLE_CELLS: usize = 100_000_000;
/// Variables, numbers and operators in one constraint.
pub const CONSTRAINT_TERMS: usize = 4_000_000;
/// Variables, numbers and operators in all constraints, after groups and slides are expanded.
pub const TERMS: usize = 40_000_000;
/// Operators and operands in all different expressions together.
pub const EXPRESSION_NODES: usize = 10_000_000;
/// XML elements inside one constraint or array.
pub const PARTS: usize = 1_000_000;
/// Depth of an expression or of XML elements, and dimensions of an array.
pub const NESTING: usize = 1_000;

/// A running total with a limit.
pub(crate) struct Budget {
    what: &'static str,
    limit: usize,
    spent: usize,
}

impl Budget {
    pub fn new(limit: usize, what: &'static str) -> Self {
        Self { what, limit, spent: 0 }
    }

    pub fn spend(&mut self, amount: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        at_most(self.spent, self.limit, self.what)
    }

    pub fn reset(&mut self) {
        self.spent = 0;
    }
}

pub(crate) fn at_most(amount: usize, limit: usize, what: &str) -> Result<()> {
    if amount > limit {
        return Err(Fault::too_large(format!("over the limit of {limit} {what}")));
    }
    Ok(())
}

pub(crate) fn check_depth(depth: usize) -> Result<()> {
    at_most(depth, NESTING, "levels of nesting")
}
