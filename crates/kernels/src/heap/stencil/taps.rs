//! Adds the options from taps to the sets of 16 heaps at a time.

use sprague_core::table::Cell;

#[cfg(target_feature = "simd128")]
use crate::heap::simd::wasm::sets;
use crate::heap::simd::{LANES, Lanes, Simd};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tap {
    pub offset: usize,
    pub xor: u32,
}

/// The cycles that `taps` taps cost per heap.
pub fn gather_cycles(taps: usize, words: usize) -> usize {
    taps * (5 * words + 2) / (4 * LANES)
}

/// Adds the options that `taps` give to the heaps from `at` on, whose sets are `sets`: `words` vectors per 16 heaps.
pub fn gather<S: Simd, T: Cell>(simd: S, words: usize, codes: &[T], at: usize, taps: &[Tap], sets: &mut [Lanes]) {
    /// So few taps stream through the cache together.
    const BATCH: usize = 64;
    with_words!(words, W => simd.vectorize(
        #[inline(always)]
        move || {
            for taps in taps.chunks(BATCH) {
                let heaps = sets.len() / W * LANES;
                assert!(taps.iter().fold(true, |all, tap| all & (tap.offset <= at) & (at + heaps <= codes.len() + tap.offset)));
                for (block, set) in sets.as_chunks_mut::<W>().0.iter_mut().enumerate() {
                    let mut vectors = load_set(simd, set);
                    // SAFETY: the assertion covers every block.
                    unsafe { gather_block(simd, codes, at + block * LANES, taps, &mut vectors) };
                    for word in 0..W {
                        set[word].0 = simd.lanes(vectors[word]);
                    }
                }
            }
        },
    ))
}

/// Adds `code` to the set of one heap, if the set reaches that far.
pub fn insert(sets: &mut [Lanes], words: usize, heap: usize, code: usize) {
    if code / 32 < words {
        sets[heap / LANES * words + code / 32].0[heap % LANES] |= 1 << (code % 32);
    }
}

#[inline(always)]
pub fn load_set<S: Simd, const W: usize>(simd: S, set: &[Lanes; W]) -> [S::Vector; W] {
    let mut vectors = [simd.splat(0); W];
    for word in 0..W {
        vectors[word] = simd.load(&set[word].0);
    }
    vectors
}

/// # Safety
///
/// For each tap, `codes` must hold the 16 items from `at - tap.offset` on. Checking that here would halve the speed.
#[inline(always)]
pub unsafe fn gather_block<S: Simd, T: Cell, const W: usize>(
    simd: S,
    codes: &[T],
    at: usize,
    taps: &[Tap],
    set: &mut [S::Vector; W],
) {
    let here = codes.as_ptr().wrapping_add(at);
    #[cfg(target_feature = "simd128")]
    if sets::suit::<T>(taps.len(), W) {
        // SAFETY: the caller's promise.
        let rows = taps.iter().map(|tap| (unsafe { &*here.wrapping_sub(tap.offset).cast() }, tap.xor));
        let found = sets::sets_of::<T, W>(rows);
        return (0..W).for_each(|word| set[word] = simd.or(set[word], simd.load(&found[word])));
    }
    // Taps go in pairs, because one instruction can or three vectors.
    let (pairs, odd) = taps.as_chunks::<2>();
    for [a, b] in pairs {
        // SAFETY: the caller's promise.
        let (a, b) = unsafe { (tapped(simd, here, a), tapped(simd, here, b)) };
        for (word, set) in set.iter_mut().enumerate() {
            *set = simd.or(*set, simd.or(one_hot(simd, a, word), one_hot(simd, b, word)));
        }
    }
    for tap in odd {
        // SAFETY: the caller's promise.
        let options = unsafe { tapped(simd, here, tap) };
        for (word, set) in set.iter_mut().enumerate() {
            *set = simd.or(*set, one_hot(simd, options, word));
        }
    }
}

/// # Safety
///
/// The 16 codes that start `tap.offset` before `here` must be readable.
#[inline(always)]
unsafe fn tapped<S: Simd, T: Cell>(simd: S, here: *const T, tap: &Tap) -> S::Vector {
    // SAFETY: the caller's promise.
    let codes = unsafe { &*here.wrapping_sub(tap.offset).cast::<[T; LANES]>() };
    simd.xor(simd.load(codes), simd.splat(tap.xor))
}

/// One word of the sets that hold just `codes`. A code that belongs to another word shifts its bit out.
#[inline(always)]
fn one_hot<S: Simd>(simd: S, codes: S::Vector, word: usize) -> S::Vector {
    simd.shift_left(simd.splat(1), simd.subtract(codes, simd.splat(32 * word as u32)))
}
