//! Who moves the camera: the user, a take, a flight's preview or the slow orbit.

use crate::app::keyframes::Keyframes;
use crate::app::rig::Rig;
use crate::app::worker::Status;
use crate::view::camera::{Camera, ORBIT};
use glam::{DVec2, DVec3};

#[derive(Default)]
pub(super) struct CameraControl {
    /// Whether the user has taken the camera from a take.
    pub(super) is_taken_over: bool,
    /// The center and the home radius of the last frame, if its objects were being placed.
    placed_in: Option<(DVec3, f64)>,
    /// The shape of the video that the picture was last turned for, and whether the roll is the window's choice.
    pub(super) turned_for: (Option<[u32; 2]>, bool),
}

impl CameraControl {
    /// Keeps the view as it is while placing objects changes the scene's center and home radius, which `space` then gives.
    pub(super) fn hold_still(&mut self, rig: &mut Rig, space: Option<(DVec3, f64)>) {
        if let Some((old, new)) =
            std::mem::replace(&mut self.placed_in, space).zip(space).filter(|(old, new)| old != new)
        {
            rig.carry_over([old, new]);
        }
    }

    /// Moves the camera for this frame. Returns whether it is still moving.
    pub(super) fn advance(
        &mut self,
        rig: &mut Rig,
        keyframes: &mut Keyframes,
        status: &Status,
        seconds: f64,
    ) -> bool {
        rig.follow(Camera::of(&status.settings));
        self.is_taken_over |= keyframes.flying && keyframes.route().is_some();
        match keyframes.fly(seconds).or(status.camera.filter(|_| !self.is_taken_over)) {
            Some(camera) => rig.put(camera),
            None if status.paused => {}
            None => rig.turn(DVec2::NEG_X * status.settings.get(&ORBIT) * seconds),
        }
        rig.glide(seconds) || keyframes.flying
    }
}
