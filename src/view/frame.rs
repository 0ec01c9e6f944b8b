//! The frame that a model hands to the renderer: one moment, with no physics left in it.

use crate::base::bodies::Bodies;
use crate::base::color::ColorMap;
use crate::base::params::Settings;
use crate::base::units::Dimension;
use crate::view::figure::Figure;
use crate::view::plot_panel::{self, PlotPanel};
use crate::view::room::Room;
use crate::view::stars::StarLayer;
use crate::view::touch::{ThrowScale, Trace};
use glam::DVec3;
use std::sync::Arc;

/// The quantity that bodies are colored by, and the range that the color map spans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Legend {
    pub(crate) title: &'static str,
    pub(crate) unit: Dimension,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) is_logarithmic: bool,
    pub(crate) map: ColorMap,
}

impl Legend {
    /// A logarithmic legend for [`color::ramp`](crate::base::color::ramp).
    pub(crate) fn plain(title: &'static str, unit: Dimension, low: f64, high: f64) -> Self {
        Self { title, unit, low, high, is_logarithmic: true, map: ColorMap::Dusk }
    }
}

/// The file that the stars are from, to tell of the one under the pointer.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub(crate) bodies: Arc<Bodies>,
    /// Each star's row in the file. A star that was thrown in has a number past the last row.
    pub(crate) rows: Arc<[u32]>,
    pub(crate) speeds: Vec<f32>,
}

/// A name to write under something. Lengths are the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Label {
    pub(crate) name: &'static str,
    /// The position relative to [`Frame::center`].
    pub(crate) position: DVec3,
    pub(crate) radius: f64,
    /// The distance from the first label's object.
    pub(crate) distance: Option<f64>,
    pub(crate) opacity: f32,
}

/// One moment of a run: the layers that the renderer draws, and what the overlay writes over them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) stars: StarLayer,
    pub(crate) room: Room,
    pub(crate) figure: Figure,
    pub(crate) subject: Option<Subject>,
    pub(crate) legend: Option<Legend>,
    pub(crate) labels: Vec<Label>,
    pub(crate) traces: Vec<Trace>,
    /// The nucleus of each object, in the world.
    pub(crate) nuclei: Vec<DVec3>,
    /// A sample of the stars that the picture should hold, in the camera's space.
    pub(crate) outline: Vec<DVec3>,
    /// The throw tool's scale, if the model accepts thrown objects.
    pub(crate) throw_scale: Option<ThrowScale>,
    pub(crate) plot_panel: PlotPanel,
    /// Side B's frame in a comparison. This frame is then side A's, and has the plot panel of both.
    pub(crate) side_b: Option<Box<Frame>>,
    /// How this side differs from the other.
    pub(crate) differences: Vec<String>,
    /// The point that the camera follows.
    pub(crate) center: DVec3,
    pub(crate) center_of_mass: DVec3,
    /// The world length of one unit of an instance's position.
    pub(crate) unit: f64,
    /// The world radius that fills the view at zoom 1. It changes only to keep two galaxies, or one that a gentle change of G
    /// has resized, in view.
    pub(crate) home_radius: f64,
    /// How many times larger [`Frame::unit`] looks than it did at the start, from the same camera.
    pub(crate) apparent_scale: f64,
    /// The world radius that frames the bodies now.
    pub(crate) radius: f64,
}

impl Frame {
    /// Whether the frame shows a lab's apparatus or a room, and not only stars.
    pub(crate) fn has_solids(&self) -> bool {
        !self.figure.is_empty() || self.room.exists()
    }

    /// Whether a plot is shown in place of the scene.
    pub(crate) fn has_enlarged_plot(&self) -> bool {
        plot_panel::plots(&self.plot_panel).any(|plot| plot.is_enlarged)
    }

    /// Removes the stars and frames the view for a figure or a room of this home radius.
    pub(crate) fn stage(&mut self, center: DVec3, home_radius: f64) {
        let (figure, plot_panel) = (std::mem::take(&mut self.figure), std::mem::take(&mut self.plot_panel));
        let room = std::mem::take(&mut self.room);
        let (center_of_mass, unit, radius) = (center, home_radius, home_radius);
        *self = Self {
            room,
            figure,
            plot_panel,
            center,
            center_of_mass,
            unit,
            home_radius,
            apparent_scale: 1.0,
            radius,
            ..Self::default()
        };
    }
}

/// The moment and the level of detail that a model should fill a frame with.
#[derive(Clone, Copy)]
pub(crate) struct Sampling<'a> {
    /// How far before the model's own time the picture is, up to one step.
    pub(crate) lag: f64,
    /// The simulation time of the picture.
    pub(crate) time: f64,
    pub(crate) max_stars: usize,
    /// Whether the frame is one of a series that is only watched. What the CPU estimates from bodies on a GPU, such as
    /// the framing, may then be that of the frame before, which spares the GPU a stall.
    pub(crate) is_live: bool,
    /// The range for a color scale to span. With none, it is fitted to the bodies of this moment.
    pub(crate) color_range: Option<Legend>,
    /// The run's settings, of which a model reads those that say how it is shown.
    pub(crate) settings: &'a Settings,
}
