//! Turns a failing network into one that a person can read.

use relsieve_model::{Constraint, Expr, Model, Rule, STAR, Value};

/// Drops constraints from `model` for as long as it still `fails`.
pub fn minimise(model: &Model, fails: impl Fn(&Model) -> bool) -> Model {
    let mut smallest = model.clone();
    for dropped in model.constraint_ids().collect::<Vec<_>>().into_iter().rev() {
        let mut smaller = Model::new();
        for variable in model.variables() {
            smaller.declare(variable.clone());
        }
        for id in smallest.constraint_ids().filter(|&id| id != dropped) {
            smaller.post(smallest.constraint(id).clone()).expect("it was posted before");
        }
        if fails(&smaller) {
            smallest = smaller;
        }
    }
    smallest
}

/// The model as text, one variable or constraint a line.
pub fn show(model: &Model) -> String {
    let variables =
        model.variables().iter().map(|v| format!("{} in {:?}\n", v.name, v.domain.values()));
    let constraints = model.constraints().iter().enumerate().map(|(i, constraint)| {
        let Constraint { scope, rule, .. } = constraint;
        let names: Vec<_> = scope.iter().map(|&var| model.name(var)).collect();
        format!("c{i}({}): {}\n", names.join(", "), show_rule(rule, &names))
    });
    variables.chain(constraints).collect()
}

fn show_rule(rule: &Rule, names: &[&str]) -> String {
    let cell = |&value: &Value| if value == STAR { "*".to_owned() } else { value.to_string() };
    let row = |row: &[Value]| format!("({})", row.iter().map(cell).collect::<Vec<_>>().join(","));
    match rule {
        Rule::Table(relation) => {
            format!("{:?} {}", relation.polarity(), relation.rows().map(row).collect::<String>())
        }
        Rule::AllDifferent { except } => format!("allDifferent except {except:?}"),
        Rule::Predicate(expr) => show_expr(expr, names),
        Rule::Global(global) => format!("{global:?}"),
        Rule::Automaton(automaton) => {
            let moves = automaton.transitions().iter();
            let moves: String = moves.map(|t| row(&[t.from as _, t.value, t.to as _])).collect();
            format!("automaton from {} to {:?} by {moves}", automaton.start(), automaton.finals())
        }
    }
}

fn show_expr(expr: &Expr, names: &[&str]) -> String {
    match expr {
        Expr::Const(value) => value.to_string(),
        Expr::Arg(position) => names[*position].to_owned(),
        Expr::Apply(op, operands) => {
            let operands: Vec<_> = operands.iter().map(|e| show_expr(e, names)).collect();
            format!("{op:?}({})", operands.join(", "))
        }
    }
}
