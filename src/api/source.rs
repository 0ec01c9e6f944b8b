//! What to run.

use super::{Column, Simulation};
use crate::base::error::Error;
use crate::director::{self, Director, Request, SourceOptions};
use crate::io::arrays::Arrays;
use crate::models::Purpose;
use crate::scenes::data::UNITS;
use crate::video::FrameSource;
use std::fmt;
use std::path::PathBuf;

/// What to run, with its settings.
#[derive(Clone, Debug)]
pub struct Source {
    request: Request,
    arrays: Option<Arrays>,
}

impl Source {
    /// A built-in scene's name, or the path of a scene file, a saved run, a data file or a folder of snapshots.
    pub fn new(name: impl Into<PathBuf>) -> Self {
        Self { request: Request::new(name, &[]), arrays: None }
    }

    /// A copy of these bodies, which run as a data file's would. G is 1 unless `G` or `units` is set.
    ///
    /// With no velocities the bodies start at rest. With no masses they are equal and sum to 1.
    ///
    /// # Errors
    ///
    /// If the lengths differ, a number is not finite, a mass is negative, or the copy would not fit in memory.
    pub fn from_arrays(
        positions: &[[f64; 3]],
        velocities: Option<&[[f64; 3]]>,
        masses: Option<&[f64]>,
    ) -> Result<Self, Error> {
        let arrays = Some(Arrays::new(positions, velocities, masses)?);
        Ok(Self { request: Request::new("arrays", &[(UNITS.spec.key, "nbody")]), arrays })
    }

    /// Adds a column to bodies from [`Self::from_arrays`]. Its name means what it does in a table.
    ///
    /// # Errors
    ///
    /// If the source is not made of arrays, or the column's length is not theirs.
    pub fn with_column(mut self, name: &str, column: Column) -> Result<Self, Error> {
        let arrays = self.arrays.as_mut();
        let arrays = arrays.ok_or_else(|| Error::input("only a source from arrays takes more columns"))?;
        arrays.push(name, column.into_values())?;
        Ok(self)
    }

    /// Sets a parameter, as `--set` does. It is checked by [`Self::start`].
    #[must_use]
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.request.set.push((key.to_owned(), value.to_string()));
        self
    }

    /// Reads or generates the bodies. A take gives the run at its first frame.
    ///
    /// # Errors
    ///
    /// If the name, a setting or the file is bad, if the file cannot be run or its units are in doubt, or if
    /// the bodies would not fit in memory.
    pub fn start(&self) -> Result<Simulation, Error> {
        let options = SourceOptions {
            purpose: Some(Purpose::CHANGES),
            needs_checksum: false,

            arrays: self.arrays.as_ref(),
            ..SourceOptions::default()
        };
        let source = director::Source::open_with(self.request.clone(), options)?;
        source.check_runnable()?;
        let mut driver = FrameSource::new(Director::new(source, Purpose::CHANGES)?)?;
        driver.advance(0.0, || false)?;
        Ok(Simulation::new(driver))
    }
}
