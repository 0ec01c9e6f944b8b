//! A whole galaxy in balance under true gravity: an exponential disk, a bulge and a live dark halo. The last two have
//! Hernquist's density, and fade out beyond an edge. An elliptical has no disk, and a cluster is a Plummer sphere alone.

use super::rotation::{Disk, Rotation};
use super::spheroid::{self, Potential, Speeds};
use super::{BodyStreams, plummer_sphere};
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
use rayon::prelude::*;
use std::sync::Arc;

/// A disk's scale length that suits the light's glows and dust, in a sampler's units.
pub(super) const USUAL_SCALE_LENGTH: f64 = 0.4;
/// The disk's last half percent, beyond 7.4 scale lengths, is left out.
const DISK_KEPT: f64 = 0.995;
/// The same for the gas, which reaches farther out.
const GAS_KEPT: f64 = 0.98;
/// A star is this many times as heavy as a gas body.
const GAS_FINENESS: f64 = 2.0;
/// The same for a star of a cluster, which is drawn as a point and not as a glow.
const CLUSTER_FINENESS: f64 = 1.5;
/// The share of the bodies that are dark. They are heavier than the stars.
const DARK_SHARE: f64 = 0.34;
/// However light a galaxy is beside the others, it gets this share of the bodies that shine.
const LEAST_SHARE: f64 = 0.01;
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
    own.declare(&[
        look::COLOR_PARAM,
        look::DUST_PARAM,
        look::DETAIL.spec,
        look::SKY.spec,
        look::HALO.spec,
        look::REAL_UNITS.spec,
    ])
    .with(&[("solver", "tree"), ("count", "150000")])
}

#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) mass: f64,
    pub(super) scale: f64,
    pub(super) edge: f64,
    /// Whether the density is Plummer's, and not Hernquist's.
    pub(super) has_core: bool,
}

impl Ball {
    pub(super) fn hernquist(mass: f64, scale: f64, edge: f64) -> Self {
        Self { mass, scale, edge, has_core: false }
    }

    pub(super) fn density(&self, radius: f64) -> f64 {
        let falloff = if self.has_core {
            radius.hypot(self.scale).powi(5)
        } else {
            radius * (radius + self.scale).powi(3)
        };
        (-(radius / self.edge).powi(2)).exp() / falloff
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
    /// The share of the bulge's retrograde orbits that are reversed, which keeps its equilibrium (Lynden-Bell, 1960).
    pub(super) rotation: f64,
    /// The mass of a black hole at the center, which is no part of the model.
    pub(super) central_mass: f64,
    /// The color that the stars take after.
    pub(super) color: Option<Srgb>,
    pub(super) object: u8,
    /// The unit of the components' lengths, in the sampler's.
    pub(super) unit: f64,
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
            bulge: Ball::hernquist(bulge * disk, 0.25 * scale_length, 3.0 * scale_length),
            halo: Ball::hernquist(halo * disk, 7.0 * scale_length, 14.0 * scale_length),
            dark_focus: 1.0,
            rotation: 0.0,
            central_mass: 0.0,
            color: None,
            object: 0,
            unit: 1.0,
            turn: DQuat::IDENTITY,
            position: DVec3::ZERO,
            velocity: DVec3::ZERO,
        }
    }

    pub(super) fn with_gas(self, gas_fraction: f64) -> Self {
        Self { disk: Disk { gas_fraction, ..self.disk }, ..self }
    }

    /// The mass that the bodies which shine are shared out by. Gas counts for more, since its bodies are lighter.
    fn luminous_weight(&self) -> f64 {
        self.bulge.mass + self.disk.mass * (1.0 + (GAS_FINENESS - 1.0) * self.disk.gas_fraction)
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
    plan: GalaxyModel,
    shape: Shape,
    radii: Graph,
    mass: f64,
}

fn parts(plan: GalaxyModel, softening: f64) -> Vec<Part> {
    let softening = softening / plan.unit;
    let GalaxyModel { disk, bulge, halo, .. } = plan;
    let [in_bulge, in_halo] =
        [bulge, halo].map(|ball| spheroid::shares_within(|radius| ball.density(radius)));
    let round =
        |radius: f64| bulge.mass * in_bulge.at(radius) + halo.mass * in_halo.at(radius) + plan.central_mass;
    let whole = Potential::new(|radius| round(radius) + disk.mass * disk.share_within(radius), softening);
    let speeds = |ball: Ball| Speeds::new(|radius| ball.density(radius), &whole);

    let part = |shape: Shape, mass: f64, within: &dyn Fn(f64) -> f64| Part {
        plan,
        shape,
        radii: spheroid::radii_by_share(within),
        mass,
    };
    let (of_stars, of_gas) = ((1.0 - disk.gas_fraction) * disk.mass, disk.gas_fraction * disk.mass);
    let mut parts = Vec::new();
    if disk.mass > 0.0 {
        let rotation = Arc::new(Rotation::new(disk, &Potential::new(round, softening), softening));
        parts.push(part(Shape::Disk(rotation.clone()), of_stars, &|radius| disk.stars_within(radius)));
        parts.extend(
            disk.has_gas().then(|| part(Shape::Gas(rotation), of_gas, &|radius| disk.gas_within(radius))),
        );
    }
    parts.push(part(Shape::Bulge(speeds(bulge)), bulge.mass, &|radius| in_bulge.at(radius)));
    parts.push(part(Shape::Halo(speeds(halo)), halo.mass, &|radius| in_halo.at(radius)));
    parts
}

pub(super) fn sampler(plans: &[GalaxyModel], seed: u64, softening: f64) -> Sampler {
    let streams = BodyStreams { seed, mass_spread: 1.0 };
    let parts: Vec<Part> = plans.par_iter().flat_map_iter(|&plan| parts(plan, softening)).collect();
    let sum = |of: fn(&GalaxyModel) -> f64| plans.iter().map(of).sum::<f64>();
    let (dark, lit) = (sum(|plan| plan.halo.mass), sum(GalaxyModel::luminous_weight));
    let dark_share = DARK_SHARE.min(dark / (dark + sum(|plan| plan.disk.mass + plan.bulge.mass)));
    // Bulge stars are a little heavier than disk stars, so that the mass tells the parts apart.
    let share = |part: &Part| {
        let usual = match part.shape {
            Shape::Disk(_) => (1.0 - dark_share) * part.mass / lit,
            Shape::Gas(_) => GAS_FINENESS * (1.0 - dark_share) * part.mass / lit,
            Shape::Bulge(_) => 0.8 * (1.0 - dark_share) * part.mass / lit,
            Shape::Halo(_) => dark_share * part.mass / dark.max(f64::MIN_POSITIVE),
        };
        let of_its_kind = if part.plan.bulge.has_core { CLUSTER_FINENESS } else { 1.0 };
        usual * (LEAST_SHARE * lit / part.plan.luminous_weight()).max(of_its_kind)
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
            position: plan.position + plan.turn * position * plan.unit,
            velocity: plan.velocity + plan.turn * velocity / plan.unit.sqrt(),
            mass: part.mass / shares[index] * focus * depth.powf(focus - 1.0),
            styles: [plan.color.map_or(style, |color| style.tinted(color)).in_object(plan.object); 2],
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
                let style = match self.plan.bulge.has_core {
                    true => plummer_sphere::star(random),
                    // An elliptical has as many stars as a whole spiral, and old ones are the fainter.
                    false if self.plan.disk.mass == 0.0 => {
                        Style::star(random.between(3900.0, 5300.0), 0.75).spread(0.11).sparkle(0.1).in_bulge()
                    }
                    false => {
                        Style::star(random.between(3700.0, 4900.0), 1.5).spread(0.11).sparkle(0.3).in_bulge()
                    }
                };
                let (position, mut velocity) = speeds.state(self.radii.at(depth), random);
                let onward = DVec3::Z.cross(position).normalize_or_zero();
                if velocity.dot(onward) < 0.0 && random.unit() < self.plan.rotation {
                    velocity = velocity.reflect(onward);
                }
                ((position, velocity), style)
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
