//! What a user can add: levels, constraints, heuristics and observers.

use std::ops::ControlFlow;

use relsieve_model::{Constraint, ConstraintId, Model, Polarity, Relation, Rule, Value, VarId};
use relsieve_solver::{
    Config, Family, Heuristic, Level, NameError, Network, Node, Search, SearchEvent, Solver,
    filter_tuples, filter_values, register,
};
use relsieve_testkit::{Definition, Order, Random, State, Tree, pigeonhole, solutions};

use crate::closures::{SOLUTIONS, grows};
use crate::harness::*;

/// Sets of any size, connected or not.
fn random_sets(model: &Model, random: &mut Random) -> Vec<Vec<ConstraintId>> {
    let set = |_| {
        let size = random.count(0..=3);
        random.sample(model.constraint_ids(), size)
    };
    (0..5).map(set).collect()
}

#[test]
fn a_level_on_chosen_combinations_is_its_definition() {
    on_networks(8, |model, seed| {
        let sets = random_sets(model, &mut Random::new(seed));
        [true, false].into_iter().try_for_each(|deletes_tuples| {
            let definition = match deletes_tuples {
                true => Definition::tuples_extend(&sets),
                false => Definition::values_extend(&sets, model),
            };
            let chosen = sets.clone();
            let family = Family::new("chosen", "", move |network, _| match deletes_tuples {
                true => filter_tuples(network, &chosen),
                false => filter_values(network, &chosen),
            });
            let closure = definition.closure(State::new(model));
            let tree = Tree::search(State::new(model), &definition, Order::Lex, SOLUTIONS);
            on_algorithms(&Level::new(family, &[]), Search::Lex, |config| {
                let mut solver = ok(Solver::new(model, config))?;
                reaches(model, &mut solver, closure.as_ref())?;
                grows(&mut solver, &tree)
            })
        })
    });
}

/// The table of the values that some variables take in the solutions.
fn projection(model: &Model, random: &mut Random) -> Constraint {
    let scope = random.sample(model.var_ids(), 3);
    let cells = solutions(model)
        .into_iter()
        .flat_map(|s| Vec::from_iter(scope.iter().map(|v| s[v.index()])));
    let relation = Relation::new(Polarity::Allowed, scope.len(), cells.collect());
    Constraint::new(scope, Rule::Table(relation))
}

#[test]
fn an_added_constraint_joins_combinations_as_a_posted_one_would() {
    on_networks(6, |model, seed| {
        let mut random = Random::new(seed);
        if model.variables().len() < 3 {
            return Ok(());
        }
        let (added, mut larger) = (projection(model, &mut random), model.clone());
        let last = larger.post(added.clone()).map_err(|error| error.to_string())?;
        let mut sets = random_sets(model, &mut random);
        sets.iter_mut().for_each(|set| set.push(last));
        let tree = Tree::search(
            State::new(&larger),
            &Definition::tuples_extend(&sets),
            Order::Lex,
            SOLUTIONS,
        );
        let family = Family::new("adding", "", move |network: &mut Network, _: &[usize]| {
            network.add_constraint(added.clone(), &Vec::from_iter(network.constraint_ids()));
            filter_tuples(network, &sets)
        });
        let level = Level::new(family, &[]);
        on_algorithms(&level, Search::Lex, |config| {
            grows(&mut ok(Solver::new(model, config))?, &tree)
        })?;
        // Weights are kept for posted constraints only, so blame must reach those.
        let outcome =
            ok(ok(Solver::new(model, &Config::new(level, Search::DomWdeg)))?.solve(None))?;
        same("the count", outcome.solutions, solutions(model).len() as u64)
    });
}

/// Chooses at random, and often what it may not.
struct Careless(Random);

impl Heuristic for Careless {
    fn variable(&mut self, _: &mut Node) -> Option<VarId> {
        self.0.chance(80).then(|| VarId(self.0.count(0..=9) as u32))
    }

    fn value(&mut self, _: &Node, _: VarId) -> Value {
        self.0.value(-2..=4)
    }
}

#[test]
fn no_heuristic_loses_a_solution() {
    on_networks(4, |model, seed| {
        [Search::Lex, Search::Fast].into_iter().try_for_each(|search| {
            on_algorithms(&level("rstar:2"), search, |config| {
                let (mut heuristic, mut found) = (Careless(Random::new(seed)), Vec::new());
                let mut solver = ok(Solver::new(model, config))?;
                let run = solver.search().heuristic(&mut heuristic).on_solution(|values| {
                    found.push(values.to_vec());
                    ControlFlow::Continue(())
                });
                ok(run.solve(None))?;
                found.sort();
                same("the solutions", found, solutions(model))
            })
        })
    });
}

#[test]
fn an_observer_sees_each_node_once() {
    on_networks(4, |model, _| {
        Search::ALL.into_iter().try_for_each(|search| {
            on_algorithms(&level("r1:2"), search, |config| {
                let ([mut decisions, mut failures, mut found, mut restarts], mut open) =
                    ([0; 4], 1);
                let mut solver = ok(Solver::new(model, config))?;
                let run = solver.search().observe(|event, node| {
                    assert_eq!(node.depth(), node.path().iter().filter(|b| b.is_decision).count());
                    match event {
                        SearchEvent::Branch(branch) => {
                            assert_eq!((open, node.path().last()), (0, Some(&branch)));
                            (decisions, open) = (decisions + u64::from(branch.is_decision), 1);
                        }
                        SearchEvent::Consistent => open -= 1,
                        SearchEvent::Failure(_) => (failures, open) = (failures + 1, open - 1),
                        SearchEvent::Solution => {
                            found += u64::from(node.unfixed().next().is_none())
                        }
                        SearchEvent::Restart => restarts += 1,
                    }
                    ControlFlow::Continue(())
                });
                let outcome = ok(run.solve(None))?;
                let counters =
                    [outcome.decisions, outcome.failures, outcome.solutions, outcome.restarts, 0];
                same("the events", [decisions, failures, found, restarts, open], counters)
            })
        })
    });
}

#[test]
fn an_observer_can_stop_the_search() {
    let model = pigeonhole(8);
    let mut solver = Solver::new(&model, &Config::new(Level::gac(), Search::Lex)).unwrap();
    let run = solver.search().observe(|_, node| match node.depth() {
        3 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let outcome = run.solve(None).unwrap();
    assert_eq!((outcome.decisions, outcome.complete), (3, false));
}

#[test]
fn a_long_search_says_that_it_was_rebuilt() {
    let model = pigeonhole(8);
    let outcome =
        Solver::new(&model, &Config::new(level("r1:3"), Search::Lex)).unwrap().solve(None).unwrap();
    // One combination for each triangle of the nine pigeons, however often they are listed.
    assert_eq!(outcome.work.combinations, 9 * 8 * 7 / 6);
    assert!(outcome.work.rebuilds > 0);
}

#[test]
fn a_name_that_is_taken_or_unreadable_is_not_registered() {
    let family = |name| Family::new(name, "", |_, _| Ok(()));
    for name in ["gac", "sac", "auto", "r1:{k}"] {
        assert!(matches!(register(family(name)), Err(NameError::Taken(_))), "{name}");
    }
    for name in ["", "a,b", "Upper", "a@1", "singleton:x"] {
        assert!(matches!(register(family(name)), Err(NameError::Unfit(_))), "{name}");
    }
    let above_nothing = family("mine").implies(&["nonsense"]);
    assert!(matches!(register(above_nothing), Err(NameError::Unknown { .. })));
}
