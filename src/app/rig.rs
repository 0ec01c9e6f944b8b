//! The camera in the user's hands. Input moves a goal, and the camera glides after it.

use crate::view::camera::{Camera, Viewport};
use glam::{DVec2, DVec3};

/// The camera covers all but 1/e of the way to its goal in this many seconds.
const GLIDE_TIME: f64 = 0.085;

pub(super) struct Rig {
    camera: Camera,
    goal: Camera,
    /// The camera that the settings last described.
    scripted: Camera,
}

impl Rig {
    pub(super) fn new(camera: Camera) -> Self {
        Self { camera, goal: camera, scripted: camera }
    }

    pub(super) fn camera(&self) -> &Camera {
        &self.camera
    }

    pub(super) fn goal(&self) -> Camera {
        self.goal
    }

    pub(super) fn aim(&mut self, camera: Camera) {
        self.goal = camera;
    }

    /// Goes there at once.
    pub(super) fn put(&mut self, camera: Camera) {
        (self.camera, self.goal) = (camera, camera);
    }

    /// Keeps the picture as it is when the camera's space gets another origin and unit. The camera then glides to its goal
    /// in the new one.
    pub(super) fn carry_over(&mut self, [(old_center, old_radius), (center, radius)]: [(DVec3, f64); 2]) {
        self.camera.pivot = (old_center - center + self.camera.pivot * old_radius) / radius;
        self.camera.set_zoom(self.camera.zoom * radius / old_radius);
    }

    pub(super) fn turn(&mut self, by_deg: DVec2) {
        self.goal.azimuth_deg -= by_deg.x;
        self.goal.elevation_deg = (self.goal.elevation_deg + by_deg.y).clamp(-90.0, 90.0);
    }

    pub(super) fn pan(&mut self, by_px: DVec2, viewport: Viewport) {
        self.goal.pivot -= self.camera.view(viewport).unproject(by_px);
    }

    /// Turns about the eye.
    pub(super) fn look_around(&mut self, by_deg: DVec2) {
        let eye = |camera: &Camera| camera.view(Viewport::whole([1, 1])).eye;
        let before = eye(&self.goal);
        self.turn(by_deg);
        self.goal.pivot += before - eye(&self.goal);
    }

    /// Moves to the right, down and forward, in distances to the pivot.
    pub(super) fn fly(&mut self, way: DVec3) {
        let view = self.goal.view(Viewport::whole([1, 1]));
        self.goal.pivot += (view.right * way.x + view.down * way.y + view.forward * way.z) * view.distance;
    }

    /// Keeps what is under `about_px` there. If the scene is `flat`, that is a point of the xy plane,
    /// so that zooming goes into a disk and not through it.
    pub(super) fn zoom(&mut self, factor: f64, about_px: DVec2, viewport: Viewport, flat: bool) {
        let view = self.goal.view(viewport);
        let sight = self.goal.pivot + view.unproject(about_px - viewport.center_px) - view.eye;
        let reach = Some(-view.eye.z / sight.z).filter(|reach| flat && (0.4..2.5).contains(reach));
        let anchor = view.eye + sight * reach.unwrap_or(1.0) - self.goal.pivot;
        let before = self.goal.zoom;
        self.goal.set_zoom(before * factor);
        self.goal.pivot += anchor * (1.0 - before / self.goal.zoom);
    }

    /// Centers the cloud and frames this radius, in home radii.
    pub(super) fn fit(&mut self, radius: f64) {
        self.goal.pivot = DVec3::ZERO;
        self.goal.set_zoom(if radius.is_normal() { 1.0 / radius } else { 1.0 });
    }

    pub(super) fn look_from(&mut self, elevation_deg: f64) {
        self.goal.elevation_deg = elevation_deg;
    }

    /// Goes back to the source's own camera, the short way around.
    pub(super) fn go_home(&mut self) {
        let turns = ((self.camera.azimuth_deg - self.scripted.azimuth_deg) / 360.0).round();
        self.goal = Camera { azimuth_deg: self.scripted.azimuth_deg + 360.0 * turns, ..self.scripted };
    }

    /// Takes over whatever a slider or a scene file has changed.
    pub(super) fn follow(&mut self, new: Camera) {
        fn changed<T: PartialEq>(old: T, new: T, own: T) -> T {
            if old == new { own } else { new }
        }
        let (old, own) = (std::mem::replace(&mut self.scripted, new), self.goal);
        self.goal = Camera {
            azimuth_deg: changed(old.azimuth_deg, new.azimuth_deg, own.azimuth_deg),
            elevation_deg: changed(old.elevation_deg, new.elevation_deg, own.elevation_deg),
            zoom: changed(old.zoom, new.zoom, own.zoom),
            pivot: changed(old.pivot, new.pivot, own.pivot),
            fov_deg: changed(old.fov_deg, new.fov_deg, own.fov_deg),
        };
    }

    /// Moves the camera toward its goal. Returns false once it has come to rest.
    pub(super) fn glide(&mut self, seconds: f64) -> bool {
        let (from, to) = (self.camera, self.goal);
        let share = 1.0 - (-seconds / GLIDE_TIME).exp();
        // Distance and pivot move in step, which holds a zoom's anchor still all the way.
        let zoom = 1.0 / (1.0 / from.zoom + (1.0 / to.zoom - 1.0 / from.zoom) * share);
        self.camera = Camera { zoom, ..from.toward(&to, share) };
        if from.distance(&to) < 2e-4 {
            self.camera = to;
        }
        self.camera != to
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_holds_the_point_under_the_cursor_all_the_way_and_comes_to_rest() {
        let camera =
            Camera { azimuth_deg: 20.0, elevation_deg: 40.0, zoom: 1.0, pivot: DVec3::ZERO, fov_deg: 30.0 };
        let (mut rig, viewport) = (Rig::new(camera), Viewport::whole([800, 600]));
        let point = DVec3::new(0.7, 0.4, 0.0);
        let cursor = camera.view(viewport).project(point).unwrap();
        rig.zoom(3.0, cursor, viewport, true);
        let mut frames = 0;
        while rig.glide(1.0 / 60.0) {
            assert!(rig.camera().view(viewport).project(point).unwrap().distance(cursor) < 1e-6);
            frames += 1;
        }
        assert!((10..70).contains(&frames));
        assert_eq!(rig.camera().zoom, 3.0);
    }
}
