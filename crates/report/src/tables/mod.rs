//! Which figures stand in which table.

mod cells;
mod paper;

use self::cells::{Best, figures};
use crate::duel::Duel;
use crate::label::{Names, common_choices};
use crate::notes::MERGED;
use crate::number::{self, NONE, count, counted, quantity};
use crate::part::Part;
use crate::statistics::sign_test;
use crate::summary::Summary;
use crate::table::{Cell, Section, Table};
use crate::{Measure, Report, Topic};

/// A column of a table: its heading, and its cell for each column of a group.
struct Field<'a>([&'a str; 2], Box<Cells<'a>>);

type Cells<'a> = dyn Fn(&Part) -> Vec<Cell> + 'a;

impl<'a> Field<'a> {
    fn new(heading: [&'a str; 2], cells: impl Fn(&Part) -> Vec<Cell> + 'a) -> Self {
        Self(heading, Box::new(cells))
    }

    fn of(heading: [&'a str; 2], measure: Measure) -> Self {
        Self::new(heading, move |part| part.measure(measure))
    }

    /// A field that is empty for the baseline.
    fn of_duels(
        heading: [&'a str; 2],
        text: impl Fn(&Part, usize, &Duel) -> Option<String> + 'a,
    ) -> Self {
        Self::new(heading, move |part| {
            let cell = |(column, duel): (usize, &Option<Duel>)| match duel {
                Some(duel) => text(part, column, duel).map_or(NONE.into(), Cell::from),
                None => "".into(),
            };
            part.duels.iter().enumerate().map(cell).collect()
        })
    }
}

impl Report<'_> {
    /// The tables that were asked for and have rows.
    pub(crate) fn tables(&self, names: Names) -> impl Iterator<Item = Table> {
        let tables = self.options.topics.iter().map(move |&topic| self.table(topic, names));
        tables.filter(|table| !table.sections.is_empty())
    }

    pub(crate) fn table(&self, topic: Topic, names: Names) -> Table {
        let maker = Maker { report: self, names };
        match topic {
            Topic::Overview => maker.overview(),
            Topic::Paper => paper::table(self, names),
            Topic::Solved => maker.solved(),
            Topic::Paired => maker.paired(),
            Topic::Work => maker.work(),
        }
    }
}

/// Makes the tables that have a section for each group, and in it a row for each level.
struct Maker<'r, 'a> {
    report: &'r Report<'a>,
    names: Names,
}

fn table(title: &'static str, fields: &[Field], sections: Vec<Section>, caption: String) -> Table {
    let headings = [["", "level"]].into_iter().chain(fields.iter().map(|field| field.0));
    let headings = headings.map(|lines| lines.map(String::from)).collect();
    let best = "the winners of a group, and the best of each count";
    Table { title, headings, sections, caption, best, is_by_level: false }
}

/// Says which instances the means of search are over, where that is not all of them.
fn basis(part: &Part) -> Option<String> {
    let solved = part.summaries.best_solved;
    let is_partial = (1..part.group.rows.len()).contains(&solved);
    is_partial.then(|| format!("means over the {} that some level solved", count(solved)))
}

impl Maker<'_, '_> {
    fn any(&self, test: impl Fn(&Summary) -> bool) -> bool {
        self.report.parts().flat_map(|part| &part.summaries.columns).any(test)
    }

    fn section(
        &self,
        part: &Part,
        facts: impl IntoIterator<Item = String>,
        fields: &[Field],
    ) -> Section {
        let group = &part.group;
        let label = |column: usize| Cell {
            is_best: part.winners().contains(&column),
            ..group.label(column, self.names).into()
        };
        let mut rows: Vec<Vec<Cell>> = group.columns().map(|column| vec![label(column)]).collect();
        for Field(_, cells) in fields {
            rows.iter_mut().zip(cells(part)).for_each(|(row, cell)| row.push(cell));
        }
        let merged = group.rows.iter().all(|row| row.subject.merge_scopes).then(|| MERGED.into());
        let facts = [counted(group.rows.len(), "instance")].into_iter().chain(merged).chain(facts);
        let facts = facts.chain(common_choices(&group.setups, &self.report.setups(), self.names));
        let facts = facts.collect::<Vec<_>>().join(", ");
        Section { name: group.name.clone(), facts, rows, remarks: Vec::new() }
    }

    fn solved_field(&self) -> Field<'static> {
        let word = if self.report.is_root_only() { "finished" } else { "solved" };
        Field::new(["", word], |part| {
            let cells = part.measure(Measure::Solved).into_iter().zip(&part.summaries.columns);
            let cell = |(cell, s): (Cell, &Summary)| Cell {
                is_best: cell.is_best,
                ..format!("{}/{}", count(s.solved), count(s.instances)).into()
            };
            cells.map(cell).collect()
        })
    }

    /// The baseline's label, if all groups have the same.
    fn baseline(&self) -> Option<&str> {
        let mut labels = self.report.parts().map(|p| p.group.label(p.group.baseline, self.names));
        let first = labels.next()?;
        labels.all(|label| label == first).then_some(first)
    }

    /// The size of a mean instance, which the removals are measured against.
    fn sizes(&self, Part { summaries, group, .. }: &Part) -> Vec<String> {
        let size =
            |size: Option<f64>, unit: &str| Some(format!("{} {unit}", quantity(size?.round())));
        let is_partial = (1..group.rows.len()).contains(&summaries.rooted);
        let sizes = [
            size(summaries.declared_values, "values"),
            size(summaries.gac_tuples, &format!("tuples after {}", self.names.level("gac"))),
            is_partial.then(|| {
                format!("removals over the {} whose root was reached", count(summaries.rooted))
            }),
        ];
        sizes.into_iter().flatten().collect()
    }

    fn overview(&self) -> Table {
        let is_root_only = self.report.is_root_only();
        let mut fields = vec![
            Field::of(["values", "removed"], Measure::Removals),
            Field::of(["tuples", "removed"], Measure::Tuples),
        ];
        if self.any(|s| s.share_of_minimal.is_some()) {
            let percent = |share: f64| format!("{:.1}%", 100.0 * share);
            let shares =
                move |part: &Part| part.cells(|s| s.share_of_minimal, percent, Best::Neither);
            fields.insert(1, Field::new(["share of", "minimal"], shares));
        }
        if !is_root_only || self.any(|s| s.solved < s.instances) {
            fields.push(self.solved_field());
        }
        if is_root_only {
            fields.push(Field::of(["solved at", "the root"], Measure::BacktrackFree));
        } else {
            fields.push(Field::of(["backtrack", "free"], Measure::BacktrackFree));
            fields.push(Field::of(["", "failures"], Measure::Failures));
        }
        fields.push(Field::of(["typical", "time"], Measure::Time));
        // A long label would widen every row. The baseline's own row shows which it is.
        let baseline = self.baseline().filter(|label| label.len() <= 12).unwrap_or("baseline");
        let has_duels = self.report.parts().any(|part| part.duels.len() > 1);
        let verdicts =
            Field::of_duels(["against", baseline], |_, _, duel| Some(duel.verdict().to_string()));
        fields.extend(has_duels.then_some(verdicts));

        let section = |part: &Part| {
            let facts = self.sizes(part).into_iter().chain(basis(part));
            Section { remarks: part.remarks(self.names), ..self.section(part, facts, &fields) }
        };
        let caption = format!(
            "Means per instance; CPU time is a geometric mean. Removals are at the root: values \
             from the declared domains, tuples from those that {} leaves. A level beats another \
             by solving more, or else by being typically faster, beyond the noise.",
            self.names.level("gac")
        );
        table(
            "What each level buys and costs",
            &fields,
            self.report.parts().map(section).collect(),
            caption,
        )
    }

    fn solved(&self) -> Table {
        let mut fields = vec![self.solved_field()];
        let mut setback = |heading, number: fn(&Summary) -> usize| {
            if self.any(|summary| number(summary) > 0) {
                let cells = move |part: &Part| part.counts(|s| Some(number(s)), Best::Neither);
                fields.push(Field::new(["", heading], cells));
            }
        };
        setback("timeout", |s| s.timeouts);
        setback("memout", |s| s.memouts);
        setback("refused", |s| s.unsupported);
        setback("crash", |s| s.crashes);
        fields.extend([
            Field::new(["mean time", "at the root"], |p| {
                p.cells(|s| s.root_seconds, number::seconds, Best::Neither)
            }),
            Field::of(["mean", "time"], Measure::MeanTime),
            Field::new(["", "PAR2"], |p| p.cells(|s| s.par2, number::seconds, Best::Neither)),
        ]);
        let section = |part: &Part| {
            let mut section = self.section(part, basis(part), &fields);
            let mut best = vec![Cell::from(""); fields.len()];
            best[0] = "virtual best".into();
            best[1] =
                [part.summaries.best_solved, part.group.rows.len()].map(count).join("/").into();
            best.extend(figures(&[part.summaries.best_par2], number::seconds, Best::Neither));
            section.rows.push(best);
            section
        };
        let caption = "PAR2 is the mean time over all instances, with twice the limit for a run \
                       that did not finish. The virtual best takes the best level on each instance.";
        table(
            "Outcomes and total time",
            &fields,
            self.report.parts().map(section).collect(),
            caption.into(),
        )
    }

    fn paired(&self) -> Table {
        let tally = |heading, number: fn(&Duel) -> usize| {
            Field::of_duels(heading, move |_, _, duel| {
                (duel.compared > 0).then(|| count(number(duel)))
            })
        };
        let ratio = |heading, ratio: fn(&Duel) -> Option<f64>| {
            Field::of_duels(heading, move |_, _, duel| ratio(duel).map(number::ratio))
        };
        let mut fields = vec![
            tally(["", "wins"], |duel| duel.wins),
            tally(["", "losses"], |duel| duel.losses),
            tally(["", "ties"], |duel| duel.ties),
        ];
        if self.report.parts().flat_map(|part| part.duels.iter().flatten()).any(|d| d.not_raced > 0)
        {
            fields.push(tally(["not", "raced"], |duel| duel.not_raced));
        }
        fields.extend([
            Field::of_duels(["sign", "test p"], |_, _, duel| {
                let p = sign_test(duel.wins, duel.losses);
                (duel.wins + duel.losses > 0).then(|| number::probability(p))
            }),
            tally(["both", "solved"], |duel| duel.logs.len()),
            ratio(["typical", "speed-up"], Duel::typical_speed_up),
            Field::of_duels(["95%", "interval"], |part, column, _| {
                Some(part.interval(column)?.map(number::ratio).join(" to "))
            }),
            ratio(["total", "speed-up"], Duel::total_speed_up),
            Field::of_duels(["", "verdict"], |_, _, duel| Some(duel.verdict().to_string())),
        ]);
        let section = |part: &Part| {
            let baseline = format!("against {}", part.group.label(part.group.baseline, self.names));
            let mut section = self.section(part, [baseline], &fields);
            section.rows.remove(part.group.baseline);
            section
        };
        let has_pairs = |part: &&Part| part.group.setups.len() > 1 && part.group.rows.len() > 1;
        let caption = "A run that finishes beats one that is stopped. Times within the noise are \
                       a tie, as are two runs that are stopped; a refusal or a crash is no race. \
                       The sign test is exact and two-sided, with no correction for testing \
                       several levels. Speed-ups are over the instances that both solved: the \
                       geometric mean with its bootstrap interval, and the ratio of the sums. \
                       Above 1, the level is the faster.";
        let sections = self.report.parts().filter(has_pairs).map(section).collect();
        table("Time against the baseline, instance by instance", &fields, sections, caption.into())
    }

    fn work(&self) -> Table {
        let mean = |heading, figure: fn(&Summary) -> _| {
            Field::new(heading, move |part| part.cells(figure, quantity, Best::Neither))
        };
        let mut fields = vec![
            mean(["", "combinations"], |s| s.combinations),
            mean(["", "revisions"], |s| s.revisions),
            mean(["join", "searches"], |s| s.join_searches),
        ];
        if self.any(|s| s.probes.is_some_and(|probes| probes.value > 0.0)) {
            fields.push(mean(["", "probes"], |s| s.probes));
        }
        if !self.report.is_root_only() {
            fields.push(Field::of(["", "nodes"], Measure::Nodes));
        }
        fields.push(Field::of(["typical", "time"], Measure::Time));
        let sections = self.report.parts().map(|part| self.section(part, basis(part), &fields));
        let caption = "Means per instance, over the whole run; CPU time is a geometric mean. A \
                       node is a branch x = a.";
        table(
            "Work that does not depend on the machine",
            &fields,
            sections.collect(),
            caption.into(),
        )
    }
}
