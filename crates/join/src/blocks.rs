//! Numbers the blocks of rows that agree on some variables.

use relsieve_model::VarId;
use rustc_hash::FxHashMap;

use crate::MemberTable;

/// Keys below this many for each row are renumbered through an array rather than a hash table.
const DENSE_KEYS_A_ROW: u64 = 16;

/// One numbering for the rows of several tables.
pub struct Blocks {
    /// How many blocks there are.
    pub count: usize,
    /// The block of each row, for each table.
    pub of_rows: Vec<Vec<u32>>,
}

impl Blocks {
    /// The blocks on `vars`, which every table holds.
    pub fn new(tables: &[&MemberTable], vars: &[VarId]) -> Self {
        let mut keys: Vec<Vec<u64>> =
            tables.iter().map(|table| vec![0; table.index.tuples().len()]).collect();
        let mut range = 1u64;
        for var in vars {
            let column = |table: &MemberTable| table.column(*var).expect("it is shared");
            let size = tables[0].index.tuples().sizes()[column(tables[0])] as u64;
            if range.checked_mul(size).is_none() {
                range = renumber(&mut keys, range);
            }
            range *= size;
            for (keys, table) in keys.iter_mut().zip(tables) {
                let (column, rows) = (column(table), table.index.tuples().rows());
                keys.iter_mut()
                    .zip(rows)
                    .for_each(|(key, row)| *key = *key * size + u64::from(row[column]));
            }
        }
        let count = renumber(&mut keys, range) as usize;
        let narrow = |keys: Vec<u64>| keys.iter().map(|&key| key as u32).collect();
        Self { count, of_rows: keys.into_iter().map(narrow).collect() }
    }
}

/// Replaces keys below `range` by numbers with no gaps, and returns how many there are.
fn renumber(keys: &mut [Vec<u64>], range: u64) -> u64 {
    let rows: usize = keys.iter().map(Vec::len).sum();
    let dense = range <= DENSE_KEYS_A_ROW * rows as u64;
    let (mut array, mut table) =
        (vec![0u32; if dense { range as usize } else { 0 }], FxHashMap::default());
    let mut count = 0;
    for key in keys.iter_mut().flatten() {
        let number = if dense { &mut array[*key as usize] } else { table.entry(*key).or_insert(0) };
        if *number == 0 {
            count += 1;
            *number = count;
        }
        *key = u64::from(*number - 1);
    }
    count.into()
}
