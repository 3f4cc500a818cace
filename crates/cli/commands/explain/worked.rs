//! A worked example: the network before, each step with its reasoning, and the network after.

use std::collections::BTreeSet;
use std::io;

use relsieve_explain::Trace;
use relsieve_model::{ConstraintId, VarId};
use relsieve_solver::Status;

use super::document::Document;
use super::reasoning;
use crate::enforcing::Job;

/// Of a network with more constraints than this, only those that the steps name are shown.
const SMALL_NETWORK: usize = 12;
/// A longer table is only counted.
const MAX_ROWS: usize = 60;
/// A longer domain is shown by its ends.
const MAX_VALUES: usize = 30;

/// The part of a network that the example shows.
struct Extract<'t> {
    trace: &'t Trace<'t>,
    vars: BTreeSet<VarId>,
    constraints: BTreeSet<ConstraintId>,
}

/// Returns how many of the steps there was time for.
pub fn example(
    job: &Job,
    trace: &Trace,
    steps: &[usize],
    document: &mut Document,
) -> io::Result<usize> {
    let (model, level) = (trace.model(), &job.config.level);
    let (vars, constraints) = if model.constraints().len() <= SMALL_NETWORK {
        (model.var_ids().collect(), model.constraint_ids().collect())
    } else {
        let clash = trace.contradiction().into_iter().flat_map(|end| &end.constraints);
        let named = steps.iter().flat_map(|&at| &trace.steps()[at].constraints).chain(clash);
        let named: BTreeSet<_> = named.copied().collect();
        (named.iter().flat_map(|&id| model.constraint(id).scope.clone()).collect(), named)
    };
    let extract = Extract { trace, vars, constraints };

    document.heading(1, &format!("{level} on {}", job.name))?;
    document.paragraph(&format!("{level}: {}.", level.summary()))?;
    if extract.constraints.len() < model.constraints().len() {
        let (shown, all) = (extract.constraints.len(), model.constraints().len());
        document
            .paragraph(&format!("The steps take {shown} of the {all} constraints, shown here."))?;
    }
    document.heading(2, "Before")?;
    extract.write(0, document)?;
    document.heading(2, "Steps")?;
    if steps.is_empty() {
        document.paragraph("There is none.")?;
    }
    let shown = reasoning::steps(trace, steps, document)?;
    if shown == steps.len() && trace.status() != Status::Unknown {
        document.heading(2, "After")?;
        if shown < trace.steps().len() {
            document.paragraph("This is after every step of the level, not only those above.")?;
        }
        extract.write(trace.steps().len(), document)?;
    }
    Ok(shown)
}

impl Extract<'_> {
    /// The domains and tables as they are before the step with this number.
    fn write(&self, before: usize, document: &mut Document) -> io::Result<()> {
        let model = self.trace.model();
        let domain = |&var: &VarId| {
            let values = self.trace.domain(var, before);
            let say = |&value| model.say(var, value);
            let text = match &values[..] {
                [] => "none".to_owned(),
                [first, .., last] if values.len() > MAX_VALUES => {
                    format!("{} values from {} to {}", values.len(), say(first), say(last))
                }
                _ => values.iter().map(say).collect::<Vec<_>>().join(", "),
            };
            vec![model.name(var).to_owned(), text]
        };
        let domains: Vec<_> = self.vars.iter().map(domain).collect();
        document.table(&["Variable", "Values"].map(String::from), &domains)?;
        let mut constraints = self.constraints.iter().take_while(|_| self.trace.has_time());
        constraints.try_for_each(|&id| self.write_table(id, before, document))
    }

    fn write_table(
        &self,
        id: ConstraintId,
        before: usize,
        document: &mut Document,
    ) -> io::Result<()> {
        let model = self.trace.model();
        let (name, scope) = (model.describe(id), &model.constraint(id).scope);
        let title = model.formula(id).map_or(name.clone(), |formula| format!("{name}, {formula},"));
        let Some(listing) = self.trace.listing(id) else {
            return document.paragraph(&format!("{title} has too many tuples to list."));
        };
        let live: Vec<_> = listing.iter().filter(|row| row.is_live(before)).collect();
        let plural = if live.len() == 1 { "" } else { "s" };
        document.paragraph(&format!("{title} has {} tuple{plural}.", live.len()))?;
        if scope.is_empty() || !(1..=MAX_ROWS).contains(&live.len()) {
            return Ok(());
        }
        let rows = live
            .iter()
            .map(|row| scope.iter().zip(&row.tuple).map(|(&x, &a)| model.say(x, a)).collect());
        let names: Vec<_> = scope.iter().map(|&var| model.name(var).to_owned()).collect();
        document.table(&names, &rows.collect::<Vec<_>>())
    }
}
