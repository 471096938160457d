//! Several bitboards side by side, so that one vector instruction works on all of them.

#[cfg(target_arch = "x86_64")]
pub mod avx2;

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::bits::Word;

/// A mask has all bits or none in each lane. New lanes are made from old ones, which show that the processor has them.
pub trait Lanes<B, const N: usize>:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn holding(self, sets: [B; N]) -> Self;
    fn sets(self) -> [B; N];
    fn is_empty(self) -> bool;
    fn first(self) -> Self;
    fn reversed(self) -> Self;
    /// Shifted until the first bit is a member.
    fn lowered(self) -> Self;
    fn least(self, other: Self) -> Self;
    /// A mask.
    fn equals(self, other: Self) -> Self;
    /// A mask.
    fn outnumbers(self, other: Self) -> Self;
}

/// Lanes for any processor.
#[derive(Clone, Copy)]
pub struct Plain<B, const N: usize>(pub [B; N]);

impl<B: Word, const N: usize> Plain<B, N> {
    /// Always inlined, so that it is compiled for the caller's instruction set.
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
}

macro_rules! operators {
    ($($operator:ident $(<$right:ty>)? $method:ident($set:ident $(, $other:ident: $type:ty)?) $body:expr;)*) => {$(
        impl<B: Word, const N: usize> $operator $(<$right>)? for Plain<B, N> {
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

impl<B: Word, const N: usize> Lanes<B, N> for Plain<B, N> {
    #[inline(always)]
    fn holding(self, sets: [B; N]) -> Self {
        Plain(sets)
    }

    #[inline(always)]
    fn sets(self) -> [B; N] {
        self.0
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.into_iter().fold(B::EMPTY, B::bitor) == B::EMPTY
    }

    #[inline(always)]
    fn first(self) -> Self {
        self.map(B::first)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        self.map(B::reversed)
    }

    #[inline(always)]
    fn lowered(self) -> Self {
        self.map(|set| set >> (set.lowest() % B::BITS))
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.zip(other, B::min)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { !B::EMPTY } else { B::EMPTY })
    }

    #[inline(always)]
    fn outnumbers(self, other: Self) -> Self {
        self.zip(other, |a, b| if a.count() > b.count() { !B::EMPTY } else { B::EMPTY })
    }
}
