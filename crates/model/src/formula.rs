//! Constraints as people write them.

use crate::{
    Condition, ConstraintId, Expr, Global, List, Loads, Model, Op, Rank, Rule, Set, Span, VarId,
};

/// How tightly an infix operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Free,
    Logic,
    Comparison,
    Sum,
    Product,
    Atom,
}

fn infix(op: Op) -> Option<(&'static str, Binding)> {
    use Binding::*;
    Some(match op {
        Op::Add => (" + ", Sum),
        Op::Sub => (" - ", Sum),
        Op::Mul => ("*", Product),
        Op::Div => (" div ", Product),
        Op::Mod => (" mod ", Product),
        Op::Lt => (" < ", Comparison),
        Op::Le => (" <= ", Comparison),
        Op::Ge => (" >= ", Comparison),
        Op::Gt => (" > ", Comparison),
        Op::Ne => (" != ", Comparison),
        Op::Eq => (" = ", Comparison),
        Op::And => (" and ", Logic),
        Op::Or => (" or ", Logic),
        Op::Xor => (" xor ", Logic),
        Op::Iff => (" <-> ", Logic),
        Op::Imp => (" -> ", Logic),
        _ => return None,
    })
}

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(items).join(separator)
}

fn numbers(label: &str, numbers: impl IntoIterator<Item = impl ToString>) -> String {
    let numbers = joined(numbers.into_iter().map(|number| number.to_string()), ", ");
    if numbers.is_empty() { numbers } else { format!(" {label} {numbers}") }
}

struct Formula<'m> {
    model: &'m Model,
    scope: &'m [VarId],
}

impl Model {
    /// A constraint in one line, such as "x + 2*y < z". `None` for a table or an automaton.
    pub fn formula(&self, id: ConstraintId) -> Option<String> {
        let constraint = self.constraint(id);
        let formula = Formula { model: self, scope: &constraint.scope };
        match &constraint.rule {
            Rule::Table(_) | Rule::Automaton(_) => None,
            Rule::AllDifferent { except } => {
                let names = constraint.scope.iter().map(|&var| self.name(var).to_owned());
                Some(format!("allDifferent({}){}", joined(names, ", "), numbers("except", except)))
            }
            Rule::Predicate(expr) => Some(formula.term(expr, Binding::Free)),
            Rule::Global(global) => Some(formula.global(global)),
        }
    }
}

impl Formula<'_> {
    /// An expression, in parentheses unless it binds more tightly than what is `around` it.
    fn term(&self, expr: &Expr, around: Binding) -> String {
        let (op, operands) = match expr {
            Expr::Const(number) => return number.to_string(),
            Expr::Arg(position) => return self.model.name(self.scope[*position]).to_owned(),
            Expr::Apply(op, operands) => (*op, operands),
        };
        let (first, rest) = (&operands[0], &operands[1..]);
        let side = |term| self.term(term, Binding::Comparison);
        let (text, binding) = match (op, infix(op)) {
            (_, Some((sign, binding))) => {
                let operands = operands.iter().map(|operand| match (op, operand) {
                    (Op::Eq | Op::Ne, &Expr::Const(number)) => self.symbol(number, first),
                    _ => self.term(operand, binding),
                });
                (joined(operands, sign), binding)
            }
            (Op::Neg, _) => (format!("-{}", self.term(first, Binding::Product)), Binding::Sum),
            (Op::Not, _) => (format!("not {}", self.term(first, Binding::Product)), Binding::Sum),
            (Op::In, _) => {
                (format!("{} in {{{}}}", side(first), self.terms(rest)), Binding::Comparison)
            }
            (Op::Between, _) => {
                (joined([&rest[0], first, &rest[1]].map(side), " <= "), Binding::Comparison)
            }
            (Op::Element, _) => (format!("[{}][{}]", self.terms(rest), side(first)), Binding::Atom),
            _ => {
                let name = format!("{op:?}").to_lowercase();
                (format!("{name}({})", self.terms(operands)), Binding::Atom)
            }
        };
        if binding > around { text } else { format!("({text})") }
    }

    /// A number as a value of the variable that it is compared with, if it is with one.
    fn symbol(&self, number: i64, other: &Expr) -> String {
        match (other, number.try_into()) {
            (Expr::Arg(position), Ok(value)) => self.model.say(self.scope[*position], value),
            _ => number.to_string(),
        }
    }

    fn terms<'e>(&self, terms: impl IntoIterator<Item = &'e Expr>) -> String {
        joined(terms.into_iter().map(|term| self.term(term, Binding::Free)), ", ")
    }

    fn list(&self, list: &List) -> String {
        let start = numbers("from", Some(list.first).filter(|&first| first != 0));
        format!("[{}]{start}", self.terms(&list.items))
    }

    /// What follows the number that a condition tests.
    fn test(&self, condition: &Condition) -> String {
        let spell = |set: &Set| match set {
            Set::Range(least, most) => format!("{least}..{most}"),
            Set::Members(members) => format!("{{{}}}", self.terms(members)),
        };
        match condition {
            Condition::Compare(op, term) => {
                infix(*op).map_or("", |infix| infix.0).to_owned()
                    + &self.term(term, Binding::Comparison)
            }
            Condition::In(set) => format!(" in {}", spell(set)),
            Condition::NotIn(set) => format!(" not in {}", spell(set)),
        }
    }

    fn sum(&self, items: &[Expr], coefficients: &[Expr], condition: &Condition) -> String {
        let products = items.iter().zip(coefficients).map(|(item, by)| item.clone().times(by));
        self.term(&Expr::sum(products), Binding::Comparison) + &self.test(condition)
    }

    fn span(&self, span: &Span) -> String {
        format!("{} for {}", self.terms([&span.origin]), self.terms([&span.length]))
    }

    fn global(&self, global: &Global) -> String {
        let ranked = |rank: &Rank| match rank {
            Rank::Any => "",
            Rank::First => " (the first such)",
            Rank::Last => " (the last such)",
        };
        let kind = global.kind();
        match global {
            Global::AllDifferent { items, except } => {
                format!("{kind}({}){}", self.terms(items), numbers("except", except))
            }
            Global::Sum { items, coefficients, condition } => {
                self.sum(items, coefficients, condition)
            }
            Global::Count { items, values, condition } => {
                let (items, values) = (self.terms(items), self.terms(values));
                format!("{kind}([{items}] in {{{values}}}){}", self.test(condition))
            }
            Global::NValues { items, except, condition } => {
                let (items, except) = (self.terms(items), numbers("except", except));
                format!("{kind}([{items}]{except}){}", self.test(condition))
            }
            Global::Cardinality { items, values, occurs, closed } => {
                let count =
                    |(value, occurs)| format!("#{}{}", self.terms([value]), self.test(occurs));
                let counts = values.iter().zip(occurs).map(count);
                let counts = counts.chain(closed.then(|| "no other value".to_owned()));
                format!("{kind}([{}]: {})", self.terms(items), joined(counts, ", "))
            }
            Global::Element { items, indexes, rank, condition } => {
                let subscripts = String::from_iter(indexes.iter().map(|index| {
                    let start = numbers("from", Some(index.first).filter(|&first| first != 0));
                    format!("[{}{start}]", self.terms([&index.term]))
                }));
                let array = match &indexes[..] {
                    [] => format!("one of [{}]", self.terms(items)),
                    [_] => format!("[{}]", self.terms(items)),
                    [.., last] => {
                        format!("[{}]", joined(items.chunks(last.len).map(|r| self.terms(r)), "; "))
                    }
                };
                format!("{array}{subscripts}{}{}", self.test(condition), ranked(rank))
            }
            Global::Extremum { list, value, position, rank, .. } => {
                let value = String::from_iter(value.iter().map(|value| self.test(value)));
                let at = position.iter().map(|at| format!(" at a position{}", self.test(at)));
                format!(
                    "{kind}({}){value}{}{}",
                    self.list(list),
                    String::from_iter(at),
                    ranked(rank)
                )
            }
            Global::Lex { lists, op } => {
                let lists = lists.iter().map(|list| format!("[{}]", self.terms(list)));
                format!("{kind}({})", joined(lists, infix(*op).map_or("", |infix| infix.0)))
            }
            Global::Precedence { items, values, covered } => {
                let order = numbers(
                    if *covered { "has all, in order, of" } else { "in the order" },
                    values,
                );
                format!("{kind}([{}]{order})", self.terms(items))
            }
            Global::Channel { list, inverse } => {
                let lists = [list].into_iter().chain(inverse).map(|list| self.list(list));
                format!("{kind}({})", joined(lists, ", "))
            }
            Global::Indicator { list, index } => {
                format!("{kind}({}, {})", self.list(list), self.terms([index]))
            }
            Global::Circuit { successors, size } => {
                let size = numbers("of size", size.iter().map(|size| self.terms([size])));
                format!("{kind}({}){size}", self.list(successors))
            }
            Global::NoOverlap { boxes, .. } => {
                let spell = |spans: &Vec<Span>| joined(spans.iter().map(|s| self.span(s)), " by ");
                format!("{kind}({})", joined(boxes.iter().map(spell), ", "))
            }
            Global::Cumulative { tasks, condition } => {
                let tasks = tasks.iter().map(|task| {
                    let end = numbers("to", task.end.iter().map(|end| self.terms([end])));
                    format!("{} from {}{end}", self.terms([&task.height]), self.span(&task.span))
                });
                format!("{kind}({}){}", joined(tasks, ", "), self.test(condition))
            }
            Global::BinPacking { items, sizes, loads } => {
                let loads = match loads {
                    Loads::Used(condition) => format!("each load{}", self.test(condition)),
                    Loads::Each(first, conditions) => {
                        let bins = (i64::from(*first)..).zip(conditions);
                        joined(
                            bins.map(|(bin, test)| format!("load {bin}{}", self.test(test))),
                            ", ",
                        )
                    }
                };
                format!("{kind}([{}] of sizes [{}]: {loads})", self.terms(items), self.terms(sizes))
            }
            Global::Knapsack { items, weights, limit, profits, goal } => {
                format!(
                    "{} and {}",
                    self.sum(items, weights, limit),
                    self.sum(items, profits, goal)
                )
            }
        }
    }
}
