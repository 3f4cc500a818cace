use relsieve_model::{
    Constraint, Expr, Model, ModelError, Op, Relation, STAR, VarId, Variable, Violation,
};

#[test]
fn a_bad_constraint_is_refused_and_leaves_no_trace() {
    let mut model = Model::new();
    let x = model.variable("x", [0, 100]);
    let reserved = model.variable("r", [STAR, 0]);
    let over_x = |op, operands: &[usize]| {
        Constraint::predicate([x], Expr::apply(op, operands.iter().copied().map(Expr::Arg)))
    };
    let pairs = Relation::allowed([[0, 0]]);
    for (constraint, error) in [
        (Constraint::all_different([x, VarId(2)]), ModelError::UnknownVariable),
        (Constraint::all_different([reserved]), ModelError::ReservedValue("r".into())),
        (Constraint::table([x], pairs), ModelError::Arity { columns: 2, variables: 1 }),
        (over_x(Op::Lt, &[0]), ModelError::Malformed),
        (over_x(Op::Lt, &[0, 1]), ModelError::Malformed),
        (over_x(Op::Pow, &[0, 0]), ModelError::Overflow),
    ] {
        assert_eq!(model.post(constraint), Err(error));
    }
    assert!(model.constraints().is_empty());
}

#[test]
fn a_check_names_what_is_violated() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.variable(name, 1..=3));
    model.post(Constraint::all_different([x, y]).labelled("row 1")).unwrap();
    model.post(Constraint::table([y, x, y], Relation::forbidden([[3, STAR, 3]]))).unwrap();
    assert_eq!(model.check(&[1, 2]), Ok(()));
    assert_eq!(model.check(&[1]), Err(Violation::Length));
    assert_eq!(model.check(&[1, 4]), Err(Violation::Domain("y".into())));
    assert_eq!(model.check(&[2, 2]), Err(Violation::Constraint("row 1".into())));
    assert_eq!(model.check(&[1, 3]), Err(Violation::Constraint("c1(y, x, y)".into())));
}

#[test]
fn values_are_spelt_in_the_words_of_the_problem() {
    let mut model = Model::new();
    let size = model.variable("size", 0..2);
    let colour =
        model.declare(Variable { name: "colour".into(), domain: (0..2).into(), symbolic: true });
    model.set_symbols(vec!["red".into(), "blue".into()]);
    assert_eq!((model.find("colour"), model.find("shape")), (Some(colour), None));
    assert_eq!(model.deny(size, 1), "size is not 1");
    assert_eq!(model.deny(colour, 1), "colour is not blue");
    model.set_denial(|model, var, value| format!("no {}", model.spell(var, value)));
    assert_eq!(model.deny(colour, 0), "no red");
}
