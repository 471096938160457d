//! Reads the options that lie evenly spaced in the table.

use smallvec::SmallVec;
use sprague_core::game::Operator::Divide;

use super::machine::Machine;
use super::op::Op;
use super::options::{Options, Seen};
use super::store::is_open;
use super::sums::{distinct_turns, mirrored_sums};
use super::windows::{Run, Windows};

/// The cells of one component: where they start, and how far apart they are.
pub type Track = (usize, isize);

/// The turns `first`, `first + step` and so on, as far as `last`; turn 0 has the loop's first member.
#[derive(Clone, Copy)]
pub struct Turns {
    pub first: i64,
    pub last: i64,
    pub step: i64,
}

impl Turns {
    /// Keeps the turns at which `start + slope * turn` is not negative.
    #[inline(always)]
    pub fn require(&mut self, start: i64, slope: i64) -> Option<()> {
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
            1.. => self.first = self.first.max(Op::Infix(Divide).apply(!start, slope)?.checked_add(1)?),
            _ => self.last = self.last.min(Op::Infix(Divide).apply(start, slope.checked_neg()?)?),
        }
        Some(())
    }

    #[inline(always)]
    fn count(self) -> Option<i64> {
        match self.step {
            _ if self.first > self.last => Some(0),
            1 => (self.last - self.first).checked_add(1),
            step => Op::Infix(Divide).apply(self.last - self.first, step)?.checked_add(1),
        }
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
pub fn add_turns<const ARITY: usize, const NUMBERS: usize>(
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
    for turn in (turns.first..=turns.last).step_by(turns.step.try_into().ok()?) {
        for (number, &(start, slope)) in numbers.iter_mut().zip(lines) {
            *number = start.checked_add(slope.checked_mul(turn)?)?;
        }
        machine.spend(16)?;
        options.add(&numbers, machine)?;
    }
    Some(())
}

/// Like [`add_turns`] for the listed turns and one component, but it gives up at an option that is not settled.
#[inline(always)]
pub fn add_listed(lines: &[(i64, i64)], turns: Turns, listed: &[i64], options: &mut Options) -> Option<()> {
    let (store, marks, stamp) = (&options.store, &mut options.seen.marks[..], options.seen.stamp);
    let (mut inside, mut origin, mut stride) = (turns, 0i64, 0i64);
    for (&(start, slope), &side) in lines.iter().zip(&store.sides) {
        inside.require((side as i64 - 1).checked_sub(start)?, slope.checked_neg()?)?;
        origin = origin.checked_mul(side as i64)?.checked_add(start)?;
        stride = stride.checked_mul(side as i64)?.checked_add(slope)?;
    }
    for &turn in listed {
        if (inside.first..=inside.last).contains(&turn) {
            // The address lies in the box, so wrapping on the way to it cancels out.
            mark(store.cells[origin.wrapping_add(stride.wrapping_mul(turn)) as usize], marks, stamp).then_some(())?;
        } else if turn < 0 || (turns.first..=turns.last).contains(&turn) {
            return None;
        }
    }
    Some(())
}

/// `false` if the cell is open.
#[inline(always)]
fn mark(cell: u32, marks: &mut [u8], stamp: u8) -> bool {
    marks.get_mut(cell as usize).map(|mark| *mark = stamp).is_some() || !is_open(cell)
}

/// Says how much work it was, or gives `None` if a cell is open.
#[inline(always)]
pub fn mark_run(
    (start, stride): Track,
    count: usize,
    cells: &[u32],
    windows: &mut Windows,
    seen: &mut Seen,
) -> Option<usize> {
    let span = stride.unsigned_abs() * (count - 1);
    let run = Run { first: if stride < 0 { start - span } else { start }, stride: stride.unsigned_abs(), count };
    if let Some((bits, cost)) = windows.values(run, cells, seen.largest) {
        seen.add_bits(bits);
        return Some(cost);
    }
    // A single cell may come with any stride.
    mark_cells(&cells[run.first..run.first + span + 1], run.stride.clamp(1, span + 1), &mut seen.marks, seen.stamp)
        .then_some(count)
}

#[inline(never)]
fn mark_cells(cells: &[u32], stride: usize, marks: &mut [u8], stamp: u8) -> bool {
    let mut rest = cells;
    while let Some(span) = rest.get(..3 * stride + 1) {
        let four = [span[0], span[stride], span[2 * stride], span[3 * stride]];
        if (four.iter().fold(0, |bits, cell| bits | cell) as usize) < marks.len() {
            // SAFETY: each cell is at most the or of them all.
            four.iter().for_each(|&cell| unsafe { *marks.get_unchecked_mut(cell as usize) = stamp });
        } else if !four.into_iter().all(|cell| mark(cell, marks, stamp)) {
            return false;
        }
        rest = rest.get(4 * stride..).unwrap_or_default();
    }
    let mut at = 0;
    while let Some(&cell) = rest.get(at) {
        if !mark(cell, marks, stamp) {
            return false;
        }
        at += stride;
    }
    true
}

/// Like [`mark_run`], for moves that leave two components.
#[inline(never)]
pub fn mark_sums(first: Track, second: Track, count: usize, cells: &[u32], seen: &mut Seen) -> Option<usize> {
    let ((a, a_stride), (b, b_stride)) = (first, second);
    let count = distinct_turns([first, second], count);
    let ends = [(a, a_stride), (b, b_stride)]
        .map(|(at, stride)| at.checked_add_signed(stride.checked_mul(count as isize - 1)?));
    (a.max(b).max(ends[0]?).max(ends[1]?) < cells.len()).then_some(())?;
    if (a_stride, b_stride) == (1, -1)
        && let Some(sums) = mirrored_sums(a, b, count, cells, seen.largest)
    {
        seen.add_bits(&[sums]);
        return Some(16 + count / 4);
    }
    let (marks, stamp) = (&mut seen.marks[..], seen.stamp);
    let done = match (a_stride, b_stride) {
        (1, -1) => mark_mirrored(&cells[a..a + count], &cells[b + 1 - count..=b], marks, stamp),
        _ => 0,
    };
    let (mut left, mut right) = (cells.as_ptr().wrapping_add(a), cells.as_ptr().wrapping_add(b));
    for _ in done..count {
        // SAFETY: the first and the last of these cells are inside.
        let pair = unsafe { (*left, *right) };
        if ((pair.0 | pair.1) as usize) < marks.len() {
            // SAFETY: an xor is at most the or.
            unsafe { *marks.get_unchecked_mut((pair.0 ^ pair.1) as usize) = stamp };
        } else {
            std::hint::cold_path();
            (!is_open(pair.0) && !is_open(pair.1)).then_some(())?;
        }
        (left, right) = (left.wrapping_offset(a_stride), right.wrapping_offset(b_stride));
    }
    // With a long stride, each cell has a line of the cache to itself.
    Some(if a_stride.unsigned_abs().max(b_stride.unsigned_abs()) < 16 { count } else { 3 * count })
}

/// Marks the xors of the last cells of `front` with their mirror images in `back`, while whole groups are values, and
/// counts them. It starts from the end since the cells that are no values mostly belong to the smallest parts.
fn mark_mirrored(front: &[u32], back: &[u32], marks: &mut [u8], stamp: u8) -> usize {
    const GROUP: usize = 8;
    let mut done = 0;
    for (front, back) in front.as_rchunks::<GROUP>().1.iter().rev().zip(back.as_chunks::<GROUP>().0) {
        let (front, back) = (*front, *back);
        if (0..GROUP).fold(0, |bits, at| bits | front[at] | back[at]) as usize >= marks.len() {
            break;
        }
        for at in 0..GROUP {
            // SAFETY: an xor is at most the or of all the cells.
            unsafe { *marks.get_unchecked_mut((front[at] ^ back[GROUP - 1 - at]) as usize) = stamp };
        }
        done += GROUP;
    }
    done
}
