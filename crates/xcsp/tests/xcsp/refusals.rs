//! What is not read is named, with its line.

use relsieve_xcsp::ErrorKind::{self, *};
use relsieve_xcsp::limits;

use crate::file;

const THREE: &str = r#"<array id="x" size="[3]"> 0..2 </array>"#;

#[track_caller]
fn assert_refused(text: &str, kind: ErrorKind, line: usize, words: &str) {
    let error = relsieve_xcsp::read(text).map(drop).expect_err(words);
    assert_eq!((error.kind, error.line), (kind, line), "{error}");
    assert!(error.message.contains(words), "{error}");
}

fn table(rows: &str) -> String {
    format!("<extension><list>x[0..1]</list><supports>{rows}</supports></extension>")
}

#[test]
fn nothing_is_skipped_in_silence() {
    for (constraint, words) in [
        ("<stretch>x[]</stretch>", "<stretch>"),
        ("<group><nCircuits><list>%...</list></nCircuits><args>x[]</args></group>", "<nCircuits>"),
        (r#"<intension reifiedBy="x[0]">eq(x[1],1)</intension>"#, "reifiedBy"),
        (r#"<allDifferent type="soft">x[]</allDifferent>"#, "soft"),
        ("<allDifferent><list>x[]</list><cost>(le,1)</cost></allDifferent>", "<cost>"),
        ("<allEqual><list>x[0]</list><list>x[1]</list></allEqual>", "a second <list>"),
        (r#"<element><list>x[]</list><index rank="third">x[0]</index></element>"#, "rank"),
        ("<intension>eq(card(x[0]),1)</intension>", "card"),
        ("<intension>eq(x[0],1.5)</intension>", "real"),
        (&table("(0,1..2)"), "range"),
        (&table("({0,1},2)"), "set"),
        (&table("(≠0,2)"), "condition"),
        (
            "</constraints><objectives><minimize>x[0]</minimize></objectives><constraints>",
            "optimisation",
        ),
    ] {
        assert_refused(&file(THREE, constraint), Unsupported, 3, words);
    }
    assert_refused(&file(THREE, "").replace("\"CSP\"", "\"COP\""), Unsupported, 1, "optimisation");
    assert_refused(&file(r#"<var id="s" type="set"/>"#, ""), Unsupported, 2, "set");
    assert_refused(&file(r#"<var id="s">0..+infinity</var>"#, ""), Unsupported, 2, "infinity");
}

#[test]
fn a_fault_has_its_line_and_cause() {
    for (constraint, line, words) in [
        (table("(0,1)\n(1,2)\n(1)(2,2)").as_str(), 5, "2 values"),
        (&table("\n(0,1,2)"), 4, "2 values"),
        (&table("(0,1)\n(a,1)"), 4, "expected an integer"),
        (&table("(0,1)(1,2"), 3, "expected `)`"),
        (&table("(0,1-1)"), 3, "end of a number"),
        ("\n<allDifferent>x[0] y</allDifferent>", 4, "`y` is not declared"),
        ("<allDifferent>x[3]</allDifferent>", 3, "no index 3"),
        ("<allDifferent>x</allDifferent>", 3, "brackets"),
        ("<intension>sub(x[0])</intension>", 3, "1 operands"),
        ("<intension>eq(x[0],1) eq(x[1],1)</intension>", 3, "nothing more"),
        ("<intension>eq(%0,1)</intension>", 3, "no argument"),
        ("<group><intension>eq(%0,%1)</intension>\n<args>x[]</args></group>", 4, "3 arguments"),
        ("<sum><list>x[]</list></sum>", 3, "<condition> is missing"),
        ("<sum><list>x[]</list><coeffs>1</coeffs></sum>", 3, "1 coefficients for 3"),
        ("\n\neq(x[0],1)", 5, "unexpected text"),
        ("<block>\n</group>", 4, "bad XML"),
    ] {
        assert_refused(&file(THREE, constraint), Malformed, line, words);
    }
    assert_refused(&file(&THREE.repeat(2), ""), Malformed, 2, "declared twice");
    assert_refused(&file(r#"<var id="v">3..1</var>"#, ""), Malformed, 2, "empty");
    assert_refused(&file(THREE, "").repeat(2), Malformed, 3, "follows");
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_an_error() {
    for text in [&file(THREE, &table("(0,1)(1,2)")), crate::version2::SAMPLE] {
        for length in 0..text.len() {
            let error = relsieve_xcsp::read(&text[..length]).unwrap_err();
            assert_eq!(error.kind, Malformed, "{error}");
        }
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    for (variables, words) in [
        (r#"<array id="a" size="[100000][100000]">0</array>"#, "variables"),
        (r#"<array id="a" size="[4294967296][4294967296]">0</array>"#, "variables"),
        (r#"<var id="a">0..2000000000</var>"#, "values in one domain"),
        (r#"<var id="a">2147483648</var>"#, "beyond"),
        (r#"<var id="a">-2147483648</var>"#, "beyond"),
        (r#"<var id="a">99999999999999999999</var>"#, "64 bits"),
    ] {
        assert_refused(&file(variables, ""), TooLarge, 2, words);
    }
    for (constraint, words) in [
        ("<allEqual>0x9000000000</allEqual>", "terms"),
        ("<allEqual>0..9000000000</allEqual>", "terms"),
        ("<intension>ne(0x100000)</intension>", "terms"),
        ("<intension>eq(mul(x[0],4000000000,4000000000),0)</intension>", "64 bits"),
        ("<intension>eq(pow(x[0],64),0)</intension>", "64 bits"),
    ] {
        assert_refused(&file(THREE, constraint), TooLarge, 3, words);
    }
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    let nested = |open: &str, core: &str, close: &str, depth| {
        format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
    };
    let negations =
        |depth| nested("<intension>", &nested("not(", "x[0]", ")", depth), "</intension>", 1);
    let blocks = |depth| nested("<block>", "", "</block>", depth);
    for constraint in [negations(limits::NESTING), blocks(limits::NESTING)] {
        assert!(relsieve_xcsp::read(&file(THREE, &constraint)).unwrap().check(&[1; 3]).is_ok());
    }
    let too_deep = limits::NESTING + 1;
    for constraint in
        [negations(too_deep), blocks(too_deep), nested("<sum>", "", "</sum>", 100_000)]
    {
        assert_refused(&file(THREE, &constraint), TooLarge, 3, "nesting");
    }
}
