use relsieve_minesweeper::{
    Board, Cell, Encoding, Error, Inference, Start, Tile, generate, probabilities,
};
use relsieve_model::Value;

use crate::enumeration::{bit, layouts_for, random_position};
use crate::position;

fn ladder() -> Vec<Inference> {
    Inference::parse_list("fc,gac,r1:2,R(*,2)C,r1:3,rstar:3,exact").unwrap()
}

#[test]
fn the_solutions_of_the_model_are_the_layouts_of_the_clues() {
    for seed in 0..200 {
        let position = random_position(seed, 8);
        let layouts = layouts_for(&position, &Vec::from_iter(position.clues()), None);
        let encoding = Encoding::new(&position);
        let model = encoding.model();
        assert_eq!(model.variables().len(), position.cells_with(Tile::Hidden).count());
        let values = |bits: Value| Vec::from_iter(model.var_ids().map(|var| bits >> var.0 & 1));
        let solutions =
            (0..1 << model.variables().len()).filter(|&n| model.check(&values(n)).is_ok());
        assert_eq!(solutions.count(), layouts.len());
        for mines in layouts {
            let value = |var| Value::from(mines & bit(position.grid(), encoding.cell(var)) != 0);
            assert_eq!(model.check(&Vec::from_iter(model.var_ids().map(value))), Ok(()));
        }
    }
}

#[test]
fn the_model_speaks_of_cells_and_clues() {
    let encoding = Encoding::new(&position("3x2x1\nHHH\nHH1"));
    let (model, var) = (encoding.model(), encoding.var(Cell { x: 2, y: 0 }).unwrap());
    let clue = model.constraint_ids().next().unwrap();
    assert_eq!((model.name(var), encoding.clue(clue)), ("x2y0", Cell { x: 2, y: 1 }));
    assert_eq!(model.describe(clue), "the 1 at (2,1)");
    assert_eq!([0, 1].map(|value| model.deny(var, value)), ["(2,0) is a mine", "(2,0) is safe"]);
}

#[test]
fn a_stronger_level_decides_what_a_weaker_one_does() {
    for seed in 0..150 {
        let position = random_position(seed, 24);
        let decide = |level: Inference| (level.decide(&position, None).unwrap(), level);
        let found: Vec<_> = ladder().into_iter().map(decide).collect();
        for (more, strong) in &found {
            for (less, _) in found.iter().filter(|(_, weak)| strong.implies(weak)) {
                assert!(less.safe.iter().all(|cell| more.safe.contains(cell)), "{position}");
                assert!(less.mines.iter().all(|cell| more.mines.contains(cell)), "{position}");
            }
        }
    }
}

#[test]
fn a_wrong_clue_with_no_hidden_neighbour_wipes_out() {
    let error = "gac".parse::<Inference>().unwrap().decide(&position("3x1x0\n10H"), None);
    assert!(matches!(error, Err(Error::Impossible(_))));
}

#[test]
fn a_generated_position_needs_its_level() {
    for needs in &ladder()[1..] {
        let position = generate(Board::EXPERT, Start::Safe, Some(needs), 1).unwrap();
        assert!(probabilities(&position).is_ok());
        for level in ladder()[1..].iter().filter(|level| needs.implies(level)) {
            let finds_safe = !level.decide(&position, None).unwrap().safe.is_empty();
            assert_eq!(finds_safe, level == needs, "{level} in a position for {needs}");
        }
    }
}

#[test]
fn the_generator_follows_its_seed_and_gives_up_on_a_hopeless_board() {
    let position = |seed| generate(Board::INTERMEDIATE, Start::Safe, None, seed).unwrap();
    assert_eq!(position(1), position(1));
    assert_ne!(position(1), position(2));
    let empty = generate(Board::new(5, 5, 0).unwrap(), Start::Safe, Some(&Inference::Exact), 1);
    assert!(matches!(empty, Err(Error::NotFound { .. })));
}
