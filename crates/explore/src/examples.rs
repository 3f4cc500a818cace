//! What the page offers. The first of each view is where it starts.

use relsieve_sudoku::Encoding;
use serde::Serialize;

use crate::Scene;

#[derive(Serialize)]
pub(crate) struct Example {
    title: &'static str,
    scene: Scene,
}

pub(crate) fn all() -> Vec<Example> {
    let sudoku = |text: &str| Scene::sudoku(text.to_owned(), Encoding::AllDiff);
    let mines = |text: &str| Scene::mines(text.to_owned());
    let network = |text: &str| Scene::network(text.to_owned());
    let examples = [
        (
            "Arto Inkala, 2012",
            sudoku(
                "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
            ),
        ),
        ("The 1-2-1 wall", mines("5x2x2\nHHHHH\n11211\n")),
        ("Three tables", network(include_str!("../scenes/three-tables.xml"))),
        ("A map to colour", network(include_str!("../scenes/triangle.xml"))),
    ];
    examples.into_iter().map(|(title, scene)| Example { title, scene }).collect()
}
