//! Search along a decomposition, counting without listing, and the choices of `auto` and `fast`.

use relsieve_model::{Constraint, Expr, Model, Op, Polarity, Relation, Value, VarId};
use relsieve_solver::{
    Answer, BigUint, Choice, Config, Error, Level, Search, Solver, Status, When,
};
use relsieve_testkit::{Definition, Random, State, solutions};

use crate::harness::*;

/// Small constraints, most of them on variables that are declared close together.
fn narrow_network(seed: u64) -> Model {
    let (mut random, mut model) = (Random::new(seed), Model::new());
    let count = random.count(9..=14);
    let vars = Vec::from_iter((0..count).map(|at| {
        let last = random.pick(&[1, 1, 2]);
        model.variable(format!("x{at}"), 0..=last)
    }));
    for _ in 0..random.count(count / 2..=count + 6) {
        let start = random.count(0..=count - 4);
        let near = if random.chance(12) { &vars[..] } else { &vars[start..start + 4] };
        let arity = random.count(2..=3);
        let scope = random.sample(near.iter().copied(), arity);
        let constraint = match random.count(0..=5) {
            0 => Constraint::predicate(scope, Expr::apply(Op::Le, [Expr::Arg(0), Expr::Arg(1)])),
            1 => Constraint::all_different(scope[..2].to_vec()),
            2 | 3 => parity(scope, random.value(0..=1)),
            _ => {
                let cells = (0..arity * random.count(1..=3)).map(|_| random.value(0..=1)).collect();
                Constraint::table(scope, Relation::new(Polarity::Forbidden, arity, cells))
            }
        };
        model.post(constraint).unwrap();
    }
    model
}

/// The values, which are below 3, add up to an even or an odd number.
fn parity(scope: Vec<VarId>, remainder: Value) -> Constraint {
    let arity = scope.len() as u32;
    let row = |number: Value| Vec::from_iter((0..arity).map(|at| number / Value::pow(3, at) % 3));
    let rows = (0..Value::pow(3, arity)).map(row);
    let cells = rows.filter(|row| row.iter().sum::<Value>() % 2 == remainder).flatten().collect();
    Constraint::table(scope, Relation::new(Polarity::Allowed, arity as usize, cells))
}

/// Adds a parity constraint on each vertex of a prism, whose edges are the variables. Just one is
/// odd, and each edge is in two, so there is no solution.
fn add_odd_prism(model: &mut Model, sides: usize) {
    let mut ring =
        |name| Vec::from_iter((0..sides).map(|at| model.variable(format!("{name}{at}"), 0..2)));
    let [top, bottom, posts] = ["t", "b", "p"].map(&mut ring);
    for (edges, odd) in [(top, 0), (bottom, sides)] {
        for at in 0..sides {
            let scope = vec![edges[at], edges[(at + 1) % sides], posts[at]];
            model.post(parity(scope, Value::from(at == odd))).unwrap();
        }
    }
}

/// Three colours for a path, of which there are 3 x 2^(n - 1).
fn coloured_path(length: usize) -> (Model, BigUint) {
    let mut model = Model::new();
    let vars = Vec::from_iter((0..length).map(|at| model.variable(format!("x{at}"), 0..3)));
    for pair in vars.windows(2) {
        model.post(Constraint::all_different(pair.to_vec())).unwrap();
    }
    (model, BigUint::from(3u8) << (length - 1))
}

fn counts_and_lists(model: &Model, config: &Config, expected: &[Vec<Value>]) -> Check {
    let mut solver = ok(Solver::new(model, config))?;
    let counted = match solver.solve(None) {
        Err(Error::Refused(_)) if config.memory_budget < Config::MEMORY_BUDGET => return Ok(()),
        counted => ok(counted)?,
    };
    same("the count", counted.count, Some(expected.len().into()))?;
    same("whether there is a solution", counted.solution.is_some(), !expected.is_empty())?;
    let (mut found, _) = enumerate(&mut solver, None)?;
    found.sort();
    same("the solutions", &found[..], expected)
}

#[test]
fn counts_are_those_of_brute_force_at_any_level_and_budget() {
    let levels = Vec::from_iter(levels().into_iter().filter(|l| !probes(l)).chain([level("sac")]));
    for seed in 0..seeds(400) {
        on_network(&format!("narrow network {seed}"), &narrow_network(seed), |model| {
            let (expected, mut random) = (solutions(model), Random::new(seed));
            [Level::auto(), Level::gac(), random.pick(&levels)].into_iter().try_for_each(|level| {
                let whens = [When::Depth(random.count(0..=4)), When::Peaks];
                let may_pause = level.implies(&Level::gac()) && random.chance(40);
                let config = Config {
                    when: if may_pause { random.pick(&whens) } else { When::Always },
                    preprocess: random.chance(20).then(|| random.pick(&levels)),
                    memory_budget: random.pick(&[0, 3000, 12_000, 60_000, 1 << 30, 1 << 30]),
                    tuning: random_tuning(&mut random),
                    ..Config::new(level, random.pick(&[Search::Btd, Search::Fast]))
                };
                within(format!("{config:?}"), || counts_and_lists(model, &config, &expected))
            })
        });
    }
}

#[test]
fn a_count_past_64_bits_is_exact_and_does_not_pass_for_a_small_one() {
    let (model, count) = coloured_path(300);
    // The small budget holds a few dozen records.
    for memory_budget in [Config::MEMORY_BUDGET, 30_000] {
        for search in [Search::Fast, Search::Btd] {
            let config = Config { memory_budget, ..Config::new(Level::auto(), search) };
            let outcome = Solver::new(&model, &config).unwrap().solve(None).unwrap();
            assert_eq!(outcome.count.as_ref(), Some(&count));
            assert_eq!((outcome.solutions, outcome.complete), (u64::MAX, false));
            assert_eq!(outcome.answer(), Answer::Sat);
        }
    }
}

#[test]
fn a_count_that_is_cut_short_is_a_lower_bound() {
    for seed in 0..30 {
        let model = narrow_network(seed);
        let count = solutions(&model).len() as u64;
        for effort in (0..40).map(|step| 4000 + 700 * step) {
            let config =
                Config { max_effort: Some(effort), ..Config::new(Level::gac(), Search::Btd) };
            let outcome = Solver::new(&model, &config).unwrap().solve(None).unwrap();
            assert!(outcome.solutions <= count, "seed {seed}, effort {effort}");
            assert!(!outcome.complete || outcome.solutions == count, "seed {seed}");
        }
    }
}

#[test]
fn a_long_chain_takes_no_call_stack() {
    let (model, count) = coloured_path(20_000);
    let outcome = Solver::new(&model, &Config::default()).unwrap().solve(None).unwrap();
    assert_eq!(outcome.count, Some(count));
}

#[test]
fn fast_refutes_a_narrow_part_of_a_wide_network() {
    for width in [0, 80] {
        let mut model = Model::new();
        let wide = Vec::from_iter((0..width).map(|at| model.variable(format!("w{at}"), 0..200)));
        model.post(Constraint::all_different(wide)).unwrap();
        add_odd_prism(&mut model, 100);
        let config = Config { max_failures: Some(100_000), ..Config::default() };
        let outcome = Solver::new(&model, &config).unwrap().solve(Some(1)).unwrap();
        assert_eq!(outcome.answer(), Answer::Unsat, "beside {width} variables");
        assert!(
            outcome.choices.iter().any(|choice| matches!(choice, Choice::Decomposition { .. }))
        );
    }
}

#[test]
fn minimal_keeps_just_what_is_in_a_solution_of_a_narrow_network() {
    for seed in 0..seeds(100) {
        on_network(&format!("narrow network {seed}"), &narrow_network(seed), |model| {
            let closure = Definition::new("minimal", model).closure(State::new(model));
            let mut config = Config::new(level("minimal"), Search::Lex);
            config.tuning.effort_before_structure = 0;
            reaches(model, &mut ok(Solver::new(model, &config))?, closure.as_ref())
        });
    }
}

#[test]
fn minimal_refutes_a_long_parity_network() {
    let mut model = Model::new();
    add_odd_prism(&mut model, 100);
    let config = Config { max_effort: Some(1 << 26), ..Config::new(level("minimal"), Search::Lex) };
    assert_eq!(Solver::new(&model, &config).unwrap().propagate(), Ok(Status::Wipeout));
}

#[test]
fn a_short_search_chooses_nothing_but_gac() {
    let outcome = Solver::new(&narrow_network(1), &Config::default()).unwrap().solve(Some(1));
    assert_eq!(outcome.unwrap().choices, [Choice::Level { name: "gac", after_failures: 0 }]);
}

#[test]
fn auto_takes_up_pairwise_consistency_where_it_repays() {
    // Two tables on the same wide scope, one even and one odd, behind many free variables.
    let mut model = Model::new();
    let vars = Vec::from_iter((0..36).map(|at| model.variable(format!("x{at}"), 0..2)));
    for remainder in [0, 1] {
        model.post(parity(vars[30..].to_vec(), remainder)).unwrap();
    }
    let config = Config { max_failures: Some(100_000), ..Config::new(Level::auto(), Search::Lex) };
    let outcome = Solver::new(&model, &config).unwrap().solve(Some(1)).unwrap();
    assert_eq!(outcome.answer(), Answer::Unsat);
    assert!(matches!(outcome.choices[1], Choice::Level { name: "rstar:2", .. }));
}

#[test]
fn changes_of_level_keep_the_first_solution_of_each_plain_search() {
    for seed in 0..seeds(150) {
        on_network(&format!("narrow network {seed}"), &narrow_network(seed), |model| {
            let (expected, mut random) = (solutions(model), Random::new(seed));
            let mut tuning = random_tuning(&mut random);
            (tuning.effort_before_structure, tuning.leaves_before_rebuild) = (0, 0);
            ["lex", "lex+d-way", "dom-wdeg"].into_iter().try_for_each(|search| {
                let config =
                    Config { tuning, ..Config::new(Level::auto(), search.parse().unwrap()) };
                let (mut found, _) = enumerate(&mut ok(Solver::new(model, &config))?, None)?;
                if search == "dom-wdeg" {
                    found.sort();
                }
                same(search, &found, &expected)
            })
        });
    }
}
