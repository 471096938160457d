//! Positions packed into words, on one stack.
//!
//! A position is the numbers beside its row and then the row's items, all with the width of the widest. They fill words
//! from below, under a leading 1. The first word of a key, its head, holds them if they fit; otherwise it holds their
//! hash, and the number of words that follow.

use std::cmp::Ordering;

use sprague_core::game::{Int, Position, Shape};

use super::edits::Short;
use super::runtime::{Runtime, cost_of_sorting};
use super::terms::LEN;
use super::word::{HANDLES, Kind, Run, Word};

pub const WIDTH: u64 = 63;
pub const IS_LONG: u64 = 1 << 6;
/// In a head on the stack: the next key is another component of the same option.
pub const GOES_ON: u64 = 1 << 7;
pub const HEAD_BITS: u32 = 8;
const LONGEST_TAIL: usize = (1 << 24) - 1;
/// The key of a move that leaves no component. No position is this wide.
pub const NOTHING: u64 = WIDTH;
pub const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// How many words follow this head.
#[inline(always)]
pub fn tail_len(head: u64) -> usize {
    if head & IS_LONG == 0 { 0 } else { (head as u32 >> HEAD_BITS) as usize }
}

#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub head: u64,
    pub tail: &'a [u64],
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head && self.tail.iter().eq(other.tail)
    }
}

pub struct Keys {
    pub words: Vec<u64>,
    /// The position in the slots, if its key is short.
    pub loaded: Option<Short>,
    is_text: bool,
    /// How many numbers stand beside the row, and how many of those before it.
    beside: usize,
    before: usize,
    /// Whether the rules ignore order, so that rows are kept sorted.
    pub sorts: bool,
    /// The items of a row are xored with this. For texts it is the first letter that was met, to make them narrow.
    pub base: Option<Word>,
    /// The option that is being listed holds a negative number, and so is no move.
    is_negative: bool,
    /// Where that option starts, and where its last component does.
    option: usize,
    component: usize,
}

impl Keys {
    pub fn new(shape: Shape, sorts: bool) -> Option<Self> {
        let (beside, before, base) = (shape.parts().len() - 1, shape.row()?, (!shape.has_text()).then_some(0));
        Some(Keys {
            words: vec![],
            loaded: None,
            is_text: shape.has_text(),
            beside,
            before,
            sorts,
            base,
            is_negative: false,
            option: 0,
            component: 0,
        })
    }

    #[inline(always)]
    pub fn at(&self, at: usize) -> Key<'_> {
        let head = self.words[at];
        Key {
            head: head & !GOES_ON,
            tail: if head & IS_LONG == 0 { &[] } else { &self.words[at + 1..][..tail_len(head)] },
        }
    }

    /// At least as many as the position has numbers and letters.
    #[inline]
    pub fn most_items(&self, at: usize) -> usize {
        let head = self.words[at];
        tail_len(head).max(1) * (63 / (head & WIDTH) as u32) as usize
    }

    #[inline]
    fn unpack(&self, at: usize, items: &mut Vec<Word>) {
        let (key, start) = (self.at(at), items.len());
        let (width, short) = (key.head & WIDTH, [key.head >> HEAD_BITS]);
        for mut word in if key.tail.is_empty() { &short[..] } else { key.tail }.iter().copied() {
            while word > 1 {
                items.push((word & ((1 << width) - 1)) as Word);
                word >>= width;
            }
        }
        if let Some(base @ 1..) = self.base {
            items[start + self.beside..].iter_mut().for_each(|letter| *letter ^= base);
        }
    }

    /// As the positions are ordered. The scratch list is for their items.
    pub fn order(&self, a: usize, b: usize, scratch: &mut Vec<Word>) -> Ordering {
        let (first, second) = (self.at(a), self.at(b));
        if (first.head ^ second.head) & WIDTH != 0 || self.before < self.beside {
            return self.order_unpacked(a, b, scratch);
        }
        let (width, shorts) = ((first.head & WIDTH) as u32, [first.head >> HEAD_BITS, second.head >> HEAD_BITS]);
        let a = if first.tail.is_empty() { &shorts[..1] } else { first.tail };
        let b = if second.tail.is_empty() { &shorts[1..] } else { second.tail };
        let Some(word) = a.iter().zip(b).position(|(a, b)| a != b) else { return a.len().cmp(&b.len()) };
        let place = (a[word] ^ b[word]).trailing_zeros() / width;
        let rests = [a[word], b[word]].map(|word| word >> (place * width));
        let is_in_row = word * (63 / width) as usize + place as usize >= self.beside;
        let item = |rest: u64| rest & ((1 << width) - 1) ^ if is_in_row { self.base.unwrap_or(0) as u64 } else { 0 };
        // A row that has ended comes first.
        if rests[0].min(rests[1]) <= 1 { rests[0].cmp(&rests[1]) } else { item(rests[0]).cmp(&item(rests[1])) }
    }

    fn order_unpacked(&self, a: usize, b: usize, scratch: &mut Vec<Word>) -> Ordering {
        scratch.clear();
        self.unpack(a, scratch);
        let middle = scratch.len();
        self.unpack(b, scratch);
        let (a, b) = scratch.split_at(middle);
        let (before, beside) = (self.before, self.beside);
        a[..before]
            .cmp(&b[..before])
            .then_with(|| a[beside..].cmp(&b[beside..]))
            .then_with(|| a[..beside].cmp(&b[..beside]))
    }

    pub fn position(&self, at: usize) -> Position {
        let mut items = Vec::new();
        self.unpack(at, &mut items);
        let (beside, row) = items.split_at(self.beside);
        let row = match self.is_text {
            true => Position::Text(row.iter().filter_map(|&letter| char::from_u32(letter as u32)).collect()),
            false => Position::List(row.iter().map(|&item| Int::from(item)).collect()),
        };
        let mut parts: Vec<Position> = beside.iter().map(|&number| Position::heap(number)).collect();
        parts.insert(self.before, row);
        <[Position; 1]>::try_from(parts).map_or_else(Position::Mixed, |[row]| row)
    }

    #[inline(always)]
    pub fn start_option(&mut self) {
        (self.option, self.is_negative) = (self.words.len(), false);
    }

    /// Drops what has been listed of it.
    pub fn abandon_option(&mut self) {
        self.words.truncate(self.option);
    }
}

impl Runtime {
    /// Puts the position of a key into the first slots.
    #[inline]
    pub fn load(&mut self, at: usize) -> Option<()> {
        self.clear();
        let start = self.allocate(self.keys.most_items(at))?;
        self.keys.unpack(at, &mut self.arena);
        let Keys { beside, before, is_text, .. } = self.keys;
        for nth in 0..beside {
            self.slots[nth + usize::from(nth >= before)] = self.arena[start + nth];
        }
        self.slots[before] = self.built(if is_text { Kind::Text } else { Kind::List }, start + beside, true);
        let (head, count) = (self.keys.words[at], self.arena.len() - start);
        (self.row, self.slots[usize::from(LEN)]) = (start + beside, (count - beside) as Word);
        self.keys.loaded = Short::new(head, beside, count);
        self.machine.spend(2 * count)
    }

    /// What a key holds for this item of its row. For a list, that is any word.
    #[inline(always)]
    pub fn as_packed(&self, item: Word) -> Option<Word> {
        if !self.keys.is_text {
            return Some(item);
        }
        let letter = Run::of(item).filter(|run| run.is(Kind::Text) && run.len() == 1)?;
        Some(self.arena[letter.start()] ^ self.keys.base?)
    }

    /// Adds a component to the option that is being listed, if the value has the shape of a position.
    #[inline(always)]
    pub fn list_component(&mut self, value: Word) -> Option<()> {
        let (at, row) = (self.keys.words.len(), Run::of(value)?);
        let is_laid_out = self.keys.beside == 0 && !self.keys.is_text && !self.keys.sorts && row.is(Kind::List);
        let items = if is_laid_out { row } else { self.laid_out(row)? };
        self.pack(items)?;
        if at > self.keys.option && !self.keys.is_negative {
            self.keys.words[self.keys.component] |= GOES_ON;
        }
        self.keys.component = at;
        Some(())
    }

    #[inline(always)]
    pub fn end_option(&mut self) -> Option<()> {
        if self.keys.is_negative {
            self.keys.abandon_option();
        } else if self.keys.words.len() == self.keys.option {
            self.machine.reserve(&mut self.keys.words, 1)?;
            self.keys.words.push(NOTHING);
        }
        Some(())
    }

    /// A run of what a key holds.
    #[inline(never)]
    fn laid_out(&mut self, whole: Run) -> Option<Run> {
        let Keys { beside, before, is_text, sorts, .. } = self.keys;
        let is_sequence = |run: &Run| run.is(Kind::List) || run.is(Kind::Tuple);
        let (row, parts) = match beside {
            0 => (whole, 0..0),
            _ if is_sequence(&whole) && whole.len() == beside + 1 => {
                (Run::of(self.arena[whole.start() + before])?, whole.words())
            }
            _ => return None,
        };
        (if is_text { row.is(Kind::Text) } else { is_sequence(&row) }).then_some(())?;
        let start = self.allocate(beside + row.len())?;
        for at in parts.filter(|&at| at != whole.start() + before) {
            self.arena.push(self.arena[at]);
        }
        self.arena.extend_from_within(row.words());
        let items = &mut self.arena[start + beside..];
        if sorts {
            self.machine.spend(cost_of_sorting(items.len()))?;
            items.sort_unstable();
        }
        if let Some(&first) = items.first().filter(|_| is_text) {
            let base = *self.keys.base.get_or_insert(first);
            items.iter_mut().for_each(|letter| *letter ^= base);
        }
        Run::of(self.built(Kind::List, start, false))
    }

    #[inline(always)]
    fn pack(&mut self, items: Run) -> Option<()> {
        self.machine.spend(12 + 2 * items.len())?;
        let items = &self.arena[items.words()];
        let bits = items.iter().fold(1, |bits, item| bits | item);
        if !(0..HANDLES).contains(&bits) {
            self.keys.is_negative = true;
            return items.iter().all(|&item| item < HANDLES).then_some(());
        }
        let width = bits.ilog2() + 1;
        let word_of = |items: &[Word]| items.iter().rfold(1, |word, &item| word << width | item as u64);
        let words = &mut self.keys.words;
        if items.len() as u64 * u64::from(width) < u64::from(u64::BITS - HEAD_BITS) {
            self.machine.reserve(words, 1)?;
            words.push(word_of(items) << HEAD_BITS | u64::from(width));
            return Some(());
        }
        let tail = items.chunks((63 / width) as usize).map(word_of);
        let (at, len) = (words.len(), Some(tail.len()).filter(|&len| len <= LONGEST_TAIL)?);
        self.machine.reserve(words, 1 + len)?;
        words.push(0);
        words.extend(tail);
        let hash = words[at + 1..].iter().fold(0u64, |hash, word| (hash.rotate_left(26) ^ word).wrapping_mul(MIXER));
        words[at] = hash >> 32 << 32 | (len as u64) << HEAD_BITS | IS_LONG | u64::from(width);
        Some(())
    }
}
