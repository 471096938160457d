//! The mex of a fixed pattern of earlier heaps: `code[n] = mex { code[n - offset] ^ xor }` over a list of taps.
//!
//! A subtraction game has this form, and so have the common values of a splitting game. The options of a heap are a
//! bit set in `words` 32-bit words, and a vector holds one word for each of 16 heaps in a row. Taps fall in three
//! tiers by their offset:
//!
//! - far ones are [gathered](gather) by the caller for a whole chunk, on any thread;
//! - middle ones are gathered here for 16 heaps at a time;
//! - near ones depend on the 16 heaps in hand, so each new code ors a row of a table into the sets of the next 16.

use std::hint::select_unpredictable;

pub use self::narrow::Narrow;
pub use self::nibbles::{Nibbles, Scratch};
pub use self::taps::{Tap, gather, gather_cycles, insert};
use sprague_core::table::Cell;

use self::taps::{gather_block, load_set};
use super::simd::{LANES, Lanes, Simd, array_at};

/// The heaps that are settled at a time.
pub const CHUNK: usize = 128;
/// Taps with at least this offset are far.
pub const FAR: usize = 4 * CHUNK;
/// The codes before its first heap that a stencil needs.
pub const HISTORY: usize = FAR + CHUNK;
/// The code of a heap that is no option: it sets no bit, whatever the xor.
pub const ABSENT: u16 = u16::MAX;
/// The sizes of a set, in words, that have a kernel.
pub const WORD_COUNTS: [usize; 10] = [1, 2, 3, 4, 5, 6, 8, 12, 16, 32];
/// The codes kept in a row before the last ones move back to the front.
const RECENT: usize = HISTORY + 16 * CHUNK;

/// Evaluates an expression with the constant `$w` equal to `$words`, one of [`WORD_COUNTS`].
macro_rules! with_words {
    ($words:expr, $w:ident => $body:expr) => {
        with_words!($words, $w => $body; 1 2 3 4 5 6 8 12 16 32)
    };
    ($words:expr, $w:ident => $body:expr; $($count:literal)*) => {
        match $words {
            $($count => {
                const $w: usize = $count;
                $body
            })*
            _ => unreachable!("set sizes come from WORD_COUNTS"),
        }
    };
}

mod narrow;
mod nibbles;
// This comes after the macro that it uses.
mod taps;

/// Gives the code of a heap whose set is full, from the codes just before it, or gives up.
pub type Overflow<'a> = &'a mut dyn FnMut(usize, &[u16]) -> Option<u16>;

/// The near and middle taps, and the state that they carry from chunk to chunk.
pub struct Stencil {
    words: usize,
    /// For each code, what it adds to the sets of the next 16 heaps.
    near: Vec<Lanes>,
    /// The first lanes of `near`. Scalar loads from here keep the vectors off the path from one code to the next.
    nearest: Vec<u32>,
    /// Middle taps that apply once.
    direct: Vec<Tap>,
    /// Middle taps that apply, like the far ones, as they are and again with each echo added to their offset.
    echoed: Vec<Tap>,
    echoes: Vec<usize>,
    /// For each word, the options from echoed and far taps in the last chunk and in this one.
    echoing: Vec<[u32; 2 * CHUNK]>,
    /// What the near taps have added to the sets of the next 16 heaps.
    pending: Vec<Lanes>,
    recent: Vec<u16>,
    filled: usize,
}

impl Stencil {
    /// Codes are below `codes`. The offsets of the taps are below [`FAR`], and no echo is longer than a chunk.
    pub fn new(words: usize, codes: usize, mut direct: Vec<Tap>, mut echoed: Vec<Tap>, echoes: Vec<usize>) -> Self {
        for tap in echoed.extract_if(.., |tap| tap.offset <= LANES) {
            direct.extend([0].iter().chain(&echoes).map(|echo| Tap { offset: tap.offset + echo, ..tap }));
        }
        let mut near = vec![Lanes::default(); codes * words];
        for tap in direct.extract_if(.., |tap| tap.offset <= LANES) {
            for (code, row) in near.chunks_exact_mut(words).enumerate() {
                insert(row, words, tap.offset - 1, code ^ tap.xor as usize);
            }
        }
        let nearest = near.iter().map(|row| row.0[0]).collect();
        // The nearest taps go last, as they wait for the codes that were just stored.
        for taps in [&mut direct, &mut echoed] {
            taps.sort_unstable_by(|a, b| b.cmp(a));
            taps.dedup();
            assert!(taps.iter().all(|tap| tap.offset <= HISTORY));
        }
        let echoing = vec![[0; 2 * CHUNK]; if echoes.is_empty() { 0 } else { words }];
        let pending = vec![Lanes::default(); words];
        Stencil {
            words,
            near,
            nearest,
            direct,
            echoed,
            echoes,
            echoing,
            pending,
            recent: vec![ABSENT; RECENT],
            filled: HISTORY,
        }
    }

    /// Starts after the codes in `history`. With echoes, `far` holds the far options of the last chunk of those.
    pub fn start<S: Simd>(&mut self, simd: S, history: &[u16; HISTORY], far: &mut [Lanes]) {
        self.recent[..HISTORY].copy_from_slice(history);
        self.filled = HISTORY;
        self.pending.fill(Lanes::default());
        for (age, &code) in history.iter().rev().take(LANES).enumerate().filter(|(_, code)| **code != ABSENT) {
            for (pending, row) in self.pending.iter_mut().zip(&self.near[code.index() * self.words..]) {
                pending.0.iter_mut().zip(&row.0[age..]).for_each(|(set, added)| *set |= added);
            }
        }
        if !self.echoes.is_empty() {
            gather(simd, self.words, history, HISTORY - CHUNK, &self.echoed, far);
            for (at, set) in far.iter().enumerate() {
                self.echoing[at % self.words][CHUNK + at / self.words * LANES..][..LANES].copy_from_slice(&set.0);
            }
        }
    }

    /// The codes of the next chunk, given its far options. There are fewer if `overflow` gives up, and then the stencil
    /// must start again.
    pub fn settle<S: Simd>(&mut self, simd: S, far: &[Lanes], overflow: Overflow) -> &[u16] {
        if self.filled == RECENT {
            self.recent.copy_within(RECENT - HISTORY.., 0);
            self.filled = HISTORY;
        }
        let first = self.filled;
        self.filled += with_words!(self.words, W => simd.vectorize(
            #[inline(always)]
            || self.settle_chunk::<S, W>(simd, far.as_chunks().0, overflow),
        ));
        &self.recent[first..self.filled]
    }

    #[inline(always)]
    fn settle_chunk<S: Simd, const W: usize>(&mut self, simd: S, far: &[[Lanes; W]], overflow: Overflow) -> usize {
        let (near, recent) = (self.near.as_chunks::<W>().0, self.recent.as_mut_slice());
        let nearest = &self.nearest.as_chunks::<W>().0[..near.len()];
        for echoing in &mut self.echoing {
            echoing.copy_within(CHUNK.., 0);
        }
        let mut pending = load_set(simd, array_at::<_, W>(&self.pending, 0));
        for (block, far) in far[..CHUNK / LANES].iter().enumerate() {
            let at = self.filled + block * LANES;
            let recent = &mut recent[..at + LANES];
            let mut set = load_set(simd, far);
            // SAFETY: `new` checked that no offset passes HISTORY, and `filled` is at least that.
            unsafe { gather_block(simd, recent, at, &self.echoed, &mut set) };
            if let Some(echoing) = self.echoing.first_chunk_mut::<W>() {
                let here = CHUNK + block * LANES;
                for word in 0..W {
                    echoing[word][here..here + LANES].copy_from_slice(&simd.lanes(set[word]));
                }
                for echo in &self.echoes {
                    for word in 0..W {
                        set[word] = simd.or(set[word], simd.load(array_at(&echoing[word], here - echo)));
                    }
                }
            }
            // SAFETY: as above.
            unsafe { gather_block(simd, recent, at, &self.direct, &mut set) };

            for word in 0..W {
                pending[word] = simd.or(pending[word], set[word]);
            }
            let mut options = [0; W];
            for word in 0..W {
                options[word] = simd.first_lane(pending[word]);
            }
            for heap in at..at + LANES {
                let mut code = mex(&options);
                if code == 32 * W {
                    std::hint::cold_path();
                    let Some(beyond) = overflow(heap - self.filled, &recent[..heap]) else { return heap - self.filled };
                    code = beyond.index();
                }
                recent[heap] = code as u16;
                let row = &near[code];
                for word in 0..W {
                    let rest = simd.drop_first_lane(pending[word]);
                    options[word] = simd.first_lane(rest) | nearest[code][word];
                    pending[word] = simd.or(rest, simd.load(&row[word].0));
                }
            }
        }
        for (kept, pending) in self.pending.iter_mut().zip(pending) {
            kept.0 = simd.lanes(pending);
        }
        CHUNK
    }
}

/// The first clear bit, or `32 * W` if there is none, found without a branch.
#[inline(always)]
fn mex<const W: usize>(set: &[u32; W]) -> usize {
    if W == 1 {
        return set[0].trailing_ones() as usize;
    }
    let mut least = 32 * W;
    for pair in (0..W.div_ceil(2)).rev() {
        let high = if 2 * pair + 1 < W { set[2 * pair + 1] } else { 0 };
        let bits = u64::from(set[2 * pair]) | u64::from(high) << 32;
        let here = 64 * pair + bits.trailing_ones() as usize;
        least = if 2 * pair + 2 >= W { here } else { select_unpredictable(bits == u64::MAX, least, here) };
    }
    least
}
