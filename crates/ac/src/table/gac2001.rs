//! GAC2001 (Bessière, Régin, Yap and Zhang, 2005): each value resumes its search for a support
//! where the last one ended, so no row is tried twice for it along a branch.

use relsieve_kernel::{
    Builder, Event, Priority, Progress, Propagator, Reversible, Revision, Store,
};
use relsieve_model::ConstraintId;

use crate::Table;

pub struct Gac2001 {
    table: Table,
    /// For each column and value, the rows that hold it.
    rows: Vec<Vec<Vec<u32>>>,
    /// For each column, the `Last` pointers of its values.
    last: Vec<Reversible>,
    blame: Vec<ConstraintId>,
}

impl Gac2001 {
    pub fn post(builder: &mut Builder, table: &Table, blame: &[ConstraintId]) {
        let sizes = table.tuples.sizes();
        let mut rows: Vec<_> = sizes.iter().map(|&size| vec![Vec::new(); size]).collect();
        for (row, number) in table.tuples.rows().zip(0..) {
            for (lists, &cell) in rows.iter_mut().zip(row) {
                match lists.get_mut(cell as usize) {
                    Some(list) => list.push(number),
                    None => lists.iter_mut().for_each(|list| list.push(number)),
                }
            }
        }
        let last = sizes.iter().map(|&size| builder.reversible(vec![0; size])).collect();
        let events = table.vars.iter().copied().map(Event::Narrowed);
        builder.post(
            Self { table: table.clone(), rows, last, blame: blame.to_vec() },
            Priority::TABLE,
            events,
        );
    }

    #[inline(always)]
    fn is_valid(&self, row: u32, store: &Store) -> bool {
        let Table { vars, tuples } = &self.table;
        let mut cells = vars.iter().zip(tuples.row(row as usize)).zip(tuples.sizes());
        cells.all(|((&var, &cell), &star)| {
            cell as usize == star || store.contains(var, cell as usize)
        })
    }
}

impl Propagator for Gac2001 {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        for (column, &var) in self.table.vars.iter().enumerate() {
            for (value, rows) in self.rows[column].iter().enumerate() {
                if !store.contains(var, value) {
                    continue;
                }
                let last = store.read(self.last[column])[value] as usize;
                let support = rows[last..].iter().position(|&row| self.is_valid(row, store));
                store.meter.spend(4 + 4 * support.unwrap_or(rows.len() - last))?;
                match support {
                    Some(skipped) => {
                        store.write(self.last[column], value, &[(last + skipped) as u64])
                    }
                    None => store.remove(var, value)?,
                }
            }
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
