//! The kernel for games with a few splitting moves that assumes nothing about their values.
//!
//! The first splits of a heap show most small values, so they are marked one by one. Each value still missing is then
//! sought with vector comparisons, and the first that is never found is the mex.

use std::ops::Range;

use super::moves::Moves;
use super::pace::Pace;
use super::simd::{SPAN, Simd, array_at};
use super::tuning::Tuning;
use super::values::{Cell, Values, with_cells};
use crate::budget::Stop;

#[derive(Default)]
pub struct Dense {
    /// A flag for each xor of values.
    seen: Vec<u8>,
    /// The or of the first `surveyed` values.
    bits: u32,
    surveyed: usize,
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
        let mut value = 0;
        while let Some(skipped) = memchr::memchr(0, &seen[value..flags]) {
            value += skipped;
            let found = find_split(simd, moves, cells, heap, T::truncate(value as u32), marked + 1);
            pace.spend(found.map_or(heap * moves.splits.len(), |split| split.part) / 16, heap)?;
            if found.is_none() {
                return pace.spend(work, heap).map(|()| value as u32);
            }
            value += 1;
        }
        pace.spend(work, heap)?;
        u32::try_from(flags).map_err(|_| Stop::Memory)
    }
}

/// Flags the xor of each cell of `front` with its mirror image in `back`. The last flag stands for all larger xors.
pub fn mark_splits<S: Simd, T: Cell>(simd: S, front: &[T], back: &[T], seen: &mut [u8]) {
    let last = seen.len() - 1;
    let (groups, front_rest) = front.as_chunks::<SPAN>();
    let (back_rest, mirrors) = back.as_rchunks::<SPAN>();
    simd.vectorize(
        #[inline(always)]
        || {
            let ceiling = T::truncate(last.min(T::MAX as usize) as u32);
            for (group, mirror) in groups.iter().zip(mirrors.iter().rev()) {
                let mut xors = [T::default(); SPAN];
                for at in 0..SPAN {
                    xors[at] = (group[at] ^ mirror[SPAN - 1 - at]).min(ceiling);
                }
                // Reloading the xors is cheaper than extracting them from registers.
                for xor in std::hint::black_box(&xors) {
                    // SAFETY: the xor is at most `ceiling`, which is at most the last index.
                    unsafe { *seen.get_unchecked_mut(xor.index()) = 1 };
                }
            }
        },
    );
    for (&a, &b) in front_rest.iter().zip(back_rest.iter().rev()) {
        seen[(a ^ b).index().min(last)] = 1;
    }
}

/// A move that takes `taken` and leaves two heaps, the smaller of size `part`.
#[derive(Clone, Copy)]
pub struct Split {
    pub taken: usize,
    pub part: usize,
}

/// A split of `heap` with the value `xor` and a smaller part of at least `first`.
pub fn find_split<S: Simd, T: Cell>(
    simd: S,
    moves: &Moves,
    cells: &[T],
    heap: usize,
    xor: T,
    first: usize,
) -> Option<Split> {
    // The amounts take turns, since a value that one of them never gives may come early with another.
    let mut parts = first..first + 16 * SPAN;
    while parts.start <= heap / 2 {
        for (total, smaller_parts) in moves.totals(heap) {
            if let Some(part) = find_part(simd, cells, total, parts.start..parts.end.min(smaller_parts + 1), xor) {
                return Some(Split { taken: heap - total, part });
            }
        }
        parts = parts.end..parts.end * 4;
    }
    None
}

fn find_part<S: Simd, T: Cell>(simd: S, cells: &[T], total: usize, parts: Range<usize>, xor: T) -> Option<usize> {
    let fits = |&part: &usize| cells[part] ^ cells[total - part] == xor;
    if parts.len() < SPAN {
        return parts.into_iter().find(fits);
    }
    simd.vectorize(
        #[inline(always)]
        || {
            let groups = cells[parts.clone()].as_chunks::<SPAN>().0;
            let mirrors = cells[total + 1 - parts.end..total + 1 - parts.start].as_rchunks::<SPAN>().1;
            let mut start = parts.start;
            for (group, mirror) in groups.iter().zip(mirrors.iter().rev()) {
                if simd.any_mirrored_xor(group, mirror, xor) {
                    break;
                }
                start += SPAN;
            }
            // This is the group with the hit, or else the last one, which may overlap those before it.
            start = start.min(parts.end - SPAN);
            let (group, mirror) =
                (array_at::<T, SPAN>(cells, start), array_at::<T, SPAN>(cells, total + 1 - start - SPAN));
            let mut xors = [T::default(); SPAN];
            for at in 0..SPAN {
                xors[at] = group[at] ^ mirror[SPAN - 1 - at];
            }
            let hits = simd.equal(&xors, xor);
            (hits != 0).then(|| start + hits.trailing_zeros() as usize)
        },
    )
}
