//! The kernel for games with a few splitting moves that assumes nothing about their values.
//!
//! The first splits of a heap show most small values, so they are marked one by one. Each value still missing is then
//! sought with vector comparisons, and the first that is never found is the mex. Where many values are hard to find,
//! one sweep over the other splits seeks them all at once.

use super::moves::Moves;
use super::pace::Pace;
use super::simd::{SPAN, Sieve, Simd};
use super::splits::{find_split, mark_splits, sift_splits};
use super::tuning::Tuning;
use super::values::{Cell, Values, with_cells};
use crate::budget::Stop;

/// The heaps that go straight to a sweep after one whose searches cost more than a sweep would have.
const SWEEPS_IN_A_ROW: usize = 64;

#[derive(Default)]
pub struct Dense {
    /// A flag for each xor of values.
    seen: Vec<u8>,
    /// The or of the first `surveyed` values.
    bits: u32,
    surveyed: usize,
    sweep_until: usize,
}

impl Dense {
    /// Appends the value of the next heap.
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        moves: &Moves,
        values: &mut Values,
        tuning: &Tuning,
        pace: &mut Pace,
    ) -> Result<(), Stop> {
        let value = with_cells!(&*values, cells => self.next_value(simd, moves, cells, tuning, pace))?;
        values.push(value, pace.budget)
    }

    fn next_value<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        moves: &Moves,
        cells: &[T],
        tuning: &Tuning,
        pace: &mut Pace,
    ) -> Result<u32, Stop> {
        let heap = cells.len();
        self.bits = cells[self.surveyed..].iter().fold(self.bits, |bits, &cell| bits | cell.into());
        self.surveyed = heap;
        // A mex is at most the number of options, so huge values in a prefix need no flags.
        let options = heap.saturating_mul(moves.splits.len() + 1) + 1;
        let xors = (self.bits as usize + 1).next_power_of_two();
        let flags = xors.min(options);
        self.seen.clear();
        pace.budget.reserve(&mut self.seen, flags + 1)?;
        self.seen.resize(flags + 1, 0);
        let seen = &mut self.seen[..=flags];

        seen[0] = moves.clears(heap).into();
        let mut work = flags / 16 + 64;
        for rest in moves.single_heaps(heap) {
            seen[cells[rest].index().min(flags)] = 1;
            work += 2;
        }
        let marked = (flags * tuning.marked_per_value).div_ceil(moves.splits.len().max(1));
        for (total, smaller_parts) in moves.totals(heap) {
            let count = marked.min(smaller_parts);
            mark_splits(simd, &cells[1..count + 1], &cells[total - count..total], seen);
            work += count;
        }
        pace.spend(work, heap)?;

        let unmarked: usize = moves.totals(heap).map(|(_, smaller_parts)| smaller_parts.saturating_sub(marked)).sum();
        let sweep_cycles = if S::SIFTS { unmarked / 5 } else { unmarked };
        // The flags below `complete` are final.
        let (mut value, mut complete, mut search_cycles) = (0, if unmarked == 0 { flags } else { 0 }, 0);
        while let Some(skipped) = memchr::memchr(0, &seen[value..flags]) {
            value += skipped;
            if value < complete {
                return Ok(value as u32);
            }
            if heap < self.sweep_until {
                complete = sweep(simd, moves, cells, marked, value, seen);
                pace.spend(sweep_cycles, heap)?;
                continue;
            }
            let found = find_split(simd, moves, cells, heap, T::truncate(value as u32), marked + 1);
            let passed = found.map_or(unmarked, |split| (split.part - marked) * moves.splits.len());
            let cycles = 64 + passed * size_of::<T>() / 24;
            pace.spend(cycles, heap)?;
            if found.is_none() {
                return Ok(value as u32);
            }
            value += 1;
            search_cycles += cycles;
            if search_cycles > sweep_cycles {
                self.sweep_until = heap + SWEEPS_IN_A_ROW;
            }
        }
        u32::try_from(flags).map_err(|_| Stop::Memory)
    }
}

/// Completes the flags from `first` on with the splits after the `marked` ones. Returns where the complete flags end.
fn sweep<S: Simd, T: Cell>(simd: S, moves: &Moves, cells: &[T], marked: usize, first: usize, seen: &mut [u8]) -> usize {
    let (flags, base) = (seen.len() - 1, first / Sieve::VALUES * Sieve::VALUES);
    let end = if S::SIFTS { flags.min(base + Sieve::VALUES) } else { flags };
    for (total, smaller_parts) in moves.totals(cells.len()).filter(|&(_, smaller_parts)| smaller_parts > marked) {
        let (front, back) = (&cells[marked + 1..=smaller_parts], &cells[total - smaller_parts..total - marked]);
        let sifted = if S::SIFTS { front.len() / SPAN * SPAN } else { 0 };
        let (unsifted, back) = back.split_at(back.len() - sifted);
        mark_splits(simd, &front[sifted..], unsifted, seen);
        if sifted > 0 {
            sift_splits(simd, &front[..sifted], back, T::truncate(base as u32), &mut seen[base..end]);
        }
    }
    end
}
