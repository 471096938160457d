//! A cell for each key, in a hash table with linear probing.

use sprague_core::budget::{Budget, Stop, Work};

use super::keys::{Key, MIXER};

pub const UNKNOWN: u32 = u32::MAX;
const FIRST_BITS: u32 = 6;

#[derive(Clone, Copy)]
struct Entry {
    /// No key has the head 0.
    head: u64,
    cell: u32,
    /// Where its tail starts.
    tail: u32,
}

const VACANT: Entry = Entry { head: 0, cell: UNKNOWN, tail: 0 };

pub struct Table {
    entries: Vec<Entry>,
    /// There are two to this power.
    bits: u32,
    tails: Vec<u64>,
    len: usize,
}

impl Table {
    pub fn new() -> Self {
        Table { entries: vec![VACANT; 1 << FIRST_BITS], bits: FIRST_BITS, tails: Vec::new(), len: 0 }
    }

    /// Of a probe, in nanoseconds. A larger table misses more caches.
    pub fn work(&self) -> usize {
        6 + 3 * self.bits.saturating_sub(15) as usize
    }

    /// The top bits of the hash keep the entries in order when the table doubles.
    #[inline(always)]
    fn home(&self, head: u64) -> usize {
        let mixed = head.wrapping_mul(MIXER);
        ((mixed ^ mixed >> 32).wrapping_mul(MIXER) >> (u64::BITS - self.bits)) as usize
    }

    /// Reads where a key would be, so that the memory can serve many such reads at once.
    #[inline(always)]
    pub fn touch(&self, head: u64) -> u64 {
        self.entries[self.home(head)].head
    }

    #[inline(always)]
    fn place(&self, key: Key) -> usize {
        let mut at = self.home(key.head);
        loop {
            let entry = &self.entries[at];
            let has_tail = || key.tail.iter().zip(&self.tails[entry.tail as usize..]).all(|(a, b)| a == b);
            if entry.head == key.head && (key.tail.is_empty() || has_tail()) || entry.head == 0 {
                return at;
            }
            at = (at + 1) & (self.entries.len() - 1);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> u32 {
        self.entries[self.place(key)].cell
    }

    /// Returns what the cell held. It cannot fail for a key that has been set before.
    pub fn set(&mut self, key: Key, cell: u32, budget: &Budget) -> Result<u32, Stop> {
        let mut at = self.place(key);
        if self.entries[at].head == 0 {
            if self.len >= self.entries.len() / 16 * 11 {
                self.double(budget)?;
                at = self.place(key);
            }
            let tail = self.tails.len().try_into().map_err(|_| Stop::Memory)?;
            budget.reserve(&mut self.tails, key.tail.len())?;
            self.tails.extend(key.tail);
            (self.entries[at], self.len) = (Entry { head: key.head, tail, ..VACANT }, self.len + 1);
        }
        Ok(std::mem::replace(&mut self.entries[at].cell, cell))
    }

    #[cold]
    fn double(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (mut entries, len) = (Vec::new(), 2 * self.entries.len());
        budget.reserve(&mut entries, len)?;
        budget.record(Work::nanos(12).times(len));
        entries.resize(len, VACANT);
        self.bits += 1;
        for entry in std::mem::replace(&mut self.entries, entries).into_iter().filter(|entry| entry.head != 0) {
            let mut at = self.home(entry.head);
            while self.entries[at].head != 0 {
                at = (at + 1) & (len - 1);
            }
            self.entries[at] = entry;
        }
        Ok(())
    }
}
