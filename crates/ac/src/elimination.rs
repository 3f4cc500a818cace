//! The cheap part of allDifferent: a fixed variable's value leaves the other domains.
//!
//! The matching would find that too, but it runs far less often once this has gone first.

use relsieve_kernel::bits::Ones;
use relsieve_kernel::{
    Builder, Event, Priority, Progress, Propagator, Revision, SmallDomain, Store,
};
use relsieve_model::{ConstraintId, VarId};

/// For up to 64 variables whose values fit one word, side by side from some bit on.
pub struct Elimination {
    /// Each domain, and that bit.
    vars: Vec<(SmallDomain, usize)>,
    blame: Vec<ConstraintId>,
}

impl Elimination {
    pub fn post(builder: &mut Builder, vars: &[(VarId, usize)], blame: &[ConstraintId]) {
        let small = |var| builder.store().small_domain(var).expect("the values fit one word");
        let placed = vars.iter().map(|&(var, shift)| (small(var), shift));
        let handle = builder.add(Self { vars: placed.collect(), blame: blame.to_vec() });
        for (instance, &(var, _)) in vars.iter().enumerate() {
            builder.watch(handle.instance(instance), Priority::CHEAP, [Event::Fixed(var)]);
        }
    }
}

impl Propagator for Elimination {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let (domain, shift) = self.vars[instance];
        let taken =
            if store.small(domain).is_power_of_two() { store.small(domain) << shift } else { 0 };
        let mut holders = 0;
        for (at, &(other, shift)) in self.vars.iter().enumerate() {
            holders |= u64::from(store.small(other) & taken >> shift != 0) << at;
        }
        for (other, shift) in Ones(holders & !(1 << instance)).map(|at| self.vars[at]) {
            store.intersect_small(other, !(taken >> shift))?;
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
