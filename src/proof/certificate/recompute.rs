//! The table of a take-and-break game by the bare definition, sharing no code with the tuned kernels.

use crate::budget::{Budget, Progress};
use crate::game::{Game, Halt, Position};
use crate::law::Measure;
use crate::search::{Grundy, Memo, MisereOutcome};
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
    budget.reserve(values, len.saturating_sub(values.len()))?;
    let runs = rules
        .game
        .leaving
        .iter()
        .map(|amounts| amounts.runs_up_to(len as u64, budget))
        .collect::<Result<Vec<_>, _>>()?;
    let (mut memo, mut seen, mut meter) = (Memo::default(), vec![false; 2], budget.meter());
    let nothing = u32::from(game.misere);
    let mut largest = values.iter().copied().max().unwrap_or(0).max(nothing);
    for heap in values.len()..len {
        seen.clear();
        seen.resize((largest as usize + 1).next_power_of_two() + 1, false);
        for (parts, runs) in runs.iter().enumerate() {
            for rest in runs.iter().cloned().flatten().map_while(|amount| heap.checked_sub(amount as usize)) {
                meter.spend(if parts < 2 { 1 } else { rest as u64 })?;
                match parts {
                    0 if rest == 0 => seen[nothing as usize] = true,
                    1 if rest > 0 => seen[values[rest] as usize] = true,
                    2 => mark_pairs(values, (1, rest, rules.game.unequal), 0, &mut seen),
                    3 => (1..=rest / 3)
                        .for_each(|least| mark_pairs(values, (least, rest - least, false), values[least], &mut seen)),
                    _ => {}
                }
            }
        }
        let value = match (heap < rules.start, game.misere) {
            (true, true) => memo.value(&*game.rules, &Position::heap(heap), &mut MisereOutcome::default(), budget)?,
            (true, false) => memo.value(&*game.rules, &Position::heap(heap), &mut Grundy::default(), budget)?,
            (false, true) if !seen.contains(&true) => 1,
            (false, _) => seen.iter().take_while(|&&seen| seen).count() as u32,
        };
        values.push(if measure == Measure::Outcome { value.min(1) } else { value });
        largest = largest.max(values[heap]);
        if heap % 1024 == 0 {
            budget.report(Progress { done: heap as u64, total: Some(len as u64) });
        }
    }
    Ok(())
}

/// Marks `other` xor the value of each split of `total` in two parts of `least` or more.
fn mark_pairs(values: &[u32], (least, total, unequal): (usize, usize, bool), other: u32, seen: &mut [bool]) {
    let most = total.saturating_sub(unequal.into()) / 2;
    if least <= most {
        for (a, b) in values[least..=most].iter().zip(values[..=total - least].iter().rev()) {
            seen[(other ^ a ^ b) as usize] = true;
        }
    }
}
