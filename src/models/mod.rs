//! The models that can be run. A model steps, takes changes, fills a frame, and describes itself as data, so that
//! nothing above it asks which model is running.

pub(crate) mod bezier;
mod description;
mod integrators;
pub(crate) mod keys;
pub(crate) mod nbody;
pub(crate) mod pendulum;
pub(crate) mod playback;
pub(crate) mod point_masses;
mod scenery;
pub(crate) mod spheres;
pub(crate) mod throw;

pub(crate) use description::{Description, Design, Field, Item, Mark, Measurement, Thermodynamics, UiHints};

use crate::analysis::{Census, StorySample};
use crate::base::bodies::{Body, Details};
use crate::base::change::Change;
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::state::State;
use crate::physics::sph::GasTotals;
use crate::physics::{Conserved, FieldSample, ForceErrors, StepError};
use crate::view::frame::{Frame, Sampling};
use crate::view::touch::Cone;
use std::any::Any;
use std::ops::RangeInclusive;
use std::time::Instant;

/// A simulation that the director can run. The methods with a body are optional.
pub(crate) trait Model: Any + Send {
    /// The length of the next whole step.
    fn dt(&self) -> f64;

    /// Takes a step of `dt`, which ends at the clock's time `end`. After an error the state is invalid, and the model
    /// must be restored or built anew.
    fn step(&mut self, dt: f64, end: f64) -> Result<(), StepError>;

    /// `settings` already holds the new value. The model may amend them, so that a restart keeps what
    /// was done by hand. After an error nothing has changed.
    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()>;

    /// Writes all that the next steps and pictures depend on, apart from the settings. `state` may
    /// hold an earlier save, whose memory is used again.
    fn save(&self, state: &mut State);

    /// Returns to a state that a model of the same source saved under these settings. It also works
    /// after [`Self::discard`]. After an error the state is invalid.
    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()>;

    /// Writes the values in force where they differ from those asked for, as for `auto`.
    fn resolve(&self, settings: &mut Settings);

    /// Draws the model without changing it, reusing the frame's memory. Its figure and plot panel are empty.
    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame);

    fn count(&self) -> usize;

    /// The bodies, in the source's own units, frame and order.
    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_>;

    fn conserved(&self) -> Conserved;

    fn describe(&self) -> Description;

    /// More columns for the bodies.
    fn details(&self) -> Details {
        Details::default()
    }

    /// Frees the bodies, if they are many, to make room for the model that will replace this one.
    fn discard(&mut self) {}

    /// Whether `dt` is only an interval between results, so that a step may end wherever a change is due.
    fn is_exact(&self) -> bool {
        false
    }

    /// The next moment at which a step should end, if the model foresees one.
    fn next_stop(&self) -> Option<Stop> {
        None
    }

    /// The change that the settings list for this time, if one is due: an object that enters, or an edit.
    fn arrival(&self, _time: f64) -> Option<Change> {
        None
    }

    /// The sums over the gas, if there is any.
    fn gas(&self) -> Option<GasTotals> {
        None
    }

    /// The state of a gas of spheres.
    fn thermodynamics(&self) -> Option<Thermodynamics> {
        None
    }

    fn gravity(&self) -> Option<&dyn Gravity> {
        None
    }

    fn stars(&self) -> Option<&dyn Stars> {
        None
    }

    fn timeline(&self) -> Option<&dyn Timeline> {
        None
    }
}

impl dyn Model {
    pub(crate) fn is_on_gpu(&self) -> bool {
        self.gravity().is_some_and(Gravity::is_on_gpu)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stop {
    /// The time until then.
    pub(crate) wait: f64,
    /// Whether a run that is being watched should pause there.
    pub(crate) pauses: bool,
}

/// A model whose bodies pull each other.
pub(crate) trait Gravity {
    /// The field at each body, in the order of [`Model::bodies`].
    fn forces(&self) -> Box<dyn Iterator<Item = FieldSample> + '_>;

    /// Compares the forces on `sample` bodies with a direct sum in f64.
    fn force_errors(&self, sample: usize) -> ForceErrors;

    /// About how many steps take as long as one body's direct sum, for each of which
    /// [`Self::force_errors`] needs one.
    fn steps_per_exact_force(&self) -> f64;

    /// Computes the forces anew, as a step would. It changes nothing, and is there to be timed.
    fn evaluate(&self) {
        std::hint::black_box(self.forces().count());
    }

    /// Returns the seconds that [`Self::evaluate`] takes.
    fn time_evaluation(&self) -> f64 {
        let start = Instant::now();
        self.evaluate();
        start.elapsed().as_secs_f64()
    }

    fn is_on_gpu(&self) -> bool {
        false
    }

    /// Waits for the steps that a GPU is still taking, so that they can be timed.
    fn wait(&self) {}
}

/// A model whose bodies are many, which instruments measure and the pointer picks from.
pub(crate) trait Stars {
    fn census(&self) -> Census;

    /// The objects that the scene is composed of, if it takes any.
    fn design(&self, _settings: &Settings) -> Option<Design> {
        None
    }

    /// The measurements that the events of a run are found from, if it can have any.
    fn story_sample(&self) -> Option<StorySample> {
        None
    }

    /// The ids of the stars that are shown within a cone. The first is the one that a click would mean.
    fn seen_in(&self, _cone: &Cone, _settings: &Settings) -> Vec<u32> {
        Vec::new()
    }
}

/// A model that plays back recorded states, so that one step can end at any time in its span.
pub(crate) trait Timeline {
    /// The span may grow at its end.
    fn span(&self) -> RangeInclusive<f64>;

    /// Returns the time nearest to `time` that the timeline can show.
    fn nearest(&self, time: f64) -> f64;

    fn usual_speed(&self) -> f64;
}

/// The use that a model is built for, which decides what it keeps in memory. It never changes the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Purpose {
    pub(crate) is_drawn: bool,
    /// Whether the model may be drawn, now or after it has been saved.
    pub(crate) may_be_drawn: bool,
    /// Whether the count may go up, now or after it has been saved.
    pub(crate) may_raise_count: bool,
}

impl Purpose {
    /// A run that is only stepped and read.
    pub(crate) const NUMBERS: Self = Self { is_drawn: false, may_be_drawn: false, may_raise_count: false };
    /// A run that may be changed in any way, or saved.
    pub(crate) const CHANGES: Self = Self { is_drawn: false, may_be_drawn: true, may_raise_count: true };
    /// Pictures of a run that follows a script.
    pub(crate) const VIDEO: Self = Self { is_drawn: true, may_be_drawn: true, may_raise_count: false };
    pub(crate) const WINDOW: Self = Self { is_drawn: true, may_be_drawn: true, may_raise_count: true };
}
