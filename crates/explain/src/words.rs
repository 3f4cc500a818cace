//! Pieces of sentences.

use relsieve_model::{ConstraintId, Model, VarId};
use relsieve_solver::{Deletion, Step};

/// Such as "a, b and c". A long list ends in a count.
pub fn and_list(items: impl IntoIterator<Item = String>) -> String {
    const LONGEST: usize = 12;
    let mut items: Vec<_> = items.into_iter().collect();
    if items.len() > LONGEST {
        let more = items.split_off(LONGEST - 1).len();
        items.push(format!("{more} more"));
    }
    match &items[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn constraints(model: &Model, ids: &[ConstraintId]) -> String {
    and_list(ids.iter().map(|&id| model.describe(id)))
}

pub(crate) fn variables(model: &Model, vars: &[VarId]) -> String {
    and_list(vars.iter().map(|&var| model.name(var).to_owned()))
}

/// The sentence of a run of `count` steps that starts with `first`: see [`crate::Trace::runs`].
pub fn sentence(model: &Model, first: &Step, count: usize) -> String {
    match first.deletion {
        Deletion::Tuple(id, _) if count > 1 => {
            format!("{} loses {count} tuples: {}", model.describe(id), first.reason(model))
        }
        _ => first.sentence(model),
    }
}
