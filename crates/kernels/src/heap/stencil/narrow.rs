//! A stencil for codes below 16 and no tap shorter than four, as in the longest tables that anyone computes.
//!
//! A set takes 16 bits. So a word holds the sets of a *step* of four heaps, none of which waits for another, and a
//! vector those of a *block* of 32. A code is kept as a pair of bytes that one lookup turns into a set.

use std::array::from_fn;

use super::{ABSENT, CHUNK, Tap};
use crate::heap::simd::{LANES, Lanes, Simd};

const CODES: usize = 16;
const STEP: usize = 4;
const BLOCK: usize = 2 * LANES;
/// A step's sets are shifted, not masked, so where one is full the mex may be anything up to this.
const MEXES: usize = u64::BITS as usize + 1;
/// A lookup makes nothing of these bytes.
const NO_CODE: [u8; 2] = [128; 2];
/// The most that are quicker one by one than in a [`Stencil`](super::Stencil), which shares work between them.
const MOST_TAPS: usize = 256;

/// What a code adds to the sets of the block after its step, for each place in the step.
struct Near {
    rows: [[Lanes; MEXES]; STEP],
    /// Their first steps. Scalar loads from here keep the vectors off the path from one step to the next.
    nearest: [[u64; MEXES]; STEP],
    pairs: [[u8; 2]; MEXES],
}

pub struct Narrow {
    near: Box<Near>,
    /// The taps that reach past a block, the nearest last, each with the table for its xor.
    others: Vec<(usize, [u8; CODES])>,
    /// What the near taps have added to the sets of the next block.
    pending: Lanes,
    history: usize,
    recent: Vec<[u8; 2]>,
    filled: usize,
}

impl Narrow {
    /// Starts after `codes`, if they, the taps and the back end suit it. They are at least as many as a block,
    /// and as any offset.
    pub fn new<S: Simd>(_: S, taps: impl Iterator<Item = Tap>, codes: &[u16]) -> Option<Self> {
        if !S::ZEROES {
            return None;
        }
        let mut taps: Vec<Tap> = taps.take(MOST_TAPS + 1).collect();
        if taps.len() > MOST_TAPS || taps.iter().any(|tap| tap.offset < STEP || tap.xor as usize >= CODES) {
            return None;
        }
        taps.sort_unstable_by(|a, b| b.cmp(a));
        let history = taps.first().map_or(0, |tap| tap.offset).max(BLOCK);
        let codes = &codes[codes.len() - history..];
        if codes.iter().any(|&code| code != ABSENT && usize::from(code) >= CODES) {
            return None;
        }
        let (others, near) = taps.split_at(taps.partition_point(|tap| tap.offset > BLOCK));
        // The sets of a block that starts `distance` after a heap with this code.
        let added = |code: usize, distance: usize| {
            let mut sets = Lanes::default();
            for tap in near.iter().filter(|tap| code < CODES && tap.offset >= distance) {
                let heap = tap.offset - distance;
                sets.0[heap / 2] |= 1 << (heap % 2 * CODES + (code ^ tap.xor as usize));
            }
            sets
        };
        let mut pending = Lanes::default();
        for (&code, distance) in codes.iter().rev().zip(1..=BLOCK) {
            pending.0.iter_mut().zip(added(code.into(), distance).0).for_each(|(sets, added)| *sets |= added);
        }
        let rows: [[Lanes; MEXES]; STEP] = from_fn(|place| from_fn(|code| added(code, STEP - place)));
        let nearest = from_fn(|place| from_fn(|code| step_of(&rows[place][code].0, 0)));
        let table = |tap: &Tap| from_fn(|code| 1u8.unbounded_shl(code as u32 ^ tap.xor));
        let mut recent: Vec<_> = codes.iter().map(|&code| pair(code.into())).collect();
        recent.resize(history + 4 * history.next_multiple_of(4 * CHUNK), NO_CODE);
        Some(Narrow {
            near: Box::new(Near { rows, nearest, pairs: from_fn(pair) }),
            others: others.iter().map(|tap| (tap.offset, table(tap))).collect(),
            pending,
            history,
            recent,
            filled: history,
        })
    }

    /// The codes of the next chunk. `None` if one is too large, and then it cannot go on.
    pub fn settle<S: Simd>(&mut self, simd: S) -> Option<[u16; CHUNK]> {
        if self.filled == self.recent.len() {
            self.recent.copy_within(self.filled - self.history.., 0);
            self.filled = self.history;
        }
        self.filled += CHUNK;
        simd.vectorize(
            #[inline(always)]
            || {
                self.settle_chunk(simd);
                let (mut codes, mut bits) = ([0; CHUNK], 0);
                for (code, &pair) in codes.iter_mut().zip(&self.recent[self.filled - CHUNK..self.filled]) {
                    *code = u16::from_le_bytes(pair) % 256;
                    bits |= *code;
                }
                (usize::from(bits) < CODES).then_some(codes)
            },
        )
    }

    #[inline(always)]
    fn settle_chunk<S: Simd>(&mut self, simd: S) {
        let (Near { rows, nearest, pairs }, recent) = (&*self.near, &mut self.recent[..self.filled]);
        let (mut pending, mut next) = (simd.load(&self.pending.0), step_of(&self.pending.0, 0));
        for at in (self.filled - CHUNK..self.filled).step_by(BLOCK) {
            let (mut given, here) = (simd.splat(0), recent[at - self.history..at].as_ptr_range().end);
            for (offset, table) in &self.others {
                // SAFETY: the offset is more than a block, and at most the history.
                let tapped = unsafe { &*here.sub(*offset).cast() };
                given = simd.or(given, simd.look_up(table, simd.load_bytes(tapped)));
            }
            let given = simd.lanes(given);
            for (step, codes) in recent[at..at + BLOCK].as_chunks_mut::<STEP>().0.iter_mut().enumerate() {
                let free = !(step_of(&given, step) | next);
                pending = simd.drop_two_lanes(pending);
                next = step_of(&simd.lanes(pending), 0);
                let mut added = simd.splat(0);
                for place in 0..STEP {
                    let mex = (free >> (CODES * place)).trailing_zeros() as usize;
                    codes[place] = pairs[mex];
                    next |= nearest[place][mex];
                    added = simd.or(added, simd.load(&rows[place][mex].0));
                }
                pending = simd.or(pending, added);
            }
        }
        self.pending.0 = simd.lanes(pending);
    }
}

/// The second byte is the code as the upper half of a set sees it.
fn pair(code: usize) -> [u8; 2] {
    if code < CODES { [code as u8, code as u8 ^ 8] } else { NO_CODE }
}

#[inline(always)]
fn step_of(sets: &[u32; LANES], step: usize) -> u64 {
    u64::from(sets[2 * step]) | u64::from(sets[2 * step + 1]) << 32
}
