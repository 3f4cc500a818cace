//! Listing, generating and exporting.

mod clauses;
mod exporting;
mod generating;
mod listing;
mod merging;
mod mutations;
mod saving;

use relsieve_instances::{Export, Instance, Options, list_bytes};
use relsieve_model::Model;

/// Three Boolean variables of which exactly one is 1.
const XCSP: &str = r#"<instance format="XCSP3" type="CSP">
  <variables> <array id="x" size="[3]"> 0 1 </array> </variables>
  <constraints>
    <extension> <list> x[] </list> <supports> (1,0,0)(0,1,0)(0,0,1) </supports> </extension>
  </constraints>
</instance>"#;
const SUDOKU: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const MINES: &str = "3x2x1\n1FH\n11H\n";
const CNF: &str = "c made up\np cnf 3 2\n1 -2 0\n2 3 0\n";
const DLX: &str = "| made up\nA B | X\nA X:1\nB X:1\nB X:2\nA B\n";

fn only(bytes: impl AsRef<[u8]>) -> Instance {
    let mut instances = list_bytes("input", bytes.as_ref(), &Options::default()).unwrap();
    assert_eq!(instances.len(), 1);
    instances.remove(0)
}

fn text_of(export: &Export) -> String {
    let mut bytes = Vec::new();
    export.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn instance_of(model: &Model) -> Instance {
    let mut bytes = Vec::new();
    relsieve_xcsp::write(model, &mut bytes).unwrap();
    only(bytes)
}
