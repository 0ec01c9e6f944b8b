//! The room as a scene: its clock, its changes, its file and its plot panel.

use super::*;
use crate::view::plot_panel::Block;
use std::path::Path;

fn radii_of(run: &Run) -> Vec<f64> {
    run.model().details().extras[0].values.iter().collect()
}

fn assert_apart(run: &Run) {
    let spheres: Vec<(Body, f64)> = run.model().bodies().zip(radii_of(run)).collect();
    for (index, (own, radius)) in spheres.iter().enumerate() {
        assert!(
            spheres[..index]
                .iter()
                .all(|(other, its)| own.position.distance(other.position) > (radius + its) * (1.0 - 1e-9))
        );
    }
}

fn file(folder: &Path, text: &str) -> String {
    std::fs::write(folder.join("start.csv"), text).unwrap();
    folder.join("start.csv").to_str().unwrap().to_owned()
}

#[test]
fn the_state_at_a_time_has_the_same_bits_whatever_dt() {
    for restitution in ["1", "0.6"] {
        let results = ["auto", "0.0013", "0.7", "100"].map(|dt| {
            let mut run = start("spheres", &[("dt", dt), ("restitution", restitution)], Purpose::NUMBERS);
            run_until(&mut run, 11.3);
            (bodies(&run), run.model().describe().readings)
        });
        assert!(results.iter().all(|result| *result == results[0]));
    }
}

#[test]
fn a_pile_that_is_saved_as_it_settles_goes_on_with_the_same_bits() {
    let (folder, mut straight) =
        (tempfile::tempdir().unwrap(), start("spheres", &[("restitution", "0.3")], Purpose::CHANGES));
    let path = folder.path().join("a.masscloud");
    for time in [2.0, 4.5, 9.0] {
        run_until(&mut straight, time);
        straight.save(&path, None, &Default::default()).unwrap();
        let mut resumed = start(path.to_str().unwrap(), &[], Purpose::NUMBERS);
        for run in [&mut straight, &mut resumed] {
            run_until(run, time + 1.0);
            act(run, "toss").unwrap();
            run_until(run, time + 2.0);
        }
        assert!(
            (bodies(&straight), straight.model().describe().readings)
                == (bodies(&resumed), resumed.model().describe().readings)
        );
    }
}

#[test]
fn any_count_fits_and_more_spheres_leave_the_old_ones_where_they_are() {
    let mut run = start("spheres", &[("restitution", "0.8")], Purpose::CHANGES);
    for count in [401, 3000, 50, 1, 700, 100_000, 400] {
        let (before, time) = (bodies(&run), run.time());
        set(&mut run, "count", &count.to_string());
        assert_eq!((run.model().count(), run.time()), (count + 3, time));
        assert!(count < before.len() - 3 || bodies(&run)[..before.len()] == before);
        if count <= 3000 {
            assert_apart(&run);
            run_until(&mut run, time + 0.5);
            assert_apart(&run);
        }
    }
    assert_eq!(in_force(&run, "radius"), 0.1);
}

#[test]
fn a_count_that_cannot_fit_is_refused_with_the_most_that_do() {
    for (radius, count) in [("0.3", "5000"), ("0.05", "10m"), ("1.2", "9")] {
        let message = refusal("spheres", &[("radius", radius), ("count", count), ("fixed", "1")]);
        let most: usize = message
            .split("at most ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .replace(',', "")
            .parse()
            .unwrap();
        assert!(
            refusal("spheres", &[("radius", radius), ("count", &(most + 1).to_string()), ("fixed", "1")])
                .contains("fit")
        );
        if (1..1000).contains(&most) {
            let mut run = start(
                "spheres",
                &[("radius", radius), ("count", &most.to_string()), ("fixed", "1")],
                Purpose::CHANGES,
            );
            run_until(&mut run, 0.05);
            assert_apart(&run);
            let before = bodies(&run);
            assert!(run.apply(change(&run, "count", count)).is_err() && bodies(&run) == before);
        }
    }
}

#[test]
fn gravity_and_restitution_change_only_what_comes_next() {
    let mut run = start("spheres", &[], Purpose::CHANGES);
    for (key, value) in [("gravity", "0"), ("restitution", "0.5"), ("gravity", "20"), ("restitution", "1")] {
        let (before, until) = (bodies(&run), run.time() + 1.0);
        set(&mut run, key, value);
        assert!(bodies(&run) == before);
        let first = energy(&run);
        run_until(&mut run, until);
        assert_eq!((energy(&run) / first - 1.0).abs() < 1e-10, in_force(&run, "restitution") == 1.0);
    }
}

#[test]
fn a_throw_adds_a_sphere_where_it_enters_and_a_shake_wakes_a_pile() {
    let mut run = start("spheres", &[("restitution", "0.2"), ("count", "200")], Purpose::CHANGES);
    run_until(&mut run, 60.0);
    let settled = energy(&run);
    act(&mut run, "throw 0 -10 2.5 0 8 0").unwrap();
    let thrown = *bodies(&run).last().unwrap();
    assert!(
        thrown.velocity == 8.0 * DVec3::Y && thrown.position.distance(DVec3::new(0.0, -2.32, 2.5)) < 1e-5
    );
    // The second goes in behind the first.
    act(&mut run, "throw 0 -10 2.5 0 8 0").unwrap();
    assert_apart(&run);
    assert_eq!(in_force(&run, "count"), 202.0);
    act(&mut run, "shake").unwrap();
    run_until(&mut run, 60.3);
    assert!(
        energy(&run) > 5.0 * settled
            && Ranked::new(run.model().bodies().map(|body| body.position.z)).at(0.2) > 0.4
    );
}

#[test]
fn a_file_gives_the_spheres_in_its_order_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    for text in [
        "x,y,z,vx,vy,vz,mass,radius,fixed\n0,0,2,1,0,0,2,0.25,0\n1,1,0.5,0,0,0,1,0.5,1\n",
        "\u{feff}Fixed;Radius (m);X;Y;Z;VX;VY;VZ;Mass\r\nFALSE;0,25;0;0;2;1;0;0;2\r\nTRUE;0,5;1;1;0,5;0;0;0;1\r\n",
        "x,y,z,vx,vy,vz,mass,r,is_fixed\n0,0,2,1,0,0,2,0.25,\n1,1,0.5,,,,,0.5,yes\n",
        "0 0 2 1 0 0 2 0.25 0\n1 1 0.5 0 0 0 1 0.5 1\n",
    ] {
        let run = start("spheres", &[("bodies", &file(folder.path(), text))], Purpose::NUMBERS);
        assert_eq!(bodies(&run)[0], Body { position: 2.0 * DVec3::Z, velocity: DVec3::X, mass: 2.0 });
        assert_eq!((radii_of(&run), energy(&run)), (vec![0.25, 0.5], 1.0 + 4.0 * 9.81));
        assert_eq!(["count", "fixed"].map(|key| in_force(&run, key)), [1.0; 2]);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_rows() {
    let folder = tempfile::tempdir().unwrap();
    for (rows, expected) in [
        ("0,0,1,1,0.2,0\n1,0,1,1,0.2,0\n0.3,0,1,1,0.2,1", "rows 1 and 3 (lines 2 and 4) overlap by 0.1"),
        ("0,0,1,1,0.2,0\n0,0,0.1,1,0.2,0", "row 2 (line 3): the sphere is not inside the room"),
        ("0,0,1,0,0.2,0", "mass must be above 0"),
        ("0,0,1,1,-0.2,0", "radius must be above 0"),
        ("0,0,1,1,0.2,0\n1,0,1,1,,0", "line 3: radius is"),
        ("0,0,1,1,0.2,2", "not 0 or 1"),
    ] {
        let message = refusal(
            "spheres",
            &[("bodies", &file(folder.path(), &format!("x,y,z,mass,radius,fixed\n{rows}\n")))],
        );
        assert!(message.contains(expected) && message.contains("start.csv"), "{message}");
    }
}

#[test]
fn a_scene_file_finds_its_bodies_beside_it_and_a_saved_run_needs_none() {
    let folder = tempfile::tempdir().unwrap();
    let table = file(folder.path(), "x,y,z,radius\n0,0,2,0.3\n0.1,0,1,0.2\n");
    let [scene, saved] = ["a.toml", "a.masscloud"].map(|name| folder.path().join(name));
    std::fs::write(&scene, "source = 'spheres'\nset = { bodies = 'start.csv' }").unwrap();
    let mut run = start(scene.to_str().unwrap(), &[], Purpose::CHANGES);
    assert!(run.source().file.text(Container::SceneFile(&scene)).contains("bodies = \"start.csv\""));
    run_until(&mut run, 1.0);
    run.save(&saved, None, &Default::default()).unwrap();
    std::fs::remove_file(table).unwrap();
    assert!(bodies(&start(saved.to_str().unwrap(), &[], Purpose::NUMBERS)) == bodies(&run));
}

#[test]
fn the_histograms_of_a_thin_gas_lie_on_their_curves() {
    let mut director =
        Director::open(Request::new("spheres", &[("count", "6000"), ("radius", "0.012")])).unwrap();
    director.seek(30.0, |_| true).unwrap();
    let plots: Vec<_> = frame_of(&director)
        .plot_panel
        .into_iter()
        .filter_map(|block| if let Block::Plot(plot) = block { Some(plot) } else { None })
        .collect();
    assert_eq!(plots.len(), 2);
    for plot in plots {
        let (curve, bars) = (&plot.curves[0].points, plot.curves[1].points.as_chunks::<2>().0);
        let tallest = curve.iter().fold(0.0, |most, point| point[1].max(most));
        for [[left, height], [right, _]] in &bars[1..bars.len() - 1] {
            let pair = curve.windows(2).find(|pair| pair[1][0] >= (left + right) / 2.0).unwrap();
            let expected = pair[0][1]
                + (pair[1][1] - pair[0][1]) * ((left + right) / 2.0 - pair[0][0]) / (pair[1][0] - pair[0][0]);
            assert!(
                (height - expected).abs() < 0.07 * tallest,
                "{} at {left}: {height} {expected}",
                plot.y.label
            );
        }
    }
}

#[test]
fn a_column_that_is_not_understood_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let run = start(
        "spheres",
        &[("bodies", &file(folder.path(), "id,x,y,z,diameter,r_xy\n1,0,0,1,0.5,0.7\n"))],
        Purpose::NUMBERS,
    );
    assert!(run.source().warnings()[0].contains("\"diameter, r_xy\"") && radii_of(&run) == [0.1]);
    assert!(
        refusal("spheres", &[("bodies", &file(folder.path(), "0,0,1,0.5\n"))]).contains("put one on top")
    );
}

#[test]
fn small_spheres_fill_the_gaps_between_large_ones() {
    let run =
        start("spheres", &[("count", "6000"), ("radius", "0.2"), ("radius_spread", "10")], Purpose::NUMBERS);
    assert_apart(&run);
    // Any first part of them is a fair sample, for the count slider.
    assert!(
        (Ranked::new(radii_of(&run)[3..400].iter().copied()).at(0.5) / f64::sqrt(0.004) - 1.0).abs() < 0.2
    );
}
