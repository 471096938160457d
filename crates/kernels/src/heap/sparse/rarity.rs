//! The division of values into rare and common ones.

use std::ops::Range;

use sprague_core::table::{Cell, Window};

use crate::heap::stencil::ABSENT;

/// A value is common at a heap if the parity of its bits under `mask` is `common[heap % 2]`.
///
/// The parities are such that a split into two common heaps, or two rare ones, always has a rare value. Only a split
/// with exactly one rare part can then rule out a common value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rarity {
    mask: u16,
    common: [u16; 2],
}

impl From<Window> for Rarity {
    fn from(window: Window) -> Self {
        Rarity { mask: window.mask, common: window.common.map(u16::from) }
    }
}

impl Rarity {
    /// The division with the fewest rare heaps, and their number. `counts[value][parity]` counts the heaps of each
    /// parity with each value, for a power of two of values, and `splits` are the amounts that splitting moves take.
    pub fn best(counts: &[[u64; 2]], splits: &[usize]) -> Option<(Rarity, u64)> {
        let heaps: u64 = counts.iter().flatten().sum();
        let parity = (splits.first()? % 2) as u16;
        let by_heap = splits.iter().all(|amount| (amount % 2) as u16 == parity).then_some([parity ^ 1, parity]);
        let divisions = [Some([1, 1]), by_heap].into_iter().flatten().flat_map(|common| {
            let signed = |count: u64, common: u16| if common == 0 { count as i64 } else { -(count as i64) };
            let mut surplus: Vec<i64> =
                counts.iter().map(|&[even, odd]| signed(even, common[0]) + signed(odd, common[1])).collect();
            // Afterwards each mask has its common heaps less its rare ones.
            walsh_hadamard(&mut surplus);
            let masks = surplus.into_iter().enumerate().skip(1);
            masks
                .map(move |(mask, surplus)| (Rarity { mask: mask as u16, common }, (heaps as i64 - surplus) as u64 / 2))
        });
        divisions.min_by_key(|&(_, rare)| rare)
    }

    pub fn window(self, last_rare: usize, depth: usize) -> Window {
        Window { mask: self.mask, common: self.common.map(|parity| parity as u8), last_rare, depth }
    }

    #[inline(always)]
    pub fn is_rare(self, value: u32, heap: usize) -> bool {
        self.parity(value as u16) != self.common[heap % 2]
    }

    /// Whether a common value stays common `amount` heaps later.
    pub fn survives(self, amount: usize) -> bool {
        self.common[0] == self.common[amount % 2]
    }

    /// The value without the mask's lowest bit, which the others determine among the common values. Codes keep the
    /// order of those, and the code of an xor is the xor of the codes.
    #[inline(always)]
    pub fn code(self, value: u32) -> u16 {
        (value as u16 & self.low_bits()) | (value as u16 >> 1 & !self.low_bits())
    }

    /// Writes the codes of the heaps just before `end`. Rare heaps, and those before heap 1, are [`ABSENT`].
    #[inline(always)]
    pub fn encode<T: Cell>(self, cells: &[T], end: usize, codes: &mut [u16]) {
        let first = end.saturating_sub(codes.len()).max(1).min(end);
        let (before, codes) = codes.split_at_mut(codes.len() - (end - first));
        before.fill(ABSENT);
        let mut common = self.common[first % 2];
        for (code, &cell) in codes.iter_mut().zip(&cells[first..end]) {
            *code = self.code(cell.into()) | (self.parity(cell.into() as u16) ^ common & 1).wrapping_neg();
            common = common.wrapping_add(self.common[0] ^ self.common[1]);
        }
    }

    /// Writes the common values with the given codes, for the heaps from `first` on.
    #[inline(always)]
    pub fn decode<T: Cell>(self, codes: &[u16], first: usize, cells: &mut [T]) {
        let mut common = self.common[first % 2];
        for (cell, &code) in cells.iter_mut().zip(codes) {
            let spread = (code & self.low_bits()) | (code & !self.low_bits()) << 1;
            let missing = (self.parity(spread) ^ common & 1).wrapping_neg() & (self.low_bits() + 1);
            *cell = T::truncate((spread | missing).into());
            common = common.wrapping_add(self.common[0] ^ self.common[1]);
        }
    }

    /// The rare heaps in `heaps`.
    pub fn rare_heaps<T: Cell>(self, cells: &[T], heaps: Range<usize>) -> impl Iterator<Item = usize> {
        heaps.filter(move |&heap| self.is_rare(cells[heap].into(), heap))
    }

    #[inline(always)]
    fn parity(self, value: u16) -> u16 {
        (value & self.mask).count_ones() as u16 & 1
    }

    #[inline(always)]
    fn low_bits(self) -> u16 {
        (self.mask - 1) & !self.mask
    }
}

fn walsh_hadamard(terms: &mut [i64]) {
    for half in (0..terms.len().ilog2()).map(|level| 1 << level) {
        for block in terms.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}
