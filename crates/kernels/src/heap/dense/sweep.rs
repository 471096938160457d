//! Seeks the missing values of many heaps at once, going round and round their splits.
//!
//! Each turn tests one stretch of splits for the values that each heap [watches](Watches). The heaps share the stretch
//! while it is in the cache. A heap is done once its least missing value has been watched for a whole round. Two heaps
//! that lie a span apart go as a *pair*, which shares its loads.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop};

use super::digits::Digits;
use super::watch::Watches;
use crate::board::Bits;
use crate::heap::moves::Moves;
use crate::heap::simd::{SPAN, Simd};

/// A sweep may leave out the splits with a part this small, so it serves as many heaps past the end of the table: a
/// span of earlier heaps and a span of later ones.
pub const NEAR: usize = 2 * SPAN;
pub const CYCLES_PER_GROUP: usize = 5;
const CYCLES_PER_TURN: usize = 60;
/// Shorter stretches free a slot sooner, and longer ones take fewer turns.
const TURNS_PER_ROUND: usize = 6;
const GROUPS_PER_STRETCH: Range<usize> = 8..96;

pub struct Sweep<'a, S> {
    pub simd: S,
    /// At most [`NEAR`], from the end of the table on. The table is several times that long.
    pub heaps: Range<usize>,
    pub moves: &'a Moves,
    pub digits: &'a Digits,
    pub budget: &'a Budget,
}

impl<S: Simd> Sweep<'_, S> {
    /// Sweeps the pairs from the heap `first` on, which have two entries each in `swept` and two rows in `missing`.
    ///
    /// Clears bits in each heap's row, until those that are left below its entry come from no split into parts above
    /// [`NEAR`], and the first is among them. Equal parts count as a split. Returns about the cycles it took.
    pub fn run(&self, first: usize, missing: &mut [u64], swept: &mut [usize]) -> Result<usize, Stop> {
        let groups = groups(self.moves, self.heaps.start);
        let per_stretch = (groups.len() / TURNS_PER_ROUND).clamp(GROUPS_PER_STRETCH.start, GROUPS_PER_STRETCH.end);
        let stretches = groups.len().div_ceil(per_stretch);
        let boundary =
            |stretch: usize| groups.start + (stretch as u64 * groups.len() as u64 / stretches as u64) as usize;
        let (leap, mut meter) = (leap(stretches), self.budget.meter());
        // For the earlier and the later heaps, a bit for each pair in which that one is not done.
        let mut open = [first, first + SPAN].map(|first| {
            let heaps = self.heaps.end.saturating_sub(first).min(swept.len() / 2);
            !u64::MAX.unbounded_shl(heaps as u32)
        });
        let (mut turn, mut cycles) = (0, 0);
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut watches = Watches::new(missing, swept.len(), self.digits.spelling);
                watches.fill(0);
                while open != [0; 2] {
                    let number = turn * leap % stretches;
                    self.test(first, open, boundary(number)..boundary(number + 1), &mut watches);
                    turn += 1;
                    watches.fill(turn as u32);
                    let heaps = (open[0].count_ones() + open[1].count_ones()) as usize;
                    let spent = heaps * (CYCLES_PER_TURN + self.moves.splits.len() * per_stretch * CYCLES_PER_GROUP);
                    cycles += spent;
                    meter.spend(spent as u64 / 64)?;
                    let Some(since) = turn.checked_sub(stretches) else { continue };
                    for (side, open) in open.iter_mut().enumerate() {
                        let mut done = 0;
                        for pair in pairs(*open) {
                            done |= u64::from(watches.has_settled(2 * pair + side, since as u32)) << pair;
                        }
                        for pair in pairs(done) {
                            swept[2 * pair + side] = watches.close(2 * pair + side, since as u32);
                        }
                        *open &= !done;
                    }
                }
                Ok(cycles)
            },
        )
    }

    /// Strikes what the `open` heaps get from `stretch`. That of the later heaps is one group further on.
    #[inline(always)]
    fn test(&self, first: usize, open: [u64; 2], stretch: Range<usize>, watches: &mut Watches) {
        let mut found = [[0; 2]; SPAN];
        for taken in &self.moves.splits {
            for pair in pairs(open[0] & open[1]) {
                let filters = [watches.filter(2 * pair), watches.filter(2 * pair + 1)];
                let [earlier, later] = self.digits.find(self.simd, stretch.clone(), first + pair - taken, filters);
                found[pair] = [found[pair][0] | earlier, found[pair][1] | later];
            }
            for pair in pairs(open[0] ^ open[1]) {
                let side = (open[1] >> pair & 1) as usize;
                let (stretch, total) = (stretch.start + side..stretch.end + side, first + pair + side * SPAN - taken);
                found[pair][side] |= self.digits.find(self.simd, stretch, total, [watches.filter(2 * pair + side)])[0];
            }
        }
        for (side, open) in open.into_iter().enumerate() {
            for pair in pairs(open) {
                watches.strike(2 * pair + side, found[pair][side]);
            }
        }
    }
}

/// The pairs whose bits are set.
#[inline(always)]
fn pairs(bits: u64) -> impl Iterator<Item = usize> {
    bits.members().map(|pair| pair as usize)
}

/// The groups of smaller parts for a span of heaps from `first` on. Parts a little past half of a total only repeat
/// other splits.
pub fn groups(moves: &Moves, first: usize) -> Range<usize> {
    1..((first + SPAN - moves.splits[0]) / 2).div_ceil(SPAN)
}

/// The number of a heap's row and entry, if it is `offset` heaps past the table.
pub fn place(offset: usize) -> usize {
    offset % SPAN * 2 + offset / SPAN
}

/// A step that visits all of `count` places in a ring, each far from the last ones: neighbouring splits are alike.
fn leap(count: usize) -> usize {
    let coprime = |&step: &usize| dashu_base::Gcd::gcd(step, count) == 1;
    (count * 3 / 8 + 1..count).find(coprime).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use sprague_core::game::{Amounts, TakeBreak};

    use super::*;
    use crate::heap::simd::{Backend, with_simd};

    /// Whether a sweep from `len` heaps finds the one split of `heap` whose value is 3.
    fn finds(backend: Backend, moves: &Moves, len: usize, heap: usize, parts: [usize; 2]) -> bool {
        let (mut cells, mut digits, budget) = (vec![0u8; len], Digits::default(), &Budget::unlimited());
        (cells[parts[0]], cells[parts[1]]) = (1, 2);
        digits.spell((&cells, 4), groups(moves, len).end + 1, budget).unwrap();
        let (mut missing, side) = ([1 << 3; 2], (heap - len) / SPAN);
        with_simd!(backend, simd => {
            let sweep = Sweep { simd, heaps: len..len + NEAR, moves, digits: &digits, budget };
            sweep.run(heap - side * SPAN, &mut missing, &mut [0; 2]).unwrap()
        });
        missing[side] == 0
    }

    #[test]
    fn the_first_and_last_splits_of_every_heap_are_tested() {
        let mut game = TakeBreak::subtraction(Amounts::default());
        game.leaving[2] = Amounts::of([0, 128]);
        let moves = Moves::new(&game, 2000, &Budget::unlimited()).unwrap();
        for (backend, len) in Backend::available().flat_map(|backend| (768..900).map(move |len| (backend, len))) {
            for heap in [0, SPAN - 1, SPAN, NEAR - 1].map(|offset| len + offset) {
                for (total, part) in
                    moves.totals(heap).flat_map(|(total, _)| [(total, NEAR + 1), (total, (total - 1) / 2)])
                {
                    assert!(finds(backend, &moves, len, heap, [part, total - part]), "{backend:?} {len} {heap} {part}");
                }
                assert!(!finds(backend, &moves, len, heap, [200, heap - 201]), "{backend:?} {len} {heap}");
            }
        }
    }
}
