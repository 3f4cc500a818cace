//! The view of a small network, with each constraint as its table. Its items are the values, and
//! after them the tuples.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use relsieve_model::{
    Constraint, ConstraintId, Model, Polarity, Relation, Rule, STAR, Value, VarId, Variable,
};
use relsieve_solver::Deletion;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::stage::{Item, Items, Scene, Stage, View};

const MAX_VALUES: usize = 2_000;
const MAX_CONSTRAINTS: usize = 200;
const MAX_TUPLES: usize = 5_000;
/// The most tuples that are tried to list one constraint.
const MAX_TRIED: usize = 20_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub text: String,
    #[serde(default)]
    pub struck: Items,
}

pub(crate) struct Tables {
    state: State,
    /// Of each variable, as declared.
    values: Vec<Vec<(Item, Value)>>,
    /// Of each constraint, as declared.
    tuples: Vec<Vec<(Item, Vec<Value>)>>,
    model: Model,
}

/// The allowed tuples of a constraint, a table's in the order written. `None` past [`MAX_TRIED`].
fn list(model: &Model, Constraint { scope, rule, .. }: &Constraint) -> Option<Vec<Vec<Value>>> {
    let (patterns, are_allowed) = match rule {
        Rule::Table(relation) if relation.polarity() == Polarity::Allowed => {
            (relation.rows().rev().map(<[Value]>::to_vec).collect(), true)
        }
        _ => (vec![vec![STAR; scope.len()]], false),
    };
    let is_valid = |tuple: &[Value]| {
        let cells = || scope.iter().zip(tuple);
        let fits = |var, value| cells().all(|(other, cell)| other != var || cell == value);
        cells().all(|(var, value)| model.domain(*var).contains(*value) && fits(var, value))
    };
    let (mut open, mut seen, mut tuples) = (patterns, BTreeSet::new(), Vec::new());
    for _ in 0..MAX_TRIED {
        let Some(pattern) = open.pop() else { return Some(tuples) };
        if let Some(at) = pattern.iter().position(|&cell| cell == STAR) {
            let values = model.domain(scope[at]).values().iter().rev();
            open.extend(values.map(|&v| [&pattern[..at], &[v], &pattern[at + 1..]].concat()));
        } else if is_valid(&pattern)
            && (are_allowed || rule.allows(&pattern))
            && seen.insert(pattern.clone())
        {
            tuples.push(pattern);
        }
    }
    None
}

fn too_large(what: String) -> String {
    format!("the network is too large to draw ({what}): try `relsieve explain`")
}

/// The number of values, unless there are too many of them or of constraints.
pub(crate) fn check_size(model: &Model) -> Result<usize> {
    let value_count: usize = model.variables().iter().map(|v| v.domain.len()).sum();
    ensure!(value_count <= MAX_VALUES, too_large(format!("over {MAX_VALUES} values")));
    let are_few = model.constraints().len() <= MAX_CONSTRAINTS;
    ensure!(are_few, too_large(format!("over {MAX_CONSTRAINTS} constraints")));
    Ok(value_count)
}

impl Tables {
    pub fn new(state: &State) -> Result<Self> {
        let posted = relsieve_xcsp::read(&state.text)?;
        let value_count = check_size(&posted)?;

        let mut items = 0..;
        let values: Vec<Vec<_>> = (posted.variables().iter())
            .map(|v| v.domain.values().iter().zip(&mut items).map(|(&v, item)| (item, v)).collect())
            .collect();
        let mut tuples: Vec<Vec<_>> = Vec::new();
        for id in posted.constraint_ids() {
            let rows = list(&posted, posted.constraint(id)).with_context(|| {
                too_large(format!("{} is too long a table", posted.describe(id)))
            })?;
            tuples.push(rows.into_iter().zip(&mut items).map(|(row, item)| (item, row)).collect());
            let are_few = items.start - value_count <= MAX_TUPLES;
            ensure!(are_few, too_large(format!("over {MAX_TUPLES} tuples")));
        }

        let is_live = |item| !state.struck.contains(item);
        let mut model = Model::new();
        if let Some(var) = posted.var_ids().find(|var| posted.variables()[var.index()].symbolic) {
            model.set_symbols(
                (0..).map_while(|v| posted.symbol(var, v)).map(String::from).collect(),
            );
        }
        for (variable, values) in posted.variables().iter().zip(&values) {
            let domain = values.iter().filter(|v| is_live(&v.0)).map(|v| v.1).collect();
            model.declare(Variable { domain, ..variable.clone() });
        }
        for (constraint, rows) in posted.constraints().iter().zip(&tuples) {
            let cells = rows.iter().filter(|row| is_live(&row.0)).flat_map(|row| row.1.clone());
            let rule = match constraint.scope.len() {
                0 => constraint.rule.clone(),
                arity => Rule::Table(Relation::new(Polarity::Allowed, arity, cells.collect())),
            };
            model.post(Constraint { rule, ..constraint.clone() })?;
        }
        Ok(Self { state: state.clone(), values, tuples, model })
    }

    fn entry(&self, item: Item, vars: &[VarId], values: &[Value]) -> serde_json::Value {
        let cells: Vec<_> =
            vars.iter().zip(values).map(|(&x, &v)| self.model.spell(x, v)).collect();
        json!({ "item": item, "struck": self.state.struck.contains(&item), "cells": cells })
    }

    fn value_count(&self) -> usize {
        self.values.iter().map(Vec::len).sum()
    }
}

impl Stage for Tables {
    fn model(&self) -> &Model {
        &self.model
    }

    fn picture(&self) -> serde_json::Value {
        let model = &self.model;
        let variables = model.var_ids().zip(&self.values).map(|(var, values)| {
            let values = values.iter().map(|&(item, value)| self.entry(item, &[var], &[value]));
            json!({ "name": model.name(var), "values": values.collect::<Vec<_>>() })
        });
        let tables = model.constraint_ids().zip(&self.tuples).map(|(id, rows)| {
            let Constraint { scope, label, .. } = model.constraint(id);
            let rows = rows.iter().map(|(item, row)| self.entry(*item, scope, row));
            json!({
                "name": label.clone().unwrap_or_else(|| format!("c{}", id.0)),
                "columns": scope.iter().map(|&var| model.name(var)).collect::<Vec<_>>(),
                "rows": rows.collect::<Vec<_>>(),
            })
        });
        let [lost_values, lost_tuples] = self.tally(&self.state.struck);
        let (values, tuples) =
            (self.value_count(), self.tuples.iter().map(Vec::len).sum::<usize>());
        json!({
            "view": "network",
            "variables": variables.collect::<Vec<_>>(),
            "tables": tables.collect::<Vec<_>>(),
            "caption": format!(
                "{} of {values} values and {} of {tuples} tuples left",
                values - lost_values,
                tuples.saturating_sub(lost_tuples)
            ),
        })
    }

    fn strikes(&self, deletion: &Deletion) -> Vec<Item> {
        let mut items = Vec::new();
        match deletion {
            &Deletion::Value(var, value) => {
                items.extend(self.values[var.index()].iter().find(|v| v.1 == value).map(|v| v.0));
                for (constraint, rows) in self.model.constraints().iter().zip(&self.tuples) {
                    if let Some(at) = constraint.scope.iter().position(|&other| other == var) {
                        items.extend(rows.iter().filter(|row| row.1[at] == value).map(|row| row.0));
                    }
                }
            }
            Deletion::Tuple(id, tuple) => {
                items.extend(self.tuples[id.index()].iter().find(|r| r.1 == *tuple).map(|r| r.0));
            }
        }
        items.retain(|item| !self.state.struck.contains(item));
        items
    }

    fn draws_tuples(&self) -> bool {
        true
    }

    fn spots(&self, constraint: ConstraintId) -> Vec<usize> {
        vec![constraint.index()]
    }

    fn tally(&self, items: &Items) -> [usize; 2] {
        let values = items.range(..self.value_count()).count();
        [values, items.len() - values]
    }

    fn after(&self, items: &Items) -> Scene {
        Scene(View::Network(State { struck: &self.state.struck | items, ..self.state.clone() }))
    }
}
