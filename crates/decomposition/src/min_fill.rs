//! The min-fill order of elimination.
//!
//! A variable's *fill* is the number of pairs of its neighbours that lack an edge. It is counted
//! once, when the variable first has few enough neighbours, and then kept up to date edge by edge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use relsieve_model::VarId;
use rustc_hash::FxHashSet;

use crate::Limits;

/// The steps that it takes to add or remove an edge, and to queue a variable.
const EDGE_STEPS: usize = 12;
const QUEUE_STEPS: usize = 24;

/// A variable, with the neighbours that it had when it went, sorted.
pub struct Elimination {
    pub var: VarId,
    pub neighbours: Vec<VarId>,
}

/// Fill, neighbours and the variable itself: the least goes first.
type Rank = (usize, usize, VarId);

#[derive(Clone, Default)]
struct Vertex {
    neighbours: FxHashSet<VarId>,
    /// The edges among the neighbours, once they have been counted.
    triangles: Option<usize>,
    /// Whether it is gone, or is in a scope so wide that it never goes.
    is_out: bool,
    is_touched: bool,
}

struct Graph<S> {
    vertices: Vec<Vertex>,
    limits: Limits,
    edges: usize,
    /// Has stale ranks too.
    queue: BinaryHeap<Reverse<Rank>>,
    /// The variables whose present rank is not in the queue.
    touched: Vec<VarId>,
    spend: S,
}

/// The order, as far as the limits and `spend` let it go.
pub fn eliminate(
    variables: usize,
    scopes: &[impl AsRef<[VarId]>],
    limits: Limits,
    spend: impl FnMut(usize) -> bool,
) -> Vec<Elimination> {
    let vertices = vec![Vertex { is_touched: true, ..Vertex::default() }; variables];
    let touched = (0..variables as u32).map(VarId).collect();
    let mut graph = Graph { vertices, limits, edges: 0, queue: BinaryHeap::new(), touched, spend };
    match scopes.iter().try_for_each(|scope| graph.add_scope(scope.as_ref())) {
        Some(()) => std::iter::from_fn(|| graph.eliminate_next()).collect(),
        None => Vec::new(),
    }
}

/// Each method returns `None` to give up.
impl<S: FnMut(usize) -> bool> Graph<S> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        ((self.spend)(steps) && self.edges <= self.limits.edges).then_some(())
    }

    fn add_scope(&mut self, scope: &[VarId]) -> Option<()> {
        // Its variables all stay for the root cluster, so its many edges are never made.
        if scope.len().saturating_sub(1) > self.limits.width {
            scope.iter().for_each(|var| self.vertices[var.index()].is_out = true);
            return Some(());
        }
        for (at, &a) in scope.iter().enumerate() {
            self.spend(EDGE_STEPS * at)?;
            scope[..at].iter().filter(|&&b| a != b).for_each(|&b| self.connect(a, b));
        }
        Some(())
    }

    fn connect(&mut self, a: VarId, b: VarId) {
        if self.vertices[a.index()].neighbours.insert(b) {
            self.vertices[b.index()].neighbours.insert(a);
            self.edges += 1;
        }
    }

    /// The neighbours of both, and the steps that finding them takes.
    fn shared(&self, a: VarId, b: VarId) -> (impl Iterator<Item = VarId>, usize) {
        let [a, b] = [a, b].map(|var| &self.vertices[var.index()].neighbours);
        (a.intersection(b).copied(), 1 + a.len().min(b.len()))
    }

    fn rank(&self, var: VarId) -> Option<Rank> {
        let Vertex { neighbours, triangles, is_out, .. } = &self.vertices[var.index()];
        let degree = neighbours.len();
        let fill = degree * degree.saturating_sub(1) / 2 - (*triangles)?;
        (!is_out && degree <= self.limits.width).then_some((fill, degree, var))
    }

    /// Notes a change in the edges among a variable's neighbours.
    fn touch(&mut self, var: VarId, change: isize) {
        let vertex = &mut self.vertices[var.index()];
        vertex.triangles = vertex.triangles.map(|count| count.strict_add_signed(change));
        if !std::mem::replace(&mut vertex.is_touched, true) {
            self.touched.push(var);
        }
    }

    fn queue_touched(&mut self) -> Option<()> {
        while let Some(var) = self.touched.pop() {
            self.vertices[var.index()].is_touched = false;
            let Vertex { neighbours, triangles, is_out, .. } = &self.vertices[var.index()];
            let mut steps = QUEUE_STEPS;
            if triangles.is_none() && !is_out && neighbours.len() <= self.limits.width {
                let mut ends = 0;
                for (shared, looks) in neighbours.iter().map(|&other| self.shared(var, other)) {
                    (ends, steps) = (ends + shared.count(), steps + looks);
                }
                self.vertices[var.index()].triangles = Some(ends / 2);
            }
            self.spend(steps)?;
            self.queue.extend(self.rank(var).map(Reverse));
        }
        Some(())
    }

    fn eliminate_next(&mut self) -> Option<Elimination> {
        self.queue_touched()?;
        let (fill, degree, var) = loop {
            let Reverse(rank) = self.queue.pop()?;
            if self.rank(rank.2) == Some(rank) {
                break rank;
            }
        };
        let mut neighbours = Vec::from_iter(self.vertices[var.index()].neighbours.iter().copied());
        neighbours.sort_unstable();
        if fill > 0 {
            self.make_clique(&neighbours)?;
        }
        self.vertices[var.index()] = Vertex { is_out: true, ..Vertex::default() };
        for &other in &neighbours {
            let theirs = &mut self.vertices[other.index()].neighbours;
            theirs.remove(&var);
            // A pass over a set takes time for its capacity.
            if theirs.capacity() > 8 * (theirs.len() + 2) {
                theirs.shrink_to_fit();
            }
            self.touch(other, 1 - degree as isize);
        }
        self.spend(EDGE_STEPS * degree)?;
        Some(Elimination { var, neighbours })
    }

    fn make_clique(&mut self, vars: &[VarId]) -> Option<()> {
        let mut thirds = Vec::new();
        for (at, &a) in vars.iter().enumerate() {
            self.spend(at)?;
            for &b in &vars[..at] {
                if self.vertices[a.index()].neighbours.contains(&b) {
                    continue;
                }
                let (shared, looks) = self.shared(a, b);
                thirds.extend(shared);
                self.spend(EDGE_STEPS + looks)?;
                self.connect(a, b);
                self.touch(a, thirds.len() as isize);
                self.touch(b, thirds.len() as isize);
                thirds.drain(..).for_each(|third| self.touch(third, 1));
            }
        }
        Some(())
    }
}
