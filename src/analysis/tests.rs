//! Each instrument on bodies that are drawn from a model with a closed form.

use super::*;
use crate::base::bodies::{Body, Species};
use crate::base::random::Random;
use crate::view::plot_panel::Curve;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::PI;

const LAW: ForceLaw = ForceLaw { g: 3.0, softening: 0.0, is_center_pull: false };

/// Tilted, moving and far from the origin, none of which may matter. `shape` gives a position and a velocity.
fn census(total_mass: f64, shape: impl Fn(usize, &mut Random) -> (DVec3, DVec3, Species)) -> Census {
    let turn = DQuat::from_rotation_x(2.0);
    let member = |index| {
        let (position, velocity, species) = shape(index, &mut Random::new(5, 0, index as u64));
        let (position, velocity) = (turn * position + DVec3::splat(900.0), turn * velocity + DVec3::X * 40.0);
        Member { body: Body { position, velocity, mass: 1e-9 }, species }
    };
    Census::new((0..Census::SIZE).map(member).collect(), total_mass, Some(LAW), |_| true)
}

/// The share of the mass within it is even over the bodies.
fn plummer(index: usize, scale: f64, random: &mut Random) -> DVec3 {
    random.direction() * scale
        / (((index as f64 * 0.618_033_988_749_895 + 0.1) % 1.0).powf(-2.0 / 3.0) - 1.0).sqrt()
}

fn ring(radius: f64, angle: f64, speed: f64) -> (DVec3, DVec3, Species) {
    let way = DVec2::from_angle(angle);
    (way.extend(0.0) * radius, way.perp().extend(0.0) * speed, Species::Star)
}

fn follows(curves: &[Curve], name: &str, from: f64, limit: f64, exact: impl Fn(f64) -> f64) {
    let points = &curves.iter().find(|curve| curve.name == name).unwrap().points;
    let errors: Vec<f64> =
        points.iter().filter(|point| point[0] > from).map(|&[x, y]| y / exact(x) - 1.0).collect();
    assert!(errors.len() > 8 && errors.iter().all(|error| error.abs() < limit), "{name}: {errors:?}");
}

#[test]
fn the_rotation_curve_of_a_kuzmin_disk_in_a_plummer_halo_and_bulge() {
    // Each has v² = G M r² / (r² + a²)^(3/2), the disk in its own plane.
    let squared = |mass: f64, scale: f64, r: f64| LAW.g * mass * r * r / r.hypot(scale).powi(3);
    let whole = |r| (squared(4.0, 1.0, r) + squared(2.0, 0.3, r) + squared(2.0, 4.0, r)).sqrt();
    let mut curves = rotation::curves(&census(8.0, |index, random| match index % 4 {
        0 => (plummer(index / 4, 4.0, random), DVec3::ZERO, Species::DarkMatter),
        1 => (plummer(index / 4, 0.3, random), DVec3::ZERO, Species::BulgeStar),
        _ => {
            let radius = (random.unit().powi(-2) - 1.0).sqrt();
            ring(radius, random.angle(), whole(radius))
        }
    }));
    follows(&curves, "halo", 2.0, 0.04, |r| squared(2.0, 4.0, r).sqrt());
    follows(&curves, "bulge", 1.0, 0.02, |r| squared(2.0, 0.3, r).sqrt());
    // Softening such a disk adds to its scale. Kepler's curve ends at the radius that sets the softening.
    let scale = 1.0 + f64::from(rotation::LEAST_SOFTENING) * curves.last().unwrap().points.last().unwrap()[0];
    // Beyond the stars, the few bodies of the sample make the pull noisier.
    let reach = curves.last().unwrap().points.last().unwrap()[0];
    follows(&curves, "disk", reach, 0.05, |r| squared(4.0, scale, r).sqrt());
    curves.iter_mut().for_each(|curve| curve.points.retain(|point| point[0] <= reach));
    follows(&curves, "disk", 1.0, 0.03, |r| squared(4.0, scale, r).sqrt());
    follows(&curves, "all", 1.0, 0.03, |r| {
        (whole(r).powi(2) - squared(4.0, 1.0, r) + squared(4.0, scale, r)).sqrt()
    });
    follows(&curves, "stars", 4.0, 0.02, whole);
    follows(&curves, "Kepler", 0.0, 1e-9, |r| (LAW.g * 6.0 / r).sqrt());
}

#[test]
fn the_density_and_the_lagrangian_radii_of_a_plummer_sphere() {
    let census = census(5.0, |index, random| (plummer(index, 2.0, random), DVec3::ZERO, Species::Star));
    let exact = |r: f64| 3.0 * 5.0 / (4.0 * PI * 8.0) * (1.0 + r * r / 4.0).powf(-2.5);
    follows(&shape::densities(&census), "visible", 0.5, 0.08, exact);
    for (found, share) in shape::lagrangian_radii(&census).into_iter().zip(shape::MASS_SHARES) {
        assert!((found * (share.powf(-2.0 / 3.0) - 1.0).sqrt() / 2.0 - 1.0).abs() < 0.01, "{share}: {found}");
    }
}

#[test]
fn a_density_wave_of_height_h_has_a_strength_of_half_that() {
    for (bar, arms) in [(0.0, 0.0), (0.8, 0.0), (0.2, 0.6)] {
        let found = shape::bar_and_arms(&census(1.0, |_, random| {
            let radius = random.between(0.0, 2.0);
            let (height, twist) = if radius < 1.0 { (bar, 0.0) } else { (arms, 2.0 * radius.ln()) };
            let mut tries = std::iter::repeat_with(|| (random.angle(), 2.0 * random.unit()));
            let (angle, _) = tries.find(|(angle, lot)| *lot < 1.0 + height * (2.0 * angle).cos()).unwrap();
            ring(radius, angle + twist, 1.0)
        }));
        assert!((found[0] - bar / 2.0).abs() < 0.02 && (found[1] - arms / 2.0).abs() < 0.025, "{found:?}");
    }
}

#[test]
fn a_sun_stands_only_for_itself_and_no_sample_is_too_small() {
    let member = |x: f64, mass| Member {
        body: Body { position: DVec3::X * x, velocity: DVec3::ZERO, mass },
        species: Species::Star,
    };
    let all = [member(0.0, 9.0), member(1.0, 0.01), member(1.0, 0.03)];
    let masses: Vec<f64> =
        Census::new(all.to_vec(), 10.0, None, |_| true).stars().map(|body| body.mass).collect();
    assert!(masses.iter().zip([9.0, 0.25, 0.75]).all(|(found, exact)| (found - exact).abs() < 1e-12));
    for count in 0..=3 {
        let census = Census::new(all[..count].to_vec(), 10.0, Some(LAW), |_| true);
        assert!(shape::densities(&census)[0].points.is_empty() && shape::bar_and_arms(&census)[1] <= 1.0);
        assert!(
            rotation::curves(&census)
                .iter()
                .flat_map(|curve| &curve.points)
                .all(|[x, y]| (x + y).is_finite())
        );
    }
}

#[test]
fn a_belt_around_a_sun_follows_kepler() {
    let random = &mut Random::new(6, 0, 0);
    let member = |index| {
        let radius = random.between(1.0, 5.0);
        let (position, velocity, species) = ring(radius, random.angle(), (LAW.g / radius).sqrt());
        let sun = Body { position: DVec3::ZERO, velocity: DVec3::ZERO, mass: 1.0 };
        Member { body: if index == 0 { sun } else { Body { position, velocity, mass: 1e-9 } }, species }
    };
    let census = Census::new((0..2000).map(member).collect(), 1.0 + 1999e-9, Some(LAW), |_| true);
    for name in ["stars", "all", "Kepler"] {
        follows(&rotation::curves(&census), name, 1.0, 0.01, |r| (LAW.g / r).sqrt());
    }
    assert!((shape::lagrangian_radii(&census)[1] - 3.0).abs() < 0.15);
}

#[test]
fn of_two_galaxies_in_a_file_the_middle_is_that_of_one() {
    let census = census(2.0, |index, random| {
        let side = if index % 2 == 0 { 40.0 } else { -40.0 };
        (plummer(index / 2, 2.0, random) + DVec3::splat(side), DVec3::ZERO, Species::Star)
    });
    // A tenth of both is a fifth of one.
    let found = shape::lagrangian_radii(&census)[0];
    assert!((found * (0.2f64.powf(-2.0 / 3.0) - 1.0).sqrt() / 2.0 - 1.0).abs() < 0.02, "{found}");
}
