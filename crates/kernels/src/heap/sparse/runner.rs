//! Sizes a [run](super::run), and keeps its buffers for the next.

use sprague_core::budget::Stop;
use sprague_core::table::{Cell, Values};

use super::guess::Pattern;
use super::probing::BATCH;
use super::run::Run;
use super::verify::{Claim, Verifier};
use crate::heap::cycle_meter::CycleMeter;
use crate::heap::simd::Simd;
use crate::heap::stencil::CHUNK;

#[derive(Default)]
pub struct Runner {
    verifiers: Vec<Verifier>,
    codes: Vec<u16>,
}

impl Runner {
    /// Appends up to `most` heaps, and says whether no guess failed. `rare` lists the rare heaps, and the last `calm`
    /// heaps were common. After a stop, the values that are there are final.
    pub fn run<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        claim: Claim,
        rare: &[usize],
        cells: &mut Vec<T>,
        (most, calm): (usize, usize),
        meter: &mut CycleMeter,
    ) -> Result<bool, Stop> {
        let (start, Claim { rarity, tuning, budget, .. }) = (cells.len(), claim);
        let mut pattern = Pattern::new(claim.moves, rarity, rare, cells, claim.value_bound, tuning);
        // The calm so far predicts how long a run will last, and so how much to stake on it.
        let expected = calm.min(most).saturating_mul(pattern.cycles_per_heap());
        let useful = usize::from(claim.depth.is_some()) + CHUNK * pattern.cycles_per_heap() / tuning.job_cycles;
        let helpers = (budget.threads() - 1).min(useful).min(expected / tuning.threaded_cycles);
        let end = start + most.min((2 * calm).clamp(BATCH, if helpers == 0 { 1 << 18 } else { 1 << 20 }));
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
        self.verifiers.iter_mut().for_each(|verifier| verifier.start(&claim));
        let run = Run::new(simd, &mut pattern, claim, (cells, &mut self.codes), end, batch, helpers);
        let (verified, outcome) = run.finish(&mut self.verifiers, meter);
        cells.truncate(verified);
        if verified < end {
            budget.check()?;
        }
        outcome.map(|()| verified == end)
    }

    /// Like [`Runner::run`], for values below the claim's bound, which widen so that all of those fit.
    pub fn run_on_values<S: Simd>(
        &mut self,
        simd: S,
        claim: Claim,
        rare: &[usize],
        values: &mut Values,
        sizes: (usize, usize),
        meter: &mut CycleMeter,
    ) -> Result<bool, Stop> {
        values.widen_for(claim.value_bound as u32 - 1, claim.budget)?;
        match values {
            Values::U8(cells) => self.run(simd, claim, rare, cells, sizes, meter),
            Values::U16(cells) => self.run(simd, claim, rare, cells, sizes, meter),
            Values::U32(_) => Ok(false),
        }
    }
}
