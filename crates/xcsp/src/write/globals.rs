//! A global constraint as the element of XCSP3 that it is.

use relsieve_model::{Condition, Expr, Global, List, Loads, Op, Rank, Set, Span, Task, Value};

use super::joined;
use super::predicates::Spelling;
use crate::operators::name_of;

/// What XCSP3 lets a list hold. Other solvers refuse a list that mixes variables and numbers.
#[derive(Clone, Copy)]
enum Holds {
    Variables,
    VariablesOrNumbers,
    Expressions,
}

/// An element under construction.
struct Markup<'s> {
    spelling: &'s Spelling<'s>,
    name: String,
    attributes: String,
    parts: Vec<String>,
    /// Whether all that it holds is within XCSP3.
    is_standard: bool,
}

fn start_index(name: &str, first: Value) -> String {
    if first == 0 { String::new() } else { format!(" {name}=\"{first}\"") }
}

fn flag(name: &str, is_set: bool) -> String {
    if is_set { format!(" {name}=\"true\"") } else { String::new() }
}

fn rank_attribute(rank: Rank) -> &'static str {
    match rank {
        Rank::Any => "",
        Rank::First => " rank=\"first\"",
        Rank::Last => " rank=\"last\"",
    }
}

/// The element, and whether it is within XCSP3. One that is not can still be read back.
pub fn element(spelling: &Spelling, global: &Global) -> (String, bool) {
    let (name, attributes, parts) = (global.kind().to_owned(), String::new(), Vec::new());
    let mut markup = Markup { spelling, name, attributes, parts, is_standard: true };
    markup.fill(global);
    let Markup { name, attributes, parts, is_standard, .. } = markup;
    (format!("<{name}{attributes}> {} </{name}>", parts.join(" ")), is_standard)
}

impl Markup<'_> {
    fn part(&mut self, tag: &str, attributes: &str, text: String) {
        self.parts.push(format!("<{tag}{attributes}> {text} </{tag}>"));
    }

    fn spell<'e>(
        &mut self,
        terms: impl IntoIterator<Item = &'e Expr>,
        holds: Holds,
    ) -> Vec<String> {
        let terms = Vec::from_iter(terms);
        let numbers = terms.iter().filter(|term| matches!(term, Expr::Const(_))).count();
        let variables = terms.iter().filter(|term| matches!(term, Expr::Arg(_))).count();
        self.is_standard &= !terms.is_empty()
            && terms.iter().all(|term| self.spelling.is_plain(term))
            && match holds {
                Holds::Variables => variables == terms.len(),
                Holds::VariablesOrNumbers => variables.max(numbers) == terms.len(),
                Holds::Expressions => numbers == 0,
            };
        terms.into_iter().map(|term| self.spelling.text(term)).collect()
    }

    fn list<'e>(&mut self, tag: &str, terms: impl IntoIterator<Item = &'e Expr>, holds: Holds) {
        let text = self.spell(terms, holds).join(" ");
        self.part(tag, "", text);
    }

    fn numbered(&mut self, list: &List, holds: Holds) {
        let text = self.spell(&list.items, holds).join(" ");
        self.part("list", &start_index("startIndex", list.first), text);
    }

    fn except(&mut self, except: &[i64]) {
        if !except.is_empty() {
            self.part("except", "", joined(except, " "));
        }
    }

    fn set(&mut self, set: &Set) -> String {
        match set {
            Set::Range(least, most) => format!("{least}..{most}"),
            Set::Members(members) => {
                self.is_standard &= members.iter().all(|term| matches!(term, Expr::Const(_)));
                format!("{{{}}}", self.spell(members, Holds::VariablesOrNumbers).join(","))
            }
        }
    }

    fn test(&mut self, condition: &Condition) -> String {
        match condition {
            Condition::Compare(op, term) => {
                let term = self.spell([term], Holds::VariablesOrNumbers).concat();
                format!("({},{term})", name_of(*op).unwrap_or_default())
            }
            Condition::In(set) => format!("(in,{})", self.set(set)),
            Condition::NotIn(set) => format!("(notin,{})", self.set(set)),
        }
    }

    fn condition(&mut self, condition: &Condition) {
        let text = self.test(condition);
        self.part("condition", "", text);
    }

    fn occurs(&mut self, occurs: &[Condition]) {
        let exact = occurs.iter().map(|condition| match condition {
            Condition::Compare(Op::Eq, term) => Some(term),
            _ => None,
        });
        if let Some(terms) = exact.collect::<Option<Vec<_>>>() {
            return self.list("occurs", terms, Holds::VariablesOrNumbers);
        }
        let range = |condition: &Condition| match *condition {
            Condition::In(Set::Range(least, most)) => Some(format!("{least}..{most}")),
            Condition::Compare(Op::Eq, Expr::Const(only)) => Some(format!("{only}..{only}")),
            _ => None,
        };
        let ranges: Option<Vec<_>> = occurs.iter().map(range).collect();
        self.is_standard &= ranges.is_some();
        self.part("occurs", "", ranges.unwrap_or_default().join(" "));
    }

    /// Tuples of `width` terms.
    fn rows<'e>(
        &mut self,
        terms: impl Iterator<Item = &'e Expr>,
        width: usize,
        holds: Holds,
    ) -> String {
        let cells = self.spell(terms, holds);
        joined(cells.chunks(width).map(|row| format!("({})", row.join(","))), "")
    }

    fn sides(&mut self, tag: &str, boxes: &[Vec<Span>], side: fn(&Span) -> &Expr, holds: Holds) {
        let terms = boxes.iter().flatten().map(side);
        match boxes.first().map_or(1, Vec::len) {
            1 => self.list(tag, terms, holds),
            width => {
                let text = self.rows(terms, width, holds);
                self.part(tag, "", text);
            }
        }
    }

    fn fill(&mut self, global: &Global) {
        use Holds::*;
        match global {
            Global::AllDifferent { items, except } => {
                self.list("list", items, Expressions);
                self.except(except);
            }
            Global::Sum { items, coefficients, condition } => {
                self.list("list", items, Expressions);
                if coefficients.iter().any(|coefficient| *coefficient != Expr::Const(1)) {
                    self.list("coeffs", coefficients, VariablesOrNumbers);
                }
                self.condition(condition);
            }
            Global::Count { items, values, condition } => {
                let are_numbers = values.iter().all(|value| matches!(value, Expr::Const(_)));
                self.list("list", items, if are_numbers { Expressions } else { Variables });
                self.list("values", values, VariablesOrNumbers);
                self.condition(condition);
            }
            Global::NValues { items, except, condition } => {
                self.list("list", items, if except.is_empty() { Expressions } else { Variables });
                self.except(except);
                self.condition(condition);
            }
            Global::Cardinality { items, values, occurs, closed } => {
                self.list("list", items, Variables);
                let values = self.spell(values, VariablesOrNumbers).join(" ");
                self.part("values", &flag("closed", *closed), values);
                self.occurs(occurs);
            }
            Global::Element { items, indexes, rank, condition } => {
                if let [row, column] = &indexes[..] {
                    let text = self.rows(items.iter(), column.len, VariablesOrNumbers);
                    let starts = start_index("startRowIndex", row.first)
                        + &start_index("startColIndex", column.first);
                    self.part("matrix", &starts, text);
                } else {
                    let first = indexes.first().map_or(0, |index| index.first);
                    let holds = if indexes.is_empty() { Variables } else { VariablesOrNumbers };
                    self.numbered(&List { items: items.clone(), first }, holds);
                }
                if !indexes.is_empty() {
                    let terms = self.spell(indexes.iter().map(|index| &index.term), Variables);
                    self.part("index", rank_attribute(*rank), terms.join(" "));
                }
                match condition {
                    Condition::Compare(Op::Eq, term) => {
                        self.list("value", [term], VariablesOrNumbers)
                    }
                    _ => self.condition(condition),
                }
            }
            Global::Extremum { list, value, position, rank, .. } => {
                self.numbered(list, if position.is_some() { Variables } else { Expressions });
                match position {
                    Some(Condition::Compare(Op::Eq, index))
                        if value.is_some() || list.first != 0 =>
                    {
                        let index = self.spell([index], Variables).concat();
                        self.part("index", rank_attribute(*rank), index);
                    }
                    Some(position) => {
                        self.is_standard &= value.is_none() && list.first == 0;
                        self.name += "Arg";
                        self.attributes += rank_attribute(*rank);
                        self.condition(position);
                    }
                    None => {}
                }
                value.iter().for_each(|value| self.condition(value));
            }
            Global::Lex { lists, op } => {
                self.is_standard &= lists.len() > 1;
                for (at, list) in lists.iter().enumerate() {
                    let may_be_limit = at == 1 && lists.len() == 2;
                    self.list(
                        "list",
                        list,
                        if may_be_limit { VariablesOrNumbers } else { Variables },
                    );
                }
                self.part("operator", "", name_of(*op).unwrap_or_default().to_owned());
            }
            Global::Precedence { items, values, covered } => {
                self.is_standard &= !values.is_empty();
                self.list("list", items, Variables);
                self.part("values", &flag("covered", *covered), joined(values, " "));
            }
            Global::Channel { list, inverse } => {
                [list].into_iter().chain(inverse).for_each(|list| self.numbered(list, Variables));
            }
            Global::Indicator { list, index } => {
                self.numbered(list, Variables);
                self.list("value", [index], Variables);
            }
            Global::Circuit { successors, size } => {
                self.numbered(successors, Variables);
                size.iter().for_each(|size| self.list("size", [size], VariablesOrNumbers));
            }
            Global::NoOverlap { boxes, zero_ignored } => {
                if !zero_ignored {
                    self.attributes += " zeroIgnored=\"false\"";
                }
                self.sides("origins", boxes, |span| &span.origin, Variables);
                self.sides("lengths", boxes, |span| &span.length, VariablesOrNumbers);
            }
            Global::Cumulative { tasks, condition } => {
                self.list("origins", tasks.iter().map(|task| &task.span.origin), Variables);
                self.list(
                    "lengths",
                    tasks.iter().map(|task| &task.span.length),
                    VariablesOrNumbers,
                );
                if tasks.iter().any(|task| task.end.is_some()) {
                    let end = |task: &Task| task.end.clone().unwrap_or(task.span.end());
                    self.list("ends", &Vec::from_iter(tasks.iter().map(end)), Variables);
                }
                self.list("heights", tasks.iter().map(|task| &task.height), VariablesOrNumbers);
                self.condition(condition);
            }
            Global::BinPacking { items, sizes, loads } => {
                self.list("list", items, Variables);
                self.list("sizes", sizes, VariablesOrNumbers);
                self.loads(loads);
            }
            Global::Knapsack { items, weights, limit, profits, goal } => {
                self.list("list", items, Variables);
                self.list("weights", weights, VariablesOrNumbers);
                self.condition(limit);
                self.list("profits", profits, VariablesOrNumbers);
                self.condition(goal);
            }
        }
    }

    fn loads(&mut self, loads: &Loads) {
        let (first, conditions) = match loads {
            Loads::Used(condition) => return self.condition(condition),
            Loads::Each(first, conditions) => (*first, conditions),
        };
        for (tag, op) in [("limits", Op::Le), ("loads", Op::Eq)] {
            let fits = |condition: &Condition| matches!(condition, Condition::Compare(own, _) if *own == op);
            if first == 0 && conditions.iter().all(fits) {
                let terms = conditions.iter().flat_map(Condition::terms);
                return self.list(tag, terms, Holds::VariablesOrNumbers);
            }
        }
        let tests = joined(conditions.iter().map(|condition| self.test(condition)), "");
        self.part("conditions", &start_index("startIndex", first), tests);
    }
}
