//! Numbers the blocks of rows that agree on some variables.

use std::ops::{Add, Mul};

use relsieve_model::VarId;
use rustc_hash::FxHashMap;

use crate::MemberTable;

/// Keys below this many for each row index an array. Sparser ones go through a hash table.
const DENSE_KEYS_A_ROW: u64 = 16;

/// One numbering, with no gaps, for the rows of several tables.
pub struct Blocks {
    /// How many blocks there are.
    pub count: usize,
    /// The block of each row, for each table.
    pub of_rows: Vec<Vec<u32>>,
}

impl Blocks {
    /// The blocks on `vars`, which every table holds.
    pub fn new(tables: &[&MemberTable], vars: &[VarId]) -> Self {
        let (mut keys, mut range) = (vec![0u64; all_rows(tables)], 1u64);
        for &var in vars {
            let size = size(tables[0], var);
            if range.checked_mul(size.into()).is_none() {
                range = renumber(&mut keys, range);
            }
            range *= u64::from(size);
            add_digit(&mut keys, tables, var);
        }
        let count = renumber(&mut keys, range) as usize;
        let mut keys = keys.into_iter().map(|key| key as u32);
        let of_rows =
            tables.iter().map(|table| keys.by_ref().take(table.index.tuples().len()).collect());
        Self { count, of_rows: of_rows.collect() }
    }

    /// Appends the block of each row, table after table, in a numbering that may have gaps.
    /// Returns a number above them all.
    pub(crate) fn append(tables: &[&MemberTable], vars: &[VarId], numbers: &mut Vec<u32>) -> usize {
        let (start, rows) = (numbers.len(), all_rows(tables));
        let range =
            vars.iter().try_fold(1u32, |range, &var| range.checked_mul(size(tables[0], var)));
        let Some(range) = range.filter(|&range| u64::from(range) <= DENSE_KEYS_A_ROW * rows as u64)
        else {
            let Self { count, of_rows } = Self::new(tables, vars);
            numbers.extend(of_rows.into_iter().flatten());
            return count;
        };
        numbers.resize(start + rows, 0);
        vars.iter().for_each(|&var| add_digit(&mut numbers[start..], tables, var));
        range as usize
    }
}

fn all_rows(tables: &[&MemberTable]) -> usize {
    tables.iter().map(|table| table.index.tuples().len()).sum()
}

fn column(table: &MemberTable, var: VarId) -> usize {
    table.column(var).expect("it is shared")
}

fn size(table: &MemberTable, var: VarId) -> u32 {
    table.index.tuples().sizes()[column(table, var)] as u32
}

/// Gives the key of each row one more digit: its value of `var`.
fn add_digit<K>(mut keys: &mut [K], tables: &[&MemberTable], var: VarId)
where
    K: Copy + From<u32> + Add<Output = K> + Mul<Output = K>,
{
    for table in tables {
        let (tuples, base) = (table.index.tuples(), K::from(size(table, var)));
        let own = keys.split_off_mut(..tuples.len()).expect("each row has a key");
        for (key, cell) in own.iter_mut().zip(tuples.column(column(table, var))) {
            *key = *key * base + cell.into();
        }
    }
}

/// Replaces keys below `range` by numbers with no gaps, and returns how many there are.
fn renumber(keys: &mut [u64], range: u64) -> u64 {
    let dense = range <= DENSE_KEYS_A_ROW * keys.len() as u64;
    let (mut array, mut table) =
        (vec![0u32; if dense { range as usize } else { 0 }], FxHashMap::default());
    let mut count = 0;
    for key in keys {
        let number = if dense { &mut array[*key as usize] } else { table.entry(*key).or_insert(0) };
        if *number == 0 {
            count += 1;
            *number = count;
        }
        *key = u64::from(*number - 1);
    }
    count.into()
}
