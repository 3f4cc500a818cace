//! An expression as a machine: a straight-line program that runs as far as its inputs are known.
//! Its state is the registers that a later instruction still reads.

use std::ops::RangeInclusive;

use relsieve_model::{Domain, Expr, Interval, Op, UNDEFINED};

use super::Machine;
use crate::Scope;
use crate::enumeration::is_true;

type Register = usize;

const ANYTHING: Interval = Interval { min: -i64::MAX, max: i64::MAX, partial: true };
/// This many instructions take as long as the rest of a step.
const INSTRUCTIONS_A_STEP: usize = 8;

struct Instruction {
    op: Op,
    operands: Vec<Register>,
    result: Register,
}

/// What happens once one more variable is known.
#[derive(Default)]
struct Stage {
    column: usize,
    input: Register,
    instructions: Vec<Instruction>,
    /// Conjuncts of the whole expression, which must be true.
    required: Vec<Register>,
}

#[derive(Default)]
pub struct Program {
    registers: Vec<i64>,
    /// The first stage at which each register is known; `None` for a constant.
    known_at: Vec<Option<usize>>,
    /// What each register can be.
    bounds: Vec<Interval>,
    /// What it must be for the rest to come out true. Prefixes that miss this are dropped early.
    viable: Vec<RangeInclusive<i64>>,
    /// The last stage that reads each register.
    read_at: Vec<usize>,
    stages: Vec<Stage>,
    /// The register of each column that has a stage.
    inputs: Vec<Option<Register>>,
    contradictory: bool,
    /// How many stages `before` and `after` have been advanced through.
    entered: usize,
    before: Vec<Register>,
    after: Vec<Register>,
    scratch: Vec<i64>,
}

impl Program {
    pub fn new(expr: &Expr, scope: &Scope) -> Self {
        let mut program = Self { inputs: vec![None; scope.vars.len()], ..Self::default() };
        program.require(expr, scope);
        for column in scope.open_columns() {
            program.input(column, scope);
        }
        program.find_viable();
        program
    }

    /// Carries what the conjuncts ask back through comparisons and sums.
    fn find_viable(&mut self) {
        self.viable = vec![i64::MIN..=i64::MAX; self.registers.len()];
        let Self { stages, viable, bounds, .. } = self;
        let mut is_required = vec![false; bounds.len()];
        stages.iter().flat_map(|stage| &stage.required).for_each(|&at| is_required[at] = true);
        for Instruction { op, operands, result } in
            stages.iter().rev().flat_map(|s| s.instructions.iter().rev())
        {
            let (least, most) = viable[*result].clone().into_inner();
            let mut limit = |register: Register, least: i64, most: i64| {
                let (start, end) = viable[register].clone().into_inner();
                viable[register] = start.max(least)..=end.min(most);
            };
            match (op, &operands[..], is_required[*result]) {
                (Op::Add, &[a, b], _) => {
                    for (own, other) in [(a, bounds[b]), (b, bounds[a])] {
                        let shift = |end: i64, by| {
                            if end == i64::MIN || end == i64::MAX {
                                end
                            } else {
                                end.saturating_sub(by)
                            }
                        };
                        limit(own, shift(least, other.max), shift(most, other.min));
                    }
                }
                (Op::Le | Op::Lt, &[low, high], true) | (Op::Ge | Op::Gt, &[high, low], true) => {
                    limit(low, i64::MIN, bounds[high].max);
                    limit(high, bounds[low].min, i64::MAX);
                }
                (Op::Eq, &[a, b], true) => {
                    limit(a, bounds[b].min, bounds[b].max);
                    limit(b, bounds[a].min, bounds[a].max);
                }
                (Op::Between, &[a, low, high], true) => limit(a, bounds[low].min, bounds[high].max),
                _ => {}
            }
        }
    }

    fn require(&mut self, expr: &Expr, scope: &Scope) {
        if let Expr::Apply(Op::And, conjuncts) = expr {
            return conjuncts.iter().for_each(|conjunct| self.require(conjunct, scope));
        }
        let register = self.compile(expr, scope);
        match self.known_at[register] {
            Some(stage) => self.stages[stage].required.push(register),
            None => self.contradictory |= !is_true(self.registers[register]),
        }
    }

    fn register(&mut self, value: i64, known_at: Option<usize>) -> Register {
        self.registers.push(value);
        self.known_at.push(known_at);
        self.bounds.push(if value == UNDEFINED { ANYTHING } else { Interval::new(value, value) });
        self.read_at.push(0);
        self.registers.len() - 1
    }

    /// Variables get their stages in order of first use, which keeps few registers alive.
    fn input(&mut self, column: usize, scope: &Scope) -> Register {
        self.inputs[column].unwrap_or_else(|| {
            let input = self.register(0, Some(self.stages.len()));
            self.bounds[input] = Interval::around(scope.domains[column].values());
            self.stages.push(Stage { column, input, ..Stage::default() });
            *self.inputs[column].insert(input)
        })
    }

    fn compile(&mut self, expr: &Expr, scope: &Scope) -> Register {
        match expr {
            Expr::Const(value) => self.register(*value, None),
            Expr::Arg(position) => match scope.domains[scope.columns[*position]].values() {
                &[value] => self.register(value.into(), None),
                _ => self.input(scope.columns[*position], scope),
            },
            Expr::Apply(op, operands) => {
                let operands: Vec<_> = operands.iter().map(|e| self.compile(e, scope)).collect();
                let variable = operands.iter().filter(|&&r| self.known_at[r].is_some()).count();
                if variable > 2 { self.chain(*op, &operands) } else { self.emit(*op, &operands) }
            }
        }
    }

    /// Takes a long list of operands one at a time, so that only the result so far stays alive.
    fn chain(&mut self, op: Op, operands: &[Register]) -> Register {
        let (first, rest) = (operands[0], &operands[1..]);
        match op {
            _ if op.is_associative() => {
                // In the order in which they become known, unless that could overflow.
                let mut operands = operands.to_vec();
                let mut magnitudes = operands.iter().map(|&at| self.bounds[at].magnitude());
                if op != Op::Mul && magnitudes.try_fold(0, i64::checked_add).is_some() {
                    operands.sort_by_key(|&operand| self.known_at[operand]);
                }
                operands[1..]
                    .iter()
                    .fold(operands[0], |so_far, &next| self.emit(op, &[so_far, next]))
            }
            Op::Eq | Op::Iff | Op::In => {
                let (test, join) = if op == Op::In { (Op::Eq, Op::Or) } else { (op, Op::And) };
                let tests: Vec<_> =
                    rest.iter().map(|&other| self.emit(test, &[first, other])).collect();
                self.chain(join, &tests)
            }
            Op::Element => {
                let (mut index, spent) = (first, self.register(UNDEFINED, None));
                rest.iter().zip(0..).fold(spent, |picked, (&item, number)| {
                    let number = self.register(number, None);
                    let hit = self.emit(Op::Eq, &[index, number]);
                    index = self.emit(Op::If, &[hit, spent, index]);
                    self.emit(Op::If, &[hit, item, picked])
                })
            }
            _ => self.emit(op, operands),
        }
    }

    fn emit(&mut self, op: Op, operands: &[Register]) -> Register {
        let Some(stage) = operands.iter().filter_map(|&operand| self.known_at[operand]).max()
        else {
            let values: Vec<i64> =
                operands.iter().map(|&operand| self.registers[operand]).collect();
            return self.register(op.apply(&values), None);
        };
        operands
            .iter()
            .for_each(|&operand| self.read_at[operand] = self.read_at[operand].max(stage));
        let result = self.register(0, Some(stage));
        let bounds = Vec::from_iter(operands.iter().map(|&operand| self.bounds[operand]));
        self.bounds[result] = op.bounds(&bounds).unwrap_or(ANYTHING);
        self.stages[stage].instructions.push(Instruction {
            op,
            operands: operands.to_vec(),
            result,
        });
        result
    }

    fn enter(&mut self, layer: usize) {
        let stage = &self.stages[layer];
        self.before.clone_from(&self.after);
        self.after.push(stage.input);
        self.after.extend(stage.instructions.iter().map(|instruction| instruction.result));
        self.after.retain(|&register| self.read_at[register] > layer);
        self.entered = layer + 1;
    }
}

impl Machine for Program {
    fn order(&self) -> Vec<usize> {
        self.stages.iter().map(|stage| stage.column).collect()
    }

    fn steps_a_value(&self, layer: usize) -> usize {
        1 + self.stages[layer].instructions.len() / INSTRUCTIONS_A_STEP
    }

    fn expand(
        &mut self,
        layer: usize,
        state: &[i64],
        domain: &Domain,
        mut emit: impl FnMut(usize, &[i64]),
    ) {
        if self.contradictory {
            return;
        }
        if self.entered == layer {
            self.enter(layer);
        }
        let Self { registers, scratch, .. } = self;
        let stage = &self.stages[layer];
        self.before.iter().zip(state).for_each(|(&register, &value)| registers[register] = value);
        for (index, &value) in domain.values().iter().enumerate() {
            registers[stage.input] = value.into();
            for Instruction { op, operands, result } in &stage.instructions {
                registers[*result] = if let &[a, b] = &operands[..] {
                    op.apply(&[registers[a], registers[b]])
                } else {
                    scratch.clear();
                    scratch.extend(operands.iter().map(|&operand| registers[operand]));
                    op.apply(scratch)
                };
            }
            if stage.required.iter().all(|&register| is_true(registers[register]))
                && self
                    .after
                    .iter()
                    .all(|&register| self.viable[register].contains(&registers[register]))
            {
                scratch.clear();
                scratch.extend(self.after.iter().map(|&register| registers[register]));
                emit(index, scratch);
            }
        }
    }
}
