use relsieve_minesweeper::{Cell, Dot, ReadOptions, looks_like_position, read};

fn text_of(bytes: &[u8], options: ReadOptions) -> String {
    match read(bytes, &options) {
        Ok(positions) => positions.iter().map(ToString::to_string).collect(),
        Err(error) => error.to_string(),
    }
}

fn plain(text: &str) -> String {
    text_of(text.as_bytes(), ReadOptions::default())
}

const CLEAN: &str = "4x3x2\n01HH\n01HH\n012H\n";

#[test]
fn files_as_people_save_them_give_the_clean_position() {
    for text in [
        "\u{feff}4x3x2\r\n01HH\r\n01HH\r\n012H",
        "4x3x2\r01HH\r01HH\r012H\r",
        "My game\n\n 4 X 3 x 2 \n01hh\n\n01mF\n012M\n\nSaved by a program\n0000\n",
        "3/1/25\n4x3x2\n|01HH|\n|01HH|\n|012H|\n+----+\n",
        "4x3/2\n0 1 H H\n0 1 H H\n0 1 2 H\n",
        "4x3x2;;;\n0;1;H;H\n;;;\n\"0\";\"1\";\"H\";\"H\"\n0\t1\t2\tH\n",
        "4x3x2\n01..\n01..\n012.\n",
        "4x3x2\n.1??\n.1??\n.12?\n",
    ] {
        assert_eq!(plain(text), CLEAN, "{text:?}");
        assert!(looks_like_position(text.as_bytes()), "{text:?}");
    }
    let utf16 =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(text_of(&utf16, ReadOptions::default()), CLEAN);
    assert_eq!(plain(&CLEAN.repeat(2)), CLEAN.repeat(2));
}

#[test]
fn flags_count_only_when_they_are_trusted() {
    let trusting = ReadOptions { trust_flags: true, ..ReadOptions::default() };
    assert_eq!(text_of(b"4x1x3\nFMmh", trusting), "4x1x3\nFFHH\n");
    assert_eq!(plain("4x1x3\nFMmh"), "4x1x3\nHHHH\n");
}

#[test]
fn a_plain_grid_has_no_mine_count_unless_one_is_given() {
    let grid = "The position\n01##\n01##\n012#\n";
    assert_eq!(plain(grid), "01HH\n01HH\n012H\n");
    assert_eq!(
        text_of(grid.as_bytes(), ReadOptions { mines: Some(2), ..Default::default() }),
        CLEAN
    );
    assert_eq!(plain("Title\n=======\n01##\n01##\n\n012#\n"), plain(grid));
    assert_eq!(plain("Title,,,,\n,,,,\n0,1,#,#,\n0,1,#,#,\n0,1,2,#,\n,,,,\n"), plain(grid));
    assert_eq!(plain("1x2x1\n11211\n"), "1H2H1\n11211\n");
}

#[test]
fn an_ambiguous_dot_is_settled_by_the_option_alone() {
    let with = |dot| text_of(b"0.1H\n", ReadOptions { dot, ..ReadOptions::default() });
    assert!(with(None).starts_with("line 1: '.' could be") && with(None).contains("--dot"));
    assert_eq!([with(Some(Dot::Zero)), with(Some(Dot::Hidden))], ["001H\n", "0H1H\n"]);
}

#[test]
fn bad_text_gets_its_line_and_cause() {
    for (text, message) in [
        ("", "no position"),
        ("3x2x1\n1HH\n", "line 1: the header says 2 rows, but 1 follow"),
        ("3x2x1\n1HH\n\n1H\n", "line 4: the row has 2 cells, not 3"),
        ("3x1x1\n19H\n", "line 2: '9' is not a cell"),
        ("1HZH\n1HHH\n", "line 1: 'Z' is not a cell"),
        ("H1  1H\n", "line 1: a cell is blank"),
        ("NaN,1,H,H\n0,1,H,H\n", "line 1: 'N' is not a cell"),
        ("____\n1111\nHHHH\n", "line 1: '_' is not a cell"),
        ("HHHH\n1111\nUUUU\n", "line 3: 'U' is not a cell"),
        ("H\tH\n1\t1\n\t\n", "line 3: a cell is blank"),
        (",1,H\nH,1,\n", "line 1: a cell is blank"),
        (" 1H\nH1\n", "line 1: a cell is blank"),
        ("3 3 2\n0 1 H\n1 2 H\nH H H\n", "line 1: these numbers could be"),
        ("9 2 10\nHHHHHHHHH\nHHHHHHHHH\n", "line 1: these numbers could be"),
        ("0,1,2,3\n0,1,H,H\n", "line 1: these numbers could be"),
        ("4x2x2\nHHHHH\n11211\n", "line 2: the row has 5 cells, not 4"),
        ("2x1x1\n1H\n\n11\n2x1x1\n1H", "line 1: the header says 1 rows, but 2 follow"),
        ("2x2x1\n1H\n2x1x1\n1H", "line 1: the header says 2 rows, but 1 follow"),
        ("HH\n2x1x1\n1H", "line 1: this row belongs to no position"),
        ("2x1x1\n1H\nAnother one\nH1", "line 4: this row belongs to no position"),
        ("H,,1\n", "line 1: a cell is blank"),
        ("1H\n1H\n\nH1\nH1\n", "line 4: empty lines split the grid"),
        ("2x1x3\nHH\n", "line 1: 3 mines do not fit"),
        ("0x0x0\n", "line 1: a board has from 1 to"),
        ("99999999999x99999999999x1\n", "line 1: a board has from 1 to"),
    ] {
        assert!(plain(text).starts_with(message), "{text:?}: {}", plain(text));
    }
}

#[test]
fn a_layout_becomes_a_position_by_its_first_click() {
    let layout = [4, 3, 0, 2, 2, 1, 3, 2];
    let click = |bytes: &[u8], x, y| {
        text_of(bytes, ReadOptions { click: Some(Cell { x, y }), ..ReadOptions::default() })
    };
    assert!(looks_like_position(&layout));
    assert_eq!(click(&layout, 0, 0), "4x3x2\n01HH\n01HH\n01HH\n");
    assert_eq!(click(&layout, 2, 1), "the click on (2,1) hits a mine");
    assert!(click(&layout, 4, 0).contains("outside the 4x3 board"));
    assert!(click(&layout[..7], 0, 0).contains("not a whole .mbf layout"));
    assert!(click(&[4, 3, 0, 2, 2, 1, 2, 1], 0, 0).contains("twice"));
    assert!(text_of(&layout, ReadOptions::default()).contains("--click X,Y (0,0 opens an area)"));
}

#[test]
fn other_formats_do_not_look_like_positions() {
    let sudoku =
        "8..........36......7..2.2...5...7.......457.....1...3...1....68..85...1..2....4..";
    for text in [
        sudoku,
        "<instance format=\"XCSP3\" type=\"CSP\">",
        "A B F H\nA F\nB H\n",
        "",
        "1X3X56789\nXX1XX2XXX\n",
        &format!("1/3/2025\n{sudoku}"),
    ] {
        assert!(!looks_like_position(text.as_bytes()), "{text}");
    }
    assert!(looks_like_position(b"01H\n01H\n"));
}
