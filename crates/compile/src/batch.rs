//! An innermost loop as a program over columns of numbers, so that choosing an operation is paid once per batch.

use smallvec::SmallVec;
use sprague_core::game::Operator;

use super::code::{Node, Register, Step};
use super::lanewise::{Lanes, apply};
use super::machine::Machine;
use super::op::Op;
use super::options::Options;
use super::store::{UNKNOWN, WON, is_open};

pub const LANES: usize = 256;

pub type Column = [i64; LANES];

/// Column 0 holds the members of the loop.
#[derive(Clone)]
enum Operand {
    Column(usize),
    /// The same in every lane.
    Uniform(Node),
}

/// All but `Keep` fill the next column.
enum Instruction {
    Binary(Op, Operand, Operand),
    Spread(Node),
    Choose([usize; 3]),
    /// Evaluates the node lane by lane, with these registers taken from these columns.
    Scalar(Node, Vec<(Register, usize)>),
    /// Drops the lanes that fail the condition from the columns that hold variables.
    Keep(usize, Vec<usize>),
}

pub struct Batch {
    instructions: Vec<Instruction>,
    variables: Vec<(Register, usize)>,
    /// The column of each coordinate that a move leaves.
    pub results: Vec<usize>,
    pub columns: usize,
    /// For each lane, in nanoseconds.
    work: usize,
}

impl Batch {
    /// The steps hold no loop.
    pub fn new(variable: Register, steps: &[Step], results: &[Node]) -> Self {
        let mut batch =
            Batch { instructions: vec![], variables: vec![(variable, 0)], results: vec![], columns: 1, work: 5 };
        for step in steps {
            match step {
                Step::Let(register, value) => {
                    let column = batch.column(value);
                    batch.variables.push((*register, column));
                }
                Step::If(condition) => {
                    let condition = batch.column(condition);
                    let mut kept: Vec<usize> = batch.variables.iter().map(|pair| pair.1).collect();
                    // The condition may be a variable itself, and is needed to the end.
                    kept.sort_unstable_by_key(|&column| (column == condition, column));
                    kept.dedup();
                    batch.instructions.push(Instruction::Keep(condition, kept));
                }
                Step::For(..) => {}
            }
        }
        batch.results = results.iter().map(|result| batch.column(result)).collect();
        batch
    }

    fn emit(&mut self, instruction: Instruction) -> usize {
        self.work += 1 + if let Instruction::Binary(op, ..) = instruction { op.extra_work() } else { 0 };
        self.instructions.push(instruction);
        self.columns += 1;
        self.columns - 1
    }

    fn column(&mut self, node: &Node) -> usize {
        match self.operand(node) {
            Operand::Column(column) => column,
            Operand::Uniform(node) => self.emit(Instruction::Spread(node)),
        }
    }

    /// Every lane evaluates every branch, so a branch that may have a fault is taken lane by lane.
    fn operand(&mut self, node: &Node) -> Operand {
        let column_of = |register: Register| self.variables.iter().find(|pair| pair.0 == register).map(|pair| pair.1);
        let instruction = match node {
            Node::Register(register) if let Some(column) = column_of(*register) => return Operand::Column(column),
            _ if !node.reads(|register| column_of(register).is_some()) => return Operand::Uniform(node.clone()),
            Node::Binary(op, pair) => Instruction::Binary(*op, self.operand(&pair[0]), self.operand(&pair[1])),
            Node::If(parts) if parts[1..].iter().all(Node::is_total) => {
                Instruction::Choose(parts.each_ref().map(|part| self.column(part)))
            }
            Node::All(conditions) if conditions.iter().all(Node::is_total) => {
                return conditions.iter().fold(Operand::Uniform(Node::Constant(1)), |so_far, condition| {
                    let test =
                        Instruction::Binary(Op::NotEqual, self.operand(condition), Operand::Uniform(Node::Constant(0)));
                    let holds = Operand::Column(self.emit(test));
                    Operand::Column(self.emit(Instruction::Binary(Op::Infix(Operator::BitAnd), so_far, holds)))
                });
            }
            _ => Instruction::Scalar(node.clone(), self.variables.clone()),
        };
        Operand::Column(self.emit(instruction))
    }

    /// Adds the options for the first `lanes` members in column 0.
    pub fn run(
        &self,
        columns: &mut [Column],
        lanes: usize,
        options: &mut Options,
        machine: &mut Machine,
    ) -> Option<()> {
        let (lanes, mut from) = (self.evaluate(columns, lanes, machine)?, 0);
        while let Some(lane) = self.mark(columns, from..lanes, options) {
            let numbers: SmallVec<[i64; 8]> = self.results.iter().map(|&column| columns[column][lane]).collect();
            options.add(&numbers, machine)?;
            from = lane + 1;
        }
        Some(())
    }

    /// Like [`Batch::evaluate`], for these members.
    pub fn evaluate_for(&self, members: &[i64], columns: &mut [Column], machine: &mut Machine) -> Option<usize> {
        columns[0][..members.len()].copy_from_slice(members);
        if members.is_empty() { Some(0) } else { self.evaluate(columns, members.len(), machine) }
    }

    /// Fills the columns for the first `lanes` members in column 0. Returns how many pass the guards, and now come first.
    fn evaluate(&self, columns: &mut [Column], mut lanes: usize, machine: &mut Machine) -> Option<usize> {
        machine.spend(lanes * self.work)?;
        let mut next = 1;
        for instruction in &self.instructions {
            if let Instruction::Keep(condition, kept) = instruction {
                lanes = keep(columns, lanes, *condition, kept);
                if lanes == 0 {
                    break;
                }
            } else {
                let (filled, rest) = columns.split_at_mut(next);
                fill(instruction, filled, &mut rest[0][..lanes], machine)?;
                next += 1;
            }
        }
        Some(lanes)
    }

    /// Takes the options that are settled inside the box, up to the first lane that needs more care.
    fn mark(&self, columns: &[Column], mut lanes: std::ops::Range<usize>, options: &mut Options) -> Option<usize> {
        let (store, marks, stamp) = (&options.store, &mut options.seen.marks[..], options.seen.stamp);
        let (cells, sides) = (&store.cells[..], &store.sides[..]);
        let mut settle = |cell: u32| marks.get_mut(cell as usize).map(|mark| *mark = stamp).is_some() || cell >= WON;
        let at = |address: Option<usize>| address.and_then(|address| cells.get(address)).map_or(UNKNOWN, |cell| *cell);
        let inside = |number: i64, side: usize| usize::try_from(number).ok().filter(|&number| number < side);
        match (&self.results[..], sides) {
            ([], _) => lanes.next(),
            (&[heaps], _) => {
                let heaps = &columns[heaps];
                lanes.find(|&lane| heaps[lane] >= 0 && !settle(at(usize::try_from(heaps[lane]).ok())))
            }
            (&[a, b], &[height, width]) => {
                let (a, b) = (&columns[a], &columns[b]);
                let address = |lane: usize| Some(inside(a[lane], height)? * width + inside(b[lane], width)?);
                lanes.find(|&lane| a[lane] | b[lane] >= 0 && !settle(at(address(lane))))
            }
            (&[a, b, c], &[depth, height, width]) => {
                let (a, b, c) = (&columns[a], &columns[b], &columns[c]);
                let row = |lane: usize| Some(inside(a[lane], depth)? * height + inside(b[lane], height)?);
                let address = |lane: usize| Some(row(lane)? * width + inside(c[lane], width)?);
                lanes.find(|&lane| a[lane] | b[lane] | c[lane] >= 0 && !settle(at(address(lane))))
            }
            (results, _) => lanes.find(|&lane| {
                let (mut sum, mut playable, mut rest) = (0, true, results);
                while let Some((part, others)) = rest.split_at_checked(sides.len()) {
                    let mut axes = part.iter().zip(sides);
                    let cell =
                        at(axes.try_fold(0, |at, (&column, &side)| {
                            Some(at * side + inside(columns[column][lane], side)?)
                        }));
                    if is_open(cell) {
                        return results.iter().all(|&column| columns[column][lane] >= 0);
                    }
                    (sum, playable, rest) = (sum ^ cell, playable && cell < WON, others);
                }
                playable && !settle(sum)
            }),
        }
    }
}

fn keep(columns: &mut [Column], lanes: usize, condition: usize, kept: &[usize]) -> usize {
    // The lanes before the first that fails stay where they are.
    let Some(first) = columns[condition][..lanes].iter().position(|&holds| holds == 0) else { return lanes };
    let mut left = first;
    for &column in kept {
        left = first;
        for lane in first + 1..lanes.min(LANES) {
            let holds = columns[condition][lane] != 0;
            columns[column][left % LANES] = columns[column][lane];
            left += usize::from(holds);
        }
    }
    left
}

fn fill(instruction: &Instruction, columns: &[Column], out: &mut [i64], machine: &mut Machine) -> Option<()> {
    match instruction {
        Instruction::Binary(op, a, b) => {
            let mut lanes = |operand: &Operand| match operand {
                Operand::Column(column) => Some(Lanes::Each(&columns[*column][..])),
                Operand::Uniform(node) => machine.number(node).map(Lanes::Same),
            };
            apply(*op, lanes(a)?, lanes(b)?, out)?;
        }
        Instruction::Spread(node) => out.fill(machine.number(node)?),
        Instruction::Choose(parts) => {
            let [condition, then, otherwise] = parts.map(|part| &columns[part]);
            for (lane, out) in out.iter_mut().enumerate() {
                *out = if condition[lane] != 0 { then[lane] } else { otherwise[lane] };
            }
        }
        Instruction::Scalar(node, variables) => {
            for (lane, out) in out.iter_mut().enumerate() {
                variables.iter().for_each(|&(register, column)| machine.registers[register] = columns[column][lane]);
                *out = machine.number(node)?;
            }
        }
        Instruction::Keep(..) => {}
    }
    Some(())
}
