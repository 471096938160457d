//! Wins and losses of games that never split a heap, which need no Grundy values.

use crate::budget::{Budget, Stop};
use crate::game::Amounts;

/// Which of the heaps 0, 1, 2, ... lose, where a move goes from `n` to `n - k >= 0` for an amount `k >= 1`.
pub struct OutcomeTable {
    amounts: Amounts,
    losing: Vec<bool>,
}

impl OutcomeTable {
    /// The first heaps lose or win as `prefix` says; each later one loses when no move reaches a losing heap.
    pub fn new(amounts: Amounts, prefix: Vec<bool>) -> Self {
        OutcomeTable { amounts, losing: prefix }
    }

    /// Computes at least `len` heaps. After a stop, the outcomes that are there are final.
    pub fn extend_to(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let runs = self.amounts.runs_up_to(len as u64, budget)?;
        for heap in self.losing.len()..len {
            budget.check()?;
            let mut amounts = runs.iter().cloned().flatten().take_while(|&amount| amount <= heap as u64);
            let wins = amounts.any(|amount| self.losing[heap - amount as usize]);
            budget.reserve(&mut self.losing, 1)?;
            self.losing.push(!wins);
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.losing.len()
    }

    pub fn loses(&self, heap: usize) -> bool {
        self.losing[heap]
    }

    /// How many heaps in `range` lose.
    pub fn count_losing(&self, range: std::ops::Range<usize>) -> u64 {
        self.losing[range].iter().filter(|&&loses| loses).count() as u64
    }

    /// The least `shift >= 1` at which the last `window` outcomes occur earlier in the table.
    pub fn recurrence_of_last(&self, window: usize) -> Option<usize> {
        let start = self.len().checked_sub(window)?;
        (1..=start).find(|&shift| self.losing[start..] == self.losing[start - shift..self.len() - shift])
    }
}
