//! Deletes the values that extend to no joint solution of a combination.

use std::sync::Arc;

use relsieve_ac::Network;
use relsieve_join::{Combinations, Filtering, Joiner, Marks, Members, Next, Patience};
use relsieve_kernel::{Chunk, Halt, Progress, Propagator, Revision, Slot, Store, bits};
use relsieve_model::ConstraintId;

/// How to find the supported values of one combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Enumerates while that is fruitful, then searches for each value that is left.
    Adaptive,
    /// One first-solution search for each variable-value pair.
    PerValue,
    /// One enumeration, which marks the values that it meets.
    Enumerate,
    /// Computes the join, and projects it on each variable.
    Join,
}

/// The values of the open combination that no solution has supported yet.
#[derive(Default)]
pub struct Unsupported {
    /// Laid out as the store's domains are.
    words: Vec<u64>,
    count: usize,
    /// The slot of each column, seat after seat.
    slots: Vec<Slot>,
    starts: Vec<usize>,
}

impl Unsupported {
    /// Starts with every value of the variables of the first `seats`.
    #[inline(always)]
    pub fn reset(&mut self, joiner: &Joiner, seats: usize, store: &Store) {
        self.words.resize(store.domain_words().len(), 0);
        self.slots.clear();
        self.starts.clear();
        self.count = 0;
        // Zero marks a variable that has not been counted yet, since members share some.
        for &var in (0..seats).flat_map(|seat| &joiner.member(seat).vars) {
            self.words[store.slot(var)..][..store.domain(var).len()]
                .iter_mut()
                .for_each(|word| *word = 0);
        }
        for seat in 0..seats {
            self.starts.push(self.slots.len());
            for &var in &joiner.member(seat).vars {
                self.slots.push(store.slot(var));
                let (domain, words) = (store.domain(var), &mut self.words[store.slot(var)..]);
                for (&values, word) in domain.iter().zip(words) {
                    self.count += (values & !std::mem::replace(word, values)).count_ones() as usize;
                }
            }
        }
    }

    /// Notes the values of some rows of a seat as supported. Returns whether any is new.
    #[inline(always)]
    pub fn support(&mut self, joiner: &Joiner, seat: usize, rows: Chunk) -> bool {
        let (member, before) = (joiner.member(seat), self.count);
        let slots = &self.slots[self.starts[seat]..][..member.vars.len()];
        for row in rows.rows() {
            for (&slot, &cell) in slots.iter().zip(member.index.tuples().row(row)) {
                let word = &mut self.words[slot + cell as usize / 64];
                self.count -= (*word >> (cell % 64) & 1) as usize;
                *word &= !(1 << (cell % 64));
            }
        }
        self.count < before
    }

    /// Deletes the values that are still unsupported, and with them the rows that hold them, so
    /// that Compact-Table finds no row to drop and does not wake this combination again.
    #[inline(always)]
    pub fn delete(&self, joiner: &Joiner, store: &mut Store) -> Result<(), Halt> {
        for seat in 0..if self.count > 0 { self.starts.len() } else { 0 } {
            let (member, mut lost) = (joiner.member(seat), false);
            for &var in &member.vars {
                let unsupported = &self.words[store.slot(var)..][..store.domain(var).len()];
                if bits::first(unsupported).is_some() {
                    store.retain(var, |at, _| !unsupported[at])?;
                    lost = true;
                }
            }
            if lost {
                let slots = &self.slots[self.starts[seat]..][..member.vars.len()];
                store.retain_rows(member.live(), |row| {
                    let mut cells = slots.iter().zip(member.index.tuples().row(row));
                    !cells.any(|(&slot, &cell)| bits::contains(&self.words[slot..], cell as usize))
                });
            }
        }
        Ok(())
    }
}

struct Reviser {
    combinations: Arc<Combinations>,
    method: Method,
    joiner: Joiner,
    marks: Marks,
    unsupported: Unsupported,
    /// The bytes that one join may take.
    budget: usize,
}

pub fn post(
    network: &mut Network,
    mut members: Members,
    combinations: Combinations,
    method: Method,
) {
    members.track_all(network, &combinations);
    let (builder, combinations) = (&mut network.builder, Arc::new(combinations));
    let handle = builder.add(Reviser {
        combinations: combinations.clone(),
        method,
        joiner: Joiner::new(members.clone(), builder.store().variables().len()),
        marks: Marks::default(),
        unsupported: Unsupported::default(),
        budget: builder.free_bytes(),
    });
    members.watch(builder, handle, &combinations);
}

impl Reviser {
    /// Returns whether it met every solution or every value.
    #[inline(always)]
    fn enumerate(&mut self, store: &mut Store, mut patience: Patience) -> Result<bool, Halt> {
        let Self { joiner, marks, unsupported, .. } = self;
        marks.reset(joiner);
        let complete = joiner.search(
            &mut store.meter,
            None,
            #[inline(always)]
            |joiner| {
                let mut fruitful = false;
                for seat in joiner.seats() {
                    for &chunk in joiner.candidates(seat) {
                        fruitful |= unsupported.support(joiner, seat, marks.mark(seat, chunk));
                    }
                }
                patience.after(fruitful, unsupported.count == 0)
            },
        )?;
        Ok(complete || unsupported.count == 0)
    }

    #[inline(always)]
    fn search_each_value(&mut self, store: &mut Store) -> Result<(), Halt> {
        let Self { joiner, unsupported, .. } = self;
        for seat in joiner.seats() {
            for column in 0..joiner.member(seat).vars.len() {
                let var = joiner.member(seat).vars[column];
                for at in 0..store.domain(var).len() {
                    let slot = store.slot(var) + at;
                    for bit in bits::Ones(unsupported.words[slot]) {
                        joiner.restrict_to_value(seat, column, 64 * at + bit);
                        let failed = joiner.search(
                            &mut store.meter,
                            None,
                            #[inline(always)]
                            |joiner| {
                                for seat in joiner.seats() {
                                    unsupported.support(
                                        joiner,
                                        seat,
                                        Chunk::of(joiner.candidates(seat)[0].first()),
                                    );
                                }
                                Next::Stop
                            },
                        )?;
                        joiner.release();
                        if failed {
                            joiner.exclude_value(seat, column, 64 * at + bit);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn project_join(&mut self, store: &mut Store) -> Result<(), Halt> {
        let seats = self.joiner.seats();
        let joined = self.joiner.join_within(&mut store.meter, self.budget)?;
        for (&row, seat) in joined.iter().zip(seats.cycle()) {
            self.unsupported.support(&self.joiner, seat, Chunk::of(row as usize));
        }
        Ok(())
    }
}

impl Propagator for Reviser {
    #[inline(always)]
    fn revise(&mut self, unit: usize, store: &mut Store) -> Revision {
        let combination = self.combinations.get(unit);
        if self.joiner.is_covered(store, combination, Filtering::Domains) {
            return Ok(Progress::Entailed);
        }
        self.joiner.open(store, combination.members);
        self.unsupported.reset(&self.joiner, combination.members.len(), store);
        let finished = match self.method {
            Method::PerValue => false,
            Method::Join => self.project_join(store).map(|()| true)?,
            Method::Adaptive | Method::Enumerate => {
                let adaptive = self.method == Method::Adaptive;
                self.enumerate(
                    store,
                    if adaptive { Patience::with_slack(0) } else { Patience::ENDLESS },
                )?
            }
        };
        if !finished {
            self.search_each_value(store)?;
        }
        self.unsupported.delete(&self.joiner, store)?;
        Ok(Progress::Stable)
    }

    fn blame(&self, unit: usize) -> &[ConstraintId] {
        self.combinations.get(unit).members
    }
}
