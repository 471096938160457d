//! Summaries of long tables, from the counts at their marks.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt};
use sprague_core::table::Replayed;
use sprague_proof::law::{Measure, Periodic};

use super::Summary;

/// Stretches of heaps that stand for the cells of a table, with how often each does. The cells start with them in turn.
pub type Stretches = Vec<(Range<usize>, u64)>;

/// For `cells` heaps from `from` on, under a law with no saltus.
pub fn stretches(&Periodic { preperiod, period, .. }: &Periodic, from: &Int, cells: u64) -> Stretches {
    let first = from.to_usize().unwrap_or(preperiod).min(preperiod);
    let early = cells.min((preperiod - first) as u64);
    let (rounds, extra) = ((cells - early) / period as u64, ((cells - early) % period as u64) as usize);
    let phase = ((from - preperiod).max(Int::ZERO) % Int::from(period)).to_usize().unwrap_or_default();
    let mut stretches = vec![(first..first + early as usize, 1)];
    for (start, end, times) in [(phase, phase + extra, rounds + 1), (phase + extra, phase + period, rounds)] {
        let before_and_after_wrap =
            [(start.min(period), end.min(period)), (start.max(period) - period, end.max(period) - period)];
        stretches.extend(before_and_after_wrap.map(|(start, end)| (preperiod + start..preperiod + end, times)));
    }
    stretches.retain(|(heaps, times)| !heaps.is_empty() && *times > 0);
    stretches
}

pub fn summary(table: &Replayed, stretches: Stretches, measure: Measure, budget: &Budget) -> Result<Summary, Stop> {
    let (mut histogram, mut cell, mut with_largest) = (Vec::new(), 0, None);
    for (heaps, times) in stretches {
        let counts = table.counts(heaps.clone(), budget)?;
        if counts.len() > histogram.len() {
            histogram.resize(counts.len(), 0);
            with_largest = Some((heaps.clone(), cell));
        }
        histogram.iter_mut().zip(counts).for_each(|(total, count)| *total += count * times);
        cell += heaps.len() as u64;
    }
    let mut largest = None;
    if measure == Measure::Outcome {
        histogram = vec![histogram.iter().take(1).sum(), histogram.iter().skip(1).sum()];
    } else if let Some((heaps, cell)) = with_largest {
        let (value, first) = (histogram.len() - 1, heaps.start);
        largest = table.find(value as u16, heaps, budget)?.map(|heap| (value.into(), cell + (heap - first) as u64));
    }
    Ok(Summary { largest, histogram: Some(histogram), ..Summary::default() })
}
