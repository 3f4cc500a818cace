//! What the page offers. The first of each view is where it starts.
//!
//! All but the credited ones come from our own generators.

use serde::Serialize;

use crate::scene::Scene;
use crate::scene::View::{Mines, Network, Sudoku};

#[derive(Serialize)]
pub(crate) struct Example {
    title: &'static str,
    scene: Scene,
}

pub(crate) fn all() -> Vec<Example> {
    let examples = [
        ("Two units see more", Sudoku, include_str!("../scenes/pairs.txt")),
        ("gac solves it", Sudoku, include_str!("../scenes/easy.txt")),
        ("rstar:2 solves it", Sudoku, include_str!("../scenes/pairwise.txt")),
        ("Arto Inkala, 2012", Sudoku, include_str!("../scenes/inkala2012.txt")),
        ("One, two, three clues", Mines, include_str!("../scenes/one-two-three.mine")),
        ("gac is stuck", Mines, include_str!("../scenes/stuck.mine")),
        ("The 1-2-1 wall", Mines, "5x2x2\nHHHHH\n11211\n"),
        ("Three tables", Network, include_str!("../scenes/three-tables.xml")),
        ("A map to colour", Network, include_str!("../scenes/triangle.xml")),
        ("Four pigeons, three holes", Network, include_str!("../scenes/pigeons.xml")),
    ];
    examples.map(|(title, view, text)| Example { title, scene: Scene::new(view, text) }).into()
}
