//! The sparse-space kernel, for splitting games in which nearly every heap has a common value.
//!
//! It [guesses](guess) that the next heaps are common and [verifies](verify) them afterwards. A guess that fails is
//! rolled back with all that follow, and the dense kernel computes that heap.

mod append_only;
mod guess;
mod rarity;
mod run;
mod verify;

use self::guess::Pattern;
pub use self::rarity::Rarity;
use sprague_core::budget::Stop;
use sprague_core::table::{Cell, Values};

use self::run::Run;
use self::verify::{BATCH, Claim, Verifier};
use super::cycle_meter::CycleMeter;
use super::moves::Moves;
use super::simd::Simd;
use super::stencil::{self, CHUNK};
use super::tuning::Tuning;

/// The most that a move may take.
pub const MOST_TAKEN: usize = CHUNK;
/// The values that one word of common values spans.
const LEAST_VALUE_BOUND: usize = 64;
const MOST_VALUE_BOUND: usize = 4096;
/// Keeps the lists of rare heaps and of taps within a few dozen megabytes.
const MOST_RARE: usize = 1 << 20;
/// About what a run costs if its first guess fails.
const START_CYCLES: usize = 1 << 18;
/// The heaps that are scanned between two looks at the budget.
const SCAN: usize = 1 << 16;

pub struct Sparse {
    most_taken: usize,
    /// How often each value occurs at even and at odd heaps in `1..counted`.
    counts: Vec<[u64; 2]>,
    counted: usize,
    /// `None` while no division leaves few enough rare heaps.
    rarity: Option<Rarity>,
    /// The rare heaps in `1..classified`.
    rare: Vec<usize>,
    classified: usize,
    /// The division is chosen again at this many rare heaps.
    review_at: usize,
    /// The heaps before this one are left to the dense kernel.
    resume_at: usize,
    verifiers: Vec<Verifier>,
    codes: Vec<u16>,
}

impl Sparse {
    pub fn new(most_taken: usize, tuning: &Tuning) -> Self {
        Sparse {
            most_taken,
            counts: Vec::new(),
            counted: 1,
            rarity: None,
            rare: Vec::new(),
            classified: 1,
            review_at: 0,
            resume_at: tuning.sparse_from.max(CHUNK + 1),
            verifiers: Vec::new(),
            codes: Vec::new(),
        }
    }

    /// Extends `values` towards `len`, and says whether it did. If not, the next heap is one for the dense kernel.
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        moves: &Moves,
        values: &mut Values,
        len: usize,
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<bool, Stop> {
        let before = values.len();
        match values {
            _ if before < self.resume_at => {}
            Values::U8(cells) => self.try_run(simd, moves, cells, len, tuning, meter)?,
            Values::U16(cells) => self.try_run(simd, moves, cells, len, tuning, meter)?,
            Values::U32(_) => {}
        }
        Ok(values.len() > before)
    }

    fn try_run<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        moves: &Moves,
        cells: &mut Vec<T>,
        len: usize,
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        let Some(rarity) = self.classify(moves, cells, tuning, meter)? else { return Ok(()) };
        let (start, budget) = (cells.len(), meter.budget);
        // A move that leaves a rare heap on its own is in no tap, so the last rare heap must be out of reach.
        let calm = start - self.rare.last().unwrap_or(&0);
        // Waiting for more calm is the cheaper bet only until the dense kernel has spent what a start would.
        let patience = tuning.calm.min(START_CYCLES / (start * moves.splits.len() / 8));
        if calm <= self.most_taken.max(patience) {
            return Ok(());
        }
        let pattern = Pattern::new(moves, rarity, &self.rare, cells, self.counts.len(), tuning);
        // The calm so far predicts how long a run will last, and so how much to stake on it.
        let expected = calm.min(len - start).saturating_mul(pattern.cycles_per_heap());
        let useful = 1 + CHUNK * pattern.cycles_per_heap() / tuning.job_cycles;
        let helpers = (budget.threads() - 1).min(useful).min(expected / tuning.threaded_cycles);
        let end = len.min(start + (2 * calm).clamp(BATCH, if helpers == 0 { 1 << 18 } else { 1 << 20 }));
        let batch = (calm / 8).next_multiple_of(CHUNK).clamp(3 * CHUNK, BATCH);

        budget.reserve(cells, end - start)?;
        self.codes.clear();
        budget.reserve(&mut self.codes, pattern.history() + end - start)?;
        self.codes.resize(pattern.history(), 0);
        simd.vectorize(
            #[inline(always)]
            || rarity.encode(cells, start, &mut self.codes),
        );
        if self.verifiers.len() <= helpers {
            self.verifiers.resize_with(helpers + 1, Verifier::default);
        }
        let claim = Claim { moves, rarity, settled: start, value_bound: self.counts.len(), tuning, budget };
        let run = Run::new(simd, &pattern, claim, (cells, &mut self.codes), end, batch, helpers);
        let (verified, outcome) = run.finish(&mut self.verifiers, meter);
        cells.truncate(verified);
        self.classified = verified;
        if verified < end {
            self.resume_at = verified + 1;
            budget.check()?;
        }
        outcome
    }

    /// Brings the list of rare heaps up to date, and returns the division if it is worth using.
    fn classify<T: Cell>(
        &mut self,
        moves: &Moves,
        cells: &[T],
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<Option<Rarity>, Stop> {
        let outgrown = |cell: &T| cell.index() >= self.counts.len();
        if let Some(rarity) = self.rarity
            && !cells[self.classified..].iter().any(outgrown)
        {
            self.list_rare(rarity, cells, meter)?;
            if self.rare.len() < self.review_at {
                return Ok(self.rarity);
            }
        }
        let previous = self.rarity.take();
        self.count(cells, meter)?;
        // The dense kernel makes a pass over the splits, after marking some for each value.
        let dense_cycles = cells.len() * moves.splits.len() / 16 + 8 * self.counts.len();
        let worthwhile = |&(_, rare): &(Rarity, u64)| {
            let cycles = stencil::gather_cycles(rare as usize, self.counts.len() / LEAST_VALUE_BOUND);
            tuning.always_sparse || (rare as usize <= MOST_RARE.min(cells.len() / 4) && cycles < dense_cycles)
        };
        let best = if self.counted == cells.len() { Rarity::best(&self.counts, &moves.splits) } else { None };
        let Some((rarity, rare)) = best.filter(worthwhile) else {
            self.resume_at = cells.len() + cells.len() / 8;
            return Ok(None);
        };
        if previous != Some(rarity) {
            self.rare.clear();
            self.classified = 1;
        }
        self.list_rare(rarity, cells, meter)?;
        self.review_at = (rare + rare / 8 + 1) as usize;
        self.rarity = Some(rarity);
        Ok(self.rarity)
    }

    fn list_rare<T: Cell>(&mut self, rarity: Rarity, cells: &[T], meter: &mut CycleMeter) -> Result<(), Stop> {
        while self.classified < cells.len() {
            let heaps = self.classified..cells.len().min(self.classified + SCAN);
            self.rare.extend(rarity.rare_heaps(cells, heaps.clone()));
            self.classified = heaps.end;
            meter.spend(4 * heaps.len(), cells.len())?;
        }
        Ok(())
    }

    /// Counts the values of all heaps, or stops at one that is too large for this kernel.
    fn count<T: Cell>(&mut self, cells: &[T], meter: &mut CycleMeter) -> Result<(), Stop> {
        while self.counted < cells.len() {
            let heaps = self.counted..cells.len().min(self.counted + SCAN);
            let largest = cells[heaps.clone()].iter().fold(T::default(), |most, &cell| most.max(cell));
            let bound = (largest.index() + 1).next_power_of_two().max(LEAST_VALUE_BOUND).max(self.counts.len());
            if bound > MOST_VALUE_BOUND {
                break;
            }
            self.counts.resize(bound, [0; 2]);
            for heap in heaps.clone() {
                self.counts[cells[heap].index()][heap % 2] += 1;
            }
            self.counted = heaps.end;
            meter.spend(4 * heaps.len(), cells.len())?;
        }
        Ok(())
    }
}
