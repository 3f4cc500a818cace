//! The view of a small network, with each constraint as its table. Its items are the values, and
//! after them the tuples. Its spots are the tables, and after them the domains.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use relsieve_model::{
    Constraint, ConstraintId, Model, Polarity, Relation, Rule, Value, VarId, Variable,
};
use relsieve_solver::{Config, Deletion, Solver};
use serde_json::json;

use crate::scene::{Item, Items, Move, Scene};
use crate::stage::{Remark, Stage, Struck};

const MAX_VALUES: usize = 2_000;
const MAX_CONSTRAINTS: usize = 200;
const MAX_TUPLES: usize = 5_000;
/// The memory for listing one constraint, which also bounds the time.
const LISTING_BYTES: usize = 32 << 20;
/// A formula up to this long stands in sentences for a constraint that has no name.
const SHORT_FORMULA: usize = 24;

pub(crate) struct Tables {
    posted: Model,
    /// Every item, as the deletion that strikes it.
    items: Vec<Deletion>,
    /// The items of each variable.
    values: Vec<Vec<Item>>,
    /// The items of each constraint.
    tuples: Vec<Vec<Item>>,
    struck: Struck,
    model: Model,
}

fn too_large(limit: usize, what: &str) -> String {
    format!("the network is too large to draw: it has over {limit} {what}")
}

pub(crate) fn check_size(model: &Model) -> Result<()> {
    let values: usize = model.variables().iter().map(|v| v.domain.len()).sum();
    ensure!(values <= MAX_VALUES, too_large(MAX_VALUES, "values"));
    ensure!(
        model.constraints().len() <= MAX_CONSTRAINTS,
        too_large(MAX_CONSTRAINTS, "constraints")
    );
    Ok(())
}

/// The tuples of each constraint, a table's in the order written.
fn list(model: &Model) -> Result<Vec<Vec<Vec<Value>>>> {
    let solver = Solver::new(model, &Config { memory_budget: LISTING_BYTES, ..Config::default() })?;
    let mut room = MAX_TUPLES;
    let list_one = |id| {
        let mut tuples = solver.tuples(id, room).with_context(|| {
            format!("{}, counting those of {}", too_large(MAX_TUPLES, "tuples"), model.describe(id))
        })?;
        room -= tuples.len();
        if let Rule::Table(relation) = &model.constraint(id).rule {
            let places: HashMap<_, _> =
                relation.rows().enumerate().map(|(at, row)| (row, at)).collect();
            tuples.sort_by_key(|tuple| places.get(&tuple[..]).copied().unwrap_or(usize::MAX));
        }
        Ok(tuples)
    };
    model.constraint_ids().map(list_one).collect()
}

impl Tables {
    pub fn new(scene: &Scene) -> Result<Self> {
        let posted = relsieve_xcsp::read(&scene.text)?;
        check_size(&posted)?;
        let mut items = Vec::new();
        let mut number = |deletion| {
            items.push(deletion);
            items.len() - 1
        };
        let values = (posted.var_ids().zip(posted.variables()))
            .map(|(x, v)| {
                v.domain.values().iter().map(|&a| number(Deletion::Value(x, a))).collect()
            })
            .collect();
        let tuples = (posted.constraint_ids().zip(list(&posted)?))
            .map(|(id, rows)| {
                rows.into_iter().map(|row| number(Deletion::Tuple(id, row))).collect()
            })
            .collect();
        let (struck, model) = (Struck::default(), posted.empty_like());
        let mut tables = Self { posted, items, values, tuples, struck, model };
        for (at, made) in scene.moves.iter().enumerate() {
            let items = tables.struck_by(made)?;
            tables.struck.add(items, at);
        }
        tables.pose()?;
        Ok(tables)
    }

    fn struck_by(&self, made: &Move) -> Result<Vec<Item>> {
        let item = match made {
            Move::Deduce { items, .. } | Move::Suppose { items } => {
                return Ok(items.iter().copied().collect());
            }
            &(Move::Place { item } | Move::Strike { item }) => item,
            _ => bail!("that is no move in a network"),
        };
        let Remark(name, _) = self.name(item).context("no such value or tuple")?;
        ensure!(!self.struck.has(item), "{name} is struck: undo to restore it");
        let lost = match (made, &self.items[item]) {
            (Move::Strike { .. }, _) => return Ok(self.strikes(&self.items[item])),
            (_, Deletion::Value(var, _)) => &self.values[var.index()],
            (_, Deletion::Tuple(id, _)) => &self.tuples[id.index()],
        };
        let rivals = lost.iter().filter(|&&other| other != item);
        Ok(rivals.flat_map(|&rival| self.strikes(&self.items[rival])).collect())
    }

    /// An item's values, one for each of its variables.
    fn cells(&self, item: Item) -> (&[VarId], &[Value]) {
        match &self.items[item] {
            Deletion::Value(var, value) => (std::slice::from_ref(var), std::slice::from_ref(value)),
            Deletion::Tuple(id, tuple) => (&self.posted.constraint(*id).scope, tuple),
        }
    }

    /// The values of the live ones among these items, end to end.
    fn live(&self, items: &[Item]) -> Vec<Value> {
        let live = items.iter().filter(|&&item| !self.struck.has(item));
        live.flat_map(|&item| self.cells(item).1).copied().collect()
    }

    fn pose(&mut self) -> Result<()> {
        for (variable, values) in self.posted.variables().iter().zip(&self.values) {
            self.model.declare(Variable { domain: self.live(values).into(), ..variable.clone() });
        }
        for (id, rows) in self.posted.constraint_ids().zip(&self.tuples) {
            let constraint = self.posted.constraint(id);
            let rule = match constraint.scope.len() {
                0 => constraint.rule.clone(),
                arity => Rule::Table(Relation::new(Polarity::Allowed, arity, self.live(rows))),
            };
            let label = (constraint.label.clone())
                .or_else(|| self.posted.formula(id).filter(|text| text.len() <= SHORT_FORMULA))
                .unwrap_or_else(|| format!("c{}", id.0));
            self.model.post(Constraint { rule, ..constraint.clone() }.labelled(label))?;
        }
        Ok(())
    }

    fn spell(&self, item: Item) -> Vec<String> {
        let (vars, values) = self.cells(item);
        vars.iter().zip(values).map(|(&var, &value)| self.posted.say(var, value)).collect()
    }

    fn entries(&self, items: &[Item]) -> Vec<serde_json::Value> {
        let entry = |&item: &Item| json!({ "item": item, "struck": self.struck.has(item), "cells": self.spell(item) });
        items.iter().map(entry).collect()
    }
}

impl Stage for Tables {
    fn model(&self) -> &Model {
        &self.model
    }

    fn struck(&self) -> &Struck {
        &self.struck
    }

    fn picture(&self) -> serde_json::Value {
        let model = &self.model;
        let variables = (model.var_ids().zip(&self.values)).map(
            |(var, values)| json!({ "name": model.name(var), "values": self.entries(values) }),
        );
        let tables = model.constraint_ids().zip(&self.tuples).map(|(id, rows)| {
            let (name, scope) = (model.describe(id), &model.constraint(id).scope);
            json!({
                "formula": self.posted.formula(id).filter(|formula| *formula != name),
                "name": name,
                "columns": scope.iter().map(|&var| model.name(var)).collect::<Vec<_>>(),
                "rows": self.entries(rows),
            })
        });
        let all = 0..self.items.len();
        let [values, tuples] = self.tally(&all.clone().collect());
        let [live_values, live_tuples] =
            self.tally(&all.filter(|&i| !self.struck.has(i)).collect());
        let left: Vec<_> =
            model.variables().iter().flat_map(|v| v.domain.values()).copied().collect();
        json!({
            "view": "network",
            "count": 1,
            "variables": variables.collect::<Vec<_>>(),
            "tables": tables.collect::<Vec<_>>(),
            "outcome": model.check(&left).is_ok().then_some("Solved"),
            "caption":
                format!("{live_values} of {values} values and {live_tuples} of {tuples} tuples left"),
        })
    }

    fn strikes(&self, deletion: &Deletion) -> Vec<Item> {
        let is_hit = |&item: &Item| match deletion {
            Deletion::Value(var, value) => {
                let (vars, values) = self.cells(item);
                vars.iter().zip(values).any(|cell| cell == (var, value))
            }
            Deletion::Tuple(..) => self.items[item] == *deletion,
        };
        (0..self.items.len()).filter(is_hit).filter(|&item| !self.struck.has(item)).collect()
    }

    fn draws_tuples(&self) -> bool {
        true
    }

    fn spots(&self, constraint: ConstraintId) -> Vec<usize> {
        vec![constraint.index()]
    }

    fn spot(&self, var: VarId) -> usize {
        self.tuples.len() + var.index()
    }

    fn name(&self, item: Item) -> Option<Remark> {
        let spot = match *self.items.get(item)? {
            Deletion::Value(var, _) => self.spot(var),
            Deletion::Tuple(id, _) => id.index(),
        };
        let (vars, values) = self.cells(item);
        let cells = vars.iter().zip(values).map(|(&var, &value)| self.posted.affirm(var, value));
        Some(Remark(cells.collect::<Vec<_>>().join(", "), vec![spot]))
    }

    fn tally(&self, items: &Items) -> [usize; 2] {
        let values = items.range(..self.values.iter().map(Vec::len).sum::<usize>()).count();
        [values, items.len() - values]
    }
}
