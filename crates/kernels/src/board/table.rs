//! The transposition table: the values of connected positions.
//!
//! Keys are stored whole, so two positions are never confused. While threads search, entries are only added, which
//! needs no lock; the table grows or forgets between searches.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};

use sprague_core::budget::{Budget, Stop};

use super::bits::Bits;

const WORDS_PER_BUCKET: usize = 6;
const FIRST_BUCKETS: usize = 1 << 9;
/// A table at its largest forgets half of its entries this often, and then the search counts as hopeless.
const MOST_PURGES: u32 = 4;
/// A 1 in the tag of each slot.
const EACH_TAG: u64 = (u64::MAX / 0xff) >> 16;

#[derive(Default)]
struct Bucket {
    /// One more than the value, so that 0 marks a free slot.
    values: [AtomicU8; WORDS_PER_BUCKET],
    words: [AtomicU64; WORDS_PER_BUCKET],
}

impl Bucket {
    #[inline(always)]
    fn entry<B: Bits>(&self, slot: usize) -> (B, u32) {
        let word = |at: usize| if at < B::WORDS { self.words[slot * B::WORDS + at].load(Relaxed) } else { 0 };
        (B::from_words([word(0), word(1), word(2)]), u32::from(self.values[slot].load(Relaxed)).wrapping_sub(1))
    }

    fn entries<B: Bits>(&self) -> impl Iterator<Item = (B, u32)> {
        (0..WORDS_PER_BUCKET).filter(|&slot| self.values[slot].load(Relaxed) != 0).map(|slot| self.entry(slot))
    }
}

/// The table wants [`Transpositions::make_room`] before it takes more.
pub struct Full;

pub struct Transpositions<B> {
    buckets: Vec<Bucket>,
    /// For each slot of a bucket whose key has been written, a byte of its hash with the top bit set. In the last two
    /// bytes, a bit for the hash of each key that found no room there. Most look-ups read no more, so these lie apart.
    tags: Vec<AtomicU64>,
    len: AtomicUsize,
    purges: u32,
    keys: PhantomData<B>,
}

impl<B: Bits> Transpositions<B> {
    const SLOTS: usize = WORDS_PER_BUCKET / B::WORDS;

    pub fn new() -> Self {
        let buckets = std::iter::repeat_with(Bucket::default).take(FIRST_BUCKETS).collect();
        let tags = std::iter::repeat_with(AtomicU64::default).take(FIRST_BUCKETS).collect();
        Transpositions { buckets, tags, len: AtomicUsize::new(0), purges: 0, keys: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    /// A key's first bucket, its tag, and the bit that it sets in the buckets that it passes.
    #[inline(always)]
    fn home(&self, key: B) -> (usize, u64, u64) {
        let hash = key.hash();
        let at = ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize;
        (at, hash & 0x7f | 0x80, 1 << 48 << (hash >> 7 & 15))
    }

    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    /// Whether [`Transpositions::get`] is worth calling. It has no branch, so several can wait for memory at once.
    #[inline(always)]
    pub fn may_hold(&self, key: B) -> bool {
        let (at, tag, passed) = self.home(key);
        let tags = self.tags[at].load(Relaxed);
        let may_hold = matching(tags, tag) | tags & passed != 0;
        let bucket = &self.buckets[select_unpredictable(may_hold, at, 0)];
        prefetch(&bucket.values);
        prefetch(&bucket.words[0]);
        may_hold
    }

    #[inline(always)]
    pub fn get(&self, key: B) -> Option<u32> {
        let (mut at, tag, passed) = self.home(key);
        loop {
            let bucket = &self.buckets[at];
            let tags = self.tags[at].load(Acquire);
            for bit in matching(tags, tag).members() {
                let (stored, value) = bucket.entry::<B>(bit as usize / 8);
                if stored == key {
                    return Some(value);
                }
            }
            if tags & passed == 0 {
                return None;
            }
            at = self.after(at);
        }
    }

    /// Two threads may at worst store a key twice. A value is below the number of cells, so it fits in a byte.
    pub fn insert(&self, key: B, value: u32) -> Result<(), Full> {
        if self.len.fetch_add(1, Relaxed) >= self.buckets.len() * Self::SLOTS / 4 * 3 {
            return Err(Full);
        }
        let (mut at, tag, passed) = self.home(key);
        loop {
            let bucket = &self.buckets[at];
            for (slot, cell) in bucket.values[..Self::SLOTS].iter().enumerate() {
                if cell.load(Relaxed) == 0 && cell.compare_exchange(0, value as u8 + 1, Relaxed, Relaxed).is_ok() {
                    let words = bucket.words[slot * B::WORDS..][..B::WORDS].iter();
                    words.zip(key.words()).for_each(|(word, bits)| word.store(bits, Relaxed));
                    self.tags[at].fetch_or(tag << (8 * slot), Release);
                    return Ok(());
                }
            }
            self.tags[at].fetch_or(passed, Relaxed);
            at = self.after(at);
        }
    }

    /// Grows if the budget allows, and otherwise forgets the smaller positions, which are the cheapest to redo.
    pub fn make_room(&mut self, budget: &Budget) -> Result<(), Stop> {
        let old = self.buckets.len();
        let settled = if budget
            .reserve(&mut self.buckets, old / 2)
            .and_then(|()| budget.reserve(&mut self.tags, old / 2))
            .is_ok()
        {
            self.tags.resize_with(old + old / 2, AtomicU64::default);
            self.buckets.resize_with(old + old / 2, Bucket::default);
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
            *self.tags[at].get_mut() = 0;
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
    let differences = tags ^ (tag * EACH_TAG);
    differences.wrapping_sub(EACH_TAG) & !differences & (EACH_TAG << 7)
}

/// Starts to bring an item into the cache.
#[inline(always)]
fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every such processor has SSE, and nothing is read.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_item).cast());
    }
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

    #[inline(always)]
    pub fn prefetch(&self, key: B) {
        prefetch(&self.notes[key.hash() as usize & (self.notes.len() - 1)]);
    }

    /// Grows towards this size while the budget allows.
    pub fn grow(&mut self, size: usize, budget: &Budget) {
        while self.notes.len() < size {
            let old = self.notes.len();
            if budget
                .admit(8 * size_of_val(&self.notes[..]) as u64)
                .and_then(|()| budget.reserve(&mut self.notes, old))
                .is_err()
            {
                return;
            }
            // Each note belongs in one of its two places, and is harmless in the other.
            self.notes.extend_from_within(..);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, key: B, note: u32) {
        let at = key.hash() as usize & (self.notes.len() - 1);
        self.notes[at] = (key, note);
    }
}
