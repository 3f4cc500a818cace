//! Interval filtering on any expression, as HC4-revise does it (Benhamou et al., 1999): bounds go
//! up the tree, and what the root asks for comes back down to the variables.
//!
//! It cannot tell that a value is surely undefined, so such expressions need a forward check too.

use std::ops::Range;

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store};
use relsieve_model::{Interval, Op, VarId};

use super::{Filter, Literal, Term};

/// An expression whose leaves read the store.
pub enum Tree {
    Number(i64),
    Term(Term),
    Literal(Literal),
    Apply(Op, Vec<Tree>),
}

enum Node {
    Number,
    Term(Term),
    Literal(Literal),
    /// The operands are side by side, after their operator.
    Apply(Op, Range<usize>),
}

pub struct Intervals {
    nodes: Vec<Node>,
    bounds: Vec<Interval>,
}

/// Limits are computed in 128 bits, where no step on two bounds overflows.
type Wide = i128;
const UNBOUNDED: Wide = 1 << 100;

impl Intervals {
    /// The filter that makes `tree` true.
    pub fn new(tree: Tree) -> Self {
        let (mut nodes, mut bounds) = (Vec::new(), Vec::new());
        let mut queue = std::collections::VecDeque::from([tree]);
        while let Some(tree) = queue.pop_front() {
            let number = if let Tree::Number(number) = tree { number } else { 0 };
            bounds.push(Interval::new(number, number));
            nodes.push(match tree {
                Tree::Number(_) => Node::Number,
                Tree::Term(term) => Node::Term(term),
                Tree::Literal(literal) => Node::Literal(literal),
                Tree::Apply(op, operands) => {
                    let first = bounds.len() + queue.len();
                    queue.extend(operands);
                    Node::Apply(op, first..bounds.len() + queue.len())
                }
            });
        }
        Self { nodes, bounds }
    }

    fn ends(&self, node: usize) -> (Wide, Wide) {
        (self.bounds[node].min.into(), self.bounds[node].max.into())
    }

    /// Makes a node count as true, or not.
    fn decide(&self, store: &mut Store, node: usize, truth: bool) -> Result<(), Halt> {
        match truth {
            true => self.exclude(store, node, 0, 0),
            false if self.bounds[node].partial => Ok(()),
            false => self.confine(store, node, 0, 0),
        }
    }

    /// Makes a node defined, and outside `least..=most`.
    fn exclude(&self, store: &mut Store, node: usize, least: Wide, most: Wide) -> Result<(), Halt> {
        let (min, max) = self.ends(node);
        match &self.nodes[node] {
            _ if most < min || max < least || most < least => Ok(()),
            _ if least <= min => self.confine(store, node, most + 1, max),
            _ if max <= most => self.confine(store, node, min, least - 1),
            Node::Term(term) => term.remove_between(store, least as i64, most as i64),
            Node::Apply(op @ (Op::Add | Op::Sub), operands) if operands.len() == 2 => {
                let (a, b, sign) =
                    (operands.start, operands.start + 1, if *op == Op::Add { 1 } else { -1 });
                let ((a_min, a_max), (b_min, b_max)) = (self.ends(a), self.ends(b));
                let (b_min, b_max) = if sign > 0 { (b_min, b_max) } else { (-b_max, -b_min) };
                self.exclude(store, a, least - b_min, most - b_max)?;
                let (from, to) = (least - a_min, most - a_max);
                let (from, to) = if sign > 0 { (from, to) } else { (-to, -from) };
                self.exclude(store, b, from, to)
            }
            _ => Ok(()),
        }
    }

    /// Makes a node defined, and inside `least..=most`.
    fn confine(&self, store: &mut Store, node: usize, least: Wide, most: Wide) -> Result<(), Halt> {
        let (min, max) = self.ends(node);
        if least <= min && max <= most {
            return Ok(());
        }
        let (least, most) = (least.max(min), most.min(max));
        match &self.nodes[node] {
            _ if least > most => Err(Halt::Wipeout),
            Node::Number => Ok(()),
            Node::Term(term) => term.keep_between(store, least as i64, most as i64),
            Node::Literal(literal) => literal.enforce(store, least == 1),
            Node::Apply(op, operands)
                if op.is_comparison() || matches!(op, Op::In | Op::Between) =>
            {
                self.compare(store, *op, operands.clone(), least == 1)
            }
            Node::Apply(op, operands) if op.is_boolean() => {
                self.connect(store, *op, operands.clone(), least == 1)
            }
            Node::Apply(op, operands) => self.compute(store, *op, operands.clone(), least, most),
        }
    }

    fn connect(
        &self,
        store: &mut Store,
        op: Op,
        operands: Range<usize>,
        truth: bool,
    ) -> Result<(), Halt> {
        let first = operands.start;
        let known = |node: usize| match self.bounds[node] {
            bounds if bounds.must_hold() => Some(true),
            bounds if bounds.may_hold() => None,
            _ => Some(false),
        };
        let mut open = operands.clone().filter(|&node| known(node).is_none());
        let last_open = open.next().filter(|_| open.next().is_none());
        let trues = operands.clone().filter(|&node| known(node) == Some(true)).count();
        let settled = operands.clone().find_map(known);
        let mut all = |truth| operands.clone().try_for_each(|node| self.decide(store, node, truth));
        match (op, truth, last_open) {
            (Op::Not, ..) => all(!truth),
            (Op::And, true, _) | (Op::Or, false, _) => all(truth),
            (Op::Iff, true, _) => settled.map_or(Ok(()), all),
            (Op::Imp, false, _) => {
                self.decide(store, first, true).and_then(|()| self.decide(store, first + 1, false))
            }
            (Op::And | Op::Or, _, Some(last)) => self.decide(store, last, truth),
            (Op::Imp, _, Some(last)) => self.decide(store, last, last != first),
            (Op::Xor, _, Some(last)) => self.decide(store, last, truth == trues.is_multiple_of(2)),
            (Op::Iff, _, Some(last)) if trues == 0 || trues + 1 == operands.len() => {
                self.decide(store, last, trues == 0)
            }
            _ => Ok(()),
        }
    }

    fn compare(
        &self,
        store: &mut Store,
        op: Op,
        operands: Range<usize>,
        truth: bool,
    ) -> Result<(), Halt> {
        // An undefined operand is one more way to be false.
        if !truth && operands.clone().any(|node| self.bounds[node].partial) {
            return Ok(());
        }
        let (a, b) = (operands.start, operands.start + 1);
        let mut order = |low: usize, high: usize, gap: Wide| {
            self.confine(store, low, -UNBOUNDED, self.ends(high).1 - gap)?;
            self.confine(store, high, self.ends(low).0 + gap, UNBOUNDED)
        };
        match (op, truth) {
            (Op::Lt, true) | (Op::Ge, false) => order(a, b, 1),
            (Op::Le, true) | (Op::Gt, false) => order(a, b, 0),
            (Op::Gt, true) | (Op::Le, false) => order(b, a, 1),
            (Op::Ge, true) | (Op::Lt, false) => order(b, a, 0),
            (Op::Eq, true) | (Op::Ne, false) => {
                (b..operands.end).try_for_each(|b| order(a, b, 0).and_then(|()| order(b, a, 0)))
            }
            (Op::Between, true) => order(b, a, 0).and_then(|()| order(a, b + 1, 0)),
            (Op::Between, false) => self.exclude(store, a, self.ends(b).1, self.ends(b + 1).0),
            (Op::In, true) => {
                let (min, max) = self.ends(a);
                let members =
                    (b..operands.end).map(|b| self.ends(b)).filter(|b| b.0 <= max && min <= b.1);
                let hull =
                    members.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).ok_or(Halt::Wipeout)?;
                self.confine(store, a, hull.0, hull.1)
            }
            (Op::Eq, false) if operands.len() > 2 => Ok(()),
            // What is left says that the first operand differs from each other one.
            _ => (b..operands.end).flat_map(|b| [(a, b), (b, a)]).try_for_each(|(own, other)| {
                self.exclude(store, own, self.ends(other).1, self.ends(other).0)
            }),
        }
    }

    /// Makes the value of an arithmetic operator defined, and inside `least..=most`.
    fn compute(
        &self,
        store: &mut Store,
        op: Op,
        mut operands: Range<usize>,
        least: Wide,
        most: Wide,
    ) -> Result<(), Halt> {
        let (a, b) = (operands.start, operands.start + 1);
        let (min, max) = self.ends(a);
        let mut difference = |least: Wide, most: Wide| {
            self.confine(store, a, least + self.ends(b).0, most + self.ends(b).1)?;
            self.confine(store, b, min - most, max - least)
        };
        match op {
            Op::Sub => difference(least, most),
            Op::Dist => {
                difference(-most, most)?;
                [(a, b), (b, a)].into_iter().try_for_each(|(own, other)| {
                    let (min, max) = self.ends(other);
                    self.exclude(store, own, max - least + 1, min + least - 1)
                })
            }
            Op::Neg => self.confine(store, a, -most, -least),
            Op::Abs | Op::Sqr => {
                let root = |number: Wide| if op == Op::Abs { number } else { number.isqrt() };
                self.confine(store, a, -root(most), root(most))?;
                if least > 0 {
                    self.exclude(store, a, -root(least - 1), root(least - 1))
                } else {
                    Ok(())
                }
            }
            Op::Add => {
                let ends = operands.clone().map(|node| self.ends(node));
                let (low, high) = ends.fold((0, 0), |sum, ends| (sum.0 + ends.0, sum.1 + ends.1));
                operands.try_for_each(|node| {
                    let (min, max) = self.ends(node);
                    self.confine(store, node, max - (high - least), min + (most - low))
                })
            }
            Op::Mul if operands.len() == 2 => self
                .divide(store, a, b, least, most)
                .and_then(|()| self.divide(store, b, a, least, most)),
            Op::Div if min >= 0 && self.ends(b).0 > 0 => {
                self.confine(store, a, least * self.ends(b).0, (most + 1) * self.ends(b).1 - 1)
            }
            Op::Min | Op::Max => {
                let (floor, ceiling) =
                    if op == Op::Min { (least, UNBOUNDED) } else { (-UNBOUNDED, most) };
                operands.clone().try_for_each(|node| self.confine(store, node, floor, ceiling))?;
                let mut able = operands.filter(|&node| self.can_be(node, least, most));
                match (able.next(), able.next()) {
                    (Some(only), None) => self.confine(store, only, least, most),
                    _ => Ok(()),
                }
            }
            Op::If if self.bounds[a].must_hold() => self.confine(store, b, least, most),
            Op::If if !self.bounds[a].may_hold() => self.confine(store, b + 1, least, most),
            Op::If if !self.can_be(b, least, most) => self.decide(store, a, false),
            Op::If if !self.can_be(b + 1, least, most) => self.decide(store, a, true),
            Op::Element if min == max && (0..operands.len() as Wide - 1).contains(&min) => {
                self.confine(store, b + min as usize, least, most)
            }
            Op::Element => {
                self.confine(store, a, 0, operands.len() as Wide - 2)?;
                let unable =
                    (0..).zip(b..operands.end).filter(|item| !self.can_be(item.1, least, most));
                unable
                    .into_iter()
                    .try_for_each(|(number, _)| self.exclude(store, a, number, number))
            }
            _ => Ok(()),
        }
    }

    fn can_be(&self, node: usize, least: Wide, most: Wide) -> bool {
        self.ends(node).0 <= most && least <= self.ends(node).1
    }

    /// Narrows a factor whose product with `other` is inside `least..=most`.
    fn divide(
        &self,
        store: &mut Store,
        factor: usize,
        other: usize,
        least: Wide,
        most: Wide,
    ) -> Result<(), Halt> {
        let (min, max) = self.ends(other);
        if least > 0 || most < 0 {
            self.exclude(store, factor, 0, 0)?;
        } else if min <= 0 && 0 <= max {
            return Ok(());
        }
        // The quotient has its extremes at the ends of the divisors on each side of 0.
        let divisors =
            [min, max, -1, 1].into_iter().filter(|&by| by != 0 && min <= by && by <= max);
        let (mut low, mut high) = (UNBOUNDED, -UNBOUNDED);
        for by in divisors {
            let (least, most) =
                if by > 0 { (least as i64, most as i64) } else { (-most as i64, -least as i64) };
            let by = by.abs() as i64;
            low = low.min((-(-least).div_euclid(by)).into());
            high = high.max(most.div_euclid(by).into());
        }
        self.confine(store, factor, low, high)
    }
}

impl Filter for Intervals {
    const PRIORITY: Priority = Priority::TABLE;

    fn vars(&self) -> Vec<VarId> {
        let of_node = |node: &Node| match node {
            Node::Term(term) => Vec::from_iter(term.variable()),
            Node::Literal(literal) => literal.vars(),
            _ => Vec::new(),
        };
        self.nodes.iter().flat_map(of_node).collect()
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        store.meter.count(3 * self.nodes.len());
        for (at, node) in self.nodes.iter().enumerate().rev() {
            self.bounds[at] = match node {
                Node::Number => continue,
                Node::Term(term) => {
                    let (min, max) = term.bounds(store);
                    Interval::new(min, max)
                }
                Node::Literal(literal) => {
                    let truth = literal.truth(store);
                    Interval::new((!truth.may_fail).into(), truth.may_hold.into())
                }
                Node::Apply(op, operands) => {
                    let bounds = op.bounds(&self.bounds[operands.clone()]);
                    bounds.unwrap_or(Interval { min: -i64::MAX, max: i64::MAX, partial: true })
                }
            };
        }
        if self.bounds[0].must_hold() {
            return Ok(Progress::Entailed);
        }
        self.decide(store, 0, true).map(|()| Progress::Stable)
    }
}
