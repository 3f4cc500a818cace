//! Experiment files, and the plans made from them.

use std::fs;
use std::path::Path;

use relsieve_lab::{Error, Experiment, Goal, Plan, Shard};

const PUZZLES: &str = "12343412........\n12343421........\n";

fn plan(text: &str) -> Result<Plan, Error> {
    let folder = tempfile::Builder::new().prefix("odd [folder]*").tempdir().unwrap();
    fs::create_dir(folder.path().join("sets")).unwrap();
    fs::write(folder.path().join("sets/small.txt"), PUZZLES).unwrap();
    fs::write(folder.path().join("e.toml"), text).unwrap();
    Plan::new(Experiment::load(&folder.path().join("e.toml"))?)
}

#[test]
fn a_file_of_format_1_gives_its_runs() {
    let plan = plan(include_str!("format-1.toml")).unwrap();
    let names: Vec<_> = plan.subjects.iter().map(|s| (&*s.instance, &*s.family)).collect();
    assert_eq!(names[0], ("sets/small.txt#1", "small"));
    assert_eq!(
        names[5],
        ("sets/small.txt#2 model=cover givens=constraints", "mini model=cover givens=constraints")
    );
    assert_eq!(names[6].1, "random arity=3");
    assert_eq!(plan.subjects[8].parameters["tightness"], 0.6);
    // gac has neither algorithm, r1:2 one and rstar:2 both; then the outside solver.
    let columns = (1 + 1 + 2) * 2 * 2 + 1;
    assert_eq!(plan.runs.len(), (2 + 4 + 4) * columns * 2);
    assert_eq!(plan.worst_case(&plan.runs), plan.runs.len() as f64 * 1.5);
}

#[test]
fn identity_is_content_setup_and_limits() {
    let id = |rest: &str| plan(&format!("levels = 'gac'\n{rest}")).unwrap().runs[0].id.clone();
    let usual = id("instances = ['sets/small.txt']");
    assert_eq!(usual, id("instances = [{ files = 'sets', family = 'other' }]\ntimeout = 60"));
    assert_eq!(usual, id("instances = ['sets']\nrepeats = 0"));
    for change in [
        "max_failures = 9",
        "merge_scopes = true",
        "timeout = 61",
        "memory = 99",
        "seeds = [1]",
        "search = 'lex'",
        "goal = 'all'",
    ] {
        assert_ne!(usual, id(&format!("instances = ['sets']\n{change}")), "{change}");
    }
    assert_ne!(usual, id("instances = [{ files = 'sets', model = 'cover' }]"));
}

#[test]
fn what_is_listed_twice_runs_once() {
    let text = "instances = ['sets', './sets/*.txt']\nlevels = 'gac,ac'\nseeds = [1, 1]";
    let plan = plan(&format!("\u{feff}{text}\nsearch = ['lex', 'fast']\ngoal = 'root'")).unwrap();
    assert_eq!(plan.runs.len(), 2);
    assert_eq!(plan.experiment.setups[0].goal, Goal::Root);
}

#[test]
fn errors_have_their_line() {
    let cases = [
        ("timeot = 3", 2, "unknown field `timeot`"),
        ("\nlevels = ['gak']", 3, "gak"),
        ("levels = []", 2, "empty"),
        ("algorithms = ['quick']", 2, "quick"),
        ("timeout = -1", 2, "above 0"),
        ("timeout = nan", 2, "above 0"),
        ("max_failures = 0", 2, "at least 1"),
        ("repeats = 2", 2, "from 3"),
        ("[[solvers]]\nname = 'x'\ncommand = ['ace']\nfiles = 'lost.so'", 2, "lost.so"),
        ("format = 99\nfuture = true", 2, "later relsieve"),
        ("[[solvers]]\nname = 'x'\ncommand = 'ace file'", 4, "sequence"),
        ("goal = 'root'\n[[solvers]]\nname = 'x'\ncommand = ['ace']", 3, "first solution"),
    ];
    let entries = [
        ("'nothing/*.xml'", "no file matches"),
        ("{ file = 'sets' }", "unknown field `file`"),
        ("{ files = 'sets', count = 3 }", "give `files`"),
        ("{ generate = 'random', parameters = { arty = 3 } }", "arty"),
        ("{ generate = 'random', count = 99999999999 }", "count"),
    ];
    let cases =
        cases.map(|(rest, line, cause)| (format!("instances = ['sets']\n{rest}"), line, cause));
    let entries =
        entries.map(|(entry, cause)| (format!("instances = [\n'sets',\n{entry}]"), 3, cause));
    for (text, expected_line, expected_cause) in cases.into_iter().chain(entries) {
        let Err(Error::Line { path, line, cause }) = plan(&text) else { panic!("{text}") };
        assert!(path.ends_with(Path::new("e.toml")));
        assert!(line == expected_line && cause.contains(expected_cause), "{text}\n{line}: {cause}");
    }
}

#[test]
fn shards_are_a_partition_when_counted_from_0_or_1() {
    let plan = plan("instances = ['sets']").unwrap();
    for numbers in [0..3, 1..4] {
        let shards: Vec<Shard> = numbers.map(|n| format!("{n}/3").parse().unwrap()).collect();
        assert!(plan.runs.iter().all(|run| shards.iter().filter(|s| s.holds(run)).count() == 1));
        for runs in plan.runs.chunk_by(|a, b| a.instance == b.instance) {
            assert!(shards.iter().any(|shard| runs.iter().all(|run| shard.holds(run))));
        }
    }
    assert!(["4/3", "0/0", "2", "-1/3"].iter().all(|text| text.parse::<Shard>().is_err()));
}

#[test]
fn collections_of_one_name_are_different_families() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a/x/hard.txt", "b/x/hard.txt", "b/x/hard.sdm", "b/easy.txt"];
    for file in files.map(|file| folder.path().join(file)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, PUZZLES).unwrap();
    }
    let text = format!("instances = [{{ files = {files:?}, model = 'cover' }}]");
    fs::write(folder.path().join("e.toml"), text).unwrap();
    let plan = Plan::new(Experiment::load(&folder.path().join("e.toml")).unwrap()).unwrap();
    let families: Vec<_> =
        plan.subjects.iter().step_by(2).map(|s| s.family.replace('\\', "/")).collect();
    assert_eq!(
        families,
        ["a/x/hard.txt", "b/x/hard.txt", "hard.sdm", "easy"].map(|f| f.to_owned() + " model=cover")
    );
}
