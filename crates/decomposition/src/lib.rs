//! Tree decompositions of the primal graph, which joins the variables that share a constraint.
//!
//! ```
//! use relsieve_decomposition::{Decomposition, Limits};
//! use relsieve_model::VarId;
//!
//! let cycle = [[0, 1], [1, 2], [2, 3], [3, 0]].map(|scope| scope.map(VarId));
//! let tree = Decomposition::min_fill(4, &cycle, Limits::NONE, |_| true);
//! assert_eq!((tree.clusters().len(), tree.width()), (2, 2));
//! ```

mod components;
mod min_fill;

use relsieve_model::VarId;

use components::Components;
use min_fill::Elimination;

/// Where min-fill gives up.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// No variable with more neighbours is eliminated.
    pub width: usize,
    /// The graph may have this many edges, of about [`Limits::EDGE_BYTES`] each.
    pub edges: usize,
}

impl Limits {
    /// Plain min-fill, on any network.
    pub const NONE: Self = Self { width: usize::MAX, edges: usize::MAX };
    /// The memory that an edge takes.
    pub const EDGE_BYTES: usize = 32;
}

/// A node of the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cluster {
    /// An earlier cluster. Each connected component has one root.
    pub parent: Option<usize>,
    /// The variables that it shares with its parent, sorted.
    pub separator: Vec<VarId>,
    /// Its other variables, sorted. No earlier cluster has them.
    pub own: Vec<VarId>,
}

impl Cluster {
    /// All of its variables.
    pub fn variables(&self) -> impl Iterator<Item = VarId> + Clone {
        self.separator.iter().chain(&self.own).copied()
    }

    /// How many those are.
    pub fn size(&self) -> usize {
        self.separator.len() + self.own.len()
    }
}

/// A forest of clusters. Each scope lies inside some cluster, and the clusters that hold any one
/// variable are connected.
#[derive(Clone, Debug)]
pub struct Decomposition {
    clusters: Vec<Cluster>,
    is_complete: bool,
}

impl Decomposition {
    /// Eliminates the variable whose neighbours lack the fewest edges, until none is left. Ties go
    /// to the fewest neighbours, and then to the first declared. The clusters are the maximal
    /// cliques of the filled graph.
    ///
    /// `spend` hears of the work, in steps of a few nanoseconds, and returns whether to go on.
    /// Once it or a limit says no, what is left of each connected component becomes its root
    /// cluster, so the result is a tree decomposition all the same.
    pub fn min_fill(
        variables: usize,
        scopes: &[impl AsRef<[VarId]>],
        limits: Limits,
        spend: impl FnMut(usize) -> bool,
    ) -> Self {
        let order = min_fill::eliminate(variables, scopes, limits, spend);
        let mut positions = vec![usize::MAX; variables];
        order.iter().enumerate().for_each(|(at, step)| positions[step.var.index()] = at);
        let mut tree = Self { clusters: Vec::new(), is_complete: order.len() == variables };
        let mut homes = vec![usize::MAX; variables];
        if !tree.is_complete {
            let mut components = Components::new(variables, scopes);
            let mut roots = vec![None; variables];
            for var in (0..variables).filter(|&var| positions[var] == usize::MAX) {
                homes[var] =
                    *roots[components.leader(var)].get_or_insert_with(|| tree.add(None, vec![]));
                tree.clusters[homes[var]].own.push(VarId(var as u32));
            }
        }
        for Elimination { var, neighbours } in order.into_iter().rev() {
            // The cluster of the neighbour that goes next holds all the others.
            let next = neighbours.iter().min_by_key(|var| positions[var.index()]);
            homes[var.index()] = match next.map(|next| homes[next.index()]) {
                Some(parent) if tree.clusters[parent].size() == neighbours.len() => parent,
                parent => tree.add(parent, neighbours),
            };
            tree.clusters[homes[var.index()]].own.push(var);
        }
        tree.clusters.iter_mut().for_each(|cluster| cluster.own.sort_unstable());
        tree
    }

    fn add(&mut self, parent: Option<usize>, separator: Vec<VarId>) -> usize {
        self.clusters.push(Cluster { parent, separator, own: Vec::new() });
        self.clusters.len() - 1
    }

    /// The clusters, each after its parent.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }

    /// Whether min-fill ran to its end.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The size of the largest cluster, less one.
    pub fn width(&self) -> usize {
        self.clusters.iter().map(|cluster| cluster.size() - 1).max().unwrap_or(0)
    }

    /// For each variable, the first cluster that holds it.
    pub fn homes(&self) -> Vec<usize> {
        let mut homes = vec![0; self.clusters.iter().map(|cluster| cluster.own.len()).sum()];
        for (number, cluster) in self.clusters.iter().enumerate() {
            cluster.own.iter().for_each(|var| homes[var.index()] = number);
        }
        homes
    }

    /// Merges each cluster into its parent, unless it `stays`. That test also gets the number of
    /// variables that the separator cuts off.
    pub fn merged(&self, mut stays: impl FnMut(&Cluster, usize) -> bool) -> Self {
        let mut below: Vec<usize> = self.clusters.iter().map(|c| c.own.len()).collect();
        for (number, cluster) in self.clusters.iter().enumerate().rev() {
            cluster.parent.into_iter().for_each(|parent| below[parent] += below[number]);
        }
        let mut tree = Self { clusters: Vec::new(), is_complete: self.is_complete };
        let mut places = Vec::with_capacity(below.len());
        for (cluster, below) in self.clusters.iter().zip(below) {
            let place = match cluster.parent.map(|parent| places[parent]) {
                Some(parent) if !stays(cluster, below) => parent,
                parent => tree.add(parent, cluster.separator.clone()),
            };
            tree.clusters[place].own.extend(&cluster.own);
            places.push(place);
        }
        tree.clusters.iter_mut().for_each(|cluster| cluster.own.sort_unstable());
        tree
    }
}
