use relsieve_xcsp::ErrorKind;

use crate::{assert_means, scopes};

pub const SAMPLE: &str = r#"<instance>
<presentation name="made up" format="XCSP 2.1" type="CSP">A sample.</presentation>
<domains nbDomains="1"><domain name="D" nbValues="4">-1 1..3</domain></domains>
<variables nbVariables="4">
  <variable name="A" domain="D"/> <variable name="B-1" domain="D"/>
  <variable name="X" domain="D"/> <variable name="4" domain="D"/>
</variables>
<relations nbRelations="2">
  <relation name="R" arity="2" nbTuples="2" semantics="conflicts">1 2| -1 3|</relation>
  <relation name="E" arity="1" nbTuples="0" semantics="conflicts"/>
</relations>
<predicates nbPredicates="1"><predicate name="P">
  <parameters>int X int Y int Z</parameters>
  <expression><functional>and(true,le(sub(X,Y),Z))</functional></expression>
</predicate></predicates>
<constraints nbConstraints="4">
  <constraint name="C0" arity="2" scope="A B-1" reference="R"/>
  <constraint name="C1" arity="1" scope="A" reference="E"/>
  <constraint name="C2" arity="2" scope="X 4" reference="P"><parameters>4 X -1</parameters></constraint>
  <constraint name="C3" arity="2" scope="A X" reference="global:allDifferent">
    <parameters>[ A X 2 ]</parameters>
  </constraint>
</constraints>
</instance>"#;

#[test]
fn relations_predicates_and_all_different() {
    let model = relsieve_xcsp::read(SAMPLE).unwrap();
    assert_eq!(scopes(&model), ["A B-1", "A", "X 4", "A X"]);
    assert_eq!(model.constraints()[2].label.as_deref(), Some("C2"));
    assert_means(&model, |v| {
        !matches!(v[..2], [1, 2] | [-1, 3]) && v[3] < v[2] && v[0] != v[2] && v[0] != 2 && v[2] != 2
    });
}

#[test]
fn faults_have_their_kind_and_line() {
    use ErrorKind::*;
    for (from, to, kind, line) in [
        (r#"type="CSP""#, r#"type="WCSP""#, Unsupported, 2),
        (r#"nbTuples="2" semantics="conflicts""#, r#"semantics="soft""#, Unsupported, 9),
        ("nbConstraints", "maximalCost", Unsupported, 16),
        ("global:allDifferent", "global:diffn", Unsupported, 20),
        ("global:allDifferent", "global:cumulative", Malformed, 20),
        ("2 ]", "2 }", Malformed, 20),
        ("| -1 3|", "| -1|", Malformed, 9),
        ("1 2|", "1 2 3|", Malformed, 9),
        ("A B-1", "A", Malformed, 17),
        (r#"reference="E""#, r#"reference="F""#, Malformed, 18),
        ("4 X -1", "4 X", Malformed, 19),
        (r#"name="X""#, r#"name="A""#, Malformed, 6),
    ] {
        let error = relsieve_xcsp::read(&SAMPLE.replace(from, to)).unwrap_err();
        assert_eq!((error.kind, error.line), (kind, line), "{to}: {error}");
    }
}
