//! Each level as its definition: delete what breaks it, until nothing does.

use std::collections::BTreeSet;

use relsieve_model::{ConstraintId, Model, Polarity, Rule, STAR, Value, VarId};

use crate::State;
use crate::clusters::{clusters, extend_projections, inside_clusters};
use crate::combinations::{Graph, combinations, dual_graph, minimal_dual_graph};

type Members = Vec<ConstraintId>;

/// What a level asks of one model.
pub struct Definition(Condition);

enum Condition {
    /// `gac` holds on each of these that has at most one unfixed variable, and on all others.
    ForwardChecking(Members),
    /// Every value extends to each of these combinations that is on its variable.
    ValuesExtend(Vec<Members>),
    /// `gac` holds, and every live tuple of each constraint extends to the members beside it.
    TuplesExtend(Vec<(ConstraintId, Members)>),
    /// `gac` holds, and the projections of these constraints on each cluster have a joint solution
    /// through each of their tuples.
    ProjectionsExtend(Members, BTreeSet<Vec<VarId>>),
    /// Every value has, in each of its constraints, a tuple with a partner in every neighbour.
    MaxRpwc(Graph),
    /// The level holds, and assigning any value and enforcing the level wipes nothing out.
    Singleton(Box<Definition>),
    /// Every value survives the probe of some value of each variable, its own included.
    Poac(Box<Definition>),
}

impl Definition {
    /// The level with this name, such as `rstar:2`.
    ///
    /// # Panics
    /// If the level has no definition here: a new level needs one.
    pub fn new(level: &str, model: &Model) -> Self {
        match level.split_once('@') {
            Some((level, n)) => {
                Self::on(level, model, &fitting(model, n.parse().expect("N is a number")))
            }
            None => Self::on(level, model, &Vec::from_iter(model.constraint_ids())),
        }
    }

    /// R(1,m)C on just these sets of constraints, and `gac`.
    pub fn values_extend(sets: &[Vec<ConstraintId>], model: &Model) -> Self {
        let alone = model.constraint_ids().map(|id| vec![id]);
        Self(Condition::ValuesExtend(alone.chain(sets.iter().cloned()).collect()))
    }

    /// R(*,m)C on just these sets of constraints, and `gac`.
    pub fn tuples_extend(sets: &[Vec<ConstraintId>]) -> Self {
        let sets = sets.iter().filter(|set| set.len() > 1);
        Self(Condition::TuplesExtend(
            sets.flat_map(|set| set.iter().map(|&c| (c, set.clone()))).collect(),
        ))
    }

    /// The level on the `fitting` constraints, and `gac` on the others.
    fn on(level: &str, model: &Model, fitting: &[ConstraintId]) -> Self {
        let size = |m: &str| m.parse().unwrap_or_else(|_| panic!("{level} has a bad size"));
        let nested = |inner| Box::new(Self::on(inner, model, fitting));
        let tuples_extend = |graph, m| Self::tuples_extend(&combinations(&graph, size(m))).0;
        let dual = dual_graph(model, fitting);
        Self(match level.split_once(':').unwrap_or((level, "")) {
            ("fc", "") => Condition::ForwardChecking(fitting.to_vec()),
            ("gac", "") => Condition::ValuesExtend(combinations(&dual, 1)),
            ("r1", m) => Condition::ValuesExtend(combinations(&dual, size(m))),
            ("rstar", m) => tuples_extend(dual, m),
            ("wrstar", m) => tuples_extend(minimal_dual_graph(model, dual), m),
            ("rnic", "") => Condition::TuplesExtend(model.constraint_ids().zip(dual).collect()),
            ("cluster", "") => Self::tuples_extend(&inside_clusters(model, fitting)).0,
            ("cluster", "projected") => {
                Condition::ProjectionsExtend(fitting.to_vec(), clusters(model, fitting))
            }
            ("maxrpwc", "") => Condition::MaxRpwc(dual),
            ("sac", "") => Condition::Singleton(nested("gac")),
            ("singleton", inner) => Condition::Singleton(nested(inner)),
            ("poac", "") => Condition::Poac(nested("gac")),
            _ => panic!("testkit has no definition of {level}: add one to closure.rs"),
        })
    }

    /// The largest state within `state` where the level holds, or `None` for a wipe-out.
    pub fn closure<'m>(&self, mut state: State<'m>) -> Option<State<'m>> {
        while !state.is_wiped_out() {
            let before = state.size();
            state = self.sweep(state)?;
            if state.size() == before {
                return Some(state);
            }
        }
        None
    }

    /// Looks at every value or tuple once.
    fn sweep<'m>(&self, mut state: State<'m>) -> Option<State<'m>> {
        let model = state.model;
        match &self.0 {
            Condition::ForwardChecking(fitting) => {
                for id in model.constraint_ids() {
                    if state.unfixed(id).len() <= 1 || !fitting.contains(&id) {
                        extend_values(&mut state, &[id]);
                    }
                }
            }
            Condition::ValuesExtend(combinations) => {
                combinations.iter().for_each(|members| extend_values(&mut state, members));
            }
            Condition::TuplesExtend(demands) => {
                model.constraint_ids().for_each(|id| extend_values(&mut state, &[id]));
                for (id, members) in demands {
                    let scope = state.scope(*id);
                    keep_tuples(&mut state, *id, |now, tuple| now.extends(scope, tuple, members));
                }
            }
            Condition::ProjectionsExtend(ids, clusters) => {
                model.constraint_ids().for_each(|id| extend_values(&mut state, &[id]));
                clusters.iter().for_each(|cluster| extend_projections(&mut state, cluster, ids));
            }
            Condition::MaxRpwc(graph) => {
                for (id, neighbours) in model.constraint_ids().zip(graph) {
                    // The tuples with no partner are set aside in a copy, never deleted.
                    let (scope, mut partnered) = (state.scope(id), state.clone());
                    keep_tuples(&mut partnered, id, |now, tuple| {
                        neighbours.iter().all(|&other| now.extends(scope, tuple, &[other]))
                    });
                    for &var in scope {
                        keep_values(&mut state, var, |_, v| partnered.extends(&[var], &[v], &[id]));
                    }
                }
            }
            Condition::Singleton(level) => {
                state = level.closure(state)?;
                for var in model.var_ids() {
                    keep_values(&mut state, var, |now, value| {
                        level.closure(now.with(var, value)).is_some()
                    });
                }
            }
            Condition::Poac(gac) => {
                for var in model.var_ids() {
                    let values = state.values(var).iter();
                    let probes: Vec<_> =
                        values.filter_map(|&value| gac.closure(state.with(var, value))).collect();
                    for other in model.var_ids() {
                        keep_values(&mut state, other, |_, value| {
                            probes.iter().any(|probe| probe.values(other).contains(&value))
                        });
                    }
                }
            }
        }
        Some(state)
    }
}

/// The constraints of `L@N`: tables of allowed tuples with no star, and any with at most `n` tuples.
pub fn fitting(model: &Model, n: usize) -> Vec<ConstraintId> {
    let state = State::new(model);
    let is_plain = |id| match &model.constraint(id).rule {
        Rule::Table(table) => {
            table.polarity() == Polarity::Allowed && !table.cells().contains(&STAR)
        }
        _ => false,
    };
    model.constraint_ids().filter(|&id| is_plain(id) || state.tuples(id).len() <= n).collect()
}

/// Deletes the values that are in no joint solution of `members`.
fn extend_values(state: &mut State, members: &[ConstraintId]) {
    let vars: BTreeSet<VarId> = members.iter().flat_map(|&id| state.scope(id)).copied().collect();
    for var in vars {
        keep_values(state, var, |now, value| now.extends(&[var], &[value], members));
    }
}

fn keep_values(state: &mut State, var: VarId, keep: impl Fn(&State, Value) -> bool) {
    let lost: Vec<_> = state.values(var).iter().copied().filter(|&v| !keep(state, v)).collect();
    state.retain_values(var, |value| !lost.contains(&value));
}

fn keep_tuples(state: &mut State, id: ConstraintId, keep: impl Fn(&State, &[Value]) -> bool) {
    let lost: BTreeSet<_> = state.tuples(id).iter().filter(|t| !keep(state, t)).cloned().collect();
    state.retain_tuples(id, |tuple| !lost.contains(tuple));
}
