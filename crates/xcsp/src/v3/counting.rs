//! `<sum>`, `<count>`, `<nValues>`, `<cardinality>` and `<clause>`.

use relsieve_model::{Condition, Expr, Global};

use crate::error::Result;
use crate::terms::{Parser, Term};
use crate::xml::{Element, required};

pub fn sum(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, coeffs, condition] = element.parts(["list", "coeffs", "condition"])?;
    let items = parser.expressions(required(list, "list")?)?;
    let coefficients = match coeffs {
        Some(coeffs) => parser.one_for_each(coeffs, items.len(), "coefficients")?,
        None => vec![Expr::Const(1); items.len()],
    };
    let condition = parser.condition(required(condition, "condition")?)?;
    Ok(Global::Sum { items, coefficients, condition })
}

pub fn count(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, values, condition] = element.parts(["list", "values", "condition"])?;
    Ok(Global::Count {
        items: parser.expressions(required(list, "list")?)?,
        values: parser.expressions(required(values, "values")?)?,
        condition: parser.condition(required(condition, "condition")?)?,
    })
}

pub fn n_values(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, except, condition] = element.parts(["list", "except", "condition"])?;
    Ok(Global::NValues {
        items: parser.expressions(required(list, "list")?)?,
        except: parser.numbers(except)?,
        condition: parser.condition(required(condition, "condition")?)?,
    })
}

pub fn cardinality(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, values, occurs] = element.parts(["list", "values", "occurs"])?;
    let values = required(values, "values")?;
    let condition = |term| match term {
        Term::Set(set) => Ok(Condition::In(set)),
        term => term.into_expr().map(Condition::equals),
    };
    let occurs = parser.terms(required(occurs, "occurs")?)?.into_iter().map(condition);
    Ok(Global::Cardinality {
        items: parser.expressions(required(list, "list")?)?,
        values: parser.expressions(values)?,
        occurs: occurs.collect::<Result<_>>()?,
        closed: values.attribute("closed") == Some("true"),
    })
}

pub fn clause(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list] = element.parts_or_text(["list"])?;
    let literals = parser.expressions(required(list, "list")?)?;
    parser.builder.post_predicate(Expr::any(literals))
}
