//! The paper's table, macros, plots and files.

use std::collections::HashSet;
use std::fs;

use relsieve_lab::Archive;
use relsieve_report::{Format, Measure, Options, Report, Selection, Topic};
use serde_json::json;

use super::{archive, race, root, run, summary, written, written_with};

/// Two families. `wrstar:3` wins the first on time, and loses an instance of the second.
fn two_families() -> Archive {
    let levels = ["gac", "r1:2", "wrstar:3"];
    let mut runs = race(levels, &[[4.0, 8.0, 1.0]; 2], json!({ "family": "aim, small" }));
    runs.extend(race(levels, &[[1.0, 2.0, 10.0], [1.0, 2.0, 0.5]], json!({ "family": "ssa" })));
    for run in runs.iter_mut().filter(|run| run["level"] == "wrstar:3") {
        (run["decisions"], run["failures"]) = (json!(3), json!(0));
    }
    archive(&runs)
}

fn saved(archive: &Archive) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Report::new(archive, Options::default()).unwrap().save(folder.path()).unwrap();
    folder
}

fn read(folder: &tempfile::TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn the_table_of_a_paper_has_families_as_rows_and_the_literatures_names() {
    let table = read(&saved(&two_families()), "levels-table.tex");
    for line in [
        r"& \multicolumn{3}{c}{Solved} & \multicolumn{3}{c}{Nodes} \\",
        r"family & instances & GAC & R(1,2)C & wR(*,3)C & GAC & R(1,2)C & wR(*,3)C \\",
        r"aim, small & 2 & 2 & 2 & 2 & 9 & 9 & \textbf{3} \\",
        r"ssa & 2 & \textbf{2} & \textbf{2} & 1 & 9 & 9 & $\geq$3 \\",
        r"aim, small & 2 & 0 & 0 & \textbf{2} & 4.00 s & 8.00 s & \textbf{1.00 s} \\",
        r"ssa & 2 & 0 & 0 & \textbf{1} & \textbf{1.00 s} & 2.00 s & $\geq$2.24 s \\",
    ] {
        assert!(table.contains(line), "{line}\n{table}");
    }
}

#[test]
fn columns_families_and_measures_can_be_chosen_and_ordered() {
    let mut archive = two_families();
    let selection = |columns: &str, families: &str| Selection {
        columns: vec![columns.into()],
        families: vec![families.into()],
    };
    let error = selection("gac,sac", "ssa").apply(&mut two_families()).unwrap_err();
    assert!(error.to_string().contains("`sac`; the choices are gac; r1:2"), "{error}");
    selection("wR(*,3)C, gac", "ssa,aim, small").apply(&mut archive).unwrap();
    let (topics, measures) = (vec![Topic::Paper], vec![Measure::Failures]);
    let text = written_with(
        &archive,
        Format::Markdown,
        Options { topics, measures, ..Options::default() },
    );
    let rows: Vec<_> = text.lines().filter(|line| line.starts_with("| ")).collect();
    assert_eq!(rows[0], "| family | instances | wrstar:3 | gac |");
    assert_eq!(rows[1..3], ["| ssa | 2 | ≥0 | 4 |", "| aim, small | 2 | **0** | 4 |"]);
    assert_eq!((rows.len(), &summary(&archive)[1]["baseline"]), (4, &json!("wrstar:3")));
}

#[test]
fn a_macro_means_the_same_whatever_the_order_of_the_families() {
    let names = ["C++", "C#", "C", "a b", "A-B", "数独", "九宮", "all instances"];
    let solved_macros = |order: &[usize]| -> HashSet<String> {
        let family = |&n: &usize| race(["gac"], &vec![[1.0]; n + 1], json!({ "family": names[n] }));
        let runs: Vec<_> = order.iter().flat_map(family).collect();
        let macros = written(&archive(&runs), Format::Macros, false);
        macros.lines().filter(|line| line.contains("/gac/solved")).map(String::from).collect()
    };
    let macros = solved_macros(&[0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(macros, solved_macros(&[7, 6, 5, 4, 3, 2, 1, 0]));
    let keys: HashSet<_> = macros.iter().map(|line| line.split('/').nth(1).unwrap()).collect();
    assert_eq!(keys.len(), names.len() + 1);
    assert!(["c-plus-plus", "c-sharp", "c"].iter().all(|key| keys.contains(key)), "{keys:?}");
    assert!(!keys.contains("a-b"), "a key that two names share must stand for neither");
}

/// Each polygon and number of an SVG image, as its place and its look apart from its colour.
fn symbols(svg: &str) -> Vec<((i32, i32), String)> {
    let polygon = |line: &str| {
        let points = line.strip_prefix("<polygon")?.split("points=\"").nth(1)?.split('"').next()?;
        let corner = |text: &str| {
            text.split_once(',').map(|(x, y)| [x, y].map(|n| n.parse::<i32>().unwrap()))
        };
        let corners: Vec<_> = points.split_whitespace().filter_map(corner).collect();
        let centre =
            [0, 1].map(|axis| corners.iter().map(|c| c[axis]).sum::<i32>() / corners.len() as i32);
        let shape: Vec<_> =
            corners.iter().map(|c| (c[0] - corners[0][0], c[1] - corners[0][1])).collect();
        Some((centre.into(), format!("{shape:?} {}", line.contains("#FFFFFF"))))
    };
    svg.lines().filter_map(polygon).collect()
}

#[test]
fn levels_that_tie_are_all_seen_and_no_two_share_a_symbol() {
    let runs: Vec<_> =
        (1..=22).map(|m| run("a", &format!("r1:{m}"), "sat", 1.0, root(9, "x"))).collect();
    let svg = read(&saved(&archive(&runs)), "pruning-f.svg");
    // Twenty polygons in the plot and again in the legend; the last two levels have numbers.
    let symbols = symbols(&svg);
    assert_eq!(symbols.len(), 40);
    assert_eq!(symbols[..20].iter().map(|(_, look)| look).collect::<HashSet<_>>().len(), 20);
    for (index, ((x, y), _)) in symbols.iter().enumerate() {
        assert!(symbols[..index].iter().all(|((u, v), _)| (x - u).abs().max((y - v).abs()) >= 27));
    }
    let texts: Vec<_> = svg.lines().filter(|line| !line.starts_with('<')).collect();
    assert_eq!(texts.iter().filter(|text| ["21", "22"].contains(text)).count(), 4);
    let ticks: Vec<_> = texts.iter().filter(|text| text.ends_with('%')).collect();
    assert_eq!((*ticks[0], *ticks[ticks.len() - 1]), ("0%", "10%"));
    assert_eq!(texts[..2], ["Values removed at the root, and their cost", "f"]);
}

#[test]
fn a_report_replaces_its_own_files_and_no_others() {
    let (archive, folder) = (two_families(), saved(&archive(&race(["gac"], &[[1.0]], json!({})))));
    let report = Report::new(&archive, Options::default()).unwrap();
    report.save(folder.path()).unwrap();
    assert!(read(&folder, "macros.tex").contains("ssa"));
    fs::write(folder.path().join("macros.tex"), "mine").unwrap();
    assert!(report.save(folder.path()).unwrap_err().to_string().contains("macros.tex"));
    assert_eq!(read(&folder, "macros.tex"), "mine");
}

#[test]
fn names_stay_text() {
    let name = "=1+1 <b>&\\input{x}|*\u{1b}[2J";
    let runs = [("a", "gac"), ("a", name), (name, "gac"), (name, name)];
    let archive =
        archive(&runs.map(|(i, level)| run(i, level, "sat", 1.0, json!({ "family": name }))));
    let html = written(&archive, Format::Html, false);
    assert!(html.contains("<svg") && html.contains("&lt;b&gt;&amp;") && !html.contains("<b>"));
    assert!(!written(&archive, Format::Latex, false).contains("\\input{"));
    assert!(written(&archive, Format::Markdown, false).contains(r"\<b\>\&\\input{x}\|\*"));
    for summary in [false, true] {
        let csv = written(&archive, Format::Csv, summary);
        assert!(csv.contains("'=1+1") && !csv.contains(",=") && !csv.contains("\n="));
    }
    for format in [Format::Text, Format::Markdown, Format::Html, Format::Latex] {
        assert!(!written(&archive, format, false).contains('\u{1b}'));
    }
}

#[test]
fn a_column_with_all_its_records_is_not_marked_over_a_better_one_that_lacks_some() {
    let mut runs = race(["gac", "sac"], &[[1.0, 1.0], [10.0, 1.0], [10.0, 1.0]], json!({}));
    runs.pop();
    let text = written(&archive(&runs), Format::Markdown, false);
    assert!(text.contains("| f | 3 | 1 | (2) |"), "{text}");
}
