//! The clusters and galaxies that can be thrown into a scene.

use super::plummer;
use super::spiral::{self, Plan, USUAL_SCALE_LENGTH};
use crate::models::cloud::Recipe;
use crate::models::keys::SEED;
use crate::params::{Settings, Value};
use crate::touch::Guest;
use glam::DQuat;

/// Each is in balance under true gravity. `number` tells it from the others.
pub(super) fn recipe(guest: Guest, number: u64, softening: f64) -> Recipe {
    let mut settings = (plummer::SCENE.declare)(Settings::default());
    settings.set(SEED.spec.key, Value::Whole(1000 + number));
    if guest != Guest::Galaxy {
        return plummer::recipe(&settings, softening);
    }
    let turn = DQuat::from_rotation_z(2.4 * number as f64) * DQuat::from_rotation_x(0.4);
    spiral::recipe(
        &[Plan { turn, ..Plan::usual(1.0, USUAL_SCALE_LENGTH, [0.25, 2.0], 1.3) }],
        &settings,
        softening,
    )
}
