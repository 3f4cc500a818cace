//! Tabulates a small expression by computing it on all assignments at once, an operator at a time.

use relsieve_model::{Expr, Op, UNDEFINED};

use crate::{Scope, Tuples};

/// An expression's value on each assignment, or one value if it is the same on all.
type Values = Vec<i64>;

/// All assignments of some columns, in lexicographic order.
struct Assignments<'s> {
    scope: &'s Scope,
    columns: Vec<usize>,
    len: usize,
}

#[inline(always)]
fn combine(op: Op, mut a: Values, mut b: Values) -> Values {
    match (&a[..], &b[..]) {
        (_, &[b]) => a.iter_mut().for_each(|a| *a = op.apply(&[*a, b])),
        (&[a], _) => {
            b.iter_mut().for_each(|b| *b = op.apply(&[a, *b]));
            return b;
        }
        _ => a.iter_mut().zip(b).for_each(|(a, b)| *a = op.apply(&[*a, b])),
    }
    a
}

/// Gives each common operator a loop of its own, which then has no branch on the operator.
fn combine_quickly(op: Op, a: Values, b: Values) -> Values {
    macro_rules! specialise {
        ($($common:ident)+) => {
            match op {
                $(Op::$common => combine(Op::$common, a, b),)+
                _ => combine(op, a, b),
            }
        };
    }
    specialise!(Add Sub Mul Dist Lt Le Ge Gt Ne Eq And Or Imp Iff)
}

impl<'s> Assignments<'s> {
    fn new(scope: &'s Scope, columns: Vec<usize>) -> Self {
        Self {
            len: columns.iter().map(|&column| scope.domains[column].len()).product(),
            scope,
            columns,
        }
    }

    fn column(&self, column: usize) -> Values {
        let values = self.scope.domains[column].values();
        let Some(at) = self.columns.iter().position(|&own| own == column) else {
            return vec![values[0].into()];
        };
        let run =
            self.columns[at + 1..].iter().map(|&later| self.scope.domains[later].len()).product();
        let mut cycle = Vec::with_capacity(self.len);
        values.iter().for_each(|&value| cycle.extend(std::iter::repeat_n(i64::from(value), run)));
        while cycle.len() < self.len {
            cycle.extend_from_within(..cycle.len().min(self.len - cycle.len()));
        }
        cycle
    }

    fn evaluate(&self, expr: &Expr) -> Values {
        let (op, operands) = match expr {
            Expr::Const(number) => return vec![*number],
            Expr::Arg(position) => return self.column(self.scope.columns[*position]),
            Expr::Apply(op, operands) => (*op, operands),
        };
        let values = operands.iter().map(|operand| self.evaluate(operand));
        if operands.len() == 2 || (operands.len() > 2 && op.is_associative()) {
            return values.reduce(|a, b| combine_quickly(op, a, b)).unwrap_or_default();
        }
        let (values, mut row) = (Vec::from_iter(values), vec![0; operands.len()]);
        let on_row = |at: usize| {
            row.iter_mut()
                .zip(&values)
                .for_each(|(cell, values)| *cell = values[at.min(values.len() - 1)]);
            op.apply(&row)
        };
        (0..values.iter().map(Vec::len).fold(1, usize::max)).map(on_row).collect()
    }

    /// Calls `visit` with the value indexes of each assignment, and the expression's value there.
    fn for_each(&self, expr: &Expr, mut visit: impl FnMut(&[u32], i64)) {
        let sizes =
            Vec::from_iter(self.columns.iter().map(|&c| self.scope.domains[c].len() as u32));
        let mut row = vec![0; sizes.len()];
        for &value in self.evaluate(expr).iter().cycle().take(self.len) {
            visit(&row, value);
            for (cell, &size) in row.iter_mut().zip(&sizes).rev() {
                *cell = if *cell + 1 < size { *cell + 1 } else { 0 };
                if *cell > 0 {
                    break;
                }
            }
        }
    }
}

pub fn is_true(value: i64) -> bool {
    value != 0 && value != UNDEFINED
}

impl Scope {
    /// An expression's value on each assignment of the open columns, in lexicographic order.
    pub(crate) fn evaluate(&self, expr: &Expr) -> Vec<i64> {
        let all = Assignments::new(self, self.open_columns().collect());
        let mut values = all.evaluate(expr);
        values.resize(all.len, values[0]);
        values
    }

    /// If `expr` says that an open column equals a function of the others: the two.
    fn function<'e>(&self, expr: &'e Expr) -> Option<(usize, &'e Expr)> {
        let Expr::Apply(Op::Eq, sides) = expr else { return None };
        let [a, b] = &sides[..] else { return None };
        [(a, b), (b, a)].into_iter().find_map(|(result, function)| {
            let &Expr::Arg(position) = result else { return None };
            let (column, mut is_read) = (self.columns[position], false);
            function.for_each_position(&mut |position| is_read |= self.columns[position] == column);
            (!is_read && self.domains[column].len() > 1).then_some((column, function))
        })
    }

    /// How many assignments [`Scope::enumerate`] tries, up to `usize::MAX`.
    pub(crate) fn trials(&self, expr: &Expr) -> usize {
        let result = self.function(expr).map(|function| function.0);
        let tried = self.open_columns().filter(|&column| Some(column) != result);
        tried.fold(1, |trials, column| trials.saturating_mul(self.domains[column].len()))
    }

    /// The tuples of which an expression is true, over the open columns.
    pub(crate) fn enumerate(&self, expr: &Expr) -> Tuples {
        let mut open = Vec::from_iter(self.open_columns());
        let mut tuples = Tuples::new(open.iter().map(|&c| self.domains[c].len()).collect());
        let Some((result, function)) = self.function(expr) else {
            Assignments::new(self, open).for_each(expr, |row, value| {
                if is_true(value) {
                    tuples.push(row.iter().copied());
                }
            });
            return tuples;
        };
        let place = open.partition_point(|&column| column < result);
        open.remove(place);
        Assignments::new(self, open).for_each(function, |row, value| {
            if let Some(index) =
                value.try_into().ok().and_then(|v| self.domains[result].index_of(v))
            {
                tuples
                    .push(row[..place].iter().chain(&[index as u32]).chain(&row[place..]).copied());
            }
        });
        tuples
    }
}
