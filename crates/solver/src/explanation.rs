//! Deletions, and the constraints that force them.

use relsieve_model::{ConstraintId, Model, Value, VarId};

use crate::Status;

/// Something that a level deletes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deletion {
    /// A value of a variable.
    Value(VarId, Value),
    /// A valid tuple of a constraint, by position in its scope.
    Tuple(ConstraintId, Vec<Value>),
}

/// One deletion with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// What was deleted.
    pub deletion: Deletion,
    /// After the steps before it, no joint solution of these alone has what was deleted.
    pub constraints: Vec<ConstraintId>,
}

/// Every deletion of a level, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// After a wipe-out, the last steps empty a domain, unless a constraint has no variable.
    pub steps: Vec<Step>,
    /// How propagation ended.
    pub status: Status,
}

impl Step {
    /// The step in the problem's own words, such as "r3c4 is not 7: row 3 with box 2".
    pub fn sentence(&self, model: &Model) -> String {
        let names: Vec<String> = self.constraints.iter().map(|&id| model.describe(id)).collect();
        let reason = match &names[..] {
            [first, middle @ .., last] if !middle.is_empty() => {
                format!("{first} with {} and {last}", middle.join(", "))
            }
            _ => names.join(" with "),
        };
        match &self.deletion {
            Deletion::Value(var, value) => format!("{}: {reason}", model.deny(*var, *value)),
            Deletion::Tuple(id, tuple) => {
                let cells = model.constraint(*id).scope.iter().zip(tuple);
                let cells: Vec<String> =
                    cells.map(|(&var, &value)| model.spell(var, value)).collect();
                format!("{} is not ({}): {reason}", model.describe(*id), cells.join(", "))
            }
        }
    }
}

impl Explanation {
    /// The steps that delete a value of `var`, and the earlier ones that they build on.
    pub fn leading_to(&self, model: &Model, var: VarId) -> Self {
        let mut read_variables = vec![false; model.variables().len()];
        let mut read_constraints = vec![false; model.constraints().len()];
        read_variables[var.index()] = true;
        let mut steps = Vec::new();
        for step in self.steps.iter().rev() {
            let matters = match step.deletion {
                Deletion::Value(var, _) => read_variables[var.index()],
                Deletion::Tuple(id, _) => read_constraints[id.index()],
            };
            if matters {
                for &id in &step.constraints {
                    read_constraints[id.index()] = true;
                    model
                        .constraint(id)
                        .scope
                        .iter()
                        .for_each(|var| read_variables[var.index()] = true);
                }
                steps.push(step.clone());
            }
        }
        steps.reverse();
        Self { steps, status: self.status }
    }
}
