//! When a combination has nothing to add to smaller ones.

use relsieve_model::VarId;

/// What a level deletes, which decides the combinations that it may skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filtering {
    /// Values, as R(1,m)C does.
    Domains,
    /// Tuples, as R(*,m)C does.
    Relations,
}

/// Which members of a combination hold each variable.
pub struct Overlap {
    holders: Vec<u64>,
}

impl Overlap {
    /// Members are numbered below this.
    pub const MOST_MEMBERS: usize = 64;

    /// No members, over this many variables.
    pub fn new(variables: usize) -> Self {
        Self { holders: vec![0; variables] }
    }

    /// Adds a member, or takes it out again.
    #[inline(always)]
    pub fn toggle(&mut self, member: usize, vars: &[VarId]) {
        vars.iter().for_each(|var| self.holders[var.index()] ^= 1 << member);
    }

    /// Whether a member is an *ear*, as in GYO reduction: the rest of the combination, with `gac`
    /// and the pairs, covers it.
    ///
    /// One shared variable is covered by `gac`. Where tuples are deleted and there are three or
    /// more members, so is a member that shares variables with the rest only inside one other.
    #[inline(always)]
    pub fn is_ear(
        &self,
        member: usize,
        vars: impl Iterator<Item = VarId>,
        members: usize,
        filtering: Filtering,
    ) -> bool {
        let (mut shared, mut hold_all) = (0, !0);
        for var in vars {
            let others = self.holders[var.index()] & !(1 << member);
            shared += usize::from(others != 0);
            hold_all &= if others == 0 { !0 } else { others };
        }
        shared < 2 || (filtering == Filtering::Relations && members > 2 && hold_all != 0)
    }
}
