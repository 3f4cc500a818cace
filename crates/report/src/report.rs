use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use indexmap::IndexMap;
use relsieve_lab::{Archive, Outcome, Setup};

use crate::check::contradictions;
use crate::group::{By, Group};
use crate::label::{common_choices, find, labels};
use crate::number::{count, counted};
use crate::plots::plots;
use crate::render::Format;
use crate::summary::{Paired, Summaries};
use crate::table::{Table, printable};
use crate::tables::Topic;

/// How many contradictions or causes are spelled out.
const EXAMPLES: usize = 5;

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Runs contradict each other, so some solver is wrong. There is a sentence for each instance.
    #[error("runs contradict each other on {}:\n  {}", counted(.0.len(), "instance"), examples(.0))]
    Contradictions(Vec<String>),
    /// No column has the name that was given for the baseline.
    #[error("no column is called `{name}`; the baseline can be {}", .choices.join(", "))]
    Baseline {
        /// The name.
        name: String,
        /// The labels of the columns.
        choices: Vec<String>,
    },
    /// A file cannot be written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

fn examples(sentences: &[String]) -> String {
    let shown: Vec<_> = sentences.iter().take(EXAMPLES).map(|text| printable(text)).collect();
    shown.join("\n  ")
}

/// What a report shows.
#[derive(Clone, Debug)]
pub struct Options {
    /// Which instances are summed up together.
    pub by: By,
    /// The label or the level of the column that the others are compared with; else the first.
    pub baseline: Option<String>,
    /// The tables.
    pub topics: Vec<Topic>,
    /// Whether several groups that have the same columns are followed by their union.
    pub with_total: bool,
    /// Whether CSV and JSON have a line for each group and column, and not for each run.
    pub summary: bool,
    /// Whether text may use a terminal's bold type.
    pub styled: bool,
    /// The heading of the HTML page.
    pub title: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            by: By::default(),
            baseline: None,
            topics: Topic::ALL.into(),
            with_total: true,
            summary: false,
            styled: false,
            title: "Consistency levels compared".into(),
        }
    }
}

impl Options {
    /// Checks that the baseline is one of these setups, which can be done before they are run.
    pub fn check(&self, setups: &[&Setup]) -> Result<(), Error> {
        match self.baseline.clone().filter(|name| find(setups, name).is_none()) {
            Some(name) => Err(Error::Baseline { name, choices: labels(setups) }),
            None => Ok(()),
        }
    }
}

/// Records that agree with each other, grouped and summed up.
pub struct Report<'a> {
    pub(crate) archive: &'a Archive,
    pub(crate) options: Options,
    pub(crate) groups: Vec<Part<'a>>,
    pub(crate) total: Option<Part<'a>>,
}

/// A group and its figures.
pub(crate) struct Part<'a> {
    pub group: Group<'a>,
    pub summaries: Summaries,
    /// The bootstrap is the one costly figure, so it waits until a table asks for it.
    paired: OnceCell<Vec<Option<Paired>>>,
}

impl<'a> Part<'a> {
    fn new(group: Group<'a>) -> Self {
        Self { summaries: Summaries::of(&group), group, paired: OnceCell::new() }
    }

    /// Each column against the baseline, which itself has `None`.
    pub fn paired(&self) -> &[Option<Paired>] {
        let group = &self.group;
        let paired = |column| (column != group.baseline).then(|| Paired::of(group, column));
        self.paired.get_or_init(|| (0..group.setups.len()).map(paired).collect())
    }
}

impl<'a> Report<'a> {
    /// Checks the records against each other, and sums them up.
    pub fn new(archive: &'a Archive, options: Options) -> Result<Self, Error> {
        let contradictions = contradictions(archive);
        if !contradictions.is_empty() {
            return Err(Error::Contradictions(contradictions));
        }
        let baseline = options.baseline.as_deref();
        let groups = Group::split(archive, options.by, baseline);
        if groups.iter().all(|group| options.check(&group.setups).is_err()) {
            options.check(&Vec::from_iter(&archive.setups))?;
        }
        let alike = groups.len() > 1 && groups.iter().all(|g| g.setups == groups[0].setups);
        let total = (options.with_total && alike).then(|| Group::split(archive, By::All, baseline));
        let total = total.and_then(|mut groups| groups.pop()).map(Part::new);
        Ok(Self { archive, options, groups: groups.into_iter().map(Part::new).collect(), total })
    }

    /// Writes the report in every format, and each plot as SVG. Returns how many files that makes.
    pub fn save(&self, folder: &Path) -> Result<usize, Error> {
        let failed = |path: &Path| {
            let path = path.to_owned();
            move |cause| Error::Io { path, cause }
        };
        fs::create_dir_all(folder).map_err(failed(folder))?;
        let documents = [
            ("report.html", Format::Html, false),
            ("tables.md", Format::Markdown, false),
            ("tables.tex", Format::Latex, false),
            ("macros.tex", Format::Macros, false),
            ("summary.csv", Format::Csv, true),
            ("runs.csv", Format::Csv, false),
        ];
        for (name, format, summary) in documents {
            let (path, mut text) = (folder.join(name), Vec::new());
            self.render(format, summary, &mut text).map_err(failed(&path))?;
            fs::write(&path, text).map_err(failed(&path))?;
        }
        let plots = plots(self);
        for plot in &plots {
            let path = folder.join(format!("{}.svg", plot.name));
            fs::write(&path, plot.chart.svg()).map_err(failed(&path))?;
        }
        Ok(documents.len() + plots.len())
    }

    /// What a reader must know before trusting the figures.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.archive.notes.clone();
        let (builds, machines) = self.origins();
        for (origins, kind) in [(builds, "builds of relsieve"), (machines, "kinds of machine")] {
            if origins.len() > 1 {
                let each =
                    origins.iter().map(|(name, &n)| format!("{name} ({})", counted(n, "run")));
                let each = each.collect::<Vec<_>>().join("; ");
                notes.push(format!("The records mix {} {kind}: {each}.", origins.len()));
            }
        }
        if self.archive.setups.iter().any(|setup| setup.command.is_some()) {
            notes
                .push("Beside an outside solver, every time includes reading the instance.".into());
        }
        notes.extend(self.causes());
        notes.iter().map(|note| printable(note)).collect()
    }

    /// Why runs were refused or crashed: one example for each level and outcome.
    fn causes(&self) -> Vec<String> {
        let mut causes: IndexMap<_, (_, usize)> = IndexMap::new();
        for run in &self.archive.records {
            if let Some(detail) = &run.measures.detail {
                let crashed = run.measures.outcome == Outcome::Crash;
                let example = (&run.subject.instance, detail);
                causes.entry((&run.setup.level, crashed)).or_insert((example, 0)).1 += 1;
            }
        }
        let sentence = |((level, crashed), ((instance, detail), runs)): (_, (_, usize))| {
            let verb = if crashed { "crashed on" } else { "refused" };
            let others =
                if runs > 1 { format!(" (and {} more)", count(runs - 1)) } else { "".into() };
            format!("{level} {verb} {instance}{others}: {detail}")
        };
        causes.into_iter().map(sentence).collect()
    }

    /// How many runs each build, and each kind of machine, has made.
    fn origins(&self) -> (IndexMap<String, usize>, IndexMap<String, usize>) {
        let (mut builds, mut machines) = (IndexMap::new(), IndexMap::new());
        for runs in self.archive.records.chunk_by(|a, b| a.provenance == b.provenance) {
            let origin = &runs[0].provenance;
            *builds.entry(format!("{} build {}", origin.version, origin.build)).or_default() +=
                runs.len();
            *machines.entry(origin.machine.clone()).or_default() += runs.len();
        }
        (builds, machines)
    }

    /// The choices that all runs share, as a sentence.
    pub(crate) fn conditions(&self) -> String {
        let runs = [counted(self.archive.records.len(), "run")].into_iter();
        let choices: Vec<_> = runs.chain(common_choices(&self.setups(), &[])).collect();
        format!("{}.", choices.join(", "))
    }

    /// The program and the machine, as a sentence.
    pub(crate) fn origin(&self) -> String {
        let (builds, machines) = self.origins();
        let [builds, machines] =
            [builds, machines].map(|o| Vec::from_iter(o.into_keys()).join("; "));
        format!("relsieve {builds}, on {machines}.")
    }

    pub(crate) fn setups(&self) -> Vec<&'a Setup> {
        self.archive.setups.iter().collect()
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        self.groups.iter().chain(&self.total)
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> {
        self.options.topics.iter().filter_map(|topic| topic.table(self))
    }
}
