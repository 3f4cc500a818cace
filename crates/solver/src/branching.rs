//! The searches, and their names.

use std::fmt;
use std::str::FromStr;

use relsieve_model::Model;
use relsieve_search::{Degree, DomOverDegree, Heuristic, Lex, Rotation, StaticOrder, ValueOrder};

use crate::NameError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum VariableOrder {
    Lex,
    Static,
    Dom,
    DomDeg,
    DomDdeg,
    DomWdeg,
    Btd,
    Fast,
}

/// A variable order, a value order and a way to branch, named as in `dom-deg+d-way+max`.
/// The constants branch on `x = min`, then on `x != min`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Search {
    variables: VariableOrder,
    values: ValueOrder,
    is_d_way: bool,
}

const D_WAY: &str = "d-way";
const VALUE_ORDERS: [(&str, ValueOrder); 4] = [
    ("min", ValueOrder::Min),
    ("max", ValueOrder::Max),
    ("median", ValueOrder::Median),
    ("random", ValueOrder::Random),
];

#[allow(non_upper_case_globals, reason = "they are used as the variants of an enum are")]
impl Search {
    /// The first unfixed variable.
    pub const Lex: Self = Self::by(VariableOrder::Lex);
    /// The same, once the variables are sorted by declared domain size over degree.
    pub const Static: Self = Self::by(VariableOrder::Static);
    /// The smallest domain.
    pub const Dom: Self = Self::by(VariableOrder::Dom);
    /// The least domain size over static degree.
    pub const DomDeg: Self = Self::by(VariableOrder::DomDeg);
    /// The least domain size over dynamic degree.
    pub const DomDdeg: Self = Self::by(VariableOrder::DomDdeg);
    /// The least domain size over weighted degree.
    pub const DomWdeg: Self = Self::by(VariableOrder::DomWdeg);
    /// Along a tree decomposition, with goods and nogoods on its separators.
    pub const Btd: Self = Self::by(VariableOrder::Btd);
    /// Conflict weights, last-conflict, and restarts with nogoods; `Btd` where the network is narrow.
    pub const Fast: Self = Self::by(VariableOrder::Fast);
}

impl Search {
    /// Every variable order.
    pub const ALL: [Self; 8] = [
        Self::Lex,
        Self::Static,
        Self::Dom,
        Self::DomDeg,
        Self::DomDdeg,
        Self::DomWdeg,
        Self::Btd,
        Self::Fast,
    ];

    /// What may follow the name of a variable order, after a `+`, and what that does.
    pub const MODIFIERS: [(&str, &str); 4] = [
        (D_WAY, "one branch for each value, in place of x = a and x != a; not with btd or fast"),
        ("max", "the greatest value first, in place of the least"),
        ("median", "the middle value first"),
        ("random", "values in an order drawn from the seed"),
    ];

    const fn by(variables: VariableOrder) -> Self {
        Self { variables, values: ValueOrder::Min, is_d_way: false }
    }

    /// The name and the summary of its variable order.
    fn words(self) -> (&'static str, &'static str) {
        match self.variables {
            VariableOrder::Lex => {
                ("lex", "the first unfixed variable; the same tree in every solver")
            }
            VariableOrder::Static => {
                ("static", "as lex, with the variables sorted by declared domain size over degree")
            }
            VariableOrder::Dom => ("dom", "the smallest domain"),
            VariableOrder::DomDeg => ("dom-deg", "the least domain size over static degree"),
            VariableOrder::DomDdeg => ("dom-ddeg", "the least domain size over dynamic degree"),
            VariableOrder::DomWdeg => ("dom-wdeg", "the least domain size over weighted degree"),
            VariableOrder::Btd => {
                ("btd", "along a tree decomposition, with goods and nogoods on its separators")
            }
            VariableOrder::Fast => (
                "fast",
                "conflict weights, last-conflict and restarts; btd where the network is narrow",
            ),
        }
    }

    /// How it picks a variable, in one line.
    pub fn summary(self) -> &'static str {
        self.words().1
    }

    /// Whether the seed changes what it does.
    pub fn is_seeded(self) -> bool {
        self.uses_conflicts() || self.values == ValueOrder::Random
    }

    fn uses_conflicts(self) -> bool {
        self.restarts() || self.decomposes()
    }

    pub(crate) fn decomposes(self) -> bool {
        self.variables == VariableOrder::Btd
    }

    pub(crate) fn restarts(self) -> bool {
        self.variables == VariableOrder::Fast
    }

    pub(crate) fn is_d_way(self) -> bool {
        self.is_d_way
    }

    pub(crate) fn heuristic(self, model: &Model, seed: u64) -> Box<dyn Heuristic> {
        let by = |degree| -> Box<dyn Heuristic> {
            Box::new(DomOverDegree::new(degree, model.variables().len(), model.constraints()))
        };
        let variables: Box<dyn Heuristic> = match self.variables {
            VariableOrder::Lex => Box::new(Lex),
            VariableOrder::Static => Box::new(StaticOrder::new(model)),
            VariableOrder::Dom => by(Degree::None),
            VariableOrder::DomDeg => by(Degree::Static),
            VariableOrder::DomDdeg => by(Degree::Dynamic),
            VariableOrder::DomWdeg => by(Degree::Weighted),
            VariableOrder::Btd => by(Degree::CaCd(seed)),
            VariableOrder::Fast => {
                let variables = model.variables().len();
                let weighted =
                    DomOverDegree::new(Degree::CaCd(seed), variables, model.constraints());
                Box::new(Rotation::new(weighted, variables, seed))
            }
        };
        self.values.with(variables, seed)
    }

    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('+').map(str::trim);
        let name = parts.next()?;
        let mut search = Self::ALL.into_iter().find(|search| search.words().0 == name)?;
        let mut values = None;
        for part in parts {
            match VALUE_ORDERS.iter().find(|(name, _)| *name == part) {
                Some(&(_, order)) if values.is_none() => values = Some(order),
                // A restart or a jump would go back to refutations that were never propagated.
                None if part == D_WAY && !search.uses_conflicts() => search.is_d_way = true,
                _ => return None,
            }
        }
        Some(Self { values: values.unwrap_or(search.values), ..search })
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = vec![self.words().0];
        parts.extend(self.is_d_way.then_some(D_WAY));
        let values = VALUE_ORDERS[1..].iter().find(|(_, order)| *order == self.values);
        parts.extend(values.map(|(name, _)| name));
        f.pad(&parts.join("+"))
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Search {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        Self::parse(&text.to_lowercase().replace(['/', '_'], "-")).ok_or_else(|| {
            let modifiers = "each with +d-way (bar btd and fast) and one of +max, +median, +random";
            let names = Self::ALL.map(|search| search.words().0);
            NameError::unknown("search", text, names.into_iter().chain([modifiers]))
        })
    }
}
