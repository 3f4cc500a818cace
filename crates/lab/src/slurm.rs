//! A batch as a Slurm job array, one shard a task.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::encode::json;
use crate::{Batch, Error, Origin, Shard, Store, digest};

/// Unless told otherwise, a shard holds runs that take this many seconds at worst,
const SHARD_SECONDS: f64 = 3600.0;
/// but most runs end far below their limit, so there are never more shards than this.
const MOST_SHARDS: usize = 64;

/// The job array that would finish a batch.
#[derive(Debug)]
pub struct JobArray<'a> {
    batch: &'a Batch<'a>,
    store: &'a Store,
    /// The same for every call on the same runs and folder, so that `squeue` finds earlier ones.
    name: String,
    /// How many shards the plan is dealt into.
    pub shards: usize,
    /// For each shard that lacks records, the seconds that its missing runs take at worst.
    pub unfinished: BTreeMap<usize, f64>,
    /// The script that each task runs.
    pub script: String,
}

/// What [`JobArray::submit`] did.
#[derive(Debug)]
pub struct Submission {
    /// Unfinished shards that Slurm had queued or running already.
    pub waiting: usize,
    /// Shards that were submitted now.
    pub submitted: usize,
    /// What `sbatch` answered.
    pub answer: String,
}

impl<'a> JobArray<'a> {
    /// Deals the batch of an experiment file into shards, and finds those that lack records.
    pub fn new(batch: &'a Batch<'a>, shards: Option<NonZeroUsize>) -> Result<Self, Error> {
        let plan = batch.plan;
        let (Origin::File(file), Some(store)) = (&plan.experiment.origin, batch.store) else {
            return Err(Error::Refused("Slurm needs an experiment file and a folder".into()));
        };
        let packed =
            ((plan.worst_case(&plan.runs) / SHARD_SECONDS).ceil() as usize).min(MOST_SHARDS);
        let shards = shards.map_or(packed, NonZeroUsize::get).min(plan.heats).max(1);
        let mut unfinished = BTreeMap::new();
        for run in batch.pending()? {
            *unfinished.entry(Shard::number_of(run, shards)).or_default() += plan.worst_case([run]);
        }

        let folder = absolute(store.folder()).map_err(Error::at(store.folder()))?;
        let folder: PathBuf = folder.components().collect();
        let mut identity = format!("{} {shards}", folder.display());
        plan.runs.iter().for_each(|run| identity.push_str(&run.id));
        let name = format!("relsieve-{}", &digest(identity.as_bytes())[..12]);

        let program = env::current_exe().map_err(Error::at("relsieve"))?;
        let (program, file, folder) = (quote(&program)?, quote(file)?, quote(&folder)?);
        let jobs = batch.jobs.map_or("\"${SLURM_CPUS_PER_TASK:-1}\"".into(), |n| n.to_string());
        let redo: String =
            batch.redo.iter().map(|redo| format!(" --redo {}", redo.name())).collect();
        let script = format!(
            "#!/bin/sh\n\
             exec {program} run {file} --out {folder} \\\n  \
             --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" --jobs {jobs}{redo}\n"
        );
        Ok(Self { batch, store, name, shards, unfinished, script })
    }

    /// Submits the unfinished shards that Slurm does not hold already. `options` go to `sbatch`
    /// after ours, and so override them.
    pub fn submit(&self, options: &[OsString]) -> Result<Submission, Error> {
        let Some(_turn) = self.store.try_lock(&self.name)? else {
            return Err(Error::Refused("another call is submitting these runs".into()));
        };
        self.store.save_manifest(self.batch.plan.manifest(self.store.folder()))?;
        let mut clusters = self.earlier_clusters()?;
        clusters.insert(chosen_clusters(options));
        let mut held = BTreeSet::new();
        for cluster in clusters.iter().filter(|_| !self.unfinished.is_empty()) {
            held.extend(self.held_shards(cluster)?);
        }
        let missing: Vec<_> = self.unfinished.keys().filter(|n| !held.contains(n)).collect();
        let waiting = self.unfinished.len() - missing.len();
        let mut answer = String::new();
        if !missing.is_empty() {
            self.store.replace(&self.file("clusters")?, &json(&clusters))?;
            let script = self.file("sh")?;
            self.store.replace(&script, self.script.as_bytes())?;
            let script = absolute(&script).map_err(Error::at(&script))?;
            let folder = script.parent().unwrap_or(&script).to_string_lossy().replace('%', "%%");
            let tasks: Vec<_> = missing.iter().map(|number| number.to_string()).collect();
            answer = output_of(
                Command::new("sbatch")
                    .arg(format!("--array={}", tasks.join(",")))
                    .arg(format!("--job-name={}", self.name))
                    .arg(format!("--output={folder}/slurm-%A_%a.log"))
                    .args(options)
                    .arg(&script),
            )?;
        }
        Ok(Submission { waiting, submitted: missing.len(), answer })
    }

    fn file(&self, extension: &str) -> Result<PathBuf, Error> {
        self.store.path(&format!("{}.{extension}", self.name))
    }

    /// Where earlier calls sent shards, which this call's options need not say again.
    fn earlier_clusters(&self) -> Result<BTreeSet<Option<String>>, Error> {
        let text = fs::read(self.file("clusters")?).unwrap_or_default();
        Ok(serde_json::from_slice(&text).unwrap_or_default())
    }

    /// The shards that are queued or running on these clusters, or else on the local one. They are
    /// known by their script, since users may give the job a name of their own.
    fn held_shards(&self, clusters: &Option<String>) -> Result<Vec<usize>, Error> {
        let mut squeue = Command::new("squeue");
        squeue.args(["--me", "--all", "--noheader", "--array", "--format=%K %o"]);
        squeue.args(clusters.iter().map(|clusters| format!("--clusters={clusters}")));
        // These variables choose which jobs are listed, and how.
        squeue.env_remove("SLURM_CLUSTERS");
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
                squeue.env_remove(name);
            }
        }
        let tasks = output_of(&mut squeue)?;
        let ours = tasks.lines().filter(|task| task.contains(&self.name));
        Ok(ours.filter_map(|task| task.split_whitespace().next()?.parse().ok()).collect())
    }
}

/// The clusters that `sbatch` chooses among, given these options and the environment.
fn chosen_clusters(options: &[OsString]) -> Option<String> {
    let mut chosen = env::var("SBATCH_CLUSTERS").or_else(|_| env::var("SLURM_CLUSTERS")).ok();
    let mut options = options.iter().map(|option| option.to_string_lossy());
    while let Some(option) = options.next() {
        let (name, attached) = match option.strip_prefix("-M") {
            Some(rest) => ("-M", Some(rest).filter(|rest| !rest.is_empty())),
            None => option.split_once('=').map_or((&*option, None), |(n, value)| (n, Some(value))),
        };
        if ["-M", "--cluster", "--clusters"].contains(&name) {
            chosen = attached.map(String::from).or_else(|| options.next().map(String::from));
        }
    }
    chosen.filter(|clusters| !clusters.is_empty())
}

fn quote(path: &Path) -> Result<String, Error> {
    let quoted = path.to_str().and_then(|text| shlex::try_quote(text).ok());
    let unusable = || Error::Refused(format!("{} is not valid UTF-8", path.display()));
    quoted.map(String::from).ok_or_else(unusable)
}

fn output_of(command: &mut Command) -> Result<String, Error> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output();
    let output =
        output.map_err(|e| Error::Refused(format!("cannot run Slurm's {program}: {e}")))?;
    if !output.status.success() {
        return Err(Error::Refused(format!("{program} failed with {}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
