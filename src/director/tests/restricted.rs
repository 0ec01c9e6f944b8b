//! Several centers: the restricted solver, and the throws that switch to it.

use super::*;
use crate::gpu::compute::testing::{Loan, on_each_backend};
use crate::physics::law;

const HOLE: &str = "hole 3 0 0.5 -0.6 0.5 0";

fn apart(these: &[Body], those: &[Body]) -> Ranked {
    Ranked::new(these.iter().zip(those).map(|(a, b)| a.position.distance(b.position)))
}

#[test]
fn a_lone_galaxy_moves_as_under_center_pull() {
    let [center, restricted] = ["center", "restricted"].map(|solver| {
        let mut run = start("galaxy", &[("count", "200"), ("solver", solver)], Purpose::NUMBERS);
        run_until(&mut run, 1.0);
        bodies(&run)
    });
    assert!(apart(&center, &restricted).at(1.0) < 1e-3, "{}", apart(&center, &restricted).at(1.0));
}

#[test]
fn a_throw_switches_to_it_and_the_stars_follow_the_law_in_f64() {
    let mut run = start("galaxy", &[("count", "500"), ("dt", "0.001")], Purpose::NUMBERS);
    act(&mut run, HOLE).unwrap();
    assert_eq!(text_in_force(&run, "solver"), "restricted");
    let (mut stars, softening) = (bodies(&run), in_force(&run, "softening"));
    let mut centers = [stars.remove(0), Body { position: DVec3::ZERO, velocity: DVec3::ZERO, mass: 1.0 }];
    for _ in 0..500 {
        let before = centers;
        let moved = |body: &mut Body, acceleration: DVec3| {
            body.velocity += acceleration * 0.001;
            body.position += body.velocity * 0.001;
        };
        for star in &mut stars {
            let pull = law::true_pull(&[*star, before[0], before[1]], 0, 1.0, softening).0;
            moved(star, pull * (1.0 - star.mass / 1.15));
        }
        (0..2).for_each(|index| moved(&mut centers[index], law::true_pull(&before, index, 1.0, softening).0));
        run.step().unwrap();
    }
    let found = bodies(&run);
    assert!(found[0].position.distance(centers[0].position) < 1e-5);
    assert!(apart(&found[1..], &stars).at(0.99) < 1e-4, "{}", apart(&found[1..], &stars).at(0.99));
}

/// The share of the stars within 0.3 of their median.
fn core_share(run: &Run) -> f64 {
    let all = bodies(run);
    let middle = crate::base::bodies::median(&all, |body| body.position);
    all.iter().filter(|body| body.position.distance(middle) < 0.3).count() as f64 / all.len() as f64
}

#[test]
fn the_core_outlasts_a_passing_hole_and_a_file_of_format_1_keeps_center_pull() {
    let folder = tempfile::tempdir().unwrap();
    let after = |format: &str| {
        let path = folder.path().join("throw.toml");
        let text = format!(
            "{format}\nsource = 'galaxy'\n[set]\ncount = 4000\n[[change]]\nat = 0.1\naction = '{HOLE}'\n"
        );
        std::fs::write(&path, text).unwrap();
        let mut run = start(path.to_str().unwrap(), &[], Purpose::NUMBERS);
        let first = core_share(&run);
        run_until(&mut run, 8.0);
        (text_in_force(&run, "solver"), core_share(&run) / first)
    };
    let [old, new, unstated] = ["format = 1", "format = 2", ""].map(after);
    assert!(old.0 == "center" && old.1 < 0.5, "{old:?}");
    assert!(new.0 == "restricted" && (0.9..1.1).contains(&new.1) && new == unstated, "{new:?}");
}

#[test]
fn colliding_galaxies_pass_at_their_pericenter_and_part_again() {
    let mut run = start(
        "collision",
        &[("count", "20000"), ("solver", "restricted"), ("integrator", "leapfrog")],
        Purpose::NUMBERS,
    );
    let separation = |run: &Run| {
        let cloud =
            (run.model() as &dyn std::any::Any).downcast_ref::<crate::models::nbody::Cloud>().unwrap();
        let system = cloud.system.borrow();
        system.centers.all[0].position.distance(system.centers.all[1].position) * system.scale.length
    };
    run.watch(true);
    let mut least = f64::MAX;
    while run.time() < 75.0 {
        run.step().unwrap();
        least = least.min(separation(&run));
    }
    assert!((least - 3.0).abs() < 0.3 && separation(&run) > 12.0, "{least} {}", separation(&run));
    assert!(run.reading().unwrap().energy_drift.abs() < 1e-4);
}

#[test]
fn it_rewinds_exactly_and_a_gpu_moves_the_bodies_as_the_cpu_does() {
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|name| {
            let mut run = start("galaxy", &[("count", "1000"), ("device", name)], Purpose::NUMBERS);
            run.checkpoints.budget = Budget { bytes: 1 << 30, count: 9 };
            for (action, time) in [(HOLE, 0.02), ("galaxy -2 0 0 0 0.5 0", 0.04), ("hole 0 1 0 0 0 1", 0.06)]
            {
                run.keep_checkpoint();
                act(&mut run, action).unwrap();
                run_until(&mut run, time);
            }
            let end = bodies(&run);
            [0.03, 0.06].into_iter().for_each(|time| run::replay::go_to(&mut run, time, |_| true).unwrap());
            assert!(bodies(&run) == end && text_in_force(&run, "device") == name);
            end
        });
        assert!(apart(&on_cpu, &on_gpu).at(1.0) < 1e-4, "{}", apart(&on_cpu, &on_gpu).at(1.0));
    });
}
