//! Wins and losses of games that never split a heap, which need no Grundy values.
//!
//! The table is a sieve that works on one cache-sized segment at a time. The losing heaps before the segment mark the
//! heaps in it that reach them. Then each unmarked heap in turn loses, and marks the rest of the segment.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Amounts, IntExt};

use super::bits::Bits;
use super::cycle_meter::CycleMeter;
use super::moves::{Runs, Stride, horizon_for};
use super::recurrence;
use super::simd::{Simd, with_simd};
use super::tuning::Tuning;

/// Shorter progressions, and those with longer steps, are cheaper as single amounts.
const LEAST_MEMBERS: usize = 32;
const LONGEST_STEP: usize = 1 << 12;
/// The list of losing heaps is dropped once it has this many more than one for every 128 heaps.
const SPARE_LOSERS: usize = 1 << 18;

/// Which of the heaps 0, 1, 2, ... lose, where a move goes from `n` to `n - k >= 0` for an amount `k >= 1`.
pub struct OutcomeTable {
    losing: Bits,
    /// The length of the prefix.
    given: usize,
    most_taken: Option<usize>,
    covers: Vec<Cover>,
    /// The amounts that no cover has.
    scattered: Amounts,
    /// Those of them that are below `horizon`, in ascending order.
    amounts: Vec<usize>,
    horizon: usize,
    /// The losing heaps, while they are few and fit.
    losers: Option<Vec<u32>>,
    /// For each amount, a place among the losers before which none reaches a new heap.
    cursors: Vec<usize>,
    /// A bit for each heap of the segment that has a winning move.
    marks: Vec<u64>,
    period: Option<usize>,
    /// The length at which the table next looks for its period.
    next_look: usize,
    tuning: Tuning,
}

/// The heaps that win by an amount from one long progression.
struct Cover {
    stride: Stride,
    /// For each residue of the step, the first heap that the losing heaps so far leave uncovered.
    until: Vec<usize>,
    residue: usize,
}

impl Cover {
    /// Whether `heap` wins. It must be called for every heap in turn.
    #[inline]
    fn advance(&mut self, heap: usize, losing: &Bits) -> bool {
        let Stride { first, last, step } = self.stride;
        let until = &mut self.until[self.residue];
        self.residue = if self.residue + 1 == step { 0 } else { self.residue + 1 };
        if heap >= first && losing.get(heap - first) {
            *until = last.map_or(usize::MAX, |last| heap - first + last + 1);
        }
        heap < *until
    }
}

impl OutcomeTable {
    /// The first heaps lose or win as `prefix` says; each later one loses when no move reaches a losing heap.
    pub fn new(amounts: Amounts, prefix: Vec<bool>) -> Self {
        OutcomeTable::tuned(amounts, prefix, Tuning::default())
    }

    pub(super) fn tuned(amounts: Amounts, prefix: Vec<bool>, tuning: Tuning) -> Self {
        let losing = Bits::new(&prefix);
        let (strides, scattered) =
            Stride::extract(&amounts, |stride| stride.count() >= LEAST_MEMBERS && stride.step <= LONGEST_STEP);
        let cover = |stride: Stride| {
            let mut cover = Cover { stride, until: vec![0; stride.step], residue: 0 };
            (0..prefix.len()).for_each(|heap| _ = cover.advance(heap, &losing));
            cover
        };
        OutcomeTable {
            given: prefix.len(),
            most_taken: amounts.bound().and_then(|bound| bound.to_usize()),
            covers: strides.into_iter().map(cover).collect(),
            scattered,
            amounts: Vec::new(),
            horizon: 0,
            losers: (0..prefix.len()).filter(|&heap| prefix[heap]).map(|heap| u32::try_from(heap).ok()).collect(),
            cursors: Vec::new(),
            marks: Vec::new(),
            period: None,
            next_look: prefix.len() + 256,
            tuning,
            losing,
        }
    }

    /// Computes at least `len` heaps. After a stop, the outcomes that are there are final.
    pub fn extend_to(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let meter = &mut CycleMeter::new(budget, len);
        while self.len() < len {
            budget.check()?;
            if self.len() >= self.next_look && self.period.is_none() {
                self.next_look = self.len() + self.len() / 2;
                // A heap's outcome depends only on the last `most_taken`, so once those recur, all that follow do.
                let period =
                    self.most_taken.map_or(Ok(None), |window| recurrence::of_last(&self.losing, window, meter))?;
                self.period = period.filter(|period| self.tuning.copy_periods && self.len() - period >= self.given);
            }
            if let Some(period) = self.period {
                return self.repeat(period, len, meter);
            }
            if self.len() >= self.horizon {
                let horizon = horizon_for(self.len(), len);
                let amounts = Runs::new(&self.scattered, horizon, budget)?.to_vec(budget)?;
                budget.reserve(&mut self.cursors, amounts.len())?;
                self.cursors.resize(amounts.len(), 0);
                (self.amounts, self.horizon) = (amounts, horizon);
            }
            let end = len.min(self.horizon).min(self.next_look).min(self.len() + self.tuning.segment);
            let sieved = with_simd!(self.tuning.backend, simd => simd.vectorize(
                #[inline(always)]
                || self.sieve(end, meter),
            ));
            if sieved.is_err() {
                self.cursors.fill(0);
            }
            sieved?;
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.losing.len()
    }

    #[inline]
    pub fn loses(&self, heap: usize) -> bool {
        self.losing.get(heap)
    }

    /// How many heaps in `range` lose.
    pub fn count_losing(&self, range: Range<usize>) -> u64 {
        self.losing.count_ones(range)
    }

    /// The least `shift >= 1` at which the last `window` outcomes occur earlier in the table.
    /// Takes linear time and constant memory.
    pub fn recurrence_of_last(&self, window: usize, budget: &Budget) -> Result<Option<usize>, Stop> {
        recurrence::of_last(&self.losing, window, &mut CycleMeter::new(budget, self.len()))
    }

    /// Settles the heaps up to `end`. The marks start at the word that holds the first of them.
    #[inline(always)]
    fn sieve(&mut self, end: usize, meter: &mut CycleMeter) -> Result<(), Stop> {
        let (start, base) = (self.len(), self.len() / 64 * 64);
        self.losing.prepare(end, meter.budget)?;
        self.losers.take_if(|losers| losers.len() > SPARE_LOSERS + start / 128 || u32::try_from(end).is_err());
        if let Some(losers) = &mut self.losers {
            meter.budget.reserve(losers, end - start)?;
        }
        self.marks.clear();
        self.marks.resize((end - base).div_ceil(64), 0);
        let (marks, amounts) = (self.marks.as_mut_slice(), &self.amounts[..self.amounts.partition_point(|&k| k < end)]);

        let few_losers = self.losers.as_deref().filter(|losers| losers.len() * self.tuning.sparse_losers <= start);
        for (&amount, cursor) in amounts.iter().zip(&mut self.cursors) {
            match few_losers {
                Some(losers) => {
                    let too_early = |&loser: &u32| loser as usize + amount < start;
                    if losers.get(*cursor).is_some_and(too_early) {
                        *cursor = losers.partition_point(too_early);
                    }
                    *cursor += mark_from_list(
                        marks,
                        &losers[*cursor..],
                        base.wrapping_sub(amount) as u32,
                        (end - base) as u32,
                    );
                }
                None => mark_from_bits(marks, base, amount, self.losing.words()),
            }
            meter.spend(16 + marks.len() / 4, start)?;
        }

        while self.losing.len() < end {
            let heap = self.losing.len();
            let mut wins = (marks[(heap - base) / 64] >> (heap % 64)).trailing_ones() as usize;
            if !self.covers.is_empty() {
                let covered = self.covers.iter_mut().fold(false, |any, cover| any | cover.advance(heap, &self.losing));
                wins = usize::from(covered || wins > 0);
            }
            let mut work = 8 + 4 * self.covers.len();
            if wins > 0 {
                self.losing.append(0, wins.min(end - heap));
            } else {
                self.losing.append(1, 1);
                if let Some(losers) = &mut self.losers {
                    losers.push(heap as u32);
                }
                for winner in amounts.iter().map(|amount| heap + amount).take_while(|&winner| winner < end) {
                    marks[(winner - base) / 64] |= 1 << (winner % 64);
                    work += 2;
                }
            }
            meter.spend(work, heap)?;
        }
        Ok(())
    }

    fn repeat(&mut self, period: usize, len: usize, meter: &mut CycleMeter) -> Result<(), Stop> {
        const STEP: usize = 1 << 20;
        self.losing.reserve(len, meter.budget)?;
        let (first, mut distance) = (self.len() - period, period);
        while self.len() < len {
            let end = len.min(self.len() + STEP);
            self.losing.prepare(end, meter.budget)?;
            while self.len() < end {
                // Any multiple of the period will do, and a long one keeps the reads away from the writes.
                if distance < 1 << 12 && self.len() - first >= 2 * distance {
                    distance *= 2;
                }
                let count = distance.min(64).min(end - self.len());
                self.losing.append(self.losing.word_from(self.len() - distance) & u64::MAX >> (64 - count), count);
            }
            meter.spend(STEP / 8, end)?;
        }
        Ok(())
    }
}

/// Sets mark `loser - origin` for as many of the ascending `losers` as have it below `limit`, and returns their number.
/// The subtraction wraps around.
#[inline(always)]
fn mark_from_list(marks: &mut [u64], losers: &[u32], origin: u32, limit: u32) -> usize {
    const GROUP: usize = 8;
    let inside = |loser: &u32| loser.wrapping_sub(origin) < limit;
    assert!((limit as usize).div_ceil(64) <= marks.len());
    let mut passed = 0;
    let mut mark = |loser: &u32| {
        let place = loser.wrapping_sub(origin);
        // SAFETY: the place is below `limit`, as both callers check, and so inside the marks.
        unsafe { *marks.get_unchecked_mut(place as usize / 64) |= 1 << (place % 64) };
    };
    for group in losers
        .as_chunks::<GROUP>()
        .0
        .iter()
        .take_while(|group| group.iter().fold(true, |all, loser| all & inside(loser)))
    {
        group.iter().for_each(&mut mark);
        passed += GROUP;
    }
    for loser in losers[passed..].iter().take_while(|loser| inside(loser)) {
        mark(loser);
        passed += 1;
    }
    passed
}

/// Marks the heaps that lie `amount` past a heap with its bit in `losing`.
#[inline(always)]
fn mark_from_bits(marks: &mut [u64], base: usize, amount: usize, losing: &[u64]) {
    // Each word of `losing` lands on two words of marks.
    for spill in 0..1 + usize::from(!amount.is_multiple_of(64)) {
        let distance = amount / 64 + spill;
        let marks = marks.get_mut(distance.saturating_sub(base / 64)..).unwrap_or_default();
        let losing = losing.get((base / 64).saturating_sub(distance)..).unwrap_or_default();
        for (mark, word) in marks.iter_mut().zip(losing) {
            *mark |= if spill == 0 { word << (amount % 64) } else { word >> (64 - amount % 64) };
        }
    }
}
