//! `circuit` as a machine. The arcs chosen so far form paths, one ending at each node that has no
//! successor yet. The state holds where each starts, so the starts are the values still free.

use relsieve_model::{Domain, Expr, List};

use super::Machine;
use crate::Scope;

/// A state is these three numbers, then the starts.
const IS_CLOSED: usize = 0;
const ARCS: usize = 1;
const WANTED_ARCS: usize = 2;
const STARTS: usize = 3;

pub struct Paths {
    /// The column of each node, then those of no node.
    order: Vec<usize>,
    nodes: usize,
    first: i64,
    size: Option<Size>,
    /// Whether two nodes have the same variable, and so the same successor.
    is_impossible: bool,
    next: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Number(i64),
    Column(usize),
}

impl Paths {
    pub fn new(successors: &List, size: Option<&Expr>, scope: &Scope) -> Self {
        let (mut order, mut is_node) = (Vec::new(), vec![false; scope.vars.len()]);
        for item in &successors.items {
            item.for_each_position(&mut |position| {
                if !std::mem::replace(&mut is_node[scope.columns[position]], true) {
                    order.push(scope.columns[position]);
                }
            });
        }
        let nodes = order.len();
        order.extend((0..is_node.len()).filter(|&column| !is_node[column]));
        let size = size.map(|size| match *size {
            Expr::Arg(position) => Size::Column(scope.columns[position]),
            _ => Size::Number(size.evaluate(&[])),
        });
        let (first, is_impossible) = (successors.first.into(), nodes < successors.items.len());
        Self { order, nodes, first, size, is_impossible, next: Vec::new() }
    }

    /// Gives `node`, the first that has none, its successor. Returns whether it may have it.
    fn link(&mut self, node: i64, successor: i64) -> bool {
        let state = &mut self.next;
        let Some(path) = state[STARTS..].iter().position(|&start| start == successor) else {
            return false;
        };
        if successor != node {
            if state[IS_CLOSED] == 1 {
                return false;
            }
            state[IS_CLOSED] = (path == 0).into();
            state[ARCS] += i64::from(self.size.is_some());
        }
        state[STARTS + path] = state[STARTS];
        state.remove(STARTS);
        true
    }
}

impl Machine for Paths {
    fn order(&self) -> Vec<usize> {
        self.order.clone()
    }

    fn start(&self) -> Vec<i64> {
        let wanted = if let Some(Size::Number(number)) = self.size { number } else { 0 };
        [0, 0, wanted].into_iter().chain(0..self.nodes as i64).collect()
    }

    fn expand(
        &mut self,
        layer: usize,
        state: &[i64],
        domain: &Domain,
        mut emit: impl FnMut(usize, &[i64]),
    ) {
        if self.is_impossible {
            return;
        }
        for (index, &value) in domain.values().iter().enumerate() {
            state.clone_into(&mut self.next);
            if self.size == Some(Size::Column(self.order[layer])) {
                self.next[WANTED_ARCS] = value.into();
            }
            let fits =
                layer >= self.nodes || self.link(layer as i64, i64::from(value) - self.first);
            let is_whole = self.next[IS_CLOSED] == 1 && self.next[ARCS] == self.next[WANTED_ARCS];
            if fits && (is_whole || layer + 1 < self.order.len()) {
                emit(index, &self.next);
            }
        }
    }
}
