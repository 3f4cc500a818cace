//! The model under construction: its names, what its constraints share, and its budgets.

use std::sync::Arc;

use indexmap::IndexSet;
use relsieve_model::{
    Constraint, Domain, Expr, Model, Polarity, Relation, Rule, Value, VarId, Variable,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::cursor::Cursor;
use crate::domains::Ranges;
use crate::error::{Fault, Result, excerpt};
use crate::limits::{self, Budget};

/// What a name stands for.
pub enum Declared {
    Variable(VarId),
    Array(Box<Array>),
}

/// Cells in row-major order. A cell with no domain is not a variable.
pub struct Array {
    pub sizes: Vec<usize>,
    pub cells: Vec<Option<VarId>>,
}

pub struct Builder {
    pub model: Model,
    pub names: FxHashMap<Box<str>, Declared>,
    pub variables: Budget,
    pub name_bytes: Budget,
    pub cells: Budget,
    pub terms: TermBudget,
    /// The label of the constraints that are posted next.
    pub label: Option<String>,
    symbols: IndexSet<String, FxBuildHasher>,
    domains: FxHashMap<Ranges, Domain>,
    expressions: FxHashSet<Arc<Expr>>,
    small_relations: FxHashSet<Arc<Relation>>,
    /// For each variable, where it stands in the scope that is being gathered, if it does.
    positions: Vec<usize>,
    domain_values: Budget,
    expression_nodes: Budget,
}

/// Terms cost memory while their constraint is read, and time over the whole file.
pub struct TermBudget {
    in_constraint: Budget,
    in_file: Budget,
}

impl TermBudget {
    pub fn spend(&mut self, amount: usize) -> Result<()> {
        self.in_constraint.spend(amount)?;
        self.in_file.spend(amount)
    }

    /// For work that takes time, but keeps nothing.
    pub fn spend_in_file(&mut self, amount: usize) -> Result<()> {
        self.in_file.spend(amount)
    }
}

/// The number of operators and operands.
pub fn size(expr: &Expr) -> usize {
    match expr {
        Expr::Apply(_, operands) => 1 + operands.iter().map(size).sum::<usize>(),
        _ => 1,
    }
}

pub fn undeclared(name: &str) -> Fault {
    Fault::malformed(format!("`{}` is not declared", excerpt(name)))
}

pub fn declared_twice(name: &str) -> Fault {
    Fault::malformed(format!("`{}` is declared twice", excerpt(name)))
}

impl Builder {
    pub fn new() -> Self {
        Self {
            model: Model::new(),
            names: FxHashMap::default(),
            variables: Budget::new(limits::VARIABLES, "variables"),
            name_bytes: Budget::new(limits::NAME_BYTES, "bytes in the names of array cells"),
            cells: Budget::new(limits::TABLE_CELLS, "table cells (tuples times arity)"),
            terms: TermBudget {
                in_constraint: Budget::new(limits::CONSTRAINT_TERMS, "terms in one constraint"),
                in_file: Budget::new(limits::TERMS, "terms in all constraints"),
            },
            label: None,
            symbols: IndexSet::default(),
            domains: FxHashMap::default(),
            expressions: FxHashSet::default(),
            small_relations: FxHashSet::default(),
            positions: Vec::new(),
            domain_values: Budget::new(limits::DOMAIN_VALUES, "values in all different domains"),
            expression_nodes: Budget::new(limits::EXPRESSION_NODES, "terms in all expressions"),
        }
    }

    pub fn finish(mut self) -> Model {
        self.model.set_symbols(self.symbols.into_iter().collect());
        self.model
    }

    /// Reads a domain, which is shared with every equal one.
    pub fn domain(&mut self, cursor: &mut Cursor, symbolic: bool) -> Result<Domain> {
        let ranges = if symbolic {
            Ranges::new(cursor.all(|cursor| {
                let number = i64::from(self.intern_symbol(cursor.word()?)?);
                Ok((number, number))
            })?)
        } else {
            Ranges::parse(cursor)?
        };
        if let Some(domain) = self.domains.get(&ranges) {
            return Ok(domain.clone());
        }
        self.domain_values.spend(ranges.domain_size()?)?;
        let domain = ranges.to_domain();
        self.domains.insert(ranges, domain.clone());
        Ok(domain)
    }

    /// The number of a symbol, which is new if the symbol is.
    pub fn intern_symbol(&mut self, symbol: &str) -> Result<Value> {
        limits::at_most(self.symbols.len(), limits::VARIABLES, "symbols")?;
        let known = self.symbols.get_index_of(symbol);
        Ok(known.unwrap_or_else(|| self.symbols.insert_full(symbol.to_owned()).0) as Value)
    }

    pub fn symbol(&self, symbol: &str) -> Option<Value> {
        self.symbols.get_index_of(symbol).map(|number| number as Value)
    }

    pub fn is_symbolic(&self, var: VarId) -> bool {
        self.model.variables()[var.index()].symbolic
    }

    pub fn name(&mut self, name: &str, declared: Declared) -> Result<()> {
        match self.names.insert(name.into(), declared) {
            Some(_) => Err(declared_twice(name)),
            None => Ok(()),
        }
    }

    pub fn variable(&mut self, name: &str, domain: Domain, symbolic: bool) -> Result<()> {
        self.variables.spend(1)?;
        let var = self.model.declare(Variable { name: name.to_owned(), domain, symbolic });
        self.name(name, Declared::Variable(var))
    }

    pub fn post(&mut self, scope: Vec<VarId>, rule: Rule) -> Result<()> {
        limits::at_most(self.model.constraints().len() + 1, limits::CONSTRAINTS, "constraints")?;
        self.model.post(Constraint { scope, rule, label: self.label.clone() })?;
        self.terms.in_constraint.reset();
        Ok(())
    }

    /// Posts a table that is short enough to be shared by comparing its cells.
    pub fn post_small_table(
        &mut self,
        scope: Vec<VarId>,
        polarity: Polarity,
        cells: Vec<Value>,
    ) -> Result<()> {
        self.cells.spend(cells.len())?;
        let relation = Relation::new(polarity, scope.len(), cells);
        let shared = self.small_relations.get(&relation).cloned().unwrap_or_else(|| {
            self.small_relations.insert(relation.clone());
            relation
        });
        self.post(scope, Rule::Table(shared))
    }

    /// Posts an expression whose `Arg`s number the model's variables.
    pub fn post_predicate(&mut self, expr: Expr) -> Result<()> {
        self.post_predicate_on(&[], expr)
    }

    /// The same, on the variables of `stated` first, whether or not the expression uses them.
    pub fn post_predicate_on(&mut self, stated: &[VarId], mut expr: Expr) -> Result<()> {
        self.positions.resize(self.model.variables().len(), 0);
        let mut scope = Vec::new();
        for &var in stated {
            self.position_in(&mut scope, var);
        }
        self.number_by_position(&mut expr, &mut scope);
        let shared = match self.expressions.get(&expr) {
            Some(shared) => shared.clone(),
            None => {
                self.expression_nodes.spend(size(&expr))?;
                let shared = Arc::new(expr);
                self.expressions.insert(shared.clone());
                shared
            }
        };
        self.post(scope, Rule::Predicate(shared))
    }

    fn number_by_position(&mut self, expr: &mut Expr, scope: &mut Vec<VarId>) {
        match expr {
            Expr::Const(_) => {}
            Expr::Arg(number) => *number = self.position_in(scope, VarId(*number as u32)),
            Expr::Apply(_, operands) => {
                operands.iter_mut().for_each(|operand| self.number_by_position(operand, scope));
            }
        }
    }

    fn position_in(&mut self, scope: &mut Vec<VarId>, var: VarId) -> usize {
        // A stale position points at another variable or past the end, so none is ever cleared.
        let position = &mut self.positions[var.index()];
        if scope.get(*position) != Some(&var) {
            *position = scope.len();
            scope.push(var);
        }
        *position
    }
}
