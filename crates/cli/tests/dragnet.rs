use std::path::Path;

use serde_json::{Value, json};

use crate::binary::{json_lines, run_words};

const EXAMPLE: [&str; 4] =
    ["--calls", "instances/dragnet/calls.csv", "--texts", "instances/dragnet/texts.csv"];
const QUESTION: [&str; 9] = [
    "--from",
    "Ada Quill",
    "Bram Oake",
    "--to",
    "Zoë Marsh",
    "--since",
    "3.3.2025",
    "--until",
    "2025-03-09",
];

/// The standard output and error of a run that ends with `code`.
fn dragnet(args: &[&[&str]], input: &str, code: i32) -> (String, String) {
    let (status, out, errors) = run_words(["dragnet"].into_iter().chain(args.concat()), input);
    assert_eq!(status, code, "{errors}");
    (out, errors)
}

#[test]
fn the_table_lists_the_chains_and_then_the_suspects() {
    let (out, err) = dragnet(&[&EXAMPLE, &QUESTION], "", 0);
    let expected = "Between  Chain
      2  Ada Quill -(2025-03-03)-> Ines Fable -(2025-03-04)-> Otto Vane -(2025-03-06)-> Zoë Marsh
      2  Ada Quill -(2025-03-03)-> Ines Fable -(2025-03-05)-> Мира Сова -(2025-03-09)-> Zoë Marsh
      2  Ada Quill -(2025-03-05)-> Ines Fable -(2025-03-05)-> Мира Сова -(2025-03-09)-> Zoë Marsh
      4  Ada Quill -(2025-03-03)-> Ines Fable -(2025-03-04)-> Otto Vane -(2025-03-05)-> Pia Lantern -(2025-03-06)-> Ravi Moss -(2025-03-07)-> Zoë Marsh
Suspects: Ada Quill
";
    assert_eq!((out.as_str(), err.as_str()), (expected, ""));
    let (out, _) = dragnet(&[&EXAMPLE, &QUESTION[..5], &["--suspects-only"]], "", 0);
    assert_eq!(out, "Suspects: Ada Quill; Bram Oake\n");
}

#[test]
fn a_list_says_that_it_is_cut_off_only_if_it_is() {
    for (limit, chains, is_cut_off) in [("0", 0, true), ("3", 3, true), ("4", 4, false)] {
        let (out, err) = dragnet(&[&EXAMPLE, &QUESTION, &["--json", "--limit", limit]], "", 0);
        assert_eq!((json_lines(&out).len(), err.contains("cut off")), (chains, is_cut_off));
        assert!(err.ends_with("Suspects: Ada Quill\n"), "{err}");
    }
}

#[test]
fn an_unknown_name_is_reported_and_is_no_error() {
    let (out, err) =
        dragnet(&[&EXAMPLE, &["--from", "Ada Quil", "Cleo Tarn", "--suspects-only"]], "", 0);
    assert_eq!(out, "Suspects: Cleo Tarn\n");
    assert!(err.contains("\"Ada Quil\" is in no row; the nearest name is \"Ada Quill\""), "{err}");
    let (out, _) = dragnet(&[&EXAMPLE, &["--from", "Ada Quill", "--to", "Nobody"]], "", 0);
    assert_eq!(out, "No chain.\nSuspects: none\n");
}

#[test]
fn bad_logs_and_bad_dates_are_told_apart() {
    let ask = ["--calls", "-", "--from", "a", "--since"];
    let (_, err) = dragnet(&[&ask, &["1.1.2025"]], "a,b,1.1.2025\nb,c,soon", 1);
    assert!(err.contains("line 2: \"soon\" is not a date"), "{err}");
    assert!(dragnet(&[&ask, &["01/02/2025"]], "", 2).1.contains("ambiguous"));
    assert!(dragnet(&[&ask, &["2.1.2025", "--until", "1.1.2025"]], "", 2).1.contains("is after"));
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "x\"]; \\N &lt; --> \u{1b}[2J";
    let run = |flags: &[&str]| {
        dragnet(&[&["--texts", "-", "--from", "a"], flags], &format!("a\t{name}"), 0).0
    };
    assert_eq!(json_lines(&run(&["--json"])), [json!({ "people": ["a", name] })]);
    assert!(!run(&[]).contains('\u{1b}'));
    let node = r#"n1 [label="x\"]; \\N &amp;lt; --> \\u{1b}[2J"];"#;
    assert!(run(&["--format", "dot"]).ends_with(&format!("{node}\n  n0 -> n1;\n}}\n")));
    assert_eq!(relsieve_xcsp::read(&run(&["--xcsp3", "0"])).unwrap().variables().len(), 2);
}

#[test]
fn the_published_answers_to_the_course_exercise() {
    let Some(folder) = relsieve_testkit::corpus("dragnet") else { return };
    let [calls, texts] = ["calls.csv", "texts.csv"].map(|name| folder.join(name));
    let path = |path| Path::to_str(path).unwrap();
    let question = [
        "--json",
        "--from",
        "Soltau Kristine",
        "Eder Eva",
        "Michael Jill",
        "--to",
        "Quandt Katarina",
    ];
    let summary = |out: &str| -> Vec<String> {
        let words = |list: &Value, word: fn(&str) -> &str| {
            let items = list.as_array().into_iter().flatten();
            items.map(|item| word(item.as_str().unwrap()).to_owned()).collect::<Vec<_>>()
        };
        let surnames =
            |chain: &Value| words(&chain["people"], |name| name.split(' ').next().unwrap());
        let days =
            |chain: &Value| words(&chain["dates"], |date| date.trim_start_matches("2017-02-"));
        json_lines(out)
            .iter()
            .map(|chain| [surnames(chain), days(chain)].concat().join(" "))
            .collect()
    };

    let logs = ["--calls", path(&calls), "--texts", path(&texts)];
    let window = ["--since", "12.2.2017", "--until", "23.2.2017"];
    let (out, err) = dragnet(&[&logs, &window, &question], "", 0);
    let expected = [
        "Eder Egerer Scheunemann Quandt 12 13 16",
        "Eder Egerer Welling Lass Quandt 12 17 20 21",
        "Eder Egerer Scheunemann Goerke Klingler Leibold Edel Quandt 12 13 13 14 19 21 23",
    ];
    assert_eq!(summary(&out), expected);
    assert!(err.ends_with("Suspects: Eder Eva\n") && err.contains("2017-02-31"), "{err}");

    let all = std::fs::read_to_string(&calls).unwrap();
    let first_fifty: String = all.split_inclusive('\n').take(51).collect();
    let (out, _) = dragnet(&[&["--calls", "-", "--max-between", "5"], &question], &first_fifty, 0);
    let expected = [
        "Eder Egerer Scheunemann Quandt",
        "Michael Walz Egerer Scheunemann Quandt",
        "Michael Walz Kretzer Scheunemann Quandt",
        "Eder Egerer Walz Kretzer Scheunemann Quandt",
    ];
    assert_eq!(summary(&out), expected);
}

#[test]
fn flags_name_the_columns_and_times_are_shown() {
    let log = "Ear,Mouth,When\nBo,Ada,3.3.2025 9:00\nCy,Bo,4.3.2025";
    let ask = ["--texts", "-", "--from", "Ada", "--to", "Cy", "--since", "3.3.2025", "--json"];
    assert!(dragnet(&[&ask], log, 1).1.contains("--sender-column"));
    let columns = ["--sender-column", "Mouth", "--receiver-column", "Ear"];
    let chain = &json_lines(&dragnet(&[&ask, &columns], log, 0).0)[0];
    assert_eq!(
        [&chain["dates"][0], &chain["times"]],
        [&json!("2025-03-03"), &json!(["09:00", null])]
    );
    assert!(dragnet(&[&ask, &columns, &["--date-column", "Wen"]], log, 1).1.contains("\"wen\""));
}

#[test]
fn an_empty_log_is_named() {
    let (_, err) = dragnet(&[&EXAMPLE[..2], &["--texts", "-"], &QUESTION], "", 0);
    assert!(err.contains("-: the log is empty"), "{err}");
}
