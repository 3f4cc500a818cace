//! The cheap part of allDifferent: a fixed variable's value leaves the other domains.
//!
//! The matching would find that too, but it runs far less often once this has gone first.

use relsieve_kernel::bits::Ones;
use relsieve_kernel::{
    Builder, Event, Halt, Priority, Progress, Propagator, Revision, Slot, Store,
};
use relsieve_model::{ConstraintId, VarId};

/// For up to 64 variables whose values fit one word, side by side from some bit on.
pub struct Elimination {
    /// Each variable, its slot, and that bit.
    vars: Vec<(VarId, Slot, usize)>,
    blame: Vec<ConstraintId>,
}

impl Elimination {
    pub fn post(builder: &mut Builder, vars: &[(VarId, usize)], blame: &[ConstraintId]) {
        let placed = vars.iter().map(|&(var, shift)| (var, builder.store().slot(var), shift));
        let handle = builder.add(Self { vars: placed.collect(), blame: blame.to_vec() });
        for (unit, &(var, _)) in vars.iter().enumerate() {
            builder.watch(handle.unit(unit), Priority::CHEAP, [Event::Fixed(var)]);
        }
    }
}

impl Propagator for Elimination {
    #[inline(always)]
    fn revise(&mut self, unit: usize, store: &mut Store) -> Revision {
        let ((var, slot, shift), words) = (self.vars[unit], store.words());
        let taken = if store.is_fixed(var) { words[slot] << shift } else { 0 };
        let mut holders = 0;
        for (at, &(_, slot, shift)) in self.vars.iter().enumerate() {
            holders |= u64::from(words[slot] & taken >> shift != 0) << at;
        }
        for (other, slot, shift) in Ones(holders & !(1 << unit)).map(|at| self.vars[at]) {
            match store.words()[slot] & !(taken >> shift) {
                0 => return Err(Halt::Wipeout),
                left => store.shrink_word(other, slot, left),
            }
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
