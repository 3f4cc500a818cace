//! One figure for each column of a group, with the best marked. Every table takes its cells from here.

use crate::Measure;
use crate::figure::{Figure, Quality};
use crate::number::{NONE, count, quantity, seconds};
use crate::part::{Part, Standing};
use crate::summary::Summary;
use crate::table::Cell;

/// Which cells are marked as the best.
#[derive(Clone, Copy)]
pub enum Best {
    Most,
    Least,
    Neither,
}

/// A cell for each figure.
pub fn figures(figures: &[Option<Figure>], show: fn(f64) -> String, best: Best) -> Vec<Cell> {
    let cell = |figure: &Option<Figure>| match *figure {
        Some(figure) => Cell { quality: figure.quality, ..figure.text(show).into() },
        None => NONE.into(),
    };
    let mut cells: Vec<Cell> = figures.iter().map(cell).collect();
    let order = |a: &&Figure, b: &&Figure| a.value.total_cmp(&b.value);
    let all = || figures.iter().flatten();
    let mut bounds = all().filter(|figure| figure.quality == Quality::AtLeast);
    // A run that was stopped could have ended anywhere above its lower bound.
    let best = match best {
        Best::Most => {
            all().max_by(order).filter(|&most| bounds.all(|bound| std::ptr::eq(bound, most)))
        }
        Best::Least => {
            let least = all().filter(|figure| figure.quality != Quality::AtLeast).min_by(order);
            least.filter(|least| bounds.all(|bound| bound.value >= least.value))
        }
        Best::Neither => None,
    };
    // A figure over fewer runs is not the best, and nor is one that it undercuts.
    let best = best.filter(|figure| figure.quality != Quality::Partial);
    // Entries that look alike are alike, and a mark on all of them would say nothing.
    if let Some(best) = best.map(|best| best.text(show))
        && cells.iter().any(|cell| cell.text != best && cell.text != NONE)
    {
        cells.iter_mut().for_each(|cell| cell.is_best = cell.text == best);
    }
    cells
}

impl Part<'_> {
    pub fn cells(
        &self,
        figure: impl Fn(&Summary) -> Option<Figure>,
        show: fn(f64) -> String,
        best: Best,
    ) -> Vec<Cell> {
        figures(&self.summaries.columns.iter().map(figure).collect::<Vec<_>>(), show, best)
    }

    /// A number of instances. It is partial for a column that has not run on all of them.
    pub fn counts(&self, number: impl Fn(&Summary) -> Option<usize>, best: Best) -> Vec<Cell> {
        let figure = |summary: &Summary| {
            let is_whole = summary.instances == self.group.rows.len();
            let quality = if is_whole { Quality::Exact } else { Quality::Partial };
            Some(Figure { value: number(summary)? as f64, quality })
        };
        self.cells(figure, |number| count(number as usize), best)
    }

    /// A time, or what kept a column from solving anything.
    fn times(&self, figure: fn(&Summary) -> Option<Figure>) -> Vec<Cell> {
        let cells = self.cells(figure, seconds, Best::Neither).into_iter();
        let cell = |(cell, summary): (Cell, &Summary)| summary.obstacle().map_or(cell, Cell::from);
        cells.zip(&self.summaries.columns).map(cell).collect()
    }

    pub fn measure(&self, measure: Measure) -> Vec<Cell> {
        match measure {
            Measure::Solved => {
                let is_fair = self.standing != Standing::Incomparable;
                self.counts(|s| Some(s.solved), if is_fair { Best::Most } else { Best::Neither })
            }
            Measure::BacktrackFree => self.counts(|s| s.backtrack_free, Best::Most),
            Measure::Nodes => self.cells(|s| s.nodes, quantity, Best::Least),
            Measure::Failures => self.cells(|s| s.failures, quantity, Best::Least),
            Measure::Removals => self.cells(|s| s.values_removed, quantity, Best::Most),
            Measure::Tuples => self.cells(|s| s.tuples_removed, quantity, Best::Most),
            Measure::MeanTime => self.times(|s| s.seconds),
            Measure::Time => {
                let mut cells = self.times(|s| s.typical_seconds);
                self.winners().iter().for_each(|&winner| cells[winner].is_best = true);
                cells
            }
        }
    }
}
