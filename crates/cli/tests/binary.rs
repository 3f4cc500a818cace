//! Runs the binary.

use assert_cmd::Command;
use serde_json::Value;

/// The exit status, standard output and standard error.
pub fn run(arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relsieve"));
    let output = command.args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The lines of a run with `--json` that succeeds in silence.
pub fn objects(arguments: &str, input: &str) -> Vec<Value> {
    let (status, out, err) = run(&format!("{arguments} --json"), input);
    assert_eq!((status, &*err), (0, ""));
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn signal(process: u32, signal: i32) {
    // SAFETY: the call takes integers only.
    assert_eq!(unsafe { libc::kill(process as i32, signal) }, 0);
}
