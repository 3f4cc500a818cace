//! Finds the variable with the least score, rescoring only the groups in which something changed.

use std::ops::Range;

const GROUP: usize = 32;

pub struct Tournament {
    variables: usize,
    /// A binary tree in an array, whose leaves are the winners of the groups.
    winners: Vec<(f64, u32)>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Tournament {
    pub fn new(variables: usize) -> Self {
        let groups = variables.div_ceil(GROUP);
        let winners = vec![(f64::INFINITY, 0); 2 * groups.next_power_of_two()];
        let mut tournament =
            Self { variables, winners, stale: Vec::new(), is_stale: vec![false; groups] };
        tournament.touch_all();
        tournament
    }

    /// Notes that a variable's score may have changed.
    #[inline(always)]
    pub fn touch(&mut self, var: usize) {
        if !std::mem::replace(&mut self.is_stale[var / GROUP], true) {
            self.stale.push((var / GROUP) as u32);
        }
    }

    #[inline(always)]
    pub fn touch_all(&mut self) {
        (0..self.variables).step_by(GROUP).for_each(|var| self.touch(var));
    }

    /// The first variable with the least score, unless that is infinite.
    #[inline(always)]
    pub fn winner(&mut self, score: impl Fn(usize) -> f64) -> Option<usize> {
        let better = |a: (f64, u32), b: (f64, u32)| if b.0 < a.0 { b } else { a };
        for group in self.stale.drain(..).map(|group| group as usize) {
            self.is_stale[group] = false;
            let members: Range<usize> = group * GROUP..self.variables.min((group + 1) * GROUP);
            let mut node = self.winners.len() / 2 + group;
            self.winners[node] =
                members.map(|var| (score(var), var as u32)).fold((f64::INFINITY, 0), better);
            while node > 1 {
                node /= 2;
                self.winners[node] = better(self.winners[2 * node], self.winners[2 * node + 1]);
            }
        }
        let (score, var) = self.winners[1];
        (score < f64::INFINITY).then_some(var as usize)
    }
}
