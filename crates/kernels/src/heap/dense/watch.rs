//! The least values that no split of a heap has shown yet.

use super::digits::{Filter, digits};

const SLOTS: usize = 8;

/// Watches the first eight missing values. One that is found gives its slot to the next.
pub struct Watch<'a> {
    pub filter: Filter,
    /// A bit for each value.
    missing: &'a mut [u64],
    /// The value in each slot, or `usize::MAX`, and the first turn that watched it.
    slots: [(usize, usize); SLOTS],
    next: usize,
}

impl<'a> Watch<'a> {
    #[inline(always)]
    pub fn new(missing: &'a mut [u64]) -> Self {
        let mut watch = Watch { filter: Filter::default(), missing, slots: [(usize::MAX, 0); SLOTS], next: 0 };
        for slot in 0..SLOTS {
            watch.fill(slot, 0);
        }
        watch
    }

    /// Records that the values in the `found` slots are options, before `turn`.
    #[inline(always)]
    pub fn strike(&mut self, mut found: u8, turn: usize) {
        while found != 0 {
            let slot = found.trailing_zeros() as usize;
            let (value, _) = std::mem::replace(&mut self.slots[slot], (usize::MAX, 0));
            self.missing[value / 64] &= !(1 << (value % 64));
            self.toggle(slot, value);
            self.fill(slot, turn);
            found &= found - 1;
        }
    }

    /// The turn since which the least missing value has been watched, if there is one.
    pub fn since(&self) -> Option<usize> {
        let (value, since) = self.slots.into_iter().min_by_key(|slot| slot.0)?;
        (value != usize::MAX).then_some(since)
    }

    #[inline(always)]
    fn fill(&mut self, slot: usize, turn: usize) {
        self.next = next_missing(self.missing, self.next);
        if self.next < 64 * self.missing.len() {
            self.slots[slot] = (self.next, turn);
            self.toggle(slot, self.next);
            self.next += 1;
        }
    }

    #[inline(always)]
    fn toggle(&mut self, slot: usize, value: usize) {
        for (table, digit) in self.filter.iter_mut().zip(digits(value)) {
            table[digit] ^= 1 << slot;
        }
    }
}

/// The first value from `value` on that has its bit in `missing`, or lies past its end.
#[inline(always)]
pub fn next_missing(missing: &[u64], mut value: usize) -> usize {
    while let Some(word) = missing.get(value / 64) {
        if word >> (value % 64) != 0 {
            return value + (word >> (value % 64)).trailing_zeros() as usize;
        }
        value = (value | 63) + 1;
    }
    value
}
