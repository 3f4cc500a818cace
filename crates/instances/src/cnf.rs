//! DIMACS CNF. Variable 7 is the Boolean `x7`, and a clause is a table with one forbidden tuple.

use std::io::{self, Write};
use std::sync::Arc;

use relsieve_model::{Constraint, Domain, Expr, Model, Polarity, Relation, Rule, Value, VarId};
use relsieve_xcsp::limits::{CONSTRAINTS, TERMS, VARIABLES};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, ErrorKind};

/// The lines with their numbers, whichever of LF, CRLF and CR ends them.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim))
}

/// Whether `head`, the start of a file, has the problem line of CNF or of its weighted kin.
pub(crate) fn looks_like_cnf(head: &str) -> bool {
    let is_header = |line: &str| {
        let line = line.to_ascii_lowercase();
        matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["p", "cnf" | "wcnf", ..])
    };
    lines(head).any(|(_, line)| line.starts_with(['p', 'P']) && is_header(line))
}

/// The numbers of variables and of clauses.
fn header(line: &str) -> Result<(usize, usize), (ErrorKind, String)> {
    let malformed = || (ErrorKind::Invalid, "expected `p cnf VARIABLES CLAUSES`".to_owned());
    let count = |word: &str, limit, what| match word.parse::<usize>() {
        Ok(count) if count <= limit => Ok(count),
        Ok(_) => Err((ErrorKind::TooLarge, format!("over the limit of {limit} {what}"))),
        Err(_) => Err(malformed()),
    };
    match line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "cnf", variables, clauses] => {
            Ok((count(variables, VARIABLES, "variables")?, count(clauses, CONSTRAINTS, "clauses")?))
        }
        ["p", "wcnf", ..] => {
            Err((ErrorKind::Unsupported, "weighted clauses are an optimisation problem".into()))
        }
        _ => Err(malformed()),
    }
}

/// Posts clauses. Those with the same signs share a table.
#[derive(Default)]
struct Clauses {
    model: Model,
    relations: FxHashMap<(usize, Vec<Value>), Arc<Relation>>,
    /// The literals of the clause that is being read, each once.
    literals: Vec<i32>,
    seen: FxHashSet<i32>,
}

impl Clauses {
    fn push(&mut self, literal: i32) {
        if self.seen.insert(literal) {
            self.literals.push(literal);
        }
    }

    fn end_clause(&mut self) {
        let length = self.literals.len();
        self.literals.retain(|&literal| literal > 0 || !self.seen.contains(&-literal));
        // A clause with a variable in both signs forbids nothing.
        let is_tautology = self.literals.len() < length;
        let falsifying = self.literals.iter().map(|&literal| Value::from(literal < 0));
        let key = (self.literals.len(), falsifying.filter(|_| !is_tautology).collect());
        let scope = self.literals.drain(..).map(|literal| VarId(literal.unsigned_abs() - 1));
        let constraint = if length == 0 {
            Constraint::predicate(scope, Expr::Const(0))
        } else {
            let relation = self.relations.entry(key).or_insert_with_key(|(arity, tuple)| {
                Relation::new(Polarity::Forbidden, *arity, tuple.clone())
            });
            Constraint::table(scope, relation.clone())
        };
        self.model.post(constraint).expect("the table was made for this scope");
        self.seen.clear();
    }
}

/// The network of the CNF file called `name`, with one constraint for each clause, in order.
pub fn read_cnf(name: &str, text: &str) -> Result<Model, Error> {
    let fault = |kind, line, cause: &str| Error::new(kind, name, format!("line {line}: {cause}"));
    let invalid = |line, cause: &str| fault(ErrorKind::Invalid, line, cause);
    let is_content = |(_, line): &(_, &str)| !line.is_empty() && !line.starts_with(['c', 'C']);
    let mut lines = lines(text).filter(is_content);
    let (first, line) = lines.next().unwrap_or((1, ""));
    let (variables, expected) = header(line).map_err(|(kind, cause)| fault(kind, first, &cause))?;

    let mut clauses = Clauses::default();
    let boolean = Domain::from([0, 1]);
    for number in 1..=variables {
        clauses.model.variable(format!("x{number}"), boolean.clone());
    }
    let mut words = lines.flat_map(|(line, text)| text.split_whitespace().map(move |w| (line, w)));
    // SATLIB's files end with `%` and `0`.
    for (count, (line, word)) in words.by_ref().take_while(|&(_, word)| word != "%").enumerate() {
        let literal: i32 =
            word.parse().map_err(|_| invalid(line, &format!("{word:.20?} is not a literal")))?;
        if literal.unsigned_abs() as usize > variables {
            let cause = format!("{literal} is past the {variables} variables of line {first}");
            return Err(invalid(line, &cause));
        } else if clauses.model.constraints().len() == expected {
            let cause = format!("a clause follows the {expected} that line {first} announces");
            return Err(invalid(line, &cause));
        } else if count > TERMS + expected {
            return Err(fault(ErrorKind::TooLarge, line, &format!("over {TERMS} literals")));
        }
        if literal == 0 { clauses.end_clause() } else { clauses.push(literal) }
    }
    if let Some((line, _)) = words.find(|&(_, word)| word != "0") {
        return Err(invalid(line, "the formula goes on after the % that ends it"));
    }
    // The format lets the last clause go without its 0.
    if !clauses.literals.is_empty() {
        clauses.end_clause();
    }
    let found = clauses.model.constraints().len();
    if found < expected {
        let cause = format!("the header says {expected} clauses, but {found} follow");
        return Err(invalid(first, &format!("{cause}: the file is cut off, or a 0 is missing")));
    }
    Ok(clauses.model)
}

/// Writes back what [`read_cnf`] gave, merged or not: one clause for each forbidden tuple.
pub(crate) fn write(model: &Model, out: &mut impl Write) -> io::Result<()> {
    let clauses = || {
        model.constraints().iter().flat_map(|constraint| {
            let (rows, empty) = match &constraint.rule {
                Rule::Table(relation) => (Some(relation.rows()), None),
                _ => (None, Some(&[][..])),
            };
            rows.into_iter().flatten().chain(empty).map(|row| constraint.scope.iter().zip(row))
        })
    };
    writeln!(out, "p cnf {} {}", model.variables().len(), clauses().count())?;
    for clause in clauses() {
        for (var, &falsifying) in clause {
            write!(out, "{}{} ", if falsifying == 0 { "" } else { "-" }, var.0 + 1)?;
        }
        writeln!(out, "0")?;
    }
    Ok(())
}
