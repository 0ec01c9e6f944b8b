//! A model's description of itself, as plain data.

use crate::base::change::{Change, ModelAction};
use crate::base::color::Srgb;
use crate::base::objects::Object;
use crate::base::params::Value;
use crate::base::units::Dimension;

pub(crate) struct Description {
    /// The time in which the scene turns once, or does something as telling.
    pub(crate) period: f64,
    /// Everything that [`Change::Act`] may name.
    pub(crate) actions: &'static [ModelAction],
    /// A key whose change now would transform the bodies, and not only the law. Such a change is made again after a
    /// restart, instead of being built in.
    pub(crate) transforming_key: Option<&'static str>,
    /// About how much memory a second model would take for each body.
    pub(crate) bytes_each: usize,
    /// The model's named measurements, besides its bodies.
    pub(crate) readings: Vec<(&'static str, Measurement)>,
    pub(crate) ui_hints: UiHints,
}

impl Description {
    /// The description of a model with no readings, and with few bodies.
    pub(crate) fn new(period: f64, actions: &'static [ModelAction], ui_hints: UiHints) -> Self {
        Self { period, actions, transforming_key: None, bytes_each: 400, readings: Vec::new(), ui_hints }
    }

    pub(crate) fn with_coordinates(mut self, coordinates: Vec<(&'static str, Vec<f64>)>) -> Self {
        self.readings
            .extend(coordinates.into_iter().map(|(name, values)| (name, Measurement::Coordinate(values))));
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measurement {
    /// A number of events since time 0.
    Count(u64),
    /// One of a model's own coordinates: a number or a vector.
    Coordinate(Vec<f64>),
}

/// The controls and hints that the panel should offer for a model.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct UiHints {
    /// Buttons beside the large sliders.
    pub(crate) actions: Vec<ModelAction>,
    pub(crate) marks: Vec<Mark>,
    /// Whether the force only approximates Newton's, so that a large force error is to be expected.
    pub(crate) approximate: bool,
    /// The changes that switch the model to Newtonian gravity, in equilibrium.
    pub(crate) to_true_gravity: Vec<Change>,
    /// The keys that make no difference at present.
    pub(crate) idle: Vec<&'static str>,
    /// The key of a choice, and what the model is and is not with it, in a sentence or two.
    pub(crate) caveat: Option<(&'static str, &'static str)>,
    /// A short hint on what the pointer can do in the scene.
    pub(crate) hint: &'static str,
    /// Whether the figure has a route for the camera to ride along.
    pub(crate) has_route: bool,
    /// The title of the list of selectable items, and the items.
    pub(crate) items_title: &'static str,
    pub(crate) items: Vec<Item>,
    /// The buttons below the list. An action that takes a number is given the selected item's id.
    pub(crate) item_actions: Vec<ModelAction>,
    /// The settings that would put everything back where it is now, to undo an action with.
    pub(crate) arrangement: Vec<(&'static str, Value)>,
}

/// A threshold on a parameter's slider, below which something happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub(crate) key: &'static str,
    pub(crate) value: f64,
    pub(crate) label: &'static str,
}

/// A body or a control point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) color: Srgb,
    pub(crate) fields: Vec<Field>,
    /// Whether the item orbits another, so that it can make burns and has apsides.
    pub(crate) has_orbit: bool,
}

/// Numbers that can be typed over. The action takes the item's id, and then all of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub(crate) action: ModelAction,
    pub(crate) unit: Dimension,
    pub(crate) values: Vec<f64>,
    /// The letters that tell the values apart, if there are several.
    pub(crate) marks: &'static [&'static str],
}

impl Field {
    pub(crate) fn vector(action: ModelAction, unit: Dimension, vector: glam::DVec3) -> Self {
        Self { action, unit, values: vector.to_array().to_vec(), marks: &["x", "y", "z"] }
    }
}

/// What the editor of objects needs to know besides the list in the settings.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Design {
    /// The objects that come before those of the list, if the scene is composed of objects.
    pub(crate) own: Option<Vec<Object>>,
    /// How many objects a scene has of its own that is not composed. They are in no list.
    pub(crate) unlisted: usize,
    /// The G that the objects' velocities go with, and the factor by which gentle changes of G have shrunk the scene since.
    pub(crate) g: f64,
    pub(crate) contraction: f64,
    /// The softening before any such change.
    pub(crate) softening: f64,
}

/// The pressure and the temperature of a gas of spheres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Thermodynamics {
    pub(crate) time: f64,
    /// kT, from the energy of motion.
    pub(crate) temperature: f64,
    /// The impulse that each unit of the walls' area has taken since time 0.
    pub(crate) impulse: f64,
    /// The time and that impulse at the last change.
    pub(crate) last_change: [f64; 2],
    /// The weight of the spheres that have come to rest, which give no impulses, over the walls' area.
    pub(crate) resting_pressure: f64,
}

impl Thermodynamics {
    /// The mean pressure since an `earlier` reading, or since the last change if that is later. It is NaN over no time.
    pub(crate) fn pressure(&self, earlier: Option<&Self>) -> f64 {
        let earlier =
            earlier.filter(|earlier| earlier.time > self.last_change[0] || self.time == self.last_change[0]);
        let [since, impulse] = earlier.map_or(self.last_change, |earlier| [earlier.time, earlier.impulse]);
        (self.impulse - impulse) / (self.time - since) + self.resting_pressure
    }
}
