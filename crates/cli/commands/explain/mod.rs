mod document;
mod json;
mod reasoning;
mod worked;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;

use clap::error::ErrorKind;
use relsieve_explain::{Trace, leading_to};
use relsieve_model::{Model, VarId};
use relsieve_solver::{Level, Search, Status, Step};

use self::document::{Document, Format};
use super::propagate::verdict;
use crate::enforcing::{Enforcing, Job, Task};

/// Show each deletion of a level, with the constraints that force it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve explain instances/three-tables.xml --level rstar:2 --why
  relsieve explain puzzle.txt --level sac --var r3c4
  relsieve explain instances/three-tables.xml --level rstar:2 --format latex > example.tex")]
pub struct Args {
    /// The level to enforce
    #[arg(long, value_name = "L", default_value = "gac")]
    level: Level,
    /// Show only what leads to the deletions from this variable. In text, it implies --why
    #[arg(long, value_name = "X")]
    var: Option<String>,
    /// Show the reasoning of each step: the tuples that could have supported it, or its probe
    #[arg(long)]
    why: bool,
    /// Markdown and LaTeX give a worked example, with the tables before and after
    #[arg(long, value_name = "F", default_value = "text", ignore_case = true)]
    #[arg(conflicts_with = "json")]
    format: Format,
    #[command(flatten)]
    enforcing: Enforcing,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.enforcing.run(&args.enforcing.config(&args.level, Search::Lex)?, &args)
}

fn usage(cause: String) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, cause + "\n")
}

/// Enforces the level, and writes each step as it is made.
fn stream<'m>(
    model: &'m Model,
    job: &Job,
    mut write: impl FnMut(&Step) -> io::Result<()>,
) -> anyhow::Result<Trace<'m>> {
    let mut written = Ok(());
    let trace = Trace::stream(model, &job.config, |step| {
        written = write(step);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    Ok(trace?)
}

impl Task for Args {
    fn run(&self, job: &Job, out: &mut dyn Write) -> anyhow::Result<()> {
        if job.is_one_of_many && self.format != Format::Text {
            Err(usage("a worked example is of one instance, and the input holds several".into()))?;
        }
        if self.enforcing.json { self.write_json(job, out) } else { self.write_document(job, out) }
    }
}

impl Args {
    /// Whether the steps are written as they come, with no need of those before.
    fn streams(&self) -> bool {
        self.var.is_none() && !self.why && self.format == Format::Text
    }

    fn find_var(&self, model: &Model, job: &Job) -> Result<Option<VarId>, clap::Error> {
        let find = |name: &String| {
            let alike = || model.var_ids().find(|&var| model.name(var).eq_ignore_ascii_case(name));
            model.find(name).or_else(alike).ok_or_else(|| {
                let names: Vec<_> = model.var_ids().take(3).map(|var| model.name(var)).collect();
                usage(format!(
                    "{} has no variable {name:?}; it has {}, ...",
                    job.name,
                    names.join(", ")
                ))
            })
        };
        self.var.as_ref().map(find).transpose()
    }

    /// The whole trace, and those of its steps that were asked for.
    fn select<'m>(&self, model: &'m Model, job: &Job) -> anyhow::Result<(Trace<'m>, Vec<usize>)> {
        let var = self.find_var(model, job)?;
        let trace = Trace::new(model, &job.config)?;
        let losses = |var| {
            let values = model.domain(var).values().iter();
            leading_to(&trace, values.filter_map(|&value| trace.lost_at(var, value)))
        };
        let steps = var.map_or_else(|| (0..trace.steps().len()).collect(), losses);
        Ok((trace, steps))
    }

    fn write_json(&self, job: &Job, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut line = json::Line::open(job.name, &self.level, out)?;
        let Some(model) = &job.model else { return Ok(line.close(Status::Unknown, None)?) };
        let mut write = || {
            if self.streams() {
                let trace = stream(model, job, |step| line.push(&json::step(model, step)))?;
                return anyhow::Ok((trace.status(), json::contradiction(&trace)));
            }
            let (trace, steps) = self.select(model, job)?;
            for &at in &steps {
                if !trace.has_time() {
                    return Ok((Status::Unknown, None));
                }
                line.push(&json::numbered_step(&trace, at, self.why))?;
            }
            Ok((trace.status(), json::contradiction(&trace)))
        };
        match write() {
            Ok((status, contradiction)) => Ok(line.close(status, contradiction)?),
            Err(error) => line.abandon().map_err(Into::into).and(Err(error)),
        }
    }

    fn write_document(&self, job: &Job, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut document = Document::new(self.format, out);
        let (status, shown) = match &job.model {
            None => (Status::Unknown, 0),
            Some(model) if self.streams() => {
                let mut shown = 0;
                let trace = stream(model, job, |step| {
                    shown += 1;
                    document.step(&shown.to_string(), &step.sentence(model))
                })?;
                reasoning::contradiction(&trace, &mut document)?;
                (trace.status(), shown)
            }
            Some(model) => {
                let (trace, steps) = self.select(model, job)?;
                let shown = match self.format {
                    Format::Text => reasoning::steps(&trace, &steps, &mut document)?,
                    _ => worked::example(job, &trace, &steps, &mut document)?,
                };
                (if shown < steps.len() { Status::Unknown } else { trace.status() }, shown)
            }
        };
        let (name, level, verdict) = (job.name, &self.level, verdict(status));
        document.paragraph(&format!("{name}: {level} is {verdict}; deletions shown: {shown}"))?;
        Ok(document.close()?)
    }
}
