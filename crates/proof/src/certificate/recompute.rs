//! The table of a take-and-break game by the bare definition, sharing no code with the tuned kernels.

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Halt, Position};
use sprague_core::search::{Grundy, Memo, MisereOutcome};
use sprague_core::table::plain;

use crate::law::Measure;
use crate::structure::HeapRules;

/// Extends `values` to `len` heaps. Outcomes are 0 and 1, and only for games that never split.
pub fn recompute(
    game: &Game,
    rules: &HeapRules,
    measure: Measure,
    values: &mut Vec<u32>,
    len: usize,
    budget: &Budget,
) -> Result<(), Halt> {
    let mut memo = Memo::default();
    plain::extend(&rules.game, game.misere.into(), values, len, budget, |heap, seen| {
        let value = match (heap < rules.start, game.misere) {
            (true, true) => memo.value(&*game.rules, &Position::heap(heap), &mut MisereOutcome::default(), budget)?,
            (true, false) => memo.value(&*game.rules, &Position::heap(heap), &mut Grundy::default(), budget)?,
            (false, true) if !seen.contains(&true) => 1,
            (false, _) => plain::mex(seen),
        };
        Ok(if measure == Measure::Outcome { value.min(1) } else { value })
    })
}
