//! What is to be drawn and from where, as plain data. Models write it, and `render` and `overlay` read it.

pub(crate) mod camera;
pub(crate) mod decoration;
pub(crate) mod figure;
pub(crate) mod fit;
pub(crate) mod flight;
pub(crate) mod frame;
pub(crate) mod look;
pub(crate) mod plot_choices;
pub(crate) mod plot_panel;
pub(crate) mod projection;
mod ramp;
pub(crate) mod room;
pub(crate) mod stars;
pub(crate) mod storyboard;
pub(crate) mod touch;
