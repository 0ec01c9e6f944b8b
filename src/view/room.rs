//! A room of spheres, for the renderer to trace. Lengths are in home radii, from the frame's center.

use crate::base::color::Srgb;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Ball {
    pub(crate) center: Vec3,
    pub(crate) radius: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Paint {
    pub(crate) color: Srgb,
    /// [`Paint::MIRROR`], or how brightly an enamel glows.
    pub(crate) finish: u8,
}

impl Paint {
    pub(crate) const BRIGHTEST: u8 = 254;
    pub(crate) const MIRROR: u8 = 255;
}

/// A click in the room calls this action with the eye's place, and a velocity toward the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Throw {
    pub(crate) action: &'static str,
    pub(crate) speed: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Room {
    /// Half of each side. It is zero where there is no room.
    pub(crate) half: Vec3,
    /// The spheres, which do not overlap.
    pub(crate) balls: Vec<Ball>,
    /// One material for each ball.
    pub(crate) paints: Vec<Paint>,
    pub(crate) shadows: bool,
    pub(crate) reflections: bool,
    pub(crate) throw: Option<Throw>,
}

impl Room {
    pub(crate) fn exists(&self) -> bool {
        self.half != Vec3::ZERO
    }

    pub(crate) fn clear(&mut self) {
        self.balls.clear();
        self.paints.clear();
        (self.half, self.throw) = (Vec3::ZERO, None);
    }

    /// Whether a ray passes through it.
    pub(crate) fn is_along(&self, from: Vec3, way: Vec3) -> bool {
        let [one, other] = [-self.half, self.half].map(|corner| (corner - from) / way);
        one.min(other).max_element().max(0.0) < one.max(other).min_element()
    }
}
