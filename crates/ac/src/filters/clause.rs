//! Some literal holds. Exact.

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store};
use relsieve_model::VarId;

use super::{Filter, Literal};

/// The literals. Those that may hold move to the front, so a pass seldom looks past the second.
pub struct Clause(pub Vec<Literal>);

impl Filter for Clause {
    const PRIORITY: Priority = Priority::CHEAP;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        self.0.iter().flat_map(Literal::vars).collect()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let mut open = 0;
        for at in 0..self.0.len() {
            let truth = self.0[at].truth(store);
            if !truth.may_fail {
                return Ok(Progress::Entailed);
            }
            if truth.may_hold {
                if at > open {
                    self.0.swap(at, open);
                }
                open += 1;
                if open == 2 {
                    return Ok(Progress::Stable);
                }
            }
        }
        self.0[..open].first().ok_or(Halt::Wipeout)?.enforce(store, true)?;
        Ok(Progress::Stable)
    }
}
