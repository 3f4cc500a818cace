//! `L@N`: which constraints are small enough for the level.

use std::ops::ControlFlow;
use std::sync::Arc;

use relsieve_ac::{Index, Scope, Shapes};
use relsieve_kernel::Interrupted;
use relsieve_model::{
    Constraint, ConstraintId, Domain, Model, Polarity, Relation, Rule, STAR, VarId,
};
use rustc_hash::FxHashMap;

use crate::plan::{Fitting, Plan};
use crate::{Config, Level, Search, Solver};

/// Below this N, looking for N + 1 tuples is quicker than counting them all.
const MOST_TUPLES_TO_LIST: u64 = 1024;
/// The effort after which that search leaves the question to a diagram.
const LISTING_EFFORT: u64 = 1 << 22;
/// Counting may take one part in this many of the memory budget, so that the table then fits too.
const COUNTING_SHARE: usize = 8;

#[derive(Clone)]
enum Size {
    TooLarge,
    Fits,
    Listed(Rule),
}

impl Plan {
    /// Counts the constraints, if the level is an `L@N` and they have not been counted yet.
    pub fn fit(&mut self, model: &Model, config: &Config) -> Result<(), Interrupted> {
        let Some(most) = self.level.max_tuples.filter(|_| self.fitting.is_none()) else {
            return Ok(());
        };
        let domains: Vec<Domain> = model.var_ids().map(|var| model.domain(var).clone()).collect();
        let (shapes, mut known) = (Shapes::new(&domains), FxHashMap::default());
        let (mut fits, mut listed, mut meter) = (Vec::new(), Vec::new(), config.meter());
        for (id, constraint) in model.constraint_ids().zip(model.constraints()) {
            let scope = Scope::new(constraint, |var| model.domain(var).clone());
            let size = known.entry(shapes.of(&constraint.rule, &scope));
            let size = size.or_insert_with(|| size_of(model, constraint, &scope, most, config));
            // An interruption would pass for a constraint that is too large.
            meter.check()?;
            fits.push(!matches!(size, Size::TooLarge));
            if let Size::Listed(rule) = size {
                listed.push((id, rule.clone()));
            }
        }
        let fitting = Arc::new(Fitting { fits: fits.into(), listed });
        (self.options.fitting, self.fitting) = (Some(fitting.fits.clone()), Some(fitting));
        Ok(())
    }
}

fn is_plain_table(constraint: &Constraint) -> bool {
    matches!(&constraint.rule, Rule::Table(relation)
        if relation.polarity() == Polarity::Allowed && !relation.cells().contains(&STAR))
}

fn size_of(
    model: &Model,
    constraint: &Constraint,
    scope: &Scope,
    most: u64,
    config: &Config,
) -> Size {
    if is_plain_table(constraint) || scope.product() as u64 <= most {
        return Size::Fits;
    }
    let by_listing = (most < MOST_TUPLES_TO_LIST).then(|| list(model, constraint, most, config));
    by_listing.flatten().unwrap_or_else(|| {
        let bytes = config.memory_budget / COUNTING_SHARE;
        match scope.count(&constraint.rule, bytes, &mut config.meter()) {
            Some(count) if count <= most => Size::Fits,
            _ => Size::TooLarge,
        }
    })
}

/// Searches for more than `most` tuples of one constraint. `None` if that takes too long.
fn list(model: &Model, constraint: &Constraint, most: u64, config: &Config) -> Option<Size> {
    let (mut alone, mut copies) = (Model::new(), FxHashMap::default());
    let mut copy = |&var: &VarId| {
        *copies.entry(var).or_insert_with(|| alone.variable("", model.domain(var).clone()))
    };
    let scope: Vec<VarId> = constraint.scope.iter().map(&mut copy).collect();
    alone.post(Constraint::new(scope.clone(), constraint.rule.clone())).ok()?;
    let config = Config {
        deadline: config.deadline,
        cancel: config.cancel.clone(),
        max_effort: Some(LISTING_EFFORT),
        ..Config::new(Level::auto(), Search::Lex)
    };
    let mut cells = Vec::new();
    let note = |values: &[_]| {
        cells.extend(scope.iter().map(|var| values[var.index()]));
        ControlFlow::Continue(())
    };
    let outcome = Solver::new(&alone, &config).ok()?.solve_with(Some(most + 1), note).ok()?;
    if outcome.solutions > most {
        return Some(Size::TooLarge);
    }
    outcome.complete.then(|| match scope.len() {
        0 => Size::Fits,
        arity => Size::Listed(Rule::Table(Relation::new(Polarity::Allowed, arity, cells))),
    })
}

/// A round N at which every table fits the memory budget with room to spare. `None` if the
/// constraint that was refused is a plain table, which no N leaves out.
pub fn safe_max_tuples(model: &Model, config: &Config, refused: ConstraintId) -> Option<u64> {
    /// Tables may take one part in this many of the budget.
    const TABLE_SHARE: usize = 4;
    let bytes = |constraint: &Constraint, most: usize| {
        let sizes: Vec<_> = constraint.scope.iter().map(|&var| model.domain(var).len()).collect();
        let product = sizes.iter().fold(1, |product: usize, &size| product.saturating_mul(size));
        if is_plain_table(constraint) { 0 } else { Index::bytes(&sizes, product.min(most)) }
    };
    let fits = |&most: &usize| {
        let all = model.constraints().iter().map(|constraint| bytes(constraint, most));
        all.fold(0, usize::saturating_add) <= config.memory_budget / TABLE_SHARE
    };
    let most = (1..=6).rev().map(|power| 10usize.pow(power)).find(fits).unwrap_or(0);
    (!is_plain_table(model.constraint(refused))).then_some(most as u64)
}
