//! A whole galaxy in balance under true gravity: an exponential disk, a bulge and a live dark halo.
//! The last two have Hernquist's density, and fade out beyond an edge.

use super::BodyStreams;
use super::rotation::{Disk, Rotation};
use super::spheroid::{self, Potential, Speeds};
use crate::analysis;
use crate::appearance::Style;
use crate::base::bodies::Species;
use crate::base::color::Srgb;
use crate::base::params::{Settings, Spec};
use crate::base::piecewise_linear::Graph;
use crate::base::random::Random;
use crate::models::keys::{GAS_FRACTION, SEED};
use crate::models::nbody::{Sample, Sampler, params};
use crate::physics::sph;
use crate::view::look;
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// A disk's scale length that suits the light's glows and dust, in a sampler's units.
pub(super) const USUAL_SCALE_LENGTH: f64 = 0.4;
/// The disk's last half percent, beyond 7.4 scale lengths, is left out.
const DISK_KEPT: f64 = 0.995;
/// The same for the gas, which reaches farther out.
const GAS_KEPT: f64 = 0.98;
/// A star is this many times as heavy as a gas body.
const GAS_FINENESS: f64 = 2.0;
/// The share of the bodies that are dark. They are heavier than the stars.
const DARK_SHARE: f64 = 0.34;
const DARK_COLOR: Srgb = [150, 120, 255];

/// The parameters of a scene of such galaxies.
pub(super) fn declare(common: Settings, shape: &[Spec]) -> Settings {
    let own = common
        .declare(&params::all())
        .declare(&[params::DARK_MATTER.spec])
        .declare(&[GAS_FRACTION.spec])
        .declare(&sph::params::ALL)
        .declare(&[analysis::STAR_FORMATION.spec])
        .declare(shape)
        .declare(&[SEED.spec]);
    own.declare(&[look::COLOR_PARAM, look::DUST_PARAM, look::DETAIL.spec, look::SKY.spec, look::HALO.spec])
        .with(&[("solver", "tree"), ("count", "150000")])
}

#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) mass: f64,
    pub(super) scale: f64,
    pub(super) edge: f64,
}

impl Ball {
    fn density(&self, radius: f64) -> f64 {
        (-(radius / self.edge).powi(2)).exp() / (radius * (radius + self.scale).powi(3))
    }
}

/// A galaxy's components, position and orientation.
#[derive(Clone, Copy)]
pub(super) struct GalaxyModel {
    pub(super) disk: Disk,
    pub(super) bulge: Ball,
    pub(super) halo: Ball,
    /// Above 1, dark bodies are many and light near the center, and few and heavy far out.
    pub(super) dark_focus: f64,
    /// Takes z to the axis of its spin.
    pub(super) turn: DQuat,
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
}

impl GalaxyModel {
    /// A galaxy of this mass, with a bulge and a halo of so many times its disk's.
    pub(super) fn usual(mass: f64, scale_length: f64, [bulge, halo]: [f64; 2], toomre_q: f64) -> Self {
        let disk = mass / (1.0 + bulge + halo);
        Self {
            disk: Disk {
                mass: disk,
                scale_length,
                thickness: 0.17 * scale_length,
                toomre_q,
                gas_fraction: 0.0,
                gas_peak: 1.2,
            },
            bulge: Ball { mass: bulge * disk, scale: 0.25 * scale_length, edge: 3.0 * scale_length },
            halo: Ball { mass: halo * disk, scale: 7.0 * scale_length, edge: 14.0 * scale_length },
            dark_focus: 1.0,
            turn: DQuat::IDENTITY,
            position: DVec3::ZERO,
            velocity: DVec3::ZERO,
        }
    }
}

enum Shape {
    /// A disk, or its stars if it has gas.
    Disk(Arc<Rotation>),
    Gas(Arc<Rotation>),
    Bulge(Speeds),
    Halo(Speeds),
}

/// One part of one galaxy.
struct Part {
    object: u8,
    plan: GalaxyModel,
    shape: Shape,
    radii: Graph,
    mass: f64,
}

fn parts(object: u8, plan: GalaxyModel, softening: f64) -> Vec<Part> {
    let GalaxyModel { disk, bulge, halo, .. } = plan;
    let [in_bulge, in_halo] =
        [bulge, halo].map(|ball| spheroid::shares_within(|radius| ball.density(radius)));
    let round = |radius: f64| bulge.mass * in_bulge.at(radius) + halo.mass * in_halo.at(radius);
    let whole = Potential::new(|radius| round(radius) + disk.mass * disk.share_within(radius), softening);
    let speeds = |ball: Ball| Speeds::new(|radius| ball.density(radius), &whole);
    let rotation = Arc::new(Rotation::new(disk, &Potential::new(round, softening), softening));
    let part = |shape: Shape, mass: f64, within: &dyn Fn(f64) -> f64| Part {
        object,
        plan,
        shape,
        radii: spheroid::radii_by_share(within),
        mass,
    };
    let (of_stars, of_gas) = ((1.0 - disk.gas_fraction) * disk.mass, disk.gas_fraction * disk.mass);
    let mut parts = vec![part(Shape::Disk(rotation.clone()), of_stars, &|radius| disk.stars_within(radius))];
    parts.extend(
        disk.has_gas().then(|| part(Shape::Gas(rotation), of_gas, &|radius| disk.gas_within(radius))),
    );
    parts.push(part(Shape::Bulge(speeds(bulge)), bulge.mass, &|radius| in_bulge.at(radius)));
    parts.push(part(Shape::Halo(speeds(halo)), halo.mass, &|radius| in_halo.at(radius)));
    parts
}

pub(super) fn sampler(plans: &[GalaxyModel], settings: &Settings, softening: f64) -> Sampler {
    let streams = BodyStreams { seed: settings.get(&SEED), mass_spread: 1.0 };
    let gas_fraction = settings.find(&GAS_FRACTION).unwrap_or(0.0);
    let with_gas = |plan: &GalaxyModel| GalaxyModel { disk: Disk { gas_fraction, ..plan.disk }, ..*plan };
    let parts: Vec<Part> =
        (0..).zip(plans).flat_map(|(object, plan)| parts(object, with_gas(plan), softening)).collect();
    let (dark, lit): (f64, f64) = plans.iter().fold((0.0, 0.0), |(dark, lit), plan| {
        (dark + plan.halo.mass, lit + plan.disk.mass + plan.bulge.mass)
    });
    let dark_share = DARK_SHARE.min(dark / (dark + lit));
    let lit =
        lit + (GAS_FINENESS - 1.0) * gas_fraction * plans.iter().map(|plan| plan.disk.mass).sum::<f64>();
    // Bulge stars are a little heavier than disk stars, so that the mass tells the parts apart.
    let share = |part: &Part| match part.shape {
        Shape::Disk(_) => (1.0 - dark_share) * part.mass / lit,
        Shape::Gas(_) => GAS_FINENESS * (1.0 - dark_share) * part.mass / lit,
        Shape::Bulge(_) => 0.8 * (1.0 - dark_share) * part.mass / lit,
        Shape::Halo(_) => dark_share * part.mass / dark.max(f64::MIN_POSITIVE),
    };
    let shares: Vec<f64> = parts.iter().map(share).collect();
    let total: f64 = shares.iter().sum();
    Box::new(move |number| {
        let (mut random, _) = streams.draw(number);
        let ([kind, depth], mut below) = (streams.even_pair(number), 0.0);
        let is_drawn = |&share: &f64| {
            below += share;
            kind * total < below
        };
        let index = shares.iter().position(is_drawn).unwrap_or(0);
        let (part, plan) = (&parts[index], &parts[index].plan);
        let focus = if matches!(part.shape, Shape::Halo(_)) { plan.dark_focus } else { 1.0 };
        let ((position, velocity), style) = part.body(depth.powf(focus), &mut random);
        Sample {
            position: plan.position + plan.turn * position,
            velocity: plan.velocity + plan.turn * velocity,
            mass: part.mass / shares[index] * focus * depth.powf(focus - 1.0),
            styles: [style.in_object(part.object); 2],
        }
    })
}

impl Part {
    /// `depth` is the share of the part that lies nearer to its center.
    fn body(&self, depth: f64, random: &mut Random) -> ((DVec3, DVec3), Style) {
        match &self.shape {
            Shape::Disk(rotation) => {
                let (radius, disk) = (self.radii.at(DISK_KEPT * depth), &self.plan.disk);
                let cold = !disk.has_gas() && random.unit() < disk.cold_share(radius);
                let size = USUAL_SCALE_LENGTH * radius / disk.scale_length;
                (
                    rotation.state(radius, cold, random),
                    if cold { Style::cold(size, random) } else { old_star(size, random) },
                )
            }
            Shape::Gas(rotation) => {
                let radius = self.radii.at(GAS_KEPT * depth);
                (
                    rotation.state(radius, true, random),
                    Style::gas(USUAL_SCALE_LENGTH * radius / self.plan.disk.scale_length),
                )
            }
            Shape::Bulge(speeds) => {
                let style =
                    Style::star(random.between(3700.0, 4900.0), 1.5).spread(0.11).sparkle(0.3).in_bulge();
                (speeds.state(self.radii.at(depth), random), style)
            }
            Shape::Halo(speeds) => {
                let style = Style::new(Species::DarkMatter, DARK_COLOR, 0.9).spread(0.1).sparkle(0.3);
                (speeds.state(self.radii.at(depth), random), style)
            }
        }
    }
}

/// Returns the style of an old star. `size` is its distance from the center in a disk of the usual scale length.
fn old_star(size: f64, random: &mut Random) -> Style {
    let kelvin = (4200.0 + 1900.0 * size.min(1.8)) * random.log_between(0.75, 1.35);
    Style::star(kelvin, 0.6 + 0.3 * size).spread(0.04).sparkle(0.7)
}
