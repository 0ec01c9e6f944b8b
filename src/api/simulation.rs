//! A running model.

use super::{Column, Picture, progress};
use crate::base::change::{Change, Command};
use crate::base::error::Error;
use crate::base::{cancellation, files, text};
use crate::director::Run;
use crate::gpu::compute::Accelerator;
use crate::io::{Output, saved};
use crate::video::{
    Choice, EncodeSettings, Film, Format, FrameSource, OffscreenRenderer, Quality, StillRenderer, StopTests,
    Supersampling,
};
use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

/// The least time that a step is given to end by itself, once its call has been canceled.
const GRACE: Duration = Duration::from_millis(500);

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
pub struct Simulation {
    driver: FrameSource,
    /// The wall time of all steps so far, which is about what a replay from the start would take.
    stepping: Duration,
    stills: Option<StillRenderer>,
}

impl Simulation {
    pub(super) fn new(driver: FrameSource) -> Self {
        Self { driver, stepping: Duration::ZERO, stills: None }
    }

    fn run(&self) -> &Run {
        self.driver.director.run()
    }

    /// A step that is cut short must be undone by replay, so after a cancellation it is given as long to end as that
    /// would take.
    fn cancels_step(&self) -> impl Fn() -> bool + Send + use<> {
        let (progress, grace) = (progress::current(), self.stepping.max(GRACE));
        move || progress.was_canceled_before(grace)
    }

    /// Does work that takes steps, and returns to the last good state if that fails.
    fn advance<T>(&mut self, work: impl FnOnce(&mut FrameSource) -> Result<T, Error>) -> Result<T, Error> {
        let start = Instant::now();
        let result = cancellation::unless(self.cancels_step(), || work(&mut self.driver));
        self.stepping += start.elapsed();
        if result.is_err() {
            let _ = cancellation::unless(|| false, || self.driver.director.drive(Run::recover));
        }
        result
    }

    fn apply(&mut self, change: Change) -> Result<(), Error> {
        self.advance(|driver| driver.director.execute(Command::Change(None, change)))?;
        // A change of objects may have rewound the run.
        self.driver.director.show_present();
        Ok(())
    }

    /// The simulation time, in the source's units.
    pub fn time(&self) -> f64 {
        self.run().time()
    }

    /// Takes one step of `dt`.
    ///
    /// # Errors
    ///
    /// If the state would stop being finite, two point masses collide, or a series has no more snapshots.
    pub fn step(&mut self) -> Result<(), Error> {
        self.advance(|driver| driver.director.drive(Run::step))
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
        self.run().steps_to(time)?;
        let (progress, start) = (progress::current(), self.time());
        while self.time() < time {
            progress.check()?;
            self.advance(|driver| driver.director.drive(|run| run.step_toward(time)))?;
            progress.report((self.time() - start) / (time - start));
        }
        Ok(())
    }

    /// Changes a parameter from the next step on, as its slider does.
    ///
    /// # Errors
    ///
    /// If the key is unknown or says how to read a file, or the value is out of range.
    pub fn set(&mut self, key: &str, value: impl fmt::Display) -> Result<(), Error> {
        self.apply(Change::parse_setting(key, &value.to_string(), self.run().asked())?)
    }

    /// A parameter's value in force, with `auto` resolved, as text that [`Self::set`] takes.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.run().in_force().value(key).map(ToString::to_string)
    }

    /// Does one of the model's actions as a scene file writes it, such as `reform` or `mass 2 0.5`.
    ///
    /// # Errors
    ///
    /// If the model has no such action, or refuses its numbers.
    pub fn act(&mut self, action: &str) -> Result<(), Error> {
        self.apply(Change::parse_action(action, self.run().model().describe().actions)?)
    }

    /// The bodies now, in the source's order.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.run().model().bodies().map(|body| Body {
            position: body.position.to_array(),
            velocity: body.velocity.to_array(),
            mass: body.mass,
        })
    }

    /// The number of bodies.
    pub fn count(&self) -> usize {
        self.run().model().count()
    }

    /// The other columns that a saved table would have, such as `id` and `part_type`, in the order of [`Self::bodies`].
    pub fn columns(&self) -> Vec<(String, Column)> {
        let table = self.run().output_table();
        table.others().into_iter().map(|other| (other.name, Column::of(other.cells, table.count))).collect()
    }

    /// What was assumed in reading the source, such as its units, in sentences.
    pub fn notes(&self) -> Vec<String> {
        self.run().source().assumed().to_vec()
    }

    /// What may be wrong with the source, such as rows that were left out, in sentences.
    pub fn warnings(&self) -> &[String] {
        self.run().source().warnings()
    }

    /// The total energy, under the law in force.
    pub fn energy(&self) -> f64 {
        self.run().model().conserved().energy
    }

    /// Writes the bodies as `.csv`, `.hdf5`, `.ply` or `.npy`, or the whole run as `.masscloud`.
    ///
    /// # Errors
    ///
    /// If the extension is another, if the file is the one that the bodies were read from, or if it cannot be
    /// written. An older file is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !self.run().source().is_resumed_from(path) {
            self.run().source().check_output(path)?;
        }
        if files::extension(path) == saved::EXTENSION {
            self.run().save(path, None, self.run().source().script.storyboard())
        } else {
            Output::of(path)?.write(path, &self.run().output_table()).map(drop)
        }
    }

    /// Draws the present state, as the `look.…` and `camera.…` settings say. It needs a graphics adapter, but no display.
    ///
    /// # Errors
    ///
    /// If a side is under 16 pixels or too long for the adapter, or there is no adapter.
    pub fn render(&mut self, size: [u32; 2]) -> Result<Picture, Error> {
        check_size(size)?;
        let kept = self.stills.take().filter(|stills| stills.size == size);
        let mut stills = kept.map_or_else(|| StillRenderer::new(size), Ok)?;
        let picture = stills.draw(&mut self.driver)?;
        self.stills = Some(stills);
        Ok(Picture(picture))
    }

    /// Runs on for so many seconds of video at the setting `speed`, and writes them as `.mp4` or `.gif`.
    ///
    /// # Errors
    ///
    /// As for [`Self::render`] and [`Self::step`], or if the format does not allow the size or the frame rate, or the
    /// file cannot be written. An older file is then untouched.
    pub fn record(
        &mut self,
        path: impl AsRef<Path>,
        seconds: f64,
        size: [u32; 2],
        fps: u32,
    ) -> Result<(), Error> {
        let path = path.as_ref();
        let format = match files::extension(path).as_str() {
            "mp4" => Format::Mp4(Choice::Auto),
            "gif" => Format::Gif,
            _ => {
                return Err(Error::input(format!(
                    "cannot write {}: end its name in .mp4 or .gif",
                    path.display()
                )));
            }
        };
        check_size(size)?;
        if !text::FRAME_RATES.contains(&fps) {
            return Err(Error::input("fps must be from 1 to 1000"));
        }
        files::check_writable(path)?;
        self.run().source().check_output(path)?;
        let film = Film {
            plan: EncodeSettings::new(path.to_owned(), format, size, fps, Quality::Standard)?,
            sampling: Supersampling::PLAIN,
            start: self.driver.player.seconds(),
            frames: 0..Film::frame_count(seconds, fps)?,
        };
        self.run().steps_to(self.time() + seconds * self.run().speed())?;
        let (gpu, progress) = (Accelerator::shared().for_drawing(None)?, progress::current());
        let mut offscreen = OffscreenRenderer::new(&gpu, film.plan.size)?;
        let stop = StopTests { is_asked: || progress.is_canceled(), cancels_step: self.cancels_step() };
        let outcome = self.advance(|driver| {
            driver.director.drive(Run::prepare_to_film)?;
            driver.player.forget_pace();
            driver.framed_for(film.plan.size, |driver| {
                let report = |done: u64| progress.report(done as f64 / film.frames.end as f64);
                film.render(&gpu, &mut offscreen, driver, stop, report)
            })?;
            progress.check()
        });
        // The last frame may lie within a step, and the next picture must show what the bodies are.
        self.driver.director.show_present();
        outcome
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<(), Error> {
    let fits = [width, height].iter().all(|side| text::PICTURE_SIDES.contains(side));
    fits.then_some(()).ok_or_else(|| {
        Error::input(format!("the size cannot be {width}x{height}; each side must be from 16 to 65536"))
    })
}

impl fmt::Debug for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = &self.run().source().request.name;
        out.debug_struct("Simulation")
            .field("source", source)
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
