//! One constraint for each set of variables, as the consistency papers normalise their networks.

use std::sync::Arc;

use indexmap::IndexMap;
use relsieve_model::{Constraint, ConstraintId, Model, Polarity, Relation, Rule};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::tabulate::Tabulator;

/// The network in which the constraints on the same variables are one table, in the place of the
/// first of them. The solutions stay the same, and closures can shrink.
///
/// It fails, with the constraint and the limit, if a table would be too large.
pub fn merge_scopes(mut model: Model) -> Result<Model, String> {
    let mut groups = IndexMap::<_, Vec<ConstraintId>, FxBuildHasher>::default();
    for (id, constraint) in model.constraint_ids().zip(model.constraints()) {
        let mut variables = constraint.scope.clone();
        variables.sort_unstable();
        variables.dedup();
        // No table has no columns, so each constant stays alone.
        let constant = variables.is_empty().then_some(id);
        groups.entry((variables, constant)).or_default().push(id);
    }
    let mut tabulator = Tabulator::new(&model);
    // Equal tables are shared, and so are their indexes in the engine.
    let mut relations = FxHashSet::default();
    let mut merged = Vec::with_capacity(groups.len());
    for ((variables, _), group) in &groups {
        let first = model.constraint(group[0]);
        if group.len() == 1 {
            merged.push(first.clone());
            continue;
        }
        let (scope, relation) = match all_conflicts(&model, group, variables.len()) {
            Some(relation) => (first.scope.clone(), relation),
            None => {
                let table = tabulator.conjunction(group)?;
                (table.scope, table.relation)
            }
        };
        let relation = relations.get(&relation).cloned().unwrap_or(relation);
        relations.insert(relation.clone());
        let labels: Option<Vec<_>> =
            group.iter().map(|&id| model.constraint(id).label.as_deref()).collect();
        let label = labels.map(|labels| labels.join(" and "));
        merged.push(Constraint { label, ..Constraint::table(scope, relation) });
    }
    model.take_constraints();
    for constraint in merged {
        model.post(constraint).expect("each was posted before, or made for its scope");
    }
    Ok(model)
}

/// If the constraints only list conflicts, such as clauses do, their union in the columns of the
/// first. That is small however many tuples they allow.
fn all_conflicts(model: &Model, group: &[ConstraintId], arity: usize) -> Option<Arc<Relation>> {
    let columns: FxHashMap<_, usize> = model.constraint(group[0]).scope.iter().zip(0..).collect();
    let mut rows = Vec::new();
    for Constraint { scope, rule, .. } in group.iter().map(|&id| model.constraint(id)) {
        let Rule::Table(relation) = rule else { return None };
        if relation.polarity() != Polarity::Forbidden || scope.len() != arity {
            return None;
        }
        rows.extend(relation.rows().map(|row| {
            let mut moved = row.to_vec();
            scope.iter().zip(row).for_each(|(var, &value)| moved[columns[var]] = value);
            moved
        }));
    }
    rows.sort_unstable();
    rows.dedup();
    Some(Relation::new(Polarity::Forbidden, arity, rows.concat()))
}
