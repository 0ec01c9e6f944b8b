//! The class that `masscloud.Simulation` wraps.

use crate::arrays::{self, GivenColumn, Scalars, Vectors};
use crate::call::{Progress, Settings, call};
use masscloud::{Body, Column, Error, Source};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

#[pyclass(frozen, module = "masscloud._core")]
pub(crate) struct Simulation(Mutex<masscloud::Simulation>);

impl Simulation {
    fn start(source: Source, settings: &Settings) -> Result<Self, Error> {
        let source = settings.iter().fold(source, |source, (key, value)| source.set(key, value));
        source.start().map(|simulation| Self(simulation.into()))
    }

    fn with<T>(&self, work: impl FnOnce(&mut masscloud::Simulation) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn read<T: Send>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&masscloud::Simulation) -> T + Send,
    ) -> PyResult<T> {
        call(py, || Ok(self.with(|simulation| read(simulation))))
    }

    fn gather<T: Send>(&self, py: Python<'_>, part: fn(Body) -> T) -> PyResult<Vec<T>> {
        self.read(py, |simulation| simulation.bodies().map(part).collect())
    }
}

#[pymethods]
impl Simulation {
    #[staticmethod]
    fn open(py: Python<'_>, progress: &Progress, name: PathBuf, settings: Settings) -> PyResult<Self> {
        progress.call(py, || Self::start(Source::new(name), &settings))
    }

    #[staticmethod]
    fn from_arrays<'py>(
        py: Python<'py>,
        progress: &Progress,
        position: Vectors<'py>,
        velocity: Option<Vectors<'py>>,
        mass: Option<Scalars<'py>>,
        columns: Vec<(String, GivenColumn<'py>)>,
        settings: Settings,
    ) -> PyResult<Self> {
        let (positions, velocities) =
            (arrays::rows(&position)?, velocity.as_ref().map(arrays::rows).transpose()?);
        let masses = mass.as_ref().map(Scalars::as_slice).transpose()?;
        let columns = columns.into_iter().map(|(name, given)| Ok((name, given.into_column()?)));
        let columns: Vec<(String, Column)> = columns.collect::<PyResult<_>>()?;
        progress.call(py, || {
            let source = Source::from_arrays(positions, velocities, masses)?;
            let source = columns
                .into_iter()
                .try_fold(source, |source, (name, column)| source.with_column(&name, column))?;
            Self::start(source, &settings)
        })
    }

    fn step(&self, py: Python<'_>, progress: &Progress) -> PyResult<()> {
        progress.call(py, || self.with(masscloud::Simulation::step))
    }

    fn run_until(&self, py: Python<'_>, progress: &Progress, time: f64) -> PyResult<()> {
        progress.call(py, || self.with(|simulation| simulation.run_until(time)))
    }

    fn set(&self, py: Python<'_>, settings: Settings) -> PyResult<()> {
        call(py, || {
            self.with(|simulation| settings.iter().try_for_each(|(key, value)| simulation.set(key, value)))
        })
    }

    fn act(&self, py: Python<'_>, action: &str) -> PyResult<()> {
        call(py, || self.with(|simulation| simulation.act(action)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        call(py, || self.with(|simulation| simulation.save(path)))
    }

    fn render<'py>(&self, py: Python<'py>, size: [u32; 2]) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let picture = call(py, || self.with(|simulation| simulation.render(size)))?;
        let [width, height] = picture.size().map(|side| side as usize);
        PyArray1::from_slice(py, picture.pixels().as_flattened()).reshape([height, width, 3])
    }

    fn save_picture(&self, py: Python<'_>, path: PathBuf, size: [u32; 2]) -> PyResult<()> {
        call(py, || self.with(|simulation| simulation.render(size))?.save(path))
    }

    fn png(&self, py: Python<'_>, size: [u32; 2]) -> PyResult<Vec<u8>> {
        call(py, || Ok(self.with(|simulation| simulation.render(size))?.to_png()))
    }

    fn record(
        &self,
        py: Python<'_>,
        progress: &Progress,
        path: PathBuf,
        seconds: f64,
        size: [u32; 2],
        fps: u32,
    ) -> PyResult<()> {
        progress.call(py, || self.with(|simulation| simulation.record(path, seconds, size, fps)))
    }

    fn time(&self, py: Python<'_>) -> PyResult<f64> {
        self.read(py, masscloud::Simulation::time)
    }

    fn energy(&self, py: Python<'_>) -> PyResult<f64> {
        self.read(py, masscloud::Simulation::energy)
    }

    fn count(&self, py: Python<'_>) -> PyResult<usize> {
        self.read(py, masscloud::Simulation::count)
    }

    fn setting(&self, py: Python<'_>, key: &str) -> PyResult<Option<String>> {
        self.read(py, |simulation| simulation.setting(key))
    }

    fn notes(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.read(py, masscloud::Simulation::notes)
    }

    fn warnings(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.read(py, |simulation| simulation.warnings().to_vec())
    }

    fn position<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        arrays::of_rows(py, self.gather(py, |body| body.position)?)
    }

    fn velocity<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        arrays::of_rows(py, self.gather(py, |body| body.velocity)?)
    }

    fn mass<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(self.gather(py, |body| body.mass)?.into_pyarray(py))
    }

    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
        let columns = self.read(py, masscloud::Simulation::columns)?;
        columns.into_iter().map(|(name, column)| Ok((name, arrays::of_column(py, column)?))).collect()
    }
}
