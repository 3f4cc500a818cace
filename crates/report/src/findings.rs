//! The verdicts in words.

use crate::duel::{Duel, Verdict};
use crate::label::Names;
use crate::number::{count, counted};
use crate::part::{Part, Standing};

/// A list is cut short after this many items.
const MOST_LISTED: usize = 4;

/// Such as `a, b and c`.
pub fn list(mut items: Vec<String>) -> String {
    if items.len() > MOST_LISTED + 1 {
        let others = items.split_off(MOST_LISTED).len();
        items.push(format!("{} others", count(others)));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

fn in_total(verdict: Verdict) -> String {
    if verdict == Verdict::Same { "the same".into() } else { verdict.to_string() }
}

impl Part<'_> {
    /// Who has won, such as `gac wins`.
    pub fn outcome(&self, names: Names) -> String {
        let label = |&column: &usize| self.group.label(column, names).to_owned();
        let is_mixed = self.duels.iter().flatten().any(|duel| duel.verdict() != Verdict::Same);
        let Self { group, summaries, .. } = self;
        // With no search to shorten, a stronger level can only cost, which is half of the story.
        let on = if group.is_root_only() { " on cost" } else { "" };
        match &self.standing {
            Standing::Won(winners) if winners.len() == 1 => {
                format!("{} wins{on}", label(&winners[0]))
            }
            Standing::Won(winners) => {
                format!("{} share the win{on}", list(winners.iter().map(label).collect()))
            }
            Standing::Drawn if is_mixed => "there is no clear winner".into(),
            Standing::Drawn => "all take the same time, within the noise".into(),
            Standing::Unsolved => "nothing was solved".into(),
            Standing::Incomparable => "there is no winner, as the runs are not comparable".into(),
            Standing::Alone => {
                let [solved, all] = [summaries.best_solved, group.rows.len()].map(count);
                format!("{} solves {solved} of {all}", label(&0))
            }
        }
    }

    /// By how much, such as `typically 2.1x faster than r1:2`.
    fn margin(&self, names: Names, with_tally: bool) -> Option<String> {
        let (winner, loser, duel) = self.final_duel()?;
        let is_refusal =
            matches!(Duel::of(&self.group, loser, winner).verdict(), Verdict::Refuses(_));
        let loser = self.group.label(loser, names);
        let mut margin = match duel.verdict() {
            Verdict::SolvesMore(more) => {
                let cause = if is_refusal { ", which refuses them" } else { "" };
                return Some(format!("solving {} more than {loser}{cause}", count(more)));
            }
            verdict if duel.logs.len() == 1 => format!("{verdict} than {loser}"),
            verdict => format!("typically {verdict} than {loser}"),
        };
        if with_tally && duel.compared > 1 {
            margin +=
                &format!(" (ahead on {}, behind on {})", count(duel.wins), count(duel.losses));
        }
        let dissent = duel.dissent().map(|total| format!(" but {} in total time", in_total(total)));
        Some(margin + &dissent.unwrap_or_default())
    }

    /// Who has won, and by how much.
    fn finding(&self, names: Names, with_tally: bool) -> String {
        let dissents = self.duels.iter().enumerate().filter_map(|(column, duel)| {
            let total = in_total(duel.as_ref()?.dissent()?);
            Some(format!("{} is {total}", self.group.label(column, names)))
        });
        let baseline = self.group.label(self.group.baseline, names);
        let rest = match (self.margin(names, with_tally), list(dissents.collect())) {
            (Some(margin), _) => format!(", {margin}"),
            (None, totals) if totals.is_empty() => totals,
            (None, totals) => format!(", though in total time against {baseline}, {totals}"),
        };
        self.outcome(names) + &rest
    }

    /// What stands below a group's rows: who has won, and what its verdicts leave out.
    pub fn remarks(&self, names: Names) -> Vec<String> {
        let group = &self.group;
        let (mut totals, mut mixed, mut short) = (Vec::new(), Vec::new(), Vec::new());
        for (column, duel) in self.duels.iter().enumerate() {
            let (Some(duel), label) = (duel, group.label(column, names)) else { continue };
            totals.extend(duel.dissent().map(|total| format!("{label} is {}", in_total(total))));
            if duel.verdict() == Verdict::Mixed {
                mixed.push(format!(
                    "{label} wins {} and loses {}",
                    count(duel.wins),
                    count(duel.losses)
                ));
            }
            if (1..group.rows.len()).contains(&duel.compared) {
                short.push(format!("{label} on {}", counted(duel.compared, "instance")));
            }
        }
        let baseline = group.label(group.baseline, names);
        let clauses = [
            (format!("In total time against {baseline},"), totals),
            (format!("Against {baseline},"), mixed),
            ("Compared on part of the group only:".into(), short),
        ];
        let clauses = clauses.into_iter().filter(|(_, items)| !items.is_empty());
        let verdict = (self.standing != Standing::Alone)
            .then(|| format!("Verdict: {}.", self.outcome(names)));
        verdict
            .into_iter()
            .chain(clauses.map(|(start, items)| format!("{start} {}.", items.join(", "))))
            .collect()
    }

    /// The levels that remove the most values, unless all remove as many.
    fn strongest(&self, names: Names) -> Option<String> {
        let removed: Vec<_> =
            self.summaries.columns.iter().map(|s| s.values_removed.map(|f| f.value)).collect();
        let most = removed.iter().flatten().copied().reduce(f64::max)?;
        let strongest = self.group.columns().filter(|&column| removed[column] == Some(most));
        let strongest: Vec<_> = strongest.map(|c| self.group.label(c, names).to_owned()).collect();
        let verb = if strongest.len() == 1 { "removes" } else { "remove" };
        (strongest.len() < removed.len())
            .then(|| format!("{} {verb} the most values", list(strongest)))
    }
}

/// The sentences that open a report: who has won overall and by how much, and who elsewhere.
pub fn opening(whole: &Part, groups: &[Part], names: Names) -> String {
    let size = whole.group.rows.len();
    let mut text = match groups {
        [only] if size == 1 => format!("On {}, ", only.group.name),
        [only] => format!("On {} ({}), ", only.group.name, counted(size, "instance")),
        _ if size == 1 => "On the one instance, ".into(),
        _ => format!("Over all {} instances, ", count(size)),
    };
    text += &whole.finding(names, true);
    if let Some(strongest) = whole.strongest(names).filter(|_| whole.group.is_root_only()) {
        text += &format!("; {strongest}");
    }
    text.push('.');

    let is_overall_winner = |part: &Part, column: usize| {
        whole
            .winners()
            .iter()
            .any(|&winner| whole.group.setups[winner] == part.group.setups[column])
    };
    let is_exception = |part: &&Part| {
        !part.winners().is_empty() && !part.winners().iter().any(|&c| is_overall_winner(part, c))
    };
    let exceptions: Vec<&Part> =
        groups.iter().filter(|_| groups.len() > 1).filter(is_exception).collect();
    let clause = |part: &&Part| format!("on {}, {}", part.group.name, part.finding(names, false));
    let mut clauses: Vec<String> = exceptions.iter().take(MOST_LISTED - 1).map(clause).collect();
    if let others @ 1.. = exceptions.len() - clauses.len() {
        clauses.push(format!("and the tables show {}", counted(others, "more such group")));
    }
    if !clauses.is_empty() {
        text += &format!(" But {}.", clauses.join("; "));
    }
    text
}
