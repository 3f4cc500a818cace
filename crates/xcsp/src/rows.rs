//! The rows of tables, which are nearly all of a large file.
//!
//! A row with a number that no domain can hold matches nothing, so it is left out.

use relsieve_model::{STAR, Value};

use crate::builder::Builder;
use crate::cursor::Cursor;
use crate::domains::as_value;
use crate::error::{Fault, Result};

/// Reads XCSP3's `(1,2)(3,*)`. `symbolic` says for each column whether it holds symbols.
pub fn in_parentheses(
    cursor: &mut Cursor,
    symbolic: &[bool],
    builder: &mut Builder,
) -> Result<Vec<Value>> {
    let most = count(cursor.rest(), |byte| (byte == b',') | (byte == b'('));
    builder.cells.spend(most)?;
    let mut cells = vec![0; most];
    let (arity, is_numeric) = (symbolic.len(), !symbolic.contains(&true));
    let mut filled = 0;
    let mut row = Vec::new();
    loop {
        if is_numeric {
            let mut text = cursor.rest();
            for slots in cells[filled..].chunks_exact_mut(arity) {
                let Some(rest) = plain_row(text, slots) else { break };
                text = rest;
                filled += arity;
            }
            cursor.advance(cursor.rest().len() - text.len());
        }
        if cursor.is_done() {
            cells.truncate(filled);
            return Ok(cells);
        }
        any_row(cursor, symbolic, builder, &mut row)?;
        if !row.contains(&None) {
            cells[filled..].iter_mut().zip(row.iter().flatten()).for_each(|(to, from)| *to = *from);
            filled += arity;
        }
    }
}

/// Counts in byte-wide lanes, which the compiler turns into vector code.
fn count(bytes: &[u8], matches: impl Fn(u8) -> bool) -> usize {
    let in_chunk = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(matches(byte))).sum::<u8>();
    bytes.chunks(128).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

/// The fast path: a row of stars and short numbers, with no white space inside.
/// Gives the text after the row, or `None` to leave the row to [`any_row`].
#[inline]
fn plain_row<'t>(text: &'t [u8], slots: &mut [Value]) -> Option<&'t [u8]> {
    const SAFE_DIGITS: usize = 9;
    let mut text = text.trim_ascii_start();
    let mut separator = b'(';
    for slot in slots {
        let [first, rest @ ..] = text else { return None };
        if *first != separator {
            return None;
        }
        separator = b',';
        let (sign, digits) = match rest {
            [b'*', rest @ ..] => {
                (*slot, text) = (STAR, rest);
                continue;
            }
            [b'-', rest @ ..] => (-1, rest),
            _ => (1, rest),
        };
        let (mut length, mut value) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = digits.get(length).filter(|_| length < SAFE_DIGITS) {
            value = value * 10 + Value::from(digit - b'0');
            length += 1;
        }
        if length == 0 {
            return None;
        }
        (*slot, text) = (sign * value, &digits[length..]);
    }
    text.strip_prefix(b")")
}

fn any_row(
    cursor: &mut Cursor,
    symbolic: &[bool],
    builder: &mut Builder,
    row: &mut Vec<Option<Value>>,
) -> Result<()> {
    row.clear();
    cursor.expect("(")?;
    loop {
        let &symbolic = symbolic.get(row.len()).ok_or_else(|| wrong_length(symbolic.len()))?;
        row.push(if cursor.eat("*") { Some(STAR) } else { value(cursor, symbolic, builder)? });
        if !cursor.eat(",") {
            break;
        }
    }
    cursor.expect(")")?;
    if row.len() == symbolic.len() { Ok(()) } else { Err(wrong_length(symbolic.len())) }
}

/// One cell of a row or a transition. `None` for a number that no domain can hold.
pub fn value(cursor: &mut Cursor, symbolic: bool, builder: &mut Builder) -> Result<Option<Value>> {
    let hybrid = || Fault::unsupported("a set, range or condition in place of a value");
    if cursor.peek() == Some(b'{') || (!symbolic && cursor.peek().is_some_and(|b| !b.is_ascii())) {
        return Err(hybrid());
    }
    if symbolic {
        return builder.intern_symbol(cursor.word()?).map(Some);
    }
    let number = cursor.integer()?;
    if cursor.eat("..") { Err(hybrid()) } else { Ok(as_value(number)) }
}

/// Reads XCSP 2's `1 2|3 4`.
pub fn between_bars(
    cursor: &mut Cursor,
    arity: usize,
    builder: &mut Builder,
) -> Result<Vec<Value>> {
    let most = (count(cursor.rest(), |byte| byte == b'|') + 1).saturating_mul(arity);
    let most = most.min(cursor.rest().len().div_ceil(2));
    builder.cells.spend(most)?;
    let mut cells = Vec::with_capacity(most);
    while !cursor.is_done() {
        let (start, mut can_match) = (cells.len(), true);
        while !cursor.eat("|") && !cursor.is_done() {
            if cells.len() - start == arity {
                return Err(wrong_length(arity));
            }
            let value = as_value(cursor.integer()?);
            can_match &= value.is_some();
            cells.push(value.unwrap_or_default());
        }
        if cells.len() != start && cells.len() - start != arity {
            return Err(wrong_length(arity));
        }
        if !can_match {
            cells.truncate(start);
        }
    }
    Ok(cells)
}

fn wrong_length(arity: usize) -> Fault {
    Fault::malformed(format!("a tuple does not have {arity} values, one for each variable"))
}
