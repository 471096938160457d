//! The least values that no split of a heap has shown yet.
//!
//! Which values a stretch of splits shows is a matter of chance. So the work of all heaps goes through one queue, with
//! hardly a branch to mispredict.

use std::hint::select_unpredictable;

use super::digits::{Filter, Spelling};

const SLOTS: usize = 8;

/// For each set of slots, its members.
static MEMBERS: [[u16; SLOTS]; 1 << SLOTS] = {
    let (mut members, mut set) = ([[0; SLOTS]; 1 << SLOTS], 0);
    while set < members.len() {
        let (mut rest, mut count) = (set, 0);
        while rest != 0 {
            members[set][count] = rest.trailing_zeros() as u16;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        set += 1;
    }
    members
};

/// A heap's first eight missing values. One that is found gives its slot to the next.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Watch {
    filter: Filter,
    /// The value in each slot. The end of the heap's row stands for none.
    values: [u16; SLOTS],
    /// The first turn that watched it.
    since: [u32; SLOTS],
    /// The least missing value that has had no slot.
    next: usize,
}

/// The heaps are numbered by their rows, of which there are at most a few thousand.
pub struct Watches<'a> {
    watches: Vec<Watch>,
    spelling: Spelling,
    /// For each heap, a row of words with a bit for each value. It stays as it came until the heap is closed.
    missing: &'a mut [u64],
    row: usize,
    /// For each word, the first missing value in a later word of its row.
    skips: Vec<u16>,
    /// The first `queued` are slots to fill, numbered across all heaps.
    queue: Vec<u16>,
    queued: usize,
}

impl<'a> Watches<'a> {
    #[inline(always)]
    pub fn new(missing: &'a mut [u64], heaps: usize, spelling: Spelling) -> Self {
        let (row, mut skips) = (missing.len() / heaps, vec![0; missing.len()]);
        let mut watches = vec![Watch::default(); heaps];
        for (watch, (words, skips)) in
            watches.iter_mut().zip(missing.chunks_exact(row).zip(skips.chunks_exact_mut(row)))
        {
            let mut next = 64 * row;
            for (at, (&word, skip)) in words.iter().zip(skips).enumerate().rev() {
                *skip = next as u16;
                next = select_unpredictable(word == 0, next, 64 * at + word.trailing_zeros() as usize);
            }
            watch.next = next;
        }
        let queue = (0..(heaps * SLOTS) as u16).collect();
        Watches { watches, spelling, missing, row, skips, queue, queued: heaps * SLOTS }
    }

    #[inline(always)]
    pub fn filter(&self, heap: usize) -> Filter {
        self.watches[heap].filter
    }

    /// Records that the values in the `found` slots are options. A heap comes at most once between two fillings.
    #[inline(always)]
    pub fn strike(&mut self, heap: usize, found: u8) {
        self.watches[heap].filter.as_flattened_mut().iter_mut().for_each(|slots| *slots &= !found);
        let slots = MEMBERS[usize::from(found)].map(|slot| slot + (heap * SLOTS) as u16);
        self.queue[self.queued..][..SLOTS].copy_from_slice(&slots);
        self.queued += found.count_ones() as usize;
    }

    /// Gives each free slot its next value, before `turn`.
    #[inline(always)]
    pub fn fill(&mut self, turn: u32) {
        let (row, spelling) = (self.row, self.spelling);
        for &slot in &self.queue[..std::mem::take(&mut self.queued)] {
            let (heap, slot) = (usize::from(slot) / SLOTS, usize::from(slot) % SLOTS);
            let watch = &mut self.watches[heap];
            let value = watch.next;
            (watch.values[slot], watch.since[slot]) = (value as u16, turn);
            if value < 64 * row {
                let word = heap * row + value / 64;
                let later = self.missing[word] >> (value % 64) & !1;
                let skip = usize::from(self.skips[word]);
                watch.next = select_unpredictable(later == 0, skip, value + later.trailing_zeros() as usize);
                for (table, digit) in watch.filter.iter_mut().zip(spelling.digits(value)) {
                    table[digit] |= 1 << slot;
                }
            }
        }
    }

    /// Whether the heap's least missing value, if it has one, has been watched since `turn`.
    #[inline(always)]
    pub fn has_settled(&self, heap: usize, turn: u32) -> bool {
        let (watch, end) = (&self.watches[heap], (64 * self.row) as u16);
        // Values get their slots in ascending order.
        watch.since.iter().fold(watch.values == [end; SLOTS], |any, &since| any | (since <= turn))
    }

    /// Clears the bits of the values that were found, and returns the least other one not watched since `turn`.
    #[inline(always)]
    pub fn close(&mut self, heap: usize, turn: u32) -> usize {
        let (watch, words) = (&self.watches[heap], &mut self.missing[heap * self.row..][..self.row]);
        for (at, word) in words.iter_mut().enumerate() {
            *word &= u64::MAX.unbounded_shl(watch.next.saturating_sub(64 * at) as u32);
        }
        let mut unsettled = watch.next;
        for (&value, &since) in watch.values.iter().zip(&watch.since) {
            let value = usize::from(value);
            if let Some(word) = words.get_mut(value / 64) {
                *word |= 1 << (value % 64);
            }
            unsettled = select_unpredictable(since > turn, unsettled.min(value), unsettled);
        }
        unsettled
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
