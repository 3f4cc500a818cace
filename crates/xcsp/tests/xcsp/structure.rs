//! Variables, slices, groups, slides, and XML as people write it.

use std::sync::Arc;

use relsieve_model::{Model, Rule, Value};
use relsieve_testkit::solutions;

use crate::{assert_means, file, read, scopes, written};

const FIVE: &str = r#"<array id="x" size="[5]"> 0..2 </array>"#;

fn declared(model: &Model) -> Vec<(&str, &[Value])> {
    model.variables().iter().map(|v| (v.name.as_str(), v.domain.values())).collect()
}

#[test]
fn arrays_have_mixed_domains_and_holes() {
    let variables = r#"
        <array id="a" size="[2][2]">
          <domain for="others"> 7 </domain> <domain for="a[][0]"> 3 -1..1 0 </domain>
        </array>
        <array id="h" size="[3]"> <domain for="h[2] h[0]"> 1 2 </domain> </array>
        <var id="v"> 5 </var> <array id="w" size="[1]" as="v"/>"#;
    let model = read(variables, "<allDifferent> h[] a[1][] </allDifferent>");
    let expected: [(&str, &[Value]); 8] = [
        ("a[0][0]", &[-1, 0, 1, 3]),
        ("a[0][1]", &[7]),
        ("a[1][0]", &[-1, 0, 1, 3]),
        ("a[1][1]", &[7]),
        ("h[0]", &[1, 2]),
        ("h[2]", &[1, 2]),
        ("v", &[5]),
        ("w[0]", &[5]),
    ];
    assert_eq!(declared(&model), expected);
    assert_eq!(scopes(&model), ["h[0] h[2] a[1][0] a[1][1]"]);
    assert_eq!(declared(&relsieve_xcsp::read(&written(&model)).unwrap()), expected);
}

#[test]
fn slices_run_in_row_major_order() {
    let model = read(
        r#"<array id="c" size="[2][3][4]">0</array>"#,
        "<allDifferent>c[][1][2..3]</allDifferent>",
    );
    assert_eq!(scopes(&model), ["c[0][1][2] c[0][1][3] c[1][1][2] c[1][1][3]"]);
}

#[test]
fn symbols_are_shared_between_domains() {
    let model = read(
        r#"<var id="p" type="symbolic">red green blue</var> <var id="q" as="p"/>
           <var id="r" type="symbolic">pink blue</var> <var id="n">0 1</var>"#,
        "<intension>ne(p,red)</intension> <allDifferent>p q</allDifferent>
         <intension>eq(q,r)</intension>
         <extension><list>p n</list><supports>(green,1)(black,*)</supports></extension>",
    );
    for model in [relsieve_xcsp::read(&written(&model)).unwrap(), model] {
        let found = solutions(&model);
        assert_eq!(found.len(), 1);
        assert_eq!(
            relsieve_xcsp::instantiation(&model, &found[0]),
            "<instantiation> <list> p q r n </list> <values> green blue blue 1 </values> </instantiation>"
        );
    }
}

#[test]
fn the_rest_of_a_group_follows_its_highest_parameter() {
    let model = read(
        FIVE,
        r#"<block class="a"><block><group note="n">
             <sum><list>%...</list><condition>(in,%0)</condition></sum>
             <args>{1,4} x[0..2]</args> <args>2..3 x[3] mul(x[4],2)</args> <args>{2} 1 x[0]</args>
           </group></block></block>"#,
    );
    assert_eq!(model.constraints().len(), 3);
    assert_means(&model, |x| {
        matches!(x[0] + x[1] + x[2], 1 | 4) && matches!(x[3] + 2 * x[4], 2 | 3) && x[0] == 1
    });
}

#[test]
fn slides_post_each_window() {
    let slide = |attributes: &str, lists: &str| {
        let text = format!("<slide {attributes}>{lists}<intension>ne(%0,%1)</intension></slide>");
        scopes(&read(FIVE, &text)).join(",").replace(['x', '[', ']', ' '], "")
    };
    assert_eq!(slide("", "<list>x[]</list>"), "01,12,23,34");
    assert_eq!(slide(r#"circular="true""#, "<list>x[]</list>"), "01,12,23,34,40");
    assert_eq!(slide("", r#"<list offset="2" collect="2">x[]</list>"#), "01,23");
    assert_eq!(slide("", r#"<list>x[0..1]</list><list offset="2">x[2..4]</list>"#), "02,14");
    assert_eq!(slide("", "<list>x[0]</list>"), "");
}

#[test]
fn equal_tables_expressions_and_domains_are_stored_once() {
    let model = read(
        r#"<array id="x" size="[5]"> 0..2 </array> <var id="y"> 2 1 0 </var>"#,
        r#"<group><extension><list>%...</list><supports id="t">(0,1)</supports></extension>
             <args>x[0..1]</args><args>x[1..2]</args></group>
           <extension><list>x[3] y</list><supports as="t"/></extension>
           <extension><list>x[4] y</list><conflicts>(0,1)</conflicts></extension>
           <intension>lt(x[0],y)</intension><intension>lt(x[2],x[1])</intension>"#,
    );
    let address = |rule: &Rule| match rule {
        Rule::Table(relation) => Arc::as_ptr(relation).addr(),
        Rule::Predicate(expr) => Arc::as_ptr(expr).addr(),
        _ => unreachable!(),
    };
    let addresses: Vec<_> = model.constraints().iter().map(|c| address(&c.rule)).collect();
    assert_eq!(addresses.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [3, 1, 2]);
    let domains = declared(&model);
    assert!(std::ptr::eq(domains[0].1, domains[5].1));
}

#[test]
fn any_spelling_of_the_xml_gives_the_same_model() {
    let text = file(
        "<var id = 'a' note='1 &lt; 2'>1<!-- c --> 2\r\n&#51;</var><?tool x?>",
        "<intension><![CDATA[ne(a,]]>2)</intension></constraints><annotations><decision>a</decision>\
         </annotations><constraints>",
    );
    let text =
        format!("\u{feff}<?xml version=\"1.0\"?>\n<!DOCTYPE instance>{text}\n<!-- end -->\n");
    assert_eq!(solutions(&relsieve_xcsp::read(&text).unwrap()), [[1], [3]]);
}
