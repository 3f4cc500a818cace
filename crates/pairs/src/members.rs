//! The combinations of R(i,m)C, and the sets of their variables that are worth checking.
//!
//! A variable of a member *matters* if another member or the checked set has it. An added table on
//! just the variables that matter is at least as tight there, and its own combination is checked
//! too. So a posted member needs more than i variables that matter, and an added one needs all.

use std::ops::RangeInclusive;

use itertools::Itertools;
use relsieve_join::Overlap;
use relsieve_kernel::Halt;
use relsieve_model::{ConstraintId, VarId};

/// A posted constraint or an added table, as it is at the start of a round.
pub struct Member {
    /// The constraint, unless it is an added table.
    pub posted: Option<ConstraintId>,
    /// Its unfixed variables, sorted.
    pub vars: Vec<VarId>,
    /// Whether it may have lost a tuple since the last round.
    pub has_changed: bool,
}

/// Visits each connected set of members once, as in Wernicke's ESU (2006).
pub struct Walk<'a> {
    members: &'a [Member],
    i: usize,
    sizes: RangeInclusive<usize>,
    /// The members on each variable.
    holders: Vec<Vec<usize>>,
    /// The combination at hand, and how many of its members have each variable.
    chosen: Vec<usize>,
    uses: Vec<usize>,
    /// The neighbours of the chosen members, in the order in which they were met.
    frontier: Vec<usize>,
    /// The frontier, and the roots so far.
    met: Vec<bool>,
}

/// Gets a combination, and the sets to check on it. Those may be none.
pub type Visit<'a> = dyn FnMut(&[usize], &[Vec<VarId>]) -> Result<(), Halt> + 'a;

impl<'a> Walk<'a> {
    pub fn new(
        members: &'a [Member],
        variables: usize,
        i: usize,
        sizes: RangeInclusive<usize>,
    ) -> Self {
        let mut holders = vec![Vec::new(); variables];
        for (number, member) in members.iter().enumerate() {
            member.vars.iter().for_each(|var| holders[var.index()].push(number));
        }
        let (uses, met) = (vec![0; variables], vec![false; members.len()]);
        Self { members, i, sizes, holders, chosen: Vec::new(), uses, frontier: Vec::new(), met }
    }

    /// Visits the combinations that have one of the first `roots` members.
    pub fn run(mut self, roots: usize, visit: &mut Visit) -> Result<(), Halt> {
        (0..roots).try_for_each(|root| {
            self.met[root] = true;
            self.add(root, 0, visit)
        })
    }

    /// Visits the sets that add `member` to those chosen, and then any of `frontier[from..]`.
    fn add(&mut self, member: usize, from: usize, visit: &mut Visit) -> Result<(), Halt> {
        if self.chosen.len() == Overlap::MOST_MEMBERS {
            return Err(Halt::OverBudget);
        }
        let vars = &self.members[member].vars;
        vars.iter().for_each(|var| self.uses[var.index()] += 1);
        self.chosen.push(member);
        if self.sizes.contains(&self.chosen.len()) {
            visit(&self.chosen, &self.checked_sets())?;
        }
        if self.chosen.len() < *self.sizes.end() {
            let known = self.frontier.len();
            let neighbours = vars.iter().flat_map(|var| &self.holders[var.index()]);
            self.frontier.extend(
                neighbours.filter(|&&other| !std::mem::replace(&mut self.met[other], true)),
            );
            for at in from..self.frontier.len() {
                self.add(self.frontier[at], at + 1, visit)?;
            }
            self.frontier.drain(known..).for_each(|other| self.met[other] = false);
        }
        self.chosen.pop();
        vars.iter().for_each(|var| self.uses[var.index()] -= 1);
        Ok(())
    }

    /// Only the largest sets: the tables on smaller ones are their projections.
    fn checked_sets(&self) -> Vec<Vec<VarId>> {
        let members = || self.chosen.iter().map(|&member| &self.members[member]);
        let is_own = |var: &&VarId| self.uses[var.index()] == 1;
        // How many of the variables that a member has to itself must be in the set.
        let needed = |member: &Member| {
            let own = member.vars.iter().filter(is_own).count();
            match member.posted {
                Some(_) => self.i.saturating_add(1).saturating_sub(member.vars.len() - own),
                None => own,
            }
        };
        if !members().any(|member| member.has_changed)
            || members().map(needed).fold(0, usize::saturating_add) > self.i
        {
            return Vec::new();
        }
        let vars: Vec<VarId> =
            members().flat_map(|member| &member.vars).copied().sorted().dedup().collect();
        let serves = |set: &Vec<VarId>| {
            members().all(|member| {
                member.vars.iter().filter(is_own).filter(|var| set.contains(var)).count()
                    >= needed(member)
            })
        };
        vars.iter().copied().combinations(self.i.min(vars.len())).filter(serves).collect()
    }
}
