//! An automaton as a machine, by the subset construction.
//!
//! A state is the values of the columns that will be read again, then the automaton's states.

use relsieve_model::{Automaton, Domain, State, Transition, Value};

use super::Machine;
use crate::Scope;

pub struct Reader<'a> {
    automaton: &'a Automaton,
    word: &'a [usize],
    /// For each column, how much of the word is known once it is; that is where the next starts.
    known: Vec<usize>,
    /// The columns that stand more than once, each with its last position.
    repeats: Vec<(usize, usize)>,
    values: Vec<Value>,
    next: Vec<i64>,
}

impl<'a> Reader<'a> {
    pub fn new(automaton: &'a Automaton, scope: &'a Scope) -> Self {
        let word = &scope.columns;
        let (mut known, mut last) = (vec![word.len(); scope.vars.len()], vec![0; scope.vars.len()]);
        for (position, &column) in word.iter().enumerate().rev() {
            last[column] = last[column].max(position);
            if column > 0 {
                known[column - 1] = position;
            }
        }
        let repeated = scope.repeated();
        let repeats =
            last.into_iter().enumerate().filter(|&(column, _)| repeated[column]).collect();
        Self {
            automaton,
            word,
            known,
            repeats,
            values: vec![0; scope.vars.len()],
            next: Vec::new(),
        }
    }

    /// The columns before `layer` that are read again from `position` on.
    fn remembered(&self, layer: usize, position: usize) -> Vec<usize> {
        let again =
            self.repeats.iter().filter(|&&(column, last)| column < layer && last >= position);
        again.map(|repeat| repeat.0).collect()
    }
}

impl Machine for Reader<'_> {
    fn order(&self) -> Vec<usize> {
        (0..self.known.len()).collect()
    }

    fn start(&self) -> Vec<i64> {
        vec![self.automaton.start().into()]
    }

    fn expand(
        &mut self,
        layer: usize,
        state: &[i64],
        domain: &Domain,
        mut emit: impl FnMut(usize, &[i64]),
    ) {
        let (from, to) = (layer.checked_sub(1).map_or(0, |l| self.known[l]), self.known[layer]);
        let (before, after) = (self.remembered(layer, from), self.remembered(layer + 1, to));
        let (values, states) = state.split_at(before.len());
        before
            .iter()
            .zip(values)
            .for_each(|(&column, &value)| self.values[column] = value as Value);
        // The usual case, in one pass over the state's own transitions.
        if let ([], &[only], true) = (&after[..], states, to == from + 1) {
            let accepts = |t: &&Transition| to < self.word.len() || self.automaton.is_final(t.to);
            for moves in self.automaton.leaving(only as State).chunk_by(|a, b| a.value == b.value) {
                self.next.clear();
                self.next.extend(moves.iter().filter(accepts).map(|t| i64::from(t.to)));
                if let Some(index) =
                    domain.index_of(moves[0].value).filter(|_| !self.next.is_empty())
                {
                    emit(index, &self.next);
                }
            }
            return;
        }
        for (index, &value) in domain.values().iter().enumerate() {
            self.values[layer] = value;
            let mut reached =
                self.automaton.step(states.iter().map(|&state| state as State), value);
            for &column in &self.word[from + 1..to] {
                reached = self.automaton.step(reached, self.values[column]);
            }
            if to == self.word.len() {
                reached.retain(|&state| self.automaton.is_final(state));
            }
            if !reached.is_empty() {
                let values = after.iter().map(|&column| i64::from(self.values[column]));
                emit(index, &values.chain(reached.into_iter().map(i64::from)).collect::<Vec<_>>());
            }
        }
    }
}
