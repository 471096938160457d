//! Periods and arithmetic periods, with exceptions at the start.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::Values;
use sprague_proof::law::Periodic;

use super::ABSENT;

/// The least period that holds on at least the last half of the values, and two and a half times over.
pub fn fit(values: &[u32], budget: &Budget) -> Result<Option<Periodic>, Stop> {
    let mut meter = budget.meter();
    for period in 1..=values.len() * 2 / 5 {
        // The next value in the same phase that is there, and how many periods later it comes.
        let later = |heap: usize| {
            let phase = values[heap..].iter().step_by(period).zip(0i64..).skip(1);
            phase.filter(|(value, _)| **value != ABSENT).map(|(value, periods)| (i64::from(*value), periods)).next()
        };
        let (mut saltus, mut preperiod) = (None, 0);
        for heap in (0..values.len() - period).rev().filter(|&heap| values[heap] != ABSENT) {
            meter.spend(1)?;
            let Some((value, periods)) = later(heap) else { continue };
            let rise = value - i64::from(values[heap]);
            if rise < 0 || rise != *saltus.get_or_insert(rise / periods) * periods {
                preperiod = heap + 1;
                break;
            }
        }
        let (tail, saltus) = (values.len() - preperiod, saltus.unwrap_or(0));
        if 2 * tail < values.len() || 2 * tail < 5 * period {
            continue;
        }
        let carried_back = |heap: usize| later(heap).map_or(0, |(value, periods)| value - saltus * periods);
        let filled = |heap: usize| if values[heap] == ABSENT { carried_back(heap) } else { values[heap].into() };
        let preperiod =
            (0..values.len() - period).rfind(|&heap| filled(heap) < 0).map_or(0, |heap| heap + 1).max(preperiod);
        let early = (0..preperiod + period).map(|heap| filled(heap).max(0) as u32).collect();
        return Ok(Some(Periodic::new(Arc::new(Values::U32(early)), preperiod, period, saltus as u32)));
    }
    Ok(None)
}
