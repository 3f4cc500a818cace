//! The requests that the page can make. `page/types.d.ts` gives their answers.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use relsieve_solver::{Config, Level, Search};
use relsieve_sudoku::Encoding;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::stage::{Item, Scene, View};
use crate::{examples, mines, reasoning};

/// The page has a mark for this many levels.
const MAX_LEVELS: usize = 8;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Request {
    Start,
    Levels {
        names: String,
    },
    Show {
        scene: Scene,
    },
    Open {
        scene: mines::State,
        cell: usize,
    },
    Flag {
        scene: mines::State,
        cell: usize,
    },
    Probabilities {
        scene: mines::State,
    },
    Peek(Job),
    Step(Job),
    Run(Job),
    Why {
        #[serde(flatten)]
        job: Job,
        item: Item,
    },
    Cancel {
        job: String,
    },
}

/// Work for the engine, under a name that the page can cancel it by.
#[derive(Deserialize)]
struct Job {
    job: String,
    scene: Scene,
    level: String,
}

pub(crate) struct Api {
    opening: Option<Scene>,
    time_limit: Duration,
    running: Mutex<HashMap<String, Arc<AtomicBool>>>,
}

fn show(scene: &Scene) -> Result<Value> {
    Ok(json!({ "scene": scene, "picture": scene.stage()?.picture() }))
}

/// The levels, each after those that are weaker, and otherwise in the order given.
fn weakest_first(names: &str) -> Result<Vec<String>> {
    let (mut left, mut sorted) = (Level::parse_list(names)?, Vec::new());
    ensure!(!left.contains(&Level::auto()), "auto promises no strength: name a level");
    let is_above = |a: &Level, b: &Level| a.implies(b) && !b.implies(a);
    while let Some(next) = left.iter().find(|a| !left.iter().any(|b| is_above(a, b))).cloned() {
        ensure!(sorted.len() < MAX_LEVELS, "the page shows at most {MAX_LEVELS} levels");
        left.retain(|level| *level != next);
        sorted.push(next.to_string());
    }
    Ok(sorted)
}

impl Api {
    pub fn new(opening: Option<Scene>, time_limit: Duration) -> Self {
        Self { opening, time_limit, running: Mutex::default() }
    }

    pub fn answer(&self, body: &[u8]) -> Result<Value> {
        match serde_json::from_slice(body)? {
            Request::Start => Ok(json!({
                "opening": self.opening,
                "examples": examples::all(),
                "models": Encoding::ALL.iter().map(|model| model.name()).collect::<Vec<_>>(),
                "timeLimit": self.time_limit.as_secs_f64(),
            })),
            Request::Levels { names } => Ok(weakest_first(&names)?.into()),
            Request::Show { scene } => show(&scene),
            Request::Open { scene, cell } => show(&Scene(View::Mines(scene.opened(cell)))),
            Request::Flag { scene, cell } => show(&Scene(View::Mines(scene.flagged(cell)))),
            Request::Probabilities { scene } => {
                Ok(json!(mines::Field::new(&scene)?.probabilities()?))
            }
            Request::Peek(job) => {
                self.run(&job, |config| Ok(json!(reasoning::peek(&*job.scene.stage()?, config)?)))
            }
            Request::Step(job) => {
                self.run(&job, |config| Ok(json!(reasoning::step(&*job.scene.stage()?, config)?)))
            }
            Request::Run(job) => {
                self.run(&job, |config| Ok(json!(reasoning::run(&job.scene, config)?)))
            }
            Request::Why { job, item } => self
                .run(&job, |config| Ok(json!(reasoning::why(&*job.scene.stage()?, config, item)?))),
            Request::Cancel { job } => {
                let flag = self.running().remove(&job);
                Ok(flag.map(|flag| flag.store(true, Ordering::Relaxed)).is_some().into())
            }
        }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, Arc<AtomicBool>>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run(&self, job: &Job, work: impl FnOnce(&Config) -> Result<Value>) -> Result<Value> {
        let mut config = Config::new(job.level.parse()?, Search::Lex);
        config.deadline = Instant::now().checked_add(self.time_limit);
        config.cancel = Some(self.running().entry(job.job.clone()).or_default().clone());
        let answer = work(&config);
        self.running().remove(&job.job);
        answer
    }
}
