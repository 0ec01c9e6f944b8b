//! The public API. It is a promise, so it is small, and shows no type of another crate.

use crate::base::change::Change;
use crate::base::error::Error;
use crate::base::files;
use crate::director::{self, Director, Opening, Player, Request, Run};
use crate::io::{Output, saved};
use crate::models::Purpose;
use std::fmt;
use std::path::{Path, PathBuf};

/// What to run, with its settings.
#[derive(Clone, Debug)]
pub struct Source(Request);

impl Source {
    /// A built-in scene's name, or the path of a scene file, a saved run, a data file or a folder of snapshots.
    pub fn new(name: impl Into<PathBuf>) -> Self {
        Self(Request::new(name, &[]))
    }

    /// Sets a parameter, as `--set` does. It is checked by [`Self::start`].
    #[must_use]
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.0.set.push((key.to_owned(), value.to_string()));
        self
    }

    /// Reads or generates the bodies. A take gives the run at its first frame.
    ///
    /// # Errors
    ///
    /// If the name, a setting or the file is bad, if the file cannot be run or its units are in doubt, or if
    /// the bodies would not fit in memory.
    pub fn start(&self) -> Result<Simulation, Error> {
        let opening = Opening { purpose: Some(Purpose::CHANGES), is_signed: false, ..Opening::default() };
        let source = director::Source::open_with(self.0.clone(), opening)?;
        source.check_runnable()?;
        let mut director = Director::new(source, Purpose::CHANGES)?;
        Player::new(&mut director)?.advance(&mut director, 0.0, |_| true)?;
        Ok(Simulation(director.into_run()))
    }
}

/// One body, in its source's own units and frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// x, y and z.
    pub position: [f64; 3],
    /// Along the same axes.
    pub velocity: [f64; 3],
    /// The mass, which is 0 for a fixed sphere.
    pub mass: f64,
}

/// A running model, on rayon's global threads. Of a comparison, it tells of side A.
///
/// After any error, the simulation is still at its last good state.
pub struct Simulation(Run);

impl Simulation {
    /// The simulation time, in the source's units.
    pub fn time(&self) -> f64 {
        self.0.time()
    }

    /// Takes one step of `dt`.
    ///
    /// # Errors
    ///
    /// If the state would stop being finite, two point masses collide, or a series has no more snapshots.
    pub fn step(&mut self) -> Result<(), Error> {
        self.0.step().inspect_err(|_| _ = self.0.recover())
    }

    /// Steps to exactly this time, by shortening the last step. A time that has passed takes no steps.
    ///
    /// # Errors
    ///
    /// As for [`Self::step`], or if the time is over 10¹² steps away.
    pub fn run_until(&mut self, time: f64) -> Result<(), Error> {
        if time.is_nan() {
            return Err(Error::input("the time to run until is not a number"));
        }
        self.0.steps_to(time)?;
        while self.time() < time {
            self.0.step_toward(time).inspect_err(|_| _ = self.0.recover())?;
        }
        Ok(())
    }

    /// Changes a parameter from the next step on, as its slider does.
    ///
    /// # Errors
    ///
    /// If the key is unknown or says how to read a file, or the value is out of range.
    pub fn set(&mut self, key: &str, value: impl fmt::Display) -> Result<(), Error> {
        self.0.apply(Change::parse_setting(key, &value.to_string(), self.0.asked())?)
    }

    /// A parameter's value in force, with `auto` resolved, as text that [`Self::set`] takes.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.0.in_force().value(key).map(ToString::to_string)
    }

    /// Does one of the model's actions as a scene file writes it, such as `reform` or `mass 2 0.5`.
    ///
    /// # Errors
    ///
    /// If the model has no such action, or refuses its numbers.
    pub fn act(&mut self, action: &str) -> Result<(), Error> {
        self.0.apply(Change::parse_action(action, self.0.model().describe().actions)?)
    }

    /// The bodies now, in the source's order.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.0.model().bodies().map(|body| Body {
            position: body.position.to_array(),
            velocity: body.velocity.to_array(),
            mass: body.mass,
        })
    }

    /// The total energy, under the law in force.
    pub fn energy(&self) -> f64 {
        self.0.model().conserved().energy
    }

    /// Writes the bodies as `.csv`, `.hdf5`, `.ply` or `.npy`, or the whole run as `.masscloud`.
    ///
    /// # Errors
    ///
    /// If the extension is another, if the file is the one that the bodies were read from, or if it cannot be
    /// written. An older file is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !self.0.source().is_resumed_from(path) {
            self.0.source().check_output(path)?;
        }
        if files::extension(path) == saved::EXTENSION {
            self.0.save(path, None, self.0.source().script.storyboard())
        } else {
            Output::of(path)?.write(path, &self.0.sheet()).map(drop)
        }
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = &self.0.source().request.name;
        out.debug_struct("Simulation")
            .field("source", source)
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
