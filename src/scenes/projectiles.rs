//! The clusters and galaxies that can be thrown into a scene.

use super::plummer_sphere;
use super::spiral::{self, GalaxyModel, USUAL_SCALE_LENGTH};
use crate::base::params::{Settings, Value};
use crate::models::keys::SEED;
use crate::models::nbody::Sampler;
use crate::view::touch::Projectile;
use glam::DQuat;

/// Returns the sampler of an object in equilibrium under true gravity. `number` seeds it, so that throws differ.
pub(super) fn sampler(projectile: Projectile, number: u64, softening: f64) -> Sampler {
    let mut settings = plummer_sphere::declare(Settings::default());
    settings.set(SEED.spec.key, Value::Whole(1000 + number));
    if projectile != Projectile::Galaxy {
        return plummer_sphere::sampler(&settings, softening);
    }
    let turn = DQuat::from_rotation_z(2.4 * number as f64) * DQuat::from_rotation_x(0.4);
    spiral::sampler(
        &[GalaxyModel { turn, ..GalaxyModel::usual(1.0, USUAL_SCALE_LENGTH, [0.25, 2.0], 1.3) }],
        &settings,
        softening,
    )
}
