//! A growing plane of bits, and its union over shifts by each of a set of amounts.
//!
//! The plane is kept once for each remainder modulo 8 that an amount has, so a shift is a load from a byte address.

use sprague_core::budget::{Budget, Stop};

use crate::heap::simd::{LANES, Simd, array_at};

/// The heaps in a vector.
pub const BLOCK: usize = 512;
pub const BYTES: usize = BLOCK / 8;
/// The blocks that are covered together, in registers.
pub const GROUP: usize = 4;
/// An amount is applied to runs of this many blocks: the most that it passes, so that they read only finished ones.
/// Long runs let neighbouring amounts share what they bring into the cache.
const RUNS: [usize; 5] = [1, GROUP, 8 * GROUP, 64 * GROUP, 512 * GROUP];
/// The amounts of a batch differ by no more than this, so that they share the first-level cache.
const BATCH_SPAN: usize = 5 << 15;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [u8; BYTES]);

impl Block {
    pub const CLEAR: Block = Block([0; BYTES]);

    pub fn set(blocks: &mut [Block], bit: usize) {
        blocks[bit / BLOCK].0[bit / 8 % BYTES] |= 1 << (bit % 8);
    }
}

#[derive(Default)]
struct Batch {
    /// In ascending order.
    amounts: Vec<usize>,
    /// For each amount, how far its bits lie from the place of the block that they cover. It wraps around.
    distances: Vec<usize>,
}

pub struct Shifts {
    /// For each of [`RUNS`].
    batches: [Vec<Batch>; RUNS.len()],
    /// The amounts below a block as bits, after a clear block, and shifted by 0 to 7.
    near: [[u8; 3 * BYTES]; 8],
    remainders: Vec<usize>,
    /// For each remainder, a clear group and then the plane, shifted by that remainder.
    copies: Vec<Block>,
    /// The blocks in a copy.
    stride: usize,
    /// The blocks in each copy so far, and the last lane of the plane.
    filled: usize,
    last_lane: u32,
    /// The blocks before this one are clear.
    earliest: usize,
}

impl Shifts {
    /// For a plane of `known` blocks and then `new` ones, which are whole groups. The amounts ascend.
    pub fn new(amounts: &[usize], known: usize, new: usize, budget: &Budget) -> Result<Self, Stop> {
        let (close, far) = amounts.split_at(amounts.partition_point(|&amount| amount < BLOCK));
        let mut near = [[0; 3 * BYTES]; 8];
        for (shift, near) in near.iter_mut().enumerate() {
            close.iter().map(|amount| BLOCK + amount + shift).for_each(|bit| near[bit / 8] |= 1 << (bit % 8));
        }
        let remainders: Vec<usize> = (0..8).filter(|&rest| far.iter().any(|amount| amount % 8 == rest)).collect();
        let (stride, mut copies) = (GROUP + known + new, Vec::new());
        budget.reserve(&mut copies, stride * remainders.len())?;
        copies.resize(stride * remainders.len(), Block::CLEAR);

        budget.admit(24 * far.len() as u64)?;
        let mut batches: [Vec<Batch>; RUNS.len()] = Default::default();
        let level_of = |amount: usize| RUNS.partition_point(|run| run * BLOCK <= amount) - 1;
        for amounts in far.chunk_by(|&a, &b| level_of(a) == level_of(b)) {
            let (level, mut amounts) = (level_of(amounts[0]), amounts.to_vec());
            // Each remainder reads its own copy, so only short amounts of different remainders fit the cache together.
            let class = |amount: usize| if level < 2 { 0 } else { amount % 8 };
            amounts.sort_by_key(|&amount| class(amount));
            for amount in amounts {
                let joins = |first: usize| class(first) == class(amount) && amount - first < BATCH_SPAN;
                let last = batches[level].pop_if(|batch| joins(batch.amounts[0]));
                let batch = batches[level].push_mut(last.unwrap_or_default());
                let copy = remainders.partition_point(|&rest| rest < amount % 8);
                batch.amounts.push(amount);
                batch.distances.push((copy * stride * BYTES).wrapping_sub(amount / 8));
            }
        }
        Ok(Shifts { batches, near, remainders, copies, stride, filled: GROUP, last_lane: 0, earliest: GROUP })
    }

    pub fn clear(&mut self) {
        (self.filled, self.last_lane, self.earliest) = (GROUP, 0, GROUP);
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, block: S::Vector) {
        let before = simd.push_first_lane(block, self.last_lane);
        for (copy, &shift) in self.remainders.iter().enumerate() {
            let carried = simd.shift_right(before, simd.splat(32 - shift as u32));
            let shifted = simd.or(simd.shift_left(block, simd.splat(shift as u32)), carried);
            self.copies[copy * self.stride + self.filled].0 = simd.bytes(shifted);
        }
        if self.earliest == self.filled && simd.all_ones(simd.xor(block, simd.splat(u32::MAX))) {
            self.earliest += 1;
        }
        (self.filled, self.last_lane) = (self.filled + 1, simd.lanes(block)[LANES - 1]);
    }

    /// Adds what the amounts below a block reach from a bit of the first of two blocks.
    #[inline(always)]
    pub fn cover_near<S: Simd>(&self, simd: S, bit: usize, covered: &mut [S::Vector; 2]) {
        for (block, covered) in covered.iter_mut().enumerate() {
            let added = array_at(&self.near[bit % 8], (block + 1) * BYTES - bit % BLOCK / 8);
            *covered = simd.or(*covered, simd.load_bytes(added));
        }
    }

    /// Completes what the other amounts cover of the next block, which is the `at`th new one and starts `covered`.
    #[inline(always)]
    pub fn cover<S: Simd>(&self, simd: S, at: usize, covered: &mut [Block]) {
        for (batches, &run) in self.batches[1..].iter().zip(&RUNS[1..]) {
            if at & (run - 1) != 0 {
                break;
            }
            let run = run.min(covered.len());
            for batch in batches {
                self.cover_run::<S, GROUP>(simd, batch, covered[..run].as_chunks_mut().0);
            }
        }
        for batch in &self.batches[0] {
            self.cover_run::<S, 1>(simd, batch, covered[..1].as_chunks_mut().0);
        }
    }

    #[inline(always)]
    fn cover_run<S: Simd, const N: usize>(&self, simd: S, batch: &Batch, groups: &mut [[Block; N]]) {
        assert!(self.filled + N * groups.len() <= self.stride && self.earliest >= N);
        let reach = |block: usize| (block + N - self.earliest) * BLOCK;
        let are_all = batch.amounts.last().is_some_and(|&most| most < reach(self.filled));
        let mut count = if are_all { batch.amounts.len() } else { 0 };
        for (number, group) in groups.iter_mut().enumerate() {
            let block = self.filled + number * N;
            while count < batch.amounts.len() && batch.amounts[count] < reach(block) {
                count += 1;
            }
            if count == 0 {
                continue;
            }
            let here = self.copies.as_ptr().wrapping_add(block).cast::<[[u8; BYTES]; N]>();
            let mut unions = [simd.splat(0); N];
            for at in 0..N {
                unions[at] = simd.load_bytes(&group[at].0);
            }
            for &distance in &batch.distances[..count] {
                // SAFETY: the group lies in the first copy, so these bytes end in the amount's copy. The amount is
                // below `reach`, so they start at most `N` blocks before the earliest, which is inside that copy too.
                let shifted = unsafe { &*here.wrapping_byte_add(distance) };
                for at in 0..N {
                    unions[at] = simd.or(unions[at], simd.load_bytes(&shifted[at]));
                }
            }
            for at in 0..N {
                group[at].0 = simd.bytes(unions[at]);
            }
        }
    }
}
