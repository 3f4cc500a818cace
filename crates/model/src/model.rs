use crate::{Constraint, Domain, Interval, Rule, STAR, Value};

/// A variable of a [`Model`], numbered from 0 in order of declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(pub u32);

/// A constraint of a [`Model`], numbered from 0 in order of posting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstraintId(pub u32);

impl VarId {
    /// The number, for indexing.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ConstraintId {
    /// The number, for indexing.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A named variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// The name that results are reported under.
    pub name: String,
    /// The values that it may take.
    pub domain: Domain,
    /// Whether its values are numbers of the model's symbols.
    pub symbolic: bool,
}

/// Says in a problem's own words that a variable does not take a value.
pub type Denial = fn(&Model, VarId, Value) -> String;

/// Why a constraint cannot be posted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// The scope names a variable of another model.
    #[error("the scope holds a variable that this model does not have")]
    UnknownVariable,
    /// A domain in the scope holds the value that stands for `*`.
    #[error("the domain of {0} holds {STAR}, which is reserved")]
    ReservedValue(String),
    /// A table and its scope differ in length.
    #[error("the table has {columns} columns, but its scope has {variables} variables")]
    Arity {
        /// The table's arity.
        columns: usize,
        /// The scope's length.
        variables: usize,
    },
    /// An expression is not well formed.
    #[error("an operator has the wrong number of operands, or a position is outside the scope")]
    Malformed,
    /// The parts of a global constraint do not fit together.
    #[error("it needs {0}")]
    Shape(&'static str),
    /// An expression is too large to compute.
    #[error("the expression can take values beyond 64 bits")]
    Overflow,
}

/// Why an assignment is not a solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Violation {
    /// It does not have one value for each variable.
    #[error("the assignment does not have one value for each variable")]
    Length,
    /// A value is outside the domain of the variable with this name.
    #[error("the value of {0} is outside its domain")]
    Domain(String),
    /// The constraint with this description does not allow it.
    #[error("{0} is violated")]
    Constraint(String),
}

/// A constraint network, exactly as posted.
#[derive(Clone, Debug, Default)]
pub struct Model {
    variables: Vec<Variable>,
    constraints: Vec<Constraint>,
    symbols: Vec<String>,
    value_names: Vec<String>,
    denial: Option<Denial>,
}

impl Model {
    /// A model with no variables.
    pub fn new() -> Self {
        Self::default()
    }

    /// A model with the same symbols and wording, and no variables.
    pub fn empty_like(&self) -> Self {
        let (symbols, value_names) = (self.symbols.clone(), self.value_names.clone());
        Self { symbols, value_names, denial: self.denial, ..Self::default() }
    }

    /// Declares an integer variable.
    pub fn variable(&mut self, name: impl Into<String>, domain: impl Into<Domain>) -> VarId {
        self.declare(Variable { name: name.into(), domain: domain.into(), symbolic: false })
    }

    /// Declares a variable of either kind.
    pub fn declare(&mut self, variable: Variable) -> VarId {
        self.variables.push(variable);
        VarId(self.variables.len() as u32 - 1)
    }

    /// Names the values of symbolic variables: the value `n` is `symbols[n]`.
    pub fn set_symbols(&mut self, symbols: Vec<String>) {
        self.symbols = symbols;
    }

    /// Names integer values for [`Model::say`]: the value `n` is `names[n]`.
    pub fn set_value_names(&mut self, names: Vec<String>) {
        self.value_names = names;
    }

    /// Replaces the default wording of [`Model::deny`].
    pub fn set_denial(&mut self, denial: Denial) {
        self.denial = Some(denial);
    }

    /// Posts a constraint.
    pub fn post(&mut self, constraint: Constraint) -> Result<ConstraintId, ModelError> {
        let scope = &constraint.scope;
        for var in scope {
            let variable = self.variables.get(var.index()).ok_or(ModelError::UnknownVariable)?;
            if variable.domain.values().first() == Some(&STAR) {
                return Err(ModelError::ReservedValue(variable.name.clone()));
            }
        }
        match &constraint.rule {
            Rule::Table(relation) if relation.arity() != scope.len() => {
                return Err(ModelError::Arity {
                    columns: relation.arity(),
                    variables: scope.len(),
                });
            }
            Rule::Predicate(expr) if !expr.is_well_formed(scope.len()) => {
                return Err(ModelError::Malformed);
            }
            Rule::Predicate(expr) => {
                expr.bounds(&|position| self.bounds(scope[position]))
                    .ok_or(ModelError::Overflow)?;
            }
            Rule::Global(global) => {
                global.validate(scope.len(), &|position| self.bounds(scope[position]))?;
            }
            _ => {}
        }
        self.constraints.push(constraint);
        Ok(ConstraintId(self.constraints.len() as u32 - 1))
    }

    /// Removes all constraints, and keeps the variables and their wording.
    pub fn take_constraints(&mut self) -> Vec<Constraint> {
        std::mem::take(&mut self.constraints)
    }

    fn bounds(&self, var: VarId) -> Interval {
        Interval::around(self.domain(var).values())
    }

    /// The variables, in order of declaration.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The ids of [`Model::variables`].
    pub fn var_ids(&self) -> impl ExactSizeIterator<Item = VarId> + Clone + use<> {
        (0..self.variables.len() as u32).map(VarId)
    }

    /// The constraints, in order of posting.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The ids of [`Model::constraints`].
    pub fn constraint_ids(&self) -> impl ExactSizeIterator<Item = ConstraintId> + Clone + use<> {
        (0..self.constraints.len() as u32).map(ConstraintId)
    }

    /// One constraint.
    pub fn constraint(&self, id: ConstraintId) -> &Constraint {
        &self.constraints[id.index()]
    }

    /// The name of a variable.
    pub fn name(&self, var: VarId) -> &str {
        &self.variables[var.index()].name
    }

    /// The declared domain of a variable.
    #[inline]
    pub fn domain(&self, var: VarId) -> &Domain {
        &self.variables[var.index()].domain
    }

    /// The first variable with this name, by a linear search.
    pub fn find(&self, name: &str) -> Option<VarId> {
        self.var_ids().find(|&var| self.name(var) == name)
    }

    /// The symbol that `value` stands for, if `var` is symbolic.
    pub fn symbol(&self, var: VarId, value: Value) -> Option<&str> {
        let symbol = self.symbols.get(usize::try_from(value).ok()?)?;
        self.variables[var.index()].symbolic.then_some(symbol)
    }

    /// A value as users write it.
    pub fn spell(&self, var: VarId, value: Value) -> String {
        self.symbol(var, value).map_or_else(|| value.to_string(), str::to_owned)
    }

    /// A value as sentences name it. Files and JSON use [`Model::spell`].
    pub fn say(&self, var: VarId, value: Value) -> String {
        let name = usize::try_from(value).ok().and_then(|number| self.value_names.get(number));
        name.cloned().unwrap_or_else(|| self.spell(var, value))
    }

    /// Says that `var` takes `value`. A model with a [`Denial`] of its own has 0/1 variables, so
    /// there it denies the other value.
    pub fn affirm(&self, var: VarId, value: Value) -> String {
        match self.denial {
            Some(denial) => denial(self, var, 1 - value),
            None => format!("{} = {}", self.name(var), self.say(var, value)),
        }
    }

    /// Says that `var` does not take `value`, such as "r3c4 is not 7".
    pub fn deny(&self, var: VarId, value: Value) -> String {
        match self.denial {
            Some(denial) => denial(self, var, value),
            None => format!("{} is not {}", self.name(var), self.say(var, value)),
        }
    }

    /// A constraint's label, or else its number and the start of its scope.
    pub fn describe(&self, id: ConstraintId) -> String {
        const SHOWN: usize = 6;
        let Constraint { scope, label, .. } = self.constraint(id);
        label.clone().unwrap_or_else(|| {
            let names: Vec<_> = scope.iter().take(SHOWN).map(|&var| self.name(var)).collect();
            let more = if scope.len() > SHOWN { ", ..." } else { "" };
            format!("c{}({}{more})", id.0, names.join(", "))
        })
    }

    /// [`Model::describe`] after the constraint's kind and line, for a message that refuses it:
    /// "the sum on line 12, c3(x, y)".
    pub fn locate(&self, id: ConstraintId) -> String {
        let constraint = self.constraint(id);
        let line = constraint.origin.map(|origin| format!(" on line {},", origin.line));
        format!("the {}{} {}", constraint.kind(), line.unwrap_or_default(), self.describe(id))
    }

    /// Checks that `values`, one for each variable, is a solution.
    pub fn check(&self, values: &[Value]) -> Result<(), Violation> {
        if values.len() != self.variables.len() {
            return Err(Violation::Length);
        }
        if let Some(var) = self.var_ids().find(|&v| !self.domain(v).contains(values[v.index()])) {
            return Err(Violation::Domain(self.name(var).to_owned()));
        }
        let mut tuple = Vec::new();
        for (id, constraint) in self.constraint_ids().zip(&self.constraints) {
            tuple.clear();
            tuple.extend(constraint.scope.iter().map(|var| values[var.index()]));
            if !constraint.rule.allows(&tuple) {
                return Err(Violation::Constraint(self.describe(id)));
            }
        }
        Ok(())
    }
}
