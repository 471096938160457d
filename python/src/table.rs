//! A table as the buffer of a NumPy array.

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyList};
use sprague::{Cell, Options, Outcome, Table, bindings};

use crate::call::{UndecidedError, call};
use crate::values::int_to;

/// Stands for a position that has no value; the package masks it.
const GAP: i64 = -2;

/// `None` if it is too large for a word.
fn code(cell: &Cell, of_outcomes: bool) -> Option<i64> {
    match cell {
        Cell::Grundy(value) => i64::try_from(value).ok(),
        Cell::Outcome(Outcome::Lose) if of_outcomes => Some(0),
        Cell::Outcome(Outcome::Win) if of_outcomes => Some(1),
        Cell::Outcome(Outcome::Draw) if of_outcomes => Some(-1),
        _ => Some(GAP),
    }
}

/// The cells as bytes of `int64`, or as a list where some are too large for that, with NumPy's name for it.
pub fn cells<'py>(
    py: Python<'py>,
    table: &Table,
    of_outcomes: bool,
    options: &Options,
) -> PyResult<(Bound<'py, PyAny>, &'static str)> {
    if let (bytes, true) = filled(py, table, of_outcomes, options)? {
        return Ok((bytes.into_any(), "int64"));
    }
    let list = PyList::empty(py);
    for cell in table.cells() {
        py.check_signals()?;
        list.append(int_to(py, &if let Cell::Grundy(value) = cell { value } else { GAP.into() })?)?;
    }
    Ok((list.into_any(), "object"))
}

/// Also says whether every cell had a code.
fn filled<'py>(
    py: Python<'py>,
    table: &Table,
    of_outcomes: bool,
    options: &Options,
) -> PyResult<(Bound<'py, PyByteArray>, bool)> {
    const WIDTH: usize = size_of::<i64>();
    const CELLS_BETWEEN_SIGNALS: usize = 1 << 22;
    let len = table.sides().iter().product::<usize>();
    if (len as u64).saturating_mul(WIDTH as u64) > bindings::memory_limit(options) {
        return Err(UndecidedError::new_err("undecided: the array would pass the memory limit"));
    }
    let (mut cells, mut all_fit) = (table.cells(), true);
    let bytes = PyByteArray::new_with(py, len * WIDTH, |bytes| {
        for slots in bytes.as_chunks_mut::<WIDTH>().0.chunks_mut(CELLS_BETWEEN_SIGNALS) {
            py.check_signals()?;
            let mut pairs = slots.iter_mut().zip(&mut cells);
            let fill = |(slot, cell): (&mut [u8; WIDTH], Cell)| {
                code(&cell, of_outcomes).map(|code| *slot = code.to_ne_bytes()).is_some()
            };
            all_fit &= call(py, || Ok(pairs.all(fill)))?;
        }
        Ok(())
    })?;
    Ok((bytes, all_fit))
}
