//! Named starting points. A new scene is one file and one line in [`GROUPS`].

macro_rules! thumbnail {
    ($name:literal) => {
        include_bytes!(concat!("../../assets/thumbnails/", $name, ".png"))
    };
}

mod andromeda;
mod asteroids;
mod classic;
mod collapse;
mod collision;
mod compare;
pub(crate) mod custom;
mod dark_matter;
pub(crate) mod data;
mod disk;
mod figure_eight;
mod galaxy;
mod kepler;
mod labs;
mod lagrange;
mod lessons;
pub(crate) mod objects;
mod orbit;
mod planets;
mod plummer;
mod plummer_sphere;

mod pythagorean;
mod rotation;
mod solar_system;
mod spheres;
mod spheroid;
mod spiral;
mod three_body;

use crate::base::bodies::{Bodies, Heading};
use crate::base::error::Result;
use crate::base::params::{Effect, Group, Kind, Param, Settings, Slider, Spec};
use crate::base::random::Random;
use crate::base::units::Units;
use crate::models::keys::SEED;
use crate::models::{Model, Purpose, nbody};
use crate::view::look;

/// The scenes, under the headings of the gallery.
pub(crate) const GROUPS: [(&str, &[&Scene]); 4] = [
    (
        "Galaxies",
        &[
            &galaxy::SCENE,
            &disk::SCENE,
            &collision::SCENE,
            &custom::SCENE,
            &andromeda::SCENE,
            &collapse::SCENE,
            &plummer::SCENE,
            &classic::SCENE,
        ],
    ),
    (
        "Labs",
        &[
            &kepler::SCENE,
            &three_body::SCENE,
            &figure_eight::SCENE,
            &pythagorean::SCENE,
            &lagrange::SCENE,
            &solar_system::SCENE,
            &asteroids::SCENE,
            &labs::THROW,
            &labs::BEZIER,
            &labs::PENDULUM,
            &spheres::SCENE,
        ],
    ),
    (
        "Lessons",
        &[
            &lessons::KEPLER_LAWS,
            &lessons::HOHMANN,
            &lessons::SLINGSHOT,
            &lessons::RESONANCE,
            &lessons::POINCARE,
            &lessons::PISTON,
            &lessons::MIXING,
            &lessons::BROWNIAN,
            &dark_matter::SCENE,
        ],
    ),
    ("Comparisons", &[&compare::SOLVERS, &compare::G, &compare::HALO, &compare::INTEGRATORS]),
];

pub(crate) struct Scene {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) to_try: &'static str,
    /// A PNG that assets/thumbnails/make has drawn.
    pub(crate) thumbnail: &'static [u8],
    pub(crate) units: Units,
    /// Adds the scene's parameters and defaults to the common ones.
    pub(crate) declare: fn(Settings) -> Settings,
    pub(crate) build: fn(&Settings, Purpose) -> Result<Box<dyn Model>>,
    pub(crate) from_file: Option<FromFile>,
}

/// How a scene starts from the bodies in [`FILE`](crate::base::params::FILE) instead of its own.
pub(crate) struct FromFile {
    pub(crate) extras: &'static [Heading],
    /// Builds the model. A saved run passes no bodies, and is then restored into the model.
    pub(crate) build: fn(&Bodies, &Settings, Purpose) -> Result<Box<dyn Model>>,
}

pub(crate) fn all() -> impl Iterator<Item = &'static Scene> {
    GROUPS.into_iter().flat_map(|(_, scenes)| scenes).copied()
}

pub(crate) fn find(name: &str) -> Option<&'static Scene> {
    all().find(|scene| scene.name.eq_ignore_ascii_case(name))
}

pub(crate) fn names() -> Vec<&'static str> {
    all().map(|scene| scene.name).collect()
}

const SHAPE: Spec = Spec { group: Group::Shape, effect: Effect::Reform, ..Spec::BASE };

const MASS_SPREAD: Param<f64> = Param::new(Spec {
    key: "mass_spread",
    label: "Spread of masses",
    help: "The heaviest body over the lightest. At 1 all are equal.",
    kind: Kind::Number(1.0, 1e6),
    default: "10",
    slider: Slider::Log(1.0, 1000.0),
    ..SHAPE
});

/// The parameters of a generated cloud with this shape.
fn declare_cloud(common: Settings, shape: &[Spec]) -> Settings {
    common.declare(&nbody::params::all()).declare(shape).declare(&[
        MASS_SPREAD.spec,
        SEED.spec,
        look::COLOR_PARAM,
        look::DETAIL.spec,
        look::SKY.spec,
    ])
}

/// The settings from which every generated body gets its random stream and its mass.
#[derive(Clone, Copy)]
struct BodyStreams {
    seed: u64,
    mass_spread: f64,
}

impl BodyStreams {
    fn of(settings: &Settings) -> Self {
        Self { seed: settings.get(&SEED), mass_spread: settings.get(&MASS_SPREAD) }
    }

    /// A body's own random numbers, and its mass. Light bodies are the more common.
    fn draw(&self, number: u64) -> (Random, f64) {
        let mut random = Random::new(self.seed, 0, number);
        let mass = self.mass_spread.powf(random.unit().powi(2));
        (random, mass)
    }

    /// Two numbers between 0 and 1 that cover the square evenly over any run of bodies (the R2
    /// sequence), so that even a hundred bodies have the mix of the whole.
    fn even_pair(&self, number: u64) -> [f64; 2] {
        const STEPS: [u64; 2] = [0xc13f_a9a9_02a6_328f, 0x91e1_0da5_c79e_7b1d];
        let mut start = Random::new(self.seed, 1, 0);
        STEPS.map(|step| (number.wrapping_mul(step).wrapping_add(start.bits()) >> 11) as f64 / 2f64.powi(53))
    }
}
