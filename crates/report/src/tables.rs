//! Which figures stand in which table.

use std::str::FromStr;

use crate::group::Group;
use crate::label::common_choices;
use crate::number::{self, NONE, count, counted, quantity};
use crate::report::{Part, Report};
use crate::summary::{Paired, Summary};
use crate::table::{Cell, Section, Table};

/// What one table of a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Pruning, failures and time.
    Overview,
    /// Outcomes, PAR2 and the virtual best.
    Solved,
    /// Wins and losses against the baseline, with their statistics.
    Paired,
    /// Work that does not depend on the machine.
    Work,
}

impl Topic {
    /// Every table, in the order of a full report.
    pub const ALL: [Self; 4] = [Self::Overview, Self::Solved, Self::Paired, Self::Work];

    /// The table, unless it would have no rows.
    pub(crate) fn table(self, report: &Report) -> Option<Table> {
        let table = match self {
            Self::Overview => overview(report),
            Self::Solved => solved(report),
            Self::Paired => paired(report),
            Self::Work => work(report),
        };
        (!table.sections.is_empty()).then_some(table)
    }
}

impl FromStr for Topic {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_named = |topic: &Self| format!("{topic:?}").eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or("use overview, solved, paired or work".into())
    }
}

/// Which end of a column is marked as the best.
#[derive(Clone, Copy, PartialEq)]
enum Best {
    Most,
    Least,
    Neither,
}

/// A column of a table: its heading, and for a row the text and the number behind it.
struct Field<'a, T> {
    heading: [String; 2],
    best: Best,
    entry: Box<dyn Fn(&T) -> Entry + 'a>,
}

type Entry = (String, Option<f64>);

impl<'a, T> Field<'a, T> {
    fn new(heading: [&str; 2], best: Best, entry: impl Fn(&T) -> Entry + 'a) -> Self {
        Self { heading: heading.map(String::from), best, entry: Box::new(entry) }
    }

    fn cells(&self, rows: &[&T]) -> Vec<Cell> {
        let entries: Vec<_> = rows.iter().map(|row| (self.entry)(row)).collect();
        let ranked = entries.iter().filter_map(|(text, number)| Some((text, (*number)?)));
        let best = match self.best {
            Best::Most => ranked.max_by(|a, b| a.1.total_cmp(&b.1)),
            Best::Least => ranked.min_by(|a, b| a.1.total_cmp(&b.1)),
            Best::Neither => None,
        };
        // Entries that look alike are alike, and a mark on all of them would say nothing.
        let best = best.map(|(text, _)| text).filter(|&best| entries.iter().any(|e| e.0 != *best));
        let cell = |(text, _): &Entry| Cell { text: text.clone(), is_best: Some(text) == best };
        entries.iter().map(cell).collect()
    }
}

fn shown(number: Option<f64>, show: fn(f64) -> String) -> Entry {
    (number.map_or(NONE.into(), show), number)
}

fn whole(number: usize) -> Entry {
    (count(number), Some(number as f64))
}

fn out_of(number: Option<usize>, total: usize) -> Entry {
    let text = number.map_or(NONE.into(), |number| format!("{}/{}", count(number), count(total)));
    (text, number.map(|number| number as f64))
}

fn headings<T>(fields: &[Field<T>]) -> Vec<[String; 2]> {
    let labels = [String::new(), "level".into()];
    [labels].into_iter().chain(fields.iter().map(|field| field.heading.clone())).collect()
}

fn section<T>(
    report: &Report,
    group: &Group,
    facts: impl IntoIterator<Item = String>,
    fields: &[Field<T>],
    rows: Vec<(&String, &T)>,
) -> Section {
    let (labels, rows): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let mut lines: Vec<Vec<Cell>> = labels.into_iter().map(|l| vec![l.clone().into()]).collect();
    for field in fields {
        lines.iter_mut().zip(field.cells(&rows)).for_each(|(line, cell)| line.push(cell));
    }
    let size = [counted(group.rows.len(), "instance")].into_iter();
    let facts = size.chain(facts).chain(common_choices(&group.setups, &report.setups()));
    Section { name: group.name.clone(), facts: facts.collect::<Vec<_>>().join(", "), rows: lines }
}

impl Part<'_> {
    fn rows(&self) -> Vec<(&String, &Summary)> {
        self.group.labels.iter().zip(&self.summaries.columns).collect()
    }

    /// Says how many instances the means of search are over, where that is not all of them.
    fn common_solved(&self) -> Option<String> {
        let common = self.summaries.columns[0].common_solved;
        let is_partial = common < self.group.rows.len() && self.summaries.best_solved > 0;
        is_partial.then(|| format!("means over the {} that all solved", count(common)))
    }

    /// The size of a mean instance, which the removals are measured against.
    fn sizes(&self) -> Vec<String> {
        let columns = &self.summaries.columns;
        let size = |figure: fn(&Summary) -> Option<f64>, unit| {
            Some(format!("{} {unit}", quantity(columns.iter().find_map(figure)?.round())))
        };
        let common = columns[0].common_roots;
        let is_partial = (1..self.group.rows.len()).contains(&common);
        let sizes = [
            size(|summary| summary.declared_values, "values"),
            size(|summary| summary.gac_tuples, "tuples after gac"),
            is_partial
                .then(|| format!("removals over the {} roots that all reached", count(common))),
        ];
        sizes.into_iter().flatten().collect()
    }
}

impl Report<'_> {
    fn any(&self, test: impl Fn(&Summary) -> bool) -> bool {
        self.parts().flat_map(|part| &part.summaries.columns).any(test)
    }

    fn is_root_only(&self) -> bool {
        self.parts().all(|part| part.group.is_root_only())
    }

    fn solved_field(&self) -> Field<'static, Summary> {
        let word = if self.is_root_only() { "finished" } else { "solved" };
        Field::new(["", word], Best::Most, |s: &Summary| out_of(Some(s.solved), s.instances))
    }

    fn baseline_name(&self) -> &str {
        let mut names = self.parts().map(|part| &*part.group.labels[part.group.baseline]);
        let first = names.next().unwrap_or_default();
        if names.all(|name| name == first) { first } else { "baseline" }
    }
}

/// The mean time, or what kept a column from solving anything.
fn time_field() -> Field<'static, Summary> {
    Field::new(["CPU", "time"], Best::Least, |s: &Summary| {
        let setbacks = [
            (s.crashes, "crash"),
            (s.memouts, "memout"),
            (s.unsupported, "refused"),
            (s.timeouts, "timeout"),
        ];
        match setbacks.into_iter().max_by_key(|&(count, _)| count) {
            Some((_, word)) if s.solved == 0 => (word.into(), None),
            _ => shown(s.seconds, number::seconds),
        }
    })
}

fn overview(report: &Report) -> Table {
    let mean = |heading, figure: fn(&Summary) -> Option<f64>| {
        Field::new(heading, Best::Most, move |s| shown(figure(s), quantity))
    };
    let is_root_only = report.is_root_only();
    let mut fields = vec![
        mean(["values", "removed"], |s| s.values_removed),
        mean(["tuples", "removed"], |s| s.tuples_removed),
    ];
    if report.any(|s| s.solved < s.instances) {
        fields.push(report.solved_field());
    }
    let heading = if is_root_only { ["solved, no", "search"] } else { ["solved, no", "failure"] };
    fields.push(Field::new(heading, Best::Most, |s: &Summary| {
        out_of(s.without_failure, s.instances)
    }));
    if !is_root_only {
        fields.push(Field::new(["", "failures"], Best::Least, |s: &Summary| {
            match s.failures_when_stopped {
                Some(failures) if failures > 0.0 => (format!(">{}", quantity(failures)), None),
                _ => shown(s.failures, quantity),
            }
        }));
    }
    fields.push(time_field());
    let baseline = report.baseline_name();
    // A long label would widen every row, and the caption names it anyway.
    let short = if baseline.len() <= 12 { baseline } else { "baseline" };
    fields.push(Field::new(["against", short], Best::Neither, |s: &Summary| {
        shown(s.speed_up, number::speed)
    }));

    let part = |part: &Part| {
        let facts = part.sizes().into_iter().chain(part.common_solved());
        let mut section = section(report, &part.group, facts, &fields, part.rows());
        section.rows[part.group.baseline][fields.len()] = Cell::default();
        section
    };
    let named =
        if short == baseline { String::new() } else { format!(" The baseline is {baseline}.") };
    Table {
        title: "What each level buys and costs",
        headings: headings(&fields),
        sections: report.parts().map(part).collect(),
        caption: format!(
            "Means per instance. Removals are at the root: values from the declared domains, \
             tuples from those that gac leaves.{named}"
        ),
    }
}

fn solved(report: &Report) -> Table {
    let mut fields = vec![report.solved_field()];
    let mut setback = |heading, figure: fn(&Summary) -> usize| {
        if report.any(|summary| figure(summary) > 0) {
            fields.push(Field::new(["", heading], Best::Neither, move |s| whole(figure(s))));
        }
    };
    setback("timeout", |s| s.timeouts);
    setback("memout", |s| s.memouts);
    setback("refused", |s| s.unsupported);
    setback("crash", |s| s.crashes);
    fields.extend([
        Field::new(["time at", "the root"], Best::Least, |s: &Summary| {
            shown(s.root_seconds, number::seconds)
        }),
        Field::new(["", "PAR2"], Best::Least, |s: &Summary| shown(s.par2, number::seconds)),
    ]);
    let part = |part: &Part| {
        let mut section = section(report, &part.group, [], &fields, part.rows());
        let mut best = vec![Cell::default(); fields.len() + 1];
        best[0] = "virtual best".to_owned().into();
        best[1] = out_of(Some(part.summaries.best_solved), part.group.rows.len()).0.into();
        best[fields.len()] = shown(part.summaries.best_par2, number::seconds).0.into();
        section.rows.push(best);
        section
    };
    Table {
        title: "Outcomes and PAR2",
        headings: headings(&fields),
        sections: report.parts().map(part).collect(),
        caption: "PAR2 is the mean time, with twice the limit for a run that did not finish. The \
                  virtual best takes the best level on each instance."
            .into(),
    }
}

fn paired(report: &Report) -> Table {
    let tally = |heading, figure: fn(&Paired) -> usize| {
        Field::new(heading, Best::Neither, move |paired| whole(figure(paired)))
    };
    let fields = [
        tally(["", "wins"], |paired| paired.wins),
        tally(["", "losses"], |paired| paired.losses),
        tally(["", "ties"], |paired| paired.ties),
        Field::new(["sign", "test p"], Best::Neither, |paired: &Paired| {
            shown(Some(paired.p_value), number::probability)
        }),
        tally(["both", "solved"], |paired| paired.both_solved),
        Field::new(["typical", "speed-up"], Best::Neither, |paired: &Paired| {
            shown(paired.typical_speed_up, number::ratio)
        }),
        Field::new(["95%", "interval"], Best::Neither, |paired: &Paired| {
            let ends = paired.typical_speed_up_low.zip(paired.typical_speed_up_high);
            let text = |(low, high)| format!("{} to {}", number::ratio(low), number::ratio(high));
            (ends.map_or(NONE.into(), text), None)
        }),
    ];
    let part = |part: &Part| {
        let rows = part.group.labels.iter().zip(part.paired());
        let rows = rows.filter_map(|(label, paired)| Some((label, paired.as_ref()?))).collect();
        let baseline = format!("against {}", part.group.labels[part.group.baseline]);
        section(report, &part.group, [baseline], &fields, rows)
    };
    let has_pairs = |part: &&Part| part.group.setups.len() > 1 && part.group.rows.len() > 1;
    Table {
        title: "Time against the baseline, instance by instance",
        headings: headings(&fields),
        sections: report.parts().filter(has_pairs).map(part).collect(),
        caption: "A run that finishes beats one that does not, and two that do not are a tie. The \
                  sign test is exact and two-sided, with no correction for testing several levels. \
                  The typical speed-up is a geometric mean over the instances that both solved, \
                  with its bootstrap interval; above 1, the level is the faster."
            .into(),
    }
}

fn work(report: &Report) -> Table {
    let mean = |heading, figure: fn(&Summary) -> Option<f64>| {
        Field::new(heading, Best::Neither, move |s| shown(figure(s), quantity))
    };
    let mut fields = vec![
        mean(["", "combinations"], |s| s.combinations),
        mean(["", "revisions"], |s| s.revisions),
        mean(["join", "searches"], |s| s.join_searches),
    ];
    if report.any(|s| s.probes.is_some_and(|probes| probes > 0.0)) {
        fields.push(mean(["", "probes"], |s| s.probes));
    }
    fields.push(time_field());
    let part =
        |part: &Part| section(report, &part.group, part.common_solved(), &fields, part.rows());
    Table {
        title: "Work that does not depend on the machine",
        headings: headings(&fields),
        sections: report.parts().map(part).collect(),
        caption: "Means per instance, over the whole run.".into(),
    }
}
