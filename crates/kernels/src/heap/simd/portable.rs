//! The back end for every processor: plain loops, which the compiler vectorises where it can.

use std::array::from_fn;

use super::{Cell, LANES, SPAN, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Simd for Portable {
    type Vector = [u32; LANES];

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> Self::Vector {
        [lane; LANES]
    }

    #[inline(always)]
    fn load<T: Cell>(self, cells: &[T; LANES]) -> Self::Vector {
        from_fn(|lane| cells[lane].into())
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 4 * LANES]) -> Self::Vector {
        from_fn(|lane| u32::from_le_bytes(bytes.as_chunks().0[lane]))
    }

    #[inline(always)]
    fn bytes(self, vector: Self::Vector) -> [u8; 4 * LANES] {
        from_fn(|byte| vector[byte / 4].to_le_bytes()[byte % 4])
    }

    #[inline(always)]
    fn lanes(self, vector: Self::Vector) -> [u32; LANES] {
        vector
    }

    #[inline(always)]
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane] | b[lane])
    }

    #[inline(always)]
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane] & b[lane])
    }

    #[inline(always)]
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane] ^ b[lane])
    }

    #[inline(always)]
    fn subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    #[inline(always)]
    fn shift_left(self, vector: Self::Vector, counts: Self::Vector) -> Self::Vector {
        from_fn(|lane| vector[lane].unbounded_shl(counts[lane]))
    }

    #[inline(always)]
    fn shift_right(self, vector: Self::Vector, counts: Self::Vector) -> Self::Vector {
        from_fn(|lane| vector[lane].unbounded_shr(counts[lane]))
    }

    #[inline(always)]
    fn first_lane(self, vector: Self::Vector) -> u32 {
        vector[0]
    }

    #[inline(always)]
    fn drop_first_lane(self, vector: Self::Vector) -> Self::Vector {
        from_fn(|lane| vector.get(lane + 1).copied().unwrap_or(0))
    }

    #[inline(always)]
    fn push_first_lane(self, vector: Self::Vector, first: u32) -> Self::Vector {
        from_fn(|lane| if lane == 0 { first } else { vector[lane - 1] })
    }

    #[inline(always)]
    fn all_ones(self, vector: Self::Vector) -> bool {
        vector == [u32::MAX; LANES]
    }

    #[inline(always)]
    fn equal<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        pack(from_fn(|at| u8::from(cells[at] == value)))
    }

    #[inline(always)]
    fn any_mirrored_xor<T: Cell>(self, front: &[T; SPAN], back: &[T; SPAN], xor: T) -> bool {
        front.iter().zip(back.iter().rev()).fold(false, |any, (&a, &b)| any | (a ^ b == xor))
    }
}

/// Turns bytes that are 0 or 1 into bits. The product moves eight of them into its top byte.
#[inline(always)]
fn pack(flags: [u8; SPAN]) -> u64 {
    let bytes = flags.as_chunks().0;
    u64::from_le_bytes(from_fn(|at| (u64::from_le_bytes(bytes[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8))
}
