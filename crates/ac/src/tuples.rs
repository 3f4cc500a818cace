//! Tables as the engine holds them.

use std::sync::Arc;

use relsieve_kernel::Store;
use relsieve_model::{Polarity, Relation, Rule, STAR, VarId};

use crate::Scope;

/// Allowed rows of value indexes. A cell that equals its column's size is a star.
#[derive(Clone, Debug)]
pub struct Tuples {
    sizes: Vec<usize>,
    /// Whether each column has a star. It is empty while none has.
    starred: Vec<bool>,
    cells: Vec<u32>,
    len: usize,
}

/// Rows over distinct variables, none of which was fixed when the table was made.
#[derive(Clone, Debug)]
pub struct Table {
    /// The variable of each column.
    pub vars: Vec<VarId>,
    /// The rows, which tables of the same rule and domains share.
    pub tuples: Arc<Tuples>,
}

impl Table {
    /// The table with more columns, each given as a hidden variable and its value in each row.
    pub fn widened(mut self, store: &Store, columns: &[(VarId, Vec<u32>)]) -> Self {
        if columns.is_empty() {
            return self;
        }
        self.vars.extend(columns.iter().map(|column| column.0));
        let mut tuples = Tuples::over(store, &self.vars, self.tuples.len());
        for (number, row) in self.tuples.rows().enumerate() {
            tuples.push(row.iter().copied().chain(columns.iter().map(|column| column.1[number])));
        }
        Self { tuples: Arc::new(tuples), ..self }
    }
}

impl Tuples {
    /// No rows yet, over columns with these numbers of values.
    pub fn new(sizes: Vec<usize>) -> Self {
        Self { starred: Vec::new(), sizes, cells: Vec::new(), len: 0 }
    }

    /// No rows yet, with room for this many, over the variables of an engine under construction,
    /// whose domains are still whole.
    pub fn over(store: &Store, vars: &[VarId], rows: usize) -> Self {
        let sizes = vars.iter().map(|&var| store.size(var)).collect();
        Self { cells: Vec::with_capacity(rows * vars.len()), ..Self::new(sizes) }
    }

    /// Makes room for this many more rows.
    pub(crate) fn reserve(&mut self, rows: usize) {
        self.cells.reserve(rows * self.arity());
    }

    /// Adds a row without stars.
    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = u32>) {
        self.cells.extend(row);
        self.len += 1;
        debug_assert_eq!(self.cells.len(), self.len * self.arity());
    }

    /// The number of rows.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of columns.
    #[inline(always)]
    pub fn arity(&self) -> usize {
        self.sizes.len()
    }

    /// The number of values of each column.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// One row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.cells[row * self.arity()..][..self.arity()]
    }

    /// One cell.
    #[inline(always)]
    pub fn cell(&self, row: usize, column: usize) -> usize {
        self.cells[row * self.arity() + column] as usize
    }

    /// The cells of one column, in order.
    #[inline]
    pub fn column(&self, column: usize) -> impl Iterator<Item = u32> {
        self.cells.chunks_exact(self.arity()).map(move |row| row[column])
    }

    /// The rows, in order.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.len).map(|row| self.row(row))
    }

    pub(crate) fn is_starred(&self, column: usize) -> bool {
        self.starred.get(column) == Some(&true)
    }

    pub(crate) fn has_stars(&self) -> bool {
        !self.starred.is_empty()
    }

    /// The rows without repeats, or `None` if they plainly have none.
    pub(crate) fn distinct(&self) -> Option<Self> {
        if self.rows().is_sorted_by(|a, b| a < b) {
            return None;
        }
        let mut rows: Vec<&[u32]> = self.rows().collect();
        rows.sort_unstable();
        rows.dedup();
        let (sizes, starred) = (self.sizes.clone(), self.starred.clone());
        Some(Self { sizes, starred, len: rows.len(), cells: rows.concat() })
    }
}

impl Scope {
    /// The rows of a table of allowed tuples, as [`Scope::valid_rows`] gives them.
    pub(crate) fn plain_rows(&self, rule: &Rule) -> Option<Tuples> {
        match rule {
            Rule::Table(relation) if relation.polarity() == Polarity::Allowed => {
                Some(self.valid_rows(relation))
            }
            _ => None,
        }
    }

    /// The rows that match some tuple of these domains, over the open columns.
    pub(crate) fn valid_rows(&self, relation: &Relation) -> Tuples {
        let open: Vec<usize> = self.open_columns().collect();
        let mut tuples = Tuples::new(open.iter().map(|&c| self.domains[c].len()).collect());
        if let Some(cells) = self.shifted_cells(relation) {
            return Tuples { len: relation.rows().len(), cells, ..tuples };
        }
        let stars: Vec<u32> = self.domains.iter().map(|domain| domain.len() as u32).collect();
        let mut cells = stars.clone();
        'rows: for row in relation.rows() {
            cells.copy_from_slice(&stars);
            for (&value, &column) in row.iter().zip(&self.columns).filter(|cell| *cell.0 != STAR) {
                let Some(index) = self.domains[column].index_of(value) else { continue 'rows };
                if cells[column] != stars[column] && cells[column] != index as u32 {
                    continue 'rows;
                }
                cells[column] = index as u32;
            }
            tuples.push(open.iter().map(|&column| cells[column]));
            for (at, _) in
                open.iter().enumerate().filter(|&(_, &column)| cells[column] == stars[column])
            {
                tuples.starred.resize(open.len(), false);
                tuples.starred[at] = true;
            }
        }
        tuples
    }

    /// The usual large table, in one pass that vectorises: every variable stands once and has the
    /// same range of values, and every cell is in that range.
    fn shifted_cells(&self, relation: &Relation) -> Option<Vec<u32>> {
        let values = self.domains.first()?.values();
        let (&least, size) = (values.first()?, values.len() as u32);
        let is_range = size > 1 && values.last()?.abs_diff(least) == size - 1;
        let alike = self.domains.iter().all(|domain| *domain == self.domains[0]);
        if !is_range || !alike || self.vars.len() != self.columns.len() {
            return None;
        }
        let cells: Vec<u32> =
            relation.cells().iter().map(|v| v.wrapping_sub(least) as u32).collect();
        (cells.iter().fold(0, |most, &cell| cell.max(most)) < size).then_some(cells)
    }
}
