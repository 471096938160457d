//! Eight bitboards of one word in two AVX2 registers.
//!
//! SAFETY, for the whole file: a [`Registers`] is made only from the proof that the processor has AVX2, or from another.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::Lanes;
use crate::board::bits::{Bits, Word};
use crate::heap::simd::Avx2;

#[derive(Clone, Copy)]
pub struct Registers([__m256i; 2]);

impl Registers {
    #[inline(always)]
    pub fn new<B: Word>(_: Avx2, sets: [B; 8]) -> Self {
        Self::loaded(sets)
    }

    #[inline(always)]
    fn loaded<B: Word>(sets: [B; 8]) -> Self {
        debug_assert_eq!(B::WORDS, 1);
        let mut words = [0; 8];
        for at in 0..8 {
            words[at] = sets[at].resized();
        }
        Registers(unsafe { transmute::<[u64; 8], [__m256i; 2]>(words) })
    }

    #[inline(always)]
    fn all(self, word: u64) -> Self {
        Self::loaded::<u64>([word; 8])
    }

    /// Each half of each byte, looked up in a table of sixteen bytes: the low halves and the high ones.
    #[inline(always)]
    fn by_nibbles(self, table: [u64; 2]) -> (Self, Self) {
        let ([low, high], nibbles) = (table, self.all(0x0f0f_0f0f_0f0f_0f0f));
        let table = Self::loaded::<u64>([low, high, low, high, low, high, low, high]);
        (each!(_mm256_shuffle_epi8(table, self & nibbles)), each!(_mm256_shuffle_epi8(table, self >> 4 & nibbles)))
    }

    #[inline(always)]
    fn counts(self) -> Self {
        let (low, high) = self.by_nibbles([0x0302_0201_0201_0100, 0x0403_0302_0302_0201]);
        each!(_mm256_sad_epu8(each!(_mm256_add_epi8(low, high)), self.all(0)))
    }

    /// The bits below the lowest member.
    #[inline(always)]
    fn below(self) -> Self {
        each!(_mm256_add_epi64(self, self.all(u64::MAX))) & !self
    }
}

/// Applies an intrinsic to both registers.
macro_rules! each {
    ($intrinsic:ident($left:expr, $right:expr)) => {{
        let (Registers(left), Registers(right)) = ($left, $right);
        Registers(unsafe { [$intrinsic(left[0], right[0]), $intrinsic(left[1], right[1])] })
    }};
}
use each;

macro_rules! operators {
    ($($operator:ident $(<$right:ty>)? $method:ident($set:ident $(, $other:ident: $type:ty)?) $body:expr;)*) => {$(
        impl $operator $(<$right>)? for Registers {
            type Output = Self;

            #[inline(always)]
            fn $method($set $(, $other: $type)?) -> Self {
                $body
            }
        }
    )*};
}

operators! {
    BitAnd bitand(self, other: Self) each!(_mm256_and_si256(self, other));
    BitOr bitor(self, other: Self) each!(_mm256_or_si256(self, other));
    BitXor bitxor(self, other: Self) each!(_mm256_xor_si256(self, other));
    Not not(self) self ^ self.all(u64::MAX);
    Shl<u32> shl(self, bits: u32) each!(_mm256_sllv_epi64(self, self.all(bits.into())));
    Shr<u32> shr(self, bits: u32) each!(_mm256_srlv_epi64(self, self.all(bits.into())));
}

impl<B: Word> Lanes<B, 8> for Registers {
    #[inline(always)]
    fn holding(self, sets: [B; 8]) -> Self {
        Self::loaded(sets)
    }

    #[inline(always)]
    fn sets(self) -> [B; 8] {
        let (words, mut sets) = (unsafe { transmute::<[__m256i; 2], [u64; 8]>(self.0) }, [B::EMPTY; 8]);
        for at in 0..8 {
            sets[at] = words[at].resized();
        }
        sets
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        unsafe {
            let either = _mm256_or_si256(self.0[0], self.0[1]);
            _mm256_testz_si256(either, either) == 1
        }
    }

    #[inline(always)]
    fn first(self) -> Self {
        self & each!(_mm256_sub_epi64(self.all(0), self))
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        let (low, high) = self.by_nibbles([0x0e06_0a02_0c04_0800, 0x0f07_0b03_0d05_0901]);
        let (even, odd) = (0x0001_0203_0405_0607, 0x0809_0a0b_0c0d_0e0f);
        each!(_mm256_shuffle_epi8(low << 4 | high, Self::loaded::<u64>([even, odd, even, odd, even, odd, even, odd])))
    }

    #[inline(always)]
    fn lowered(self) -> Self {
        each!(_mm256_srlv_epi64(self, self.below().counts()))
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        let sign = self.all(1 << 63);
        self ^ (self ^ other) & each!(_mm256_cmpgt_epi64(self ^ sign, other ^ sign))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        each!(_mm256_cmpeq_epi64(self, other))
    }

    #[inline(always)]
    fn outnumbers(self, other: Self) -> Self {
        each!(_mm256_cmpgt_epi64(self.counts(), other.counts()))
    }
}
