//! Confirms guessed common values: every smaller rare value must be an option.
//!
//! Take a frequent value `w`, and a small heap `a` with the value `u ^ w`. Splitting `a` off gives the option `u`
//! wherever the other part has the value `w`. With one bit per heap for `w`, its plane, a single shifted load finds
//! those places for 512 heaps. A list of such probes covers nearly every heap, and the rest are searched one by one.

use std::ops::Range;

use super::rarity::Rarity;
use crate::budget::Budget;
use crate::table::heap::dense::{Split, find_split};
use crate::table::heap::moves::Moves;
use crate::table::heap::simd::{LANES, SPAN, Simd, array_at};
use crate::table::heap::tuning::Tuning;
use crate::table::heap::values::Cell;

/// The heaps whose bits fill a vector.
pub const BLOCK: usize = 32 * LANES;
/// The most heaps in one call.
pub const BATCH: usize = 16 * BLOCK;
const PLANES: usize = 8;
/// The probes between two looks at whether a block is covered.
const ROUND: usize = 8;
const MOST_PROBES: usize = 2048;
const MOST_REMEMBERED: usize = 1024;
/// The cycles of searching between two looks at the budget.
const CYCLES_PER_CHECK: usize = 1 << 20;

/// Where the bits that a small heap pairs with the first block start, among the planes.
#[derive(Clone, Copy)]
struct Probe {
    word: u32,
    shift: u32,
    counter_shift: u32,
}

/// What all verifiers of a run share.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub moves: &'a Moves,
    pub rarity: Rarity,
    /// The heaps below this one are final.
    pub settled: usize,
    /// A power of two above every value.
    pub value_bound: usize,
    pub tuning: &'a Tuning,
    pub budget: &'a Budget,
}

#[derive(Default)]
pub struct Verifier {
    /// The values that have planes.
    frequent: Vec<u32>,
    /// How far the planes start before a batch.
    reach: usize,
    planes: Vec<u32>,
    /// For each value, the probes that may show it.
    probes: Vec<Vec<Probe>>,
    /// For each value, splits that took long to find. In a nearly periodic table they serve again and again.
    remembered: Vec<Vec<Split>>,
    /// The cycles spent on searching since the probes were chosen.
    searching: usize,
    chosen_at: usize,
}

impl Verifier {
    /// The first of `heaps` whose value is not confirmed, because it is wrong or because the budget ran out.
    pub fn first_doubt<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        claim: &Claim,
        cells: &[T],
        heaps: Range<usize>,
    ) -> Option<usize> {
        let stale = heaps.start / 2 > self.chosen_at || self.searching > 64 * PLANES * self.reach;
        if stale || self.probes.len() != claim.value_bound {
            self.choose_probes(claim, &cells[..heaps.end]);
        }
        simd.vectorize(
            #[inline(always)]
            || {
                self.draw_planes(simd, cells, heaps.clone());
                let mut doubt = None;
                for start in heaps.clone().step_by(BLOCK) {
                    doubt = self.check_block(simd, claim, cells, start..heaps.end.min(start + BLOCK), heaps.start);
                    if doubt.is_some() {
                        break;
                    }
                }
                doubt
            },
        )
    }

    fn plane_words(&self) -> usize {
        (self.reach + BATCH + SPAN) / 32
    }

    fn choose_probes<T: Cell>(&mut self, claim: &Claim, cells: &[T]) {
        let mut counts = vec![0usize; claim.value_bound];
        for cell in cells[1..].iter().rev().take(16 * claim.value_bound) {
            counts[cell.index()] += 1;
        }
        self.frequent = (0..claim.value_bound as u32).filter(|&value| counts[value as usize] > 0).collect();
        self.frequent.sort_by_key(|&value| std::cmp::Reverse(counts[value as usize]));
        self.frequent.truncate(PLANES);
        // Within half of the settled heaps, the small part is final and differs from the other one.
        self.reach = (256 * claim.value_bound).min(1 << 17).min((claim.settled - 1) / 2) / SPAN * SPAN;
        self.planes.resize(self.frequent.len() * self.plane_words(), 0);
        self.remembered.resize(claim.value_bound, Vec::new());
        self.probes.resize(claim.value_bound, Vec::new());
        self.probes.iter_mut().for_each(Vec::clear);

        let count = |plane: usize| counts[self.frequent[plane] as usize];
        let best = (0..self.frequent.len()).take_while(|&plane| 4 * count(plane) >= 3 * count(0)).count();
        let plane_words = self.plane_words();
        for planes in [0..best, best..self.frequent.len()] {
            for &taken in claim.moves.splits.iter().take(2) {
                for (part, cell) in cells.iter().enumerate().take(self.reach.saturating_sub(taken)).skip(1) {
                    let (word, shift) = ((self.reach - taken - part) / 32, (self.reach - taken - part) as u32 % 32);
                    for plane in planes.clone() {
                        let probes = &mut self.probes[cell.index() ^ self.frequent[plane] as usize];
                        if probes.len() < MOST_PROBES {
                            probes.push(Probe {
                                word: (plane * plane_words + word) as u32,
                                shift,
                                counter_shift: 32 - shift,
                            });
                        }
                    }
                }
            }
        }
        (self.searching, self.chosen_at) = (0, cells.len());
    }

    #[inline(always)]
    fn draw_planes<S: Simd, T: Cell>(&mut self, simd: S, cells: &[T], heaps: Range<usize>) {
        let plane_words = self.plane_words();
        let (groups, rest) = cells[heaps.start - self.reach..heaps.end].as_chunks::<SPAN>();
        // The padding sets bits only for heaps past the end, which nothing asks about.
        let last = padded::<T, SPAN>(rest);
        for (plane, &value) in self.planes.chunks_exact_mut(plane_words).zip(&self.frequent) {
            let (pairs, value) = (plane.as_chunks_mut::<2>().0, T::truncate(value));
            for (pair, group) in pairs.iter_mut().zip(groups) {
                *pair = halves(simd.equal(group, value));
            }
            pairs[groups.len()] = halves(simd.equal(&last, value));
        }
    }

    #[inline(always)]
    fn check_block<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        claim: &Claim,
        cells: &[T],
        heaps: Range<usize>,
        batch_start: usize,
    ) -> Option<usize> {
        const EVEN_BITS: u64 = u64::MAX / 3;
        let guesses = padded::<T, BLOCK>(&cells[heaps.clone()]);
        let largest = guesses.iter().fold(T::default(), |most, &guess| most.max(guess));
        let mut doubt = None;
        for value in 0..largest.into() {
            let common_at = |offset: usize| u64::from(!claim.rarity.is_rare(value, heaps.start + offset));
            let common = (common_at(0) * EVEN_BITS) | (common_at(1) * !EVEN_BITS);
            if common == u64::MAX {
                continue;
            }
            let mut covered = [0; LANES];
            for (pair, group) in covered.as_chunks_mut().0.iter_mut().zip(guesses.as_chunks().0) {
                *pair = halves(common | simd.at_most(group, T::truncate(value)));
            }
            let planes = &self.planes[(heaps.start - batch_start) / 32..];
            let covered = probe(simd, planes, &self.probes[value as usize], simd.load(&covered));
            if simd.all_ones(covered) {
                continue;
            }
            for (group, &[low, high]) in simd.lanes(covered).as_chunks().0.iter().enumerate() {
                let (start, open) = (heaps.start + group * SPAN, !(u64::from(low) | u64::from(high) << 32));
                match self.search(simd, claim, cells, start..doubt.unwrap_or(heaps.end), open, value) {
                    Search::Confirmed => {}
                    Search::Refuted(heap) => doubt = Some(heap),
                    Search::Stopped => return Some(heaps.start),
                }
            }
        }
        doubt
    }

    /// Seeks an option with `value` for each of `heaps` that has its bit in `open`.
    #[inline(always)]
    fn search<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        claim: &Claim,
        cells: &[T],
        heaps: Range<usize>,
        mut open: u64,
        value: u32,
    ) -> Search {
        let (remembered, xor) = (&mut self.remembered[value as usize], T::truncate(value));
        let mut tried = 0;
        while open != 0 {
            let heap = heaps.start + open.trailing_zeros() as usize;
            if heap >= heaps.end {
                break;
            }
            if let Some(&Split { taken, part }) = remembered.get(tried) {
                tried += 1;
                if 2 * part + taken < heaps.start && part + taken >= SPAN {
                    open &= !simd.equal(array_at(cells, heaps.start - taken - part), xor ^ cells[part]);
                }
                continue;
            }
            open &= open - 1;
            if claim.moves.single_heaps(heap).any(|rest| cells[rest] == xor) {
                continue;
            }
            let Some(split) = find_split(simd, claim.moves, cells, heap, xor, 1) else { return Search::Refuted(heap) };
            if split.part >= claim.tuning.long_search {
                if remembered.len() == MOST_REMEMBERED {
                    remembered.drain(..MOST_REMEMBERED / 2);
                    tried = remembered.len();
                }
                remembered.push(split);
            }
            let before = self.searching;
            self.searching += 64 + split.part * claim.moves.splits.len() / 16;
            if before / CYCLES_PER_CHECK != self.searching / CYCLES_PER_CHECK && claim.budget.check().is_err() {
                return Search::Stopped;
            }
        }
        Search::Confirmed
    }
}

enum Search {
    Confirmed,
    Refuted(usize),
    Stopped,
}

/// Adds the heaps for which a probe shows its value to `covered`, until there are no others.
#[inline(always)]
fn probe<S: Simd>(simd: S, planes: &[u32], probes: &[Probe], mut covered: S::Vector) -> S::Vector {
    for round in probes.as_chunks::<ROUND>().0 {
        if simd.all_ones(covered) {
            break;
        }
        for probe in round {
            let words = array_at::<u32, { LANES + 1 }>(planes, probe.word as usize);
            let low = simd.shift_right(simd.load(array_at(words, 0)), simd.splat(probe.shift));
            let high = simd.shift_left(simd.load(array_at(words, 1)), simd.splat(probe.counter_shift));
            covered = simd.or(covered, simd.or(low, high));
        }
    }
    covered
}

#[inline(always)]
fn padded<T: Cell, const N: usize>(cells: &[T]) -> [T; N] {
    let mut padded = [T::default(); N];
    padded[..cells.len()].copy_from_slice(cells);
    padded
}

#[inline(always)]
fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}
