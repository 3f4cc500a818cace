use relsieve_solver::{Level, Search, When};

use crate::{Goal, Limits, Setup};

/// The choices whose product gives the setups of an experiment.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The levels to maintain.
    pub levels: Vec<Level>,
    /// Each level runs with those of these that it has, or else with its default.
    /// `all` stands for every algorithm.
    pub algorithms: Vec<String>,
    /// Levels to enforce at the root first; `None` for no preprocessing.
    pub preprocess: Vec<Option<Level>>,
    /// Where in the tree each level runs, which `gac` and a run that stops at the root ignore.
    pub whens: Vec<When>,
    /// The searches, which a run that stops at the root ignores.
    pub searches: Vec<Search>,
    /// How far each run goes.
    pub goal: Goal,
    /// What each run may spend.
    pub limits: Limits,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            levels: Level::defaults(),
            algorithms: Vec::new(),
            preprocess: vec![None],
            whens: vec![When::Always],
            searches: vec![Search::DomDdeg],
            goal: Goal::default(),
            limits: Limits::default(),
        }
    }
}

impl Grid {
    /// The distinct setups, or the reason why an algorithm has no place among them.
    pub fn setups(&self) -> Result<Vec<Setup>, String> {
        self.check_algorithms()?;
        let mut setups = Vec::new();
        for level in &self.levels {
            for algorithm in self.algorithms_of(level) {
                for preprocess in &self.preprocess {
                    for (search, when) in self
                        .searches
                        .iter()
                        .flat_map(|search| self.whens.iter().map(move |when| (search, when)))
                    {
                        let varies = *when != When::Always
                            && self.goal != Goal::Root
                            && *level != Level::gac();
                        let setup = Setup {
                            algorithm: (algorithm != "default").then(|| algorithm.to_owned()),
                            preprocess: preprocess.as_ref().map(Level::to_string),
                            when: varies.then(|| when.to_string()),
                            search: (self.goal != Goal::Root).then(|| search.to_string()),
                            ..Setup::new(level.to_string(), self.goal, self.limits)
                        };
                        if !setups.contains(&setup) {
                            setups.push(setup);
                        }
                    }
                }
            }
        }
        Ok(setups)
    }

    fn algorithms_of<'a>(&self, level: &'a Level) -> Vec<&'a str> {
        let known = level.algorithms();
        let named = |name| known.iter().copied().filter(move |known| selects(name, known));
        let chosen: Vec<_> = self.algorithms.iter().flat_map(|name| named(name)).collect();
        if chosen.is_empty() { vec!["default"] } else { chosen }
    }

    fn check_algorithms(&self) -> Result<(), String> {
        let mut known: Vec<_> = self.levels.iter().flat_map(Level::algorithms).collect();
        known.sort_unstable();
        known.dedup();
        match self.algorithms.iter().find(|name| !known.iter().any(|known| selects(name, known))) {
            Some(name) => Err(format!(
                "none of the levels has the algorithm `{name}`: use all, {}",
                known.join(", ")
            )),
            None => Ok(()),
        }
    }
}

fn selects(name: &str, algorithm: &str) -> bool {
    ["all", algorithm].iter().any(|word| name.trim().eq_ignore_ascii_case(word))
}
