//! Each level as its definition: delete what breaks it, until nothing does.

use std::collections::BTreeSet;

use relsieve_model::{ConstraintId, Model, Polarity, Rule, STAR, Value, VarId};

use crate::State;
use crate::added::Extended;
use crate::clusters::{clusters, extend_projections, inside_clusters};
use crate::combinations::{Graph, combinations, dual_graph, minimal_dual_graph};
use crate::links::{Binaries, neighbourhood, variables};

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
    /// A value's only tuple in a constraint has a partner in every neighbour.
    Rpwc(Graph),
    /// `rpc` if it is restricted, and else `maxrpc`.
    Triangles { binaries: Binaries, restricted: bool },
    /// Assigning any value and enforcing `gac` on its variable's neighbourhood wipes nothing out.
    Nsac(Members),
    /// Every value extends to a solution of its variable's neighbourhood.
    Nic(Members),
    /// `sac` holds, and each value of a tuple of these constraints survives the other's probe.
    Cdc(Binaries, Box<Definition>),
    /// Something holds once tables are added.
    Added(Box<Extended>),
    /// Every value is in a solution, and so is every live tuple of these constraints.
    Minimal(Members),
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
    pub(crate) fn on(level: &str, model: &Model, fitting: &[ConstraintId]) -> Self {
        let size = |m: &str| m.parse().unwrap_or_else(|_| panic!("{level} has a bad size"));
        let nested = |inner| Box::new(Self::on(inner, model, fitting));
        let tuples_extend = |graph, m| Self::tuples_extend(&combinations(&graph, size(m))).0;
        let added = |sizes| Condition::Added(Box::new(Extended::new(level, sizes, model, fitting)));
        let binaries = Binaries::among(model, fitting);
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
            ("wrnic", "") => {
                let graph = minimal_dual_graph(model, dual);
                Condition::TuplesExtend(model.constraint_ids().zip(graph).collect())
            }
            ("rpwc", "") => Condition::Rpwc(dual),
            ("rpc" | "maxrpc", "") => Condition::Triangles { binaries, restricted: level == "rpc" },
            ("nsac", "") => Condition::Nsac(fitting.to_vec()),
            ("nic", "") => Condition::Nic(fitting.to_vec()),
            ("cdc", "") => Condition::Cdc(binaries, nested("gac")),
            ("pc" | "dc", "") => added((2, None)),
            (name, m) if let Some(Ok(i)) = name.strip_prefix('r').map(str::parse) => {
                added((i, Some(size(m))))
            }
            ("minimal", "") => Condition::Minimal(fitting.to_vec()),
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

    /// For a level that adds tables, the pairs of values that they allow in the closure of `state`.
    pub fn pairs(&self, state: &State) -> Option<u64> {
        let Condition::Added(extended) = &self.0 else { return None };
        extended.pairs(state)
    }

    /// Looks at every value or tuple once.
    fn sweep<'m>(&self, mut state: State<'m>) -> Option<State<'m>> {
        let model = state.model;
        let all = Vec::from_iter(model.constraint_ids());
        let gac = |state: &mut State| all.iter().for_each(|&id| extend_values(state, &[id]));
        match &self.0 {
            Condition::Added(extended) => state = extended.close(state)?,
            Condition::Triangles { binaries, restricted } => {
                gac(&mut state);
                binaries.restrict_paths(&mut state, *restricted);
            }
            Condition::Rpwc(graph) => {
                for (id, neighbours) in model.constraint_ids().zip(graph) {
                    let scope = state.scope(id);
                    for (position, &var) in scope.iter().enumerate() {
                        keep_values(&mut state, var, |now, value| {
                            let holding =
                                now.tuples(id).iter().filter(|tuple| tuple[position] == value);
                            match holding.collect::<Vec<_>>()[..] {
                                [] => false,
                                [only] => neighbours
                                    .iter()
                                    .all(|&other| now.extends(scope, only, &[other])),
                                _ => true,
                            }
                        });
                    }
                }
            }
            Condition::Nsac(fitting) => {
                gac(&mut state);
                for var in model.var_ids() {
                    let each_alone =
                        neighbourhood(model, fitting, var).into_iter().map(|id| vec![id]);
                    let gac = Self(Condition::ValuesExtend(each_alone.collect()));
                    keep_values(&mut state, var, |now, value| {
                        gac.closure(now.with(var, value)).is_some()
                    });
                }
            }
            Condition::Nic(fitting) => {
                gac(&mut state);
                for var in model.var_ids() {
                    let members = neighbourhood(model, fitting, var);
                    keep_values(&mut state, var, |now, value| {
                        now.extends(&[var], &[value], &members)
                    });
                }
            }
            Condition::Cdc(binaries, gac) => {
                for var in model.var_ids() {
                    for value in state.values(var).to_vec() {
                        let Some(probe) = gac.closure(state.with(var, value)) else {
                            state.retain_values(var, |other| other != value);
                            continue;
                        };
                        for id in binaries.ids().filter(|&id| variables(model, id).contains(&var)) {
                            let scope = state.scope(id);
                            state.retain_tuples(id, |tuple| {
                                let mut cells = scope.iter().zip(tuple);
                                !cells.clone().any(|cell| cell == (&var, &value))
                                    || cells
                                        .all(|(&other, value)| probe.values(other).contains(value))
                            });
                        }
                    }
                }
            }
            Condition::Minimal(fitting) => {
                // This deletes nothing that is in a solution, and keeps the tests quick.
                gac(&mut state);
                extend_values(&mut state, &all);
                for &id in fitting {
                    let scope = state.scope(id);
                    keep_tuples(&mut state, id, |now, tuple| now.extends(scope, tuple, &all));
                }
            }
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
pub(crate) fn extend_values(state: &mut State, members: &[ConstraintId]) {
    let vars: BTreeSet<VarId> = members.iter().flat_map(|&id| state.scope(id)).copied().collect();
    for var in vars {
        keep_values(state, var, |now, value| now.extends(&[var], &[value], members));
    }
}

pub(crate) fn keep_values(state: &mut State, var: VarId, keep: impl Fn(&State, Value) -> bool) {
    let lost: Vec<_> = state.values(var).iter().copied().filter(|&v| !keep(state, v)).collect();
    state.retain_values(var, |value| !lost.contains(&value));
}

pub(crate) fn keep_tuples(
    state: &mut State,
    id: ConstraintId,
    keep: impl Fn(&State, &[Value]) -> bool,
) {
    let lost: BTreeSet<_> = state.tuples(id).iter().filter(|t| !keep(state, t)).cloned().collect();
    state.retain_tuples(id, |tuple| !lost.contains(tuple));
}
