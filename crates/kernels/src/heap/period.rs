//! Continues a table by copying, once its values prove a period.

use sprague_core::budget::Stop;
use sprague_core::game::PeriodTheorem;
use sprague_core::table::{Cell, Values, with_cells};

use super::cycle_meter::CycleMeter;
use super::recurrence::{self, Symbols};

/// The period with which the table goes on for ever, if its values prove one.
pub fn proved(theorem: PeriodTheorem, values: &Values, meter: &mut CycleMeter) -> Result<Option<usize>, Stop> {
    with_cells!(values, cells => proved_by_cells(theorem, cells, meter))
}

fn proved_by_cells<T: Cell>(
    theorem: PeriodTheorem,
    cells: &[T],
    meter: &mut CycleMeter,
) -> Result<Option<usize>, Stop> {
    let len = cells.len();
    let period = recurrence::of_last(cells, theorem.telling_tail(len), meter)?;
    Ok(period.filter(|&period| {
        let preperiod = len - period - cells.agreement(period, len - period);
        theorem.window_end(preperiod, period) + period <= len
    }))
}

/// Extends `values` to `len` heaps with the given period.
pub fn repeat(values: &mut Values, period: usize, len: usize, meter: &mut CycleMeter) -> Result<(), Stop> {
    with_cells!(values, cells => repeat_cells(cells, period, len, meter))
}

fn repeat_cells<T: Cell>(cells: &mut Vec<T>, period: usize, len: usize, meter: &mut CycleMeter) -> Result<(), Stop> {
    const STEP: usize = 1 << 16;
    meter.budget.reserve(cells, len - cells.len())?;
    let first = cells.len() - period;
    while cells.len() < len {
        let from = first + (cells.len() - first) % period;
        let count = (cells.len() - from).min(len - cells.len()).min(STEP);
        cells.extend_from_within(from..from + count);
        meter.spend(count, cells.len())?;
    }
    Ok(())
}
