//! Clouds whose bodies take steps of their own.

use super::*;
use crate::gpu::compute::testing::{Loan, on_each_backend};

fn check_a_minute_on_screen(counts: &[&str]) {
    let scenes = [
        ("disk", ("seed", "1")),
        ("collision", ("preset", "antennae")),
        ("collision", ("preset", "cartwheel")),
        ("andromeda", ("seed", "1")),
        ("plummer", ("seed", "1")),
        ("galaxy", ("seed", "1")),
        ("collapse", ("spin", "0.7")),
        ("collapse", ("spin", "0")),
    ];
    for (count, (scene, choice)) in counts.iter().flat_map(|count| scenes.map(|scene| (count, scene))) {
        let mut run = start(scene, &[("count", count), ("solver", "tree"), choice], Purpose::NUMBERS);
        let minute = 60.0 * run.speed();
        let drift = worst_drift(&mut run, minute);
        println!("{scene} {choice:?}, {count} bodies: {drift:.1e}");
        assert!(drift < 0.01, "{scene} at {count}: {drift}");
    }
}

#[test]
fn a_hundred_bodies_keep_their_energy_for_a_minute_on_screen() {
    check_a_minute_on_screen(&["100"]);
}

#[test]
#[ignore = "slow"]
fn more_bodies_keep_their_energy_for_a_minute_on_screen() {
    check_a_minute_on_screen(&["1000", "10000"]);
}

#[test]
fn a_cloud_that_falls_within_its_softening_keeps_its_energy_through_the_bounce() {
    for spin in ["0", "0.2"] {
        let mut run =
            start("collapse", &[("count", "5000"), ("solver", "tree"), ("spin", spin)], Purpose::NUMBERS);
        let drift = worst_drift(&mut run, 1.4);
        assert!(drift < 0.01, "spin {spin}: {drift}");
    }
}

#[test]
fn a_black_hole_neither_shortens_the_whole_step_nor_heats_the_cluster() {
    let mut run = start("plummer", &[("count", "3000")], Purpose::NUMBERS);
    let dt = run.dt();
    act(&mut run, "hole 0.3 0 0 0 0.2 0").unwrap();
    assert!(run.dt() > 0.8 * dt, "{} from {dt}", run.dt());
    let drift = worst_drift(&mut run, 2.0);
    assert!(drift < 0.005, "{drift}");
}

#[test]
fn a_dense_nucleus_does_not_set_the_step_of_all() {
    let cluster = bodies(&start("plummer", &[("count", "2200")], Purpose::NUMBERS));
    // A tenth of the mass is shrunk a hundredfold, and kept in balance with itself.
    let shrunk = |body: &Body| Body {
        position: body.position / 100.0,
        velocity: body.velocity * 10f64.sqrt(),
        ..*body
    };
    let with_nucleus =
        Vec::from_iter(cluster[..2000].iter().copied().chain(cluster[2000..].iter().map(shrunk)));
    let [mut plain, mut dense] = [&cluster, &with_nucleus]
        .map(|bodies| start(&table_of(bodies).1, &[("G", "1"), ("softening", "0.003")], Purpose::NUMBERS));
    assert!(dense.dt() > 0.5 * plain.dt(), "{} against {}", dense.dt(), plain.dt());
    assert!(worst_drift(&mut dense, 0.05).max(worst_drift(&mut plain, 0.05)) < 0.002);
}

#[test]
fn a_given_dt_is_one_plain_leapfrog_step_for_every_body() {
    let mut run =
        start("plummer", &[("count", "100"), ("solver", "direct"), ("dt", "0.2")], Purpose::NUMBERS);
    let (before, softening) = (bodies(&run), in_force(&run, "softening"));
    run.step().unwrap();
    for (index, (old, new)) in before.iter().zip(bodies(&run)).enumerate() {
        let acceleration = crate::physics::law::true_pull(&before, index, 1.0, softening).0;
        assert!(new.position.distance(old.position + 0.2 * old.velocity + 0.02 * acceleration) < 1e-5);
    }
}

/// A cluster some steps after a black hole has appeared in its core.
fn around_a_hole(set: &[(&str, &str)], steps: usize) -> Vec<Body> {
    let mut run = start("plummer", set, Purpose::NUMBERS);
    act(&mut run, "hole 0 0 0 0 0 0").unwrap();
    (0..steps).for_each(|_| run.step().unwrap());
    bodies(&run)
}

fn differences(these: &[Body], those: &[Body]) -> Ranked {
    Ranked::new(these.iter().zip(those).map(|(a, b)| a.velocity.distance(b.velocity)))
}

#[test]
fn the_bodies_move_as_under_a_much_shorter_step_for_all_and_alike_on_any_threads() {
    let set = [("count", "12000"), ("solver", "tree")];
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| around_a_hole(&set, 2))
    };
    let mut fine = start("plummer", &set, Purpose::NUMBERS);
    act(&mut fine, "hole 0 0 0 0 0 0").unwrap();
    let end = 2.0 * fine.dt();
    super::set(&mut fine, "dt", &(end / 128.0).to_string());
    run_until(&mut fine, end);
    let blocks = on(1);
    let apart = differences(&blocks, &bodies(&fine));
    assert!(apart.at(0.5) < 2e-4 && apart.at(1.0) < 0.2, "{} {}", apart.at(0.5), apart.at(1.0));
    assert!(blocks == on(3));
}

#[test]
fn a_gpu_takes_the_same_block_steps() {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        for solver in ["direct", "tree"] {
            let [on_cpu, on_gpu] = ["cpu", "gpu"]
                .map(|name| around_a_hole(&[("count", "2000"), ("solver", solver), ("device", name)], 1));
            let apart = differences(&on_cpu, &on_gpu);
            assert!(
                apart.at(0.5) < 1e-4 && apart.at(1.0) < 0.01,
                "{solver}: {} {}",
                apart.at(0.5),
                apart.at(1.0)
            );
        }
    });
}

#[test]
fn thousands_of_substeps_do_not_round_a_slow_body_off_its_course() {
    let body = |x: f64, speed: f64, mass: f64| Body {
        position: DVec3::new(x, 0.7, 0.0),
        velocity: DVec3::new(0.0, speed, 0.0),
        mass,
    };
    // The second body circles the first at the deepest level, and the others are far and slow.
    let near = [body(0.0, 0.0, 1.0), body(0.002, 500f64.sqrt(), 0.0)];
    let all = Vec::from_iter(
        near.into_iter().chain((0..20).map(|number| body(3.0 + 0.1 * f64::from(number), 0.5, 0.0))),
    );
    let (_folder, path) = table_of(&all);
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        for name in ["cpu", "gpu"] {
            let mut run = start(&path, &[("G", "1"), ("model", "cloud"), ("device", name)], Purpose::NUMBERS);
            run.step().unwrap();
            for (start, end) in all.iter().zip(bodies(&run)).skip(2) {
                let (time, pull) = (run.time(), start.position.x.powi(-2));
                let expected = start.position + start.velocity * time - DVec3::X * pull * time * time / 2.0;
                assert!(end.position.distance(expected) < 2e-6, "{name}: {} for {expected}", end.position);
            }
        }
    });
}
