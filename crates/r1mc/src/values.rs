//! The items of R(1,m)C: the values of a combination's variables.

use relsieve_join::{Filtering, JoinSearch, Marks, Next, Supports};
use relsieve_kernel::{Chunk, DomainWord, Halt, Store, ValueSet, bits};

/// The values of the loaded combination that no solution has supported yet.
pub struct Unsupported {
    values: ValueSet,
    count: usize,
    /// The domain of each column, member after member.
    domains: Vec<DomainWord>,
    starts: Vec<usize>,
}

impl Unsupported {
    pub fn new(store: &Store) -> Self {
        Self { values: ValueSet::empty(store), count: 0, domains: Vec::new(), starts: Vec::new() }
    }

    /// Starts with every value of the variables of the first `members`.
    #[inline(always)]
    pub fn reset(&mut self, join: &JoinSearch, members: usize, store: &Store) {
        self.domains.clear();
        self.starts.clear();
        self.count = 0;
        // Members share variables, so each is emptied first and counted when it is filled.
        for &var in (0..members).flat_map(|member| &join.table(member).vars) {
            self.values.of_mut(store, var).iter_mut().for_each(|word| *word = 0);
        }
        for member in 0..members {
            self.starts.push(self.domains.len());
            for &var in &join.table(member).vars {
                self.domains.push(store.domain_word(var, 0));
                for (&left, word) in store.domain(var).iter().zip(self.values.of_mut(store, var)) {
                    self.count += (left & !std::mem::replace(word, left)).count_ones() as usize;
                }
            }
        }
    }

    /// Notes the values of some rows of a member as supported. Returns whether any is new.
    #[inline(always)]
    pub fn support(&mut self, join: &JoinSearch, member: usize, rows: Chunk) -> bool {
        let (table, before) = (join.table(member), self.count);
        let domains = &self.domains[self.starts[member]..][..table.vars.len()];
        for row in rows.rows() {
            for (&domain, &cell) in domains.iter().zip(table.index.tuples().row(row)) {
                self.count -= usize::from(self.values.remove(domain, cell as usize));
            }
        }
        self.count < before
    }

    /// Deletes the values that are still unsupported, and with them the rows that hold them, so
    /// that Compact-Table finds no row to drop and does not wake this combination again.
    #[inline(always)]
    pub fn delete(&self, join: &JoinSearch, store: &mut Store) -> Result<(), Halt> {
        if self.count == 0 {
            return Ok(());
        }
        for (member, &start) in self.starts.iter().enumerate() {
            let (table, mut has_lost) = (join.table(member), false);
            for &var in &table.vars {
                let unsupported = self.values.of(store, var);
                if bits::first(unsupported).is_some() {
                    store.retain(var, |at, _| !unsupported[at])?;
                    has_lost = true;
                }
            }
            if has_lost {
                let domains = &self.domains[start..][..table.vars.len()];
                store.retain_rows(table.live(), |row| {
                    let mut cells = domains.iter().zip(table.index.tuples().row(row));
                    !cells.any(|(&domain, &cell)| self.values.contains(domain, cell as usize))
                });
            }
        }
        Ok(())
    }
}

pub struct ValueSupports {
    unsupported: Unsupported,
    /// The rows whose values have been noted.
    noted: Marks,
}

impl ValueSupports {
    pub fn new(store: &Store) -> Self {
        Self { unsupported: Unsupported::new(store), noted: Marks::default() }
    }

    #[inline(always)]
    fn search_each_value(&mut self, join: &mut JoinSearch, store: &mut Store) -> Result<(), Halt> {
        for member in join.members() {
            for column in 0..join.table(member).vars.len() {
                let var = join.table(member).vars[column];
                for at in 0..store.domain(var).len() {
                    for bit in bits::Ones(self.unsupported.values.of(store, var)[at]) {
                        join.restrict_to_value(member, column, 64 * at + bit);
                        let has_failed = join.search(
                            &mut store.meter,
                            None,
                            #[inline(always)]
                            |join| {
                                for member in join.members() {
                                    self.note_row(join, member, join.candidates(member)[0].first());
                                }
                                Next::Stop
                            },
                        )?;
                        join.release();
                        if has_failed {
                            join.exclude_value(member, column, 64 * at + bit);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

impl Supports for ValueSupports {
    const FILTERING: Filtering = Filtering::Domains;

    #[inline(always)]
    fn reset(&mut self, join: &JoinSearch, store: &Store) {
        self.unsupported.reset(join, join.members().len(), store);
        self.noted.reset(join);
    }

    /// Values are few, so a search for each is cheap.
    #[inline(always)]
    fn patience(&self) -> usize {
        0
    }

    #[inline(always)]
    fn note_solution(&mut self, join: &JoinSearch) -> bool {
        let mut is_fruitful = false;
        for member in join.members() {
            for &chunk in join.candidates(member) {
                is_fruitful |=
                    self.unsupported.support(join, member, self.noted.mark(member, chunk));
            }
        }
        is_fruitful
    }

    #[inline(always)]
    fn note_row(&mut self, join: &JoinSearch, member: usize, row: usize) {
        self.unsupported.support(join, member, Chunk::of(row));
    }

    #[inline(always)]
    fn are_all_found(&self) -> bool {
        self.unsupported.count == 0
    }

    #[inline(always)]
    fn finish(
        &mut self,
        join: &mut JoinSearch,
        store: &mut Store,
        is_complete: bool,
    ) -> Result<(), Halt> {
        if !is_complete {
            self.search_each_value(join, store)?;
        }
        self.unsupported.delete(join, store)
    }
}
