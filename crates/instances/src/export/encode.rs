//! Networks on which arc consistency prunes as a relational level does on the original.
//!
//! They share no code with the engine, so a solver that runs one is a check on the level.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use relsieve_model::{Constraint, Model, Polarity, Relation, Value, VarId};
use relsieve_solver::Level;
use rustc_hash::FxHashMap;

use crate::tabulate::{Cells, Table, Tabulator};

/// The most connected sets of constraints, of one size, that are looked at.
const MAX_COMBINATIONS: usize = 3_000_000;
/// The most rows that are tried in all joins together.
const MAX_JOIN_STEPS: usize = 200_000_000;

/// A level that can be encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// `r1:M`: the join of each combination is one more table.
    R1(usize),
    /// `rstar:M`: one more variable numbers the value combinations of each shared set of
    /// variables. Past pairs, one numbers each table's rows, and each join is a table over those.
    RStar(usize),
}

impl TryFrom<&Level> for Encoding {
    type Error = String;

    fn try_from(level: &Level) -> Result<Self, String> {
        match (level.parameters_as("r1:{m}"), level.parameters_as("rstar:{m}")) {
            (Some(&[m]), _) => Ok(Self::R1(m)),
            (_, Some(&[m])) => Ok(Self::RStar(m)),
            _ if *level == Level::gac() => Ok(Self::R1(1)),
            _ => Err(format!("{level} has no encoding: gac, r1:M and rstar:M have")),
        }
    }
}

impl Encoding {
    /// The encoded network, or the limit that stands in the way. Its first variables are those of
    /// `model`, and they determine the others.
    pub fn apply(self, model: &Model) -> Result<Model, String> {
        if matches!(self, Self::R1(..=1) | Self::RStar(..=1)) {
            return Ok(model.clone());
        }
        let mut encoder = Encoder::new(model)?;
        match self {
            Self::R1(m) => encoder.r1(m)?,
            Self::RStar(m) => encoder.rstar(m)?,
        }
        Ok(encoder.encoded)
    }
}

struct Encoder {
    encoded: Model,
    tables: Vec<Table>,
    /// The tables on each variable.
    tables_on: Vec<Vec<usize>>,
    cells: Cells,
    join_steps: usize,
}

/// One more column of a table: its variable, and its value in each row.
type Column = (VarId, Vec<Value>);

fn columns_of(table: &Table, variables: &[VarId]) -> Vec<usize> {
    variables.iter().filter_map(|var| table.scope.iter().position(|own| own == var)).collect()
}

fn project(row: &[Value], columns: &[usize]) -> Vec<Value> {
    columns.iter().map(|&column| row[column]).collect()
}

impl Encoder {
    fn new(model: &Model) -> Result<Self, String> {
        // Symbols are left as their numbers.
        let mut encoded = Model::new();
        for variable in model.variables() {
            encoded.variable(&variable.name, variable.domain.clone());
        }
        let mut tabulator = Tabulator::new(model);
        let mut tables = Vec::new();
        let mut tables_on = vec![Vec::new(); model.variables().len()];
        for id in model.constraint_ids() {
            match tabulator.table(id)? {
                Some(table) => {
                    table.scope.iter().for_each(|var| tables_on[var.index()].push(tables.len()));
                    tables.push(table);
                }
                None => {
                    encoded.post(model.constraint(id).clone()).map_err(|e| e.to_string())?;
                }
            }
        }
        Ok(Self { encoded, tables, tables_on, cells: tabulator.cells, join_steps: 0 })
    }

    fn post(&mut self, scope: Vec<VarId>, cells: Vec<Value>) -> Result<(), String> {
        let relation = Relation::new(Polarity::Allowed, scope.len(), cells);
        self.encoded.post(Constraint::table(scope, relation)).map(drop).map_err(|e| e.to_string())
    }

    /// Posts a table with more columns.
    fn post_widened(&mut self, index: usize, extra: &[Column]) -> Result<(), String> {
        let Table { mut scope, relation } = self.tables[index].clone();
        if extra.is_empty() {
            return self
                .encoded
                .post(Constraint::table(scope, relation))
                .map(drop)
                .map_err(|e| e.to_string());
        }
        scope.extend(extra.iter().map(|column| column.0));
        self.cells.spend(scope.len() * relation.rows().len())?;
        let widened = relation.rows().enumerate().flat_map(|(number, row)| {
            row.iter().copied().chain(extra.iter().map(move |column| column.1[number]))
        });
        self.post(scope, widened.collect())
    }

    fn numbering(&mut self, name: String, count: usize) -> VarId {
        self.encoded.variable(name, 0..count.max(1) as Value)
    }

    fn r1(&mut self, m: usize) -> Result<(), String> {
        (0..self.tables.len()).try_for_each(|index| self.post_widened(index, &[]))?;
        // A member that hangs on by one variable is covered by arc consistency.
        for members in self.combinations(m, |_, shared, _| shared.len() >= 2)? {
            let mut sources = IndexMap::new();
            for (slot, &member) in members.iter().enumerate() {
                for (column, &var) in self.tables[member].scope.iter().enumerate() {
                    sources.entry(var).or_insert((slot, column));
                }
            }
            let joined = self.join(&members, sources.len())?;
            let cell = |rows: &[Value], &(slot, column): &(usize, usize)| {
                let relation = &self.tables[members[slot]].relation;
                relation.cells()[rows[slot] as usize * relation.arity() + column]
            };
            let tuples = joined.chunks_exact(members.len());
            let cells = tuples.flat_map(|rows| sources.values().map(|source| cell(rows, source)));
            self.post(sources.keys().copied().collect(), cells.collect())?;
        }
        Ok(())
    }

    fn rstar(&mut self, m: usize) -> Result<(), String> {
        let mut extra = self.subscope_columns()?;
        // Pairs cover a member that meets the rest inside one other member.
        let adds_to_pairs = |encoder: &Self, shared: &[VarId], others: &[usize]| {
            !others.iter().any(|&other| encoder.holds(other, shared))
        };
        let combinations = self.combinations(m, adds_to_pairs)?;
        let mut row_numbers = BTreeMap::new();
        for &member in BTreeSet::from_iter(combinations.iter().flatten()) {
            let rows = self.tables[member].relation.rows().len();
            let var = self.numbering(format!("row_of_c{member}"), rows);
            extra[member].push((var, (0..rows as Value).collect()));
            row_numbers.insert(member, var);
        }
        extra.iter().enumerate().try_for_each(|(index, extra)| self.post_widened(index, extra))?;
        for members in combinations {
            let joined = self.join(&members, members.len())?;
            self.post(members.iter().map(|member| row_numbers[member]).collect(), joined)?;
        }
        Ok(())
    }

    fn holds(&self, table: usize, variables: &[VarId]) -> bool {
        variables.iter().all(|var| self.tables[table].scope.contains(var))
    }

    /// The variables of `member` that some of `others` have too, sorted.
    fn shared(&self, member: usize, others: &[usize]) -> Vec<VarId> {
        let is_shared = |var: &VarId| others.iter().any(|&other| self.holds(other, &[*var]));
        let mut shared: Vec<_> =
            self.tables[member].scope.iter().copied().filter(is_shared).collect();
        shared.sort_unstable();
        shared
    }

    /// For each table, a column for each set of variables that it holds and two scopes share.
    fn subscope_columns(&mut self) -> Result<Vec<Vec<Column>>, String> {
        let pairs = self.combinations(2, |_, shared, _| shared.len() >= 2)?;
        let subscopes: BTreeSet<_> =
            pairs.iter().map(|pair| self.shared(pair[0], &pair[1..])).collect();
        let mut extra = vec![Vec::new(); self.tables.len()];
        for (number, subscope) in subscopes.iter().enumerate() {
            let var = VarId(self.encoded.variables().len() as u32);
            let mut blocks = IndexSet::new();
            for &holder in &self.tables_on[subscope[0].index()] {
                if self.holds(holder, subscope) {
                    let table = &self.tables[holder];
                    self.cells.spend(table.relation.rows().len())?;
                    let columns = columns_of(table, subscope);
                    let block = |row| blocks.insert_full(project(row, &columns)).0 as Value;
                    extra[holder].push((var, table.relation.rows().map(block).collect()));
                }
            }
            self.numbering(format!("shared_{number}"), blocks.len());
        }
        Ok(extra)
    }

    /// The connected sets of 2 to `m` tables in which each member `matters`, given the variables
    /// that it shares with the others, and those others.
    fn combinations(
        &self,
        m: usize,
        matters: impl Fn(&Self, &[VarId], &[usize]) -> bool,
    ) -> Result<Vec<Vec<usize>>, String> {
        let mut kept = Vec::new();
        let mut sets: BTreeSet<Vec<usize>> =
            (0..self.tables.len()).map(|table| vec![table]).collect();
        for _ in 1..m.min(self.tables.len()) {
            let mut larger = BTreeSet::new();
            for set in &sets {
                let variables = set.iter().flat_map(|&member| &self.tables[member].scope);
                for &neighbour in variables.flat_map(|var| &self.tables_on[var.index()]) {
                    if let Err(at) = set.binary_search(&neighbour) {
                        larger.insert([&set[..at], &[neighbour], &set[at..]].concat());
                    }
                }
                if larger.len() > MAX_COMBINATIONS {
                    return Err(format!("over the limit of {MAX_COMBINATIONS} combinations"));
                }
            }
            sets = larger;
            let all_matter = |set: &&Vec<usize>| {
                (0..set.len()).all(|at| {
                    let others = [&set[..at], &set[at + 1..]].concat();
                    matters(self, &self.shared(set[at], &others), &others)
                })
            };
            kept.extend(sets.iter().filter(all_matter).cloned());
        }
        Ok(kept)
    }

    /// Each joint solution as one row number for each member. Each costs `width` cells.
    fn join(&mut self, members: &[usize], width: usize) -> Result<Vec<Value>, String> {
        let mut steps: Vec<Step> = Vec::new();
        let mut joined = Vec::new();
        let mut left = Vec::from_iter(0..members.len());
        while let Some(at) =
            (0..left.len()).max_by_key(|&at| self.shared(members[left[at]], &joined).len())
        {
            let slot = left.remove(at);
            let table = &self.tables[members[slot]];
            let key = self.shared(members[slot], &joined);
            let columns = columns_of(table, &key);
            let mut rows_by_key = FxHashMap::<_, Vec<_>>::default();
            for (number, row) in (0..).zip(table.relation.rows()) {
                rows_by_key.entry(project(row, &columns)).or_default().push((number, row));
            }
            steps.push(Step { slot, scope: &table.scope, key, rows_by_key });
            joined.push(members[slot]);
        }
        let mut join = Join {
            values: FxHashMap::default(),
            rows: vec![0; members.len()],
            solutions: Vec::new(),
            width,
            cells: &mut self.cells,
            tried: &mut self.join_steps,
        };
        join.extend(&steps)?;
        Ok(join.solutions)
    }
}

/// One member of a join, with its rows by their values on the variables of the earlier members.
struct Step<'t> {
    slot: usize,
    scope: &'t [VarId],
    key: Vec<VarId>,
    rows_by_key: FxHashMap<Vec<Value>, Vec<(Value, &'t [Value])>>,
}

struct Join<'j> {
    values: FxHashMap<VarId, Value>,
    rows: Vec<Value>,
    solutions: Vec<Value>,
    width: usize,
    cells: &'j mut Cells,
    tried: &'j mut usize,
}

impl Join<'_> {
    fn extend(&mut self, steps: &[Step]) -> Result<(), String> {
        let Some((step, later)) = steps.split_first() else {
            self.solutions.extend_from_slice(&self.rows);
            return self.cells.spend(self.width);
        };
        let key: Vec<_> = step.key.iter().map(|var| self.values[var]).collect();
        for &(number, row) in step.rows_by_key.get(&key).into_iter().flatten() {
            *self.tried += 1;
            if *self.tried > MAX_JOIN_STEPS {
                return Err(format!("the joins pass the limit of {MAX_JOIN_STEPS} steps"));
            }
            self.rows[step.slot] = number;
            self.values.extend(step.scope.iter().copied().zip(row.iter().copied()));
            self.extend(later)?;
        }
        Ok(())
    }
}
