//! A data file as a source: its units, its physical numbers, and what cannot be run.

use super::*;
use crate::base::bodies::Bodies;
use crate::base::params::Value;
use crate::base::random::Random;
use crate::base::units::Units;
use crate::io::{Cosmology, Output, OutputTable, Stated};
use std::path::{Path, PathBuf};

/// A ball of equal masses whose 2K/|W| is `virial_ratio` under this G.
fn ball(mass: f64, radius: f64, g: f64, virial_ratio: f64) -> Vec<Body> {
    let mut random = Random::new(4, 0, 0);
    // For a uniform sphere, |W| = 3GM²/5R.
    let speed = (virial_ratio * 0.6 * g * mass / radius).sqrt();
    let body = |_| Body {
        position: radius * random.unit().cbrt() * random.direction(),
        velocity: speed * random.direction(),
        mass: mass / 800.0,
    };
    (0..800).map(body).collect()
}

fn table(folder: &Path, header: &str, bodies: &[Body]) -> PathBuf {
    let row = |Body { position: x, velocity: v, mass }: &Body| {
        crate::base::text::list(&[x.x, x.y, x.z, v.x, v.y, v.z, *mass]) + "\n"
    };
    std::fs::write(folder.join("a.csv"), format!("{header}\n{}", String::from_iter(bodies.iter().map(row))))
        .unwrap();
    folder.join("a.csv")
}

fn snapshot(folder: &Path, bodies: &[Body], stated: Stated) -> PathBuf {
    let output_table = OutputTable {
        count: bodies.len(),
        bodies: Box::new(|| Box::new(bodies.iter().copied())),
        details: Default::default(),
        is_single: [false; 3],
        has_velocities: true,
        has_masses: true,
        is_trajectory: false,
        is_lab: false,
        time: 0.25,
        units: Some(Units::GADGET),
        gravity: Some((Units::GADGET.g, 2.0)),
        stated,
    };
    let path = folder.join("a.hdf5");
    Output::of(&path).unwrap().write(&path, &output_table).unwrap();
    path
}

fn open(path: &Path, set: &[(&str, &str)]) -> Source {
    Source::open(Request::new(path, set)).unwrap()
}

const PLAIN: &str = "x,y,z,vx,vy,vz,mass";

#[test]
fn unlabeled_bodies_get_the_units_in_which_they_are_nearest_to_balance() {
    let folder = tempfile::tempdir().unwrap();
    for (key, mass, radius, g, virial_ratio) in [
        ("nbody", 1.0, 1.0, 1.0, 1.0),
        ("nbody", 1.0, 1.0, 1.0, 0.01),
        ("nbody", 5.0, 1.0, 1.0, 1e-8),
        ("cluster", 800.0, 2.0, 4.3e-3, 0.5),
        ("years", 3.0, 10.0, 39.5, 1.0),
        ("solar", 3.0, 10.0, 2.96e-4, 1.5),
        ("gadget", 100.0, 20.0, 44985.0, 1.0),
        ("kpc", 1e12, 20.0, 4.3e-6, 1.0),
        ("si", 1e33, 3e16, 6.67e-11, 0.2),
        ("km", 1e33, 3e13, 6.67e-20, 1.0),
        ("cgs", 1e36, 3e18, 6.67e-8, 1.0),
    ] {
        let source = open(&table(folder.path(), PLAIN, &ball(mass, radius, g, virial_ratio)), &[]);
        assert!(source.units().key == key && source.check_runnable().is_ok(), "{key}: {:?}", source.units());
    }
    let body = |x: f64, vy: f64, mass: f64| Body { position: DVec3::X * x, velocity: DVec3::Y * vy, mass };
    for (header, earth, sun, expected_gm) in [
        (PLAIN, body(1.0, 29.7847, 0.0), 1.0, 887.128),
        ("x,y,z,vx,vy,vz,Msun", body(1.0, 0.0172, 3e-6), 1.0, 2.9591e-4),
        ("x,y,z,vx,vy,vz,GM", body(1.496e8, 29.78, 4e5), 1.32712e11, 1.32712e11),
        ("x,y,z,vx,vy,vz,GM", body(1.0, 0.0172, 4e5), 1.32712e11, 2.9591e-4),
        ("x (10^6 km),y,z,vx (km/s),vy,vz,m (10^24 kg)", body(149.6, 29.78, 6.0), 1.9884e6, 1.32712e5),
    ] {
        let source = open(&table(folder.path(), header, &[body(0.0, 0.0, sun), earth]), &[]);
        assert!((source.units().g * sun / expected_gm - 1.0).abs() < 1e-4, "{header}: {:?}", source.units());
    }
}

#[test]
fn units_in_doubt_are_refused_with_the_candidates_unless_g_or_units_are_given() {
    let folder = tempfile::tempdir().unwrap();
    for (bodies, candidates) in
        [(ball(500.0, 1.0, 1.13e-3, 1.0), ["solar", "cluster"]), (ball(1e33, 3e16, 2e-15, 1.0), ["si", "km"])]
    {
        let path = table(folder.path(), PLAIN, &bodies);
        let refusal = open(&path, &[]).check_runnable().unwrap_err().to_string();
        assert!(candidates.iter().all(|key| refusal.contains(&format!("\n    {key} "))), "{refusal}");
        assert!(
            [("G", "2"), ("units", "si")].iter().all(|&set| open(&path, &[set]).check_runnable().is_ok())
        );
        let at_rest = Vec::from_iter(bodies.iter().map(|body| Body { velocity: DVec3::ZERO, ..*body }));
        assert!(open(&table(folder.path(), PLAIN, &at_rest), &[]).check_runnable().is_ok());
    }
}

#[test]
fn a_comoving_halo_across_the_edge_of_its_box_runs_whole_and_in_physical_units() {
    let (a, h, side): (f64, f64, f64) = (0.25, 0.7, 75_000.0);
    let hubble = 0.1 * h * (0.3 / a.powi(3) + 0.7).sqrt();
    let halo = ball(100.0, 50.0, Units::GADGET.g, 1.0);
    let center = halo.iter().map(|body| body.position).sum::<DVec3>() / 800.0;
    let stored = |body: &Body| Body {
        position: (body.position * h / a + DVec3::new(20.0, 30_000.0, -30.0)).rem_euclid(DVec3::splat(side)),
        velocity: (body.velocity - hubble * (body.position - center)) / a.sqrt(),
        mass: body.mass * h,
    };
    let cosmology =
        Cosmology { scale_factor: a, h: Some(h), omega_matter: Some(0.3), ..Cosmology::default() };
    let stated = Stated { period: Some(DVec3::splat(side)), cosmology: Some(cosmology), ..Stated::default() };
    let folder = tempfile::tempdir().unwrap();
    let path = snapshot(folder.path(), &Vec::from_iter(halo.iter().map(stored)), stated);

    let run = Run::start(open(&path, &[]), Purpose::CHANGES).unwrap();
    let found: Bodies = run.model().bodies().collect();
    let shift = found.get(0).position - halo[0].position;
    for (found, expected) in found.iter().zip(&halo) {
        assert!(
            (found.position - shift).distance(expected.position) < 1e-4
                && found.velocity.distance(expected.velocity) < 1e-3
        );
    }
    assert!(
        (found.summary().total_mass - 100.0).abs() < 1e-4
            && (run.source().data().unwrap().summary.total_mass - 70.0).abs() < 1e-9
    );
    assert_eq!(
        run.in_force().value("softening"),
        Some(&Value::Number(crate::base::text::rounded(2.0 * a / h, 14)))
    );
    run.save(&folder.path().join("a.masscloud"), None, &Default::default()).unwrap();
    let again = Run::start(open(&folder.path().join("a.masscloud"), &[]), Purpose::CHANGES).unwrap();
    assert!(again.model().bodies().eq(found.iter()));

    // A scene file from before `raw` replays with the stored numbers, as it was made.
    let old = "source = 'a.hdf5'\n[set]\nunits = 'gadget'\ncolumns = 'auto'\nstride = 1\nmodel = 'cloud'\n";
    std::fs::write(folder.path().join("old.toml"), old).unwrap();
    let old = Run::start(open(&folder.path().join("old.toml"), &[]), Purpose::NUMBERS).unwrap();
    assert!(old.model().bodies().next().unwrap().position.distance(stored(&halo[0]).position) < 0.02);
}

#[test]
fn a_whole_periodic_box_is_shown_but_not_run_and_a_halo_that_reaches_its_walls_is_run() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(1, 0, 0));
    let stated = Stated { period: Some(DVec3::splat(10.0)), ..Stated::default() };
    let halo = Vec::from_iter(
        ball(1.0, 5.0, 1.0, 1.0).into_iter().map(|body| Body { position: body.position + 5.0, ..body }),
    );
    assert!(open(&snapshot(folder.path(), &halo, stated), &[]).check_runnable().is_ok());
    let filled = halo.iter().map(|body| Body {
        position: 10.0 * DVec3::new(random.unit(), random.unit(), random.unit()),
        ..*body
    });
    let path = snapshot(folder.path(), &Vec::from_iter(filled), stated);
    let mut director = Director::open(Request::new(&path, &[])).unwrap();
    assert_eq!(frame_of(&director).stars.instances.len(), 800);
    assert!(director.execute(Command::Step).unwrap_err().to_string().contains("whole periodic box"));
    assert!(Director::open(Request::new(&path, &[("raw", "true")])).unwrap().execute(Command::Step).is_ok());
}

#[test]
fn a_trajectory_plays_with_trails_that_follow_its_orbits_and_runs_when_gravity_is_set() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    for count in [2, 150] {
        // The times are in another unit than the velocities.
        let row = |row: usize| {
            let (step, id) = (row / count, 1 + row % count);
            let way = DVec2::from_angle(0.5 * step as f64 + id as f64) * id as f64;
            format!("{},{id},{},{},{},{},1\n", 10 * step, way.x, way.y, -way.y, way.x)
        };
        std::fs::write(&path, format!("t,id,x,y,vx,vy,m\n{}", String::from_iter((0..12 * count).map(row))))
            .unwrap();
        let mut director = Director::open(Request::new(&path, &[])).unwrap();
        director.seek(75.0, |_| true).unwrap();
        let frame = frame_of(&director);
        let trails = frame
            .figure
            .lines
            .iter()
            .filter(|(pen, _)| pen.line_style == crate::view::figure::LineStyle::Trail);
        let trails = trails.map(|(_, points)| {
            Vec::from_iter(frame.figure.points[points.clone()].iter().map(|point| point.0))
        });
        let trails = Vec::from_iter(trails.chain(frame.traces.iter().map(|trace| trace.points.clone())));
        assert_eq!(trails.len(), count.min(40));
        for trail in trails {
            let radius = trail[0].length().round();
            assert!(
                trail.len() > 40 && trail.iter().all(|point| (point.length() / radius - 1.0).abs() < 2e-4)
            );
        }
        assert!(open(&path, &[("G", "1")]).is_simulated());
    }
}

#[test]
fn an_earlier_scene_file_of_a_few_bodies_takes_all_that_its_data_now_gives() {
    let folder = tempfile::tempdir().unwrap();
    let old =
        "source = 'a.csv'\n[set]\nunits = 'nbody'\ncolumns = 'auto'\nstride = 1\nmodel = 'few'\ncount = 2\n";
    std::fs::write(folder.path().join("old.toml"), old).unwrap();
    std::fs::write(folder.path().join("a.csv"), "x,y,z\n0,0,0\n1,0,0\n0,2,0\n").unwrap();
    let run = Run::start(open(&folder.path().join("old.toml"), &[]), Purpose::NUMBERS).unwrap();
    assert_eq!(run.model().count(), 3);
}

#[test]
fn a_lower_count_keeps_the_share_of_stars_beside_a_heavier_halo() {
    let mut all = bodies(&start("plummer", &[("count", "8000")], Purpose::NUMBERS));
    all[..4000].iter_mut().for_each(|body| body.mass *= 10.0);
    let (_folder, path) = table_of(&all);
    let kept = bodies(&start(&path, &[("units", "nbody"), ("count", "2000")], Purpose::NUMBERS));
    let heaviest = kept.iter().map(|body| body.mass).fold(0.0, f64::max);
    let stars = kept.iter().filter(|body| body.mass < 0.5 * heaviest).count();
    assert!((900..1100).contains(&stars), "{stars}");
}

#[test]
fn a_time_in_parsecs_over_kilometers_a_second_is_shown_in_millions_of_years() {
    let bodies = [-1.0, 1.0].map(|x| Body { position: DVec3::X * x, velocity: DVec3::ZERO, mass: 1.0 });
    let (_folder, path) = table_of(&bodies);
    let clock = |set: &[(&str, &str)]| start(&path, set, Purpose::NUMBERS).shown_units().clock(10.0, 2);
    // A parsec is 3.0857e13 km, and a million years are 3.1558e13 s.
    assert_eq!(clock(&[("units", "cluster")]), "9.78 Myr");
    assert_eq!(clock(&[("units", "gadget")]), "9.78 Gyr");
    assert_eq!(clock(&[("units", "cluster"), ("look.real_units", "false")]), "10.00 pc/(km/s)");
    assert_eq!(clock(&[("units", "solar")]), "10.00 days");
}
