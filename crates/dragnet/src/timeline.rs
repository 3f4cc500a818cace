//! Dates as the values of a constraint problem.

use relsieve_model::Value;

use crate::date::Date;

/// Numbers the start and the end of some dates, in an order that keeps which can precede which.
pub(crate) enum Timeline {
    /// Dates play no part.
    Undated,
    /// No date has a time of day. Each is the number yyyymmdd.
    Days,
    /// No two overlap. Each is its place in this list.
    Apart(Vec<Date>),
    /// Some lie within others, as a minute does in its day. Each is the places of its two ends
    /// among these instants.
    Nested(Vec<i64>),
}

impl Timeline {
    pub fn of(dates: impl Iterator<Item = Date> + Clone) -> Self {
        if dates.clone().all(|date| date.time().is_none()) {
            return Self::Days;
        }
        let mut dates = Vec::from_iter(dates);
        dates.sort_unstable();
        dates.dedup();
        if dates.is_sorted_by(|earlier, later| later.is_after(*earlier)) {
            return Self::Apart(dates);
        }
        let mut instants = Vec::from_iter(dates.iter().flat_map(|date| [date.start(), date.end()]));
        instants.sort_unstable();
        instants.dedup();
        Self::Nested(instants)
    }

    /// How many variables a link needs for its date: none, one for both ends, or one for each.
    pub fn columns(&self) -> usize {
        match self {
            Self::Undated => 0,
            Self::Days | Self::Apart(_) => 1,
            Self::Nested(_) => 2,
        }
    }

    /// The numbers of the start and the end.
    pub fn encode(&self, date: Date) -> [Value; 2] {
        match self {
            Self::Undated | Self::Days => [date.day; 2],
            Self::Apart(dates) => [dates.partition_point(|&other| other < date) as Value; 2],
            Self::Nested(instants) => [date.start(), date.end()]
                .map(|instant| instants.partition_point(|&other| other < instant) as Value),
        }
    }

    /// The date whose [`Timeline::columns`] hold `values`.
    pub fn decode(&self, values: &[Value]) -> Option<Date> {
        match self {
            Self::Undated => None,
            Self::Days => Some(Date::of_day(values[0])),
            Self::Apart(dates) => Some(dates[values[0] as usize]),
            Self::Nested(instants) => {
                Some(Date::spanning(instants[values[0] as usize], instants[values[1] as usize]))
            }
        }
    }
}
