//! Continues a table by copying, once its values prove a period.

use sprague_core::budget::Stop;
use sprague_core::game::PeriodTheorem;
use sprague_core::table::{Cell, Values, with_cells};

use super::pace::Pace;
use super::recurrence::{self, Symbols};

/// The period with which the table goes on for ever, if its values prove one.
pub fn proved(theorem: PeriodTheorem, values: &Values, pace: &mut Pace) -> Result<Option<usize>, Stop> {
    with_cells!(values, cells => proved_by_cells(theorem, cells, pace))
}

fn proved_by_cells<T: Cell>(theorem: PeriodTheorem, cells: &[T], pace: &mut Pace) -> Result<Option<usize>, Stop> {
    let len = cells.len();
    let period = recurrence::of_last(cells, theorem.telling_tail(len), pace)?;
    Ok(period.filter(|&period| {
        let preperiod = len - period - cells.agreement(period, len - period);
        theorem.window_end(preperiod, period) + period <= len
    }))
}

/// Extends `values` to `len` heaps with the given period.
pub fn repeat(values: &mut Values, period: usize, len: usize, pace: &mut Pace) -> Result<(), Stop> {
    with_cells!(values, cells => repeat_cells(cells, period, len, pace))
}

fn repeat_cells<T: Cell>(cells: &mut Vec<T>, period: usize, len: usize, pace: &mut Pace) -> Result<(), Stop> {
    const STEP: usize = 1 << 16;
    pace.budget.reserve(cells, len - cells.len())?;
    let first = cells.len() - period;
    while cells.len() < len {
        let from = first + (cells.len() - first) % period;
        let count = (cells.len() - from).min(len - cells.len()).min(STEP);
        cells.extend_from_within(from..from + count);
        pace.spend(count, cells.len())?;
    }
    Ok(())
}
