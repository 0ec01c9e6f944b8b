use super::*;
use crate::scenes::names;
use std::f64::consts::TAU;

#[test]
fn every_scene_gives_the_same_bits_on_1_2_and_7_threads() {
    for name in names() {
        let results = [1, 2, 7].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                // The lessons' spheres have a size of their own, at which so many would not fit.
                let [first, second] =
                    if ROOMS[1..].contains(&name) { ["3001", "5200"] } else { ["150001", "260000"] };
                let mut run = start(name, &sized(name, first), Purpose::CHANGES);
                let steps = if has_true_gravity(&run) { 2 } else { 10 };
                (0..steps).for_each(|_| run.step().unwrap());
                if has_count(name) {
                    set(&mut run, "count", second);
                }
                (0..steps).for_each(|_| run.step().unwrap());
                (bodies(&run), run.model().conserved().energy)
            })
        });
        assert!(results[0] == results[1] && results[0] == results[2], "{name}");
    }
}

fn check_reserves(steps_of_true_gravity: usize) {
    for name in names() {
        let [lean, full] = [Purpose::NUMBERS, Purpose::WINDOW].map(|purpose| {
            let mut run = start(name, &sized(name, "301"), purpose);
            let steps = if has_true_gravity(&run) { steps_of_true_gravity } else { 300 };
            (0..steps).for_each(|_| run.step().unwrap());
            bodies(&run)
        });
        assert!(lean == full, "{name}");
    }
}

#[test]
fn every_scene_gives_the_same_bits_whether_or_not_it_keeps_a_reserve() {
    check_reserves(30);
}

#[test]
#[ignore = "slow"]
fn the_bits_stay_the_same_for_long_with_a_reserve_under_true_gravity() {
    check_reserves(300);
}

#[test]
fn every_scene_runs_with_each_parameter_at_both_ends_of_its_range() {
    use crate::base::params::{Effect, Kind};
    for name in names() {
        for (spec, _) in start(name, &sized(name, "10"), Purpose::NUMBERS).asked().iter() {
            let ends = match spec.kind {
                _ if spec.effect == Effect::View || spec.key == "count" => continue,
                Kind::Whole(min, max) => [min.to_string(), max.to_string()],
                Kind::Number(min, max) => [min.to_string(), max.to_string()],
                _ => continue,
            };
            for (end, is_highest) in ends.into_iter().zip([false, true]) {
                let set = [&sized(name, "201")[..], &[(spec.key, &end)]].concat();
                // The lessons keep their radius, so the smallest room is too small for them.
                let is_too_small =
                    name != "spheres" && !is_highest && ["width", "depth", "height"].contains(&spec.key);
                let is_too_large = is_highest && spec.key == "particle_radius";
                if ROOMS.contains(&name) && (spec.key == "radius" || is_too_small || is_too_large) {
                    assert!(refusal(name, &set).contains("room"));
                    continue;
                }
                let mut run = start(name, &set, Purpose::NUMBERS);

                let stepped = (0..5).try_for_each(|_| run.step());
                // Only the longest dt and the highest sound speed may fail, and the largest G of `classic`, whose dt is
                // fixed. The error says so.
                let may_fail = is_highest
                    && (["dt", "sound_speed"].contains(&spec.key) || (name, spec.key) == ("classic", "G"));
                let is_explained =
                    |error: &crate::base::error::Error| may_fail && error.to_string().contains("smaller dt");
                assert!(
                    stepped.as_ref().err().is_none_or(is_explained),
                    "{name} {}={end}: {stepped:?}",
                    spec.key
                );
                run.recover().unwrap();
                let all = summary(&run);
                assert!(
                    all.center_of_mass.is_finite() && all.momentum.is_finite(),
                    "{name} {}={end}",
                    spec.key
                );
            }
        }
    }
}

#[test]
fn the_galaxy_keeps_its_arms_for_ten_minutes_at_an_odd_count() {
    let mut run = start("galaxy", &[("count", "20001")], Purpose::NUMBERS);
    assert!((9.5..10.5).contains(&(TAU / run.speed())));
    let at_first = arm_strength(&run);
    assert!(at_first >= 0.2, "{at_first}");
    run_until(&mut run, 10.0 * TAU);
    assert!(arm_strength(&run) >= 0.75 * at_first);
    run_until(&mut run, 380.0);
    assert!(arm_strength(&run) > 0.18, "{}", arm_strength(&run));
    assert_eq!(summary(&run).center_of_mass, DVec3::ZERO);
}

#[test]
fn the_galaxys_shape_follows_its_parameters() {
    let galaxy = |key, value| start("galaxy", &[("count", "40000"), (key, value)], Purpose::NUMBERS);
    assert!(arm_strength(&galaxy("arms", "0")) < 0.05);
    assert!(radii(&galaxy("bulge", "0.7")).at(0.5) < 0.6 * radii(&galaxy("bulge", "0")).at(0.5));
    let height = |run: Run| Ranked::new(run.model().bodies().map(|body| body.position.z.abs())).at(0.5);
    assert!(height(galaxy("thickness", "0.2")) > 3.0 * height(galaxy("thickness", "0.02")));
    let masses = Ranked::new(galaxy("mass_spread", "100").model().bodies().map(|body| body.mass));
    assert!((95.0..=100.0).contains(&(masses.at(1.0) / masses.at(0.0))));
    // The arms turn by twist × ln(r₂/r₁) between two rings, and exp(2iφ) by twice that.
    for twist in [2.0, 4.0] {
        let rings =
            arms(&start("galaxy", &[("count", "40000"), ("twist", &twist.to_string())], Purpose::NUMBERS));
        let turned: f64 = rings.windows(2).map(|pair| pair[1].angle_to(pair[0])).sum();
        assert!((turned / (2.0 * twist * f64::ln(1.45 / 0.55)) - 1.0).abs() < 0.25, "{turned}");
    }
}

#[test]
fn under_center_pull_the_plummer_sphere_has_its_half_mass_radius_and_keeps_it_at_any_g() {
    let half_mass_radius = 3.0 * TAU / 32.0 / (2f64.powf(2.0 / 3.0) - 1.0).sqrt();
    for g in ["1", "5"] {
        let mut run = start(
            "plummer",
            &[("count", "10000"), ("G", g), ("solver", "center"), ("softening", "0.04")],
            Purpose::NUMBERS,
        );
        let energy = run.model().conserved().energy;
        for time in [0.0, 1.0, 10.0] {
            run_until(&mut run, time);
            assert!((radii(&run).at(0.5) / half_mass_radius - 1.0).abs() < 0.01);
            assert!((run.model().conserved().energy / energy - 1.0).abs() < 1e-3);
        }
    }
}

#[test]
fn the_cold_cloud_falls_in_and_stays_in_place() {
    let mut run = start("collapse", &[("count", "5001")], Purpose::NUMBERS);
    let at_first = radii(&run).at(0.5);
    run_until(&mut run, 0.8);
    assert!(radii(&run).at(0.5) < 0.6 * at_first);
    run_until(&mut run, 100.0);
    assert_eq!((summary(&run).center_of_mass, unbound_share(&run)), (DVec3::ZERO, 0.0));
}

#[test]
fn classic_is_the_plain_law_in_si_units() {
    let mut run = start("classic", &[], Purpose::NUMBERS);
    assert_eq!(
        ["G", "dt", "softening", "count"].map(|key| in_force(&run, key)),
        [6.6743e-11, 1.0, 0.0, 300.0]
    );
    let mut plain = bodies(&run);
    assert!(plain[0].mass != plain[1].mass);
    for _ in 0..200 {
        run.step().unwrap();
        crate::physics::law::center_pull_step(&mut plain, 6.6743e-11, 0.0, 1.0);
    }
    assert!(
        bodies(&run).iter().zip(&plain).all(|(ours, theirs)| ours.position.distance(theirs.position) < 0.01)
    );
}
