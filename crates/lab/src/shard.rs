use std::fmt;
use std::str::FromStr;

use crate::Run;

/// One of several disjoint parts of a plan, written `I/N`. The columns of one instance and seed
/// are in one part, so that their times come from one machine.
///
/// `0/N` and `N/N` are the same part, so a script may count from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// The whole plan.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The number, from 1, of the one among `count` shards that holds `run`.
    pub(crate) fn number_of(run: &Run, count: usize) -> usize {
        run.heat % count + 1
    }

    /// Whether `run` belongs to this shard.
    pub fn holds(self, run: &Run) -> bool {
        Self::number_of(run, self.count) == self.number
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-of-{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            let (number, count) = (number.trim().parse().ok()?, count.trim().parse().ok()?);
            let number = if number == 0 { count } else { number };
            (1..=count).contains(&number).then_some(Self { number, count })
        };
        parse().ok_or("a shard is written I/N with I at most N, such as 2/8".into())
    }
}
