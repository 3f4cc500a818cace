//! Constraints that have done their work after one revision.

use relsieve_kernel::{Builder, Halt, Priority, Progress, Propagator, Revision, Store, bits};
use relsieve_model::{ConstraintId, VarId};

pub struct Unary {
    /// The variable and the values that it may keep; `None` if the constraint cannot hold.
    filter: Option<(VarId, Vec<u64>)>,
    blame: Vec<ConstraintId>,
}

impl Unary {
    /// Keeps these value indexes. One past the last, a star, keeps them all.
    pub fn post(
        builder: &mut Builder,
        var: VarId,
        values: impl Iterator<Item = usize>,
        blame: &[ConstraintId],
    ) {
        let size = builder.store().size(var);
        let mut kept = vec![0; size / 64 + 1];
        values.for_each(|value| bits::insert(&mut kept, value));
        if !bits::contains(&kept, size) {
            builder.post(
                Self { filter: Some((var, kept)), blame: blame.to_vec() },
                Priority::CHEAP,
                [],
            );
        }
    }

    pub fn post_contradiction(builder: &mut Builder, blame: &[ConstraintId]) {
        builder.post(Self { filter: None, blame: blame.to_vec() }, Priority::CHEAP, []);
    }
}

impl Propagator for Unary {
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        let (var, kept) = self.filter.as_ref().ok_or(Halt::Wipeout)?;
        store.intersect(*var, kept)?;
        Ok(Progress::Entailed)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
