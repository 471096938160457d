//! A growing list of bits.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop};

use super::recurrence::Symbols;
use super::simd::Simd;

/// The bits past the end are clear.
#[derive(Default)]
pub struct Bits {
    words: Vec<u64>,
    len: usize,
}

impl Bits {
    pub fn new(bits: &[bool]) -> Self {
        let word = |bits: &[bool]| bits.iter().rfold(0, |word, &bit| word << 1 | u64::from(bit));
        Bits { words: bits.chunks(64).map(word).collect(), len: bits.len() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn words(&self) -> &[u64] {
        &self.words[..self.len.div_ceil(64)]
    }

    #[inline]
    pub fn get(&self, at: usize) -> bool {
        assert!(at < self.len, "bit {at} of {}", self.len);
        self.words[at / 64] >> (at % 64) & 1 == 1
    }

    /// The 64 bits from `start` on.
    #[inline]
    pub fn word_from(&self, start: usize) -> u64 {
        let word = |at: usize| u128::from(self.words.get(at).copied().unwrap_or(0));
        ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64
    }

    /// Sets aside memory for `len` bits, without touching it.
    pub fn reserve(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let extra = (len / 64 + 2).saturating_sub(self.words.len());
        budget.reserve(&mut self.words, extra)
    }

    /// Makes room for appending up to a length of `len`.
    pub fn prepare(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        self.reserve(len, budget)?;
        self.words.resize(self.words.len().max(len / 64 + 2), 0);
        Ok(())
    }

    /// Appends the low `count` bits of `word`, which has no others. If `count` passes 64, clear bits follow.
    #[inline]
    pub fn append(&mut self, word: u64, count: usize) {
        let shifted = u128::from(word) << (self.len % 64);
        self.words[self.len / 64] |= shifted as u64;
        self.words[self.len / 64 + 1] |= (shifted >> 64) as u64;
        self.len += count;
    }

    pub fn count_ones(&self, range: Range<usize>) -> u64 {
        if range.is_empty() {
            return 0;
        }
        assert!(range.end <= self.len, "bits {range:?} of {}", self.len);
        let words = &self.words[range.start / 64..range.end.div_ceil(64)];
        let before = words[0] & !(u64::MAX << (range.start % 64));
        let after = words[words.len() - 1] & !(u64::MAX >> (range.end.wrapping_neg() % 64));
        let ones = |word: &u64| u64::from(word.count_ones());
        words.iter().map(ones).sum::<u64>() - ones(&before) - ones(&after)
    }
}

impl Symbols for Bits {
    fn count(&self) -> usize {
        self.len
    }

    fn symbol(&self, at: usize) -> u32 {
        self.get(at).into()
    }

    #[inline(always)]
    fn candidates<V: Simd>(&self, _: V, start: usize, at: usize) -> u64 {
        if self.get(at) { self.word_from(start) } else { !self.word_from(start) }
    }

    fn agreement(&self, shift: usize, limit: usize) -> usize {
        let mut agreed = 0;
        while agreed < limit {
            let count = (limit - agreed).min(64);
            let start = self.len - agreed - count;
            let differing = (self.word_from(start) ^ self.word_from(start - shift)) << (64 - count);
            if differing != 0 {
                return agreed + differing.leading_zeros() as usize;
            }
            agreed += count;
        }
        limit
    }
}
