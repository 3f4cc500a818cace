//! Which plots a report has, and their points.

use indexmap::IndexMap;
use relsieve_lab::spell;
use serde_json::Value;

use crate::chart::{Chart, Kind, Point, Scale, Series, VIRTUAL_BEST};
use crate::group::{By, Group, Row, Trial};
use crate::render::Slugs;
use crate::report::{Part, Report};
use crate::statistics::quantile;

/// Past this many groups, only their union is plotted.
const MOST_GROUPS: usize = 24;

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
    for part in report.total.iter().chain(groups) {
        let drawn =
            [cactus(&part.group), scatter(&part.group), failures(&part.group), pruning(part)];
        plots.extend(drawn.into_iter().flatten());
    }
    for family in Group::split(report.archive, By::Family, None) {
        plots.extend(sweeps(&family));
    }
    plots.retain(|plot| plot.chart.series.iter().flat_map(|s| &s.points).any(|p| p.1.is_finite()));
    let mut names = Slugs::default();
    plots.iter_mut().for_each(|plot| plot.name = names.of(&plot.name));
    plots
}

impl Plot {
    fn new(kind: &str, group: &Group, caption: &str, chart: Chart) -> Self {
        let (name, heading) = (format!("{kind} {}", chart.title), format!("Plots: {}", group.name));
        Self { name, heading, caption: caption.into(), chart }
    }
}

fn series(group: &Group, points: impl Fn(usize) -> Vec<Point>) -> Vec<Series> {
    let series = |(style, label): (usize, &String)| Series {
        label: label.clone(),
        style,
        points: points(style),
    };
    group.labels.iter().enumerate().map(series).collect()
}

fn finished_seconds(trial: Trial) -> Option<f64> {
    trial.is_finished().then(|| trial.seconds())
}

fn finished_failures(trial: Trial) -> Option<f64> {
    trial.counter(|measures| measures.failures).filter(|_| trial.is_finished())
}

fn cactus(group: &Group) -> Option<Plot> {
    let curve = |mut times: Vec<f64>| {
        times.sort_unstable_by(f64::total_cmp);
        (1..).map(f64::from).zip(times).collect()
    };
    let mut series =
        series(group, |c| curve(group.trials(c).filter_map(finished_seconds).collect()));
    if series.len() > 1 {
        let best = |row: &Row| {
            row.trials.iter().flatten().copied().filter_map(finished_seconds).reduce(f64::min)
        };
        let points = curve(group.rows.iter().filter_map(best).collect());
        // First, so that it lies beneath the columns that it follows.
        series.insert(0, Series { label: "virtual best".into(), style: VIRTUAL_BEST, points });
    }
    let chart = Chart {
        title: group.name.clone(),
        kind: Kind::Lines,
        x: ("instances finished".into(), Scale::Whole),
        y: ("CPU time for each".into(), Scale::Seconds),
        series,
    };
    let caption = "Each level's times in increasing order. Lower and further right is better.";
    (group.rows.len() > 1).then(|| Plot::new("cactus", group, caption, chart))
}

fn scatter(group: &Group) -> Option<Plot> {
    let baseline = &group.labels[group.baseline];
    let limit = group.setups.iter().map(|setup| setup.limits.timeout).fold(0.0, f64::max);
    let time = |trial| finished_seconds(trial).unwrap_or(limit);
    let mut series = series(group, |c| {
        group.pairs(c).map(|(ours, theirs)| (time(theirs), time(ours))).collect()
    });
    series.remove(group.baseline);
    let censored = series.iter().flat_map(|s| &s.points).any(|&(x, y)| x.max(y) >= limit);
    let chart = Chart {
        title: group.name.clone(),
        kind: Kind::Versus(censored.then_some(limit)),
        x: (format!("CPU time of {baseline}"), Scale::Seconds),
        y: ("CPU time of the other level".into(), Scale::Seconds),
        series,
    };
    let caption = format!(
        "One point for each instance and level. Below the diagonal, the level beats {baseline}.{}",
        if censored { " Runs that did not finish lie on the lines at the time limit." } else { "" }
    );
    (group.rows.len() > 1).then(|| Plot::new("scatter", group, &caption, chart))
}

fn failures(group: &Group) -> Option<Plot> {
    let baseline = &group.labels[group.baseline];
    let point = |(ours, theirs)| finished_failures(theirs).zip(finished_failures(ours));
    let mut series = series(group, |column| group.pairs(column).filter_map(point).collect());
    series.remove(group.baseline);
    let has_failures = series.iter().flat_map(|s| &s.points).any(|&(x, y)| x.max(y) > 1.0);
    let chart = Chart {
        title: group.name.clone(),
        kind: Kind::Versus(None),
        x: (format!("failures of {baseline}"), Scale::Counts),
        y: ("failures of the other level".into(), Scale::Counts),
        series,
    };
    let caption = "The same for failures, on the instances that both solved.";
    (group.rows.len() > 1 && has_failures).then(|| Plot::new("savings", group, caption, chart))
}

fn pruning(Part { group, summaries, .. }: &Part) -> Option<Plot> {
    let point = |column: usize| {
        let summary = &summaries.columns[column];
        let share = 100.0 * summary.values_removed? / summary.declared_values?;
        Some((summary.root_seconds?, share))
    };
    let chart = Chart {
        title: group.name.clone(),
        kind: Kind::Points,
        x: ("CPU time at the root".into(), Scale::Seconds),
        y: ("values removed at the root (%)".into(), Scale::Linear),
        series: series(group, |column| point(column).into_iter().collect()),
    };
    let caption = "Mean pruning against its mean cost. Higher and further left is better.";
    (group.setups.len() > 1).then(|| Plot::new("pruning", group, caption, chart))
}

/// A figure that is plotted over a parameter: its name, its axis, and its value where known.
type Curve = (&'static str, &'static str, Scale, fn(Trial) -> Option<f64>);

const TIME: Curve = ("time", "median CPU time", Scale::Seconds, finished_seconds);
const FAILURES: Curve = ("failures", "median failures", Scale::Counts, finished_failures);
const REMOVED: Curve = ("removed", "median values removed", Scale::Linear, |trial| {
    trial.at_root(|root| Some(root.values_removed() as f64))
});

/// Curves over the numeric parameter that has the most values, for each setting of the others.
fn sweeps(family: &Group) -> Vec<Plot> {
    let mut values: IndexMap<&String, Vec<&Value>> = IndexMap::new();
    for (name, value) in family.rows.iter().flat_map(|row| &row.subject.parameters) {
        let seen = values.entry(name).or_default();
        if value.is_number() && !seen.contains(&value) {
            seen.push(value);
        }
    }
    let swept = values.iter().filter(|(_, seen)| seen.len() > 1).max_by_key(|(_, seen)| seen.len());
    let Some((&swept, _)) = swept else { return Vec::new() };

    let mut settings: IndexMap<String, Vec<(f64, &Row)>> = IndexMap::new();
    for row in &family.rows {
        let parameters = &row.subject.parameters;
        let title =
            family.name.clone() + &spell(parameters.iter().filter(|(name, _)| *name != swept));
        let value = parameters.get(swept).and_then(Value::as_f64);
        settings.entry(title).or_default().extend(value.map(|value| (value, row)));
    }
    let mut plots = Vec::new();
    for (title, rows) in settings.iter_mut().take(MOST_GROUPS) {
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (kind, axis, scale, figure) in
            [if family.is_root_only() { REMOVED } else { FAILURES }, TIME]
        {
            // An unfinished run counts as larger than any other, which a median can bear.
            let median = |column: usize, rows: &[(f64, &Row)]| {
                let trials = rows.iter().filter_map(|(_, row)| row.trials[column]);
                let mut all: Vec<_> = trials.map(|t| figure(t).unwrap_or(f64::INFINITY)).collect();
                (!all.is_empty()).then(|| (rows[0].0, quantile(&mut all, 0.5)))
            };
            let points =
                |c| rows.chunk_by(|a, b| a.0 == b.0).filter_map(|r| median(c, r)).collect();
            let chart = Chart {
                title: title.clone(),
                kind: Kind::Lines,
                x: (swept.clone(), Scale::Linear),
                y: (axis.into(), scale),
                series: series(family, points),
            };
            let caption = "Medians over the instances at each value. A point is missing where \
                           half of them or more did not finish.";
            let heading = format!("Sweep over {swept}: {}", family.name);
            plots.push(Plot { heading, ..Plot::new(kind, family, caption, chart) });
        }
    }
    plots
}
