//! Which constraints share variables.

use relsieve_ac::Network;
use relsieve_kernel::BuildError;
use relsieve_model::{ConstraintId, VarId};

/// The distinct variables of each constraint, sorted, and the constraints of each variable.
/// A constraint that `L@N` leaves out has none.
pub struct Scopes {
    vars: Lists<VarId>,
    holders: Lists<ConstraintId>,
}

/// Many short lists in one allocation.
struct Lists<T> {
    items: Vec<T>,
    starts: Vec<usize>,
}

impl<T> Lists<T> {
    #[inline]
    fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}

impl Scopes {
    /// The scopes as posted.
    pub fn posted(network: &Network) -> Self {
        Self::new(network, |_| true)
    }

    /// The scopes' *open* variables: without the fixed ones, on which all valid tuples agree anyway.
    pub fn open(network: &Network) -> Self {
        Self::new(network, |var| network.builder.store().size(var) > 1)
    }

    fn new(network: &Network, counts: impl Fn(VarId) -> bool) -> Self {
        let (mut vars, mut own) = (Lists { items: Vec::new(), starts: vec![0] }, Vec::new());
        let mut starts = vec![0; network.builder.store().variables().len() + 1];
        for id in network.constraint_ids() {
            let scope = if network.fits(id) { &network.constraint(id).scope[..] } else { &[] };
            own.extend(scope.iter().copied().filter(|&var| counts(var)));
            own.sort_unstable();
            own.dedup();
            own.iter().for_each(|var: &VarId| starts[var.index()] += 1);
            vars.items.append(&mut own);
            vars.starts.push(vars.items.len());
        }
        // Each list is filled from its end, which leaves its start behind.
        (1..starts.len()).for_each(|var| starts[var] += starts[var - 1]);
        let mut items = vec![ConstraintId(0); vars.items.len()];
        for id in (0..network.constraint_ids().len()).rev() {
            for var in vars.get(id) {
                starts[var.index()] -= 1;
                items[starts[var.index()]] = ConstraintId(id as u32);
            }
        }
        Self { vars, holders: Lists { items, starts } }
    }

    /// Every constraint.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ConstraintId> + use<> {
        (0..self.vars.starts.len() as u32 - 1).map(ConstraintId)
    }

    /// The variables of a constraint.
    #[inline]
    pub fn of(&self, id: ConstraintId) -> &[VarId] {
        self.vars.get(id.index())
    }

    /// The constraints on a variable, in order.
    pub fn holders(&self, var: VarId) -> &[ConstraintId] {
        self.holders.get(var.index())
    }

    /// Whether a constraint holds a variable.
    #[inline]
    pub fn holds(&self, id: ConstraintId, var: VarId) -> bool {
        self.of(id).binary_search(&var).is_ok()
    }

    /// The variables that a member shares with the other members, sorted.
    pub fn shared(
        &self,
        member: ConstraintId,
        members: &[ConstraintId],
    ) -> impl Iterator<Item = VarId> {
        let is_shared =
            move |&var: &VarId| members.iter().any(|&m| m != member && self.holds(m, var));
        self.of(member).iter().copied().filter(is_shared)
    }
}

/// A graph whose vertices are the constraints.
pub struct DualGraph(Vec<Vec<ConstraintId>>);

impl DualGraph {
    /// The dual graph: it joins every two constraints that share a variable.
    pub fn of(network: &mut Network) -> Result<Self, BuildError> {
        Self::new(network, &Scopes::posted(network), 1)
    }

    /// Joins the constraints that share at least `least` variables, which is 1 or 2.
    pub fn new(network: &mut Network, scopes: &Scopes, least: usize) -> Result<Self, BuildError> {
        let (mut lists, mut shared) = (Vec::new(), vec![0; scopes.ids().len()]);
        let mut neighbours = Vec::new();
        for id in scopes.ids() {
            // A pair that shares two variables is found through the less busy one.
            let busiest =
                scopes.of(id).iter().copied().max_by_key(|&var| scopes.holders(var).len());
            let skipped = busiest.filter(|_| least > 1);
            neighbours.clear();
            for &var in scopes.of(id).iter().filter(|&&var| Some(var) != skipped) {
                network.builder.meter().spend(scopes.holders(var).len())?;
                for &other in scopes.holders(var) {
                    shared[other.index()] += 1;
                    neighbours.extend((shared[other.index()] == 1).then_some(other));
                }
            }
            neighbours.retain(|&other| {
                let count = std::mem::take(&mut shared[other.index()]);
                other != id
                    && (count >= least || skipped.is_some_and(|var| scopes.holds(other, var)))
            });
            neighbours.sort_unstable();
            if !network.builder.reserve(size_of_val(&neighbours[..])) {
                return Err(BuildError::Combinations);
            }
            lists.push(neighbours.clone());
        }
        Ok(Self(lists))
    }

    /// A graph on `constraints` vertices with no edge.
    pub fn empty(constraints: usize) -> Self {
        Self(vec![Vec::new(); constraints])
    }

    /// Adds an edge.
    pub fn connect(&mut self, a: ConstraintId, b: ConstraintId) {
        self.0[a.index()].push(b);
        self.0[b.index()].push(a);
    }

    /// The neighbours of a constraint.
    #[inline]
    pub fn neighbours(&self, id: ConstraintId) -> &[ConstraintId] {
        &self.0[id.index()]
    }

    /// Whether an edge joins two constraints.
    pub fn joins(&self, a: ConstraintId, b: ConstraintId) -> bool {
        self.neighbours(a).contains(&b)
    }

    /// Each edge once, in order, with the lesser end first.
    pub fn edges(&self) -> impl Iterator<Item = [ConstraintId; 2]> {
        let ids = (0..self.0.len() as u32).map(ConstraintId);
        ids.flat_map(|a| self.neighbours(a).iter().filter(move |&&b| a < b).map(move |&b| [a, b]))
    }

    /// The constraints that `start` leads to through those that are `passable`, itself first.
    /// Each of them is marked in `seen`, and none that was marked before is entered.
    pub fn reach(
        &self,
        start: ConstraintId,
        seen: &mut fixedbitset::FixedBitSet,
        passable: impl Fn(ConstraintId) -> bool,
    ) -> Vec<ConstraintId> {
        let mut reached = Vec::from_iter((!seen.put(start.index())).then_some(start));
        let mut next = 0;
        while let Some(&id) = reached.get(next) {
            reached.extend(
                self.neighbours(id).iter().filter(|&&n| passable(n) && !seen.put(n.index())),
            );
            next += 1;
        }
        reached
    }
}
