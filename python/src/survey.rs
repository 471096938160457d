//! Surveys, and the program, which the package installs with Dask behind its `survey`.

use std::ffi::OsString;
use std::time::Duration;

use pyo3::prelude::*;
use sprague::{Error, bindings};

use crate::call::{Keywords, call};

#[pyclass(frozen, module = "sprague._native")]
pub struct Survey(bindings::Survey);

#[pymethods]
impl Survey {
    #[new]
    fn new(py: Python, request: &str, keywords: Keywords) -> PyResult<Self> {
        let options = keywords.options();
        call(py, || bindings::Survey::open(request, &options)).map(Survey)
    }

    fn run_here(&self, py: Python) -> PyResult<()> {
        call(py, || self.0.run_here())
    }

    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn memory(&self) -> u64 {
        self.0.memory()
    }

    fn heartbeat(&self, py: Python) -> PyResult<()> {
        call(py, || self.0.heartbeat())
    }

    fn take(&self, py: Python, most: usize) -> Vec<(usize, String)> {
        py.detach(|| self.0.take(most))
    }

    fn accept(&self, py: Python, records: Vec<(usize, String)>) -> PyResult<()> {
        call(py, || records.iter().try_for_each(|(index, line)| self.0.accept(*index, line)))
    }

    fn fail(&self, py: Python, index: usize, reason: String) -> PyResult<()> {
        call(py, || self.0.fail(index, reason))
    }

    fn close(&self, py: Python) -> PyResult<()> {
        call(py, || self.0.close())
    }

    fn summary(&self) -> (String, String) {
        self.0.summary()
    }

    fn record(&self, py: Python, index: usize) -> PyResult<Option<String>> {
        call(py, || self.0.record(index))
    }
}

#[pyfunction]
pub fn run_jobs(py: Python, jobs: Vec<String>, slice: Duration, keywords: Keywords) -> PyResult<Vec<String>> {
    let options = keywords.options();
    call(py, || bindings::run_jobs(&jobs, slice, &options))
}

#[pyfunction]
pub fn run_program(py: Python, arguments: Vec<OsString>, cluster: Py<PyAny>) -> PyResult<u8> {
    let on_dask = |survey, address: Option<&str>| {
        // The program has heard of any signal itself, and picks the exit status for it.
        Python::attach(|py| {
            let ran = cluster.call1(py, (Survey(survey), address));
            ran.map(drop).map_err(|raised| Error::new(raised.value(py).to_string()))
        })
    };
    call(py, || Ok(bindings::run_program(arguments, &on_dask)))
}
