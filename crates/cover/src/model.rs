//! A problem as a constraint network: one Boolean an option, one constraint an item.

use std::sync::Arc;

use relsieve_model::{Constraint, Domain, Expr, Model, Op, Polarity, Relation, Rule, Value, VarId};
use rustc_hash::FxHashMap;

use crate::problem::Problem;

/// The table of "exactly one" is quadratic in its arity, so a wider item is posted as a sum.
const WIDEST_TABLE: usize = 64;

impl Problem {
    /// The network whose variable `o7` is 1 when option 7 is chosen.
    pub fn model(&self) -> Model {
        let mut model = self
            .model_named(|option| format!("o{option}"), |i| format!("item {}", self.items()[i]));
        model.set_denial(|_, var, value| {
            format!("option {} is {}", var.0, if value == 0 { "chosen" } else { "ruled out" })
        });
        model
    }

    /// [`Problem::model`], with the caller's name for each option and label for each item.
    pub fn model_named(
        &self,
        name: impl Fn(usize) -> String,
        label: impl Fn(usize) -> String,
    ) -> Model {
        let mut model = Model::new();
        let domains = [Domain::from([0]), Domain::from([0, 1])];
        for option in 0..self.option_count() {
            model.variable(name(option), domains[usize::from(self.can_choose(option))].clone());
        }
        let mut rules = FxHashMap::default();
        for item in 0..self.items().len() {
            let primary = item < self.primary_count();
            let groups = self.rival_groups(item);
            if !primary && groups.len() < 2 {
                continue;
            }
            let sizes: Vec<_> = groups.iter().map(Vec::len).collect();
            let rule =
                rules.entry((primary, sizes)).or_insert_with_key(|(_, s)| one_group(primary, s));
            let scope = groups.into_iter().flatten().map(VarId);
            let constraint = Constraint::new(scope, rule.clone()).labelled(label(item));
            model.post(constraint).expect("the rule was made for this scope");
        }
        model
    }
}

/// The rule that at most one group of consecutive Booleans holds a 1, or exactly one if `needed`.
fn one_group(needed: bool, sizes: &[usize]) -> Rule {
    let arity: usize = sizes.iter().sum();
    if arity == 0 {
        return Rule::Predicate(Arc::new(Expr::Const(0)));
    }
    if arity == sizes.len() && arity <= WIDEST_TABLE {
        // The row after the last unit vector is all zeros.
        let rows = 0..arity + usize::from(!needed);
        let cells = rows.flat_map(|row| (0..arity).map(move |column| Value::from(row == column)));
        return Rule::Table(Relation::new(Polarity::Allowed, arity, cells.collect()));
    }
    let mut positions = (0..arity).map(Expr::Arg);
    let used = sizes.iter().map(|&size| {
        let mut group: Vec<_> = positions.by_ref().take(size).collect();
        if size == 1 { group.remove(0) } else { Expr::Apply(Op::Or, group) }
    });
    let operands = vec![Expr::Apply(Op::Add, used.collect()), Expr::Const(1)];
    Rule::Predicate(Arc::new(Expr::Apply(if needed { Op::Eq } else { Op::Le }, operands)))
}
