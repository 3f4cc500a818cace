//! Min-fill against its naive twin, and against the definition of a tree decomposition.

use std::collections::BTreeSet;

use relsieve_decomposition::{Decomposition, Limits};
use relsieve_model::{Constraint, Model, VarId};
use relsieve_testkit::{Random, clusters};

fn random_scopes(random: &mut Random) -> (usize, Vec<Vec<VarId>>) {
    let variables = random.count(1..=24);
    let scope = |random: &mut Random| {
        (0..random.count(1..=4)).map(|_| VarId(random.count(0..=variables - 1) as u32)).collect()
    };
    (variables, (0..random.count(0..=30)).map(|_| scope(random)).collect())
}

fn assert_decomposes(tree: &Decomposition, variables: usize, scopes: &[Vec<VarId>]) {
    let holds = |at: usize, var: &VarId| tree.clusters()[at].variables().any(|held| held == *var);
    let mut owned: Vec<_> = tree.clusters().iter().flat_map(|c| c.own.clone()).collect();
    owned.sort();
    assert_eq!(owned, Vec::from_iter((0..variables as u32).map(VarId)));
    for (at, cluster) in tree.clusters().iter().enumerate() {
        let is_above = |var| cluster.parent.is_some_and(|parent| parent < at && holds(parent, var));
        assert!(cluster.separator.iter().all(is_above));
    }
    for scope in scopes {
        assert!((0..tree.clusters().len()).any(|at| scope.iter().all(|var| holds(at, var))));
    }
}

#[test]
fn the_clusters_are_those_of_naive_min_fill() {
    for seed in 0..300 {
        let (variables, scopes) = random_scopes(&mut Random::new(seed));
        let mut model = Model::new();
        (0..variables).for_each(|at| _ = model.variable(format!("x{at}"), 0..2));
        for scope in &scopes {
            model.post(Constraint::all_different(scope.clone())).unwrap();
        }
        let tree = Decomposition::min_fill(variables, &scopes, Limits::NONE, |_| true);
        assert_decomposes(&tree, variables, &scopes);
        let sorted = tree.clusters().iter().map(|c| BTreeSet::from_iter(c.variables()));
        let found: BTreeSet<_> = sorted.map(Vec::from_iter).collect();
        assert_eq!(found, clusters(&model, &Vec::from_iter(model.constraint_ids())), "seed {seed}");
    }
}

#[test]
fn giving_up_and_merging_leave_a_tree_decomposition() {
    for seed in 0..600 {
        let mut random = Random::new(seed);
        let (variables, scopes) = random_scopes(&mut random);
        let limits = Limits { width: random.count(0..=6), edges: random.count(20..=200) };
        let (mut spent, most) = (0, random.count(0..=8000));
        let tree = Decomposition::min_fill(variables, &scopes, limits, |steps| {
            spent += steps;
            spent <= most
        });
        assert_decomposes(&tree, variables, &scopes);
        assert_decomposes(&tree.merged(|_, _| random.chance(50)), variables, &scopes);
    }
}

#[test]
fn the_work_on_a_long_chain_with_a_hub_is_linear() {
    const VARIABLES: u32 = 100_000;
    let scopes: Vec<_> = (2..VARIABLES).map(|at| [0, at - 1, at].map(VarId)).collect();
    let mut spent = 0;
    let tree = Decomposition::min_fill(VARIABLES as usize, &scopes, Limits::NONE, |steps| {
        spent += steps;
        true
    });
    assert_eq!((tree.width(), tree.is_complete()), (2, true));
    assert!(spent < 300 * VARIABLES as usize, "{spent} steps");
}

#[test]
fn a_scope_wider_than_the_limit_costs_no_edge() {
    let scopes = [Vec::from_iter((0..100_000).map(VarId))];
    let tree = Decomposition::min_fill(100_000, &scopes, Limits { width: 40, edges: 0 }, |_| true);
    assert_eq!((tree.clusters().len(), tree.is_complete()), (1, false));
}
