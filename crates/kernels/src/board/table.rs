//! The transposition table: the values of connected positions.
//!
//! Keys are stored whole, so two positions are never confused. While threads search, entries are only added, which
//! needs no lock; the table grows or forgets between searches.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};

use sprague_core::budget::{Budget, Stop};

use super::bits::Bits;

const WORDS_PER_BUCKET: usize = 6;
const FIRST_BUCKETS: usize = 1 << 9;
/// A table at its largest forgets half of its entries this often, and then the search counts as hopeless.
const MOST_PURGES: u32 = 4;
const EACH_BYTE: u64 = u64::MAX / 0xff;

#[derive(Default)]
struct Bucket {
    /// For each slot whose key has been written, a byte of its hash with the top bit set.
    tags: AtomicU64,
    /// One more than the value, so that 0 marks a free slot.
    values: [AtomicU8; WORDS_PER_BUCKET],
    words: [AtomicU64; WORDS_PER_BUCKET],
}

impl Bucket {
    fn entry<B: Bits>(&self, slot: usize) -> (B, u32) {
        let key = B::from_words([0, B::WORDS - 1].map(|word| self.words[slot * B::WORDS + word].load(Relaxed)));
        (key, u32::from(self.values[slot].load(Relaxed)) - 1)
    }

    fn entries<B: Bits>(&self) -> impl Iterator<Item = (B, u32)> {
        (self.tags.load(Acquire) & (EACH_BYTE << 7)).members().map(|bit| self.entry(bit as usize / 8))
    }
}

/// The table wants [`Transpositions::make_room`] before it takes more.
pub struct Full;

pub struct Transpositions<B> {
    buckets: Vec<Bucket>,
    len: AtomicUsize,
    purges: u32,
    keys: PhantomData<B>,
}

impl<B: Bits> Transpositions<B> {
    const SLOTS: usize = WORDS_PER_BUCKET / B::WORDS;

    pub fn new() -> Self {
        let buckets = std::iter::repeat_with(Bucket::default).take(FIRST_BUCKETS).collect();
        Transpositions { buckets, len: AtomicUsize::new(0), purges: 0, keys: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    /// A key's first bucket, and its tag.
    #[inline(always)]
    fn home(&self, key: B) -> (usize, u64) {
        let hash = key.hash();
        (((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize, hash & 0x7f | 0x80)
    }

    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    /// Whether [`Transpositions::get`] is worth calling. It has no branch, so several can wait for memory at once.
    #[inline(always)]
    pub fn may_hold(&self, key: B) -> bool {
        let (at, tag) = self.home(key);
        let tags = self.buckets[at].tags.load(Relaxed);
        matching(tags, tag) | tags >> (8 * (Self::SLOTS - 1)) != 0
    }

    #[inline(always)]
    pub fn get(&self, key: B) -> Option<u32> {
        let (mut at, tag) = self.home(key);
        loop {
            let bucket = &self.buckets[at];
            let tags = bucket.tags.load(Acquire);
            for bit in matching(tags, tag).members() {
                let (stored, value) = bucket.entry::<B>(bit as usize / 8);
                if stored == key {
                    return Some(value);
                }
            }
            if tags >> (8 * (Self::SLOTS - 1)) == 0 {
                return None;
            }
            at = self.after(at);
        }
    }

    /// Two threads may at worst store a key twice. A value is below the number of cells, so it fits in a byte.
    pub fn insert(&self, key: B, value: u32) -> Result<(), Full> {
        if self.len.fetch_add(1, Relaxed) >= self.buckets.len() * Self::SLOTS / 8 * 7 {
            return Err(Full);
        }
        let (mut at, tag) = self.home(key);
        loop {
            let bucket = &self.buckets[at];
            for (slot, cell) in bucket.values[..Self::SLOTS].iter().enumerate() {
                if cell.load(Relaxed) == 0 && cell.compare_exchange(0, value as u8 + 1, Relaxed, Relaxed).is_ok() {
                    let words = bucket.words[slot * B::WORDS..][..B::WORDS].iter();
                    words.zip(key.words()).for_each(|(word, bits)| word.store(bits, Relaxed));
                    bucket.tags.fetch_or(tag << (8 * slot), Release);
                    return Ok(());
                }
            }
            at = self.after(at);
        }
    }

    /// Grows if the budget allows, and otherwise forgets the smaller positions, which are the cheapest to redo.
    pub fn make_room(&mut self, budget: &Budget) -> Result<(), Stop> {
        let old = self.buckets.len();
        let settled = if budget.reserve(&mut self.buckets, old / 4).is_ok() {
            self.buckets.resize_with(old + old / 4, Bucket::default);
            self.settle(old, 0, budget)
        } else if self.purges < MOST_PURGES {
            self.purges += 1;
            self.settle(old, self.median_size() + 1, budget)
        } else {
            Err(Stop::Memory)
        };
        settled.inspect_err(|_| *self = Self::new())
    }

    fn median_size(&self) -> u32 {
        let sample = self.buckets[..FIRST_BUCKETS].iter().flat_map(Bucket::entries::<B>);
        let mut sizes: Vec<u32> = sample.map(|(key, _)| key.count()).collect();
        sizes.sort_unstable();
        sizes.get(sizes.len() / 2).copied().unwrap_or(0)
    }

    /// Moves the entries of the first `old` buckets home, in place. Homes keep their order when the table grows, so
    /// going backwards, nearly every entry lands behind the buckets that are still to be emptied; the rest wait.
    fn settle(&mut self, old: usize, least_kept: u32, budget: &Budget) -> Result<(), Stop> {
        *self.len.get_mut() = 0;
        let (mut waiting, mut meter) = (Vec::<(B, u32)>::new(), budget.meter());
        for at in (0..old).rev() {
            meter.spend(8)?;
            let bucket = std::mem::take(&mut self.buckets[at]);
            waiting.extend(bucket.entries::<B>().filter(|(key, _)| key.count() >= least_kept));
            for (key, value) in waiting.extract_if(.., |(key, _)| self.home(*key).0 >= at) {
                self.insert(key, value).map_err(|Full| Stop::Memory)?;
            }
        }
        Ok(())
    }
}

/// The top bit of each byte that equals the tag, and seldom of another slot that is in use.
#[inline(always)]
fn matching(tags: u64, tag: u64) -> u64 {
    let differences = tags ^ (tag * EACH_BYTE);
    differences.wrapping_sub(EACH_BYTE) & !differences & (EACH_BYTE << 7)
}

/// A thread's own notes on recent positions; each new note replaces an old one.
pub struct Recent<B> {
    notes: Vec<(B, u32)>,
}

impl<B: Bits> Recent<B> {
    pub fn new(size: usize) -> Self {
        Recent { notes: vec![(B::EMPTY, 0); size.next_power_of_two()] }
    }

    #[inline(always)]
    pub fn get(&self, key: B) -> Option<u32> {
        let (stored, note) = self.notes[key.hash() as usize & (self.notes.len() - 1)];
        (stored == key).then_some(note)
    }

    pub fn set(&mut self, key: B, note: u32) {
        let at = key.hash() as usize & (self.notes.len() - 1);
        self.notes[at] = (key, note);
    }
}
