//! Knuth's format.

use relsieve_cover::{Engine, Limits, Problem, Solver, looks_like_dlx};

const COLOURED: &str = "p q | x\np x:red\nx:red\nq x:blue\nq x:red\n";

#[test]
fn a_problem_is_written_as_it_was_read() {
    assert_eq!(COLOURED.parse::<Problem>().unwrap().to_string(), COLOURED);
}

#[test]
fn comments_and_layout_make_no_difference() {
    for text in [
        format!("\u{feff}| a comment\n\n{}  | another", COLOURED.replace(' ', " \t")),
        COLOURED.replace('\n', "\r\n\r\n"),
        COLOURED.replace('\n', "\r"),
    ] {
        assert_eq!(text.parse::<Problem>(), COLOURED.parse(), "{text:?}");
        assert!(looks_like_dlx(&text));
    }
    assert!(!looks_like_dlx("some words\nand other words"));
}

#[test]
fn an_option_with_no_primary_item_keeps_its_number_and_is_never_chosen() {
    let outcome =
        Solver::new(&COLOURED.parse().unwrap(), Engine::Bitsets).solve([], Limits::default());
    assert_eq!((outcome.solutions, outcome.solution), (1, Some(vec![0, 3])));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, message) in [
        ("| only a comment", "line 1: there is no line of items"),
        ("|\na b a", "line 2: the item a is named twice"),
        ("a | b | c", "line 1: the line of items has more than one |"),
        ("a 1:2|b", "line 1: 1:2|b gives an item a multiplicity, which is not supported"),
        ("a b:c", "line 1: the item b:c has a colon in its name"),
        ("a b\n\na c", "line 3: c is not among the items on line 1"),
        ("a b\na a", "line 2: the option holds the item a twice"),
        ("a | b\na b:", "line 2: b has a colon, but no colour"),
        ("a | b\na:1", "line 2: a is a primary item, and only secondary items take a colour"),
    ] {
        assert_eq!(text.parse::<Problem>().unwrap_err().to_string(), message);
    }
}
