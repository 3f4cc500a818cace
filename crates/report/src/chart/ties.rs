//! Keeps series that tie from hiding each other.

use indexmap::IndexMap;

/// A place in the drawing.
pub type Pixel = (i32, i32);

/// Symbols that tie stand in rows of this many.
const ROW: usize = 5;

/// Moves symbols that would cover each other apart, around their true place, `step` by `step`.
/// Each comes with its series, and of those of one series on one spot only the first is kept.
pub fn side_by_side(symbols: &[(usize, Pixel)], step: Pixel) -> Vec<(usize, Pixel)> {
    // Symbols that are less than half their size apart make a crowd around the first of them.
    let reach = (step.0.abs().max(step.1.abs()) * 2 / 3).max(1);
    let mut crowds: IndexMap<Pixel, (Pixel, Vec<usize>)> = IndexMap::new();
    for &(series, (x, y)) in symbols {
        let cell = (x.div_euclid(reach), y.div_euclid(reach));
        let mut around = (0..9).map(|n| (cell.0 + n % 3 - 1, cell.1 + n / 3 - 1));
        let is_near = |cell: &Pixel| {
            crowds.get(cell).is_some_and(|(at, _)| (at.0 - x).abs().max((at.1 - y).abs()) < reach)
        };
        let cell = around.find(is_near).unwrap_or(cell);
        let (_, members) = crowds.entry(cell).or_insert(((x, y), Vec::new()));
        if !members.contains(&series) {
            members.push(series);
        }
    }
    let mut placed = Vec::new();
    for ((x, y), members) in crowds.into_values() {
        let offset = |index: usize, count: usize| 2 * index as i32 + 1 - count as i32;
        for (row, series) in members.chunks(ROW).enumerate() {
            let across = offset(row, members.len().div_ceil(ROW));
            placed.extend(series.iter().enumerate().map(|(index, &member)| {
                let along = offset(index, series.len());
                let shift = (along * step.0 - across * step.1, along * step.1 + across * step.0);
                (member, (x + shift.0 / 2, y + shift.1 / 2))
            }));
        }
    }
    placed
}

/// The strokes for these lines. Where several share a segment, they take turns in dashes.
pub fn strokes(lines: &[(usize, Vec<Pixel>)], dash: i32) -> Vec<(usize, Vec<Pixel>)> {
    let mut sharers: IndexMap<&[Pixel], Vec<usize>> = IndexMap::new();
    for (series, line) in lines {
        line.windows(2).for_each(|segment| sharers.entry(segment).or_default().push(*series));
    }
    let mut strokes: Vec<(usize, Vec<Pixel>)> = Vec::new();
    for (segment, series) in sharers {
        let (from, to) = (segment[0], segment[1]);
        let length = (to.0 - from.0).abs().max((to.1 - from.1).abs());
        let dashes = if series.len() == 1 { 1 } else { (length / dash).max(series.len() as i32) };
        let at = |n| (from.0 + (to.0 - from.0) * n / dashes, from.1 + (to.1 - from.1) * n / dashes);
        for (n, &owner) in (0..dashes).zip(series.iter().cycle()) {
            match strokes.last_mut() {
                Some((last, line)) if *last == owner && line.last() == Some(&at(n)) => {
                    line.push(at(n + 1))
                }
                _ => strokes.push((owner, vec![at(n), at(n + 1)])),
            }
        }
    }
    strokes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_that_tie_stand_a_step_apart_around_their_place() {
        let tied: Vec<_> = (0..3).map(|series| (series, (100 + series as i32, 50))).collect();
        let placed = side_by_side(&[tied, vec![(3, (300, 50))]].concat(), (20, 0));
        assert_eq!(placed, [(0, (80, 50)), (1, (100, 50)), (2, (120, 50)), (3, (300, 50))]);
    }

    #[test]
    fn lines_that_tie_take_turns() {
        let lines = [(0, vec![(0, 0), (40, 0), (40, 9)]), (1, vec![(0, 0), (40, 0)])];
        let owners: Vec<_> =
            strokes(&lines, 10).into_iter().map(|(s, line)| (s, line[0].0)).collect();
        assert_eq!(owners, [(0, 0), (1, 10), (0, 20), (1, 30), (0, 40)]);
    }
}
