//! A vector is four registers of WebAssembly's SIMD.

pub mod sets;

use std::arch::wasm32::*;
use std::mem::transmute;

use super::{Cell, LANES, SPAN, Sieve, Simd};

const POWERS_OF_TWO: v128 = u8x16(1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0);
const ZERO: v128 = u32x4(0, 0, 0, 0);

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

/// An array of the expression for each register. Unlike a closure, it is always inlined.
macro_rules! registers {
    ($at:ident => $register:expr) => {
        [
            registers!($at = 0, $register),
            registers!($at = 1, $register),
            registers!($at = 2, $register),
            registers!($at = 3, $register),
        ]
    };
    ($at:ident = $number:literal, $register:expr) => {{
        let $at: usize = $number;
        $register
    }};
}

/// One of the registers that `cells` fill.
#[inline(always)]
fn register<T: Cell, const N: usize>(cells: &[T; N], at: usize) -> v128 {
    assert!(16 * at + 16 <= size_of_val(cells));
    // SAFETY: those bytes lie in the array, and a load needs no alignment.
    unsafe { v128_load(cells.as_ptr().cast::<v128>().add(at)) }
}

#[inline(always)]
fn repeated<T: Cell>(cell: T) -> v128 {
    u32x4_splat(cell.into() * (u32::MAX / T::MAX))
}

#[inline(always)]
fn reversed<T: Cell>(cells: v128) -> v128 {
    match size_of::<T>() {
        1 => u8x16_shuffle::<15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0>(cells, cells),
        2 => u16x8_shuffle::<7, 6, 5, 4, 3, 2, 1, 0>(cells, cells),
        _ => u32x4_shuffle::<3, 2, 1, 0>(cells, cells),
    }
}

#[inline(always)]
fn same<T: Cell>(a: v128, b: v128) -> v128 {
    match size_of::<T>() {
        1 => u8x16_eq(a, b),
        2 => u16x8_eq(a, b),
        _ => u32x4_eq(a, b),
    }
}

/// The top bit of each byte.
#[inline(always)]
fn bits(bytes: [v128; 4]) -> u64 {
    let [a, b, c, d] = registers!(at => u64::from(u8x16_bitmask(bytes[at])) << (16 * at));
    a | b | c | d
}

/// Each byte of a lane looks up its own bit of the power. A place outside the table gives 0.
#[inline(always)]
fn powers_of_two(counts: v128) -> v128 {
    let counts = u32x4_min(counts, u32x4_splat(32));
    let spread = u8x16_shuffle::<0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12>(counts, counts);
    u8x16_swizzle(POWERS_OF_TWO, u8x16_sub(spread, u32x4_splat(u32::from_le_bytes([0, 8, 16, 24]))))
}

impl Simd for Simd128 {
    type Vector = [v128; 4];

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        // A browser swaps in a function's optimised code only between calls, so a hot loop needs a function of its own.
        #[inline(never)]
        fn apart<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        apart(work)
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> Self::Vector {
        [u32x4_splat(lane); 4]
    }

    #[inline(always)]
    fn load<T: Cell>(self, cells: &[T; LANES]) -> Self::Vector {
        registers!(at => {
            let four = cells[4 * at..].as_ptr();
            // SAFETY: each arm loads exactly the four cells.
            unsafe {
                match size_of::<T>() {
                    1 => u32x4_extend_low_u16x8(u16x8_extend_low_u8x16(v128_load32_zero(four.cast()))),
                    2 => u32x4_load_extend_u16x4(four.cast()),
                    _ => v128_load(four.cast()),
                }
            }
        })
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 4 * LANES]) -> Self::Vector {
        registers!(at => register(bytes, at))
    }

    #[inline(always)]
    fn bytes(self, vector: Self::Vector) -> [u8; 4 * LANES] {
        // SAFETY: a vector is 64 bytes.
        unsafe { transmute(vector) }
    }

    #[inline(always)]
    fn lanes(self, vector: Self::Vector) -> [u32; LANES] {
        // SAFETY: any 64 bytes are 16 integers.
        unsafe { transmute(vector) }
    }

    #[inline(always)]
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        registers!(at => v128_or(a[at], b[at]))
    }

    #[inline(always)]
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        registers!(at => v128_and(a[at], b[at]))
    }

    #[inline(always)]
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        registers!(at => v128_xor(a[at], b[at]))
    }

    #[inline(always)]
    fn subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        registers!(at => u32x4_sub(a[at], b[at]))
    }

    /// WebAssembly has no shift by a count per lane.
    #[inline(always)]
    fn shift_left(self, vector: Self::Vector, counts: Self::Vector) -> Self::Vector {
        registers!(at => u32x4_mul(vector[at], powers_of_two(counts[at])))
    }

    /// The kernels shift all lanes alike, which the compiler sees, so it leaves only the first branch.
    #[inline(always)]
    fn shift_right(self, vector: Self::Vector, counts: Self::Vector) -> Self::Vector {
        registers!(at => {
            // SAFETY: any 16 bytes are four integers.
            let [lanes, counts]: [[u32; 4]; 2] = unsafe { transmute([vector[at], counts[at]]) };
            if counts[0] == counts[1] && counts[0] == counts[2] && counts[0] == counts[3] {
                if counts[0] < 32 { u32x4_shr(vector[at], counts[0]) } else { ZERO }
            } else {
                let [a, b, c, d] = registers!(lane => lanes[lane].unbounded_shr(counts[lane]));
                u32x4(a, b, c, d)
            }
        })
    }

    #[inline(always)]
    fn first_lane(self, vector: Self::Vector) -> u32 {
        u32x4_extract_lane::<0>(vector[0])
    }

    #[inline(always)]
    fn drop_first_lane(self, vector: Self::Vector) -> Self::Vector {
        let after = [vector[1], vector[2], vector[3], ZERO];
        registers!(at => u32x4_shuffle::<1, 2, 3, 4>(vector[at], after[at]))
    }

    #[inline(always)]
    fn push_first_lane(self, vector: Self::Vector, first: u32) -> Self::Vector {
        let before = [u32x4_splat(first), vector[0], vector[1], vector[2]];
        registers!(at => u32x4_shuffle::<3, 4, 5, 6>(before[at], vector[at]))
    }

    #[inline(always)]
    fn all_ones(self, [a, b, c, d]: Self::Vector) -> bool {
        !v128_any_true(v128_not(v128_and(v128_and(a, b), v128_and(c, d))))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: Self::Vector) -> Self::Vector {
        registers!(at => u8x16_swizzle(register(table, 0), v128_and(bytes[at], u32x4_splat(0x0f0f_0f0f))))
    }

    #[inline(always)]
    fn equal<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        let value = repeated(value);
        bits(registers!(at => {
            let width = size_of::<T>();
            let [a, b, c, d] = registers!(part => same::<T>(register(cells, at * width + part % width), value));
            match width {
                1 => a,
                2 => i8x16_narrow_i16x8(a, b),
                _ => i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)),
            }
        }))
    }

    #[inline(always)]
    fn any_mirrored_xor<T: Cell>(self, front: &[T; SPAN], back: &[T; SPAN], xor: T) -> bool {
        let (parts, xor, mut any) = (4 * size_of::<T>(), repeated(xor), ZERO);
        for part in 0..parts {
            let mirror = reversed::<T>(register(back, parts - 1 - part));
            any = v128_or(any, same::<T>(v128_xor(register(front, part), xor), mirror));
        }
        v128_any_true(any)
    }

    const SIFTS: bool = true;

    #[inline(always)]
    fn members(self, values: &[u16; SPAN], set: &Sieve) -> u64 {
        !bits(registers!(at => {
            let (a, b, low_bits) = (register(values, 2 * at), register(values, 2 * at + 1), u16x8_splat(127));
            let places = u8x16_narrow_i16x8(v128_and(a, low_bits), v128_and(b, low_bits));
            let powers = u8x16_swizzle(POWERS_OF_TWO, u8x16_narrow_i16x8(u16x8_shr(a, 7), u16x8_shr(b, 7)));
            // A swizzle looks up 16 bytes, and gives 0 for any other place.
            let (mut row, mut bytes) = (ZERO, ZERO);
            for step in 0..8 {
                row = v128_xor(row, register(&set.steps, step));
                bytes = v128_or(bytes, u8x16_swizzle(row, u8x16_sub(places, u8x16_splat(16 * step as u8))));
            }
            u8x16_eq(v128_and(bytes, powers), ZERO)
        }))
    }
}
