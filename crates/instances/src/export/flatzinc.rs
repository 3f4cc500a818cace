//! FlatZinc for Gecode, on which every constraint is domain consistent.

use std::io::{self, Write};
use std::sync::Arc;

use relsieve_model::{Model, Rule, Value, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tabulate::{Table, Tabulator, is_plainly_unsatisfiable};

pub struct Program {
    model: Model,
    /// The search branches on this many variables, from the first.
    searched: usize,
    tables: Vec<Table>,
    all_different: Vec<Vec<VarId>>,
}

impl Program {
    pub fn new(model: Model, searched: usize) -> Result<Self, String> {
        let (mut tables, mut all_different) = (Vec::new(), Vec::new());
        let mut tabulator = Tabulator::new(&model);
        for (id, constraint) in model.constraint_ids().zip(model.constraints()) {
            let scope = &constraint.scope;
            match &constraint.rule {
                Rule::AllDifferent { except }
                    if except.is_empty() && FxHashSet::from_iter(scope).len() == scope.len() =>
                {
                    all_different.push(scope.clone());
                }
                _ => tables.extend(tabulator.table(id)?),
            }
        }
        Ok(Self { model, searched, tables, all_different })
    }

    /// The number keeps names apart from each other and from keywords.
    fn name(&self, var: VarId) -> String {
        let words = self.model.name(var).split(|c: char| !c.is_ascii_alphanumeric());
        words
            .filter(|word| !word.is_empty())
            .fold(format!("v{}", var.0), |name, word| name + "_" + word)
    }

    fn list(&self, variables: impl IntoIterator<Item = VarId>) -> String {
        variables.into_iter().map(|var| self.name(var)).collect::<Vec<_>>().join(",")
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "predicate gecode_table_int(array [int] of var int: x, array [int] of int: t);"
        )?;
        writeln!(out, "predicate all_different_int(array [int] of var int: x);")?;
        let (empty, tables): (Vec<_>, Vec<_>) =
            self.tables.iter().partition(|table| table.relation.cells().is_empty());
        let mut numbers = FxHashMap::default();
        for Table { relation, .. } in &tables {
            let next = numbers.len();
            if *numbers.entry(Arc::as_ptr(relation)).or_insert(next) == next {
                write!(out, "array [1..{}] of int: t{next} = [", relation.cells().len())?;
                write_values(relation.cells(), out)?;
                writeln!(out, "];")?;
            }
        }
        self.model.var_ids().try_for_each(|var| self.declare(var, out))?;
        if !empty.is_empty() || is_plainly_unsatisfiable(&self.model) {
            writeln!(out, "constraint bool_eq(true, false);")?;
        }
        for Table { scope, relation } in &tables {
            let (list, number) =
                (self.list(scope.iter().copied()), numbers[&Arc::as_ptr(relation)]);
            writeln!(out, "constraint gecode_table_int([{list}], t{number});")?;
        }
        for scope in &self.all_different {
            let list = self.list(scope.iter().copied());
            writeln!(out, "constraint all_different_int([{list}]) :: domain;")?;
        }
        let searched = self.list(self.model.var_ids().take(self.searched));
        writeln!(
            out,
            "solve :: int_search([{searched}], input_order, indomain_min, complete) satisfy;"
        )
    }

    fn declare(&self, var: VarId, out: &mut impl Write) -> io::Result<()> {
        match *self.model.domain(var).values() {
            // Gecode cannot declare an empty domain, so a false constraint stands for it.
            [] => write!(out, "var 0..0")?,
            ref values @ [low, .., high] if low.abs_diff(high) as usize + 1 == values.len() => {
                write!(out, "var {low}..{high}")?;
            }
            ref values => {
                write!(out, "var {{")?;
                write_values(values, out)?;
                write!(out, "}}")?;
            }
        }
        let note = if var.index() < self.searched { "output_var" } else { "var_is_introduced" };
        writeln!(out, ": {} :: {note};", self.name(var))
    }
}

fn write_values(values: &[Value], out: &mut impl Write) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    for (index, &value) in values.iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        out.write_all(digits.format(value).as_bytes())?;
    }
    Ok(())
}
