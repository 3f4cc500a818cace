//! The tables of the constraints that take part in combinations.

use std::ops::Index as At;
use std::sync::Arc;

use relsieve_ac::{Index, LiveTable, Network, Table};
use relsieve_kernel::{BuildError, RowsId};
use relsieve_model::{ConstraintId, VarId};

use crate::Combinations;

/// A member of some combination, as a table.
#[derive(Clone)]
pub struct MemberTable {
    /// The model's variables, which are the first columns.
    pub vars: Vec<VarId>,
    /// The rows.
    pub index: Arc<Index>,
    /// Those that are live, once the table has been posted.
    rows: Option<RowsId>,
}

impl MemberTable {
    /// A posted table without its hidden columns, where the model has this many variables.
    fn of_live(table: &LiveTable, variables: usize) -> Self {
        let vars = table.vars.iter().copied().filter(|var| var.index() < variables).collect();
        Self { vars, index: table.index.clone(), rows: Some(table.rows) }
    }

    /// The live rows of a table that has been posted.
    #[inline(always)]
    pub fn live(&self) -> RowsId {
        self.rows.expect("the table was posted")
    }

    /// The column of a variable that it holds.
    pub fn column(&self, var: VarId) -> Option<usize> {
        self.vars.iter().position(|&held| held == var)
    }
}

/// The table of each constraint that is in some combination.
#[derive(Clone)]
pub struct Tables(Vec<Option<MemberTable>>);

impl Tables {
    /// Tabulates the members of the combinations, and posts nothing yet.
    pub fn of(network: &mut Network, combinations: &Combinations) -> Result<Self, BuildError> {
        let variables = network.builder.store().variables().len();
        let mut tables = vec![None; network.constraint_ids().len()];
        for &id in combinations.iter().flat_map(|combination| combination.members) {
            if tables[id.index()].is_some() {
                continue;
            }
            tables[id.index()] = Some(match network.live_table(id) {
                Some(live) => MemberTable::of_live(live, variables),
                None => {
                    let Table { vars, tuples } = network.tabulate(id)?;
                    MemberTable { vars, index: network.index(&tuples), rows: None }
                }
            });
        }
        Ok(Self(tables))
    }

    /// The tables whose live rows an engine keeps.
    pub fn of_live(tables: &[Option<LiveTable>], variables: usize) -> Self {
        let member = |table| MemberTable::of_live(table, variables);
        Self(tables.iter().map(|table| table.as_ref().map(member)).collect())
    }

    /// Gives `id`, which need be no constraint's, a table whose rows the caller offers itself.
    pub fn set(&mut self, id: ConstraintId, vars: &[VarId], index: &Arc<Index>) {
        self.0.resize(self.0.len().max(id.index() + 1), None);
        let blank = || MemberTable { vars: Vec::new(), index: index.clone(), rows: None };
        let table = self.0[id.index()].get_or_insert_with(blank);
        vars.clone_into(&mut table.vars);
        table.index = index.clone();
    }

    /// The constraints that have a table.
    pub fn ids(&self) -> Vec<ConstraintId> {
        let ids = (0..self.0.len() as u32).map(ConstraintId);
        ids.filter(|id| self.0[id.index()].is_some()).collect()
    }

    /// Whether any of them has been posted.
    pub fn has_posted(&self) -> bool {
        self.0.iter().flatten().any(|table| table.rows.is_some())
    }

    /// The table of a member that has not been posted.
    pub fn table(&self, id: ConstraintId) -> Table {
        Table { vars: self[id].vars.clone(), tuples: self[id].index.tuples().clone() }
    }

    /// Posts `table`, which has a member's rows and perhaps more columns, with live rows.
    pub fn post(&mut self, network: &mut Network, id: ConstraintId, table: &Table) {
        let live = network.post_live_table(id, table);
        let member = self.0[id.index()].as_mut().expect("the constraint is a member");
        (member.index, member.rows) = (live.index.clone(), Some(live.rows));
    }

    /// Posts each member of the combinations that is not posted yet.
    pub fn post_all(&mut self, network: &mut Network, combinations: &Combinations) {
        for &id in combinations.iter().flat_map(|combination| combination.members) {
            if self[id].rows.is_none() {
                self.post(network, id, &self.table(id));
            }
        }
    }
}

impl At<ConstraintId> for Tables {
    type Output = MemberTable;

    #[inline(always)]
    fn index(&self, id: ConstraintId) -> &MemberTable {
        self.0[id.index()].as_ref().expect("the constraint is a member")
    }
}
