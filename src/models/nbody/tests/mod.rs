mod gravity;

use super::{params, *};
use crate::base::bodies::{Bodies, Ranked, Summary};
use crate::base::change::Change;
use crate::base::random::Random;
use crate::models::Model;
use crate::models::keys::COUNT;
use crate::physics::law;
use glam::DVec3;
use std::f64::consts::TAU;

fn cloud(bodies: &Bodies, set: &[(&str, &str)]) -> Box<dyn Model> {
    let mut settings = Settings::default().declare(&params::all()).with(&[("g_change", "sudden")]).with(set);
    settings.set(COUNT.spec.key, Value::Whole(bodies.len() as u64));
    let original = FileBodies { bodies: bodies.clone().into(), turning_radius: 1.0, ..Default::default() };
    Cloud::from_file(&original, |_, _, _, _| unreachable!("nothing is thrown"), &settings, Purpose::CHANGES)
        .unwrap()
}

fn at_rest(positions: &[[f64; 3]], masses: &[f64]) -> Bodies {
    let positions = positions.iter().copied().map(DVec3::from_array).collect();
    Bodies { positions, masses: masses.iter().copied().collect(), ..Default::default() }
}

fn random_bodies(count: usize, length: f64, speed: f64, mass: f64) -> Bodies {
    let mut random = Random::new(7, 0, count as u64);
    Bodies {
        positions: (0..count).map(|_| length * random.normal_vector()).collect(),
        velocities: (0..count).map(|_| 0.5 * speed * random.normal_vector()).collect(),
        masses: (0..count).map(|_| mass / count as f64 * random.log_between(0.1, 4.0)).collect(),
        ..Bodies::default()
    }
}

fn moved(bodies: &Bodies, by: DVec3, faster: DVec3) -> Bodies {
    bodies
        .iter()
        .map(|body| Body { position: body.position + by, velocity: body.velocity + faster, ..body })
        .collect()
}

fn stepped(cloud: &mut Box<dyn Model>, steps: usize) -> Vec<Body> {
    for _ in 0..steps {
        cloud.step(cloud.dt(), 0.0).unwrap();
    }
    cloud.bodies().collect()
}

fn recount(cloud: &mut Box<dyn Model>, count: u64) {
    let mut settings = Settings::default().declare(&params::all()).with(&[("count", &count.to_string())]);
    cloud.apply(&Change::Set("count", Value::Whole(count)), &mut settings).unwrap();
}

#[test]
fn the_worked_step() {
    let bodies = at_rest(&[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0]], &[1.0, 3.0]);
    let mut plain: Vec<Body> = bodies.iter().collect();
    law::center_pull_step(&mut plain, 1.0, 0.0, 1.0);
    for (result, tolerance) in [(plain, 1e-15), (stepped(&mut cloud(&bodies, &[("dt", "1")]), 1), 3e-7)] {
        for (body, (x, v)) in result.iter().zip([(1.0 / 3.0, 1.0 / 3.0), (3.0, -1.0)]) {
            assert!(body.position.distance(DVec3::X * x) < tolerance, "{body:?}");
            assert!(body.velocity.distance(DVec3::X * v) < tolerance, "{body:?}");
        }
    }
}

#[test]
fn the_kernel_follows_the_f64_law_at_any_count_and_in_any_units() {
    let systems = [
        (1.0, 1.0, 1.0, DVec3::ZERO),
        (1.5e11, 2e30, 6.6743e-11, DVec3::ZERO),
        (3.0, 1.0, 1.0, DVec3::splat(5e6)),
    ];
    for count in [2, 15, 16, 17, 4079, 4081, 70_001] {
        for (length, mass, g, offset) in systems {
            let speed = f64::sqrt(g * mass / length);
            let (softening, dt) = (0.1 * length, 0.005 * length / speed);
            let mut bodies = random_bodies(count, length, speed, mass);
            bodies = moved(&bodies, offset, DVec3::ZERO);
            let [g_text, softening_text, dt_text] = [g, softening, dt].map(|number| number.to_string());
            let mut tuned =
                cloud(&bodies, &[("G", &g_text), ("softening", &softening_text), ("dt", &dt_text)]);
            let mut plain: Vec<Body> = bodies.iter().collect();
            (0..20).for_each(|_| law::center_pull_step(&mut plain, g, softening, dt));
            for (ours, theirs) in stepped(&mut tuned, 20).iter().zip(&plain) {
                assert!(
                    ours.position.distance(theirs.position) < 5e-6 * length,
                    "{count}: {ours:?} {theirs:?}"
                );
                assert!(
                    ours.velocity.distance(theirs.velocity) < 2e-5 * speed,
                    "{count}: {ours:?} {theirs:?}"
                );
            }
        }
    }
}

#[test]
fn a_dominant_body_is_pulled_by_the_little_that_is_left() {
    let bodies = at_rest(&[[0.0; 3], [1.0, 0.0, 0.0]], &[1.0, 1e-9]);
    let sun = stepped(&mut cloud(&bodies, &[("dt", "1"), ("softening", "1e-9")]), 1)[0];
    let mut plain: Vec<Body> = bodies.iter().collect();
    law::center_pull_step(&mut plain, 1.0, 1e-9, 1.0);
    assert!((sun.velocity.x / plain[0].velocity.x - 1.0).abs() < 1e-4, "{sun:?} {:?}", plain[0]);
}

#[test]
fn degenerate_clouds_run_and_stay_where_they_are() {
    let here = [0.1, -2.7, 3.3];
    let line = [[-1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
    let cases = [
        (at_rest(&[here], &[2.0]), "1"),
        (at_rest(&[here; 100], &[0.3; 100]), "1"),
        (at_rest(&line, &[0.0; 3]), "1"),
        (at_rest(&line, &[1.0; 3]), "0"),
    ];
    for ((bodies, g), solver) in
        cases.iter().flat_map(|case| ["center", "direct", "tree"].map(|solver| (case, solver)))
    {
        let mut cloud = cloud(bodies, &[("G", g), ("solver", solver)]);
        for (body, start) in stepped(&mut cloud, 50).iter().zip(bodies.iter()) {
            assert_eq!((body.position, body.velocity), (start.position, DVec3::ZERO));
        }
        assert!(cloud.conserved().energy.is_finite() && cloud.describe().period.is_normal());
    }
}

#[test]
fn a_massless_body_orbits_in_keplers_period() {
    let mut bodies = at_rest(&[[0.0; 3], [4.0, 0.0, 0.0]], &[1.0, 0.0]);
    bodies.velocities = [DVec3::ZERO, DVec3::Y * 0.5].into_iter().collect();
    let dt = (TAU * 8.0 / 10_000.0).to_string();
    let mut cloud = cloud(&bodies, &[("dt", &dt)]);
    assert!(stepped(&mut cloud, 5000)[1].position.distance(DVec3::X * -4.0) < 0.01);
    assert!(stepped(&mut cloud, 5000)[1].position.distance(DVec3::X * 4.0) < 0.001);
}

#[test]
fn the_origin_follows_a_wandering_center_without_moving_any_body() {
    // Half of the mass leaves at speed, so the center of mass goes far from the median.
    let mut bodies = random_bodies(64, 1.0, 0.01, 1.0);
    bodies = [Body { velocity: DVec3::X * 10.0, mass: 1.0, ..bodies.get(0) }]
        .into_iter()
        .chain(bodies.iter().skip(1))
        .collect();
    let mut cloud = cloud(&bodies, &[("G", "0"), ("dt", "0.125")]);
    let moved = stepped(&mut cloud, 80);
    let system = (&*cloud as &dyn std::any::Any).downcast_ref::<Cloud>().unwrap().system.borrow();
    assert!(system.scale.origin.x > 30.0 && system.center.length() <= crate::physics::system::ORIGIN_SLACK);
    for (body, start) in moved.into_iter().zip(bodies.iter()) {
        assert!(body.position.distance(start.position + 10.0 * start.velocity) < 2e-4);
    }
}

#[test]
fn subsampling_a_file_keeps_its_mass_and_its_heavy_body_and_can_be_undone() {
    let mut bodies = random_bodies(5000, 1.0, 1.0, 1.0);
    bodies.masses =
        bodies.masses.iter().enumerate().map(|(row, mass)| if row == 4321 { 5.0 } else { mass }).collect();
    let mut cloud = cloud(&bodies, &[]);
    let all: Vec<Body> = cloud.bodies().collect();
    recount(&mut cloud, 100);
    let few: Vec<Body> = cloud.bodies().collect();
    let rows: Vec<usize> =
        few.iter().map(|body| all.iter().position(|b| b.position == body.position).unwrap()).collect();
    assert!(rows.len() == 100 && rows.is_sorted() && rows.contains(&4321) && rows[50] > 1500);
    let mass = |bodies: &[Body]| Summary::of(bodies.iter().copied()).total_mass;
    assert!((mass(&few) / mass(&all) - 1.0).abs() < 1e-12);
    recount(&mut cloud, 5000);
    assert_eq!(cloud.bodies().collect::<Vec<Body>>(), all);
}
