//! The room of spheres as a gas: its pressure, Maxwell's curve, and the three lessons.

use super::*;
use std::f64::consts::PI;

fn temperature(run: &Run) -> f64 {
    run.model().thermodynamics().unwrap().temperature
}

fn room_of(rows: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    std::fs::write(&path, rows).unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

#[test]
fn the_pressure_is_the_impulse_on_the_walls_and_the_weight_of_what_rests() {
    // One sphere of 2 kg hits an end wall every 2 s, and the walls have 126 m².
    let (_folder, path) = room_of("x,y,z,vx,vy,vz,mass,radius\n0,0,1,2.5,0,0,2,0.5\n");
    let mut run = start("spheres", &[("bodies", &path), ("gravity", "0")], Purpose::NUMBERS);
    run_until(&mut run, 20.0);
    assert_within(run.model().thermodynamics().unwrap().pressure(None), 2.0 * 2.0 * 2.5 / 2.0 / 126.0, 1e-12);
    assert_within(temperature(&run), 2.0 * 2.5 * 2.5 / 3.0, 1e-12);

    let (_folder, path) = room_of("x,y,z,mass,radius\n0,0,0.5,2,0.5\n");
    let mut run = start("spheres", &[("bodies", &path)], Purpose::NUMBERS);
    run_until(&mut run, 1.0);
    assert_within(run.model().thermodynamics().unwrap().pressure(None), 2.0 * 9.81 / 126.0, 1e-12);

    let mut run = start(
        "spheres",
        &[("gravity", "0"), ("fixed", "0"), ("count", "2000"), ("radius", "0.003")],
        Purpose::NUMBERS,
    );
    run_until(&mut run, 30.0);
    assert_within(
        run.model().thermodynamics().unwrap().pressure(None) * 90.0,
        2000.0 * temperature(&run),
        0.015,
    );
}

#[test]
fn maxwell_s_curve_is_that_of_the_true_mix_in_any_order_of_the_rows() {
    let row = |index: u32| {
        let [x, y, z] = [index % 12, index / 12 % 10, index / 120].map(f64::from);
        let [vx, vy] =
            [(1.3 * f64::from(index)).sin(), (0.7 * f64::from(index)).cos()].map(|part| 3.0 * part);
        format!(
            "{},{},{},{vx},{vy},0,{},0.1\n",
            0.45 * x - 2.5,
            0.45 * y - 2.0,
            0.3 + 0.3 * z,
            if index == 0 { 50 } else { 1 }
        )
    };
    for rows in [String::from_iter((0..913).map(row)), String::from_iter((0..913).rev().map(row))] {
        let (_folder, path) = room_of(&format!("x,y,z,vx,vy,vz,mass,radius\n{rows}"));
        let director = open_at("spheres", &[("bodies", &path), ("gravity", "0")], 1.0);
        let kt = temperature(director.run());
        let maxwell = |mass: f64, v: f64| {
            4.0 * PI * v * v * (mass / (2.0 * PI * kt)).powf(1.5) * (-mass * v * v / (2.0 * kt)).exp()
        };
        for [speed, density] in curve_of(&director, "speeds", "Maxwell").points {
            assert!(
                (density - (912.0 * maxwell(1.0, speed) + maxwell(50.0, speed)) / 913.0).abs() < 1e-9,
                "{speed}"
            );
        }
    }
}

#[test]
fn a_file_s_colors_are_drawn_kept_and_written() {
    let (_folder, path) =
        room_of("x,y,z,radius,color\n0,0,1,0.2,Red\n1,0,1,0.2,#00ff80\n2,0,1,0.2,#0000ff\n");
    let mut director = open_at("spheres", &[("bodies", &path)], 0.1);
    cue(&mut director, "count", "2");
    cue(&mut director, "count", "4");
    let drawn = Vec::from_iter(frame_of(&director).room.paints.iter().map(|paint| paint.color));
    assert!(
        drawn[..2] == [[255, 0, 0], [0, 255, 128]]
            && drawn[2] != [0, 0, 255]
            && drawn == director.run().model().details().colors,
        "{drawn:?}"
    );
}

#[test]
fn a_slow_piston_follows_the_adiabat_and_a_fast_one_heats_the_gas() {
    let stroke = |set: &[(&str, &str)], time: f64| {
        let (first, director) = (start("piston", set, Purpose::NUMBERS), open_at("piston", set, time));
        assert!(bodies(director.run()).iter().all(|body| body.position.x < 0.0));
        (temperature(director.run()) / temperature(&first), director)
    };
    // With points there are no collisions to share the work out, so it all goes into x, where v L is constant.
    assert_within(stroke(&[("radius", "0.0005"), ("piston_speed", "0.3")], 13.0).0, (4.0 + 2.0) / 3.0, 0.05);
    let (heating, director) = stroke(&[], 19.0);
    println!("heating {}", heating / 2f64.powf(2.0 / 3.0));
    assert_within(heating, 2f64.powf(2.0 / 3.0), 0.06);
    for (key, share) in [("pressure", 0.07), ("temperature", 0.025)] {
        let mut theory = curve_of(&director, key, "adiabat");
        theory.points.reverse();
        let ratios = Vec::from_iter(
            curve_of(&director, key, "measured")
                .points
                .iter()
                .filter_map(|&[volume, own]| Some(own / theory.at(volume)?)),
        );
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        println!("{key} {mean}");
        assert!(
            ratios.len() > 18
                && ratios.iter().all(|ratio| (ratio - 1.0).abs() < share)
                && (mean - 1.0).abs() < 0.025,
            "{ratios:?}"
        );
    }
    assert!(stroke(&[("piston_speed", "8")], 4.0).0 > 2.0 * heating);
}

#[test]
fn the_piston_stops_short_of_a_jam() {
    let run = open_at(
        "piston",
        &[("count", "300"), ("radius", "0.2"), ("piston", "0.05"), ("piston_speed", "2")],
        6.0,
    )
    .into_run();
    let reach = bodies(&run).iter().map(|body| body.position.x + 3.2).fold(0.0, f64::max);
    assert_within(300.0 * 4.0 / 3.0 * PI * 0.008 / (15.0 * reach), 0.35, 0.03);
}

#[test]
fn the_divider_keeps_the_gases_apart_and_without_it_they_mix_by_diffusion() {
    assert!(
        curve_of(&open_at("mixing", &[("divider", "true")], 5.0), "mixing", "measured")
            .points
            .iter()
            .all(|point| point[1] == 100.0)
    );
    let director = open_at("mixing", &[], 16.0);
    let [measured, theory] = ["measured", "diffusion"].map(|name| curve_of(&director, "mixing", name));
    // Chapman and Enskog give D = 0.66 m²/s here, so the slowest mode dies down in 5.4 s.
    assert!((theory.at(9.0).unwrap() - 50.0 - 400.0 / (PI * PI) * (-7.0f64 / 5.4).exp()).abs() < 0.4);
    let gaps = measured
        .points
        .iter()
        .zip(&theory.points)
        .filter(|(own, _)| own[0] > 3.0)
        .map(|(own, other)| (own[1] - other[1]).abs());
    let worst = gaps.fold(0.0, f64::max);
    println!("mixing {worst}");
    assert!(measured.at(1.9) == Some(100.0) && worst < 4.0);
}

#[test]
fn the_brownian_particle_s_displacement_follows_langevin_s_equation() {
    let director = open_at("brownian", &[], 150.0);
    let [measured, theory] =
        ["measured", "in this room"].map(|name| curve_of(&director, "displacement", name));
    let kt = temperature(director.run());
    // At first it coasts, with the mean square speed 3kT/M.
    assert_within(theory.points[0][1], 3.0 * kt / 8.0 * 0.02 * 0.02, 0.06);
    assert_eq!(measured.points.len(), 14);
    for &[lag, square] in measured.points[1..].iter().filter(|point| point[0] < 2.0) {
        println!("{lag} {}", square / theory.at(lag).unwrap());
        assert_within(square, theory.at(lag).unwrap(), 0.2);
    }
    assert!(frame_of(&director).figure.points.len() > 1200);
}
