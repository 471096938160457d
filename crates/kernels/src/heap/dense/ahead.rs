//! Computes heaps in a row from what their splits into known parts have in common.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use sprague_core::budget::Stop;
use sprague_core::table::Cell;

use super::cover::{Cover, Effort, TOTALS, WORD};
use super::digits::Digits;
use super::sweep::{CYCLES_PER_GROUP, NEAR, Sweep, groups, place};
use super::watch::next_missing;
use crate::heap::cycle_meter::CycleMeter;
use crate::heap::moves::Moves;
use crate::heap::simd::{SPAN, Simd};
use crate::heap::sparse::MOST_TAKEN;
use crate::heap::splits::{find_part, find_split};
use crate::heap::tuning::Tuning;

/// The shortest table from which to look ahead. In it, every part that a sweep splits off fits the least total.
pub const LEAST_LEN: usize = 2 * MOST_TAKEN + NEAR + 6 * SPAN;
/// Fewer heaps would spend more on preparing a stretch of splits than on testing it.
const LEAST_HEAPS_PER_THREAD: usize = 16;

#[derive(Default)]
pub struct Ahead {
    cover: Cover,
    digits: Digits,
    heaps: Range<usize>,
    /// At the [`place`] of each of `heaps`, a bit for each covered value that no split has shown.
    missing: Vec<u64>,
    /// Likewise, the value below which no missing one comes from a split into parts above [`NEAR`].
    swept: Vec<usize>,
}

impl Ahead {
    /// The value of the next heap, and about the cycles that it took. No xor reaches `bound`.
    pub fn value<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        moves: &Moves,
        (cells, bound): (&[T], usize),
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<(u32, usize), Stop> {
        let (heap, mut cycles) = (cells.len(), 300);
        if !self.heaps.contains(&heap) {
            cycles += self.advance(simd, moves, (cells, bound), tuning, meter)?;
        }
        let (place, row) = (place(heap - self.heaps.start), self.missing.len() / self.swept.len());
        let (missing, swept) = (&self.missing[place * row..][..row], self.swept[place]);
        // Probes and sweeps also count equal parts, which give 0.
        let mut value = if moves.unequal { 0 } else { next_missing(missing, 0) };
        while value < bound {
            let xor = T::truncate(value as u32);
            let mut work = 50;
            let unsplit = (value == 0 && moves.clears(heap))
                || moves.single_heaps(heap).inspect(|_| work += 2).any(|rest| cells[rest] == xor);
            let is_option = if unsplit {
                true
            } else if value < swept && next_missing(missing, value) == value {
                moves.totals(heap).any(|(total, _)| find_part(simd, cells, total, 1..NEAR + 1, xor).is_some())
            } else {
                let found = find_split(simd, moves, cells, heap, xor, 1..=heap);
                work += found.map_or(heap / 2, |split| split.part) * moves.splits.len() / 8;
                found.is_some()
            };
            meter.spend(work, heap)?;
            cycles += work;
            if !is_option {
                break;
            }
            value = next_missing(missing, value + 1);
        }
        Ok((value.min(bound) as u32, cycles))
    }

    /// Sweeps the next heaps, and returns about the cycles that it took.
    fn advance<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        moves: &Moves,
        (cells, bound): (&[T], usize),
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<usize, Stop> {
        let (heap, budget, cycles) = (cells.len(), meter.budget, AtomicUsize::new(0));
        let (least, most) = (moves.splits[0], moves.splits[moves.splits.len() - 1]);
        let threads_for = |cycles: usize| budget.threads().min(1 + cycles / tuning.threaded_cycles);
        if heap - least + NEAR / 4 > self.cover.totals.end {
            let effort = effort(moves, cells, tuning);
            let threads = threads_for(effort.cycles_per_total() * TOTALS);
            cycles.fetch_add(self.cover.advance(simd, (cells, bound), heap - most, effort, threads, budget)?, Relaxed);
        }
        let (heaps, row) = (heap..(heap + NEAR).min(self.cover.totals.end + least), self.cover.words() / 2);
        self.heaps = 0..0;
        let pairs = heaps.len().min(SPAN);
        self.missing.resize(2 * pairs * row, 0);
        self.swept.resize(2 * pairs, 0);
        let threads = threads_for(heaps.len() * round_cycles(moves, heap)).min(NEAR / LEAST_HEAPS_PER_THREAD);
        let (cover, share) = (&self.cover, pairs.div_ceil(threads));
        self.digits.spell((cells, bound), groups(moves, heap).end + 1, budget)?;
        let sweep = Sweep { simd, heaps: heaps.clone(), moves, digits: &self.digits, budget };
        let rows = self.missing.chunks_mut(2 * share * row).zip(self.swept.chunks_mut(2 * share));
        meter.budget.share_out(threads, heaps.clone().step_by(share).zip(rows), |(first, (missing, swept))| {
            missing.fill(u64::MAX);
            for (place, missing) in missing.chunks_exact_mut(row).enumerate() {
                let heap = first + place / 2 + place % 2 * SPAN;
                if heap < heaps.end {
                    moves.splits.iter().for_each(|taken| cover.strike_shown(heap - taken, missing));
                }
            }
            cycles.fetch_add(sweep.run(first, missing, swept)?, Relaxed);
            Ok(())
        })?;
        self.heaps = heaps;
        let cycles = cycles.into_inner();
        meter.spend(cycles, heap)?;
        Ok(cycles)
    }
}

fn effort<T: Cell>(moves: &Moves, cells: &[T], tuning: &Tuning) -> Effort {
    let largest = cells.iter().rev().take(LEAST_LEN).fold(0, |most, cell| most.max(cell.index()));
    // A value that the probes miss makes a sweep longer, so a long table is worth more of them.
    let probes = tuning.probes_per_root * (cells.len() / moves.splits.len()).isqrt();
    Effort { words: ((largest + WORD / 2) / WORD + 1).next_multiple_of(2), probes, tile: tuning.tile }
}

fn round_cycles(moves: &Moves, heap: usize) -> usize {
    moves.splits.len() * heap / 2 / SPAN * CYCLES_PER_GROUP
}

/// About the least cycles per heap that looking ahead can take.
pub fn least_cycles<T: Cell>(moves: &Moves, cells: &[T], tuning: &Tuning) -> usize {
    1000 + effort(moves, cells, tuning).cycles_per_total() + round_cycles(moves, cells.len())
}
