//! Forward checking on any rule: once one variable is left, try each of its values.

use relsieve_kernel::{Event, Halt, Priority, Progress, Revision, Store, bits};
use relsieve_model::{Rule, Value, VarId};

use super::Filter;
use crate::Scope;

pub struct ForwardCheck {
    scope: Scope,
    rule: Rule,
    /// The columns that the rule depends on. Unfixed ones are moved to the front.
    watched: Vec<usize>,
    tuple: Vec<Value>,
    /// The effort of testing a tuple.
    effort: usize,
}

impl ForwardCheck {
    pub fn new(rule: Rule, scope: Scope) -> Self {
        let effort = match &rule {
            Rule::Table(relation) => relation.rows().len(),
            Rule::Predicate(expr) => 4 * expr.size(),
            _ => 16 * scope.columns.len(),
        };
        Self { watched: (0..scope.vars.len()).collect(), scope, rule, tuple: Vec::new(), effort }
    }
}

impl Filter for ForwardCheck {
    const PRIORITY: Priority = Priority::GLOBAL;

    fn vars(&self) -> Vec<VarId> {
        self.scope.vars.clone()
    }

    fn event(&self) -> fn(VarId) -> Event {
        Event::Fixed
    }

    fn filter(&mut self, store: &mut Store) -> Revision {
        let Self { scope: Scope { vars, domains, columns }, rule, watched, tuple, effort } = self;
        let mut unfixed = 0;
        for at in 0..watched.len() {
            if !store.is_fixed(vars[watched[at]]) {
                watched.swap(at, unfixed);
                unfixed += 1;
                if unfixed == 2 {
                    return Ok(Progress::Stable);
                }
            }
        }
        tuple.clear();
        tuple.extend(
            columns.iter().map(|&column| domains[column].values()[store.min(vars[column])]),
        );
        let Some(&last) = watched.first() else {
            return rule.allows(tuple).then_some(Progress::Entailed).ok_or(Halt::Wipeout);
        };
        let mut kept = store.domain(vars[last]).to_vec();
        for index in Vec::from_iter(bits::members(&kept)) {
            store.meter.spend(*effort)?;
            let positions = tuple.iter_mut().zip(&*columns).filter(|pair| *pair.1 == last);
            positions.for_each(|(value, _)| *value = domains[last].values()[index]);
            if !rule.allows(tuple) {
                bits::remove(&mut kept, index);
            }
        }
        store.intersect(vars[last], &kept).map(|()| Progress::Entailed)
    }
}
