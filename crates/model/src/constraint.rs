use std::sync::Arc;

use crate::{Automaton, Expr, Relation, Value, VarId};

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
    /// The expression is true. Sums, counts, elements, clauses and orderings are all predicates.
    Predicate(Arc<Expr>),
    /// The automaton accepts them, read from left to right.
    Automaton(Arc<Automaton>),
}

/// A rule on some variables. A variable may stand in the scope more than once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    /// The variable at each position.
    pub scope: Vec<VarId>,
    /// What is asked of them.
    pub rule: Rule,
    /// The problem's own word for the constraint, such as "row 3".
    pub label: Option<String>,
}

impl Constraint {
    /// A constraint with no label.
    pub fn new(scope: impl IntoIterator<Item = VarId>, rule: Rule) -> Self {
        Self { scope: scope.into_iter().collect(), rule, label: None }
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

    /// The constraint with a label, which explanations and messages use.
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }
}

impl Rule {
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
        }
    }
}
