//! Decision diagrams: the one mechanism that serves every rule without a propagator of its own.
//!
//! A rule is read as a machine that takes one variable at a time. Prefixes that leave it in the
//! same state share a node, so a sum or an automaton stays small where its table would not.

mod automaton;
mod circuit;
mod distinct;
mod program;
mod rows;
mod segment;

use indexmap::IndexSet;
use relsieve_kernel::{Interrupted, Meter};
use relsieve_model::{Domain, Global, Rule};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Scope;
pub use segment::Segment;

/// A rule as a machine whose states are short lists of numbers.
trait Machine {
    /// The column that each layer reads.
    fn order(&self) -> Vec<usize>;

    /// The state before the first layer.
    fn start(&self) -> Vec<i64> {
        Vec::new()
    }

    /// How many steps one value takes in a layer, where that is much more work than usual.
    fn steps_a_value(&self, _layer: usize) -> usize {
        1
    }

    /// Calls `emit` with each value index that may follow `state`, in order, and the state after
    /// it. Layers come in order. In the last one, it emits only the values that satisfy the rule.
    fn expand(
        &mut self,
        layer: usize,
        state: &[i64],
        domain: &Domain,
        emit: impl FnMut(usize, &[i64]),
    );
}

/// When to give up compiling.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For the edges and states.
    pub bytes: usize,
    /// Pairs of a state and a value to try.
    pub steps: usize,
}

impl Limits {
    /// For a level that has no cheaper way out. Small enough that a refusal is quick.
    pub fn exact(budget: usize) -> Self {
        Self { bytes: budget / 4, steps: budget / 16 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    value: u32,
    to: u32,
}

struct Layer {
    column: usize,
    domain_size: usize,
    /// Where each node's edges start.
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Layer {
    fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}

/// A reduced diagram: each path from the root to the sink is one allowed tuple, and no node is a
/// dead end.
pub struct Diagram {
    layers: Vec<Layer>,
    satisfiable: bool,
}

impl Diagram {
    /// The effort of trying one value after one state.
    pub const EFFORT_A_STEP: usize = 16;

    /// The diagram of a rule on these domains, or `None` past the limits.
    pub fn compile(
        rule: &Rule,
        scope: &Scope,
        limits: Limits,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Interrupted> {
        if scope.open_columns().next().is_none() {
            let tuple: Option<Vec<_>> =
                scope.columns.iter().map(|&c| scope.domains[c].values().first().copied()).collect();
            let satisfiable = tuple.is_some_and(|tuple| rule.allows(&tuple));
            return Ok(Some(Self { layers: Vec::new(), satisfiable }));
        }
        if scope.domains.iter().map(Domain::len).sum::<usize>() > limits.steps {
            return Ok(None);
        }
        let layers = match rule {
            Rule::Table(relation) => unfold(rows::Rows::new(relation, scope), scope, limits, meter),
            Rule::AllDifferent { except } => {
                unfold(distinct::Distinct::new(except, scope), scope, limits, meter)
            }
            Rule::Predicate(expr) => {
                unfold(program::Program::new(expr, scope), scope, limits, meter)
            }
            Rule::Global(global) if let Global::Circuit { successors, size } = &**global => {
                unfold(circuit::Paths::new(successors, size.as_ref(), scope), scope, limits, meter)
            }
            Rule::Global(global) => {
                let Some(expr) = scope.definition(global, limits.steps) else { return Ok(None) };
                unfold(program::Program::new(&expr, scope), scope, limits, meter)
            }
            Rule::Automaton(automaton) => {
                unfold(automaton::Reader::new(automaton, scope), scope, limits, meter)
            }
        };
        Ok(layers?.map(Self::reduce))
    }

    /// Drops dead ends, and merges nodes that have the same edges, from the sink up.
    fn reduce(mut layers: Vec<Layer>) -> Self {
        let mut renumbered = vec![Some(0)];
        for layer in layers.iter_mut().rev() {
            let (mut starts, mut edges) = (vec![0], Vec::new());
            let mut known: FxHashMap<Box<[Edge]>, u32> = FxHashMap::default();
            let merge = |node| {
                let start = edges.len();
                let live = |edge: &Edge| Some(Edge { to: renumbered[edge.to as usize]?, ..*edge });
                edges.extend(layer.edges(node).iter().filter_map(live));
                if let Some(&twin) = known.get(&edges[start..]) {
                    edges.truncate(start);
                    return Some(twin);
                }
                (edges.len() > start).then(|| {
                    known.insert(edges[start..].into(), starts.len() as u32 - 1);
                    starts.push(edges.len() as u32);
                    starts.len() as u32 - 2
                })
            };
            renumbered = (0..layer.nodes()).map(merge).collect();
            (layer.starts, layer.edges) = (starts, edges);
        }
        Self { layers, satisfiable: renumbered[0].is_some() }
    }

    /// The number of allowed tuples, or `None` past 64 bits.
    pub fn count(&self) -> Option<u64> {
        let mut paths = vec![u64::from(self.satisfiable)];
        for depth in 0..self.layers.len() {
            paths = self.extend_paths(depth, &paths);
        }
        Some(paths[0]).filter(|&count| count < u64::MAX)
    }

    /// From how many paths reach each node at `depth`, how many reach each node below it.
    fn extend_paths(&self, depth: usize, paths: &[u64]) -> Vec<u64> {
        let layer = &self.layers[depth];
        let mut below = vec![0u64; self.width(depth + 1)];
        for (node, &count) in paths.iter().enumerate().take(layer.nodes()) {
            for edge in layer.edges(node) {
                below[edge.to as usize] = below[edge.to as usize].saturating_add(count);
            }
        }
        below
    }

    fn width(&self, depth: usize) -> usize {
        self.layers.get(depth).map_or(1, Layer::nodes)
    }

    /// The number of edges.
    pub fn size(&self) -> usize {
        self.layers.iter().map(|layer| layer.edges.len()).sum()
    }
}

/// Runs a machine on every prefix, one layer at a time.
fn unfold(
    mut machine: impl Machine,
    scope: &Scope,
    Limits { bytes: most_bytes, steps: most_steps }: Limits,
    meter: &mut Meter,
) -> Result<Option<Vec<Layer>>, Interrupted> {
    /// What a state costs beside its numbers: its box, and its place in the hash table.
    const STATE_BYTES: usize = 64;
    type States = IndexSet<Box<[i64]>, FxBuildHasher>;

    let order = machine.order();
    let mut states = States::from_iter([machine.start().into()]);
    let (mut layers, mut bytes, mut steps) = (Vec::new(), 0, 0);
    for (depth, &column) in order.iter().enumerate() {
        let (domain, is_last) = (&scope.domains[column], depth + 1 == order.len());
        let step = machine.steps_a_value(depth);
        steps += states.len() * domain.len() * step;
        if steps > most_steps {
            return Ok(None);
        }
        // More states than this would pass the limit on steps in the next layer.
        let next_size = order.get(depth + 1).map_or(1, |&next| scope.domains[next].len().max(1));
        let most_states = (most_steps - steps) / next_size + 1;
        let (mut next, mut starts, mut edges) = (States::default(), vec![0], Vec::new());
        for state in &states {
            meter.spend(Diagram::EFFORT_A_STEP * domain.len() * step + state.len())?;
            machine.expand(depth, state, domain, |value, state| {
                bytes += size_of::<Edge>();
                if bytes > most_bytes {
                    return;
                }
                let known = if is_last { Some(0) } else { next.get_index_of(state) };
                let to = known.unwrap_or_else(|| {
                    bytes += STATE_BYTES + size_of_val(state);
                    next.insert_full(state.into()).0
                });
                edges.push(Edge { value: value as u32, to: to as u32 });
            });
            if bytes > most_bytes || next.len() > most_states {
                return Ok(None);
            }
            starts.push(edges.len() as u32);
        }
        layers.push(Layer { column, domain_size: domain.len(), starts, edges });
        states = next;
    }
    Ok(Some(layers))
}
