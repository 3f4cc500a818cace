//! Races exact probabilities against `ms_toollib`, in one process and on the same positions.
//!
//! Each argument is a folder of `.mine` files, or a board such as `expert` or `50x50x500` on which
//! positions are generated. The peer runs with and without `mark_board`, the preprocessing that
//! its manual recommends, and its faster time counts.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use relsieve_minesweeper::{
    Cell, Position, ReadOptions, Start, Tile, generate, probabilities, read,
};

const GENERATED: u64 = 100;
const ROUNDS: usize = 5;
const TOLERANCE: f64 = 1e-9;

/// A position as the peer takes it.
struct PeerInput {
    rows: Vec<Vec<i32>>,
    mines: f64,
}

impl PeerInput {
    fn new(position: &Position) -> Self {
        const HIDDEN: i32 = 10;
        let grid = position.grid();
        let code = |x, y| match position.tile(Cell { x, y }) {
            Tile::Open(clue) => clue.into(),
            Tile::Hidden | Tile::Flag => HIDDEN,
        };
        let row = |y| (0..grid.width()).map(|x| code(x, y)).collect();
        let mines = position.mines().unwrap_or(0) as f64;
        Self { rows: (0..grid.height()).map(row).collect(), mines }
    }

    fn plain(&self) -> Result<Vec<Vec<f64>>, usize> {
        Ok(ms_toollib::cal_probability_onboard(&self.rows, self.mines)?.0)
    }

    fn marked(&self) -> Result<Vec<Vec<f64>>, usize> {
        let mut rows = self.rows.clone();
        ms_toollib::mark_board(&mut rows, false)?;
        Self { rows, mines: self.mines }.plain()
    }
}

fn positions(source: &str) -> Result<Vec<Position>> {
    if !Path::new(source).is_dir() {
        let board = source.parse()?;
        return (0..GENERATED)
            .map(|seed| Ok(generate(board, Start::Opening, None, seed)?))
            .collect();
    }
    let mut positions = Vec::new();
    for entry in std::fs::read_dir(source)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "mine") {
            positions.extend(read(&std::fs::read(path)?, &ReadOptions::default())?);
        }
    }
    Ok(positions)
}

fn check(position: &Position, theirs: Result<Vec<Vec<f64>>, usize>) -> Result<()> {
    let theirs =
        theirs.map_err(|code| anyhow!("the peer fails with code {code} on\n{position}"))?;
    let ours = probabilities(position)?;
    for cell in position.grid().cells() {
        let agree =
            ours.of(cell).is_none_or(|risk| (risk - theirs[cell.y][cell.x]).abs() < TOLERANCE);
        ensure!(agree, "the two differ at {cell} of\n{position}");
    }
    Ok(())
}

/// Microseconds for each input, in the fastest round.
fn time<I, O>(inputs: &[I], solve: impl Fn(&I) -> O) -> f64 {
    let round = |_| {
        let started = Instant::now();
        inputs.iter().for_each(|input| drop(black_box(solve(black_box(input)))));
        started.elapsed()
    };
    let fastest = (0..ROUNDS).map(round).min().unwrap_or(Duration::ZERO);
    fastest.as_secs_f64() * 1e6 / inputs.len() as f64
}

fn main() -> Result<()> {
    let sources: Vec<_> = std::env::args().skip(1).collect();
    ensure!(!sources.is_empty(), "give folders of .mine files, or boards such as expert");
    println!("positions  relsieve µs  peer µs  peer, marked µs  ratio  source");
    for source in sources {
        let positions = positions(&source)?;
        let inputs: Vec<_> = positions.iter().map(PeerInput::new).collect();
        for (position, input) in positions.iter().zip(&inputs) {
            check(position, input.plain())?;
            check(position, input.marked())?;
        }
        let ours = time(&positions, probabilities);
        let (plain, marked) = (time(&inputs, PeerInput::plain), time(&inputs, PeerInput::marked));
        let (count, ratio) = (positions.len(), plain.min(marked) / ours);
        println!("{count:9}  {ours:11.1}  {plain:7.1}  {marked:15.1}  {ratio:5.1}  {source}");
    }
    Ok(())
}
