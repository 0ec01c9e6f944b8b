//! Point masses at any count: which files become them, and how exact they are. The adaptive integrator, which the labs'
//! tests hold to round-off, gives the expected positions.

use super::*;
use crate::base::random::Random;
use std::f64::consts::TAU;

const SUN: Body = Body { position: DVec3::ZERO, velocity: DVec3::ZERO, mass: 1.0 };

/// A body at the far end of an ellipse about `primary`, turned by `angle` about z, with G = 1.
fn orbiting(primary: Body, mass: f64, [axis, eccentricity, angle]: [f64; 3]) -> Body {
    let (way, speed) = (
        DVec2::from_angle(angle),
        ((primary.mass + mass) * (1.0 - eccentricity) / (1.0 + eccentricity) / axis).sqrt(),
    );
    let heading = way.perp().extend(0.1 * (7.0 * angle).sin()).normalize();
    Body {
        position: primary.position + way.extend(0.0) * axis * (1.0 + eccentricity),
        velocity: primary.velocity + heading * speed,
        mass,
    }
}

/// A sun, an Earth with its moon, a Jupiter, and a belt of bodies with this mass.
fn planetary_system(belt: u64, mass: f64) -> Vec<Body> {
    let earth = orbiting(SUN, 3e-6, [1.0, 0.02, 1.0]);
    let asteroid = |number| {
        let mut random = Random::new(3, 0, number);
        orbiting(SUN, mass, [random.between(2.0, 3.3), random.between(0.0, 0.3), random.angle()])
    };
    let heavy =
        [SUN, earth, orbiting(earth, 3.7e-8, [0.00257, 0.05, 0.0]), orbiting(SUN, 9.5e-4, [5.2, 0.05, 4.0])];
    heavy.into_iter().chain((0..belt).map(asteroid)).collect()
}

fn cluster(count: usize) -> Vec<Body> {
    bodies(&start("plummer", &[("count", &count.to_string()), ("mass_spread", "1")], Purpose::NUMBERS))
}

fn open(bodies: &[Body], set: &[(&str, &str)]) -> Run {
    start(&table_of(bodies).1, &[&[("units", "nbody")], set].concat(), Purpose::WINDOW)
}

fn semi_major_axis(first: Body, second: Body) -> f64 {
    1.0 / (2.0 / first.position.distance(second.position)
        - first.velocity.distance_squared(second.velocity) / (first.mass + second.mass))
}

#[test]
fn planets_a_moon_and_a_belt_are_right_after_a_year_at_any_count() {
    for belt in [97, 700] {
        let [mut usual, mut exact] =
            ["auto", "adaptive"].map(|name| open(&planetary_system(belt, 1e-12), &[("integrator", name)]));
        assert_eq!(
            ["model", "integrator", "softening"].map(|key| text_in_force(&usual, key)),
            ["few", "hermite", "0"]
        );
        [&mut usual, &mut exact].into_iter().for_each(|run| run_until(run, TAU));
        let worst = bodies(&usual)
            .iter()
            .zip(bodies(&exact))
            .map(|(a, b)| a.position.distance(b.position))
            .fold(0.0, f64::max);
        assert!(worst < 1e-6, "{belt}: {worst}");
    }
}

#[test]
fn an_eccentric_planet_among_light_bodies_keeps_the_energy() {
    let mut all = planetary_system(120, 1e-9);
    all.splice(1..4, [orbiting(SUN, 1e-3, [0.7, 0.95, 0.0])]);
    let drift = worst_drift(&mut open(&all, &[]), 200.0);
    assert!(drift < 1e-6, "{drift}");
}

#[test]
fn a_hard_binary_in_a_cluster_keeps_its_axis() {
    let mut stars = cluster(300);
    let outer = stars.iter().position(|star| (1.0..2.0).contains(&star.position.length())).unwrap();
    stars.swap(0, outer);
    stars[1] = orbiting(stars[0], stars[1].mass, [0.005, 0.0, 0.0]);
    let mut run = open(&stars, &[]);
    assert!(worst_drift(&mut run, 1.0) < 1e-7);
    let stars = bodies(&run);
    assert!((semi_major_axis(stars[0], stars[1]) / 0.005 - 1.0).abs() < 0.01);
}

#[test]
fn light_bodies_pull_nothing_unless_they_have_a_satellite_or_are_asked_to() {
    let mut all = planetary_system(600, 1e-12);
    all.push(orbiting(all[9], 0.0, [2e-5, 0.0, 0.0]));
    // The pull of the belt on one of its bodies is the difference from that of the four heavy ones.
    let belt_pull = |set: &[(&str, &str)]| {
        let found = open(&all, set).model().gravity().unwrap().forces().nth(20).unwrap().potential;
        (found - crate::physics::law::true_pull(&[&all[..4], &all[20..21]].concat(), 4, 1.0, 0.0).1).abs()
    };
    assert!(belt_pull(&[]) < 1e-11 && belt_pull(&[("test_mass", "0")]) > 1e-10);
    let mut run = open(&all, &[]);
    run_until(&mut run, 3.0);
    let end = bodies(&run);
    assert!((semi_major_axis(end[9], end[604]) / 2e-5 - 1.0).abs() < 0.1);
}

#[test]
fn the_model_follows_from_what_the_bodies_are() {
    let (belt, stars, sample) = (planetary_system(6000, 0.0), cluster(400), cluster(5001));
    let heavy_belt = planetary_system(30_001, 1e-7);
    let cases = [
        (&belt, &[][..], "point masses in f64, since one of them has"),
        (&belt, &[("count", "6004")], "point masses in f64"),
        (&belt, &[("count", "500")], "a cloud in f32 with no softening, since a count"),
        (&belt, &[("softening", "0.01")], "a cloud, since a softening is set"),
        (&belt, &[("solver", "tree")], "a cloud, since solver=tree"),
        (&belt, &[("model", "cloud")], "a cloud, since model=cloud"),
        (&belt, &[("model", "by-count")], "a cloud, since model=by-count"),
        (&heavy_belt, &[], "a cloud in f32 with no softening"),
        (&stars, &[], "point masses in f64, since up to 5,000"),
        (&stars, &[("solver", "center")], "a cloud, since they are under center pull"),
        (&stars, &[("integrator", "leapfrog")], "a cloud, since the integrator"),
        (&sample, &[], "a cloud, since over 5,000"),
        (&sample, &[("model", "few")], "point masses in f64, since model=few"),
    ];
    for (bodies, set, expected) in cases {
        let source = Source::open(Request::new(&table_of(bodies).1, &[&[("G", "1")], set].concat())).unwrap();
        let sentence = source.data().unwrap().model.unwrap().sentence();
        assert!(sentence.contains(expected), "{set:?}: {sentence}");
        let is_unsoftened = source.settings.value("softening").unwrap().as_number() == Some(0.0);
        assert_eq!(is_unsoftened, !expected.starts_with("a cloud,"), "{set:?}");
    }
    assert!(refusal(&table_of(&heavy_belt).1, &[("G", "1"), ("model", "few")]).contains("raise test_mass"));
}

#[test]
fn point_masses_that_are_written_as_hdf5_open_as_point_masses() {
    for bodies in [planetary_system(200, 1e-12), cluster(200)] {
        let (run, folder) = (open(&bodies, &[]), tempfile::tempdir().unwrap());
        let path = folder.path().join("a.hdf5");
        crate::io::Output::of(&path).unwrap().write(&path, &run.output_table()).unwrap();
        assert_eq!(text_in_force(&start(path.to_str().unwrap(), &[], Purpose::NUMBERS), "model"), "few");
    }
}

#[test]
fn a_scene_file_of_format_1_keeps_the_model_that_the_count_gave() {
    let (folder, _) = table_of(&planetary_system(200, 0.0));
    let model = |format: u32, more: &str| {
        let path = folder.path().join("scene.toml");
        std::fs::write(&path, format!("format = {format}\nsource = 'bodies.csv'\n[set]\nG = 1\n{more}"))
            .unwrap();
        text_in_force(&start(path.to_str().unwrap(), &[], Purpose::NUMBERS), "model")
    };
    assert_eq!(
        [model(1, ""), model(1, "model = 'auto'"), model(1, "model = 'few'")],
        ["cloud", "cloud", "few"]
    );
    assert_eq!([model(2, ""), model(2, "[[change]]\nat = 1\naction = 'hole 9 0 0 0 0 0'")], ["few", "cloud"]);
}

#[test]
fn only_the_heavy_bodies_get_trails_and_the_rest_are_points() {
    let mut run = open(&planetary_system(900, 1e-12), &[]);
    run_until(&mut run, 1.0);
    assert_eq!(run.model().describe().ui_hints.items.len(), 4);
    let frame = frame_of(&Director::of(run));
    assert_eq!((frame.figure.solids.len(), frame.stars.star_count()), (4, 900));
    let frame = frame_of(&Director::of(open(&cluster(300), &[])));
    assert!(frame.figure.is_empty() && frame.stars.star_count() == 300);
}

#[test]
fn bodies_at_one_place_massless_unbound_or_too_tight_run_or_are_named() {
    let with = |body: Body| [&planetary_system(200, 1e-12)[..], &[body]].concat();
    let (jupiter, far) = (planetary_system(0, 0.0)[3], DVec3::X * 9.0);
    let outcome = |bodies: &[Body]| {
        let mut run = open(bodies, &[]);
        let error = (0..40).find_map(|_| run.step().err()).map(|error| error.to_string());
        [run.source().warnings().join(" "), error.unwrap_or_default()]
    };
    assert_eq!(outcome(&with(Body { position: far, velocity: 50.0 * DVec3::Y, mass: 0.0 })), ["", ""]);
    assert_eq!(
        outcome(&Vec::from_iter(cluster(200).into_iter().map(|star| Body { mass: 0.0, ..star }))),
        ["", ""]
    );
    let [warning, error] = outcome(&with(jupiter));
    assert!(warning.contains("body 205 is a duplicate of body 4") && error.is_empty());
    assert!(
        outcome(&with(Body { velocity: DVec3::Z, ..jupiter }))[1]
            .contains("body 4 and body 205 collide at t = 0")
    );
    let [warning, error] = outcome(&with(orbiting(jupiter, 1e-4, [1e-6, 0.0, 0.0])));
    assert!(
        warning.contains("bodies 4 and 205") && error.contains("body 4 and body 205 circle each other"),
        "{error}"
    );
}

#[test]
fn the_trojans_stay_and_the_hildas_librate_for_five_centuries() {
    let mut run = start("asteroids", &[("count", "2005")], Purpose::NUMBERS);
    let g = in_force(&run, "G");
    // The semi-major axis, the mean longitude and the longitude of the perihelion.
    let elements = |body: &Body, sun: &Body| {
        let (x, v) =
            (body.position - sun.position, (body.velocity - sun.velocity) / (g * (1.0 + body.mass)).sqrt());
        let (axis, pole) = (1.0 / (2.0 / x.length() - v.length_squared()), x.cross(v).normalize());
        let apse = glam::DQuat::from_rotation_arc(pole, DVec3::Z) * (v.cross(x.cross(v)) - x.normalize());
        let (e_sin, e_cos, perihelion) =
            (x.dot(v) / axis.sqrt(), 1.0 - x.length() / axis, apse.truncate().to_angle());
        [axis, e_sin.atan2(e_cos) - e_sin + perihelion, perihelion]
    };
    let all = |run: &Run| {
        let bodies = bodies(run);
        Vec::from_iter(bodies[1..].iter().map(|body| elements(body, &bodies[0])))
    };
    let first = all(&run);
    let group = |axes: std::ops::Range<f64>| {
        Vec::from_iter((4..first.len()).filter(|&index| axes.contains(&first[index][0])))
    };
    let (mut trojans, mut hildas) = (group(5.0..5.5), group(3.8..4.2));
    let counts = [trojans.len(), hildas.len()];
    let degrees = |angle: f64| DVec2::from_angle(angle).to_angle().to_degrees();
    for decade in 1..=50 {
        run_until(&mut run, 3652.5 * f64::from(decade));
        let now = all(&run);
        let lead = |all: &[[f64; 3]], index: usize| degrees(all[index][1] - all[0][1]);
        trojans.retain(|&index| (20.0..130.0).contains(&(lead(&now, index) * lead(&first, index).signum())));
        hildas.retain(|&index| degrees(3.0 * now[0][1] - 2.0 * now[index][1] - now[index][2]).abs() < 120.0);
    }
    println!("{} Trojans and {} Hildas of {counts:?}", trojans.len(), hildas.len());
    assert!(counts[0] > 200 && trojans.len() * 100 >= counts[0] * 99, "{} of {counts:?}", trojans.len());
    assert!(counts[1] > 150 && hildas.len() * 100 >= counts[1] * 90, "{} of {counts:?}", hildas.len());
    // The 3:1 resonance is at 2.50 AU.
    let near = |axis: f64| all(&run).iter().filter(|own| (own[0] - axis).abs() < 0.015).count();
    assert!(5 * near(2.501) < near(2.4) && 5 * near(2.501) < near(2.6));
}
