//! Several bitboards side by side, which the compiler turns into vector instructions.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::bits::Word;

/// All methods are inlined, so that they are compiled for the caller's instruction set.
#[derive(Clone, Copy)]
pub struct Lanes<B, const N: usize>(pub [B; N]);

impl<B: Word, const N: usize> Lanes<B, N> {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(B, B) -> B) -> Self {
        for at in 0..N {
            self.0[at] = operation(self.0[at], other.0[at]);
        }
        self
    }

    #[inline(always)]
    pub fn map(self, operation: impl Fn(B) -> B) -> Self {
        self.zip(self, |set, _| operation(set))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(B::EMPTY, B::bitor) == B::EMPTY
    }

    #[inline(always)]
    pub fn first(self) -> Self {
        self.map(B::first)
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        self.map(B::reversed)
    }

    /// Shifted until the first bit is a member.
    #[inline(always)]
    pub fn lowered(self) -> Self {
        self.map(|set| set >> (set.lowest() % B::BITS))
    }

    #[inline(always)]
    pub fn least(self, other: Self) -> Self {
        self.zip(other, B::min)
    }

    /// All bits in the lanes where that holds, and none in the others.
    #[inline(always)]
    pub fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { !B::EMPTY } else { B::EMPTY })
    }

    /// All bits in the lanes where that holds, and none in the others.
    #[inline(always)]
    pub fn outnumbers(self, other: Self) -> Self {
        self.zip(other, |a, b| if a.count() > b.count() { !B::EMPTY } else { B::EMPTY })
    }
}

macro_rules! operators {
    ($($operator:ident $(<$right:ty>)? $method:ident($set:ident $(, $other:ident: $type:ty)?) $body:expr;)*) => {$(
        impl<B: Word, const N: usize> $operator $(<$right>)? for Lanes<B, N> {
            type Output = Self;

            #[inline(always)]
            fn $method($set $(, $other: $type)?) -> Self {
                $body
            }
        }
    )*};
}

operators! {
    BitAnd bitand(self, other: Self) self.zip(other, B::bitand);
    BitOr bitor(self, other: Self) self.zip(other, B::bitor);
    BitXor bitxor(self, other: Self) self.zip(other, B::bitxor);
    Not not(self) self.map(B::not);
    Shl<u32> shl(self, bits: u32) self.map(|set| set << bits);
    Shr<u32> shr(self, bits: u32) self.map(|set| set >> bits);
}
