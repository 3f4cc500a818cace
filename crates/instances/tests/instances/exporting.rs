use relsieve_cover::{Engine, Limits, Solver};
use relsieve_instances::{Content, Encoding, Target};
use relsieve_solver::{Config, Level, Search};
use relsieve_testkit::{Definition, Family, Order, State, Tree, show, solutions};

use crate::{XCSP, instance_of, only, text_of};

fn encoding(level: &str) -> Result<Encoding, String> {
    Encoding::try_from(&level.parse::<Level>().unwrap())
}

#[test]
fn arc_consistency_on_an_encoding_searches_the_tree_of_its_level() {
    let families = [
        (Family::Tables, 24),
        (Family::RoughTables, 8),
        (Family::Binary, 4),
        (Family::Disconnected, 4),
        (Family::AllDifferent, 4),
    ];
    for (family, seeds) in families {
        for model in (0..seeds).map(|seed| family.network(seed)) {
            for level in ["r1:2", "r1:3", "rstar:2", "rstar:3"] {
                let encoded = encoding(level).unwrap().apply(&model).unwrap();
                let config = Config::new(Level::gac(), Search::Lex);
                let found = relsieve_solver::Solver::new(&encoded, &config)
                    .unwrap()
                    .solve(Some(5))
                    .unwrap();
                let definition = Definition::new(level, &model);
                let tree = Tree::search(State::new(&model), &definition, Order::Lex, 5);
                let expected = (tree.failures, tree.solutions.len() as u64);
                assert_eq!(
                    (found.failures, found.solutions),
                    expected,
                    "{level} on {}",
                    show(&model)
                );
            }
        }
    }
    assert!(encoding("sac").is_err());
}

#[test]
fn tabulating_keeps_the_solutions_of_every_kind_of_constraint() {
    for family in [Family::Predicates, Family::Globals, Family::Automata, Family::SharedRelations] {
        for model in (0..20).map(|seed| family.network(seed)) {
            let tables = Encoding::R1(2).apply(&model).unwrap();
            assert_eq!(solutions(&tables), solutions(&model), "{}", show(&model));
        }
    }
}

#[test]
fn a_network_has_as_many_exact_covers_as_solutions() {
    for family in [Family::RoughTables, Family::Disconnected, Family::Globals] {
        for model in (0..10).map(|seed| family.network(seed)) {
            let dlx = text_of(&instance_of(&model).export(Target::Dlx, None).unwrap());
            let Content::Cover(problem) = only(&dlx).content().unwrap() else { panic!("{dlx}") };
            let covers =
                Solver::new(&problem, Engine::default()).solve([], Limits::default()).solutions;
            assert_eq!(covers, solutions(&model).len() as u64, "{}", show(&model));
        }
    }
}

#[test]
fn an_exact_cover_has_the_short_names_and_colours_that_knuths_program_takes() {
    let less = |most: u64| {
        let body = "<intension> lt(x[0],x[1]) </intension>";
        let (start, end) = (XCSP.find("<extension>").unwrap(), XCSP.find("</constraints").unwrap());
        let text = [&XCSP[..start], body, &XCSP[end..]].concat().replace("[3]", "[2]");
        (text.replace("0 1", &format!("0..{most}")), most * (most + 1) / 2)
    };
    let long =
        "a_long_name i0 | shared\na_long_name shared:red\ni0 shared:rose\ni0 shared:red\ni0 shared";
    for (text, count) in [less(10), less(61), less(62), less(130), (long.to_owned(), 1)] {
        let dlx = text_of(&only(text).export(Target::Dlx, None).unwrap());
        for word in dlx.lines().filter(|line| !line.starts_with('|')).flat_map(|l| l.split(' ')) {
            let (name, colour) = word.split_once(':').unwrap_or((word, "c"));
            assert!(name.len() <= 8 && colour.len() == 1, "{word}");
        }
        let mut solver = Solver::new(&dlx.parse().unwrap(), Engine::default());
        assert_eq!(solver.solve([], Limits::default()).solutions, count);
    }
}

#[test]
fn flatzinc_has_the_tables_and_the_lex_search() {
    let conflicts = XCSP.replace("supports", "conflicts").replace("(1,0,0)(0,1,0)", "(1,*,*)");
    let text = text_of(&only(conflicts).export(Target::Flatzinc, None).unwrap());
    let expected = "array [1..9] of int: t0 = [0,0,0,0,1,0,0,1,1];
var 0..1: v0_x_0 :: output_var;
var 0..1: v1_x_1 :: output_var;
var 0..1: v2_x_2 :: output_var;
constraint gecode_table_int([v0_x_0,v1_x_1,v2_x_2], t0);
solve :: int_search([v0_x_0,v1_x_1,v2_x_2], input_order, indomain_min, complete) satisfy;
";
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn a_constraint_with_too_many_tuples_is_refused_by_name() {
    let wide = XCSP.replace("0 1", "0..999").replace("<extension>", "<extension id='wide'>");
    let error = only(wide.replace("supports", "conflicts")).export(Target::Flatzinc, None).err();
    assert!(error.is_some_and(|error| error.is_unsupported() && error.cause.contains(" wide: ")));
}
