//! A few bodies. The reference values are from REBOUND's IAS15, unless a test says otherwise.

use super::*;
use crate::view::figure::LineStyle;
use crate::view::plot_panel::Block;
use std::f64::consts::{PI, SQRT_2, TAU};

const FIXED: [(&str, f64); 5] = [
    ("explicit-euler", 1.0),
    ("constant-acceleration", 1.0),
    ("euler", 1.0),
    ("leapfrog", 2.0),
    ("rk4", 4.0),
];

/// Any bodies, under G = 1.
fn from(rows: &str, set: &[(&str, &str)]) -> Run {
    start("three-body", &[&[("start", rows)], set].concat(), Purpose::NUMBERS)
}

fn gap(ours: &[Body], theirs: &[Body]) -> f64 {
    let one = |(a, b): (&Body, &Body)| a.position.distance(b.position).max(a.velocity.distance(b.velocity));
    ours.iter().zip(theirs).map(one).fold(0.0, f64::max)
}

fn stop_before(run: &mut Run, time: f64) -> String {
    std::iter::from_fn(|| (run.time() < time).then(|| run.step())).find_map(Result::err).unwrap().to_string()
}

#[test]
fn the_figure_eight_is_back_after_a_period_at_any_g() {
    for g in [1.0, 4.0f64] {
        let mut run = start("figure-eight", &[("G", &g.to_string())], Purpose::NUMBERS);
        let first = bodies(&run);
        assert!((energy(&run) / g + 1.28714199177).abs() < 1e-10);
        run_until(&mut run, 6.32591398 / g.sqrt());
        assert!(gap(&bodies(&run), &first) < 1e-7);
    }
}

#[test]
fn the_pythagorean_problem_throws_out_its_lightest_body_whatever_dt_is() {
    for dt in ["auto", "0.37", "100"] {
        let mut run = start("pythagorean", &[("dt", dt)], Purpose::NUMBERS);
        run_until(&mut run, 10.0);
        let expected = [
            [0.778480410138, 0.141392300289],
            [-2.025092477978, 0.097219384147],
            [1.1529857363, -0.162610887491],
        ];
        for (body, place) in bodies(&run).iter().zip(expected) {
            assert!(body.position.distance(DVec2::from(place).extend(0.0)) < 1e-8);
        }
        run_until(&mut run, 70.0);
        assert!((energy(&run) / (-769.0 / 60.0) - 1.0).abs() < 1e-9);
        // From a Taylor series in quadruple precision.
        assert!(bodies(&run)[0].position.distance(DVec3::new(6.933464, 20.261804, 0.0)) < 1e-3);
    }
}

#[test]
fn each_fixed_step_shows_its_order_on_a_kepler_ellipse() {
    // From the pericenter of an orbit with a = 1 and e = 0.3, to the eccentric anomaly 2.
    let (e, (sin, cos)) = (0.3f64, 2f64.sin_cos());
    let rows = format!("0,0,0,0,0,0,1;{},0,0,0,{},0,0", 1.0 - e, ((1.0 + e) / (1.0 - e)).sqrt());
    let (time, exact) = (2.0 - e * sin, DVec3::new(cos - e, (1.0 - e * e).sqrt() * sin, 0.0));
    for (integrator, order) in FIXED {
        let [coarse, fine] = [400.0, 800.0].map(|steps| {
            let mut run = from(&rows, &[("integrator", integrator), ("dt", &(time / steps).to_string())]);
            run_until(&mut run, time);
            bodies(&run)[1].position.distance(exact)
        });
        assert!(((coarse / fine).log2() - order).abs() < 0.05, "{integrator}: {}", (coarse / fine).log2());
    }
}

#[test]
fn a_head_on_collision_names_the_bodies_and_the_time_and_keeps_the_last_state() {
    // Two unit masses that fall from a gap of 2 meet at π/√2.
    let rows = "30,50,0,0,0,0,1e-3,Far;0.6,0.8,0,0,0,0,1,Castor;-0.6,-0.8,0,0,0,0,1,Pollux";
    for integrator in FIXED.map(|fixed| fixed.0).into_iter().chain(["adaptive"]) {
        let mut run = from(rows, &[("integrator", integrator), ("dt", "0.001")]);
        let message = stop_before(&mut run, 3.0);
        let (names, rest) = message.split_once(" collide at t = ").unwrap();
        let time: f64 = rest.split(',').next().unwrap().parse().unwrap();
        assert_eq!(names, "Castor (body 2) and Pollux (body 3)");
        assert!((time - PI / SQRT_2).abs() < if integrator == "adaptive" { 1e-6 } else { 0.01 }, "{message}");
        run.recover().unwrap();
        assert!(bodies(&run)[1].position.x > 0.0 && (run.time() - time).abs() < 0.0011);
    }
}

#[test]
fn a_near_miss_and_a_softened_pass_are_no_collisions() {
    // The first pair passes within 1e-8.
    for (rows, softening) in [
        ("1,0,0,0,5e-5,0,1;-1,0,0,0,-5e-5,0,1", "0"),
        ("0,0,0,1,0,0,1;1e-9,0,0,1,0,0,1", "0.1"),
        ("1,0,0,0,0,0,1;-1,0,0,0,0,0,1", "0.001"),
    ] {
        let mut run = from(rows, &[("softening", softening)]);
        let first = energy(&run);
        run_until(&mut run, 20.0);
        assert!((energy(&run) / first - 1.0).abs() < 1e-6, "{rows}: {}", energy(&run) / first - 1.0);
    }
    // Nor is a step so long that it is nonsense for all three.
    run_until(&mut start("pythagorean", &[("integrator", "leapfrog"), ("dt", "2")], Purpose::NUMBERS), 4.0);
    let mut endless = from("1,0,0,0,0.5,0,1;-1,0,0,0,-0.5,0,1", &[("dt", "1e12")]);
    assert!(stop_before(&mut endless, 1e13).contains("use a smaller dt"));
}

#[test]
fn bodies_that_are_listed_twice_stay_together_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("comets.csv");
    let comet = "Comet,1e-20,3,0,0.5,0,0.006,0\n";
    let others = "Sun,1,0,0,0,0,0,0\nJupiter,0.001,5.2,0,0,0,0.0075,0\n";
    std::fs::write(
        &path,
        format!("name,m,x,y,z,vx,vy,vz\n{comet}{others}Dust,0,1,0,0,0,0.017,0\nX,0,2,0,0,0,0.01,0\n{comet}"),
    )
    .unwrap();
    let mut run = start(path.to_str().unwrap(), &[], Purpose::NUMBERS);
    assert!(run.source().warnings()[0].contains("body 6 is a duplicate of body 1 (\"Comet\")"));
    let first = energy(&run);
    run_until(&mut run, 3652.5);
    assert!(bodies(&run)[0] == bodies(&run)[5] && (energy(&run) / first - 1.0).abs() < 1e-13);
}

#[test]
fn lagrange_s_triangle_stays_equilateral_only_below_routh_s_limit() {
    let skew = |companions, eccentricity, turns: f64| {
        let mut run = start(
            "lagrange",
            &[("companions", companions), ("eccentricity", eccentricity)],
            Purpose::NUMBERS,
        );
        let time = turns * run.model().describe().period;
        run_until(&mut run, time);
        let corners = bodies(&run);
        (0..3)
            .map(|side| (corners[side].position.distance(corners[(side + 1) % 3].position) - 1.0).abs())
            .fold(0.0, f64::max)
    };
    assert!(skew("0.019", "0", 100.0) < 1e-10 && skew("0.021", "0", 100.0) > 1e-3);
    assert!(skew("1", "0.6", 1.0) < 1e-11);
}

#[test]
fn the_planets_are_where_almanacs_have_them() {
    let seen_from_earth = |run: &Run, index: usize| bodies(run)[index].position - bodies(run)[3].position;
    let at = |date| start("solar-system", &[("date", date)], Purpose::NUMBERS);
    // The equinox of 2000, Mars at its nearest, the transits of Venus and Mercury, and the great conjunction.
    assert!(seen_from_earth(&at("2000-03-20T07:35"), 0).angle_between(DVec3::X).to_degrees() < 0.02);
    assert!((seen_from_earth(&at("2003-08-27T10:00"), 4).length() - 0.37272).abs() < 0.001);
    for (date, pair, most_deg) in [
        ("2012-06-06T01:30", [0, 2], 0.2),
        ("2019-11-11T15:20", [0, 1], 0.05),
        ("2020-12-21T18:00", [5, 6], 0.3),
    ] {
        let [first, second] = pair.map(|index| seen_from_earth(&at(date), index));
        assert!(first.angle_between(second).to_degrees() < most_deg, "{date}");
    }
    // Gravity takes each planet to where its elements have it a year later.
    let mut run = at("2026-01-01");
    run_until(&mut run, 365.0);
    for (moved, placed) in bodies(&run).iter().zip(bodies(&at("2027-01-01"))).skip(1) {
        assert!(moved.position.distance(placed.position) < 0.002 * placed.position.length());
    }
    for date in ["1799-12-31", "2026-02-30", "tomorrow"] {
        assert!(refusal("solar-system", &[("date", date)]).contains("from 1800-01-01 to 2050-12-31"));
    }
}

#[test]
fn a_speed_that_cannot_be_reached_slows_the_clock_and_keeps_mercury() {
    let mut director =
        Director::open(Request::new("solar-system", &[("speed", "1e9"), ("integrator", "leapfrog")]))
            .unwrap();
    assert!(!director.play(1.0, |run| run.steps() < 50_000).unwrap());
    let (run, all) = (director.run(), bodies(director.run()));
    assert_eq!(director.shown_time(), 50_000.0 * in_force(run, "dt"));
    assert!((0.30..0.47).contains(&all[1].position.distance(all[0].position)));
}

fn last_values(director: &Director, label: &str) -> Vec<(String, f64)> {
    let plot = frame_of(director).plot_panel.into_iter().find_map(|block| match block {
        Block::Plot(plot) if plot.y.label.starts_with(label) && plot.y.logarithmic => Some(plot),
        _ => None,
    });
    plot.unwrap().curves.into_iter().map(|curve| (curve.name, curve.points.last().unwrap()[1])).collect()
}

#[test]
fn ghosts_are_the_other_integrators_own_runs_and_leave_the_lead_alone() {
    let set = [("start", "0,0,0,0,0,0,1;1,0,0,0,1,0,1e-9"), ("dt", "0.02")];
    let mut director =
        Director::open(Request::new("three-body", &[&set[..], &[("ghosts", "true")]].concat())).unwrap();
    (0..300).for_each(|_| director.execute(Command::Step).unwrap());
    let errors = last_values(&director, "Energy error");
    let names: Vec<&str> = errors.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["Adaptive", "RK4", "Leapfrog", "Euler", "Explicit Euler", "Constant a"]);
    let [alone, mut explicit] = ["adaptive", "explicit-euler"].map(|integrator| {
        let mut run = from(set[0].1, &[set[1], ("integrator", integrator)]);
        (0..300).for_each(|_| run.step().unwrap());
        run
    });
    assert!(bodies(&alone) == bodies(director.run()) && errors[0].1 < 1e-13);
    assert!((errors[4].1 - (energy(&explicit) / energy(&alone) - 1.0).abs()).abs() < 1e-9);
    // It spirals out as r³ = 1 + 6 dt t.
    run_until(&mut explicit, 10.0 * TAU);
    assert!((bodies(&explicit)[1].position.length() / (1.0 + 0.12 * 10.0 * TAU).cbrt() - 1.0).abs() < 0.08);
}

#[test]
fn the_butterfly_starts_1e_9_away_and_leaves_only_in_chaos() {
    for (scene, gaps) in [("three-body", 0.01..10.0), ("figure-eight", 1e-9..1e-5)] {
        let mut director = Director::open(Request::new(scene, &[("butterfly", "true")])).unwrap();
        director.execute(Command::Step).unwrap();
        assert!((last_values(&director, "Gap")[0].1 / 1e-9 - 1.0).abs() < 0.01);
        director.seek(60.0, |_| true).unwrap();
        assert!(
            gaps.contains(&last_values(&director, "Gap")[0].1),
            "{scene}: {:?}",
            last_values(&director, "Gap")
        );
    }
}

#[test]
fn edits_name_bodies_by_id_and_a_restart_comes_back_to_where_the_start_was_put() {
    let mut run = start("three-body", &[], Purpose::CHANGES);
    run_until(&mut run, 1.0);
    for typed in ["add", "remove 2", "position 3 1,2,3", "velocity 4 0 0 -1", "mass 1 7"] {
        act(&mut run, typed).unwrap();
    }
    let edited = bodies(&run);
    assert_eq!((edited.len(), edited[0].mass), (3, 7.0));
    assert_eq!((edited[1].position, edited[2].velocity), (DVec3::new(1.0, 2.0, 3.0), DVec3::NEG_Z));
    for (typed, cause) in [
        ("mass 2 1", "no body 2"),
        ("mass 1 -1", "from 0 to 1e60"),
        ("position 1 2", "position BODY X Y Z"),
        ("velocity 1 0 0 nan", "not a number"),
        ("remvoe 1", "did you mean \"remove\""),
    ] {
        assert!(
            act(&mut run, typed).unwrap_err().to_string().contains(cause) && bodies(&run) == edited,
            "{typed}"
        );
    }
    act(&mut run, "start-here").unwrap();
    run_until(&mut run, 2.0);
    crate::director::run::restart::restart(&mut run, None).unwrap();
    assert!(run.time() == 0.0 && bodies(&run) == edited);
    assert_eq!(
        run.model().describe().ui_hints.items.iter().map(|item| item.id).collect::<Vec<_>>(),
        [1, 3, 4]
    );
    assert!(refusal("three-body", &[("start", "0,0,0,0,0,0,1;1,2,3")]).contains("start, body 2"));
}

#[test]
fn a_gentle_change_of_g_keeps_the_figure_eight() {
    let mut soft = start("figure-eight", &[("g_change", "gentle"), ("softening", "0.1")], Purpose::NUMBERS);
    set(&mut soft, "G", "2");
    assert_eq!(in_force(&soft, "softening"), 0.05);
    crate::director::run::restart::restart(&mut soft, None).unwrap();
    assert_eq!(in_force(&soft, "softening"), 0.1);

    let mut run = start("figure-eight", &[("g_change", "gentle")], Purpose::NUMBERS);
    set(&mut run, "G", "2");
    let first = bodies(&run);
    run_until(&mut run, 6.32591398 / 4.0);
    assert!((first[0].position.length() - 0.5).abs() < 1e-6 && gap(&bodies(&run), &first) < 1e-7);
}

#[test]
fn the_predicted_path_is_where_the_body_goes() {
    let mut director = Director::open(Request::new("three-body", &[("look.held", "true")])).unwrap();
    let figure = frame_of(&director).figure;
    let (_, range) = figure.lines.iter().find(|(pen, _)| pen.line_style == LineStyle::Dashed).unwrap();
    for time in [0.5, 3.0, 7.0] {
        director.seek(time, |_| true).unwrap();
        let place = bodies(director.run())[0].position;
        assert!(figure.points[range.clone()].iter().any(|(point, _)| point.distance(place) < 0.02));
    }
}

#[test]
fn the_rotating_frame_holds_the_triangle_still_and_handles_still_mean_the_world() {
    let set = [("look.rotating", "true"), ("look.velocities", "true")];
    let mut director = Director::open(Request::new("lagrange", &set)).unwrap();
    let places = |director: &Director| {
        frame_of(director).figure.solids.iter().map(|solid| solid.center).collect::<Vec<_>>()
    };
    let first = places(&director);
    (0..70).for_each(|_| director.execute(Command::Step).unwrap());
    assert!(places(&director).iter().zip(&first).all(|(now, then)| now.distance(*then) < 1e-6));
    cue(&mut director, "camera.follow", "3");
    let before = bodies(director.run());
    (0..4).for_each(|handle| drag(&mut director, handle, DVec3::ZERO));
    assert!(gap(&bodies(director.run()), &before) < 1e-5);
}

#[test]
fn massless_planets_are_judged_per_unit_of_mass_and_framed_where_they_are() {
    let set = [("start", "1000,0,0,0,0,0,1;1100,0,0,0,0.1,0,0"), ("ghosts", "true")];
    let mut director = Director::open(Request::new("three-body", &set)).unwrap();
    director.play(10.0, |_| true).unwrap();
    let (errors, frame) = (last_values(&director, "Energy error"), frame_of(&director));
    assert!(errors[0].1 < 1e-12 && errors[4].1 > 0.05, "{errors:?}");
    assert!(frame.center.x == 1000.0 && (100.0..200.0).contains(&frame.home_radius));
}

#[test]
fn the_planet_is_nearest_after_half_of_keplers_period_at_any_eccentricity() {
    for eccentricity in [0.0, 0.6, 0.99] {
        let set = [("eccentricity", &*eccentricity.to_string()), ("planet_mass", "0.5"), ("G", "2")];
        let mut run = start("kepler", &set, Purpose::NUMBERS);
        run_until(&mut run, std::f64::consts::PI / 3f64.sqrt());
        let gap = bodies(&run)[1].position - bodies(&run)[0].position;
        assert!(gap.distance(DVec3::NEG_X * (1.0 - eccentricity)) < 1e-9, "{gap}");
    }
}
