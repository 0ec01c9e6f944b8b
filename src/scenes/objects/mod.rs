//! The model of each kind of object, and scenes that are composed of objects.

pub(crate) mod orbits;

use super::rotation::Disk;
use super::spiral::{self, Ball, GalaxyModel, USUAL_SCALE_LENGTH};
use crate::appearance::Galaxies;
use crate::base::error::{Error, Result};
use crate::base::objects::{self, Object, ObjectKind};
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::keys::{G, GAS_FRACTION, OBJECTS, SEED};
use crate::models::nbody::{Balance, InitialConditions, Sampler};
use crate::physics::sph::GasSource;
use crate::view::stars::Lighting;
use glam::{DQuat, DVec3};

/// A spiral of the usual mass and size then has a disk of 5e10 solar masses, with a scale length of 3 kpc.
pub(super) const UNITS: Units = Units::NBODY.like_the_milky_way(3.0, 5e11);
/// The defaults of a composed scene.
pub(super) const DEFAULTS: [(&str, &str); 4] =
    [("softening", "0.1"), ("star_efficiency", "0.008"), ("camera.elevation", "55"), ("camera.fov", "22")];
/// A black hole within this share of an object's size is at its center.
const CENTRAL: f64 = 0.1;
/// The limit on an object's speed from the others, over that of an orbit about them all.
const FASTEST: f64 = 1e4;

/// The model of an object in its own units, where its scale length is the usual one and its mass is 1.
fn shape(object: &Object) -> GalaxyModel {
    let length = USUAL_SCALE_LENGTH;
    let spiral = |bulge: f64, usual_halo: f64, toomre_q: f64| {
        let halo = object.halo.map_or(usual_halo, |dark| (1.0 + bulge) * dark / (1.0 - dark));
        GalaxyModel::usual(1.0, length, [bulge, halo], toomre_q)
    };
    let spheroid = |bulge: Ball, usual_halo: f64, rotation: f64| {
        let (dark, usual) = (object.halo.unwrap_or(usual_halo), spiral(0.0, 0.0, 1.0));
        GalaxyModel {
            disk: Disk { mass: 0.0, ..usual.disk },
            bulge: Ball { mass: 1.0 - dark, ..bulge },
            halo: Ball { mass: dark, ..usual.halo },
            rotation: if object.spin == DVec3::ZERO { 0.0 } else { rotation },
            ..usual
        }
    };
    match object.kind {
        ObjectKind::Spiral => spiral(0.25, 3.5, 1.3),
        ObjectKind::Dwarf => {
            let plan = spiral(0.03, 3.0, 1.6);
            GalaxyModel { disk: Disk { thickness: 0.3 * length, gas_peak: 0.8, ..plan.disk }, ..plan }
        }
        ObjectKind::Elliptical => spheroid(Ball::hernquist(1.0, length, 10.0 * length), 0.68, 0.6),
        ObjectKind::Cluster | ObjectKind::BlackHole => {
            spheroid(Ball { mass: 1.0, scale: length, edge: 40.0 * length, has_core: true }, 0.0, 0.5)
        }
    }
}

/// The model of an object, at rest at the origin, in units where `[mass, length]` are 1.
fn model(object: &Object, number: u8, [mass, length]: [f64; 2], settings: &Settings) -> GalaxyModel {
    let (mut plan, share) = (shape(object), object.mass / mass);
    for part in [&mut plan.disk.mass, &mut plan.bulge.mass, &mut plan.halo.mass] {
        *part *= share;
    }
    // A dwarf is richer in gas than a spiral.
    let richness = if object.kind == ObjectKind::Dwarf { 1.6 } else { 1.0 };
    let of_scene = settings.find(&GAS_FRACTION).map_or(0.0, |share| share.max((richness * share).min(0.5)));
    GalaxyModel {
        color: object.color,
        object: number,
        unit: object.size / length / USUAL_SCALE_LENGTH,
        turn: DQuat::from_rotation_arc(DVec3::Z, object.spin.normalize_or(DVec3::Z))
            * DQuat::from_rotation_z(object.phase.to_radians()),
        ..plan.with_gas(object.gas.unwrap_or(of_scene))
    }
}

/// The [`ObjectSampler`](crate::models::nbody::ObjectSampler) of every cloud.
pub(super) fn sampler(object: &Object, number: u8, settings: &Settings, softening: f64) -> Sampler {
    let plan = model(object, number, [object.mass, object.size], settings);
    spiral::sampler(&[plan], 1000 + u64::from(number), softening)
}

/// The objects that a composed scene starts with: its `own`, and those that are listed for time 0.
pub(super) fn at_the_start(own: Vec<Object>, settings: &Settings) -> Vec<Object> {
    own.into_iter().chain(settings.get(&OBJECTS).into_iter().filter(|object| object.time <= 0.0)).collect()
}

fn total_mass(objects: &[Object]) -> f64 {
    objects.iter().map(|object| object.mass).sum()
}

/// Samples the `objects` together, each about its own center. `size` is the scale length that the scene is drawn for.
pub(super) fn joint_sampler(objects: &[Object], size: f64, settings: &Settings, softening: f64) -> Sampler {
    let units = [total_mass(objects), size / USUAL_SCALE_LENGTH];
    let plan = |(number, object): (u8, &Object)| {
        let is_central = |other: &&Object| {
            other.is_hole() && other.position.distance(object.position) <= CENTRAL * object.size
        };
        let central_mass = objects.iter().filter(is_central).map(|hole| hole.mass / units[0]).sum();
        GalaxyModel { central_mass, ..model(object, number, units, settings) }
    };
    let plans = Vec::from_iter((0..).zip(objects).filter(|(_, object)| !object.is_hole()).map(plan));
    spiral::sampler(&plans, settings.get(&SEED), softening)
}

/// Fits the initial conditions of a scene to the `objects` that it starts with. `size` is as for [`joint_sampler`].
pub(super) fn initial_conditions(
    scene: InitialConditions,
    objects: &[Object],
    size: f64,
    settings: &Settings,
) -> Result<InitialConditions> {
    let Some(first) = objects.first() else {
        return Err(Error::input(
            "the scene has no object at time 0; add an [[object]] with kind = \"spiral\"",
        ));
    };
    let (mass, length) = (total_mass(objects), size / USUAL_SCALE_LENGTH);
    let named = |index: usize, error: Error| error.within(format!("object {}", index + 1));
    objects::check(objects).map_err(|(index, error)| named(index, error))?;
    let orbital_speed = (settings.get(&G) * mass / length).sqrt();
    let fastest = FASTEST * if orbital_speed.is_normal() { orbital_speed } else { 1.0 };
    if let Some(index) = objects.iter().position(|object| object.velocity.distance(first.velocity) > fastest)
    {
        return Err(named(index, Error::input("it is over 10,000 times as fast as an orbit; slow it down")));
    }

    // The gas suits the heaviest disk, and the light makes the brightest galaxy as bright as a lone one.
    let largest = |of: &dyn Fn(&Object) -> f64| objects.iter().map(of).fold(f64::MIN_POSITIVE, f64::max);
    let disk_share =
        largest(&|object| if object.kind.has_disk() { object.mass / mass } else { 0.0 }).max(1e-6);
    let light =
        |object: &Object| if object.is_hole() { 0.0 } else { object.mass * (1.0 - shape(object).halo.mass) };
    let galaxies = (objects.iter().map(light).sum::<f64>() / largest(&light)).max(1.0);
    let extent = largest(&|object| object.position.distance(first.position)) / length;
    Ok(InitialConditions {
        balance: Balance::TrueGravity,
        length,
        total_mass: mass,
        radius: 2.4,
        period: 16.0,
        gas: GasSource { sound_speed: 0.0212 * disk_share.sqrt(), usual_density: 0.08 * disk_share },
        lighting: Lighting { total: 1.85 * galaxies as f32, ranked: true, flat: false },
        galaxies: Some(Galaxies {
            count: objects.len() as u8,
            names: &[],
            framed_spread: 1.55,
            widest: extent.max(8.0) * 1.5,
        }),
        ..scene
    })
}
