//! An innermost loop whose guards and results are affine in its variable. The guards become bounds and a step, and
//! the moves become evenly spaced cells of the table.

use smallvec::SmallVec;

use super::code::{Node, Register, Step};
use super::machine::Machine;
use super::op::Op;
use super::options::{Options, Seen};
use super::store::is_open;
use super::windows::{Run, Windows};

/// A congruence is solved by trying each residue.
const LARGEST_MODULUS: i64 = 64;
const LARGEST_SLOPE: usize = 64;

/// A number that grows by `slope` with each turn of the loop.
struct Affine {
    value: Node,
    slope: Node,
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
    lets: Vec<(Register, Node)>,
    guards: Vec<(Affine, Demand)>,
    /// The coordinates of one or two components.
    results: Vec<Affine>,
}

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
            0.. if start >= 0 => {}
            0 => self.last = -1,
            -1 => self.last = self.last.min(start),
            1.. => self.first = self.first.max(Op::Divide.apply(!start, slope)?.checked_add(1)?),
            _ => self.last = self.last.min(Op::Divide.apply(start, slope.checked_neg()?)?),
        }
        Some(())
    }

    fn count(self) -> Option<i64> {
        if self.first > self.last {
            Some(0)
        } else {
            Op::Divide.apply(self.last - self.first, self.step)?.checked_add(1)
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
        Some(Affine { slope: self.of(&value)?, value })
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
        (results.len() == arity || results.len() == 2 * arity).then_some(())?;
        let (mut slopes, mut lets, mut guards) = (Slopes(vec![(variable, Node::Constant(1))]), vec![], vec![]);
        for step in steps {
            match step {
                Step::If(condition) => guards.push(slopes.guard(condition)?),
                Step::Let(register, value) => {
                    let slope = slopes.of(value)?;
                    slopes.0.extend((slope.constant() != Some(0)).then_some((*register, slope)));
                    lets.push((*register, value.clone()));
                }
                Step::For(..) => return None,
            }
        }
        let results = results.iter().map(|result| slopes.affine(result.clone())).collect::<Option<_>>()?;
        Some(Strided { variable, lets, guards, results })
    }

    /// Adds the options for the members from `first` up to `last`. It evaluates every step, even behind a guard that
    /// fails, so `None` need not mean that the rules have a fault.
    pub fn run(
        &self,
        (first, last): (i64, i64),
        windows: &mut Windows,
        options: &mut Options,
        machine: &mut Machine,
    ) -> Option<()> {
        machine.registers[self.variable] = first;
        for (register, value) in &self.lets {
            machine.registers[*register] = machine.number(value)?;
        }
        let mut turns = Turns { first: 0, last: last.checked_sub(first)?, step: 1 };
        let mut lines = SmallVec::<[(i64, i64); 8]>::new();
        for Affine { value, slope } in &self.results {
            let (start, slope) = (machine.number(value)?, machine.number(slope)?);
            turns.require(start, slope)?;
            lines.push((start, slope));
        }
        if self.guards.is_empty() {
            return add_turns(&lines, turns, windows, options, machine);
        }
        for hole in self.apply_guards(&mut turns, machine)? {
            if (turns.first..=turns.last).contains(&hole) && (hole - turns.first) % turns.step == 0 {
                add_turns(&lines, Turns { last: hole - 1, ..turns }, windows, options, machine)?;
                turns.first = hole.checked_add(turns.step)?;
            }
        }
        add_turns(&lines, turns, windows, options, machine)
    }

    /// Narrows the turns, and gives the single turns that are still to be left out, in ascending order.
    fn apply_guards(&self, turns: &mut Turns, machine: &mut Machine) -> Option<SmallVec<[i64; 2]>> {
        let (mut holes, mut congruence) = (SmallVec::<[i64; 2]>::new(), None);
        for (Affine { value, slope }, demand) in &self.guards {
            let (start, slope) = (machine.number(value)?, machine.number(slope)?);
            match *demand {
                Demand::AtLeast(least) => turns.require(start.checked_sub(least)?, slope)?,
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
        holes.sort_unstable();
        Some(holes)
    }
}

/// The cells of one component: where they start, and how far apart they are.
type Track = (usize, isize);

/// Each line is the start and the slope of a coordinate, and none is negative at these turns.
#[inline(always)]
fn add_turns(
    lines: &[(i64, i64)],
    turns: Turns,
    windows: &mut Windows,
    options: &mut Options,
    machine: &mut Machine,
) -> Option<()> {
    let count = turns.count()?;
    if count == 0 {
        return Some(());
    }
    let (store, arity) = (&options.store, options.arity);
    let track = |lines: &[(i64, i64)]| {
        let (mut address, mut stride) = (0, 0);
        for ((&(start, slope), &side), &apart) in lines.iter().zip(&store.sides).zip(&store.strides) {
            let first = start.checked_add(slope.checked_mul(turns.first)?)?;
            let slope = if count == 1 { 0 } else { slope.checked_mul(turns.step)? };
            let last = first.checked_add(slope.checked_mul(count - 1)?)?;
            ((first.max(last) as u64) < side as u64).then_some(())?;
            (address, stride) = (address + first as usize * apart, stride + slope as isize * apart as isize);
        }
        Some((address, stride))
    };
    // Inside the box, more turns than cells can only repeat one option.
    let len = usize::try_from(count).ok().filter(|&len| len <= store.cells.len());
    let (first, second) = lines.split_at(arity);
    let settled = match (len, track(first)) {
        (Some(len), Some(only)) if second.is_empty() => mark_run(only, len, &store.cells, windows, &mut options.seen),
        (Some(len), Some(first)) if let Some(second) = track(second) => {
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

/// Says how much work it was, or gives `None` if a cell is open.
#[inline(always)]
fn mark_run(
    (start, stride): Track,
    count: usize,
    cells: &[u32],
    windows: &mut Windows,
    seen: &mut Seen,
) -> Option<usize> {
    let span = stride.unsigned_abs() * (count - 1);
    let run = Run { first: if stride < 0 { start - span } else { start }, stride: stride.unsigned_abs(), count };
    if let Some(bits) = windows.values(run, cells) {
        seen.add_bits(bits);
        return Some(bits.len() + count / 16);
    }
    mark_cells(&cells[run.first..=run.first + span], run.stride.max(1), &mut seen.marks, seen.stamp).then_some(count)
}

#[inline(never)]
fn mark_cells(cells: &[u32], stride: usize, marks: &mut [u8], stamp: u8) -> bool {
    let mut mark = |cell: u32| marks.get_mut(cell as usize).map(|mark| *mark = stamp).is_some() || !is_open(cell);
    if stride == 1 {
        let (fours, rest) = cells.as_chunks::<4>();
        return fours.iter().all(|four| four.iter().all(|&cell| mark(cell))) && rest.iter().all(|&cell| mark(cell));
    }
    let mut at = 0;
    while let Some(&cell) = cells.get(at) {
        if !mark(cell) {
            return false;
        }
        at += stride;
    }
    true
}

/// Like [`mark_run`], for moves that leave two components.
#[inline(never)]
fn mark_sums(first: Track, second: Track, count: usize, cells: &[u32], seen: &mut Seen) -> Option<usize> {
    let ((mut a, a_stride), (mut b, b_stride)) = (first, second);
    let mirrored = a_stride == -b_stride && a.wrapping_add_signed(a_stride * (count as isize - 1)) == b;
    let count = if mirrored { count.div_ceil(2) } else { count };
    let (marks, stamp) = (&mut seen.marks[..], seen.stamp);
    for _ in 0..count {
        let (left, right) = (cells[a], cells[b]);
        if ((left | right) as usize) < marks.len() {
            marks[(left ^ right) as usize] = stamp;
        } else if is_open(left) || is_open(right) {
            return None;
        }
        (a, b) = (a.wrapping_add_signed(a_stride), b.wrapping_add_signed(b_stride));
    }
    Some(count)
}
