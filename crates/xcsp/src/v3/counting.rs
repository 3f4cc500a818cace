//! `<sum>`, `<count>`, `<element>` and `<clause>`, each one predicate.

use relsieve_model::{Expr, Op};

use crate::builder::size;
use crate::error::{Fault, Result};
use crate::operators::{self, Condition, any, copies, headed};
use crate::terms::Parser;
use crate::xml::{Element, required};

fn post(parser: &mut Parser, left: Expr, condition: Condition) -> Result<()> {
    let expr = condition.on(left, &mut parser.builder.terms)?;
    parser.builder.post_predicate(expr)
}

pub fn sum(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, coeffs, condition] = element.parts(["list", "coeffs", "condition"])?;
    let mut terms = parser.expressions(required(list, "list")?)?;
    if let Some(coeffs) = coeffs {
        let coeffs = parser.expressions(coeffs)?;
        if coeffs.len() != terms.len() {
            let message = format!("{} coefficients for {} terms", coeffs.len(), terms.len());
            return Err(Fault::malformed(message));
        }
        let product = |(coeff, term)| match coeff {
            Expr::Const(1) => term,
            coeff => Expr::apply(Op::Mul, [coeff, term]),
        };
        terms = coeffs.into_iter().zip(terms).map(product).collect();
    }
    let condition = parser.condition(required(condition, "condition")?)?;
    post(parser, operators::sum(terms), condition)
}

pub fn count(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, values, condition] = element.parts(["list", "values", "condition"])?;
    let items = parser.expressions(required(list, "list")?)?;
    let values = parser.expressions(required(values, "values")?)?;
    let op = if values.len() == 1 { Op::Eq } else { Op::In };
    let budget = &mut parser.builder.terms;
    let matches = items.into_iter().map(|item| Ok(headed(op, item, copies(&values, budget)?)));
    let total = operators::sum(matches.collect::<Result<_>>()?);
    let condition = parser.condition(required(condition, "condition")?)?;
    post(parser, total, condition)
}

pub fn element(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, matrix, index, value, condition] =
        element.parts(["list", "matrix", "index", "value", "condition"])?;
    let condition = match (value, condition) {
        (Some(value), None) => Condition::Compare(Op::Eq, parser.expression(value)?),
        (None, Some(condition)) => parser.condition(condition)?,
        _ => return Err(Fault::malformed("it needs either <value> or <condition>")),
    };
    let selected = match (list, matrix, index) {
        (Some(list), None, Some(index)) => {
            let index = from_zero(parser.expression(index)?, list, "startIndex")?;
            let items = parser.expressions(list)?;
            if items.is_empty() {
                return Err(list.blame(Fault::malformed("it is empty")));
            }
            headed(Op::Element, index, items)
        }
        (Some(list), None, None) => return membership(parser, list, condition),
        (None, Some(matrix), _) => matrix_cell(parser, matrix, required(index, "index")?)?,
        _ => return Err(Fault::malformed("it needs either <list> or <matrix>")),
    };
    post(parser, selected, condition)
}

fn from_zero(index: Expr, list: &Element, start_attribute: &str) -> Result<Expr> {
    Ok(match list.number_attribute(start_attribute)? {
        None | Some(0) => index,
        Some(start) => Expr::apply(Op::Sub, [index, Expr::Const(start)]),
    })
}

fn matrix_cell(parser: &mut Parser, matrix: &Element, index: &Element) -> Result<Expr> {
    let wrong = |_| index.blame(Fault::malformed("a matrix needs two indices"));
    let [row, column] = <[Expr; 2]>::try_from(parser.expressions(index)?).map_err(wrong)?;
    let row = from_zero(row, matrix, "startRowIndex")?;
    let column = from_zero(column, matrix, "startColIndex")?;
    let rows = parser.matrix(matrix)?;
    parser.builder.terms.spend(rows.len() * size(&column))?;
    let in_each_row = rows.into_iter().map(|items| headed(Op::Element, column.clone(), items));
    Ok(headed(Op::Element, row, in_each_row.collect()))
}

/// With no index, some item meets the condition.
fn membership(parser: &mut Parser, list: &Element, condition: Condition) -> Result<()> {
    let items = parser.expressions(list)?;
    let condition_size = match &condition {
        Condition::Compare(_, right) => size(right),
        Condition::In(set) | Condition::NotIn(set) => set.size(),
    };
    let budget = &mut parser.builder.terms;
    budget.spend(items.len().saturating_mul(condition_size))?;
    let ways = items.into_iter().map(|item| condition.clone().on(item, budget));
    let expr = any(ways.collect::<Result<_>>()?);
    parser.builder.post_predicate(expr)
}

pub fn clause(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list] = element.parts_or_text(["list"])?;
    let literals = parser.expressions(required(list, "list")?)?;
    parser.builder.post_predicate(any(literals))
}
