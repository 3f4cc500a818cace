//! The reader against the meaning of each element, and the writer against the reader.

mod constraints;
mod globals;
mod refusals;
mod structure;
mod version2;
mod writing;

use relsieve_model::{Model, Value};
use relsieve_testkit::solutions;

/// An XCSP3 file whose variables are on line 2, and whose constraints start on line 3.
fn file(variables: &str, constraints: &str) -> String {
    format!(
        "<instance format=\"XCSP3\" type=\"CSP\">\n<variables>{variables}</variables>\n\
         <constraints>{constraints}</constraints></instance>"
    )
}

fn read(variables: &str, constraints: &str) -> Model {
    relsieve_xcsp::read(&file(variables, constraints))
        .unwrap_or_else(|error| panic!("{error} in {constraints}"))
}

fn written(model: &Model) -> String {
    let mut bytes = Vec::new();
    relsieve_xcsp::write(model, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Checks that the solutions are the assignments of which `meaning` holds, also once written.
#[track_caller]
fn assert_means(model: &Model, meaning: impl Fn(&[Value]) -> bool) {
    let mut free = Model::new();
    for variable in model.variables() {
        free.declare(variable.clone());
    }
    let expected: Vec<_> = solutions(&free).into_iter().filter(|x| meaning(x)).collect();
    assert_eq!(solutions(model), expected, "{}", written(model));
    assert_eq!(solutions(&relsieve_xcsp::read(&written(model)).unwrap()), expected);
}

/// The names in each constraint's scope.
fn scopes(model: &Model) -> Vec<String> {
    let names =
        |scope: &[_]| scope.iter().map(|&var| model.name(var)).collect::<Vec<_>>().join(" ");
    model.constraints().iter().map(|constraint| names(&constraint.scope)).collect()
}
