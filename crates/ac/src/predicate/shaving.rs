//! For `auto` only: cuts the ends off domains where interval arithmetic rules them out.

use std::sync::Arc;

use relsieve_kernel::{Builder, Event, Halt, Priority, Progress, Propagator, Revision, Store};
use relsieve_model::{ConstraintId, Expr, Interval, VarId};

use crate::Scope;

/// Each test walks the whole expression, so with more variables unfixed it only checks.
const MOST_UNFIXED: usize = 4;

pub struct Shaving {
    expr: Arc<Expr>,
    vars: Vec<VarId>,
    columns: Vec<usize>,
    bounds: Vec<Interval>,
    blame: [ConstraintId; 1],
}

impl Shaving {
    pub fn post(builder: &mut Builder, id: ConstraintId, expr: &Arc<Expr>, scope: &Scope) {
        let (vars, columns) = (scope.vars.clone(), scope.columns.clone());
        let shaving = Self { expr: expr.clone(), vars, columns, bounds: Vec::new(), blame: [id] };
        builder.post(shaving, Priority::GLOBAL, scope.vars.iter().copied().map(Event::Narrowed));
    }

    fn may_hold(&self) -> bool {
        self.expr
            .bounds(&|position| self.bounds[self.columns[position]])
            .is_none_or(Interval::may_hold)
    }

    /// Halves its way to the longest run at each end of a domain that the bounds rule out.
    fn shave(&mut self, column: usize, store: &mut Store) -> Result<(), Halt> {
        let var = self.vars[column];
        let (first, last) = (store.min(var), store.max(var));
        let values = &store.universe(var).values()[first..=last];
        let (least, most) = (values[0], values[last - first]);
        let mut may_hold = |least: i32, most: i32| {
            self.bounds[column] = Interval::new(least.into(), most.into());
            self.may_hold()
        };
        // Whatever the search returns, the run that it cuts off is one that it tested.
        let start = if may_hold(least, least) {
            0
        } else {
            values.partition_point(|&v| !may_hold(least, v))
        };
        let end = if may_hold(most, most) {
            values.len()
        } else {
            values.partition_point(|&v| may_hold(v, most))
        };
        store.keep_range(var, first + start, first + end)?;
        self.bounds[column] = bounds(var, store);
        Ok(())
    }
}

fn bounds(var: VarId, store: &Store) -> Interval {
    Interval::new(store.value(var).into(), store.universe(var).values()[store.max(var)].into())
}

impl Propagator for Shaving {
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        self.bounds.clear();
        self.bounds.extend(self.vars.iter().map(|&var| bounds(var, store)));
        let unfixed: Vec<_> =
            (0..self.vars.len()).filter(|&c| !store.is_fixed(self.vars[c])).collect();
        for &column in unfixed.iter().filter(|_| unfixed.len() <= MOST_UNFIXED) {
            store.meter.count(200 * self.columns.len());
            self.shave(column, store)?;
        }
        store.meter.count(50 * self.columns.len());
        self.may_hold().then_some(Progress::Stable).ok_or(Halt::Wipeout)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
