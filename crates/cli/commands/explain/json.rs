//! `explain --json`.

use std::io::{self, BufWriter, Write};

use relsieve_explain::{Emptied, Proof, Subject, Trace, argument, premises};
use relsieve_model::{ConstraintId, Model};
use relsieve_solver::{Deletion, Level, Status, Step};
use serde_json::{Value, json};

use crate::enforcing::json_value;

/// The start of a line is held back this far, since a refusal takes the line's place.
const HELD_BYTES: usize = 16 << 20;

/// One instance's object, whose steps are written as they come.
pub struct Line<'o> {
    out: BufWriter<&'o mut dyn Write>,
    bytes: usize,
    separator: &'static str,
}

impl<'o> Line<'o> {
    pub fn open(instance: &str, level: &Level, out: &'o mut dyn Write) -> io::Result<Self> {
        let mut line =
            Self { out: BufWriter::with_capacity(HELD_BYTES, out), bytes: 0, separator: "" };
        let (instance, level) = (json!(instance), json!(level.to_string()));
        line.write(&format!(r#"{{"instance":{instance},"level":{level},"steps":["#))?;
        Ok(line)
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.bytes += text.len();
        self.out.write_all(text.as_bytes())
    }

    pub fn push(&mut self, step: &Value) -> io::Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",");
        self.write(&format!("{separator}{step}"))
    }

    pub fn close(mut self, status: Status, contradiction: Option<Value>) -> io::Result<()> {
        let last =
            contradiction.map(|end| format!(r#","contradiction":{end}"#)).unwrap_or_default();
        writeln!(self.out, r#"],"status":"{}"{last}}}"#, status.name())?;
        self.out.flush()
    }

    /// Takes the line back or, if part of it is out, ends it.
    pub fn abandon(self) -> io::Result<()> {
        if self.out.buffer().len() < self.bytes {
            return self.close(Status::Unknown, None);
        }
        drop(self.out.into_parts());
        Ok(())
    }
}

fn numbers(constraints: &[ConstraintId]) -> Value {
    constraints.iter().map(|id| id.0).collect()
}

pub fn step(model: &Model, step: &Step) -> Value {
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
    object["constraints"] = numbers(&step.constraints);
    object["sentence"] = step.sentence(model).into();
    object
}

pub fn numbered_step(trace: &Trace, at: usize, with_reasoning: bool) -> Value {
    let (model, subject) = (trace.model(), Subject::Steps(&[at]));
    let mut object = step(model, &trace.steps()[at]);
    object["number"] = at.into();
    if !with_reasoning {
        return object;
    }
    let argument = argument(trace, subject);
    let trial = argument.trial.map(|trial| {
        let steps: Vec<_> = trial.runs.iter().flatten().map(|one| step(model, one)).collect();
        json!({ "steps": steps, "contradiction": trial.contradiction.sentence(model) })
    });
    object["after"] = premises(trace, subject).into();
    object["why"] =
        json!({ "summary": argument.summary, "supports": argument.supports, "trial": trial });
    object
}

pub fn contradiction(trace: &Trace) -> Option<Value> {
    let (model, end) = (trace.model(), trace.contradiction()?);
    let mut object = match end.emptied {
        Emptied::Domain(var) => json!({ "var": model.name(var) }),
        Emptied::Table(id) => json!({ "constraint": id.0 }),
    };
    object["constraints"] = numbers(&end.constraints);
    object["sentence"] = end.sentence(model).into();
    if let Some(Proof { steps, constraints }) = Proof::of(trace) {
        object["after"] = steps.into();
        object["clash"] = numbers(&constraints);
    }
    Some(object)
}
