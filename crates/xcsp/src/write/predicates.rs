//! A predicate as `<sum>` or `<element>` where it has that shape, which other solvers propagate
//! well, and else as `<intension>`.

use relsieve_model::{Expr, Model, Op, VarId};

use super::joined;
use super::names::Names;
use crate::operators::{is_comparison, name_of};

pub fn element(model: &Model, names: &Names, scope: &[VarId], expr: &Expr) -> String {
    let speller = Speller { model, names, scope };
    let mut used = vec![false; scope.len()];
    mark_used(expr, &mut used);
    // A variable that the expression leaves out still ties the constraint to its neighbours.
    let idle = (0..scope.len()).filter(|&position| !used[position]).map(Expr::Arg);
    let mut conjuncts: Vec<_> = idle.map(|arg| Expr::apply(Op::Eq, [arg.clone(), arg])).collect();
    let text = if conjuncts.is_empty() {
        if let Some(global) = speller.global(expr) {
            return global;
        }
        speller.truth(expr)
    } else {
        conjuncts.push(expr.clone());
        speller.truth(&Expr::Apply(Op::And, conjuncts))
    };
    format!("<intension> {text} </intension>")
}

fn mark_used(expr: &Expr, used: &mut [bool]) {
    match expr {
        Expr::Const(_) => {}
        Expr::Arg(position) => used[*position] = true,
        Expr::Apply(_, operands) => operands.iter().for_each(|operand| mark_used(operand, used)),
    }
}

fn is_leaf(expr: &Expr) -> bool {
    !matches!(expr, Expr::Apply(..))
}

fn is_variable(expr: &Expr) -> bool {
    matches!(expr, Expr::Arg(_))
}

/// A term of a linear sum, as its coefficient and its variable.
fn linear(term: &Expr) -> Option<(i64, &Expr)> {
    match term {
        Expr::Arg(_) => Some((1, term)),
        Expr::Apply(Op::Mul, factors) => match &factors[..] {
            [Expr::Const(coefficient), variable @ Expr::Arg(_)] => Some((*coefficient, variable)),
            _ => None,
        },
        _ => None,
    }
}

struct Speller<'s> {
    model: &'s Model,
    names: &'s Names,
    scope: &'s [VarId],
}

impl Speller<'_> {
    fn list<'e>(&self, items: impl IntoIterator<Item = &'e Expr>, separator: &str) -> String {
        joined(items.into_iter().map(|item| self.text(item)), separator)
    }

    fn global(&self, expr: &Expr) -> Option<String> {
        let Expr::Apply(op, operands) = expr else { return None };
        let (Expr::Apply(inner, items), right) = operands.split_first()? else { return None };
        let condition = match (op, right) {
            (Op::Between, [Expr::Const(low), Expr::Const(high)]) => format!("(in,{low}..{high})"),
            (_, [right]) if is_comparison(*op) && is_leaf(right) => {
                format!("({},{})", name_of(*op)?, self.text(right))
            }
            _ => return None,
        };
        let (tag, parts) = match (inner, &items[..]) {
            (Op::Add, _) => {
                let terms: Vec<_> = items.iter().map(linear).collect::<Option<_>>()?;
                let list = self.list(terms.iter().map(|term| term.1), " ");
                let coeffs = joined(terms.iter().map(|term| term.0), " ");
                ("sum", format!("<list> {list} </list> <coeffs> {coeffs} </coeffs>"))
            }
            (Op::Element, [index @ Expr::Arg(_), items @ ..])
                if items
                    .iter()
                    .all(|item| is_leaf(item) && is_variable(item) == is_variable(&items[0])) =>
            {
                let (list, index) = (self.list(items, " "), self.text(index));
                ("element", format!("<list> {list} </list> <index> {index} </index>"))
            }
            _ => return None,
        };
        Some(format!("<{tag}> {parts} <condition> {condition} </condition> </{tag}>"))
    }

    /// Other solvers want a Boolean operator at the root.
    fn truth(&self, expr: &Expr) -> String {
        use Op::*;
        match expr {
            Expr::Apply(op, _)
                if is_comparison(*op)
                    || matches!(op, In | Between | Not | And | Or | Xor | Iff | Imp) =>
            {
                self.text(expr)
            }
            _ => format!("ne({},0)", self.text(expr)),
        }
    }

    /// Operands, with a number spelled as a symbol where it is compared with a symbolic variable.
    fn compared(&self, operands: &[Expr]) -> Vec<String> {
        let variables = operands.iter().filter_map(|operand| match operand {
            Expr::Arg(position) => Some(self.scope[*position]),
            _ => None,
        });
        let mut variables = variables.filter(|var| self.model.variables()[var.index()].symbolic);
        let symbolic = variables.next();
        let symbol = |operand: &Expr| match operand {
            Expr::Const(number) => self.model.symbol(symbolic?, (*number).try_into().ok()?),
            _ => None,
        };
        let spell = |operand| match symbol(operand) {
            Some(symbol) => quick_xml::escape::escape(symbol).into_owned(),
            None => self.text(operand),
        };
        operands.iter().map(spell).collect()
    }

    fn text(&self, expr: &Expr) -> String {
        let (op, operands) = match expr {
            Expr::Const(number) => return number.to_string(),
            Expr::Arg(position) => {
                return self.names.of_variable[self.scope[*position].index()].clone();
            }
            Expr::Apply(op, operands) => (*op, operands),
        };
        match (op, &operands[..]) {
            (Op::Add | Op::Mul | Op::Min | Op::Max, [only]) => return self.text(only),
            (Op::And | Op::Or | Op::Xor, [only]) => return self.truth(only),
            _ => {}
        }
        let texts = self.compared(operands);
        let (first, rest) = (&texts[0], &texts[1..]);
        match op {
            Op::In => format!("in({first},set({}))", rest.join(",")),
            Op::Between => format!("and(ge({first},{}),le({first},{}))", rest[0], rest[1]),
            // The division by a truth value is undefined just when the index is out of range.
            Op::Element => {
                let cases = rest.iter().enumerate();
                let cases = cases.map(|(at, item)| format!("if(eq({first},{at}),{item},0)"));
                let (cases, count) = (joined(cases, ","), rest.len());
                format!("div(add(0,{cases}),and(ge({first},0),lt({first},{count})))")
            }
            _ => format!("{}({})", name_of(op).unwrap_or_default(), texts.join(",")),
        }
    }
}
