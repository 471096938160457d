//! Tests a stretch of splits for eight values at once, by looking up each digit of their xors.
//!
//! A value has four digits, of 4, 3, 4 and 3 bits. They are stored two to a byte, in two rows.

use std::hint::black_box;
use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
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

/// A table, laid out so that a split needs no unpacking and no reversal.
#[derive(Default)]
pub struct Digits {
    /// The groups of heaps from heap 1 on, each in descending order.
    smaller: Vec<Group>,
    larger: [Vec<u8>; 2],
}

impl Digits {
    /// Catches up with `cells`, of which the first `groups` may be smaller parts.
    pub fn spell<T: Cell>(&mut self, cells: &[T], groups: usize, budget: &Budget) -> Result<(), Stop> {
        for (row, bytes) in self.larger.iter_mut().enumerate() {
            let new = &cells[bytes.len()..];
            budget.reserve(bytes, new.len())?;
            bytes.extend(new.iter().map(|&cell| (cell.into() >> (7 * row)) as u8 % 128));
        }
        for group in self.smaller.len()..groups {
            budget.reserve(&mut self.smaller, 1)?;
            let reversed = |bytes: &Vec<u8>| std::array::from_fn(|at| bytes[(group + 1) * SPAN - at]);
            self.smaller.push(Group(self.larger.each_ref().map(reversed)));
        }
        Ok(())
    }

    /// Splits the parts in `groups` off `total`, and returns the bits of the values that occur as xors. All of these are
    /// below `bound`.
    #[inline(always)]
    pub fn find<S: Simd>(&self, simd: S, groups: Range<usize>, total: usize, filter: &Filter, bound: usize) -> u8 {
        let found = match bound {
            0..=128 => self.find_by::<S, 2>(simd, groups, total, filter),
            129..=2048 => self.find_by::<S, 3>(simd, groups, total, filter),
            _ => self.find_by::<S, 4>(simd, groups, total, filter),
        };
        let lane = simd.lanes(found).into_iter().fold(0, |all, lane| all | lane);
        let pair = lane | lane >> 16;
        (pair | pair >> 8) as u8
    }

    #[inline(always)]
    fn find_by<S: Simd, const PLACES: usize>(
        &self,
        simd: S,
        groups: Range<usize>,
        total: usize,
        filter: &Filter,
    ) -> S::Vector {
        let (offset, groups) = (total - groups.end * SPAN, &self.smaller[groups]);
        let count = groups.len();
        let lows = &self.larger[0][offset..].as_chunks::<SPAN>().0[..count];
        let highs = &self.larger[1][offset..].as_chunks::<SPAN>().0[..count];
        // On x86 the compiler would load known constants anew for each group. Other back ends shift faster by them.
        const CONSTANTS: [u32; 2] = [4, 0x0707_0707];
        let [nibble, digit] = if cfg!(target_arch = "x86_64") && S::SIFTS { black_box(CONSTANTS) } else { CONSTANTS };
        let (filter, nibble, digit, mut found) = (*filter, simd.splat(nibble), simd.splat(digit), simd.splat(0));
        for number in 0..count {
            // SAFETY: `count` is the length. A check here would keep the tables from staying in registers.
            let Group(smaller) = unsafe { groups.get_unchecked(count - 1 - number) };
            let larger = [&lows[number], &highs[number]];
            let mut values = simd.splat(u32::MAX);
            for (place, table) in filter[..PLACES].iter().enumerate() {
                let mut xors = simd.xor(simd.load_bytes(&smaller[place / 2]), simd.load_bytes(larger[place / 2]));
                if place % 2 == 1 {
                    xors = simd.and(simd.shift_right(xors, nibble), digit);
                }
                values = simd.and(values, simd.look_up(table, xors));
            }
            found = simd.or(found, values);
        }
        found
    }
}
