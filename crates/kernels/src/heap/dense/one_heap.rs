//! Computes one heap from its splits, sharing no work with other heaps.
//!
//! The first splits of a heap show most small values, so they are marked one by one. Each value still missing is then
//! sought with vector comparisons, and the first that is never found is the mex. Where many values are hard to find,
//! one sift over the other splits seeks them all at once.

use sprague_core::budget::Stop;
use sprague_core::table::Cell;

use crate::heap::cycle_meter::CycleMeter;
use crate::heap::moves::Moves;
use crate::heap::simd::{SPAN, Sieve, Simd};
use crate::heap::splits::{find_split, mark_splits, sift_splits};
use crate::heap::tuning::Tuning;

/// The heaps that go straight to a sift after one whose searches cost more than a sift would have.
const SIFTS_IN_A_ROW: usize = 64;

#[derive(Default)]
pub struct OneHeap {
    /// A flag for each xor of values.
    seen: Vec<u8>,
    sift_until: usize,
}

impl OneHeap {
    /// The value of the next heap, and about the cycles that it took. No xor reaches `bound`.
    pub fn value<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        moves: &Moves,
        (cells, bound): (&[T], usize),
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<(u32, usize), Stop> {
        let heap = cells.len();
        // A mex is at most the number of options, so huge values in a prefix need no flags.
        let options = heap.saturating_mul(moves.splits.len() + 1) + 1;
        let flags = bound.min(options);
        self.seen.clear();
        meter.budget.reserve(&mut self.seen, flags + 1)?;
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
        meter.spend(work, heap)?;

        let unmarked: usize = moves.totals(heap).map(|(_, smaller_parts)| smaller_parts.saturating_sub(marked)).sum();
        // The same on every back end, so that all count the same work.
        let sift_cycles = unmarked * 2 / 5;
        // The flags below `complete` are final.
        let (mut value, mut complete, mut search_cycles) = (0, if unmarked == 0 { flags } else { 0 }, 0);
        while let Some(skipped) = memchr::memchr(0, &seen[value..flags]) {
            value += skipped;
            if value < complete {
                return Ok((value as u32, work + search_cycles));
            }
            if heap < self.sift_until {
                complete = sift(simd, moves, cells, marked, value, seen);
                meter.spend(sift_cycles, heap)?;
                work += sift_cycles + 6 * (complete - value);
                continue;
            }
            let found = find_split(simd, moves, cells, heap, T::truncate(value as u32), marked + 1..=heap);
            let passed = found.map_or(unmarked, |split| (split.part - marked) * moves.splits.len());
            let cycles = 64 + passed * size_of::<T>() / 24;
            meter.spend(cycles, heap)?;
            search_cycles += cycles;
            if found.is_none() {
                return Ok((value as u32, work + search_cycles));
            }
            value += 1;
            if search_cycles > sift_cycles {
                self.sift_until = heap + SIFTS_IN_A_ROW;
            }
        }
        Ok((u32::try_from(flags).map_err(|_| Stop::Memory)?, work + search_cycles))
    }
}

/// Completes the flags from `first` on with the splits after the `marked` ones. Returns where the complete flags end.
fn sift<S: Simd, T: Cell>(simd: S, moves: &Moves, cells: &[T], marked: usize, first: usize, seen: &mut [u8]) -> usize {
    let (flags, base) = (seen.len() - 1, first / Sieve::VALUES * Sieve::VALUES);
    let end = flags.min(base + Sieve::VALUES);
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
