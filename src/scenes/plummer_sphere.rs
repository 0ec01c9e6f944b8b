//! Initial conditions with Plummer's density.
//!
//! Under true gravity the velocities come from the distribution function. None that are isotropic can
//! hold a cored cluster steady about a point mass, so under center pull the bodies run on circles.

use super::spheroid::{Potential, Speeds};
use super::{BodyStreams, orbit};
use crate::appearance::Style;
use crate::base::params::Settings;
use crate::base::random::Random;
use crate::models::nbody::{Sample, Sampler};
use crate::physics::forces::Solver;
use std::f64::consts::PI;

/// The scale radius in N-body units.
const SCALE: f64 = 3.0 * PI / 16.0;
/// The last thousandth of the mass would reach out without limit.
const SHARE_KEPT: f64 = 0.999;

pub(super) fn declare(common: Settings) -> Settings {
    let defaults = [("solver", "tree"), ("softening", "0.01"), ("mass_spread", "1")];
    super::declare_cloud(common, &[]).with(&defaults)
}

pub(super) fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let streams = BodyStreams::of(settings);
    let speeds = Solver::of(settings).is_newtonian.then(|| {
        let potential = Potential::new(|radius| (1.0 + (SCALE / radius).powi(2)).powf(-1.5), softening);
        Speeds::new(|radius| (1.0 + (radius / SCALE).powi(2)).powf(-2.5), &potential)
    });
    Box::new(move |number| {
        let (mut random, mass) = streams.draw(number);
        let radius = SCALE * orbit::plummer_radius(SHARE_KEPT * streams.even_pair(number)[0]);
        let (position, velocity) = match &speeds {
            Some(speeds) => speeds.state(radius, &mut random),
            None => orbit::circle(radius, random.direction(), softening, &mut random),
        };
        Sample { position, velocity, mass, styles: [star(&mut random), star(&mut random)] }
    })
}

/// A star of an old population: a red giant, a blue horizontal-branch star or a yellow dwarf.
pub(super) fn star(random: &mut Random) -> Style {
    match random.unit() {
        share if share < 0.1 => Style::star(random.between(3000.0, 4000.0), 2.2).sparkle(3.9),
        share if share < 0.2 => Style::star(random.between(9000.0, 25_000.0), 1.8).sparkle(3.9),
        _ => Style::star(random.between(4800.0, 7000.0), 0.75).sparkle(2.5),
    }
}
