//! Drops the parts of the network that a chain could enter but leave only the way it came.
//!
//! The Datalog rules cannot see these, and search would try every path inside them at every length.

use crate::Person;
use crate::rules::Step;

/// Keeps the steps between people who lie on a simple path from a source to `target`, ignoring
/// dates and directions. That is a biconnected component (Hopcroft and Tarjan 1973) once one
/// extra person, visited at time 0, knows every source and the target.
pub(crate) fn drop_dead_ends(steps: &mut Vec<Step>, target: Person, population: usize) {
    const UNSEEN: usize = usize::MAX;
    let mut neighbours = vec![Vec::new(); population];
    // The earliest visit that one link leads to from the person's subtree.
    let mut low = vec![UNSEEN; population];
    for step in steps.iter() {
        neighbours[step.from.0 as usize].push(step.to.0);
        neighbours[step.to.0 as usize].push(step.from.0);
        if step.before == 0 {
            low[step.from.0 as usize] = 0;
        }
    }

    let target = target.0 as usize;
    let mut visit = vec![UNSEEN; population];
    visit[target] = 1;
    let (mut path, mut tree) = (vec![target], Vec::new());
    while let Some(&person) = path.last() {
        match neighbours[person].pop().map(|next| next as usize) {
            Some(next) if visit[next] == UNSEEN => {
                tree.push((person, next));
                visit[next] = tree.len() + 1;
                path.push(next);
            }
            Some(next) => low[person] = low[person].min(visit[next]),
            None => {
                path.pop();
                if let Some(&parent) = path.last() {
                    low[parent] = low[parent].min(low[person]);
                }
            }
        }
    }

    let mut kept = vec![false; population];
    kept[target] = true;
    for (parent, child) in tree {
        kept[child] = kept[parent] && low[child] < visit[parent];
    }
    steps.retain(|step| kept[step.from.0 as usize] && kept[step.to.0 as usize]);
}
