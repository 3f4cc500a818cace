//! An entry of an experiment's `instances`, and the instances that it stands for.

use std::path::{Path, PathBuf};

use relsieve_instances::{Instance, Options, Spec};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::words::Words;
use crate::plan::MAX_RUNS;
use crate::{Member, spell};

type Parameters = Map<String, Value>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Source {
    files: Words,
    generate: Option<String>,
    parameters: Parameters,
    count: Option<u64>,
    family: Option<String>,
    model: Words,
    givens: Words,
    input_format: Option<String>,
    trust_flags: bool,
    click: Option<String>,
    dot: Option<String>,
    merge_scopes: Option<bool>,
}

impl Source {
    pub fn files(pattern: String) -> Self {
        Self { files: Words(vec![pattern]), ..Self::default() }
    }

    /// The instances, with paths taken from `folder`. `merge_scopes` is the experiment's choice.
    pub fn members(&self, folder: &Path, merge_scopes: bool) -> Result<Vec<Member>, String> {
        let mut members = Vec::new();
        let encodings = [("model", &self.model), ("givens", &self.givens)].into_iter();
        let encodings = encodings.filter(|(_, words)| !words.0.is_empty());
        for encoding in product(&encodings.map(|(k, words)| (k.into(), json!(words.0))).collect())?
        {
            let options = self.options(&encoding, self.merge_scopes.unwrap_or(merge_scopes))?;
            let is_swept = self.count.is_some() || !self.parameters.is_empty();
            let found = match (&self.generate, &self.files.0[..]) {
                (Some(generator), []) => self.generated(generator, options, folder)?,
                (None, [_, ..]) if !is_swept => self.listed(&options, folder)?,
                _ => return Err("give `files`, or `generate` with `count` and `parameters`".into()),
            };
            // Means over several models of one puzzle would say nothing, so each has its family.
            let merging = self.merge_scopes.filter(|&own| own != merge_scopes);
            let merging = merging.map_or("", |own| if own { " merged" } else { " unmerged" });
            let suffix = spell(encoding.iter()) + merging;
            members.extend(found.into_iter().map(|mut member| {
                member.instance.name += &suffix;
                member.instance.family += &suffix;
                member
            }));
        }
        Ok(members)
    }

    fn options(&self, encoding: &Parameters, merge_scopes: bool) -> Result<Options, String> {
        fn parse<T: std::str::FromStr<Err: ToString>>(
            word: Option<&str>,
        ) -> Result<Option<T>, String> {
            word.map(str::parse).transpose().map_err(|error: T::Err| error.to_string())
        }
        let chosen = |key| encoding.get(key).and_then(Value::as_str);
        let format = serde_json::from_value(json!(self.input_format));
        Ok(Options {
            input_format: format.map_err(|error| error.to_string())?,
            model: parse(chosen("model"))?.unwrap_or_default(),
            givens: parse(chosen("givens"))?.unwrap_or_default(),
            trust_flags: self.trust_flags,
            click: parse(self.click.as_deref())?,
            dot: parse(self.dot.as_deref())?,
            merge_scopes,
        })
    }

    fn listed(&self, options: &Options, folder: &Path) -> Result<Vec<Member>, String> {
        let mut members = Vec::new();
        for pattern in &self.files.0 {
            for path in matches(pattern, folder)? {
                let listing =
                    relsieve_instances::list(&path, options).map_err(|e| e.to_string())?;
                members.extend(listing.instances.into_iter().map(|instance| {
                    let mut member = match &self.family {
                        Some(family) => Member::of_family(instance, family),
                        None => Member::listed(instance),
                    };
                    // Names must not depend on where the experiment's folder lies.
                    let name = &mut member.instance.name;
                    if let Ok(relative) = Path::new(name).strip_prefix(folder) {
                        *name = relative.to_string_lossy().into_owned();
                    }
                    member
                }));
            }
        }
        Ok(members)
    }

    fn generated(
        &self,
        name: &str,
        options: Options,
        folder: &Path,
    ) -> Result<Vec<Member>, String> {
        let mut parameters = self.parameters.clone();
        if let Some(count) = self.count {
            if parameters.contains_key("seed") || !(1..=MAX_RUNS as u64).contains(&count) {
                return Err(format!("give either a `count` from 1 to {MAX_RUNS}, or `seed`"));
            }
            parameters.insert("seed".into(), (0..count).collect());
        }
        for key in ["word_list", "word-list"] {
            if let Some(Value::String(path)) = parameters.get_mut(key) {
                *path = folder.join(&path).to_string_lossy().into_owned();
            }
        }
        let seeds = match parameters.shift_remove("seed").unwrap_or(json!(0)) {
            Value::Array(seeds) => seeds,
            seed => vec![seed],
        };
        let seeds: Option<Vec<u64>> = seeds.iter().map(Value::as_u64).collect();
        let seeds = seeds.ok_or("a seed is a whole number, 0 or more")?;
        let settings = product(&parameters)?;
        if settings.len().saturating_mul(seeds.len()) > MAX_RUNS {
            return Err(format!("the sweep has more than {MAX_RUNS} instances"));
        }

        let mut members = Vec::new();
        for setting in settings {
            let is_swept = |key: &String| parameters[key].as_array().is_some_and(|a| a.len() > 1);
            let (swept, fixed): (Parameters, Parameters) =
                setting.clone().into_iter().partition(|(key, _)| is_swept(key));
            let family = self.family.clone().unwrap_or(name.to_owned() + &spell(fixed.iter()));
            let spec = Spec::from_parameters(name, setting).map_err(|error| error.to_string())?;
            members.extend(seeds.iter().map(|&seed| {
                let mut instance = Instance::generated(Spec { seed, ..spec.clone() });
                instance.options = options;
                Member { parameters: swept.clone(), ..Member::of_family(instance, &family) }
            }));
        }
        Ok(members)
    }
}

/// Every way to pick one value from each list.
fn product(parameters: &Parameters) -> Result<Vec<Parameters>, String> {
    let mut settings = vec![Parameters::new()];
    for (key, value) in parameters {
        let choices = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if !(1..=100_000).contains(&(settings.len() * choices.len())) {
            return Err(format!("with `{key}`, the sweep has no setting or more than 100000"));
        }
        let extend = |setting: &Parameters, choice: &Value| {
            setting.clone().into_iter().chain([(key.clone(), choice.clone())]).collect()
        };
        settings =
            settings.iter().flat_map(|s| choices.iter().map(move |c| extend(s, c))).collect();
    }
    Ok(settings)
}

/// The paths that a pattern matches, in order. A path that exists is never read as a pattern.
fn matches(pattern: &str, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let literal: PathBuf = folder.join(pattern).components().collect();
    if literal.exists() {
        return Ok(vec![literal]);
    }
    let full = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let paths = glob::glob_with(&full.to_string_lossy(), options)
        .map_err(|error| format!("`{pattern}` is not a pattern: {}", error.msg))?;
    let paths: Vec<_> = paths.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    if paths.is_empty() {
        return Err(format!("no file matches `{pattern}` in {}", folder.display()));
    }
    Ok(paths)
}
