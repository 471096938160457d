//! Keeps the set of values on each line of the table, so that a run of moves costs only the cells by which it differs
//! from the last run on that line. This is what makes rook moves, Wythoff's diagonal and sliding ranges cheap.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::store::{WON, is_open};

/// Costs are counted in plain reads of a cell. A run that is no longer than a use costs is simply read.
const COST_PER_USE: usize = 6;
const COST_PER_LOOKUP: usize = 48;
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

/// A set of values for each line, all of one size.
#[derive(Default)]
struct Sets {
    words: usize,
    /// The addresses that each covers: its first cell, and the one after its last.
    spans: Vec<Range<usize>>,
    bits: Vec<u64>,
    /// How often each value occurs. Without that, the run of a window that must shrink is read anew.
    counts: Option<Vec<u32>>,
    /// The cells that counts would have spared.
    reread: usize,
}

impl Sets {
    fn bytes(&self, lines: usize, counts: bool) -> usize {
        lines.saturating_mul(size_of::<Range<usize>>() + self.words * if counts { 8 + 256 } else { 8 })
    }

    /// Whether counts would have paid for their memory by now.
    fn lacks_counts(&self) -> bool {
        self.reread / 128 > self.bits.len()
    }

    fn grow_to(&mut self, lines: usize) {
        self.spans.resize(lines, 0..0);
        self.bits.resize(lines * self.words, 0);
        self.counts.iter_mut().for_each(|counts| counts.resize(64 * lines * self.words, 0));
    }

    /// Moves a window to the run unless it meets an open cell or cannot slide, and says what that has cost.
    #[inline(always)]
    fn move_to(&mut self, line: usize, run: Run, cells: &[u32]) -> Result<usize, usize> {
        let (span, bits) = (&mut self.spans[line], &mut self.bits[line * self.words..][..self.words]);
        let mut counts = self.counts.as_mut().map(|counts| &mut counts[64 * line * self.words..][..64 * self.words]);
        let (end, mut cost) = (run.first + run.count * run.stride, 0);
        if span.start < run.first || end < span.end || span.start >= end || span.end <= run.first {
            let is_near = span.start.abs_diff(run.first) + span.end.abs_diff(end) < end - run.first;
            if let Some(counts) = counts.as_deref_mut().filter(|_| is_near) {
                while span.start < run.first {
                    remove(cells[span.start], bits, counts);
                    (span.start, cost) = (span.start + run.stride, cost + COST_PER_CHANGE);
                }
                while span.end > end {
                    (span.end, cost) = (span.end - run.stride, cost + COST_PER_CHANGE);
                    remove(cells[span.end], bits, counts);
                }
            } else if is_near && span.start != run.first && span.end != end {
                // A run that slides would fill its window anew each time, and reading it is quicker.
                self.reread += run.count;
                return Err(0);
            } else {
                self.reread += if is_near { run.count } else { 0 };
                *span = run.first..run.first;
                bits.fill(0);
                cost += counts.as_deref_mut().map_or(0, |counts| {
                    counts.fill(0);
                    counts.len() / 8
                });
            }
        }
        while span.end < end {
            cost += COST_PER_CHANGE;
            add(cells[span.end], bits, counts.as_deref_mut()).ok_or(cost)?;
            span.end += run.stride;
        }
        while span.start > run.first {
            cost += COST_PER_CHANGE;
            add(cells[span.start - run.stride], bits, counts.as_deref_mut()).ok_or(cost)?;
            span.start -= run.stride;
        }
        Ok(cost)
    }
}

/// `None` if the cell is open.
#[inline(always)]
fn add(cell: u32, bits: &mut [u64], counts: Option<&mut [u32]>) -> Option<()> {
    if cell >= WON || is_open(cell) {
        return (cell >= WON).then_some(());
    }
    bits[cell as usize / 64] |= 1 << (cell % 64);
    counts.into_iter().for_each(|counts| counts[cell as usize] += 1);
    Some(())
}

#[inline(always)]
fn remove(cell: u32, bits: &mut [u64], counts: &mut [u32]) {
    if let Some(count) = counts.get_mut(cell as usize) {
        *count -= 1;
        bits[cell as usize / 64] &= !(u64::from(*count == 0) << (cell % 64));
    }
}

/// The windows of one loop.
pub struct Windows {
    sets: Sets,
    /// The line for each turn of a run within its position, stride and residue. Where a position has one run, and all
    /// have one stride, the residue is the line.
    lines: Option<FxHashMap<(u32, u32, u32), u32>>,
    turn: u32,
    cost_per_use: usize,
    /// How much more the windows have cost than plain reading would have.
    debt: usize,
    /// The size of the table, which changes whenever its addresses do.
    cells: usize,
}

impl Windows {
    pub fn of_one_stride() -> Self {
        Windows { sets: Sets::default(), lines: None, turn: 0, cost_per_use: COST_PER_USE, debt: 0, cells: 0 }
    }

    pub fn of_any_runs() -> Self {
        Windows { lines: Some(FxHashMap::default()), cost_per_use: COST_PER_LOOKUP, ..Windows::of_one_stride() }
    }

    pub fn next_position(&mut self) {
        self.turn = 0;
    }

    /// The set of the run's values, which are at most `largest`, and its cost. `None` if a cell is open, or if reading
    /// them all is the better way.
    #[inline(always)]
    pub fn values(&mut self, run: Run, cells: &[u32], largest: u32) -> Option<(&[u64], usize)> {
        self.turn = self.turn.wrapping_add(1);
        let words = largest as usize / 64 + 1;
        if run.count <= self.cost_per_use + words / 2 || run.stride == 0 || cells.len() > u32::MAX as usize / 2 {
            return None;
        }
        if self.debt > 4096 + 2 * cells.len() {
            // The windows get another try now and then, at a small share of the time.
            self.debt = self.debt.saturating_sub(1 + run.count / 16);
            return None;
        }
        if self.cells != cells.len() || self.sets.words < words || self.sets.lacks_counts() {
            self.renew(cells, words);
        }
        let residue = run.first as u32 % run.stride as u32;
        let is_at_hand = self.lines.is_none() && run.stride == self.sets.spans.len();
        let line = if is_at_hand { residue as usize } else { self.find_line(run.stride, residue, cells)? };
        let moved = self.sets.move_to(line, run, cells);
        let (Ok(cost) | Err(cost)) = moved;
        let cost = cost + self.cost_per_use + words / 2;
        self.debt = (self.debt + cost).saturating_sub(if moved.is_ok() { run.count } else { 0 });
        moved.ok().map(|_| (&self.sets.bits[line * self.sets.words..][..words], cost + words / 2))
    }

    /// Empties the windows, for another table, for larger values, or to keep counts from here on.
    #[cold]
    fn renew(&mut self, cells: &[u32], words: usize) {
        let (old, words) = (std::mem::take(&mut self.sets), words.next_power_of_two());
        self.sets.words = words;
        let wants_counts = old.counts.is_some() || old.lacks_counts();
        self.sets.counts = (wants_counts && self.fits(old.spans.len(), true, cells)).then(Vec::new);
        self.lines.iter_mut().for_each(FxHashMap::clear);
        self.cells = cells.len();
    }

    fn fits(&self, lines: usize, counts: bool, cells: &[u32]) -> bool {
        self.sets.bytes(lines, counts) <= FREE_BYTES + size_of_val(cells)
    }

    /// `None` if the windows would take too much memory.
    #[inline(never)]
    fn find_line(&mut self, stride: usize, residue: u32, cells: &[u32]) -> Option<usize> {
        let key = (self.turn, stride as u32, residue);
        let (line, lines) = match &self.lines {
            Some(lines) if let Some(&line) = lines.get(&key) => return Some(line as usize),
            Some(lines) => (lines.len(), lines.len() + 1),
            None => (residue as usize, stride),
        };
        if !self.fits(lines, self.sets.counts.is_some(), cells) {
            self.debt = self.sets.bytes(lines, self.sets.counts.is_some()).saturating_mul(64).min(usize::MAX / 2);
            self.sets = Sets::default();
            return None;
        }
        self.lines.iter_mut().for_each(|lines| _ = lines.insert(key, line as u32));
        self.sets.grow_to(lines);
        Some(line)
    }
}
