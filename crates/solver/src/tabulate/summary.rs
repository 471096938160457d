//! How often each value occurs in a table.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt};
use sprague_core::table::count_keys;
use sprague_kernels::heap::Kept;
use sprague_kernels::histogram;
use sprague_proof::law::{Form, Measure};

use super::{Cell, Cells, Table, replayed};
use crate::direct::WON;
use crate::heap_tables::Column;

/// A histogram has an entry for every value up to the largest.
const LONGEST_HISTOGRAM: usize = 1 << 28;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The largest value, and the first cell that has it.
    pub largest: Option<(Int, u64)>,
    /// How often each value occurs; `None` if the values are too large for that.
    pub histogram: Option<Vec<u64>>,
    pub won_at_once: u64,
    /// How many positions with endless play have each outcome.
    pub endless: [u64; 3],
}

fn grid_summary(values: &[u32], measure: Measure, budget: &Budget) -> Result<Summary, Stop> {
    // The two cells that are no values wrap around to the first keys.
    const FIRST: u32 = WON.wrapping_neg();
    let ceiling = if measure == Measure::Outcome { FIRST + 1 } else { u32::MAX };
    let key = |cell: u32| cell.wrapping_add(FIRST).min(ceiling);
    let largest = histogram::largest(values, key).filter(|&(key, _)| key >= FIRST);
    let (mut counts, keys) = (Vec::new(), largest.map_or(FIRST, |(key, _)| key + 1) as usize);
    budget.reserve(&mut counts, keys)?;
    counts.resize(keys, 0);
    count_keys(values, |cell| key(cell) as usize, &mut counts);
    let won_at_once = counts[key(WON) as usize];
    counts.drain(..FIRST as usize);
    let largest = largest.map(|(key, at)| (Int::from(key - FIRST), at as u64));
    Ok(Summary { largest, histogram: Some(counts), won_at_once, ..Summary::default() })
}

impl Table<'_> {
    pub fn summary(&self, budget: &Budget) -> Result<Summary, Stop> {
        let heaps = self.first_heap()..self.first_heap().saturating_add(self.side.try_into().unwrap_or(usize::MAX));
        match &self.cells {
            Cells::Column(Column::Grundy(table)) if let Kept::Window(table) = table.kept() => {
                let stretches = Vec::from_iter((!heaps.is_empty()).then_some((heaps, 1)));
                replayed::summary(table.values(), stretches, self.measure, budget)
            }
            Cells::Law(law)
                if let Form::Periodic(periodic) = law.form()
                    && let Some(table) = periodic.replayed() =>
            {
                replayed::summary(table, replayed::stretches(periodic, &self.from, self.side), self.measure, budget)
            }
            Cells::Column(Column::Grundy(table))
                if let Kept::Whole(table) = table.kept()
                    && self.measure == Measure::Grundy =>
            {
                let (histogram, largest_at) = histogram::of_values(table.values(), heaps.clone());
                let largest = largest_at.map(|heap| (Int::from(histogram.len() - 1), (heap - heaps.start) as u64));
                Ok(Summary { largest, histogram: Some(histogram), ..Summary::default() })
            }
            Cells::Column(Column::Outcomes(table)) => {
                let losing = table.count_losing(heaps);
                Ok(Summary { histogram: Some(vec![losing, self.side - losing]), ..Summary::default() })
            }
            Cells::Law(law) => match law.period().filter(|period| period.saltus.is_zero()) {
                Some(period) => {
                    let settled = (period.preperiod - &self.from).max(Int::ZERO).to_u64().unwrap_or(u64::MAX);
                    let period = period.period.to_u64().unwrap_or(u64::MAX);
                    let times = |cell: u64| if cell < settled { 1 } else { (self.side - 1 - cell) / period + 1 };
                    self.tally(self.side.min(settled.saturating_add(period)), times, budget)
                }
                None => self.tally(self.side, |_| 1, budget),
            },
            Cells::Grid(values) => grid_summary(values, self.measure, budget),
            _ => self.tally(self.len(), |_| 1, budget),
        }
    }

    /// Counts the first `cells`, each as often as `times` says.
    fn tally(&self, cells: u64, times: impl Fn(u64) -> u64, budget: &Budget) -> Result<Summary, Stop> {
        let (mut summary, mut meter) = (Summary { histogram: Some(Vec::new()), ..Summary::default() }, budget.meter());
        for at in 0..cells {
            meter.spend(2)?;
            let cell = self.cell(at);
            summary.won_at_once += u64::from(cell == Cell::Won);
            if let Cell::Endless(outcome) = cell {
                summary.endless[outcome as usize] += 1;
            }
            let Cell::Value(value) = cell else { continue };
            match (&mut summary.histogram, value.to_usize().filter(|&value| value < LONGEST_HISTOGRAM)) {
                (Some(histogram), Some(value)) => {
                    budget.reserve(histogram, (value + 1).saturating_sub(histogram.len()))?;
                    histogram.resize(histogram.len().max(value + 1), 0);
                    histogram[value] += times(at);
                }
                (histogram, _) => *histogram = None,
            }
            if summary.largest.as_ref().is_none_or(|(largest, _)| value > *largest) {
                summary.largest = Some((value, at));
            }
        }
        Ok(summary)
    }
}
