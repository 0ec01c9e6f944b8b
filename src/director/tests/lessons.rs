//! The lessons on orbits, on the driven pendulum and on dark matter. What each plots as measured is held to theory.

use super::*;
use std::f64::consts::{PI, TAU};

#[test]
fn kepler_s_three_laws_are_measured() {
    for eccentricity in [0.0f64, 0.6, 0.9] {
        let director = open_at("kepler-laws", &[("eccentricity", &eccentricity.to_string())], 2.3);
        let swept = Vec::from_iter(
            curve_of(&director, "areas", "swept").points.into_iter().filter(|point| point[1] > 0.0),
        );
        assert_eq!(swept.len(), 2 * 12);
        swept
            .iter()
            .for_each(|point| assert_within(point[1], PI * (1.0 - eccentricity.powi(2)).sqrt() / 12.0, 3e-3));
        for (name, axis) in [("A", 0.65f64), ("B", 1.0), ("C", 1.3), ("D", 1.6)] {
            curve_of(&director, "third_law", name).points[0]
                .into_iter()
                .for_each(|own| assert_within(own, axis.powi(3), 1e-3));
        }
        let frame = frame_of(&director);
        let focus = frame.figure.tags.iter().find(|tag| tag.text == "empty focus").unwrap().position;
        assert!(focus.distance(DVec3::NEG_X * 2.0 * eccentricity) < 1e-5 && frame.figure.fans.len() == 12);
    }
}

#[test]
fn the_hohmann_transfer_ends_on_a_circle_beside_the_target() {
    for target in [1.524f64, 0.723] {
        let arrival = 1.0 / TAU + ((1.0 + target) / 2.0).powf(1.5) / 2.0;
        let director = open_at("hohmann", &[("target_radius", &target.to_string())], arrival + 0.4);
        let [_, _, planet, ship] = bodies(director.run())[..] else { panic!() };
        assert!(
            ship.position.distance(planet.position) < 1e-10 && ship.velocity.distance(planet.velocity) < 1e-9
        );
        assert_within(ship.position.length(), target, 1e-11);
    }
    // The textbook's burns to Mars are 2.94 and 2.65 km/s, and 1 AU a year is 4.7405 km/s.
    for (time, burn) in [(0.0, 2.945), (0.8, 2.649)] {
        assert_within(4.7405 * in_force(open_at("hohmann", &[], time).run(), "delta_v"), burn, 2e-3);
    }
    assert_within(
        bodies(open_at("hohmann", &[("autopilot", "false")], 0.8).run())[3].position.length(),
        1.0,
        1e-12,
    );
}

#[test]
fn the_slingshot_changes_the_energy_as_patched_conics_say() {
    for (distance, side, sense) in [(0.02, "behind", 1.0), (0.003, "behind", 1.0), (0.05, "in-front", -1.0)] {
        let director =
            open_at("slingshot", &[("flyby_distance", &distance.to_string()), ("flyby_side", side)], 2.6);
        let (speed, approach) = (TAU / 5.2f64.sqrt(), DVec2::new(0.545, -0.49));
        let turn =
            sense * 2.0 * (1.0 / (1.0 + distance * approach.length_squared() / (5.2 * 9.548e-4))).asin();
        let gain = speed * speed * (DVec2::from_angle(turn).rotate(approach) - approach).y;
        for (name, share) in [("probe", 0.05), ("patched conics", 2e-3)] {
            let points = curve_of(&director, "energy", name).points;
            println!("{distance} {name}: {}", (points.last().unwrap()[1] - points[0][1]) / gain);
            assert_within(points.last().unwrap()[1] - points[0][1], gain, share);
        }
    }
}

#[test]
fn a_stiff_pendulum_takes_long_steps_and_agrees_with_radau_s_method() {
    // The values are from SciPy's Radau at a tolerance of 1e-12. A rigid spring leaves the simple pendulum, whose angle
    // is Jacobi's elliptic function.
    for (set, time, theta) in [
        (&[("damping", "2000")][..], 1.0, 0.9960329355639925),
        (&[("damping", "350")], 100.0, 0.12936904881936542),
        (&[("damping", "1e6")], 100.0, 0.999205430355998),
        (&[("damping", "1e6"), ("stiffness", "1e9")], 10.0, 1.142647593383795),
        (&[("stiffness", "1e12"), ("x", "0")], 10.0, -0.4632527687317894),
        (&[("damping", "0.3"), ("drive", "0.2"), ("drive_frequency", "3")], 10.0, 0.13300684633331591),
    ] {
        let mut run = start("pendulum", set, Purpose::CHANGES);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.masscloud");
        run_until(&mut run, time / 2.0);
        run.save(&path, None, &Default::default()).unwrap();
        let mut resumed = start(path.to_str().unwrap(), &[], Purpose::NUMBERS);
        [&mut run, &mut resumed].into_iter().for_each(|run| run_until(run, time));
        assert!(
            (coordinate(&run, "theta")[0] - theta).abs() < 1e-9,
            "{set:?}: {:?}",
            coordinate(&run, "theta")
        );
        assert!(bodies(&run) == bodies(&resumed) && run.dt() >= 0.005, "{set:?}");
    }
}

#[test]
fn a_fast_vibration_of_any_size_is_followed_and_not_damped_away() {
    let mut run = start("pendulum", &[("stiffness", "1e7"), ("x", "1e-4"), ("theta", "0")], Purpose::NUMBERS);
    run_until(&mut run, 0.1);
    // The bob hardly moves, so the cart vibrates alone at √(k/M).
    assert_within(coordinate(&run, "x")[0], 1e-4 * (0.1 * 5e6f64.sqrt()).cos(), 1e-3);
}

#[test]
fn the_resonance_curve_and_the_section_follow_the_linear_theory_for_a_small_drive() {
    let director = open_at("resonance", &[("drive", "0.002"), ("look.section", "true")], 60.0);
    let theory = curve_of(&director, "resonance", "linear theory");
    let measured = ["steady", "now"].map(|name| curve_of(&director, "resonance", name).points).concat();
    assert_eq!(measured.len(), 38);
    measured
        .iter()
        .filter(|point| point[0] < 6.6)
        .for_each(|&[frequency, swing]| assert_within(swing, theory.at(frequency).unwrap(), 0.05));
    // The peaks are at the roots of 2ω⁴ − 49.43ω² + 196.2.
    let peaks = Vec::from_iter(
        theory.points.array_windows().filter(|[a, b, c]| b[1] > a[1].max(c[1])).map(|[_, peak, _]| peak[0]),
    );
    assert!(
        peaks.len() == 2 && (peaks[0] - 2.229).abs() < 0.03 && (peaks[1] - 4.444).abs() < 0.03,
        "{peaks:?}"
    );
    let fixed = DVec2::from(curve_of(&director, "section", "linear theory").points[0]);
    for point in [
        *curve_of(&director, "section", "run ahead").points.last().unwrap(),
        curve_of(&director, "section", "this run").points[0],
    ] {
        assert!(fixed.distance(point.into()) < 2e-3 * fixed.length(), "{point:?} {fixed}");
    }
}

#[test]
fn the_chaotic_pendulum_lands_on_a_thin_attractor_of_many_points() {
    let director = open_at("poincare", &[], 100.0);
    let ahead = curve_of(&director, "section", "run ahead").points;
    let cells = |side: f64| {
        std::collections::BTreeSet::from_iter(
            ahead.iter().map(|[x, y]| ((x / side).floor() as i32, (y / side / 3.0).floor() as i32)),
        )
        .len() as f64
    };
    let dimension = (cells(0.1) / cells(0.4)).log2() / 2.0;
    assert!(ahead.len() == 3000 && cells(0.02) > 1500.0 && (1.1..1.7).contains(&dimension), "{dimension}");
    let own = curve_of(&director, "section", "this run").points;
    assert!(own.len() >= 20);
    for point in &own {
        assert!(ahead.iter().any(|other| DVec2::from(*other).distance((*point).into()) < 0.5), "{point:?}");
    }
}

#[test]
fn the_rotation_plot_opens_with_two_curves_and_the_halo_fits_measured_points() {
    let galaxy = |halo: &str, points: &str| {
        open_at(
            "dark-matter",
            &[("count", "12000"), ("bulge_mass", "0"), ("halo_mass", halo), ("look.measured", points)],
            0.0,
        )
    };
    let plain = galaxy("26", "");
    assert!(
        plot_of(&plain, "rotation")
            .shown_curves()
            .map(|curve| &curve.name)
            .eq(["stars", "visible mass alone"])
    );
    // Freeman's thin disk peaks at 0.622 √(GM/R) at 2.15 scale lengths. Thickness and softening take a few percent.
    let mut heavy = galaxy("26", "");
    cue(&mut heavy, "halo_mass", "60");
    for director in [&plain, &heavy] {
        let peak = curve_of(director, "rotation", "visible mass alone").at(6.45).unwrap();
        assert_within(peak, 0.96 * 0.622 * (4.3009e-6 * 4e10 / 3.0f64).sqrt(), 0.04);
    }
    let truth = curve_of(&galaxy("26", "25,100,1"), "rotation", "all");
    let points = Vec::from_iter(
        [4.0, 9.0, 14.0, 19.0, 24.0].map(|radius| format!("{radius},{},5", truth.at(radius).unwrap())),
    )
    .join(";");
    let misfits = ["15", "26", "40"].map(|halo| {
        let note = plot_of(&galaxy(halo, &points), "rotation").note;
        assert!(note.ends_with("for 5 points"), "{note}");
        note.split(' ').nth(2).unwrap().parse::<f64>().unwrap()
    });
    assert!(misfits[0] > 10.0 && misfits[1] < 1e-6 && misfits[2] > 10.0, "{misfits:?}");
}

#[test]
fn an_edit_of_one_planet_leaves_the_others_on_the_plot_of_the_third_law() {
    let mut director = open_at("kepler-laws", &[], 2.3);
    director.execute(Command::Action(None, "burn 3 0.5".to_owned())).unwrap();
    director.seek(2.4, |_| true).unwrap();
    let points = |name| curve_of(&director, "third_law", name).points;
    assert_eq!(["A", "B", "C", "D"].map(|name| points(name).len()), [1, 0, 1, 1]);
    assert_within(points("D")[0][1], 1.6f64.powi(3), 1e-3);
}
