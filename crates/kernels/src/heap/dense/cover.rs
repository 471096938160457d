//! Shows most options of the next heaps by probes: loads that test one split for thousands of totals.
//!
//! Take a frequent value `w`, and a heap `a` with the value `u ^ w`. Splitting `a` off gives the option `u` wherever
//! the other part has the value `w`. The *plane* of `w` has a byte for each heap, whose bit `i` says whether the heap
//! `i` [rows](ROW) later has that value. So a row of bytes from any place of it holds the answers for all the totals.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::Cell;

use super::parts::{Kind, Parts};
use crate::heap::simd::{LANES, Lanes, Simd};

/// The vectors that a probe reads.
const BLOCKS: usize = 4;
const BLOCK_BYTES: usize = 4 * LANES;
const ROW: usize = BLOCKS * BLOCK_BYTES;
/// The totals that are covered at a time.
pub const TOTALS: usize = 8 * ROW;
/// The values in a word.
pub const WORD: usize = 32;
const PLANES_PER_TILE: usize = 64;
const MOST_PLANES: usize = 1024;
const SAMPLE: usize = 2048;
/// A probe costs as much as it saves the sweeps if it shows a needed value for this many totals in [`SAMPLE`].
const LEAST_GAIN: usize = 550;
/// The probes for one value between two counts of its open totals.
const PROBES_PER_COUNT: usize = 200;
const CYCLES_PER_PROBE: usize = 8;

/// How much to probe.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The values that are covered, in an even number of words.
    pub words: usize,
    /// The most for one value.
    pub probes: usize,
    /// The most heaps in a tile.
    pub tile: usize,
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
    parts: Parts,
    /// For each word of values and each block, a square of bits in each lane: a row is a total, a column a value.
    shown: Vec<[[Lanes; WORD]; BLOCKS]>,
}

impl Cover {
    /// Moves on to the totals from `first` on. No value in `cells` reaches `bound`, a power of two. Returns about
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
        self.totals = 0..0;
        self.parts.list(&cells[..first], bound.max(2 * WORD), effort.tile, budget)?;
        let planes = &self.parts.most_frequent(MOST_PLANES.min(PLANES_PER_TILE * self.parts.tiles));
        self.shown.clear();
        self.shown.resize(effort.words.min(self.parts.bound / WORD), [[Lanes::default(); WORD]; BLOCKS]);
        let words_per_job = self.shown.len().div_ceil(threads);
        let job = Job { parts: &self.parts, cells, first, planes, needs: &needs(cells, self.shown.len() * WORD) };
        let cycles = AtomicUsize::new(4 * first);
        budget.share_out(threads, self.shown.chunks_mut(words_per_job).enumerate(), |(number, shown)| {
            cycles.fetch_add(job.run(simd, number * words_per_job * WORD, effort.probes, shown, budget)?, Relaxed);
            Ok(())
        })?;
        self.totals = first..first + TOTALS;
        Ok(cycles.into_inner())
    }

    pub fn words(&self) -> usize {
        self.shown.len()
    }

    /// Clears the bits of the values that splits of `total` were seen to have.
    pub fn strike_shown(&self, total: usize, missing: &mut [u64]) {
        let (byte, bit) = ((total - self.totals.start) % ROW, (total - self.totals.start) / ROW);
        let (block, row, lane) = (byte / BLOCK_BYTES, byte % 4 * 8 + bit, byte % BLOCK_BYTES / 4);
        let word = |blocks: &[[Lanes; WORD]; BLOCKS]| u64::from(blocks[block][row].0[lane]);
        for (missing, [low, high]) in missing.iter_mut().zip(self.shown.as_chunks().0) {
            *missing &= !(word(low) | word(high) << WORD);
        }
    }
}

struct Job<'a, T> {
    parts: &'a Parts,
    cells: &'a [T],
    first: usize,
    planes: &'a [Kind],
    needs: &'a [usize],
}

/// A value that is being probed.
struct Sought {
    value: usize,
    probes_left: usize,
    /// The probes until the open totals are counted again.
    until_count: usize,
    /// The logarithm of how many totals lack the value and need it.
    gain: usize,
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

/// About eight times the binary logarithm.
#[inline(always)]
fn eighths(number: usize) -> usize {
    number.checked_ilog2().map_or(0, |log| 8 * log as usize + ((8 * number) >> log))
}

impl<T: Cell> Job<'_, T> {
    /// Fills in the words of values from `least` on, and returns about the cycles that it took.
    fn run<S: Simd>(
        &self,
        simd: S,
        least: usize,
        probes: usize,
        shown: &mut [[[Lanes; WORD]; BLOCKS]],
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let (parts, values) = (self.parts, least..least + shown.len() * WORD);
        let new =
            |value| Sought { value, probes_left: probes, until_count: 0, gain: eighths(TOTALS * self.needs[value]) };
        let mut sought: Vec<Sought> = values.map(new).collect();
        let mut rows = vec![[Lanes::default(); BLOCKS]; sought.len()];
        let (mut plane, mut cycles) = (Vec::new(), 0);
        let mut drawn = Vec::new();
        budget.reserve(&mut drawn, parts.tiles * parts.bound)?;
        drawn.resize(parts.tiles * parts.bound, false);
        simd.vectorize(
            #[inline(always)]
            || {
                for &Kind { tile, value: frequent, count } in self.planes {
                    budget.check()?;
                    // The other parts lie in the tile's mirror image.
                    let mirror = parts.tiles - 1 - tile;
                    let others = parts.heaps(mirror);
                    let cells = &self.cells[self.first + 1 - others.end..];
                    draw(cells, T::truncate(frequent as u32), others.len(), &mut plane);
                    cycles += others.len() / 8;
                    let spacing = others.len() / count;
                    let least_gain = eighths(LEAST_GAIN * spacing);
                    sought.retain(|sought| sought.probes_left > 0 && sought.gain > least_gain);
                    if sought.is_empty() {
                        break;
                    }
                    for sought in &mut sought {
                        let other = sought.value ^ frequent;
                        // Each probe shows a fixed share of the open totals, so the gain halves every so many.
                        let worthwhile = ((sought.gain - least_gain) * spacing * 11 / 128).min(sought.probes_left);
                        // A plane of the other parts has shown the same splits.
                        let worthwhile = if drawn[mirror * parts.bound + other] { 0 } else { worthwhile };
                        let distances = parts.distances(mirror, other);
                        let distances = &distances[..distances.len().min(worthwhile)];
                        if distances.is_empty() {
                            continue;
                        }
                        let row = &mut rows[sought.value - least];
                        // SAFETY: a distance is below the length of its tile, and the plane is a row longer than that.
                        unsafe { probe(simd, plane.as_ptr().cast(), distances, row) };
                        cycles += CYCLES_PER_PROBE * distances.len();
                        sought.probes_left -= distances.len();
                        sought.until_count = sought.until_count.saturating_sub(distances.len());
                        if sought.until_count == 0 {
                            (sought.gain, sought.until_count) =
                                (eighths(open(row) * self.needs[sought.value]), PROBES_PER_COUNT);
                        }
                    }
                    drawn[tile * parts.bound + frequent] = true;
                }
                for (squares, rows) in shown.iter_mut().zip(rows.chunks_exact(WORD)) {
                    for (block, square) in squares.iter_mut().enumerate() {
                        square.iter_mut().zip(rows).for_each(|(line, row)| *line = row[block]);
                        transpose(square);
                    }
                }
                Ok(cycles)
            },
        )
    }
}

/// Writes the plane of `value`, so that a row can be read from each of the first `places` of `cells`.
#[inline(always)]
fn draw<T: Cell>(cells: &[T], value: T, places: usize, plane: &mut Vec<[u8; ROW]>) {
    plane.resize(places.div_ceil(ROW) + 8, [0; ROW]);
    let ((whole, rest), mut bytes) = (cells.as_chunks::<ROW>(), [0u8; ROW]);
    let known = whole.len().min(plane.len());
    let (rows, beyond) = plane.split_at_mut(known);
    beyond.fill([0; ROW]);
    if let Some(row) = beyond.first_mut() {
        row.iter_mut().zip(rest).for_each(|(byte, &cell)| *byte = u8::from(cell == value));
        bytes = *row;
    }
    for (row, cells) in rows.iter_mut().zip(whole).rev() {
        for at in 0..ROW {
            bytes[at] = bytes[at].wrapping_add(bytes[at]).wrapping_add(u8::from(cells[at] == value));
        }
        *row = bytes;
    }
}

/// Adds what the probes at `distances`, at least one, show to `row`.
///
/// # Safety
///
/// A row of bytes must be readable at each distance after `plane`.
#[inline(always)]
unsafe fn probe<S: Simd>(simd: S, plane: *const u8, distances: &[u16], row: &mut [Lanes; BLOCKS]) {
    let mut shown = [simd.splat(0); BLOCKS];
    // The last goes first, in case it has no partner.
    let (pairs, last) = (distances.as_chunks::<2>().0, distances[distances.len() - 1]);
    // SAFETY: the caller's promise.
    let bytes = |distance: u16| unsafe { &*plane.add(distance.into()).cast::<[[u8; BLOCK_BYTES]; BLOCKS]>() };
    for (shown, last) in shown.iter_mut().zip(bytes(last)) {
        *shown = simd.load_bytes(last);
    }
    for &[one, other] in pairs {
        for (block, shown) in shown.iter_mut().enumerate() {
            let first = simd.or(*shown, simd.load_bytes(&bytes(one)[block]));
            *shown = simd.or(first, simd.load_bytes(&bytes(other)[block]));
        }
    }
    for block in 0..BLOCKS {
        row[block].0 = simd.lanes(simd.or(shown[block], simd.load(&row[block].0)));
    }
}

/// The totals that no probe has shown.
#[inline(always)]
fn open(row: &[Lanes; BLOCKS]) -> usize {
    let mut open = 0;
    for lanes in row {
        for &[low, high] in lanes.0.as_chunks().0 {
            open += (u64::from(low) | u64::from(high) << 32).count_zeros() as usize;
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
