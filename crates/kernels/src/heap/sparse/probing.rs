//! The [probes](super::probes) of a verifier, which it learns as it goes.
//!
//! Tables are nearly periodic, so most probes show the same heaps over and over. A probe is therefore listed only when
//! it shows a heap that all those before it have missed.

use std::ops::Range;

use sprague_core::table::Cell;

use super::probes::{BLOCK, Probes, aligned, by_frequency, draw_plane};
use crate::heap::simd::{LANES, SPAN, Simd, array_at};
use crate::heap::splits::mirrored_xors;

/// The most heaps for which planes are drawn at a time.
pub const BATCH: usize = 16 * BLOCK;
/// There is a plane for every so many possible values, within these bounds.
const VALUES_PER_PLANE: usize = 16;
const PLANES: (usize, usize) = (8, 32);
const FIRST_CREDIT: isize = 500;
const MOST_ROUNDS: usize = 72;

#[derive(Clone)]
struct List {
    /// Their places are those for the first block, among the planes.
    probes: Probes,
    /// The groups of splits that may still be searched for new probes. Beyond the first, they are a share of what
    /// searches for single heaps have cost, so a value for which no good probe is left wastes no more than that.
    credit: isize,
}

#[derive(Default)]
pub struct Probing {
    /// The values that have planes.
    frequent: Vec<u32>,
    /// How far the planes start before a batch, a multiple of [`SPAN`].
    room: usize,
    most_reach: usize,
    /// The batch that the planes show.
    heaps: Range<usize>,
    planes: Vec<u8>,
    /// The heaps in reach that are in any plane. It is empty until a probe is sought.
    in_planes: Vec<u64>,
    /// For each value, the probes that may show it.
    lists: Vec<List>,
}

impl Probing {
    /// Gives planes to the values that are frequent at the end of `cells`. Probes may reach back by `room` heaps, a
    /// multiple of [`SPAN`]. Those so far are kept if that and the bound are as they were, and their planes are nearly
    /// as good, except for lists that have no room to learn.
    pub fn review<T: Cell>(&mut self, cells: &[T], value_bound: usize, room: usize) {
        let counts = by_frequency(&cells[cells.len().saturating_sub(64 * value_bound).max(1)..], value_bound);
        let planes = (value_bound / VALUES_PER_PLANE).clamp(PLANES.0, PLANES.1);
        let best = &counts[..planes.min(counts.len())];
        let kept: usize =
            counts.iter().filter(|(value, _)| self.frequent.contains(value)).map(|(_, count)| count).sum();
        let most: usize = best.iter().map(|(_, count)| count).sum();
        if (room, value_bound) != (self.room, self.lists.len()) || 5 * kept < 4 * most {
            (self.frequent, self.room) = (best.iter().map(|&(value, _)| value).collect(), room);
            self.heaps = 0..0;
            self.planes.resize(planes * self.plane_bytes(), 0);
            self.lists = vec![List { probes: Probes::default(), credit: FIRST_CREDIT }; value_bound];
        }
        for list in self.lists.iter_mut().filter(|list| list.probes.rounds.len() == MOST_ROUNDS) {
            list.probes = Probes::default();
        }
    }

    /// Notes that no probe showed `value` for some heap, and a search passed `parts` splits.
    pub fn missed(&mut self, value: u32, parts: usize) {
        let credit = &mut self.lists[value as usize].credit;
        *credit = credit.saturating_add_unsigned(8 + parts / (4 * SPAN));
    }

    fn plane_bytes(&self) -> usize {
        (self.room + BATCH + SPAN) / 8
    }

    /// Starts a run, in which a move and its smaller part may take up to `reach` from a heap. The probes are kept, so
    /// the cells within the reach so far must be as they were. Later cells may differ.
    pub fn start(&mut self, reach: usize) {
        if reach < self.most_reach.min(self.room) {
            self.lists.iter_mut().for_each(|list| list.probes = Probes::default());
        }
        (self.most_reach, self.heaps) = (reach, 0..0);
    }

    fn reach(&self) -> usize {
        self.room.min(self.most_reach / SPAN * SPAN)
    }

    /// Moves on to a later batch.
    #[inline(always)]
    pub fn draw<S: Simd, T: Cell>(&mut self, simd: S, cells: &[T], heaps: Range<usize>) {
        let (plane_bytes, reach, step) = (self.plane_bytes(), self.reach(), heaps.start - self.heaps.start);
        let drawn = if step.is_multiple_of(SPAN) && !self.heaps.is_empty() { reach + self.heaps.len() } else { 0 };
        let kept = drawn.saturating_sub(step) / SPAN * SPAN;
        for (plane, &value) in self.planes.chunks_exact_mut(plane_bytes).zip(&self.frequent) {
            let plane = &mut plane[(self.room - reach) / 8..];
            if kept > 0 {
                plane.copy_within(step / 8..(step + kept) / 8, 0);
            }
            draw_plane(simd, &cells[heaps.start - reach + kept..heaps.end], value, &mut plane[kept / 8..]);
        }
        self.heaps = heaps;
        self.in_planes.clear();
    }

    /// Adds to `covered` the heaps of the block from `start` on that a probe shows to have an option with `value`.
    /// It may return `None` if that leaves no others.
    #[inline(always)]
    pub fn cover<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        cells: &[T],
        splits: &[usize],
        start: usize,
        value: u32,
        mut covered: S::Vector,
    ) -> Option<S::Vector> {
        let offset = (start - self.heaps.start) / 8;
        assert!(offset + 4 * LANES + self.room / 8 <= self.plane_bytes());
        let planes = self.planes[offset..].as_ptr();
        for round in &self.lists[value as usize].probes.rounds {
            let mut shown = simd.splat(0);
            for place in round.places {
                // SAFETY: a place is within the room of its plane, and the assertion covers the rest.
                shown = simd.or(shown, simd.load_bytes(unsafe { &*planes.add(place as usize).cast() }));
            }
            covered = simd.or(covered, aligned(simd, shown, round.shift));
            if simd.all_ones(covered) {
                return None;
            }
        }
        let mut open = simd.lanes(covered).map(|lane| !lane);
        for lane in 0..LANES {
            while open[lane] != 0 {
                let list = &self.lists[value as usize];
                if list.credit <= 0 || list.probes.rounds.len() == MOST_ROUNDS {
                    return Some(covered);
                }
                let heap = start + 32 * lane + open[lane].trailing_zeros() as usize;
                open[lane] &= open[lane] - 1;
                let Some((place, shift)) = self.seek(simd, &cells[..heap], splits, value) else { continue };
                self.lists[value as usize].probes.add(place as u32, shift);
                let shown = simd.load_bytes(array_at(&self.planes, offset + place));
                covered = simd.or(covered, aligned(simd, shown, shift as u32));
                open.iter_mut().zip(simd.lanes(covered)).for_each(|(open, covered)| *open &= !covered);
            }
        }
        Some(covered)
    }

    /// The place and the shift of a probe that shows `value` for the heap after `cells`.
    #[inline(always)]
    fn seek<S: Simd, T: Cell>(&mut self, simd: S, cells: &[T], splits: &[usize], value: u32) -> Option<(usize, usize)> {
        let (heap, origin, plane_bytes) = (cells.len(), self.heaps.start - self.reach(), self.plane_bytes());
        if self.in_planes.is_empty() {
            self.in_planes.resize((self.reach() + BATCH) / SPAN, 0);
            for plane in self.planes.chunks_exact(plane_bytes).take(self.frequent.len()) {
                let words = plane[(self.room - self.reach()) / 8..].as_chunks().0;
                self.in_planes.iter_mut().zip(words).for_each(|(any, &word)| *any |= u64::from_le_bytes(word));
            }
        }
        // A round that is not full costs as much as one that is, so a short list fills one at a time.
        let (most_begun, List { probes, credit }) = (self.lists.len() / 64, &mut self.lists[value as usize]);
        let shifts = probes.shifts_with_room(most_begun + probes.rounds.len() / 4);
        *credit -= 1;
        let fitting = u64::from_ne_bytes([shifts.rotate_left((heap - origin) as u32); 8]);
        for total in splits.iter().take(2).map(|taken| heap - taken) {
            let groups = (heap - self.heaps.start).div_ceil(SPAN)..total.saturating_sub(origin) / SPAN;
            for (group, in_planes) in self.in_planes[..groups.end].iter().enumerate().skip(groups.start).rev() {
                *credit -= 1;
                let first = origin + group * SPAN;
                let xors = mirrored_xors(array_at(cells, first), array_at(cells, total + 1 - first - SPAN));
                let hits = simd.equal(&xors, T::truncate(value)) & in_planes & fitting;
                if let Some(at) = hits.checked_ilog2() {
                    let larger = first + at as usize;
                    let plane = self.frequent.iter().position(|&value| value == cells[larger].into())?;
                    let bit = self.room - (heap - larger);
                    return Some((plane * plane_bytes + bit / 8, bit % 8));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::heap::simd::{Backend, with_simd};

    /// Returns how many heaps were shown to have some option.
    fn check_runs<S: Simd>(simd: S, rng: &mut Rng) -> usize {
        let (mut probing, mut shown) = (Probing::default(), 0);
        let (splits, largest) = ([rng.usize(..9), rng.usize(9..=128)], rng.u8(4..64));
        let mut cells = Vec::from_iter((0..600).map(|_| rng.u8(..=largest)));
        for _ in 0..4 {
            // Each run has new cells past those that any probe may split off.
            cells.truncate(600);
            cells.extend((0..4000).map(|_| rng.u8(..=largest)));
            let (reach, mut start) = (rng.usize(..600), rng.usize(1200..1500));
            probing.start(reach);
            for batch in 0..3 {
                if batch == 0 || rng.u8(..4) == 0 {
                    probing.review(&cells[..start], 64, SPAN << rng.u8(2..4));
                }
                let len = [2 * SPAN, 7 * SPAN, rng.usize(1..=BLOCK)][rng.usize(..3)];
                probing.draw(simd, &cells, start..start + len);
                let past = std::array::from_fn(|lane| u32::MAX.unbounded_shl(len.saturating_sub(32 * lane) as u32));
                for value in 0..4 {
                    let covered = probing.cover(simd, &cells, &splits, start, value, simd.load::<u32>(&past));
                    let covered = covered.map_or([u32::MAX; LANES], |covered| simd.lanes(covered));
                    for at in (0..len).filter(|at| covered[at / 32] >> (at % 32) & 1 == 1) {
                        let has = |taken: usize, part: usize| u32::from(cells[part] ^ cells[start + at - taken - part]);
                        assert!(
                            splits.iter().any(|&taken| {
                                (1..=reach.saturating_sub(taken)).any(|part| has(taken, part) == value)
                            })
                        );
                        shown += 1;
                    }
                }
                start += len + [0, SPAN, 5][rng.usize(..3)];
            }
        }
        shown
    }

    #[test]
    fn a_probe_shows_only_options_within_its_reach() {
        for backend in Backend::available() {
            let rng = &mut Rng::with_seed(21);
            assert!((0..30).map(|_| with_simd!(backend, simd => check_runs(simd, rng))).sum::<usize>() > 50_000);
        }
    }
}
