//! Tests a stretch of splits for eight values at once, by looking up each digit of their xors.
//!
//! A value has four digits, of 4, 3, 4 and 3 bits. They are stored two to a byte, in two rows.

use sprague_core::table::Cell;

use crate::heap::simd::{SPAN, Simd};

/// The values that the digits tell apart.
pub const MOST_VALUE_BOUND: usize = 1 << 14;

/// For each place and digit, a bit for each of eight values that has it.
pub type Filter = [[u8; 16]; 4];

#[inline(always)]
pub fn digits(value: usize) -> [usize; 4] {
    [value % 16, value / 16 % 8, value / 128 % 16, value / 2048 % 8]
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Group([[u8; SPAN]; 2]);

/// The parts of a stretch of splits, laid out so that a split needs no unpacking and no reversal.
#[derive(Default)]
pub struct Stretch {
    /// In descending order of size.
    smaller: Vec<Group>,
    larger: [Vec<u8>; 2],
}

impl Stretch {
    /// `smaller` is whole groups.
    #[inline(always)]
    pub fn spell<T: Cell>(&mut self, smaller: &[T], larger: &[T]) {
        let byte = |cell: T, row: usize| (cell.into() >> (7 * row)) as u8 % 128;
        self.smaller.resize(smaller.len() / SPAN, Group([[0; SPAN]; 2]));
        for (group, &cells) in self.smaller.iter_mut().zip(smaller.as_chunks::<SPAN>().0.iter().rev()) {
            for at in 0..SPAN {
                (group.0[0][at], group.0[1][at]) = (byte(cells[SPAN - 1 - at], 0), byte(cells[SPAN - 1 - at], 1));
            }
        }
        for (row, bytes) in self.larger.iter_mut().enumerate() {
            bytes.resize(larger.len(), 0);
            for (stored, &cell) in bytes.iter_mut().zip(larger) {
                *stored = byte(cell, row);
            }
        }
    }

    /// Pairs the smaller parts with the larger ones from `offset` on, and returns the bits of the values that occur
    /// as xors. All of these are below `bound`.
    #[inline(always)]
    pub fn find<S: Simd>(&self, simd: S, offset: usize, filter: &Filter, bound: usize) -> u8 {
        let found = match bound {
            0..=128 => self.find_by::<S, 2>(simd, offset, filter),
            129..=2048 => self.find_by::<S, 3>(simd, offset, filter),
            _ => self.find_by::<S, 4>(simd, offset, filter),
        };
        let lane = simd.lanes(found).into_iter().fold(0, |all, lane| all | lane);
        lane.to_le_bytes().into_iter().fold(0, |all, byte| all | byte)
    }

    #[inline(always)]
    fn find_by<S: Simd, const PLACES: usize>(&self, simd: S, offset: usize, filter: &Filter) -> S::Vector {
        let count = self.smaller.len();
        let lows = &self.larger[0][offset..].as_chunks::<SPAN>().0[..count];
        let highs = &self.larger[1][offset..].as_chunks::<SPAN>().0[..count];
        let mut found = simd.splat(0);
        for number in 0..count {
            let (smaller, larger) = (&self.smaller[number].0, [&lows[number], &highs[number]]);
            let mut values = simd.splat(u32::MAX);
            for (place, table) in filter[..PLACES].iter().enumerate() {
                let mut xors = simd.xor(simd.load_bytes(&smaller[place / 2]), simd.load_bytes(larger[place / 2]));
                if place % 2 == 1 {
                    xors = simd.and(simd.shift_right(xors, simd.splat(4)), simd.splat(0x0707_0707));
                }
                values = simd.and(values, simd.look_up(table, xors));
            }
            found = simd.or(found, values);
        }
        found
    }
}
