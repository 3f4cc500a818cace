//! Tidy rows for other programs. CSV and JSON have the same fields.

use std::io::{self, Write};

use indexmap::IndexSet;
use relsieve_lab::Record;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Report;
use crate::group::is_without_failure;
use crate::report::Part;
use crate::summary::Paired;

type Row = Map<String, Value>;

pub fn rows<'a>(report: &'a Report, summary: bool) -> Box<dyn Iterator<Item = Row> + 'a> {
    if summary {
        return Box::new(report.parts().flat_map(summary_rows));
    }
    let records = &report.archive.records;
    let swept: IndexSet<_> = records.iter().flat_map(|run| run.subject.parameters.keys()).collect();
    Box::new(records.iter().map(move |run| run_row(run, &swept)))
}

pub fn fields(value: &impl Serialize) -> Row {
    match json!(value) {
        Value::Object(fields) => fields,
        _ => Row::new(),
    }
}

fn run_row(run: &Record, swept: &IndexSet<&String>) -> Row {
    let Record { subject, setup, measures, provenance, .. } = run;
    let (root, work) = (measures.root.as_ref(), measures.work.as_ref());
    let Value::Object(mut row) = json!({
        "instance": subject.instance,
        "family": subject.family,
        "level": setup.level,
        "algorithm": setup.algorithm.as_deref().or(setup.command.is_none().then_some("default")),
        "preprocess": setup.preprocess,
        "search": setup.search,
        "seed": run.seed,
        "goal": setup.goal,
        "outcome": measures.outcome,
        "solutions": measures.solutions,
        "decisions": measures.decisions,
        "failures": measures.failures,
        "without_failure": is_without_failure(run),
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
    }) else {
        unreachable!("the literal is an object")
    };
    for &name in swept {
        row.insert(format!("parameter_{name}"), json!(subject.parameters.get(name)));
    }
    row
}

fn summary_rows<'a>(part: &'a Part) -> impl Iterator<Item = Row> + 'a {
    let Part { group, summaries, .. } = part;
    (0..group.setups.len()).map(|column| {
        let mut row = fields(&json!({
            "group": group.name,
            "column": group.labels[column],
            "level": group.setups[column].level,
            "baseline": group.labels[group.baseline],
        }));
        row.extend(fields(&summaries.columns[column]));
        row.insert("virtual_best_solved".into(), json!(summaries.best_solved));
        row.insert("virtual_best_par2".into(), json!(summaries.best_par2));
        match &part.paired()[column] {
            Some(paired) => row.extend(fields(paired)),
            None => row.extend(fields(&Paired::default()).into_iter().map(|f| (f.0, Value::Null))),
        }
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
