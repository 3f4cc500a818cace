//! A column's time must not depend on its place in a batch: `cargo bench --bench order`.
//!
//! In a word grid two constraints share at most one cell, so `gac`, `r1:2` and `rstar:2` search
//! one tree with the same propagators. This runs them in both orders, alone and with a costly level
//! among them, and fails if a level's time moves with the order, or differs from `gac`'s.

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
    let mut is_fair = true;
    for levels in ORDERS {
        print!("{levels:26}");
        let rows = summary(levels);
        for level in EQUAL {
            let row = rows.iter().find(|row| row["level"] == level).unwrap();
            let difference = 1.0 / row["typical_speed_up"].as_f64().unwrap() - 1.0;
            print!("  {level} {:+.1}% ({})", 100.0 * difference, row["verdict"].as_str().unwrap());
            is_fair &= difference.abs() <= TOLERANCE && row["verdict"] == "same";
        }
        println!();
    }
    ExitCode::from(u8::from(!is_fair))
}
