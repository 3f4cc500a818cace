use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use relsieve_model::Model;
use relsieve_solver::{Deletion, Explanation, Level, Search, Status, Step};
use serde_json::json;

use super::propagate::verdict;
use crate::enforcing::{Enforcing, Job, Task, json_value};

/// Show each deletion of a level, with the constraints that force it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relsieve explain instances/three-tables.xml --level rstar:2
  relsieve explain puzzle.txt --level r1:2 --var r3c4")]
pub struct Args {
    /// The level to enforce
    #[arg(long, value_name = "L", default_value = "gac")]
    level: Level,
    /// Show only what leads to the deletions from this variable
    #[arg(long, value_name = "X")]
    var: Option<String>,
    #[command(flatten)]
    enforcing: Enforcing,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.enforcing.run(&args.enforcing.config(&args.level, Search::Lex)?, &args)
}

impl Task for Args {
    fn run(&self, job: &Job, out: &mut dyn Write) -> anyhow::Result<()> {
        let unread = Model::new();
        let (model, Explanation { steps, status }) = match &job.model {
            Some(model) => (model, self.explain(model, job)?),
            None => (&unread, Explanation { steps: Vec::new(), status: Status::Unknown }),
        };
        if self.enforcing.json {
            let steps: Vec<_> = steps.iter().map(|step| step_json(model, step)).collect();
            let (level, status) = (self.level.to_string(), status.name());
            let line =
                json!({ "instance": job.name, "level": level, "status": status, "steps": steps });
            return Ok(writeln!(out, "{line}")?);
        }
        let width = steps.len().to_string().len();
        for (step, number) in steps.iter().zip(1..) {
            writeln!(out, "{number:width$}. {}", step.sentence(model))?;
        }
        let name = job.name.escape_debug();
        Ok(writeln!(
            out,
            "{name}: {} is {}; deletions shown: {}",
            self.level,
            verdict(status),
            steps.len()
        )?)
    }
}

impl Args {
    fn explain(&self, model: &Model, job: &Job) -> anyhow::Result<Explanation> {
        let find = |name: &String| {
            let alike = || model.var_ids().find(|&var| model.name(var).eq_ignore_ascii_case(name));
            model.find(name).or_else(alike).ok_or_else(|| {
                let names: Vec<_> = model.var_ids().take(3).map(|var| model.name(var)).collect();
                let cause = format!(
                    "{} has no variable {name:?}; it has {}, ...\n",
                    job.name,
                    names.join(", ")
                );
                clap::Error::raw(ErrorKind::ValueValidation, cause)
            })
        };
        let var = self.var.as_ref().map(find).transpose()?;
        let explanation = relsieve_solver::explain(model, &job.config)?;
        Ok(match var {
            Some(var) => explanation.leading_to(model, var),
            None => explanation,
        })
    }
}

fn step_json(model: &Model, step: &Step) -> serde_json::Value {
    let mut object = match &step.deletion {
        Deletion::Value(var, value) => {
            json!({ "var": model.name(*var), "value": json_value(model, *var, *value) })
        }
        Deletion::Tuple(id, tuple) => {
            let cells = model.constraint(*id).scope.iter().zip(tuple);
            let tuple: Vec<_> = cells.map(|(&var, &value)| json_value(model, var, value)).collect();
            json!({ "constraint": id.0, "tuple": tuple })
        }
    };
    object["constraints"] = step.constraints.iter().map(|id| id.0).collect();
    object["sentence"] = step.sentence(model).into();
    object
}
