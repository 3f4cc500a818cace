//! The forward and backward passes of the count.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::plan::{Plan, SLOT_BITS, State, Step};
use super::weight::{Binomials, Weight, Wide};
use super::{Frontier, Tangled};

/// The budget of memory: the most counts and transitions that are stored, about 600 MB.
const MAX_ENTRIES: usize = 20_000_000;

/// The most states after one step. The next may have nine times as many before it is checked.
const MAX_STATES: usize = 500_000;

/// The budget of time: the most multiplications in one product of components.
const MAX_PRODUCT: usize = 200_000_000;

/// The ways to put `k` mines on `n` cells of a group, at `[n][k]`.
const WAYS: [[f64; 9]; 9] = {
    let mut ways = [[1.0; 9]; 9];
    let mut at = 0;
    while at < 81 {
        let (n, k) = (at / 9, at % 9);
        if 0 < k && k < n {
            ways[n][k] = ways[n - 1][k - 1] + ways[n - 1][k];
        }
        at += 1;
    }
    ways
};

/// The result of a count.
#[derive(Clone, Debug)]
pub(crate) struct Census {
    pub layouts: Wide,
    /// The chance that a free cell is a mine.
    pub free_risk: f64,
    /// The least and the most mines that the clues alone allow, unless they clash.
    pub mines: Option<RangeInclusive<usize>>,
}

impl Census {
    const CLASH: Self = Self { layouts: Wide::ZERO, free_risk: 0.0, mines: None };

    pub fn is_possible(&self) -> bool {
        self.layouts != Wide::ZERO
    }
}

/// A set of partial layouts, with one count for each number of mines from `least` to `most`.
#[derive(Clone, Copy)]
struct Node {
    least: u32,
    most: u32,
    start: u32,
}

impl Node {
    #[inline]
    fn counts(self) -> Range<usize> {
        self.start as usize..(self.start + self.most - self.least + 1) as usize
    }

    /// Where the counts of `from` land in this node when `mines` are added to them.
    #[inline]
    fn landing(self, from: Self, mines: u32) -> usize {
        (self.start + from.least + mines - self.least) as usize
    }
}

/// Putting `mines` on the group of a step leads from one state to another.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    mines: u8,
}

/// The lengths of the stores of a tally, to go back to.
#[derive(Clone, Copy)]
struct Mark {
    nodes: usize,
    counts: usize,
    edges: usize,
    products: usize,
    /// The node of all that has been counted.
    whole: usize,
}

pub(super) struct Tally<W> {
    nodes: Vec<Node>,
    /// For each node and number of mines, the ways to get there.
    ways_in: Vec<W>,
    /// For each node and number of mines, the ways to complete the layout.
    ways_out: Vec<W>,
    edges: Vec<Edge>,
    edges_of_step: Vec<Range<usize>>,
    /// Nodes of separate components, and the node of both together.
    products: Vec<[usize; 3]>,
    /// The state after every component but the first.
    others: Option<Mark>,
    states: Vec<State>,
    next_states: Vec<State>,
    index: FxHashMap<State, usize>,
    binomials: Binomials,
    /// The counts and transitions of all finished counts.
    pub work: u64,
}

impl<W> Default for Tally<W> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            ways_in: Vec::new(),
            ways_out: Vec::new(),
            edges: Vec::new(),
            edges_of_step: Vec::new(),
            products: Vec::new(),
            others: None,
            states: Vec::new(),
            next_states: Vec::new(),
            index: FxHashMap::default(),
            binomials: Binomials::default(),
            work: 0,
        }
    }
}

impl<W: Weight> Tally<W> {
    /// Drops what was kept for the last plan.
    pub fn forget(&mut self) {
        self.others = None;
    }

    pub fn count(
        &mut self,
        plan: &Plan,
        frontier: &Frontier,
        free: usize,
    ) -> Result<Census, Tangled> {
        if plan.lone_clues.iter().any(|&clue| frontier.clues[clue].need != 0) {
            return Ok(Census::CLASH);
        }
        if self.others.is_none() {
            self.others = self.count_others(plan, frontier)?;
        }
        let Some(others) = self.others else { return Ok(Census::CLASH) };
        self.go_back(others);
        let first = plan.components.first().cloned().unwrap_or_default();
        let Some(first) = self.count_component(plan, frontier, first)? else {
            return Ok(Census::CLASH);
        };
        let whole = self.multiply(others.whole, first)?;
        self.work += (self.ways_in.len() + self.edges.len()) as u64;
        Ok(self.add_free_cells(self.nodes[whole], frontier.mines, free))
    }

    fn go_back(&mut self, mark: Mark) {
        self.nodes.truncate(mark.nodes);
        self.ways_in.truncate(mark.counts);
        self.edges.truncate(mark.edges);
        self.products.truncate(mark.products);
    }

    /// Multiplies the components in pairs, so that few of the products are long.
    fn count_others(&mut self, plan: &Plan, frontier: &Frontier) -> Result<Option<Mark>, Tangled> {
        self.go_back(Mark { nodes: 0, counts: 0, edges: 0, products: 0, whole: 0 });
        self.edges_of_step.resize(plan.steps.len(), 0..0);
        let mut factors = std::collections::VecDeque::with_capacity(plan.components.len());
        for steps in plan.components.iter().skip(1) {
            let Some(node) = self.count_component(plan, frontier, steps.clone())? else {
                return Ok(None);
            };
            factors.push_back(node);
        }
        let mut whole = factors.pop_front().unwrap_or_else(|| self.empty_layout());
        while let Some(factor) = factors.pop_front() {
            factors.push_back(self.multiply(whole, factor)?);
            whole = factors.pop_front().expect("a product was just added");
        }
        Ok(Some(Mark {
            nodes: self.nodes.len(),
            counts: self.ways_in.len(),
            edges: self.edges.len(),
            products: self.products.len(),
            whole,
        }))
    }

    fn empty_layout(&mut self) -> usize {
        self.nodes.push(Node { least: 0, most: 0, start: self.ways_in.len() as u32 });
        self.ways_in.push(W::from(1.0));
        self.nodes.len() - 1
    }

    /// The node of a whole component, unless its clues clash.
    fn count_component(
        &mut self,
        plan: &Plan,
        frontier: &Frontier,
        steps: Range<usize>,
    ) -> Result<Option<usize>, Tangled> {
        self.empty_layout();
        self.states.clear();
        self.states.push(0);
        for index in steps {
            let step = &plan.steps[index];
            let (first_node, first_edge) = (self.nodes.len(), self.edges.len());
            self.expand(plan, frontier, step);
            if self.states.is_empty() {
                return Ok(None);
            }
            if self.states.len() > MAX_STATES {
                return Err(Tangled);
            }
            self.allot(first_node)?;
            self.edges_of_step[index] = first_edge..self.edges.len();
            for edge in &self.edges[first_edge..] {
                let (from, to) = (self.nodes[edge.from as usize], self.nodes[edge.to as usize]);
                let ways = W::from(WAYS[usize::from(step.size)][usize::from(edge.mines)]);
                let (before, after) =
                    self.ways_in.split_at_mut(to.landing(from, edge.mines.into()));
                for (sum, &count) in after.iter_mut().zip(&before[from.counts()]) {
                    *sum += count * ways;
                }
            }
        }
        // Every clue is closed, so one state is left.
        Ok(Some(self.nodes.len() - 1))
    }

    /// Makes the states, nodes and edges of one step.
    fn expand(&mut self, plan: &Plan, frontier: &Frontier, step: &Step) {
        let links = &plan.links[step.links.clone()];
        let (mut one_each, mut entering): (State, State) = (0, 0);
        let mut allowed = (0, step.size as i8);
        for link in links {
            one_each |= 1 << link.shift;
            if link.opens {
                let need = frontier.clues[link.clue as usize].need;
                allowed = (allowed.0.max(need - link.room as i8), allowed.1.min(need));
                entering |= State::from(need.max(0) as u8) << link.shift;
            }
        }
        let first_new = self.nodes.len();
        let states = std::mem::take(&mut self.states);
        self.next_states.clear();
        for (from, &state) in (first_new - states.len()..).zip(&states) {
            let (mut fewest, mut most) = allowed;
            for link in links.iter().filter(|link| !link.opens) {
                let need = (state >> link.shift) as i8 & ((1 << SLOT_BITS) - 1);
                (fewest, most) = (fewest.max(need - link.room as i8), most.min(need));
            }
            let source = self.nodes[from];
            for mines in (fewest..most + 1).map(|mines| mines as u8) {
                let to = first_new + self.intern(state + entering - one_each * State::from(mines));
                let (least, most) =
                    (source.least + u32::from(mines), source.most + u32::from(mines));
                match self.nodes.get_mut(to) {
                    Some(node) => {
                        (node.least, node.most) = (node.least.min(least), node.most.max(most))
                    }
                    None => self.nodes.push(Node { least, most, start: 0 }),
                }
                self.edges.push(Edge { from: from as u32, to: to as u32, mines });
            }
        }
        self.states = std::mem::replace(&mut self.next_states, states);
    }

    /// The number of a state among those of this step.
    #[inline]
    fn intern(&mut self, state: State) -> usize {
        /// Most steps have so few states that a scan is faster than a hash table.
        const SCANNED: usize = 16;
        let known = self.next_states.len();
        let number = if known < SCANNED {
            self.next_states.iter().position(|&other| other == state).unwrap_or(known)
        } else {
            *self.index.entry(state).or_insert(known)
        };
        if number == known {
            self.next_states.push(state);
            if known + 1 == SCANNED {
                self.index.clear();
                self.index.extend(self.next_states.iter().copied().zip(0..));
            }
        }
        number
    }

    /// Makes room for the counts of the nodes from `first` on.
    #[inline]
    fn allot(&mut self, first: usize) -> Result<(), Tangled> {
        let mut end = self.ways_in.len();
        for node in &mut self.nodes[first..] {
            node.start = end as u32;
            end += (node.most - node.least + 1) as usize;
        }
        if end + self.edges.len() > MAX_ENTRIES {
            return Err(Tangled);
        }
        self.ways_in.resize(end, W::ZERO);
        Ok(())
    }

    fn multiply(&mut self, left: usize, right: usize) -> Result<usize, Tangled> {
        let (a, b, both) = (self.nodes[left], self.nodes[right], self.nodes.len());
        if a.counts().len() * b.counts().len() > MAX_PRODUCT {
            return Err(Tangled);
        }
        self.nodes.push(Node { least: a.least + b.least, most: a.most + b.most, start: 0 });
        self.allot(both)?;
        self.products.push([left, right, both]);
        let (factors, product) = self.ways_in.split_at_mut(self.nodes[both].start as usize);
        for (shift, &count) in factors[a.counts()].iter().enumerate() {
            for (sum, &other) in product[shift..].iter_mut().zip(&factors[b.counts()]) {
                *sum += count * other;
            }
        }
        Ok(both)
    }

    /// Completes each layout of the frontier with the mines that it leaves for the free cells.
    fn add_free_cells(&mut self, whole: Node, mines: Option<isize>, free: usize) -> Census {
        self.ways_out.clear();
        self.ways_out.resize(self.ways_in.len(), W::ZERO);
        let (mut layouts, mut mined, mut clear) = (W::ZERO, W::ZERO, W::ZERO);
        for (placed, at) in (whole.least as isize..).zip(whole.counts()) {
            let left = mines.map(|mines| mines - placed);
            let ways =
                left.map_or(W::from(1.0), |left| W::from_wide(self.binomials.get(free, left)));
            if ways != W::ZERO {
                self.ways_out[at] = ways;
                let count = self.ways_in[at] * ways;
                let on_free = left.map_or(free as f64 / 2.0, |left| left as f64);
                layouts += count;
                mined += count * W::from(on_free);
                clear += count * W::from(free as f64 - on_free);
            }
        }
        let mines = Some(whole.least as usize..=whole.most as usize + free);
        Census { layouts: layouts.into(), free_risk: risk(mined, clear), mines }
    }

    /// The backward pass: the layouts through an edge are the ways in times the ways out.
    pub fn weigh(&mut self, plan: &Plan, risks: &mut [f64]) {
        for &[left, right, both] in self.products.iter().rev() {
            let (factors, product) = self.ways_out.split_at_mut(self.nodes[both].start as usize);
            for (one, other) in [(left, right), (right, left)] {
                let others = &self.ways_in[self.nodes[other].counts()];
                for (shift, sum) in factors[self.nodes[one].counts()].iter_mut().enumerate() {
                    for (&ways_in, &ways_out) in others.iter().zip(&product[shift..]) {
                        *sum += ways_in * ways_out;
                    }
                }
            }
        }
        for (step, edges) in plan.steps.iter().zip(&self.edges_of_step).rev() {
            let (mut mined, mut clear) = (W::ZERO, W::ZERO);
            for edge in &self.edges[edges.clone()] {
                let (from, to) = (self.nodes[edge.from as usize], self.nodes[edge.to as usize]);
                let ways = W::from(WAYS[usize::from(step.size)][usize::from(edge.mines)]);
                let (before, after) =
                    self.ways_out.split_at_mut(to.landing(from, edge.mines.into()));
                let source = before[from.counts()].iter_mut().zip(&self.ways_in[from.counts()]);
                let mut through = W::ZERO;
                for ((sum, &ways_in), &ways_out) in source.zip(&*after) {
                    let onward = ways_out * ways;
                    *sum += onward;
                    through += ways_in * onward;
                }
                mined += through * W::from(edge.mines.into());
                clear += through * W::from((step.size - edge.mines).into());
            }
            risks[step.group] = risk(mined, clear);
        }
    }
}

/// The share of `mined`, kept from rounding to 0 or 1 unless it is exactly that.
fn risk<W: Weight>(mined: W, clear: W) -> f64 {
    if mined == W::ZERO {
        0.0
    } else if clear == W::ZERO {
        1.0
    } else {
        mined.share_of(mined + clear).clamp(f64::MIN_POSITIVE, 1.0_f64.next_down())
    }
}
