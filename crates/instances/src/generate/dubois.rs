//! Olivier Dubois's unsatisfiable chains, from the DIMACS challenge.

use relsieve_model::{Constraint, Domain, Model, Relation};
use serde::{Deserialize, Serialize};

use super::parameters::{Arguments, Parameter};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dubois {
    degree: u32,
}

impl Dubois {
    pub(super) const PARAMETERS: &[Parameter] =
        &[Parameter::new("degree", "N", "The chain has 3N variables and 2N constraints").or("15")];

    pub(super) fn read(given: &Arguments) -> Result<Self, String> {
        Ok(Self { degree: given.within("degree", 3..=1_000_000)? })
    }

    /// Every variable is in two constraints, so their parities cannot add up to an odd number.
    pub(super) fn generate(&self) -> Model {
        let n = self.degree as usize;
        let mut model = Model::new();
        let domain = Domain::from(0..=1);
        let x: Vec<_> =
            (0..3 * n).map(|i| model.variable(format!("x[{i}]"), domain.clone())).collect();
        let odd = Relation::allowed([[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 1]]);
        let even = Relation::allowed([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]);

        let mut scopes = vec![[2 * n - 2, 2 * n - 1, 0]];
        scopes.extend((0..n - 2).map(|i| [i, 2 * n + i, i + 1]));
        scopes.extend((n - 2..n).map(|i| [i, 3 * n - 2, 3 * n - 1]));
        scopes.extend((n..2 * n - 2).map(|i| [i, 4 * n - 3 - i, i - 1]));
        let last = ([2 * n - 2, 2 * n - 1, 2 * n - 3], &even);
        for (scope, parity) in scopes.into_iter().map(|scope| (scope, &odd)).chain([last]) {
            let table = Constraint::table(scope.map(|i| x[i]), parity.clone());
            model.post(table).expect("the tables are ternary");
        }
        model
    }
}
