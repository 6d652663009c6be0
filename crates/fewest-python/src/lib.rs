//! `fewest._native`: the request layer, for the Python package in `python/fewest`.
//!
//! Specs, requests and reports cross as JSON, so a new option needs no change here. Arrays cross as
//! their bytes. `python/fewest/_native.pyi` gives the types of everything in this module.

mod errors;
mod pack;
mod pieces;
mod ranks;
mod report;
mod session;
mod states;
mod work;

use std::ffi::OsString;
use std::io::{self, Write};

use pyo3::prelude::*;

/// Runs the `fewest` command, and returns its exit code.
#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    let code = py.detach(|| fewest_cli::run(&words));
    // Only a Rust program's own `main` would do this by itself.
    let _ = io::stdout().flush();
    code
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<pieces::Coordinator>()?;
    module.add_class::<pieces::Worker>()?;
    module.add_class::<report::Report>()?;
    module.add_class::<session::Session>()?;
    module.add_class::<states::Position>()?;
    module.add_class::<work::Work>()?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_class::<pack::Pack>()?;
    module.add_function(wrap_pyfunction!(ranks::rank, module)?)?;
    module.add_function(wrap_pyfunction!(ranks::unrank, module)?)?;
    module.add_function(wrap_pyfunction!(session::gallery_summaries, module)?)?;
    module.add_function(wrap_pyfunction!(session::gallery_text, module)?)?;
    module.add_function(wrap_pyfunction!(session::read_puzzle_file, module)?)
}
