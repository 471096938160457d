//! Integers of any size and positions, to and from Python.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};
use sprague::{Int, Position};

use crate::call::exception;

/// From here on, a float may stand for several integers.
const INEXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// Large numbers cross in hexadecimal, since Python limits the length of decimal text.
pub fn int_from(object: &Bound<PyAny>) -> PyResult<Int> {
    if let Ok(float) = object.cast::<PyFloat>() {
        return match float.value() {
            value if value.fract() == 0.0 && value.abs() < INEXACT_FLOATS => Ok((value as i64).into()),
            _ => Err(PyTypeError::new_err(format!("the float {object} is no exact integer; write one such as 10**18"))),
        };
    }
    if let Ok(small) = object.extract::<i64>() {
        return Ok(small.into());
    }
    let exact = object.py().import("operator")?.call_method1("index", (object,))?;
    let digits: String = exact.call_method1("__format__", ("x",))?.extract()?;
    Int::from_hex(&digits).map_err(|error| exception(&error))
}

pub fn int_to<'py>(py: Python<'py>, number: &Int) -> PyResult<Bound<'py, PyAny>> {
    match i64::try_from(number) {
        Ok(small) => Ok(PyInt::new(py, small).into_any()),
        Err(_) => py.get_type::<PyInt>().call1((format!("{number:x}"), 16)),
    }
}

pub fn optional_int_to<'py>(py: Python<'py>, number: Option<&Int>) -> PyResult<Option<Bound<'py, PyAny>>> {
    number.map(|number| int_to(py, number)).transpose()
}

pub fn is_sequence(object: &Bound<PyAny>) -> bool {
    let has_items = || object.hasattr(intern!(object.py(), "__iter__")).unwrap_or(false);
    !object.is_instance_of::<PyInt>() && !object.is_instance_of::<PyString>() && has_items()
}

/// A tuple that holds a list or a text is a mixed position.
pub fn position_from(object: &Bound<PyAny>) -> PyResult<Position> {
    match object.cast::<PyTuple>() {
        Ok(parts) if parts.iter().any(|part| is_sequence(&part) || part.is_instance_of::<PyString>()) => {
            parts.iter().map(|part| plain_position_from(&part)).collect::<PyResult<_>>().map(Position::Mixed)
        }
        _ => plain_position_from(object),
    }
}

fn plain_position_from(object: &Bound<PyAny>) -> PyResult<Position> {
    if let Ok(text) = object.cast::<PyString>() {
        return Ok(Position::Text(text.to_cow()?.into_owned()));
    }
    if !is_sequence(object) {
        return int_from(object).map(Position::Heap);
    }
    let is_unordered =
        object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>() || object.is_instance_of::<PyDict>();
    if is_unordered || object.is_instance_of::<PyBytes>() {
        let kind = object.get_type().name()?;
        return Err(PyTypeError::new_err(format!("a position is an int, a tuple, a list or a str, not a {kind}")));
    }
    // A length refuses iterators, which may have no end.
    let mut numbers = Vec::new();
    numbers.try_reserve(object.len()?).map_err(|_| pyo3::exceptions::PyMemoryError::new_err(()))?;
    for item in object.try_iter()? {
        numbers.push(int_from(&item?)?);
    }
    Ok(if object.is_instance_of::<PyTuple>() { Position::Tuple(numbers) } else { Position::List(numbers) })
}

pub fn position_to<'py>(py: Python<'py>, position: &Position, lists_as_tuples: bool) -> PyResult<Bound<'py, PyAny>> {
    let items = |numbers: &[Int]| numbers.iter().map(|number| int_to(py, number)).collect::<PyResult<Vec<_>>>();
    Ok(match position {
        Position::Heap(size) => int_to(py, size)?,
        Position::List(numbers) if !lists_as_tuples => PyList::new(py, items(numbers)?)?.into_any(),
        Position::Tuple(numbers) | Position::List(numbers) => PyTuple::new(py, items(numbers)?)?.into_any(),
        Position::Mixed(parts) => {
            let parts = parts.iter().map(|part| position_to(py, part, lists_as_tuples));
            PyTuple::new(py, parts.collect::<PyResult<Vec<_>>>()?)?.into_any()
        }
        other => PyString::new(py, &other.to_string()).into_any(),
    })
}
