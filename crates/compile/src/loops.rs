//! Tables of games whose loops are evenly spaced runs of cells, where setting a loop up would cost more than its moves.
//!
//! Batches work out the first cell and the length of every run for a stretch of positions that differ in their last
//! coordinate. Each position then only takes in its runs, most of them from a window.

use std::ops::Range;

use sprague_core::game::Operator::{self, Add, Divide, Multiply, Subtract};

use super::batch::{Batch, Column, LANES};
use super::code::{Node, Register, Source, Step};
use super::machine::Machine;
use super::op::Op;
use super::options::Options;
use super::rules::{MoveRule, Rules};
use super::runs::{mark_run, mark_sums};
use super::statuses::Statuses;
use super::store::{ILLEGAL, UNKNOWN};
use super::strided::Slopes;
use super::sums::{GROUP, sums_side_by_side};
use super::sweep::locate;
use super::unroll::{MOST_WAYS, unrolled};
use super::windows::Windows;

/// Substituting a variable may double a formula.
const LARGEST_FORMULA: usize = 256;

pub struct Loops {
    loops: Vec<Loop>,
    columns: Vec<Column>,
    /// For each position of the stretch, a bit for each value that is already known to be an option.
    found: [u64; LANES],
}

/// A move without a loop has one turn.
struct Loop {
    /// Gives the number of turns less one, the coordinates at the first turn, and at the last turn those that grow.
    batch: Batch,
    /// Of the coordinates of one or two components.
    slopes: Vec<i64>,
    /// How far apart the cells of each component are.
    strides: [isize; 2],
    /// For each position of the stretch. A run that leaves the box starts at [`UNKNOWN`].
    runs: Box<[Run; LANES]>,
    windows: Windows,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Run {
    count: u32,
    starts: [u32; 2],
}

fn infix(operator: Operator, a: Node, b: Node) -> Node {
    Node::binary(Op::Infix(operator), a, b)
}

/// Only within arithmetic.
fn substituted(node: &Node, values: &[(Register, Node)]) -> Node {
    match node {
        Node::Register(register) if let Some((_, value)) = values.iter().find(|it| it.0 == *register) => value.clone(),
        Node::Binary(op, pair) => Node::binary(*op, substituted(&pair[0], values), substituted(&pair[1], values)),
        _ => node.clone(),
    }
}

/// `varying` are the other variables that change with the loop.
fn in_terms_of_the_variable(node: &Node, varying: &[(Register, Node)]) -> Option<Node> {
    let is_varying = |register| varying.iter().any(|(own, _)| *own == register);
    Some(substituted(node, varying)).filter(|node| node.size() <= LARGEST_FORMULA && !node.reads(is_varying))
}

impl Loop {
    /// `outer` are the steps before the rule's innermost loop, with no loop among them.
    fn new(rule: &MoveRule, mut outer: Vec<Step>, arity: usize) -> Option<Self> {
        let (mut slopes, mut results) = (vec![0; rule.results.len()], vec![Node::Constant(0)]);
        match &rule.steps[rule.walked..] {
            [] => results.extend_from_slice(&rule.results),
            [Step::For(variable, Source::Range(first, last)), inner @ ..] if first.is_total() && last.is_total() => {
                let (mut turns, mut varying) = (Turns(*variable, first.clone(), last.clone()), Vec::new());
                for step in inner {
                    let (Step::If(node) | Step::Let(_, node)) = step else { return None };
                    let node = in_terms_of_the_variable(node, &varying)?;
                    match step {
                        _ if !node.reads(|it| it == *variable) => {
                            outer.push(step.binds().map_or(Step::If(node.clone()), |it| Step::Let(it, node)));
                        }
                        // It is evaluated out of its order, which must not hide a fault.
                        _ if !node.is_total() => return None,
                        Step::Let(register, _) => varying.push((*register, node)),
                        _ => turns.guard(&node)?,
                    }
                }
                for (slope, result) in slopes.iter_mut().zip(&rule.results) {
                    let result = in_terms_of_the_variable(result, &varying)?;
                    *slope = turns.require(&result)?;
                    results.push(result);
                }
                results[0] = infix(Subtract, turns.2, Node::Register(*variable));
                for (at, &slope) in slopes.iter().enumerate().filter(|(_, slope)| **slope > 0) {
                    let growth = infix(Multiply, results[0].clone(), Node::Constant(slope));
                    results.push(infix(Add, results[1 + at].clone(), growth));
                }
                outer.push(Step::Let(*variable, turns.1));
            }
            _ => return None,
        }
        let (batch, runs) = (Batch::new(arity - 1, &outer, &results), Box::new([Run::default(); LANES]));
        Some(Loop { batch, slopes, strides: [0; 2], runs, windows: Windows::of_one_stride() })
    }

    /// Notes the runs of the `lanes` positions that the batch has left in the columns.
    fn note_runs(&mut self, columns: &[Column], lanes: usize, start: i64, sides: &[usize]) {
        let (coordinates, ends) = self.batch.results[1..].split_at(self.slopes.len());
        let mut starts = [[0; LANES]; 2];
        for (at, (part, slopes)) in coordinates.chunks(sides.len()).zip(self.slopes.chunks(sides.len())).enumerate() {
            locate(&mut starts[at][..lanes], part, columns, sides);
            // It wraps only for a slope that leaves the box at once, and then there is no second turn.
            let axes = slopes.iter().zip(sides);
            self.strides[at] =
                axes.fold(0isize, |sum, (&slope, &side)| sum.wrapping_mul(side as isize).wrapping_add(slope as isize));
        }
        let growing = self.slopes.iter().zip(sides.iter().cycle()).filter(|(slope, _)| **slope > 0);
        for (&column, (_, &side)) in ends.iter().zip(growing) {
            for (start, &end) in starts[0][..lanes].iter_mut().zip(&columns[column]) {
                *start = (*start).max(if end >= side as i64 { UNKNOWN } else { 0 });
            }
        }
        let most = if self.slopes.iter().all(|&slope| slope == 0) { 0 } else { i64::from(u32::MAX - 1) };
        for lane in 0..lanes.min(LANES) {
            let (starts, more) = ([starts[0][lane], starts[1][lane]], columns[self.batch.results[0]][lane]);
            let count = if starts[0].max(starts[1]) == ILLEGAL { 0 } else { (more.clamp(-1, most) + 1) as u32 };
            self.runs[(columns[0][lane] - start) as usize % LANES] = Run { count, starts };
        }
    }

    /// Where neighbouring positions split into neighbouring cells, takes the options of a group of them at once.
    fn take_groups(&mut self, count: usize, found: &mut [u64], options: &Options, machine: &mut Machine) -> Option<()> {
        let (mut lane, mut taken) = (0, 0);
        while lane < count {
            let Run { count: turns, starts: [a, b] } = self.runs[lane];
            let nth = |nth: u32| Run { count: turns, starts: [a.wrapping_add(nth), b.wrapping_add(nth)] };
            let alike = self.runs[lane..count].iter().zip(0..).take_while(|&(run, at)| *run == nth(at)).count();
            // The last group overlaps the one before it.
            for first in (0..alike).step_by(GROUP).take_while(|_| alike >= GROUP && turns > 0 && a.max(b) < UNKNOWN) {
                let first = first.min(alike - GROUP);
                let tracks = [(a as usize + first, self.strides[0]), (b as usize + first, self.strides[1])];
                let Some(sums) = sums_side_by_side(tracks, turns as usize, options) else { break };
                found[lane + first..].iter_mut().zip(sums).for_each(|(found, sums)| *found |= sums);
                taken = first + GROUP;
                machine.spend(2 * turns as usize)?;
            }
            self.runs[lane..][..std::mem::take(&mut taken)].fill(Run::default());
            lane += alike;
        }
        Some(())
    }
}

/// The variable of a loop, and its first and last values that are moves.
struct Turns(Register, Node, Node);

impl Turns {
    fn guard(&mut self, condition: &Node) -> Option<()> {
        let Node::Binary(op @ (Op::Less | Op::AtMost), pair) = condition else { return None };
        let margin = infix(Subtract, pair[1].clone(), pair[0].clone());
        (self.require(&infix(Subtract, margin, Node::Constant((*op == Op::Less).into())))? != 0).then_some(())
    }

    /// Gives the slope of the number. Unless that is 0, it keeps the turns at which the number is not negative.
    fn require(&mut self, number: &Node) -> Option<i64> {
        let slope = Slopes::of_loop(self.0).of(number)?.constant()?;
        if slope != 0 {
            let start = substituted(number, &[(self.0, Node::Constant(0))]);
            let steps = match slope.checked_abs()? {
                1 => start,
                size => infix(Divide, start, Node::Constant(size)),
            };
            match slope > 0 {
                true => self.1 = Node::binary(Op::Max, self.1.clone(), infix(Subtract, Node::Constant(0), steps)),
                false => self.2 = Node::binary(Op::Min, self.2.clone(), steps),
            }
        }
        Some(slope)
    }
}

impl Loops {
    /// `None` unless every rule has one long loop at most, whose guards are bounds and whose results have fixed slopes.
    pub fn new(rules: &Rules, arity: usize) -> Option<Self> {
        let mut loops = Vec::new();
        for rule in &rules.moves {
            (rule.results.len() == arity || rule.results.len() == 2 * arity).then_some(())?;
            for outer in unrolled(&rule.steps[..rule.walked])? {
                loops.push(Loop::new(rule, outer, arity).filter(|_| loops.len() < 2 * MOST_WAYS)?);
            }
        }
        let columns = vec![[0; LANES]; loops.iter().map(|each| each.batch.columns).max().unwrap_or(0)];
        Some(Loops { loops, columns, found: [0; LANES] })
    }

    pub fn forget_table(&mut self) {
        self.loops.iter_mut().for_each(|each| each.windows = Windows::of_one_stride());
    }

    /// Finds the runs of the open positions among `count` from `first` on, after [`Statuses::find`].
    pub fn prepare(
        &mut self,
        (first, count): (&[i64], usize),
        open: &[i64],
        options: &Options,
        machine: &mut Machine,
    ) -> Option<()> {
        let &start = first.last().filter(|_| options.store.cells.len() < UNKNOWN as usize - LANES)?;
        self.found[..count].fill(0);
        for each in &mut self.loops {
            let lanes = each.batch.evaluate_for(open, &mut self.columns, machine)?;
            if lanes < count {
                each.runs[..count].fill(Run::default());
            }
            if lanes > 0 {
                each.note_runs(&self.columns, lanes, start, &options.store.sides);
            }
            if lanes >= GROUP && each.slopes.len() > first.len() {
                each.take_groups(count, &mut self.found, options, machine)?;
            }
        }
        Some(())
    }

    /// Settles the prepared positions in `lanes`, where lane 0 is at `address`, up to the first one that has an open
    /// option or meets a limit. Returns its lane, and how many cells were filled.
    pub fn settle(
        &mut self,
        address: usize,
        lanes: Range<usize>,
        statuses: &Statuses,
        options: &mut Options,
        machine: &mut Machine,
    ) -> (usize, usize) {
        let mut filled = 0;
        for lane in lanes.start..lanes.end.min(LANES) {
            if options.store.cells[address + lane] == UNKNOWN {
                let cell = Some(statuses.cells[lane]).filter(|&cell| cell != UNKNOWN);
                let Some(cell) = cell.or_else(|| self.value(lane, options, machine)) else { return (lane, filled) };
                options.store.cells[address + lane] = cell;
                filled += 1;
            }
        }
        (lanes.end, filled)
    }

    #[inline(always)]
    fn value(&mut self, lane: usize, options: &mut Options, machine: &mut Machine) -> Option<u32> {
        let (cells, seen, mut work) = (&options.store.cells[..], &mut options.seen, 16);
        seen.clear();
        if self.found[lane] != 0 {
            seen.add_bits(&[self.found[lane]]);
        }
        for each in &mut self.loops {
            let Run { count, starts: [a, b] } = each.runs[lane];
            if count > 0 {
                (a.max(b) < UNKNOWN).then_some(())?;
                let (first, second) = ((a as usize, each.strides[0]), (b as usize, each.strides[1]));
                work += 8 + match each.slopes.len() == options.arity {
                    true => mark_run(first, count as usize, cells, &mut each.windows, seen)?,
                    false => mark_sums(first, second, count as usize, cells, seen)?,
                };
            }
        }
        machine.spend(work)?;
        options.settled_value()
    }
}
