//! The global constraints of XCSP3-core. Their *terms* are expressions over the scope's positions.

mod check;
mod definition;
mod validate;

use crate::{Condition, Expr, Op, Value};

/// Which of several equally good positions in a list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rank {
    /// Any of them.
    Any,
    /// The first.
    First,
    /// The last.
    Last,
}

/// Terms that are numbered from `first` on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct List {
    /// The terms.
    pub items: Vec<Expr>,
    /// The number of the first.
    pub first: Value,
}

/// One dimension of the array of a [`Global::Element`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Index {
    /// The term that selects.
    pub term: Expr,
    /// The value that selects the first entry.
    pub first: Value,
    /// The number of entries.
    pub len: usize,
}

/// A stretch of time or space. It holds its origin, and not its end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    /// Where it starts.
    pub origin: Expr,
    /// How long it is.
    pub length: Expr,
}

/// A task of a [`Global::Cumulative`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Task {
    /// When it runs.
    pub span: Span,
    /// A term that must equal the origin plus the length.
    pub end: Option<Expr>,
    /// What it uses while it runs.
    pub height: Expr,
}

/// What a [`Global::BinPacking`] asks of the bins' loads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Loads {
    /// One condition, on each bin that holds an item.
    Used(Condition),
    /// A condition for each bin from this number on, empty or not. Other bins are free.
    Each(Value, Vec<Condition>),
}

/// A global constraint.
///
/// An undefined item is not counted by `Count`, and matters to `Element` only if it is selected.
/// Any other undefined term, outside a condition, makes the constraint false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment names its fields")]
pub enum Global {
    /// No two `items` are equal, unless their value is in `except`.
    AllDifferent { items: Vec<Expr>, except: Vec<i64> },
    /// The sum of the `items`, each times its one of the `coefficients`, meets the `condition`.
    Sum { items: Vec<Expr>, coefficients: Vec<Expr>, condition: Condition },
    /// The number of `items` that equal one of the `values` meets the `condition`.
    Count { items: Vec<Expr>, values: Vec<Expr>, condition: Condition },
    /// The number of different values of the `items`, outside `except`, meets the `condition`.
    NValues { items: Vec<Expr>, except: Vec<i64>, condition: Condition },
    /// For each of the `values`, the number of `items` that equal it meets its one of `occurs`.
    /// If it is `closed`, the items take no other value.
    Cardinality { items: Vec<Expr>, values: Vec<Expr>, occurs: Vec<Condition>, closed: bool },
    /// The one of the `items`, an array in row-major order, that the `indexes` select meets the
    /// `condition`; with no index, some item does. With one index, `rank` can ask that it be the
    /// first or the last that does.
    Element { items: Vec<Expr>, indexes: Vec<Index>, rank: Rank, condition: Condition },
    /// The `greatest` item of the `list`, or else the least, meets the condition `value`; and its
    /// number in the list, by `rank`, meets the condition `position`.
    Extremum {
        greatest: bool,
        list: List,
        value: Option<Condition>,
        position: Option<Condition>,
        rank: Rank,
    },
    /// Each of the `lists` compares with the next, as words do, by `op`: `<`, `<=`, `>=` or `>`.
    Lex { lists: Vec<Vec<Expr>>, op: Op },
    /// Each of the `values` occurs among the `items` only after the one before it has.
    /// If it is `covered`, all occur.
    Precedence { items: Vec<Expr>, values: Vec<i64>, covered: bool },
    /// If item `i` of the `list` is `j`, then item `j` of the `inverse`, or else of the list
    /// itself, exists and is `i`.
    Channel { list: List, inverse: Option<List> },
    /// The item of the `list` that `index` numbers is 1, and no other is.
    Indicator { list: List, index: Expr },
    /// Each item of `successors`, a variable, numbers the next. Those that do not number
    /// themselves form one cycle, of two or more; `size`, a variable or a number, says how many.
    Circuit { successors: List, size: Option<Expr> },
    /// Every two `boxes`, each a span for each dimension, are apart in some dimension.
    /// If `zero_ignored`, a box with a length of 0 may be anywhere.
    NoOverlap { boxes: Vec<Vec<Span>>, zero_ignored: bool },
    /// At every time, the heights of the running `tasks` add up to what meets the `condition`.
    Cumulative { tasks: Vec<Task>, condition: Condition },
    /// The `items` number bins, and put their `sizes` there, to make the `loads`.
    BinPacking { items: Vec<Expr>, sizes: Vec<Expr>, loads: Loads },
    /// The `items` times their `weights` add up to what meets `limit`, and times their `profits`
    /// to what meets `goal`.
    Knapsack {
        items: Vec<Expr>,
        weights: Vec<Expr>,
        limit: Condition,
        profits: Vec<Expr>,
        goal: Condition,
    },
}

/// Calls `$visit` on each term outside a condition, and `$test` on each condition. It is a macro
/// so that it serves shared and exclusive references alike.
macro_rules! walk {
    ($global:expr, $visit:ident, $test:ident) => {{
        macro_rules! each {
            ($call:ident: $parts:expr) => {
                for part in $parts {
                    $call(part);
                }
            };
        }
        match $global {
            Global::AllDifferent { items, .. } | Global::Precedence { items, .. } => {
                each!($visit: items)
            }
            Global::Sum { items, coefficients: more, condition }
            | Global::Count { items, values: more, condition } => {
                each!($visit: [items, more].into_iter().flatten());
                $test(condition);
            }
            Global::NValues { items, condition, .. } => {
                each!($visit: items);
                $test(condition);
            }
            Global::Cardinality { items, values, occurs, .. } => {
                each!($visit: [items, values].into_iter().flatten());
                each!($test: occurs);
            }
            Global::Element { items, indexes, condition, .. } => {
                for Index { term, .. } in indexes {
                    $visit(term);
                }
                each!($visit: items);
                $test(condition);
            }
            Global::Extremum { list: List { items, .. }, value, position, .. } => {
                each!($visit: items);
                each!($test: [value, position].into_iter().flatten());
            }
            Global::Lex { lists, .. } => each!($visit: lists.into_iter().flatten()),
            Global::Channel { list: List { items, .. }, inverse } => {
                each!($visit: items);
                if let Some(List { items, .. }) = inverse {
                    each!($visit: items);
                }
            }
            Global::Indicator { list: List { items, .. }, index } => {
                each!($visit: items.into_iter().chain([index]))
            }
            Global::Circuit { successors: List { items, .. }, size } => {
                each!($visit: items.into_iter().chain(size))
            }
            Global::NoOverlap { boxes, .. } => {
                for Span { origin, length } in boxes.into_iter().flatten() {
                    each!($visit: [origin, length]);
                }
            }
            Global::Cumulative { tasks, condition } => {
                for Task { span: Span { origin, length }, end, height } in tasks {
                    each!($visit: [origin, length, height].into_iter().chain(end));
                }
                $test(condition);
            }
            Global::BinPacking { items, sizes, loads } => {
                each!($visit: [items, sizes].into_iter().flatten());
                match loads {
                    Loads::Used(condition) => $test(condition),
                    Loads::Each(_, conditions) => each!($test: conditions),
                }
            }
            Global::Knapsack { items, weights, limit, profits, goal } => {
                each!($visit: [items, weights, profits].into_iter().flatten());
                each!($test: [limit, goal]);
            }
        }
    }};
}

impl Global {
    /// A sum whose coefficients are all 1.
    pub fn sum(items: Vec<Expr>, condition: Condition) -> Self {
        Self::Sum { coefficients: vec![Expr::Const(1); items.len()], items, condition }
    }

    /// Its name in XCSP3.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::AllDifferent { .. } => "allDifferent",
            Self::Sum { .. } => "sum",
            Self::Count { .. } => "count",
            Self::NValues { .. } => "nValues",
            Self::Cardinality { .. } => "cardinality",
            Self::Element { .. } => "element",
            Self::Extremum { greatest: true, .. } => "maximum",
            Self::Extremum { greatest: false, .. } => "minimum",
            Self::Lex { .. } => "lex",
            Self::Precedence { .. } => "precedence",
            Self::Channel { .. } | Self::Indicator { .. } => "channel",
            Self::Circuit { .. } => "circuit",
            Self::NoOverlap { .. } => "noOverlap",
            Self::Cumulative { .. } => "cumulative",
            Self::BinPacking { .. } => "binPacking",
            Self::Knapsack { .. } => "knapsack",
        }
    }

    /// The terms outside its conditions, and its conditions.
    fn parts(&self) -> (Vec<&Expr>, Vec<&Condition>) {
        let (mut terms, mut conditions) = (Vec::new(), Vec::new());
        let (mut visit, mut test) = (|term| terms.push(term), |test| conditions.push(test));
        walk!(self, visit, test);
        (terms, conditions)
    }

    /// Every term, those of its conditions last.
    pub fn terms(&self) -> Vec<&Expr> {
        let (mut terms, conditions) = self.parts();
        terms.extend(conditions.into_iter().flat_map(Condition::terms));
        terms
    }

    /// [`Global::terms`], to change.
    pub fn terms_mut(&mut self) -> Vec<&mut Expr> {
        let (mut terms, mut conditions) = (Vec::new(), Vec::new());
        let (mut visit, mut test) = (|term| terms.push(term), |test| conditions.push(test));
        walk!(self, visit, test);
        terms.extend(conditions.into_iter().flat_map(Condition::terms_mut));
        terms
    }

    /// The terms that must be defined for it to hold.
    fn strict_terms(&self) -> Vec<&Expr> {
        match self {
            Self::Count { .. } | Self::Element { .. } => Vec::new(),
            _ => self.parts().0,
        }
    }
}

impl List {
    /// A list that is numbered from 0.
    pub fn new(items: Vec<Expr>) -> Self {
        Self { items, first: 0 }
    }

    /// Each item, after its number.
    pub fn numbered(&self) -> impl Iterator<Item = (i64, &Expr)> + Clone {
        (i64::from(self.first)..).zip(&self.items)
    }
}

impl Span {
    /// The origin plus the length.
    pub fn end(&self) -> Expr {
        Expr::apply(Op::Add, [self.origin.clone(), self.length.clone()])
    }
}
