//! Whether a global constraint allows a tuple.

use std::collections::{BTreeMap, BTreeSet};

use super::{Global, List, Loads, Rank, Span};
use crate::{Expr, Op, UNDEFINED, Value};

impl Rank {
    /// Those of `positions`, which are in order, that have this rank.
    fn among(self, positions: &[i64]) -> &[i64] {
        match self {
            Self::Any => positions,
            Self::First => &positions[..positions.len().min(1)],
            Self::Last => &positions[positions.len().saturating_sub(1)..],
        }
    }
}

/// The place that `number` has among `len` things that are numbered from `first` on.
fn place(number: i64, first: Value, len: usize) -> Option<usize> {
    usize::try_from(number.checked_sub(first.into())?).ok().filter(|&place| place < len)
}

/// The sum of the amounts of each key.
fn totals(amounts: impl IntoIterator<Item = (i64, i64)>) -> BTreeMap<i64, i64> {
    let mut totals = BTreeMap::new();
    amounts.into_iter().for_each(|(key, amount)| *totals.entry(key).or_default() += amount);
    totals
}

/// The length of the one cycle of a permutation, leaving aside what it fixes.
fn circuit_size(next: &[usize]) -> Option<usize> {
    let moved = || (0..next.len()).filter(|&node| next[node] != node);
    let (start, size) = (moved().next()?, moved().count());
    let tour = std::iter::successors(Some(next[start]), |&node| Some(next[node]));
    (tour.take(size).position(|node| node == start)? + 1 == size).then_some(size)
}

impl Global {
    /// Whether it holds when the scope takes the values of `tuple`.
    pub fn allows(&self, tuple: &[Value]) -> bool {
        let value = |term: &Expr| term.evaluate(tuple);
        if self.strict_terms().into_iter().any(|term| value(term) == UNDEFINED) {
            return false;
        }
        let all = |terms: &[Expr]| Vec::from_iter(terms.iter().map(value));
        let dot = |a: &[Expr], b: &[Expr]| a.iter().zip(b).map(|(a, b)| value(a) * value(b)).sum();
        let item = |list: &List, number| {
            place(number, list.first, list.items.len()).map(|place| value(&list.items[place]))
        };
        let ends = |span: &Span| (value(&span.origin), value(&span.origin) + value(&span.length));
        match self {
            Self::AllDifferent { items, except } => {
                let mut seen = BTreeSet::new();
                items.iter().map(value).all(|item| except.contains(&item) || seen.insert(item))
            }
            Self::Sum { items, coefficients, condition } => {
                condition.accepts(dot(items, coefficients), tuple)
            }
            Self::Count { items, values, condition } => {
                let values = BTreeSet::from_iter(all(values));
                let counted = |item: &i64| *item != UNDEFINED && values.contains(item);
                condition.accepts(items.iter().map(value).filter(counted).count() as i64, tuple)
            }
            Self::NValues { items, except, condition } => {
                let counted = items.iter().map(value).filter(|item| !except.contains(item));
                condition.accepts(BTreeSet::from_iter(counted).len() as i64, tuple)
            }
            Self::Cardinality { items, values, occurs, closed } => {
                let (counts, values) = (totals(items.iter().map(|i| (value(i), 1))), all(values));
                let count = |value| counts.get(value).copied().unwrap_or(0);
                let listed = BTreeSet::from_iter(&values);
                values.iter().zip(occurs).all(|(value, occurs)| occurs.accepts(count(value), tuple))
                    && (!closed || counts.keys().all(|value| listed.contains(value)))
            }
            Self::Element { items, indexes, rank, condition } => {
                let meets = |&place: &i64| condition.accepts(value(&items[place as usize]), tuple);
                let mut selected = Some(0);
                for index in indexes {
                    let inner = place(value(&index.term), index.first, index.len);
                    selected = selected.zip(inner).map(|(outer, inner)| outer * index.len + inner);
                }
                let places = Vec::from_iter((0..items.len() as i64).filter(meets));
                let is_selected = |&place: &i64| Some(place as usize) == selected;
                rank.among(&places).iter().any(|place| indexes.is_empty() || is_selected(place))
            }
            Self::Extremum { greatest, list, value: condition, position, rank } => {
                let best = if *greatest { Op::Max } else { Op::Min }.apply(&all(&list.items));
                let holders = list.numbered().filter(|(_, item)| value(item) == best);
                let holders = Vec::from_iter(holders.map(|(number, _)| number));
                condition.iter().all(|condition| condition.accepts(best, tuple))
                    && position.iter().all(|position| {
                        rank.among(&holders).iter().any(|&number| position.accepts(number, tuple))
                    })
            }
            Self::Lex { lists, op } => lists
                .windows(2)
                .all(|pair| op.apply(&[all(&pair[0]).cmp(&all(&pair[1])) as i64, 0]) == 1),
            Self::Precedence { items, values, covered } => {
                let items = all(items);
                let first = |value: &i64| items.iter().position(|item| item == value);
                let firsts = Vec::from_iter(values.iter().map(first));
                let follows = |pair: &[Option<usize>]| {
                    pair[1].is_none_or(|later| pair[0].is_some_and(|earlier| earlier < later))
                };
                firsts.windows(2).all(follows) && !(*covered && firsts.contains(&None))
            }
            Self::Channel { list, inverse } => {
                let inverse = inverse.as_ref().unwrap_or(list);
                list.numbered().all(|(number, term)| item(inverse, value(term)) == Some(number))
            }
            Self::Indicator { list, index } => {
                item(list, value(index)) == Some(1)
                    && list.items.iter().filter(|item| value(item) == 1).count() == 1
            }
            Self::Circuit { successors: List { items, first }, size } => {
                let next = items.iter().map(|item| place(value(item), *first, items.len()));
                let found = next.collect::<Option<Vec<_>>>().and_then(|next| circuit_size(&next));
                found.is_some_and(|found| size.iter().all(|size| value(size) == found as i64))
            }
            Self::NoOverlap { boxes, zero_ignored } => {
                let boxes = boxes.iter().map(|spans| Vec::from_iter(spans.iter().map(ends)));
                let is_ignored = |spans: &[(i64, i64)]| spans.iter().any(|span| span.0 == span.1);
                let boxes = Vec::from_iter(boxes.filter(|b| !(*zero_ignored && is_ignored(b))));
                boxes.iter().enumerate().all(|(at, first)| {
                    boxes[..at].iter().all(|second| {
                        first.iter().zip(second).any(|(a, b)| a.1 <= b.0 || b.1 <= a.0)
                    })
                })
            }
            Self::Cumulative { tasks, condition } => {
                let steps = tasks.iter().flat_map(|task| {
                    let ((origin, end), height) = (ends(&task.span), value(&task.height));
                    [(origin, height), (end.max(origin), -height)]
                });
                let loads = totals(steps).into_values().scan(0, |load, step| {
                    *load += step;
                    Some(*load)
                });
                loads.chain([0]).all(|load| condition.accepts(load, tuple))
                    && tasks.iter().all(|t| t.end.iter().all(|end| value(end) == ends(&t.span).1))
            }
            Self::BinPacking { items, sizes, loads } => {
                let used = totals(all(items).into_iter().zip(all(sizes)));
                match loads {
                    Loads::Used(each) => used.values().all(|&load| each.accepts(load, tuple)),
                    Loads::Each(first, conditions) => {
                        (i64::from(*first)..).zip(conditions).all(|(bin, condition)| {
                            condition.accepts(used.get(&bin).copied().unwrap_or(0), tuple)
                        })
                    }
                }
            }
            Self::Knapsack { items, weights, limit, profits, goal } => {
                limit.accepts(dot(items, weights), tuple)
                    && goal.accepts(dot(items, profits), tuple)
            }
        }
    }
}
