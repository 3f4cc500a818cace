//! Which earlier steps a deduction rests on.

use std::collections::{BTreeSet, VecDeque};

use relsieve_model::ConstraintId;
use relsieve_solver::{Answer, Deletion, Step};
use rustc_hash::FxHashSet;

use crate::claim::{Claim, ITEM_EFFORT, Subject, bindings};
use crate::excerpt::Finding;
use crate::trace::Trace;
use crate::{excerpt, words};

/// The effort of setting up a solver, however small.
const SET_UP_EFFORT: u64 = 10_000;
/// The effort for one step's premises: about a twentieth of a second.
const STEP_EFFORT: u64 = 16 << 20;
/// The effort for following premises back from one subject.
const ANSWER_EFFORT: u64 = 16 * STEP_EFFORT;
/// Nobody reads more premises of one step than this, so they are not narrowed down.
const MAX_RUNS: usize = 64;
/// The most steps of a run that are examined, or shown.
pub(crate) const SAMPLE: usize = 12;

/// The earlier steps that the subject needs, in order. Of a long run, the first steps stand for all.
pub fn premises(trace: &Trace, subject: Subject) -> Vec<usize> {
    let claims: Vec<_> = match subject {
        Subject::Steps(run) => {
            run.iter().take(SAMPLE).map(|&at| Claim::of_step(trace, at)).collect()
        }
        Subject::Contradiction => Claim::of_contradiction(trace).into_iter().collect(),
    };
    let all: BTreeSet<_> = claims.iter().flat_map(needed).collect();
    all.into_iter().collect()
}

/// The earlier steps that took something from a solution that the claim denies.
fn suspects(claim: &Claim) -> Vec<usize> {
    let (trace, model) = (claim.trace, claim.trace.model());
    let of_values = excerpt::variables(model, claim.constraints).into_iter().flat_map(|var| {
        model.domain(var).values().iter().filter_map(move |&value| trace.lost_at(var, value))
    });
    let of_tuples = claim.constraints.iter().flat_map(|&id| trace.tuple_steps(id)).copied();
    let mut suspects: Vec<_> = of_values.chain(of_tuples).filter(|&at| at < claim.before).collect();
    suspects.retain(|&at| match &trace.steps()[at].deletion {
        &Deletion::Value(var, value) => claim.admits(var, value),
        Deletion::Tuple(id, tuple) => claim.admits_tuple(*id, tuple),
    });
    suspects.sort_unstable();
    trace.spend(ITEM_EFFORT * suspects.len() as u64);
    suspects
}

/// Suspects that make the claim true, with no run to spare. All of them, if the solver gives up.
///
/// Each solution that the constraints still have is ruled out by the earliest run that does so.
/// Levels do their cheap work first, so a costly step is blamed only where no other would do.
fn needed(claim: &Claim) -> Vec<usize> {
    let (trace, suspects) = (claim.trace, suspects(claim));
    let may_go_on = trace.allowance(STEP_EFFORT);
    let solve = |runs: &[&[usize]]| {
        let taken: FxHashSet<_> = runs.iter().copied().flatten().collect();
        let excerpt = may_go_on().then(|| claim.excerpt(|at| taken.contains(&at)))??;
        let finding = excerpt.solve(trace.config());
        trace.spend(SET_UP_EFFORT + finding.effort);
        Some(finding)
    };
    let mut kept = Vec::new();
    while kept.len() < suspects.len() {
        let solution = match solve(&kept) {
            Some(Finding { answer: Answer::Unsat, .. }) => break,
            Some(Finding { solution, .. }) if kept.len() < MAX_RUNS => solution,
            _ => return suspects.clone(),
        };
        let rules_it_out = |&at: &usize| {
            let deleted = bindings(trace.model(), &trace.steps()[at].deletion);
            deleted.iter().all(|binding| solution.binary_search(binding).is_ok())
        };
        let Some(run) = trace.runs(&suspects).find(|run| run.iter().any(rules_it_out)) else {
            return suspects.clone();
        };
        kept.push(run);
    }
    kept.sort_unstable();
    for at in (0..kept.len()).rev() {
        let run = kept.remove(at);
        if solve(&kept).is_none_or(|finding| finding.answer != Answer::Unsat) {
            kept.insert(at, run);
        }
    }
    kept.concat()
}

/// These steps with all that they rest on, in order. Replayed alone, each is still forced.
pub fn leading_to(trace: &Trace, goals: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let (model, mut wanted) = (trace.model(), goals.into_iter().collect::<FxHashSet<_>>());
    // Past the allowance, a step is taken to need every earlier one on its constraints.
    let (mut read_variables, mut read_tables) = (FxHashSet::default(), FxHashSet::default());
    let (mut found, may_go_on) = (Vec::new(), trace.allowance(ANSWER_EFFORT));
    for (at, step) in trace.steps().iter().enumerate().rev() {
        let is_read = match step.deletion {
            Deletion::Value(var, _) => read_variables.contains(&var),
            Deletion::Tuple(id, _) => read_tables.contains(&id),
        };
        if !is_read && !wanted.contains(&at) {
            continue;
        }
        found.push(at);
        if may_go_on() {
            wanted.extend(needed(&Claim::of_step(trace, at)));
            continue;
        }
        for &id in step.constraints.iter().filter(|&&id| read_tables.insert(id)) {
            read_variables.extend(model.constraint(id).scope.iter().copied());
        }
    }
    found.reverse();
    found
}

/// All that a contradiction rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The steps that led there, in order.
    pub steps: Vec<usize>,
    /// Their constraints and its own. As posted, these have no joint solution.
    pub constraints: Vec<ConstraintId>,
}

impl Proof {
    /// `None` if the trace has no contradiction, or has not kept its steps.
    pub fn of(trace: &Trace) -> Option<Self> {
        let end = trace.contradiction().filter(|_| trace.is_whole())?;
        let steps = leading_to(trace, premises(trace, Subject::Contradiction));
        let named = steps.iter().flat_map(|&at| &trace.steps()[at].constraints);
        let constraints: BTreeSet<_> = named.chain(&end.constraints).copied().collect();
        Some(Self { steps, constraints: constraints.into_iter().collect() })
    }

    /// Names the constraints, unless the contradiction's own sentence names them all.
    pub fn sentence(&self, trace: &Trace) -> Option<String> {
        let names = words::constraints(trace.model(), &self.constraints);
        let adds = self.constraints.len() > trace.contradiction()?.constraints.len();
        adds.then(|| format!("Together, {names} clash."))
    }
}

/// How much a step asks of a level. One value that one constraint rules out asks the least.
fn strength(step: &Step) -> (usize, bool) {
    let breadth = if step.probed { usize::MAX } else { step.constraints.len() };
    (breadth, matches!(step.deletion, Deletion::Tuple(..)))
}

/// The runs that lead to the subject from the strongest step that it rests on, each resting on the
/// one before. That step shows why a weaker level fails. Empty if the subject is itself as strong.
pub fn chain(trace: &Trace, subject: Subject) -> Vec<Vec<usize>> {
    let steps = trace.steps();
    let (end, own) = match (subject, trace.contradiction()) {
        (Subject::Steps(run), _) => (run[0], strength(&steps[run[0]])),
        (_, Some(end)) => (end.after, (end.constraints.len(), false)),
        (_, None) => return Vec::new(),
    };
    let Some(first) = steps[..end].iter().position(|step| strength(step) > own) else {
        return Vec::new();
    };
    let utmost = steps[first..end].iter().map(strength).max();

    // Breadth first, so that the chain is short. A path holds its runs from the latest back.
    let (mut best, mut strongest) = (Vec::new(), own);
    let (mut paths, mut seen) = (VecDeque::from([Vec::<Vec<usize>>::new()]), FxHashSet::default());
    let may_go_on = trace.allowance(ANSWER_EFFORT);
    while let Some(path) = paths.pop_front()
        && Some(strongest) < utmost
        && may_go_on()
    {
        let earlier = premises(trace, path.last().map_or(subject, |run| Subject::Steps(run)));
        for run in trace.runs(&earlier).filter(|run| run[0] >= first && seen.insert(run[0])) {
            let longer = [&path[..], &[run.to_vec()]].concat();
            if strength(&steps[run[0]]) > strongest {
                (best, strongest) = (longer.clone(), strength(&steps[run[0]]));
            }
            paths.push_back(longer);
        }
    }
    best.reverse();
    best
}
