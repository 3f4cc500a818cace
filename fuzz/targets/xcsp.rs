//! Any text is an error, or a model that can be checked, written and read back.
#![no_main]

use relsieve_xcsp::ErrorKind;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(model) = relsieve_xcsp::read(text) else { return };
    let least = |var| model.domain(var).values().first().copied().unwrap_or(0);
    let values: Vec<_> = model.var_ids().map(least).collect();
    let _ = model.check(&values);

    let mut written = Vec::new();
    relsieve_xcsp::write(&model, &mut written).unwrap();
    match relsieve_xcsp::read(str::from_utf8(&written).unwrap()) {
        Ok(copy) => assert_eq!(copy.constraints().len(), model.constraints().len()),
        Err(error) => assert_eq!(error.kind, ErrorKind::TooLarge, "{error}"),
    }
});
