//! The one algorithm behind R(1,m)C and R(*,m)C: find the *items*, values or tuples, that some joint
//! solution of a combination supports, and delete the rest.

use relsieve_ac::Network;
use relsieve_kernel::{Halt, Progress, Revision, Store};

use crate::{Combination, CombinationFilter, Combinations, Filtering, JoinSearch, Next, Tables};

/// How to find the supported items of one combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Enumerates while that is fruitful, then searches for the items that are left. On tight
    /// constraints enumeration ends the job, and on loose ones it soon repeats itself.
    Adaptive,
    /// One first-solution search for each item.
    PerItem,
    /// One enumeration, which marks the items that it meets.
    Enumerate,
    /// Computes the join, and projects it.
    Join,
}

/// The items of the loaded combination that still need a support.
pub trait Supports: Send + 'static {
    /// What the items are.
    const FILTERING: Filtering;

    /// Starts with no item supported.
    fn reset(&mut self, join: &JoinSearch, store: &Store);

    /// How many more fruitless solutions than fruitful ones are worth enumerating.
    fn patience(&self) -> usize;

    /// Notes the items of the solution that `join` is at. Returns whether any is new.
    fn note_solution(&mut self, join: &JoinSearch) -> bool;

    /// Notes the items of one row of a member.
    fn note_row(&mut self, join: &JoinSearch, member: usize, row: usize);

    /// Whether every item has a support.
    fn are_all_found(&self) -> bool;

    /// Deletes the items without support. Unless the search `is_complete`, it looks for theirs first.
    fn finish(
        &mut self,
        join: &mut JoinSearch,
        store: &mut Store,
        is_complete: bool,
    ) -> Result<(), Halt>;
}

/// Deletes the items that extend to no joint solution of one of these combinations.
pub fn post_support_search(
    network: &mut Network,
    tables: &mut Tables,
    combinations: Combinations,
    method: Method,
    supports: impl Supports,
) {
    let join_bytes = network.builder.free_bytes();
    crate::post(network, tables, combinations, SupportSearch { supports, method, join_bytes });
}

struct SupportSearch<S> {
    supports: S,
    method: Method,
    /// What one written-out join may take.
    join_bytes: usize,
}

impl<S: Supports> SupportSearch<S> {
    /// Returns whether it met every solution or every item before its patience ran out.
    #[inline(always)]
    fn enumerate(&mut self, join: &mut JoinSearch, store: &mut Store) -> Result<bool, Halt> {
        const ENDLESS: i64 = i64::MAX / 2;
        let supports = &mut self.supports;
        let is_adaptive = self.method == Method::Adaptive;
        let mut patience = if is_adaptive { supports.patience() as i64 } else { ENDLESS };
        let is_exhausted = join.search(
            &mut store.meter,
            None,
            #[inline(always)]
            |join| {
                patience += if supports.note_solution(join) { 1 } else { -1 };
                if patience < 0 || supports.are_all_found() { Next::Stop } else { Next::Solution }
            },
        )?;
        Ok(is_exhausted || supports.are_all_found())
    }

    fn project_join(&mut self, join: &mut JoinSearch, store: &mut Store) -> Result<(), Halt> {
        let joined = join.join_within(&mut store.meter, self.join_bytes)?;
        for (&row, member) in joined.iter().zip(join.members().cycle()) {
            self.supports.note_row(join, member, row as usize);
        }
        Ok(())
    }
}

impl<S: Supports> CombinationFilter for SupportSearch<S> {
    #[inline(always)]
    fn revise(
        &mut self,
        combination: Combination,
        join: &mut JoinSearch,
        store: &mut Store,
    ) -> Revision {
        if join.is_covered(store, combination, S::FILTERING) {
            return Ok(Progress::Entailed);
        }
        join.load(store, combination.members);
        self.supports.reset(join, store);
        let is_complete = match self.method {
            Method::PerItem => false,
            Method::Join => self.project_join(join, store).map(|()| true)?,
            Method::Adaptive | Method::Enumerate => self.enumerate(join, store)?,
        };
        self.supports.finish(join, store, is_complete)?;
        Ok(Progress::Stable)
    }
}
