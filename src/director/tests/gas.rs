//! Gas from files: the standard tests of SPH, and bad input.

use super::*;
use crate::base::random::Random;
use crate::gpu::compute::testing::{Loan, on_each_backend};

/// Gas at rest, with a position and an internal energy in each row.
fn gas_table(rows: impl IntoIterator<Item = (DVec3, f64)>, mass: f64) -> (tempfile::TempDir, String) {
    let row = |(x, u): (DVec3, f64)| format!("{},{},{},0,0,0,{mass},gas,{u}\n", x.x, x.y, x.z);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gas.csv");
    std::fs::write(
        &path,
        "x,y,z,vx,vy,vz,mass,type,u\n".to_owned() + &rows.into_iter().map(row).collect::<String>(),
    )
    .unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

pub(super) fn column(run: &Run, name: &str) -> Vec<f64> {
    run.model().details().extra(name).unwrap().iter().collect()
}

/// The points of a cubic lattice from −n to n along each axis.
fn lattice(n: i32) -> impl Iterator<Item = DVec3> + Clone {
    (-n..n).flat_map(move |x| {
        (-n..n).flat_map(move |y| (-n..n).map(move |z| glam::IVec3::new(x, y, z).as_dvec3()))
    })
}

/// Points in a periodic cube of side 8, one to a unit of volume, that have pushed each other apart.
fn glass() -> Vec<DVec3> {
    let mut random = Random::new(1, 0, 0);
    let mut points =
        Vec::from_iter((0..512).map(|_| 8.0 * DVec3::new(random.unit(), random.unit(), random.unit())));
    for _ in 0..200 {
        let push = |apart: DVec3| {
            let apart = apart - 8.0 * (apart / 8.0).round();
            0.4 * apart * (1.0 - apart.length() / 2.25).max(0.0).powi(3)
        };
        points = points
            .iter()
            .map(|&own| own + points.iter().map(|&other| push(own - other)).sum::<DVec3>())
            .collect();
    }
    points.into_iter().map(|point| point.rem_euclid(DVec3::splat(8.0))).collect()
}

/// Runs a tube with densities 1 and 0.125 to t = 0.2. Each plateau is a range of x, with its exact density, speed and
/// pressure.
fn check_shock_tube(set: &[(&str, &str)], plateaus: &[([f64; 2], [f64; 3])]) {
    let glass = glass();
    let side = |spacing: f64, range: std::ops::Range<f64>, u: f64| {
        let points = lattice(5).flat_map(|tile| glass.iter().map(move |&point| 8.0 * tile + point));
        let is_inside = move |x: &DVec3| range.contains(&x.x) && x.y.abs().max(x.z.abs()) < 0.36;
        points.map(move |point| point * spacing).filter(is_inside).map(move |x| (x, u))
    };
    let rows = side(1.0 / 64.0, -0.6..0.0, 1.5).chain(side(1.0 / 32.0, 0.0..0.7, 1.2));
    let (_folder, path) = gas_table(rows, 64f64.powi(-3));
    let mut run = start(
        &path,
        &[&[("G", "0"), ("softening", "0.05"), ("tolerance", "0.1")], set].concat(),
        Purpose::NUMBERS,
    );
    assert!(worst_drift(&mut run, 0.2) < 0.01);
    let (bodies, densities, energies) = (bodies(&run), column(&run, "density"), column(&run, "u"));
    for &([from, to], exact) in plateaus {
        let is_inside = |x: DVec3| (from..to).contains(&x.x) && x.y.abs().max(x.z.abs()) < 0.06;
        let rows = Vec::from_iter((0..bodies.len()).filter(|&row| is_inside(bodies[row].position)));
        let state = |&row: &usize| {
            DVec3::new(densities[row], bodies[row].velocity.x, densities[row] * energies[row] / 1.5)
        };
        let errors = rows.iter().map(state).sum::<DVec3>() / rows.len() as f64 / DVec3::from(exact) - 1.0;
        println!("{set:?}, from {from}: {errors:.3}");
        assert!(errors.abs().max_element() < 0.03);
    }
}

#[test]
fn the_isothermal_shock_tube_has_the_exact_plateau() {
    check_shock_tube(
        &[("eos", "isothermal"), ("sound_speed", "1")],
        &[([0.08, 0.25], [0.34578, 1.06195, 0.34578])],
    );
}

#[test]
fn sod_s_shock_tube_has_the_exact_plateaus() {
    check_shock_tube(
        &[],
        &[([0.02, 0.11], [0.47969, 0.84119, 0.29395]), ([0.22, 0.3], [0.22981, 0.84119, 0.29395])],
    );
}

/// A unit sphere of unit mass with ρ ∝ 1/r, stretched from a lattice with 2n points across.
fn evrard(n: i32) -> (tempfile::TempDir, String) {
    let points = lattice(n).map(|point| (point + 0.5) / f64::from(n)).filter(|x| x.length() < 1.0);
    gas_table(points.clone().map(|x| (x * x.length().sqrt(), 0.05)), 1.0 / points.count() as f64)
}

fn thermal_energy(run: &Run) -> f64 {
    run.model().gas().unwrap().thermal_energy
}

#[test]
fn evrard_s_collapse_heats_as_in_gadget_4() {
    let mut run = start(&evrard(20).1, &[("G", "1"), ("softening", "0.01")], Purpose::NUMBERS);
    assert!(run.model().count() == 33_552 && (energy(&run) + 0.616).abs() < 0.002);
    for (time, gadget) in [(0.6, 0.116), (0.8, 0.416), (1.0, 1.33), (1.4, 0.853)] {
        let drift = worst_drift(&mut run, time);
        println!("t = {time}: {:.3} against {gadget}, drift {drift:.1e}", thermal_energy(&run));
        assert!(
            (thermal_energy(&run) / gadget - 1.0).abs() < 0.15 && (energy(&run) / -0.616 - 1.0).abs() < 0.01
        );
    }
}

#[test]
fn a_given_step_and_every_integrator_and_device_give_the_same_collapse() {
    let (_folder, path) = evrard(7);
    let heat_with = |set: &[(&str, &str)]| {
        let mut run = start(&path, &[&[("G", "1"), ("softening", "0.05")], set].concat(), Purpose::NUMBERS);
        let drift = worst_drift(&mut run, 1.2);
        assert!(
            drift < 0.02 && set.iter().all(|&(key, typed)| text_in_force(&run, key) == typed),
            "{set:?}: {drift}"
        );
        thermal_energy(&run)
    };
    let usual = heat_with(&[]);
    let check = |set: &[(&str, &str)]| assert!((heat_with(set) / usual - 1.0).abs() < 0.04, "{set:?}");
    check(&[("dt", "0.03")]);
    check(&[("integrator", "rk4")]);
    check(&[("integrator", "euler"), ("dt", "0.0005")]);
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        check(&[("device", "gpu"), ("dt", "0.03")]);
    });
}

/// Without the limiter on the neighbors' steps, the hot gas would fly through the cold gas within one of its steps.
#[test]
fn a_blast_in_cold_gas_has_sedov_s_radius_within_one_step() {
    let glass = glass();
    let points = lattice(2).flat_map(|tile| glass.iter().map(move |&point| 8.0 * tile + point));
    let points = Vec::from_iter(points.filter(|x| x.length() < 14.0));
    let hot = points.iter().filter(|x| x.length() < 2.0).count() as f64;
    let (_folder, path) =
        gas_table(points.iter().map(|&x| (x, if x.length() < 2.0 { hot.recip() } else { 1e-9 })), 1.0);
    let check = |device: &str| {
        let mut run = start(&path, &[("G", "0"), ("dt", "170"), ("device", device)], Purpose::NUMBERS);
        let drift = worst_drift(&mut run, 170.0);
        let (bodies, densities) = (bodies(&run), column(&run, "density"));
        let peak = Ranked::new(densities.iter().copied()).at(0.95);
        let shell = bodies.iter().zip(densities).filter(|&(_, density)| density > peak);
        let radius = Ranked::new(shell.map(|(body, _)| body.position.length())).at(0.5);
        // The shock is at 1.15 (E t²/ρ)^(1/5), and the densest gas is just behind it.
        let share = radius / (1.15 * 170f64.powf(0.4));
        assert!(
            run.steps() == 1 && drift < 0.05 && (0.9..1.02).contains(&share),
            "{device}: {drift}, {share}"
        );
        assert_eq!(text_in_force(&run, "device"), device);
    };
    check("cpu");
    on_each_backend(|device| {
        let _loan = Loan::new(Ok(device.clone()), false);
        check("gpu");
    });
}

#[test]
fn without_hydro_gas_moves_as_stars_do() {
    let (_folder, path) = evrard(4);
    let set = [("G", "1"), ("softening", "0.1"), ("hydro", "false")];
    let mut gas = start(&path, &set, Purpose::NUMBERS);
    let mut stars = start(&table_of(&bodies(&gas)).1, &set, Purpose::NUMBERS);
    [&mut gas, &mut stars].into_iter().for_each(|run| run_until(run, 0.5));
    assert!(
        bodies(&gas)
            .iter()
            .zip(bodies(&stars))
            .all(|(gas, star)| gas.position.distance(star.position) < 1e-5)
    );
    assert_eq!(thermal_energy(&gas), 0.0);
    super::set(&mut gas, "hydro", "true");
    assert!((thermal_energy(&gas) - 0.05).abs() < 1e-6);
}

#[test]
fn an_internal_energy_is_converted_from_its_unit_and_a_given_sound_speed_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gas.csv").to_str().unwrap().to_owned();
    for (unit, value) in [("km2/s2", 150.0), ("erg/g", 1.5e12), ("J/kg", 1.5e8)] {
        let heading =
            format!("x (kpc),y (kpc),z (kpc),vx (km/s),vy (km/s),vz (km/s),mass (Msun),part_type,u ({unit})");
        std::fs::write(&path, format!("{heading}\n0,0,0,0,0,0,1,0,{value}\n1,0,0,0,0,0,1,0,{value}\n"))
            .unwrap();
        assert!((thermal_energy(&start(&path, &[], Purpose::NUMBERS)) / 300.0 - 1.0).abs() < 1e-6, "{unit}");
    }
    let run = start(&path, &[("sound_speed", "2")], Purpose::NUMBERS);
    assert!(text_in_force(&run, "eos") == "isothermal" && (thermal_energy(&run) / 12.0 - 1.0).abs() < 1e-6);
}

#[test]
fn odd_gas_runs() {
    let ball = || lattice(4).map(|point| (point / 4.0, 0.1));
    let cases: [Vec<(DVec3, f64)>; 5] = [
        vec![(DVec3::ZERO, 1.0)],
        vec![(DVec3::ONE, 1.0); 60],
        ball().chain(vec![(DVec3::ZERO, 0.1); 20]).collect(),
        ball().chain([(DVec3::splat(1e9), 0.1), (DVec3::X * 4.0, 0.1)]).collect(),
        ball().map(|(x, _)| (x, 0.0)).collect(),
    ];
    for (number, rows) in cases.into_iter().enumerate() {
        let (mass, count) = (1.0 / rows.len() as f64, rows.len());
        let mut run = start(&gas_table(rows, mass).1, &[("G", "1"), ("softening", "0.1")], Purpose::NUMBERS);
        let drift = worst_drift(&mut run, 1.0);
        let densities = column(&run, "density");
        assert!(
            drift < 0.01 && densities.len() == count && densities.iter().all(|own| own.is_normal()),
            "{number}: {drift}"
        );
    }
}

#[test]
fn bad_gas_is_refused_by_name_unless_it_needs_no_pressure() {
    let with_third =
        |u: f64| lattice(3).enumerate().map(move |(row, x)| (x, if row == 2 { u } else { 1.0 })).collect();
    let cases: [(Vec<(DVec3, f64)>, &str); 3] = [
        (with_third(-1.0), "u in row 3 is -1"),
        (with_third(f64::NAN), "u in row 3 is missing"),
        (vec![(DVec3::ONE, 1.0); 500], "500 gas bodies, such as that in row 1, are at one place"),
    ];
    for (rows, words) in cases {
        let (_folder, path) = gas_table(rows, 1.0);
        let message = refusal(&path, &[("G", "1")]).replace('−', "-");
        assert!(message.contains(words) && message.contains("hydro=false"), "{message}");
        let mut run = start(&path, &[("G", "1"), ("hydro", "false")], Purpose::NUMBERS);
        assert!(
            run.step().is_ok() && run.apply(change(&run, "hydro", "true")).is_err() && run.step().is_ok()
        );
    }
}

#[test]
fn a_step_that_gas_cannot_subdivide_is_refused_and_the_run_recovers() {
    let mut run = start(&evrard(4).1, &[("G", "0"), ("dt", "1e6")], Purpose::NUMBERS);
    assert!(run.step().unwrap_err().to_string().contains("use a smaller dt"));
    set(&mut run, "dt", "0.1");
    run.step().unwrap();
}

#[test]
fn a_file_of_format_1_runs_its_gas_under_gravity_alone() {
    let (folder, _) = evrard(4);
    for (source, format, has_pressure) in
        [("gas.csv", 1, false), ("gas.csv", 2, true), ("disk", 1, false), ("disk", 2, true)]
    {
        let path = folder.path().join("scene.toml");
        std::fs::write(&path, format!("format = {format}\nsource = '{source}'\nset.G = 1\nset.count = 200"))
            .unwrap();
        let gas = start(path.to_str().unwrap(), &[], Purpose::NUMBERS).model().gas();
        assert_eq!(gas.is_some_and(|gas| gas.thermal_energy > 0.0), has_pressure, "{source}, {format}");
    }
}
