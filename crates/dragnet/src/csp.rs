//! The chains of one length as a constraint problem.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use relsieve_model::{Constraint, Domain, Expr, Model, Op, Polarity, Relation, Value};
use relsieve_solver::{Config, Error, Level, Search, Solver};

use crate::timeline::Timeline;

/// The sender's number, the receiver's, and the numbers of the date's start and end.
pub(crate) type Link = [Value; 4];

/// A table's index grows with its rows times its values, so larger ones are solved in parts.
const MOST_ROWS: usize = 2048;

/// For each position in a chain, the links that may stand there, sorted.
pub(crate) struct Tables(Vec<Vec<Link>>);

impl Tables {
    /// Follows the links that `leave` each position and sender, in order, from `sources` onwards.
    pub fn trace<L: Iterator<Item = Link>>(
        length: usize,
        sources: impl Iterator<Item = Value>,
        leave: impl Fn(usize, Value) -> L,
    ) -> Self {
        // Each person reached, with whom they came from if it can only be one. Not turning back
        // to that one keeps the tables of a sparse network small.
        let mut reached: BTreeMap<_, Option<Value>> = sources.map(|at| (at, None)).collect();
        let table = |position| {
            let onward = |(sender, came_from)| {
                leave(position, sender).filter(move |link| Some(link[1]) != came_from)
            };
            let table: Vec<_> = std::mem::take(&mut reached).into_iter().flat_map(onward).collect();
            for &[sender, receiver, ..] in &table {
                reached.entry(receiver).or_insert(Some(sender)).take_if(|other| *other != sender);
            }
            table
        };
        Self((0..length).map(table).collect())
    }

    /// Drops the links that can no longer be reached.
    fn retrace(tables: &[Vec<Link>]) -> Self {
        let sources = tables[0].iter().map(|link| link[0]);
        Self::trace(tables.len(), sources, |position, sender| {
            let table = &tables[position];
            let from_sender = table[table.partition_point(|link| link[0] < sender)..].iter();
            from_sender.copied().take_while(move |link| link[0] == sender)
        })
    }

    /// The variables are `person0`, then `person1` and, if dated, `date1`, and so on. Where dates
    /// lie within each other, `date1` is the start, and `until1` follows it.
    pub fn model(&self, timeline: &Timeline) -> Model {
        let column = |table: &[Link], at: usize| -> Domain {
            // XCSP has no empty domain. An empty table rules the stand-in value out.
            if table.is_empty() { [0].into() } else { table.iter().map(|link| link[at]).collect() }
        };
        let mut model = Model::new();
        let mut people = vec![model.variable("person0", column(&self.0[0], 0))];
        let (mut dates, mut constraints) = (Vec::new(), Vec::new());
        for (i, table) in (1..).zip(&self.0) {
            people.push(model.variable(format!("person{i}"), column(table, 1)));
            let mut scope = people[i - 1..].to_vec();
            for (at, name) in (2..).zip(&["date", "until"][..timeline.columns()]) {
                scope.push(model.variable(format!("{name}{i}"), column(table, at)));
            }
            dates.extend(scope.get(2).zip(scope.last()).map(|(&start, &end)| (start, end)));
            let cells = table.iter().flat_map(|link| &link[..scope.len()]).copied().collect();
            let relation = Relation::new(Polarity::Allowed, scope.len(), cells);
            constraints.push(Constraint::table(scope, relation));
        }
        let in_order = Arc::new(Expr::apply(Op::Le, [Expr::Arg(0), Expr::Arg(1)]));
        // A whole day can stand between 15:00 and 9:00 of it, so then neighbours are not enough.
        let reach = if timeline.columns() == 2 { dates.len() } else { 1 };
        for (i, &(start, _)) in dates.iter().enumerate() {
            let later = dates[i + 1..].iter().take(reach);
            constraints.extend(
                later.map(|&(_, end)| Constraint::predicate([start, end], in_order.clone())),
            );
        }
        constraints.push(Constraint::all_different(people));
        for constraint in constraints {
            model.post(constraint).expect("each scope is made to fit its rule");
        }
        model
    }

    /// Calls `visit` on each solution of [`Tables::model`], in lexicographic order.
    pub fn solve<B>(
        self,
        timeline: &Timeline,
        mut visit: impl FnMut(&[Value]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        let config = Config::new(Level::gac(), Search::Lex);
        let (mut parts, mut flow) = (vec![self], ControlFlow::Continue(()));
        while flow.is_continue()
            && let Some(Self(mut tables)) = parts.pop()
        {
            if timeline.columns() > 0 {
                drop_untimely(&mut tables);
            }
            if tables.iter().any(Vec::is_empty) {
                continue;
            }
            let is_large = tables.iter().any(|table| table.len() > MOST_ROWS);
            if is_large && let Some(at) = tables.iter().position(|table| table.len() > 1) {
                let (mut later, half) = (tables.clone(), tables[at].len() / 2);
                later[at] = tables[at].split_off(half);
                parts.extend([Self::retrace(&later), Self::retrace(&tables)]);
                continue;
            }
            Solver::new(&Self(tables).model(timeline), &config)?.solve_with(None, |solution| {
                flow = visit(solution);
                if flow.is_break() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        Ok(flow)
    }
}

/// Drops the links that no walk through all the tables can use with its dates in order. Without
/// this, large tables would be split along every start that is too late to arrive.
fn drop_untimely(tables: &mut [Vec<Link>]) {
    // Forwards, a link needs an earlier one into its sender; backwards, the same with time reversed.
    let forwards = (0..tables.len() - 1).map(|at| (at, at + 1, [1, 0], [2, 3], 1));
    let backwards = (1..tables.len()).rev().map(|at| (at, at - 1, [0, 1], [3, 2], -1));
    for (known, next, [known_end, next_end], [opens, closes], sign) in forwards.chain(backwards) {
        let mut earliest = BTreeMap::new();
        for link in &tables[known] {
            let date = i64::from(link[opens]) * sign;
            earliest.entry(link[known_end]).and_modify(|old| *old = date.min(*old)).or_insert(date);
        }
        let in_time = |link: &Link| {
            earliest
                .get(&link[next_end])
                .is_some_and(|&date| date <= i64::from(link[closes]) * sign)
        };
        tables[next].retain(in_time);
    }
}
