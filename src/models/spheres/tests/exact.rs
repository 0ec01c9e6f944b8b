//! Elastic runs and single hits.

use super::*;
use crate::base::random::Random;
use crate::physics::hard_spheres::calendar_queue::CalendarQueue;
use std::f64::consts::PI;

#[test]
fn a_dropped_sphere_lands_and_rebounds_as_the_closed_form_says() {
    for restitution in [1.0, 0.8, 0.4] {
        for (base, below) in [(0.0, vec![]), (1.0, vec![fixed([0.0, 0.0, 0.5], 0.5)])] {
            let mut engine = engine(
                cube(G, restitution),
                &[&[ball([0.0, 0.0, base + 2.1], [0.0; 3], 0.1)], &below[..]].concat(),
            );
            let (fall, mut time) = (f64::sqrt(2.0 * 2.0 / G), 0.0);
            for bounce in 0..4 {
                time += fall * restitution.powi(bounce);
                expect_hit(&mut engine, time, 1e-12);
                time += fall * restitution.powi(bounce + 1);
                engine.run_to(time).unwrap();
                let height = engine.sphere(0).position.z - base - 0.1;
                assert!((height - 2.0 * restitution.powi(2 * bounce + 2)).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn hits_on_a_fixed_sphere_are_at_the_quartic_s_root_however_grazing() {
    let (mut random, post) = (Random::new(7, 0, 0), fixed([0.0, 0.0, 2.0], 0.5));
    for trial in 0..600 {
        // It would pass its nearest point at t = 0.1, so deep inside the other or so far outside.
        let depth = [0.1, 1e-3, 1e-6, 1e-9, 1e-11, -1e-11][trial % 6];
        let normal = random.direction();
        let (nearest, velocity) =
            (post.position + (0.6 - depth) * normal, 5.0 * normal.cross(random.direction()).normalize());
        let start = nearest - 0.1 * velocity - DVec3::Z * G * 0.005;
        let own = ball(start.into(), (velocity + DVec3::Z * G * 0.1).into(), 0.1);
        let mut engine = engine(cube(G, 1.0), &[own, post]);
        let root = oracle::meeting(&own, &post, G, 0.2);
        assert_eq!(root.is_some(), depth > 0.0);
        root.inspect(|&root| expect_hit(&mut engine, root, 1e-9));
        engine.run_to(0.2).unwrap();
        assert_eq!(engine.counts.collisions, u64::from(depth > 0.0));
    }
}

#[test]
fn unequal_masses_part_as_momentum_and_restitution_say() {
    for restitution in [1.0, 0.5, 0.0] {
        let heavy = Sphere { mass: 3.0, ..ball([0.5, 0.0, 2.0], [-1.0, 0.0, 0.0], 0.3) };
        let mut engine =
            engine(cube(0.0, restitution), &[ball([-0.5, 0.0, 2.0], [2.0, 0.0, 0.0], 0.1), heavy]);
        expect_hit(&mut engine, 0.2, 1e-12);
        engine.run_to(0.4).unwrap();
        let expected = [-0.25 - 2.25 * restitution, -0.25 + 0.75 * restitution];
        assert!((0..2).all(|id| (engine.sphere(id).velocity.x - expected[id]).abs() < 1e-11));
    }
}

#[test]
fn energy_holds_and_nothing_overlaps_over_a_million_collisions() {
    for set in [&[("radius", "0.15")][..], &[("radius", "0.3"), ("radius_spread", "4")]] {
        let mut engine = generated(set);
        let first = energy(&engine);
        while engine.counts.collisions < 1_000_000 {
            engine.run_to(engine.time() + 0.37).unwrap();
            assert!(deepest(&engine) < 1e-9);
        }
        assert!((energy(&engine) / first - 1.0).abs() < 1e-10);
    }
}

#[test]
fn at_a_million_seconds_spheres_still_touch_to_a_billionth() {
    let mut engine = generated(&[("count", "2"), ("radius", "0.4"), ("fixed", "1")]);
    let first = energy(&engine);
    engine.run_to(1e6).unwrap();
    assert!((energy(&engine) / first - 1.0).abs() < 1e-10);
    for _ in 0..20_000 {
        engine.run_to(engine.time() + 0.01).unwrap();
        assert!(deepest(&engine) < 1e-9);
    }
    // A drop is as exact as at the start, though the clock itself has no finer times than 1e-10 now.
    let start = engine.time();
    engine.load(cube(G, 1.0), vec![ball([0.0, 0.0, 2.0], [0.0; 3], 0.01)]);
    engine.run_to(start + 1.0).unwrap();
    let (fall, since) = (f64::sqrt(2.0 * 1.99 / G), engine.time() - start);
    assert!((engine.sphere(0).position.z - (2.0 - G * (2.0 * fall - since).powi(2) / 2.0)).abs() < 1e-13);
}

#[test]
fn the_collision_rate_is_enskog_s_with_the_walls_share() {
    let (count, packing) = (4000.0, 0.25);
    let radius = (packing * 64.0 / count * 3.0 / (4.0 * PI)).cbrt();
    let mut engine =
        generated(&[("count", "4000"), ("radius", &radius.to_string()), ("gravity", "0"), ("fixed", "0")]);
    engine.run_to(0.5).unwrap();
    let before = engine.counts.collisions;
    engine.run_to(3.5).unwrap();
    let contact = (1.0 - packing / 2.0) / (1.0 - packing).powi(3);
    let enskog =
        16.0 * count / 64.0 * radius * radius * contact * (PI * rms_speed(&engine).powi(2) / 3.0).sqrt();
    let ratio = 2.0 * (engine.counts.collisions - before) as f64 / (count * 3.0) / enskog;
    assert!((ratio - 1.07).abs() < 0.02, "{ratio}");
}

#[test]
fn a_thin_gas_thins_out_exponentially_with_height() {
    let mut engine = generated(&[("count", "1000"), ("radius", "0.03"), ("fixed", "0")]);
    let (mut layers, mut temperature) = ([0.0; 4], 0.0);
    for second in 20..220 {
        engine.run_to(second.into()).unwrap();
        engine.spheres().for_each(|sphere| layers[((sphere.position.z - 0.03) / 0.985) as usize] += 1.0);
        temperature += rms_speed(&engine).powi(2) / 3.0 / 200.0;
    }
    for pair in layers.windows(2) {
        assert!((f64::ln(pair[0] / pair[1]) / (0.985 * G / temperature) - 1.0).abs() < 0.05, "{layers:?}");
    }
}

#[test]
fn the_past_of_a_step_is_drawn_as_it_was() {
    let [mut stopped, mut passed] = [(); 2].map(|()| generated(&[("radius", "0.2"), ("restitution", "0.7")]));
    stopped.run_to(0.41).unwrap();
    passed.run_to(0.9).unwrap();
    let mut seen = vec![DVec3::ZERO; passed.len()];
    passed.look_back(0.49, |id, snapshot| seen[id] = snapshot.position.into());
    assert!(stopped.spheres().zip(seen).all(|(sphere, seen)| sphere.position.distance(seen) < 1e-5));
}

#[test]
fn the_calendar_gives_events_in_order_while_their_rate_swings() {
    let (mut calendar, mut times, mut random) =
        (CalendarQueue::default(), [f64::INFINITY; 50], Random::new(3, 0, 0));
    let mut now = 0.0;
    calendar.reset(times.len(), now, 1.0);
    for round in 0..60_000 {
        let pace = [1.0, 1e-7, 300.0, 0.0][round / 3000 % 4];
        for id in [random.below(50), random.below(50)] {
            times[id] = now + pace * random.log_between(1e-3, 10.0);
            calendar.set(id as u32, times[id]);
        }
        let id = (0..50).min_by(|&a, &b| times[a].total_cmp(&times[b])).unwrap();
        now = std::mem::replace(&mut times[id], f64::INFINITY);
        assert_eq!((calendar.next(now.next_down()), calendar.next(now)), (None, Some((now, id as u32))));
    }
}

#[test]
fn memory_is_flat_and_under_400_bytes_a_sphere() {
    // The calendar's ring is largest for a count just over a power of two.
    let peaks = [1.0, 4.0].map(|until| {
        let run = || {
            let mut engine = generated(&[("count", "8300")]);
            (1..=(until * 200.0) as u32).for_each(|step| engine.run_to(f64::from(step) / 200.0).unwrap());
        };
        allocation_counter::measure(run).bytes_max as f64 / 8300.0
    });
    assert!(peaks[1] < 400.0 && peaks[1] < 1.05 * peaks[0], "{peaks:?}");
}
