//! Conversions between NumPy's arrays and the API's slices. Every array that goes out owns its memory.

use masscloud::Column;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// An array of shape (N, 3).
pub(crate) type Vectors<'py> = PyReadonlyArray2<'py, f64>;
pub(crate) type Scalars<'py> = PyReadonlyArray1<'py, f64>;

pub(crate) fn rows<'a>(vectors: &'a Vectors<'_>) -> PyResult<&'a [[f64; 3]]> {
    Ok(vectors.as_slice()?.as_chunks().0)
}

pub(crate) fn of_rows(py: Python<'_>, rows: Vec<[f64; 3]>) -> PyResult<Bound<'_, PyArray2<f64>>> {
    let count = rows.len();
    rows.into_flattened().into_pyarray(py).reshape([count, 3])
}

#[derive(FromPyObject)]
pub(crate) enum GivenColumn<'py> {
    Floats(Scalars<'py>),
    Integers(PyReadonlyArray1<'py, u64>),
    Texts(Vec<String>),
}

impl GivenColumn<'_> {
    pub(crate) fn into_column(self) -> PyResult<Column> {
        Ok(match self {
            Self::Floats(floats) => Column::Floats(floats.to_vec()?),
            Self::Integers(integers) => Column::Integers(integers.to_vec()?),
            Self::Texts(texts) => Column::Texts(texts),
        })
    }
}

/// Numbers become an array, and texts a list.
pub(crate) fn of_column(py: Python<'_>, column: Column) -> PyResult<Bound<'_, PyAny>> {
    match column {
        Column::Floats(floats) => floats.into_pyarray(py).into_bound_py_any(py),
        Column::Integers(integers) => integers.into_pyarray(py).into_bound_py_any(py),
        Column::Texts(texts) => texts.into_bound_py_any(py),
    }
}
