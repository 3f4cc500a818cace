//! The requests that the page can make. `page/types.d.ts` gives their answers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use relsieve_solver::{Config, Level, Search, catalogue};
use relsieve_sudoku::Encoding;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::scene::{Items, Scene};
use crate::{deduce, examples, mines, search, views};

/// The page has a mark for this many levels.
const MAX_LEVELS: usize = 8;

#[derive(Deserialize)]
struct Request {
    #[serde(flatten)]
    action: Action,
    #[serde(default)]
    scene: Scene,
    level: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    Start,
    Levels { names: String },
    Show,
    Probabilities,
    Peek,
    Step,
    Run,
    Why { items: Items, names: Vec<String> },
    Contradiction,
    Detail { steps: Vec<usize> },
    Tree { order: String, all: bool },
    Visit { path: Vec<search::Choice> },
}

pub(crate) struct Api {
    pub opening: Option<Scene>,
    pub time_limit: Duration,
}

/// The levels with a promise of strength, which are the ones that the page offers.
fn parse_levels(names: &str) -> Result<Vec<Level>> {
    let auto = Level::auto();
    Level::parse_list(names).ok().filter(|levels| !levels.contains(&auto)).ok_or_else(|| {
        let all = catalogue().into_iter().map(|entry| entry.name);
        let choices: Vec<_> = all.filter(|name| *name != auto.to_string()).collect();
        anyhow!("the page has no level {:?}; the choices are {}", names.trim(), choices.join(", "))
    })
}

/// The levels, each after those that are weaker, and otherwise in the order given.
fn weakest_first(names: &str) -> Result<Vec<Value>> {
    let (mut left, mut sorted) = (parse_levels(names)?, Vec::new());
    let is_above = |a: &Level, b: &Level| a.implies(b) && !b.implies(a);
    while let Some(next) = left.iter().find(|a| !left.iter().any(|b| is_above(a, b))).cloned() {
        ensure!(sorted.len() < MAX_LEVELS, "the page shows at most {MAX_LEVELS} levels");
        left.retain(|level| *level != next);
        sorted.push(json!({ "name": next.to_string(), "summary": next.summary() }));
    }
    Ok(sorted)
}

impl Api {
    /// The engine gives up once `cancel` is set.
    pub fn answer(&self, body: &[u8], cancel: Arc<AtomicBool>) -> Result<Value> {
        let Request { action, scene, level } = serde_json::from_slice(body)?;
        let config = &Config {
            deadline: Instant::now().checked_add(self.time_limit),
            cancel: Some(cancel),
            ..Config::new(level.map_or(Ok(Level::gac()), |name| name.parse())?, Search::Lex)
        };
        Ok(match action {
            Action::Start => json!({
                "opening": self.opening,
                "examples": examples::all(),
                "models": Encoding::ALL.iter().map(|model| model.name()).collect::<Vec<_>>(),
                "orders": search::ORDERS.map(|order| (order.to_string(), order.summary())),
                "timeLimit": self.time_limit.as_secs_f64(),
            }),
            Action::Levels { names } => weakest_first(&names)?.into(),
            Action::Show => json!(deduce::show(&scene, config)?),
            Action::Probabilities => json!(mines::Field::new(&scene)?.probabilities()?),
            Action::Peek => json!(deduce::peek(&*views::stage(&scene)?, config)?),
            Action::Step => json!(deduce::step(&scene, config)?),
            Action::Run => json!(deduce::run(&scene, config)?),
            Action::Why { items, names } => {
                let levels: Result<Vec<_>, _> = names.iter().map(|name| name.parse()).collect();
                json!(deduce::why(&scene, &items, &levels?, config)?)
            }
            Action::Contradiction => json!(deduce::why_none(&scene, config)?),
            Action::Detail { steps } => json!(deduce::detail(&scene, &steps, config)?),
            Action::Tree { order, all } => {
                let config = Config { search: order.parse()?, ..config.clone() };
                json!(search::tree(&*views::stage(&scene)?, all, &config)?)
            }
            Action::Visit { path } => json!(search::visit(&scene, &path, config)?),
        })
    }
}
