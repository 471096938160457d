//! An innermost loop whose guards and results are affine in its variable. The guards become bounds and a step, and
//! the moves become evenly spaced cells of the table.

use smallvec::SmallVec;

use super::code::{Node, Register, Step};
use super::machine::Machine;
use super::op::Op;
use super::options::Options;
use super::runs::{Track, mark_run, mark_sums};
use super::windows::Windows;
use super::word::Word;

/// A congruence is solved by trying each residue.
const LARGEST_MODULUS: i64 = 64;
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
    Residue { modulus: i64, residue: i64 },
}

pub struct Strided {
    variable: Register,
    lets: Vec<(Register, Word)>,
    guards: Vec<(Affine, Demand)>,
    /// The coordinates of one or two components.
    results: Vec<Affine>,
    runner: Runner,
}

/// [`Strided::run_sized`] for one number of coordinates.
type Runner = fn(&Strided, (i64, i64), &mut Windows, &mut Options, &mut Machine) -> Option<()>;

/// The turns `first`, `first + step` and so on, as far as `last`; turn 0 has the loop's first member.
#[derive(Clone, Copy)]
struct Turns {
    first: i64,
    last: i64,
    step: i64,
}

impl Turns {
    /// Keeps the turns at which `start + slope * turn` is not negative.
    #[inline(always)]
    fn require(&mut self, start: i64, slope: i64) -> Option<()> {
        match slope {
            _ if start | slope >= 0 => {}
            -1 => self.last = self.last.min(start),
            _ => self.require_by_division(start, slope)?,
        }
        Some(())
    }

    #[inline(never)]
    fn require_by_division(&mut self, start: i64, slope: i64) -> Option<()> {
        match slope {
            0 => self.last = -1,
            1.. => self.first = self.first.max(Op::Divide.apply(!start, slope)?.checked_add(1)?),
            _ => self.last = self.last.min(Op::Divide.apply(start, slope.checked_neg()?)?),
        }
        Some(())
    }

    #[inline(always)]
    fn count(self) -> Option<i64> {
        match self.step {
            _ if self.first > self.last => Some(0),
            1 => (self.last - self.first).checked_add(1),
            step => Op::Divide.apply(self.last - self.first, step)?.checked_add(1),
        }
    }
}

/// The slopes of the registers that change with the loop.
struct Slopes(Vec<(Register, Node)>);

impl Slopes {
    fn of(&self, node: &Node) -> Option<Node> {
        let known = |register: Register| self.0.iter().find(|pair| pair.0 == register);
        let varies = |node: &Node| node.reads(|register| known(register).is_some());
        let slope = match node {
            _ if !varies(node) => Node::Constant(0),
            Node::Register(register) => known(*register)?.1.clone(),
            Node::Binary(op @ (Op::Add | Op::Subtract), pair) => {
                Node::binary(*op, self.of(&pair[0])?, self.of(&pair[1])?)
            }
            Node::Binary(Op::Multiply, pair) => {
                let (factor, term) = if varies(&pair[0]) { (&pair[1], &pair[0]) } else { (&pair[0], &pair[1]) };
                Node::binary(Op::Multiply, (!varies(factor)).then(|| factor.clone())?, self.of(term)?)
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
        match self.affine(Node::binary(Op::Subtract, pair[1].clone(), pair[0].clone())) {
            Some(difference) => Some((difference, demand)),
            None if matches!(demand, Demand::AtLeast(_)) => None,
            None => self.congruence(&pair[0], &pair[1], *op == Op::Equal),
        }
    }

    fn congruence(&self, remainder: &Node, residue: &Node, equal: bool) -> Option<(Affine, Demand)> {
        let Node::Binary(Op::Remainder, pair) = remainder else { return None };
        let modulus = pair[1].constant().filter(|modulus| (1..=LARGEST_MODULUS).contains(modulus))?;
        let residue = match residue.constant()? {
            residue if equal => residue,
            residue @ (0 | 1) if modulus == 2 => 1 - residue,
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
        let (mut slopes, mut lets, mut guards) = (Slopes(vec![(variable, Node::Constant(1))]), vec![], vec![]);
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

    /// Adds the options for the members from `first` up to `last`. It evaluates every step, even behind a guard that
    /// fails, so `None` need not mean that the rules have a fault.
    #[inline]
    pub fn run(
        &self,
        ends: (i64, i64),
        windows: &mut Windows,
        options: &mut Options,
        machine: &mut Machine,
    ) -> Option<()> {
        (self.runner)(self, ends, windows, options, machine)
    }

    /// Setting a loop up costs as much as dozens of moves, so it is unrolled for each size.
    fn run_sized<const ARITY: usize, const NUMBERS: usize>(
        &self,
        (first, last): (i64, i64),
        windows: &mut Windows,
        options: &mut Options,
        machine: &mut Machine,
    ) -> Option<()> {
        machine.registers[self.variable] = first;
        for (register, value) in &self.lets {
            machine.registers[*register] = value.get(machine)?;
        }
        let mut turns = Turns { first: 0, last: last.checked_sub(first)?, step: 1 };
        let mut lines = [(0, 0); NUMBERS];
        for (line, Affine { value, slope }) in lines.iter_mut().zip(&self.results[..NUMBERS]) {
            *line = (value.get(machine)?, slope.get(machine)?);
            turns.require(line.0, line.1)?;
        }
        let mut only_bounds = true;
        for (Affine { value, slope }, demand) in &self.guards {
            match demand {
                Demand::AtLeast(least) => {
                    turns.require(value.get(machine)?.checked_sub(*least)?, slope.get(machine)?)?
                }
                _ => only_bounds = false,
            }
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
                Demand::Residue { modulus, residue } => congruence = Some((start, slope, modulus, residue)),
            }
        }
        if let Some((start, slope, modulus, residue)) = congruence {
            let (start, slope) = (Op::Remainder.apply(start, modulus)?, Op::Remainder.apply(slope, modulus)?);
            let first = Op::Remainder.apply(turns.first, modulus)?;
            turns.step = (1..=modulus).find(|step| Op::Remainder.apply(slope * step, modulus) == Some(0))?;
            match (0..turns.step)
                .find(|skip| Op::Remainder.apply(start + slope * (first + skip), modulus) == Some(residue))
            {
                Some(skip) => turns.first = turns.first.checked_add(skip)?,
                None => turns.last = -1,
            }
        }
        holes.retain(|hole| (turns.first..=turns.last).contains(hole) && (hole - turns.first) % turns.step == 0);
        holes.sort_unstable_by(|a, b| b.cmp(a));
        Some(holes)
    }
}

/// `None` if the component leaves the box.
#[inline(always)]
fn track<const ARITY: usize>(lines: &[(i64, i64)], turns: Turns, count: i64, sides: &[usize]) -> Option<Track> {
    let (mut address, mut stride) = (0, 0);
    for (&(start, slope), &side) in lines[..ARITY].iter().zip(&sides[..ARITY]) {
        let first = start.checked_add(slope.checked_mul(turns.first)?)?;
        let slope = if count == 1 { 0 } else { slope.checked_mul(turns.step)? };
        let last = first.checked_add(slope.checked_mul(count - 1)?)?;
        ((first.max(last) as u64) < side as u64).then_some(())?;
        (address, stride) = (address * side + first as usize, stride * side as isize + slope as isize);
    }
    Some((address, stride))
}

/// Each line is the start and the slope of a coordinate, and none is negative at these turns.
#[inline(always)]
fn add_turns<const ARITY: usize, const NUMBERS: usize>(
    lines: &[(i64, i64); NUMBERS],
    turns: Turns,
    windows: &mut Windows,
    options: &mut Options,
    machine: &mut Machine,
) -> Option<()> {
    let count = turns.count()?;
    if count == 0 {
        return Some(());
    }
    let store = &options.store;
    // Inside the box, more turns than cells can only repeat one option.
    let len = usize::try_from(count).ok().filter(|&len| len <= store.cells.len());
    let settled = match (len, track::<ARITY>(lines, turns, count, &store.sides)) {
        (Some(len), Some(only)) if NUMBERS == ARITY => mark_run(only, len, &store.cells, windows, &mut options.seen),
        (Some(len), Some(first)) if let Some(second) = track::<ARITY>(&lines[ARITY..], turns, count, &store.sides) => {
            mark_sums(first, second, len, &store.cells, &mut options.seen)
        }
        _ => None,
    };
    match settled {
        Some(work) => machine.spend(32 + work),
        None => add_one_by_one(lines, turns, options, machine),
    }
}

#[inline(never)]
fn add_one_by_one(lines: &[(i64, i64)], turns: Turns, options: &mut Options, machine: &mut Machine) -> Option<()> {
    let mut numbers = SmallVec::<[i64; 8]>::from_elem(0, lines.len());
    for turn in (turns.first..=turns.last).step_by(turns.step as usize) {
        for (number, &(start, slope)) in numbers.iter_mut().zip(lines) {
            *number = start.checked_add(slope.checked_mul(turn)?)?;
        }
        machine.spend(16)?;
        options.add(&numbers, machine)?;
    }
    Some(())
}
