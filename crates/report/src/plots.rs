//! Which plots a report has, and their points.

use indexmap::IndexMap;
use relsieve_lab::{Record, spell};
use serde_json::Value;

use crate::chart::{Chart, Kind, Point, Scale, Series};
use crate::duel::Lane;
use crate::figure::Figure;
use crate::group::{Group, Row};
use crate::label::Names;
use crate::part::Part;
use crate::slug::slugs;
use crate::statistics::quantile;
use crate::trial::{Trial, seconds};
use crate::{By, Report};

/// Past this many groups, only their union is plotted.
const MOST_GROUPS: usize = 24;

const TIES: &str = "Symbols that would cover each other stand side by side.";

pub struct Plot {
    /// The stem of its file.
    pub name: String,
    /// What it is listed under.
    pub heading: String,
    pub caption: String,
    pub chart: Chart,
}

pub fn plots(report: &Report) -> Vec<Plot> {
    let mut plots = Vec::new();
    let groups = report.groups.iter().filter(|_| report.groups.len() <= MOST_GROUPS);
    for part in report.total().into_iter().chain(groups) {
        let plotter = Plotter { report, group: &part.group };
        let drawn =
            [plotter.cactus(part), plotter.scatter(), plotter.savings(), plotter.pruning(part)];
        plots.extend(drawn.into_iter().flatten());
    }
    for family in Group::split(report.archive, By::Family, None) {
        plots.extend(Plotter { report, group: &family }.sweeps());
    }
    plots.retain(|plot| plot.chart.series.iter().flat_map(|s| &s.points).any(|p| p.1.is_finite()));
    let names = slugs(plots.iter().map(|plot| &*plot.name));
    plots.into_iter().zip(names).map(|(plot, name)| Plot { name, ..plot }).collect()
}

/// Draws the plots of one group.
struct Plotter<'r, 'a> {
    report: &'r Report<'a>,
    group: &'r Group<'a>,
}

fn finished(trial: Trial, cost: impl Fn(&Record) -> Option<f64>) -> Option<f64> {
    trial.cost(cost).filter(|_| trial.is_finished()).map(|figure| figure.value)
}

fn failures(run: &Record) -> Option<f64> {
    run.measures.failures.map(|failures| failures as f64)
}

impl Plotter<'_, '_> {
    fn plot(&self, kind: &str, caption: &str, chart: Chart) -> Plot {
        let (name, heading) =
            (format!("{kind} {}", chart.title[1]), format!("Plots: {}", self.group.name));
        Plot { name, heading, caption: format!("{caption} {TIES}"), chart }
    }

    /// A series for each column, in the style that the column has throughout the report.
    fn series(&self, points: impl Fn(usize) -> Vec<Point>) -> Vec<Series> {
        let series = |column: usize| Series {
            label: self.group.label(column, Names::Short).into(),
            style: self.report.archive.setups.iter().position(|s| s == self.group.setups[column]),
            points: points(column),
        };
        self.group.columns().map(series).collect()
    }

    /// A series for each column but the baseline, from its trials and the baseline's.
    fn versus(&self, point: impl Fn(Trial, Trial) -> Option<Point>) -> Vec<Series> {
        let Group { baseline, .. } = *self.group;
        let mut series = self.series(|column| {
            self.group
                .pairs(column, baseline)
                .filter_map(|(ours, theirs)| point(ours, theirs))
                .collect()
        });
        series.remove(baseline);
        series
    }

    fn time(&self, trial: Trial) -> Option<f64> {
        finished(trial, |run| Some(seconds(run, self.group.has_outside_solver())))
    }

    fn cactus(&self, part: &Part) -> Option<Plot> {
        let rows = || self.group.rows.iter().filter(|row| row.has_one_clock);
        let curve = |time: &dyn Fn(&Row) -> Option<f64>| {
            let mut times: Vec<f64> = rows().filter_map(time).collect();
            times.sort_unstable_by(f64::total_cmp);
            (1..).map(f64::from).zip(times).collect()
        };
        let mut series = self.series(|column| curve(&|row| self.time(row.trials[column]?)));
        if series.len() > 1 {
            let best = |row: &Row| {
                row.trials.iter().flatten().filter_map(|&t| self.time(t)).reduce(f64::min)
            };
            series.push(Series { label: "virtual best".into(), style: None, points: curve(&best) });
        }
        let chart = Chart {
            title: ["Instances finished within a time".into(), self.group.name.clone()],
            kind: Kind::Lines,
            x: ("instances finished".into(), Scale::Whole),
            y: ("CPU time for each".into(), Scale::Seconds),
            series,
        };
        let caption = format!(
            "Each level's times in increasing order. Further right, and then lower, is better: {}.",
            part.outcome(Names::Short)
        );
        (self.group.rows.len() > 1).then(|| self.plot("cactus", &caption, chart))
    }

    fn scatter(&self) -> Option<Plot> {
        let group = self.group;
        let baseline = group.label(group.baseline, Names::Short);
        let limit = group.setups.iter().map(|setup| setup.limits.timeout).fold(0.0, f64::max);
        let series = self.versus(|ours, theirs| {
            let lanes =
                Lane::pair(ours, theirs).filter(|lanes| lanes.iter().all(Lane::has_raced))?;
            let [ours, theirs] = lanes.map(|lane| lane.setback.map_or(lane.seconds, |_| limit));
            Some((theirs, ours))
        });
        let censored = series.iter().flat_map(|s| &s.points).any(|&(x, y)| x.max(y) >= limit);
        let chart = Chart {
            title: [format!("Time against {baseline}, instance by instance"), group.name.clone()],
            kind: Kind::Versus(censored.then_some(limit)),
            x: (format!("CPU time of {baseline}"), Scale::Seconds),
            y: ("CPU time of the other level".into(), Scale::Seconds),
            series,
        };
        let caption = format!(
            "Below the diagonal, the level beats {baseline}.{}",
            if censored {
                " Runs that were stopped lie on the lines at the time limit."
            } else {
                ""
            }
        );
        (group.rows.len() > 1).then(|| self.plot("scatter", &caption, chart))
    }

    fn savings(&self) -> Option<Plot> {
        let group = self.group;
        let baseline = group.label(group.baseline, Names::Short);
        let series =
            self.versus(|ours, theirs| finished(theirs, failures).zip(finished(ours, failures)));
        let has_failures = series.iter().flat_map(|s| &s.points).any(|&(x, y)| x.max(y) > 1.0);
        let chart = Chart {
            title: [
                format!("Failures against {baseline}, instance by instance"),
                group.name.clone(),
            ],
            kind: Kind::Versus(None),
            x: (format!("failures of {baseline}"), Scale::Counts),
            y: ("failures of the other level".into(), Scale::Counts),
            series,
        };
        let caption =
            "On the instances that both solved. Below the diagonal, the level fails less.";
        (group.rows.len() > 1 && has_failures).then(|| self.plot("savings", caption, chart))
    }

    fn pruning(&self, Part { group, summaries, .. }: &Part) -> Option<Plot> {
        let exact = |figure: Option<Figure>| figure.filter(|f| f.is_exact()).map(|f| f.value);
        let point = |column: usize| {
            let summary = &summaries.columns[column];
            let share = 100.0 * exact(summary.values_removed)? / summaries.declared_values?;
            Some((exact(summary.root_seconds)?, share))
        };
        let mut series = self.series(|column| point(column).into_iter().collect());
        series.retain(|series| !series.points.is_empty());
        let chart = Chart {
            title: ["Values removed at the root, and their cost".into(), group.name.clone()],
            kind: Kind::Points,
            x: ("mean CPU time at the root".into(), Scale::Seconds),
            y: ("values removed".into(), Scale::Percent),
            series,
        };
        let caption = "The levels that reached every root. Higher and further left is better.";
        let is_fair = group.rows.iter().all(|row| row.has_one_clock);
        (chart.series.len() > 1 && is_fair).then(|| self.plot("pruning", caption, chart))
    }

    /// Curves over the numeric parameter that has the most values, for each setting of the others.
    fn sweeps(&self) -> Vec<Plot> {
        let family = self.group;
        let mut values: IndexMap<&String, Vec<&Value>> = IndexMap::new();
        for (name, value) in family.rows.iter().flat_map(|row| &row.subject.parameters) {
            let seen = values.entry(name).or_default();
            if value.is_number() && !seen.contains(&value) {
                seen.push(value);
            }
        }
        let swept =
            values.iter().filter(|(_, seen)| seen.len() > 1).max_by_key(|(_, seen)| seen.len());
        let Some((&swept, _)) = swept else { return Vec::new() };

        let mut settings: IndexMap<String, Vec<(f64, &Row)>> = IndexMap::new();
        for row in &family.rows {
            let parameters = &row.subject.parameters;
            let name =
                family.name.clone() + &spell(parameters.iter().filter(|(name, _)| *name != swept));
            let value = parameters.get(swept).and_then(Value::as_f64);
            settings.entry(name).or_default().extend(value.map(|value| (value, row)));
        }
        let effect = if family.is_root_only() { Curve::Removed } else { Curve::Failures };
        let mut plots = Vec::new();
        for (name, rows) in settings.iter_mut().take(MOST_GROUPS) {
            rows.sort_by(|a, b| a.0.total_cmp(&b.0));
            plots.extend([effect, Curve::Time].map(|curve| self.sweep(curve, name, swept, rows)));
        }
        plots
    }

    fn sweep(&self, curve: Curve, name: &str, swept: &str, rows: &[(f64, &Row)]) -> Plot {
        let (kind, what, scale) = match curve {
            Curve::Time => ("time", "CPU time", Scale::Seconds),
            Curve::Failures => ("failures", "failures", Scale::Counts),
            Curve::Removed => ("removed", "values removed", Scale::Whole),
        };
        // An unfinished run counts as larger than any other, which a median can bear.
        let figure = |trial: Trial| match curve {
            Curve::Time => self.time(trial).unwrap_or(f64::INFINITY),
            Curve::Failures => finished(trial, failures).unwrap_or(f64::INFINITY),
            Curve::Removed => {
                let removed = trial.at_root(|root| Some(root.values_removed() as f64));
                removed.map_or(f64::INFINITY, |figure| figure.value)
            }
        };
        let median = |column: usize, rows: &[(f64, &Row)]| {
            let fair = rows.iter().filter(|(_, row)| curve != Curve::Time || row.has_one_clock);
            let mut all: Vec<_> =
                fair.filter_map(|(_, row)| row.trials[column]).map(figure).collect();
            (!all.is_empty()).then(|| (rows[0].0, quantile(&mut all, 0.5)))
        };
        let points = |c| rows.chunk_by(|a, b| a.0 == b.0).filter_map(|r| median(c, r)).collect();
        let chart = Chart {
            title: [format!("Median {what} over {swept}"), name.into()],
            kind: Kind::Lines,
            x: (swept.into(), Scale::Linear),
            y: (format!("median {what}"), scale),
            series: self.series(points),
        };
        let caption = "A point is missing where half of the instances or more did not finish.";
        let heading = format!("Sweep over {swept}: {}", self.group.name);
        Plot { heading, ..self.plot(kind, caption, chart) }
    }
}

/// A figure that is plotted over a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Curve {
    Time,
    Failures,
    Removed,
}
