//! Tests a stretch of splits for eight values at once, where it is quick by looking up each digit of their xors.
//!
//! A value has four digits, which are stored two to a byte, in two rows. A lookup reads the low four bits of a byte,
//! whose top bit must be clear. So the upper digit of a byte has three bits, and the lower one four or three.

use std::array::from_fn;
use std::hint::black_box;
use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::Cell;

use crate::heap::simd::{SPAN, Simd, array_at};

/// The values that the digits tell apart.
pub const MOST_VALUE_BOUND: usize = 1 << 14;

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
            let reversed = |bytes: &Vec<u8>| from_fn(|at| bytes[(group + 1) * SPAN - at]);
            self.smaller.push(Group(self.larger.each_ref().map(reversed)));
        }
        Ok(())
    }

    /// Splits the parts in `groups` off `total`, and returns the bits of the values that occur as xors. Each further
    /// filter is for a total one span larger and the groups one later: they share the larger parts, whose loads are
    /// unaligned and so the slowest.
    #[inline(always)]
    pub fn find<S: Simd, const N: usize>(
        &self,
        simd: S,
        groups: Range<usize>,
        total: usize,
        filters: [Filter; N],
    ) -> [u8; N] {
        if !S::SIFTS {
            return from_fn(|at| self.compare(groups.start + at..groups.end + at, total + at * SPAN, &filters[at]));
        }
        let found = match self.spelling {
            Spelling { is_spaced: true, .. } => self.find_by::<S, N, 3, true>(simd, groups, total, filters),
            Spelling { places: 2, .. } => self.find_by::<S, N, 2, false>(simd, groups, total, filters),
            Spelling { places: 3, .. } => self.find_by::<S, N, 3, false>(simd, groups, total, filters),
            _ => self.find_by::<S, N, 4, false>(simd, groups, total, filters),
        };
        let mut bits = [0; N];
        for at in 0..N {
            bits[at] = simd.or_of_bytes(found[at]);
        }
        bits
    }

    #[inline(always)]
    fn find_by<S: Simd, const N: usize, const PLACES: usize, const IS_SPACED: bool>(
        &self,
        simd: S,
        groups: Range<usize>,
        total: usize,
        filters: [Filter; N],
    ) -> [S::Vector; N] {
        let heaps = total - groups.end * SPAN..total - groups.start * SPAN;
        let (lows, highs) = (self.larger[0][heaps.clone()].as_ptr_range(), self.larger[1][heaps].as_ptr_range());
        // On x86 the compiler would load known constants anew for each group. Other back ends shift faster by them.
        const CONSTANTS: [u32; 2] = [4, 0x0707_0707];
        let [nibble, digit] = if cfg!(target_arch = "x86_64") { black_box(CONSTANTS) } else { CONSTANTS };
        let (nibble, digit, mut found) = (simd.splat(nibble), simd.splat(digit), [simd.splat(0); N]);
        let mut larger: [*const [u8; SPAN]; 2] = [lows.end.cast(), highs.end.cast()];
        for smaller in self.smaller[groups.start..groups.end + N - 1].windows(N) {
            larger = [larger[0].wrapping_sub(1), larger[1].wrapping_sub(1)];
            for at in 0..N {
                let mut values = simd.splat(u32::MAX);
                for (place, table) in filters[at][..PLACES].iter().enumerate() {
                    // SAFETY: each row has a span for every group. Checks would add a quarter to the instructions.
                    let larger = unsafe { &*larger[place / 2] };
                    let mut xors = simd.xor(simd.load_bytes(&smaller[at].0[place / 2]), simd.load_bytes(larger));
                    if place % 2 == 1 {
                        xors = simd.shift_right(xors, nibble);
                        xors = if IS_SPACED { xors } else { simd.and(xors, digit) };
                    }
                    values = simd.and(values, simd.look_up(table, xors));
                }
                found[at] = simd.pool_bytes(found[at], values);
            }
        }
        found
    }

    /// [`Digits::find`] for one filter and without lookups. The compiler vectorises the comparisons with each value.
    fn compare(&self, groups: Range<usize>, total: usize, filter: &Filter) -> u8 {
        const RUN: usize = 16;
        let digit = |place: usize, slot: usize| {
            (0..16).fold(0, |digit, at| digit | if filter[place][usize::from(at)] & 1 << slot == 0 { 0u8 } else { at })
        };
        let values: [_; 8] =
            from_fn(|slot| [0, 2].map(|place| [digit(place, slot) | digit(place + 1, slot) << 4; RUN]));
        let mut least_differences = [[u8::MAX; RUN]; 8];
        for (group, Group(smaller)) in groups.clone().zip(&self.smaller[groups]) {
            let larger = self.larger.each_ref().map(|row| array_at::<_, SPAN>(row, total - (group + 1) * SPAN));
            for run in (0..SPAN).step_by(RUN) {
                let [low, high]: [[u8; RUN]; 2] =
                    from_fn(|row| from_fn(|at| smaller[row][run + at] ^ larger[row][run + at]));
                for (least, [own_low, own_high]) in least_differences.iter_mut().zip(&values) {
                    *least = from_fn(|at| least[at].min(low[at] ^ own_low[at] | high[at] ^ own_high[at]));
                }
            }
        }
        let is_found = |slot: usize| least_differences[slot].into_iter().fold(u8::MAX, u8::min) == 0;
        let filled = filter[0].iter().fold(0, |all, slots| all | slots);
        (0..8).fold(0, |found, slot| found | u8::from(is_found(slot)) << slot) & filled
    }
}
