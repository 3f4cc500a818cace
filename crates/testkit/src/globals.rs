//! Random global constraints, in every variant, each alone in a model small enough to enumerate.

use relsieve_model::{
    Condition, Constraint, Domain, Expr, Global, Index, List, Loads, Model, Op, Rank, Rule, Set,
    Span, Task, Value,
};

use crate::{Random, random_expr};

/// The most assignments of a model. Past that, terms reuse variables.
const MOST_ASSIGNMENTS: usize = 6000;

type Shape = fn(&mut Draw) -> Global;

/// Every kind of global constraint, by a name for test reports.
const SHAPES: [(&str, Shape); 16] = [
    ("allDifferent", |d| Global::AllDifferent { items: d.some(0..=3), except: d.exceptions() }),
    ("sum", sum),
    ("count", count),
    ("nValues", n_values),
    ("cardinality", cardinality),
    ("element", element),
    ("extremum", extremum),
    ("lex", lex),
    ("precedence", precedence),
    ("channel", channel),
    ("indicator", indicator),
    ("circuit", circuit),
    ("noOverlap", no_overlap),
    ("cumulative", cumulative),
    ("binPacking", bin_packing),
    ("knapsack", knapsack),
];

/// For this seed, a model of each kind of global constraint and some of a predicate, each named.
pub fn lone_constraints(seed: u64) -> impl Iterator<Item = (&'static str, Model)> {
    let globals = SHAPES.into_iter().map(|(name, shape)| (name, Some(shape)));
    globals.chain([("intension", None); 4]).zip(0..).filter_map(move |((name, shape), number)| {
        let mut random = Random::new(seed * 100 + number);
        let roughness = random.pick(&[0, 0, 10, 40]);
        let mut draw = Draw { random, model: Model::new(), assignments: 1, roughness };
        let rule = match shape {
            Some(shape) => Rule::Global(shape(&mut draw).into()),
            None => Rule::Predicate(predicate(&mut draw).into()),
        };
        let mut model = draw.model;
        // A power may be refused for its size.
        model.post(Constraint::new(model.var_ids(), rule)).ok()?;
        Some((name, model))
    })
}

type Values = std::ops::RangeInclusive<Value>;

struct Draw {
    random: Random,
    model: Model,
    assignments: usize,
    /// The chance in a hundred that a term is something other than a new variable.
    roughness: usize,
}

impl Draw {
    fn number(&mut self, values: Values) -> Expr {
        Expr::Const(self.random.value(values).into())
    }

    /// A new variable with most of these values, and now and then a domain of several words.
    fn variable(&mut self, values: Values) -> Expr {
        let mut domain = Vec::from_iter(values.clone().filter(|_| self.random.chance(80)));
        domain.push(self.random.value(values.clone()));
        if self.random.chance(3) {
            let start = self.random.value(-70..=*values.end());
            domain.extend(start..start + 70);
        } else if self.random.chance(3) {
            domain.push(self.random.pick(&[-300, 1000]));
        }
        let (domain, count) = (Domain::from(domain), self.model.variables().len());
        if self.assignments * domain.len() > MOST_ASSIGNMENTS {
            return Expr::Arg(self.random.count(0..=count - 1));
        }
        self.assignments *= domain.len();
        Expr::Arg(self.model.variable(format!("x{count}"), domain).index())
    }

    fn term(&mut self, values: Values) -> Expr {
        let known = self.model.variables().len();
        if !self.random.chance(self.roughness) {
            return self.variable(values);
        }
        match self.random.count(0..=5) {
            0 => self.number(values),
            1 if known > 0 => Expr::Arg(self.random.count(0..=known - 1)),
            2 => random_expr(&mut self.random, known, 2),
            3 => Expr::apply(Op::Sub, [self.variable(values), self.variable(0..=1)]),
            _ => {
                let op = self.random.pick(&[Op::Add, Op::Sub, Op::Mul, Op::Dist, Op::Eq, Op::Mod]);
                let operands = [self.variable(values), self.number(-1..=2)];
                Expr::apply(op, self.random.sample(operands, 2))
            }
        }
    }

    fn terms(&mut self, count: usize, values: Values) -> Vec<Expr> {
        (0..count).map(|_| self.term(values.clone())).collect()
    }

    fn some(&mut self, values: Values) -> Vec<Expr> {
        let count = self.random.pick(&[1, 2, 3, 4, 4, 5, 5]);
        self.terms(count, values)
    }

    /// Mostly a number.
    fn parameter(&mut self, values: Values) -> Expr {
        if self.random.chance(75) { self.number(values) } else { self.term(values) }
    }

    fn parameters(&mut self, count: usize, values: Values) -> Vec<Expr> {
        let are_numbers = self.random.chance(60);
        let parameter = |_| match are_numbers {
            true => self.number(values.clone()),
            false => self.parameter(values.clone()),
        };
        (0..count).map(parameter).collect()
    }

    fn values(&mut self, count: std::ops::RangeInclusive<usize>) -> Vec<i64> {
        let count = self.random.count(count);
        self.random.sample(0..=3, count)
    }

    fn exceptions(&mut self) -> Vec<i64> {
        if self.random.chance(70) { Vec::new() } else { self.values(1..=2) }
    }

    fn condition(&mut self, values: Values) -> Condition {
        use Op::*;
        let least = self.random.value(values.clone()).into();
        let set = match self.random.chance(50) {
            true => Set::Range(least, least + i64::from(self.random.value(-1..=3))),
            false => Set::Members(self.parameters(3, values.clone())),
        };
        let op = self.random.pick(&[Eq, Eq, Eq, Eq, Ne, Lt, Le, Le, Ge, Gt]);
        match self.random.count(0..=9) {
            0 | 1 => Condition::In(set),
            2 => Condition::NotIn(set),
            3..=5 => Condition::Compare(op, self.term(values)),
            _ => Condition::Compare(op, least.into()),
        }
    }

    fn rank(&mut self) -> Rank {
        self.random.pick(&[Rank::Any, Rank::Any, Rank::First, Rank::Last])
    }

    fn first(&mut self) -> Value {
        self.random.pick(&[0, 0, 0, 1, -1])
    }

    fn span(&mut self, latest: Value) -> Span {
        let shortest =
            if self.random.chance(self.roughness) { -1 } else { self.random.value(0..=1) };
        Span { origin: self.term(0..=latest), length: self.parameter(shortest..=3) }
    }
}

fn predicate(d: &mut Draw) -> Expr {
    let arity = d.random.count(1..=4);
    (0..arity).for_each(|_| drop(d.variable(-3..=4)));
    let depth = d.random.count(1..=3);
    let expr = random_expr(&mut d.random, arity, depth);
    if d.random.chance(50) { d.condition(-2..=5).on(expr) } else { expr }
}

fn sum(d: &mut Draw) -> Global {
    let values = d.random.pick(&[0..=1, -1..=2]);
    let items = d.some(values);
    let coefficients = d.random.pick(&[1..=1, -3..=3]);
    let coefficients = d.parameters(items.len(), coefficients);
    Global::Sum { items, coefficients, condition: d.condition(-1..=4) }
}

fn count(d: &mut Draw) -> Global {
    let count = d.random.count(1..=2);
    let values = if d.random.chance(30) { d.terms(1, 0..=3) } else { d.parameters(count, 0..=3) };
    Global::Count { items: d.some(0..=3), values, condition: d.condition(0..=3) }
}

fn n_values(d: &mut Draw) -> Global {
    Global::NValues { items: d.some(0..=3), except: d.exceptions(), condition: d.condition(1..=4) }
}

fn cardinality(d: &mut Draw) -> Global {
    let items = d.some(0..=3);
    let mut values = Vec::from_iter(d.values(1..=4).into_iter().map(Expr::Const));
    if d.random.chance(15) {
        values[0] = d.term(0..=3);
    }
    let are_fixed = d.random.chance(60);
    let occurs = |_| match d.random.value(0..=1).into() {
        least if are_fixed => {
            Condition::In(Set::Range(least, least + i64::from(d.random.value(0..=2))))
        }
        _ if d.random.chance(80) => Condition::equals(d.term(0..=2)),
        _ => d.condition(0..=2),
    };
    let occurs = (0..values.len()).map(occurs).collect();
    Global::Cardinality { items, values, occurs, closed: d.random.chance(30) }
}

fn element(d: &mut Draw) -> Global {
    let lens = d.random.pick(&[&[][..], &[3], &[3], &[4], &[2, 2], &[2, 3]]);
    let index = |&len: &usize| Index { term: d.term(-1..=len as Value), first: d.first(), len };
    let indexes = Vec::from_iter(lens.iter().map(index));
    let count = lens.iter().product::<usize>().max(3);
    let condition =
        if d.random.chance(60) { Condition::equals(d.term(0..=3)) } else { d.condition(0..=3) };
    let items =
        if d.random.chance(60) { d.terms(count, 0..=2) } else { d.parameters(count, 0..=4) };
    Global::Element {
        items,
        rank: if lens.len() == 1 { d.rank() } else { Rank::Any },
        indexes,
        condition,
    }
}

fn extremum(d: &mut Draw) -> Global {
    let position = d.random.chance(35).then(|| d.condition(0..=3));
    let value = (position.is_none() || d.random.chance(50)).then(|| d.condition(0..=4));
    let list = List { items: d.some(0..=4), first: d.first() };
    Global::Extremum { greatest: d.random.chance(50), list, value, position, rank: d.rank() }
}

fn lex(d: &mut Draw) -> Global {
    let (count, width, most) = d.random.pick(&[
        (2, 1, 3),
        (2, 3, 2),
        (3, 2, 3),
        (3, 3, 1),
        (3, 3, 2),
        (3, 4, 1),
        (4, 2, 2),
    ]);
    let lists = (0..count).map(|_| d.terms(width, 0..=most)).collect();
    Global::Lex { lists, op: d.random.pick(&[Op::Lt, Op::Le, Op::Ge, Op::Gt]) }
}

fn precedence(d: &mut Draw) -> Global {
    Global::Precedence {
        items: d.some(0..=3),
        values: d.values(0..=4),
        covered: d.random.chance(30),
    }
}

fn channel(d: &mut Draw) -> Global {
    let (len, other) = d.random.pick(&[(4, 0), (5, 0), (3, 3), (3, 3), (2, 3), (2, 2)]);
    let [first, second] = [d.first(), d.first()];
    let numbers = |first: Value, len: usize| first..=first + len as Value - 1;
    let items = d.terms(len, if other == 0 { numbers(first, len) } else { numbers(second, other) });
    let inverse =
        (other > 0).then(|| List { items: d.terms(other, numbers(first, other)), first: second });
    Global::Channel { list: List { items, first }, inverse }
}

fn indicator(d: &mut Draw) -> Global {
    Global::Indicator {
        list: List { items: d.some(0..=1), first: d.first() },
        index: d.term(-1..=4),
    }
}

fn circuit(d: &mut Draw) -> Global {
    let (nodes, first) = (d.random.pick(&[1, 3, 4, 5, 5, 5]), d.first());
    let size = d
        .random
        .chance(40)
        .then(|| if d.random.chance(50) { d.number(2..=5) } else { d.variable(2..=4) });
    let items = (0..nodes).map(|_| d.variable(first..=first + nodes - 1)).collect();
    Global::Circuit { successors: List { items, first }, size }
}

fn no_overlap(d: &mut Draw) -> Global {
    let (count, dimensions, latest) =
        d.random.pick(&[(3, 1, 5), (4, 1, 6), (2, 2, 3), (3, 2, 3), (2, 3, 2)]);
    let boxes = (0..count).map(|_| (0..dimensions).map(|_| d.span(latest)).collect()).collect();
    Global::NoOverlap { boxes, zero_ignored: d.random.chance(60) }
}

fn cumulative(d: &mut Draw) -> Global {
    let condition = if d.random.chance(70) {
        Condition::Compare(Op::Le, d.parameter(1..=4))
    } else {
        d.condition(0..=4)
    };
    let (count, lowest) = (d.random.count(2..=4), if d.random.chance(10) { -1 } else { 0 });
    let task = |_| Task {
        span: d.span(4),
        end: d.random.chance(10).then(|| d.term(1..=5)),
        height: d.parameter(lowest..=3),
    };
    Global::Cumulative { tasks: (0..count).map(task).collect(), condition }
}

fn bin_packing(d: &mut Draw) -> Global {
    let items = d.some(0..=2);
    let loads = match d.random.count(0..=3) {
        0 | 1 => Loads::Used(d.condition(2..=5)),
        bins => Loads::Each(d.first(), (0..bins).map(|_| d.condition(0..=4)).collect()),
    };
    Global::BinPacking { sizes: d.parameters(items.len(), 0..=3), items, loads }
}

fn knapsack(d: &mut Draw) -> Global {
    let items = d.some(0..=2);
    let (weights, profits) = (d.parameters(items.len(), 1..=3), d.parameters(items.len(), 0..=3));
    Global::Knapsack {
        items,
        weights,
        limit: d.condition(3..=8),
        profits,
        goal: d.condition(2..=6),
    }
}
