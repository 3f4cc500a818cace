//! Steps and contradictions, each with its reasoning.

use std::io;

use relsieve_explain::{Argument, Proof, Subject, Trace, and_list, argument, premises, sentence};

use super::document::Document;

/// Steps by their numbers from 1, such as "2, 5-7 and 9".
fn numbers(steps: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    };
    and_list(steps.chunk_by(|a, b| a + 1 == *b).map(range))
}

fn write_after(steps: &[usize], document: &mut Document) -> io::Result<()> {
    match steps.len() {
        0 => Ok(()),
        1 => document.remark(&format!("It rests on step {}.", numbers(steps))),
        _ => document.remark(&format!("It rests on steps {}.", numbers(steps))),
    }
}

fn write_argument(trace: &Trace, subject: Subject, document: &mut Document) -> io::Result<()> {
    let (model, Argument { summary, supports, trial, .. }) =
        (trace.model(), argument(trace, subject));
    if !summary.is_empty() {
        document.remark(&summary)?;
    }
    if let Some(mut supports) = supports {
        supports.columns.push("Ruled out".to_owned());
        document.table(&supports.columns, &supports.rows)?;
        if supports.more > 0 {
            document.remark(&format!("And {} more.", supports.more))?;
        }
    }
    if let Some(trial) = trial {
        let steps = trial.runs.iter().map(|run| sentence(model, &run[0], run.len()));
        let last = format!("Contradiction: {}", trial.contradiction.sentence(model));
        document.list(&steps.chain([last]).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// Writes these steps and any contradiction. Returns how many steps there was time for.
pub fn steps(trace: &Trace, steps: &[usize], document: &mut Document) -> io::Result<usize> {
    let mut shown = 0;
    for run in trace.runs(steps).take_while(|_| trace.has_time()) {
        document
            .step(&numbers(run), &sentence(trace.model(), &trace.steps()[run[0]], run.len()))?;
        // The last steps of a wipe-out have the contradiction for their reason.
        if run[0] < trace.deductions() {
            write_argument(trace, Subject::Steps(run), document)?;
            write_after(&premises(trace, Subject::Steps(run)), document)?;
        }
        shown += run.len();
    }
    contradiction(trace, document)?;
    Ok(shown)
}

pub fn contradiction(trace: &Trace, document: &mut Document) -> io::Result<()> {
    let (model, Some(end)) = (trace.model(), trace.contradiction()) else { return Ok(()) };
    document.heading(3, &format!("Contradiction: {}", end.sentence(model)))?;
    let Some(proof) = Proof::of(trace) else { return Ok(()) };
    write_argument(trace, Subject::Contradiction, document)?;
    write_after(&proof.steps, document)?;
    proof.sentence(trace).map_or(Ok(()), |sentence| document.remark(&sentence))
}
