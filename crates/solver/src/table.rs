#![allow(missing_docs, dead_code, reason = "the engine is not wired in yet")]
pub struct Family {
    pub name: &'static str,
    pub takes_m: bool,
    pub algorithms: &'static [Algorithm],
    pub implies: fn(usize) -> Vec<(&'static Family, usize)>,
}
pub struct Algorithm {
    pub name: &'static str,
    pub max_m: Option<usize>,
}
const fn row(name: &'static str, takes_m: bool) -> Family {
    Family {
        name,
        takes_m,
        algorithms: &[Algorithm { name: "default", max_m: None }],
        implies: |_| vec![],
    }
}
pub static GAC: Family = row("gac", false);
pub static AUTO: Family = row("auto", false);
pub static FAMILIES: &[&Family] =
    &[&GAC, &AUTO, &row("fc", false), &row("r1", true), &row("rstar", true)];
pub fn catalogue() -> Vec<&'static Family> {
    FAMILIES.to_vec()
}
