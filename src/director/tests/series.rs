use super::*;
use crate::base::bodies::{Bodies, Details, Numbers};
use crate::base::error::Remedy;
use crate::base::units::Units;
use crate::director::recipe;
use crate::io::{Output, OutputTable};
use std::borrow::Cow;
use std::path::Path;

const GAP: f64 = 0.5;

/// On a circle whose radius is its id, once around in 2π.
fn orbiting(id: u64, time: f64) -> Body {
    let way = DVec2::from_angle(time + id as f64) * id as f64;
    Body { position: way.extend(0.0), velocity: way.perp().extend(0.0), mass: 1.0 }
}

/// Each has the bodies in another order.
fn write_snapshot(path: &Path, number: u64) {
    let (ids, time) =
        (Vec::from_iter((0..200).map(|row| 1 + (row + 37 * number) % 200)), GAP * number as f64);
    let bodies: Bodies = ids.iter().map(|&id| orbiting(id, time)).collect();
    let table = OutputTable {
        count: 200,
        bodies: Box::new(|| Box::new(bodies.iter())),
        details: Cow::Owned(Details { ids: Numbers::U64(ids), ..Details::default() }),
        is_single: [false; 3],
        has_velocities: true,
        has_masses: true,
        time,
        is_trajectory: false,
        is_lab: false,
        units: Some(Units::NBODY),
        stated: Default::default(),
        gravity: None,
    };
    Output::of(path).unwrap().write(path, &table).unwrap();
}

fn series(extension: &str, count: u64) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    (0..count)
        .for_each(|number| write_snapshot(&folder.path().join(format!("snap_{number}.{extension}")), number));
    std::fs::write(folder.path().join("energy_1.txt"), "1 2 3\n").unwrap();
    folder
}

/// The largest error of a position, over its radius.
fn error(director: &Director, time: f64) -> f64 {
    let (model, ids) = (director.run().model(), director.run().model().details().ids);
    let error = |(row, body): (usize, Body)| {
        body.position.distance(orbiting(ids.whole(row), time).position) / ids.get(row)
    };
    model.bodies().enumerate().map(error).fold(0.0, f64::max)
}

#[test]
fn between_snapshots_bodies_follow_their_orbits_by_id_whether_or_not_the_files_give_times() {
    for (extension, per_file) in [("hdf5", GAP), ("csv", 1.0)] {
        let folder = series(extension, 12);
        for name in [
            folder.path().to_owned(),
            folder.path().join("snap_*"),
            folder.path().join(format!("snap.{extension}")),
        ] {
            let mut director = Director::open(Request::new(name, &[])).unwrap();
            assert!(!director.paused() && director.run().span() == (0.0..=11.0 * per_file));
            for files in [0.5, 1.25, 2.5, 10.5, 3.0, 2.9, 11.0, 0.1] {
                director.seek(files * per_file, |_| true).unwrap();
                // Hermite's bound is h⁴/384, and a straight line would miss by h²/8.
                assert!(error(&director, files * GAP) <= 1.01 * GAP.powi(4) / 384.0, "{extension} {files}");
            }
        }
    }
}

#[test]
fn a_step_is_a_snapshot_and_a_take_of_a_series_replays() {
    let folder = series("hdf5", 4);
    let mut director = Director::open(Request::new(folder.path(), &[("look.color", "speed")])).unwrap();
    director.seek(0.7, |_| true).unwrap();
    director.execute(Command::Step).unwrap();
    assert_eq!((director.shown_time(), error(&director, 1.0)), (1.0, 0.0));
    director.execute(Command::Rewind(0.3)).unwrap();
    let take = folder.path().join("take.toml");
    std::fs::write(&take, recipe::to_present(&director).text(Container::SceneFile(&take))).unwrap();
    let mut replay = Director::open(Request::new(&take, &[])).unwrap();
    Player::new(&mut replay).unwrap().advance(&mut replay, 0.0, |_| true).unwrap();
    assert!(
        frame_of(&replay).stars.instances == frame_of(&director).stars.instances
            && frame_of(&replay).stars.tints == frame_of(&director).stars.tints
    );

    director.play(1e6, |_| true).unwrap();
    assert!(
        director.is_at_the_end()
            && director.execute(Command::Step).unwrap_err().to_string().contains("t = 1.5")
    );
}

#[test]
fn a_half_written_file_is_waited_for_and_a_broken_one_is_passed_over() {
    for extension in ["hdf5", "csv"] {
        let folder = series(extension, 4);
        let path = |number: u64| folder.path().join(format!("snap_{number}.{extension}"));
        let whole = std::fs::read(path(3)).unwrap();
        for number in [1, 3] {
            std::fs::write(path(number), &whole[..whole.len() - 10]).unwrap();
        }
        let mut director = Director::open(Request::new(folder.path(), &[])).unwrap();
        let source = director.run().source().clone();
        let (series, count) = (source.series().unwrap(), || source.series().unwrap().with(<[_]>::len));
        assert!(source.warnings()[0].contains("snap_1") && source.warnings()[1].contains("snap_3"));
        assert!(!series.look_for_more() && !series.look_for_more() && count() == 2);
        director.play(1e6, |_| true).unwrap();

        std::fs::write(path(3), whole).unwrap();
        // It must first be seen to have stopped growing.
        assert!(
            !series.look_for_more() && series.look_for_more() && count() == 3 && !director.is_at_the_end()
        );
        director.play(1e6, |_| true).unwrap();
        assert_eq!(error(&director, 3.0 * GAP), 0.0);
    }
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(Source::open(Request::new(empty.path(), &[])).err().unwrap().remedy(), Some(&Remedy::Wait));
}

#[test]
fn a_snapshot_that_vanishes_pauses_the_movie_and_leaves_the_picture() {
    let folder = series("hdf5", 9);
    let mut director = Director::open(Request::new(folder.path(), &[])).unwrap();
    director.seek(0.2, |_| true).unwrap();
    std::fs::remove_file(folder.path().join("snap_7.hdf5")).unwrap();
    assert!(director.seek(3.6, |_| true).unwrap_err().to_string().contains("snap_7"));
    assert!(director.paused() && error(&director, 0.2) < 1e-3);
}

#[test]
fn files_named_by_their_times_play_in_order_and_names_serve_as_ids() {
    let folder = tempfile::tempdir().unwrap();
    for (time, rows) in [
        ("0", "a,0,0,0\nb,9,0,0"),
        ("0.25", "b,9,0,0\na,2,0,0"),
        ("0.5", "a,3,0,0\nb,9,0,0"),
        ("1", "a,4,0,0\nb,9,0,0"),
    ] {
        std::fs::write(folder.path().join(format!("t_{time}.csv")), format!("name,x,y,z\n{rows}\n")).unwrap();
    }
    let mut director = Director::open(Request::new(folder.path(), &[])).unwrap();
    for (time, x) in [(0.125, 1.0), (0.75, 3.5)] {
        director.seek(time, |_| true).unwrap();
        assert_eq!(director.run().model().bodies().next().unwrap().position.x, x);
    }
}

#[test]
fn a_color_scale_can_be_held_and_a_plot_has_a_gap_where_snapshots_were_skipped() {
    let folder = tempfile::tempdir().unwrap();
    for number in 1..=5 {
        let rows = (0..200).map(|row| format!("{},{},{}\n", row % 7 * number, row % 11, row / 9));
        std::fs::write(folder.path().join(format!("a_{number}.csv")), String::from_iter(rows)).unwrap();
    }
    let set = [("look.color", "x"), ("look.low", "-2"), ("look.high", "50"), ("look.radii", "true")];
    let mut director = Director::open(Request::new(folder.path(), &set)).unwrap();
    for time in [2.0, 5.0] {
        director.execute(Command::Rewind(time)).unwrap();
        assert_eq!(frame_of(&director).legend.map(|legend| [legend.low, legend.high]), Some([-2.0, 50.0]));
    }
    let [crate::view::plot_panel::Block::Plot(plot)] = &director.plot_panel()[..] else {
        panic!("there is no plot")
    };
    let is_read = plot.curves[0].points.iter().map(|[_, radius]| radius.is_finite());
    assert_eq!(Vec::from_iter(is_read), [true, true, false, true]);
}

#[test]
fn a_color_means_the_same_value_throughout_a_series() {
    // Each body's speed is its row times the square of the snapshot's number.
    let row = |number: u32, row: u32| format!("{row},{number},{},{},0,0", row % 7, row * number * number);
    let folder = tempfile::tempdir().unwrap();
    let mut trajectory = "t,id,x,y,z,vx,vy,vz\n".to_owned();
    for number in 1..=6 {
        let rows = String::from_iter((1..=300).map(|own| row(number, own) + "\n"));
        std::fs::write(folder.path().join(format!("snap_{number}.csv")), format!("x,y,z,vx,vy,vz\n{rows}"))
            .unwrap();
        trajectory.extend([100, 200, 300].map(|own| format!("{number},{own},{}\n", row(number, own))));
    }
    std::fs::write(folder.path().join("few.csv"), trajectory).unwrap();
    for name in ["snap_*", "few.csv"] {
        let mut director =
            Director::open(Request::new(folder.path().join(name), &[("look.color", "speed")])).unwrap();
        let span = director.run().span();
        let legends = [*span.start(), 3.5, *span.end()].map(|time| {
            director.seek(time, |_| true).unwrap();
            frame_of(&director).legend.unwrap()
        });
        assert!(legends.iter().all(|legend| *legend == legends[0]), "{name}: {legends:?}");
        // It holds the median speeds of the second snapshot and of the last.
        assert!(legends[0].low < 4.0 * 150.0 && legends[0].high > 36.0 * 150.0, "{name}: {legends:?}");
    }
}
