use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Automaton, Expr, Global, Relation, Value, VarId};

/// What a constraint asks of the values of its scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// The relation allows them.
    Table(Arc<Relation>),
    /// No value occurs twice.
    AllDifferent {
        /// Values that may repeat all the same.
        except: Vec<Value>,
    },
    /// The expression is true.
    Predicate(Arc<Expr>),
    /// The automaton accepts them, read from left to right.
    Automaton(Arc<Automaton>),
    /// The global constraint holds of them.
    Global(Arc<Global>),
}

/// Where a file states a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The format's word for it, such as "clause", where that may differ from [`Rule::kind`].
    pub name: Option<&'static str>,
    /// The line, from 1.
    pub line: usize,
}

/// A rule on some variables. A variable may stand in the scope more than once.
#[derive(Clone, Debug, Eq)]
pub struct Constraint {
    /// The variable at each position.
    pub scope: Vec<VarId>,
    /// What is asked of them.
    pub rule: Rule,
    /// The problem's own word for the constraint, such as "row 3".
    pub label: Option<String>,
    /// Where it was read, if it was. Equal constraints may differ in this.
    pub origin: Option<Origin>,
}

impl PartialEq for Constraint {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Constraint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl Constraint {
    fn identity(&self) -> (&[VarId], &Rule, &Option<String>) {
        (&self.scope, &self.rule, &self.label)
    }

    /// A constraint with no label.
    pub fn new(scope: impl IntoIterator<Item = VarId>, rule: Rule) -> Self {
        Self { scope: scope.into_iter().collect(), rule, label: None, origin: None }
    }

    /// A table constraint.
    pub fn table(scope: impl IntoIterator<Item = VarId>, relation: Arc<Relation>) -> Self {
        Self::new(scope, Rule::Table(relation))
    }

    /// An allDifferent constraint with no exceptions.
    pub fn all_different(scope: impl IntoIterator<Item = VarId>) -> Self {
        Self::new(scope, Rule::AllDifferent { except: Vec::new() })
    }

    /// A constraint that an expression over the positions of `scope` is true.
    pub fn predicate(scope: impl IntoIterator<Item = VarId>, expr: impl Into<Arc<Expr>>) -> Self {
        Self::new(scope, Rule::Predicate(expr.into()))
    }

    /// A global constraint whose terms are over the positions of `scope`.
    pub fn global(scope: impl IntoIterator<Item = VarId>, global: impl Into<Arc<Global>>) -> Self {
        Self::new(scope, Rule::Global(global.into()))
    }

    /// What it is, in its file's word or else in XCSP3's.
    pub fn kind(&self) -> &'static str {
        self.origin.and_then(|origin| origin.name).unwrap_or_else(|| self.rule.kind())
    }

    /// The constraint with a label, which explanations and messages use.
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }
}

impl Rule {
    /// Its name in XCSP3.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Table(_) => "extension",
            Self::AllDifferent { .. } => "allDifferent",
            Self::Predicate(_) => "intension",
            Self::Automaton(_) => "regular",
            Self::Global(global) => global.kind(),
        }
    }

    /// Whether the rule allows `tuple`, which has one value for each position of the scope.
    pub fn allows(&self, tuple: &[Value]) -> bool {
        match self {
            Self::Table(relation) => relation.allows(tuple),
            Self::AllDifferent { except } => {
                let mut values: Vec<_> = tuple.iter().filter(|v| !except.contains(v)).collect();
                values.sort_unstable();
                values.windows(2).all(|pair| pair[0] != pair[1])
            }
            Self::Predicate(expr) => expr.holds(tuple),
            Self::Automaton(automaton) => automaton.accepts(tuple),
            Self::Global(global) => global.allows(tuple),
        }
    }
}
