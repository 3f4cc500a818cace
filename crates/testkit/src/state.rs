//! Domains and fully listed tables, and the one question that the definitions ask of them.

use std::rc::Rc;

use relsieve_model::{ConstraintId, Model, Value, VarId};

/// Past this many for one scope, a test fails rather than fill the memory.
const MAX_ASSIGNMENTS: usize = 2_000_000;

/// The remaining values and live tuples of a model.
#[derive(Clone)]
pub struct State<'m> {
    pub(crate) model: &'m Model,
    domains: Vec<Vec<Value>>,
    tables: Vec<Vec<Rc<[Value]>>>,
}

/// Every way to give each variable of `scope` one value from `domains`, in lexicographic order.
pub(crate) fn assignments(scope: &[VarId], domains: &[Vec<Value>]) -> Vec<Vec<Value>> {
    let mut tuples = vec![Vec::new()];
    for (position, var) in scope.iter().enumerate() {
        let earlier = scope[..position].iter().position(|other| other == var);
        let extend = |tuple: &Vec<Value>| -> Vec<Vec<Value>> {
            let choices = earlier.map_or(&domains[var.index()][..], |at| &tuple[at..=at]);
            choices.iter().map(|&value| [&tuple[..], &[value]].concat()).collect()
        };
        tuples = tuples.iter().flat_map(extend).take(MAX_ASSIGNMENTS + 1).collect();
        assert!(tuples.len() <= MAX_ASSIGNMENTS, "a scope is too large for the naive closures");
    }
    tuples
}

pub(crate) fn declared_domains(model: &Model) -> Vec<Vec<Value>> {
    model.var_ids().map(|var| model.domain(var).values().to_vec()).collect()
}

/// Every solution in lexicographic order, by trying each value of each variable in turn.
pub fn solutions(model: &Model) -> Vec<Vec<Value>> {
    let holds_up_to = |prefix: &[Value]| {
        model.constraints().iter().all(|constraint| {
            let needed = constraint.scope.iter().map(|var| var.index() + 1).max().unwrap_or(0);
            let tuple = || constraint.scope.iter().map(|var| prefix[var.index()]);
            needed != prefix.len() || constraint.rule.allows(&tuple().collect::<Vec<_>>())
        })
    };
    let mut prefixes: Vec<Vec<Value>> = vec![Vec::new()];
    prefixes.retain(|prefix| holds_up_to(prefix));
    for var in model.var_ids() {
        let values = model.domain(var).values();
        prefixes = (prefixes.iter())
            .flat_map(|prefix| values.iter().map(|&value| [&prefix[..], &[value]].concat()))
            .filter(|prefix| holds_up_to(prefix))
            .collect();
    }
    prefixes
}

impl<'m> State<'m> {
    /// The declared domains, with every allowed tuple of every constraint.
    pub fn new(model: &'m Model) -> Self {
        let domains = declared_domains(model);
        let tables = model.constraints().iter().map(|constraint| {
            let tuples = assignments(&constraint.scope, &domains).into_iter();
            tuples.filter(|tuple| constraint.rule.allows(tuple)).map(Rc::from).collect()
        });
        Self { model, tables: tables.collect(), domains }
    }

    /// The remaining values of each variable, sorted.
    pub fn domains(&self) -> &[Vec<Value>] {
        &self.domains
    }

    /// The remaining values of `var`, sorted.
    pub fn values(&self, var: VarId) -> &[Value] {
        &self.domains[var.index()]
    }

    /// The live tuples of a constraint, by scope position, sorted.
    pub fn tuples(&self, id: ConstraintId) -> &[Rc<[Value]>] {
        &self.tables[id.index()]
    }

    /// Keeps the values of `var` that `keep` accepts, and the tuples that stay valid.
    pub fn retain_values(&mut self, var: VarId, keep: impl Fn(Value) -> bool) {
        if self.values(var).iter().all(|&value| keep(value)) {
            return;
        }
        self.domains[var.index()].retain(|&value| keep(value));
        for (constraint, table) in self.model.constraints().iter().zip(&mut self.tables) {
            if let Some(position) = constraint.scope.iter().position(|&other| other == var) {
                table.retain(|tuple| keep(tuple[position]));
            }
        }
    }

    /// Keeps the tuples of a constraint that `keep` accepts.
    pub fn retain_tuples(&mut self, id: ConstraintId, keep: impl Fn(&[Value]) -> bool) {
        self.tables[id.index()].retain(|tuple| keep(tuple));
    }

    /// Deletes what `other` lacks. Its model has the same variables, and the same constraints
    /// as far as both have any.
    pub(crate) fn narrow_to(&mut self, other: &State) {
        for var in self.model.var_ids() {
            self.retain_values(var, |value| other.values(var).contains(&value));
        }
        for (table, kept) in self.tables.iter_mut().zip(&other.tables) {
            table.retain(|tuple| kept.binary_search(tuple).is_ok());
        }
    }

    /// The state with `var` fixed to `value`.
    pub fn with(&self, var: VarId, value: Value) -> Self {
        let mut state = self.clone();
        state.retain_values(var, |other| other == value);
        state
    }

    /// Whether a domain is empty, or a constraint on no variable is false.
    pub fn is_wiped_out(&self) -> bool {
        let is_false = |id| self.scope(id).is_empty() && self.tuples(id).is_empty();
        self.domains.iter().any(Vec::is_empty) || self.model.constraint_ids().any(is_false)
    }

    /// Whether `members` have a joint solution, through live tuples, where `vars` take `values`.
    pub fn extends(&self, vars: &[VarId], values: &[Value], members: &[ConstraintId]) -> bool {
        let mut bound = vec![None; self.domains.len()];
        bind(&mut bound, vars, values);
        self.completes(&bound, members)
    }

    fn completes(&self, bound: &[Option<Value>], members: &[ConstraintId]) -> bool {
        // Any order is right. Taking the most constrained member first keeps the tests quick.
        let free = |id| self.scope(id).iter().filter(|var| bound[var.index()].is_none()).count();
        let Some(next) = members.iter().copied().min_by_key(|&id| free(id)) else { return true };
        let rest: Vec<_> = members.iter().copied().filter(|&id| id != next).collect();
        let scope = self.scope(next);
        let agrees = |tuple: &[Value]| {
            scope.iter().zip(tuple).all(|(var, &v)| bound[var.index()].is_none_or(|b| b == v))
        };
        self.tuples(next).iter().filter(|tuple| agrees(tuple)).any(|tuple| {
            let mut bound = bound.to_vec();
            bind(&mut bound, scope, tuple);
            self.completes(&bound, &rest)
        })
    }

    pub(crate) fn scope(&self, id: ConstraintId) -> &'m [VarId] {
        &self.model.constraint(id).scope
    }

    /// The distinct variables of a constraint that have more than one value.
    pub(crate) fn unfixed(&self, id: ConstraintId) -> Vec<VarId> {
        let in_scope = self.model.var_ids().filter(|var| self.scope(id).contains(var));
        in_scope.filter(|&var| self.values(var).len() > 1).collect()
    }

    /// The number of values and tuples, which falls with every deletion.
    pub(crate) fn size(&self) -> usize {
        self.domains.iter().map(Vec::len).chain(self.tables.iter().map(Vec::len)).sum()
    }
}

fn bind(bound: &mut [Option<Value>], vars: &[VarId], values: &[Value]) {
    for (var, &value) in vars.iter().zip(values) {
        bound[var.index()] = Some(value);
    }
}
