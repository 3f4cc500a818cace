//! A program that registers a level gets the whole command line. This test is such a program:
//! it runs itself, with a variable set that makes it `examples/triangles.rs`.

#[path = "../../../examples/triangles.rs"]
mod triangles;

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

const AS_EXAMPLE: &str = "RELSIEVE_TEST_AS_EXAMPLE";
/// Three 0/1 variables that differ in pairs: arc consistent, and with no solution.
const TRIANGLE: &str = r#"<instance format="XCSP3" type="CSP">
  <variables> <array id="x" size="[3]"> 0 1 </array> </variables>
  <constraints> <group> <intension> ne(%0,%1) </intension>
    <args> x[0] x[1] </args> <args> x[1] x[2] </args> <args> x[0] x[2] </args>
  </group> </constraints>
</instance>"#;

fn main() -> ExitCode {
    if std::env::var_os(AS_EXAMPLE).is_some() {
        return triangles::main();
    }
    let trial = |name, test: fn()| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let trials = vec![
        trial("the_manual_shows_the_example", the_manual_shows_the_example),
        trial("every_command_knows_the_level", every_command_knows_the_level),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn the_manual_shows_the_example() {
    let example = include_str!("../../../examples/triangles.rs");
    assert!(include_str!("../../../docs/extending.md").contains(example));
}

fn every_command_knows_the_level() {
    let folder = tempfile::tempdir().unwrap();
    let experiment = "instances = ['t.xml']\nlevels = ['gac', 'triangles']\nsearch = ['lex']";
    std::fs::write(folder.path().join("t.xml"), TRIANGLE).unwrap();
    std::fs::write(folder.path().join("t.toml"), experiment).unwrap();
    let run = |arguments: &str| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(arguments.split(' ')).env(AS_EXAMPLE, "1").current_dir(&folder);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let failures = |lines: String| {
        let runs = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        runs.map(|run| format!("{} {}", run["level"], run["failures"])).collect::<Vec<_>>()
    };
    // `gac` fails under each value of the first variable, and the level at the root.
    let expected = [r#""gac" 2"#, r#""triangles" 1"#];
    assert_eq!(failures(run("compare t.xml --levels gac,triangles --format json")), expected);
    run("run t.toml --out runs");
    assert_eq!(failures(run("report runs --format json")), expected);
    assert!(run("explain t.xml --level singleton:triangles").contains("c2(x[0], x[2])"));
    assert!(run("list").contains("every triangle of constraints"));
}
