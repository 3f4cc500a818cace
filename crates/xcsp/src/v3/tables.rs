//! `<extension>` and `<instantiation>`.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use relsieve_model::{Expr, Polarity, Relation, Rule, STAR, VarId};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::cursor::Cursor;
use crate::domains::{Ranges, as_value};
use crate::error::{Fault, Result};
use crate::rows;
use crate::terms::{Parser, Term};
use crate::xml::{Element, required};

/// The relations read so far. Each is keyed with which of its columns are symbolic.
#[derive(Default)]
pub struct Tables<'a> {
    by_text: FxHashMap<(Cow<'a, str>, Polarity, Vec<bool>), Arc<Relation>>,
    /// The last one, by its element's offset, so that a group does not hash its text again.
    last: Option<(usize, Vec<bool>, Arc<Relation>)>,
}

impl<'a> Tables<'a> {
    pub fn extension(&mut self, parser: &mut Parser, element: &Element<'a>) -> Result<()> {
        let (list, table, polarity) = match element.parts(["list", "supports", "conflicts"])? {
            [list, Some(table), None] => (list, table, Polarity::Allowed),
            [list, None, Some(table)] => (list, table, Polarity::Forbidden),
            _ => return Err(Fault::malformed("it needs either <supports> or <conflicts>")),
        };
        let scope = parser.variables(required(list, "list")?)?;
        if scope.len() == 1 && !table.text.trim_ascii_start().starts_with('(') {
            return unary(parser.builder, scope[0], table, polarity);
        }
        let symbolic = scope.iter().map(|&var| parser.builder.is_symbolic(var)).collect();
        let relation = self.relation(parser.builder, table, polarity, symbolic)?;
        parser.builder.post(scope, Rule::Table(relation))
    }

    fn relation(
        &mut self,
        builder: &mut Builder,
        table: &Element<'a>,
        polarity: Polarity,
        symbolic: Vec<bool>,
    ) -> Result<Arc<Relation>> {
        if let Some((offset, columns, relation)) = &self.last
            && (*offset, columns) == (table.offset, &symbolic)
        {
            return Ok(relation.clone());
        }
        let relation = match self.by_text.entry((table.text.clone(), polarity, symbolic.clone())) {
            Entry::Occupied(known) if table.children.is_empty() => known.get().clone(),
            entry => {
                let cells =
                    table.scan(|cursor| rows::in_parentheses(cursor, &symbolic, builder))?;
                entry.or_insert(Relation::new(polarity, symbolic.len(), cells)).clone()
            }
        };
        self.last = Some((table.offset, symbolic, relation.clone()));
        Ok(relation)
    }
}

/// A range may be far wider than the domain, so only the domain's values become rows.
fn unary(builder: &mut Builder, var: VarId, table: &Element, polarity: Polarity) -> Result<()> {
    builder.terms.spend_in_file(table.text.len() / 4)?;
    let values = table.scan(|cursor| {
        if cursor.eat("*") {
            Ok(vec![STAR])
        } else if builder.is_symbolic(var) {
            cursor.all(|cursor: &mut Cursor| builder.intern_symbol(cursor.word()?))
        } else {
            Ok(Ranges::parse(cursor)?.select(builder.model.domain(var)))
        }
    })?;
    builder.post_small_table(vec![var], polarity, values)
}

/// A table of one row.
pub fn instantiation(parser: &mut Parser, element: &Element) -> Result<()> {
    let [list, values] = element.parts(["list", "values"])?;
    let scope = parser.variables(required(list, "list")?)?;
    let cell = |term| match term {
        Term::Star => Ok(Some(STAR)),
        Term::Expr(Expr::Const(number)) => Ok(as_value(number)),
        _ => Err(Fault::malformed("<values> holds something other than a value")),
    };
    let row = parser.terms(required(values, "values")?)?.into_iter().map(cell);
    let row = row.collect::<Result<Vec<_>>>()?;
    if row.len() != scope.len() {
        let message = format!("{} values for {} variables", row.len(), scope.len());
        return Err(Fault::malformed(message));
    }
    let cells = row.into_iter().collect::<Option<_>>().unwrap_or_default();
    parser.builder.post_small_table(scope, Polarity::Allowed, cells)
}
