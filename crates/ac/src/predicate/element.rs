//! `items[index] = value`, over distinct variables.

use relsieve_kernel::{Builder, Event, Priority, Progress, Propagator, Revision, Store, bits};
use relsieve_model::{ConstraintId, Domain, Expr, Op, VarId};

use super::{distinct, variable};
use crate::Scope;

/// A variable, or a number as a domain with one value.
struct Operand {
    var: Option<VarId>,
    domain: Domain,
}

impl Operand {
    fn of(expr: &Expr, scope: &Scope) -> Option<Self> {
        Some(match expr {
            Expr::Const(value) => Self { var: None, domain: [i32::try_from(*value).ok()?].into() },
            Expr::Arg(position) => Self {
                var: variable(expr, scope),
                domain: scope.domains[scope.columns[*position]].clone(),
            },
            Expr::Apply(..) => return None,
        })
    }

    #[inline(always)]
    fn left<'a>(&self, store: &'a Store) -> &'a [u64] {
        self.var.map_or(&[1], |var| store.domain(var))
    }
}

struct Item {
    operand: Operand,
    /// Whether its value indexes are those of the result, so that whole words compare.
    aligned: bool,
}

pub struct Element {
    index: VarId,
    /// The item of each value of the index.
    items: Vec<Option<Item>>,
    result: Operand,
    wanted: Vec<u64>,
    found: Vec<u64>,
    reachable: Vec<u64>,
    blame: [ConstraintId; 1],
}

impl Element {
    /// The constraint, if the expression has this shape. The index may be shifted by a number.
    pub fn of(expr: &Expr, scope: &Scope, id: ConstraintId) -> Option<Self> {
        let Expr::Apply(Op::Eq, sides) = expr else { return None };
        let ([Expr::Apply(Op::Element, operands), result]
        | [result, Expr::Apply(Op::Element, operands)]) = &sides[..]
        else {
            return None;
        };
        let (index, first) = match &operands[0] {
            Expr::Apply(Op::Sub, parts) if let Expr::Const(first) = parts[1] => (&parts[0], first),
            index => (index, 0),
        };
        let (index, result) = (Operand::of(index, scope)?, Operand::of(result, scope)?);
        let mut items = Vec::new();
        for &value in index.domain.values() {
            let number = usize::try_from(i64::from(value) - first).ok();
            let item = number.and_then(|number| operands[1..].get(number));
            let operand = item.map_or(Some(None), |item| Operand::of(item, scope).map(Some))?;
            items.push(
                operand.map(|operand| Item { aligned: operand.domain == result.domain, operand }),
            );
        }
        let (wanted, found, reachable) = Default::default();
        let element =
            Self { index: index.var?, items, result, wanted, found, reachable, blame: [id] };
        (distinct(element.vars()).len() == element.vars().len()).then_some(element)
    }

    fn vars(&self) -> Vec<VarId> {
        let items = self.items.iter().flatten().filter_map(|item| item.operand.var);
        items.chain(self.result.var).chain([self.index]).collect()
    }

    pub fn post(self, builder: &mut Builder) {
        let events = self.vars().into_iter().map(Event::Narrowed);
        builder.post(self, Priority::TABLE, events);
    }
}

impl Propagator for Element {
    #[inline(always)]
    fn revise(&mut self, _: usize, store: &mut Store) -> Revision {
        let Self { index, items, result, wanted, found, reachable, .. } = self;
        result.left(store).clone_into(wanted);
        store.domain(*index).clone_into(reachable);
        found.clear();
        found.resize(wanted.len(), 0);
        let place = |item: &Item, value: usize| {
            let place = result.domain.index_of(item.operand.domain.values()[value]);
            place.filter(|&place| bits::contains(wanted, place))
        };
        for number in bits::members(store.domain(*index)) {
            let fits = items[number].as_ref().is_some_and(|item| {
                let left = item.operand.left(store);
                if item.aligned {
                    bits::unite(found, left);
                    return bits::meet(left, wanted);
                }
                let places = bits::members(left).filter_map(|value| place(item, value));
                places.map(|place| bits::insert(found, place)).count() > 0
            });
            if !fits {
                bits::remove(reachable, number);
            }
        }
        store.meter.count(store.size(*index) * (2 + wanted.len()));
        store.intersect(*index, reachable)?;
        if let Some(var) = result.var {
            store.intersect(var, found)?;
        }
        if store.is_fixed(*index)
            && let Some(item) = &items[store.min(*index)]
            && let Some(var) = item.operand.var
        {
            store.retain_each(var, |value| place(item, value).is_some())?;
        }
        Ok(Progress::Stable)
    }

    fn blame(&self, _: usize) -> &[ConstraintId] {
        &self.blame
    }
}
