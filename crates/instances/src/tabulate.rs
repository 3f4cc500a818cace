//! Any constraint as the list of its allowed tuples.

use std::sync::Arc;

use relsieve_model::{
    Constraint, ConstraintId, Global, Interval, Model, Polarity, Relation, Rule, STAR, Value, VarId,
};
use relsieve_xcsp::limits::{CONSTRAINT_TERMS, TABLE_CELLS};
use rustc_hash::FxHashMap;

/// The most work that listing one table may spend on anything but its own rows. A unit is about
/// one value or operator that is looked at.
const MAX_WORK: usize = 200_000_000;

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
    known: FxHashMap<Vec<Shape>, Arc<Relation>>,
    pub cells: Cells,
}

impl<'m> Tabulator<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, known: FxHashMap::default(), cells: Cells::default() }
    }

    /// The table of a constraint, or `None` if it has no variables.
    pub fn table(&mut self, id: ConstraintId) -> Result<Option<Table>, String> {
        let has_variables = !self.model.constraint(id).scope.is_empty();
        has_variables.then(|| self.conjunction(&[id])).transpose()
    }

    /// The tuples that all of `ids` allow. They are on the same variables, at least one.
    pub fn conjunction(&mut self, ids: &[ConstraintId]) -> Result<Table, String> {
        let mut scope = indexmap::IndexSet::new();
        let mut parts = Vec::new();
        for Constraint { scope: positions, rule, .. } in
            ids.iter().map(|&id| self.model.constraint(id))
        {
            let columns = positions.iter().map(|&var| scope.insert_full(var).0).collect();
            parts.push(Part { rule, columns, definition: None });
        }
        let scope = Vec::from_iter(scope);
        let domains: Vec<_> = scope.iter().map(|&var| self.model.domain(var).values()).collect();
        let shapes: Vec<_> = parts.iter().map(|part| part.shape(&domains)).collect();
        if let Some(relation) = self.known.get(&shapes) {
            return Ok(Table { scope, relation: relation.clone() });
        }
        parts.iter_mut().for_each(|part| part.define(&domains));
        let mut lister = Lister { domains: &domains, cells: &mut self.cells, work: 0 };
        let cells = lister
            .allowed(&parts)
            .map_err(|cause| format!("{}: {cause}", self.model.locate(ids[0])))?;
        let relation = Relation::new(Polarity::Allowed, scope.len(), cells);
        self.known.insert(shapes, relation.clone());
        Ok(Table { scope, relation })
    }
}

/// Whether a constraint on no variables is false, or a domain is empty.
pub fn is_plainly_unsatisfiable(model: &Model) -> bool {
    model.constraints().iter().any(|c| c.scope.is_empty() && !c.rule.allows(&[]))
        || model.variables().iter().any(|variable| variable.domain.is_empty())
}

/// One of the constraints that a table is made of.
struct Part<'m> {
    rule: &'m Rule,
    /// For each position of the constraint's scope, the column of its variable.
    columns: Vec<usize>,
    /// For a global constraint, a rule that it implies and that can judge the start of a tuple.
    definition: Option<Rule>,
}

impl Part<'_> {
    fn define(&mut self, domains: &[&[Value]]) {
        let Rule::Global(global) = self.rule else { return };
        let bounds = |position: usize| Interval::around(domains[self.columns[position]]);
        self.definition = match &**global {
            Global::Circuit { successors, .. } => {
                Global::AllDifferent { items: successors.items.clone(), except: Vec::new() }
                    .definition(&bounds, CONSTRAINT_TERMS)
            }
            _ => global.definition(&bounds, CONSTRAINT_TERMS),
        }
        .map(|expr| Rule::Predicate(expr.into()));
    }

    fn shape(&self, domains: &[&[Value]]) -> Shape {
        Shape {
            rule: match self.rule {
                Rule::Table(relation) => Ok(Arc::as_ptr(relation).cast()),
                Rule::Predicate(expr) => Ok(Arc::as_ptr(expr).cast()),
                Rule::Automaton(automaton) => Ok(Arc::as_ptr(automaton).cast()),
                Rule::Global(global) => Ok(Arc::as_ptr(global).cast()),
                Rule::AllDifferent { except } => Err(except.clone()),
            },
            columns: self.columns.clone(),
            domains: domains.iter().map(|values| values.as_ptr()).collect(),
        }
    }

    /// The work of testing the start of a tuple.
    fn cost(&self) -> usize {
        match self.definition.as_ref().unwrap_or(self.rule) {
            Rule::Predicate(expr) => expr.size().max(self.columns.len()),
            _ => self.columns.len(),
        }
    }
}

struct Lister<'l> {
    domains: &'l [&'l [Value]],
    cells: &'l mut Cells,
    work: usize,
}

impl Lister<'_> {
    fn allowed(&mut self, parts: &[Part]) -> Result<Vec<Value>, String> {
        let domains = self.domains;
        let (mut listed, mut computed) = (Vec::new(), Vec::new());
        for part in parts {
            match part.rule {
                Rule::Table(relation) => {
                    listed.push((relation.polarity(), self.listed(relation, &part.columns)?));
                }
                _ => computed.push(part),
            }
        }
        let mut tables = Vec::new();
        for (polarity, cells) in &listed {
            let mut rows: Vec<_> = cells.chunks_exact(domains.len()).collect();
            rows.sort_unstable();
            rows.dedup();
            tables.push((*polarity == Polarity::Allowed, rows));
        }
        let supports = tables.iter().position(|table| table.0).map(|at| tables.swap_remove(at).1);
        let is_kept = |start: &[Value]| {
            tables.iter().all(|(allows, rows)| rows.binary_search(&start).is_ok() == *allows)
                && computed.iter().all(|part| may_allow(part, domains, start))
        };
        if let Some(mut rows) = supports {
            rows.retain(|row| is_kept(row));
            return Ok(rows.concat());
        }
        let mut allowed = Vec::new();
        self.enumerate(domains, is_kept, parts.iter().map(Part::cost).sum(), &mut allowed)?;
        Ok(allowed)
    }

    /// The valid tuples that the rows of a relation match.
    fn listed(&mut self, relation: &Relation, columns: &[usize]) -> Result<Vec<Value>, String> {
        let mut listed = Vec::new();
        let mut choices: Vec<&[Value]> = Vec::new();
        for row in relation.rows() {
            choices.clear();
            choices.extend(self.domains);
            for (&column, value) in columns.iter().zip(row).filter(|(_, v)| **v != STAR) {
                let found = choices[column].binary_search(value);
                choices[column] = found.map_or(&[], |_| std::slice::from_ref(value));
            }
            if choices.iter().all(|values| !values.is_empty()) {
                self.enumerate(&choices, |_| true, 0, &mut listed)?;
            }
        }
        Ok(listed)
    }

    /// Adds, in order, each tuple over `choices` all of whose beginnings are kept. Each test
    /// has this `cost`.
    fn enumerate(
        &mut self,
        choices: &[&[Value]],
        is_kept: impl Fn(&[Value]) -> bool,
        cost: usize,
        out: &mut Vec<Value>,
    ) -> Result<(), String> {
        let mut untried = Vec::with_capacity(choices.len());
        let mut tuple = Vec::with_capacity(choices.len());
        untried.push(choices[0].iter());
        // The first tuple alone takes a test for each column.
        let too_long = || Err("it takes too long to list its tuples".to_owned());
        if cost.saturating_mul(choices.len()) > MAX_WORK {
            return too_long();
        }
        while let Some(values) = untried.last_mut() {
            let Some(&value) = values.next() else {
                untried.pop();
                continue;
            };
            tuple.truncate(untried.len() - 1);
            tuple.push(value);
            match (is_kept(&tuple), choices.get(tuple.len())) {
                (true, None) => {
                    self.cells.spend(tuple.len())?;
                    out.extend_from_slice(&tuple);
                    continue;
                }
                (true, Some(next)) => untried.push(next.iter()),
                (false, _) => {}
            }
            self.work += cost;
            if self.work > MAX_WORK {
                return too_long();
            }
        }
        Ok(())
    }
}

/// False only if no allowed tuple has `start` in its first columns. Exact for a whole tuple.
fn may_allow(part: &Part, values: &[&[Value]], start: &[Value]) -> bool {
    let (columns, is_whole) = (&part.columns, start.len() == values.len());
    let rule = part.definition.as_ref().filter(|_| !is_whole).unwrap_or(part.rule);
    let known = || columns.iter().map_while(|&column| start.get(column).copied());
    match rule {
        Rule::Predicate(expr) if !is_whole => {
            let bounds = |position: usize| {
                let column = columns[position];
                Interval::around(start.get(column..=column).unwrap_or(values[column]))
            };
            expr.bounds(&bounds).is_none_or(Interval::may_hold)
        }
        Rule::Automaton(automaton) if !is_whole => {
            !known().fold(vec![automaton.start()], |at, value| automaton.step(at, value)).is_empty()
        }
        Rule::Global(_) if !is_whole => true,
        _ => rule.allows(&known().collect::<Vec<_>>()),
    }
}
