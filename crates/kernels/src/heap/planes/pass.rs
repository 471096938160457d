//! Finds the heaps of a range that have one value.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};

use sprague_core::table::{Cell, Values, with_cells};

use super::shifts::{BLOCK, BYTES, Block, Shifts};
use crate::heap::moves::Runs;
use crate::heap::simd::{SPAN, Simd, array_at};

/// The blocks that one pass hands to the next at a time.
pub const PIECE: usize = 32;

pub struct Piece<'a> {
    /// The heaps that have their value, and the bits past the last heap.
    pub settled: &'a mut [Block],
    pub found: &'a mut [[u16; BLOCK]],
}

/// What all passes over a range share.
pub struct Task<'a> {
    pub values: &'a Values,
    /// How many of the earlier heaps a move can reach.
    pub reach: usize,
    pub clearing: &'a Runs,
    pub heaps: Range<usize>,
    /// How many heaps have no value yet.
    pub left: &'a AtomicUsize,
}

pub struct Pass {
    pub shifts: Shifts,
    /// The heaps that have a move into the plane.
    pub covered: Vec<Block>,
}

impl Pass {
    /// Takes each piece of the range from the pass of the value before, and hands it on.
    pub fn run<'a, S: Simd>(
        &mut self,
        simd: S,
        task: &Task,
        value: usize,
        from: &Receiver<Piece<'a>>,
        to: &Sender<Piece<'a>>,
    ) {
        self.covered.fill(Block::CLEAR);
        for heap in task.clearing.between(task.heaps.start, task.heaps.end).take_while(|_| value == 0) {
            Block::set(&mut self.covered, heap - task.heaps.start);
        }
        simd.vectorize(
            #[inline(always)]
            || {
                let earlier = task.heaps.start - task.reach;
                let mut carried = with_cells!(task.values, cells => self.read_plane(simd, &cells[earlier..], value));
                for first in (0..self.covered.len()).step_by(PIECE) {
                    // This needs nothing from the pass before, and may be most of the work.
                    self.shifts.cover(simd, first, &mut self.covered[first..]);
                    let Ok(mut piece) = from.recv() else { return };
                    let count = self.settle(simd, first, &mut piece, value as u16, &mut carried);
                    task.left.fetch_sub(count, Relaxed);
                    let _ = to.send(piece);
                }
            },
        );
    }

    /// Starts the plane with the earlier heaps, and returns what their near moves cover of the first block.
    #[inline(always)]
    fn read_plane<S: Simd, T: Cell>(&mut self, simd: S, cells: &[T], wanted: usize) -> S::Vector {
        /// A vector loads slowly from words that were stored just before.
        const BUFFERED: usize = 16;
        let (front, blocks) = cells.as_rchunks::<BLOCK>();
        let (value, fits) = (T::truncate(wanted as u32), wanted <= T::MAX as usize);
        let mut buffer = [Block::CLEAR; BUFFERED];
        self.shifts.clear();
        if !front.is_empty() {
            let mut block = Block::CLEAR;
            for (at, cell) in (BLOCK - front.len()..).zip(front) {
                block.0[at / 8] |= u8::from(cell.index() == wanted) << (at % 8);
            }
            self.shifts.push(simd, simd.load_bytes(&block.0));
        }
        for blocks in blocks.chunks(BUFFERED) {
            for (block, cells) in buffer.iter_mut().zip(blocks).filter(|_| fits) {
                for word in 0..BLOCK / SPAN {
                    block.0.as_chunks_mut().0[word] = simd.equal(array_at(cells, word * SPAN), value).to_le_bytes();
                }
            }
            for block in &buffer[..blocks.len()] {
                self.shifts.push(simd, simd.load_bytes(&block.0));
            }
        }
        let mut covered = [simd.splat(0); 2];
        for (age, cell) in cells.iter().rev().take(BLOCK).enumerate() {
            if cell.index() == wanted {
                self.shifts.cover_near(simd, BLOCK - 1 - age, &mut covered);
            }
        }
        covered[1]
    }

    /// Gives the value to each heap that is neither settled nor covered when its turn comes, and counts those.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        piece: &mut Piece,
        value: u16,
        carried: &mut S::Vector,
    ) -> usize {
        let mut count = 0;
        for (at, (settled, found)) in (first..).zip(piece.settled.iter_mut().zip(piece.found.iter_mut())) {
            if at > first {
                self.shifts.cover(simd, at, &mut self.covered[at..]);
            }
            let (covered, before) = (&mut self.covered[at].0, simd.load_bytes(&settled.0));
            let mut near = [simd.or(simd.load_bytes(covered), simd.or(before, *carried)), simd.splat(0)];
            *covered = simd.bytes(near[0]);
            let (mut tried, mut bytes) = (*covered, !simd.equal(covered, u8::MAX));
            // One loop over the whole block, since the end of each loop is mispredicted.
            while bytes != 0 {
                let byte = bytes.trailing_zeros() as usize % BYTES;
                let bit = tried[byte].trailing_ones() as usize % 8;
                tried[byte] |= tried[byte].wrapping_add(1);
                bytes ^= u64::from(tried[byte] == u8::MAX) << byte;
                if covered[byte] >> bit & 1 == 0 {
                    self.shifts.cover_near(simd, 8 * byte + bit, &mut near);
                    *covered = simd.bytes(near[0]);
                    (found[8 * byte + bit], count) = (value, count + 1);
                }
            }
            let members = simd.xor(near[0], simd.splat(u32::MAX));
            settled.0 = simd.bytes(simd.or(before, members));
            self.shifts.push(simd, members);
            *carried = near[1];
        }
        count
    }
}
