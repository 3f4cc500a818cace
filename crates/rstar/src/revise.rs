//! Deletes the tuples that extend to no joint solution of a combination.

use std::sync::Arc;

use relsieve_ac::Network;
use relsieve_join::{Combinations, Filtering, Joiner, Marks, Members, Next, Patience};
use relsieve_kernel::{Chunk, Halt, Progress, Propagator, Revision, Store};
use relsieve_model::ConstraintId;

/// How to find the supported tuples of one combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Enumerates while that is fruitful, then searches once for each block of tuples that agree
    /// on the shared variables, as PerFB does (Schneider et al., 2014).
    Adaptive,
    /// One first-solution search for each tuple: PerTuple.
    PerTuple,
    /// One enumeration, which marks the tuples that it meets: AllSol.
    Enumerate,
    /// Computes the join, and projects it on each member.
    Join,
}

/// Which members of a combination lose tuples.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Everyone,
    First,
}

struct Reviser {
    combinations: Arc<Combinations>,
    method: Method,
    reach: Reach,
    joiner: Joiner,
    marks: Marks,
    /// The bytes that one join may take.
    budget: usize,
}

/// Posts combinations whose members are tracked.
pub fn post(
    network: &mut Network,
    members: &Members,
    combinations: Combinations,
    method: Method,
    reach: Reach,
) {
    let (builder, combinations) = (&mut network.builder, Arc::new(combinations));
    let handle = builder.add(Reviser {
        combinations: combinations.clone(),
        method,
        reach,
        joiner: Joiner::new(members.clone(), builder.store().variables().len()),
        marks: Marks::default(),
        budget: builder.free_bytes(),
    });
    members.watch(builder, handle, &combinations);
}

impl Reviser {
    /// Returns whether it met every solution.
    #[inline(always)]
    fn enumerate(
        &mut self,
        store: &mut Store,
        seats: usize,
        mut patience: Patience,
    ) -> Result<bool, Halt> {
        let marks = &mut self.marks;
        Ok(self.joiner.search(
            &mut store.meter,
            None,
            #[inline(always)]
            |joiner| {
                let fruitful = marks.mark_solution(joiner, seats);
                patience.after(fruitful, (0..seats).all(|seat| marks.unmarked(seat) == 0))
            },
        )?)
    }

    #[inline(always)]
    fn search_each_block(
        &mut self,
        store: &mut Store,
        seat: usize,
        seats: usize,
    ) -> Result<(), Halt> {
        let Self { joiner, marks, .. } = self;
        joiner.restrict(seat, |chunk| !marks.marked(seat, chunk));
        joiner.search(
            &mut store.meter,
            Some(seat),
            #[inline(always)]
            |joiner| {
                marks.mark_solution(joiner, seats);
                Next::Block
            },
        )?;
        joiner.release();
        Ok(())
    }

    #[inline(always)]
    fn search_each_tuple(&mut self, store: &mut Store, seat: usize) -> Result<(), Halt> {
        let Self { joiner, marks, .. } = self;
        for at in 0..joiner.candidates(seat).len() {
            let chunk = joiner.candidates(seat)[at];
            for row in (Chunk { bits: chunk.bits & !marks.marked(seat, chunk), ..chunk }).rows() {
                joiner.restrict_to_row(seat, row);
                joiner.search(
                    &mut store.meter,
                    None,
                    #[inline(always)]
                    |joiner| {
                        for seat in joiner.seats() {
                            marks.mark(seat, Chunk::of(joiner.candidates(seat)[0].first()));
                        }
                        Next::Stop
                    },
                )?;
                joiner.release();
            }
        }
        Ok(())
    }

    fn project_join(&mut self, store: &mut Store) -> Result<(), Halt> {
        let joined = self.joiner.join_within(&mut store.meter, self.budget)?;
        for (&row, seat) in joined.iter().zip(self.joiner.seats().cycle()) {
            self.marks.mark(seat, Chunk::of(row as usize));
        }
        Ok(())
    }
}

impl Propagator for Reviser {
    #[inline(always)]
    fn revise(&mut self, unit: usize, store: &mut Store) -> Revision {
        let combination = self.combinations.get(unit);
        if self.joiner.is_covered(store, combination, Filtering::Relations) {
            return Ok(Progress::Entailed);
        }
        let seats = if self.reach == Reach::First { 1 } else { combination.members.len() };
        self.joiner.open(store, combination.members);
        self.marks.reset(&self.joiner);
        let finished = match self.method {
            Method::PerTuple => false,
            Method::Join => self.project_join(store).map(|()| true)?,
            Method::Adaptive | Method::Enumerate => {
                // A search for each block may take as long as one solution for each row.
                let rows: usize = (0..seats).map(|seat| self.marks.unmarked(seat)).sum();
                let adaptive = self.method == Method::Adaptive;
                self.enumerate(
                    store,
                    seats,
                    if adaptive { Patience::with_slack(rows) } else { Patience::ENDLESS },
                )?
            }
        };
        for seat in 0..seats {
            if !finished && self.marks.unmarked(seat) > 0 {
                match self.method {
                    Method::PerTuple => self.search_each_tuple(store, seat)?,
                    _ => self.search_each_block(store, seat, seats)?,
                }
            }
            if self.marks.unmarked(seat) > 0 {
                let marked = |chunk| self.marks.marked(seat, chunk);
                if store.retain_chunks(self.joiner.member(seat).live(), marked) == 0 {
                    return Err(Halt::Wipeout);
                }
                self.joiner.restrict(seat, marked);
            }
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, unit: usize) -> &[ConstraintId] {
        self.combinations.get(unit).members
    }
}
