//! The AVX-512 and AVX2 back ends.
//!
//! Each `unsafe` block rests on the same two facts. `self` comes only from `detect`, so the processor has the
//! instructions. Every load lies inside the array that it is given, whose cells are integers of 1, 2 or 4 bytes.

use std::arch::x86_64::__m128i;
use std::mem::transmute;

use super::Cell;

/// A lane filled with copies of `cell`.
#[inline(always)]
fn repeated<T: Cell>(cell: T) -> u32 {
    cell.into() * (u32::MAX / T::MAX)
}

/// The byte shuffle that reverses the cells in 16 bytes.
#[inline(always)]
fn reversal<T: Cell>() -> __m128i {
    // SAFETY: any 16 bytes are a vector.
    unsafe { transmute::<[u8; 16], __m128i>(std::array::from_fn(|byte| (byte ^ (16 - size_of::<T>())) as u8)) }
}

/// Defines an operation on two vectors by its intrinsic, for a vector in one register or in two.
macro_rules! lanewise {
    ($name:ident, $intrinsic:ident) => {
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` proves the instruction set.
            unsafe { $intrinsic(a, b) }
        }
    };
    ($name:ident, halves: $intrinsic:ident) => {
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` proves the instruction set.
            unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] }
        }
    };
}

/// Defines a shift by a count per lane. The intrinsics for these compile to a needless comparison and blend as well.
macro_rules! variable_shift {
    ($name:ident, $instruction:literal, $vector:ty, $class:ident, $feature:literal) => {
        #[inline]
        #[target_feature(enable = $feature)]
        fn $name(vector: $vector, counts: $vector) -> $vector {
            let shifted;
            // SAFETY: the instruction belongs to the enabled feature and touches only these registers.
            unsafe {
                std::arch::asm!(
                    concat!($instruction, " {}, {}, {}"),
                    lateout($class) shifted,
                    in($class) vector,
                    in($class) counts,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            shifted
        }
    };
}

// These come after the macros that they use.
mod avx2;
mod avx512;

pub use avx2::Avx2;
pub use avx512::Avx512;
