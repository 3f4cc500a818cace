//! XCSP3 identifiers for a model's variables, with `x[0]`, `x[1]` gathered back into arrays.

use relsieve_model::{Model, VarId};
use rustc_hash::FxHashSet;

use crate::limits;

/// Words that XCSP3 does not allow as identifiers, besides its operators.
const KEYWORDS: &str = "set in notin card union inter diff sdiff hull djoint subset subseq \
    supseq supset convex sqrt nroot exp ln log sin cos tan asin acos atan sinh cosh tanh others \
    fdiv fmod PI E";

/// A `<var>` if it has no sizes, else an `<array>`.
pub struct Declaration {
    pub id: String,
    pub sizes: Vec<usize>,
    pub cells: Vec<VarId>,
}

pub struct Names {
    pub declarations: Vec<Declaration>,
    pub of_variable: Vec<String>,
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
        && crate::operators::find(name).is_none()
}

/// Splits `x[1][2]` into its array and indices. Any other name has no indices.
fn split(name: &str) -> (&str, Vec<usize>) {
    let cell = || {
        let (array, indices) = name.strip_suffix(']')?.split_once('[')?;
        let index = |text: &str| text.parse::<u32>().ok().filter(|index| index.to_string() == text);
        let indices = indices.split("][").map(|text| Some(index(text)? as usize));
        Some((array, indices.collect::<Option<_>>()?))
    };
    cell().unwrap_or((name, Vec::new()))
}

impl Names {
    pub fn of(model: &Model) -> Self {
        let parts: Vec<_> = model.var_ids().map(|var| (var, split(model.name(var)))).collect();
        let is_symbolic = |var: VarId| model.variables()[var.index()].symbolic;
        // An array declares its cells in row-major order, and the order must stay as it is.
        let runs = parts.chunk_by(|(u, (a, i)), (v, (b, j))| {
            a == b && i.len() == j.len() && i < j && is_symbolic(*u) == is_symbolic(*v)
        });
        let wanted: FxHashSet<&str> = parts.iter().map(|(_, (id, _))| *id).collect();
        let mut taken = FxHashSet::default();
        let mut names = Self { declarations: Vec::new(), of_variable: Vec::new() };
        for run in runs {
            let (id, first) = &run[0].1;
            let size = |axis| run.iter().map(|(_, (_, at))| at[axis] + 1).fold(0, usize::max);
            let sizes: Vec<usize> = (0..first.len()).map(size).collect();
            let count = sizes.iter().fold(1_usize, |count, &size| count.saturating_mul(size));
            let cells: Vec<_> = run.iter().map(|(var, _)| *var).collect();
            if is_identifier(id) && count <= limits::VARIABLES && taken.insert((*id).to_owned()) {
                names.of_variable.extend(cells.iter().map(|&var| model.name(var).to_owned()));
                names.declarations.push(Declaration { id: (*id).to_owned(), sizes, cells });
                continue;
            }
            for var in cells {
                let mut id = model.name(var).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                if !is_identifier(&id) {
                    id.insert_str(0, "v_");
                }
                while wanted.contains(id.as_str()) || !taken.insert(id.clone()) {
                    id = format!("{id}_{}", var.0);
                }
                names.of_variable.push(id.clone());
                names.declarations.push(Declaration { id, sizes: Vec::new(), cells: vec![var] });
            }
        }
        names
    }
}
