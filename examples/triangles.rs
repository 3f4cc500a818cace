//! relsieve with one more level: R(*,3)C on just the triangles of the dual graph.

use relsieve::{BuildError, DualGraph, Family, Network, filter_tuples};

fn install(network: &mut Network, _parameters: &[usize]) -> Result<(), BuildError> {
    let graph = DualGraph::of(network)?;
    let mut triangles = Vec::new();
    for [a, b] in graph.edges() {
        let thirds = graph.neighbours(b).iter().filter(|&&c| c > b && graph.joins(a, c));
        triangles.extend(thirds.map(|&c| [a, b, c]));
    }
    filter_tuples(network, triangles)
}

/// The whole command line, with the level `triangles`.
pub fn main() -> std::process::ExitCode {
    let summary = "every tuple extends to every triangle of constraints that holds its own";
    let triangles = Family::new("triangles", summary, install).implied_by(&["rstar:3"]);
    relsieve::register(triangles).expect("the name is free");
    relsieve::main()
}
