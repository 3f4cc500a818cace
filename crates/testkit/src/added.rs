//! The levels that add a table, which at first allows everything, on every small set of variables.

use std::collections::{BTreeMap, BTreeSet};

use relsieve_model::{Constraint, ConstraintId, Model, Polarity, Relation, VarId};

use crate::closure::{extend_values, keep_tuples};
use crate::combinations::{combinations, dual_graph};
use crate::links::Binaries;
use crate::{Definition, State};

/// What holds once the tables are added.
enum Demand {
    /// Every allowed pair extends to every third variable.
    Paths(Binaries),
    /// `cdc`.
    Dual(Definition),
    /// For each combination: its members, and the added tables on sets of its variables.
    Relational(Vec<(Vec<ConstraintId>, Vec<ConstraintId>)>),
}

/// A model with the added tables after its own constraints.
pub(crate) struct Extended {
    model: Model,
    added: BTreeMap<Vec<VarId>, ConstraintId>,
    demand: Demand,
}

/// Every set of 2 to `most` of these variables.
fn sets(vars: &[VarId], most: usize) -> Vec<Vec<VarId>> {
    let mut sets = vec![Vec::new()];
    for &var in vars {
        let larger =
            sets.iter().filter(|set| set.len() < most).map(|set| [&set[..], &[var]].concat());
        sets.extend(larger.collect::<Vec<_>>());
    }
    sets.retain(|set| set.len() > 1);
    sets
}

impl Extended {
    /// `pc`, `dc`, or R(i,m)C if `m` is given.
    pub fn new(
        level: &str,
        (i, m): (usize, Option<usize>),
        posted: &Model,
        fitting: &[ConstraintId],
    ) -> Self {
        let (mut model, mut added, mut fitting) =
            (posted.clone(), BTreeMap::new(), fitting.to_vec());
        for set in sets(&Vec::from_iter(posted.var_ids()), i) {
            let id = ConstraintId(model.constraints().len() as u32);
            let anything = Relation::new(Polarity::Forbidden, set.len(), Vec::new());
            model.post(Constraint::table(set.clone(), anything)).expect("the scope is declared");
            added.insert(set, id);
            fitting.push(id);
        }
        let with_tables = |members: Vec<ConstraintId>| {
            let vars: BTreeSet<_> =
                members.iter().flat_map(|&id| &model.constraint(id).scope).collect();
            let vars: Vec<_> = vars.into_iter().copied().collect();
            (members, sets(&vars, i).iter().map(|set| added[set]).collect())
        };
        let demand = match m {
            Some(m) => {
                let all = combinations(&dual_graph(&model, &fitting), m).into_iter();
                Demand::Relational(
                    all.filter(|members| fitting.contains(&members[0])).map(with_tables).collect(),
                )
            }
            None if level == "pc" => Demand::Paths(Binaries::among(&model, &fitting)),
            None => Demand::Dual(Definition::on("cdc", &model, &fitting)),
        };
        Self { model, added, demand }
    }

    /// The closure of `state` with the added tables beside it.
    fn closure(&self, state: &State) -> Option<State<'_>> {
        let mut wide = State::new(&self.model);
        wide.narrow_to(state);
        while !wide.is_wiped_out() {
            let before = wide.size();
            self.model.constraint_ids().for_each(|id| extend_values(&mut wide, &[id]));
            match &self.demand {
                Demand::Dual(cdc) => wide = cdc.closure(wide)?,
                Demand::Paths(binaries) => {
                    for (vars, &id) in &self.added {
                        keep_tuples(&mut wide, id, |now, pair| {
                            let (x, y) = ((vars[0], pair[0]), (vars[1], pair[1]));
                            binaries.allow(now, x, y) && binaries.witness(now, x, y)
                        });
                    }
                }
                Demand::Relational(demands) => {
                    for (members, tables) in demands {
                        extend_values(&mut wide, members);
                        for &id in tables {
                            let scope = wide.scope(id);
                            keep_tuples(&mut wide, id, |now, tuple| {
                                now.extends(scope, tuple, members)
                            });
                        }
                    }
                }
            }
            if wide.size() == before {
                return Some(wide);
            }
        }
        None
    }

    /// The closure, less the added tables.
    pub fn close<'m>(&self, mut state: State<'m>) -> Option<State<'m>> {
        state.narrow_to(&self.closure(&state)?);
        Some(state)
    }

    /// How many pairs of values the added tables allow in the closure.
    pub fn pairs(&self, state: &State) -> Option<u64> {
        let (closure, pairs) =
            (self.closure(state)?, self.added.iter().filter(|(set, _)| set.len() == 2));
        Some(pairs.map(|(_, &id)| closure.tuples(id).len() as u64).sum())
    }
}
