//! A spiral galaxy whose arms last.
//!
//! Under center pull every orbit is a closed ellipse. Nested ellipses whose long axes twist with
//! size crowd together along a spiral, and that crowd stays while the bodies flow through it.
//! Bodies whose ellipses have one size also have one period, so they stay together as a flock:
//! those are the star clusters, the nebulae and the wisps of dust.

use super::orbit::{self, Ellipse};
use super::{BodyStreams, SHAPE, Scene};
use crate::appearance::NEBULA_COLOR;
use crate::appearance::Style;
use crate::base::bodies::Species;
use crate::base::color;
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::base::random::Random;
use crate::base::units::{Dimension, Units};
use crate::models::nbody::{Cloud, InitialConditions, Sample, Sampler};
use crate::view::look;
use crate::view::stars::Lighting;
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

pub(super) const SCENE: Scene = Scene {
    name: "galaxy",
    title: "Spiral galaxy",
    summary: "Nested, twisted orbits make arms that last.",
    to_try: "make G Sudden, and drag it up.",
    thumbnail: thumbnail!("galaxy"),
    units: Units::NBODY.like_the_milky_way(9.0, 1.1e11),
    declare: |common| {
        super::declare_cloud(common, &[ARMS.spec, TWIST.spec, BULGE.spec, THICKNESS.spec])
            .declare(&[look::DUST_PARAM, look::REAL_UNITS.spec])
            .with(&[
                ("softening", "0.011"),
                ("camera.elevation", "40"),
                ("camera.azimuth", "-20"),
                ("camera.fov", "22"),
            ])
    },
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

static INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    mirrored: true,
    radius: 1.8,
    step: 1.3,
    lighting: Lighting { total: 1.5, ranked: true, flat: true },
    ..InitialConditions::of(sampler, super::objects::sampler)
};

const ARMS: Param<u64> = Param::new(Spec {
    key: "arms",
    label: "Arms",
    help: "The number of bright spiral arms.",
    kind: Kind::Whole(0, 6),
    default: "2",
    slider: Slider::Linear(0.0, 6.0),
    ..SHAPE
});
const TWIST: Param<f64> = Param::new(Spec {
    key: "twist",
    label: "Twist",
    help: "How tightly the arms wind: the turn of the orbits as their size grows e-fold.",
    unit: Dimension::Fixed("rad"),
    kind: Kind::Number(-12.0, 12.0),
    default: "3",
    slider: Slider::Linear(0.5, 6.0),
    ..SHAPE
});
const BULGE: Param<f64> = Param::new(Spec {
    key: "bulge",
    label: "Bulge",
    help: "The share of the bodies that are in the central bulge.",
    kind: Kind::Number(0.0, 1.0),
    default: "0.16",
    slider: Slider::Linear(0.0, 0.8),
    ..SHAPE
});
const THICKNESS: Param<f64> = Param::new(Spec {
    key: "thickness",
    label: "Thickness",
    help: "How far the orbits of old stars tilt out of the disk. Young stars and dust tilt less.",
    unit: Dimension::Fixed("rad"),
    kind: Kind::Number(0.0, 1.0),
    default: "0.045",
    slider: Slider::Linear(0.0, 0.3),
    ..SHAPE
});

/// Shares of the disk. Dust is the rest.
const OLD_SHARE: f64 = 0.5;
const YOUNG_SHARE: f64 = 0.26;
const NEBULA_SHARE: f64 = 0.015;

/// Shares of the young stars and the dust.
const ARM_SHARE: f64 = 0.68;
const SPUR_SHARE: f64 = 0.22;
const SPURS_PER_E_FOLD: f64 = 1.1;

const CLUSTERS: usize = 900;
/// The first clusters also have a nebula.
const NEBULAE: usize = 330;
const WISPS: usize = 420;

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let mut galaxy = Galaxy {
        streams: BodyStreams::of(settings),
        arms: settings.get(&ARMS) as usize,
        twist: settings.get(&TWIST),
        bulge: settings.get(&BULGE),
        thickness: settings.get(&THICKNESS),
        softening,
        clusters: Vec::new(),
        wisps: Vec::new(),
    };
    galaxy.clusters = galaxy.flocks(2, CLUSTERS, Galaxy::young_orbit);
    galaxy.wisps = galaxy.flocks(3, WISPS, Galaxy::dust_orbit);
    Box::new(move |number| galaxy.seed(number))
}

struct Galaxy {
    streams: BodyStreams,
    arms: usize,
    twist: f64,
    bulge: f64,
    thickness: f64,
    softening: f64,
    clusters: Vec<StarGroup>,
    wisps: Vec<StarGroup>,
}

/// Bodies that travel together.
struct StarGroup {
    leader: Ellipse,
    /// The flock's length, in radians along the orbit.
    length: f64,
    /// How the eccentricity changes along the flock, which slants it across the orbit.
    slant: f64,
    /// The flock's brightness or opacity, and its mirror image's. They differ so that the symmetry does not show.
    weights: [f64; 2],
}

impl StarGroup {
    fn member(&self, length: f64, width: f64, random: &mut Random) -> Ellipse {
        let (along, across) = (length * random.normal(), width * random.normal_vector());
        let leader = self.leader;
        let wave = |rate: f64| (rate * (along + leader.mean_anomaly)).sin() / rate;
        let meander = 0.16 * wave(17.0) + 0.2 * wave(43.0);
        Ellipse {
            mean_anomaly: leader.mean_anomaly + along - 2.5 * across.y,
            apse: leader.apse + 2.5 * across.y,
            eccentricity: (leader.eccentricity + self.slant * along + meander + across.x).clamp(0.0, 0.6),
            tilt: leader.tilt + 0.5 * across.z,
            ..leader
        }
    }
}

impl Galaxy {
    fn seed(&self, number: u64) -> Sample {
        let (mut random, mass) = self.streams.draw(number);
        let [kind, depth] = self.streams.even_pair(number);
        let random = &mut random;
        let in_disk = (kind - self.bulge) / (1.0 - self.bulge);
        let ((position, velocity), styles) = if kind < self.bulge {
            self.bulge_star(depth, random)
        } else {
            let (ellipse, styles) = match in_disk {
                share if share < OLD_SHARE => self.old_star(depth, random),
                share if share < OLD_SHARE + YOUNG_SHARE => self.young_star(depth, random),
                share if share < OLD_SHARE + YOUNG_SHARE + NEBULA_SHARE => self.nebula(random),
                _ => self.dust(depth, random),
            };
            (ellipse.state(self.softening), styles)
        };
        Sample { position, velocity, mass, styles }
    }

    /// An ellipse of this size, turned toward one of the arms give or take `scatter` radians.
    fn arm_orbit(
        &self,
        size: f64,
        eccentricity: f64,
        scatter: f64,
        tilt: f64,
        random: &mut Random,
    ) -> Ellipse {
        let arm = match self.arms {
            0 => random.angle(),
            arms => TAU * random.below(arms) as f64 / arms as f64,
        };
        // More arms must be narrower to stay apart.
        let scatter = scatter * 2.0 / self.arms.max(2) as f64;
        let winding = size.ln();
        let kink = 0.07 * (7.0 * winding + self.streams.seed as f64).sin();
        Ellipse {
            semi_major_axis: size,
            // Arms fade into the bulge.
            eccentricity: eccentricity * (size / 0.3).min(1.0),
            apse: arm - self.twist * winding + kink + scatter * random.normal(),
            mean_anomaly: random.angle(),
            tilt: DVec2::new(random.normal(), random.normal()) * self.thickness * tilt / (0.4 + 0.6 * size),
        }
    }

    /// An orbit of the cold disk. Most are in an arm, some in a short spur that branches off one,
    /// and the rest anywhere.
    fn cold_orbit(&self, size: f64, scatter: f64, tilt: f64, random: &mut Random) -> Ellipse {
        let place = random.unit();
        let scatter = if place < ARM_SHARE + SPUR_SHARE { scatter } else { 0.6 };
        let mut orbit = self.arm_orbit(size, 0.32, scatter, tilt, random);
        if self.arms <= 2 && (ARM_SHARE..ARM_SHARE + SPUR_SHARE).contains(&place) {
            let along = (SPURS_PER_E_FOLD * size.ln() + 0.5 * random.below(2) as f64).rem_euclid(1.0);
            orbit.apse += self.twist.signum() * (1.5 - 1.2 * along);
        }
        orbit
    }

    fn young_orbit(&self, depth: f64, random: &mut Random) -> Ellipse {
        self.cold_orbit(0.3 + disk_radius(depth, 0.42, 1.4), 0.14, 0.3, random)
    }

    /// Dust lags a little, which lays it along the inner edge of the arms.
    fn dust_orbit(&self, depth: f64, random: &mut Random) -> Ellipse {
        let orbit = self.cold_orbit(0.04 + disk_radius(depth.powf(1.2), 0.42, 1.5), 0.07, 0.2, random);
        Ellipse { apse: orbit.apse - 0.26 * self.twist.signum(), ..orbit }
    }

    fn flocks(
        &self,
        stream: u64,
        count: usize,
        orbit: fn(&Self, f64, &mut Random) -> Ellipse,
    ) -> Vec<StarGroup> {
        let flock = |index: usize| {
            let random = &mut Random::new(self.streams.seed, stream, index as u64);
            StarGroup {
                leader: orbit(self, random.unit(), random),
                length: random.log_between(0.35, 2.0),
                slant: 0.16 * random.normal(),
                weights: [(); 2].map(|()| 0.25 + 2.25 * random.unit().powi(2)),
            }
        };
        (0..count).map(flock).collect()
    }

    /// Twins lie in opposite arms, and with an odd number of arms only one of those shines.
    fn in_lit_arms(&self, style: impl Fn(f64) -> Style, weights: [f64; 2]) -> [Style; 2] {
        if self.arms % 2 == 1 { [style(2.0 * weights[0]), style(0.0)] } else { weights.map(style) }
    }

    fn bulge_star(&self, depth: f64, random: &mut Random) -> ((DVec3, DVec3), [Style; 2]) {
        let radius = 0.016 + 0.15 * orbit::plummer_radius(0.985 * depth).powf(1.35);
        let axis = (random.direction() + 0.75 * DVec3::Z).normalize_or(DVec3::Z);
        let state = orbit::circle(radius, axis, self.softening, random);
        let mut star = || Style::star(random.between(4400.0, 5600.0), 1.3).spread(0.125).sparkle(0.25);
        (state, [star(), star()])
    }

    fn old_star(&self, depth: f64, random: &mut Random) -> (Ellipse, [Style; 2]) {
        let size = 0.08 + disk_radius(depth, 0.4, 3.2);
        let orbit = self.arm_orbit(size, 0.3, 0.2, 1.0, random);
        let kelvin = (4900.0 + 1900.0 * size) * random.log_between(0.72, 1.38);
        let star = |weight: f64| Style::star(kelvin, 0.3 * (1.0 + weight)).spread(0.04).sparkle(0.7);
        (orbit, self.in_lit_arms(star, [1.0; 2]))
    }

    fn young_star(&self, depth: f64, random: &mut Random) -> (Ellipse, [Style; 2]) {
        let (orbit, weights, spread) = if random.unit() < 0.3 {
            let cluster = &self.clusters[random.below(CLUSTERS)];
            let size = cluster.length / (0.5 + cluster.leader.semi_major_axis);
            (cluster.member(0.028 * size, 0.012 * size, random), cluster.weights, 0.009)
        } else {
            (self.young_orbit(depth, random), [1.0; 2], 0.026)
        };
        let color = color::blackbody(random.log_between(11_000.0, 40_000.0));
        let star = |weight: f64| {
            Style::new(Species::YoungStar, color, (1.3 + 1.1 * orbit.semi_major_axis) * weight)
                .spread(spread)
                .sparkle(1.7)
        };
        (orbit, self.in_lit_arms(star, weights))
    }

    fn nebula(&self, random: &mut Random) -> (Ellipse, [Style; 2]) {
        let cluster = &self.clusters[random.below(NEBULAE)];
        let size = 0.004 * cluster.length / cluster.leader.semi_major_axis;
        let gas =
            |weight: f64| Style::new(Species::Nebula, NEBULA_COLOR, 2.8 * weight).spread(0.002).sparkle(0.3);
        (cluster.member(size, 0.8 * size, random), self.in_lit_arms(gas, cluster.weights))
    }

    fn dust(&self, depth: f64, random: &mut Random) -> (Ellipse, [Style; 2]) {
        let (orbit, weights, spread) = if random.unit() < 0.55 {
            let wisp = &self.wisps[random.below(WISPS)];
            (wisp.member(0.14 * wisp.length, random.log_between(0.003, 0.02), random), wisp.weights, 0.012)
        } else {
            (self.dust_orbit(depth, random), [1.0; 2], 0.016)
        };
        let color = color::blackbody(random.between(3200.0, 5500.0));
        // The inner disk has the most puffs per area, so each is thinner there.
        let thinning = orbit.semi_major_axis.min(1.0);
        let puff = |weight: f64| Style::new(Species::Dust, color, thinning * weight).spread(spread);
        (orbit, self.in_lit_arms(puff, weights))
    }
}

/// The radius that holds this share of an exponential disk with this scale length, which fades out
/// toward `edge`.
fn disk_radius(share: f64, scale: f64, edge: f64) -> f64 {
    // Inverts 1 − (1 + x) exp(−x) by Newton's method.
    let target = -(1.0 - share).ln();
    let mut x = target + (2.0 * target).sqrt() + 1e-9;
    for _ in 0..2 {
        x -= (x - x.ln_1p() - target) * (1.0 + x) / x;
    }
    let radius = scale * x;
    radius / (1.0 + (radius / edge).powi(4)).sqrt().sqrt()
}
