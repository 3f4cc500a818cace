//! Dancing Links (Knuth, The Art of Computer Programming, 7.2.2.1), with colours.
//!
//! Each item heads a circular list of the nodes of its live options. A node that is unlinked keeps
//! its own links, so it can be put back, as long as changes are undone in reverse.

use std::ops::Range;

use super::interface::{Matrix, Smallest};
use crate::problem::Problem;

/// The head of an item's list, or one entry of an option.
#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    item: u32,
    option: u32,
}

#[derive(Clone, Copy)]
struct Item {
    /// Its neighbours among the uncovered primary items. A secondary item is its own neighbour.
    left: u32,
    right: u32,
    size: u32,
    /// Whether it is covered, or has been given a colour.
    settled: bool,
}

/// What to undo.
#[derive(Clone, Copy)]
enum Change {
    Settled { item: usize, colour: Option<u32> },
    Excluded { option: usize },
}

/// See the module's documentation.
pub struct Links {
    /// The head of each item, then the entries of each option.
    nodes: Vec<Node>,
    colours: Vec<Option<u32>>,
    /// Where each option's nodes start, and where the last one's end.
    starts: Vec<u32>,
    /// The items, and last the root of the list of primary ones.
    items: Vec<Item>,
    primary_count: usize,
    trail: Vec<Change>,
    saved: Vec<usize>,
}

impl Links {
    pub fn new(problem: &Problem) -> Self {
        let root = problem.items().len() as u32;
        let head = |item| Node { up: item, down: item, item, option: u32::MAX };
        let alone = |item| Item { left: item, right: item, size: 0, settled: false };
        let mut nodes: Vec<_> = (0..root).map(head).collect();
        let mut items: Vec<_> = (0..=root).map(alone).collect();
        let mut colours = vec![None; nodes.len()];
        let mut starts = vec![root];
        for item in 0..problem.primary_count() {
            let left = std::mem::replace(&mut items[root as usize].left, item as u32);
            items[left as usize].right = item as u32;
            (items[item].left, items[item].right) = (left, root);
        }
        for option in 0..problem.option_count() {
            let entries = if problem.can_choose(option) { problem.option(option) } else { &[] };
            for entry in entries {
                let (item, new) = (entry.item, nodes.len() as u32);
                let up = std::mem::replace(&mut nodes[item as usize].up, new);
                nodes[up as usize].down = new;
                nodes.push(Node { up, down: item, item, option: option as u32 });
                colours.push(entry.colour);
                items[item as usize].size += 1;
            }
            starts.push(nodes.len() as u32);
        }
        let primary_count = problem.primary_count();
        Self { nodes, colours, starts, items, primary_count, trail: Vec::new(), saved: Vec::new() }
    }

    fn nodes_of(&self, option: usize) -> Range<usize> {
        self.starts[option] as usize..self.starts[option + 1] as usize
    }

    fn unlink(&mut self, node: usize) {
        let Node { up, down, item, .. } = self.nodes[node];
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.items[item as usize].size -= 1;
    }

    fn relink(&mut self, node: usize) {
        let Node { up, down, item, .. } = self.nodes[node];
        self.nodes[up as usize].down = node as u32;
        self.nodes[down as usize].up = node as u32;
        self.items[item as usize].size += 1;
    }

    /// Applies `change` to the other nodes of each option of `item` that has not this colour.
    #[inline(always)]
    fn for_rivals(
        &mut self,
        item: usize,
        colour: Option<u32>,
        step: impl Fn(&Node) -> u32,
        change: impl Fn(&mut Self, usize),
    ) {
        let mut node = step(&self.nodes[item]) as usize;
        while node != item {
            if colour.is_none() || self.colours[node] != colour {
                let others = self.nodes_of(self.nodes[node].option as usize);
                others.filter(|&other| other != node).for_each(|other| change(self, other));
            }
            node = step(&self.nodes[node]) as usize;
        }
    }

    /// Knuth's `cover`, or with a colour his `purify`.
    fn settle(&mut self, item: usize, colour: Option<u32>) {
        let Item { left, right, settled: false, .. } = self.items[item] else { return };
        self.items[item].settled = true;
        self.items[left as usize].right = right;
        self.items[right as usize].left = left;
        self.for_rivals(item, colour, |node| node.down, Self::unlink);
        self.trail.push(Change::Settled { item, colour });
    }

    fn undo_to(&mut self, length: usize) {
        while self.trail.len() > length {
            match self.trail.pop().expect("the trail is longer than `length`") {
                Change::Excluded { option } => self.nodes_of(option).for_each(|n| self.relink(n)),
                Change::Settled { item, colour } => {
                    self.for_rivals(item, colour, |node| node.up, Self::relink);
                    let Item { left, right, .. } = self.items[item];
                    self.items[item].settled = false;
                    self.items[left as usize].right = item as u32;
                    self.items[right as usize].left = item as u32;
                }
            }
        }
    }
}

impl Matrix for Links {
    fn reset(&mut self) {
        self.saved.clear();
        self.undo_to(0);
    }

    fn is_live(&self, option: usize) -> bool {
        let is_listed = |node: usize| {
            let Node { up, item, .. } = self.nodes[node];
            let covered = (item as usize) < self.primary_count && self.items[item as usize].settled;
            !covered && self.nodes[up as usize].down as usize == node
        };
        !self.nodes_of(option).is_empty() && self.nodes_of(option).all(is_listed)
    }

    fn exclude(&mut self, option: usize) {
        self.nodes_of(option).for_each(|node| self.unlink(node));
        self.trail.push(Change::Excluded { option });
    }

    fn choose(&mut self, option: usize) {
        for node in self.nodes_of(option) {
            self.settle(self.nodes[node].item as usize, self.colours[node]);
        }
    }

    fn smallest(&self) -> Option<Smallest> {
        let root = self.items.len() - 1;
        let (mut best, mut least) = (root, u32::MAX);
        let mut item = self.items[root].right as usize;
        while item != root && least > 1 {
            let Item { right, size, .. } = self.items[item];
            if size < least {
                (best, least) = (item, size);
            }
            item = right as usize;
        }
        (best != root).then_some(Smallest { item: best, size: least as usize })
    }

    fn next_option(&self, item: usize, cursor: &mut usize) -> usize {
        *cursor = self.nodes[item.max(*cursor)].down as usize;
        self.nodes[*cursor].option as usize
    }

    fn save(&mut self, item: usize) {
        // Every option that will be tried covers the item, so that is done once for all.
        self.settle(item, None);
        self.saved.push(self.trail.len());
    }

    fn restore(&mut self) {
        self.undo_to(*self.saved.last().expect("a state was saved"));
    }

    fn forget(&mut self) {
        self.saved.pop();
    }
}
