//! For `auto` only: finds the allDifferent constraints that binary ones spell out pair by pair.

use relsieve_kernel::{Interrupted, Meter, Store, bits};
use relsieve_model::{ConstraintId, Domain, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Direction;

/// Below this size, the binary constraints find nearly all that a matching would.
const SMALLEST: usize = 4;
/// The pairs that may be looked at for each disequality, which keeps the time linear.
const LOOKS_AN_EDGE: usize = 64;

/// Variables that all differ, with constraints that join each to the next.
pub struct Clique {
    pub vars: Vec<VarId>,
    pub blame: Vec<ConstraintId>,
}

fn forbids_equality(direction: &Direction, store: &Store) -> bool {
    let to = store.universe(direction.to);
    let mut values = store.universe(direction.from).values().iter().enumerate();
    values.all(|(index, &value)| {
        to.index_of(value)
            .is_none_or(|same| !bits::contains(direction.forward.supports(index), same))
    })
}

/// Grows a clique greedily from each disequality that is in none yet. It keeps those that have few
/// values to spare, since only there can a matching prune.
pub fn find(
    directions: &[Direction],
    store: &Store,
    meter: &mut Meter,
) -> Result<Vec<Clique>, Interrupted> {
    let mut edges = FxHashMap::default();
    let mut neighbours = vec![Vec::new(); store.variables().len()];
    let is_declared = |d: &&Direction| d.from.max(d.to).index() < store.variables().len();
    for direction in directions.iter().filter(is_declared).filter(|d| forbids_equality(d, store)) {
        if edges.insert((direction.from, direction.to), direction.blame).is_none() {
            neighbours[direction.from.index()].push(direction.to);
        }
    }
    let (mut cliques, mut covered) = (Vec::new(), FxHashSet::default());
    let mut looks = LOOKS_AN_EDGE * edges.len();
    for first in store.variables() {
        let candidates = &neighbours[first.index()];
        for &second in candidates {
            if covered.contains(&(first, second)) {
                continue;
            }
            let mut vars = vec![first, second];
            for &next in candidates {
                if vars[1..].iter().all(|&var| edges.contains_key(&(var, next))) {
                    vars.push(next);
                }
            }
            let looked = candidates.len() + vars.len() * vars.len();
            meter.spend(4 * looked)?;
            let Some(left) = looks.checked_sub(looked) else { return Ok(cliques) };
            looks = left;
            covered.extend(vars.iter().flat_map(|&a| vars.iter().map(move |&b| (a, b))));
            let values = || Domain::from_iter(vars.iter().flat_map(|&var| store.values(var))).len();
            if vars.len() >= SMALLEST && values() <= 2 * vars.len() + SMALLEST {
                let blame = vars.windows(2).map(|pair| edges[&(pair[0], pair[1])]).collect();
                cliques.push(Clique { vars, blame });
            }
        }
    }
    Ok(cliques)
}
