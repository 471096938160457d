//! The values of a block of heaps in binary, which compares all of them with a number in a few operations.

use std::ops::Range;

use sprague_core::table::Cell;

use crate::heap::simd::{LANES, SPAN, Simd};

const LOW_BITS: usize = 3;
const LOWS: usize = 1 << LOW_BITS;

/// Each vector has a bit for each heap. The heaps past the end count as having the value 0.
pub struct Binary<S: Simd> {
    pub largest: u32,
    bits: [S::Vector; u16::BITS as usize],
    /// The heaps with each remainder modulo [`LOWS`].
    lows: [S::Vector; LOWS],
    next: u32,
    /// The heaps whose value is below `next`, and those whose bits above the low ones are as in `next - 1`.
    below: S::Vector,
    high: S::Vector,
}

impl<S: Simd> Binary<S> {
    /// The values fit 16 bits.
    #[inline(always)]
    pub fn of<T: Cell>(simd: S, cells: &[T]) -> Self {
        let (mut values, none) = ([T::default(); 32 * LANES], simd.splat(0));
        values[..cells.len()].copy_from_slice(cells);
        let largest = values.iter().fold(T::default(), |most, &value| most.max(value)).into();
        let mut binary = Binary { largest, bits: [none; _], lows: [none; _], next: 0, below: none, high: none };
        for place in 0..binary.width() {
            let mut bytes = [0; 4 * LANES];
            for (word, group) in bytes.as_chunks_mut().0.iter_mut().zip(values.as_chunks::<SPAN>().0) {
                let mut masked = *group;
                masked.iter_mut().for_each(|value| *value = T::truncate((*value).into() & 1 << place));
                *word = simd.equal(&masked, T::truncate(1 << place)).to_le_bytes();
            }
            binary.bits[place] = simd.load_bytes(&bytes);
        }
        for low in 0..LOWS {
            binary.lows[low] = binary.matching(simd, low as u32, 0..LOW_BITS);
        }
        binary
    }

    /// The heaps whose value is at most 0, and on the next calls at most 1, 2, ... up to the largest.
    #[inline(always)]
    pub fn at_most_next(&mut self, simd: S) -> S::Vector {
        let low = self.next as usize % LOWS;
        if low == 0 {
            self.high = self.matching(simd, self.next, LOW_BITS..self.width());
        }
        self.below = simd.or(self.below, simd.and(self.high, self.lows[low]));
        self.next += 1;
        self.below
    }

    fn width(&self) -> usize {
        (u32::BITS - self.largest.leading_zeros()) as usize
    }

    #[inline(always)]
    fn matching(&self, simd: S, value: u32, places: Range<usize>) -> S::Vector {
        let mut heaps = simd.splat(u32::MAX);
        for place in places {
            heaps = simd.and(heaps, simd.xor(self.bits[place], simd.splat((value >> place & 1).wrapping_sub(1))));
        }
        heaps
    }
}
