//! Turns work done into budget checks and progress reports.

use sprague_core::budget::{Budget, Progress, Stop, Work};

/// About a tenth of a millisecond to a millisecond.
const CYCLES_PER_CHECK: usize = 1 << 19;
const CYCLES_PER_NANOSECOND: usize = 2;

pub struct CycleMeter<'a> {
    pub budget: &'a Budget,
    pub total: usize,
    /// The heaps that were cut out of the table in hand.
    pub skipped: usize,
    cycles: usize,
}

impl<'a> CycleMeter<'a> {
    /// For a table that is to reach `total` heaps.
    pub fn new(budget: &'a Budget, total: usize) -> Self {
        CycleMeter { budget, total, skipped: 0, cycles: 0 }
    }

    /// Records roughly `cycles` of work, with `done` heaps in the table.
    #[inline]
    pub fn spend(&mut self, cycles: usize, done: usize) -> Result<(), Stop> {
        self.cycles = self.cycles.saturating_add(cycles);
        if self.cycles < CYCLES_PER_CHECK { Ok(()) } else { self.check(done) }
    }

    #[cold]
    fn check(&mut self, done: usize) -> Result<(), Stop> {
        self.budget.report(Progress { done: (self.skipped + done) as u64, total: Some(self.total as u64) });
        self.budget.charge(Work::nanos(1).times(std::mem::take(&mut self.cycles) / CYCLES_PER_NANOSECOND))
    }
}
