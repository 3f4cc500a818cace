//! A diagram as tables.
//!
//! Cut into segments, with a hidden variable for the node at each cut, a diagram is a chain of
//! tables. A chain has no cycle, so arc consistency on its tables is that of the whole.

use std::ops::Range;
use std::sync::Arc;

use super::Diagram;
use crate::{Scope, Tuples};

/// The paths through some adjacent layers. A row is the node that its path leaves, a value for
/// each of `columns`, and the node that it reaches; a node is left out where there is only one.
pub struct Segment {
    /// The scope's open columns among these layers.
    pub columns: Vec<usize>,
    /// The number of nodes that rows end with, if there are several.
    pub exits: Option<usize>,
    /// The paths.
    pub tuples: Arc<Tuples>,
}

impl Segment {
    /// The one segment of a table over the open columns of a scope.
    pub fn plain(scope: &Scope, tuples: Tuples) -> Self {
        Self { columns: scope.open_columns().collect(), exits: None, tuples: Arc::new(tuples) }
    }
}

impl Diagram {
    /// Every allowed tuple, once.
    pub fn whole(&self) -> Segment {
        self.segment(0..self.layers.len())
    }

    /// Segments that have at most `most_rows` rows, or else one layer.
    pub fn chain(&self, most_rows: u64) -> Vec<Segment> {
        let (mut segments, mut start, mut paths) = (Vec::new(), 0, vec![1]);
        for depth in 0..self.layers.len() {
            paths = self.extend_paths(depth, &paths);
            if depth > start && paths.iter().sum::<u64>() > most_rows {
                segments.push(self.segment(start..depth));
                (start, paths) = (depth, self.extend_paths(depth, &vec![1; self.width(depth)]));
            }
        }
        segments.push(self.segment(start..self.layers.len()));
        segments
    }

    fn segment(&self, depths: Range<usize>) -> Segment {
        let (entries, exits) = (self.width(depths.start), self.width(depths.end));
        let layers = &self.layers[depths];
        let open = layers.iter().filter(|layer| layer.domain_size > 1);
        // `path` holds the entry, a value for each layer, and the exit.
        let sizes: Vec<usize> = [entries]
            .into_iter()
            .chain(layers.iter().map(|l| l.domain_size))
            .chain([exits])
            .collect();
        let kept: Vec<usize> = (0..sizes.len()).filter(|&place| sizes[place] > 1).collect();
        let mut tuples = Tuples::new(kept.iter().map(|&place| sizes[place]).collect());
        let mut path = vec![0; sizes.len()];
        if layers.is_empty() && self.satisfiable {
            tuples.push([]);
        }
        for entry in 0..layers.first().map_or(0, |layer| layer.nodes()) {
            path[0] = entry as u32;
            let mut stack = vec![layers[0].edges(entry).iter()];
            while let Some(edges) = stack.last_mut() {
                let Some(edge) = edges.next() else {
                    stack.pop();
                    continue;
                };
                path[stack.len()] = edge.value;
                if let Some(below) = layers.get(stack.len()) {
                    stack.push(below.edges(edge.to as usize).iter());
                } else {
                    path[layers.len() + 1] = edge.to;
                    tuples.push(kept.iter().map(|&place| path[place]));
                }
            }
        }
        Segment {
            columns: open.map(|layer| layer.column).collect(),
            exits: (exits > 1).then_some(exits),
            tuples: Arc::new(tuples),
        }
    }
}
