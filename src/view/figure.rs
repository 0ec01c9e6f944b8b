//! The solids, lines, arrows, names and handles of a frame. Places are the world's.

use crate::base::color::Srgb;
use glam::{DAffine3, DVec3};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    World(f64),
    /// Pixels of a picture 720 high, at the depth of the point that the camera turns about. It is for
    /// what has no size of its own.
    Screen(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    Glossy,
    Matte,
    /// Lit from this place, and only faintly from the camera.
    Sunlit(DVec3),
    Shining,
    /// Seen through.
    Ghostly,
}

/// An axis-aligned box, grown by `rounding` in every direction. With a box of no size it is a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Solid {
    pub(crate) center: DVec3,
    pub(crate) half: DVec3,
    pub(crate) rounding: Size,
    pub(crate) color: Srgb,
    pub(crate) finish: Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineStyle {
    /// A grid line, drawn under everything else.
    Ruling,
    Plain,
    Dashed,
    /// A line that glows, and narrows as it fades.
    Trail,
    /// Round, lit and opaque.
    Tube,
    /// A tube with a head at its last point.
    Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pen {
    pub(crate) line_style: LineStyle,
    pub(crate) radius: Size,
    pub(crate) color: Srgb,
    pub(crate) opacity: f32,
}

/// A round patch that fades toward its rim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub(crate) center: DVec3,
    pub(crate) radius: Size,
    pub(crate) color: Srgb,
    pub(crate) opacity: f32,
    /// Level and under everything else, as a shadow is. Otherwise it faces the camera, as a halo.
    pub(crate) on_floor: bool,
}

/// A translucent area over the scene, made of the triangles between its first corner and each pair of the others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fan {
    pub(crate) corners: Vec<DVec3>,
    pub(crate) color: Srgb,
    pub(crate) opacity: f32,
}

/// A name beside something. Where two would overlap, the earlier is written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tag {
    pub(crate) text: String,
    pub(crate) position: DVec3,
    pub(crate) clearance: Size,
    pub(crate) color: Srgb,
    /// Whether a ring is drawn as well, to mark the selection.
    pub(crate) ringed: bool,
}

/// Something to take hold of. Where two overlap, the earlier is taken.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Handle {
    /// The handle is a capsule: all points within `radius` of the segment between these ends.
    pub(crate) ends: [DVec3; 2],
    pub(crate) radius: Size,
    /// The item that it selects.
    pub(crate) item: Option<u32>,
    /// A drag moves the last end, and calls this action with any item and then `meaning` of that place.
    pub(crate) action: Option<&'static str>,
    pub(crate) meaning: DAffine3,
    /// The normal of the plane that a drag moves in. With `None`, that plane faces the camera.
    pub(crate) normal: Option<DVec3>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Figure {
    pub(crate) solids: Vec<Solid>,
    /// Each line's part of `points`.
    pub(crate) lines: Vec<(Pen, Range<usize>)>,
    /// The lines' points, each with its share of the pen's opacity.
    pub(crate) points: Vec<(DVec3, f32)>,
    pub(crate) spots: Vec<Spot>,
    pub(crate) fans: Vec<Fan>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) handles: Vec<Handle>,
    /// A way for the camera to ride along, in even steps.
    pub(crate) route: Vec<DVec3>,
}

impl Pen {
    /// A line so many pixels wide.
    pub(crate) const fn new(line_style: LineStyle, width_px: f64, color: Srgb) -> Self {
        Self { line_style, radius: Size::Screen(width_px / 2.0), color, opacity: 1.0 }
    }

    pub(crate) const fn tube(radius: f64, color: Srgb) -> Self {
        Self { line_style: LineStyle::Tube, radius: Size::World(radius), color, opacity: 1.0 }
    }

    pub(crate) const fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

impl Handle {
    pub(crate) fn at(place: DVec3, radius: Size, action: &'static str) -> Self {
        let meaning = DAffine3::IDENTITY;
        Self { ends: [place; 2], radius, item: None, action: Some(action), meaning, normal: None }
    }
}

impl Figure {
    pub(crate) fn clear(&mut self) {
        let Self { solids, lines, points, spots, fans, tags, handles, route } = self;
        solids.clear();
        lines.clear();
        points.clear();
        spots.clear();
        fans.clear();
        tags.clear();
        handles.clear();
        route.clear();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.solids.is_empty() && self.lines.is_empty()
    }

    pub(crate) fn ball(&mut self, center: DVec3, radius: Size, color: Srgb, finish: Finish) {
        self.solids.push(Solid { center, half: DVec3::ZERO, rounding: radius, color, finish });
    }

    /// A box with these half sides in all, and rounded edges.
    pub(crate) fn block(&mut self, center: DVec3, half: DVec3, rounding: f64, color: Srgb, finish: Finish) {
        let (half, rounding) = ((half - rounding).max(DVec3::ZERO), Size::World(rounding));
        self.solids.push(Solid { center, half, rounding, color, finish });
    }

    pub(crate) fn line(&mut self, pen: Pen, points: impl IntoIterator<Item = DVec3>) {
        self.fading_line(pen, points.into_iter().map(|point| (point, 1.0)));
    }

    pub(crate) fn fading_line(&mut self, pen: Pen, points: impl IntoIterator<Item = (DVec3, f32)>) {
        let first = self.points.len();
        self.points.extend(points);
        self.lines.push((pen, first..self.points.len()));
    }

    pub(crate) fn arrow(&mut self, from: DVec3, to: DVec3, color: Srgb) {
        self.line(Pen::new(LineStyle::Arrow, 4.0, color), [from, to]);
    }

    pub(crate) fn halo(&mut self, center: DVec3, radius: Size, color: Srgb, opacity: f32) {
        self.spots.push(Spot { center, radius, color, opacity, on_floor: false });
    }

    pub(crate) fn tag(&mut self, text: impl Into<String>, position: DVec3, clearance: Size, color: Srgb) {
        self.tags.push(Tag { text: text.into(), position, clearance, color, ringed: false });
    }
}
