use crate::Value;

/// A state of an [`Automaton`].
pub type State = u32;

/// One move of an [`Automaton`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Transition {
    /// The state that it leaves.
    pub from: State,
    /// The value that it reads.
    pub value: Value,
    /// The state that it enters.
    pub to: State,
}

/// A finite automaton, not necessarily deterministic. XCSP's `regular` and `mdd` are both one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    start: State,
    finals: Vec<State>,
    transitions: Vec<Transition>,
}

impl Automaton {
    /// An automaton that accepts the words that can lead from `start` to one of `finals`.
    pub fn new(start: State, mut finals: Vec<State>, mut transitions: Vec<Transition>) -> Self {
        finals.sort_unstable();
        transitions.sort_unstable();
        Self { start, finals, transitions }
    }

    /// The first state.
    pub fn start(&self) -> State {
        self.start
    }

    /// The accepting states, sorted.
    pub fn finals(&self) -> &[State] {
        &self.finals
    }

    /// The transitions, sorted.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// The transitions that leave `state`, sorted.
    pub fn leaving(&self, state: State) -> &[Transition] {
        let rest = &self.transitions[self.transitions.partition_point(|t| t.from < state)..];
        &rest[..rest.partition_point(|t| t.from == state)]
    }

    /// Whether `state` accepts.
    pub fn is_final(&self, state: State) -> bool {
        self.finals.binary_search(&state).is_ok()
    }

    /// The states that reading `value` can lead to from any of `states`, sorted.
    pub fn step(&self, states: impl IntoIterator<Item = State>, value: Value) -> Vec<State> {
        let mut next = Vec::new();
        for from in states {
            let first = self.transitions.partition_point(|t| (t.from, t.value) < (from, value));
            let moves = self.transitions[first..].iter();
            next.extend(moves.take_while(|t| (t.from, t.value) == (from, value)).map(|t| t.to));
        }
        next.sort_unstable();
        next.dedup();
        next
    }

    /// Whether the automaton accepts `word`.
    pub fn accepts(&self, word: &[Value]) -> bool {
        let reached = word.iter().fold(vec![self.start], |states, &value| self.step(states, value));
        reached.into_iter().any(|state| self.is_final(state))
    }
}
