//! The Milky Way and M31 from today on, without M33.
//!
//! The figures are the canonical model of van der Marel, Besla, Cox, Sohn and Anderson (2012, ApJ 753, 9).
//! The axes are the Milky Way's: x from the Sun to its center, and z to its north pole.

use super::rotation::Disk;
use super::spiral::{self, Ball, GalaxyModel};
use super::{SHAPE, Scene};
use crate::appearance::Galaxies;
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::base::units::{Dimension, Units};
use crate::models::keys::{GAS_FRACTION, SEED};
use crate::models::nbody::{Balance, Cloud, InitialConditions, Sampler};
use crate::physics::sph::GasSource;
use crate::view::look;
use crate::view::stars::Lighting;
use glam::{DQuat, DVec3};

pub(super) const SCENE: Scene = Scene {
    name: "andromeda",
    title: "Andromeda arrives",
    summary: "The Milky Way's future, as measured.",
    to_try: "change the sideways speed, under Shape.",
    thumbnail: thumbnail!("andromeda"),
    units: Units::GALACTIC.like_the_milky_way(1.0, 1e10),
    declare: |common| {
        spiral::declare(common, &[SIDEWAYS.spec]).declare(&[look::NAMES_PARAM]).with(&[
            ("count", "120000"),
            ("G", "44985"),
            ("softening", "1"),
            ("gas_fraction", "0.2"),
            ("star_efficiency", "0.0008"),
            ("camera.azimuth", "36.5"),
            ("camera.elevation", "23"),
            ("camera.fov", "7"),
        ])
    },
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

/// The sampler's unit of length, in kpc.
const LENGTH: f64 = 10.0;
/// The mass of each galaxy with all of its halo, in 1e10 solar masses.
const MASS: f64 = 206.0;
const KPC_PER_GYR_IN_KM_PER_S: f64 = 0.977_792;

static INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    balance: Balance::TrueGravity,
    length: LENGTH,
    total_mass: 2.0 * MASS,
    radius: 3.5,
    period: 380.0,
    passing_step: 2.4,
    gas: GasSource { sound_speed: 0.0075, usual_density: 0.003 },
    lighting: Lighting { total: 6.6, ranked: true, flat: false },
    galaxies: Some(Galaxies {
        count: 2,
        names: &[("Milky Way", 1.3), ("Andromeda", 3.2)],
        framed_spread: 1.25,
        widest: 8.8,
    }),
    ..InitialConditions::of(sampler, super::objects::sampler)
};

const SIDEWAYS: Param<f64> = Param::new(Spec {
    key: "sideways_speed",
    label: "Sideways speed",
    help: "M31's tangential speed. Measurements range from 17 to 57 and more.",
    unit: Dimension::Fixed("km/s"),
    kind: Kind::Number(0.0, 1000.0),
    default: "27.7",
    slider: Slider::Linear(0.0, 100.0),
    ..SHAPE
});

/// M31 as seen from the Milky Way's center, in kpc and km/s, and the axis of its spin.
const POSITION: DVec3 = DVec3::new(-378.9, 612.7, -283.1);
const VELOCITY: DVec3 = DVec3::new(72.6, -69.7, 50.9);
const SPIN: DVec3 = DVec3::new(-0.412, -0.767, -0.492);

/// Masses are in 1e10 solar masses, and the disk's scale length and the bulge's effective radius in kpc.
fn galaxy([disk, scale_length]: [f64; 2], [bulge, effective_radius]: [f64; 2], spin: DVec3) -> GalaxyModel {
    let (share, scale_length) = (|mass: f64| mass / (2.0 * MASS), scale_length / LENGTH);
    GalaxyModel {
        disk: Disk {
            mass: share(disk),
            scale_length,
            thickness: 0.14 * scale_length,
            toomre_q: 1.2,
            gas_fraction: 0.0,
            gas_peak: 1.6,
        },
        bulge: Ball::hernquist(share(bulge), effective_radius / 1.815 / LENGTH, 3.0 * scale_length),
        halo: Ball::hernquist(share(MASS - disk - bulge), 62.5 / LENGTH, 5000.0 / LENGTH),
        // A disk that waits four billion years among few, heavy bodies would be stirred thick.
        dark_focus: 2.2,
        turn: DQuat::from_rotation_arc(DVec3::Z, spin.normalize()),
        ..GalaxyModel::usual(1.0, scale_length, [0.0; 2], 1.2)
    }
}

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let sideways = VELOCITY.reject_from(POSITION).normalize() * settings.get(&SIDEWAYS);
    let unit_speed = (Units::GALACTIC.g * 2.0 * MASS / LENGTH).sqrt() * KPC_PER_GYR_IN_KM_PER_S;
    let (apart, closing) = (POSITION / LENGTH, (VELOCITY.project_onto(POSITION) + sideways) / unit_speed);
    let placed = |plan: GalaxyModel, object: u8| {
        let side = f64::from(object) - 0.5;
        GalaxyModel {
            object,
            position: apart * side,
            velocity: closing * side,
            ..plan.with_gas(settings.get(&GAS_FRACTION))
        }
    };
    let milky_way = galaxy([7.5, 3.0], [1.0, 0.6], DVec3::NEG_Z);
    let m31 = galaxy([12.0, 5.0], [1.9, 1.0], SPIN);
    spiral::sampler(&[placed(milky_way, 0), placed(m31, 1)], settings.get(&SEED), softening)
}
