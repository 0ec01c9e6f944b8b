use super::*;
use crate::base::random::Random;

fn typed(points: &[DVec3]) -> String {
    points.iter().map(|point| crate::base::text::list(&point.to_array())).collect::<Vec<_>>().join(";")
}

fn place(run: &Run) -> DVec3 {
    DVec3::from_slice(&coordinate(run, "position"))
}

#[test]
fn the_ball_goes_out_and_back_through_the_worked_points() {
    let mut run = start("bezier", &[("duration", "4")], Purpose::NUMBERS);
    for (time, expected) in [
        (1.0, [0.90625, 1.125, 0.15625]),
        (2.0, [2.0, 1.5, 0.5]),
        (4.0, [4.0, 0.0, 1.0]),
        (6.0, [2.0, 1.5, 0.5]),
    ] {
        run_until(&mut run, time);
        assert!(place(&run).distance(expected.into()) < 1e-13, "{time}");
    }
    // p′ = (4.5, 0, 1.5) and p″ = (0, −12, 0) there.
    assert!(bodies(&run)[0].velocity.distance(DVec3::new(-4.5, 0.0, -1.5) / 4.0) < 1e-13);
    assert!((coordinate(&run, "curvature")[0] - 12.0 / 22.5).abs() < 1e-13);
}

#[test]
fn length_and_pace_are_exact_wherever_a_cusp_lies() {
    // (s², s³) has the length ((4 + 9s²)^1.5 − 8) / 27 to either side of its cusp at s = 0.
    let arm = |s: f64| s.signum() * ((4.0 + 9.0 * s * s).powf(1.5) - 8.0) / 27.0;
    let mut random = Random::new(5, 0, 0);
    // Some lie just beside where a segment would be halved.
    for share in
        (0..30).map(|_| random.unit()).chain([0.0, 0.5, 0.5004, 0.2493, 0.0007, 1.0]).collect::<Vec<_>>()
    {
        let (from, to) = (-2.0 * share, 2.0 - 2.0 * share);
        let (turn, shift) = (glam::DQuat::from_scaled_axis(random.direction()), 1e3 * random.direction());
        let point = |s: f64, lead: f64| {
            shift + turn * DVec3::new(s * s + lead * 2.0 * s, s * s * s + lead * 3.0 * s * s, 0.0)
        };
        let points =
            typed(&[point(from, 0.0), point(from, 2.0 / 3.0), point(to, -2.0 / 3.0), point(to, 0.0)]);
        let mut run = start(
            "bezier",
            &[("points", &points), ("pace", "distance"), ("duration", "1")],
            Purpose::NUMBERS,
        );
        let length = arm(to) - arm(from);
        assert!((coordinate(&run, "length")[0] - length).abs() < 1e-10, "{share}");
        for s in [0.1, 0.5, share, 0.9].map(|part| from + 2.0 * part) {
            crate::director::run::restart::restart(&mut run, None).unwrap();
            run_until(&mut run, (arm(s) - arm(from)) / length);
            assert!(place(&run).distance(point(s, 0.0)) < 1e-9, "{share} {s}");
        }
    }
}

#[test]
fn coincident_points_keep_the_pace_even() {
    let points = "0,0,0;0,0,0;0,0,0;3,0,0; 3,0,0;3,0,0;3,0,0; 3,0,0;3,2,0;3,2,0";
    let mut run =
        start("bezier", &[("points", points), ("pace", "distance"), ("duration", "5")], Purpose::NUMBERS);
    for time in (1..=50).map(|tenth| f64::from(tenth) / 10.0) {
        run_until(&mut run, time);
        assert!(place(&run).distance(DVec3::new(time.min(3.0), (time - 3.0).max(0.0), 0.0)) < 1e-9, "{time}");
    }
    let mut dot = Director::open(Request::new(
        "bezier",
        &[("points", "1,1,1;1,1,1;1,1,1;1,1,1"), ("pace", "distance")],
    ))
    .unwrap();
    dot.seek(1.0, |_| true).unwrap();
    assert_eq!((frame_of(&dot).center_of_mass, coordinate(dot.run(), "length")), (DVec3::ONE, vec![0.0]));
}

#[test]
fn joins_stay_smooth_if_wanted_and_the_ball_keeps_its_place() {
    let points = |run: &Run| {
        run.model()
            .describe()
            .ui_hints
            .items
            .iter()
            .map(|item| DVec3::from_slice(&item.fields[0].values))
            .collect::<Vec<_>>()
    };
    let kink = |run: &Run| (points(run)[2] + points(run)[4]).distance(2.0 * points(run)[3]);
    let mut run = start("bezier", &[], Purpose::CHANGES);
    run_until(&mut run, 2.0);
    let ball = place(&run);
    act(&mut run, "add").unwrap();
    set(&mut run, "pace", "distance");
    set(&mut run, "duration", "9");
    assert!(points(&run).len() == 7 && kink(&run) < 1e-12 && place(&run).distance(ball) < 1e-12);
    act(&mut run, "position 5 9 9 9").unwrap();
    assert!(kink(&run) > 1.0);
    set(&mut run, "smooth", "true");
    for (typed, index) in [("position 3 1 2 3", 2), ("position 4 1 2 3", 3), ("position 5 1 2 3", 4)] {
        act(&mut run, typed).unwrap();
        assert!(kink(&run) < 1e-12 && points(&run)[index] == DVec3::new(1.0, 2.0, 3.0));
    }
    act(&mut run, "remove").unwrap();
    assert!(
        act(&mut run, "remove").is_err()
            && act(&mut run, "position 5 0 0 0").is_err()
            && points(&run).len() == 4
    );
}

#[test]
fn bad_points_are_refused_by_number() {
    for (points, cause) in [
        ("0,0,0;1,1,1;2,2,2;3,3,3;4,4,4", "(3n + 1, up to 3001), not 5"),
        ("", "3n + 1"),
        ("0,0,0;1,1;2,2,2;3,3,3", "number 2: write three numbers"),
        ("0,0,0;1,1,1;2,inf,2;3,3,3", "number 3: \"inf\" is not a number"),
    ] {
        assert!(refusal("bezier", &[("points", points)]).contains(cause), "{points}");
    }
}
