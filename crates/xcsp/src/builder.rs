//! The model under construction: its names, what its constraints share, and its budgets.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use relsieve_model::{
    Constraint, Domain, Expr, Global, Model, Origin, Polarity, Relation, Rule, Value, VarId,
    Variable,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::cursor::Cursor;
use crate::domains::{Ranges, as_value};
use crate::error::{Fault, Result, excerpt};
use crate::limits::{self, Budget};

/// What a name stands for.
pub enum Declared {
    Variable(VarId),
    Array(Box<Array>),
    /// A `<domain>` that has an id, and whether it is symbolic.
    Domain(Domain, bool),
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
    /// Where the file states them.
    pub origin: Option<Origin>,
    symbols: IndexSet<String, FxBuildHasher>,
    domains: FxHashMap<Ranges, Domain>,
    expressions: FxHashSet<Arc<Expr>>,
    globals: FxHashSet<Arc<Global>>,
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

pub fn as_variable(expr: &Expr) -> Option<VarId> {
    match expr {
        Expr::Arg(number) => Some(VarId(*number as u32)),
        _ => None,
    }
}

/// The known value that equals this one, and whether this one has just become it.
fn share<T: Eq + Hash>(known: &mut FxHashSet<Arc<T>>, value: Arc<T>) -> (Arc<T>, bool) {
    match known.get(&value) {
        Some(shared) => (shared.clone(), false),
        None => (value.clone(), known.insert(value)),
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
            origin: None,
            symbols: IndexSet::default(),
            domains: FxHashMap::default(),
            expressions: FxHashSet::default(),
            globals: FxHashSet::default(),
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

    /// A term of XCSP 2, where a name comes before a number that is spelled the same.
    pub fn variable_or_number(&self, word: &str) -> Option<Expr> {
        match self.names.get(word) {
            Some(Declared::Variable(var)) => Some(Expr::Arg(var.index())),
            _ => word.parse().ok().map(Expr::Const),
        }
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
        self.model.post(Constraint {
            scope,
            rule,
            label: self.label.clone(),
            origin: self.origin,
        })?;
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
        let (shared, _) = share(&mut self.small_relations, relation);
        self.post(scope, Rule::Table(shared))
    }

    /// Posts an expression whose `Arg`s number the model's variables.
    pub fn post_predicate(&mut self, expr: Expr) -> Result<()> {
        self.post_predicate_on(&[], expr)
    }

    /// The same, on the variables of `stated` first, whether or not the expression uses them.
    pub fn post_predicate_on(&mut self, stated: &[VarId], mut expr: Expr) -> Result<()> {
        let scope = self.number_by_position(stated, [&mut expr]);
        let (expr, is_new) = share(&mut self.expressions, Arc::new(expr));
        self.expression_nodes.spend(if is_new { expr.size() } else { 0 })?;
        self.post(scope, Rule::Predicate(expr))
    }

    /// Posts a global constraint whose `Arg`s number the model's variables. Its scope starts with
    /// `stated`, unless it is allDifferent on plain variables.
    pub fn post_global(&mut self, stated: &[VarId], mut global: Global) -> Result<()> {
        if let Global::AllDifferent { items, except } = &global
            && let Some(scope) = items.iter().map(as_variable).collect()
        {
            self.terms.spend(except.len())?;
            let except = except.iter().copied().filter_map(as_value).collect();
            return self.post(scope, Rule::AllDifferent { except });
        }
        let scope = self.number_by_position(stated, global.terms_mut());
        let (global, is_new) = share(&mut self.globals, Arc::new(global));
        if is_new {
            self.expression_nodes.spend(global.terms().into_iter().map(Expr::size).sum())?;
        }
        self.post(scope, Rule::Global(global))
    }

    /// Gathers the scope of some terms, and makes their `Arg`s positions in it.
    fn number_by_position<'e>(
        &mut self,
        stated: &[VarId],
        terms: impl IntoIterator<Item = &'e mut Expr>,
    ) -> Vec<VarId> {
        self.positions.resize(self.model.variables().len(), 0);
        let mut scope = Vec::new();
        for &var in stated {
            self.position_in(&mut scope, var);
        }
        for term in terms {
            term.renumber(&mut |number| self.position_in(&mut scope, VarId(number as u32)));
        }
        scope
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
