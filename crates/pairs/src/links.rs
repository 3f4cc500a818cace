//! Which variables the binary constraints link, and the triangles that the links make.

use indexmap::IndexMap;
use relsieve_ac::Network;
use relsieve_join::Scopes;
use relsieve_kernel::BuildError;
use relsieve_model::{ConstraintId, VarId};
use rustc_hash::FxBuildHasher;

/// Each pair of linked variables, the lesser first, with the constraints on it.
/// A link to a variable that is fixed is left out, since `gac` does all that can be done with it.
pub struct Links(pub IndexMap<[VarId; 2], Vec<ConstraintId>, FxBuildHasher>);

impl Links {
    /// The links of the constraints that have two variables in `scopes`.
    pub fn new(network: &Network, scopes: &Scopes) -> Self {
        let (store, mut links) = (network.builder.store(), IndexMap::<_, Vec<_>, _>::default());
        for id in scopes.ids() {
            if let &[x, y] = scopes.of(id)
                && store.size(x) > 1
                && store.size(y) > 1
            {
                links.entry([x, y]).or_default().push(id);
            }
        }
        Self(links)
    }

    /// The links of the constraints that were posted on two variables.
    pub fn posted(network: &Network) -> Self {
        Self::new(network, &Scopes::posted(network))
    }

    /// Keeps those that `gac` does not settle: links in a triangle, or of several constraints.
    /// Returns for each the variables that are linked to both its ends.
    pub fn keep_triangles(&mut self, network: &mut Network) -> Result<Vec<Vec<VarId>>, BuildError> {
        /// What the engine keeps for each side of each triangle.
        const SIDE_BYTES: usize = 64;
        let mut neighbours = vec![Vec::new(); network.builder.store().variables().len()];
        for &[x, y] in self.0.keys() {
            neighbours[x.index()].push(y);
            neighbours[y.index()].push(x);
        }
        let mut thirds = Vec::new();
        for &ends in self.0.keys() {
            let [mut near, mut far] = ends;
            if neighbours[near.index()].len() > neighbours[far.index()].len() {
                (near, far) = (far, near);
            }
            network.builder.meter().spend(4 * neighbours[near.index()].len())?;
            let closes = |&z: &VarId| self.0.contains_key(&[z.min(far), z.max(far)]);
            let found: Vec<_> = neighbours[near.index()].iter().copied().filter(closes).collect();
            if !network.builder.reserve(SIDE_BYTES * found.len()) {
                return Err(BuildError::Combinations);
            }
            thirds.push(found);
        }
        let is_kept = |(ids, thirds): (&Vec<_>, &Vec<_>)| ids.len() > 1 || !thirds.is_empty();
        let kept: Vec<bool> = self.0.values().zip(&thirds).map(is_kept).collect();
        let (mut for_links, mut for_thirds) = (kept.iter(), kept.iter());
        self.0.retain(|_, _| for_links.next() == Some(&true));
        thirds.retain(|_| for_thirds.next() == Some(&true));
        network.combinations += thirds.iter().map(Vec::len).sum::<usize>() as u64 / 3;
        network.combinations += self.0.values().filter(|ids| ids.len() > 1).count() as u64;
        Ok(thirds)
    }

    /// The constraints, link by link.
    pub fn constraints(&self) -> impl Iterator<Item = ConstraintId> {
        self.0.values().flatten().copied()
    }
}
