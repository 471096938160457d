//! An innermost loop whose guards and results are affine in its variable. The guards become bounds and a step, and
//! the moves become evenly spaced cells of the table.

use sprague_core::game::Operator::{Add, Multiply, Remainder, Subtract};

use super::code::{Node, Register, Step};
use super::machine::Machine;
use super::op::Op;
use super::options::Options;
use super::runs::{Turns, add_listed, add_turns};
use super::windows::Windows;
use super::word::Word;

const LARGEST_SLOPE: usize = 64;

/// A number that grows by `slope` with each turn of the loop.
struct Affine {
    value: Word,
    slope: Word,
}

/// What a guard asks of an affine number.
enum Demand {
    AtLeast(i64),
    Zero,
    NotZero,
    Residue { modulus: Word, residue: i64 },
}

pub struct Strided {
    variable: Register,
    lets: Vec<(Register, Word)>,
    guards: Vec<(Affine, Demand)>,
    /// The coordinates of one or two components.
    results: Vec<Affine>,
    runner: Runner,
}

/// What the variable runs over.
#[derive(Clone, Copy)]
pub enum Members<'a> {
    /// Both ends are included.
    Range(i64, i64),
    Listed(&'a [i64]),
}

/// [`Strided::run_sized`] for one number of coordinates.
type Runner = fn(&Strided, Members, &mut Windows, &mut Options, &mut Machine) -> Option<()>;

/// The slopes of the registers that change with the loop.
pub struct Slopes(Vec<(Register, Node)>);

impl Slopes {
    pub fn of_loop(variable: Register) -> Self {
        Slopes(vec![(variable, Node::Constant(1))])
    }

    pub fn of(&self, node: &Node) -> Option<Node> {
        let known = |register: Register| self.0.iter().find(|pair| pair.0 == register);
        let varies = |node: &Node| node.reads(|register| known(register).is_some());
        let slope = match node {
            _ if !varies(node) => Node::Constant(0),
            Node::Register(register) => known(*register)?.1.clone(),
            Node::Binary(op @ Op::Infix(Add | Subtract), pair) => {
                Node::binary(*op, self.of(&pair[0])?, self.of(&pair[1])?)
            }
            Node::Binary(Op::Infix(Multiply), pair) => {
                let (factor, term) = if varies(&pair[0]) { (&pair[1], &pair[0]) } else { (&pair[0], &pair[1]) };
                Node::binary(Op::Infix(Multiply), (!varies(factor)).then(|| factor.clone())?, self.of(term)?)
            }
            _ => return None,
        };
        (slope.size() <= LARGEST_SLOPE).then_some(slope)
    }

    fn affine(&self, value: Node) -> Option<Affine> {
        Some(Affine { slope: Word::new(&self.of(&value)?), value: Word::new(&value) })
    }

    fn guard(&self, condition: &Node) -> Option<(Affine, Demand)> {
        let Node::Binary(op @ (Op::Less | Op::AtMost | Op::Equal | Op::NotEqual), pair) = condition else {
            return match self.affine(condition.clone()) {
                Some(affine) => Some((affine, Demand::NotZero)),
                None => self.congruence(condition, &Node::Constant(0), false),
            };
        };
        let demand = match op {
            Op::Less => Demand::AtLeast(1),
            Op::AtMost => Demand::AtLeast(0),
            Op::Equal => Demand::Zero,
            _ => Demand::NotZero,
        };
        match self.affine(Node::binary(Op::Infix(Subtract), pair[1].clone(), pair[0].clone())) {
            Some(difference) => Some((difference, demand)),
            None if matches!(demand, Demand::AtLeast(_)) => None,
            None => self.congruence(&pair[0], &pair[1], *op == Op::Equal),
        }
    }

    fn congruence(&self, remainder: &Node, residue: &Node, equal: bool) -> Option<(Affine, Demand)> {
        let Node::Binary(Op::Infix(Remainder), pair) = remainder else { return None };
        let modulus = (self.of(&pair[1])?.constant() == Some(0)).then(|| Word::new(&pair[1]))?;
        let residue = match residue.constant()? {
            residue if equal => residue,
            residue @ (0 | 1) if pair[1].constant() == Some(2) => 1 - residue,
            _ => return None,
        };
        Some((self.affine(pair[0].clone())?, Demand::Residue { modulus, residue }))
    }
}

impl Strided {
    pub fn new(variable: Register, steps: &[Step], results: &[Node], arity: usize) -> Option<Self> {
        let runner: Runner = match (arity, results.len()) {
            (1, 1) => Self::run_sized::<1, 1>,
            (2, 2) => Self::run_sized::<2, 2>,
            (3, 3) => Self::run_sized::<3, 3>,
            (4, 4) => Self::run_sized::<4, 4>,
            (1, 2) => Self::run_sized::<1, 2>,
            (2, 4) => Self::run_sized::<2, 4>,
            (3, 6) => Self::run_sized::<3, 6>,
            _ => return None,
        };
        let (mut slopes, mut lets, mut guards) = (Slopes::of_loop(variable), vec![], vec![]);
        for step in steps {
            match step {
                Step::If(condition) => guards.push(slopes.guard(condition)?),
                Step::Let(register, value) => {
                    let slope = slopes.of(value)?;
                    slopes.0.extend((slope.constant() != Some(0)).then_some((*register, slope)));
                    lets.push((*register, Word::new(value)));
                }
                Step::For(..) => return None,
            }
        }
        let results = results.iter().map(|result| slopes.affine(result.clone())).collect::<Option<_>>()?;
        Some(Strided { variable, lets, guards, results, runner })
    }

    /// Adds the options for these members. It evaluates every step, even behind a guard that fails, so `None` need not
    /// mean that the rules have a fault.
    #[inline]
    pub fn run(
        &self,
        members: Members,
        windows: &mut Windows,
        options: &mut Options,
        machine: &mut Machine,
    ) -> Option<()> {
        (self.runner)(self, members, windows, options, machine)
    }

    /// Setting a loop up costs as much as dozens of moves, so it is unrolled for each size.
    fn run_sized<const ARITY: usize, const NUMBERS: usize>(
        &self,
        members: Members,
        windows: &mut Windows,
        options: &mut Options,
        machine: &mut Machine,
    ) -> Option<()> {
        let (first, last) = if let Members::Range(first, last) = members { (first, last) } else { (0, i64::MAX) };
        machine.registers[self.variable] = first;
        for (register, value) in &self.lets {
            machine.registers[*register] = value.get(machine)?;
        }
        let mut turns = Turns { first: 0, last: last.checked_sub(first)?, step: 1 };
        let mut only_bounds = true;
        for (Affine { value, slope }, demand) in &self.guards {
            match demand {
                Demand::AtLeast(least) => {
                    turns.require(value.get(machine)?.checked_sub(*least)?, slope.get(machine)?)?
                }
                _ => only_bounds = false,
            }
        }
        if only_bounds && turns.first > turns.last && matches!(members, Members::Range(..)) {
            return Some(());
        }
        let mut lines = [(0, 0); NUMBERS];
        for (line, Affine { value, slope }) in lines.iter_mut().zip(&self.results[..NUMBERS]) {
            *line = (value.get(machine)?, slope.get(machine)?);
            turns.require(line.0, line.1)?;
        }
        if let Members::Listed(members) = members {
            machine.spend(2 * members.len()).filter(|()| only_bounds && NUMBERS == ARITY)?;
            return add_listed(&lines, turns, members, options);
        }
        let mut holes = if only_bounds { Vec::new() } else { self.apply_other_guards(&mut turns, machine)? };
        loop {
            let hole = holes.pop();
            let last = hole.map_or(turns.last, |hole| hole - 1);
            add_turns::<ARITY, NUMBERS>(&lines, Turns { last, ..turns }, windows, options, machine)?;
            let Some(hole) = hole else { return Some(()) };
            turns.first = hole.checked_add(turns.step)?;
        }
    }

    /// Narrows the turns, and gives the single turns that are still to be left out, in descending order.
    #[inline(never)]
    fn apply_other_guards(&self, turns: &mut Turns, machine: &mut Machine) -> Option<Vec<i64>> {
        let (mut holes, mut congruence) = (Vec::new(), None);
        for (Affine { value, slope }, demand) in &self.guards {
            let (start, slope) = (value.get(machine)?, slope.get(machine)?);
            match *demand {
                Demand::AtLeast(_) => {}
                Demand::Zero => {
                    turns.require(start, slope)?;
                    turns.require(start.checked_neg()?, slope.checked_neg()?)?;
                }
                Demand::NotZero if slope == 0 => turns.require(-i64::from(start == 0), 0)?,
                Demand::NotZero if start.checked_rem(slope)? == 0 => holes.push((start / slope).checked_neg()?),
                Demand::NotZero => {}
                Demand::Residue { .. } if congruence.is_some() => return None,
                Demand::Residue { ref modulus, residue } => {
                    congruence = Some((start, slope, modulus.get(machine)?, residue))
                }
            }
        }
        if let Some((start, slope, modulus, residue)) = congruence {
            let offset = i128::from(start) + i128::from(slope) * i128::from(turns.first) - i128::from(residue);
            let skip;
            (skip, turns.step) = multiples(offset, slope, (modulus > 0).then_some(modulus)?);
            match skip.filter(|_| (0..modulus).contains(&residue)) {
                Some(skip) => turns.first = turns.first.checked_add(skip)?,
                None => turns.last = -1,
            }
        }
        holes.retain(|hole| (turns.first..=turns.last).contains(hole) && (hole - turns.first) % turns.step == 0);
        holes.sort_unstable_by(|a, b| b.cmp(a));
        Some(holes)
    }
}

/// The first turn from 0 at which `offset + slope * turn` is a multiple of the positive modulus, and the step to the next.
fn multiples(offset: i128, slope: i64, modulus: i64) -> (Option<i64>, i64) {
    // Euclid's algorithm, with what the slope must be multiplied by to give each number.
    let (mut shared, mut rest) = ((modulus, 0i128), (slope.rem_euclid(modulus), 1));
    while rest.0 != 0 {
        (shared, rest) = (rest, (shared.0 % rest.0, shared.1 - i128::from(shared.0 / rest.0) * rest.1));
    }
    let (step, missing) = (modulus / shared.0, (-offset).rem_euclid(modulus.into()) as i64);
    (
        (missing % shared.0 == 0).then(|| (i128::from(missing / shared.0) * shared.1).rem_euclid(step.into()) as i64),
        step,
    )
}
