//! How a wipe-out ends.

use relsieve_model::{ConstraintId, Model, VarId};

use crate::hall::HallSet;
use crate::words;

/// What a contradiction leaves empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emptied {
    /// The domain of a variable that earlier steps had narrowed, or that was declared empty.
    Domain(VarId),
    /// The tuples of a constraint.
    Table(ConstraintId),
}

/// The end of a level that wipes out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction {
    /// What is left empty.
    pub emptied: Emptied,
    /// These have no joint solution. There is none if a domain was declared empty.
    pub constraints: Vec<ConstraintId>,
    /// How many steps come before it. Any later ones delete what the emptied domain had left.
    pub after: usize,
    pub(crate) hall_set: Option<HallSet>,
}

impl Contradiction {
    /// The variables at the heart of it, where they are fewer than the constraints' own.
    pub fn culprits(&self) -> &[VarId] {
        match (&self.hall_set, &self.emptied) {
            (Some(set), _) => &set.vars,
            (None, Emptied::Domain(var)) => std::slice::from_ref(var),
            (None, Emptied::Table(_)) => &[],
        }
    }

    /// Such as "row 2 cannot hold: r2c5 and r2c8 are both 9".
    pub fn sentence(&self, model: &Model) -> String {
        let names = words::constraints(model, &self.constraints);
        let clash = match (&self.hall_set, self.constraints.len()) {
            (Some(set), _) => format!("{names} cannot hold: {}", set.sentence(model)),
            (None, 1) => format!("{names} cannot hold"),
            (None, _) => format!("{names} clash"),
        };
        match self.emptied {
            Emptied::Domain(var) if self.constraints.is_empty() => {
                format!("{} has no value left", model.name(var))
            }
            Emptied::Domain(var) => format!("{clash}, so {} has no value left", model.name(var)),
            Emptied::Table(_) if self.hall_set.is_some() => clash,
            Emptied::Table(_) if self.constraints.len() == 1 => format!("{clash}: it has no tuple"),
            Emptied::Table(id) => format!("{clash}, so {} has no tuple left", model.describe(id)),
        }
    }
}
