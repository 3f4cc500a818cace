//! The four models have the size and the words that they promise.

use relsieve_sudoku::{Encoding, Givens, Puzzle, Shape, TooLarge};

use crate::INKALA;
use crate::naive::are_peers;

#[test]
fn each_model_has_its_size() {
    let puzzle: Puzzle = INKALA.parse().unwrap();
    let sizes = [(81, 27), (81, 27), (81, 810), (729, 324)];
    for (encoding, (variables, constraints)) in Encoding::ALL.iter().zip(sizes) {
        for (givens, added, fixed) in [(Givens::Domains, 0, 21), (Givens::Constraints, 21, 0)] {
            let model = encoding.model(&puzzle, givens).unwrap();
            assert_eq!(model.variables().len(), variables);
            assert_eq!(model.constraints().len(), constraints + added);
            assert_eq!(model.variables().iter().filter(|v| v.domain.len() == 1).count(), fixed);
            let (var, value) = encoding.literal(Shape::CLASSIC, 21, 7);
            assert_eq!(model.deny(var, value), "r3c4 is not 7");
            assert_eq!(encoding.cell_of(Shape::CLASSIC, var), 21);
        }
    }
    let cover = Shape::CLASSIC.cover();
    assert_eq!((cover.option_count(), cover.items().len()), (729, 324));
}

#[test]
fn the_binary_model_joins_each_pair_of_peers_once() {
    for shape in [4, 6, 9, 12].map(|side| Shape::with_side(side).unwrap()) {
        let model = Encoding::Binary.blank_model(shape).unwrap();
        let scopes = model.constraints().iter().map(|c| (c.scope[0].index(), c.scope[1].index()));
        let mut posted: Vec<_> = scopes.collect();
        posted.sort_unstable();
        let pairs =
            (0..shape.cell_count()).flat_map(|a| (a..shape.cell_count()).map(move |b| (a, b)));
        assert_eq!(posted, pairs.filter(|&(a, b)| are_peers(shape, a, b)).collect::<Vec<_>>());
    }
}

#[test]
fn the_table_model_is_refused_past_nine() {
    let shape = Shape::with_side(16).unwrap();
    assert_eq!(Encoding::Table.blank_model(shape).unwrap_err(), TooLarge(shape));
}
