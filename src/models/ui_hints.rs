//! What a model tells the panel, as plain data.

use crate::base::change::{Change, ModelAction};
use crate::base::color::Srgb;
use crate::base::params::Value;
use crate::base::units::Dimension;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct UiHints {
    /// Buttons beside the large sliders.
    pub(crate) actions: Vec<ModelAction>,
    pub(crate) marks: Vec<Mark>,
    /// Whether its force is a shortcut for Newton's, so that a large error is to be expected.
    pub(crate) approximate: bool,
    /// What would take it to Newton's force, in balance.
    pub(crate) to_true_gravity: Vec<Change>,
    /// The keys that make no difference at present.
    pub(crate) idle: Vec<&'static str>,
    /// The key of a choice, and what the model is and is not with it, in a sentence or two.
    pub(crate) caveat: Option<(&'static str, &'static str)>,
    /// What the hands can do, in a few words.
    pub(crate) hint: &'static str,
    /// Whether its figure has a route for the camera.
    pub(crate) has_route: bool,
    /// What the things that can be selected are called, and those things.
    pub(crate) items_title: &'static str,
    pub(crate) items: Vec<Item>,
    /// Buttons below them. One that takes a number is given the selected item's id.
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
}

/// Numbers that can be typed over. The action takes the item's id, and then all of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub(crate) action: ModelAction,
    pub(crate) unit: Dimension,
    pub(crate) values: Vec<f64>,
}
