//! The sparse-space kernel, for splitting games in which nearly every heap has a common value.
//!
//! It [guesses](guess) that the next heaps are common and [verifies](verify) them afterwards. A guess that fails is
//! rolled back with all that follow, and the dense kernel computes that heap.

mod append_only;
mod binary;
mod census;
mod guess;
mod probes;
mod probing;
mod rarity;
mod run;
mod runner;
mod verify;

pub use self::census::Census;
pub use self::rarity::Rarity;
pub use self::runner::Runner;
pub use self::verify::Claim;

use sprague_core::budget::Stop;
use sprague_core::table::{Cell, Values};

use super::cycle_meter::CycleMeter;
use super::moves::Moves;
use super::simd::Simd;
use super::stencil::{self, CHUNK};
use super::tuning::Tuning;

/// The most that a move may take.
pub const MOST_TAKEN: usize = CHUNK;
/// The values that one word of common values spans.
const LEAST_VALUE_BOUND: usize = 64;
pub const MOST_VALUE_BOUND: usize = 4096;
/// Keeps the lists of rare heaps and of taps within a few dozen megabytes.
pub const MOST_RARE: usize = 1 << 20;
/// About what a run costs if its first guess fails.
const START_CYCLES: usize = 1 << 18;
/// The heaps that are scanned between two looks at the budget.
const SCAN: usize = 1 << 16;

/// A power of two above `largest`.
pub fn value_bound(largest: usize) -> usize {
    (largest + 1).next_power_of_two().max(LEAST_VALUE_BOUND)
}

pub struct Sparse {
    most_taken: usize,
    census: Census,
    /// `None` while no division leaves few enough rare heaps.
    rarity: Option<Rarity>,
    /// The rare heaps in `1..classified`.
    rare: Vec<usize>,
    classified: usize,
    /// The division is chosen again at this many rare heaps.
    review_at: usize,
    /// The heaps before this one are left to the dense kernel.
    resume_at: usize,
    runner: Runner,
}

impl Sparse {
    pub fn new(most_taken: usize, tuning: &Tuning) -> Self {
        Sparse {
            most_taken,
            census: Census::default(),
            rarity: None,
            rare: Vec::new(),
            classified: 1,
            review_at: 0,
            resume_at: tuning.sparse_from.max(CHUNK + 1),
            runner: Runner::default(),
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
        let (depth, value_bound) = (Some(usize::MAX), self.census.counts.len());
        let claim = Claim { moves, rarity, settled: start, depth, value_bound, tuning, budget };
        let run = self.runner.run(simd, claim, &self.rare, cells, (len - start, calm), meter);
        self.classified = cells.len();
        if !run? {
            self.resume_at = cells.len() + 1;
        }
        Ok(())
    }

    /// Brings the list of rare heaps up to date, and returns the division if it is worth using.
    fn classify<T: Cell>(
        &mut self,
        moves: &Moves,
        cells: &[T],
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<Option<Rarity>, Stop> {
        let outgrown = |cell: &T| cell.index() >= self.census.counts.len();
        if let Some(rarity) = self.rarity
            && !cells[self.classified..].iter().any(outgrown)
        {
            self.list_rare(rarity, cells, meter)?;
            if self.rare.len() < self.review_at {
                return Ok(self.rarity);
            }
        }
        let previous = self.rarity.take();
        let is_counted = self.census.count(cells, meter)?;
        // The dense kernel makes a pass over the splits, after marking some for each value.
        let dense_cycles = cells.len() * moves.splits.len() / 16 + 8 * self.census.counts.len();
        let worthwhile = |&(_, rare): &(Rarity, u64)| {
            let cycles = stencil::gather_cycles(rare as usize, self.census.counts.len() / LEAST_VALUE_BOUND);
            tuning.always_sparse || (rare as usize <= MOST_RARE.min(cells.len() / 4) && cycles < dense_cycles)
        };
        let best = if is_counted { Rarity::best(&self.census.counts, &moves.splits) } else { None };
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
}
