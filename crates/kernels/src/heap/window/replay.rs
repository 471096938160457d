//! Computes heaps again that are known to be common: the sparse kernel's guesses, with no verifier.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::{Marks, Replay, Values, Window};

use super::{Rules, spliced};
use crate::heap::cycle_meter::CycleMeter;
use crate::heap::simd::with_simd;
use crate::heap::sparse::{Claim, Runner, value_bound};

/// All that guesses depend on, but for the latest values.
pub struct Guesser {
    pub rules: Rules,
    pub window: Window,
    pub rare: Vec<usize>,
    /// A power of two above every value and the mask.
    pub value_bound: usize,
}

impl Guesser {
    pub fn new(rules: Rules, window: Window, marks: &Marks) -> Self {
        let rare = (1..=window.last_rare).filter(|&heap| window.is_rare(marks.head[heap], heap)).collect();
        let value_bound = value_bound((marks.end.counts.len() - 1).max(window.mask.into()));
        Guesser { rules, window, rare, value_bound }
    }
}

impl Replay for Guesser {
    fn replay(&self, head: &[u16], state: &[u16], heaps: Range<usize>, budget: &Budget) -> Result<Vec<u16>, Stop> {
        // A replay is no progress of the table.
        let budget = &budget.clone().with_progress(|_| {});
        let (meter, mut runner) = (&mut CycleMeter::new(budget, 0), Runner::default());
        // No split is searched, so the places of the values need only have the right parity.
        let mut splice = spliced(head, state, heaps.start + 2 * state.len(), budget)?;
        let end = splice.len() + heaps.len();
        while splice.len() < end {
            budget.check()?;
            let (settled, tuning) = (splice.len(), &self.rules.tuning);
            let claim = Claim {
                moves: &self.rules.moves,
                rarity: self.window.into(),
                settled,
                depth: None,
                value_bound: self.value_bound,
                tuning,
                budget,
            };
            let is_whole = with_simd!(tuning.backend, simd => {
                runner.run_on_values(simd, claim, &self.rare, &mut splice, (end - settled, heaps.len()), meter)?
            });
            if !is_whole {
                // Only the marks of a forged file lead to a heap with no guess.
                splice.push(0, budget)?;
            }
        }
        Ok(match splice {
            Values::U8(cells) => cells[end - heaps.len()..].iter().map(|&cell| cell.into()).collect(),
            Values::U16(mut cells) => cells.split_off(end - heaps.len()),
            Values::U32(_) => unreachable!("every value is below the bound"),
        })
    }
}
