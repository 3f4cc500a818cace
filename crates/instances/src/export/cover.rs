//! A network as exact cover with colours, with one cover for each solution.
//!
//! Variable 3 is the primary item `v3`, with an option for each value, and the secondary item
//! `x3`, whose colour is its value. Constraint 5 is the primary item `c5`, with an option for each
//! allowed tuple.

use relsieve_cover::{Entry, Problem};
use relsieve_model::{Model, Value, VarId};
use rustc_hash::FxHashMap;

use crate::tabulate::{Cells, Tabulator};

pub fn of_network(model: &Model) -> Result<Problem, String> {
    let (variables, constraints) = (model.variables().len(), model.constraints().len());
    let items = |prefix: char, count| (0..count).map(move |number| format!("{prefix}{number}"));
    let primary = items('v', variables).chain(items('c', constraints)).collect();
    let mut problem = Problem::new(primary, items('x', variables).collect());
    let (mut colours, mut cells) = (FxHashMap::default(), Cells::default());
    let mut add = |item: usize, scope: &[VarId], row: &[Value]| {
        // An entry takes some times the memory of a table's cell.
        cells.spend(8 * (1 + row.len()))?;
        let mut entries = vec![Entry::plain(item)];
        for (var, &value) in scope.iter().zip(row) {
            let colour =
                *colours.entry(value).or_insert_with(|| problem.add_colour(value.to_string()));
            let item = Entry::plain(variables + constraints + var.index());
            entries.push(Entry { colour: Some(colour), ..item });
        }
        problem.add_option(&entries).map(drop).map_err(|error| error.to_string())
    };
    for var in model.var_ids() {
        model
            .domain(var)
            .values()
            .iter()
            .try_for_each(|&value| add(var.index(), &[var], &[value]))?;
    }
    let mut tabulator = Tabulator::new(model);
    for id in model.constraint_ids() {
        let item = variables + id.index();
        match tabulator.table(id)? {
            Some(table) => {
                table.relation.rows().try_for_each(|row| add(item, &table.scope, row))?
            }
            None if model.constraint(id).rule.allows(&[]) => add(item, &[], &[])?,
            None => {}
        }
    }
    Ok(problem)
}
