//! A level that runs at some nodes only, with `gac` elsewhere.

use relsieve_model::Value;
use relsieve_solver::{Config, Error, Level, Search, Solver, When};
use relsieve_testkit::{Definition, Random, State, pigeonhole, three_tables};

use crate::closures::SOLUTIONS;
use crate::harness::*;

/// The `lex` tree, with the first definition down to a depth and the second below it.
struct Mixed<'d> {
    definitions: [&'d Definition; 2],
    deepest: usize,
    variables: Vec<relsieve_model::VarId>,
    solutions: Vec<Vec<Value>>,
    failures: u64,
}

impl Mixed<'_> {
    fn search(&mut self, state: State, depth: usize) {
        if self.solutions.len() == SOLUTIONS {
            return;
        }
        let definition = self.definitions[usize::from(depth > self.deepest)];
        let Some(mut state) = definition.closure(state) else { return self.failures += 1 };
        let Some(&var) = self.variables.iter().find(|&&var| state.values(var).len() > 1) else {
            return self.solutions.push(state.domains().concat());
        };
        let least = state.values(var)[0];
        self.search(state.with(var, least), depth + 1);
        state.retain_values(var, |value| value != least);
        self.search(state, depth);
    }
}

#[test]
fn depth_gives_the_tree_of_the_definitions() {
    let levels = Vec::from_iter(levels().into_iter().filter(|l| l.implies(&Level::gac())));
    on_networks(3, |model, seed| {
        let (gac, mut random) = (Definition::new("gac", model), Random::new(seed));
        levels.iter().filter(|level| seed == 0 || !probes(level)).try_for_each(|level| {
            let (strong, deepest) =
                (Definition::new(&level.to_string(), model), random.count(0..=1));
            let (definitions, variables) = ([&strong, &gac], model.var_ids().collect());
            let mut tree =
                Mixed { definitions, deepest, variables, solutions: vec![], failures: 0 };
            tree.search(State::new(model), 0);
            on_algorithms(level, Search::Lex, |config| {
                let config = Config { when: When::Depth(deepest), ..config.clone() };
                let (found, outcome) =
                    enumerate(&mut ok(Solver::new(model, &config))?, Some(SOLUTIONS as u64))?;
                same("the solutions", &found, &tree.solutions)?;
                same(&format!("the failures down to {deepest}"), outcome.failures, tree.failures)
            })
        })
    });
}

#[test]
fn peaks_lie_between_gac_and_the_level() {
    let model = pigeonhole(7);
    let run = |name, when| {
        let config = Config { when, ..Config::new(level(name), Search::Lex) };
        let outcome = Solver::new(&model, &config).unwrap().solve(None).unwrap();
        assert_eq!((outcome.solutions, outcome.complete), (0, true));
        (outcome.failures, outcome.work.probes)
    };
    let (gac, peaks, sac) =
        (run("gac", When::Always), run("sac", When::Peaks), run("sac", When::Always));
    assert!(gac.0 > peaks.0 && peaks.0 > sac.0, "failures: {gac:?}, {peaks:?}, {sac:?}");
    assert!(peaks.1 < sac.1, "probes: {peaks:?}, {sac:?}");
}

#[test]
fn a_level_below_gac_is_refused() {
    let config = Config { when: When::Peaks, ..Config::new(level("fc"), Search::Lex) };
    assert!(matches!(Solver::new(&three_tables(), &config), Err(Error::Refused(_))));
}

#[test]
fn names_read_back() {
    for when in [When::Always, When::Depth(0), When::Depth(12), When::Peaks] {
        assert_eq!(when.to_string().parse(), Ok(when));
    }
    assert_eq!(" Depth: 3".parse(), Ok(When::Depth(3)));
    for bad in ["", "depth", "depth:", "depth:-1", "depth:1:2", "peaks:1"] {
        assert!(bad.parse::<When>().is_err(), "{bad:?}");
    }
}
