//! Confirms guessed common values: every smaller rare value must be an option.
//!
//! A list of [probes](crate::heap::probes) for each value covers nearly every heap, and the rest are searched
//! one by one.

use std::ops::Range;

use sprague_core::budget::Budget;
use sprague_core::table::Cell;

use super::rarity::Rarity;
use crate::heap::moves::Moves;
use crate::heap::probes::{BLOCK, Probes, Round, aligned, by_frequency, draw_plane};
use crate::heap::simd::{LANES, SPAN, Simd, array_at};
use crate::heap::splits::{Split, find_split};
use crate::heap::tuning::Tuning;

/// The most heaps in one call.
pub const BATCH: usize = 16 * BLOCK;
const PLANES: usize = 8;
/// What a block may read of the planes: a vector from any place that a `u16` names.
const WINDOW: usize = (1 << 16) + 4 * LANES;
const PROBES_PER_ROUND: usize = 16;
const MOST_ROUNDS: usize = 72;
const MOST_DOUBLINGS: u32 = 2;
/// The cycles of searching between two looks at the budget.
const CYCLES_PER_CHECK: usize = 1 << 20;

/// What all verifiers of a run share.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub moves: &'a Moves,
    pub rarity: Rarity,
    /// The heaps below this one are final.
    pub settled: usize,
    /// The largest smaller part of a split that may be read. `None` for a replay, in which no guess can fail.
    pub depth: Option<usize>,
    /// A power of two above every value.
    pub value_bound: usize,
    pub tuning: &'a Tuning,
    pub budget: &'a Budget,
}

impl Claim<'_> {
    fn deepest(&self) -> usize {
        self.depth.unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Verifier {
    /// The values that have planes.
    frequent: Vec<u32>,
    /// How far the planes start before a batch.
    reach: usize,
    planes: Vec<u8>,
    /// For each value, the probes that may show it. Their places are those for the first block, among the planes.
    probes: Vec<Probes<PROBES_PER_ROUND>>,
    /// For each value, splits that took long to find. In a nearly periodic table they serve again and again.
    remembered: Vec<Vec<Split>>,
    /// The cycles spent on searching since the probes were chosen.
    searching: usize,
    chosen_at: usize,
    /// How often the reach was doubled because searching took long.
    doublings: u32,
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
        claim.depth?;
        // A longer table has more probes to offer, until the reach is at its limit.
        let longest = self.longest_reach(claim);
        let is_weak = self.searching > 128 * PLANES * self.reach;
        self.doublings = (self.doublings + u32::from(is_weak && self.reach == longest)).min(MOST_DOUBLINGS);
        let stale = is_weak || heaps.start / if self.reach < longest { 4 } else { 16 } > self.chosen_at;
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

    /// Enough for dozens to hundreds of probes per value and plane, if every place among the planes fits a `u16`.
    fn longest_reach(&self, claim: &Claim) -> usize {
        ((SPAN * claim.value_bound) << self.doublings).min(8 * (1 << 16) / PLANES - BATCH - 2 * SPAN)
    }

    fn plane_bytes(&self) -> usize {
        (self.reach + BATCH + SPAN) / 8
    }

    fn choose_probes<T: Cell>(&mut self, claim: &Claim, cells: &[T]) {
        let mut counts =
            by_frequency(&cells[cells.len().saturating_sub(64 * claim.value_bound).max(1)..], claim.value_bound);
        counts.truncate(PLANES);
        self.frequent = counts.iter().map(|&(value, _)| value).collect();
        // Within half of the settled heaps, the small part is final and differs from the other one.
        self.reach = self.longest_reach(claim).min(claim.deepest().min((claim.settled - 1) / 2) / SPAN * SPAN);
        self.planes.resize(WINDOW + BATCH / 8, 0);
        self.remembered.resize(claim.value_bound, Vec::new());
        self.probes = vec![Probes::default(); claim.value_bound];

        let best = counts.iter().take_while(|(_, count)| 2 * count >= counts[0].1).count();
        let plane_bytes = self.plane_bytes();
        for planes in [0..best, best..self.frequent.len()] {
            for &taken in claim.moves.splits.iter().take(2) {
                for (part, cell) in cells.iter().enumerate().take(self.reach.saturating_sub(taken)).skip(1) {
                    let (byte, shift) = ((self.reach - taken - part) / 8, (self.reach - taken - part) % 8);
                    for plane in planes.clone() {
                        let (value, place) = (cell.index() ^ self.frequent[plane] as usize, plane * plane_bytes + byte);
                        self.probes[value].add(place as u16, shift, MOST_ROUNDS);
                    }
                }
            }
        }
        (self.searching, self.chosen_at) = (0, cells.len());
    }

    #[inline(always)]
    fn draw_planes<S: Simd, T: Cell>(&mut self, simd: S, cells: &[T], heaps: Range<usize>) {
        let plane_bytes = self.plane_bytes();
        for (plane, &value) in self.planes.chunks_exact_mut(plane_bytes).zip(&self.frequent) {
            draw_plane(simd, &cells[heaps.start - self.reach..heaps.end], value, plane);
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
        let guesses = padded::<T, { 32 * LANES }>(&cells[heaps.clone()]);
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
            let planes = array_at(&self.planes, (heaps.start - batch_start) / 8);
            let covered = probe(simd, planes, &self.probes[value as usize].rounds, simd.load(&covered));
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
            let Some(split) = find_split(simd, claim.moves, cells, heap, xor, 1..=claim.deepest()) else {
                return Search::Refuted(heap);
            };
            let long = split.part >= claim.tuning.long_search;
            if long {
                if remembered.len() >= claim.tuning.remembered {
                    remembered.drain(..remembered.len().div_ceil(2));
                    tried = remembered.len();
                }
                remembered.push(split);
            }
            let before = self.searching;
            self.searching += 64 + split.part * claim.moves.splits.len() / 16;
            if (long || before / CYCLES_PER_CHECK != self.searching / CYCLES_PER_CHECK) && claim.budget.check().is_err()
            {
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
fn probe<S: Simd>(
    simd: S,
    planes: &[u8; WINDOW],
    rounds: &[Round<PROBES_PER_ROUND>],
    mut covered: S::Vector,
) -> S::Vector {
    for round in rounds {
        if simd.all_ones(covered) {
            break;
        }
        let mut shown = simd.splat(0);
        for place in round.places {
            shown = simd.or(shown, simd.load_bytes(array_at(planes, place.into())));
        }
        covered = simd.or(covered, aligned(simd, shown, u32::from(round.shift % 8)));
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
