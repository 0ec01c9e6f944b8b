//! Rewinding, saving and resuming. Each test runs for every scene, so a new model is tested by
//! being registered.

use super::*;
use crate::scenes;
use crate::view::camera::Camera;

/// Every scene, and a data file for each model.
fn each_source(test: impl Fn(&dyn Fn() -> Director)) {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("stars.csv");
    let row =
        |i: i32| format!("{},{},{},0,{},0,{}\n", i % 7, i * i % 11, i % 3, 0.1 * f64::from(i % 5), 1 + i);
    std::fs::write(&table, format!("x,y,z,vx,vy,vz,m\n{}", (0..400).map(row).collect::<String>())).unwrap();
    for name in scenes::all().map(|scene| scene.name.into()).chain([table]) {
        println!("in {}", name.display());
        test(&|| Director::open(Request::new(&name, &sized(name.to_str().unwrap(), "301"))).unwrap());
    }
    let few = folder.path().join("few.csv");
    std::fs::write(&few, format!("x,y,z,vx,vy,vz,m\n{}", (0..9).map(row).collect::<String>())).unwrap();
    test(&|| Director::open(Request::new(&few, &[("integrator", "leapfrog")])).unwrap());
}

fn steps(director: &mut Director, count: usize) {
    (0..count).for_each(|_| director.execute(Command::Step).unwrap());
}

/// A lab that lacks the key has another changed, or a handle dragged for the count.
fn scale(director: &mut Director, key: &str, factor: f64) {
    if key == "count" && !frame_of(director).figure.handles.is_empty() {
        return drag(director, (10.0 * factor) as usize, DVec3::splat(0.05 * factor));
    }
    let keys = [key, if key == "G" { "gravity" } else { "dt" }, "duration", "dt"];
    let key = keys.into_iter().find(|key| director.run().asked().position(key).is_some()).unwrap();
    let value = director.run().asked().spec(key).unwrap().nearest(factor * in_force(director.run(), key), 17);
    cue(director, key, &value.to_string());
}

#[test]
fn a_saved_run_goes_on_with_the_same_bits() {
    each_source(|open| {
        let (folder, mut straight) = (tempfile::tempdir().unwrap(), open());
        let path = folder.path().join("a.masscloud");
        steps(&mut straight, 5);
        scale(&mut straight, "G", 1.3);
        scale(&mut straight, "count", 0.5);
        steps(&mut straight, 5);
        let camera = Camera { zoom: 2.5, ..Camera::of(straight.run().asked()) };
        straight.run().save(&path, Some(&camera), &Default::default()).unwrap();
        let saved = moment(&straight);

        let mut resumed = Director::open(Request::new(&path, &[])).unwrap();
        assert!(moment(&resumed) == saved && Camera::of(resumed.run().asked()) == camera);
        for director in [&mut straight, &mut resumed] {
            steps(director, 1);
            scale(director, "count", 2.0);
            steps(director, 7);
        }
        assert!(moment(&resumed) == moment(&straight));
        resumed.execute(Command::Rewind(0.0)).unwrap();
        assert!(moment(&resumed) == saved);
    });
}

#[test]
fn any_moment_comes_back_exactly_whichever_checkpoints_there_are() {
    each_source(|open| {
        for budget in [0, 20_000_000, usize::MAX] {
            let (mut director, mut moments) = (open(), Vec::new());
            director.run.checkpoints.budget = Budget { bytes: budget, count: 4 };
            for (key, factor) in [("G", 1.5), ("count", 0.3), ("G", 0.9), ("count", 3.0), ("softening", 1.1)]
            {
                steps(&mut director, 3);
                assert!(director.run.keep_checkpoint() <= budget);
                scale(&mut director, key, factor);
                moments.push(moment(&director));
                steps(&mut director, 2);
                moments.push(moment(&director));
            }
            for index in [4, 0, 9, 8, 3, 7, 1, 2, 6, 5] {
                director.execute(Command::Rewind(moments[index].time)).unwrap();
                assert!(moment(&director) == moments[index], "moment {index} with {budget} bytes");
            }
        }
    });
}

#[test]
fn playing_on_from_before_a_wreck_is_as_if_it_never_happened() {
    each_source(|open| {
        let (mut wrecked, mut untouched) = (open(), open());
        wrecked.keep_checkpoints();
        steps(&mut wrecked, 4);
        let before = wrecked.shown_time();
        steps(&mut wrecked, 2);
        if wrecked.run().model().gravity().is_some() {
            cue(&mut wrecked, "g_change", "sudden");
        }
        scale(&mut wrecked, "G", 0.01);
        cue(&mut wrecked, "look.exposure", "1");
        steps(&mut wrecked, 6);
        wrecked.run.keep_checkpoint();

        wrecked.execute(Command::Rewind(before)).unwrap();
        steps(&mut wrecked, 16);
        assert_eq!(wrecked.run().span(), 0.0..=wrecked.shown_time());
        steps(&mut untouched, 20);
        assert!(moment(&wrecked) == moment(&untouched));
        assert_eq!(in_force(wrecked.run(), "look.exposure"), 1.0);
        for cue in [Command::Rewind(before), Command::Rewind(f64::MAX)] {
            wrecked.execute(cue).unwrap();
        }
        assert!(moment(&wrecked) == moment(&untouched));
    });
}

#[test]
fn a_scene_file_s_changes_go_back_with_the_time_and_into_a_saved_run() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, saved] = ["a.toml", "a.masscloud"].map(|name| folder.path().join(name));
    let text = "source = 'plummer'\nset = { count = 50, dt = 0.1 }\n[[change]]\nat = 0.5\nset = { G = 2, look.glow = 2 }";
    std::fs::write(&scene, text).unwrap();
    let mut director = Director::open(Request::new(&scene, &[])).unwrap();
    steps(&mut director, 9);
    let end = moment(&director);
    director.execute(Command::Rewind(0.3)).unwrap();
    assert_eq!(["G", "look.glow"].map(|key| in_force(director.run(), key)), [1.0, 1.0]);
    director.run().save(&saved, None, &Default::default()).unwrap();

    let mut resumed = Director::open(Request::new(&saved, &[])).unwrap();
    steps(&mut resumed, 6);
    assert!(moment(&resumed) == end && in_force(resumed.run(), "look.glow") == 2.0);
    // A setting for a saved run is a change to it, so a gentle G of 4 shrinks it to a quarter.
    let squeezed = Director::open(Request::new(&saved, &[("G", "4")])).unwrap();
    assert!((radii(squeezed.run()).at(0.5) / radii(director.run()).at(0.5) - 0.25).abs() < 1e-9);
}

#[test]
fn checkpoints_do_not_pile_up_during_a_recording() {
    let mut director = Director::open(Request::new("classic", &[])).unwrap();
    director.keep_checkpoints();
    for (recording, expected) in [(true, 2), (false, 7), (true, 7)] {
        director.journal(recording);
        for _ in 0..5 {
            director.run.keep_checkpoint();
        }
        assert_eq!(director.run().checkpoints.len(), expected);
    }
}
