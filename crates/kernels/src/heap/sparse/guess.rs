//! Guesses that each heap has a common value: the least one that is not among its options.
//!
//! Such options come only from moves that leave one heap and from splits with one rare part, so they form a stencil
//! with a tap for each rare heap.

use sprague_core::table::Cell;

use super::MOST_VALUE_BOUND;
use super::rarity::Rarity;
use crate::heap::moves::Moves;
use crate::heap::simd::{Lanes, SPAN, Simd};
use crate::heap::stencil::{self, ABSENT, CHUNK, FAR, HISTORY, Narrow, Nibbles, Scratch, Stencil, Tap, WORD_COUNTS};
use crate::heap::tuning::Tuning;

/// The latest heaps, which show what codes to expect.
const SAMPLE: usize = 1024;
/// Enough for gathering them as far taps to pay.
const MANY_TAPS: usize = 32;

/// The taps of a game, for as long as no new heap is rare.
pub struct Pattern {
    pub rarity: Rarity,
    /// The size of a set of options.
    pub words: usize,
    /// A power of two above every code.
    code_bound: usize,
    /// The largest code of the latest heaps.
    usual_code: usize,
    /// The moves that leave one heap.
    singles: Vec<Tap>,
    /// The splits with a rare part that take the least amount, in ascending order of offset.
    splits: Vec<Tap>,
    /// How much more each other splitting move takes.
    echoes: Vec<usize>,
    /// Where the far taps start in `splits`, and those that reach past the encoded heaps.
    first_far: usize,
    first_remote: usize,
    /// For each share of the encoded far taps: those that are gathered together, and the others.
    shares: Vec<(Nibbles, Vec<Tap>)>,
}

impl Pattern {
    pub fn new<T: Cell>(
        moves: &Moves,
        rarity: Rarity,
        rare: &[usize],
        cells: &[T],
        value_bound: usize,
        tuning: &Tuning,
    ) -> Self {
        let (least, latest) = (moves.splits[0], &cells[cells.len().saturating_sub(SAMPLE).max(1)..]);
        let tap = |&heap: &usize| Tap { offset: heap + least, xor: rarity.code(cells[heap].into()).into() };
        let splits: Vec<Tap> = rare.iter().map(tap).collect();
        let singles = moves.shrinking.between(1, FAR).filter(|&amount| rarity.survives(amount));
        Pattern {
            rarity,
            words: cheapest_words(rarity, latest, moves.splits.len(), value_bound / 2, tuning),
            code_bound: value_bound / 2,
            usual_code: rarity.code(latest.iter().copied().max().map_or(0, Into::into)).index(),
            singles: singles.map(|offset| Tap { offset, xor: 0 }).collect(),
            echoes: moves.splits[1..].iter().map(|amount| amount - least).collect(),
            first_far: splits.partition_point(|tap| tap.offset < FAR),
            first_remote: splits.partition_point(|tap| tap.offset < FAR.max(tuning.encoded_heaps)),
            splits,
            shares: Vec::new(),
        }
    }

    /// Divides the far taps among `count` jobs. With none, no chunk is gathered ahead, so nearer taps are far too.
    pub fn share_out<S: Simd>(&mut self, count: usize) {
        let nearly_far = self.splits.partition_point(|tap| tap.offset < CHUNK);
        if count == 0 && self.first_remote - nearly_far >= MANY_TAPS {
            self.first_far = nearly_far;
        }
        let count = count.max(1);
        let encoded = &self.splits[self.first_far..self.first_remote];
        let share = |index| Nibbles::new::<S>(self.words, self.usual_code, Share { index, count }.of(encoded));
        self.shares = (0..count).map(share).collect();
    }

    pub fn shares(&self) -> usize {
        self.shares.len()
    }

    pub fn stencil(&self) -> Stencil {
        let echoed = self.splits[..self.first_far].to_vec();
        Stencil::new(self.words, self.code_bound, self.singles.clone(), echoed, self.echoes.clone())
    }

    /// A quicker stencil that goes on from `codes` and takes all the taps, if there is one.
    pub fn narrow<S: Simd>(&self, simd: S, codes: &[u16]) -> Option<Narrow> {
        let echoes = [0].iter().chain(&self.echoes);
        let splits =
            echoes.flat_map(|echo| self.splits.iter().map(move |tap| Tap { offset: tap.offset + echo, ..*tap }));
        (self.first_remote == self.splits.len())
            .then(|| Narrow::new(simd, splits.chain(self.singles.clone()), codes))?
    }

    /// How many codes before the first guess the taps read.
    pub fn history(&self) -> usize {
        self.splits[..self.first_remote].last().map_or(0, |tap| tap.offset + CHUNK + SPAN).max(HISTORY)
    }

    pub fn cycles_per_heap(&self) -> usize {
        24 + stencil::gather_cycles(self.splits.len(), self.words)
    }

    pub fn has_far_taps(&self) -> bool {
        self.first_far < self.splits.len()
    }

    pub fn far_cycles_per_heap(&self) -> usize {
        1 + stencil::gather_cycles(self.splits.len() - self.first_far, self.words)
    }

    /// Adds the options that one share of the far taps gives to a chunk.
    pub fn gather_far<S: Simd, T: Cell>(
        &self,
        simd: S,
        chunk: Chunk<T>,
        share: usize,
        scratch: &mut Scratch,
        sets: &mut [Lanes],
    ) {
        let (nibbles, others) = &self.shares[share];
        nibbles.gather(simd, chunk.codes, chunk.code_at, scratch, sets);
        stencil::gather(simd, self.words, chunk.codes, chunk.code_at, others, sets);
        let share = Share { index: share, count: self.shares.len() };
        for tap in share.of(&self.splits[self.first_remote..]) {
            let mut codes = [ABSENT; CHUNK];
            simd.vectorize(
                #[inline(always)]
                || self.rarity.encode(chunk.cells, (chunk.heap + CHUNK).saturating_sub(tap.offset), &mut codes),
            );
            stencil::gather(simd, self.words, &codes, 0, &[Tap { offset: 0, ..*tap }], sets);
        }
    }

    /// The guess for a heap whose set of options is full, if it is below the bound. The heap is `index` places into
    /// `chunk`, and `recent` ends with the codes just before it.
    pub fn guess_past_set<T: Cell>(&self, chunk: Chunk<T>, index: usize, recent: &[u16]) -> Option<u16> {
        if self.code_bound == 32 * self.words {
            return None;
        }
        // An absent code keeps its high bits, and so lands past every other.
        let mut seen = [false; MOST_VALUE_BOUND];
        let mut see = |code: u16, tap: &Tap| seen[(code.index() ^ tap.xor as usize) % MOST_VALUE_BOUND] = true;
        self.singles.iter().for_each(|tap| see(recent[recent.len() - tap.offset], tap));
        for echo in [0].iter().chain(&self.echoes) {
            let (near, far) = (&recent[..recent.len() - echo], chunk.code_at + index - echo);
            for tap in &self.splits[..self.first_far] {
                see(near[near.len() - tap.offset], tap);
            }
            for tap in &self.splits[self.first_far..self.first_remote] {
                see(chunk.codes[far - tap.offset], tap);
            }
            for tap in &self.splits[self.first_remote..] {
                let other = chunk.heap + index - echo - tap.offset;
                if !self.rarity.is_rare(chunk.cells[other].into(), other) {
                    see(self.rarity.code(chunk.cells[other].into()), tap);
                }
            }
        }
        (32 * self.words..self.code_bound).find(|&code| !seen[code]).map(|code| code as u16)
    }
}

/// A chunk of heaps, with the values and codes that are known before it.
#[derive(Clone, Copy)]
pub struct Chunk<'a, T> {
    pub heap: usize,
    pub cells: &'a [T],
    /// The place of `heap` among the codes.
    pub code_at: usize,
    pub codes: &'a [u16],
}

/// One of `count` nearly equal parts.
#[derive(Clone, Copy)]
struct Share {
    index: usize,
    count: usize,
}

impl Share {
    fn of(self, taps: &[Tap]) -> &[Tap] {
        &taps[taps.len() * self.index / self.count..taps.len() * (self.index + 1) / self.count]
    }
}

/// The size of set that is cheapest for the latest heaps: a word costs every heap a little, and a code past the set
/// costs its heap a pass over all taps.
fn cheapest_words<T: Cell>(rarity: Rarity, latest: &[T], amounts: usize, code_bound: usize, tuning: &Tuning) -> usize {
    const CYCLES_PER_SCALAR_TAP: usize = 4;
    let mut in_word = vec![0; code_bound / 32];
    for &cell in latest {
        in_word[rarity.code(cell.into()).index() / 32] += 1;
    }
    let cycles = |words: usize| {
        stencil::gather_cycles(SAMPLE, words) + CYCLES_PER_SCALAR_TAP * amounts * in_word[words..].iter().sum::<usize>()
    };
    let fitting = WORD_COUNTS.into_iter().filter(|&words| words <= in_word.len().min(tuning.most_words));
    fitting.min_by_key(|&words| cycles(words)).unwrap_or(1)
}
