//! Each global constraint and its variants, against the meaning that the specification gives it.

use std::collections::BTreeSet;

use relsieve_model::{ConstraintId, Rule, Value};

use crate::{assert_means, read, scopes, written};

const FIVE: &str = r#"<array id="x" size="[5]"> 0..3 </array>"#;

/// Checks an element that is given as its name and its parts, `|` between them. It must be one
/// typed constraint, and be written as the same one.
#[track_caller]
fn check(name: &str, parts: &str, meaning: impl Fn(&[Value]) -> bool) {
    let tag = |opening: &str| opening.split(' ').next().unwrap().to_owned();
    let part = |part: &str| {
        let (opening, text) = part.trim().split_once(':').unwrap();
        format!("<{opening}>{text}</{}>", tag(opening))
    };
    let parts = String::from_iter(parts.split('|').map(part));
    let model = read(FIVE, &format!("<{name}>{parts}</{}>", tag(name)));
    let [constraint] = model.constraints() else { panic!("{name} is not one constraint") };
    assert!(matches!(constraint.rule, Rule::Global(_)));
    assert_eq!(constraint.kind(), tag(name));
    let copy = relsieve_xcsp::read(&written(&model)).unwrap();
    assert_eq!(copy.constraints()[0].rule, constraint.rule);
    assert_means(&model, meaning);
}

fn count(list: &[Value], value: Value) -> Value {
    list.iter().filter(|&&item| item == value).count() as Value
}

fn distinct(list: &[Value]) -> Value {
    BTreeSet::from_iter(list).len() as Value
}

fn first(list: &[Value], value: Value) -> Option<Value> {
    list.iter().position(|&item| item == value).map(|at| at as Value)
}

#[test]
fn counting() {
    check("nValues", "list: x[0..3] | condition: (eq,x[4])", |x| distinct(&x[..4]) == x[4]);
    check("nValues", "list: x[] | except: 0 | condition: (in,1..2)", |x| {
        (1..=2).contains(&(distinct(x) - count(x, 0).min(1)))
    });
    check("cardinality", "list: x[] | values: 0 2 | occurs: 1 2", |x| {
        count(x, 0) == 1 && count(x, 2) == 2
    });
    check("cardinality", r#"list: x[] | values closed="true": 3 1 | occurs: 0..2 1..4"#, |x| {
        (1..=2).contains(&count(x, 3)) && count(x, 3) + count(x, 1) == 5
    });
    check("cardinality", "list: x[0..2] | values: x[3] x[0] | occurs: x[4] x[1]", |x| {
        count(&x[..3], x[3]) == x[4] && count(&x[..3], x[0]) == x[1]
    });
}

#[test]
fn ordering() {
    check("lex", "list: x[0..1] | list: x[2..3] | operator: lt", |x| x[..2] < x[2..4]);
    check("lex", "list: x[0..1] | list: x[1..2] | list: x[3..4] | operator: ge", |x| {
        x[..2] >= x[1..3] && x[1..3] >= x[3..]
    });
    check("lex", "list: x[0..2] | list: 1 2 0 | operator: le", |x| x[..3] <= [1, 2, 0][..]);
    let precedes = |x: &[Value], a, b| first(x, b).is_none_or(|b| x[..b as usize].contains(&a));
    check("precedence", "list: x[] | values: 2 0 3", |x| precedes(x, 2, 0) && precedes(x, 0, 3));
    check("precedence", r#"list: x[] | values covered="true": 1 0"#, |x| {
        precedes(x, 1, 0) && x.contains(&0)
    });
    let every_value = read(FIVE, "<precedence> x[] </precedence>");
    assert_means(&every_value, |x| (0..3).all(|value| precedes(x, value, value + 1)));

    let matrix = "<lex><matrix>(x[0],x[1])(x[2],x[3])</matrix><operator>le</operator></lex>";
    let matrix = read(FIVE, matrix);
    assert_eq!(scopes(&matrix), ["x[0] x[1] x[2] x[3]", "x[0] x[2] x[1] x[3]"]);
    assert_means(&matrix, |x| x[..2] <= x[2..4] && [x[0], x[2]] <= [x[1], x[3]]);
}

#[test]
fn extrema() {
    let max = |x: &[Value]| x[0].max(x[1]).max(x[2]);
    let min = |x: &[Value]| x[0].min(x[1]).min(x[2]);
    check("maximum", "list: x[0..2] | condition: (eq,x[3])", |x| max(x) == x[3]);
    check("minimum", "list: x[0] add(x[1],x[2]) | condition: (gt,1)", |x| {
        x[0].min(x[1] + x[2]) > 1
    });
    check("maximum", r#"list startIndex="1": x[0..2] | index: x[3] | condition: (le,x[4])"#, |x| {
        x[3] > 0 && x[x[3] as usize - 1] == max(x) && max(x) <= x[4]
    });
    check(r#"minimumArg rank="first""#, "list: x[0..2] | condition: (eq,x[3])", |x| {
        first(x, min(x)) == Some(x[3])
    });
    check("maximumArg", "list: x[0..2] | condition: (ne,1)", |x| x[0].max(x[2]) == max(x));
    check("element", r#"list: x[0..2] | index rank="last": x[3] | value: x[4]"#, |x| {
        x[..3].iter().rposition(|&item| item == x[4]) == Some(x[3] as usize)
    });
}

#[test]
fn channels_and_circuits() {
    check("channel", "list: x[0..3]", |x| (0..4).all(|i| x[x[i] as usize] == i as Value));
    check("channel", r#"list startIndex="1": x[0..1] | list: x[2..4]"#, |x| {
        (0..2).all(|i| x[i] < 3 && x[2 + x[i] as usize] == i as Value + 1)
    });
    check("channel", "list: x[0..2] | value: x[3]", |x| {
        count(&x[..3], 1) == 1 && first(&x[..3], 1) == Some(x[3])
    });
    // A permutation of four that is one cycle beside its fixed points is not two swaps.
    let size = |x: &[Value]| {
        let moved = (0..4).filter(|&i| x[i] != i as Value).count() as Value;
        let swaps = (0..4).all(|i| x[x[i] as usize] == i as Value);
        (distinct(&x[..4]) == 4 && moved > 0 && !(moved == 4 && swaps)).then_some(moved)
    };
    check("circuit", "list: x[0..3]", |x| size(x).is_some());
    check("circuit", "list: x[0..3] | size: x[4]", |x| size(x) == Some(x[4]));
    check("circuit", r#"list startIndex="1": x[0..2] | size: 3"#, |x| {
        matches!(x[..3], [2, 3, 1] | [3, 1, 2])
    });
}

#[test]
fn scheduling() {
    let apart = |a, la, b, lb| a + la <= b || b + lb <= a;
    check("noOverlap", "origins: x[0..1] | lengths: x[2..3]", |x| {
        x[2] == 0 || x[3] == 0 || apart(x[0], x[2], x[1], x[3])
    });
    check(r#"noOverlap zeroIgnored="false""#, "origins: x[0..1] | lengths: x[2..3]", |x| {
        apart(x[0], x[2], x[1], x[3])
    });
    check("noOverlap", "origins: (x[0],x[1])(x[2],x[3]) | lengths: (2,3)(3,1)", |x| {
        apart(x[0], 2, x[2], 3) || apart(x[1], 3, x[3], 1)
    });
    let load = |t: Value, tasks: &[[Value; 3]]| -> Value {
        tasks.iter().filter(|task| (task[0]..task[0] + task[1]).contains(&t)).map(|t| t[2]).sum()
    };
    let fixed = "origins: x[0..2] | lengths: 2 1 3 | heights: 1 2 1 | condition: (le,x[3])";
    check("cumulative", fixed, |x| {
        (0..9).all(|t| load(t, &[[x[0], 2, 1], [x[1], 1, 2], [x[2], 3, 1]]) <= x[3])
    });
    let ends = "origins: x[0..1] | lengths: x[2] x[2] | ends: x[3..4] | heights: x[2] x[1]";
    check("cumulative", &format!("{ends} | condition: (lt,3)"), |x| {
        (x[0] + x[2], x[1] + x[2]) == (x[3], x[4])
            && (0..9).all(|t| load(t, &[[x[0], x[2], x[2]], [x[1], x[2], x[1]]]) < 3)
    });
}

#[test]
fn packing() {
    let load = |x: &[Value], bin| (0..3).filter(|&i| x[i] == bin).map(|i| i as Value + 1).sum();
    let packing = |rest: &str| format!("list: x[0..2] | sizes: 1 2 3 | {rest}");
    check("binPacking", &packing("condition: (ge,3)"), |x| x[..3].iter().all(|&b| 3 <= load(x, b)));
    check("binPacking", &packing("limits: 3 1 5 2"), |x| {
        (0..4).zip([3, 1, 5, 2]).all(|(bin, limit)| limit >= load(x, bin))
    });
    check("binPacking", &packing("loads: x[3..4]"), |x| x[3] == load(x, 0) && x[4] == load(x, 1));
    check("binPacking", &packing(r#"conditions startIndex="2": (lt,x[3])(in,2..4)"#), |x| {
        x[3] > load(x, 2) && (2..=4).contains(&load(x, 3))
    });
    let knapsack = "weights: 2 3 1 | condition: (le,7) | profits: 1 2 0 | condition: (ge,x[3])";
    check("knapsack", &format!("list: x[0..2] | {knapsack}"), |x| {
        2 * x[0] + 3 * x[1] + x[2] <= 7 && x[0] + 2 * x[1] >= x[3]
    });
}

#[test]
fn the_globals_of_version_2() {
    let check = |name: &str, parameters: &str, meaning: &dyn Fn(&[Value]) -> bool| {
        let variables = ["A", "B[0]", "C"].map(|v| format!(r#"<variable name="{v}" domain="D"/>"#));
        let text = format!(
            r#"<instance><domains><domain name="D">0..4</domain></domains>
            <variables>{}</variables><constraints>
            <constraint scope="A B[0] C" reference="global:{name}">
            <parameters>{parameters}</parameters></constraint></constraints></instance>"#,
            variables.concat()
        );
        let model = relsieve_xcsp::read(&text).unwrap();
        assert!(model.locate(ConstraintId(0)).starts_with(&format!("the {name} on line 3")));
        assert_means(&model, meaning);
    };
    check("weightedSum", "[{1 A}{-2 B[0]} {/var C /coef 3}]<ge/>4", &|x| {
        x[0] - 2 * x[1] + 3 * x[2] >= 4
    });
    check("element", "A [3 B[0]] C", &|x| [(1, 3), (2, x[1])].contains(&(x[0], x[2])));
    check("cumulative", "[ {A 2 <nil/> 1} {<nil/> 1 B[0] 2} {1 <nil/> C 1} ] 2", &|x| {
        let runs = |t, from, to| Value::from(from <= t && t < to);
        let load = |t| runs(t, x[0], x[0] + 2) + 2 * runs(t, x[1] - 1, x[1]) + runs(t, 1, x[2]);
        x[2] >= 1 && (-1..7).all(|t| load(t) <= 2)
    });
}

#[test]
fn a_constraint_knows_its_kind_and_line() {
    let model = read(
        FIVE,
        "<group><circuit>%...</circuit>\n<args>x[0..1]</args>\n<args>x[2..3]</args></group>
         <ordered id=\"up\" case=\"increasing\">x[]</ordered>",
    );
    let located = Vec::from_iter(model.constraint_ids().map(|id| model.locate(id)));
    assert_eq!(
        located,
        [
            "the circuit on line 4, c0(x[0], x[1])",
            "the circuit on line 5, c1(x[2], x[3])",
            "the ordered on line 6, up"
        ]
    );
}

#[test]
fn a_domain_may_be_the_same_as_another() {
    let variables = r#"<array id="x" size="[2]">
        <domain for="x[0]" id="d"> 1 3 </domain><domain for="x[1]" as="d"/></array>
        <var id="y" as="d"/><var id="v" > 5 </var>
        <array id="z" size="[1]"><domain for="z[0]" as="v"/></array>"#;
    let model = read(variables, "");
    let domains = Vec::from_iter(model.var_ids().map(|var| model.domain(var).values()));
    assert_eq!(domains, [&[1, 3][..], &[1, 3], &[1, 3], &[5], &[5]]);
}

#[test]
fn a_formula_has_the_parentheses_that_it_needs() {
    let model = read(
        FIVE,
        "<intension>or(lt(mul(add(x[0],1),2),sub(x[1],sub(x[2],x[3]))),not(x[4]))</intension>
         <sum><list>x[0..1]</list><coeffs>1 2</coeffs><condition>(notin,1..3)</condition></sum>
         <lex><list>x[0..1]</list><list>x[2..3]</list><operator>le</operator></lex>",
    );
    assert_eq!(
        Vec::from_iter(model.constraint_ids().filter_map(|id| model.formula(id))),
        [
            "(x[0] + 1)*2 < x[1] - (x[2] - x[3]) or not x[4]",
            "x[0] + 2*x[1] not in 1..3",
            "lex([x[0], x[1]] <= [x[2], x[3]])"
        ]
    );
}
