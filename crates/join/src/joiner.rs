//! The search for joint solutions of one combination.
//!
//! It binds only the *links*, the unfixed variables that two members share. Binding one cuts each
//! holder's candidate rows down by a mask. Once all are bound, any candidate of each member goes
//! with any of the others, so one solution vouches for whole blocks of rows.

use std::ops::Range;

use relsieve_kernel::{Chunk, Interrupted, Meter, Store, bits};
use relsieve_model::{ConstraintId, VarId};

use crate::{Combination, Filtering, Member, Members, Overlap};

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

/// A member of the open combination.
struct Seat {
    id: ConstraintId,
    candidates: List,
    places: Range<usize>,
    unbound: usize,
}

/// A column of a seat that holds a link.
#[derive(Clone, Copy)]
struct Place {
    seat: u32,
    column: u32,
    /// The next place of the same variable, in a ring.
    next: u32,
    bound: bool,
}

/// A link that is being bound to each value that one seat's rows have for it.
struct Frame {
    place: usize,
    /// The rows whose value has not been tried.
    untried: List,
    top: usize,
    undo: usize,
}

/// Scratch space for searching combinations, one at a time. A member is known by its *seat*, its
/// place in the combination that is open.
pub struct Joiner {
    /// The tables.
    pub members: Members,
    overlap: Overlap,
    /// While opening: the latest place of each variable, and how many members hold it.
    latest: Vec<(u32, u32)>,
    seats: Vec<Seat>,
    places: Vec<Place>,
    /// Never shrinks: what lies above `top` is free.
    stack: Vec<Chunk>,
    top: usize,
    frames: Vec<Frame>,
    undo: Vec<(usize, List)>,
}

impl Joiner {
    /// A joiner over tables on this many variables.
    pub fn new(members: Members, variables: usize) -> Self {
        let (seats, places, stack, frames, undo) = Default::default();
        let (overlap, latest) = (Overlap::new(variables), vec![(NONE, 0); variables]);
        Self { members, overlap, latest, seats, places, stack, top: 0, frames, undo }
    }

    /// Whether so many variables are fixed that smaller combinations now cover this one.
    #[inline(always)]
    pub fn is_covered(
        &mut self,
        store: &Store,
        combination: Combination,
        filtering: Filtering,
    ) -> bool {
        let (ids, members, overlap) = (combination.members, &self.members, &mut self.overlap);
        if !combination.skippable {
            return false;
        }
        let seats = || ids.iter().map(|&id| &members[id].vars).enumerate();
        seats().for_each(|(seat, vars)| overlap.toggle(seat, vars));
        let covered = seats().any(|(seat, vars)| {
            overlap.is_ear(
                seat,
                vars.iter().copied().filter(|&var| !store.is_fixed(var)),
                ids.len(),
                filtering,
            )
        });
        seats().for_each(|(seat, vars)| overlap.toggle(seat, vars));
        covered
    }

    /// Starts on a combination, with the live rows as candidates. `gac` must hold on its members.
    #[inline(always)]
    pub fn open(&mut self, store: &Store, ids: &[ConstraintId]) {
        self.seat(ids, |var| !store.is_fixed(var));
        for (seat, &id) in ids.iter().enumerate() {
            self.offer(seat, store.chunks(self.members[id].live()));
        }
    }

    /// Starts on a combination, with every row as a candidate.
    pub fn open_whole(&mut self, ids: &[ConstraintId]) {
        self.open_with(ids, |_, member| {
            let words = bits::full(member.index.tuples().len()).enumerate();
            words.map(|(at, bits)| Chunk { bits, at }).collect()
        });
    }

    /// Starts on a combination, with these candidates.
    pub fn open_with(
        &mut self,
        ids: &[ConstraintId],
        rows: impl Fn(ConstraintId, &Member) -> Vec<Chunk>,
    ) {
        self.seat(ids, |_| true);
        for (seat, &id) in ids.iter().enumerate() {
            self.offer(seat, &rows(id, &self.members[id]));
        }
    }

    #[inline(always)]
    fn seat(&mut self, ids: &[ConstraintId], is_open: impl Fn(VarId) -> bool) {
        let Self { members, latest, seats, places, .. } = self;
        let vars = || ids.iter().flat_map(|&id| &members[id].vars);
        vars().for_each(|&var| latest[var.index()].1 += u32::from(is_open(var)));
        seats.clear();
        places.clear();
        for (&id, seat) in ids.iter().zip(0..) {
            let first = places.len();
            for (var, column) in members[id].vars.iter().zip(0..) {
                let (latest, holders) = &mut latest[var.index()];
                if *holders > 1 {
                    let place = places.len() as u32;
                    let before = places.get_mut(std::mem::replace(latest, place) as usize);
                    let next =
                        before.map_or(place, |before| std::mem::replace(&mut before.next, place));
                    places.push(Place { seat, column, next, bound: false });
                }
            }
            let (places, unbound) = (first..places.len(), places.len() - first);
            seats.push(Seat { id, candidates: List::default(), places, unbound });
        }
        vars().for_each(|var| latest[var.index()] = (NONE, 0));
        self.top = 0;
        self.frames.clear();
        self.undo.clear();
    }

    /// Makes these the candidates of a seat.
    #[inline(always)]
    pub fn offer(&mut self, seat: usize, chunks: &[Chunk]) {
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
        self.seats[seat].candidates = List { start, len: end - start, rows };
    }

    #[inline(always)]
    fn make_room(&mut self, chunks: usize) -> usize {
        if self.stack.len() < self.top + chunks {
            self.stack.resize(2 * (self.top + chunks), Chunk::default());
        }
        self.top
    }

    /// The seats of the open combination.
    #[inline(always)]
    pub fn seats(&self) -> Range<usize> {
        0..self.seats.len()
    }

    /// The table in a seat.
    #[inline(always)]
    pub fn member(&self, seat: usize) -> &Member {
        &self.members[self.seats[seat].id]
    }

    /// A seat's candidates. In a solution, these are the rows that it vouches for.
    #[inline(always)]
    pub fn candidates(&self, seat: usize) -> &[Chunk] {
        let List { start, len, .. } = self.seats[seat].candidates;
        &self.stack[start..start + len]
    }

    /// How many rows those are.
    #[inline(always)]
    pub fn candidate_count(&self, seat: usize) -> usize {
        self.seats[seat].candidates.rows
    }

    /// Keeps the candidates of a seat that `keep` has. Returns whether any are left.
    #[inline(always)]
    pub fn restrict(&mut self, seat: usize, keep: impl Fn(Chunk) -> u64) -> bool {
        let list = self.seats[seat].candidates;
        let start = self.make_room(list.len);
        let kept = sift(&mut self.stack, list, start, keep);
        self.replace(seat, kept)
    }

    /// Keeps the candidates of a seat that hold a value. Returns whether any are left.
    #[inline(always)]
    pub fn restrict_to_value(&mut self, seat: usize, column: usize, value: usize) -> bool {
        let list = self.seats[seat].candidates;
        let start = self.make_room(list.len);
        let holding = self.members[self.seats[seat].id].index.holding(column, value);
        let kept = sift(&mut self.stack, list, start, holding);
        self.replace(seat, kept)
    }

    /// Drops the candidates of a seat that hold a value, for as long as the combination is open.
    #[inline(always)]
    pub fn exclude_value(&mut self, seat: usize, column: usize, value: usize) {
        let Seat { id, candidates, .. } = &mut self.seats[seat];
        let holding = self.members[*id].index.holding(column, value);
        *candidates = sift(&mut self.stack, *candidates, candidates.start, |chunk| !holding(chunk));
    }

    /// Makes one row the only candidate of a seat.
    #[inline(always)]
    pub fn restrict_to_row(&mut self, seat: usize, row: usize) {
        let start = self.make_room(1);
        self.stack[start] = Chunk::of(row);
        self.replace(seat, List { start, len: 1, rows: 1 });
    }

    /// Undoes the latest restriction.
    #[inline(always)]
    pub fn release(&mut self) {
        let (seat, list) = self.undo.pop().expect("a restriction was made");
        self.top = std::mem::replace(&mut self.seats[seat].candidates, list).start;
    }

    #[inline(always)]
    fn replace(&mut self, seat: usize, list: List) -> bool {
        self.undo.push((seat, std::mem::replace(&mut self.seats[seat].candidates, list)));
        self.top = list.start + list.len;
        list.len > 0
    }

    /// Calls `visit` on joint solutions, and returns whether the search ran to its end.
    ///
    /// The links of the `lead` are bound first, so that [`Next::Block`] can skip all other
    /// solutions with the same rows of it. After an interruption, the combination must be opened
    /// again.
    #[inline(always)]
    pub fn search(
        &mut self,
        meter: &mut Meter,
        lead: Option<usize>,
        mut visit: impl FnMut(&Self) -> Next,
    ) -> Result<bool, Interrupted> {
        meter.work.join_searches += 1;
        if self.seats.iter().any(|seat| seat.candidates.len == 0) {
            return Ok(true);
        }
        loop {
            if let Some(place) = self.next_link(lead) {
                self.push_frame(place);
            } else {
                let next = visit(self);
                while let Some(frame) = self.frames.last() {
                    let leads = Some(self.places[frame.place].seat as usize) == lead;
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

    /// An unbound link of the lead, or else of the seat with the fewest candidates.
    #[inline(always)]
    fn next_link(&self, lead: Option<usize>) -> Option<usize> {
        let lead = lead.map(|lead| &self.seats[lead]).filter(|seat| seat.unbound > 0);
        let fewest = || {
            self.seats
                .iter()
                .filter(|seat| seat.unbound > 0)
                .min_by_key(|seat| seat.candidates.rows)
        };
        lead.or_else(fewest)?.places.clone().find(|&place| !self.places[place].bound)
    }

    #[inline(always)]
    fn set_bound(&mut self, first: usize, bound: bool) {
        let mut at = first;
        loop {
            let place = &mut self.places[at];
            let unbound = &mut self.seats[place.seat as usize].unbound;
            *unbound = if bound { *unbound - 1 } else { *unbound + 1 };
            (place.bound, at) = (bound, place.next as usize);
            if at == first {
                return;
            }
        }
    }

    #[inline(always)]
    fn push_frame(&mut self, place: usize) {
        self.set_bound(place, true);
        let list = self.seats[self.places[place].seat as usize].candidates;
        let start = self.make_room(list.len);
        let untried = sift(&mut self.stack, list, start, |chunk| chunk.bits);
        self.top += list.len;
        self.frames.push(Frame { place, untried, top: self.top, undo: self.undo.len() });
    }

    #[inline(always)]
    fn pop_frame(&mut self) {
        let frame = self.frames.pop().expect("a frame was pushed");
        self.rewind(frame.undo, frame.untried.start);
        self.set_bound(frame.place, false);
    }

    #[inline(always)]
    fn rewind(&mut self, undo: usize, top: usize) {
        while self.undo.len() > undo {
            self.release();
        }
        self.top = top;
    }

    /// Binds the top frame's link to the value of its first untried row.
    /// Returns whether every holder still has a candidate.
    #[inline(always)]
    fn bind_next_value(&mut self) -> bool {
        let depth = self.frames.len() - 1;
        let Frame { place: first, untried, top, undo } = self.frames[depth];
        self.rewind(undo, top);
        let Place { seat, column, mut next, .. } = self.places[first];
        let start = self.make_room(untried.len);
        let index = &self.members[self.seats[seat as usize].id].index;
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
        self.replace(seat as usize, chosen);
        while next as usize != first {
            let place = self.places[next as usize];
            if !self.restrict_to_value(place.seat as usize, place.column as usize, value) {
                return false;
            }
            next = place.next;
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
