//! Any text is an error, or a formula whose clauses can be merged.
#![no_main]

use relsieve_instances::{merge_scopes, read_cnf};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(model) = read_cnf("fuzz", text) else { return };
    let clauses = model.constraints().len();
    assert!(merge_scopes(model).unwrap().constraints().len() <= clauses);
});
