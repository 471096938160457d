//! Seeded numbers, settings and sums within the limits.

use std::ops::RangeInclusive;

use sprague_core::game::{Int, IntExt};

use super::case::{Limits, Setting};

/// A set that is part of the input has no more members.
const LARGEST_SET: usize = 8;

pub struct Random(pub fastrand::Rng);

impl Random {
    /// Not `usize`, whose draws would differ between machines.
    pub fn below(&mut self, end: usize) -> usize {
        self.0.u64(..end as u64) as usize
    }

    pub fn evenly(&mut self, range: &RangeInclusive<Int>) -> Int {
        let count = range.end() - range.start() + Int::ONE;
        let wide = (0..count.bits() / 64 + 2).fold(Int::ZERO, |wide, _| wide << 64usize | Int::from(self.0.u64(..)));
        range.start() + wide % count
    }

    /// The start of the range, up to a size with any number of digits.
    pub fn scale(&mut self, range: &RangeInclusive<Int>) -> RangeInclusive<Int> {
        let bits = self.below((range.end() - range.start()).bits() + 1);
        range.start().clone()..=(range.start() + (Int::ONE << bits)).min(range.end().clone())
    }

    pub fn of_any_size(&mut self, range: &RangeInclusive<Int>) -> Int {
        let scale = self.scale(range);
        self.evenly(&scale)
    }

    pub fn setting(&mut self, limits: &Limits) -> Setting {
        let values = limits.varied.iter().map(|varied| {
            let scale = self.scale(&varied.range);
            let count = if varied.is_set { 1 + self.below(LARGEST_SET) } else { 1 };
            let mut values: Vec<Int> = (0..count).map(|_| self.evenly(&scale)).collect();
            values.sort();
            values.dedup();
            values
        });
        values.collect()
    }

    /// Numbers that are all large, all of one size, or each of its own.
    pub fn numbers(&mut self, count: usize, range: &RangeInclusive<Int>) -> Vec<Int> {
        let (style, scale) = (self.below(4), self.scale(range));
        let number = |_| match style {
            0 => self.evenly(range),
            1 => self.of_any_size(range),
            _ => self.evenly(&scale),
        };
        (0..count).map(number).collect()
    }

    /// Numbers just above the least, or the least but for a few. Only so can a search decide a long list, and only
    /// there do many numbers tie or cancel.
    pub fn small_numbers(&mut self, count: usize, range: &RangeInclusive<Int>) -> Vec<Int> {
        let most = range.start() + (1u8 << self.below(4));
        let small = range.start().clone()..=most.min(range.end().clone());
        if self.below(2) == 0 {
            return (0..count).map(|_| self.evenly(&small)).collect();
        }
        let mut numbers = vec![range.start().clone(); count];
        // A program that stops reading too soon misses the last.
        numbers[count - 1] = self.evenly(&small);
        for _ in 0..self.below(5) {
            numbers[self.below(count)] = self.evenly(&small);
        }
        numbers
    }
}
