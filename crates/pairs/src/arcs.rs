//! Arc consistency on matrices that lose pairs. A variable filters all that it is linked to.

use std::sync::Arc;

use relsieve_ac::Network;
use relsieve_kernel::bits::{self, Ones};
use relsieve_kernel::{Halt, Priority, Progress, Propagator, Revision, Store};
use relsieve_model::{ConstraintId, VarId};

use crate::matrices::{Matrices, Matrix};
use crate::tables::Shared;

struct Arcs {
    shared: Arc<Shared>,
    /// The matrix of the last wipe-out.
    culprit: Option<Matrix>,
    unsupported: Vec<u64>,
}

pub fn post(network: &mut Network, shared: &Arc<Shared>) {
    let builder = &mut network.builder;
    let handle =
        builder.add(Arcs { shared: shared.clone(), culprit: None, unsupported: Vec::new() });
    for var in shared.linkable(builder.store()) {
        let events = shared.lock(builder.store()).matrices.events(var);
        builder.watch(handle.instance(var.index()), Priority::CHEAP, events);
    }
}

impl Propagator for Arcs {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let (var, matrices) = (VarId(instance as u32), &self.shared.lock(store).matrices);
        let size = store.size(var);
        store.meter.count(2 * matrices.from(var).len());
        for &matrix in matrices.from(var) {
            if size <= matrices.most_conflicts(matrix) {
                let filtered = match self.shared.is_narrow {
                    true => filter_narrow(matrices, matrix, store),
                    false => filter(matrices, matrix, store, &mut self.unsupported),
                };
                filtered.inspect_err(|_| self.culprit = Some(matrix))?;
            }
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        self.culprit.map_or(&[], |matrix| self.shared.blame(matrix))
    }
}

#[inline(always)]
fn filter_narrow(matrices: &Matrices, matrix: Matrix, store: &mut Store) -> Result<(), Halt> {
    let (values, rows) = (store.domain(matrix.from)[0], matrices.narrow_rows(matrix));
    // Under an order or a distance, the two ends of a domain support nearly everything.
    let mut unsupported = store.domain(matrix.to)[0] & !rows[values.ilog2() as usize];
    for value in Ones(values) {
        unsupported &= !rows[value];
        if unsupported == 0 {
            return Ok(());
        }
    }
    store.retain(matrix.to, |_, _| !unsupported)
}

#[inline(always)]
fn filter(
    matrices: &Matrices,
    matrix: Matrix,
    store: &mut Store,
    unsupported: &mut Vec<u64>,
) -> Result<(), Halt> {
    store.meter.count(store.size(matrix.from));
    store.domain(matrix.to).clone_into(unsupported);
    for value in bits::members(store.domain(matrix.from)) {
        bits::subtract(unsupported, matrices.row::<false>(matrix, value));
        if bits::first(unsupported).is_none() {
            return Ok(());
        }
    }
    store.retain(matrix.to, |at, _| !unsupported[at])
}
