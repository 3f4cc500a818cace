//! Lists, slices of arrays, expressions and conditions. An `Arg` here numbers a model's variable.

use relsieve_model::{Condition, Expr, Set, VarId};

use crate::builder::{Array, Builder, Declared, as_variable, undeclared};
use crate::cursor::Cursor;
use crate::error::{Fault, Result, excerpt};
use crate::limits;
use crate::operators;
use crate::xml::Element;

/// One item of a list.
#[derive(Clone)]
pub enum Term {
    Expr(Expr),
    Set(Set),
    Star,
}

/// What the parameters of a template stand for.
#[derive(Clone, Copy, Default)]
pub struct Bindings<'b> {
    /// The values of `%0`, `%1` and so on.
    pub values: &'b [Term],
    /// Where `%...` starts.
    pub rest: usize,
    /// Other names for `values`, as an XCSP 2 predicate has.
    pub names: &'b [String],
}

pub struct Parser<'p> {
    pub builder: &'p mut Builder,
    pub bindings: Bindings<'p>,
}

/// The cells that the brackets after an array's name select.
pub struct Slice {
    /// Row-major offsets into the array.
    pub offsets: Vec<usize>,
    /// The length of each dimension that is not a single index.
    pub shape: Vec<usize>,
}

pub fn variable_term(var: VarId) -> Term {
    Term::Expr(Expr::Arg(var.index()))
}

impl Term {
    pub fn into_expr(self) -> Result<Expr> {
        match self {
            Self::Expr(expr) => Ok(expr),
            _ => Err(Fault::malformed("expected a variable, a value or an expression")),
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::Expr(expr) => expr.size(),
            Self::Set(Set::Members(members)) => 1 + members.iter().map(Expr::size).sum::<usize>(),
            Self::Set(Set::Range(..)) | Self::Star => 1,
        }
    }
}

impl Slice {
    pub fn parse(cursor: &mut Cursor, name: &str, sizes: &[usize]) -> Result<Self> {
        let wrong = |problem: String| Fault::malformed(format!("`{}` {problem}", excerpt(name)));
        let mut slice = Self { offsets: vec![0], shape: Vec::new() };
        for &size in sizes {
            if !cursor.eat_adjacent("[") {
                return Err(wrong(format!("needs {} pairs of brackets", sizes.len())));
            }
            let (indices, is_single) = if cursor.eat("]") {
                (0..size, false)
            } else {
                let low = cursor.integer()?;
                let high = cursor.eat("..").then(|| cursor.integer()).transpose()?;
                cursor.expect("]")?;
                let ends = [low, high.unwrap_or(low)];
                if let Some(index) = ends.iter().find(|&&index| index < 0 || index >= size as i64) {
                    return Err(wrong(format!("has no index {index}")));
                }
                if ends[0] > ends[1] {
                    return Err(wrong(format!("has an empty slice {low}..{}", ends[1])));
                }
                (ends[0] as usize..ends[1] as usize + 1, high.is_none())
            };
            if is_single {
                slice.offsets.iter_mut().for_each(|outer| *outer = *outer * size + indices.start);
            } else {
                slice.shape.push(indices.len());
                let inner = |&outer: &usize| indices.clone().map(move |i| outer * size + i);
                slice.offsets = slice.offsets.iter().flat_map(inner).collect();
            }
        }
        Ok(slice)
    }
}

impl Parser<'_> {
    /// The items of an element's text.
    pub fn terms(&mut self, element: &Element) -> Result<Vec<Term>> {
        self.scan(element, |parser, cursor| {
            let mut terms = Vec::new();
            while !cursor.is_done() {
                parser.term(cursor, 0, &mut terms)?;
            }
            Ok(terms)
        })
    }

    /// The items of an element's text, with ranges written out.
    pub fn expressions(&mut self, element: &Element) -> Result<Vec<Expr>> {
        let terms = self.terms(element)?;
        self.flatten(terms).map_err(|fault| element.blame(fault))
    }

    pub fn expression(&mut self, element: &Element) -> Result<Expr> {
        self.scan(element, |parser, cursor| parser.single(cursor)?.into_expr())
    }

    /// The items of an element's text, which must be one or more variables.
    pub fn variables(&mut self, element: &Element) -> Result<Vec<VarId>> {
        let variables: Option<Vec<_>> =
            self.expressions(element)?.iter().map(as_variable).collect();
        let fault = match variables {
            Some(variables) if !variables.is_empty() => return Ok(variables),
            Some(_) => Fault::malformed("it holds no variable"),
            None => Fault::unsupported("a value or an expression in place of a variable"),
        };
        Err(element.blame(fault))
    }

    /// The items of an element's text, which must be one for each of `count` terms.
    pub fn one_for_each(
        &mut self,
        element: &Element,
        count: usize,
        what: &str,
    ) -> Result<Vec<Expr>> {
        let items = self.expressions(element)?;
        if items.len() != count {
            return Err(Fault::malformed(format!("{} {what} for {count} terms", items.len())));
        }
        Ok(items)
    }

    /// The values in a part that may be absent.
    pub fn numbers(&mut self, part: Option<&Element>) -> Result<Vec<i64>> {
        let Some(part) = part else { return Ok(Vec::new()) };
        let number = |item| match item {
            Expr::Const(number) => Ok(number),
            _ => Err(part.blame(Fault::malformed("it holds something other than a value"))),
        };
        self.expressions(part)?.into_iter().map(number).collect()
    }

    /// `(operator,operand)`
    pub fn condition(&mut self, element: &Element) -> Result<Condition> {
        self.scan(element, Self::next_condition)
    }

    /// Any number of conditions.
    pub fn conditions(&mut self, element: &Element) -> Result<Vec<Condition>> {
        self.scan(element, |parser, cursor| cursor.all(|cursor| parser.next_condition(cursor)))
    }

    fn next_condition(&mut self, cursor: &mut Cursor) -> Result<Condition> {
        cursor.expect("(")?;
        let name = cursor.word()?;
        cursor.expect(",")?;
        let operand = self.single(cursor)?;
        cursor.expect(")")?;
        condition(name, operand)
    }

    /// Rows of equal length, written `(a,b)(c,d)` or as a slice with two free dimensions.
    pub fn matrix(&mut self, element: &Element) -> Result<Vec<Vec<Expr>>> {
        self.scan(element, |parser, cursor| {
            let rows = match cursor.peek() {
                Some(b'(') => cursor.all(|cursor| {
                    cursor.expect("(")?;
                    let row = parser.operands(cursor, ")", 0)?;
                    parser.flatten(row)
                })?,
                _ => parser.matrix_slice(cursor)?,
            };
            let width = rows.first().map_or(0, Vec::len);
            if width == 0 || rows.iter().any(|row| row.len() != width) {
                return Err(Fault::malformed("the rows are empty or differ in length"));
            }
            Ok(rows)
        })
    }

    fn matrix_slice(&mut self, cursor: &mut Cursor) -> Result<Vec<Vec<Expr>>> {
        if cursor.peek() == Some(b'%') {
            return Err(Fault::unsupported("a parameter in place of a matrix"));
        }
        let name = cursor.word()?;
        let Some(Declared::Array(array)) = self.builder.names.get(name) else {
            return Err(undeclared(name));
        };
        let slice = Slice::parse(cursor, name, &array.sizes)?;
        self.builder.terms.spend(slice.offsets.len())?;
        let [_, width] = slice.shape[..] else {
            return Err(Fault::malformed("a matrix needs two free dimensions"));
        };
        let cell = |&offset: &usize| Ok(Expr::Arg(defined_cell(array, offset, name)?.index()));
        slice.offsets.chunks(width).map(|row| row.iter().map(cell).collect()).collect()
    }

    fn scan<T>(
        &mut self,
        element: &Element,
        parse: impl FnOnce(&mut Self, &mut Cursor) -> Result<T>,
    ) -> Result<T> {
        // A template is scanned once for each member, so even its white space has a cost.
        const BYTES_A_TERM: usize = 64;
        self.builder.terms.spend_in_file(element.text.len() / BYTES_A_TERM)?;
        element.scan(|cursor| parse(self, cursor))
    }

    fn flatten(&mut self, terms: Vec<Term>) -> Result<Vec<Expr>> {
        let mut expressions = Vec::with_capacity(terms.len());
        for term in terms {
            match term {
                Term::Set(Set::Range(low, high)) => {
                    self.builder.terms.spend(high.saturating_sub(low).max(0) as usize)?;
                    expressions.extend((low..=high).map(Expr::Const));
                }
                term => expressions.push(term.into_expr()?),
            }
        }
        Ok(expressions)
    }

    fn single(&mut self, cursor: &mut Cursor) -> Result<Term> {
        let mut terms = Vec::with_capacity(1);
        self.term(cursor, 0, &mut terms)?;
        let count = terms.len();
        let wrong = || Fault::malformed(format!("expected one item, but it stands for {count}"));
        terms.pop().filter(|_| count == 1).ok_or_else(wrong)
    }

    fn operands(&mut self, cursor: &mut Cursor, close: &str, depth: usize) -> Result<Vec<Term>> {
        limits::check_depth(depth + 1)?;
        let mut operands = Vec::new();
        cursor.until(close, |cursor| self.term(cursor, depth + 1, &mut operands))?;
        Ok(operands)
    }

    /// Reads one token, which may stand for several items.
    fn term(&mut self, cursor: &mut Cursor, depth: usize, out: &mut Vec<Term>) -> Result<()> {
        self.builder.terms.spend(1)?;
        if cursor.is_at_integer() {
            return self.number(cursor, out);
        }
        if cursor.eat("%") {
            return self.parameter(cursor, out);
        }
        if cursor.eat("*") {
            return self.repeat(cursor, Term::Star, out);
        }
        let term = if cursor.eat("{") {
            let members = self.operands(cursor, "}", depth)?;
            self.call("set", members)?
        } else {
            let name = cursor.word()?;
            if !cursor.eat("(") {
                return self.name(cursor, name, out);
            }
            let operands = self.operands(cursor, ")", depth)?;
            self.call(name, operands)?
        };
        out.push(term);
        Ok(())
    }

    /// `7` or the range `1..7`.
    fn number(&mut self, cursor: &mut Cursor, out: &mut Vec<Term>) -> Result<()> {
        let number = cursor.integer()?;
        if cursor.eat_adjacent("..") {
            out.push(Term::Set(Set::Range(number, cursor.integer()?)));
            return Ok(());
        }
        self.repeat(cursor, Term::Expr(Expr::Const(number)), out)
    }

    /// Adds a value or a star, three times if `x3` follows.
    fn repeat(&mut self, cursor: &mut Cursor, term: Term, out: &mut Vec<Term>) -> Result<()> {
        let count = if cursor.eat_adjacent("x") { cursor.integer()? } else { 1 };
        let count = usize::try_from(count).map_err(|_| Fault::malformed("a count is negative"))?;
        self.builder.terms.spend(count.saturating_sub(1))?;
        out.extend(std::iter::repeat_n(term, count));
        Ok(())
    }

    fn parameter(&mut self, cursor: &mut Cursor, out: &mut Vec<Term>) -> Result<()> {
        let Bindings { values, rest, .. } = self.bindings;
        let bound = if cursor.eat_adjacent("...") {
            values.get(rest..).filter(|_| !values.is_empty())
        } else {
            let index = usize::try_from(cursor.integer()?).ok();
            index.and_then(|index| values.get(index)).map(std::slice::from_ref)
        };
        let bound = bound.ok_or_else(|| Fault::malformed("a parameter has no argument"))?;
        self.builder.terms.spend(bound.iter().map(Term::size).sum::<usize>().saturating_sub(1))?;
        out.extend_from_slice(bound);
        Ok(())
    }

    fn name(&mut self, cursor: &mut Cursor, name: &str, out: &mut Vec<Term>) -> Result<()> {
        if let Some(index) = self.bindings.names.iter().position(|formal| formal == name) {
            out.push(self.bindings.values[index].clone());
            return Ok(());
        }
        match self.builder.names.get(name) {
            Some(Declared::Variable(var)) => out.push(variable_term(*var)),
            Some(Declared::Array(array)) => {
                let slice = Slice::parse(cursor, name, &array.sizes)?;
                self.builder.terms.spend(slice.offsets.len().saturating_sub(1))?;
                if slice.shape.is_empty() {
                    out.push(variable_term(defined_cell(array, slice.offsets[0], name)?));
                } else {
                    let cells = slice.offsets.iter().filter_map(|&offset| array.cells[offset]);
                    out.extend(cells.map(variable_term));
                }
            }
            Some(Declared::Domain(..)) | None => {
                let truth = || name.parse::<bool>().ok().map(i32::from);
                let value = self.builder.symbol(name).or_else(truth);
                out.push(Term::Expr(Expr::Const(value.ok_or_else(|| undeclared(name))?.into())));
            }
        }
        Ok(())
    }

    fn call(&mut self, name: &str, operands: Vec<Term>) -> Result<Term> {
        let budget = &mut self.builder.terms;
        Ok(match name {
            "set" => Term::Set(Set::Members(self.flatten(operands)?)),
            "in" | "notin" => {
                let wrong = |_| Fault::malformed(format!("`{name}` takes two operands"));
                let [item, set] = <[Term; 2]>::try_from(operands).map_err(wrong)?;
                let item = item.into_expr()?;
                // `notin` copies an item that may be undefined, twice, to test that it is not.
                budget.spend(if item.may_be_undefined() { 2 * item.size() } else { 0 })?;
                Term::Expr(condition(name, set)?.on(item))
            }
            _ => {
                let op = operators::named(name)?;
                let operands = operands.into_iter().map(Term::into_expr).collect::<Result<_>>()?;
                Term::Expr(operators::call(op, operands, budget)?)
            }
        })
    }
}

fn defined_cell(array: &Array, offset: usize, name: &str) -> Result<VarId> {
    let undefined = || Fault::malformed(format!("this cell of `{}` has no domain", excerpt(name)));
    array.cells[offset].ok_or_else(undefined)
}

fn condition(name: &str, operand: Term) -> Result<Condition> {
    match (name, operand) {
        ("in", Term::Set(set)) => Ok(Condition::In(set)),
        ("notin", Term::Set(set)) => Ok(Condition::NotIn(set)),
        ("in" | "notin", _) => Err(Fault::malformed(format!("`{name}` needs a set or a range"))),
        (_, operand) => match operators::named(name)? {
            op if op.is_comparison() => Ok(Condition::Compare(op, operand.into_expr()?)),
            _ => Err(Fault::malformed(format!("`{name}` is not a comparison"))),
        },
    }
}
