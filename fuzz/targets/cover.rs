//! Any text is an error, or a problem that has a model and reads back.
#![no_main]

use relsieve_cover::Problem;

libfuzzer_sys::fuzz_target!(|text: &str| {
    relsieve_cover::looks_like_dlx(text);
    let Ok(problem) = text.parse::<Problem>() else { return };
    let copy: Problem = problem.to_string().parse().unwrap();
    assert_eq!(copy.model().constraints(), problem.model().constraints());
});
