//! Item `i` of one list is `j` just if item `j` of the other is `i`. With allDifferent on one of
//! two lists of the same length, it is exact.

use relsieve_kernel::{
    Builder, Event, Priority, Progress, Propagator, Reversible, Revision, Store, bits,
};
use relsieve_model::ConstraintId;

use super::Term;

/// One direction. It has an instance for each item of `from`.
struct Channel {
    from: Vec<Term>,
    to: Vec<Term>,
    /// Whether an item of `from` that is `j` makes item `j` of `to` number it.
    forces: bool,
    /// For each item of `from`, the numbers whose loss it has yet to pass on. `None` if item `j`
    /// of `to` may be `i` all the same.
    unreported: Option<Vec<Reversible>>,
    scratch: Vec<u64>,
    blame: [ConstraintId; 1],
}

/// The terms number the other list from 0. If `inverse` is longer, it binds only the items that
/// `list` numbers; if there is none, `list` is its own.
pub fn post(builder: &mut Builder, list: &[Term], inverse: Option<&[Term]>, id: ConstraintId) {
    let is_onto = inverse.is_none_or(|inverse| inverse.len() == list.len());
    let mut post = |from: &[Term], to: &[Term], forces, reports: bool| {
        let fresh = |_| builder.reversible(bits::full(to.len()));
        let unreported = reports.then(|| from.iter().map(fresh).collect());
        let (from, to, scratch) = (from.to_vec(), to.to_vec(), Vec::new());
        let events = Vec::from_iter(from.iter().map(|term| Event::Narrowed(term.var)));
        let handle = builder.add(Channel { from, to, forces, unreported, scratch, blame: [id] });
        for (item, event) in events.into_iter().enumerate() {
            builder.watch(handle.instance(item), Priority::CHEAP, [event]);
        }
    };
    post(list, inverse.unwrap_or(list), true, is_onto);
    if let Some(inverse) = inverse {
        post(inverse, list, is_onto, true);
    }
}

impl Propagator for Channel {
    #[inline(always)]
    fn revise(&mut self, item: usize, store: &mut Store) -> Revision {
        let term = &self.from[item];
        if self.forces {
            term.keep_between(store, 0, self.to.len() as i64 - 1)?;
        }
        // Its variable may stand in the other list too, and then loses values to this very pass.
        loop {
            let size = store.size(term.var);
            if let Some(unreported) = &self.unreported {
                store.read(unreported[item]).clone_into(&mut self.scratch);
                store.meter.count(size);
                for (at, word) in self.scratch.iter_mut().enumerate() {
                    for number in bits::Ones(*word).map(|bit| 64 * at + bit) {
                        if !term.contains(store, number as i64) {
                            *word ^= 1 << (number % 64);
                            self.to[number].remove(store, item as i64)?;
                        }
                    }
                }
                store.write(unreported[item], 0, &self.scratch);
            }
            if let Some(number) = term.value(store).filter(|_| self.forces) {
                self.to[number as usize].assign(store, item as i64)?;
            }
            if store.size(term.var) == size {
                return Ok(Progress::Stable);
            }
        }
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
