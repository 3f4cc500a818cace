//! Writes a model as XCSP3, one constraint for one, in the same order.

mod globals;
mod names;
mod predicates;
mod total;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use relsieve_model::{Constraint, Model, Polarity, Relation, Rule, STAR, Value, VarId};

use names::{Declaration, Names};
use predicates::Spelling;

/// A solution as the competition's `<instantiation>`, on one line.
pub fn instantiation(model: &Model, solution: &[Value]) -> String {
    let names = joined(model.var_ids().map(|var| model.name(var)), " ");
    let values = joined(model.var_ids().map(|var| model.spell(var, solution[var.index()])), " ");
    format!("<instantiation> <list> {names} </list> <values> {values} </values> </instantiation>")
}

/// Writes `model` as an XCSP3 instance. `out` should be buffered.
///
/// A name that XCSP3 does not allow is changed as little as it needs.
pub fn write(model: &Model, out: &mut impl Write) -> io::Result<()> {
    let names = Names::of(model);
    let mut writer = Writer { model, names: &names, out };
    writeln!(writer.out, "<instance format=\"XCSP3\" type=\"CSP\">\n  <variables>")?;
    names.declarations.iter().try_for_each(|declaration| writer.declaration(declaration))?;
    writeln!(writer.out, "  </variables>\n  <constraints>")?;
    let mut runs = model.constraints().chunk_by(|a, b| can_share_template(model, a, b));
    runs.try_for_each(|run| writer.run(run))?;
    writeln!(writer.out, "  </constraints>\n</instance>")
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn can_share_template(model: &Model, a: &Constraint, b: &Constraint) -> bool {
    let is_symbolic = |var: &VarId| model.variables()[var.index()].symbolic;
    let same_rule = match (&a.rule, &b.rule) {
        (Rule::Table(a), Rule::Table(b)) => Arc::ptr_eq(a, b),
        (Rule::Automaton(a), Rule::Automaton(b)) => Arc::ptr_eq(a, b),
        _ => false,
    };
    same_rule && a.scope.iter().map(is_symbolic).eq(b.scope.iter().map(is_symbolic))
}

struct Writer<'w, W> {
    model: &'w Model,
    names: &'w Names,
    out: &'w mut W,
}

impl<W: Write> Writer<'_, W> {
    fn spell(&self, var: VarId, value: Value) -> String {
        quick_xml::escape::escape(self.model.spell(var, value)).into_owned()
    }

    fn list(&self, variables: &[VarId]) -> String {
        joined(variables.iter().map(|var| &self.names.of_variable[var.index()]), " ")
    }

    fn domain(&self, var: VarId) -> String {
        let symbolic = self.model.variables()[var.index()].symbolic;
        let runs = self.model.domain(var).values().chunk_by(|&a, &b| !symbolic && a + 1 == b);
        let run = |run: &[Value]| match run {
            [first, .., last] => format!("{first}..{last}"),
            _ => self.spell(var, run[0]),
        };
        joined(runs.map(run), " ")
    }

    fn declaration(&mut self, declaration: &Declaration) -> io::Result<()> {
        let Declaration { id, sizes, cells } = declaration;
        let first = cells[0];
        let symbolic = self.model.variables()[first.index()].symbolic;
        let kind = if symbolic { " type=\"symbolic\"" } else { "" };
        let domain = self.domain(first);
        if sizes.is_empty() {
            return writeln!(self.out, "    <var id=\"{id}\"{kind}> {domain} </var>");
        }
        write!(self.out, "    <array id=\"{id}\"{kind} size=\"[{}]\">", joined(sizes, "]["))?;
        let model = self.model;
        let runs: Vec<_> = cells.chunk_by(|&a, &b| model.domain(a) == model.domain(b)).collect();
        if runs.len() == 1 && cells.len() == sizes.iter().product() {
            return writeln!(self.out, " {domain} </array>");
        }
        for run in runs {
            let (cells, domain) = (self.list(run), self.domain(run[0]));
            write!(self.out, "\n      <domain for=\"{cells}\"> {domain} </domain>")?;
        }
        writeln!(self.out, "\n    </array>")
    }

    /// Writes constraints that share their rule, as a group if there are several.
    fn run(&mut self, run: &[Constraint]) -> io::Result<()> {
        if let [only] = run {
            return self.constraint(only, &self.list(&only.scope));
        }
        writeln!(self.out, "    <group>")?;
        self.constraint(&run[0], "%...")?;
        for member in run {
            writeln!(self.out, "    <args> {} </args>", self.list(&member.scope))?;
        }
        writeln!(self.out, "    </group>")
    }

    fn constraint(&mut self, constraint: &Constraint, list: &str) -> io::Result<()> {
        let scope = &constraint.scope;
        let spelling = Spelling { model: self.model, names: self.names, scope };
        let element = match &constraint.rule {
            Rule::Table(relation) => return self.table(scope, list, relation),
            Rule::Predicate(expr) => spelling.predicate(expr),
            Rule::Global(global) => spelling.global(global),
            Rule::AllDifferent { except } if except.is_empty() || scope.is_empty() => {
                format!("<allDifferent> {list} </allDifferent>")
            }
            Rule::AllDifferent { except } => {
                let except = joined(except.iter().map(|&value| self.spell(scope[0], value)), " ");
                format!(
                    "<allDifferent> <list> {list} </list> <except> {except} </except> </allDifferent>"
                )
            }
            Rule::Automaton(automaton) if scope.is_empty() => {
                format!("<intension> eq(1,{}) </intension>", u8::from(automaton.accepts(&[])))
            }
            Rule::Automaton(automaton) => {
                let moves = automaton.transitions().iter();
                let moves = moves
                    .map(|t| format!("(q{},{},q{})", t.from, self.spell(scope[0], t.value), t.to));
                let finals = automaton.finals().iter().map(|state| format!("q{state}"));
                format!(
                    "<regular> <list> {list} </list> <transitions> {} </transitions> \
                     <start> q{} </start> <final> {} </final> </regular>",
                    joined(moves, ""),
                    automaton.start(),
                    joined(finals, " "),
                )
            }
        };
        writeln!(self.out, "    {element}")
    }

    fn table(&mut self, scope: &[VarId], list: &str, relation: &Relation) -> io::Result<()> {
        let mut allowed = relation.polarity() == Polarity::Allowed;
        let mut rows = relation.rows();
        let is_unary = scope.len() == 1;
        // A unary table has no parentheses and no star. One that lists all is the opposite of none.
        if is_unary && relation.cells().contains(&STAR) {
            (allowed, rows) = (!allowed, [].chunks_exact(1));
        }
        let tag = if allowed { "supports" } else { "conflicts" };
        write!(self.out, "    <extension>\n      <list> {list} </list>\n      <{tag}> ")?;
        let mut digits = itoa::Buffer::new();
        for row in rows {
            for (position, (&var, &value)) in scope.iter().zip(row).enumerate() {
                if !is_unary {
                    self.out.write_all(if position == 0 { b"(" } else { b"," })?;
                }
                if value == STAR {
                    self.out.write_all(b"*")?;
                } else if self.model.variables()[var.index()].symbolic {
                    self.out.write_all(self.spell(var, value).as_bytes())?;
                } else {
                    self.out.write_all(digits.format(value).as_bytes())?;
                }
            }
            self.out.write_all(if is_unary { b" " } else { b")" })?;
        }
        writeln!(self.out, " </{tag}>\n    </extension>")
    }
}
