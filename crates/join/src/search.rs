//! The search for joint solutions of one combination.
//!
//! It binds only the *join variables*, the unfixed ones that two members share. Binding one cuts
//! each holder's candidate rows down by a mask. Once all are bound, any candidate of each member goes
//! with any of the others, so one solution vouches for whole blocks of rows.

use std::ops::Range;

use relsieve_kernel::{Chunk, Interrupted, Meter, Store, bits};
use relsieve_model::{ConstraintId, VarId};

use crate::{Combination, Filtering, MemberTable, Overlap, Tables};

const NONE: u32 = u32::MAX;

/// Where a search goes after a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// To the next solution.
    Solution,
    /// To the next block of the leading member's rows.
    Block,
    /// Nowhere.
    Stop,
}

/// Some chunks on the stack.
#[derive(Clone, Copy, Default)]
struct List {
    start: usize,
    len: usize,
    rows: usize,
}

/// A member of the loaded combination.
struct Member {
    id: ConstraintId,
    candidates: List,
    occurrences: Range<usize>,
    unbound: usize,
}

/// An occurrence of a join variable: a column of a member.
#[derive(Clone, Copy)]
struct Occurrence {
    member: u32,
    column: u32,
    /// The next occurrence of the same variable, in a ring.
    next: u32,
    bound: bool,
}

/// A join variable that is being bound to each value that one member's rows have for it.
struct Frame {
    occurrence: usize,
    /// The rows whose value has not been tried.
    untried: List,
    top: usize,
    undo: usize,
}

/// Scratch space for searching combinations, one at a time. A member is known by its position in
/// the combination that is loaded.
pub struct JoinSearch {
    /// The tables.
    pub tables: Tables,
    overlap: Overlap,
    /// While loading: the latest occurrence of each variable, and how many members hold it.
    latest: Vec<(u32, u32)>,
    members: Vec<Member>,
    occurrences: Vec<Occurrence>,
    /// Never shrinks: what lies above `top` is free.
    stack: Vec<Chunk>,
    top: usize,
    frames: Vec<Frame>,
    undo: Vec<(usize, List)>,
}

impl JoinSearch {
    /// A search over tables on this many variables.
    pub fn new(tables: Tables, variables: usize) -> Self {
        let (members, occurrences, stack, frames, undo) = Default::default();
        let (overlap, latest) = (Overlap::new(variables), vec![(NONE, 0); variables]);
        Self { tables, overlap, latest, members, occurrences, stack, top: 0, frames, undo }
    }

    /// Whether so many variables are fixed that smaller combinations now cover this one.
    #[inline(always)]
    pub fn is_covered(
        &mut self,
        store: &Store,
        combination: Combination,
        filtering: Filtering,
    ) -> bool {
        let (ids, tables, overlap) = (combination.members, &self.tables, &mut self.overlap);
        if !combination.skippable {
            return false;
        }
        let members = || ids.iter().map(|&id| &tables[id].vars).enumerate();
        members().for_each(|(member, vars)| overlap.toggle(member, vars));
        let covered = members().any(|(member, vars)| {
            overlap.is_ear(
                member,
                vars.iter().copied().filter(|&var| !store.is_fixed(var)),
                ids.len(),
                filtering,
            )
        });
        members().for_each(|(member, vars)| overlap.toggle(member, vars));
        covered
    }

    /// Starts on a combination, with the live rows as candidates. `gac` must hold on its members.
    #[inline(always)]
    pub fn load(&mut self, store: &Store, ids: &[ConstraintId]) {
        self.set_members(ids, |var| !store.is_fixed(var));
        for (member, &id) in ids.iter().enumerate() {
            self.offer(member, store.chunks(self.tables[id].live()));
        }
    }

    /// Starts on a combination, with every row as a candidate.
    pub fn load_whole(&mut self, ids: &[ConstraintId]) {
        self.load_with(ids, |_, table| {
            let words = bits::full(table.index.tuples().len()).enumerate();
            words.map(|(at, bits)| Chunk { bits, at }).collect()
        });
    }

    /// Starts on a combination, with these candidates.
    pub fn load_with(
        &mut self,
        ids: &[ConstraintId],
        rows: impl Fn(ConstraintId, &MemberTable) -> Vec<Chunk>,
    ) {
        self.set_members(ids, |_| true);
        for (member, &id) in ids.iter().enumerate() {
            self.offer(member, &rows(id, &self.tables[id]));
        }
    }

    #[inline(always)]
    fn set_members(&mut self, ids: &[ConstraintId], is_open: impl Fn(VarId) -> bool) {
        let Self { tables, latest, members, occurrences, .. } = self;
        let vars = || ids.iter().flat_map(|&id| &tables[id].vars);
        vars().for_each(|&var| latest[var.index()].1 += u32::from(is_open(var)));
        members.clear();
        occurrences.clear();
        for (&id, member) in ids.iter().zip(0..) {
            let first = occurrences.len();
            for (var, column) in tables[id].vars.iter().zip(0..) {
                let (latest, holders) = &mut latest[var.index()];
                if *holders > 1 {
                    let occurrence = occurrences.len() as u32;
                    let before =
                        occurrences.get_mut(std::mem::replace(latest, occurrence) as usize);
                    let next = before.map_or(occurrence, |before| {
                        std::mem::replace(&mut before.next, occurrence)
                    });
                    occurrences.push(Occurrence { member, column, next, bound: false });
                }
            }
            let (occurrences, unbound) = (first..occurrences.len(), occurrences.len() - first);
            members.push(Member { id, candidates: List::default(), occurrences, unbound });
        }
        vars().for_each(|var| latest[var.index()] = (NONE, 0));
        self.top = 0;
        self.frames.clear();
        self.undo.clear();
    }

    /// Makes these the candidates of a member.
    #[inline(always)]
    pub fn offer(&mut self, member: usize, chunks: &[Chunk]) {
        let start = self.make_room(chunks.len());
        // The store may give each row a chunk of its own, but masks are quicker on whole words.
        let (mut end, mut rows, mut last) = (start, 0, Chunk { bits: 0, at: usize::MAX });
        for &Chunk { bits, at } in chunks {
            let is_new = at != last.at;
            last = Chunk { bits: bits | if is_new { 0 } else { last.bits }, at };
            end += usize::from(is_new);
            self.stack[end - 1] = last;
            rows += bits.count_ones() as usize;
        }
        self.top = end;
        self.members[member].candidates = List { start, len: end - start, rows };
    }

    #[inline(always)]
    fn make_room(&mut self, chunks: usize) -> usize {
        if self.stack.len() < self.top + chunks {
            self.stack.resize(2 * (self.top + chunks), Chunk::default());
        }
        self.top
    }

    /// The members of the loaded combination.
    #[inline(always)]
    pub fn members(&self) -> Range<usize> {
        0..self.members.len()
    }

    /// A member's table.
    #[inline(always)]
    pub fn table(&self, member: usize) -> &MemberTable {
        &self.tables[self.members[member].id]
    }

    /// A member's candidates. In a solution, these are the rows that it vouches for.
    #[inline(always)]
    pub fn candidates(&self, member: usize) -> &[Chunk] {
        let List { start, len, .. } = self.members[member].candidates;
        &self.stack[start..start + len]
    }

    /// How many rows those are.
    #[inline(always)]
    pub fn candidate_count(&self, member: usize) -> usize {
        self.members[member].candidates.rows
    }

    /// Keeps the candidates of a member that `keep` has. Returns whether any are left.
    #[inline(always)]
    pub fn restrict(&mut self, member: usize, keep: impl Fn(Chunk) -> u64) -> bool {
        let list = self.members[member].candidates;
        let start = self.make_room(list.len);
        let kept = sift(&mut self.stack, list, start, keep);
        self.replace(member, kept)
    }

    /// Keeps the candidates of a member that hold a value. Returns whether any are left.
    #[inline(always)]
    pub fn restrict_to_value(&mut self, member: usize, column: usize, value: usize) -> bool {
        let list = self.members[member].candidates;
        let start = self.make_room(list.len);
        let holding = self.tables[self.members[member].id].index.holding(column, value);
        let kept = sift(&mut self.stack, list, start, holding);
        self.replace(member, kept)
    }

    /// Drops the candidates of a member that hold a value, for as long as the combination is loaded.
    #[inline(always)]
    pub fn exclude_value(&mut self, member: usize, column: usize, value: usize) {
        let Member { id, candidates, .. } = &mut self.members[member];
        let holding = self.tables[*id].index.holding(column, value);
        *candidates = sift(&mut self.stack, *candidates, candidates.start, |chunk| !holding(chunk));
    }

    /// Makes one row the only candidate of a member.
    #[inline(always)]
    pub fn restrict_to_row(&mut self, member: usize, row: usize) {
        let start = self.make_room(1);
        self.stack[start] = Chunk::of(row);
        self.replace(member, List { start, len: 1, rows: 1 });
    }

    /// Undoes the latest restriction.
    #[inline(always)]
    pub fn release(&mut self) {
        let (member, list) = self.undo.pop().expect("a restriction was made");
        self.top = std::mem::replace(&mut self.members[member].candidates, list).start;
    }

    #[inline(always)]
    fn replace(&mut self, member: usize, list: List) -> bool {
        self.undo.push((member, std::mem::replace(&mut self.members[member].candidates, list)));
        self.top = list.start + list.len;
        list.len > 0
    }

    /// Calls `visit` on joint solutions, and returns whether the search ran to its end.
    ///
    /// The join variables of the `lead` are bound first, so that [`Next::Block`] can skip all other
    /// solutions with the same rows of it. After an interruption, the combination must be loaded
    /// again.
    #[inline(always)]
    pub fn search(
        &mut self,
        meter: &mut Meter,
        lead: Option<usize>,
        mut visit: impl FnMut(&Self) -> Next,
    ) -> Result<bool, Interrupted> {
        meter.work.join_searches += 1;
        if self.members.iter().any(|member| member.candidates.len == 0) {
            return Ok(true);
        }
        loop {
            if let Some(occurrence) = self.next_join_variable(lead) {
                self.push_frame(occurrence);
            } else {
                let next = visit(self);
                while let Some(frame) = self.frames.last() {
                    let leads = Some(self.occurrences[frame.occurrence].member as usize) == lead;
                    if next == Next::Solution || (next == Next::Block && leads) {
                        break;
                    }
                    self.pop_frame();
                }
                if next == Next::Stop {
                    return Ok(false);
                }
            }
            loop {
                let Some(frame) = self.frames.last() else { return Ok(true) };
                meter.spend(12 + 2 * frame.untried.len)?;
                if frame.untried.len == 0 {
                    self.pop_frame();
                } else if self.bind_next_value() {
                    break;
                }
            }
        }
    }

    /// An unbound join variable of the lead, or else of the member with the fewest candidates.
    #[inline(always)]
    fn next_join_variable(&self, lead: Option<usize>) -> Option<usize> {
        let lead = lead.map(|lead| &self.members[lead]).filter(|member| member.unbound > 0);
        let fewest = || {
            self.members
                .iter()
                .filter(|member| member.unbound > 0)
                .min_by_key(|member| member.candidates.rows)
        };
        lead.or_else(fewest)?
            .occurrences
            .clone()
            .find(|&occurrence| !self.occurrences[occurrence].bound)
    }

    #[inline(always)]
    fn set_bound(&mut self, first: usize, bound: bool) {
        let mut at = first;
        loop {
            let occurrence = &mut self.occurrences[at];
            let unbound = &mut self.members[occurrence.member as usize].unbound;
            *unbound = if bound { *unbound - 1 } else { *unbound + 1 };
            (occurrence.bound, at) = (bound, occurrence.next as usize);
            if at == first {
                return;
            }
        }
    }

    #[inline(always)]
    fn push_frame(&mut self, occurrence: usize) {
        self.set_bound(occurrence, true);
        let list = self.members[self.occurrences[occurrence].member as usize].candidates;
        let start = self.make_room(list.len);
        let untried = sift(&mut self.stack, list, start, |chunk| chunk.bits);
        self.top += list.len;
        self.frames.push(Frame { occurrence, untried, top: self.top, undo: self.undo.len() });
    }

    #[inline(always)]
    fn pop_frame(&mut self) {
        let frame = self.frames.pop().expect("a frame was pushed");
        self.rewind(frame.undo, frame.untried.start);
        self.set_bound(frame.occurrence, false);
    }

    #[inline(always)]
    fn rewind(&mut self, undo: usize, top: usize) {
        while self.undo.len() > undo {
            self.release();
        }
        self.top = top;
    }

    /// Binds the top frame's join variable to the value of its first untried row.
    /// Returns whether every holder still has a candidate.
    #[inline(always)]
    fn bind_next_value(&mut self) -> bool {
        let depth = self.frames.len() - 1;
        let Frame { occurrence: first, untried, top, undo } = self.frames[depth];
        self.rewind(undo, top);
        let Occurrence { member, column, mut next, .. } = self.occurrences[first];
        let start = self.make_room(untried.len);
        let index = &self.tables[self.members[member as usize].id].index;
        let value = index.tuples().cell(self.stack[untried.start].first(), column as usize);
        let chosen = {
            let holding = index.holding(column as usize, value);
            let chosen = sift(&mut self.stack, untried, start, &holding);
            let rest =
                if chosen.rows == untried.rows { List { len: 0, ..untried } } else { untried };
            self.frames[depth].untried =
                sift(&mut self.stack, rest, rest.start, |chunk| !holding(chunk));
            chosen
        };
        self.replace(member as usize, chosen);
        while next as usize != first {
            let occurrence = self.occurrences[next as usize];
            if !self.restrict_to_value(
                occurrence.member as usize,
                occurrence.column as usize,
                value,
            ) {
                return false;
            }
            next = occurrence.next;
        }
        true
    }
}

/// Writes what `keep` leaves of a list from `start` on, which is above the list or is its start.
#[inline(always)]
fn sift(stack: &mut [Chunk], list: List, start: usize, keep: impl Fn(Chunk) -> u64) -> List {
    let (mut end, mut rows) = (start, 0);
    for from in list.start..list.start + list.len {
        let chunk = stack[from];
        let bits = chunk.bits & keep(chunk);
        stack[end] = Chunk { bits, at: chunk.at };
        end += usize::from(bits != 0);
        rows += bits.count_ones() as usize;
    }
    List { start, len: end - start, rows }
}
