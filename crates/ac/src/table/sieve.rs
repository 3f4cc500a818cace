//! A small table needs no state: one vectorised pass over all its signatures is the revision.

use relsieve_kernel::{Halt, Progress, Propagator, Revision, Store, bits};
use relsieve_model::ConstraintId;

use super::view::View;

/// The most words of signatures for which the pass beats keeping live rows.
pub const MOST_WORDS: usize = 256;

pub struct Sieve<const K: usize>(pub View);

impl<const K: usize> Propagator for Sieve<K> {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        let view = &self.0;
        let mut left: [u64; K] = view.gather(store);
        let mut supported = [0; K];
        for signature in view.index.signatures.as_chunks::<K>().0 {
            let valid = u64::from(bits::within(signature, &left)).wrapping_neg();
            (0..K).for_each(|at| supported[at] |= signature[at] & valid);
        }
        store.meter.count(view.index.signatures.len() / 8);
        if supported == [0; K] {
            return Err(Halt::Wipeout);
        }
        view.scatter(store, &mut left, &supported)?;
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.0.blame
    }
}
