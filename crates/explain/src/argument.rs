//! The reasoning of one deduction, in the form that suits it: counting, tuples, or a trial.

use std::cmp::Reverse;
use std::rc::Rc;

use relsieve_model::{ConstraintId, Value, VarId};
use relsieve_solver::{Deletion, Step};
use serde::Serialize;

use crate::claim::{Claim, Subject};
use crate::contradiction::{Contradiction, Emptied};
use crate::hall::HallSet;
use crate::premises::{Proof, SAMPLE};
use crate::trace::{Listed, Trace};
use crate::words;

/// Why a deduction holds.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    /// A sentence, which introduces the supports or the trial if there are any. It may be empty.
    pub summary: String,
    /// The variables that the summary is about.
    pub culprits: Vec<VarId>,
    /// The tuples that could have allowed what is denied.
    pub supports: Option<Supports>,
    /// What follows from assuming it.
    pub trial: Option<Trial>,
}

/// Tuples of one constraint, each with what rules it out.
#[derive(Clone, Debug, Serialize)]
pub struct Supports {
    /// The names of the variables, without those that were fixed from the start.
    pub columns: Vec<String>,
    /// A value for each column, and then the tuple's fate. Those that lasted longest come first.
    pub rows: Vec<Vec<String>>,
    /// How many are left out.
    pub more: usize,
}

/// The way from an assumption to a contradiction. Its deletions are undone afterwards.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The steps that the contradiction rests on, in runs.
    pub runs: Vec<Vec<Step>>,
    /// How it ends.
    pub contradiction: Contradiction,
}

/// The reasoning behind the subject. It is empty if the constraints are too large, or time is up.
pub fn argument(trace: &Trace, subject: Subject) -> Argument {
    let found = match subject {
        Subject::Steps(run) => {
            let (step, claim) = (&trace.steps()[run[0]], Claim::of_step(trace, run[0]));
            match step.deletion {
                Deletion::Tuple(id, _) => deleted_tuples(&claim, id, run),
                Deletion::Value(..) if step.probed => trial(&claim),
                Deletion::Value(..) => {
                    counting(&claim).or_else(|| supports(&claim)).or_else(|| trial(&claim))
                }
            }
        }
        // The sentence of such a contradiction has done the counting.
        _ if trace.contradiction().is_some_and(|end| end.hall_set.is_some()) => None,
        Subject::Contradiction => Claim::of_contradiction(trace).and_then(|claim| supports(&claim)),
    };
    found.unwrap_or_default()
}

fn counting(claim: &Claim) -> Option<Argument> {
    let (&[id], model) = (claim.constraints, claim.trace.model()) else { return None };
    let domain = |var| claim.trace.domain(var, claim.before);
    let set = HallSet::find(model.constraint(id), domain, claim.bindings.first().copied())?;
    let summary = format!("In {}, {}.", model.describe(id), set.sentence(model));
    Some(Argument { summary, culprits: set.vars, ..Argument::default() })
}

/// Shows the constraint that has the fewest tuples to rule out.
fn supports(claim: &Claim) -> Option<Argument> {
    let (model, join) = (claim.trace.model(), Join::new(claim)?);
    let holds_bindings =
        |id| claim.bindings.iter().all(|b| model.constraint(id).scope.contains(&b.0));
    let (home, mut tuples) = (join.members.iter())
        .filter(|(id, _)| holds_bindings(*id))
        .map(|(id, listing)| {
            (
                *id,
                listing
                    .iter()
                    .filter(|row| claim.admits_tuple(*id, &row.tuple))
                    .collect::<Vec<_>>(),
            )
        })
        .min_by_key(|(_, tuples)| {
            (!tuples.iter().any(|row| row.is_live(claim.before)), tuples.len())
        })?;
    tuples.sort_by_key(|row| Reverse(row.lost_at.unwrap_or(usize::MAX).min(claim.before)));

    let name = model.describe(home);
    let with: String = claim.bindings.iter().map(|&(x, a)| model.affirm(x, a)).collect();
    let with = if with.is_empty() { with } else { format!(" in which {with}") };
    let summary = match tuples.len() {
        0 => format!("There is no tuple of {name}{with}."),
        1 => format!("The one tuple of {name}{with} fails:"),
        count => format!("Each of the {count} tuples of {name}{with} fails:"),
    };
    let fate = |row: &&Listed| match row.lost_at.filter(|&at| at < claim.before) {
        Some(at) => match &claim.trace.steps()[at] {
            &Step { deletion: Deletion::Value(var, value), .. } => model.deny(var, value),
            step => format!("deleted by {}", step.reason(model)),
        },
        None => join.obstacle(home, &row.tuple),
    };
    let rows = tuples.iter().map(|row| (&row.tuple[..], fate(row)));
    let supports = (!tuples.is_empty()).then(|| join.table(home, rows, tuples.len()));
    Some(Argument { summary, supports, ..Argument::default() })
}

fn deleted_tuples(claim: &Claim, home: ConstraintId, run: &[usize]) -> Option<Argument> {
    let join = Join::new(claim)?;
    let rows = run.iter().filter_map(|&at| match &claim.trace.steps()[at].deletion {
        Deletion::Tuple(_, tuple) => Some((&tuple[..], join.obstacle(home, tuple))),
        Deletion::Value(..) => None,
    });
    let summary = format!(
        "A tuple of {} must extend to {}:",
        claim.trace.model().describe(home),
        join.others(home)
    );
    let supports = Some(join.table(home, rows, run.len()));
    Some(Argument { summary, supports, ..Argument::default() })
}

/// Assumes the value, and follows the level on the step's own constraints.
fn trial(claim: &Claim) -> Option<Argument> {
    let (&[(var, value)], model) = (&claim.bindings[..], claim.trace.model()) else { return None };
    let excerpt = claim.excerpt(|at| at < claim.before)?;
    let inner = Trace::new(&excerpt.model, claim.trace.config()).ok()?;
    let mut contradiction = inner.contradiction()?.clone();
    contradiction.constraints.iter_mut().for_each(|id| *id = excerpt.whole_constraint(*id));
    for var in contradiction.hall_set.iter_mut().flat_map(|set| &mut set.vars) {
        *var = excerpt.whole_var(*var);
    }
    contradiction.emptied = match contradiction.emptied {
        Emptied::Domain(var) => Emptied::Domain(excerpt.whole_var(var)),
        Emptied::Table(id) => Emptied::Table(excerpt.whole_constraint(id)),
    };
    let steps = Proof::of(&inner)?.steps;
    let whole = |&at: &usize| excerpt.whole_step(inner.steps()[at].clone());
    let runs = inner.runs(&steps).map(|run| run.iter().map(whole).collect()).collect();
    Some(Argument {
        summary: format!("Try {}:", model.affirm(var, value)),
        culprits: vec![var],
        trial: Some(Trial { runs, contradiction }),
        supports: None,
    })
}

/// The tables of a claim's constraints.
struct Join<'c> {
    claim: &'c Claim<'c>,
    members: Vec<(ConstraintId, Rc<[Listed]>)>,
}

impl<'c> Join<'c> {
    fn new(claim: &'c Claim) -> Option<Self> {
        let members = claim.constraints.iter().map(|&id| Some((id, claim.trace.listing(id)?)));
        Some(Self { claim, members: members.collect::<Option<_>>()? })
    }

    fn others(&self, home: ConstraintId) -> String {
        let others: Vec<_> = self.members.iter().map(|m| m.0).filter(|&id| id != home).collect();
        words::constraints(self.claim.trace.model(), &others)
    }

    /// Why a live tuple is in no joint solution.
    fn obstacle(&self, home: ConstraintId, tuple: &[Value]) -> String {
        let model = self.claim.trace.model();
        let own = || model.constraint(home).scope.iter().copied().zip(tuple.iter().copied());
        let alone = self.members.iter().filter(|m| m.0 != home).find_map(|(id, listing)| {
            let scope = &model.constraint(*id).scope;
            let place = |(var, value)| Some((scope.iter().position(|&x| x == var)?, value));
            let open = own().filter(|&(var, _)| model.domain(var).len() > 1);
            let shared: Vec<_> = open.filter_map(place).collect();
            let is_partner = |row: &Listed| {
                row.is_live(self.claim.before) && shared.iter().all(|&(at, a)| row.tuple[at] == a)
            };
            (!listing.iter().any(is_partner)).then(|| {
                let wanted = shared.iter().map(|&(at, value)| model.affirm(scope[at], value));
                format!("{} has none in which {}", model.describe(*id), words::and_list(wanted))
            })
        });
        alone.unwrap_or_else(|| format!("its partners in {} disagree", self.others(home)))
    }

    fn table<'r>(
        &self,
        home: ConstraintId,
        rows: impl Iterator<Item = (&'r [Value], String)>,
        count: usize,
    ) -> Supports {
        let model = self.claim.trace.model();
        let scope = model.constraint(home).scope.iter().copied().enumerate();
        let (open, fixed): (Vec<_>, Vec<_>) = scope.partition(|c| model.domain(c.1).len() > 1);
        let columns = if open.is_empty() { fixed } else { open };
        let row = |(tuple, fate): (&[Value], String)| {
            columns.iter().map(|&(at, var)| model.say(var, tuple[at])).chain([fate]).collect()
        };
        Supports {
            columns: columns.iter().map(|column| model.name(column.1).to_owned()).collect(),
            rows: rows.take(SAMPLE).map(row).collect(),
            more: count.saturating_sub(SAMPLE),
        }
    }
}
