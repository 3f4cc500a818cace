//! Plans global constraints. A variant that has no filter is planned from its definition.

use std::collections::BTreeSet;
use std::sync::Arc;

use relsieve_model::{Condition, Expr, Global, Index, Interval, List, Loads, Op, Rank, Set};

use super::linear::numbers;
use super::plan::{Failure, Part, Planned, Planner};
use crate::filters::{
    Cardinality, Circuit, Cumulative, Element, Extremum, LexChain, Membership, NValues, NoOverlap,
    Occurrences, Precedence, Span, Task, Term, all_different, channel, variables,
};
use crate::scope::MOST_DEFINITION_NODES;
use crate::{Table, Tuples};

/// Which of `candidates` a condition on numbers alone accepts.
fn accepted(condition: &Condition, candidates: impl Iterator<Item = i64>) -> Option<Vec<i64>> {
    numbers(condition.terms())?;
    Some(candidates.filter(|&candidate| condition.accepts(candidate, &[])).collect())
}

/// The least and the greatest value of any of the terms.
fn extent(terms: &[Term]) -> (i64, i64) {
    terms.iter().map(Term::extent).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
}

/// Whether a bit for each term and each value of any takes at most 512 MB.
fn fit_as_sets(terms: &[Term]) -> bool {
    let ((least, most), total) = (extent(terms), terms.iter().map(Term::len).sum::<usize>());
    terms.len().saturating_mul(total.min(most.abs_diff(least) as usize)) <= 1 << 32
}

fn suits(test: bool) -> Planned {
    test.then_some(()).ok_or(Failure::Unsuited)
}

impl Planner<'_, '_> {
    pub fn global(&mut self, global: &Global) -> Planned {
        if self.attempt(|planner| planner.typed(global))? {
            Ok(())
        } else {
            self.by_definition(global)
        }
    }

    fn by_definition(&mut self, global: &Global) -> Planned {
        let bounds = |var| Interval::around(self.domain(var).values());
        self.require(&global.definition(&bounds, MOST_DEFINITION_NODES).ok_or(Failure::Unsuited)?)
    }

    fn typed(&mut self, global: &Global) -> Planned {
        match global {
            Global::AllDifferent { items, except } => {
                self.items(items).map(|terms| self.all_different(terms, except.clone()))
            }
            Global::Sum { items, coefficients, condition } => {
                self.sum(items, coefficients, condition)
            }
            Global::Count { items, values, condition } => self.count(items, values, condition),
            Global::NValues { items, except, condition } => self.n_values(items, except, condition),
            Global::Cardinality { items, values, occurs, closed } => {
                self.cardinality(items, &numbers(values).ok_or(Failure::Unsuited)?, occurs, *closed)
            }
            Global::Element {
                items,
                indexes,
                condition: Condition::Compare(Op::Eq, value),
                ..
            } if indexes.is_empty() => self.count(
                items,
                std::slice::from_ref(value),
                &Condition::Compare(Op::Ge, 1.into()),
            ),
            Global::Element { items, indexes, rank: Rank::Any, condition } => {
                self.element(items, indexes, condition)
            }
            Global::Extremum { greatest, list, value, position, rank } => {
                self.extremum(*greatest, list, value.as_ref(), position.as_ref(), *rank)
            }
            Global::Lex { lists, op } => {
                suits(lists.first().is_some_and(|list| !list.is_empty()))?;
                let mut lists: Vec<_> =
                    lists.iter().map(|list| self.terms(list)).collect::<Planned<_>>()?;
                if matches!(op, Op::Ge | Op::Gt) {
                    lists.reverse();
                }
                self.add_filter(LexChain::new(lists, matches!(op, Op::Lt | Op::Gt)), true);
                Ok(())
            }
            Global::Precedence { items, values, covered } => self
                .terms(items)
                .map(|items| self.add_filter(Precedence::new(items, values, *covered), true)),
            Global::Channel { list, inverse } => self.channel(list, inverse.as_ref()),
            Global::Circuit { successors, size } => self.circuit(successors, size.as_ref()),
            Global::NoOverlap { boxes, zero_ignored } => self.no_overlap(boxes, *zero_ignored),
            Global::Cumulative { tasks, condition } => self.cumulative(tasks, condition),
            Global::BinPacking { items, sizes, loads } => self.bin_packing(items, sizes, loads),
            Global::Knapsack { items, weights, limit, profits, goal } => {
                self.sum(items, weights, limit).and_then(|()| self.sum(items, profits, goal))
            }
            Global::Element { .. } | Global::Indicator { .. } => Err(Failure::Unsuited),
        }
    }

    /// Items for a filter that copies each domain as a set over the values of all.
    fn items(&mut self, items: &[Expr]) -> Planned<Vec<Term>> {
        let terms = self.terms(items)?;
        suits(fit_as_sets(&terms)).map(|()| terms)
    }

    fn sum(&mut self, items: &[Expr], coefficients: &[Expr], condition: &Condition) -> Planned {
        let Some(coefficients) = numbers(coefficients) else {
            let products =
                Vec::from_iter(items.iter().zip(coefficients).map(|(a, b)| a.clone().times(b)));
            return self.total(&products, condition);
        };
        self.linear(coefficients.into_iter().zip(items), condition, true).map(|part| self.add(part))
    }

    fn total(&mut self, items: &[Expr], condition: &Condition) -> Planned {
        self.linear(items.iter().map(|item| (1, item)), condition, true).map(|part| self.add(part))
    }

    fn count(&mut self, items: &[Expr], values: &[Expr], condition: &Condition) -> Planned {
        suits(items.len().saturating_mul(values.len()) <= MOST_DEFINITION_NODES)?;
        self.total(
            &Vec::from_iter(items.iter().map(|item| item.clone().among(values))),
            condition,
        )?;
        let count = match condition {
            Condition::Compare(Op::Eq | Op::Ge, least) => self.view(least),
            Condition::Compare(Op::Gt, below) => self.view(below).map(|below| below.plus(1)),
            _ => None,
        };
        if let ([value @ Expr::Arg(_)], Some(count)) = (values, count)
            && let Some(items) =
                items.iter().map(|item| self.view(item)).collect::<Option<Vec<_>>>()
            && fit_as_sets(&items)
        {
            let value = self.term(value)?;
            self.add_filter(Membership::new(items, value, count), false);
        }
        Ok(())
    }

    fn n_values(&mut self, items: &[Expr], except: &[i64], condition: &Condition) -> Planned {
        let most = items.len() as i64;
        let counts = accepted(condition, 1..=most).filter(|_| except.is_empty() && most > 1);
        let are_plain = items.iter().all(|item| !matches!(item, Expr::Apply(..)));
        match counts.as_deref() {
            Some(&[all]) if all == most => {
                self.items(items).map(|terms| self.all_different(terms, Vec::new()))
            }
            Some([1]) => self.require(&Expr::Apply(Op::Eq, items.to_vec())),
            Some(counts @ [2, ..]) if counts.len() + 1 == items.len() && are_plain => {
                let differ = |item: &Expr| Expr::apply(Op::Ne, [items[0].clone(), item.clone()]);
                self.require(&Expr::any(items[1..].iter().map(differ)))
            }
            _ => {
                let (items, count) = (self.items(items)?, self.result(0, most, condition)?);
                self.term(&count)
                    .map(|count| self.add_filter(NValues::new(&items, except, count), false))
            }
        }
    }

    fn cardinality(
        &mut self,
        items: &[Expr],
        values: &[i64],
        occurs: &[Condition],
        closed: bool,
    ) -> Planned {
        let listed = BTreeSet::from_iter(values.iter().copied());
        suits(listed.len() == values.len() && values.iter().all(|&value| self.is_modest(value)))?;
        let (items, most) = (self.items(items)?, items.len() as i64);
        let (mut bounds, mut counts) = (Vec::new(), Vec::new());
        for condition in occurs {
            bounds.push(match *condition {
                Condition::Compare(Op::Eq, Expr::Const(only)) => Occurrences::Between(only, only),
                Condition::In(Set::Range(least, most)) => Occurrences::Between(least, most),
                _ => {
                    counts.push(self.result(0, most, condition)?);
                    Occurrences::Equal(self.term(&counts[counts.len() - 1])?)
                }
            });
        }
        self.add_filter(Cardinality::new(&items, values, bounds, closed), counts.is_empty());
        if counts.len() < values.len().max(2) {
            return Ok(());
        }
        let all_count =
            closed || items.iter().flat_map(Term::universe).all(|v| listed.contains(&v));
        self.total(
            &counts,
            &Condition::Compare(if all_count { Op::Eq } else { Op::Le }, most.into()),
        )
    }

    fn element(&mut self, items: &[Expr], indexes: &[Index], condition: &Condition) -> Planned {
        let from_zero = |index: &Index| {
            Expr::apply(Op::Sub, [index.term.clone(), i64::from(index.first).into()])
        };
        let index = match indexes {
            [only] => from_zero(only),
            [row, column] => {
                let last = column.len as i64 - 1;
                self.require(&Condition::In(Set::Range(0, last)).on(from_zero(column)))?;
                Expr::sum([from_zero(row).times(&(last + 1).into()), from_zero(column)])
            }
            _ => return Err(Failure::Unsuited),
        };
        let (index, items) = (self.term(&index)?, self.terms(items)?);
        let result = self.result(extent(&items).0, extent(&items).1, condition)?;
        let result = self.term(&result)?;
        let vars = variables([&index, &result]);
        if !variables(&items).is_empty() || vars.len() < 2 || vars[0] == vars[1] {
            self.add_filter(Element::new(index, &items, result), true);
            return Ok(());
        }
        let (id, mut tuples) = (self.id, Tuples::new(vec![index.len(), result.len()]));
        for (number, at) in index.universe().zip(0..) {
            let item = usize::try_from(number).ok().and_then(|number| items.get(number));
            if let Some(value) = item.and_then(|item| result.index_of(item.at(0))) {
                tuples.push([at, value as u32]);
            }
        }
        let table = Table { vars: vars.clone(), tuples: Arc::new(tuples) };
        self.add(Part::new(vars, true, move |poster| poster.post_table(&table, &[id])));
        Ok(())
    }

    fn extremum(
        &mut self,
        greatest: bool,
        list: &List,
        value: Option<&Condition>,
        position: Option<&Condition>,
        rank: Rank,
    ) -> Planned {
        let items = self.items(&list.items)?;
        let (least, most) = extent(&items);
        let best =
            self.result(least, most, value.unwrap_or(&Condition::In(Set::Range(least, most))))?;
        let result = self.term(&best)?;
        self.add_filter(Extremum::new(greatest, items, result), true);
        let Some(position) = position else { return Ok(()) };
        // Of several holders, any might meet such a condition, so no variable can stand for one.
        suits(rank != Rank::Any || matches!(position, Condition::Compare(Op::Eq, _)))?;
        let (first, len) = (list.first, list.items.len());
        let term = self.result(first.into(), i64::from(first) + len as i64 - 1, position)?;
        let (items, indexes) = (list.items.clone(), vec![Index { term, first, len }]);
        self.global(&Global::Element { items, indexes, rank, condition: Condition::equals(best) })
    }

    /// The items of a list, as numbers from 0 of a list that starts at `first`.
    fn numbering(&mut self, list: &List, first: i32) -> Planned<Vec<Term>> {
        Ok(self.terms(&list.items)?.into_iter().map(|term| term.plus(-i64::from(first))).collect())
    }

    fn channel(&mut self, list: &List, inverse: Option<&List>) -> Planned {
        let forth = self.numbering(list, inverse.unwrap_or(list).first)?;
        let back = inverse.map(|inverse| self.numbering(inverse, list.first)).transpose()?;
        let is_exact = back.as_ref().is_some_and(|back| back.len() == forth.len());
        let (id, vars) = (self.id, variables(forth.iter().chain(back.iter().flatten())));
        self.add(Part::new(vars, is_exact, move |poster| {
            channel::post(poster.builder, &forth, back.as_deref(), id);
            all_different::post(poster.builder, &forth, &[], poster.allowance.is_adaptive, &[id]);
        }));
        Ok(())
    }

    fn circuit(&mut self, successors: &List, size: Option<&Expr>) -> Planned {
        let terms = self.numbering(successors, successors.first)?;
        self.all_different(terms.clone(), Vec::new());
        self.add_filter(Circuit::new(terms), false);
        let moves = successors
            .numbered()
            .map(|(own, next)| Expr::apply(Op::Ne, [next.clone(), own.into()]));
        size.map_or(Ok(()), |size| {
            self.total(&Vec::from_iter(moves), &Condition::equals(size.clone()))
        })
    }

    fn span(&mut self, span: &relsieve_model::Span) -> Planned<Span> {
        Ok(Span { origin: self.term(&span.origin)?, length: self.term(&span.length)? })
    }

    fn no_overlap(&mut self, boxes: &[Vec<relsieve_model::Span>], zero_ignored: bool) -> Planned {
        suits(!boxes.is_empty())?;
        let spans = |spans: &Vec<_>| spans.iter().map(|span| self.span(span)).collect();
        let boxes: Vec<Vec<Span>> = boxes.iter().map(spans).collect::<Planned<_>>()?;
        let pairs = NoOverlap::new(self.poster.builder, &boxes, zero_ignored);
        self.add_filter(pairs, false);
        let dimensions = boxes[0].len();
        if dimensions > 2 || boxes.iter().flatten().any(|span| span.length.extent().0 < 0) {
            return Ok(());
        }
        // The boxes that cross any line are stacked along it, within the room that they all have.
        let one = self.number(1);
        let unit = Span { origin: self.number(0), length: one };
        for along in 0..dimensions {
            let across = |spans: &[Span]| {
                if dimensions == 2 { spans[1 - along].clone() } else { unit.clone() }
            };
            let sides = Vec::from_iter(boxes.iter().map(|spans| across(spans)));
            let start = sides.iter().map(|side| side.origin.extent().0).fold(i64::MAX, i64::min);
            let end = sides
                .iter()
                .map(|s| s.origin.extent().1 + s.length.extent().1)
                .fold(start, i64::max);
            let task = |(spans, side): (&Vec<Span>, Span)| Task {
                span: spans[along].clone(),
                height: side.length,
            };
            let room = self.number(end - start);
            self.add_filter(
                Cumulative::new(boxes.iter().zip(sides).map(task).collect(), room),
                false,
            );
        }
        Ok(())
    }

    fn cumulative(&mut self, tasks: &[relsieve_model::Task], condition: &Condition) -> Planned {
        let limit = match *condition {
            Condition::Compare(Op::Le, ref limit) => self.term(limit)?,
            Condition::Compare(Op::Lt, ref limit) => self.term(limit)?.plus(-1),
            Condition::In(Set::Range(..=0, limit)) => self.term(&limit.into())?,
            _ => return Err(Failure::Unsuited),
        };
        let mut planned = Vec::new();
        for task in tasks {
            let (span, height) = (self.span(&task.span)?, self.term(&task.height)?);
            suits(height.extent().0 >= 0)?;
            planned.push(Task { span, height });
            if let Some(end) = &task.end {
                self.require(&Expr::apply(Op::Eq, [end.clone(), task.span.end()]))?;
            }
        }
        self.add_filter(Cumulative::new(planned, limit), false);
        Ok(())
    }

    /// A sum for each bin's load, and one that says that the loads add up to all the sizes.
    fn bin_packing(&mut self, items: &[Expr], sizes: &[Expr], loads: &Loads) -> Planned {
        let weights = numbers(sizes).filter(|sizes| sizes.iter().all(|&size| size >= 0));
        let total: i64 = weights.ok_or(Failure::Unsuited)?.iter().sum();
        let bounds = items.iter().map(|item| self.bounds(item)).collect::<Option<Vec<_>>>();
        let used = bounds.and_then(|bounds| bounds.into_iter().reduce(Interval::hull));
        let used = used.filter(|used| !used.partial).ok_or(Failure::Unsuited)?;
        let bins = match loads {
            Loads::Each(_, conditions) => conditions.len(),
            Loads::Used(_) => (used.max - used.min + 1) as usize,
        };
        suits(bins.saturating_mul(items.len()) <= MOST_DEFINITION_NODES)?;
        let (first, conditions) = match loads {
            Loads::Each(first, conditions) => (i64::from(*first), Vec::from_iter(conditions)),
            Loads::Used(condition) => {
                // The sums would bind the empty bins too.
                suits(self.bounds(&condition.on(0.into())).is_some_and(Interval::must_hold))?;
                (used.min, vec![condition; bins])
            }
        };
        let mut loads = Vec::new();
        for (bin, condition) in (first..).zip(conditions) {
            let most = match *condition {
                Condition::Compare(Op::Le | Op::Lt, Expr::Const(limit)) => limit.clamp(0, total),
                _ => total,
            };
            let load = self.result(0, most, condition)?;
            let inside = Vec::from_iter(items.iter().map(|item| item.clone().among(&[bin.into()])));
            self.sum(&inside, sizes, &Condition::equals(load.clone()))?;
            loads.push(load);
        }
        let holds_all = first <= used.min && used.max < first + loads.len() as i64;
        self.total(
            &loads,
            &Condition::Compare(if holds_all { Op::Eq } else { Op::Le }, total.into()),
        )
    }
}
