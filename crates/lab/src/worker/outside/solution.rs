//! Checks an outside solver's `v` lines against the instance that it was given.

use std::collections::HashMap;

use relsieve_model::{Model, Value, VarId};

use super::handout::{Handout, attribute, tags};
use crate::Outcome;

/// More cells than this, in one list, are no solution of an instance that relsieve reads.
const MOST_CELLS: usize = 4 * relsieve_xcsp::limits::VARIABLES;

/// The outcome and the detail of a run that said `s SATISFIABLE`, with these `v` lines.
pub fn judge(handout: &Handout, values: &str) -> (Outcome, Option<String>) {
    let unchecked = |cause: &str| (Outcome::Sat, Some(format!("{cause}, so nothing was checked")));
    if values.trim().is_empty() {
        return unchecked("it printed no solution");
    }
    let Ok(model) = relsieve_xcsp::read(&handout.text) else {
        return unchecked("relsieve cannot read the instance");
    };
    match check(&model, &handout.text, values) {
        Ok(()) => (Outcome::Sat, None),
        Err(cause) => (Outcome::Crash, Some(format!("its solution is wrong: {cause}"))),
    }
}

/// Takes an `<instantiation>`, or bare values in the order of declaration.
fn check(model: &Model, instance: &str, answer: &str) -> Result<(), String> {
    let mut cells: Vec<Option<VarId>> = match last_element(answer, "list") {
        Some(list) => listed_cells(model, instance, list)?,
        None => model.var_ids().map(Some).collect(),
    };
    let words = expand_repeats(last_element(answer, "values").unwrap_or(answer))?;
    // Some solvers print `*` for the holes of an array, and some skip them.
    if words.len() != cells.len() {
        cells.retain(Option::is_some);
    }
    if words.len() != cells.len() {
        return Err(format!("it has {} values for {} variables", words.len(), cells.len()));
    }
    let mut given = vec![None; model.variables().len()];
    for (var, word) in cells.into_iter().zip(words).filter_map(|(var, word)| Some((var?, word))) {
        given[var.index()] = Some(word);
    }
    let mut is_constrained = vec![false; given.len()];
    for var in model.constraints().iter().flat_map(|constraint| &constraint.scope) {
        is_constrained[var.index()] = true;
    }
    let value = |var: VarId| -> Result<Value, String> {
        let (name, mut domain) = (model.name(var), model.domain(var).values().iter().copied());
        let value = match given[var.index()] {
            None if is_constrained[var.index()] => None,
            // Any value will do, so the first must.
            None | Some("*") => domain.next(),
            Some(word) if model.variables()[var.index()].symbolic => {
                domain.find(|&value| model.symbol(var, value) == Some(word))
            }
            Some(word) => word.parse().ok(),
        };
        value.ok_or_else(|| format!("it gives {name} no value of its domain"))
    };
    let values = model.var_ids().map(value).collect::<Result<Vec<_>, _>>()?;
    model.check(&values).map_err(|violation| violation.to_string())
}

/// The text of the last element with this name.
fn last_element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let before_end = &text[..text.rfind(&format!("</{name}"))?];
    Some(before_end.rsplit_once('>')?.1)
}

/// Values, with `7x3` for three sevens.
fn expand_repeats(values: &str) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    for word in values.split_whitespace() {
        let repeated = word.split_once('x').and_then(|(value, times)| {
            let times: usize = times.parse().ok()?;
            (value == "*" || value.parse::<i64>().is_ok()).then_some((value, times))
        });
        let (value, times) = repeated.unwrap_or((word, 1));
        if words.len().saturating_add(times) > MOST_CELLS {
            return Err("it has too many values".into());
        }
        words.resize(words.len() + times, value);
    }
    Ok(words)
}

/// The variables of a list such as `y x[] z[0..2][1]`, with `None` for a hole in an array.
fn listed_cells(model: &Model, instance: &str, list: &str) -> Result<Vec<Option<VarId>>, String> {
    let by_name: HashMap<&str, VarId> = model.var_ids().map(|var| (model.name(var), var)).collect();
    let declarations = tags(instance).take_while(|tag| tag.name().into_inner() != "constraints");
    let sizes: HashMap<String, String> = declarations
        .filter_map(|tag| Some((attribute(&tag, "id")?, attribute(&tag, "size")?)))
        .collect();
    let mut cells = Vec::new();
    for word in list.split_whitespace() {
        let unknown = || format!("it names {word}, which the instance lacks");
        match by_name.get(word) {
            Some(&var) => cells.push(Some(var)),
            None => {
                let names = cell_names(word, &sizes).filter(|_| cells.len() < MOST_CELLS);
                cells.extend(names.ok_or_else(unknown)?.iter().map(|n| by_name.get(&**n).copied()));
            }
        }
    }
    Ok(cells)
}

/// The cells of part of an array, in row-major order.
fn cell_names(part: &str, sizes: &HashMap<String, String>) -> Option<Vec<String>> {
    fn brackets(text: &str) -> Vec<&str> {
        text.split('[').skip(1).map(|inside| inside.trim().trim_end_matches(']').trim()).collect()
    }
    let array = part.split('[').next()?;
    let (indices, sizes) = (brackets(part), brackets(sizes.get(array)?));
    let mut names = (indices.len() == sizes.len()).then(|| vec![array.to_owned()])?;
    for (index, size) in indices.into_iter().zip(sizes) {
        let size: usize = size.parse().ok()?;
        let (first, last) = index.split_once("..").unwrap_or((index, index));
        let range = match index {
            "" => 0..size,
            _ => first.parse().ok()?..last.parse::<usize>().ok().filter(|&last| last < size)? + 1,
        };
        let extend =
            |name: &String| range.clone().map(|at| format!("{name}[{at}]")).collect::<Vec<_>>();
        names = names.iter().flat_map(extend).collect();
    }
    Some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    const INSTANCE: &str = r#"<instance format="XCSP3" type="CSP"><variables>
        <array id="x" size="[2][2]"><domain for="x[0][] x[1][0]"> -1..2 </domain></array>
        <var id="free"> 4 5 </var> <var id="s" type="symbolic"> ax2 b </var>
        </variables><constraints>
        <intension> eq(x[0][0],x[0][1]) </intension> <intension> lt(x[0][1],x[1][0]) </intension>
        </constraints></instance>"#;

    fn verdict(list: &str, values: &str) -> Result<(), String> {
        let answer = format!(
            "<instantiation type='solution'> <list> {list} </list> <values>{values}</values> \
             </instantiation>"
        );
        check(&relsieve_xcsp::read(INSTANCE).unwrap(), INSTANCE, &answer)
    }

    #[test]
    fn every_spelling_of_a_solution_is_accepted() {
        for (list, values) in [
            ("x[][] free s", "-1x2 2 *x2 ax2"),
            ("x[][]", "0 0 1"),
            ("s x[1][0] x[0][0..1]", "b 2 1 1"),
        ] {
            assert_eq!(verdict(list, values), Ok(()), "{list}: {values}");
        }
        assert_eq!(check(&relsieve_xcsp::read(INSTANCE).unwrap(), INSTANCE, "0 0 1 5 b"), Ok(()));
    }

    #[test]
    fn what_is_no_solution_is_refused() {
        for (list, values) in [
            ("x[][]", "0 1 2"),
            ("x[][]", "0 0 3"),
            ("x[][]", "0 0"),
            ("x[][]", "0x99999999999"),
            ("x[1][0]", "1"),
            ("x[][] s", "0 0 1 c"),
            ("x[][] y", "0 0 1 0"),
            ("x[0..9][]", "0 0 1"),
        ] {
            assert!(verdict(list, values).is_err(), "{list}: {values}");
        }
    }
}
