//! `<element>`, `<minimum>`, `<maximum>`, `<channel>` and `<circuit>`.

use relsieve_model::{Condition, Expr, Global, Index, List, Rank};

use crate::error::{Fault, Result};
use crate::terms::Parser;
use crate::xml::{Element, required};

fn numbered(parser: &mut Parser, list: &Element) -> Result<List> {
    let first = list.number_attribute("startIndex")?.unwrap_or(0);
    Ok(List { items: parser.expressions(list)?, first })
}

fn rank(element: Option<&Element>) -> Rank {
    match element.and_then(|element| element.attribute("rank")) {
        Some("first") => Rank::First,
        Some("last") => Rank::Last,
        _ => Rank::Any,
    }
}

pub fn element(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, matrix, index, value, condition] =
        element.parts(["list", "matrix", "index", "value", "condition"])?;
    let condition = match (value, condition) {
        (Some(value), None) => Condition::equals(parser.expression(value)?),
        (None, Some(condition)) => parser.condition(condition)?,
        _ => return Err(Fault::malformed("it needs either <value> or <condition>")),
    };
    let (items, indexes) = match (list, matrix) {
        (Some(list), None) => {
            let List { items, first } = numbered(parser, list)?;
            let term = index.map(|index| parser.expression(index)).transpose()?;
            let indexes = Vec::from_iter(term.map(|term| Index { term, first, len: items.len() }));
            (items, indexes)
        }
        (None, Some(matrix)) => cells(parser, matrix, required(index, "index")?)?,
        _ => return Err(Fault::malformed("it needs either <list> or <matrix>")),
    };
    Ok(Global::Element { items, indexes, rank: rank(index), condition })
}

fn cells(
    parser: &mut Parser,
    matrix: &Element,
    index: &Element,
) -> Result<(Vec<Expr>, Vec<Index>)> {
    let wrong = |_| index.blame(Fault::malformed("a matrix needs two indices"));
    let [row, column] = <[Expr; 2]>::try_from(parser.expressions(index)?).map_err(wrong)?;
    let rows = parser.matrix(matrix)?;
    let first = |attribute| matrix.number_attribute(attribute).map(Option::unwrap_or_default);
    let indexes = vec![
        Index { term: row, first: first("startRowIndex")?, len: rows.len() },
        Index { term: column, first: first("startColIndex")?, len: rows[0].len() },
    ];
    Ok((rows.concat(), indexes))
}

/// `<minimum>` and `<maximum>`, and their forms in `Arg`, whose condition is on the position.
pub fn extremum(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, index, condition] = element.parts(["list", "index", "condition"])?;
    let list = numbered(parser, required(list, "list")?)?;
    let condition = condition.map(|condition| parser.condition(condition)).transpose()?;
    let (value, position, rank) = match (element.name.ends_with("Arg"), index) {
        (true, Some(index)) => return Err(index.unsupported()),
        (true, None) => (None, condition, rank(Some(element))),
        (false, _) => {
            let term = index.map(|index| parser.expression(index)).transpose()?;
            (condition, term.map(Condition::equals), rank(index))
        }
    };
    Ok(Global::Extremum { greatest: element.name.starts_with("max"), list, value, position, rank })
}

pub fn channel(parser: &mut Parser, element: &Element) -> Result<Global> {
    if element.children.is_empty() {
        return Ok(Global::Channel { list: numbered(parser, element)?, inverse: None });
    }
    if let [list, inverse] = element.only_children()?
        && [list.name, inverse.name] == ["list"; 2]
    {
        let (list, inverse) = (numbered(parser, list)?, numbered(parser, inverse)?);
        return Ok(Global::Channel { list, inverse: Some(inverse) });
    }
    let [list, value] = element.parts(["list", "value"])?;
    let list = numbered(parser, required(list, "list")?)?;
    Ok(match value {
        Some(value) => Global::Indicator { list, index: parser.expression(value)? },
        None => Global::Channel { list, inverse: None },
    })
}

pub fn circuit(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, size] = element.parts_or_text(["list", "size"])?;
    let mut successors = numbered(parser, required(list, "list")?)?;
    // PyCSP3 writes the start index on the constraint itself.
    successors.first = element.number_attribute("startIndex")?.unwrap_or(successors.first);
    let size = size.map(|size| parser.expression(size)).transpose()?;
    Ok(Global::Circuit { successors, size })
}
