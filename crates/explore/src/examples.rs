//! What the page offers. The first of each view is where it starts.
//!
//! All but the credited ones come from our own generators.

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
        ("Two units see more", sudoku(include_str!("../scenes/pairs.txt"))),
        ("gac solves it", sudoku(include_str!("../scenes/easy.txt"))),
        ("rstar:2 solves it", sudoku(include_str!("../scenes/pairwise.txt"))),
        ("Arto Inkala, 2012", sudoku(include_str!("../scenes/inkala2012.txt"))),
        ("One, two, three clues", mines(include_str!("../scenes/one-two-three.mine"))),
        ("gac is stuck", mines(include_str!("../scenes/stuck.mine"))),
        ("The 1-2-1 wall", mines("5x2x2\nHHHHH\n11211\n")),
        ("Three tables", network(include_str!("../scenes/three-tables.xml"))),
        ("A map to colour", network(include_str!("../scenes/triangle.xml"))),
    ];
    examples.into_iter().map(|(title, scene)| Example { title, scene }).collect()
}
