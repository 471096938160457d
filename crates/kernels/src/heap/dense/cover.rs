//! Shows most options of the next heaps by [probes](crate::heap::probes), one value at a time.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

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
const SAMPLE: usize = 2048;
/// A probe costs as much as it saves the sweeps if it shows a needed value for this many totals in [`SAMPLE`].
const LEAST_GAIN: usize = 250;
const PROBES_PER_ROUND: usize = 4;
const CYCLES_PER_PROBE: usize = 6;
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
    /// About half of the probes are worth making.
    pub fn cycles_per_total(self) -> usize {
        self.words * WORD * self.probes / 2 / (TOTALS / CYCLES_PER_PROBE)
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
    /// Moves on to the totals from about `first` on. No value in `cells` reaches `bound`, a power of two. Returns about
    /// the cycles that it took.
    pub fn advance<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        (cells, bound): (&[T], usize),
        first: usize,
        effort: Effort,
        threads: usize,
        budget: &Budget,
    ) -> Result<usize, Stop> {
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
        let needs = &needs(cells, self.shown.len() * WORD);
        let job = Job { parts: &self.parts, cells: &cells[origin..], origin, first, planes: &planes, needs };
        let rounds = AtomicUsize::new(0);
        budget.share_out(threads, self.shown.chunks_mut(words_per_job).enumerate(), |(number, shown)| {
            rounds.fetch_add(job.run(simd, number * words_per_job * WORD, effort.probes, shown, budget)?, Relaxed);
            Ok(())
        })?;
        self.totals = first..first + TOTALS;
        Ok(rounds.into_inner() * PROBES_PER_ROUND * CYCLES_PER_PROBE + planes.len() * (cells.len() - origin) / 16)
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
    needs: &'a [usize],
}

/// For each value, how many of [`SAMPLE`] heaps are likely to have a larger one, and so to need it as an option.
fn needs<T: Cell>(cells: &[T], values: usize) -> Vec<usize> {
    let mut needs = vec![0; values + 1];
    let latest = &cells[cells.len().saturating_sub(SAMPLE)..];
    latest.iter().for_each(|cell| needs[cell.index().min(values)] += 1);
    let mut above = 1;
    for need in needs.iter_mut().rev() {
        (*need, above) = (above * SAMPLE / latest.len(), above + *need);
    }
    needs
}

/// The rounds that pay on a plane with a bit at one heap in `spacing`, for a value that `open` totals lack.
fn worthwhile_rounds(open: usize, need: usize, spacing: usize) -> usize {
    // Each round shows a fixed share of the open totals, so the gain halves every so many.
    let eighths = |number: usize| number.checked_ilog2().map_or(0, |log| 8 * log as usize + ((8 * number) >> log));
    let halvings = eighths(open * need).saturating_sub(eighths(LEAST_GAIN * spacing));
    halvings * spacing * 7 / (80 * PROBES_PER_ROUND)
}

impl<T: Cell> Job<'_, T> {
    /// Fills in the words of values from `least` on, and counts the rounds of probes.
    fn run<S: Simd>(
        &self,
        simd: S,
        least: usize,
        probes: usize,
        shown: &mut [[[Lanes; WORD]; BLOCKS]],
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let mut rounds_left = vec![probes.div_ceil(PROBES_PER_ROUND); shown.len() * WORD];
        let (mut open, mut done) = (vec![TOTALS; rounds_left.len()], 0);
        let here = (self.first - self.origin) / 8;
        let mut plane = vec![0; (here + PROBED_BYTES).max((self.cells.len() + SPAN) / 8)];
        let mut drawn = vec![false; self.parts.len()];
        simd.vectorize(
            #[inline(always)]
            || {
                for &(frequent, count) in self.planes {
                    let spacing = self.cells.len() / count;
                    budget.check()?;
                    draw_plane(simd, self.cells, frequent, &mut plane);
                    for (at, left) in rounds_left.iter_mut().enumerate().filter(|(_, left)| **left > 0) {
                        let other = (least + at) ^ frequent as usize;
                        // If the other value had a plane over the whole table, that has shown the same splits.
                        if self.origin <= 8 && drawn[other] {
                            continue;
                        }
                        let worthwhile = worthwhile_rounds(open[at], self.needs[least + at], spacing).min(*left);
                        let rounds = &self.parts[other].rounds;
                        let rounds = &rounds[rounds.len().saturating_sub(worthwhile)..];
                        *left = if worthwhile == 0 { 0 } else { *left - rounds.len() };
                        if rounds.is_empty() {
                            continue;
                        }
                        done += rounds.len();
                        // SAFETY: no listed part is more than `here` bytes, and the plane has room after those.
                        open[at] =
                            unsafe { probe(simd, plane.as_ptr().add(here), rounds, &mut shown[at / WORD], at % WORD) };
                    }
                    drawn[frequent as usize] = true;
                }
                for square in shown.as_flattened_mut() {
                    transpose(square);
                }
                Ok(done)
            },
        )
    }
}

/// Adds what `rounds` show to one row of each block, and counts the totals that are still open.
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
) -> usize {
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
    let mut open = TOTALS;
    for block in 0..BLOCKS {
        blocks[block][row].0 = simd.lanes(covered[block]);
        // The last lane is no total.
        let mut lanes = blocks[block][row].0;
        lanes[LANES - 1] = 0;
        for [low, high] in lanes.as_chunks().0 {
            open -= (u64::from(*low) | u64::from(*high) << 32).count_ones() as usize;
        }
    }
    open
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
