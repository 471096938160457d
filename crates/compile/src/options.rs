//! Gathers the values of one position's options, and the options that have none yet.

use super::machine::Machine;
use super::store::{Store, WON, is_open};

/// Far below the cells that are no values.
const LARGEST_VALUE: usize = 1 << 28;
/// A sweep stores its values unannounced, and none is larger.
const FEW_MOVES: u32 = 31;

/// A set of values that is emptied in constant time.
pub struct Seen {
    /// A value is in the set if its mark is the stamp. The length is a power of two above every value in the store,
    /// so that one comparison lets any xor of values pass and stops the cells that are no values.
    pub marks: Vec<u8>,
    pub stamp: u8,
    /// No value in the store is larger.
    pub largest: u32,
    /// More members, as bits.
    bits: Vec<u64>,
}

impl Seen {
    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u8::MAX {
            self.marks.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.bits.clear();
    }

    #[inline]
    fn allow(&mut self, value: u32) {
        self.largest = self.largest.max(value);
        if value as usize >= self.marks.len() {
            self.marks.resize((value as usize + 1).next_power_of_two(), 0);
        }
    }

    #[inline(always)]
    pub fn add_bits(&mut self, bits: &[u64]) {
        let shared = self.bits.len().min(bits.len());
        self.bits.iter_mut().zip(bits).for_each(|(word, more)| *word |= more);
        if shared < bits.len() {
            self.bits.extend_from_slice(&bits[shared..]);
        }
    }

    fn has(&self, value: usize) -> bool {
        self.marks[value] == self.stamp || self.bits.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    fn least_absent(&self) -> usize {
        for (index, word) in self.bits.iter().enumerate() {
            let mut absent = !word;
            while absent != 0 {
                let value = 64 * index + absent.trailing_zeros() as usize;
                if self.marks[value] != self.stamp {
                    return value;
                }
                absent &= absent - 1;
            }
        }
        let (words, _) = self.marks.as_chunks::<8>();
        let unmarked = |word: &[u8; 8]| u64::from_le_bytes(*word) ^ u64::from_le_bytes([self.stamp; 8]);
        let mut rest = words.iter().enumerate().skip(8 * self.bits.len());
        rest.find(|(_, word)| unmarked(word) != 0)
            .map_or(self.marks.len(), |(index, word)| 8 * index + unmarked(word).trailing_zeros() as usize / 8)
    }
}

pub struct Options {
    pub store: Store,
    pub seen: Seen,
    /// For each option with an open component: how many numbers it has, and then those.
    pub pending: Vec<i64>,
    pub arity: usize,
    misere: bool,
}

impl Options {
    pub fn new(arity: usize, misere: bool) -> Self {
        let seen = Seen { marks: vec![0; 64], stamp: 0, largest: FEW_MOVES, bits: Vec::new() };
        Options { store: Store::new(arity), seen, pending: Vec::new(), arity, misere }
    }

    /// Takes the option of one component if it is a value or no move, and says whether it was.
    #[inline(always)]
    pub fn add_if_settled(&mut self, point: &[i64]) -> bool {
        let cell = if point.iter().any(|&at| at < 0) { WON } else { self.store.get(point) };
        self.seen.marks.get_mut(cell as usize).map(|mark| *mark = self.seen.stamp).is_some() || cell >= WON
    }

    /// Takes any option, given as the coordinates of its components one after another.
    pub fn add(&mut self, numbers: &[i64], machine: &mut Machine) -> Option<()> {
        if numbers.iter().any(|&number| number < 0) {
            return Some(());
        }
        // With nothing left, the player to move wins in misere play.
        let (mut sum, mut open) = (u32::from(self.misere && numbers.is_empty()), false);
        let mut rest = numbers;
        while let Some((part, others)) = rest.split_at_checked(self.arity) {
            match self.store.get(part) {
                WON.. if open => break,
                WON.. => return Some(()),
                cell if is_open(cell) => open = true,
                value => sum ^= value,
            }
            rest = others;
        }
        if open {
            machine.reserve(&mut self.pending, numbers.len() + 1)?;
            self.pending.push(numbers.len() as i64);
            self.pending.extend_from_slice(numbers);
        } else {
            self.seen.marks[sum as usize] = self.seen.stamp;
        }
        Some(())
    }

    /// The value of the position, which is about to be stored; in misere play, 0 for a loss and 1 for a win. `None` if it
    /// is too large.
    #[inline]
    pub fn settled_value(&mut self) -> Option<u32> {
        let seen = &mut self.seen;
        let value = if self.misere { usize::from(seen.has(0) || !seen.has(1)) } else { seen.least_absent() };
        (value <= LARGEST_VALUE).then_some(value as u32).inspect(|&value| seen.allow(value))
    }
}
