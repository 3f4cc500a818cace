//! Each element is one constraint with the meaning that the specification gives it.

use relsieve_model::Value;

use crate::{assert_means, read, scopes};

const FOUR: &str = r#"<array id="x" size="[4]"> -1..3 </array>"#;

#[track_caller]
fn check(constraint: &str, meaning: impl Fn(&[Value]) -> bool) {
    let model = read(FOUR, constraint);
    assert_eq!(model.constraints().len(), 1);
    assert_means(&model, meaning);
}

#[track_caller]
fn intension(text: &str, meaning: impl Fn(&[Value]) -> bool) {
    check(&format!("<intension> {text} </intension>"), meaning);
}

fn differ(values: impl IntoIterator<Item = Value>) -> bool {
    let values = Vec::from_iter(values);
    (0..values.len()).all(|i| !values[..i].contains(&values[i]))
}

fn at(list: &[Value], index: Value) -> Option<Value> {
    list.get(usize::try_from(index).ok()?).copied()
}

#[test]
fn extension() {
    let table = |list: &str, tag: &str, rows: &str| {
        format!("<extension><list>{list}</list><{tag}>{rows}</{tag}></extension>")
    };
    let rows = |x: &[Value]| matches!(x[..2], [-1, 2] | [3, _] | [0, 0]);
    check(&table("x[0..1]", "supports", "(-1,2)(3,*)(0,0)(9,9)(0,0)"), rows);
    check(&table("x[0..1]", "conflicts", "(-1,2)(3,*)(0,0)(3,1)"), |x| !rows(x));
    check(&table("x[0..1]", "supports", "\r\n( -1 ,\t+2 )\n(3,*)<!-- -->(00000000000,-0)"), rows);
    check(&table("x[0] x[0]", "supports", "(0,1)(2,2)(*,3)"), |x| x[0] >= 2);
    check(&table("x[0..1]", "supports", " "), |_| false);
    check(&table("x[0..1]", "conflicts", ""), |_| true);
    check(&table("x[2]", "supports", "-5..0 2 7..4000000000"), |x| x[2] <= 0 || x[2] == 2);
    check(&table("x[2]", "conflicts", "(1)(3)"), |x| x[2] != 1 && x[2] != 3);
    check(&table("x[2]", "supports", ""), |_| false);
    check(&table("x[2]", "conflicts", "*"), |_| false);
    // Neither wraps to 1, nor becomes a star.
    check(&table("x[0..1]", "supports", "(4294967297,1)(-2147483648,2)(3,3)"), |x| {
        x[..2] == [3, 3]
    });
}

#[test]
fn arithmetic() {
    intension("eq(add(x[0],x[1],1),sub(neg(x[2]),x[3]))", |x| x[0] + x[1] + 1 == -x[2] - x[3]);
    intension("le(mul(x[0],x[1],x[2]),sqr(x[3]))", |x| x[0] * x[1] * x[2] <= x[3] * x[3]);
    intension("eq(div(sub(x[0],3),x[1]),x[2])", |x| (x[0] - 3).checked_div(x[1]) == Some(x[2]));
    intension("eq(mod(sub(x[0],3),x[1]),x[2])", |x| (x[0] - 3).checked_rem(x[1]) == Some(x[2]));
    intension("gt(pow(x[0],abs(x[1])),x[2])", |x| x[0].pow(x[1].unsigned_abs()) > x[2]);
    intension("ge(min(x[0],x[1]),max(x[2],x[3],1))", |x| x[0].min(x[1]) >= x[2].max(x[3]).max(1));
    intension("lt(dist(x[0],x[1]),x[2])", |x| (x[0] - x[1]).abs() < x[2]);
    intension("eq(if(gt(x[0],0),x[1],x[2]),x[3])", |x| x[if x[0] > 0 { 1 } else { 2 }] == x[3]);
    intension("gt(mul(x[0],2000000000),4000000000)", |x| x[0] > 2);
}

#[test]
fn comparisons_logic_and_sets() {
    intension("eq(x[0],x[1],x[2])", |x| x[0] == x[1] && x[1] == x[2]);
    intension("ne(x[0],x[1],x[2])", |x| differ(x[..3].to_vec()));
    intension("lt(x[0],x[1],x[2])", |x| x[0] < x[1] && x[1] < x[2]);
    intension("or(and(eq(x[0],1),not(eq(x[1],2))),eq(x[2],0))", |x| {
        (x[0] == 1 && x[1] != 2) || x[2] == 0
    });
    intension("xor(gt(x[0],0),gt(x[1],0),gt(x[2],0))", |x| (x[0] > 0) ^ (x[1] > 0) ^ (x[2] > 0));
    intension("iff(gt(x[0],0),imp(gt(x[1],0),gt(x[2],0)))", |x| {
        (x[0] > 0) == (x[1] <= 0 || x[2] > 0)
    });
    intension("in( x[0] , set(1, x[1]) )", |x| x[0] == 1 || x[0] == x[1]);
    intension("in(x[0],set())", |_| false);
    intension("notin(div(2,x[0]),set(1,2))", |x| x[0] == -1 || x[0] == 3);
    intension("eq(1,2)", |_| false);
    intension("<function> eq(x[0],x[0]) </function>", |_| true);
}

#[test]
fn all_different_and_all_equal() {
    check("<allDifferent> x[] </allDifferent>", |x| differ(x.to_vec()));
    check("<allDifferent> x[0] x[1] x[0] </allDifferent>", |_| false);
    check("<allDifferent> x[0] add(x[1],1) 2 </allDifferent>", |x| differ([x[0], x[1] + 1, 2]));
    let except =
        |list| format!("<allDifferent><list>{list}</list><except>0 1</except></allDifferent>");
    let counted = |values: Vec<Value>| values.into_iter().filter(|v| !matches!(v, 0 | 1));
    check(&except("x[]"), |x| differ(counted(x.to_vec())));
    check(&except("x[0] neg(x[1]) x[2]"), |x| differ(counted(vec![x[0], -x[1], x[2]])));
    check("<allEqual> x[1..3] </allEqual>", |x| x[1] == x[2] && x[2] == x[3]);
    check("<allEqual><list>x[]</list><except>0</except></allEqual>", |x| {
        x.iter().all(|&a| x.iter().all(|&b| a == b || a == 0 || b == 0))
    });
}

#[test]
fn a_matrix_posts_each_row_and_column_and_lists_post_each_pair() {
    let grid = r#"<array id="m" size="[3][2]"> 0..2 </array>"#;
    let matrix =
        |text| read(grid, &format!("<allDifferent><matrix>{text}</matrix></allDifferent>"));
    let lines = ["m[1][0] m[1][1]", "m[2][0] m[2][1]", "m[1][0] m[2][0]", "m[1][1] m[2][1]"];
    assert_eq!(scopes(&matrix("m[1..2][]")), lines);
    assert_eq!(scopes(&matrix("(m[1][0],m[1][1]) (m[2][0],m[2][1])")), lines);

    let lists = "<list>m[0][]</list><list>m[1][]</list><list>m[2][]</list>";
    let model = read(grid, &format!("<allDifferent>{lists}<except>(0,0)</except></allDifferent>"));
    assert_eq!(model.constraints().len(), 3);
    assert_means(&model, |m| differ(m.chunks(2).map(|p| 3 * p[0] + p[1]).filter(|&n| n != 0)));
}

#[test]
fn sum_and_count() {
    let sum = |coeffs: &str, condition: &str| {
        format!("<sum><list>x[0..2]</list>{coeffs}<condition>{condition}</condition></sum>")
    };
    let total = |x: &[Value]| x[0] + x[1] + x[2];
    check(&sum("", "(le,x[3])"), |x| total(x) <= x[3]);
    check(&sum("", "( in , 2..4 )"), |x| (2..=4).contains(&total(x)));
    check(&sum("", "(notin,-1..4)"), |x| !(-1..=4).contains(&total(x)));
    check(&sum("", "(in,{0,7})"), |x| matches!(total(x), 0 | 7));
    check(&sum("<coeffs>2x2 -3</coeffs>", "(ne,1)"), |x| 2 * x[0] + 2 * x[1] - 3 * x[2] != 1);
    check(&sum("<coeffs>x[1..3]</coeffs>", "(eq,4)"), |x| {
        x[0] * x[1] + x[1] * x[2] + x[2] * x[3] == 4
    });
    check("<sum><list>eq(x[0],1) x[1] x[1]</list><condition>(gt,2)</condition></sum>", |x| {
        Value::from(x[0] == 1) + 2 * x[1] > 2
    });
    let count = |values| {
        format!(
            "<count><list>x[0..2]</list><values>{values}</values><condition>(eq,x[3])</condition></count>"
        )
    };
    let among =
        |x: &[Value], values: &[Value]| x[..3].iter().filter(|v| values.contains(v)).count();
    check(&count("1 2 2"), |x| among(x, &[1, 2]) as Value == x[3]);
    check(&count("x[0]"), |x| among(x, &x[..1]) as Value == x[3]);
}

#[test]
fn element() {
    let element = |parts: &str| format!("<element>{parts}</element>");
    check(&element("<list>x[0..2]</list><index>x[3]</index><value>2</value>"), |x| {
        at(&x[..3], x[3]) == Some(2)
    });
    check(
        &element(r#"<list startIndex="1">3 0</list><index>x[0]</index><value>x[1]</value>"#),
        |x| at(&[3, 0], x[0] - 1) == Some(x[1]),
    );
    check(
        &element("<list>x[0..1]</list><index>x[0]</index><condition>(notin,{0,3})</condition>"),
        |x| at(&x[..2], x[0]).is_some_and(|item| item != 0 && item != 3),
    );
    check(&element("<list>x[0..2]</list><value>x[3]</value>"), |x| x[..3].contains(&x[3]));
    let matrix = r#"<matrix startColIndex="1">(0,1)(2,3)</matrix><index>x[0] x[1]</index>"#;
    check(&element(&format!("{matrix}<value>x[2]</value>")), |x| {
        matches!(x[..2], [0 | 1, 1 | 2]) && 2 * x[0] + x[1] - 1 == x[2]
    });
}

#[test]
fn ordered_clause_and_instantiation() {
    check("<ordered><list>x[]</list><operator>ge</operator></ordered>", |x| {
        x.is_sorted_by(|a, b| a >= b)
    });
    check(r#"<ordered case="strictlyIncreasing"> x[] </ordered>"#, |x| {
        x.is_sorted_by(|a, b| a < b)
    });
    let lengths = "<list>x[0..2]</list><lengths>1 x[3]</lengths><operator>lt</operator>";
    check(&format!("<ordered>{lengths}</ordered>"), |x| x[0] + 1 < x[1] && x[1] + x[3] < x[2]);
    let fixed = "<instantiation><list>x[]</list><values>2x2 *x1 -1</values></instantiation>";
    check(fixed, |x| matches!(x, [2, 2, _, -1]));
    let clause =
        read(r#"<array id="b" size="[3]">0 1</array>"#, "<clause>b[0] not(b[1]) b[2]</clause>");
    assert_means(&clause, |b| b != [0, 1, 0]);
}

#[test]
fn regular_and_mdd() {
    let guessing = "<transitions>(a,0,a)(a,1,a)(a,1,b)(b,0,c)</transitions><start>a</start>";
    check(&format!("<regular><list>x[]</list>{guessing}<final>c d</final></regular>"), |x| {
        matches!(x, [0 | 1, 0 | 1, 1, 0])
    });
    let arcs = "(n,2,t)(r,0,n)(r,-1,m)(m,3,t)(m,2,t)";
    check(&format!("<mdd><list>x[0] x[2]</list><transitions>{arcs}</transitions></mdd>"), |x| {
        matches!([x[0], x[2]], [0, 2] | [-1, 2 | 3])
    });
}
