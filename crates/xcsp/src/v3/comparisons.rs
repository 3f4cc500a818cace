//! `<allDifferent>`, `<allEqual>` and `<ordered>`.

use relsieve_model::{Expr, Op, Rule, Value};

use crate::builder::Builder;
use crate::domains::as_value;
use crate::error::{Fault, Result, excerpt};
use crate::operators::{self, all, any, copies, pairwise};
use crate::terms::{Parser, as_variable};
use crate::xml::{Element, required};

pub fn all_different(parser: &mut Parser, element: &Element) -> Result<()> {
    if element.children.iter().filter(|child| child.name == "list").count() > 1 {
        return different_lists(parser, element);
    }
    let [list, matrix, except] = element.parts_or_text(["list", "matrix", "except"])?;
    let except = exceptions(parser, except)?;
    match (list, matrix) {
        (Some(list), None) => {
            let items = parser.expressions(list)?;
            post_different(parser.builder, &items, &except)
        }
        (None, Some(matrix)) => {
            let rows = parser.matrix(matrix)?;
            let column = |index: usize| rows.iter().map(|row| row[index].clone()).collect();
            let columns: Vec<_> = (0..rows[0].len()).map(column).collect();
            let mut lines = rows.iter().chain(&columns);
            lines.try_for_each(|line| post_different(parser.builder, line, &except))
        }
        _ => Err(Fault::malformed("it needs either <list> or <matrix>")),
    }
}

fn exceptions(parser: &mut Parser, except: Option<&Element>) -> Result<Vec<Expr>> {
    except.map_or(Ok(Vec::new()), |except| parser.expressions(except))
}

fn post_different(builder: &mut Builder, items: &[Expr], except: &[Expr]) -> Result<()> {
    let constant = |expr: &Expr| match expr {
        Expr::Const(number) => Some(as_value(*number)),
        _ => None,
    };
    let scope: Option<Vec<_>> = items.iter().map(as_variable).collect();
    let values: Option<Vec<Option<Value>>> = except.iter().map(constant).collect();
    if let (Some(scope), Some(values)) = (scope, values) {
        builder.terms.spend(values.len())?;
        return builder
            .post(scope, Rule::AllDifferent { except: values.into_iter().flatten().collect() });
    }
    let expr = pairwise(Op::Ne, items, except, &mut builder.terms)?;
    builder.post_predicate(expr)
}

/// One constraint for each pair of lists: they differ somewhere, or spell an excepted tuple.
fn different_lists(parser: &mut Parser, element: &Element) -> Result<()> {
    let (mut lists, mut except) = (Vec::new(), Vec::new());
    for child in element.only_children()? {
        match child.name {
            "list" => lists.push(parser.expressions(child)?),
            "except" => except.extend(parser.matrix(child)?),
            _ => return Err(child.unsupported()),
        }
    }
    if lists.iter().chain(&except).any(|list| list.len() != lists[0].len()) {
        return Err(Fault::malformed("the lists and excepted tuples differ in length"));
    }
    let builder = &mut *parser.builder;
    for (index, first) in lists.iter().enumerate() {
        for second in &lists[index + 1..] {
            let mut compare = |op, other: &[Expr]| -> Result<Vec<Expr>> {
                let pairs = first.iter().zip(other);
                pairs
                    .map(|(a, b)| Ok(Expr::Apply(op, copies([a, b], &mut builder.terms)?)))
                    .collect()
            };
            let mut ways = compare(Op::Ne, second)?;
            for tuple in &except {
                ways.push(all(compare(Op::Eq, tuple)?));
            }
            builder.post_predicate(any(ways))?;
        }
    }
    Ok(())
}

pub fn all_equal(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, except] = element.parts_or_text(["list", "except"])?;
    let items = parser.expressions(required(list, "list")?)?;
    let except = exceptions(parser, except)?;
    let expr = if except.is_empty() && items.len() > 1 {
        Expr::Apply(Op::Eq, items)
    } else {
        pairwise(Op::Eq, &items, &except, &mut parser.builder.terms)?
    };
    parser.builder.post_predicate(expr)
}

pub fn ordered(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, lengths, operator] = element.parts_or_text(["list", "lengths", "operator"])?;
    let op = match (element.attribute("case"), operator) {
        (None, _) => required(operator, "operator")?.scan(|c| operators::named(c.word()?))?,
        (Some("increasing"), None) => Op::Le,
        (Some("strictlyIncreasing"), None) => Op::Lt,
        (Some("decreasing"), None) => Op::Ge,
        (Some("strictlyDecreasing"), None) => Op::Gt,
        (Some(case), _) => return Err(Fault::unsupported(format!("case=\"{}\"", excerpt(case)))),
    };
    if !matches!(op, Op::Lt | Op::Le | Op::Ge | Op::Gt) {
        return Err(Fault::malformed("the operator must be lt, le, ge or gt"));
    }
    let items = parser.expressions(required(list, "list")?)?;
    let lengths = lengths.map(|lengths| parser.expressions(lengths)).transpose()?;
    if lengths.as_ref().is_some_and(|lengths| lengths.len() + 1 != items.len()) {
        return Err(Fault::malformed("it needs one length fewer than it has variables"));
    }
    let mut lengths = lengths.into_iter().flatten();
    let links = items.windows(2).map(|pair| {
        let left = match lengths.next() {
            Some(length) => Expr::apply(Op::Add, [pair[0].clone(), length]),
            None => pair[0].clone(),
        };
        Expr::apply(op, [left, pair[1].clone()])
    });
    parser.builder.post_predicate(all(links.collect()))
}
