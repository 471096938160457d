//! Sets of cells or vertices in one to three machine words.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

const MOST_WORDS: usize = 3;

pub trait Bits:
    Copy + Ord + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const WORDS: usize;
    const BITS: u32 = 64 * Self::WORDS as u32;
    const EMPTY: Self;

    /// Ignores the words for which there is no room.
    fn from_words(words: [u64; MOST_WORDS]) -> Self;
    fn words(self) -> [u64; MOST_WORDS];
    fn only(member: u32) -> Self;
    fn count(self) -> u32;
    fn lowest(self) -> u32;
    fn without_lowest(self) -> Self;

    #[inline(always)]
    fn resized<B: Bits>(self) -> B {
        B::from_words(self.words())
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let folded = |word: u64, factor: u64| {
            let product = u128::from(word) * u128::from(factor);
            (product >> 64) as u64 ^ product as u64
        };
        let [low, middle, high] = self.words();
        folded(low ^ folded(middle, 0xd6e8_feb8_6659_fd93) ^ folded(high, 0xbf58_476d_1ce4_e5b9), 0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    fn first(self) -> Self {
        self ^ self.without_lowest()
    }

    #[inline(always)]
    fn has(self, member: u32) -> bool {
        self & Self::only(member) != Self::EMPTY
    }

    fn of(members: impl IntoIterator<Item = u32>) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, member| set | Self::only(member))
    }

    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members(self)
    }
}

pub struct Members<B>(B);

impl<B: Bits> Iterator for Members<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0 == B::EMPTY {
            return None;
        }
        let member = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(member)
    }
}

/// Sets that are integers, and so can be shifted as the cells of a grid are.
pub trait Word: Bits + Shl<u32, Output = Self> + Shr<u32, Output = Self> {
    /// The number of bits up to the highest member.
    fn width(self) -> u32;
    fn reversed(self) -> Self;
}

macro_rules! bits_in {
    ($word:ty) => {
        impl Bits for $word {
            const WORDS: usize = size_of::<$word>() / 8;
            const EMPTY: Self = 0;

            #[inline(always)]
            fn from_words([low, high, _]: [u64; MOST_WORDS]) -> Self {
                (u128::from(high) << 64 | u128::from(low)) as Self
            }

            #[inline(always)]
            fn words(self) -> [u64; MOST_WORDS] {
                let wide = u128::from(self);
                [wide as u64, (wide >> 64) as u64, 0]
            }

            #[inline(always)]
            fn only(member: u32) -> Self {
                1 << member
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
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }

        impl Word for $word {
            #[inline(always)]
            fn width(self) -> u32 {
                Self::BITS - self.leading_zeros()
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

/// The widest set.
#[derive(Clone, Copy, Debug, Eq, PartialOrd, Ord)]
pub struct Wide([u64; MOST_WORDS]);

impl PartialEq for Wide {
    /// The derived one compares memory, which keeps the words out of registers.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let [low, middle, high] = (*self ^ *other).0;
        low | middle | high == 0
    }
}

macro_rules! by_words {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Wide([low, middle, high]): Self) -> Self {
                Wide([self.0[0].$method(low), self.0[1].$method(middle), self.0[2].$method(high)])
            }
        }
    )*};
}

by_words!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Wide {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Wide([u64::MAX; MOST_WORDS])
    }
}

impl Bits for Wide {
    const WORDS: usize = MOST_WORDS;
    const EMPTY: Self = Wide([0; MOST_WORDS]);

    #[inline(always)]
    fn from_words(words: [u64; MOST_WORDS]) -> Self {
        Wide(words)
    }

    #[inline(always)]
    fn words(self) -> [u64; MOST_WORDS] {
        self.0
    }

    #[inline(always)]
    fn only(member: u32) -> Self {
        let word = |at: u32| u64::from(member / 64 == at) << (member % 64);
        Wide([word(0), word(1), word(2)])
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones() + self.0[2].count_ones()
    }

    #[inline(always)]
    fn lowest(self) -> u32 {
        let [low, middle, high] = self.0;
        let upper = select_unpredictable(middle == 0, 64 + high.trailing_zeros(), middle.trailing_zeros());
        select_unpredictable(low == 0, 64 + upper, low.trailing_zeros())
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        let [low, middle, high] = self.0;
        let less = [
            low.wrapping_sub(1),
            middle.wrapping_sub((low == 0).into()),
            high.wrapping_sub((low | middle == 0).into()),
        ];
        self & Wide(less)
    }
}
