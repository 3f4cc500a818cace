//! A global constraint as one expression, for whatever has no use for its type.
//!
//! Where there is a choice, the expression is one that can be read a variable at a time with
//! little to remember, which keeps its decision diagram narrow.

use super::{Global, Index, List, Loads, Rank, Span, Task};
use crate::{Condition, Expr, Interval, Op};

/// Terms that range over at most this many numbers are looked at number by number.
const FEW_POINTS: i64 = 256;

fn pair(op: Op, a: &Expr, b: &Expr) -> Expr {
    Expr::apply(op, [a.clone(), b.clone()])
}

fn is(term: &Expr, number: i64) -> Expr {
    pair(Op::Eq, term, &Expr::Const(number))
}

fn constants(numbers: &[i64]) -> Vec<Expr> {
    numbers.iter().copied().map(Expr::Const).collect()
}

fn dot(items: &[Expr], coefficients: &[Expr]) -> Expr {
    Expr::sum(items.iter().zip(coefficients).map(|(item, by)| item.clone().times(by)))
}

/// Each two of the items, the earlier one first, in order of the later.
fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(at, later)| items[..at].iter().map(move |a| (a, later)))
}

fn pick(index: &Expr, first: i32, items: impl IntoIterator<Item = Expr>) -> Expr {
    let index =
        if first == 0 { index.clone() } else { pair(Op::Sub, index, &i64::from(first).into()) };
    Expr::apply(Op::Element, [index].into_iter().chain(items))
}

fn cell(indexes: &[Index], items: &[Expr]) -> Expr {
    let Some((Index { term, first, len }, inner)) = indexes.split_first() else {
        return items[0].clone();
    };
    pick(term, *first, items.chunks(items.len() / len).map(|part| cell(inner, part)))
}

/// Some place of this rank among those that `qualify` is `wanted`.
fn ranked(rank: Rank, qualify: Vec<Expr>, first: i32, wanted: &Condition) -> Expr {
    let numbered = (i64::from(first)..).map(Expr::Const).zip(qualify.iter().cloned());
    let (op, none) = match rank {
        Rank::Any => return Expr::any(numbered.map(|(at, test)| Expr::all([wanted.on(at), test]))),
        Rank::First => (Op::Min, i64::from(first) + qualify.len() as i64),
        Rank::Last => (Op::Max, i64::from(first) - 1),
    };
    let numbers = numbered.map(|(at, test)| Expr::apply(Op::If, [test, at, none.into()]));
    let found = wanted.on(Expr::apply(op, numbers));
    Expr::all([found, Expr::any(qualify)])
}

/// Halves the lists, so that the depth grows only with the logarithm of their length.
fn lex(op: Op, a: &[Expr], b: &[Expr]) -> Expr {
    match (a, b) {
        ([], _) => op.apply(&[0, 0]).into(),
        ([a], [b]) => pair(op, a, b),
        _ => {
            let ((a, rest_of_a), (b, rest_of_b)) =
                (a.split_at(a.len() / 2), b.split_at(a.len() / 2));
            let strict = if matches!(op, Op::Lt | Op::Le) { Op::Lt } else { Op::Gt };
            let tied = a.iter().zip(b).map(|(a, b)| pair(Op::Eq, a, b));
            Expr::any([lex(strict, a, b), Expr::all(tied.chain([lex(op, rest_of_a, rest_of_b)]))])
        }
    }
}

fn apart(a: &[Span], b: &[Span], zero_ignored: bool) -> Expr {
    let before = |a: &Span, b: &Span| pair(Op::Le, &a.end(), &b.origin);
    let sides = a.iter().zip(b).flat_map(|(a, b)| [before(a, b), before(b, a)]);
    let flat = a.iter().chain(b).filter(|_| zero_ignored).map(|span| is(&span.length, 0));
    Expr::any(sides.chain(flat))
}

fn load_at(time: &Expr, tasks: &[Task]) -> Expr {
    Expr::sum(tasks.iter().map(|Task { span, height, .. }| {
        Expr::all([pair(Op::Le, &span.origin, time), pair(Op::Lt, time, &span.end())]).times(height)
    }))
}

/// Every number that the terms can take, if they are few.
fn few_points(terms: &[Expr], of_position: &impl Fn(usize) -> Interval) -> Option<Vec<Expr>> {
    let bounds: Option<Vec<_>> = terms.iter().map(|term| term.bounds(of_position)).collect();
    let Interval { min, max, .. } = bounds?.into_iter().reduce(Interval::hull)?;
    (max - min < FEW_POINTS).then(|| (min..=max).map(Expr::Const).collect())
}

impl Global {
    /// An expression that is true of the same tuples within these bounds. `None` for a circuit,
    /// which has no short one, and if it might have more than about `most_nodes`.
    pub fn definition(
        &self,
        of_position: &impl Fn(usize) -> Interval,
        most_nodes: usize,
    ) -> Option<Expr> {
        let size: usize = self.terms().into_iter().map(Expr::size).sum();
        // Asked with the number of times that a term is copied.
        let fits = |copies: usize| (size.saturating_mul(copies) <= most_nodes).then_some(());
        let points = |terms: Vec<Expr>| {
            let points = few_points(&terms, of_position).unwrap_or(terms);
            fits(points.len()).map(|()| points)
        };
        let body = match self {
            Self::AllDifferent { items, except } => {
                fits(items.len() * (1 + except.len()))?;
                let except = constants(except);
                Expr::all(pairs(items).map(|(a, b)| {
                    let excepted = (!except.is_empty()).then(|| a.clone().among(&except));
                    Expr::any([pair(Op::Ne, a, b)].into_iter().chain(excepted))
                }))
            }
            Self::Sum { items, coefficients, condition } => condition.on(dot(items, coefficients)),
            Self::Count { items, values, condition } => {
                fits(values.iter().map(Expr::size).sum())?;
                condition.on(Expr::sum(items.iter().map(|item| item.clone().among(values))))
            }
            Self::NValues { items, except, condition } => {
                let (numbers, except) = (few_points(items, of_position), constants(except));
                let points = numbers.as_ref().unwrap_or(items);
                fits(points.len() * (1 + except.len()))?;
                let counted = points.iter().enumerate().map(|(at, point)| {
                    let is_new = match numbers {
                        Some(_) => point.clone().among(items),
                        None => point.clone().among(&items[..at]).negated(),
                    };
                    Expr::all([is_new, point.clone().among(&except).negated()])
                });
                condition.on(Expr::sum(counted))
            }
            Self::Cardinality { items, values, occurs, closed } => {
                fits(values.iter().map(Expr::size).sum())?;
                let counts = values.iter().zip(occurs).map(|(value, occurs)| {
                    occurs.on(Expr::sum(items.iter().map(|item| pair(Op::Eq, item, value))))
                });
                let listed = items.iter().filter(|_| *closed).map(|i| i.clone().among(values));
                Expr::all(counts.chain(listed))
            }
            Self::Element { items, indexes, rank, condition } => {
                let meet = || {
                    fits(condition.terms().iter().map(Expr::size).sum())?;
                    Some(Vec::from_iter(items.iter().map(|item| condition.on(item.clone()))))
                };
                match (&indexes[..], rank) {
                    ([], _) => Expr::any(meet()?),
                    (_, Rank::Any) => condition.on(cell(indexes, items)),
                    ([Index { term, first, .. }, ..], _) => {
                        ranked(*rank, meet()?, *first, &Condition::equals(term.clone()))
                    }
                }
            }
            Self::Extremum { greatest, list: List { items, first }, value, position, rank } => {
                fits(if position.is_some() { items.len() } else { 1 })?;
                let best = Expr::apply(if *greatest { Op::Max } else { Op::Min }, items.clone());
                let holders = || items.iter().map(|item| pair(Op::Eq, item, &best)).collect();
                let placed = position.iter().map(|wanted| ranked(*rank, holders(), *first, wanted));
                Expr::all(value.iter().map(|value| value.on(best.clone())).chain(placed))
            }
            Self::Lex { lists, op } => {
                Expr::all(lists.windows(2).map(|two| lex(*op, &two[0], &two[1])))
            }
            Self::Precedence { items, values, covered } => {
                fits(values.len())?;
                let never = Expr::Const(items.len() as i64);
                let first = |&value: &i64| {
                    let places = (0_i64..).zip(items).map(|(at, item)| {
                        Expr::apply(Op::If, [is(item, value), at.into(), never.clone()])
                    });
                    Expr::apply(Op::Min, places.chain([never.clone()]))
                };
                // Two values never share a place, so they tie only if neither occurs.
                let order = values.windows(2).map(|two| Expr::apply(Op::Le, two.iter().map(first)));
                let last = values.last().filter(|_| *covered);
                Expr::all(order.chain(last.map(|last| pair(Op::Lt, &first(last), &never))))
            }
            Self::Channel { list, inverse } => {
                let List { items, first } = inverse.as_ref().unwrap_or(list);
                fits(list.items.len())?;
                // That the items differ follows from the rest, but is known sooner.
                let differ = pairs(&list.items).map(|(a, b)| pair(Op::Ne, a, b));
                let back =
                    list.numbered().map(|(at, item)| is(&pick(item, *first, items.clone()), at));
                Expr::all(differ.chain(back))
            }
            Self::Indicator { list, index } => {
                fits(index.size())?;
                let numbers =
                    [i64::from(list.first), i64::from(list.first) + list.items.len() as i64 - 1];
                let inside = Expr::apply(
                    Op::Between,
                    [index.clone()].into_iter().chain(constants(&numbers)),
                );
                let links =
                    list.numbered().map(|(at, item)| pair(Op::Iff, &is(index, at), &is(item, 1)));
                Expr::all([inside].into_iter().chain(links))
            }
            Self::Circuit { .. } => return None,
            Self::NoOverlap { boxes, zero_ignored } => {
                fits(4 * boxes.len())?;
                Expr::all(pairs(boxes).map(|(a, b)| apart(a, b, *zero_ignored)))
            }
            Self::Cumulative { tasks, condition } => {
                let changes =
                    tasks.iter().flat_map(|task| [task.span.origin.clone(), task.span.end()]);
                let times = points(changes.collect())?;
                let ends =
                    tasks.iter().filter_map(|t| Some(pair(Op::Eq, &t.span.end(), t.end.as_ref()?)));
                let loads = times.iter().map(|time| load_at(time, tasks)).chain([0.into()]);
                Expr::all(ends.chain(loads.map(|load| condition.on(load))))
            }
            Self::BinPacking { items, sizes, loads } => {
                let inside =
                    |bin: &Expr| Vec::from_iter(items.iter().map(|i| pair(Op::Eq, i, bin)));
                match loads {
                    Loads::Used(condition) => {
                        Expr::all(points(items.clone())?.iter().map(inside).map(|inside| {
                            let fits = condition.on(dot(&inside, sizes));
                            // Where an empty bin passes too, the sum stands alone and prunes early.
                            match condition.on(0.into()).bounds(of_position) {
                                Some(empty) if empty.must_hold() => fits,
                                _ => Expr::apply(Op::Imp, [Expr::any(inside), fits]),
                            }
                        }))
                    }
                    Loads::Each(first, conditions) => {
                        fits(conditions.len())?;
                        let bins = (i64::from(*first)..).map(|bin| inside(&bin.into()));
                        Expr::all(bins.zip(conditions).map(|(inside, c)| c.on(dot(&inside, sizes))))
                    }
                }
            }
            Self::Knapsack { items, weights, limit, profits, goal } => {
                Expr::all([limit.on(dot(items, weights)), goal.on(dot(items, profits))])
            }
        };
        let defined = self.strict_terms().into_iter().filter_map(Expr::definedness);
        Some(Expr::all([body].into_iter().chain(defined)))
    }
}
