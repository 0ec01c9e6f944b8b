//! The awkward clouds that every solver is tested on, on any device, and the limits that it must keep.

use super::Method;
use crate::base::bodies::{Body, Ranked};
use crate::base::random::Random;
use crate::physics::law;
use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;
use std::f64::consts::PI;

pub(super) const DEFAULT: Method = Method::Tree { tolerance: 1e-3 };

/// A solver under test. Its last argument is the softening.
pub(super) type Solve<'a> = dyn Fn(&[Body], Method, f64) -> Vec<Vec4> + 'a;

/// Bodies of total mass about 1. `shape` gives a position and a relative mass.
pub(super) fn made(count: usize, shape: impl Fn(usize, &mut Random) -> (DVec3, f64)) -> Vec<Body> {
    let body = |index: usize| {
        let (position, mass) = shape(index, &mut Random::new(3, 0, index as u64));
        let mass = f64::from((mass / count as f64) as f32);
        Body { position: position.as_vec3().as_dvec3(), velocity: DVec3::ZERO, mass }
    };
    (0..count).map(body).collect()
}

fn plummer(random: &mut Random) -> DVec3 {
    random.direction() * 3.0 * PI / 16.0 / ((0.9987 * random.unit()).powf(-2.0 / 3.0) - 1.0).sqrt()
}

fn around(random: &mut Random) -> DVec3 {
    glam::DVec2::from_angle(random.angle()).extend(0.0)
}

pub(super) struct ReferenceForces {
    pub(super) bodies: Vec<Body>,
    pub(super) softening: f64,
    sample: Vec<(usize, (DVec3, f64, f64))>,
    /// Whether pulls may cancel, and are then judged by the sum of their sizes.
    cancels: bool,
}

impl ReferenceForces {
    pub(super) fn of(bodies: Vec<Body>, softening: f64) -> Self {
        let indices = (0..bodies.len()).into_par_iter().step_by(bodies.len().div_ceil(1000) | 1);
        let sample = indices.map(|index| (index, law::true_pull(&bodies, index, 1.0, softening))).collect();
        Self { bodies, softening, sample, cancels: false }
    }

    pub(super) fn check(&self, solve: &Solve<'_>, method: Method, name: &str) -> Vec<Vec4> {
        let found = solve(&self.bodies, method, self.softening);
        assert!(found.iter().all(|force_result| force_result.is_finite()), "{name} {method:?}");
        let relative = |error: f64, whole: f64| if error == 0.0 { 0.0 } else { (error / whole).min(1e9) };
        let forces = Ranked::new(self.sample.iter().map(|&(index, (exact, _, sizes))| {
            let whole = if self.cancels && exact.length() < 0.1 * sizes { sizes } else { exact.length() };
            relative(found[index].truncate().as_dvec3().distance(exact), whole)
        }));
        let potentials = Ranked::new(
            self.sample
                .iter()
                .map(|&(index, (_, exact, _))| relative((f64::from(found[index].w) - exact).abs(), -exact)),
        );
        let each = || {
            self.bodies
                .iter()
                .zip(&found)
                .map(|(body, force_result)| body.mass * force_result.truncate().as_dvec3())
        };
        let net = relative(each().sum::<DVec3>().length(), each().map(DVec3::length).sum());
        let (limit, net_limit) = match method {
            Method::Direct => (1e-5, 1e-5),
            Method::Tree { tolerance } => (f64::from(tolerance), f64::from(tolerance) / 4.0),
        };
        let report = format!(
            "{name} {method:?}: median {:.2e}, p99 {:.2e}, potential p99 {:.2e}, net {net:.2e}",
            forces.at(0.5),
            forces.at(0.99),
            potentials.at(0.99)
        );
        println!("{report}");
        assert!(forces.at(0.5) <= limit && forces.at(0.99) <= 10.0 * limit, "{report}");
        assert!(potentials.at(0.99) <= limit && net < net_limit, "{report}");
        found
    }
}

pub(super) type Shape = fn(usize, &mut Random) -> (DVec3, f64);

pub(super) const SHAPES: [(&str, Shape); 9] = [
    ("Plummer sphere", |_, random| (plummer(random), 1.0)),
    ("thin disk", |_, random| {
        (
            around(random) * -0.3 * (random.unit() * random.unit()).ln() + DVec3::Z * 0.005 * random.normal(),
            1.0,
        )
    }),
    ("two clumps", |index, random| (plummer(random) + DVec3::X * 100.0 * (index % 2) as f64, 1.0)),
    ("six decades of mass", |_, random| (plummer(random), 13.8 * random.log_between(1e-6, 1.0))),
    ("cube", |_, random| (DVec3::new(random.unit(), random.unit(), random.unit()), 1.0)),
    ("ring", |_, random| (around(random) + 0.02 * random.normal_vector(), 1.0)),
    ("shell", |_, random| (random.direction(), 1.0)),
    ("sixty clumps", |index, random| {
        let mut clump = Random::new(4, 0, index as u64 % 60);
        (clump.normal_vector() + plummer(random) * clump.log_between(0.02, 0.2), 1.0)
    }),
    ("sun and belt", |index, random| match index {
        0 => (DVec3::ZERO, 1e5),
        _ => (around(random) * random.between(0.5, 2.0) + DVec3::Z * 0.02 * random.normal(), 1e-3),
    }),
];

pub(super) fn every_shape(solve: &Solve<'_>, count: usize, tolerances: &[f32]) {
    for (name, shape) in SHAPES {
        let truth = ReferenceForces::of(made(count, shape), 0.01);
        for &tolerance in tolerances {
            truth.check(solve, Method::Tree { tolerance }, name);
        }
    }
}

pub(super) fn any_count_and_softening(solve: &Solve<'_>) {
    for count in [1, 2, 15, 16, 17, 255, 257, 769, 1537, 5000] {
        for softening in [0.0, 1e-7, 0.05, 30.0] {
            let truth = ReferenceForces::of(made(count, SHAPES[3].1), softening);
            for method in [Method::Direct, DEFAULT] {
                truth.check(solve, method, &format!("{count} softened by {softening}"));
            }
        }
    }
}

/// Checks a solver on degenerate arrangements, each with 30 × 30 × `layers` bodies.
pub(super) fn degenerate_arrangements(solve: &Solve<'_>, layers: usize) {
    let cases: [(&str, Shape); 7] = [
        ("five heaps", |index, _| (Random::new(5, 0, index as u64 % 5).normal_vector(), 1.0)),
        ("a heap in a cloud", |index, random| {
            (if index % 2 == 0 { DVec3::splat(0.1) } else { plummer(random) }, 1.0)
        }),
        ("line", |_, random| (DVec3::new(1.0, 0.5, -0.25) * f64::from(random.unit() as f32), 1.0)),
        ("plane", |_, random| (DVec3::new(random.unit(), 0.0, random.unit()), 1.0)),
        ("lattice", |index, _| {
            (glam::uvec3(index as u32 % 30, index as u32 / 30 % 30, index as u32 / 900).as_dvec3(), 1.0)
        }),
        ("outlier", |index, random| (if index == 0 { DVec3::splat(6e5) } else { plummer(random) }, 1.0)),
        ("tracers", |index, random| (plummer(random), if index % 50 == 0 { 50.0 } else { 0.0 })),
    ];
    for (name, shape) in cases {
        for softening in [0.0, 0.01] {
            let truth = ReferenceForces {
                cancels: true,
                ..ReferenceForces::of(made(900 * layers, shape), softening)
            };
            for method in [Method::Direct, DEFAULT] {
                let first = truth.check(solve, method, &format!("{name} softened by {softening}"))[0];
                let (_, (exact, _, sizes)) = truth.sample[0];
                assert!(first.truncate().as_dvec3().distance(exact) < 0.01 * sizes, "{name}");
            }
        }
    }
}

pub(super) fn one_place_and_every_scale(solve: &Solve<'_>, count: usize) {
    let heap = made(count, |_, _| (DVec3::splat(0.3), 1.0));
    for (softening, potential) in [(0.0, 0.0), (0.5, -2.0)] {
        let found = solve(&heap, DEFAULT, softening);
        assert!(
            found.iter().all(|force_result| force_result.truncate() == Vec3::ZERO
                && (force_result.w - potential).abs() < 1e-4)
        );
    }
    let nested = made(count / 20, |_, random| (random.direction() * random.log_between(1e-10, 1e10), 1.0));
    let truth = ReferenceForces { cancels: true, ..ReferenceForces::of(nested, 0.0) };
    truth.check(solve, DEFAULT, "20 decades of distance");
}

pub(super) fn a_sun_s_potential(solve: &Solve<'_>) {
    let bodies = made(
        2000,
        |index, random| if index == 0 { (DVec3::ZERO, 2000.0) } else { (random.direction(), 1e-6) },
    );
    let exact = law::true_pull(&bodies, 0, 1.0, 1e-5).1;
    for method in [Method::Direct, DEFAULT] {
        assert!((f64::from(solve(&bodies, method, 1e-5)[0].w) / exact - 1.0).abs() < 1e-3);
    }
}
