use std::io::Write;
use std::path::PathBuf;

/// The path of `part` in the folder that `RELSIEVE_CORPUS` names.
///
/// When the variable is unset, says on standard error that the test is skipped.
///
/// # Panics
/// If the variable is set but `part` is not there, so that a wrong path skips nothing.
pub fn corpus(part: &str) -> Option<PathBuf> {
    let Some(root) = std::env::var_os("RELSIEVE_CORPUS") else {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        // The test harness would swallow `eprintln!`.
        writeln!(std::io::stderr(), "SKIPPED {test}: RELSIEVE_CORPUS is not set").ok();
        return None;
    };
    let path = PathBuf::from(root).join(part);
    assert!(path.exists(), "RELSIEVE_CORPUS is set, but {} does not exist", path.display());
    Some(path)
}
