//! The parts that a constraint is cut into, before they are posted.
//!
//! Arc consistency on the parts is that of the whole if each part is exact and they form no cycle
//! through their variables (Berge-acyclicity). That one test covers repeated variables and terms.

use relsieve_kernel::Interrupted;
use relsieve_model::{
    ConstraintId, Domain, Expr, Interval, Op, Polarity, Rule, STAR, UNDEFINED, VarId,
};
use rustc_hash::FxHashMap;

use crate::Scope;
use crate::filters::{self, Filter, ForwardCheck, Regular, Term, all_different};
use crate::posting::Poster;

type Post = Box<dyn FnOnce(&mut Poster)>;

pub struct Plan {
    pub parts: Vec<Post>,
    pub is_exact: bool,
}

/// Why a way of planning came to nothing.
pub enum Failure {
    /// It does not suit these terms, for example because one may be undefined, or is too wide.
    Unsuited,
    Interrupted,
}

impl From<Interrupted> for Failure {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

pub type Planned<T = ()> = Result<T, Failure>;

/// What a way of planning gave, or `None` if another must be tried.
pub fn suited<T>(planned: Planned<T>) -> Result<Option<T>, Interrupted> {
    match planned {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Unsuited) => Ok(None),
        Err(Failure::Interrupted) => Err(Interrupted),
    }
}

pub struct Part {
    /// Its variables, repeats included.
    vars: Vec<VarId>,
    /// Whether it is exact on distinct variables.
    is_exact: bool,
    post: Post,
}

impl Part {
    pub fn new(vars: Vec<VarId>, is_exact: bool, post: impl FnOnce(&mut Poster) + 'static) -> Self {
        Self { vars, is_exact, post: Box::new(post) }
    }

    /// Whether it is exact on the variables that it has.
    pub fn is_exact(&self) -> bool {
        let mut vars = self.vars.clone();
        vars.sort_unstable();
        self.is_exact && vars.windows(2).all(|pair| pair[0] != pair[1])
    }
}

/// Makes a [`Plan`]. In the expressions that it works on, an `Arg` numbers a variable of the
/// engine, perhaps a hidden one, that has several values.
pub struct Planner<'p, 'a> {
    pub poster: &'p mut Poster<'a>,
    pub id: ConstraintId,
    parts: Vec<Part>,
}

impl Plan {
    pub fn of(
        poster: &mut Poster,
        id: ConstraintId,
        rule: &Rule,
        scope: &Scope,
    ) -> Result<Self, Interrupted> {
        let mut planner = Planner { poster, id, parts: Vec::new() };
        if !planner.attempt(|planner| planner.rule(rule, scope))? {
            planner.add_filter(ForwardCheck::new(rule.clone(), scope.clone()), false);
        }
        let is_exact = match &planner.parts[..] {
            [only] => only.is_exact(),
            parts => {
                let mut forest = Forest::default();
                parts.iter().all(|part| part.is_exact && forest.connect(&part.vars))
            }
        };
        Ok(Self { parts: planner.parts.into_iter().map(|part| part.post).collect(), is_exact })
    }
}

/// An expression over a scope as one that a [`Planner`] works on, with its numbers computed.
fn resolve(expr: &Expr, scope: &Scope) -> Expr {
    match expr {
        Expr::Const(_) => expr.clone(),
        Expr::Arg(position) => match scope.domains[scope.columns[*position]].values() {
            &[only] => Expr::Const(only.into()),
            _ => Expr::Arg(scope.vars[scope.columns[*position]].index()),
        },
        Expr::Apply(op, operands) => {
            let operands = Vec::from_iter(operands.iter().map(|operand| resolve(operand, scope)));
            let is_number = operands.iter().all(|operand| matches!(operand, Expr::Const(_)));
            let expr = Expr::Apply(*op, operands);
            let number = is_number.then(|| expr.evaluate(&[]));
            number.filter(|&number| number != UNDEFINED).map_or(expr, Expr::Const)
        }
    }
}

impl Planner<'_, '_> {
    fn rule(&mut self, rule: &Rule, scope: &Scope) -> Planned {
        let of_column =
            |column: usize| Term::new(scope.vars[column], scope.domains[column].clone());
        match rule {
            Rule::Predicate(expr) => self.require(&resolve(expr, scope)),
            Rule::Global(global) => {
                let mut global = (**global).clone();
                global.terms_mut().into_iter().for_each(|term| *term = resolve(term, scope));
                self.global(&global)
            }
            Rule::AllDifferent { except } => {
                let except = Vec::from_iter(except.iter().map(|&value| i64::from(value)));
                let exceptions = Vec::from_iter(except.iter().copied().map(Expr::Const));
                let repeated = scope.repeated();
                for (position, _) in scope.columns.iter().enumerate().filter(|at| repeated[*at.1]) {
                    self.require(&resolve(&Expr::Arg(position).among(&exceptions), scope))?;
                }
                self.all_different((0..scope.vars.len()).map(of_column).collect(), except);
                Ok(())
            }
            Rule::Automaton(automaton) => {
                let word = scope.columns.iter().copied().map(of_column).collect();
                self.add_filter(
                    Regular::new(automaton.clone(), word).ok_or(Failure::Unsuited)?,
                    true,
                );
                Ok(())
            }
            Rule::Table(clause)
                if clause.polarity() == Polarity::Forbidden && clause.rows().len() == 1 =>
            {
                let cells = clause.cells().iter().enumerate().filter(|cell| *cell.1 != STAR);
                let differ = cells.map(|(at, &cell)| {
                    Expr::apply(Op::Ne, [Expr::Arg(at), i64::from(cell).into()])
                });
                self.require(&resolve(&Expr::any(differ), scope))
            }
            Rule::Table(_) => Err(Failure::Unsuited),
        }
    }

    pub fn domain(&self, var: usize) -> &Domain {
        self.poster.cache.domain(VarId(var as u32))
    }

    pub fn bounds(&self, expr: &Expr) -> Option<Interval> {
        expr.bounds(&|var| Interval::around(self.domain(var).values()))
    }

    pub fn part(&self, filter: impl Filter, is_exact: bool) -> Part {
        let (id, mut vars) = (self.id, filter.vars());
        vars.retain(|var| self.domain(var.index()).len() > 1);
        Part::new(vars, is_exact, move |poster| filters::post(poster.builder, filter, &[id]))
    }

    pub fn add_filter(&mut self, filter: impl Filter, is_exact: bool) {
        self.add(self.part(filter, is_exact));
    }

    pub fn add(&mut self, part: Part) {
        self.poster.builder.meter().count(64 + 16 * part.vars.len());
        self.parts.push(part);
    }

    pub fn all_different(&mut self, terms: Vec<Term>, except: Vec<i64>) {
        let (id, vars) = (self.id, filters::variables(&terms));
        self.add(Part::new(vars, true, move |poster| {
            all_different::post(
                poster.builder,
                &terms,
                &except,
                poster.allowance.is_adaptive,
                &[id],
            );
        }));
    }

    /// Runs a way of planning, and leaves no part of it behind if it is unsuited.
    pub fn attempt(&mut self, way: impl FnOnce(&mut Self) -> Planned) -> Result<bool, Interrupted> {
        let parts = self.parts.len();
        let is_done = suited(way(self))?.is_some();
        if !is_done {
            self.parts.truncate(parts);
        }
        Ok(is_done)
    }
}

/// The variables that parts connect, as trees.
#[derive(Default)]
struct Forest {
    parents: FxHashMap<VarId, VarId>,
}

impl Forest {
    /// Joins the trees of some variables. Returns false if that makes a cycle.
    fn connect(&mut self, vars: &[VarId]) -> bool {
        let Some((&first, others)) = vars.split_first() else { return true };
        let root = self.root(first);
        others.iter().all(|&var| {
            let other = self.root(var);
            other != root && self.parents.insert(other, root).is_none()
        })
    }

    fn root(&mut self, mut var: VarId) -> VarId {
        while let Some(&parent) = self.parents.get(&var) {
            let above = self.parents.get(&parent).copied().unwrap_or(parent);
            self.parents.insert(var, above);
            var = above;
        }
        var
    }
}
