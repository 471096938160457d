//! One run of guessing and verifying, on any number of threads.
//!
//! The leader settles chunk after chunk. Two kinds of job go to whichever thread is free: gathering the far options of
//! the next few chunks, and verifying the batches behind. The leader does a job itself rather than wait long for it,
//! so a helper that loses its processor costs next to nothing.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::*;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;
use std::{hint, thread};

use sprague_core::budget::Stop;
use sprague_core::table::Cell;

use super::append_only::AppendOnly;
use super::guess::{Chunk, Pattern};
use super::verify::{Claim, Verifier};
use crate::heap::cycle_meter::CycleMeter;
use crate::heap::simd::{LANES, Lanes, Simd, array_at};
use crate::heap::stencil::{CHUNK, FAR, HISTORY, Scratch};

/// The chunks, from the one in hand on, whose far options depend only on known codes.
const OPEN_CHUNKS: usize = FAR / CHUNK;
/// About what one turn of a waiting loop takes.
const CYCLES_PER_SPIN: usize = 100;

/// Keeps what one thread writes often off the cache lines that the others read.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

/// The far options from one job.
#[derive(Default)]
struct Delivery {
    job: Option<usize>,
    sets: Vec<Lanes>,
}

/// What one thread gathers with.
#[derive(Default)]
struct Gatherer {
    sets: Vec<Lanes>,
    scratch: Scratch,
}

pub struct Run<'a, S, T: Cell> {
    simd: S,
    pattern: &'a Pattern,
    claim: Claim<'a>,
    heaps: Range<usize>,
    batch: usize,
    helpers: usize,
    /// The jobs into which the far taps of a chunk are divided: none if the leader keeps them to itself.
    shares: usize,
    /// The place of the first new heap among the codes.
    history: usize,
    cells: Padded<AppendOnly<'a, T>>,
    codes: Padded<AppendOnly<'a, u16>>,
    next_gather: Padded<AtomicUsize>,
    deliveries: Vec<Padded<Mutex<Delivery>>>,
    next_batch: Padded<AtomicUsize>,
    /// No heap from this one on is kept.
    first_doubt: AtomicUsize,
    guessing_over: AtomicBool,
}

impl<'a, S: Simd, T: Cell> Run<'a, S, T> {
    /// `cells` ends where `heaps` starts and `codes` with the codes of its last heaps. Both have room for `heaps`.
    pub fn new(
        simd: S,
        pattern: &'a mut Pattern,
        claim: Claim<'a>,
        (cells, codes): (&'a mut Vec<T>, &'a mut Vec<u16>),
        end: usize,
        batch: usize,
        helpers: usize,
    ) -> Self {
        let worth_sharing = CHUNK * pattern.far_cycles_per_heap() / claim.tuning.job_cycles;
        let shares = helpers.div_ceil(OPEN_CHUNKS - 1).min(worth_sharing);
        pattern.share_out::<S>(shares);
        Run {
            simd,
            pattern,
            claim,
            heaps: cells.len()..end,
            batch,
            helpers,
            shares,
            history: codes.len(),
            cells: Padded(AppendOnly::new(cells)),
            codes: Padded(AppendOnly::new(codes)),
            next_gather: Padded::default(),
            deliveries: (0..OPEN_CHUNKS * shares).map(|_| Padded::default()).collect(),
            next_batch: Padded::default(),
            first_doubt: AtomicUsize::new(end),
            guessing_over: AtomicBool::new(false),
        }
    }

    /// Appends guesses, and returns the length up to which they are right. There is a verifier for every thread.
    pub fn finish(self, verifiers: &mut [Verifier], meter: &mut CycleMeter) -> (usize, Result<(), Stop>) {
        let (own, others) = verifiers.split_at_mut(1);
        let outcome = meter.budget.scope(|spawn| {
            for verifier in &mut others[..self.helpers] {
                // If the host has no thread to spare, the leader does that work too.
                spawn(Box::new(|| self.help(verifier)));
            }
            let _dismissal = Dismissal(&self.guessing_over);
            let outcome = self.lead(&mut own[0], meter);
            let keep = if outcome.is_ok() { self.cells.0.items().len() } else { self.unclaimed() };
            self.first_doubt.fetch_min(keep, Relaxed);
            self.guessing_over.store(true, Release);
            while self.verify_next(&mut own[0], 0) {}
            outcome
        });
        (self.first_doubt.load(Relaxed), outcome)
    }

    fn lead(&self, verifier: &mut Verifier, meter: &mut CycleMeter) -> Result<(), Stop> {
        let (simd, pattern) = (self.simd, self.pattern);
        let (mut new_cells, mut new_codes) = (self.cells.0.writer(), self.codes.0.writer());
        let (cycles, mut next_batch_end) = (CHUNK * pattern.cycles_per_heap(), self.batch);
        // Takes the codes of a chunk, and says whether to go on.
        let mut accept = |number: usize, codes: &[u16]| {
            let heap = self.heaps.start + number * CHUNK;
            let (count, mut guesses) = (codes.len().min(self.heaps.end - heap), [T::default(); CHUNK]);
            simd.vectorize(
                #[inline(always)]
                || pattern.rarity.decode(codes, heap, &mut guesses),
            );
            new_cells.append(&guesses[..count]);
            new_codes.append(&codes[..count]);
            if (number + 1) * CHUNK == next_batch_end {
                next_batch_end += self.batch;
                self.verify_next(verifier, 2 * self.helpers);
            }
            let is_over = count < CHUNK || heap + CHUNK >= self.heaps.end;
            if is_over || self.first_doubt.load(Relaxed) < self.heaps.end {
                return Ok(false);
            }
            meter.spend(cycles, heap).map(|()| true)
        };

        let mut start = 0;
        if self.shares == 0
            && let Some(mut narrow) = pattern.narrow(simd, self.codes.0.items())
        {
            while let Some(codes) = narrow.settle(simd) {
                if !accept(start, &codes)? {
                    return Ok(());
                }
                start += 1;
            }
        }

        let (mut far, mut spare) = (self.empty_sets(), Gatherer::default());
        let (mut stencil, first) = (pattern.stencil(), self.chunk(start));
        if self.claim.moves.splits.len() > 1 {
            let before = Chunk { heap: first.heap - CHUNK, code_at: first.code_at - CHUNK, ..first };
            (0..pattern.shares())
                .for_each(|share| pattern.gather_far(simd, before, share, &mut spare.scratch, &mut far));
        }
        stencil.start(simd, array_at(first.codes, first.code_at - HISTORY), &mut far);
        for number in start.. {
            let chunk = self.chunk(number);
            if self.shares > 0 {
                self.collect(number, &mut far, &mut spare);
            } else if number == start || pattern.has_far_taps() {
                far.fill(Lanes::default());
                pattern.gather_far(simd, chunk, 0, &mut spare.scratch, &mut far);
            }
            let codes = stencil.settle(simd, &far, &mut |index, recent| pattern.guess_past_set(chunk, index, recent));
            if !accept(number, codes)? {
                break;
            }
        }
        Ok(())
    }

    fn help(&self, verifier: &mut Verifier) {
        const SPINS: usize = 200;
        const YIELDS: usize = 200;
        let (mut gatherer, mut idle) = (Gatherer::default(), 0);
        while !self.guessing_over.load(Acquire) {
            let worked =
                self.verify_next(verifier, 1) || self.gather_next(&mut gatherer) || self.verify_next(verifier, 0);
            idle = if worked { 0 } else { idle + 1 };
            match idle {
                0 => {}
                1..SPINS => hint::spin_loop(),
                _ if idle < SPINS + YIELDS => thread::yield_now(),
                _ => thread::sleep(Duration::from_micros(100)),
            }
        }
        while self.verify_next(verifier, 0) {}
    }

    fn empty_sets(&self) -> Vec<Lanes> {
        vec![Lanes::default(); CHUNK / LANES * self.pattern.words]
    }

    fn chunk(&self, number: usize) -> Chunk<'_, T> {
        let (heap, code_at) = (self.heaps.start + number * CHUNK, self.history + number * CHUNK);
        Chunk { heap, cells: self.cells.0.items(), code_at, codes: self.codes.0.items() }
    }

    fn gather(&self, job: usize, Gatherer { sets, scratch }: &mut Gatherer) {
        sets.clear();
        sets.resize(CHUNK / LANES * self.pattern.words, Lanes::default());
        self.pattern.gather_far(self.simd, self.chunk(job / self.shares), job % self.shares, scratch, sets);
    }

    /// Does the next gathering job, if its codes are known.
    fn gather_next(&self, gatherer: &mut Gatherer) -> bool {
        let open = ((self.codes.0.items().len() - self.history) / CHUNK + OPEN_CHUNKS) * self.shares;
        let claimed = self.next_gather.0.fetch_update(Relaxed, Relaxed, |job| (job < open).then_some(job + 1));
        let Ok(job) = claimed else { return false };
        self.gather(job, gatherer);
        if let Ok(mut delivery) = self.deliveries[job % self.deliveries.len()].0.lock()
            && delivery.job < Some(job)
        {
            delivery.job = Some(job);
            std::mem::swap(&mut delivery.sets, &mut gatherer.sets);
        }
        true
    }

    /// Overwrites `far` with the far options of a chunk.
    fn collect(&self, number: usize, far: &mut [Lanes], spare: &mut Gatherer) {
        let mut add = |job: usize, sets: &[Lanes]| {
            if job.is_multiple_of(self.shares) {
                return far.copy_from_slice(sets);
            }
            for (sum, set) in far.iter_mut().zip(sets) {
                sum.0.iter_mut().zip(set.0).for_each(|(sum, set)| *sum |= set);
            }
        };
        for job in number * self.shares..(number + 1) * self.shares {
            let mut patience = CHUNK * self.pattern.far_cycles_per_heap() / self.shares / CYCLES_PER_SPIN;
            loop {
                if let Ok(delivery) = self.deliveries[job % self.deliveries.len()].0.try_lock()
                    && delivery.job == Some(job)
                {
                    break add(job, &delivery.sets);
                }
                if self.gather_next(spare) {
                    continue;
                }
                if patience == 0 {
                    self.gather(job, spare);
                    break add(job, &spare.sets);
                }
                patience -= 1;
                hint::spin_loop();
            }
        }
    }

    /// The first heap that no verifier has taken up.
    fn unclaimed(&self) -> usize {
        (self.heaps.start + self.next_batch.0.load(Relaxed) * self.batch).min(self.cells.0.items().len())
    }

    /// Verifies the next batch, if more than `backlog` are waiting.
    fn verify_next(&self, verifier: &mut Verifier, backlog: usize) -> bool {
        let over = self.guessing_over.load(Acquire);
        let cells = self.cells.0.items();
        let guessed = cells.len().min(self.first_doubt.load(Relaxed)) - self.heaps.start;
        let ready = if over { guessed.div_ceil(self.batch) } else { guessed / self.batch };
        let claimed =
            self.next_batch.0.fetch_update(Relaxed, Relaxed, |next| (next + backlog < ready).then_some(next + 1));
        let Ok(number) = claimed else { return false };
        let start = self.heaps.start + number * self.batch;
        let heaps = start..(start + self.batch).min(self.heaps.start + guessed);
        if let Some(doubt) = verifier.first_doubt(self.simd, &self.claim, cells, heaps) {
            self.first_doubt.fetch_min(doubt, Relaxed);
        }
        true
    }
}

/// Sends the helpers home even if the leader unwinds, as it may from a progress callback.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Release);
    }
}
