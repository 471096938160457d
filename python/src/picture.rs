//! Saves a picture as the program does.

use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use sprague::bindings;

use crate::call::call;

#[pyfunction]
pub fn save_picture(py: Python, path: PathBuf, svg: &str, png: &[u8]) -> PyResult<()> {
    let saved = call(py, || bindings::save_picture(&path, svg.as_bytes(), png))?;
    // The number makes it the right subclass, such as `FileNotFoundError`.
    saved.map_err(|error| PyOSError::new_err((error.raw_os_error(), error.to_string(), path.into_os_string())))
}
