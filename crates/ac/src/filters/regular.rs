//! An automaton, deterministic or not, unrolled anew in each pass (Pesant, 2004). Exact.
//!
//! It needs no set-up, where a diagram needs much and is then quicker.

use std::sync::Arc;

use relsieve_kernel::{Halt, Priority, Progress, Revision, Store, bits};
use relsieve_model::{Automaton, State, Transition, VarId};

use super::{Filter, Term, variables};

pub struct Regular {
    automaton: Arc<Automaton>,
    word: Vec<Term>,
    /// Where each state's transitions start.
    starts: Vec<usize>,
    /// For each state, the last round that marked it. Each layer of a pass has its own round.
    marks: Vec<u64>,
    round: u64,
    states: Vec<State>,
    /// The transitions that some prefix reaches, each with its value index, layer by layer.
    edges: Vec<(State, u32, State)>,
    layers: Vec<usize>,
    supported: Vec<u64>,
}

impl Regular {
    /// `None` if the numbers of the states are too far apart to index by.
    pub fn new(automaton: Arc<Automaton>, word: Vec<Term>) -> Option<Self> {
        let moves = automaton.transitions();
        let last =
            moves.iter().map(|t| t.from.max(t.to)).fold(automaton.start(), State::max) as usize;
        (last <= 4 * moves.len() + 64).then_some(())?;
        let starts =
            (0..=last + 1).map(|state| moves.partition_point(|t| (t.from as usize) < state));
        let (starts, marks) = (starts.collect(), vec![0; last + 1]);
        let (round, states, edges, layers, supported) = Default::default();
        Some(Self { automaton, word, starts, marks, round, states, edges, layers, supported })
    }
}

impl Filter for Regular {
    const PRIORITY: Priority = Priority::GLOBAL;
    const IS_IDEMPOTENT: bool = true;

    fn vars(&self) -> Vec<VarId> {
        variables(&self.word)
    }

    #[inline(always)]
    fn filter(&mut self, store: &mut Store) -> Revision {
        let Self { automaton, word, starts, marks, round, states, edges, layers, supported } = self;
        edges.clear();
        layers.clear();
        states.clear();
        states.push(automaton.start());
        for term in &*word {
            let (first, domain) = (edges.len(), store.domain(term.var));
            for state in states.drain(..).map(|state| state as usize) {
                for &Transition { from, value, to } in
                    &automaton.transitions()[starts[state]..starts[state + 1]]
                {
                    let index =
                        term.index_of(value.into()).filter(|&at| bits::contains(domain, at));
                    edges.extend(index.map(|index| (from, index as u32, to)));
                }
            }
            *round += 1;
            let is_new = |&to: &State| std::mem::replace(&mut marks[to as usize], *round) != *round;
            states.extend(edges[first..].iter().map(|edge| edge.2).filter(is_new));
            layers.push(first);
            store.meter.spend(2 + 3 * (edges.len() - first))?;
        }
        states.retain(|&state| automaton.is_final(state));
        if states.is_empty() {
            return Err(Halt::Wipeout);
        }
        for (term, &first) in word.iter().zip(&*layers).rev() {
            *round += 1;
            states.drain(..).for_each(|state| marks[state as usize] = *round);
            supported.clear();
            supported.resize(term.len().div_ceil(64), 0);
            for (from, index, _) in
                edges.drain(first..).filter(|edge| marks[edge.2 as usize] == *round)
            {
                bits::insert(supported, index as usize);
                states.push(from);
            }
            store.intersect(term.var, supported)?;
        }
        Ok(Progress::Stable)
    }
}
