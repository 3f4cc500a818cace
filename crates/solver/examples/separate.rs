//! Searches for small networks on which one level deletes a value that another keeps, for every
//! two main levels that the order does not rank that way, and writes them to a folder.
//!
//!     cargo run --release -p relsieve-solver --example separate -- instances/separating 100000
//!
//! Networks that the folder has already are used first. To find a new one, it draws a network and
//! deletes tuples for as long as the keeping level deletes no value.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use relsieve_model::{Constraint, Model, Polarity, Relation, Value, VarId};
use relsieve_solver::{Config, Level, Search, Solver, Status};
use relsieve_testkit::Random;

/// The size of each domain, and each table's variables and rows.
#[derive(Clone)]
struct Network {
    sizes: Vec<Value>,
    tables: Vec<(Vec<usize>, Vec<Vec<Value>>)>,
}

impl Network {
    /// Tables that allow everything, sums modulo a domain size, or differing values.
    fn draw(random: &mut Random) -> Self {
        let (variables, size) = (random.count(3..=8), random.pick(&[2, 2, 3, 3, 4]));
        let (kind, widest) = (random.count(0..=3), random.count(2..=if size == 2 { 5 } else { 3 }));
        let narrowest = random.count(2..=widest);
        let table = |random: &mut Random| {
            let arity = random.count(narrowest..=widest);
            let mut vars = random.sample(0..variables, arity);
            vars.sort_unstable();
            let (sum, kind) =
                (random.value(0..=size - 1), if kind == 3 { random.count(0..=2) } else { kind });
            let digits = |number: Value| {
                (0..vars.len() as u32).rev().map(move |at| number / size.pow(at) % size)
            };
            let rows =
                (0..size.pow(vars.len() as u32)).map(|number| Vec::from_iter(digits(number)));
            let is_allowed = |row: &Vec<Value>| match kind {
                0 => true,
                1 => row.iter().sum::<Value>() % size == sum,
                _ => row.iter().any(|&value| value != row[0]),
            };
            let rows = rows.filter(is_allowed).collect();
            (vars, rows)
        };
        let tables = (0..random.count(2..=12)).map(|_| table(random)).collect();
        Self { sizes: vec![size; variables], tables }
    }

    /// The model, without the variables that no table has.
    fn model(&self) -> Model {
        let (mut model, mut declared) = (Model::new(), BTreeMap::<usize, VarId>::new());
        for (var, &size) in self.sizes.iter().enumerate() {
            if self.tables.iter().any(|(vars, _)| vars.contains(&var)) {
                let name = char::from(b'a' + declared.len() as u8);
                declared.insert(var, model.variable(name.to_string(), 0..size));
            }
        }
        for (vars, rows) in &self.tables {
            let relation = Relation::new(Polarity::Allowed, vars.len(), rows.concat());
            model
                .post(Constraint::table(vars.iter().map(|var| declared[var]), relation))
                .expect("it is well formed");
        }
        model
    }

    /// Deletes tuples, in random order, wherever `level` then still keeps every value.
    fn tighten(&mut self, level: &Level, random: &mut Random) {
        let tables = self.tables.iter().enumerate();
        let rows: Vec<_> = tables
            .flat_map(|(at, table)| table.1.iter().map(move |row| (at, row.clone())))
            .collect();
        for (table, row) in random.sample(rows, usize::MAX) {
            let mut tighter = self.clone();
            tighter.tables[table].1.retain(|other| *other != row);
            if keeps_all(&tighter.model(), level) {
                *self = tighter;
            }
        }
    }

    /// Drops tables for as long as the two levels stay apart.
    fn shrunk(mut self, pair: &[Level; 2]) -> Model {
        for table in (0..self.tables.len()).rev() {
            let mut smaller = self.clone();
            smaller.tables.remove(table);
            if separates(&smaller.model(), pair) {
                self = smaller;
            }
        }
        self.model()
    }
}

fn closure(model: &Model, level: &Level) -> Vec<(VarId, Value)> {
    let mut solver = Solver::new(model, &Config::new(level.clone(), Search::Lex)).expect("a level");
    let is_consistent = solver.propagate() == Ok(Status::Consistent);
    let vars = model.var_ids().filter(|_| is_consistent);
    vars.flat_map(|var| solver.values(var).map(move |value| (var, value))).collect()
}

fn keeps_all(model: &Model, level: &Level) -> bool {
    closure(model, level).len() == model.var_ids().map(|var| model.domain(var).len()).sum()
}

fn separates(model: &Model, [deleter, keeper]: &[Level; 2]) -> bool {
    let left = closure(model, deleter);
    closure(model, keeper).iter().any(|value| !left.contains(value))
}

/// The pairs that are still to be told apart, and the lines of the index so far.
struct Progress {
    open: Vec<[Level; 2]>,
    lines: Vec<String>,
}

impl Progress {
    fn note(&mut self, model: &Model, file: &Path) {
        let name = file.file_name().unwrap_or_default().display();
        for [deleter, keeper] in self.open.extract_if(.., |pair| separates(model, pair)) {
            self.lines.push(format!("{deleter}\t{keeper}\t{name}\n"));
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("name the folder")?);
    let draws: u64 = std::env::args().nth(2).ok_or("give the number of draws")?.parse()?;
    let levels = Level::main();
    let pairs =
        levels.iter().flat_map(|a| levels.iter().rev().map(move |b| [a.clone(), b.clone()]));
    let mut progress =
        Progress { open: pairs.filter(|[a, b]| !b.implies(a)).collect(), lines: Vec::new() };
    // These imply the rest: no weaker level would do for the first, and no stronger for the second.
    let follows =
        |[a, b]: &[Level; 2], [c, d]: &[Level; 2]| [a, b] != [c, d] && a.implies(c) && d.implies(b);
    let mut goals = progress.open.clone();
    goals.retain(|pair| !progress.open.iter().any(|other| follows(pair, other)));

    let mut files = fs::read_dir(&folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>, std::io::Error>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "xml"));
    files.sort();
    for file in files {
        progress.note(&relsieve_xcsp::read(&fs::read_to_string(&file)?)?, &file);
    }
    let (minimal, mut random) = ("minimal".parse()?, Random::new(draws));
    for _ in 0..draws {
        goals.retain(|goal| progress.open.contains(goal));
        if goals.is_empty() {
            break;
        }
        let (keeper, mut network) = (random.pick(&goals)[1].clone(), Network::draw(&mut random));
        if keeps_all(&network.model(), &keeper) && keeps_all(&network.model(), &minimal) {
            network.tighten(&keeper, &mut random);
        }
        let model = network.model();
        if closure(&model, &keeper) != closure(&model, &minimal)
            && let Some(pair) =
                goals.iter().find(|pair| pair[1] == keeper && separates(&model, pair))
        {
            let (model, name) = (network.shrunk(pair), format!("{}-not-{keeper}.xml", pair[0]));
            let file = folder.join(name.replace(':', "_"));
            relsieve_xcsp::write(&model, &mut fs::File::create(&file)?)?;
            progress.note(&model, &file);
        }
    }
    progress.lines.sort();
    fs::write(
        folder.join("index.tsv"),
        "deletes\tkeeps\tfile\n".to_owned() + &progress.lines.concat(),
    )?;
    goals.retain(|goal| progress.open.contains(goal));
    goals.iter().for_each(|[deleter, keeper]| eprintln!("not found: {deleter} against {keeper}"));
    Ok(())
}
