//! Probes: loads that test one split for hundreds of heaps.
//!
//! Take a frequent value `w`, and a heap `a` with the value `u ^ w`. Splitting `a` off gives the option `u` wherever
//! the other part has the value `w`. The *plane* of `w` has a bit for each heap of that value, so one load from it
//! finds those places for a block of heaps.

use sprague_core::table::Cell;

use crate::heap::simd::{LANES, SPAN, Simd};

/// The heaps whose bits fill a vector but for its last lane, which feeds the shift that aligns them.
pub const BLOCK: usize = 32 * (LANES - 1);

const PROBES_PER_ROUND: usize = 16;

/// Probes that need the same shift, each as the byte that it reads. Some may repeat the first.
#[derive(Clone, Copy)]
pub struct Round {
    pub places: [u32; PROBES_PER_ROUND],
    pub shift: u32,
}

/// A list of probes, packed into rounds.
#[derive(Clone, Default)]
pub struct Probes {
    pub rounds: Vec<Round>,
    /// For each shift, its last round and the room that is left there.
    open: [(u32, u8); 8],
}

impl Probes {
    /// A bit for each shift that a probe may have, if no more than so many rounds are to be begun and not full.
    pub fn shifts_with_room(&self, most_begun: usize) -> u8 {
        let begun = self.open.iter().rfold(0u8, |bits, &(_, room)| bits << 1 | u8::from(room > 0));
        if (begun.count_ones() as usize) < most_begun { u8::MAX } else { begun }
    }

    #[inline]
    pub fn add(&mut self, place: u32, shift: usize) {
        let (round, room) = &mut self.open[shift];
        if *room > 0 {
            self.rounds[*round as usize].places[usize::from(*room)] = place;
            *room -= 1;
        } else {
            (*round, *room) = (self.rounds.len() as u32, PROBES_PER_ROUND as u8 - 1);
            self.rounds.push(Round { places: [place; PROBES_PER_ROUND], shift: shift as u32 });
        }
    }
}

/// The values below `bound` that occur in `cells`, the most frequent first, with their counts.
pub fn by_frequency<T: Cell>(cells: &[T], bound: usize) -> Vec<(u32, usize)> {
    let mut counts = vec![0; bound + 1];
    for cell in cells {
        counts[cell.index().min(bound)] += 1;
    }
    let mut values: Vec<_> = (0..bound as u32).zip(counts).filter(|&(_, count)| count > 0).collect();
    values.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    values
}

/// Writes the plane of `value`, and clears the rest of the word after its whole groups.
#[inline(always)]
pub fn draw_plane<S: Simd, T: Cell>(simd: S, cells: &[T], value: u32, plane: &mut [u8]) {
    let ((groups, rest), words, value) = (cells.as_chunks::<SPAN>(), plane.as_chunks_mut().0, T::truncate(value));
    for (word, group) in words.iter_mut().zip(groups) {
        *word = simd.equal(group, value).to_le_bytes();
    }
    words[groups.len()] = rest.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(cell == value)).to_le_bytes();
}

/// Drops the first `shift` bits of `shown`, which are fewer than eight.
#[inline(always)]
pub fn aligned<S: Simd>(simd: S, shown: S::Vector, shift: u32) -> S::Vector {
    let low = simd.shift_right(shown, simd.splat(shift));
    simd.or(low, simd.shift_left(simd.drop_first_lane(shown), simd.splat(32 - shift)))
}
