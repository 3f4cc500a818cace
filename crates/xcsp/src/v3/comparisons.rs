//! `<allDifferent>`, `<allEqual>`, `<ordered>`, `<lex>` and `<precedence>`.

use relsieve_model::{Domain, Expr, Global, Op};
use rustc_hash::FxHashSet;

use crate::error::{Fault, Result, excerpt};
use crate::operators::{self, copies, pairwise};
use crate::terms::Parser;
use crate::xml::{Element, required};

fn columns(rows: &[Vec<Expr>]) -> Vec<Vec<Expr>> {
    (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].clone()).collect()).collect()
}

pub fn all_different(parser: &mut Parser, element: &Element) -> Result<()> {
    if element.children.iter().filter(|child| child.name == "list").count() > 1 {
        return different_lists(parser, element);
    }
    let [list, matrix, except] = element.parts_or_text(["list", "matrix", "except"])?;
    let except = parser.numbers(except)?;
    let lines = match (list, matrix) {
        (Some(list), None) => vec![parser.expressions(list)?],
        (None, Some(matrix)) => {
            let rows = parser.matrix(matrix)?;
            let columns = columns(&rows);
            [rows, columns].concat()
        }
        _ => return Err(Fault::malformed("it needs either <list> or <matrix>")),
    };
    lines.into_iter().try_for_each(|items| {
        parser.builder.post_global(&[], Global::AllDifferent { items, except: except.clone() })
    })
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
                ways.push(Expr::all(compare(Op::Eq, tuple)?));
            }
            builder.post_predicate(Expr::any(ways))?;
        }
    }
    Ok(())
}

pub fn all_equal(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, except] = element.parts_or_text(["list", "except"])?;
    let items = parser.expressions(required(list, "list")?)?;
    let except = Vec::from_iter(parser.numbers(except)?.into_iter().map(Expr::Const));
    let expr = if except.is_empty() && items.len() > 1 {
        Expr::Apply(Op::Eq, items)
    } else {
        pairwise(Op::Eq, &items, &except, &mut parser.builder.terms)?
    };
    parser.builder.post_predicate(expr)
}

/// The comparison that an `<operator>` or the attribute `case` names.
fn order(element: &Element, operator: Option<&Element>) -> Result<Op> {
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
    Ok(op)
}

pub fn ordered(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, lengths, operator] = element.parts_or_text(["list", "lengths", "operator"])?;
    let op = order(element, operator)?;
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
    parser.builder.post_predicate(Expr::all(links))
}

/// Lists are one chain. A matrix is two: one of its rows, and one of its columns.
pub fn lex(parser: &mut Parser, element: &Element) -> Result<()> {
    let (last, others) = match element.only_children()?.split_last() {
        Some((last, others)) if last.name == "operator" => (last, others),
        _ => return Err(Fault::malformed("it does not end with <operator>")),
    };
    let op = order(element, Some(last))?;
    let chains = match others {
        [matrix] if matrix.name == "matrix" => {
            let rows = parser.matrix(matrix)?;
            let columns = columns(&rows);
            vec![rows, columns]
        }
        [] => return Err(Fault::malformed("it needs either <list> or <matrix>")),
        _ => {
            let list = |part: &Element| match part.name {
                "list" | "limit" => parser.expressions(part),
                _ => Err(part.unsupported()),
            };
            vec![others.iter().map(list).collect::<Result<_>>()?]
        }
    };
    chains
        .into_iter()
        .try_for_each(|lists| parser.builder.post_global(&[], Global::Lex { lists, op }))
}

pub fn precedence(parser: &mut Parser, element: &Element) -> Result<Global> {
    let [list, values] = element.parts_or_text(["list", "values"])?;
    let list = required(list, "list")?;
    let covered = values.is_some_and(|values| values.attribute("covered") == Some("true"));
    let values = match values {
        Some(_) => parser.numbers(values)?,
        None => {
            let (variables, mut seen) = (parser.variables(list)?, FxHashSet::default());
            let domains =
                variables.into_iter().map(|var| parser.builder.model.domain(var).values());
            let domains = domains.filter(|values| seen.insert(values.as_ptr()));
            let every = Domain::from_iter(domains.flatten().copied());
            parser.builder.terms.spend(every.len())?;
            every.values().iter().map(|&value| value.into()).collect()
        }
    };
    Ok(Global::Precedence { items: parser.expressions(list)?, values, covered })
}
