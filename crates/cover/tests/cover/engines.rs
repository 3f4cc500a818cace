//! Every engine and the model against brute force and known counts.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_cover::{Clue, Engine, Entry, Limits, Outcome, Problem, Solver};

use crate::ENGINES;

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

fn random_problem(random: &mut ChaCha8Rng, options: usize) -> Problem {
    let (primary, secondary) = (random.random_range(0..7), random.random_range(0..4));
    let mut problem = Problem::new(names("p", primary), names("s", secondary));
    let colours = [None, Some(problem.add_colour("a")), Some(problem.add_colour("b"))];
    for _ in 0..options {
        let entry = |item: usize| {
            let colour = colours[random.random_range(0..if item < primary { 1 } else { 3 })];
            random.random_bool(0.4).then_some(Entry { item: item as u32, colour })
        };
        let entries: Vec<_> = (0..primary + secondary).filter_map(entry).collect();
        problem.add_option(&entries).unwrap();
    }
    problem
}

/// Every solution, straight from the definition, in lexicographic order.
fn brute_force(problem: &Problem, chosen: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let is_primary = |entry: &&Entry| (entry.item as usize) < problem.primary_count();
    let entries: Vec<_> =
        chosen.iter().flat_map(|&option| problem.option(option)).copied().collect();
    if entries.iter().filter(is_primary).count() == problem.primary_count() {
        found.push(chosen.clone());
    }
    for option in chosen.last().map_or(0, |last| last + 1)..problem.option_count() {
        let agree = |a: &Entry, b: &Entry| a.item != b.item || (a.colour.is_some() && a == b);
        let own = problem.option(option);
        let fits = own.iter().all(|a| entries.iter().all(|b| agree(a, b)));
        if fits && own.iter().any(|entry| is_primary(&entry)) {
            chosen.push(option);
            brute_force(problem, chosen, found);
            chosen.pop();
        }
    }
}

fn solutions_of(problem: &Problem) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    brute_force(problem, &mut Vec::new(), &mut found);
    found
}

fn enumerate(solver: &mut Solver, clues: &[Clue]) -> (Outcome, Vec<Vec<usize>>) {
    let mut found = Vec::new();
    let outcome = solver.solve_with(clues.to_vec(), Limits::default(), |options| {
        found.push(options.to_vec());
        found.last_mut().unwrap().sort_unstable();
        ControlFlow::Continue(())
    });
    (outcome, found)
}

fn queens(n: usize) -> Problem {
    let mut problem = Problem::new(names("line", 2 * n), names("diagonal", 4 * n));
    for (r, c) in (0..n * n).map(|cell| (cell / n, cell % n)) {
        problem.add_option(&[r, n + c, 2 * n + r + c, 5 * n + r - c].map(Entry::plain)).unwrap();
    }
    problem
}

/// The sizes reach both bitset layouts, several words, and both SAT encodings of an item.
#[test]
fn engines_find_every_solution_under_clues_and_walk_one_tree() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for options in [0, 1, 8, 16, 30, 63, 64, 65, 90].repeat(25) {
        let problem = random_problem(&mut random, options);
        let all = solutions_of(&problem);
        let engines = &ENGINES[..if all.len() > 500 { 2 } else { 3 }];
        let mut solvers: Vec<_> = engines.iter().map(|&e| Solver::new(&problem, e)).collect();
        for count in [0, 1, 2, 5].map(|count| count.min(options)) {
            let clue = |_| (random.random_range(0..options), random.random_bool(0.3));
            let clues: Vec<_> = (0..count).map(clue).collect();
            let mut expected = all.clone();
            expected.retain(|found| clues.iter().all(|(o, wanted)| found.contains(o) == *wanted));
            let runs: Vec<_> = solvers.iter_mut().map(|solver| enumerate(solver, &clues)).collect();
            assert_eq!(runs[0], runs[1], "{problem}{clues:?}");
            for (outcome, mut found) in runs {
                assert_eq!(outcome.solution.as_ref(), found.first());
                assert!(outcome.complete && outcome.solutions == found.len() as u64);
                found.sort();
                assert_eq!(found, expected, "{problem}{clues:?}");
            }
            // A search that stops early must leave nothing behind for the next.
            for solver in &mut solvers {
                assert_eq!(
                    solver.solve([], Limits::solutions(2)).solutions,
                    all.len().min(2) as u64
                );
            }
        }
    }
}

#[test]
fn bitsets_walk_the_tree_of_links_when_the_items_are_many() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for items in [17, 128, 129, 200] {
        let mut problem = Problem::new(names("p", items), Vec::new());
        for option in 0..8 * items {
            let gaps = [0, random.random_range(1..6), random.random_range(6..12)];
            problem.add_option(&gaps.map(|gap| Entry::plain((option + gap) % items))).unwrap();
        }
        let limits = Limits { failures: Some(2000), ..Limits::solutions(100) };
        let solve = |engine| Solver::new(&problem, engine).solve([(5, false)], limits);
        assert_eq!(solve(Engine::Bitsets), solve(Engine::Links));
    }
}

#[test]
fn the_model_and_the_check_accept_exactly_the_solutions() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for options in [0, 3, 9].repeat(40) {
        let problem = random_problem(&mut random, options);
        let (model, all) = (problem.model(), solutions_of(&problem));
        for subset in 0..1 << options {
            let values: Vec<_> = (0..options).map(|option| subset >> option & 1).collect();
            let chosen: Vec<_> = (0..options).filter(|&option| values[option] == 1).collect();
            assert_eq!(model.check(&values).is_ok(), all.contains(&chosen), "{problem}{chosen:?}");
            assert_eq!(problem.is_solution(&chosen), all.contains(&chosen), "{problem}{chosen:?}");
        }
    }
}

#[test]
fn queens_have_their_known_counts() {
    for engine in ENGINES {
        let count = |n| Solver::new(&queens(n), engine).solve([], Limits::default()).solutions;
        assert_eq!([1, 2, 3, 4, 5, 6, 7, 8].map(count), [1, 0, 0, 2, 10, 4, 40, 92]);
    }
}

#[test]
fn limits_stop_a_search_that_would_not_end() {
    for engine in ENGINES {
        let mut solver = Solver::new(&queens(30), engine);
        let late = solver.solve([], Limits { deadline: Some(Instant::now()), ..Limits::default() });
        let failed = solver.solve([], Limits { failures: Some(50), ..Limits::default() });
        assert!(!late.complete && !failed.complete && (50..100).contains(&failed.failures));
    }
}

#[test]
fn a_deep_search_needs_no_call_stack() {
    const ITEMS: usize = 8000;
    let mut problem = Problem::new(names("p", ITEMS), Vec::new());
    for option in 0..2 * ITEMS {
        problem.add_option(&[Entry::plain(option / 2)]).unwrap();
    }
    let outcome = Solver::new(&problem, Engine::Bitsets).solve([], Limits::solutions(1));
    assert_eq!(outcome.solution, Some((0..ITEMS).map(|item| 2 * item).collect()));
}

#[test]
fn dimacs_has_a_variable_for_each_option_and_a_unit_for_each_clue() {
    let problem: Problem = "p q | x\np x:1\nq x:1\np q x".parse().unwrap();
    let mut text = Vec::new();
    problem.write_dimacs([(1, false)], &mut text).unwrap();
    let expected = "p cnf 3 7\n1 3 0\n-1 -3 0\n2 3 0\n-2 -3 0\n-3 -1 0\n-3 -2 0\n-2 0\n";
    assert_eq!(String::from_utf8(text).unwrap().split_once('\n').unwrap().1, expected);
}

#[test]
fn the_corpus_has_the_counts_of_knuths_programs() {
    let Some(folder) = std::env::var_os("RELSIEVE_CORPUS") else {
        return eprintln!("skipped: RELSIEVE_CORPUS is not set");
    };
    let read =
        |name: &str| std::fs::read_to_string(Path::new(&folder).join("cover").join(name)).unwrap();
    for (name, count) in read("expected.tsv").lines().skip(1).filter_map(|l| l.split_once('\t')) {
        let (problem, count): (Problem, u64) =
            (read(name).parse().unwrap(), count.parse().unwrap());
        let engines = match count {
            1 | 92 => &ENGINES[..],
            ..1000 => &ENGINES[..2],
            _ => &ENGINES[..1],
        };
        for &engine in engines {
            let outcome = Solver::new(&problem, engine).solve([], Limits::default());
            assert_eq!((outcome.solutions, outcome.complete), (count, true), "{name} {engine:?}");
            assert!(problem.is_solution(&outcome.solution.unwrap()));
        }
    }
}
