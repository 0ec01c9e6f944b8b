//! Throws, paint and orbits.

use super::takes::{new_path, player};
use super::*;
use crate::director::recipe;
use crate::view::touch::{Cone, TraceKind, paint};

fn throw(director: &mut Director, typed: &str) -> Result<()> {
    director.execute(Command::Change(
        None,
        Change::parse_action(typed, director.run().model().describe().actions)?,
    ))
}

fn open(name: &str, set: &[(&str, &str)]) -> Director {
    Director::open(Request::new(name, set)).unwrap()
}

fn trace(director: &Director, kind: TraceKind) -> Vec<DVec3> {
    frame_of(director).traces.into_iter().find(|trace| trace.kind == kind).unwrap().points
}

/// Where the stars of the first stroke are.
fn painted(director: &Director) -> Vec<DVec3> {
    let frame = frame_of(director);
    let own = frame
        .stars
        .instances
        .iter()
        .zip(&frame.stars.tints)
        .filter(|(_, tint)| tint.color == paint::next_color(""));
    own.map(|(star, _)| frame.center + glam::Vec3::from(star.position).as_dvec3() * frame.unit).collect()
}

#[test]
fn a_guest_brings_its_mass_and_momentum_and_keeps_them_at_any_count() {
    for (guest, share) in [("hole", 0.15), ("cluster", 0.04), ("galaxy", 0.35)] {
        let mut director = open("plummer", &[("count", "3000")]);
        let before = bodies(director.run());
        throw(&mut director, &format!("{guest} 30 0 0 0 2 0")).unwrap();
        let (after, all) = (bodies(director.run()), summary(director.run()));
        assert!(
            (all.total_mass - 1.0 - share).abs() < 1e-6
                && all.momentum.distance(DVec3::Y * 2.0 * share) < 1e-5
        );
        let mut kept = after.iter().map(|body| body.position);
        assert!(before.iter().all(|body| kept.any(|place| place == body.position)), "{guest}");
        for count in ["700", "9000"] {
            cue(&mut director, "count", count);
            let far: f64 = bodies(director.run())
                .iter()
                .filter(|body| body.position.x > 20.0)
                .map(|body| body.mass)
                .sum();
            assert!(
                (far / share - 1.0).abs() < if guest == "hole" { 1e-5 } else { 0.1 },
                "{guest} {count}: {far}"
            );
        }
        throw(&mut director, "reform").unwrap();
        assert!((summary(director.run()).total_mass - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_thrown_cluster_holds_together_and_a_black_hole_takes_its_predicted_path() {
    let mut director = open("plummer", &[("count", "4000")]);
    cue(&mut director, "look.aim", "hole 6 0 0 0 0.35 0");
    let path = trace(&director, TraceKind::Path);
    throw(&mut director, "hole 6 0 0 0 0.35 0").unwrap();
    throw(&mut director, "cluster 0 0 500 0 0 0").unwrap();
    let spread = |director: &Director| {
        let own: Vec<Body> =
            bodies(director.run()).into_iter().filter(|body| body.position.z > 400.0).collect();
        crate::base::bodies::distances(&own, crate::base::bodies::bulk_center(&own)).at(0.5)
    };
    let (before, start) = (spread(&director), frame_of(&director).center);
    director.seek(10.0, |_| true).unwrap();
    let frame = frame_of(&director);
    let place = start + frame.stars.lenses[0].position.as_dvec3() * frame.unit;
    let miss = path.iter().map(|point| point.distance(place)).fold(f64::MAX, f64::min);
    assert!(place.y > 2.5 && miss < 0.2 && (spread(&director) / before - 1.0).abs() < 0.25, "{place} {miss}");
}

#[test]
fn a_star_stays_on_the_orbit_that_is_shown_and_the_camera_rides_along() {
    let mut director = open("galaxy", &[("count", "2000"), ("look.star", "40"), ("integrator", "leapfrog")]);
    let path = trace(&director, TraceKind::Path);
    director.play(3.0, |_| true).unwrap();
    let place = trace(&director, TraceKind::Ring)[0];
    let miss = path.iter().map(|point| point.distance(place)).fold(f64::MAX, f64::min);
    assert!(miss < 0.03 * place.length() && place.distance(path[0]) > 0.1 * place.length(), "{miss}");
    let cone = Cone { eye: place.with_z(9.0), axis: DVec3::NEG_Z, angle: 4e-4 };
    assert_eq!(director.run().model().stars().unwrap().seen_in(&cone, director.run().asked())[0], 39);
    cue(&mut director, "camera.ride", "true");
    assert!(frame_of(&director).center.distance(place) < 1e-6);
}

#[test]
fn paint_stays_on_its_stars_through_a_rewind_past_a_throw_and_in_a_take() {
    let ((_folder, path), mut director) = (new_path(), open("galaxy", &[("count", "3000")]));
    let first = bodies(director.run());
    director.play(1.0, |_| true).unwrap();
    throw(&mut director, "cluster -40 0 0 0 0 0").unwrap();
    director.execute(Command::Step).unwrap();
    let cone = Cone { eye: DVec3::new(0.8, 0.0, 100.0), axis: DVec3::NEG_Z, angle: 0.003 };
    let ids = director.run().model().stars().unwrap().seen_in(&cone, director.run().asked());
    cue(&mut director, "look.paint", &paint::with_stroke("", ids.clone()));
    let now = painted(&director);
    assert!(now.len() > 30 && now.iter().all(|place| place.truncate().distance(DVec2::X * 0.8) < 0.31));

    std::fs::write(&path, recipe::to_present(&director).text(Container::SceneFile(&path))).unwrap();
    let (mut player, mut again) = player(&path, &[]);
    player.advance(&mut again, 0.0, |_| true).unwrap();
    assert!(moment(&again) == moment(&director));
    director.run().save(&path.with_extension("masscloud"), None, &Default::default()).unwrap();
    assert!(
        moment(&Director::open(Request::new(path.with_extension("masscloud"), &[])).unwrap())
            == moment(&director)
    );

    director.execute(Command::Rewind(0.0)).unwrap();
    // The first two slots are hidden.
    let is_of_the_stroke =
        |place: &DVec3| ids.iter().any(|&id| first[id as usize - 2].position.distance(*place) < 1e-5);
    assert!(painted(&director).len() == now.len() && painted(&director).iter().all(is_of_the_stroke));
}

#[test]
fn a_throw_past_a_limit_is_refused_and_the_run_goes_on() {
    let mut director = open("collision", &[("count", "300")]);
    assert!(throw(&mut director, "hole 1e300 0 0 0 0 0").unwrap_err().to_string().contains("too far"));
    (0..35).for_each(|number| throw(&mut director, &format!("cluster {number} 9 0 0 0 0")).unwrap());

    (0..3).for_each(|number| throw(&mut director, &format!("hole {number} 0 0 0 0 0")).unwrap());
    assert!(throw(&mut director, "galaxy 0 0 9 0 0 0").unwrap_err().to_string().contains("holds 40"));
    assert!(director.execute(Command::Change(None, change(director.run(), "count", "3"))).is_err());
    for count in ["4", "100"] {
        cue(&mut director, "count", count);
        director.execute(Command::Step).unwrap();
        assert!(frame_of(&director).home_radius.is_finite());
    }
}

#[test]
fn a_saved_scene_repeats_the_throws_that_are_still_there_and_a_restart_has_none() {
    let ((_folder, path), mut director) = (new_path(), open("plummer", &[("count", "500")]));
    for action in ["hole 1 0 0 0 0 0", "reform", "cluster 3 0 0 0 0.4 0"] {
        director.execute(Command::Step).unwrap();
        throw(&mut director, action).unwrap();
    }
    let camera = crate::view::camera::Camera::of(director.run().asked());
    std::fs::write(
        &path,
        recipe::from_start(&director, &camera, &Default::default()).text(Container::SceneFile(&path)),
    )
    .unwrap();
    let mut again = Director::open(Request::new(&path, &[])).unwrap();
    assert_eq!(again.run().model().count(), 500);
    again.play(0.5, |_| true).unwrap();
    assert!((summary(again.run()).total_mass - 1.04).abs() < 1e-6);
    director.execute(Command::Restart).unwrap();
    assert_eq!(director.run().model().count(), 500);
}

/// A Plummer sphere in galactic units as a table with ids, names and types, far from the origin.
fn table(folder: &std::path::Path) -> String {
    let (all, path) =
        (bodies(&start("plummer", &[("count", "3000")], Purpose::NUMBERS)), folder.join("a.csv"));
    let row = |(row, Body { position: x, velocity: v, mass }): (usize, &Body)| {
        let (x, kind) = (*x + 1000.0, ["stars", "dark"][row % 2]);
        format!("{},s{row},{kind},{},{},{},{},{},{},{mass}\n", 5000 + row, x.x, x.y, x.z, v.x, v.y, v.z)
    };
    let rows: String = all.iter().enumerate().map(row).collect();
    std::fs::write(&path, format!("id,name,type,x,y,z,vx,vy,vz,mass\n{rows}")).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn what_is_thrown_into_a_file_follows_its_rows_and_outlasts_a_lower_count_and_a_saved_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut director = open(&table(folder.path()), &[("units", "nbody")]);
    let rows = bodies(director.run());
    cue(&mut director, "count", "1000");
    throw(&mut director, "galaxy 1030 1000 1000 0 2 0").unwrap();
    throw(&mut director, "hole 1000 1030 1000 0 0 0").unwrap();
    assert!(
        director
            .execute(Command::Change(None, change(director.run(), "count", "4052")))
            .unwrap_err()
            .to_string()
            .contains("4,051")
    );
    cue(&mut director, "count", "4051");

    let (all, details) = (bodies(director.run()), director.run().model().details());
    assert!(rows.iter().zip(&all).all(|(row, body)| row.position == body.position));
    let mass = |bodies: &[Body]| bodies.iter().map(|body| body.mass).sum::<f64>();
    assert!((mass(&all) - 1.5).abs() < 1e-6 && (mass(&all[3000..]) - 0.5).abs() < 0.02);
    let ids: std::collections::HashSet<u64> = (0..4051).map(|row| details.ids.whole(row)).collect();
    assert_eq!((ids.len(), details.names.get(2999), details.names.len()), (4051, "s2999", 4051));
    assert_eq!([1, 4050].map(|row| details.kinds.name(row)), [Some("dark"), Some("thrown in")]);
    assert!(frame_of(&director).center.distance(DVec3::splat(1000.0)) < 0.2);

    let path = folder.path().join("a.masscloud");
    director.run().save(&path, None, &Default::default()).unwrap();
    let mut again = Director::open(Request::new(&path, &[])).unwrap();
    [&mut director, &mut again].into_iter().for_each(|own| own.execute(Command::Step).unwrap());
    assert!(
        bodies(again.run()) == bodies(director.run())
            && frame_of(&again).stars.instances == frame_of(&director).stars.instances
    );
    director.execute(Command::Restart).unwrap();
    assert!(bodies(director.run()) == rows && in_force(director.run(), "count") == 3000.0);
}

#[test]
fn a_file_s_stars_are_painted_and_keep_to_their_orbits() {
    let folder = tempfile::tempdir().unwrap();
    let mut director = open(&table(folder.path()), &[("units", "nbody"), ("look.show.dark", "false")]);
    let rows = bodies(director.run());
    let cone = Cone { eye: DVec3::new(1001.0, 1000.0, 2000.0), axis: DVec3::NEG_Z, angle: 4e-4 };
    let ids = director.run().model().stars().unwrap().seen_in(&cone, director.run().asked());
    let is_meant = |&row: &u32| row % 2 == 0 && cone.off_axis(rows[row as usize].position).is_some();
    assert!(ids.len() > 20 && ids.len() == (0..3000).filter(is_meant).count() && ids.iter().all(is_meant));
    cue(&mut director, "look.paint", &paint::with_stroke("", ids.clone()));
    cue(&mut director, "look.star", &(ids[0] + 1).to_string());
    let path = trace(&director, TraceKind::Path);

    director.seek(1.5, |_| true).unwrap();
    director.execute(Command::Step).unwrap();
    let now = bodies(director.run());
    let is_of_the_stroke =
        |place: &DVec3| ids.iter().any(|&row| now[row as usize].position.distance(*place) < 1e-4);
    assert!(painted(&director).len() == ids.len() && painted(&director).iter().all(is_of_the_stroke));
    let place = now[ids[0] as usize].position;
    let miss = path.iter().map(|point| point.distance(place)).fold(f64::MAX, f64::min);
    assert!(miss < 0.1 * place.distance(path[0]), "{miss}");
}
