//! Piles, sleep, and spheres that start in contact.

use super::*;

/// Runs in short steps, and checks at each that no energy is gained and nothing sinks in.
fn run_checked(engine: &mut Engine, until: f64, step: f64) {
    while engine.time() < until {
        let before = energy(engine);
        engine.run_to(engine.time() + step).unwrap();
        assert!(energy(engine) <= before * (1.0 + 1e-11), "gained at {}", engine.time());
        assert!(deepest(engine) < 1e-9, "sank at {}", engine.time());
    }
}

fn settle(restitution: &str, seed: u32) -> Engine {
    let mut engine =
        generated(&[("radius", "0.2"), ("restitution", restitution), ("seed", &seed.to_string())]);
    run_checked(&mut engine, 30.0, 0.25);
    assert!(rms_speed(&engine) < 0.05 && asleep(&engine) > 350, "{restitution} {seed}: {}", asleep(&engine));
    assert!(
        engine
            .spheres()
            .all(|sphere| sphere.motion_state != MotionState::Asleep || is_borne(&engine, &sphere))
    );
    engine
}

/// Whether it touches the floor, or something lower than itself.
fn is_borne(engine: &Engine, own: &Sphere) -> bool {
    let touches = |other: Sphere| own.position.distance(other.position) < 1.01 * (own.radius + other.radius);
    own.position.z < 1.001 * own.radius
        || engine.spheres().any(|other| other.position.z < own.position.z && touches(other))
}

#[test]
fn a_pile_settles_at_any_restitution_and_then_costs_next_to_nothing() {
    for (seed, restitution) in (1..).zip(["0", "0.3", "0.6", "0.9"]) {
        let mut engine = settle(restitution, seed);
        let before = events(&engine);
        engine.run_to(40.0).unwrap();
        assert!(events(&engine) - before < 100_000);
    }
}

#[test]
#[ignore = "slow"]
fn piles_settle_from_many_starts() {
    for seed in 0..40 {
        settle(&(f64::from(seed % 10) / 10.0).to_string(), seed);
    }
}

#[test]
fn a_weightless_inelastic_gas_cools_without_collapse() {
    for restitution in ["0", "0.4"] {
        let mut engine = generated(&[("radius", "0.2"), ("restitution", restitution), ("gravity", "0")]);
        run_checked(&mut engine, 60.0, 0.5);
        assert!(rms_speed(&engine) < 0.05 && events(&engine) < 2_000_000, "{}", events(&engine));
    }
}

#[test]
fn what_starts_at_rest_on_the_floor_or_on_top_of_something_stays() {
    let tower = [0.2, 0.6, 1.0].map(|z| ball([1.5, 1.5, z], [0.0; 3], 0.2));
    let spheres = [&tower[..], &[ball([0.0, 0.0, 1.1], [0.0; 3], 0.1), fixed([0.0, 0.0, 0.5], 0.5)]].concat();
    for restitution in [0.0, 0.5, 1.0] {
        let mut engine = engine(cube(G, restitution), &spheres);
        engine.run_to(1e6).unwrap();
        assert!(
            engine
                .spheres()
                .zip(&spheres)
                .all(|(now, then)| (now.position, now.velocity) == (then.position, then.velocity))
        );
    }
}

#[test]
fn a_sphere_slides_along_the_floor_with_no_events() {
    let mut engine = engine(cube(G, 1.0), &[ball([0.0, 0.0, 0.2], [1.0, 0.0, 0.0], 0.2)]);
    expect_hit(&mut engine, 1.8, 1e-12);
    assert_eq!((engine.sphere(0).position.z, engine.sphere(0).velocity), (0.2, DVec3::NEG_X));
}

#[test]
fn a_sphere_slides_off_a_fixed_one_where_the_textbook_says_and_gains_no_energy() {
    for (restitution, angle) in [(1.0, 0.3), (0.5, 0.3), (0.0, 0.1), (1.0, 1e-4)] {
        let (sin, cos) = f64::sin_cos(angle);
        let spheres = [ball([0.6 * sin, 0.0, 2.0 + 0.6 * cos], [0.0; 3], 0.1), fixed([0.0, 0.0, 2.0], 0.5)];
        let mut engine = engine(cube(G, restitution), &spheres);
        let first = energy(&engine);
        while engine.sphere(0).position.z > 1.5 {
            let until = engine.time() + 0.002;
            run_checked(&mut engine, until, 0.002);
            assert!(engine.time() < 5.0 && energy(&engine) < first * (1.0 + 1e-12));
        }
        // It leaves at two thirds of its first height above the center.
        let leaving = 2.0 / 3.0 * cos;
        assert!((engine.sphere(0).velocity.x / (leaving * (G * 0.6 * leaving).sqrt()) - 1.0).abs() < 0.01);
        assert!(restitution < 1.0 || (energy(&engine) / first - 1.0).abs() < 1e-12);
    }
}

#[test]
fn three_may_meet_at_once() {
    for (gravity, restitution) in [(0.0, 1.0), (G, 1.0), (0.0, 0.5), (0.0, 0.0), (G, 0.0)] {
        let in_line = [-1.0, 0.0, 1.0].map(|x| ball([x, 0.0, 3.0], [-2.0 * x, 0.0, 0.0], 0.25));
        let around = [0.0, 1.0, 2.0].map(|third| {
            let way = glam::DVec2::from_angle(third * std::f64::consts::TAU / 3.0);
            ball(way.extend(3.0).into(), (-2.0 * way).extend(0.0).into(), 0.25)
        });
        for spheres in [in_line, around] {
            let mut engine = engine(cube(gravity, restitution), &spheres);
            let first = energy(&engine);
            run_checked(&mut engine, 0.6, 0.125);
            assert!(
                engine.spheres().map(|sphere| sphere.velocity.with_z(0.0)).sum::<DVec3>().length() < 1e-12
            );
            assert!(
                engine.counts.collisions >= 2
                    && (restitution < 1.0 || (energy(&engine) / first - 1.0).abs() < 1e-12)
            );
            run_checked(&mut engine, 10.0, 0.125);
        }
    }
}

#[test]
fn sleepers_wake_when_hit_and_when_left_unsupported() {
    for restitution in [0.2, 1.0] {
        // The lowest of a tower is knocked out from the side, hard or by a heavy one that creeps.
        for (speed, mass) in [(3.0, 1.0), (0.05, 100.0)] {
            let mut spheres = [0.2, 0.6, 1.0].map(|z| ball([0.0, 0.0, z], [0.0; 3], 0.2)).to_vec();
            spheres.push(Sphere { mass, ..ball([-0.45, 0.0, 0.2], [speed, 0.0, 0.0], 0.2) });
            let mut engine = engine(cube(G, restitution), &spheres);
            assert_eq!(asleep(&engine), 3);
            let mut lowest = f64::MAX;
            while engine.time() < 20.0 {
                let until = engine.time() + 0.05;
                run_checked(&mut engine, until, 0.05);
                lowest = lowest.min(engine.sphere(2).position.z);
            }
            assert!(lowest < 0.65, "{restitution} {speed}: {lowest}");
            assert!(
                engine
                    .spheres()
                    .all(|sphere| sphere.motion_state != MotionState::Asleep || is_borne(&engine, &sphere))
            );
        }
    }
}

#[test]
fn a_row_that_is_wedged_between_two_walls_is_reported() {
    let row: Vec<Sphere> =
        (0..4).map(|place| ball([f64::from(place) - 1.5, 0.0, 2.0], [1.0, 0.0, 0.0], 0.5)).collect();
    assert!(engine(cube(0.0, 1.0), &row).run_to(1.0).is_err());
}

#[test]
fn a_tower_that_is_struck_from_above_passes_the_blow_back_and_sleeps_again() {
    let spheres = [0.1, 0.3, 0.5, 1.2].map(|z| ball([0.0, 0.0, z], [0.0; 3], 0.1));
    let mut engine = engine(cube(G, 1.0), &spheres);
    let first = energy(&engine);
    engine.run_to(20.0 * f64::sqrt(2.0 * 0.5 / G)).unwrap();
    assert!(
        (engine.sphere(3).position.z - 1.2).abs() < 1e-9 && (energy(&engine) / first - 1.0).abs() < 1e-10
    );
    assert!(asleep(&engine) == 3 && events(&engine) < 1000, "{}", events(&engine));
}

#[test]
fn a_settled_floor_that_is_made_elastic_and_stirred_stays_cheap_and_keeps_its_energy() {
    let mut settled = generated(&[("restitution", "0.5"), ("count", "200")]);
    settled.run_to(10.0).unwrap();
    let spheres: Vec<Sphere> =
        settled.spheres().chain([ball([0.3, -1.0, 3.0], [1.0, 0.0, -5.0], 0.1)]).collect();
    let mut stirred = engine(cube(G, 1.0), &spheres);
    let first = energy(&stirred);
    stirred.run_to(10.0).unwrap();
    assert!(
        events(&stirred) < 1_000_000 && (energy(&stirred) / first - 1.0).abs() < 1e-10,
        "{}",
        events(&stirred)
    );
}

#[test]
fn a_slow_head_on_hit_along_the_floor_has_its_restitution() {
    for turn in 0..12 {
        let way = glam::DVec2::from_angle(f64::from(turn) / 2.0);
        let spheres = [
            ball((0.5 * way).extend(0.1).into(), (-0.05 * way).extend(0.0).into(), 0.1),
            fixed([0.0, 0.0, 0.1], 0.1),
        ];
        let mut engine = engine(cube(G, 0.5), &spheres);
        engine.run_to(6.01).unwrap();
        assert!(engine.sphere(0).velocity.distance((0.025 * way).extend(0.0)) < 1e-12);
    }
}

#[test]
fn none_falls_asleep_in_the_air_beside_a_very_fast_one() {
    let spheres =
        [ball([1.8999, 0.0, 2.0], [0.05, 0.0, 0.0], 0.1), ball([0.0, 1.0, 0.1], [3000.0, 0.0, 0.0], 0.1)];
    let mut engine = engine(cube(G, 0.9999), &spheres);
    engine.run_to(5.0).unwrap();
    assert_eq!(asleep(&engine), 0);
}

#[test]
fn what_falls_with_a_sphere_that_dozes_off_lands_on_it() {
    let spheres = [0.1, 0.5, 0.75].map(|z| ball([0.0, 0.0, z], [0.0; 3], 0.1));
    let beside = ball([0.15, 0.0, 0.44], [0.0; 3], 0.1);
    let barely = [spheres[0], ball([0.0, 0.0, 0.3000001], [0.0; 3], 0.1), beside];
    for spheres in [spheres, barely] {
        run_checked(&mut engine(cube(G, 0.0), &spheres), 2.0, 0.01);
    }
}

#[test]
fn spheres_that_wedge_each_other_in_a_shaft_come_to_rest_cheaply() {
    for seed in 0..12 {
        let shaft =
            [("width", "1"), ("depth", "0.7"), ("radius", "0.2"), ("count", "20"), ("restitution", "0")];
        let mut engine = generated(&[&shaft[..], &[("seed", &seed.to_string())]].concat());
        run_checked(&mut engine, 10.0, 0.1);
        assert!(rms_speed(&engine) < 0.05 && events(&engine) < 1_000_000, "{seed}: {}", events(&engine));
    }
}

#[test]
fn no_mix_of_settings_makes_spheres_overlap_or_gain_energy() {
    let mut random = crate::base::random::Random::new(11, 0, 0);
    for seed in 0..60 {
        let choices = [
            ("count", ["2", "20", "60"]),
            ("restitution", ["0", "0.6", "1"]),
            ("gravity", ["0", "9.81", "100"]),
            ("radius", ["auto", "0.05", "0.12"]),
            ("radius_spread", ["1", "1", "2"]),
            ("fixed", ["0", "3", "12"]),
            ("width", ["1", "2", "6"]),
            ("depth", ["0.7", "1", "4"]),
            ("start_speed", ["0", "4", "30"]),
        ];
        let set = choices.map(|(key, values)| (key, values[random.below(3)]));
        println!("{seed}: {set:?}");
        run_checked(&mut generated(&[&set[..], &[("seed", &seed.to_string())]].concat()), 4.0, 0.05);
    }
}

#[test]
fn a_deep_pile_is_not_stirred_again_and_again_by_its_last_slips() {
    let set = [
        ("count", "1000"),
        ("radius", "0.1"),
        ("restitution", "0.3"),
        ("width", "2.6"),
        ("depth", "2.4"),
        ("fixed", "0"),
    ];
    let mut engine = generated(&set);
    engine.run_to(2.0).unwrap();
    let before = events(&engine);
    run_checked(&mut engine, 10.0, 0.5);
    // An event takes about a microsecond.
    assert!(asleep(&engine) == 1000 && events(&engine) - before < 200_000, "{}", events(&engine) - before);
    assert!(engine.spheres().all(|sphere| is_borne(&engine, &sphere)));
}
