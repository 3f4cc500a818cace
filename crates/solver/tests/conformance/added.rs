//! The levels that add tables. Their definitions are too slow for the networks of the other tests.

use relsieve_model::{Constraint, Model, Polarity, Relation, Value, VarId};
use relsieve_solver::{Config, Error, Level, Search, Solver, Status};
use relsieve_testkit::{
    Definition, Order, Random, State, Tree, pigeonhole, solutions, tiny_network,
};

use crate::closures::{SOLUTIONS, grows};
use crate::explanations::explains;
use crate::harness::*;

fn on_tiny_networks(seeds: u64, check: impl Fn(&Model, u64) -> Check) {
    for seed in 0..crate::harness::seeds(seeds) {
        on_network(&format!("tiny, seed {seed}"), &tiny_network(seed), |model| check(model, seed));
    }
}

fn is_its_definition(model: &Model, level: &Level, searches: bool) -> Check {
    let (definition, root) = (Definition::new(&level.to_string(), model), State::new(model));
    let (closure, pairs) = (definition.closure(root.clone()), definition.pairs(&root));
    let tree = searches.then(|| Tree::search(root, &definition, Order::Lex, SOLUTIONS));
    on_algorithms(level, Search::Lex, |config| {
        let mut solver = ok(Solver::new(model, config))?;
        tree.iter().try_for_each(|tree| grows(&mut solver, tree))?;
        reaches(model, &mut solver, closure.as_ref())?;
        pairs.map_or(Ok(()), |_| same("the pairs", solver.pairs(), pairs))
    })
}

#[test]
fn closures_pairs_and_trees_are_those_of_the_definitions() {
    on_tiny_networks(24, |model, seed| {
        let mut names = vec!["pc", "dc", "r2:1", "r2:2", "r3:1"];
        names.push(["singleton:pc", "r2:2@4", "dc@4", "pc@4", "r3:2", "r2:3"][seed as usize % 6]);
        names.into_iter().try_for_each(|name| is_its_definition(model, &level(name), seed % 5 == 0))
    });
}

#[test]
fn their_deletions_are_explained() {
    on_tiny_networks(20, |model, seed| {
        let name = ["pc", "dc", "r2:2", "r3:1", "dc@4"][seed as usize % 5];
        within(name, || explains(model, &level(name)))
    });
}

#[test]
fn their_claims_on_the_order_hold() {
    let levels = Level::samples(4);
    let claims = |a: &Level| Vec::from_iter(levels.iter().map(|b| a.implies(b)));
    let claims: Vec<_> = levels.iter().map(claims).collect();
    on_tiny_networks(60, |model, _| {
        let closures: Vec<_> = levels.iter().map(|level| closure(model, level)).collect();
        for (a, b) in (0..levels.len()).flat_map(|a| (0..levels.len()).map(move |b| (a, b))) {
            let holds = !claims[a][b] || lies_within(&closures[a].0, &closures[b].0);
            ensure(holds, || format!("{} is said to imply {}", levels[a], levels[b]))?;
        }
        Ok(())
    });
}

/// The domains, which are empty after a wipe-out, and the pairs.
pub fn closure(model: &Model, level: &Level) -> (Vec<Vec<Value>>, Option<u64>) {
    let mut solver = Solver::new(model, &Config::new(level.clone(), Search::Lex)).unwrap();
    match solver.propagate().unwrap() {
        Status::Consistent => (domains(model, &solver), solver.pairs()),
        _ => (vec![Vec::new(); model.variables().len()], None),
    }
}

/// Tables on random pairs of variables, each of which allows a share of its pairs.
fn binary_network(
    seed: u64,
    (variables, size): (usize, Value),
    tables: usize,
    percent: usize,
) -> Model {
    let (mut model, mut random) = (Model::new(), Random::new(seed));
    let vars: Vec<VarId> =
        (0..variables).map(|i| model.variable(format!("x{i}"), 0..size)).collect();
    for _ in 0..tables {
        let pairs = (0..size * size).filter(|_| random.chance(percent));
        let cells = pairs.flat_map(|pair| [pair / size, pair % size]).collect();
        let scope = random.sample(vars.iter().copied(), 2);
        model.post(Constraint::table(scope, Relation::new(Polarity::Allowed, 2, cells))).unwrap();
    }
    model
}

/// The closure that `pc`, `dc` and both algorithms of `r2:2` must agree on.
fn agree(model: &Model) -> (Vec<Vec<Value>>, Option<u64>) {
    let expected = closure(model, &level("pc"));
    assert_eq!(closure(model, &level("dc")), expected);
    assert_eq!(closure(model, &level("r2:2")), expected);
    let config =
        Config { algorithm: Some("search".into()), ..Config::new(level("r2:2"), Search::Lex) };
    let mut solver = Solver::new(model, &config).unwrap();
    let is_consistent = solver.propagate().unwrap() == Status::Consistent;
    assert_eq!(solver.pairs().filter(|_| is_consistent), expected.1);
    expected
}

#[test]
fn pc_dc_and_r2_2_agree_on_binary_networks() {
    let mut beyond_gac = 0;
    let narrow = (0..8).map(|seed| binary_network(seed, (50, 5), 70 + 3 * seed as usize, 62));
    for model in narrow.chain((0..2).map(|seed| binary_network(seed, (6, 70), 8, 6))) {
        let (domains, pairs) = agree(&model);
        beyond_gac += usize::from(pairs.is_some() && domains != closure(&model, &Level::gac()).0);
    }
    assert!(beyond_gac >= 2, "only {beyond_gac} networks are consistent and show more than gac");
}

#[test]
fn they_agree_where_variables_match_one_to_one() {
    let mut consistent = 0;
    for seed in 0..12 {
        let (mut model, mut random) = (binary_network(seed, (16, 5), 22, 70), Random::new(seed));
        for _ in 0..6 {
            let matches = (0..5).zip(random.sample(0..5, 5)).map(<[Value; 2]>::from);
            let scope = random.sample(model.var_ids(), 2);
            model.post(Constraint::table(scope, Relation::allowed(matches))).unwrap();
        }
        consistent += usize::from(agree(&model).1.is_some());
        is_its_definition(&model, &level("cdc"), false).unwrap();
    }
    assert!(consistent > 3, "only {consistent} networks are consistent");
}

#[test]
fn pc_and_dc_grow_one_tree() {
    let mut failures = 0;
    let random = (0..3).map(|seed| binary_network(seed, (24, 6), 165, 80));
    for model in random.chain([pigeonhole(5)]) {
        let outcome = |name| {
            let mut solver = Solver::new(&model, &Config::new(level(name), Search::Lex)).unwrap();
            let outcome = solver.solve(Some(20)).unwrap();
            (outcome.solution, outcome.decisions, outcome.failures)
        };
        let expected = outcome("pc");
        assert_eq!(outcome("dc"), expected);
        failures += expected.2;
    }
    assert!(failures > 3, "the trees must backtrack");
}

#[test]
fn added_tables_outlive_preprocessing() {
    on_tiny_networks(12, |model, seed| {
        let preprocess = Some(level(["pc", "dc", "r2:2", "r3:2"][seed as usize % 4]));
        let config = Config { preprocess, ..Config::new(Level::gac(), Search::DomWdeg) };
        let (mut found, _) = enumerate(&mut ok(Solver::new(model, &config))?, None)?;
        found.sort();
        same("the solutions", found, solutions(model))
    });
    let mut model = Model::new();
    let [x, y, z] = ["x", "y", "z"].map(|name| model.variable(name, 0..=1));
    for scope in [[x, y], [y, z]] {
        model.post(Constraint::table(scope, Relation::allowed([[0, 0], [1, 1]]))).unwrap();
    }
    let config =
        Config { preprocess: Some(level("pc")), ..Config::new(level("r2:1"), Search::Lex) };
    let mut solver = Solver::new(&model, &config).unwrap();
    solver.propagate().unwrap();
    // Alone, `r2:1` would allow all four pairs of x and z.
    assert_eq!(solver.pairs(), Some(6));
}

#[test]
fn added_tables_take_memory_only_once_they_lose_a_pair() {
    let chain = |relation: std::sync::Arc<Relation>| {
        let mut model = Model::new();
        let vars: Vec<_> = (0..600).map(|i| model.variable(format!("x{i}"), 0..3)).collect();
        for pair in vars.windows(2) {
            model.post(Constraint::table(pair.to_vec(), relation.clone())).unwrap();
        }
        model
    };
    let same_value = [[0, 0], [1, 1], [2, 2]];
    for name in ["pc", "r2:2", "dc"] {
        let config = Config { memory_budget: 2 << 20, ..Config::new(level(name), Search::Lex) };
        let propagate = |model| Solver::new(&model, &config).unwrap().propagate();
        assert_eq!(propagate(chain(Relation::forbidden(same_value))), Ok(Status::Consistent));
        let refusal = propagate(chain(Relation::allowed(same_value)));
        assert!(
            matches!(&refusal, Err(Error::Refused(why)) if why.contains("adds")),
            "{refusal:?}"
        );
    }
}
