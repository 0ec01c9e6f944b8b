//! The extension module `masscloud._core`: the public Rust API, with NumPy's arrays and Python's exceptions.
//!
//! The Python package around it checks shapes, converts types and waits for long calls. Arrays arrive here as contiguous
//! float64.

mod arrays;
mod call;
mod simulation;

use arrays::{Scalars, Vectors};
use call::{Progress, Settings};
use masscloud::{Field, Forces};
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use std::ffi::OsString;

type FieldArrays<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray1<f64>>);

#[pyfunction]
fn forces<'py>(
    py: Python<'py>,
    progress: &Progress,
    position: Vectors<'py>,
    mass: Scalars<'py>,
    settings: Settings,
) -> PyResult<FieldArrays<'py>> {
    let (positions, masses) = (arrays::rows(&position)?, mass.as_slice()?);
    let forces = settings.iter().fold(Forces::default(), |forces, (key, value)| forces.set(key, value));
    let Field { acceleration, potential, .. } = progress.call(py, || forces.evaluate(positions, masses))?;
    Ok((arrays::of_rows(py, acceleration)?, potential.into_pyarray(py)))
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| masscloud::main_with(arguments))
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Progress>()?;
    module.add_class::<simulation::Simulation>()?;
    module.add_function(wrap_pyfunction!(forces, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
