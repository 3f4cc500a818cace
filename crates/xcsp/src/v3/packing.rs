//! `<noOverlap>`, `<cumulative>`, `<binPacking>` and `<knapsack>`.

use relsieve_model::{Condition, Expr, Global, Loads, Op, Span, Task};

use crate::error::{Fault, Result};
use crate::terms::Parser;
use crate::xml::{Element, required};

fn spans(origins: Vec<Expr>, lengths: Vec<Expr>) -> impl Iterator<Item = Span> {
    origins.into_iter().zip(lengths).map(|(origin, length)| Span { origin, length })
}

pub fn no_overlap(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [origins, lengths] = element.parts(["origins", "lengths"])?;
    let (origins, lengths) = (required(origins, "origins")?, required(lengths, "lengths")?);
    let is_tuples = |part: &Element| part.text.trim_ascii_start().starts_with('(');
    let has_dimensions = is_tuples(origins) || is_tuples(lengths);
    let mut rows = |part| match has_dimensions {
        true => parser.matrix(part),
        false => Ok(parser.expressions(part)?.into_iter().map(|item| vec![item]).collect()),
    };
    let (origins, lengths) = (rows(origins)?, rows(lengths)?);
    if !origins.iter().map(Vec::len).eq(lengths.iter().map(Vec::len)) {
        return Err(Fault::malformed("it needs one length for each origin"));
    }
    let boxes = origins.into_iter().zip(lengths).map(|(o, l)| spans(o, l).collect()).collect();
    Ok(Global::NoOverlap { boxes, zero_ignored: element.attribute("zeroIgnored") != Some("false") })
}

pub fn cumulative(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [origins, lengths, ends, heights, condition] =
        element.parts(["origins", "lengths", "ends", "heights", "condition"])?;
    let origins = parser.expressions(required(origins, "origins")?)?;
    let count = origins.len();
    let lengths = parser.one_for_each(required(lengths, "lengths")?, count, "lengths")?;
    let ends = ends.map(|ends| parser.one_for_each(ends, count, "ends")).transpose()?;
    let heights = parser.one_for_each(required(heights, "heights")?, count, "heights")?;
    let mut ends = ends.into_iter().flatten();
    let task = |(span, height)| Task { span, end: ends.next(), height };
    let tasks = spans(origins, lengths).zip(heights).map(task).collect();
    Ok(Global::Cumulative {
        tasks,
        condition: parser.condition(required(condition, "condition")?)?,
    })
}

pub fn bin_packing(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, sizes, forms @ ..] =
        element.parts(["list", "sizes", "condition", "conditions", "limits", "loads"])?;
    let items = parser.expressions(required(list, "list")?)?;
    let sizes = parser.one_for_each(required(sizes, "sizes")?, items.len(), "sizes")?;
    let mut each = |op, part| -> Result<Loads> {
        let terms = parser.expressions(part)?.into_iter();
        Ok(Loads::Each(0, terms.map(|term| Condition::Compare(op, term)).collect()))
    };
    let loads = match forms {
        [None, None, Some(limits), None] => each(Op::Le, limits)?,
        [None, None, None, Some(loads)] => each(Op::Eq, loads)?,
        [Some(condition), None, None, None] => Loads::Used(parser.condition(condition)?),
        [None, Some(conditions), None, None] => {
            let first = conditions.number_attribute("startIndex")?.unwrap_or(0);
            Loads::Each(first, parser.conditions(conditions)?)
        }
        _ => {
            let forms = "<condition>, <conditions>, <limits> and <loads>";
            return Err(Fault::malformed(format!("it needs just one of {forms}")));
        }
    };
    Ok(Global::BinPacking { items, sizes, loads })
}

pub fn knapsack(parser: &mut Parser, element: &Element) -> Result<Global> {
    let parts = element.only_children()?;
    let names = Vec::from_iter(parts.iter().map(|part| part.name));
    let limit = match names[..] {
        ["list", "weights", "condition", "profits", "condition"] => parser.condition(&parts[2])?,
        _ => {
            let parts = "<list>, <weights>, <condition>, <profits> and <condition>";
            return Err(Fault::malformed(format!("it needs {parts}, in that order")));
        }
    };
    let items = parser.expressions(&parts[0])?;
    let weights = parser.one_for_each(&parts[1], items.len(), "weights")?;
    let profits = parser.one_for_each(&parts[3], items.len(), "profits")?;
    Ok(Global::Knapsack { items, weights, limit, profits, goal: parser.condition(&parts[4])? })
}
