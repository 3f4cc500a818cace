//! The global constraints of XCSP 2.1, whose parameters nest as `[ {1 X} {2 Y} ] <eq/> 3`.

use relsieve_model::{Condition, Expr, Global, Index, Op, Rank, Span, Task};

use crate::builder::{Builder, undeclared};
use crate::error::{Fault, Result, excerpt};
use crate::xml::Element;
use crate::{limits, operators};

const BRACKETS: [char; 4] = ['[', ']', '{', '}'];

pub enum Parameter {
    Term(Expr),
    Comparison(Op),
    Nil,
    /// `/name`, before a value of a dictionary.
    Key(String),
    List(Vec<Parameter>),
    Dictionary(Vec<Parameter>),
}

/// The lists that are open, outermost first, each with the bracket that will close it.
struct Nesting(Vec<(char, Vec<Parameter>)>);

impl Nesting {
    fn push(&mut self, parameter: Parameter) {
        self.0.last_mut().expect("the outermost list never closes").1.push(parameter);
    }

    fn bracket(&mut self, bracket: char) -> Result<()> {
        if let Some(close) = [('[', ']'), ('{', '}')].iter().find(|pair| pair.0 == bracket) {
            self.0.push((close.1, Vec::new()));
            return limits::check_depth(self.0.len());
        }
        let (_, items) = self.0.pop_if(|open| open.0 == bracket).ok_or_else(unbalanced)?;
        self.push(if bracket == ']' {
            Parameter::List(items)
        } else {
            Parameter::Dictionary(items)
        });
        Ok(())
    }

    /// A name may hold brackets itself, so the longest run of the word that is a term is one.
    fn word(&mut self, builder: &mut Builder, mut word: &str) -> Result<()> {
        while let Some(first) = word.chars().next() {
            builder.terms.spend(1)?;
            let mut length = 1;
            if BRACKETS.contains(&first) {
                self.bracket(first)?;
            } else {
                let ends = word.match_indices(BRACKETS).map(|(end, _)| end).take(limits::NESTING);
                let term = |end: usize| Some((end, term(builder, &word[..end])?));
                let parameter;
                (length, parameter) = ends
                    .chain([word.len()])
                    .filter_map(term)
                    .last()
                    .ok_or_else(|| undeclared(word))?;
                self.push(parameter);
            }
            word = &word[length..];
        }
        Ok(())
    }
}

fn unbalanced() -> Fault {
    Fault::malformed("the brackets do not match")
}

fn term(builder: &Builder, word: &str) -> Option<Parameter> {
    let key = || word.strip_prefix('/').map(|key| Parameter::Key(key.to_owned()));
    builder.variable_or_number(word).map(Parameter::Term).or_else(key)
}

pub fn parameters(builder: &mut Builder, element: &Element) -> Result<Vec<Parameter>> {
    let (mut nesting, mut start) = (Nesting(vec![(' ', Vec::new())]), 0);
    for child in element.children.iter().map(Some).chain([None]) {
        let end = child.map_or(element.text.len(), |child| child.place_in_text);
        let mut words = element.text[start..end].split_ascii_whitespace();
        words.try_for_each(|word| nesting.word(builder, word))?;
        start = end;
        if let Some(child) = child {
            child.parts([])?;
            nesting.push(match operators::find(child.name) {
                Some(op) if op.is_comparison() => Parameter::Comparison(op),
                _ if child.name == "nil" => Parameter::Nil,
                _ => return Err(child.unsupported()),
            });
        }
    }
    <[_; 1]>::try_from(nesting.0).map(|[(_, parameters)]| parameters).map_err(|_| unbalanced())
}

fn terms(parameters: &[Parameter]) -> Option<Vec<Expr>> {
    let term = |parameter: &Parameter| match parameter {
        Parameter::Term(term) => Some(term.clone()),
        _ => None,
    };
    parameters.iter().map(term).collect()
}

/// The values of a dictionary that has these keys, or that lists values in their order.
fn fields<const N: usize>(parameter: &Parameter, keys: [&str; N]) -> Option<[Option<Expr>; N]> {
    let Parameter::Dictionary(entries) = parameter else { return None };
    let (mut fields, mut next) = ([const { None }; N], 0);
    for entry in entries {
        match entry {
            Parameter::Key(key) => next = keys.iter().position(|known| known == key)?,
            Parameter::Nil => next += 1,
            Parameter::Term(term) if fields.get(next)?.is_none() => {
                (fields[next], next) = (Some(term.clone()), next + 1);
            }
            _ => return None,
        }
    }
    Some(fields)
}

fn task(parameter: &Parameter) -> Option<Task> {
    let [origin, length, end, height] = fields(parameter, ["origin", "duration", "end", "height"])?;
    let (origin, length) = match (origin, length, end.clone()) {
        (Some(origin), Some(length), _) => (origin, length),
        // With the distance as its length, a task cannot end before it starts.
        (Some(origin), None, Some(end)) => (origin.clone(), Expr::apply(Op::Dist, [end, origin])),
        (None, Some(length), Some(end)) => {
            let origin = Expr::apply(Op::Sub, [end, length.clone()]);
            return Some(Task { span: Span { origin, length }, end: None, height: height? });
        }
        _ => return None,
    };
    Some(Task { span: Span { origin, length }, end, height: height? })
}

fn all_different(parameters: &[Parameter]) -> Option<Global> {
    let items = if let [Parameter::List(items)] = parameters { items } else { parameters };
    Some(Global::AllDifferent { items: terms(items)?, except: Vec::new() })
}

fn weighted_sum(parameters: &[Parameter]) -> Option<Global> {
    use Parameter::*;
    let [List(products), Comparison(op), Term(limit)] = parameters else { return None };
    let product = |product| {
        let [coefficient, item] = fields(product, ["coef", "var"])?;
        coefficient.zip(item)
    };
    let (coefficients, items) = products.iter().map(product).collect::<Option<_>>()?;
    Some(Global::Sum { items, coefficients, condition: Condition::Compare(*op, limit.clone()) })
}

fn element(parameters: &[Parameter]) -> Option<Global> {
    use Parameter::*;
    let [Term(index), List(items), Term(value)] = parameters else { return None };
    Some(Global::Element {
        indexes: vec![Index { term: index.clone(), first: 1, len: items.len() }],
        items: terms(items)?,
        rank: Rank::Any,
        condition: Condition::equals(value.clone()),
    })
}

fn cumulative(parameters: &[Parameter]) -> Option<Global> {
    let [Parameter::List(tasks), Parameter::Term(limit)] = parameters else { return None };
    let tasks = tasks.iter().map(task).collect::<Option<_>>()?;
    Some(Global::Cumulative { tasks, condition: Condition::Compare(Op::Le, limit.clone()) })
}

/// One of the format's global constraints.
pub struct Kind {
    pub name: &'static str,
    form: &'static str,
    read: fn(&[Parameter]) -> Option<Global>,
}

static KINDS: [Kind; 4] = [
    Kind { name: "allDifferent", form: "[ terms ]", read: all_different },
    Kind { name: "weightedSum", form: "[ {coef var} ... ] <operator/> limit", read: weighted_sum },
    Kind { name: "element", form: "index [ terms ] value", read: element },
    Kind {
        name: "cumulative",
        form: "[ {origin duration end height} ... ] limit",
        read: cumulative,
    },
];

impl Kind {
    pub fn named(name: &str) -> Result<&'static Self> {
        let kind = KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name));
        kind.ok_or_else(|| Fault::unsupported(format!("global:{}", excerpt(name))))
    }

    pub fn read(&self, parameters: &[Parameter]) -> Result<Global> {
        let wrong = || Fault::malformed(format!("{} takes {}", self.name, self.form));
        (self.read)(parameters).ok_or_else(wrong)
    }
}
