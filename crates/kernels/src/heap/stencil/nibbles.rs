//! Gathers many taps that lie close together, in fewer operations than [single ones](super::gather) take.
//!
//! Codes fall into *groups* of 16. The stretch that the taps read is first spread into a row of bytes for each group,
//! which has the low four bits of that group's codes and the top bit elsewhere. A tap's xor then only picks the row and the
//! table, and one lookup gives eight bits of the sets of 64 heaps.

use super::{CHUNK, Tap};
use crate::heap::simd::{LANES, Lanes, SPAN, Simd, array_at};

const GROUP: usize = 16;
/// The most bytes in all rows, which stay in the first-level cache.
const MOST_BYTES: usize = 1 << 14;
const LONGEST_ROW: usize = 1 << 11;

/// For each xor, the bit of each code among the first eight of its group, and among the last eight.
static TABLES: [[[u8; GROUP]; 2]; GROUP] = {
    let (mut tables, mut at) = ([[[0; GROUP]; 2]; GROUP], 0);
    while at < GROUP * GROUP {
        let option = (at / GROUP) ^ (at % GROUP);
        tables[at / GROUP][option / 8][at % GROUP] = 1 << (option % 8);
        at += 1;
    }
    tables
};

/// Taps in batches that are spread together.
#[derive(Default)]
pub struct Nibbles {
    words: usize,
    /// The groups that have rows. A batch that meets a code beyond them is gathered tap by tap.
    rows: usize,
    /// The bytes from one row to the next.
    stride: usize,
    batches: Vec<Batch>,
}

struct Batch {
    taps: Vec<Tap>,
    /// The offset at which the rows start, less than a vector past that of the last tap.
    offset: usize,
    /// The heaps that are spread, in whole vectors.
    heaps: usize,
    /// For each group of a set, the taps that may add to it.
    reads: Vec<Vec<Read>>,
}

#[derive(Clone, Copy)]
struct Read {
    /// Among the bytes of all rows.
    place: u16,
    /// Among the bytes of [`TABLES`].
    tables: u16,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([u8; SPAN]);

/// What a thread needs to gather.
#[derive(Default)]
pub struct Scratch {
    rows: Vec<Line>,
    /// For each eight codes, a byte of each heap's set.
    bytes: Vec<[u8; CHUNK]>,
}

impl Nibbles {
    /// Takes those of `taps` that are worth it, and returns the others. They are in ascending order of offset, and
    /// hardly any code is above `largest`.
    pub fn new<S: Simd>(words: usize, largest: usize, mut taps: &[Tap]) -> (Self, Vec<Tap>) {
        let (rows, groups) = (largest / GROUP + 1, 2 * words);
        let stride = (MOST_BYTES / rows / SPAN * SPAN).clamp(2 * CHUNK, LONGEST_ROW);
        let (mut batches, mut others) = (Vec::new(), Vec::new());
        while let Some(first) = taps.first() {
            let near = &taps[..taps.partition_point(|tap| tap.offset - first.offset <= stride - CHUNK)];
            let heaps = |count: usize| (near[count - 1].offset - first.offset + CHUNK).next_multiple_of(SPAN);
            // In operations for each chunk.
            let saving = |count: usize| count * (48 * words + 48 - 22 * groups.min(rows));
            let gain = |count: usize| saving(count).saturating_sub(40 * groups + heaps(count) / SPAN * (8 * rows + 24));
            let best = (1..=near.len()).filter(|_| S::ZEROES).max_by_key(|&count| gain(count));
            let Some(count) = best.filter(|&count| gain(count) > 0) else {
                let skipped = near.len().div_ceil(2);
                others.extend(&taps[..skipped]);
                taps = &taps[skipped..];
                continue;
            };
            let offset = first.offset + heaps(count) - CHUNK;
            let read = |group: usize, tap: &Tap| {
                let (row, xor) = (group ^ (tap.xor as usize / GROUP), tap.xor as usize % GROUP);
                (row < rows).then(|| Read {
                    place: (row * stride + offset - tap.offset) as u16,
                    tables: (2 * GROUP * xor) as u16,
                })
            };
            let reads = (0..groups).map(|group| near[..count].iter().filter_map(|tap| read(group, tap)).collect());
            batches.push(Batch { taps: near[..count].to_vec(), offset, heaps: heaps(count), reads: reads.collect() });
            taps = &taps[count..];
        }
        assert!(rows * stride <= 1 << u16::BITS);
        (Nibbles { words, rows, stride, batches }, others)
    }

    /// Adds the options of the chunk at `at` to its `sets`. The codes start at least a vector before any that is tapped.
    pub fn gather<S: Simd>(&self, simd: S, codes: &[u16], at: usize, scratch: &mut Scratch, sets: &mut [Lanes]) {
        if !S::ZEROES || self.batches.is_empty() {
            return;
        }
        scratch.rows.resize(self.rows * self.stride / SPAN, Line([0; SPAN]));
        scratch.bytes.clear();
        scratch.bytes.resize(4 * self.words, [0; CHUNK]);
        simd.vectorize(
            #[inline(always)]
            || {
                for batch in &self.batches {
                    if !self.spread(&codes[at - batch.offset..][..batch.heaps], &mut scratch.rows) {
                        super::gather(simd, self.words, codes, at, &batch.taps, sets);
                        continue;
                    }
                    for (reads, bytes) in batch.reads.iter().zip(scratch.bytes.as_chunks_mut().0) {
                        // SAFETY: `new` made each read lie within one of the rows.
                        unsafe { look_up(simd, scratch.rows.as_ptr().cast(), reads, bytes) };
                    }
                }
                let words = self.words;
                for (word, bytes) in scratch.bytes.as_chunks::<4>().0.iter().enumerate() {
                    for block in 0..CHUNK / LANES {
                        let mut set = simd.load(&sets[block * words + word].0);
                        for (place, bytes) in bytes.iter().enumerate() {
                            let byte = simd.load::<u8>(array_at(bytes, block * LANES));
                            set = simd.or(set, simd.shift_left(byte, simd.splat(8 * place as u32)));
                        }
                        sets[block * words + word].0 = simd.lanes(set);
                    }
                }
            },
        )
    }

    /// Whether every code has its row.
    #[inline(always)]
    fn spread(&self, codes: &[u16], rows: &mut [Line]) -> bool {
        /// The rows whose codes fit seven bits.
        const PAGE: usize = 8;
        let lines = self.stride / SPAN;
        for (number, page) in rows.chunks_mut(PAGE * lines).enumerate() {
            for (at, codes) in codes.as_chunks::<SPAN>().0.iter().enumerate() {
                let mut bytes = [0u8; SPAN];
                for place in 0..SPAN {
                    bytes[place] = codes[place].wrapping_sub((number * PAGE * GROUP) as u16).min(255) as u8;
                }
                let (mut line, mut first) = (at, 0u8);
                while let Some(Line(spread)) = page.get_mut(line) {
                    for place in 0..SPAN {
                        spread[place] = (bytes[place] ^ first).saturating_add(128 - GROUP as u8);
                    }
                    (line, first) = (line + lines, first.wrapping_add(GROUP as u8));
                }
            }
        }
        // An absent code is the last of all, which wraps around.
        usize::from(codes.iter().fold(0, |most, code| code.wrapping_add(1).max(most))) <= self.rows * GROUP
    }
}

/// # Safety
///
/// A chunk of bytes must be readable at each place.
#[inline(always)]
unsafe fn look_up<S: Simd>(simd: S, rows: *const u8, reads: &[Read], bytes: &mut [[u8; CHUNK]; 2]) {
    const VECTORS: usize = CHUNK / SPAN;
    let mut sets = [[simd.splat(0); VECTORS]; 2];
    for half in 0..2 {
        for (set, bytes) in sets[half].iter_mut().zip(bytes[half].as_chunks().0) {
            *set = simd.load_bytes(bytes);
        }
    }
    for read in reads {
        // SAFETY: the caller's promise, and `new` names only tables that exist.
        let (row, tables) = unsafe {
            let tables = TABLES.as_ptr().byte_add(read.tables.into());
            (&*rows.add(read.place.into()).cast::<[[u8; SPAN]; VECTORS]>(), &*tables)
        };
        for vector in 0..VECTORS {
            let nibbles = simd.load_bytes(&row[vector]);
            for half in 0..2 {
                sets[half][vector] = simd.or(sets[half][vector], simd.look_up(&tables[half], nibbles));
            }
        }
    }
    for half in 0..2 {
        for (&set, bytes) in sets[half].iter().zip(bytes[half].as_chunks_mut().0) {
            *bytes = simd.bytes(set);
        }
    }
}
