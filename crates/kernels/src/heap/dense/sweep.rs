//! Seeks the missing values of many heaps at once, going round and round their splits.
//!
//! Each turn tests one stretch of splits for the values that each heap [watches](Watch). The heaps share the stretch
//! while it is in the cache. A heap is done once its least missing value has been watched for a whole round.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop};

use super::digits::{Digits, STRIDE};
use super::watch::Watch;
use crate::heap::moves::Moves;
use crate::heap::simd::{SPAN, Simd};

/// A sweep leaves out the splits with a part this small, so it serves as many heaps past the end of the table.
pub const NEAR: usize = 2 * SPAN;
pub const CYCLES_PER_GROUP: usize = 6;
const CYCLES_PER_TURN: usize = 100;
/// Shorter stretches free a slot sooner, and longer ones take fewer turns.
const TURNS_PER_ROUND: usize = 6;
const GROUPS_PER_STRETCH: Range<usize> = 8..96;

pub struct Sweep<'a, S> {
    pub simd: S,
    pub moves: &'a Moves,
    pub digits: &'a Digits,
    pub budget: &'a Budget,
}

impl<S: Simd> Sweep<'_, S> {
    /// Clears bits in each heap's row of `missing`, until those that are left below its entry of `swept` come from no
    /// split into parts above [`NEAR`], and the first is among them. Equal parts count as a split. The table is several
    /// times that long. Returns about the cycles it took.
    pub fn run(&self, heaps: Range<usize>, missing: &mut [u64], swept: &mut [usize]) -> Result<usize, Stop> {
        let first = heaps.start;
        swept.fill(0);
        let (splits, row) = (&self.moves.splits, missing.len() / heaps.len());
        let groups = groups(heaps.end - splits[0]);
        let per_stretch = (groups.len() / TURNS_PER_ROUND).clamp(GROUPS_PER_STRETCH.start, GROUPS_PER_STRETCH.end);
        let stretches = groups.len().div_ceil(per_stretch);
        let boundary = |stretch: usize| groups.start + stretch * (groups.len() / STRIDE) / stretches * STRIDE;
        let (leap, mut meter) = (leap(stretches), self.budget.meter());
        let (mut open, mut turn, mut cycles) = (Vec::with_capacity(heaps.len()), 0, 0);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (heap, missing) in heaps.zip(missing.chunks_exact_mut(row)) {
                    open.push((heap, Watch::new(missing, self.digits.spelling)));
                }
                while !open.is_empty() {
                    let number = turn * leap % stretches;
                    let stretch = boundary(number)..boundary(number + 1);
                    turn += 1;
                    for (heap, watch) in &mut open {
                        let mut found = 0;
                        for taken in splits {
                            found |= self.digits.find(self.simd, stretch.clone(), *heap - taken, &watch.filter);
                        }
                        watch.strike(found, turn);
                    }
                    let spent = open.len() * (CYCLES_PER_TURN + splits.len() * per_stretch * CYCLES_PER_GROUP);
                    cycles += spent;
                    meter.spend(spent as u64 / 64)?;
                    if turn >= stretches {
                        open.retain(|(heap, watch)| {
                            swept[heap - first] = watch.watched_below(turn - stretches);
                            swept[heap - first] == 0 && !watch.is_idle()
                        });
                    }
                }
                Ok(cycles)
            },
        )
    }
}

/// The groups of smaller parts for the totals below `end`. Parts a little past half of a total only repeat other splits.
pub fn groups(end: usize) -> Range<usize> {
    NEAR / SPAN..(end / 2).div_ceil(SPAN).next_multiple_of(STRIDE)
}

/// A step that visits all of `count` places in a ring, each far from the last ones: neighbouring splits are alike.
fn leap(count: usize) -> usize {
    let coprime = |&step: &usize| dashu_base::Gcd::gcd(step, count) == 1;
    (count * 3 / 8 + 1..count).find(coprime).unwrap_or(1)
}
