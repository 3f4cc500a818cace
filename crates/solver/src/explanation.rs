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
    /// Whether the level found it by assigning a value on trial.
    pub probed: bool,
}

/// How the steps of a level end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// How propagation ended.
    pub status: Status,
    /// After a wipe-out, constraints that the steps leave with no joint solution. There may be
    /// none if a domain was declared empty.
    pub clash: Vec<ConstraintId>,
}

/// Every deletion of a level, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// None of them empties a domain.
    pub steps: Vec<Step>,
    /// What follows them.
    pub ending: Ending,
}

impl Step {
    /// A step that needs no probe.
    pub fn new(deletion: Deletion, constraints: &[ConstraintId]) -> Self {
        Self { deletion, constraints: constraints.to_vec(), probed: false }
    }

    /// Its constraints in the problem's own words, such as "row 3 with box 2".
    pub fn reason(&self, model: &Model) -> String {
        let names: Vec<String> = self.constraints.iter().map(|&id| model.describe(id)).collect();
        match &names[..] {
            [first, middle @ .., last] if !middle.is_empty() => {
                format!("{first} with {} and {last}", middle.join(", "))
            }
            _ => names.join(" with "),
        }
    }

    /// The step in the problem's own words, such as "r3c4 is not 7: row 3 with box 2".
    pub fn sentence(&self, model: &Model) -> String {
        let reason = self.reason(model);
        match &self.deletion {
            Deletion::Value(var, value) => format!("{}: {reason}", model.deny(*var, *value)),
            Deletion::Tuple(id, tuple) => {
                let cells = model.constraint(*id).scope.iter().zip(tuple);
                let cells: Vec<String> =
                    cells.map(|(&var, &value)| model.say(var, value)).collect();
                format!("{} is not ({}): {reason}", model.describe(*id), cells.join(", "))
            }
        }
    }
}
