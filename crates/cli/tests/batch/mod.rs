//! `compare`, `run` and `report`.

mod compare;
mod current;
mod isolation;
mod outside;
mod resume;
mod slurm;

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const THREE_TABLES: &str = include_str!("../../../../instances/three-tables.xml");

/// No level of the default list refutes this chain within years.
const ENDLESS: &str = r#"{ generate = "dubois", parameters = { degree = 60 } }"#;

/// A scratch folder, in which the binary runs.
struct Bench(tempfile::TempDir);

impl Bench {
    /// A folder with the three-table example as `three.xml`, and `experiment` as `e.toml`.
    fn new(experiment: &str) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("three.xml", THREE_TABLES);
        bench.write("e.toml", experiment);
        bench
    }

    /// An experiment whose one column is a shell script.
    fn outside(limits: &str, script: &str) -> Self {
        let bench = Self::new(&format!(
            "instances = ['*.xml*']\nlevels = []\n{limits}\n\
             [[solvers]]\nname = 'script'\ncommand = ['sh', 'solver.sh', '{{instance}}', '{{seed}}', 'log']"
        ));
        bench.write("solver.sh", script);
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relsieve"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Writes a shell script that can be started.
    #[cfg(unix)]
    fn write_script(&self, name: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Standard output and standard error of a command that must end with this status.
    fn expect(&self, code: i32, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{arguments}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    /// Runs `e.toml` into `out`, and returns the closing message.
    fn run(&self) -> String {
        self.expect(0, "run e.toml --out out").1
    }

    fn json(&self, arguments: &str) -> Vec<Value> {
        let (stdout, _) = self.expect(0, &format!("{arguments} --format json"));
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The first record of `e.toml`, once it has run.
    fn only_run(&self) -> Value {
        self.run();
        self.json("report out").remove(0)
    }

    /// The files of records in `out`.
    fn journals(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path("out")).into_iter().flatten();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|end| end == "jsonl")).collect()
    }

    /// The number of whole lines in those files.
    fn saved(&self) -> usize {
        let lines = |path| fs::read(path).unwrap().iter().filter(|&&byte| byte == b'\n').count();
        self.journals().iter().map(lines).sum()
    }
}

/// One field of each row.
fn column(rows: &[Value], field: &str) -> Value {
    rows.iter().map(|row| row[field].clone()).collect()
}

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(30), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
