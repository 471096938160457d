//! The memo: a dense box at the origin, which grows as it fills, and a hash table for the positions outside it.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::table::{advance, volume};

/// No position at all.
pub const ILLEGAL: u32 = u32::MAX;
/// A position that is won at once.
pub const WON: u32 = u32::MAX - 1;
/// A position whose options are being searched.
pub const ON_PATH: u32 = u32::MAX - 2;
pub const UNKNOWN: u32 = u32::MAX - 3;

/// A position in the hash table costs about as much time and memory as this many cells.
const CELLS_PER_POSITION: usize = 32;
const FREE_CELLS: usize = 1 << 12;
const NANOS_PER_FAR_COORDINATE: usize = 12;

pub type Point = SmallVec<[i64; 2]>;

/// Whether a search still has to settle this cell.
#[inline]
pub fn is_open(cell: u32) -> bool {
    cell == UNKNOWN || cell == ON_PATH
}

pub struct Store {
    pub sides: Vec<usize>,
    pub cells: Vec<u32>,
    outside: FxHashMap<Point, u32>,
    /// How many positions are not [`UNKNOWN`].
    pub met: usize,
    /// With this many positions outside, the box tries to grow.
    next_review: usize,
    /// Of the hash table, since their work was last taken.
    probes: Cell<usize>,
}

impl Store {
    pub fn new(arity: usize) -> Self {
        let (sides, outside) = (vec![0; arity], FxHashMap::default());
        Store { sides, cells: Vec::new(), outside, met: 0, next_review: 1, probes: Cell::new(0) }
    }

    /// The nanoseconds that lookups have cost beyond the moves that made them: a long key lies apart from the table.
    #[inline]
    pub fn take_work(&mut self) -> usize {
        self.probes.take() * NANOS_PER_FAR_COORDINATE * self.sides.len().saturating_sub(Point::new().inline_size())
    }

    #[inline(always)]
    pub fn address(&self, point: &[i64]) -> Option<usize> {
        let mut axes = point.iter().zip(&self.sides);
        axes.try_fold(0, |address, (&at, &side)| ((at as u64) < side as u64).then(|| address * side + at as usize))
    }

    #[inline(always)]
    pub fn get(&self, point: &[i64]) -> u32 {
        self.address(point).map_or_else(|| self.get_outside(point), |address| self.cells[address])
    }

    #[inline(never)]
    fn get_outside(&self, point: &[i64]) -> u32 {
        self.probes.set(self.probes.get() + 1);
        self.outside.get(point).copied().unwrap_or(UNKNOWN)
    }

    #[inline(always)]
    pub fn set(&mut self, point: &[i64], cell: u32, budget: &Budget) -> Result<(), Stop> {
        let before = match self.address(point) {
            Some(address) => std::mem::replace(&mut self.cells[address], cell),
            None => self.set_outside(point, cell, budget)?,
        };
        self.met += usize::from(before == UNKNOWN);
        Ok(())
    }

    #[inline(never)]
    fn set_outside(&mut self, point: &[i64], cell: u32, budget: &Budget) -> Result<u32, Stop> {
        if self.outside.len() == self.outside.capacity() {
            budget.admit(self.outside.len() as u64 * 3 * size_of::<(Point, u32)>() as u64)?;
            self.outside.try_reserve(1).map_err(|_| Stop::Memory)?;
        }
        Ok(self.outside.insert(Point::from_slice(point), cell).unwrap_or(UNKNOWN))
    }

    /// Lists the `total` cells whose coordinates lie from `from` up to `ends`, the last coordinate running fastest.
    pub fn copy(&self, from: u32, ends: &[usize], total: usize, cells: &mut Vec<u32>) {
        let (mut point, last) = (vec![i64::from(from); ends.len()], ends.len() - 1);
        while cells.len() < total {
            if let Some(address) = self.address(&point).filter(|_| ends[last] <= self.sides[last]) {
                cells.extend_from_slice(&self.cells[address..][..ends[last] - from as usize]);
                advance(&mut point[..last], from.into(), ends);
            } else {
                cells.push(self.get(&point));
                advance(&mut point, from.into(), ends);
            }
        }
    }

    /// Like [`Store::copy`] for cells that are all in the box, but it uses their memory and leaves the store empty.
    pub fn take(&mut self, from: u32, ends: &[usize]) -> Vec<u32> {
        let mut old = std::mem::replace(self, Store::new(ends.len()));
        let (mut point, last, mut len) = (vec![i64::from(from); ends.len()], ends.len() - 1, 0);
        let row = ends[last] - from as usize;
        while let Some(address) = old.address(&point) {
            old.cells.copy_within(address..address + row, len);
            len += row;
            if !advance(&mut point[..last], from.into(), ends) {
                break;
            }
        }
        old.cells.truncate(len);
        old.cells.shrink_to_fit();
        old.cells
    }

    /// Forgets a search that was stopped with these positions on its stack.
    pub fn leave_path(&mut self, root: &[i64], stack: &[i64]) {
        for point in stack.chunks_exact(root.len()).chain([root]) {
            if let Some(address) = self.address(point).filter(|&address| self.cells[address] == ON_PATH) {
                (self.cells[address], self.met) = (UNKNOWN, self.met - 1);
            }
        }
        self.met -= self.outside.extract_if(|_, cell| *cell == ON_PATH).count();
        self.next_review = 2 * self.outside.len() + 1;
    }

    #[inline]
    pub fn needs_review(&self) -> bool {
        self.outside.len() >= self.next_review
    }

    /// Grows the box over as many of the positions outside it as keeps it dense enough. `expected` more are on their way.
    pub fn review(&mut self, expected: usize, budget: &Budget) {
        const SAMPLE: usize = 1024;
        let sorted = |axis: usize| {
            let mut along: Vec<i64> = self.outside.keys().take(SAMPLE).map(|point| point[axis]).collect();
            along.sort_unstable();
            along
        };
        let axes: Vec<Vec<i64>> = (0..self.sides.len()).map(sorted).collect();
        let affordable = FREE_CELLS + (self.met + expected).saturating_mul(CELLS_PER_POSITION);
        for eighths in [8, 7, 4, 2] {
            let side = |(along, &side): (&Vec<i64>, &usize)| {
                let reach = usize::try_from(along[(along.len() - 1) * eighths / 8]).unwrap_or(usize::MAX);
                if reach < side { side } else { reach.saturating_add(1).max(side + side / 2) }
            };
            let sides: Vec<usize> = axes.iter().zip(&self.sides).map(side).collect();
            if volume(&sides).is_some_and(|cells| cells <= affordable) && self.cover(&sides, budget).is_ok() {
                break;
            }
        }
        self.next_review = 2 * self.outside.len() + 1;
    }

    /// Grows the box to at least these sides. That changes the addresses of cells.
    pub fn cover(&mut self, wanted: &[usize], budget: &Budget) -> Result<(), Stop> {
        if wanted.iter().zip(&self.sides).all(|(wanted, side)| wanted <= side) {
            return Ok(());
        }
        // With an even stride, the cells of a long column would compete for a few lines of the cache.
        let padded = |side: usize| if side >= 32 { side | 1 } else { side };
        let sides: Vec<usize> = wanted.iter().zip(&self.sides).map(|(&a, &b)| padded(a.max(b))).collect();
        let (len, mut cells) = (volume(&sides).ok_or(Stop::Memory)?, Vec::new());
        budget.reserve(&mut cells, len)?;
        budget.record(Work::nanos(2).times(len));
        cells.resize(len, UNKNOWN);
        let (old_cells, old_sides) =
            (std::mem::replace(&mut self.cells, cells), std::mem::replace(&mut self.sides, sides));
        let last = old_sides.len() - 1;
        let mut row_start = vec![0; last + 1];
        for row in old_cells.chunks(old_sides[last].max(1)) {
            let address = self.address(&row_start).unwrap_or(0);
            self.cells[address..][..row.len()].copy_from_slice(row);
            advance(&mut row_start[..last], 0, &old_sides);
        }
        let mut outside = std::mem::take(&mut self.outside);
        outside.retain(|point, cell| self.address(point).map(|address| self.cells[address] = *cell).is_none());
        outside.shrink_to_fit();
        self.outside = outside;
        Ok(())
    }
}
