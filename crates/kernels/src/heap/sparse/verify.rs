//! Confirms guessed common values: every smaller rare value must be an option.
//!
//! A list of [probes](super::probing) for each value covers nearly every heap, and the rest are searched one by one.

use std::ops::Range;

use sprague_core::budget::Budget;
use sprague_core::table::Cell;

use super::binary::Binary;
use super::probes::BLOCK;
use super::probing::Probing;
use super::rarity::Rarity;
use crate::heap::moves::Moves;
use crate::heap::simd::{SPAN, Simd, array_at};
use crate::heap::splits::{Split, find_split};
use crate::heap::tuning::Tuning;

/// The cycles of searching, for each heap that probes may reach back, after which they are reviewed.
const WEAK: usize = 256;
const MOST_ROOM: usize = 1 << 16;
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

    /// How far a probe may reach. Within half of the settled heaps, the small part is final and differs from the other.
    fn reach(&self) -> usize {
        self.deepest().min((self.settled - 1) / 2)
    }
}

#[derive(Default)]
pub struct Verifier {
    probing: Probing,
    /// For each value, splits that took long to find. In a nearly periodic table they serve again and again.
    remembered: Vec<Vec<Split>>,
    /// The cycles spent on searching since the probes were reviewed.
    searching: usize,
    reviewed_at: usize,
    /// How often their reach was doubled because searching took long.
    doublings: u32,
}

impl Verifier {
    /// Comes before the batches of each run.
    pub fn start(&mut self, claim: &Claim) {
        self.probing.start(claim.reach());
    }

    /// The first of `heaps` whose value is not confirmed, because it is wrong or because the budget ran out.
    pub fn first_doubt<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        claim: &Claim,
        cells: &[T],
        heaps: Range<usize>,
    ) -> Option<usize> {
        claim.depth?;
        let room = |doublings: u32| MOST_ROOM.min((SPAN * claim.value_bound) << doublings);
        let is_weak = self.searching > WEAK * room(self.doublings);
        if is_weak || heaps.start / 4 > self.reviewed_at || self.remembered.len() != claim.value_bound {
            let is_short = is_weak && self.doublings < MOST_DOUBLINGS && room(self.doublings) < claim.reach();
            self.doublings += u32::from(is_short);
            self.probing.review(&cells[..heaps.end], claim.value_bound, room(self.doublings));
            self.remembered.resize(claim.value_bound, Vec::new());
            (self.searching, self.reviewed_at) = (0, heaps.end);
        }
        simd.vectorize(
            #[inline(always)]
            || {
                self.probing.draw(simd, cells, heaps.clone());
                let mut doubt = None;
                for start in heaps.clone().step_by(BLOCK) {
                    doubt = self.check_block(simd, claim, cells, start..heaps.end.min(start + BLOCK));
                    if doubt.is_some() {
                        break;
                    }
                }
                doubt
            },
        )
    }

    #[inline(always)]
    fn check_block<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        claim: &Claim,
        cells: &[T],
        heaps: Range<usize>,
    ) -> Option<usize> {
        const EVEN_BITS: u32 = u32::MAX / 3;
        let (mut guesses, mut doubt) = (Binary::of(simd, &cells[heaps.clone()]), None);
        for value in 0..guesses.largest {
            let settled = guesses.at_most_next(simd);
            let common_at = |offset: usize| u32::from(!claim.rarity.is_rare(value, heaps.start + offset));
            let common = (common_at(0) * EVEN_BITS) | (common_at(1) * !EVEN_BITS);
            if common == u32::MAX {
                continue;
            }
            let covered = simd.or(settled, simd.splat(common));
            let Some(covered) = self.probing.cover(simd, cells, &claim.moves.splits, heaps.start, value, covered)
            else {
                continue;
            };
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
            self.probing.missed(value, split.part * claim.moves.splits.len());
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
