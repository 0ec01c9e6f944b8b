//! Generated galaxies with gas, and the stars that form in them.

use super::gas::column;
use super::*;
use crate::base::bodies::Kinds;
use crate::gpu::compute::FaultInjection;
use crate::gpu::compute::testing::{self, Loan, on_each_backend};
use crate::physics::sph::GasTotals;

fn gas(run: &Run) -> GasTotals {
    run.model().gas().unwrap()
}

/// A small disk in which stars form and turn back within a few steps.
fn quick_disk(set: &[(&str, &str)], purpose: Purpose) -> Run {
    start("disk", &[&[("count", "3000"), ("star_efficiency", "1")], set].concat(), purpose)
}

#[test]
fn stars_form_at_the_stated_rate_and_keep_their_ids_and_birth_times() {
    let mut run = start("disk", &[("count", "20000"), ("star_efficiency", "0.5")], Purpose::NUMBERS);
    let (first, before, ids) = (gas(&run), summary(&run), run.model().details().ids);
    assert!(
        (first.mass * (1.0 + 0.12 + in_force(&run, "halo_mass")) / in_force(&run, "gas_fraction") - 1.0)
            .abs()
            < 0.01
    );
    run.watch(true);
    let mut expected = 0.0;
    while run.time() < 4.0 {
        run.step().unwrap();
        expected += gas(&run).star_formation_rate * run.dt();
    }
    let (last, details, births) = (gas(&run), run.model().details(), column(&run, "birth_time"));
    let formed =
        bodies(&run).into_iter().zip(&details.kinds.codes).filter(|&(_, &code)| code == Kinds::STARS);
    let (count, mass) = formed.fold((0.0, 0.0), |(count, mass), (body, _)| (count + 1.0, mass + body.mass));
    assert!(count > 400.0 && (mass / expected - 1.0).abs() < 0.15, "{count}: {mass} against {expected}");
    assert!(
        (mass / last.formed_mass - 1.0).abs() < 1e-9 && ((last.mass + mass) / first.mass - 1.0).abs() < 1e-9
    );
    let is_right = |(birth, &code): (&f64, &u8)| (0.0..run.time()).contains(birth) == (code == Kinds::STARS);
    assert!(births.iter().zip(&details.kinds.codes).all(is_right) && details.ids == ids);
    let reading = run.reading().unwrap();
    assert!(
        summary(&run).total_mass == before.total_mass
            && reading.momentum_drift < 1e-3
            && reading.energy_drift.abs() < 1e-3
    );
}

#[test]
fn stars_go_on_forming_from_snapshot_to_snapshot() {
    let (folder, set) =
        (tempfile::tempdir().unwrap(), [("star_formation", "true"), ("star_efficiency", "0.3")]);
    let mut run = start("disk", &[&set[..], &[("count", "5000")]].concat(), Purpose::NUMBERS);
    for leg in 0..4 {
        let (rate, end) = (gas(&run).star_formation_rate, run.time() + 3.0);
        run_until(&mut run, end);
        assert!(gas(&run).formed_mass > 0.6 * 3.0 * rate, "{leg}");
        let path = folder.path().join(format!("{leg}.hdf5"));
        crate::io::Output::of(&path).unwrap().write(&path, &run.output_table()).unwrap();
        let sound_speed = in_force(&run, "sound_speed");
        run = start(path.to_str().unwrap(), &set, Purpose::NUMBERS);
        assert!(text_in_force(&run, "eos") == "isothermal" && in_force(&run, "sound_speed") == sound_speed);
    }
}

#[test]
fn some_stars_turn_back_into_gas() {
    let mut run = quick_disk(&[], Purpose::NUMBERS);
    run_until(&mut run, 20.0);
    let formed = gas(&run).formed_mass;
    set(&mut run, "star_efficiency", "0");
    run_until(&mut run, 120.0);
    assert!((0.6..0.95).contains(&(gas(&run).formed_mass / formed)), "{}", gas(&run).formed_mass / formed);
}

#[test]
fn the_drift_allows_for_what_the_gas_has_radiated() {
    let mut run = start("collision", &[("count", "6000"), ("preset", "cartwheel")], Purpose::NUMBERS);
    let first = energy(&run);
    let drift = worst_drift(&mut run, 70.0);
    let lost = (first - energy(&run)) / first.abs();
    assert!(lost > 0.01 && drift < 0.2 * lost, "{lost}, {drift}");
}

#[test]
fn gas_that_is_added_by_the_count_settles_into_a_disk_as_thin_as_a_fresh_one() {
    let [mut raised, mut fresh] = ["1000", "40000"]
        .map(|count| start("disk", &[("count", count), ("eos", "adiabatic")], Purpose::CHANGES));
    run_until(&mut raised, 1.0);
    set(&mut raised, "count", "40000");
    assert!((gas(&raised).thermal_energy / gas(&fresh).thermal_energy - 1.0).abs() < 0.15);
    let [raised, fresh] = [&mut raised, &mut fresh].map(|run| {
        set(run, "eos", "isothermal");
        run_until(run, 15.0);
        let all = bodies(run).into_iter().zip(run.model().details().kinds.codes);
        let gas = Vec::from_iter(all.filter(|&(_, code)| code == Kinds::GAS).map(|(body, _)| body));
        let middle = crate::base::bodies::median(&gas, |body| body.position);
        Ranked::new(gas.iter().map(|body| (body.position.z - middle.z).abs())).at(0.5)
    });
    assert!((0.7..1.5).contains(&(raised / fresh)), "{raised} against {fresh}");
}

#[test]
fn a_gentle_change_of_g_scales_the_sound_speed_and_changes_nothing_else() {
    let [mut plain, mut changed] = [0, 1].map(|_| quick_disk(&[], Purpose::NUMBERS));
    set(&mut changed, "G", "2");
    assert_eq!(in_force(&changed, "sound_speed"), 2.0 * in_force(&plain, "sound_speed"));
    [&mut plain, &mut changed].into_iter().for_each(|run| (0..20).for_each(|_| run.step().unwrap()));
    assert!(gas(&plain).formed_mass > 0.0 && gas(&changed).formed_mass == gas(&plain).formed_mass);
    assert!((gas(&changed).star_formation_rate / gas(&plain).star_formation_rate - 4.0).abs() < 1e-6);
}

#[test]
fn under_the_other_solvers_gas_is_only_a_look() {
    for solver in ["center", "restricted"] {
        let [mut with, mut without] = ["true", "false"]
            .map(|hydro| quick_disk(&[("solver", solver), ("hydro", hydro)], Purpose::VIDEO));
        [&mut with, &mut without].into_iter().for_each(|run| run_until(run, 5.0));
        assert!(
            bodies(&with) == bodies(&without) && gas(&with).formed_mass + gas(&with).thermal_energy == 0.0
        );
        assert!(
            with.side(Side::A).ui_hints().idle.contains(&"hydro")
                && frame_of(&Director::of(with)).stars.dust.len() > 200
        );
    }
}

fn check_history(device: &str) {
    let changes = [
        ("count", "1500"),
        ("G", "1.5"),
        ("eos", "adiabatic"),
        ("count", "4000"),
        ("hydro", "false"),
        ("hydro", "true"),
    ];
    let [mut plain, mut rewound] = [0, 1].map(|_| quick_disk(&[("device", device)], Purpose::VIDEO));
    rewound.checkpoints.budget = Budget { bytes: 1 << 30, count: 9 };
    for (number, (key, typed)) in changes.into_iter().enumerate() {
        for run in [&mut plain, &mut rewound] {
            run.step().unwrap();
            set(run, key, typed);
            (number == 1).then(|| act(run, "hole 3 0 0.5 0 0.2 0").unwrap());
            run.step().unwrap();
        }
        rewound.keep_checkpoint();
    }
    let (folder, end) = (tempfile::tempdir().unwrap(), plain.time());
    let path = folder.path().join("run.masscloud");
    for time in [end / 3.0, end] {
        run::replay::go_to(&mut rewound, time, |_| true).unwrap();
    }
    rewound.save(&path, None, &Default::default()).unwrap();
    let mut runs = [plain, rewound, start(path.to_str().unwrap(), &[], Purpose::VIDEO)];
    runs.iter_mut().for_each(|run| (0..2).for_each(|_| run.step().unwrap()));
    assert!(gas(&runs[0]).formed_mass > 0.0 && text_in_force(&runs[0], "device") == device);
    assert!(
        runs.iter().all(|run| bodies(run) == bodies(&runs[0]) && gas(run).radiated == gas(&runs[0]).radiated)
    );
    let [plain, rewound, _] = runs.map(|run| moment(&Director::of(run)));
    assert!(plain == rewound);
}

#[test]
fn a_run_with_gas_rewinds_and_resumes_exactly() {
    check_history("cpu");
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        check_history("gpu");
    });
}

#[test]
fn after_the_loss_of_the_gpu_the_cpu_takes_the_steps_of_the_gas_again() {
    let steps = |run: &mut Run| (0..6).for_each(|_| run.step().unwrap());
    let mut on_cpu = quick_disk(&[("device", "cpu")], Purpose::NUMBERS);
    steps(&mut on_cpu);
    for adapter in testing::adapters() {
        let device = testing::device(adapter, |_| {}).unwrap();
        let _loan = Loan::new(Ok(device.clone()), false);
        let mut run = quick_disk(&[("device", "gpu")], Purpose::NUMBERS);
        run.step().unwrap();
        device.inject_fault(FaultInjection::Loss(5));
        (0..5).for_each(|_| run.step().unwrap());
        let apart =
            bodies(&run).into_iter().zip(bodies(&on_cpu)).map(|(a, b)| a.velocity.distance(b.velocity));
        assert!(text_in_force(&run, "device") == "cpu" && Ranked::new(apart).at(0.99) < 1e-3);
        assert!((gas(&run).formed_mass / gas(&on_cpu).formed_mass - 1.0).abs() < 0.03);
    }
}

#[test]
fn every_slider_of_the_gas_runs_at_both_ends() {
    let opening = start("disk", &[("count", "100")], Purpose::NUMBERS).in_force();
    let of_gas = |key: &str| opening.spec(key).unwrap().group == crate::base::params::Group::Gas;
    let has_effect = |key: &str| of_gas(key) || ["G", "dt", "softening"].contains(&key);
    for (spec, value) in opening.iter().filter(|(spec, _)| has_effect(spec.key)) {
        use crate::base::params::Slider::*;
        let ends = match spec.slider {
            Linear(low, high) | Log(low, high) => [low, high],
            Around(factor) => [factor.recip(), factor].map(|own| own * value.as_number().unwrap()),
            None => continue,
        };
        for (end, eos) in ends.into_iter().flat_map(|end| [(end, "isothermal"), (end, "adiabatic")]) {
            let mut run =
                start("disk", &[("count", "4000"), ("g_change", "sudden"), ("eos", eos)], Purpose::NUMBERS);
            set(&mut run, spec.key, &end.to_string());
            (0..30).for_each(|_| run.step().unwrap());
            assert!(energy(&run).is_finite(), "{} = {end}", spec.key);
        }
    }
}

/// The mean rate of star formation over five turns at the half-mass radius, and the drift of the angular momentum.
fn five_turns(count: &str) -> (f64, f64) {
    let mut run = start("disk", &[("count", count), ("device", "cpu")], Purpose::NUMBERS);
    let (first, mut formed) = (run.model().conserved().angular_momentum, 0.0);
    while run.time() < 180.0 {
        run.step().unwrap();
        formed += gas(&run).star_formation_rate * run.dt();
    }
    (formed / run.time(), run.model().conserved().angular_momentum.distance(first) / first.length())
}

#[test]
#[ignore = "slow"]
fn a_disk_keeps_its_angular_momentum_and_forms_stars_alike_at_any_count() {
    let [(few, first_drift), (many, second_drift)] = ["50000", "400000"].map(five_turns);
    println!("rates {few:.2e} and {many:.2e}, drifts {first_drift:.1e} and {second_drift:.1e}");
    assert!((0.5..2.0).contains(&(many / few)) && first_drift.max(second_drift) < 0.01);
}

#[test]
#[ignore = "slow"]
fn a_third_of_the_gas_is_left_after_two_minutes_on_screen() {
    for scene in ["disk", "collision", "andromeda"] {
        let mut run = start(scene, &[("count", "30000")], Purpose::NUMBERS);
        let (first, end) = (gas(&run).mass, 120.0 * run.speed());
        let drift = worst_drift(&mut run, end);
        println!("{scene}: {:.2} of the gas, drift {drift:.1e}", gas(&run).mass / first);
        assert!(gas(&run).mass > first / 3.0 && drift < 0.01, "{scene}");
    }
}

#[test]
fn the_rate_has_kennicutt_s_slope() {
    let mut run = start("disk", &[("count", "60000"), ("star_efficiency", "0.05")], Purpose::NUMBERS);
    run_until(&mut run, 10.0);
    // The gas now, and the stars that have formed so far, in rings of half a scale length.
    let (mut rings, codes) = ([[0.0f64; 2]; 8], run.model().details().kinds.codes);
    for (body, code) in
        bodies(&run).into_iter().zip(codes).filter(|&(_, code)| [Kinds::GAS, Kinds::STARS].contains(&code))
    {
        let ring = (2.0 * body.position.truncate().length()) as usize;
        rings
            .get_mut(ring)
            .into_iter()
            .for_each(|own| own[usize::from(code == Kinds::STARS)] += 1.0 / (ring as f64 + 0.5));
    }
    let points = rings.map(|ring| DVec2::from(ring.map(f64::ln)));
    let mean = points.iter().sum::<DVec2>() / 8.0;
    let moments = points.iter().map(|point| (point - mean) * (point.x - mean.x)).sum::<DVec2>();
    println!("slope {:.2}", moments.y / moments.x);
    // Kennicutt (1998) found 1.4 ± 0.15.
    assert!((1.1..1.7).contains(&(moments.y / moments.x)));
}
