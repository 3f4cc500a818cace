//! The levels that look at linked variables, or at the neighbourhood of a variable.

use relsieve_model::{ConstraintId, Model, Value, VarId};

use crate::State;
use crate::closure::keep_values;

/// The distinct variables of a constraint.
pub(crate) fn variables(model: &Model, id: ConstraintId) -> Vec<VarId> {
    model.var_ids().filter(|var| model.constraint(id).scope.contains(var)).collect()
}

/// The constraints that have two distinct variables.
pub(crate) struct Binaries(Vec<(ConstraintId, Vec<VarId>)>);

impl Binaries {
    pub fn among(model: &Model, ids: &[ConstraintId]) -> Self {
        let all = ids.iter().map(|&id| (id, variables(model, id)));
        Self(all.filter(|(_, vars)| vars.len() == 2).collect())
    }

    pub fn ids(&self) -> impl Iterator<Item = ConstraintId> {
        self.0.iter().map(|binary| binary.0)
    }

    fn on(&self, x: VarId, y: VarId) -> impl Iterator<Item = ConstraintId> {
        self.0
            .iter()
            .filter(move |(_, vars)| vars[..] == [x.min(y), x.max(y)])
            .map(|binary| binary.0)
    }

    fn link(&self, x: VarId, y: VarId) -> bool {
        self.on(x, y).next().is_some()
    }

    /// Whether every binary constraint on the two variables has this live tuple.
    pub fn allow(&self, state: &State, (x, a): (VarId, Value), (y, b): (VarId, Value)) -> bool {
        self.on(x, y).all(|id| {
            let tuple: Vec<_> =
                state.scope(id).iter().map(|&var| if var == x { a } else { b }).collect();
            state.tuples(id).binary_search_by(|live| live[..].cmp(&tuple)).is_ok()
        })
    }

    /// Whether each variable that is linked to both has a value that is allowed with both.
    pub fn witness(&self, state: &State, x: (VarId, Value), y: (VarId, Value)) -> bool {
        let mut thirds = state.model.var_ids().filter(|&z| self.link(x.0, z) && self.link(y.0, z));
        thirds.all(|z| {
            state
                .values(z)
                .iter()
                .any(|&c| self.allow(state, x, (z, c)) && self.allow(state, y, (z, c)))
        })
    }

    /// Deletes each value that has, in some linked variable, no allowed partner with witnesses.
    /// If `restricted`, a value with two allowed partners there needs no witness.
    pub fn restrict_paths(&self, state: &mut State, restricted: bool) {
        let vars = state.model.var_ids();
        for (x, y) in vars.clone().flat_map(|x| vars.clone().map(move |y| (x, y))) {
            if self.link(x, y) {
                keep_values(state, x, |now, a| {
                    let partners =
                        now.values(y).iter().filter(|&&b| self.allow(now, (x, a), (y, b)));
                    (restricted && partners.clone().count() > 1)
                        || partners.clone().any(|&b| self.witness(now, (x, a), (y, b)))
                });
            }
        }
    }
}

/// Those of `ids` that lie wholly among a variable and those that share one of them with it.
pub(crate) fn neighbourhood(model: &Model, ids: &[ConstraintId], var: VarId) -> Vec<ConstraintId> {
    let scope = |id: &ConstraintId| &model.constraint(*id).scope;
    let is_near = |other: &VarId| {
        ids.iter().map(scope).any(|scope| scope.contains(&var) && scope.contains(other))
    };
    ids.iter().copied().filter(|id| scope(id).iter().all(is_near)).collect()
}
