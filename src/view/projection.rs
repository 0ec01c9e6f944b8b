//! The projection of a figure's positions and sizes into a picture. The renderer, the labels and the pointer all
//! use it.

use crate::view::camera::View;
use crate::view::figure::Size;
use crate::view::frame::Frame;
use crate::view::look::Look;
use glam::{DVec2, DVec3};

/// Nothing is drawn nearer than this share of the distance to the pivot.
pub(crate) const NEAR: f64 = 0.02;
/// How much wider lines are in presentation mode, and how much larger balls.
const BOLDER: (f64, f64) = (2.0, 1.45);

#[derive(Clone, Copy)]
pub(crate) struct Projection<'a> {
    pub(crate) view: &'a View,
    /// The eye in the world, and the world's distance from there to the pivot.
    eye: DVec3,
    reach: f64,
    /// Pixels per unit of [`Size::Screen`], for lines and for balls.
    line_px: f64,
    ball_px: f64,
}

impl<'a> Projection<'a> {
    pub(crate) fn new(frame: &Frame, view: &'a View, look: &Look) -> Self {
        Self::about(frame.center, frame.home_radius, view, look)
    }

    /// The projection of a camera's space that has this origin and unit in the world.
    pub(crate) fn about(center: DVec3, home_radius: f64, view: &'a View, look: &Look) -> Self {
        // In a small picture, lines and balls shrink less than the picture does.
        let fineness = view.viewport.fit_px / 720.0;
        let fineness = fineness.max(fineness.powf(0.7));
        let (line, ball) = if look.present { BOLDER } else { (1.0, 1.0) };
        Self {
            view,
            eye: center + view.eye * home_radius,
            reach: view.distance * home_radius,
            line_px: fineness * line,
            // From afar, bodies give way so that the orbits between them still show.
            ball_px: fineness * ball * view.zoom.powf(0.35).clamp(0.4, 1.4),
        }
    }

    /// The way from the eye to a place, where that to the pivot is 1 long.
    pub(crate) fn sight(&self, place: DVec3) -> DVec3 {
        (place - self.eye) / self.reach
    }

    pub(crate) fn depth(&self, sight: DVec3) -> f64 {
        sight.dot(self.view.forward)
    }

    pub(crate) fn pixel(&self, sight: DVec3) -> DVec2 {
        let across = DVec2::new(sight.dot(self.view.right), sight.dot(self.view.down));
        self.view.viewport.center_px + across * (self.view.focal_px / self.depth(sight))
    }

    /// The pixel and the depth of a place, unless it is too near or behind.
    pub(crate) fn project(&self, place: DVec3) -> Option<(DVec2, f64)> {
        let sight = self.sight(place);
        (self.depth(sight) > NEAR).then(|| (self.pixel(sight), self.depth(sight)))
    }

    /// A world length in the unit of [`Self::sight`].
    pub(crate) fn shrunk<T: std::ops::Div<f64, Output = T>>(&self, length: T) -> T {
        length / self.reach
    }

    pub(crate) fn ball_px(&self, radius: Size, depth: f64) -> f64 {
        match radius {
            Size::World(length) => self.shrunk(length) * self.view.focal_px / depth,
            Size::Screen(px) => px * self.ball_px / depth.clamp(0.4, 2.5),
        }
    }

    pub(crate) fn line_px(&self, radius: Size, depth: f64) -> f64 {
        if let Size::Screen(px) = radius { px * self.line_px } else { self.ball_px(radius, depth) }
    }

    /// The eye, and the way through a pixel that is 1 deep.
    pub(crate) fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let across = (pixel - self.view.viewport.center_px) / self.view.focal_px;
        (self.eye, self.view.forward + self.view.right * across.x + self.view.down * across.y)
    }

    /// The place that a pixel shows on the plane through `place` with this normal, unless that is behind
    /// the eye or near the horizon.
    pub(crate) fn on_plane(&self, pixel: DVec2, place: DVec3, normal: DVec3) -> Option<DVec3> {
        let (_, ray) = self.ray(pixel);
        let depth = self.sight(place).dot(normal) / ray.dot(normal);
        (NEAR..20.0).contains(&depth).then(|| self.eye + ray * (depth * self.reach))
    }
}
