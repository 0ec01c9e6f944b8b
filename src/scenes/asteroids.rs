//! The main belt, the Hildas and Jupiter's Trojans, drawn from their distributions of orbital elements.

use super::Scene;
use super::planets::{self, Elements, Planet};
use crate::base::bodies::{Bodies, Details, Numbers};
use crate::base::color::Srgb;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::params::{Effect, Kind, Settings, Slider, Spec, Value};
use crate::base::random::Random;
use crate::base::units::Units;
use crate::models::keys::{COUNT, G, SEED};
use crate::models::point_masses::{self, Member, PointMasses, Setup};
use glam::DVec2;
use std::f64::consts::FRAC_PI_3;
use std::sync::Arc;

pub(super) const SCENE: Scene = Scene {
    name: "asteroids",
    title: "Asteroids",
    summary: "The main belt, the Hildas and the Trojans, as seen turning with Jupiter.",
    to_try: "give Jupiter fifty times its mass, under Bodies.",
    thumbnail: thumbnail!("asteroids"),
    units: Units::SOLAR,
    declare: |common| {
        let count = Spec {
            help: "How many bodies there are. All but five are asteroids. A change starts the planets and asteroids anew.",
            kind: Kind::Whole(1, COUNT_LIMIT),
            default: "40000",
            slider: Slider::Log(1000.0, 1e6),
            effect: Effect::Reform,
            ..COUNT.spec
        };
        let settings =
            point_masses::declare_with_crowd(common.declare(&[count]), &table(200, 1, Units::SOLAR.g));
        let mut settings = settings.declare(&[SEED.spec]);
        settings.set(G.spec.key, Value::Number(Units::SOLAR.g));
        settings.with(&[
            ("look.rotating", "true"),
            ("look.board", "true"),
            ("look.trail", "0.1"),
            ("camera.elevation", "62"),
        ])
    },
    build: |settings, purpose| PointMasses::build(setup, settings, purpose),
    from_file: None,
};

const COUNT_LIMIT: u64 = 100_000_000;
/// The planets are where they were at the start of 2027.
const CENTURIES: f64 = 0.27;
/// The shares of Hildas and of Trojans. They are about ten times the true ones, so that both can be seen.
const SHARES: [f64; 2] = [0.10, 0.14];
/// The share of the Trojans that lead Jupiter.
const LEADING: f64 = 0.62;
const COLORS: [Srgb; 3] = [[176, 196, 232], [255, 176, 72], [96, 232, 170]];
/// The zones of the main belt, as semi-major axes in AU and the relative number of bodies in each AU. Between them
/// are the Kirkwood gaps, at the 3:1, 5:2 and 7:3 resonances, and the 2:1 resonance ends the belt.
const ZONES: [(f64, f64, f64); 7] = [
    (2.12, 2.20, 0.3),
    (2.20, 2.47, 1.0),
    (2.53, 2.80, 1.15),
    (2.85, 2.945, 0.4),
    (2.97, 3.05, 0.8),
    (3.05, 3.21, 1.25),
    (3.21, 3.245, 0.45),
];
/// A main-belt asteroid stays outside the orbit of Mars.
const LEAST_PERIHELION: f64 = 1.7;

fn setup(settings: &Settings) -> Result<Setup> {
    let (count, g) = (
        settings.get(&COUNT) as usize,
        Some(settings.get(&G)).filter(|&g| g > 0.0).unwrap_or(Units::SOLAR.g),
    );
    memory::room_for_bodies(0, count, point_masses::BYTES_PER_BODY)?;
    let setup = Setup::of_table(Arc::new(table(count, settings.get(&SEED), g)), Units::SOLAR, g);
    // The period is two thirds of Jupiter's.
    Ok(Setup { home_radius: 6.5, period: 2900.0 * (Units::SOLAR.g / g).sqrt(), ..setup })
}

/// The first `count` of the Sun, Jupiter, Saturn, Mars, Earth, and then asteroids with no mass.
fn table(count: usize, seed: u64, g: f64) -> Bodies {
    let [_, _, earth, mars, jupiter, saturn, ..] = planets::at(CENTURIES);
    let planets = &[jupiter, saturn, mars, earth][..(count - 1).min(4)];
    let asteroids = Vec::from_iter(
        (0..count - 1 - planets.len()).map(|number| asteroid(Random::new(seed, 0, number as u64), &jupiter)),
    );
    let orbits = planets
        .iter()
        .map(|planet| (planet.elements, planet.mass))
        .chain(asteroids.iter().map(|own| (own.0, 0.0)));
    let bodies = planets::about_barycenter(orbits.map(|(elements, mass)| elements.body(mass, g)));
    let names = ["Sun"].into_iter().chain(planets.iter().map(|planet| planet.name));
    Bodies {
        positions: bodies.iter().map(|body| body.position).collect(),
        velocities: bodies.iter().map(|body| body.velocity).collect(),
        masses: Numbers::F64(bodies.iter().map(|body| body.mass).collect()),
        details: Details {
            colors: names
                .clone()
                .map(|name| Member::new(1, name).color)
                .chain(asteroids.iter().map(|own| own.1))
                .collect(),
            names: names.chain(asteroids.iter().map(|_| "")).collect(),
            ..Details::default()
        },
    }
}

fn asteroid(mut random: Random, jupiter: &Planet) -> (Elements, Srgb) {
    match random.unit() {
        share if share < SHARES[0] => (hilda(&mut random, jupiter), COLORS[1]),
        share if share < SHARES[0] + SHARES[1] => (trojan(&mut random, jupiter), COLORS[2]),
        _ => (main_belt(&mut random), COLORS[0]),
    }
}

/// Draws from a Rayleigh distribution with this mode, cut off at `most`.
fn rayleigh(random: &mut Random, mode: f64, most: f64) -> f64 {
    let below = 1.0 - (-0.5 * (most / mode).powi(2)).exp();
    mode * (-2.0 * (1.0 - below * random.unit()).ln()).sqrt()
}

fn main_belt(random: &mut Random) -> Elements {
    let weight = |&(inner, outer, density): &(f64, f64, f64)| (outer - inner) * density;
    let mut left = random.unit() * ZONES.iter().map(weight).sum::<f64>();
    let reached = |zone: &&(f64, f64, f64)| {
        left -= weight(zone);
        left < 0.0
    };
    let &(inner, outer, _) = ZONES.iter().find(reached).unwrap_or(&ZONES[0]);
    let semi_major_axis = random.between(inner, outer);
    Elements {
        semi_major_axis,
        eccentricity: rayleigh(random, 0.115, (1.0 - LEAST_PERIHELION / semi_major_axis).min(0.3)),
        inclination: rayleigh(random, 6.5, 30.0).to_radians(),
        mean_longitude: random.angle(),
        perihelion: random.angle(),
        node: random.angle(),
    }
}

/// A Hilda goes round three times for Jupiter's two. Its resonant angle 3λ′ − 2λ − ϖ librates about 0, so it meets
/// Jupiter only at its own perihelion.
fn hilda(random: &mut Random, Planet { elements: jupiter, .. }: &Planet) -> Elements {
    let (libration, mean_longitude) =
        (DVec2::from_angle(random.angle()) * rayleigh(random, 0.5, 1.0), random.angle());
    Elements {
        semi_major_axis: jupiter.semi_major_axis
            * (2.0f64 / 3.0).powf(2.0 / 3.0)
            * (1.0 + 0.006 * libration.y),
        eccentricity: random.between(0.14, 0.21).midpoint(random.between(0.14, 0.33)),
        inclination: rayleigh(random, 5.5, 16.0).to_radians(),
        mean_longitude,
        perihelion: 3.0 * jupiter.mean_longitude - 2.0 * mean_longitude - 0.8 * libration.x,
        node: random.angle(),
    }
}

/// A Trojan librates on a tadpole orbit about a point 60° from Jupiter. Its eccentricity is Jupiter's, turned by that
/// angle, plus a free part.
fn trojan(random: &mut Random, Planet { mass, elements: jupiter, .. }: &Planet) -> Elements {
    let lead = if random.unit() < LEADING { FRAC_PI_3 } else { -FRAC_PI_3 };
    let libration = DVec2::from_angle(random.angle()) * rayleigh(random, 12.0, 26.0).to_radians();
    let eccentricity = jupiter.eccentricity * DVec2::from_angle(jupiter.perihelion + lead)
        + rayleigh(random, 0.05, 0.13) * DVec2::from_angle(random.angle());
    Elements {
        semi_major_axis: jupiter.semi_major_axis * (1.0 + (3.0 * mass).sqrt() * libration.y),
        eccentricity: eccentricity.length(),
        inclination: rayleigh(random, 10.5, 32.0).to_radians(),
        mean_longitude: jupiter.mean_longitude + lead + libration.x,
        perihelion: eccentricity.to_angle(),
        node: random.angle(),
    }
}
