//! How many moves of a heap reach a value, in constant time where the values repeat.
//!
//! Past the preperiod, a heap that is two periods larger has the same moves to one heap, and a fixed number more to
//! two. So two heaps of each residue tell the counts of all the others.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt, Moves};
use sprague_proof::law::{Form, Law};
use sprague_proof::structure::HeapRules;

use crate::heap_moves::{HeapValues, heap_moves};

const MOST_KEPT: usize = 1 << 16;

/// For one law in normal play.
pub struct HeapCounts {
    law: Arc<Law>,
    /// The first heap from which the counts rise evenly, and the step in which they do.
    even: Option<(u64, u64)>,
    /// For a residue and a target, the count at the first such heap and its rise with each step.
    lines: FxHashMap<(u64, u64), (u64, u64)>,
}

impl HeapCounts {
    pub fn of<'a>(kept: &'a mut Option<Self>, law: &Arc<Law>, rules: &HeapRules) -> &'a mut Self {
        kept.take_if(|kept| !Arc::ptr_eq(&kept.law, law));
        kept.get_or_insert_with(|| HeapCounts { law: law.clone(), even: even(law, rules), lines: FxHashMap::default() })
    }

    /// `None` where the moves must be counted in the usual way.
    pub fn count(&mut self, rules: &HeapRules, heap: &Int, target: &Int, budget: &Budget) -> Result<Option<Int>, Stop> {
        let (Some((first, step)), Some(heap), Some(wanted)) = (self.even, heap.to_u64(), target.to_u64()) else {
            return Ok(None);
        };
        let Some(since) = heap.checked_sub(first) else { return Ok(None) };
        let key = (since % step, wanted);
        if !self.lines.contains_key(&key) && self.lines.len() < MOST_KEPT {
            let Some(values) = HeapValues::of(&self.law, rules) else { return Ok(None) };
            let counted = |heap: Int| {
                let mut moves = Moves::up_to(0);
                heap_moves(rules, &values, (&heap, target, &Int::ZERO), &mut moves, budget)?;
                Ok::<_, Stop>(moves.count.and_then(|count| count.to_u64()))
            };
            let least = Int::from(first + key.0);
            let (next, least) = (counted(&least + step)?, counted(least)?);
            self.lines.extend(least.zip(next).map(|(least, next)| (key, (least, next - least))));
        }
        let count = |&(least, rise): &(u64, u64)| u128::from(least) + u128::from(rise) * u128::from(since / step);
        Ok(self.lines.get(&key).map(count).map(Int::from))
    }
}

fn even(law: &Law, rules: &HeapRules) -> Option<(u64, u64)> {
    let Form::Periodic(periodic) = law.form() else { return None };
    let first = (rules.game.most_taken()? + 2 * (periodic.preperiod + 1) + rules.start).to_u64()?;
    let is_linear = periodic.saltus == 0 && rules.game.leaving[3].is_empty() && law.theorem().is_none();
    is_linear.then_some((first, 2 * periodic.period as u64))
}
