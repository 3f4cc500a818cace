//! Plans an expression that must be true.

use relsieve_model::{Condition, Expr, Op, Set};

use super::is_tiny;
use super::linear::{is_linear, numbers};
use super::plan::{Failure, Part, Planned, Planner, suited};
use crate::filters::intervals::{Intervals, Tree};
use crate::filters::{Clause, ForwardCheck, Linear, Sum};

/// An expression as a number and what it asks of that number, if it is a comparison.
fn as_condition(expr: &Expr) -> Option<(&Expr, Condition)> {
    let Expr::Apply(op, operands) = expr else { return None };
    let condition = match (op, &operands[1..]) {
        (_, [right]) if op.is_comparison() => Condition::Compare(*op, right.clone()),
        (Op::Between, &[Expr::Const(least), Expr::Const(most)]) => {
            Condition::In(Set::Range(least, most))
        }
        (Op::In, members) if numbers(members).is_some() => {
            Condition::In(Set::Members(members.to_vec()))
        }
        _ => return None,
    };
    Some((&operands[0], condition))
}

/// Whether it is `a != b or c != d or ...` on plain variables. Any two unfixed ones then support
/// each other, so forward checking is exact even if they repeat.
fn is_disequality(expr: &Expr) -> bool {
    let differ = |operand: &Expr| matches!(operand, Expr::Apply(Op::Ne, sides) if matches!(sides[..], [Expr::Arg(a), Expr::Arg(b)] if a != b));
    matches!(expr, Expr::Apply(Op::Or, operands) if operands.iter().all(differ))
}

impl Planner<'_, '_> {
    pub fn require(&mut self, expr: &Expr) -> Planned {
        self.poster.builder.meter().spend(64)?;
        let support = self.support(expr);
        let tuning = self.poster.builder.tuning();
        let is_tiny =
            support.is_some_and(|s| s.variables > 1 && is_tiny(tuning, s.variables, s.product));
        if is_tiny && self.attempt(|planner| planner.table(expr))? {
            return Ok(());
        }
        let simple = suited(self.simple(expr))?;
        let is_exact = simple.as_ref().is_some_and(Part::is_exact);
        let is_small = support.is_some() || self.is_small_function(expr);
        if !is_exact && is_small && self.attempt(|planner| planner.table(expr))? {
            return Ok(());
        }
        match (simple, expr) {
            (_, _) if !is_exact && is_disequality(expr) => self.forward_check(expr, true),
            (Some(part), _) => self.add(part),
            (_, Expr::Apply(Op::And, conjuncts)) => {
                conjuncts.iter().try_for_each(|e| self.require(e))?
            }
            (_, Expr::Apply(Op::Eq, items)) if items.len() > 2 => {
                let equal = |item: &Expr| Expr::apply(Op::Eq, [items[0].clone(), item.clone()]);
                items[1..].iter().try_for_each(|item| self.require(&equal(item)))?;
            }
            _ => {
                let as_sum = |planner: &mut Self| {
                    let (left, condition) = as_condition(expr).ok_or(Failure::Unsuited)?;
                    planner.linear([(1, left)], &condition, true).map(|part| planner.add(part))
                };
                if !self.attempt(as_sum)? {
                    self.intervals(expr)?;
                }
            }
        }
        Ok(())
    }

    /// Whether it says that a variable equals a small expression of others.
    fn is_small_function(&self, expr: &Expr) -> bool {
        let Expr::Apply(Op::Eq, sides) = expr else { return false };
        let ([Expr::Arg(_), function] | [function, Expr::Arg(_)]) = &sides[..] else {
            return false;
        };
        let most = self.poster.builder.tuning().small_product;
        self.support(function)
            .is_some_and(|support| support.variables == 1 || support.product <= most)
    }

    /// A literal, a clause, an equivalence or a sum, as one filter with no hidden variable.
    fn simple(&mut self, expr: &Expr) -> Planned<Part> {
        if let Some(literal) = suited(self.literal(expr))? {
            return Ok(self.part(Clause(vec![literal]), true));
        }
        let literals = match expr {
            Expr::Apply(Op::Or, operands) => {
                operands.iter().map(|e| self.literal(e)).collect::<Planned<_>>()?
            }
            Expr::Apply(Op::Imp, two) => {
                vec![self.literal(&two[0])?.being(false), self.literal(&two[1])?]
            }
            Expr::Apply(Op::Iff, two) if two.len() == 2 => {
                let mut difference = Sum::new(0);
                difference.add_literal(1, self.literal(&two[0])?);
                difference.add_literal(-1, self.literal(&two[1])?);
                return Ok(self.part(Linear::new(difference, 0, 0), true));
            }
            _ => {
                let (left, condition) = as_condition(expr).ok_or(Failure::Unsuited)?;
                return self.linear([(1, left)], &condition, false);
            }
        };
        Ok(self.part(Clause(literals), true))
    }

    fn forward_check(&mut self, expr: &Expr, is_exact: bool) {
        let (constraint, scope) = self.isolate(expr);
        self.add_filter(ForwardCheck::new(constraint.rule, scope), is_exact);
    }

    fn intervals(&mut self, expr: &Expr) -> Planned {
        let tree = self.tree(expr)?;
        // Bounds miss the gaps that other operators leave, and a value that is surely undefined.
        if !is_linear(expr) {
            self.forward_check(expr, false);
        }
        self.add_filter(Intervals::new(tree), false);
        Ok(())
    }

    fn tree(&mut self, expr: &Expr) -> Planned<Tree> {
        let (op, operands) = match expr {
            Expr::Const(number) => return Ok(Tree::Number(*number)),
            Expr::Arg(var) => return Ok(Tree::Term(self.variable(*var))),
            Expr::Apply(op, operands) => (*op, operands),
        };
        if op.is_boolean()
            && let Some(literal) = suited(self.literal(expr))?
        {
            return Ok(Tree::Literal(literal));
        }
        let most = self.poster.builder.tuning().subterm_product;
        if self.support(expr).is_some_and(|support| support.product <= most) {
            let term =
                if is_linear(expr) { self.view(expr) } else { suited(self.tabulated(expr))? };
            if let Some(term) = term {
                return Ok(Tree::Term(term));
            }
        }
        let trees: Vec<_> =
            operands.iter().map(|operand| self.tree(operand)).collect::<Planned<_>>()?;
        // Only a product of two factors can be divided back. Nesting more would risk the stack.
        if op == Op::Mul && (3..=64).contains(&trees.len()) {
            return trees
                .into_iter()
                .reduce(|a, b| Tree::Apply(op, vec![a, b]))
                .ok_or(Failure::Unsuited);
        }
        Ok(Tree::Apply(op, trees))
    }
}
