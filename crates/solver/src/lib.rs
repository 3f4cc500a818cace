//! The relsieve library: pick a consistency level, then propagate, solve or explain.
#![allow(missing_docs, unused, reason = "the engine is not wired in yet")]
mod config;
mod level;
mod outcome;
mod table;
pub use config::{Config, Search};
pub use level::Level;
pub use outcome::{Answer, Error, NameError, Outcome, Status};
pub use relsieve_kernel::Work;
use relsieve_model::*;
pub use table::*;
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    Is(VarId, Value),
    IsNot(VarId, Value),
}
pub struct Solver<'m>(&'m Model);
impl<'m> Solver<'m> {
    pub fn new(m: &'m Model, _: &Config) -> Result<Self, Error> {
        Err(Error::Refused("the engine is not wired in yet".into()))
    }
    pub fn assume(&mut self, _: &[Assumption]) {}
    pub fn propagate(&mut self) -> Result<Status, Error> {
        todo!()
    }
    pub fn values(&self, _: VarId) -> impl Iterator<Item = Value> {
        std::iter::empty()
    }
    pub fn size(&self, _: VarId) -> usize {
        todo!()
    }
    pub fn tuple_count(&self, _: ConstraintId) -> Option<u64> {
        todo!()
    }
    pub fn valid_tuple_count(&self, _: ConstraintId) -> Option<u64> {
        todo!()
    }
    pub fn tuples(&self, _: ConstraintId, limit: usize) -> Option<Vec<Vec<Value>>> {
        todo!()
    }
    pub fn work(&self) -> Work {
        todo!()
    }
    pub fn solve(&mut self, limit: Option<u64>) -> Result<Outcome, Error> {
        todo!()
    }
    pub fn solve_with(
        &mut self,
        limit: Option<u64>,
        f: impl FnMut(&[Value]) -> std::ops::ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        todo!()
    }
}
pub fn explain(_: &Model, _: &Config) -> Result<Explanation, Error> {
    todo!()
}
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub steps: Vec<Step>,
    pub status: Status,
}
impl Explanation {
    pub fn leading_to(&self, _: &Model, _: VarId) -> Explanation {
        todo!()
    }
}
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub deletion: Deletion,
    pub constraints: Vec<ConstraintId>,
}
impl Step {
    pub fn sentence(&self, _: &Model) -> String {
        todo!()
    }
}
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deletion {
    Value(VarId, Value),
    Tuple(ConstraintId, Vec<Value>),
}
