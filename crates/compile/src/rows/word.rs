//! Every value of the rule language in one word: a number, or a handle on a run of words in the arena.

use std::cmp::Ordering;
use std::ops::Range;

pub type Word = i64;

/// Numbers lie below this, and handles from here on.
pub const HANDLES: Word = 1 << 62;
const FIELD_BITS: u32 = 28;
/// The arena holds fewer words than this.
pub const MOST_WORDS: usize = 1 << FIELD_BITS;
const FLAT: Word = 1 << (2 * FIELD_BITS);
const KIND_SHIFT: u32 = 2 * FIELD_BITS + 1;

/// In the order in which the interpreter sorts values of different kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    List,
    Number,
    /// Its run holds both ends, or only the first if it is endless.
    Range,
    Set,
    /// Its run holds code points.
    Text,
    Tuple,
}

#[inline(always)]
pub fn number(word: Word) -> Option<i64> {
    (word < HANDLES).then_some(word)
}

pub fn kind(word: Word) -> Kind {
    Run::of(word).map_or(Kind::Number, Run::kind)
}

/// A collection. Runs never change once they are built, so a slice shares the words of its whole.
#[derive(Clone, Copy)]
pub struct Run(Word);

impl Run {
    /// `is_flat` promises that the run holds no handle.
    #[inline(always)]
    pub fn new(kind: Kind, words: Range<usize>, is_flat: bool) -> Self {
        let place = (words.start as Word) << FIELD_BITS | (words.end - words.start) as Word;
        Run(HANDLES | (kind as Word) << KIND_SHIFT | if is_flat { FLAT } else { 0 } | place)
    }

    #[inline(always)]
    pub fn of(word: Word) -> Option<Self> {
        (word >= HANDLES).then_some(Run(word))
    }

    #[inline(always)]
    pub fn word(self) -> Word {
        self.0
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self.0 >> KIND_SHIFT & 7 {
            0 => Kind::List,
            1 => Kind::Number,
            2 => Kind::Range,
            3 => Kind::Set,
            4 => Kind::Text,
            _ => Kind::Tuple,
        }
    }

    #[inline(always)]
    pub fn is(self, kind: Kind) -> bool {
        self.0 >> KIND_SHIFT & 7 == kind as Word
    }

    #[inline(always)]
    pub fn is_flat(self) -> bool {
        self.0 & FLAT != 0
    }

    /// Whether its words are its members, as in a list, a set or a tuple.
    #[inline(always)]
    pub fn has_items(self) -> bool {
        !self.is(Kind::Text) && !self.is(Kind::Range)
    }

    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> FIELD_BITS) as usize % MOST_WORDS
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0 as usize % MOST_WORDS
    }

    #[inline(always)]
    pub fn words(self) -> Range<usize> {
        self.start()..self.start() + self.len()
    }

    /// Of any run but a range.
    #[inline(always)]
    pub fn member(self, at: usize, arena: &[Word]) -> Word {
        let at = self.start() + at;
        if self.is(Kind::Text) { Run::new(Kind::Text, at..at + 1, true).word() } else { arena[at] }
    }
}

/// As [`sprague_core::game::Value::order`].
pub fn order(a: Word, b: Word, arena: &[Word]) -> Ordering {
    match (Run::of(a), Run::of(b)) {
        (None, None) => a.cmp(&b),
        (Some(a), Some(b)) if a.kind() == b.kind() => {
            let mut pairs = arena[a.words()].iter().zip(&arena[b.words()]).filter(|(a, b)| a != b);
            let difference = pairs.find_map(|(&a, &b)| Some(order(a, b, arena)).filter(|order| order.is_ne()));
            difference.unwrap_or(a.len().cmp(&b.len()))
        }
        _ => kind(a).cmp(&kind(b)),
    }
}
