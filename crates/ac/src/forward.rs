//! Forward checking on any rule: once one variable is left, try each of its values.

use relsieve_kernel::{Builder, Event, Halt, Priority, Progress, Propagator, Revision, Store};
use relsieve_model::{Constraint, ConstraintId, Rule, Value, VarId};

pub struct ForwardCheck {
    scope: Vec<VarId>,
    rule: Rule,
    /// The distinct variables that the rule depends on. Unfixed ones are moved to the front.
    vars: Vec<VarId>,
    tuple: Vec<Value>,
    blame: [ConstraintId; 1],
}

impl ForwardCheck {
    pub fn post(
        builder: &mut Builder,
        id: ConstraintId,
        constraint: &Constraint,
        vars: Vec<VarId>,
    ) {
        let events: Vec<_> = vars.iter().copied().map(Event::Fixed).collect();
        let (scope, rule) = (constraint.scope.clone(), constraint.rule.clone());
        builder.post(
            Self { scope, rule, vars, tuple: Vec::new(), blame: [id] },
            Priority::GLOBAL,
            events,
        );
    }
}

impl Propagator for ForwardCheck {
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        let mut unfixed = 0;
        for at in 0..self.vars.len() {
            if !store.is_fixed(self.vars[at]) {
                self.vars.swap(at, unfixed);
                unfixed += 1;
                if unfixed == 2 {
                    return Ok(Progress::Stable);
                }
            }
        }
        self.tuple.clear();
        self.tuple.extend(self.scope.iter().map(|&var| store.value(var)));
        let Some(&last) = self.vars.first() else {
            return self
                .rule
                .allows(&self.tuple)
                .then_some(Progress::Entailed)
                .ok_or(Halt::Wipeout);
        };
        let cost = match &self.rule {
            Rule::Table(relation) => relation.rows().len(),
            _ => 16 * self.scope.len(),
        };
        let (universe, mut meter) = (store.universe(last).clone(), store.meter.clone());
        let mut spent = Ok(());
        let filtered = store.retain_each(last, |index| {
            let positions = self.tuple.iter_mut().zip(&self.scope).filter(|pair| *pair.1 == last);
            positions.for_each(|(value, _)| *value = universe.values()[index]);
            spent = spent.and_then(|()| meter.spend(cost));
            spent.is_err() || self.rule.allows(&self.tuple)
        });
        store.meter = meter;
        spent?;
        filtered.map(|()| Progress::Entailed)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
