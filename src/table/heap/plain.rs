//! The definition of a take-and-break table: the twin of every tuned kernel.

use super::Values;
use crate::budget::{Budget, Stop};
use crate::game::TakeBreak;

pub fn extend(game: &TakeBreak, values: &mut Values, len: usize, budget: &Budget) -> Result<(), Stop> {
    let mut meter = budget.meter();
    let mut runs = Vec::new();
    for amounts in &game.leaving {
        runs.push(amounts.runs_up_to(len as u64, budget)?);
    }
    for heap in values.len()..len {
        let mut seen: Vec<bool> = Vec::new();
        let mut see = |value: u32| {
            seen.resize(seen.len().max(value as usize + 1), false);
            seen[value as usize] = true;
        };
        for (parts, runs) in runs.iter().enumerate() {
            let amounts = runs.iter().cloned().flatten().take_while(|&amount| amount <= heap as u64);
            for rest in amounts.map(|amount| heap - amount as usize) {
                meter.spend(if parts < 2 { 1 } else { rest as u64 })?;
                match parts {
                    0 if rest == 0 => see(0),
                    1 if rest > 0 => see(values.get(rest)),
                    2 => (1..=rest / 2)
                        .filter(|&a| !game.unequal || 2 * a != rest)
                        .for_each(|a| see(values.get(a) ^ values.get(rest - a))),
                    3 => {
                        for a in 1..=rest / 3 {
                            for b in a..=(rest - a) / 2 {
                                see(values.get(a) ^ values.get(b) ^ values.get(rest - a - b));
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        values.push(seen.iter().take_while(|&&seen| seen).count() as u32, budget)?;
    }
    Ok(())
}
