//! Every algorithm of every level gives the closure and the search tree of the definition.

use relsieve_model::{ConstraintId, Model};
use relsieve_solver::{Assumption, Config, Level, Search, Solver};
use relsieve_testkit::{Definition, Order, Random, State, Tree, three_tables};

use crate::harness::*;

/// Trees are compared up to this solution.
pub const SOLUTIONS: usize = 12;

fn definition(level: &Level, model: &Model) -> Definition {
    Definition::new(&level.to_string(), model)
}

/// Runs `check` for every level, on fewer networks where the level probes.
fn on_levels(seeds: u64, check: impl Fn(&Model, u64, &Level) -> Check) {
    for (probing, seeds) in [(false, seeds), (true, seeds.div_ceil(4))] {
        let levels: Vec<_> = levels().into_iter().filter(|l| probes(l) == probing).collect();
        on_networks(seeds, |model, seed| levels.iter().try_for_each(|l| check(model, seed, l)));
    }
}

pub fn grows(solver: &mut Solver, tree: &Tree) -> Check {
    let (solutions, outcome) = enumerate(solver, Some(SOLUTIONS as u64))?;
    same("the solutions", &solutions, &tree.solutions)?;
    same("the failures", outcome.failures, tree.failures)?;
    ensure(outcome.complete || solutions.len() == SOLUTIONS, || "the search is cut short".into())
}

fn has_tree(model: &Model, level: &Level, search: Search, order: Order) -> Check {
    let tree = Tree::search(State::new(model), &definition(level, model), order, SOLUTIONS);
    on_algorithms(level, search, |config| grows(&mut ok(Solver::new(model, config))?, &tree))
}

#[test]
fn closure_at_the_root() {
    on_levels(16, |model, _, level| {
        let closure = definition(level, model).closure(State::new(model));
        on_algorithms(level, Search::Lex, |config| {
            reaches(model, &mut ok(Solver::new(model, config))?, closure.as_ref())
        })
    });
}

#[test]
fn lex_tree() {
    on_levels(8, |model, _, level| has_tree(model, level, Search::Lex, Order::Lex));
}

#[test]
fn dom_and_dom_ddeg_trees() {
    on_networks(4, |model, _| {
        ["fc", "gac", "r1:2", "rstar:2"].map(level).iter().try_for_each(|level| {
            has_tree(model, level, Search::Dom, Order::Dom)?;
            has_tree(model, level, Search::DomDdeg, Order::DomDdeg)
        })
    });
}

/// Up to four assumptions, a few of which name a value outside the domain, and their state.
fn random_assumptions<'m>(
    model: &Model,
    random: &mut Random,
    mut state: State<'m>,
) -> (Vec<Assumption>, State<'m>) {
    let vars: Vec<_> = model.var_ids().collect();
    let assumptions = (0..random.count(0..=4)).map(|_| {
        let var = random.pick(&vars);
        let value = if random.chance(5) { 999 } else { random.pick(model.domain(var).values()) };
        let is = random.chance(35);
        state.retain_values(var, |other| (other == value) == is);
        if is { Assumption::Is(var, value) } else { Assumption::IsNot(var, value) }
    });
    (assumptions.collect(), state)
}

#[test]
fn one_solver_through_random_assumptions() {
    on_levels(4, |model, seed, level| {
        let (definition, root) = (definition(level, model), State::new(model));
        let mut random = Random::new(seed);
        let rounds = [true, false, true, false].map(|searches| {
            let (assumptions, state) = random_assumptions(model, &mut random, root.clone());
            let tree =
                searches.then(|| Tree::search(state.clone(), &definition, Order::Lex, SOLUTIONS));
            (assumptions, tree, definition.closure(state))
        });
        on_algorithms(level, Search::Lex, |config| {
            let mut solver = ok(Solver::new(model, config))?;
            rounds.iter().enumerate().try_for_each(|(round, (assumptions, tree, closure))| {
                within(format!("round {round}, assuming {assumptions:?}"), || {
                    solver.assume(assumptions);
                    tree.iter().try_for_each(|tree| grows(&mut solver, tree))?;
                    reaches(model, &mut solver, closure.as_ref())
                })
            })
        })
    });
}

#[test]
fn valid_tuples_are_those_inside_the_domains() {
    on_networks(8, |model, _| {
        ["fc", "gac", "rstar:2"].map(level).into_iter().try_for_each(|level| {
            let mut valid = State::new(model);
            let Some(closure) = definition(&level, model).closure(valid.clone()) else {
                return Ok(());
            };
            for var in model.var_ids() {
                valid.retain_values(var, |value| closure.values(var).contains(&value));
            }
            let mut solver = ok(Solver::new(model, &Config::new(level.clone(), Search::Lex)))?;
            ok(solver.propagate())?;
            model.constraint_ids().try_for_each(|id| {
                let what = format!("level {level}: the valid tuples of c{}", id.0);
                same(&what, solver.valid_tuple_count(id), Some(valid.tuples(id).len() as u64))
            })
        })
    });
}

#[test]
fn the_three_table_example_as_published() {
    let model = three_tables();
    for (names, fixed, counts) in [
        (&["gac", "r1:2"][..], "......1", [4, 4, 4]),
        (&["rstar:2", "R(*,2)C"], "....1.1", [3, 2, 3]),
        (&["r1:3", "R(1,3)C", "rstar:3", "r1:9", "rstar:9"], "0...1.1", [2, 2, 2]),
    ] {
        for name in names {
            let mut solver = Solver::new(&model, &Config::new(level(name), Search::Lex)).unwrap();
            solver.propagate().unwrap();
            let spell = |values: &Vec<_>| match values[..] {
                [value] => format!("{value}"),
                _ => ".".to_owned(),
            };
            let found: String = domains(&model, &solver).iter().map(spell).collect();
            assert_eq!(found, fixed, "{name}");
            let tuples = [0, 1, 2].map(|id| solver.tuple_count(ConstraintId(id)).unwrap());
            assert_eq!(tuples, counts, "{name}");
            assert_eq!(solver.tuples(ConstraintId(0), 1), None, "{name}: past the limit");
            let (solutions, _) = enumerate(&mut solver, None).unwrap();
            assert_eq!(solutions, [[0, 0, 0, 1, 1, 1, 1], [0, 1, 1, 0, 1, 0, 1]], "{name}");
        }
    }
}

#[test]
fn models_with_nothing_in_them() {
    let (mut free, mut empty) = (Model::new(), three_tables());
    free.variable("x", [-7, 0, 9]);
    empty.variable("nothing", []);
    for (name, model) in [("no variable", Model::new()), ("free", free), ("empty domain", empty)] {
        on_network(name, &model, |model| {
            levels().iter().try_for_each(|level| has_tree(model, level, Search::Lex, Order::Lex))
        });
    }
}
