//! The velocities that keep an exponential disk steady under softened true gravity, with G = 1.
//!
//! They follow from the moments of the Jeans equations. The disk's own
//! pull is summed with its thickness and the softening in it, since the thin-disk formula would start it ringing.

use super::spheroid::Potential;
use crate::base::piecewise_linear::Graph;
use crate::base::random::Random;
use glam::DVec3;
use std::f64::consts::{PI, TAU};

const RINGS: usize = 72;
/// The table reaches this many scale lengths.
const REACH: f64 = 12.0;
/// The cold part of the disk has this share of the rest's thickness, and of its random speed in the plane.
const COLD_THICKNESS: f64 = 0.5;
const COLD_SPEED: f64 = 0.4;
/// Gas has this share, which is about what its pressure holds up.
const GAS_THICKNESS: f64 = 0.3;
/// Near the center, Q alone would ask for more random speed than there is pull to hold it.
const HOTTEST: f64 = 0.62;

#[derive(Clone, Copy)]
pub(super) struct Disk {
    pub(super) mass: f64,
    pub(super) scale_length: f64,
    /// The disk's density goes as sech²(z / thickness).
    pub(super) thickness: f64,
    pub(super) toomre_q: f64,
    /// The share of the mass that is gas. If there is any, it is the whole cold part.
    pub(super) gas_fraction: f64,
    /// The gas's surface density goes as x exp(−x), where x is the radius over so many scale lengths.
    pub(super) gas_peak: f64,
}

impl Disk {
    pub(super) fn has_gas(&self) -> bool {
        self.gas_fraction > 0.0
    }

    pub(super) fn stars_within(&self, radius: f64) -> f64 {
        let x = radius / self.scale_length;
        -(-x).exp_m1() - x * (-x).exp()
    }

    pub(super) fn gas_within(&self, radius: f64) -> f64 {
        let x = radius / (self.gas_peak * self.scale_length);
        (-(-x).exp_m1() - x * (1.0 + x / 2.0) * (-x).exp()).max(0.0)
    }

    pub(super) fn share_within(&self, radius: f64) -> f64 {
        (1.0 - self.gas_fraction) * self.stars_within(radius) + self.gas_fraction * self.gas_within(radius)
    }

    fn gas_density(&self, radius: f64) -> f64 {
        let peak = self.gas_peak * self.scale_length;
        self.gas_fraction * self.mass * radius / peak * (-radius / peak).exp() / (2.0 * TAU * peak * peak)
    }

    fn surface_density(&self, radius: f64) -> f64 {
        let whole = self.mass * (-radius / self.scale_length).exp() / (TAU * self.scale_length.powi(2));
        (1.0 - self.gas_fraction) * whole + self.gas_density(radius)
    }

    /// The share of the mass at a radius that is cold: gas, or else young stars and dust.
    pub(super) fn cold_share(&self, radius: f64) -> f64 {
        if self.has_gas() {
            return self.gas_density(radius) / self.surface_density(radius);
        }
        0.62 - 0.54 * (-(radius / (1.5 * self.scale_length)).powi(2)).exp()
    }

    /// The height that a share of the bodies lies below.
    fn height(&self, share: f64, cold: bool) -> f64 {
        let cold_thickness = if self.has_gas() { GAS_THICKNESS } else { COLD_THICKNESS };
        self.thickness * if cold { cold_thickness } else { 1.0 } * (2.0 * share - 1.0).atanh()
    }
}

/// The motion of the warm or the cold part, by radius.
struct Motion {
    radial: Graph,
    tangential: Graph,
    vertical: Graph,
    mean: Graph,
}

pub(super) struct Rotation {
    disk: Disk,
    warm_and_cold: [Motion; 2],
}

impl Rotation {
    /// `round` is the potential of all but the disk.
    pub(super) fn new(disk: Disk, round: &Potential, softening: f64) -> Self {
        let radii: Vec<f64> = (1..=RINGS)
            .map(|ring| REACH * disk.scale_length * (ring as f64 / RINGS as f64).powi(2))
            .collect();
        let warm_and_cold = [false, true].map(|cold| {
            let (inward, downward) = own_pull(&disk, &radii, cold, softening);
            let round: Vec<f64> =
                radii.iter().map(|&radius| round.omega_squared(radius.hypot(disk.thickness))).collect();
            let circular: Vec<f64> =
                (0..RINGS).map(|k| (radii[k] * (inward[k] + radii[k] * round[k])).max(1e-300)).collect();
            let slope = |values: &[f64], k: usize| {
                let (low, high) = (k.saturating_sub(1), (k + 1).min(RINGS - 1));
                (values[high] / values[low]).ln() / (radii[high] / radii[low]).ln()
            };
            // κ²/4Ω², which is also the ratio of the two variances in the plane.
            let ratio = |k: usize| (0.5 + slope(&circular, k) / 4.0).clamp(0.25, 1.0);
            let variance = |k: usize| {
                let kappa = 2.0 * (ratio(k) * circular[k]).sqrt() / radii[k];
                let wanted = disk.toomre_q * 3.36 * disk.surface_density(radii[k]) / kappa;
                // Q is that of both parts together.
                let together = 1.0 - disk.cold_share(radii[k]) * (1.0 - COLD_SPEED.powi(2));
                let hottest = HOTTEST
                    * (circular[k] / radii[k].powi(2)).sqrt()
                    * radii[k].hypot(0.5 * disk.scale_length);
                let warm = 1.0 / (together.powi(2) / wanted.powi(4) + hottest.powi(-4)).sqrt();
                (warm * if cold { COLD_SPEED.powi(2) } else { 1.0 }).max(1e-200)
            };
            let pressure = |k: usize| {
                let share = if cold { disk.cold_share(radii[k]) } else { 1.0 - disk.cold_share(radii[k]) };
                share * disk.surface_density(radii[k]) / disk.mass * variance(k)
            };
            let pressure: Vec<f64> = (0..RINGS).map(pressure).collect();
            let mean_square_height = (disk.height(0.5 + 0.5 * 1f64.tanh(), cold) * PI).powi(2) / 12.0;
            let speeds = |square: &dyn Fn(usize) -> f64| {
                Graph::new((0..RINGS).map(|k| (radii[k], square(k).max(0.0).sqrt())))
            };
            if cold && disk.has_gas() {
                // Gas is held up by its pressure, which is too weak to slow its orbits.
                let [radial, tangential, vertical] = [(); 3].map(|()| speeds(&|_| 0.0));
                return Motion { radial, tangential, vertical, mean: speeds(&|k| circular[k]) };
            }
            Motion {
                radial: speeds(&variance),
                tangential: speeds(&|k| variance(k) * ratio(k)),
                vertical: speeds(&|k| downward[k] + mean_square_height * round[k]),
                mean: speeds(&|k| circular[k] + variance(k) * (1.0 - ratio(k) + slope(&pressure, k))),
            }
        });
        Self { disk, warm_and_cold }
    }

    /// The position and the velocity of a body at this radius.
    pub(super) fn state(&self, radius: f64, cold: bool, random: &mut Random) -> (DVec3, DVec3) {
        let (motion, (sin, cos)) = (&self.warm_and_cold[usize::from(cold)], random.angle().sin_cos());
        let (outward, onward) = (DVec3::new(cos, sin, 0.0), DVec3::new(-sin, cos, 0.0));
        let velocity = outward * motion.radial.at(radius) * random.normal()
            + onward * (motion.mean.at(radius) + motion.tangential.at(radius) * random.normal())
            + DVec3::Z * motion.vertical.at(radius) * random.normal();
        (outward * radius + DVec3::Z * self.disk.height(random.unit(), cold), velocity)
    }
}

/// At each radius, and averaged over the heights of one part: the disk's pull toward the axis, and
/// its pull toward the plane times the height.
fn own_pull(disk: &Disk, radii: &[f64], cold: bool, softening: f64) -> (Vec<f64>, Vec<f64>) {
    const LAYERS: usize = 24;
    const ANGLES: usize = 48;
    const GROWTH: f64 = 1.08;
    let heights =
        |cold: bool| (0..LAYERS).map(move |layer| disk.height((layer as f64 + 0.5) / LAYERS as f64, cold));
    let (mut inward, mut downward) = (vec![0.0; RINGS], vec![0.0; RINGS]);
    // The rest of the disk is taken in rings about the body, which are finest where they matter most.
    let distances =
        std::iter::successors(Some(0.002 * disk.scale_length), |distance| Some(distance * GROWTH));
    for distance in distances.take_while(|&distance| distance < 2.0 * REACH * disk.scale_length) {
        let [from_warm, from_cold] = [false, true].map(|source| {
            let pairs = heights(cold).flat_map(|own| heights(source).map(move |other| (own, own - other)));
            pairs.fold([0.0; 2], |[across, down], (own, gap)| {
                let squared = distance * distance + gap * gap + softening * softening;
                let strength = 1.0 / (squared * squared.sqrt() * (LAYERS * LAYERS) as f64);
                [across + distance * strength, down + own * gap * strength]
            })
        });
        let area = distance * distance * GROWTH.ln() * TAU / ANGLES as f64;
        for cos in (0..ANGLES).map(|angle| (PI * (angle as f64 + 0.5) / ANGLES as f64).cos()) {
            for (k, radius) in radii.iter().enumerate() {
                let there = (radius * radius + distance * distance - 2.0 * radius * distance * cos).sqrt();
                let (mass, cold_share) = (area * disk.surface_density(there), disk.cold_share(there));
                let mixed = |part: usize| from_warm[part] + cold_share * (from_cold[part] - from_warm[part]);
                inward[k] += mass * cos * mixed(0);
                downward[k] += mass * mixed(1);
            }
        }
    }
    (inward, downward)
}
