//! The items of R(*,m)C: the live tuples of a combination's members.

use relsieve_ac::Network;
use relsieve_join::{
    Combinations, Filtering, JoinSearch, Marks, Method, Next, Supports, Tables, post_semijoins,
    post_support_search,
};
use relsieve_kernel::{BuildError, Chunk, Halt, Store};

/// Which members of a combination lose tuples.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filtered {
    All,
    First,
}

/// Deletes the tuples that extend to no joint solution of one of these combinations.
pub fn post(
    network: &mut Network,
    tables: &mut Tables,
    mut combinations: Combinations,
    method: Method,
    filtered: Filtered,
) -> Result<(), BuildError> {
    if method == Method::Adaptive && filtered == Filtered::All {
        post_semijoins(network, tables, &mut combinations, Filtering::Relations, usize::MAX)?;
    }
    let by_blocks = method != Method::PerItem;
    let supports = TupleSupports { filtered, by_blocks, members: 0, marks: Marks::default() };
    post_support_search(network, tables, combinations, method, supports);
    Ok(())
}

struct TupleSupports {
    filtered: Filtered,
    /// Whether one search answers for a whole block of tuples that agree on the join variables,
    /// as in PerFB (Schneider et al., 2014).
    by_blocks: bool,
    /// How many members of the loaded combination are filtered.
    members: usize,
    marks: Marks,
}

impl TupleSupports {
    #[inline(always)]
    fn search_each_block(
        &mut self,
        join: &mut JoinSearch,
        store: &mut Store,
        member: usize,
    ) -> Result<(), Halt> {
        join.restrict(member, |chunk| !self.marks.marked(member, chunk));
        join.search(
            &mut store.meter,
            Some(member),
            #[inline(always)]
            |join| {
                self.note_solution(join);
                Next::Block
            },
        )?;
        join.release();
        Ok(())
    }

    #[inline(always)]
    fn search_each_tuple(
        &mut self,
        join: &mut JoinSearch,
        store: &mut Store,
        member: usize,
    ) -> Result<(), Halt> {
        for at in 0..join.candidates(member).len() {
            let chunk = join.candidates(member)[at];
            let unmarked = Chunk { bits: chunk.bits & !self.marks.marked(member, chunk), ..chunk };
            for row in unmarked.rows() {
                join.restrict_to_row(member, row);
                join.search(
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
            }
        }
        Ok(())
    }
}

impl Supports for TupleSupports {
    const FILTERING: Filtering = Filtering::Relations;

    #[inline(always)]
    fn reset(&mut self, join: &JoinSearch, _: &Store) {
        self.members = if self.filtered == Filtered::First { 1 } else { join.members().len() };
        self.marks.reset(join);
    }

    /// A search for each block may take as long as one solution for each row.
    #[inline(always)]
    fn patience(&self) -> usize {
        (0..self.members).map(|member| self.marks.unmarked(member)).sum()
    }

    #[inline(always)]
    fn note_solution(&mut self, join: &JoinSearch) -> bool {
        self.marks.mark_solution(join, self.members)
    }

    #[inline(always)]
    fn note_row(&mut self, _: &JoinSearch, member: usize, row: usize) {
        self.marks.mark(member, Chunk::of(row));
    }

    #[inline(always)]
    fn are_all_found(&self) -> bool {
        (0..self.members).all(|member| self.marks.unmarked(member) == 0)
    }

    /// One member at a time, so that the searches of the next do not meet its deleted tuples.
    #[inline(always)]
    fn finish(
        &mut self,
        join: &mut JoinSearch,
        store: &mut Store,
        is_complete: bool,
    ) -> Result<(), Halt> {
        for member in 0..self.members {
            if !is_complete && self.marks.unmarked(member) > 0 {
                match self.by_blocks {
                    true => self.search_each_block(join, store, member)?,
                    false => self.search_each_tuple(join, store, member)?,
                }
            }
            if self.marks.unmarked(member) > 0 {
                let marked = |chunk| self.marks.marked(member, chunk);
                if store.retain_chunks(join.table(member).live(), marked) == 0 {
                    return Err(Halt::Wipeout);
                }
                join.restrict(member, marked);
            }
        }
        Ok(())
    }
}
