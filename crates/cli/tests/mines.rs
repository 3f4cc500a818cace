use serde_json::{Value, json};

use crate::binary::{Ran, json_lines, run_words, said};

fn mines(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    run_words(["mines"].into_iter().chain(arguments.split(' ')), input)
}

fn records(arguments: &str, input: &str) -> Vec<Value> {
    json_lines(&said(&format!("mines {arguments} --json"), input, 0))
}

/// No clue decides a cell alone, but the 1-2-1 puts the mines over the ones. That leaves none for
/// the top row, which only the count shows.
const ONE_TWO_ONE: &str = "3x3x2\nHHH\nHHH\n121\n";

#[test]
fn analyze_reports_each_level_and_the_probabilities() {
    let [found] = &records("analyze - --levels R(1,2)C,gac", ONE_TWO_ONE)[..] else { panic!() };
    let mines = json!([[0, 1], [2, 1]]);
    let levels = json!({
        "gac": {"safe": [], "mines": []},
        "r1:2": {"safe": [[1, 1]], "mines": mines},
        "exact": {"safe": [[0, 0], [1, 0], [2, 0], [1, 1]], "mines": mines},
    });
    assert_eq!(found["levels"], levels);
    assert_eq!(
        found["probabilities"],
        json!([[0.0, 0.0, 0.0], [1.0, 0.0, 1.0], [null, null, null]])
    );
}

#[test]
fn each_cell_bears_the_letter_of_its_weakest_level() {
    let folder = tempfile::tempdir().unwrap();
    let svg = folder.path().join("board.svg");
    let arguments = format!("analyze - --levels rstar:2,gac --svg {}", svg.display());
    let (status, out, _) = mines(&arguments, ONE_TWO_ONE);
    assert_eq!(status, 0);
    assert!(out.contains("0 |  c  c  c\n1 | *b  b *b\n2 |  1  2  1\n"), "{out}");
    assert!(out.lines().any(|line| line.starts_with("b  rstar:2") && line.ends_with("3 of 6")));
    assert!(!out.contains('\x1b'));
    let svg = std::fs::read_to_string(svg).unwrap();
    // Three cells of the board and two of the key.
    assert_eq!(svg.matches(">b</text>").count(), 5);
    assert!(svg.contains("rstar:2: 1 safe, 2 mined") && svg.ends_with("</svg>\n"));
}

#[test]
fn an_image_replaces_an_earlier_one_but_never_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let [board, image] =
        ["p.mine", "p.svg"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&board, ONE_TWO_ONE).unwrap();
    let draw =
        |level, to: &str| mines(&format!("analyze {board} --levels {level} --svg {to}"), "").0;
    assert_eq!([draw("gac", &image), draw("r1:2", &image), draw("gac", &board)], [0, 0, 1]);
    assert_eq!(std::fs::read_to_string(&board).unwrap(), ONE_TWO_ONE);
}

#[test]
fn play_that_runs_out_of_time_reports_its_first_games() {
    let cut = &records("play --board beginner --games 9999999999 --timeout 0.2 -j 3", "")[0];
    assert_eq!(cut["complete"], false);
    if cut["games"] != 0 {
        let whole = &records(&format!("play --board beginner --games {}", cut["games"]), "")[0];
        assert_eq!([&cut["wins"], &cut["guesses"]], [&whole["wins"], &whole["guesses"]]);
    }
    assert!(mines("play --timeout 1e-9", "").1.contains("after the first 0 games"));
}

#[test]
fn a_wrong_flag_matters_only_when_it_is_trusted() {
    let flagged = ONE_TWO_ONE.replace("HHH\n121", "HFH\n121");
    assert_eq!(records("analyze -", &flagged), records("analyze -", ONE_TWO_ONE));
    let (status, out, errors) = mines("analyze - --trust-flags", flagged);
    assert_eq!((status, out.as_str()), (1, ""));
    assert!(errors.contains("the 2 at (1,2)") && errors.contains("given the flags"), "{errors}");
}

#[test]
fn a_plain_grid_has_probabilities_once_its_mines_are_given() {
    let grid = "???\n???\n121\n";
    let (status, out, errors) = mines("analyze - --json", grid);
    assert!(status == 0 && out.contains(r#""probabilities":null"#) && errors.contains("--mines"));
    assert_eq!(records("analyze - --mines 2", grid), records("analyze -", ONE_TWO_ONE));
}

#[test]
fn a_layout_needs_a_click() {
    let layout = [3, 1, 0, 1, 2, 0];
    let (status, _, errors) = mines("analyze -", layout);
    assert!(status == 1 && errors.contains("--click"));
    assert!(mines("analyze - --click 0,0 --json", layout).1.contains("[[null,null,1.0]]"));
}

#[test]
fn play_gives_the_same_scores_for_any_number_of_jobs() {
    let [one, three] = [1, 3].map(|jobs| {
        let arguments = format!("play --board 9x9x14 --games 60 --level gac,exact --jobs {jobs}");
        let mut scores = records(&arguments, "");
        scores.iter_mut().for_each(|score| score["seconds"] = Value::Null);
        scores
    });
    assert_eq!(one, three);
    assert_eq!([&one[0]["level"], &one[1]["level"]], ["gac", "exact"]);
    assert_eq!([&one[1]["games"], &one[1]["needless_guesses"]], [60, 0]);
}

#[test]
fn play_wins_every_game_that_the_first_click_ends() {
    let (status, out, _) = mines("play --board 4x4x15 --games 20", "");
    assert!(status == 0 && out.contains("100.00%"), "{out}");
}

#[test]
fn play_refuses_boards_that_cannot_be_dealt() {
    assert_eq!(mines("play --board 9x9", "").0, 2);
    assert_eq!(mines("play --games 0", "").0, 2);
    let (status, _, errors) = mines("play --board 4x4x10 --start opening", "");
    assert!(status == 1 && errors.contains("10 mines do not fit in the 7 cells"), "{errors}");
}

#[test]
fn a_level_that_runs_out_of_time_is_left_out() {
    let arguments = "analyze instances/mines/expert.mine --levels rstar:3 --timeout 1e-9";
    let found = records(arguments, "");
    assert_eq!(found.len(), 12);
    for analysis in found {
        assert_eq!(analysis["timed_out"], json!(["rstar:3"]));
        assert!(analysis["levels"]["rstar:3"].is_null() && analysis["probabilities"].is_array());
    }
}

#[test]
fn an_impossible_position_spares_the_others() {
    let positions = format!("3x1x1\n0H1\n\n{ONE_TWO_ONE}");
    let (status, out, errors) = mines("analyze - --json --jobs 2", positions);
    assert!(status == 1 && errors.contains("#1: the position is impossible"), "{errors}");
    let lines = json_lines(&out);
    assert!(lines[0]["error"].is_string());
    assert_eq!(lines[1..], records("analyze -", ONE_TWO_ONE));
}
