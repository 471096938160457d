//! Tests a stretch of splits for eight values at once, by looking up each digit of their xors.
//!
//! A value has four digits, which are stored two to a byte, in two rows. A lookup reads the low four bits of a byte,
//! whose top bit must be clear. So the upper digit of a byte has three bits, and the lower one four or three.

use std::hint::black_box;
use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::Cell;

use crate::heap::simd::{SPAN, Simd};

/// The values that the digits tell apart.
pub const MOST_VALUE_BOUND: usize = 1 << 14;

/// The groups of a stretch are a multiple of this.
pub const STRIDE: usize = 2;

/// For each place and digit, a bit for each of eight values that has it.
pub type Filter = [[u8; 16]; 4];

/// How the values below some bound are written.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Spelling {
    places: usize,
    /// Whether the first digit has three bits. The clear bit after it saves masking the second, once that is shifted.
    is_spaced: bool,
}

impl Spelling {
    fn of(bound: usize) -> Self {
        let places = 2 + usize::from(bound > 1 << 7) + usize::from(bound > 1 << 11);
        Spelling { places, is_spaced: places == 3 && bound <= 1 << 10 }
    }

    #[inline(always)]
    pub fn digits(self, value: usize) -> [usize; 4] {
        let first = 4 - usize::from(self.is_spaced);
        let rest = value >> first;
        [value - (rest << first), rest % 8, rest / 8 % 16, rest / 128 % 8]
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Group([[u8; SPAN]; 2]);

/// A table, laid out so that a split needs no unpacking and no reversal.
#[derive(Default)]
pub struct Digits {
    pub spelling: Spelling,
    /// The groups of heaps from heap 1 on, each in descending order.
    smaller: Vec<Group>,
    larger: [Vec<u8>; 2],
}

impl Digits {
    /// Catches up with `cells`, which are below `bound`, and of which the first `groups` may be smaller parts.
    pub fn spell<T: Cell>(
        &mut self,
        (cells, bound): (&[T], usize),
        groups: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let spelling = Spelling::of(bound);
        if spelling != self.spelling {
            *self = Digits { spelling, ..Digits::default() };
        }
        for (row, bytes) in self.larger.iter_mut().enumerate() {
            let new = &cells[bytes.len()..];
            budget.reserve(bytes, new.len())?;
            let digits = new.iter().map(|cell| spelling.digits(cell.index()));
            bytes.extend(digits.map(|digits| (digits[2 * row] | digits[2 * row + 1] << 4) as u8));
        }
        for group in self.smaller.len()..groups {
            budget.reserve(&mut self.smaller, 1)?;
            let reversed = |bytes: &Vec<u8>| std::array::from_fn(|at| bytes[(group + 1) * SPAN - at]);
            self.smaller.push(Group(self.larger.each_ref().map(reversed)));
        }
        Ok(())
    }

    /// Splits the parts in `groups` off `total`, and returns the bits of the values that occur as xors.
    #[inline(always)]
    pub fn find<S: Simd>(&self, simd: S, groups: Range<usize>, total: usize, filter: &Filter) -> u8 {
        let found = match self.spelling {
            Spelling { is_spaced: true, .. } => self.find_by::<S, 3, true>(simd, groups, total, filter),
            Spelling { places: 2, .. } => self.find_by::<S, 2, false>(simd, groups, total, filter),
            Spelling { places: 3, .. } => self.find_by::<S, 3, false>(simd, groups, total, filter),
            _ => self.find_by::<S, 4, false>(simd, groups, total, filter),
        };
        let lane = simd.lanes(found).into_iter().fold(0, |all, lane| all | lane);
        let pair = lane | lane >> 16;
        (pair | pair >> 8) as u8
    }

    #[inline(always)]
    fn find_by<S: Simd, const PLACES: usize, const IS_SPACED: bool>(
        &self,
        simd: S,
        groups: Range<usize>,
        total: usize,
        filter: &Filter,
    ) -> S::Vector {
        assert!(groups.len().is_multiple_of(STRIDE));
        let (heaps, groups) = (total - groups.end * SPAN..total - groups.start * SPAN, &self.smaller[groups]);
        let (lows, highs) = (self.larger[0][heaps.clone()].as_ptr(), self.larger[1][heaps].as_ptr());
        // On x86 the compiler would load known constants anew for each group. Other back ends shift faster by them.
        const CONSTANTS: [u32; 2] = [4, 0x0707_0707];
        let [nibble, digit] = if cfg!(target_arch = "x86_64") && S::SIFTS { black_box(CONSTANTS) } else { CONSTANTS };
        let (filter, nibble, digit, mut found) = (*filter, simd.splat(nibble), simd.splat(digit), simd.splat(0));
        let mut larger: [*const [u8; SPAN]; 2] = [lows.cast(), highs.cast()];
        // Several groups in a turn of the loop share the cost of moving on.
        for groups in groups.as_chunks::<STRIDE>().0.iter().rev() {
            for (at, Group(smaller)) in groups.iter().rev().enumerate() {
                let mut values = simd.splat(u32::MAX);
                for (place, table) in filter[..PLACES].iter().enumerate() {
                    // SAFETY: each row has a span for every group. Checks would add a quarter to the instructions.
                    let larger = unsafe { &*larger[place / 2].add(at) };
                    let mut xors = simd.xor(simd.load_bytes(&smaller[place / 2]), simd.load_bytes(larger));
                    if place % 2 == 1 {
                        xors = simd.shift_right(xors, nibble);
                        xors = if IS_SPACED { xors } else { simd.and(xors, digit) };
                    }
                    values = simd.and(values, simd.look_up(table, xors));
                }
                found = simd.or(found, values);
            }
            larger = [larger[0].wrapping_add(STRIDE), larger[1].wrapping_add(STRIDE)];
        }
        found
    }
}
