//! Subtraction games with many scattered amounts, sieved one value at a time.
//!
//! The heaps of value `v` are those that have no smaller value and no move to a heap of value `v`. So a range of heaps
//! is settled by a pass for each value, which needs only the *plane* of that value: a bit for each heap that has it.
//! Shifting the plane by an amount covers the heaps that can move into it, a block at a time.
//! A pass needs the one before it only as far as it has come itself, so threads take the values in turn.

mod pass;
mod shifts;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::Values;

use self::pass::{PIECE, Pass, Piece, Task};
use self::shifts::{BLOCK, Block, GROUP, Shifts};
use super::cycle_meter::CycleMeter;
use super::moves::Runs;
use super::simd::Simd;
use super::tuning::Tuning;

/// Each pass reads the earlier heaps again. With this many new heaps for each of those, divided by the number of
/// amounts, that is a small part of its work.
const HEAPS_PER_REREAD: usize = 2048;
const SHORTEST_RANGE: usize = 1 << 15;
/// Each thread keeps a plane of its own.
const MOST_THREADS: usize = 8;

/// The cycles that these heaps cost for each value.
fn cycles_per_pass(amounts: usize, heaps: usize) -> usize {
    (amounts + 64) * heaps / 300
}

pub fn cycles_per_heap(amounts: usize, values: usize) -> usize {
    32 + cycles_per_pass(amounts, values)
}

/// A range of heaps that is being settled. It outlasts a stop.
pub struct Planes {
    pub heaps: Range<usize>,
    /// The next pass is for this value.
    pub value: usize,
    reach: usize,
    cycles_per_pass: usize,
    /// One for each thread.
    passes: Vec<Pass>,
    settled: Vec<Block>,
    found: Vec<u16>,
    left: AtomicUsize,
}

impl Planes {
    /// Starts on some of `wanted`. `amounts` ascend, and are complete for those heaps.
    pub fn new(wanted: Range<usize>, amounts: &[usize], tuning: &Tuning, budget: &Budget) -> Result<Self, Stop> {
        // No move reads heap 0.
        let reach = amounts.last().map_or(0, |&most| most.min(wanted.start - 1));
        let enough = (HEAPS_PER_REREAD * reach / amounts.len().max(1)).max(SHORTEST_RANGE).min(tuning.longest_range);
        let len = wanted.len().div_ceil(wanted.len().div_ceil(enough));
        let (heaps, blocks) = (wanted.start..wanted.start + len, len.div_ceil(BLOCK).next_multiple_of(GROUP));
        let amounts = &amounts[..amounts.partition_point(|&amount| amount < heaps.end)];

        let cycles_per_pass = cycles_per_pass(amounts.len(), len);
        let threads = if 4 * cycles_per_pass < tuning.threaded_cycles { 1 } else { budget.threads().min(MOST_THREADS) };
        let pass = |_| {
            let shifts = Shifts::new(amounts, reach.div_ceil(BLOCK), blocks, budget)?;
            Ok(Pass { shifts, covered: vec![Block::CLEAR; blocks] })
        };
        let passes = (0..threads).map(pass).collect::<Result<_, Stop>>()?;
        budget.admit(3 * len as u64)?;
        let (mut settled, found) = (vec![Block::CLEAR; blocks], vec![0; blocks * BLOCK]);
        (len..blocks * BLOCK).for_each(|bit| Block::set(&mut settled, bit));
        Ok(Planes { heaps, value: 0, reach, cycles_per_pass, passes, settled, found, left: len.into() })
    }

    /// Appends the range to `values`, or gives up after `most_values` passes.
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        clearing: &Runs,
        values: &mut Values,
        most_values: usize,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        self.run_passes(simd, clearing, values, most_values, meter)?;
        if *self.left.get_mut() > 0 { Ok(()) } else { values.append(&self.found[..self.heaps.len()], meter.budget) }
    }

    fn run_passes<S: Simd>(
        &mut self,
        simd: S,
        clearing: &Runs,
        values: &Values,
        most_values: usize,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        let task = &Task { values, reach: self.reach, clearing, heaps: self.heaps.clone(), left: &self.left };
        // The pieces go round a ring of threads.
        let (mut next, inbox) = channel();
        for (settled, found) in self.settled.chunks_mut(PIECE).zip(self.found.as_chunks_mut().0.chunks_mut(PIECE)) {
            let _ = next.send(Piece { settled, found });
        }
        let (own, others) = self.passes.split_at_mut(1);
        meter.budget.scope(|spawn| {
            let mut helpers = Vec::new();
            for pass in others {
                let ((before, from), to, (order, orders)) = (channel(), next.clone(), channel());
                let work = move || orders.iter().for_each(|value| pass.run(simd, task, value, &from, &to));
                // If the host refuses a thread, the ring is shorter.
                if spawn(Box::new(work)) {
                    next = before;
                    helpers.push(order);
                }
            }
            // The helpers finish what they were given, so a stop leaves no pass half done.
            while task.left.load(Relaxed) > 0 && self.value < most_values {
                helpers.iter().rev().zip(self.value + 1..).for_each(|(helper, value)| _ = helper.send(value));
                own[0].run(simd, task, self.value, &inbox, &next);
                self.value += 1 + helpers.len();
                meter.spend(self.cycles_per_pass, task.heaps.end - task.left.load(Relaxed))?;
            }
            Ok(())
        })
    }
}
