//! The 1995 design to the letter: a few hundred unequal masses in SI units, a step of one second,
//! and no softening. Nothing is mirrored, so the center of mass wanders.

use super::{BodyStreams, Scene, orbit};
use crate::appearance::Style;
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::nbody::{Cloud, InitialConditions, Sample, Sampler};
use crate::view::stars::Lighting;
use glam::DVec3;

pub(super) const SCENE: Scene = Scene {
    name: "classic",
    title: "Classic 1995",
    summary: "A few hundred unequal masses in SI units, one second a step.",
    to_try: "click a body with Orbit, under Touch.",
    thumbnail: thumbnail!("classic"),
    units: Units::SI,
    declare: |common| {
        let defaults = [("count", "300"), ("G", "6.6743e-11"), ("dt", "1"), ("mass_spread", "20")];
        super::declare_cloud(common, &[]).with(&defaults)
    },
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

/// An orbit of 1 km takes about 2,400 steps.
static INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    length: 1000.0,
    total_mass: 1e14,
    radius: 1.45,
    lighting: Lighting { total: 1.2, ranked: false, flat: false },
    ..InitialConditions::of(sampler, super::objects::sampler)
};

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let streams = BodyStreams::of(settings);
    Box::new(move |number| {
        let (mut random, mass) = streams.draw(number);
        let radius = 0.45 + streams.even_pair(number)[0];
        let axis = (random.direction() + 1.6 * DVec3::Z).normalize();
        let (position, velocity) = orbit::circle(radius, axis, softening, &mut random);
        // As on the main sequence, the heavy ones are hot and bright.
        let heaviness = mass.ln() / streams.mass_spread.ln().max(1e-9);
        let star = Style::star(3600.0 * 6f64.powf(heaviness), 0.5 * 7f64.powf(heaviness));
        Sample { position, velocity: velocity * random.between(0.9, 1.05), mass, styles: [star; 2] }
    })
}
