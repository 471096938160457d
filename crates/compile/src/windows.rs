//! Keeps the set of values on each line of the table, so that a run of moves costs only the cells by which it differs
//! from the last run on that line. This is what makes rook moves, Wythoff's diagonal and sliding ranges cheap.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::store::{WON, is_open};

/// Shorter runs are quicker to read.
const SHORTEST_RUN: usize = 80;
/// Costs are counted in plain reads of a cell.
const COST_PER_USE: usize = 64;
const COST_PER_CHANGE: usize = 3;
/// The windows may hold this much, beyond the size of the table.
const FREE_BYTES: usize = 16 << 20;

/// Cells at `first`, `first + stride` and so on.
#[derive(Clone, Copy)]
pub struct Run {
    pub first: usize,
    pub stride: usize,
    pub count: usize,
}

/// The values of the cells at `residue + stride * step`, for the steps in a range.
#[derive(Default)]
struct Window {
    steps: Range<usize>,
    bits: Vec<u64>,
    /// How often each value occurs. Only a window that has had to shrink keeps count.
    counts: Option<Vec<u32>>,
}

fn value_in(cell: u32) -> Option<usize> {
    (cell < WON).then_some(cell as usize)
}

impl Window {
    fn bytes(&self) -> usize {
        8 * self.bits.capacity() + self.counts.as_ref().map_or(0, |counts| 4 * counts.capacity())
    }

    #[inline]
    fn add(&mut self, cell: u32) {
        let Some(value) = value_in(cell) else { return };
        if value / 64 >= self.bits.len() {
            self.bits.resize(value / 64 + 1, 0);
        }
        self.bits[value / 64] |= 1 << (value % 64);
        if let Some(counts) = &mut self.counts {
            counts.resize(64 * self.bits.len(), 0);
            counts[value] += 1;
        }
    }

    fn remove(&mut self, cell: u32) {
        if let (Some(counts), Some(value)) = (&mut self.counts, value_in(cell)) {
            counts[value] -= 1;
            self.bits[value / 64] &= !(u64::from(counts[value] == 0) << (value % 64));
        }
    }

    /// Moves to these steps unless one of their cells is open, and says how many cells it looked at.
    #[inline]
    fn move_to(&mut self, steps: Range<usize>, cell: impl Fn(usize) -> u32) -> Result<usize, usize> {
        let mut old = self.steps.clone();
        let overlaps = old.start < steps.end && steps.start < old.end;
        let shrinks = old.start < steps.start || steps.end < old.end;
        if !overlaps || shrinks && self.counts.is_none() {
            old = steps.start..steps.start;
            (self.steps, self.counts) = (old.clone(), overlaps.then(Vec::new));
            self.bits.clear();
        }
        let changes = old.start.abs_diff(steps.start) + old.end.abs_diff(steps.end);
        let (below, above) = (steps.start..old.start, old.end..steps.end);
        if below.clone().any(|step| is_open(cell(step))) || above.clone().any(|step| is_open(cell(step))) {
            return Err(changes);
        }
        below.for_each(|step| self.add(cell(step)));
        above.for_each(|step| self.add(cell(step)));
        (old.start..steps.start).for_each(|step| self.remove(cell(step)));
        (steps.end..old.end).for_each(|step| self.remove(cell(step)));
        self.steps = steps;
        Ok(changes)
    }
}

/// The windows of one loop.
#[derive(Default)]
pub struct Windows {
    /// By the run's turn within its position, its stride and its residue.
    lines: FxHashMap<(u32, u32, u32), Window>,
    turn: u32,
    bytes: usize,
    /// How much more the windows have cost than plain reading would have.
    debt: usize,
    /// The size of the table, which changes whenever its addresses do.
    cells: usize,
}

impl Windows {
    pub fn next_position(&mut self) {
        self.turn = 0;
    }

    /// The set of the run's values, unless a cell is open or reading them all is the better way.
    #[inline(always)]
    pub fn values(&mut self, run: Run, cells: &[u32]) -> Option<&[u64]> {
        self.turn = self.turn.wrapping_add(1);
        if run.count < SHORTEST_RUN { None } else { self.values_of_long(run, cells) }
    }

    fn values_of_long(&mut self, run: Run, cells: &[u32]) -> Option<&[u64]> {
        if run.stride == 0 || u32::try_from(cells.len()).is_err() {
            return None;
        }
        let allowance = 4096 + 2 * cells.len();
        if self.cells != cells.len() {
            *self = Windows { cells: cells.len(), ..Windows::default() };
        } else if self.bytes > FREE_BYTES + size_of_val(cells) {
            *self = Windows { cells: cells.len(), debt: 64 * self.bytes, ..Windows::default() };
        }
        if self.debt > allowance {
            // The windows get another try now and then, at a small share of the time.
            self.debt = self.debt.saturating_sub(1 + run.count / 16);
            return None;
        }
        let (first, stride) = (run.first as u32, run.stride as u32);
        let (start, residue) = ((first / stride) as usize, first % stride);
        let window = self.lines.entry((self.turn, stride, residue)).or_insert_with(|| {
            self.bytes += 2 * size_of::<Window>();
            Window::default()
        });
        let before = window.bytes();
        let moved = window.move_to(start..start + run.count, |step| cells[residue as usize + step * run.stride]);
        self.bytes = self.bytes + window.bytes() - before;
        let (cost, saving) = match moved {
            Ok(changes) => (COST_PER_CHANGE * changes + window.bits.len() / 2, run.count),
            Err(changes) => (changes, 0),
        };
        self.debt = (self.debt + COST_PER_USE + cost).saturating_sub(saving);
        moved.ok().map(|_| &window.bits[..])
    }
}
