//! A column's time must not depend on its place in a batch: `cargo bench --bench order`.
//!
//! In a word grid two constraints share at most one cell, so `gac`, `r1:2` and `rstar:2` search
//! one tree with the same propagators, and differ only by the look for combinations. This runs them
//! in both orders, alone and beside a costly level, and fails if the order moves a ratio of times.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use serde_json::Value;

const TOLERANCE: f64 = 0.03;
const EQUAL: [&str; 2] = ["r1:2", "rstar:2"];
const ORDERS: [&str; 4] = [
    "gac,r1:2,rstar:2",
    "rstar:2,r1:2,gac",
    "rstar:4,gac,r1:2,rstar:2",
    "rstar:2,r1:2,gac,rstar:4",
];
const GRIDS: &str =
    "{ generate = 'words', count = 16, parameters = { rows = 4, columns = 5, words = 800 } }";

fn relsieve(folder: &Path, arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relsieve"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The summary of each column against `gac`.
fn summary(levels: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let experiment = format!("instances = [{GRIDS}]\nlevels = '{levels}'\nsearch = 'lex'");
    fs::write(folder.path().join("e.toml"), experiment).unwrap();
    relsieve(folder.path(), "run e.toml --out runs");
    let rows = relsieve(folder.path(), "report runs --baseline gac --summary --json");
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

fn main() -> ExitCode {
    let mut ratios = EQUAL.map(|_| Vec::new());
    for levels in ORDERS {
        print!("{levels:26}");
        let rows = summary(levels);
        for (level, ratios) in EQUAL.iter().zip(&mut ratios) {
            let row = rows.iter().find(|row| row["level"] == *level).unwrap();
            let ratio = 1.0 / row["typical_speed_up"].as_f64().unwrap();
            print!("  {level} {ratio:.3} of gac ({})", row["verdict"].as_str().unwrap());
            ratios.push(ratio);
        }
        println!();
    }
    let shifts =
        ratios.iter().flat_map(|r| r.iter().flat_map(move |a| r.iter().map(move |b| a / b - 1.0)));
    let shift = shifts.fold(0.0, f64::max);
    println!("The order moves a ratio by at most {:.1}%.", 100.0 * shift);
    ExitCode::from(u8::from(shift > TOLERANCE))
}
