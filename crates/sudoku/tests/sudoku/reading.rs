//! Each form of a puzzle gives the same puzzle, and a bad one gives its line and cause.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use relsieve_sudoku::{Digits, Puzzle, Reader, Shape, looks_like_sudoku};

use crate::INKALA;

/// Each puzzle in line form, and each error as its message.
fn read(text: &str) -> Vec<String> {
    let entries = Reader::new(text.as_bytes());
    entries.map(|entry| entry.map_or_else(|e| e.to_string(), |e| e.puzzle.to_string())).collect()
}

/// The rows of a puzzle in line form, with this text for a blank and between cells.
fn rows(line: &str, blank: &str, between: &str) -> Vec<String> {
    let cells: Vec<_> = line.chars().map(|c| c.to_string().replace('.', blank)).collect();
    cells.chunks(line.len().isqrt()).map(|row| row.join(between)).collect()
}

/// A ruled grid without its outer bars, or any space at the ends of its lines.
fn unframed(grid: &str) -> String {
    grid.lines().map(|line| line[2..line.len() - 1].trim_end().to_owned() + "\n").collect()
}

/// A valid grid with about half of its cells blank.
fn patterned(side: usize) -> Puzzle {
    let shape = Shape::with_side(side).unwrap();
    Puzzle::blank(shape).with_cells(|cell| {
        let (row, column) = (cell / side, cell % side);
        let digit = (row * shape.box_width() + row / shape.box_height() + column) % side + 1;
        if cell % 7 < 4 { Digits::only(digit as u8) } else { shape.all_digits() }
    })
}

#[test]
fn line_form_is_found_among_what_surrounds_it() {
    let solution = "123456789".repeat(9);
    for text in [
        INKALA.replace('.', "0"),
        INKALA.replace('.', "X"),
        INKALA.replace('.', "-"),
        format!("\u{feff}# a comment\r\n\r\n// another\r\n{INKALA}\r\n"),
        format!("Hard ones, 2012\n2012-06-28\n{INKALA}"),
        format!("0000183b305c {INKALA}  10.7"),
        format!("{INKALA}:1:{solution}"),
        format!("{INKALA} # by Arto Inkala"),
        format!("quizzes,solutions\n\"{}\",\"{solution}\"\n,\n", INKALA.replace('.', "0")),
        format!("id;solution;puzzle\n7;{solution};{INKALA}"),
        format!(
            "<?xml version='1.0'?>\n<opensudoku><!-- <game/> -->\n<game data='{INKALA}'/></opensudoku>"
        ),
        rows(INKALA, ".", "").join(" "),
        rows(INKALA, "0", ",").join(","),
        rows(INKALA, "", ",").join(","),
        format!("board = [[{}]]", rows(INKALA, "0", ", ").join("], [")),
        format!("A100\n{INKALA}"),
    ] {
        assert_eq!(read(&text), [INKALA], "{text}");
        assert!(looks_like_sudoku(&text));
    }
}

#[test]
fn grids_are_read_however_they_are_laid_out() {
    let bare = rows(INKALA, ".", "");
    let trimmed: Vec<_> =
        rows(INKALA, "", ",").iter().map(|r| r.replace("8,,,,,,,,", "8,,,")).collect();
    for text in [
        bare.join("\n"),
        bare.join("\r"),
        bare.join("\n\n"),
        format!("#Aauthor\n[Puzzle]\n{}", bare.join("\r\n")),
        format!("Grid 01\n{}", rows(INKALA, "0", "").join("\n")),
        bare.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n\n"),
        bare.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n---!---!---\n"),
        INKALA.parse::<Puzzle>().unwrap().grid(),
        INKALA.parse::<Puzzle>().unwrap().grid().replace('|', "│").replace('-', "─"),
        rows(INKALA, "_", " ").join("\n"),
        rows(INKALA, "-", " ").join("\n"),
        rows(INKALA, "", ",").join("\n"),
        rows(INKALA, "", "\t").join("\n"),
        rows(INKALA, "", ";").join(";;\n") + ";;\n;;;;;;;;;;\n",
        format!("[[{}]]", rows(INKALA, "0", ", ").join("],\n [")),
        rows(INKALA, "", ",").join("\n").replace('7', "7.0"),
        trimmed.join("\n"),
        format!("No. 12\n{}", bare.join("\n")),
        rows(INKALA, "0", ".000000e+00,").join("\n"),
        rows(INKALA, "NA", ",").join("\n"),
        format!("28.06.2012\n{}", bare.join("\n")),
        rows(INKALA, "-", "")
            .chunks(3)
            .map(|band| band.join("\n"))
            .collect::<Vec<_>>()
            .join("\n---------\n"),
        INKALA.parse::<Puzzle>().unwrap().grid().replace('.', " "),
        unframed(&INKALA.parse::<Puzzle>().unwrap().grid().replace('.', " ")),
        format!("|{}|", rows(INKALA, " ", " | ").join(" |\n| ")).replacen('|', "| ", 1),
        format!(",,,,,,,,,\n,{}", rows(INKALA, "", ",").join("\n,")),
        format!("[Puzzle]\n{}\n[State]\n{}", bare.join("\n"), bare.join("\n").replace('.', "1")),
        rows(INKALA, "1259", " ").join("\n").replacen("1259", "u9", 1),
        format!("[[{}]]", rows(INKALA, "0", " ").join("]\n [")),
    ] {
        assert_eq!(read(&text), [INKALA], "{text}");
        assert_eq!(read(&format!("{text}\n\n{text}")), [INKALA; 2], "{text}");
    }
}

#[test]
fn labels_are_no_part_of_a_grid() {
    let open_end = INKALA.replace("68", "6.").replacen('8', ".", 1);
    for line in [INKALA, &open_end] {
        for (blank, between) in [("", ","), ("0", ";"), (".", " "), (" ", " | ")] {
            for labels in ["0 1 2 3 4 5 6 7 8", "1 2 3 4 5 6 7 8 9", "A B C D E F G H I"] {
                let (header, rows) = (labels.replace(' ', between), rows(line, blank, between));
                let labelled =
                    labels.split(' ').zip(&rows).map(|(l, r)| format!("{l}{between}{r}"));
                let labelled = Vec::from_iter(labelled).join("\n");
                let both = format!("{between}{header}\n{labelled}");
                if blank != " " {
                    assert_eq!(read(&both.replacen('\n', "\n\n", 1)), [line]);
                }
                for text in [format!("{header}\n{}", rows.join("\n")), labelled, both] {
                    let framed: String = text.lines().map(|row| format!("| {row} |\n")).collect();
                    let text = if blank == " " { framed } else { text };
                    assert_eq!(read(&format!("{text}\n\n{text}")), [line; 2], "{text}");
                }
            }
        }
    }
    let numbered = (1..).zip(rows(INKALA, "0", ",")).map(|(label, row)| format!("\n{label},{row}"));
    assert_eq!(read(&numbered.fold(",1,2,3,4,6,6,7,8,9".to_owned(), |a, b| a + &b)), [INKALA]);
    let counting = format!("123456789{}", ".".repeat(72));
    assert_eq!(read(&rows(&counting, "0", ",").join("\n")), [counting]);
}

#[test]
fn json_holds_puzzles_in_any_nesting() {
    let arrays = format!("[[{}]]", rows(INKALA, "0", ",").join("],["));
    let strings = format!("{:?}", rows(INKALA, ".", ""));
    let flat = format!("[{}]", rows(INKALA, "null", ",").join(","));
    let broken_up = format!("{:?}", rows(INKALA, "0", "").join("\n"));
    let solution = format!("{:?}", "123456789".repeat(9));
    for puzzle in [format!("{INKALA:?}"), arrays, strings, flat, broken_up] {
        let id = "550e8400-e29b-41d4-a716-446655440000";
        let record = format!(r#"{{"id": "{id}", "solution": {solution}, "p": {puzzle}}}"#);
        for (text, count) in [
            (puzzle.clone(), 1),
            (format!("[{puzzle}, {puzzle}, {puzzle}]"), 3),
            (format!(r#"{{"level": 9, "all": [{record}, {record}]}}"#), 2),
            (format!("{record}\n{record}"), 2),
        ] {
            assert_eq!(read(&text), vec![INKALA; count], "{text}");
            assert_eq!(read(&text.replace(',', ",\n")), vec![INKALA; count], "{text}");
        }
    }
    let found = read(&format!("[\n{INKALA:?},\n{:?}\n]", &INKALA[..40]));
    assert!(found[1].starts_with("line 3: the line has 40 cells"), "{found:?}");
    assert!(read(&format!("{{\n\"a\": {INKALA:?},\n}}"))[0].starts_with("line 3: the JSON is not"));
}

#[test]
fn a_saved_game_of_opensudoku_gives_its_givens() {
    for (version, notes) in [(1, "1,2,|"), (2, "3||"), (4, "3|0|")] {
        let cell = |symbol| {
            if symbol == '.' { format!("5|{notes}1|") } else { format!("{symbol}|{notes}0|") }
        };
        let cells: String = INKALA.chars().map(cell).collect();
        let game = format!("<opensudoku><game data='version: {version}&#10;{cells}'/>");
        assert_eq!(read(&game), [INKALA, "line 1: the file is cut off"]);
    }
}

#[test]
fn a_row_of_empty_fields_is_a_row_of_blanks() {
    let line = format!(".........{}.........", &INKALA[9..72]);
    assert_eq!(read(&rows(&line, "", ",").join("\n")), [line]);
}

#[test]
fn every_size_survives_both_of_its_printed_forms() {
    for side in [4, 6, 8, 9, 10, 12, 15, 16, 20, 25] {
        let puzzle = patterned(side);
        let line = puzzle.to_string();
        for text in [line.clone(), puzzle.grid(), rows(&line, ".", "").join("\n")] {
            assert_eq!(text.parse(), Ok(puzzle.clone()), "{text}");
        }
        assert_eq!(read(&format!("{line}\n").repeat(16)), vec![line; 16]);
    }
}

#[test]
fn large_grids_keep_their_alphabet() {
    let puzzle = patterned(16);
    let spelled = |symbols: &[&str], blank: &str, between: &str| {
        let cell = |cell: &Digits| cell.single().map_or(blank, |d| symbols[usize::from(d) - 1]);
        let cells: Vec<_> = puzzle.cells().iter().map(cell).collect();
        cells.chunks(16).map(|row| row.join(between)).collect::<Vec<_>>()
    };
    for (symbols, blank) in
        [("123456789ABCDEFG", "."), ("123456789abcdefg", "0"), ("ABCDEFGHIJKLMNOP", "-")]
    {
        let symbols: Vec<_> = symbols.split_inclusive(|_| true).collect();
        let read: Puzzle = spelled(&symbols, blank, "").concat().parse().unwrap();
        assert_eq!(read.cells(), puzzle.cells());
        assert_eq!(read.to_string(), spelled(&symbols, ".", "").concat());
    }
    let numbers: Vec<_> = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16".split(' ').collect();
    for (blank, between) in [("-1", "\t"), ("0", " "), ("", ",")] {
        let text = format!("4\n1\n{}", spelled(&numbers, blank, between).join("\n"));
        assert_eq!(text.parse::<Puzzle>().unwrap().cells(), puzzle.cells(), "{text}");
    }
}

#[test]
fn pencil_marks_are_kept() {
    let mut puzzle: Puzzle = INKALA.parse().unwrap();
    puzzle.set(1, [1, 2, 6].into_iter().collect());
    assert!(puzzle.to_string().starts_with(".......8.12...6...123456789"));
    assert_eq!(puzzle.to_string().parse(), Ok(puzzle.clone()));
    assert_eq!(puzzle.grid().parse(), Ok(puzzle));
    for mut puzzle in [4, 6, 16].map(patterned) {
        puzzle.set(1, [1, 3].into_iter().collect());
        assert_eq!(puzzle.to_string().parse(), Ok(puzzle));
    }
}

#[test]
fn a_bad_puzzle_is_named_and_the_others_are_read() {
    let grid = rows(INKALA, ".", "").join("\n");
    let commas = rows(INKALA, "0", ",").join("\n");
    for (bad, message) in [
        (INKALA[1..].to_owned(), "line 3: the line has 80 cells, but a 9 x 9 puzzle has 81"),
        (format!("{INKALA}."), "line 3: the line has 82 cells"),
        ("4,00E+80;4,76E+80".to_owned(), "line 3: a spreadsheet has turned"),
        (grid.replacen("8..", "8ab", 1), "line 3: r1c2 holds \"a\""),
        (grid.replace(".9....4..", ".9.ab.4.."), "line 11: r9c4 holds \"a\""),
        (grid.replace('.', "?"), "line 3: r1c2 holds \"?\""),
        (format!("{}\n{grid}", &grid[..8]), "line 3: the grid has 10 rows"),
        ("12345".to_owned(), "line 3: the line has 5 cells"),
        (format!("{},{}", &INKALA[2..], "123456789".repeat(9)), "line 3: the line has 79 cells"),
        (INKALA.replace("36", "3z"), "line 3: r2c4 holds \"z\""),
        (INKALA.replace("36", "3é"), "line 3: 'é' is neither"),
        (grid[10..].to_owned(), "line 3: the grid has 8 rows, but 9 x 9 needs 9"),
        (format!("{grid}\n........."), "line 3: the grid has 10 rows"),
        (grid.replace("36.", "36"), "line 4: the row has 8 cells, but the others have 9"),
        (grid.replace("36", "3?"), "line 4: r2c4 holds \"?\""),
        (commas.replace("3,6", "3,12"), "line 4: r2c4 holds \"12\""),
        (commas.replace("3,6", "3,NaN"), "line 4: r2c4 holds \"NaN\""),
        (commas.replace("3,6", "3"), "line 4: the row has 8 cells"),
    ] {
        for good in [INKALA, &grid] {
            let found = read(&format!("{INKALA}\n\n{bad}\n\n{good}"));
            assert!(found.len() == 3 && found[1].starts_with(message), "{found:?}");
            assert_eq!([&found[0], &found[2]], [INKALA; 2]);
        }
    }
}

#[test]
fn other_texts_hold_no_puzzle() {
    for text in ["", "some words\n", "<?xml version='1.0'?><instance/>", "A B C\nA B\nC"] {
        assert!(read(text)[0].contains("there is no Sudoku here"), "{text}");
        assert!(!looks_like_sudoku(text));
    }
}

#[test]
fn any_damaged_text_yields_a_puzzle_or_an_error() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let samples =
        [patterned(16).grid(), patterned(4).to_string(), rows(INKALA, "", ",").join("\n")];
    for round in 0..3000 {
        let mut text = samples[round % samples.len()].clone().into_bytes();
        for _ in 0..random.random_range(1..8) {
            let place = random.random_range(0..text.len());
            text[place] = b"\n\n,,\t |-.019az\xc3\xa9"[random.random_range(0..16)];
        }
        assert!(Reader::new(&text[..]).count() > 0);
    }
}
