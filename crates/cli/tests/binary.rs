//! Runs the binary.

use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_relsieve");

/// The exit status, standard output and standard error.
pub type Ran = (i32, String, String);

fn finish(command: &mut Command) -> Ran {
    // Only a run that hangs gets near this.
    let output = command.timeout(Duration::from_secs(120)).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().expect("it was not killed"), text(output.stdout), text(output.stderr))
}

/// Runs with arguments that may hold spaces.
pub fn run_words<'w>(words: impl IntoIterator<Item = &'w str>, input: impl AsRef<[u8]>) -> Ran {
    finish(Command::new(BINARY).args(words).write_stdin(input.as_ref()))
}

pub fn run(arguments: &str, input: &str) -> Ran {
    run_words(arguments.split(' '), input)
}

/// Runs with that much address space, where the system can limit it.
pub fn run_in_a_gigabyte(arguments: &str) -> Ran {
    if !cfg!(target_os = "linux") {
        return run(arguments, "");
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 1048576 && exec "$0" "$@""#, BINARY]).args(arguments.split(' '));
    // Each thread reserves address space, so their number must not follow the machine.
    finish(shell.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "2"))
}

/// The standard output of a run that succeeds, or the standard error of one that ends with `code`.
pub fn said(arguments: &str, input: &str, code: i32) -> String {
    let (status, out, errors) = run(arguments, input);
    assert_eq!(status, code, "{errors}");
    if code == 0 { out } else { errors }
}

pub fn json_lines(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The rows of a folder's `expected.tsv`.
pub fn expected(folder: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// The lines of a run with `--json` that succeeds in silence.
pub fn objects(arguments: &str, input: &str) -> Vec<Value> {
    let (status, out, err) = run(&format!("{arguments} --json"), input);
    assert_eq!((status, &*err), (0, ""));
    json_lines(&out)
}

pub fn signal(process: u32, signal: i32) {
    // SAFETY: the call takes integers only.
    assert_eq!(unsafe { libc::kill(process as i32, signal) }, 0);
}
