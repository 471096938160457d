//! The definition of a take-and-break table, which shares no code with the tuned kernels. It is their twin, and it
//! checks certificates.

use crate::budget::{Budget, Progress};
use crate::game::{Halt, TakeBreak};

/// Extends `values` to `len` heaps. `judge` gives a heap's value from a flag for each value of an option, and a move
/// that leaves no heap has the value `nothing`.
pub fn extend(
    game: &TakeBreak,
    nothing: u32,
    values: &mut Vec<u32>,
    len: usize,
    budget: &Budget,
    mut judge: impl FnMut(usize, &[bool]) -> Result<u32, Halt>,
) -> Result<(), Halt> {
    budget.reserve(values, len.saturating_sub(values.len()))?;
    let runs = game.leaving.iter().map(|amounts| amounts.runs_up_to(len as u64, budget));
    let (runs, mut seen, mut meter) = (runs.collect::<Result<Vec<_>, _>>()?, Vec::new(), budget.meter());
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
                    2 => mark_pairs(values, (1, rest, game.unequal), 0, &mut seen),
                    3 => (1..=rest / 3)
                        .for_each(|least| mark_pairs(values, (least, rest - least, false), values[least], &mut seen)),
                    _ => {}
                }
            }
        }
        values.push(judge(heap, &seen)?);
        largest = largest.max(values[heap]);
        if heap % 1024 == 0 {
            budget.report(Progress { done: heap as u64, total: Some(len as u64) });
        }
    }
    Ok(())
}

pub fn mex(seen: &[bool]) -> u32 {
    seen.iter().take_while(|&&seen| seen).count() as u32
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
