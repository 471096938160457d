//! Shows most options of the next heaps by [probes](crate::heap::probes), one value at a time.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::Cell;

use crate::heap::probes::{BLOCK, Probes, Round, aligned, by_frequency, draw_plane};
use crate::heap::simd::{LANES, Lanes, SPAN, Simd};

/// The blocks that a probe serves.
const BLOCKS: usize = 4;
/// The totals that are covered at a time.
pub const TOTALS: usize = BLOCKS * BLOCK;
/// The values in a word.
pub const WORD: usize = 32;
const PLANES: usize = 64;
const PROBES_PER_ROUND: usize = 4;
/// What a probe reads.
const PROBED_BYTES: usize = TOTALS / 8 + 4;
/// The largest part whose distance in bytes fits a probe's place.
const LONGEST_REACH: usize = 8 * u16::MAX as usize;

/// The heaps of one value. A place is the bytes by which the bits of the other part lie before the totals.
type Parts = Probes<PROBES_PER_ROUND>;

/// How much to probe.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The values that are covered, in an even number of words.
    pub words: usize,
    /// The most for one value.
    pub probes: usize,
    /// The largest part.
    pub reach: usize,
}

impl Effort {
    pub fn cycles_per_total(self) -> usize {
        self.words * WORD * self.probes / 320
    }
}

#[derive(Default)]
pub struct Cover {
    pub totals: Range<usize>,
    /// For each value, the heaps up to `listed` that have it.
    parts: Vec<Parts>,
    listed: usize,
    /// For each word of values and each block, a square of bits in each lane: a row is a total, a column a value.
    shown: Vec<[[Lanes; WORD]; BLOCKS]>,
}

impl Cover {
    /// Moves on to the totals from about `first` on. No value in `cells` reaches `bound`, a power of two.
    pub fn advance<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        (cells, bound): (&[T], usize),
        first: usize,
        effort: Effort,
        threads: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let first = first / 8 * 8;
        self.list_parts(&cells[..=effort.reach.min(LONGEST_REACH).min(first - 8)], bound);
        // The planes start here, which is past heap 0: that is no part.
        let origin = first - self.listed.next_multiple_of(8);
        let mut planes = by_frequency(&cells[origin..], bound);
        planes.truncate(PLANES);

        self.totals = 0..0;
        self.shown.clear();
        self.shown.resize(effort.words.min(self.parts.len() / WORD), [[Lanes::default(); WORD]; BLOCKS]);
        let words_per_job = self.shown.len().div_ceil(threads);
        let job = Job { parts: &self.parts, cells: &cells[origin..], origin, first, planes: &planes };
        budget.share_out(threads, self.shown.chunks_mut(words_per_job).enumerate(), |(number, shown)| {
            job.run(simd, number * words_per_job * WORD, effort.probes, shown, budget)
        })?;
        self.totals = first..first + TOTALS;
        Ok(())
    }

    pub fn words(&self) -> usize {
        self.shown.len()
    }

    /// Clears the bits of the values that splits of `total` were seen to have.
    pub fn strike_shown(&self, total: usize, missing: &mut [u64]) {
        let at = total - self.totals.start;
        let word = |blocks: &[[Lanes; WORD]; BLOCKS]| u64::from(blocks[at / BLOCK][at % WORD].0[at % BLOCK / WORD]);
        for (missing, [low, high]) in missing.iter_mut().zip(self.shown.as_chunks().0) {
            *missing &= !(word(low) | word(high) << WORD);
        }
    }

    fn list_parts<T: Cell>(&mut self, cells: &[T], bound: usize) {
        self.parts.resize(bound.max(2 * WORD), Parts::default());
        for (part, cell) in cells.iter().enumerate().skip(self.listed + 1) {
            self.parts[cell.index()].add(part.div_ceil(8) as u16, part.wrapping_neg() % 8, usize::MAX);
            self.listed = part;
        }
    }
}

struct Job<'a, T> {
    parts: &'a [Parts],
    /// From heap `origin` on, which no part reaches past from the `first` total.
    cells: &'a [T],
    origin: usize,
    first: usize,
    planes: &'a [(u32, usize)],
}

impl<T: Cell> Job<'_, T> {
    /// Fills in the words of values from `least` on.
    fn run<S: Simd>(
        &self,
        simd: S,
        least: usize,
        probes: usize,
        shown: &mut [[[Lanes; WORD]; BLOCKS]],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut rounds_left = vec![probes.div_ceil(PROBES_PER_ROUND); shown.len() * WORD];
        let here = (self.first - self.origin) / 8;
        let mut plane = vec![0; (here + PROBED_BYTES).max((self.cells.len() + SPAN) / 8)];
        let mut drawn = vec![false; self.parts.len()];
        simd.vectorize(
            #[inline(always)]
            || {
                for &(frequent, _) in self.planes {
                    budget.check()?;
                    draw_plane(simd, self.cells, frequent, &mut plane);
                    for (at, left) in rounds_left.iter_mut().enumerate().filter(|(_, left)| **left > 0) {
                        let other = (least + at) ^ frequent as usize;
                        // If the other value had a plane over the whole table, that has shown the same splits.
                        if self.origin <= 8 && drawn[other] {
                            continue;
                        }
                        let rounds = &self.parts[other].rounds;
                        let rounds = &rounds[rounds.len().saturating_sub(*left)..];
                        // SAFETY: no listed part is more than `here` bytes, and the plane has room after those.
                        let full =
                            unsafe { probe(simd, plane.as_ptr().add(here), rounds, &mut shown[at / WORD], at % WORD) };
                        *left = if full { 0 } else { *left - rounds.len() };
                    }
                    drawn[frequent as usize] = true;
                }
                for square in shown.as_flattened_mut() {
                    transpose(square);
                }
                Ok(())
            },
        )
    }
}

/// Adds what `rounds` show to one row of each block, and says whether that fills the rows.
///
/// # Safety
///
/// [`PROBED_BYTES`] must be readable at each distance before `here`.
#[inline(always)]
unsafe fn probe<S: Simd>(
    simd: S,
    here: *const u8,
    rounds: &[Round<PROBES_PER_ROUND>],
    blocks: &mut [[Lanes; WORD]; BLOCKS],
    row: usize,
) -> bool {
    let mut covered = [simd.splat(0); BLOCKS];
    for block in 0..BLOCKS {
        covered[block] = simd.load(&blocks[block][row].0);
    }
    for round in rounds {
        for (block, covered) in covered.iter_mut().enumerate() {
            let mut shown = simd.splat(0);
            for distance in round.places {
                // SAFETY: the caller's promise.
                let bytes = unsafe { &*here.sub(distance.into()).add(block * BLOCK / 8).cast() };
                shown = simd.or(shown, simd.load_bytes(bytes));
            }
            *covered = simd.or(*covered, aligned(simd, shown, round.shift.into()));
        }
    }
    let mut full = true;
    for block in 0..BLOCKS {
        blocks[block][row].0 = simd.lanes(covered[block]);
        full &= simd.all_ones(simd.push_first_lane(covered[block], u32::MAX));
    }
    full
}

/// Transposes the square of bits in each lane, by swapping ever smaller quarters.
#[inline(always)]
fn transpose(square: &mut [Lanes; WORD]) {
    for (half, mask) in [(16, 0xffff), (8, 0xff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        for rows in square.chunks_exact_mut(2 * half) {
            let (upper, lower) = rows.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                for lane in 0..LANES {
                    let swapped = (upper.0[lane] >> half ^ lower.0[lane]) & mask;
                    upper.0[lane] ^= swapped << half;
                    lower.0[lane] ^= swapped;
                }
            }
        }
    }
}
