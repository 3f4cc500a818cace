//! Any constraint as the list of its allowed tuples.

use std::sync::Arc;

use relsieve_model::{
    Constraint, ConstraintId, Domain, Interval, Model, Polarity, Relation, Rule, STAR, Value, VarId,
};
use relsieve_xcsp::limits::TABLE_CELLS;
use rustc_hash::FxHashMap;

/// The most cells of rejected tuples that listing one constraint may try.
const MAX_REJECTED: usize = 200_000_000;

/// A constraint on different variables, whose rows are allowed, sorted, different and valid.
#[derive(Clone)]
pub struct Table {
    pub scope: Vec<VarId>,
    pub relation: Arc<Relation>,
}

/// Counts the cells of all that an export lists.
#[derive(Default)]
pub struct Cells(usize);

impl Cells {
    pub fn spend(&mut self, cells: usize) -> Result<(), String> {
        self.0 = self.0.saturating_add(cells);
        if self.0 > TABLE_CELLS {
            return Err(format!("the tables pass the limit of {TABLE_CELLS} cells"));
        }
        Ok(())
    }
}

/// What a table depends on. Rules and domains that are shared are told by their addresses.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    rule: Result<*const (), Vec<Value>>,
    columns: Vec<usize>,
    domains: Vec<*const Value>,
}

pub struct Tabulator<'m> {
    model: &'m Model,
    known: FxHashMap<Shape, Arc<Relation>>,
    pub cells: Cells,
}

impl<'m> Tabulator<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, known: FxHashMap::default(), cells: Cells::default() }
    }

    /// The table of a constraint, or `None` if it has no variables.
    pub fn table(&mut self, id: ConstraintId) -> Result<Option<Table>, String> {
        let Constraint { scope: positions, rule, .. } = self.model.constraint(id);
        let mut scope = indexmap::IndexSet::new();
        let columns: Vec<_> = positions.iter().map(|&var| scope.insert_full(var).0).collect();
        let scope = Vec::from_iter(scope);
        if scope.is_empty() {
            return Ok(None);
        }
        let domains: Vec<_> = scope.iter().map(|&var| self.model.domain(var)).collect();
        let shape = Shape {
            rule: match rule {
                Rule::Table(relation) => Ok(Arc::as_ptr(relation).cast()),
                Rule::Predicate(expr) => Ok(Arc::as_ptr(expr).cast()),
                Rule::Automaton(automaton) => Ok(Arc::as_ptr(automaton).cast()),
                Rule::AllDifferent { except } => Err(except.clone()),
            },
            columns: columns.clone(),
            domains: domains.iter().map(|domain| domain.values().as_ptr()).collect(),
        };
        if let Some(relation) = self.known.get(&shape) {
            return Ok(Some(Table { scope, relation: relation.clone() }));
        }
        let mut lister = Lister { columns: &columns, domains: &domains, cells: &mut self.cells };
        let cells = lister
            .allowed(rule)
            .map_err(|cause| format!("{}: {cause}", self.model.describe(id)))?;
        let relation = Relation::new(Polarity::Allowed, scope.len(), cells);
        self.known.insert(shape, relation.clone());
        Ok(Some(Table { scope, relation }))
    }
}

/// Whether a constraint on no variables is false, or a domain is empty.
pub fn is_plainly_unsatisfiable(model: &Model) -> bool {
    model.constraints().iter().any(|c| c.scope.is_empty() && !c.rule.allows(&[]))
        || model.variables().iter().any(|variable| variable.domain.is_empty())
}

struct Lister<'l> {
    /// For each position of the constraint's scope, the column of its variable.
    columns: &'l [usize],
    domains: &'l [&'l Domain],
    cells: &'l mut Cells,
}

impl Lister<'_> {
    fn allowed(&mut self, rule: &Rule) -> Result<Vec<Value>, String> {
        let (columns, domains) = (self.columns, self.domains);
        let arity = domains.len();
        let values: Vec<_> = domains.iter().map(|domain| domain.values()).collect();
        let mut allowed = Vec::new();
        match rule {
            Rule::Table(relation) => {
                let listed = self.listed(relation)?;
                let mut rows: Vec<_> = listed.chunks_exact(arity).collect();
                rows.sort_unstable();
                rows.dedup();
                if relation.polarity() == Polarity::Allowed {
                    return Ok(rows.concat());
                }
                let is_kept = |start: &[Value]| rows.binary_search(&start).is_err();
                self.enumerate(&values, is_kept, &mut allowed)?;
            }
            _ => {
                let is_kept = |start: &[Value]| may_allow(rule, columns, &values, start);
                self.enumerate(&values, is_kept, &mut allowed)?;
            }
        }
        Ok(allowed)
    }

    /// The valid tuples that the rows of a relation match.
    fn listed(&mut self, relation: &Relation) -> Result<Vec<Value>, String> {
        let mut listed = Vec::new();
        let mut choices = Vec::new();
        for row in relation.rows() {
            choices.clear();
            choices.extend(self.domains.iter().map(|domain| domain.values()));
            for (&column, value) in self.columns.iter().zip(row).filter(|(_, v)| **v != STAR) {
                let found = choices[column].binary_search(value);
                choices[column] = found.map_or(&[], |_| std::slice::from_ref(value));
            }
            if choices.iter().all(|values| !values.is_empty()) {
                self.enumerate(&choices, |_| true, &mut listed)?;
            }
        }
        Ok(listed)
    }

    /// Adds, in order, each tuple over `choices` all of whose beginnings are kept.
    fn enumerate(
        &mut self,
        choices: &[&[Value]],
        is_kept: impl Fn(&[Value]) -> bool,
        out: &mut Vec<Value>,
    ) -> Result<(), String> {
        let mut untried = Vec::with_capacity(choices.len());
        let mut tuple = Vec::with_capacity(choices.len());
        untried.push(choices[0].iter());
        let mut misses = 0;
        while let Some(values) = untried.last_mut() {
            let Some(&value) = values.next() else {
                untried.pop();
                continue;
            };
            tuple.truncate(untried.len() - 1);
            tuple.push(value);
            if !is_kept(&tuple) {
                misses += choices.len();
                if misses > MAX_REJECTED {
                    return Err("it takes too long to list its tuples".into());
                }
            } else if let Some(next) = choices.get(tuple.len()) {
                untried.push(next.iter());
            } else {
                self.cells.spend(tuple.len())?;
                out.extend_from_slice(&tuple);
            }
        }
        Ok(())
    }
}

/// False only if no allowed tuple has `start` in its first columns. Exact for a whole tuple.
fn may_allow(rule: &Rule, columns: &[usize], values: &[&[Value]], start: &[Value]) -> bool {
    let known = || columns.iter().map_while(|&column| start.get(column).copied());
    match rule {
        Rule::Predicate(expr) if start.len() < values.len() => {
            let bounds = |position: usize| {
                let column = columns[position];
                let values = start.get(column..=column).unwrap_or(values[column]);
                let end = |value: Option<&Value>| value.map_or(0, |&value| i64::from(value));
                Interval::new(end(values.first()), end(values.last()))
            };
            expr.bounds(&bounds).is_none_or(Interval::may_hold)
        }
        Rule::Automaton(automaton) if start.len() < values.len() => {
            !known().fold(vec![automaton.start()], |at, value| automaton.step(at, value)).is_empty()
        }
        _ => rule.allows(&known().collect::<Vec<_>>()),
    }
}
