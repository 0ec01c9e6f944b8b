//! What can be run. A model steps, takes changes, fills a frame, and describes itself as data, so that
//! nothing above it asks which model is running.

pub(crate) mod bezier;
mod integrators;
pub(crate) mod keys;
pub(crate) mod nbody;
pub(crate) mod pendulum;
pub(crate) mod playback;
pub(crate) mod point_masses;
mod scenery;
pub(crate) mod spheres;
pub(crate) mod throw;
mod ui_hints;

pub(crate) use ui_hints::{Field, Item, Mark, UiHints};

use crate::analysis::Census;
use crate::base::bodies::{Body, Details};
use crate::base::change::{Change, ModelAction};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::state::State;
use crate::physics::{Conserved, Force, ForceErrors, Stop};
use crate::view::frame::{Frame, Sampling};
use crate::view::touch::Cone;
use std::ops::RangeInclusive;

pub(crate) trait Model: Send {
    /// The length of the next whole step.
    fn dt(&self) -> f64;

    /// After an error the state is invalid, and the model must be restored or built anew.
    fn step(&mut self, dt: f64) -> std::result::Result<(), Stop>;

    /// The same, for a model that needs the clock's own time at the end of the step.
    fn step_to(&mut self, _time: f64, dt: f64) -> std::result::Result<(), Stop> {
        self.step(dt)
    }

    /// What it plays back, if it does not find its states by stepping.
    fn recording(&self) -> Option<&dyn Recording> {
        None
    }

    /// Takes a recording to the nearest time that it has, and gives that. After an error nothing has changed.
    fn go_to(&mut self, _time: f64) -> Result<f64> {
        Err(Error::failure("only a recording can jump to a time"))
    }

    /// `settings` already holds the new value. The model may amend them, so that a restart keeps what
    /// was done by hand. After an error nothing has changed.
    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()>;

    /// Writes all that the next steps and pictures depend on, apart from the settings. `state` may
    /// hold an earlier save, whose memory is used again.
    fn save(&self, state: &mut State);

    /// Returns to a state that a model of the same source saved under these settings. It also works
    /// after [`Self::discard`]. After an error the state is invalid.
    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()>;

    /// Whether a change of this key now would transform the bodies, and not only the law. Such a
    /// change is made again after a restart, instead of being built in.
    fn transforms(&self, _key: &str) -> bool {
        false
    }

    /// Frees the bodies, if they are many, to make room for the model that will replace this one.
    fn discard(&mut self) {}

    /// Writes the values in force where they differ from those asked for, as for `auto`.
    fn resolve(&self, settings: &mut Settings);

    /// The time in which the scene turns once, or does something as telling.
    fn period(&self) -> f64;

    /// Draws the model without changing it, reusing the frame's memory. Its figure and plot panel are empty.
    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame);

    fn count(&self) -> usize;

    /// In the source's own units, frame and order.
    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_>;

    /// More columns for the bodies.
    fn details(&self) -> Details {
        Details::default()
    }

    fn conserved(&self) -> Conserved;

    /// A sample for the instruments, if it has them.
    fn census(&self) -> Option<Census> {
        None
    }

    /// The ids of the stars in it, if they have any. The first is the one that a click would mean.
    fn seen_in(&self, _cone: &Cone) -> Vec<u32> {
        Vec::new()
    }

    /// About how much memory a second one would take.
    fn bytes(&self) -> u64 {
        400 * self.count() as u64
    }

    /// What it has counted since time 0, by name.
    fn tallies(&self) -> Vec<(&'static str, u64)> {
        Vec::new()
    }

    /// Its own coordinates by name, where bodies do not tell them. Each is one number or a vector.
    fn coordinates(&self) -> Vec<(&'static str, Vec<f64>)> {
        Vec::new()
    }

    /// Its forces, if its bodies pull each other.
    fn gravity(&self) -> Option<&dyn Gravity> {
        None
    }

    /// Finds those forces anew, as a step would. It changes nothing, and is there to be timed.
    fn evaluate(&mut self) {}

    fn is_on_gpu(&self) -> bool {
        false
    }

    /// Takes a step on a GPU, and gives the seconds of each of its stages.
    fn time_stages(&mut self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// Waits for the steps that a GPU is still taking, so that they can be timed.
    fn finish(&mut self) {}

    /// Everything that [`Change::Act`] may name.
    fn actions(&self) -> &'static [ModelAction];

    /// What the panel should offer right now.
    fn ui_hints(&self) -> UiHints;
}

pub(crate) trait Recording {
    /// It may grow at its end.
    fn span(&self) -> RangeInclusive<f64>;

    fn usual_speed(&self) -> f64;
}

pub(crate) trait Gravity {
    /// In the order of [`Model::bodies`].
    fn forces(&self) -> Box<dyn Iterator<Item = Force> + '_>;

    /// How far the forces on so many bodies are from a direct sum in f64.
    fn force_errors(&self, sample: usize) -> ForceErrors;

    /// About how many steps take as long as one body's direct sum, for each of which
    /// [`Self::force_errors`] needs one.
    fn steps_per_exact_force(&self) -> f64;
}

/// What a model will be used for, which decides what it keeps. It never changes the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Only stepping and reading out, at a fixed count.
    Numbers,
    /// The count may change as well, now or after it has been saved.
    Changes,
    /// It will be drawn as well.
    Pictures,
}
