//! Calls into the Rust API, with the GIL released.

use masscloud::Error;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::process;
use std::sync::OnceLock;

/// Keys and values, as `--set` takes them.
pub(crate) type Settings = Vec<(String, String)>;

#[pyclass(frozen, module = "masscloud._core")]
#[derive(Default)]
pub(crate) struct Progress(masscloud::Progress);

#[pymethods]
impl Progress {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn share(&self) -> f64 {
        self.0.share()
    }

    fn cancel(&self) {
        self.0.cancel();
    }
}

impl Progress {
    /// Like [`call`], and reports here.
    pub(crate) fn call<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        call(py, || self.0.watch(work))
    }
}

/// Runs `work` while other Python threads go on, and turns its error into an exception.
pub(crate) fn call<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    let result = if *FIRST_PROCESS.get_or_init(process::id) == process::id() {
        py.detach(work)
    } else {
        // A forked child has none of the threads of its parent's pool, and would wait for them forever.
        let pool = rayon::ThreadPoolBuilder::new().build();
        let pool = pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?;
        py.detach(|| pool.install(work))
    };
    result.map_err(|error| match error.is_input() {
        true => PyValueError::new_err(error.to_string()),
        false => PyRuntimeError::new_err(error.to_string()),
    })
}
