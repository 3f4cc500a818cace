use std::sync::Arc;

use crate::Value;

/// In a row of a [`Relation`], stands for any value.
pub const STAR: Value = Value::MIN;

/// Whether the rows of a table are its allowed or its forbidden tuples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Polarity {
    /// A tuple is allowed when some row matches it.
    Allowed,
    /// A tuple is allowed when no row matches it.
    Forbidden,
}

/// The rows of a table. Constraints that hold the same `Arc` share its index in the engine too.
///
/// Rows may repeat, hold [`STAR`], and hold values that are in no domain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Relation {
    arity: usize,
    cells: Vec<Value>,
    polarity: Polarity,
}

impl Relation {
    /// A relation from its rows, laid end to end.
    ///
    /// # Panics
    /// If `arity` is zero or does not divide the number of cells.
    pub fn new(polarity: Polarity, arity: usize, cells: Vec<Value>) -> Arc<Self> {
        assert!(arity > 0 && cells.len().is_multiple_of(arity), "rows must have {arity} cells");
        Arc::new(Self { arity, cells, polarity })
    }

    /// A relation that allows these rows.
    pub fn allowed<const N: usize>(rows: impl IntoIterator<Item = [Value; N]>) -> Arc<Self> {
        Self::new(Polarity::Allowed, N, rows.into_iter().flatten().collect())
    }

    /// A relation that allows everything but these rows.
    pub fn forbidden<const N: usize>(rows: impl IntoIterator<Item = [Value; N]>) -> Arc<Self> {
        Self::new(Polarity::Forbidden, N, rows.into_iter().flatten().collect())
    }

    /// The number of columns.
    pub fn arity(&self) -> usize {
        self.arity
    }

    /// What a matching row means.
    pub fn polarity(&self) -> Polarity {
        self.polarity
    }

    /// The rows, as written.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, Value> {
        self.cells.chunks_exact(self.arity)
    }

    /// The rows, laid end to end.
    pub fn cells(&self) -> &[Value] {
        &self.cells
    }

    /// Whether the relation allows `tuple`.
    pub fn allows(&self, tuple: &[Value]) -> bool {
        let matches = |row: &[Value]| {
            row.iter().zip(tuple).all(|(&cell, &value)| cell == value || cell == STAR)
        };
        self.rows().any(matches) == (self.polarity == Polarity::Allowed)
    }
}
