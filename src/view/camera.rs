//! A camera that turns about a point near the cloud's center, with z up.
//!
//! Its space has [`Frame::center`](crate::view::frame::Frame) as origin and the home radius as unit, so
//! it follows the cloud and is the same for a galaxy and for a scan in map coordinates.

use crate::base::change::Side;
use crate::base::params::{Group, Kind, Param, Settings, Slider, Spec, Value};
use crate::base::units::Dimension;
use glam::{DVec2, DVec3, DVec4};

const DEGREES: Spec = Spec { unit: Dimension::Fixed("°"), default: "0", ..Spec::BASE };
const PAN: Spec = Spec {
    help: "The camera's pivot.",
    unit: Dimension::Fixed("scene radii"),
    kind: Kind::Number(-1e6, 1e6),
    default: "0",
    ..Spec::BASE
};
const MIN_ZOOM: f64 = 1e-4;
const MAX_ZOOM: f64 = 1e4;

const AZIMUTH: Param<f64> = Param::new(Spec {
    key: "camera.azimuth",
    label: "Azimuth",
    help: "The camera's direction around the z axis. At 0, x points right.",
    kind: Kind::Number(-1e9, 1e9),
    ..DEGREES
});
const ELEVATION: Param<f64> = Param::new(Spec {
    key: "camera.elevation",
    label: "Elevation",
    help: "The camera's height: 0 is edge-on, 90 is from the top.",
    kind: Kind::Number(-90.0, 90.0),
    default: "30",
    ..DEGREES
});
const ZOOM: Param<f64> = Param::new(Spec {
    key: "camera.zoom",
    label: "Zoom",
    help: "The magnification. At 1 the opening scene fits.",
    kind: Kind::Number(MIN_ZOOM, MAX_ZOOM),
    default: "1",
    ..Spec::BASE
});
const PAN_X: Param<f64> = Param::new(Spec { key: "camera.x", label: "Pan x", ..PAN });
const PAN_Y: Param<f64> = Param::new(Spec { key: "camera.y", label: "Pan y", ..PAN });
const PAN_Z: Param<f64> = Param::new(Spec { key: "camera.z", label: "Pan z", ..PAN });
const FOV: Param<f64> = Param::new(Spec {
    key: "camera.fov",
    label: "Field of view",
    help: "The field of view.",
    kind: Kind::Number(1.0, 120.0),
    default: "30",
    slider: Slider::Linear(10.0, 100.0),
    group: Group::Camera,
    ..DEGREES
});
pub(crate) const ORBIT: Param<f64> = Param::new(Spec {
    key: "camera.orbit",
    label: "Auto-orbit",
    help: "Turns the camera around the scene while it plays.",
    unit: Dimension::Fixed("°/s"),
    kind: Kind::Number(-360.0, 360.0),
    slider: Slider::Linear(-20.0, 20.0),
    group: Group::Camera,
    ..DEGREES
});

pub(crate) const PARAMS: [Spec; 8] =
    [AZIMUTH.spec, ELEVATION.spec, ZOOM.spec, PAN_X.spec, PAN_Y.spec, PAN_Z.spec, ORBIT.spec, FOV.spec];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub(crate) azimuth_deg: f64,
    pub(crate) elevation_deg: f64,
    pub(crate) zoom: f64,
    pub(crate) pivot: DVec3,
    pub(crate) fov_deg: f64,
}

impl Camera {
    pub(crate) fn of(settings: &Settings) -> Self {
        Self {
            azimuth_deg: settings.get(&AZIMUTH),
            elevation_deg: settings.get(&ELEVATION),
            zoom: settings.get(&ZOOM),
            pivot: DVec3::new(settings.get(&PAN_X), settings.get(&PAN_Y), settings.get(&PAN_Z)),
            fov_deg: settings.get(&FOV),
        }
    }

    /// The camera's parameters and their values, in the order of [`Self::from_numbers`].
    pub(crate) fn numbers(&self) -> [(Spec, f64); 7] {
        let Self { azimuth_deg, elevation_deg, zoom, pivot, fov_deg } = *self;
        [
            (AZIMUTH.spec, azimuth_deg),
            (ELEVATION.spec, elevation_deg),
            (ZOOM.spec, zoom),
            (PAN_X.spec, pivot.x),
            (PAN_Y.spec, pivot.y),
            (PAN_Z.spec, pivot.z),
            (FOV.spec, fov_deg),
        ]
    }

    fn from_numbers([azimuth_deg, elevation_deg, zoom, x, y, z, fov_deg]: [f64; 7]) -> Self {
        Self { azimuth_deg, elevation_deg, zoom, pivot: DVec3::new(x, y, z), fov_deg }
    }

    /// The nearest camera that settings can describe.
    pub(crate) fn within_limits(&self) -> Self {
        Self::from_numbers(self.numbers().map(|(spec, number)| match spec.kind {
            Kind::Number(min, max) => number.clamp(min, max),
            _ => number,
        }))
    }

    pub(crate) fn write(&self, settings: &mut Settings) {
        for (spec, number) in self.within_limits().numbers() {
            settings.set(spec.key, Value::Number(number));
        }
    }

    /// Interpolates between this camera, at a `share` of 0, and the other, at 1.
    pub(crate) fn toward(&self, other: &Self, share: f64) -> Self {
        let (from, to) = (self.numbers(), other.numbers());
        Self::from_numbers(std::array::from_fn(|part| from[part].1 + (to[part].1 - from[part].1) * share))
    }

    /// About the share of the picture by which it must move to become another camera.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        let degrees = (self.azimuth_deg - other.azimuth_deg).abs()
            + (self.elevation_deg - other.elevation_deg).abs()
            + (self.fov_deg - other.fov_deg).abs();
        degrees.to_radians()
            + (self.zoom / other.zoom).ln().abs()
            + self.pivot.distance(other.pivot) * other.zoom
    }

    pub(crate) fn set_zoom(&mut self, zoom: f64) {
        self.zoom = zoom.clamp(MIN_ZOOM, MAX_ZOOM);
    }

    pub(crate) fn view(&self, viewport: Viewport) -> View {
        let (sin_azimuth, cos_azimuth) = self.azimuth_deg.to_radians().sin_cos();
        let (sin_elevation, cos_elevation) = self.elevation_deg.to_radians().sin_cos();
        let right = DVec3::new(cos_azimuth, sin_azimuth, 0.0);
        let forward = DVec3::Z.cross(right) * cos_elevation - DVec3::Z * sin_elevation;
        let (sin_roll, cos_roll) = viewport.roll_deg.to_radians().sin_cos();
        let right = right * cos_roll + forward.cross(right) * sin_roll;
        let spread = (self.fov_deg.to_radians() / 2.0).tan();
        let distance = 1.0 / (spread * self.zoom);
        View {
            eye: self.pivot - forward * distance,
            right,
            down: forward.cross(right),
            forward,
            distance,
            focal_px: viewport.fit_px / 2.0 / spread,
            zoom: self.zoom,
            viewport,
        }
    }
}

/// The picture's size, and the part of it that the scene is fitted into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    pub(crate) size_px: DVec2,
    pub(crate) center_px: DVec2,
    /// The width of the scene's home diameter.
    pub(crate) fit_px: f64,
    /// In a comparison, the offset from side A's center to side B's: to the right, or down.
    pub(crate) twin_px: DVec2,
    /// The turn of the picture about the line of sight.
    pub(crate) roll_deg: f64,
    /// Whether the width and the center follow the stars from moment to moment.
    pub(crate) is_fitted: bool,
}

impl Viewport {
    pub(crate) fn whole([width, height]: [u32; 2]) -> Self {
        let size_px = DVec2::new(width.into(), height.into());
        Self {
            size_px,
            center_px: size_px / 2.0,
            fit_px: Self::fit_in(size_px),
            twin_px: DVec2::ZERO,
            roll_deg: 0.0,
            is_fitted: false,
        }
    }

    pub(crate) fn of_side(&self, side: Side) -> Self {
        Self { center_px: self.center_px + self.twin_px * side as u8 as f64, ..*self }
    }

    pub(crate) fn side_at(&self, pixel: DVec2) -> Side {
        if (pixel - self.center_px - self.twin_px / 2.0).dot(self.twin_px) > 0.0 { Side::B } else { Side::A }
    }

    /// Each side as a picture of its own, with the place of its corner in the whole.
    pub(crate) fn panes(&self) -> [(DVec2, Self); 2] {
        let along = self.twin_px.normalize_or(DVec2::X).round();
        let cut =
            along * (self.center_px + self.twin_px / 2.0).min(self.size_px - 1.0).max(DVec2::ONE).round();
        let pane = |side: Side, corner: DVec2, size_px: DVec2| {
            (corner, Self { size_px, center_px: self.of_side(side).center_px - corner, ..*self })
        };
        [
            pane(Side::A, DVec2::ZERO, cut + self.size_px * (1.0 - along)),
            pane(Side::B, cut, self.size_px - cut),
        ]
    }

    /// A disk that is seen from the side fills more of the width than of the height.
    pub(crate) fn fit_in(size_px: DVec2) -> f64 {
        size_px.y.min(0.75 * size_px.x).max(1.0)
    }
}

/// A camera aimed through a viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub(crate) eye: DVec3,
    pub(crate) right: DVec3,
    pub(crate) down: DVec3,
    pub(crate) forward: DVec3,
    /// The distance from the eye to the pivot.
    pub(crate) distance: f64,
    pub(crate) focal_px: f64,
    pub(crate) zoom: f64,
    pub(crate) viewport: Viewport,
}

impl View {
    pub(crate) fn of_side(&self, side: Side) -> Self {
        Self { viewport: self.viewport.of_side(side), ..*self }
    }

    /// The same view in a picture with about this share of the width and height.
    pub(crate) fn reduced(&self, share: f64) -> Self {
        let Viewport { size_px: whole_px, center_px, fit_px, twin_px, .. } = self.viewport;
        let size_px = (whole_px * share).ceil();
        let shares = size_px / whole_px;
        let viewport = Viewport {
            size_px,
            center_px: center_px * shares,
            fit_px: fit_px * share,
            twin_px: twin_px * shares,
            ..self.viewport
        };
        Self { viewport, focal_px: self.focal_px * share, ..*self }
    }

    /// The pixel where a point appears, unless it is behind the camera.
    pub(crate) fn project(&self, point: DVec3) -> Option<DVec2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let across = DVec2::new(offset.dot(self.right), offset.dot(self.down));
        (depth > 1e-3 * self.distance).then(|| self.viewport.center_px + across * self.focal_px / depth)
    }

    /// The rows that take (position, 1) to the distances right, down and forward of the eye, for
    /// positions in which the home radius is this long.
    pub(crate) fn rows(&self, home_radius: f64) -> [DVec4; 3] {
        [self.right, self.down, self.forward].map(|axis| axis.extend(-axis.dot(self.eye) * home_radius))
    }

    /// Pixels per unit at the pivot's depth.
    pub(crate) fn scale_px(&self) -> f64 {
        self.focal_px / self.distance
    }

    /// The move at the pivot's depth that appears as this many pixels.
    pub(crate) fn unproject(&self, move_px: DVec2) -> DVec3 {
        (self.right * move_px.x + self.down * move_px.y) / self.scale_px()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_the_top_x_points_right_and_y_up() {
        let settings = Settings::default().declare(&PARAMS).with(&[("camera.elevation", "90")]);
        let view = Camera::of(&settings).view(Viewport::whole([400, 200]));
        assert!(view.project(DVec3::X).unwrap().distance(DVec2::new(300.0, 100.0)) < 1e-9);
        assert!(view.project(DVec3::Y).unwrap().distance(DVec2::new(200.0, 0.0)) < 1e-9);
        assert_eq!(view.project(DVec3::Z * 100.0), None);
    }
}
