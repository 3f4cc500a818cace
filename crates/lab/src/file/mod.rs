//! The experiment file.

mod source;
mod words;

use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, absolute};

use relsieve_solver::Level;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use self::source::Source;
use self::words::{TextOr, Words};
use crate::program::fingerprint;
use crate::record::check_format;
use crate::{Error, Experiment, Goal, Grid, Limits, Origin, Setup};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    instances: Spanned<Vec<Spanned<Entry>>>,
    levels: Option<Spanned<Words>>,
    algorithms: Option<Spanned<Words>>,
    preprocess: Option<Spanned<Words>>,
    when: Option<Spanned<Words>>,
    search: Option<Spanned<Words>>,
    seeds: Option<Spanned<Vec<u64>>>,
    goal: Option<Spanned<String>>,
    timeout: Option<Spanned<f64>>,
    memory: Option<Spanned<u64>>,
    max_failures: Option<Spanned<u64>>,
    #[serde(default)]
    merge_scopes: bool,
    repeats: Option<Spanned<u32>>,
    #[serde(default)]
    solvers: Vec<Spanned<OutsideSolver>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OutsideSolver {
    name: String,
    command: Vec<String>,
    #[serde(default)]
    files: Words,
}

/// A cause, and the bytes of the file that it is about.
type Fault = (Range<usize>, String);

impl Experiment {
    /// Reads an experiment file, and finds its instances.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let text = relsieve_instances::read_text(path)?;
        let file = absolute(path).map_err(Error::at(path))?;
        parse(&text, Origin::File(file)).map_err(|(span, cause)| {
            let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            Error::Line { path: path.to_owned(), line, cause }
        })
    }
}

fn parse(text: &str, origin: Origin) -> Result<Experiment, Fault> {
    /// Read first, since a later format may have keys that this one lacks.
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<Spanned<u32>>,
    }
    let fault = |e: toml::de::Error| (e.span().unwrap_or_default(), e.message().trim().to_owned());
    let Versioned { format } = toml::from_str(text).map_err(fault)?;
    read(&format, |&format| check_format(format))?;
    let file: File = toml::from_str(text).map_err(fault)?;

    let seeds = read(&file.seeds, |seeds| {
        let mut seeds = seeds.clone();
        seeds.sort_unstable();
        seeds.dedup();
        filled(seeds)
    })?;
    let repeats = read(&file.repeats, |&repeats| Experiment::check_repeats(repeats))?;
    let mut experiment = Experiment {
        members: Vec::new(),
        setups: file.setups(origin.folder())?,
        seeds: seeds.unwrap_or(vec![0]),
        repeats: repeats.unwrap_or(Experiment::REPEATS),
        origin,
    };
    for entry in file.instances.get_ref() {
        let members = entry.get_ref().0.members(experiment.origin.folder(), file.merge_scopes);
        experiment.members.extend(members.map_err(|cause| (entry.span(), cause))?);
    }
    if experiment.members.is_empty() {
        return Err((file.instances.span(), "the experiment has no instance".into()));
    }
    Ok(experiment)
}

/// Converts the value of a key, if it is there, and blames its line for an error.
fn read<T, U, E: Display>(
    value: &Option<Spanned<T>>,
    convert: impl FnOnce(&T) -> Result<U, E>,
) -> Result<Option<U>, Fault> {
    let convert = |v: &Spanned<T>| convert(v.get_ref()).map_err(|e| (v.span(), e.to_string()));
    value.as_ref().map(convert).transpose()
}

fn filled<T>(list: Vec<T>) -> Result<Vec<T>, String> {
    if list.is_empty() { Err("the list is empty, so nothing would run".into()) } else { Ok(list) }
}

impl File {
    fn setups(&self, folder: &Path) -> Result<Vec<Setup>, Fault> {
        let default = Grid::default();
        let levels = read(&self.levels, |words| {
            let levels = words.parse(Level::parse_list)?.concat();
            if self.solvers.is_empty() { filled(levels) } else { Ok(levels) }
        })?;
        let or_none = |word: &str| (word != "none").then(|| word.parse()).transpose();
        let timeout = read(&self.timeout, |&seconds| Limits::check_timeout(seconds))?;
        let memory = read(&self.memory, |&size| Limits::check_memory(size))?;
        let grid = Grid {
            levels: levels.unwrap_or(default.levels),
            algorithms: self.algorithms.iter().flat_map(|a| a.get_ref().0.clone()).collect(),
            preprocess: read(&self.preprocess, |words| filled(words.parse(or_none)?))?
                .unwrap_or(default.preprocess),
            whens: read(&self.when, |words| filled(words.parse(str::parse)?))?
                .unwrap_or(default.whens),
            searches: read(&self.search, |words| filled(words.parse(str::parse)?))?
                .unwrap_or(default.searches),
            goal: read(&self.goal, |goal| goal.parse())?.unwrap_or(default.goal),
            limits: Limits {
                timeout: timeout.unwrap_or(default.limits.timeout),
                memory: memory.unwrap_or(default.limits.memory),
                max_failures: read(&self.max_failures, |&most| Limits::check_failures(most))?,
            },
        };
        let algorithms = self.algorithms.as_ref().map(Spanned::span).unwrap_or_default();
        let mut setups = grid.setups().map_err(|cause| (algorithms, cause))?;
        for solver in &self.solvers {
            let setup = solver.get_ref().setup(&grid, &setups, folder);
            setups.push(setup.map_err(|cause| (solver.span(), cause))?);
        }
        Ok(setups)
    }
}

impl OutsideSolver {
    fn setup(&self, grid: &Grid, others: &[Setup], folder: &Path) -> Result<Setup, String> {
        if self.command.is_empty() {
            return Err("the command is empty: list the program and its arguments".into());
        }
        if grid.goal != Goal::First {
            return Err("an outside solver can only be asked for the first solution".into());
        }
        if self.name.parse::<Level>().is_ok() || others.iter().any(|s| s.level == self.name) {
            return Err("the name is that of a level or of another solver".into());
        }
        let command = Some(self.command.clone());
        let program = Some(fingerprint(&self.command, &self.files.0, folder)?);
        let limits = Limits { max_failures: None, ..grid.limits };
        Ok(Setup { command, program, ..Setup::new(&self.name, grid.goal, limits) })
    }
}

/// An entry of `instances`: a table, or a string that stands for its `files`.
struct Entry(Source);

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = TextOr::<Source>("a path or a table", PhantomData);
        Ok(Self(deserializer.deserialize_any(visitor)?.unwrap_or_else(Source::files)))
    }
}
