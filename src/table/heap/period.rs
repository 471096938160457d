//! Continues a table by copying, once its values prove a period.

use super::pace::Pace;
use super::recurrence;
use super::values::{Cell, Values, with_cells};
use crate::budget::Stop;
use crate::game::{IntExt, TakeBreak};

/// The period with which the table goes on for ever, if its values prove one and its last period follows the rules.
///
/// Suppose the values from heap `m` on equal those `p` heaps earlier, and every move from a new heap `n` leaves a
/// part of at least `m`. Taking `p` from the largest part then matches the options of `n` with those of `n - p`.
/// This is the theorem of Guy and Smith.
pub fn proved(game: &TakeBreak, values: &Values, pace: &mut Pace) -> Result<Option<usize>, Stop> {
    let len = values.len();
    let Some(least_total) = game.most_taken().and_then(|most| len.checked_sub(most.to_usize()?)) else {
        return Ok(None);
    };
    let parts = match &game.leaving {
        // If taking `p` makes two parts equal, `p` must also move from one to the other, which needs more room.
        _ if game.unequal && game.splits() => 4,
        [.., three] if !three.is_empty() => 3,
        [.., two, _] if !two.is_empty() => 2,
        _ => 1,
    };
    let (repeating_from, spend) = (least_total / parts, |cycles| pace.spend(cycles, len));
    let period =
        with_cells!(values, cells => recurrence::of_last_paced(cells.as_slice(), len - repeating_from, spend))?;
    Ok(period.filter(|&period| period < repeating_from))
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
