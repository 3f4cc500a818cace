//! An explanation as the page shows it: lines that light the board, and open to their reasoning.

use relsieve_explain::{
    Contradiction, Emptied, Proof, Subject, Supports, Trace, argument, chain, premises, sentence,
};
use relsieve_model::{ConstraintId, VarId};
use relsieve_solver::{Deletion, Step};
use serde::Serialize;

use crate::scene::Items;
use crate::stage::{Remark, Stage};

/// The most lines in a list.
const MAX_LINES: usize = 60;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reason {
    /// `None` if it takes no level.
    pub level: Option<String>,
    /// How many of the scene's moves were made when it was found.
    pub moves: usize,
    pub is_contradiction: bool,
    /// What was asked about.
    pub items: Items,
    /// The first is the one to read first, and comes with its detail.
    pub lines: Vec<Line>,
}

#[derive(Default, Serialize)]
pub(crate) struct Line {
    /// The words that tie it to the line before.
    lead: &'static str,
    sentence: String,
    items: Items,
    /// The cells or tables of each constraint at work.
    spots: Vec<Vec<usize>>,
    /// The cells or domains at the heart of it.
    culprits: Vec<usize>,
    /// The steps to ask for its detail by. There are none if it has nothing to add.
    steps: Vec<usize>,
    detail: Option<Detail>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Detail {
    summary: String,
    culprits: Vec<usize>,
    supports: Option<Supports>,
    trial: Vec<Line>,
    /// The latest of the lines that it rests on, and how many there are.
    earlier: Vec<Line>,
    earlier_count: usize,
}

impl Reason {
    /// One that needs no level, such as a move of the user's.
    pub fn plain(Remark(sentence, culprits): Remark, items: Items) -> Self {
        let line = Line { sentence, culprits, items: items.clone(), ..Line::default() };
        Self { level: None, moves: 0, is_contradiction: false, items, lines: vec![line] }
    }
}

/// Tells the steps of a trace in terms of the stage that it was made on.
pub(crate) struct Teller<'t> {
    pub stage: &'t dyn Stage,
    pub trace: &'t Trace<'t>,
}

impl Teller<'_> {
    /// The lines for steps that one set of constraints makes, after those that made them possible.
    pub fn deduction(&self, steps: &[usize]) -> Vec<Line> {
        let runs: Vec<_> = self.trace.runs(steps).take(MAX_LINES).collect();
        let causes = chain(self.trace, Subject::Steps(runs[0]));
        let mut lines: Vec<_> = causes.iter().map(|run| self.line(run, "Then")).collect();
        let last = if causes.is_empty() { "" } else { "So" };
        lines.extend(
            runs.iter()
                .zip([last].into_iter().chain(["And"; MAX_LINES]))
                .map(|(run, lead)| self.line(run, lead)),
        );
        lines[0].lead = if causes.is_empty() { "" } else { "The key step:" };
        lines[0].detail = Some(self.detail(&lines[0].steps));
        lines
    }

    /// The contradiction, with every step that led there. `None` if the trace ends in none.
    pub fn contradiction(&self) -> Option<Vec<Line>> {
        let (trace, end) = (self.trace, self.trace.contradiction()?);
        let proof = Proof::of(trace)?;
        let mut detail = self.detail_of(Subject::Contradiction, &proof.steps);
        if let Some(together) = proof.sentence(trace) {
            detail.summary = format!("{together} {}", detail.summary);
        }
        let items = self.items(&trace.steps()[end.after..]);
        Some(vec![Line { items, detail: Some(detail), ..self.ending(end) }])
    }

    /// The contradiction alone.
    pub fn last_line(&self) -> Option<Line> {
        self.trace.contradiction().map(|end| self.ending(end))
    }

    /// The reasoning behind a run of steps.
    pub fn detail(&self, run: &[usize]) -> Detail {
        self.detail_of(Subject::Steps(run), &premises(self.trace, Subject::Steps(run)))
    }

    fn detail_of(&self, subject: Subject, earlier: &[usize]) -> Detail {
        let argument = argument(self.trace, subject);
        let trial = argument.trial.iter().flat_map(|trial| {
            let lines = trial.runs.iter().map(|run| self.told(&run.iter().collect::<Vec<_>>()));
            lines.chain([Line { lead: "Contradiction:", ..self.ending(&trial.contradiction) }])
        });
        let runs: Vec<_> = self.trace.runs(earlier).collect();
        let latest = &runs[runs.len().saturating_sub(MAX_LINES)..];
        Detail {
            trial: trial.collect(),
            summary: argument.summary,
            culprits: self.culprits(&argument.culprits),
            supports: argument.supports,
            earlier: latest.iter().map(|run| self.line(run, "")).collect(),
            earlier_count: runs.len(),
        }
    }

    /// What every step strikes, and the tuples of a table that a contradiction empties.
    pub fn all_items(&self) -> Items {
        let mut items = self.items(self.trace.steps());
        if let Some(&Contradiction { emptied: Emptied::Table(id), .. }) = self.trace.contradiction()
            && self.stage.draws_tuples()
        {
            for row in self.trace.listing(id).iter().flat_map(|listing| listing.iter()) {
                items.extend(self.stage.strikes(&Deletion::Tuple(id, row.tuple.clone())));
            }
        }
        items
    }

    pub fn items<'s>(&self, steps: impl IntoIterator<Item = &'s Step>) -> Items {
        steps.into_iter().flat_map(|step| self.stage.strikes(&step.deletion)).collect()
    }

    fn line(&self, run: &[usize], lead: &'static str) -> Line {
        /// Enough to count the tuples of a board's unit, and few enough to send back.
        const MAX_STEPS: usize = 50_000;
        let steps: Vec<_> = run.iter().map(|&at| &self.trace.steps()[at]).collect();
        Line { lead, steps: run[..run.len().min(MAX_STEPS)].to_vec(), ..self.told(&steps) }
    }

    fn told(&self, run: &[&Step]) -> Line {
        Line {
            sentence: sentence(self.trace.model(), run[0], run.len()),
            items: self.items(run.iter().copied()),
            spots: self.spots(&run[0].constraints),
            ..Line::default()
        }
    }

    fn ending(&self, end: &Contradiction) -> Line {
        Line {
            sentence: end.sentence(self.trace.model()),
            spots: self.spots(&end.constraints),
            culprits: self.culprits(end.culprits()),
            ..Line::default()
        }
    }

    fn spots(&self, constraints: &[ConstraintId]) -> Vec<Vec<usize>> {
        constraints.iter().map(|&id| self.stage.spots(id)).collect()
    }

    fn culprits(&self, vars: &[VarId]) -> Vec<usize> {
        vars.iter().map(|&var| self.stage.spot(var)).collect()
    }
}
