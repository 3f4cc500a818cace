//! The tables of the constraints that take part in combinations.

use std::ops::Index as At;
use std::sync::Arc;

use relsieve_ac::{Index, Network, Table, Tracked};
use relsieve_kernel::{BuildError, Builder, Event, Handle, Priority, RowsId};
use relsieve_model::{ConstraintId, VarId};

use crate::Combinations;

/// How long an engine will run, which decides how much set-up pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// The root, and the start of search. Every member's live rows are in the store.
    Short,
    /// A search that has taken this much effort so far. As much again may go into computing joins
    /// once, as tables.
    Long(u64),
}

impl Horizon {
    /// The most rows that the join of each of these combinations may have, to become a table.
    pub fn join_rows(self, combinations: &Combinations) -> usize {
        const EFFORT_A_ROW: usize = 24;
        match self {
            Self::Short => 0,
            Self::Long(effort) => effort as usize / EFFORT_A_ROW / combinations.iter().len().max(1),
        }
    }
}

/// A constraint as a table.
#[derive(Clone)]
pub struct Member {
    /// The model's variables, which are the first columns.
    pub vars: Vec<VarId>,
    /// The rows.
    pub index: Arc<Index>,
    /// Those that are live, once the table has been posted.
    pub rows: Option<RowsId>,
}

impl Member {
    /// The live rows of a table that has been posted.
    #[inline(always)]
    pub fn live(&self) -> RowsId {
        self.rows.expect("the table was tracked")
    }
}

/// The table of each constraint that is in some combination.
#[derive(Clone)]
pub struct Members(Vec<Option<Member>>);

impl Members {
    /// Tabulates the members of the combinations, and posts nothing yet.
    pub fn tabulate(
        network: &mut Network,
        combinations: &Combinations,
    ) -> Result<Self, BuildError> {
        let mut members = vec![None; network.constraints().len()];
        for &id in combinations.iter().flat_map(|combination| combination.members) {
            if members[id.index()].is_none() {
                let Table { vars, tuples } = network.tabulate(id)?;
                members[id.index()] =
                    Some(Member { vars, index: network.index(&tuples), rows: None });
            }
        }
        Ok(Self(members))
    }

    /// The tables that an engine tracks, without their hidden columns.
    pub fn of_tracked(tables: &[Option<Tracked>], variables: usize) -> Self {
        let member = |table: &Tracked| Member {
            vars: table.vars.iter().copied().filter(|var| var.index() < variables).collect(),
            index: table.index.clone(),
            rows: Some(table.rows),
        };
        Self(tables.iter().map(|table| table.as_ref().map(member)).collect())
    }

    /// The constraints that have a table.
    pub fn ids(&self) -> Vec<ConstraintId> {
        (0..self.0.len() as u32)
            .map(ConstraintId)
            .filter(|id| self.0[id.index()].is_some())
            .collect()
    }

    /// A member's table as it was tabulated.
    pub fn table(&self, id: ConstraintId) -> Table {
        Table { vars: self[id].vars.clone(), tuples: self[id].index.tuples().clone() }
    }

    /// Posts `table`, which has a member's rows and perhaps more columns, with live rows.
    pub fn track(&mut self, network: &mut Network, id: ConstraintId, table: &Table) {
        let Tracked { index, rows, .. } = network.track(id, table);
        let member = self.0[id.index()].as_mut().expect("the constraint is a member");
        (member.index, member.rows) = (index, Some(rows));
    }

    /// Tracks each member of the combinations that is not tracked yet.
    pub fn track_all(&mut self, network: &mut Network, combinations: &Combinations) {
        for &id in combinations.iter().flat_map(|combination| combination.members) {
            if self[id].rows.is_none() {
                self.track(network, id, &self.table(id));
            }
        }
    }

    /// Makes each combination a unit of a propagator, which runs when a member loses a row.
    pub fn watch<P>(&self, builder: &mut Builder, handle: Handle<P>, combinations: &Combinations) {
        for (number, combination) in combinations.iter().enumerate() {
            let events = combination.members.iter().map(|&id| Event::Thinned(self[id].live()));
            builder.watch(
                handle.unit(number),
                Priority::combination(combination.members.len()),
                events,
            );
        }
    }
}

impl At<ConstraintId> for Members {
    type Output = Member;

    #[inline(always)]
    fn index(&self, id: ConstraintId) -> &Member {
        self.0[id.index()].as_ref().expect("the constraint is a member")
    }
}
