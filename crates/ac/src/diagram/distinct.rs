//! allDifferent as a machine. Its state is the sorted list of values taken.

use relsieve_model::{Domain, Value};

use super::Machine;
use crate::Scope;

pub struct Distinct<'a> {
    except: &'a [Value],
    /// Whether each column stands more than once, which leaves it only the exceptions.
    repeated: Vec<bool>,
    order: Vec<usize>,
    next: Vec<i64>,
}

impl<'a> Distinct<'a> {
    pub fn new(except: &'a [Value], scope: &Scope) -> Self {
        // Fixed columns come first, where they cut the most.
        let mut order: Vec<usize> = (0..scope.vars.len()).collect();
        order.sort_by_key(|&column| scope.domains[column].len() > 1);
        Self { except, repeated: scope.repeated(), order, next: Vec::new() }
    }
}

impl Machine for Distinct<'_> {
    fn order(&self) -> Vec<usize> {
        self.order.clone()
    }

    fn expand(
        &mut self,
        layer: usize,
        taken: &[i64],
        domain: &Domain,
        mut emit: impl FnMut(usize, &[i64]),
    ) {
        for (index, value) in domain.values().iter().enumerate() {
            if self.except.contains(value) {
                emit(index, taken);
            } else if !self.repeated[self.order[layer]]
                && let Err(place) = taken.binary_search(&i64::from(*value))
            {
                self.next.clear();
                self.next.extend_from_slice(taken);
                self.next.insert(place, i64::from(*value));
                emit(index, &self.next);
            }
        }
    }
}
