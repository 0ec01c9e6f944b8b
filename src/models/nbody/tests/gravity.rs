//! True gravity and the integrators, in a cloud made from given bodies.

use super::*;

const SOLVERS: [&str; 3] = ["center", "direct", "tree"];

/// One step as physics books write it. `pull` gives all accelerations for given positions.
fn plain_step(integrator: &str, bodies: &[Body], dt: f64, pull: &dyn Fn(&[Body]) -> Vec<DVec3>) -> Vec<Body> {
    let each = |from: &[Body], rule: &dyn Fn(usize, DVec3, DVec3) -> (DVec3, DVec3)| -> Vec<Body> {
        let new = |(index, body): (usize, &Body)| {
            let (position, velocity) = rule(index, body.position, body.velocity);
            Body { position, velocity, ..*body }
        };
        from.iter().enumerate().map(new).collect()
    };
    let a = pull(bodies);
    match integrator {
        "euler" => each(bodies, &|i, x, v| (x + (v + a[i] * dt) * dt, v + a[i] * dt)),
        "explicit-euler" => each(bodies, &|i, x, v| (x + v * dt, v + a[i] * dt)),
        "constant-acceleration" => {
            each(bodies, &|i, x, v| (x + v * dt + a[i] * dt * dt / 2.0, v + a[i] * dt))
        }
        "leapfrog" => {
            let drifted = plain_step("constant-acceleration", bodies, dt, pull);
            let b = pull(&drifted);
            each(&drifted, &|i, x, _| (x, bodies[i].velocity + (a[i] + b[i]) * dt / 2.0))
        }
        _ => {
            let trial = |from: &[Body], a: &[DVec3], h: f64| {
                each(bodies, &|i, x, v| (x + from[i].velocity * h, v + a[i] * h))
            };
            let second = trial(bodies, &a, dt / 2.0);
            let b = pull(&second);
            let third = trial(&second, &b, dt / 2.0);
            let c = pull(&third);
            let fourth = trial(&third, &c, dt);
            let d = pull(&fourth);
            each(bodies, &|i, x, v| {
                let mean = v + 2.0 * (second[i].velocity + third[i].velocity) + fourth[i].velocity;
                (x + mean * dt / 6.0, v + (a[i] + 2.0 * (b[i] + c[i]) + d[i]) * dt / 6.0)
            })
        }
    }
}

#[test]
fn each_integrator_follows_its_formula_under_each_solver() {
    let bodies = random_bodies(300, 1.0, 1.0, 1.0);
    for solver in SOLVERS {
        let pull = |bodies: &[Body]| -> Vec<DVec3> {
            if solver != "center" {
                return (0..bodies.len()).map(|on| law::true_pull(bodies, on, 2.0, 0.2).0).collect();
            }
            let mut kicked = bodies.to_vec();
            law::center_pull_step(&mut kicked, 2.0, 0.2, 1.0);
            kicked.iter().zip(bodies).map(|(after, before)| after.velocity - before.velocity).collect()
        };
        for integrator in ["leapfrog", "euler", "explicit-euler", "constant-acceleration", "rk4"] {
            let set = [
                ("solver", solver),
                ("integrator", integrator),
                ("G", "2"),
                ("softening", "0.2"),
                ("dt", "0.05"),
                ("tolerance", "1e-6"),
            ];
            let plain = (0..5)
                .fold(bodies.iter().collect(), |all: Vec<Body>, _| plain_step(integrator, &all, 0.05, &pull));
            for (ours, theirs) in stepped(&mut cloud(&bodies, &set), 5).iter().zip(&plain) {
                let error =
                    ours.position.distance(theirs.position).max(ours.velocity.distance(theirs.velocity));
                assert!(error < 3e-5, "{solver} {integrator}: {error}");
            }
        }
    }
}

#[test]
fn the_figure_eight_closes_and_has_its_known_energy() {
    let (x, v) = (DVec3::new(0.97000436, -0.24308753, 0.0), DVec3::new(0.466203685, 0.43236573, 0.0));
    let bodies = Bodies {
        positions: [x, -x, DVec3::ZERO].into_iter().collect(),
        velocities: [v, v, -2.0 * v].into_iter().collect(),
        masses: [1.0; 3].into_iter().collect(),
        ..Bodies::default()
    };
    let mut cloud = cloud(&bodies, &[("solver", "direct"), ("integrator", "rk4"), ("dt", "0.0126518280")]);
    assert!((cloud.conserved().energy + 1.28714199177).abs() < 1e-6);
    for (body, start) in stepped(&mut cloud, 500).iter().zip(bodies.iter()) {
        assert!(body.position.distance(start.position) < 1e-4);
    }
}

#[test]
fn forces_and_conserved_sums_are_in_the_source_s_units_frame_and_order() {
    let (length, mass, g) = (1.5e11, 2e30, 6.6743e-11);
    let mut bodies = random_bodies(5000, length, 3e4, mass);
    bodies = moved(&bodies, DVec3::X * 1e16, DVec3::Y * 2e4);
    let (plain, all) = (bodies.iter().collect::<Vec<Body>>(), Summary::of(bodies.iter()));
    let exact: Vec<_> = (0..plain.len()).map(|on| law::true_pull(&plain, on, g, 1e9)).collect();
    for (solver, limit) in [("direct", 1e-5), ("tree", 1e-3)] {
        let cloud = cloud(&bodies, &[("solver", solver), ("G", "6.6743e-11"), ("softening", "1e9")]);
        let forces: Vec<FieldSample> = cloud.gravity().unwrap().forces().collect();
        let errors = forces
            .iter()
            .zip(&exact)
            .map(|(ours, theirs)| ours.acceleration.distance(theirs.0) / theirs.0.length());
        let errors = Ranked::new(errors);
        assert!(errors.at(0.5) < limit && errors.at(0.99) < 10.0 * limit);
        assert!(
            forces.iter().zip(&exact).all(|(ours, theirs)| (ours.potential / theirs.1 - 1.0).abs() < limit)
        );
        if solver == "tree" {
            assert!((cloud.gravity().unwrap().force_errors(5000).median / errors.at(0.5) - 1.0).abs() < 0.01);
        }

        let sum = |term: &dyn Fn(&Body, DVec3, f64) -> DVec3| -> DVec3 {
            plain
                .iter()
                .zip(&exact)
                .map(|(body, &(pull, potential, _))| body.mass * term(body, pull, potential))
                .sum()
        };
        let (center, drift, conserved) =
            (all.center_of_mass, all.momentum / all.total_mass, cloud.conserved());
        let [energy, motion, virial] = sum(&|body, pull, potential| {
            let energy = (body.velocity.length_squared() + potential) / 2.0;
            DVec3::new(energy, body.velocity.distance_squared(drift), pull.dot(center - body.position))
        })
        .to_array();
        let turning = sum(&|body, _, _| (body.position - center).cross(body.velocity));
        assert!(
            (conserved.energy / energy - 1.0).abs() < 1e-4
                && (conserved.virial_ratio * virial / motion - 1.0).abs() < 1e-3
        );
        assert!(conserved.momentum.distance(all.momentum) < 1e-6 * conserved.sizes[1]);
        assert!(conserved.angular_momentum.distance(turning) < 1e-6 * conserved.sizes[2]);
    }
}

#[test]
fn the_meter_shows_center_pull_s_error_for_two_bodies() {
    // The center of mass is half as far as the other body, so the pull is four times too strong.
    let errors =
        cloud(&at_rest(&[[0.0; 3], [2.0, 0.0, 0.0]], &[1.0; 2]), &[]).gravity().unwrap().force_errors(2);
    assert!((errors.median - 3.0).abs() < 1e-6);
}

#[test]
fn a_picture_between_steps_leads_back_to_the_last_one_without_a_jump() {
    let bodies = random_bodies(50, 1.0, 1.0, 1.0);
    let settings = crate::appearance::declare(
        Settings::default().declare(&crate::view::look::PARAMS),
        &bodies,
        false,
        &[],
    );
    for integrator in ["leapfrog", "euler", "explicit-euler", "constant-acceleration", "rk4"] {
        let mut cloud = cloud(
            &bodies,
            &[("solver", "direct"), ("integrator", integrator), ("softening", "1"), ("dt", "0.1")],
        );
        let drawn = |cloud: &dyn Model, lag| {
            let mut frame = Frame::default();
            cloud.fill(
                &Sampling {
                    lag,
                    max_stars: 50,
                    time: 0.0,
                    is_live: false,
                    color_range: None,
                    settings: &settings,
                },
                &mut frame,
            );
            let first = glam::Vec3::from(frame.stars.instances[0].position);
            frame
                .stars
                .instances
                .iter()
                .map(|star| (glam::Vec3::from(star.position) - first).as_dvec3() * frame.unit)
                .collect::<Vec<DVec3>>()
        };
        let before = drawn(&*cloud, 0.0);
        stepped(&mut cloud, 1);
        // A straight line back would miss by a dt²/2, about 1e-3.
        assert!(
            drawn(&*cloud, 0.1).iter().zip(before).all(|(ours, theirs)| ours.distance(theirs) < 3e-4),
            "{integrator}"
        );
    }
}

#[test]
fn two_far_clumps_get_the_step_of_one() {
    let one = random_bodies(1000, 1.0, 1.0, 1.0);
    let two = one.iter().chain(moved(&one, DVec3::X * 1000.0, DVec3::ZERO).iter()).collect();
    let [alone, both] =
        [one, two].map(|bodies| cloud(&bodies, &[("solver", "tree"), ("softening", "0.01")]).dt());
    assert!((both / alone - 1.0).abs() < 0.1, "{alone} {both}");
}
