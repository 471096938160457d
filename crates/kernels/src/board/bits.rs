//! Sets of cells or vertices in one or two machine words.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

pub trait Bits:
    Copy
    + Ord
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WORDS: usize;
    const BITS: u32 = 64 * Self::WORDS as u32;
    const EMPTY: Self;
    const FIRST: Self;

    /// Ignores the second word if there is room for only one.
    fn from_words(words: [u64; 2]) -> Self;
    fn words(self) -> [u64; 2];
    fn count(self) -> u32;
    fn lowest(self) -> u32;
    /// The number of bits up to the highest member.
    fn width(self) -> u32;
    fn without_lowest(self) -> Self;
    fn reversed(self) -> Self;

    #[inline(always)]
    fn hash(self) -> u64 {
        let [low, high] = self.words();
        let mixed = (low ^ high.wrapping_mul(0xd6e8_feb8_6659_fd93)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) ^ mixed >> 40
    }

    #[inline(always)]
    fn first(self) -> Self {
        self ^ self.without_lowest()
    }

    #[inline(always)]
    fn has(self, member: u32) -> bool {
        self >> member & Self::FIRST != Self::EMPTY
    }

    fn of(members: impl IntoIterator<Item = u32>) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, member| set | Self::FIRST << member)
    }

    fn members(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let member = (self != Self::EMPTY).then(|| self.lowest())?;
            self = self.without_lowest();
            Some(member)
        })
    }
}

macro_rules! bits_in {
    ($word:ty) => {
        impl Bits for $word {
            const WORDS: usize = size_of::<$word>() / 8;
            const EMPTY: Self = 0;
            const FIRST: Self = 1;

            #[inline(always)]
            fn from_words([low, high]: [u64; 2]) -> Self {
                (u128::from(high) << 64 | u128::from(low)) as Self
            }

            #[inline(always)]
            fn words(self) -> [u64; 2] {
                let wide = u128::from(self);
                [wide as u64, (wide >> 64) as u64]
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn width(self) -> u32 {
                Self::BITS - self.leading_zeros()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }
        }
    };
}

bits_in!(u64);
bits_in!(u128);
