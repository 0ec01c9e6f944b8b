//! Changes that land on their time, and edits in mid-flight.

use super::*;
use std::f64::consts::{PI, TAU};

/// A massless planet at the periapsis of an ellipse from r = 1 to 2, and the time of its apoapsis.
const ELLIPSE: (&str, &str) = ("start", "0,0,0,0,0,0,1;1,0,0,0,1.1547005383792515,0,0");
const APOAPSIS: f64 = 5.771474235728388;

fn eccentricity(run: &Run) -> f64 {
    let Body { position: x, velocity: v, .. } = bodies(run)[1];
    (v.cross(x.cross(v)) - x.normalize()).length()
}

fn edit(director: &mut Director, typed: &str) {
    director.execute(Command::Action(None, typed.to_owned())).unwrap();
}

fn with_change(source: &str, at: f64, change: &str, set: &[(&str, &str)]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    std::fs::write(&path, format!("format = 2\nsource = '{source}'\n[[change]]\nat = {at}\n{change}"))
        .unwrap();
    start(path.to_str().unwrap(), set, Purpose::NUMBERS)
}

#[test]
fn in_an_exact_model_a_change_lands_on_its_time_at_any_dt() {
    for dt in ["auto", "0.5", "7"] {
        let mut run = with_change(
            "kepler",
            APOAPSIS,
            "action = 'velocity 2 0 -0.7071067811865476 0'",
            &[ELLIPSE, ("dt", dt)],
        );
        run_until(&mut run, 20.0);
        assert!(eccentricity(&run) < 1e-12, "{dt}: {}", eccentricity(&run));
    }
    for (source, change, tolerance) in
        [("pendulum", "set = { stiffness = 50 }", 1e-11), ("spheres", "set = { gravity = 2 }", 0.0)]
    {
        let [short, long] = ["0.01", "0.37"].map(|dt| {
            let mut run = with_change(source, 0.555, change, &[("dt", dt)]);
            run_until(&mut run, 1.0);
            bodies(&run)
        });
        assert!(
            short.iter().zip(long).all(|(a, b)| a.position.distance(b.position) <= tolerance),
            "{source}"
        );
    }
}

#[test]
fn a_fixed_step_stays_whole() {
    let mut run =
        with_change("kepler", 0.25, "set = { G = 2 }", &[("integrator", "leapfrog"), ("dt", "0.1")]);
    (0..3).for_each(|_| run.step().unwrap());
    assert!((run.time() - 0.3).abs() < 1e-15 && in_force(&run, "G") == 2.0);
}

#[test]
fn after_an_edit_in_mid_flight_the_plots_go_on_and_a_restart_replays_the_whole() {
    for typed in [
        "velocity 2 0 -0.9 0.1",
        "burn 2 0.1",
        "position 2 1 1 0",
        "mass 2 0.05",
        "elements 2 1.5 0.2 10 0 0 0",
    ] {
        let mut director = open_at("kepler", &[], 2.0);
        let first = bodies(&start("kepler", &[], Purpose::NUMBERS));
        edit(&mut director, typed);
        director.seek(3.0, |_| true).unwrap();
        edit(&mut director, "burn 2 -0.05");
        director.seek(4.0, |_| true).unwrap();
        let (distances, time) = (curve_of(&director, "distance", "Planet").points, director.run().time());
        assert!(distances[0][0] == 0.0 && (distances[0][1] - 1.6).abs() < 1e-12, "{typed}");
        assert!(
            typed.starts_with("mass") || curve_of(&director, "energy", "E").points[0][0] < 0.5,
            "{typed}"
        );

        let end = bodies(director.run());
        let scene = recipe::from_start(&director, &Camera::of(director.run().asked()), &Default::default());
        let saved = Source::of_file(Request::new("kepler", &[]), scene, SourceOptions::default()).unwrap();
        director.execute(Command::Restart).unwrap();
        assert!(bodies(director.run()) == first);
        for mut run in [director.into_run(), Run::start(saved, Purpose::NUMBERS).unwrap()] {
            run_until(&mut run, time);
            assert!(bodies(&run)[1].position.distance(end[1].position) < 1e-10, "{typed}");
        }
    }
}

#[test]
fn a_new_edit_replaces_those_to_come_and_start_from_here_forgets_them() {
    let mut director = open_at("kepler", &[("edits", "0 add; 1 remove 3; 2 add")], 1.5);
    assert_eq!(bodies(director.run()).len(), 2);
    edit(&mut director, "burn 2 0.1");
    assert_eq!(text_in_force(director.run(), "edits"), "0 add; 1 remove 3; 1.5 burn 2 0.1");
    edit(&mut director, "start-here");
    let here = bodies(director.run());
    director.execute(Command::Restart).unwrap();
    assert!(bodies(director.run()) == here && text_in_force(director.run(), "edits") == "auto");
    for (edits, cause) in
        [("1 burn 7 0.1", "no body 7"), ("2 add; 1 add", "in order"), ("soon add", "not a number")]
    {
        assert!(refusal("kepler", &[("edits", edits)]).contains(cause), "{edits}");
    }
}

#[test]
fn a_take_of_format_1_restarts_from_its_last_edit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let cues = "[[cue]]\nat = 0\ntime = 1\naction = 'position 2 3 0 0'\n[[cue]]\nat = 0\naction = 'restart'";
    std::fs::write(
        &path,
        format!("format = 1\nsource = 'kepler'\nset = {{ look.velocities = true }}\n{cues}"),
    )
    .unwrap();
    let mut director = Director::open(Request::new(&path, &[])).unwrap();
    Player::new(&mut director).unwrap().advance(&mut director, 0.0, |_| true).unwrap();
    assert!(director.run().time() == 0.0 && bodies(director.run())[1].position == DVec3::X * 3.0);
}

#[test]
fn a_run_pauses_exactly_at_each_apsis_where_a_prograde_burn_makes_a_circle() {
    for dt in ["auto", "0.5", "5.77"] {
        let set = [
            ELLIPSE,
            ("pause_at_apsis", "2"),
            ("dt", dt),
            ("delta_v", &(0.5f64.sqrt() - 3f64.sqrt().recip()).to_string()),
        ];
        let mut director = Director::open(Request::new("kepler", &set)).unwrap();
        for count in 1..=3 {
            director.execute(Command::Pause(false)).unwrap();
            director.play(100.0, |_| true).unwrap();
            assert!(
                director.paused() && (director.shown_time() - f64::from(count) * APOAPSIS).abs() < 1e-9,
                "{dt}"
            );
        }
        edit(&mut director, "prograde 2");
        assert!(eccentricity(director.run()) < 1e-9);
    }
}

#[test]
fn a_body_is_entered_by_its_elements_and_reads_them_back() {
    let mut run = start("kepler", &[ELLIPSE], Purpose::NUMBERS);
    // The periapsis of this polar orbit is over the pole, and its node on the y axis.
    act(&mut run, "elements 2 2 0.5 90 90 90 0").unwrap();
    let Body { position, velocity, .. } = bodies(&run)[1];
    assert!(position.distance(DVec3::Z) < 1e-14 && velocity.distance(DVec3::NEG_Y * 1.5f64.sqrt()) < 1e-14);
    run_until(&mut run, PI * 8f64.sqrt());
    assert!(bodies(&run)[1].position.distance(DVec3::NEG_Z * 3.0) < 1e-11);
    for elements in [
        [1.3, 0.2, 35.0, 250.0, 100.0, -70.0],
        [-2.0, 1.4, 120.0, 10.0, 300.0, 40.0],
        [1.0, 0.0, 0.0, 0.0, 0.0, 45.0],
    ] {
        act(&mut run, &format!("elements 2 {}", crate::base::text::list(&elements))).unwrap();
        let read = &run.model().describe().ui_hints.items[1].fields[3].values;
        assert!(read.iter().zip(elements).all(|(read, typed)| (read - typed).abs() < 1e-9), "{read:?}");
    }
    for (typed, cause) in [
        ("2 1 1 0 0 0 0", "not 1"),
        ("2 1 2 0 0 0 170", "never reaches"),
        ("1 1 0 0 0 0 0", "no heavier body"),
    ] {
        assert!(act(&mut run, &format!("elements {typed}")).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_massless_planet_s_energy_is_shown_for_each_unit_of_its_mass() {
    let director = open_at("kepler", &[("planet_mass", "0")], TAU / 2.0);
    assert_eq!(plot_of(&director, "energy").y.label, "Energy per unit mass");
    // E = −GM/2a, and at the periapsis U = −GM/r.
    assert!(curve_of(&director, "energy", "E").points.iter().all(|point| (point[1] + 0.5).abs() < 1e-5));
    assert_within(curve_of(&director, "energy", "U").points.last().unwrap()[1], -2.5, 1e-5);
}

#[test]
fn added_bodies_have_colors_of_their_own() {
    for name in ["kepler", "three-body", "solar-system"] {
        let mut run = start(name, &[], Purpose::NUMBERS);
        let old = bodies(&run).len();
        (0..12).for_each(|_| act(&mut run, "add").unwrap());
        let colors = Vec::from_iter(
            run.model().describe().ui_hints.items.iter().map(|item| DVec3::from(item.color.map(f64::from))),
        );
        assert!(
            (old..colors.len())
                .all(|new| colors[..new].iter().all(|other| other.distance(colors[new]) > 30.0)),
            "{name}"
        );
    }
}

#[test]
fn undoing_an_edit_keeps_the_plots() {
    let mut director = open_at("kepler", &[ELLIPSE, ("look.board", "true")], 2.0);
    let earliest = |director: &Director| {
        let panel = director.plot_panel();
        let against_time = plot_panel::plots(&panel).filter(|plot| plot.x.label == "t");
        against_time
            .flat_map(|plot| &plot.curves)
            .flat_map(|curve| &curve.points)
            .map(|point| point[0])
            .reduce(f64::min)
    };
    let (first, before) = (earliest(&director).unwrap(), bodies(director.run()));
    let arrangement = director.run().model().describe().ui_hints.arrangement;
    edit(&mut director, "velocity 2 0 0.5 0");
    arrangement.into_iter().for_each(|(key, value)| director.execute(Command::set(key, value)).unwrap());
    assert!(first < 1.0 && earliest(&director) == Some(first));
    assert!(bodies(director.run())[1].velocity.distance(before[1].velocity) < 1e-12);
}
