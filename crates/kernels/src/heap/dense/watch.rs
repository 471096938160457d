//! The least values that no split of a heap has shown yet.

use super::digits::{Filter, Spelling};

const SLOTS: usize = 8;

/// Watches the first eight missing values. One that is found gives its slot to the next.
pub struct Watch<'a> {
    pub filter: Filter,
    spelling: Spelling,
    /// A bit for each value.
    missing: &'a mut [u64],
    /// The value in each slot, or `usize::MAX`, and the first turn that watched it.
    slots: [(usize, usize); SLOTS],
    next: usize,
}

impl<'a> Watch<'a> {
    #[inline(always)]
    pub fn new(missing: &'a mut [u64], spelling: Spelling) -> Self {
        let mut watch =
            Watch { filter: Filter::default(), spelling, missing, slots: [(usize::MAX, 0); SLOTS], next: 0 };
        for slot in 0..SLOTS {
            watch.fill(slot, 0);
        }
        watch
    }

    /// Records that the values in the `found` slots are options, before `turn`.
    #[inline(always)]
    pub fn strike(&mut self, mut found: u8, turn: usize) {
        self.filter.as_flattened_mut().iter_mut().for_each(|slots| *slots &= !found);
        while found != 0 {
            let slot = found.trailing_zeros() as usize;
            let (value, _) = std::mem::replace(&mut self.slots[slot], (usize::MAX, 0));
            self.missing[value / 64] &= !(1 << (value % 64));
            self.fill(slot, turn);
            found &= found - 1;
        }
    }

    /// One more than the largest value that has been watched since `turn`, as all smaller missing ones have then too.
    #[inline(always)]
    pub fn watched_below(&self, turn: usize) -> usize {
        let watched = self.slots.iter().map(|&(value, since)| if since <= turn { value.wrapping_add(1) } else { 0 });
        watched.fold(0, usize::max)
    }

    /// Whether no value is missing.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.slots.iter().all(|&(value, _)| value == usize::MAX)
    }

    #[inline(always)]
    fn fill(&mut self, slot: usize, turn: usize) {
        self.next = next_missing(self.missing, self.next);
        if self.next < 64 * self.missing.len() {
            self.slots[slot] = (self.next, turn);
            for (table, digit) in self.filter.iter_mut().zip(self.spelling.digits(self.next)) {
                table[digit] |= 1 << slot;
            }
            self.next += 1;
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
