//! Why an allDifferent constraint fails. Counting says it in a line, where tuples take pages.

use std::collections::BTreeSet;

use relsieve_model::{Constraint, Model, Rule, Value, VarId};
use rustc_hash::FxHashMap;

use crate::words;

/// Variables and values that are tied to each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HallSet {
    pub vars: Vec<VarId>,
    values: Vec<Value>,
    /// Whether the values fit only these variables. If not, the variables take only these values.
    is_hidden: bool,
}

/// Gives each position a value of its own, by augmenting paths.
struct Matching<'d> {
    domains: &'d [Vec<Value>],
    owners: FxHashMap<Value, usize>,
    visited: BTreeSet<Value>,
}

impl Matching<'_> {
    fn take(&mut self, position: usize, value: Value) -> bool {
        let is_free = self.visited.insert(value)
            && self.owners.get(&value).copied().is_none_or(|owner| self.place(owner));
        if is_free {
            self.owners.insert(value, position);
        }
        is_free
    }

    fn place(&mut self, position: usize) -> bool {
        let domain = &self.domains[position];
        let free = domain.iter().find(|value| !self.owners.contains_key(value));
        free.into_iter().chain(domain).any(|&value| self.take(position, value))
    }
}

impl HallSet {
    /// What keeps an allDifferent from holding, or from holding with `wanted`.
    pub fn find(
        constraint: &Constraint,
        domain: impl Fn(VarId) -> Vec<Value>,
        wanted: Option<(VarId, Value)>,
    ) -> Option<Self> {
        if !matches!(&constraint.rule, Rule::AllDifferent { except } if except.is_empty()) {
            return None;
        }
        let scope = &constraint.scope;
        let domains: Vec<_> = scope.iter().map(|&var| domain(var)).collect();
        let is_wanted = |at: usize| wanted.filter(|wanted| wanted.0 == scope[at]);
        // Small domains go first, so that the set is small.
        let mut order: Vec<_> = (0..scope.len()).collect();
        order.sort_by_key(|&at| (is_wanted(at).is_some(), domains[at].len()));

        let (owners, visited) = Default::default();
        let mut matching = Matching { domains: &domains, owners, visited };
        let stuck = order.into_iter().find(|&at| {
            matching.visited.clear();
            !match is_wanted(at) {
                Some((_, value)) => matching.take(at, value),
                None => matching.place(at),
            }
        })?;
        let mut positions: BTreeSet<_> =
            matching.visited.iter().map(|value| matching.owners[value]).collect();
        positions.extend(is_wanted(stuck).is_none().then_some(stuck));
        let set = Self {
            vars: positions.iter().map(|&at| scope[at]).collect(),
            values: matching.visited.into_iter().collect(),
            is_hidden: false,
        };
        Some(is_wanted(stuck).and_then(|_| set.complement(scope, &domains)).unwrap_or(set))
    }

    /// The other open variables, if they are fewer, and need every value that is left to them.
    fn complement(&self, scope: &[VarId], domains: &[Vec<Value>]) -> Option<Self> {
        let (fixed, open): (Vec<_>, Vec<_>) = (scope.iter().zip(domains))
            .filter(|(var, _)| !self.vars.contains(var))
            .partition(|(_, domain)| domain.len() == 1);
        let mut values: BTreeSet<Value> = open.iter().flat_map(|open| open.1).copied().collect();
        for taken in fixed.iter().flat_map(|fixed| fixed.1).chain(&self.values) {
            values.remove(taken);
        }
        (values.len() == open.len() && (1..self.vars.len()).contains(&open.len())).then(|| Self {
            vars: open.iter().map(|open| *open.0).collect(),
            values: values.into_iter().collect(),
            is_hidden: true,
        })
    }

    pub fn sentence(&self, model: &Model) -> String {
        let vars = words::variables(model, &self.vars);
        let values = words::and_list(self.values.iter().map(|&v| model.say(self.vars[0], v)));
        match (self.vars.len(), self.values.len()) {
            _ if self.is_hidden => format!("only {vars} can take {values}"),
            (1, 1) => format!("{vars} is {values}"),
            (2, 1) => format!("{vars} are both {values}"),
            (needs, has) if needs == has => format!("{vars} need {values} between them"),
            _ => format!("{vars} have only {values} between them"),
        }
    }
}
