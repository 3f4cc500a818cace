//! Expressions as text. A predicate that is a linear sum is written as `<sum>`, which other solvers
//! propagate well, and any other as `<intension>`.

use relsieve_model::{Condition, Expr, Global, Interval, Model, Op, Set, VarId};

use super::names::Names;
use super::{globals, total};
use crate::limits;
use crate::operators::name_of;

/// A linear sum against a number or a variable, if the expression is one.
fn as_sum(expr: &Expr) -> Option<Global> {
    let Expr::Apply(op, operands) = expr else { return None };
    let (Expr::Apply(Op::Add, terms), right) = operands.split_first()? else { return None };
    let condition = match (op, right) {
        (Op::Between, &[Expr::Const(low), Expr::Const(high)]) => {
            Condition::In(Set::Range(low, high))
        }
        (_, [right]) if op.is_comparison() => Condition::Compare(*op, right.clone()),
        _ => return None,
    };
    let product = |term: &Expr| match term {
        Expr::Arg(_) => Some((Expr::Const(1), term.clone())),
        Expr::Apply(Op::Mul, factors) => match &factors[..] {
            [by @ Expr::Const(_), item @ Expr::Arg(_)] => Some((by.clone(), item.clone())),
            _ => None,
        },
        _ => None,
    };
    let (coefficients, items) = terms.iter().map(product).collect::<Option<_>>()?;
    Some(Global::Sum { items, coefficients, condition })
}

/// Leaves out the conjuncts that are true and have no variable, on which XCSP's parser throws.
fn add_conjuncts(expr: Expr, conjuncts: &mut Vec<Expr>) {
    if let Expr::Apply(Op::And, operands) = expr {
        return operands.into_iter().for_each(|operand| add_conjuncts(operand, conjuncts));
    }
    let mut has_variable = false;
    expr.for_each_position(&mut |_| has_variable = true);
    if has_variable || !expr.holds(&[]) {
        conjuncts.push(expr);
    }
}

/// Writes the expressions of one constraint.
pub struct Spelling<'s> {
    pub model: &'s Model,
    pub names: &'s Names,
    pub scope: &'s [VarId],
}

impl Spelling<'_> {
    pub fn predicate(&self, expr: &Expr) -> String {
        let sum = as_sum(expr).filter(|_| self.idle([expr]).is_empty());
        match sum.map(|sum| globals::element(self, &sum)) {
            Some((element, true)) => element,
            _ => self.intension(expr),
        }
    }

    /// The constraint's own element, or its definition where XCSP3 has no such variant.
    pub fn global(&self, global: &Global) -> String {
        let (element, is_standard) = globals::element(self, global);
        if is_standard && self.idle(global.terms()).is_empty() {
            return element;
        }
        let bounds = |at: usize| Interval::around(self.model.domain(self.scope[at]).values());
        let definition = global.definition(&bounds, limits::CONSTRAINT_TERMS);
        definition.map_or(element, |definition| self.intension(&definition))
    }

    fn intension(&self, expr: &Expr) -> String {
        // A variable that the expression leaves out still ties the constraint to its neighbours.
        let ties = self.idle([expr]).into_iter().map(|at| Expr::Arg(at).among(&[Expr::Arg(at)]));
        let mut conjuncts = Vec::from_iter(ties);
        add_conjuncts(total::truth(expr), &mut conjuncts);
        let whole = Expr::all(conjuncts);
        format!("<intension> {} </intension>", self.truth(&whole))
    }

    /// The positions of the scope that none of the terms reads.
    fn idle<'e>(&self, terms: impl IntoIterator<Item = &'e Expr>) -> Vec<usize> {
        let mut used = vec![false; self.scope.len()];
        terms.into_iter().for_each(|term| term.for_each_position(&mut |at| used[at] = true));
        (0..used.len()).filter(|&position| !used[position]).collect()
    }

    /// Whether a term can stand in a list of integers as it is.
    pub fn is_plain(&self, term: &Expr) -> bool {
        let is_symbolic = |at: usize| self.model.variables()[self.scope[at].index()].symbolic;
        !total::selects(term) && !matches!(*term, Expr::Arg(at) if is_symbolic(at))
    }

    /// Other solvers want a Boolean operator at the root.
    fn truth(&self, expr: &Expr) -> String {
        match expr {
            Expr::Apply(op, _) if op.is_boolean() => self.text(expr),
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

    /// An expression that has no [`Op::Element`].
    pub fn text(&self, expr: &Expr) -> String {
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
            _ => format!("{}({})", name_of(op).unwrap_or_default(), texts.join(",")),
        }
    }
}
