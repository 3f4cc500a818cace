//! Families of small networks, each aimed at one kind of fault, and two classic examples.

use std::sync::Arc;

use relsieve_model::Polarity::{Allowed, Forbidden};
use relsieve_model::{Automaton, Constraint, Expr, Model, Relation, Rule, Transition, Value};

use crate::network::Network;
use crate::{Random, predicates, random_expr, solutions};

/// A kind of random network.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    /// Overlapping tables, tight enough for the levels to differ. Domains have gaps and negatives.
    Tables,
    /// Tables of 0, 1, 63, 64, 65, 128, 129, 256 and 257 tuples.
    WordEdges,
    /// Tables of hundreds of tuples.
    LargeTables,
    /// Domains of 63 to 130 values.
    WideDomains,
    /// Stars, conflicts, repeated variables, and rows that repeat or leave the domains.
    RoughTables,
    /// A few relations, each posted on scopes whose domains differ.
    SharedRelations,
    /// Binary tables, some on the same pair.
    Binary,
    /// Parts that share no variable, free and fixed variables, and constraints on one or none.
    Disconnected,
    /// allDifferent, with and without exceptions, among tables.
    AllDifferent,
    /// Expressions over every operator.
    Predicates,
    /// Sums, counts, elements, equalities, clauses and differing lists.
    Globals,
    /// Automata, not all deterministic.
    Automata,
    /// Sums modulo 2 or 3 that often contradict each other, though `gac` deletes nothing.
    Parity,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 13] = {
        use Family::*;
        [
            Tables,
            WordEdges,
            LargeTables,
            WideDomains,
            RoughTables,
            SharedRelations,
            Binary,
            Disconnected,
            AllDifferent,
            Predicates,
            Globals,
            Automata,
            Parity,
        ]
    };

    /// The network with this seed.
    pub fn network(self, seed: u64) -> Model {
        let mut random = Random::new(seed);
        // Many draws have no solution and fall at the root, so most seeds draw again.
        let attempts = if seed % 4 == 3 || matches!(self, Self::Parity) { 1 } else { 8 };
        let mut model = Model::new();
        for _ in 0..attempts {
            let mut net = Network { random, model: Model::new() };
            self.draw(&mut net);
            Network { random, model } = net;
            if !solutions(&model).is_empty() {
                break;
            }
        }
        model
    }

    fn draw(self, net: &mut Network) {
        match self {
            Self::Tables => {
                let vars = net.variables(7..=8, 2..=3, -3..=6);
                net.tables(&vars, 6..=8, 3..=4, 45..=65);
            }
            Self::WordEdges => word_edges(net),
            Self::LargeTables => {
                let vars = net.variables(7..=7, 4..=4, 0..=3);
                net.tables(&vars, 1..=1, 6..=6, 8..=16);
                net.tables(&vars, 2..=2, 5..=5, 7..=35);
                net.tables(&vars, 1..=1, 4..=4, 10..=20);
            }
            Self::WideDomains => wide_domains(net),
            Self::RoughTables => rough_tables(net),
            Self::SharedRelations => shared_relations(net),
            Self::Binary => {
                let vars = net.variables(6..=7, 3..=4, -1..=4);
                net.tables(&vars, 10..=12, 2..=2, 50..=65);
            }
            Self::Disconnected => disconnected(net),
            Self::AllDifferent => all_different(net),
            Self::Predicates => expressions(net),
            Self::Globals => globals(net),
            Self::Automata => automata(net),
            Self::Parity => parity(net),
        }
    }
}

/// A network of five or six small domains, on which even the definitions that add tables are quick.
/// Its tables have two or three variables, and some share a pair.
pub fn tiny_network(seed: u64) -> Model {
    let mut net = Network { random: Random::new(seed), model: Model::new() };
    let mut vars = net.variables(4..=5, 2..=3, -1..=3);
    vars.extend(net.variables(1..=1, 1..=3, -1..=3));
    net.tables(&vars, 2..=6, 2..=2, 60..=80);
    for _ in 0..net.random.count(0..=3) {
        let scope = net.loose_scope(&vars, 2..=4);
        let rows = net.share(&scope, 45..=75);
        net.table(scope, Allowed, &rows);
    }
    net.model
}

fn word_edges(net: &mut Network) {
    let vars = net.variables(6..=6, 4..=4, -1..=3);
    for _ in 0..4 {
        let sizes: &[_] =
            if net.random.chance(4) { &[0, 1] } else { &[63, 64, 65, 128, 129, 256, 257] };
        let size = net.random.pick(sizes);
        let scope = net.scope(&vars, if size > 65 { 5..=5 } else { 4..=5 });
        let rows = net.rows(&scope, size);
        net.table(scope, Allowed, &rows);
    }
}

fn wide_domains(net: &mut Network) {
    let mut vars = net.variables(2..=2, 2..=3, -2..=2);
    let size = net.random.pick(&[63, 64, 65, 128, 129, 130]);
    let gaps = net.random.pick(&[0, 40]);
    let wide = net.variables(1..=1, size..=size, -20..=size as Value - 21 + gaps)[0];
    let other = net.variables(1..=1, 65..=70, 0..=69)[0];
    vars.extend(net.variables(1..=1, 2..=3, -2..=2));
    for (scope, percent) in [
        (vec![wide, other], 1..=2),
        (vec![vars[0], wide, vars[1]], 10..=20),
        (vec![other, vars[1], vars[2]], 10..=20),
        (vec![vars[2], wide], 30..=60),
        (vec![vars[0], vars[1], other], 15..=30),
    ] {
        let rows = net.share(&scope, percent);
        net.table(scope, Allowed, &rows);
    }
}

fn rough_tables(net: &mut Network) {
    let vars = net.variables(6..=7, 2..=3, -2..=3);
    for _ in 0..net.random.count(5..=7) {
        let scope = net.loose_scope(&vars, 2..=4);
        let (polarity, percent) = net.random.pick(&[(Allowed, 35..=55), (Forbidden, 15..=35)]);
        let mut rows = net.share(&scope, percent);
        net.roughen(&mut rows);
        net.table(scope, polarity, &rows);
    }
}

fn shared_relations(net: &mut Network) {
    let mut vars = net.variables(4..=4, 3..=3, 0..=2);
    let full = vars.clone();
    vars.extend(net.variables(2..=3, 2..=3, 0..=3));
    for arity in [3, net.random.count(2..=4)] {
        let scope = net.scope(&full, arity..=arity);
        let (polarity, percent) = net.random.pick(&[(Allowed, 50..=65), (Forbidden, 35..=50)]);
        let rows = net.share(&scope, percent);
        let relation = net.table(scope, polarity, &rows);
        for _ in 0..net.random.count(2..=3) {
            let mut scope = net.scope(&vars, arity..=arity);
            if net.random.chance(15) {
                scope[0] = scope[1];
            }
            net.post(Constraint::table(scope, relation.clone()));
        }
    }
}

fn disconnected(net: &mut Network) {
    for tables in [2..=2, 1..=4] {
        let mut vars = net.variables(4..=4, 2..=3, -1..=3);
        net.variables(0..=1, 1..=2, 0..=5);
        net.tables(&vars, tables, 3..=3, 25..=45);
        vars.extend(net.variables(0..=1, 1..=1, 0..=5));
        net.tables(&vars, 0..=1, 1..=2, 60..=100);
    }
    if net.random.chance(30) {
        let truth = net.random.chance(80);
        net.post(Constraint::predicate([], Expr::Const(truth.into())));
    }
}

fn all_different(net: &mut Network) {
    let vars = net.variables(6..=7, 2..=4, -1..=3);
    for _ in 0..net.random.count(3..=4) {
        let exceptions = net.random.pick(&[0, 0, 0, 1, 2]);
        let except = net.random.sample(-1..=4, exceptions);
        let may_repeat = exceptions > 0 || net.random.chance(10);
        let scope =
            if may_repeat { net.loose_scope(&vars, 2..=4) } else { net.scope(&vars, 2..=5) };
        net.post(Constraint::new(scope, Rule::AllDifferent { except }));
    }
    net.tables(&vars, 1..=3, 2..=3, 45..=65);
}

fn expressions(net: &mut Network) {
    let vars = net.variables(5..=6, 3..=4, -2..=3);
    let (unconstrained, wanted) = (net.model.clone(), net.random.count(4..=6));
    while net.model.constraints().len() < wanted {
        let scope = net.loose_scope(&vars, 2..=3);
        let expr = random_expr(&mut net.random, scope.len(), 3);
        let rows = net.rows(&scope, usize::MAX);
        let constraint = Constraint::predicate(scope, expr);
        if unconstrained.clone().post(constraint.clone()).is_err() {
            continue;
        }
        // One that is nearly always true or always false would test little.
        let allowed = rows.iter().filter(|row| constraint.rule.allows(row)).count();
        if (20..=80).contains(&(100 * allowed / rows.len())) {
            net.post(constraint);
        }
    }
}

fn globals(net: &mut Network) {
    use predicates::{all_equal, count, differ, element, sum};
    let vars = net.variables(6..=7, 3..=4, -1..=3);
    for _ in 0..net.random.count(4..=6) {
        let scope = net.loose_scope(&vars, 2..=4);
        let shape = net.random.pick(&[sum, sum, sum, element, element, count, all_equal, differ]);
        let expr = shape(&mut net.random, scope.len());
        net.post(Constraint::predicate(scope, expr));
    }
}

fn automata(net: &mut Network) {
    let vars = net.variables(6..=7, 2..=3, -1..=1);
    for _ in 0..2 {
        let all = (0..3).flat_map(|from| {
            (-1..=2).flat_map(move |value| (0..3).map(move |to| Transition { from, value, to }))
        });
        let (moves, finals) = (net.random.count(12..=17), net.random.count(1..=2));
        let (moves, finals) = (net.random.sample(all, moves), net.random.sample(0..3, finals));
        let automaton = Arc::new(Automaton::new(net.random.pick(&[0, 1, 2]), finals, moves));
        for _ in 0..net.random.count(2..=3) {
            let scope = net.loose_scope(&vars, 2..=4);
            net.post(Constraint::new(scope, Rule::Automaton(automaton.clone())));
        }
    }
}

fn parity(net: &mut Network) {
    let (modulus, arity) = net.random.pick(&[(2, 2), (2, 3), (2, 4), (3, 2)]);
    let vars = net.variables(6..=6, modulus..=modulus, 0..=modulus as Value - 1);
    let mut used = Vec::new();
    for _ in 0..net.random.count(6..=8) {
        let (mut scope, rest) = (net.scope(&vars, arity..=arity), net.random.value(0..=1));
        scope.sort();
        // Two on one scope would mostly fall to the weakest relational level.
        if used.contains(&scope) && net.random.chance(80) {
            continue;
        }
        used.push(scope.clone());
        let mut rows = net.rows(&scope, usize::MAX);
        rows.retain(|row| row.iter().sum::<Value>() % modulus as Value == rest);
        net.table(scope, Allowed, &rows);
    }
}

/// Woodward and Choueiry's example: three tables over the Boolean variables A to G.
pub fn three_tables() -> Model {
    let mut model = Model::new();
    let [a, b, c, d, e, f, g] =
        ["A", "B", "C", "D", "E", "F", "G"].map(|n| model.variable(n, 0..2));
    for (scope, rows) in [
        (vec![a, b, c, d], "0001 1011 0110 1110"),
        (vec![b, c, e, f], "0011 0100 1110 0001"),
        (vec![a, d, e, f, g], "01111 00101 11011 10111"),
    ] {
        let cells = rows.chars().filter_map(|digit| digit.to_digit(2)).map(|d| d as Value);
        let relation = Relation::new(Allowed, scope.len(), cells.collect());
        model.post(Constraint::table(scope, relation)).expect("the rows fit the scope");
    }
    model
}

/// One pigeon too many for `holes`, with a table for each pair. Search takes factorial time.
pub fn pigeonhole(holes: Value) -> Model {
    let mut model = Model::new();
    let pigeons: Vec<_> = (0..=holes).map(|i| model.variable(format!("p{i}"), 0..holes)).collect();
    let apart = Relation::forbidden((0..holes).map(|hole| [hole, hole]));
    for (i, &a) in pigeons.iter().enumerate() {
        for &b in &pigeons[..i] {
            model.post(Constraint::table([b, a], apart.clone())).expect("the rows fit the scope");
        }
    }
    model
}
