//! Tidy rows for other programs. CSV and JSON have the same fields.

use std::io::{self, Write};

use indexmap::IndexSet;
use relsieve_lab::Record;
use serde_json::{Map, Value, json};

use crate::Report;
use crate::duel::Duel;
use crate::figure::{Figure, Quality};
use crate::label::Names;
use crate::part::Part;
use crate::statistics::sign_test;
use crate::trial::is_backtrack_free;

type Row = Map<String, Value>;

pub fn rows<'a>(report: &'a Report, summary: bool) -> Box<dyn Iterator<Item = Row> + 'a> {
    if summary {
        return Box::new(report.parts().flat_map(summary_rows));
    }
    let records = report.archive.records();
    let swept: IndexSet<_> =
        records.clone().flat_map(|run| run.subject.parameters.keys()).collect();
    Box::new(records.map(move |run| run_row(run, &swept)))
}

fn run_row(run: &Record, swept: &IndexSet<&String>) -> Row {
    let Record { subject, setup, measures, provenance, .. } = run;
    let (root, work) = (measures.root.as_ref(), measures.work.as_ref());
    let mut row = object(json!({
        "instance": subject.instance,
        "family": subject.family,
        "level": setup.level,
        "algorithm": setup.algorithm.as_deref().or(setup.command.is_none().then_some("default")),
        "preprocess": setup.preprocess,
        "search": setup.search,
        "seed": run.seed,
        "goal": setup.goal,
        "outcome": measures.outcome,
        "solutions": measures.large_count.as_ref().map_or(json!(measures.solutions), |count| json!(count)),
        "decisions": measures.decisions,
        "failures": measures.failures,
        "without_failure": is_backtrack_free(run),
        "seconds": measures.seconds,
        "root_seconds": root.map(|root| root.seconds),
        "read_seconds": measures.read_seconds,
        "declared_values": root.map(|root| root.declared_values),
        "values_removed": root.map(|root| root.values_removed()),
        "gac_tuples": root.and_then(|root| root.gac_tuples),
        "tuples_removed": root.and_then(|root| root.tuples_removed()),
        "combinations": work.map(|work| work.combinations),
        "revisions": work.map(|work| work.revisions),
        "join_searches": work.map(|work| work.join_searches),
        "probes": work.map(|work| work.probes),
        "timeout": setup.limits.timeout,
        "memory": setup.limits.memory,
        "detail": measures.detail,
        "version": provenance.version,
        "build": provenance.build,
        "machine": provenance.machine,
    }));
    row.extend(object(json!({
        "max_failures": setup.limits.max_failures,
        "merge_scopes": subject.merge_scopes,
        "when": setup.when,
        "rebuilds": work.map(|work| work.rebuilds),
        "constraints_joined": measures.coverage.map(|coverage| coverage.joined),
        "constraints_gac": measures.coverage.map(|coverage| coverage.gac),
        "constraints_weaker": measures.coverage.map(|coverage| coverage.weaker),
        "repeats": measures.timing.map_or(0, |timing| timing.repeats),
        "noise": measures.timing.map(|timing| timing.noise),
    })));
    for &name in swept {
        row.insert(format!("parameter_{name}"), json!(subject.parameters.get(name)));
    }
    row
}

fn object(literal: Value) -> Row {
    let Value::Object(row) = literal else { unreachable!("the literal is an object") };
    row
}

/// The numbers of a column by name: the fields of `summary.csv`, and the figures of the macros.
pub fn figures(part: &Part, column: usize) -> Vec<(&'static str, Option<Figure>)> {
    let (all, own, duel) = (&part.summaries, &part.summaries.columns[column], &part.duels[column]);
    let exact = |value: Option<f64>| value.map(Figure::exact);
    let count = |count: usize| exact(Some(count as f64));
    let tally = |tally: fn(&Duel) -> usize| count(tally(duel.as_ref()?));
    let paired = |figure: fn(&Duel) -> Option<f64>| exact(figure(duel.as_ref()?));
    let against_itself = (duel.is_none() && own.solved > 0).then_some(1.0);
    let interval = part.interval(column);
    vec![
        ("instances", count(own.instances)),
        ("solved", count(own.solved)),
        ("without_failure", own.backtrack_free.and_then(count)),
        ("timeouts", count(own.timeouts)),
        ("memouts", count(own.memouts)),
        ("unsupported", count(own.unsupported)),
        ("crashes", count(own.crashes)),
        ("common_roots", count(all.rooted)),
        ("declared_values", exact(all.declared_values)),
        ("values_removed", own.values_removed),
        ("gac_tuples", exact(all.gac_tuples)),
        ("tuples_removed", own.tuples_removed),
        ("root_seconds", own.root_seconds),
        ("common_solved", count(all.best_solved)),
        ("failures", own.failures),
        ("combinations", own.combinations),
        ("revisions", own.revisions),
        ("join_searches", own.join_searches),
        ("probes", own.probes),
        ("seconds", own.seconds),
        ("speed_up", paired(Duel::total_speed_up).or(exact(against_itself))),
        ("par2", own.par2),
        ("virtual_best_solved", count(all.best_solved)),
        ("virtual_best_par2", all.best_par2),
        ("wins", tally(|duel| duel.wins)),
        ("losses", tally(|duel| duel.losses)),
        ("ties", tally(|duel| duel.ties)),
        ("p_value", paired(|duel| Some(sign_test(duel.wins, duel.losses)))),
        ("both_solved", tally(|duel| duel.logs.len())),
        ("typical_speed_up", paired(Duel::typical_speed_up)),
        ("typical_speed_up_low", exact(interval.map(|[low, _]| low))),
        ("typical_speed_up_high", exact(interval.map(|[_, high]| high))),
        ("nodes", own.nodes),
        ("typical_seconds", own.typical_seconds),
        ("compared", tally(|duel| duel.compared)),
        ("not_raced", tally(|duel| duel.not_raced)),
        ("share_of_minimal", own.share_of_minimal),
    ]
}

fn summary_rows<'a>(part: &'a Part) -> impl Iterator<Item = Row> + 'a {
    let group = &part.group;
    group.columns().map(move |column| {
        let mut row = object(json!({
            "group": group.name,
            "column": group.label(column, Names::Short),
            "level": group.setups[column].level,
            "baseline": group.label(group.baseline, Names::Short),
        }));
        let figures = figures(part, column);
        // A count must not be written as `3.0`.
        let number = |x: f64| if x.fract() == 0.0 && x < 1e15 { json!(x as u64) } else { json!(x) };
        let field = |figure: Option<Figure>| figure.map_or(Value::Null, |f| number(f.value));
        row.extend(figures.iter().map(|&(name, figure)| (name.into(), field(figure))));
        let names = |quality: Quality| {
            let of_quality =
                figures.iter().filter(|(_, f)| f.is_some_and(|f| f.quality == quality));
            of_quality.map(|&(name, _)| name).collect::<Vec<_>>().join(" ")
        };
        row.extend(object(json!({
            "verdict": part.duels[column].as_ref().map(|duel| duel.verdict().to_string()),
            "winner": part.winners().contains(&column),
            "lower_bounds": names(Quality::AtLeast),
            "partial": names(Quality::Partial),
        })));
        row
    })
}

pub fn write_json(rows: impl Iterator<Item = Row>, out: &mut dyn Write) -> io::Result<()> {
    for row in rows {
        out.write_all(&serde_json::to_vec(&row)?)?;
        writeln!(out)?;
    }
    Ok(())
}

pub fn write_csv(rows: impl Iterator<Item = Row>, out: &mut dyn Write) -> io::Result<()> {
    // The caller must be able to tell a closed pipe by its kind.
    let plain = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        kind => io::Error::other(format!("{kind:?}")),
    };
    let mut writer = csv::Writer::from_writer(out);
    for (position, row) in rows.enumerate() {
        if position == 0 {
            writer.write_record(row.keys()).map_err(plain)?;
        }
        writer.write_record(row.into_values().map(csv_field)).map_err(plain)?;
    }
    writer.flush()
}

fn csv_field(value: Value) -> String {
    let is_formula = |text: &str| {
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
    };
    match value {
        Value::Null => String::new(),
        // The apostrophe makes a spreadsheet keep it as text.
        Value::String(text) if is_formula(&text) => format!("'{text}"),
        Value::String(text) => text,
        other => other.to_string(),
    }
}
