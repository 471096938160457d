//! The compiled part of the Python package. It deals in plain values; the package's own classes wrap them.

mod call;
mod function;
mod game;
mod misere;
mod picture;
mod play;
mod survey;
mod table;
mod values;
mod why;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<game::Game>()?;
    module.add_class::<play::Match>()?;
    module.add_class::<survey::Survey>()?;
    module.add_function(wrap_pyfunction!(game::check, module)?)?;
    module.add_function(wrap_pyfunction!(picture::save_picture, module)?)?;
    module.add_function(wrap_pyfunction!(survey::run_jobs, module)?)?;
    module.add_function(wrap_pyfunction!(survey::run_program, module)?)
}
