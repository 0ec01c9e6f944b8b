//! Performances are written down as the window does it, and played again.

use super::*;
use crate::base::random::Random;
use crate::director::recipe;
use crate::view::camera::Camera;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FPS: f64 = 30.0;

const LABS: [&str; 5] = ["three-body", "solar-system", "throw", "bezier", "pendulum"];

fn lab_whim(director: &mut Director, random: &mut Random) {
    let (ui_hints, flags) = (
        director.run().model().describe().ui_hints,
        ["ghosts", "butterfly", "smooth", "look.rotating", "look.held"],
    );
    match random.below(6) {
        0 => ui_hints
            .arrangement
            .into_iter()
            .for_each(|(key, value)| director.execute(Command::set(key, value)).unwrap()),
        1 if !ui_hints.item_actions.is_empty() => {
            director.execute(Command::Change(None, Change::Act("add", Vec::new()))).unwrap()
        }
        2 | 3 => {
            let declared: Vec<_> =
                flags.iter().filter(|key| director.run().asked().position(key).is_some()).collect();
            cue(director, declared[random.below(declared.len())], ["true", "false"][random.below(2)]);
        }
        _ => drag(director, random.below(20), 0.1 * random.direction()),
    }
}

fn whim(director: &mut Director, random: &mut Random) {
    match random.below(14) {
        0..=3 | 11 | 13 if director.run().asked().position("count").is_none() => lab_whim(director, random),
        0 | 1 => cue(director, "G", &random.between(0.5, 2.0).to_string()),
        2 => cue(director, "count", &(100 + random.below(300)).to_string()),
        3 => cue(director, "g_change", ["gentle", "sudden"][random.below(2)]),
        4 => cue(director, "speed", &random.between(0.01, 0.5).to_string()),
        5 => cue(director, "look.caption", "a \"quoted\" = 1\n[[cue]] \\ é"),
        6 | 7 => director.execute(Command::Pause(!director.paused())).unwrap(),
        8 => director.execute(Command::Step).unwrap(),
        9 | 10 => director.execute(Command::Rewind(random.unit() * director.run().span().end())).unwrap(),
        11 => director.execute(Command::Change(None, Change::Act("reform", Vec::new()))).unwrap(),
        12 => director.execute(Command::Restart).unwrap(),
        _ => director
            .switch(Arc::new(Source::open(Request::new("collapse", &[("count", "50")])).unwrap()))
            .unwrap(),
    }
}

pub(super) fn tick(director: &mut Director) {
    if !director.paused() {
        director.play(1.0 / FPS, |_| true).unwrap();
    }
}

/// Gives what each frame showed, and then the end.
fn perform(path: &Path, seed: u64, frames: u32, whims: f64) -> Vec<(Moment, Camera)> {
    perform_in("plummer", path, seed, frames, whims)
}

fn perform_in(scene: &str, path: &Path, seed: u64, frames: u32, whims: f64) -> Vec<(Moment, Camera)> {
    let mut director = Director::open(Request::new(scene, &sized(scene, "200"))).unwrap();
    let (mut random, mut camera) = (Random::new(seed, 0, 0), Camera::of(director.run().asked()));
    director.keep_checkpoints();
    let mut improvise = |director: &mut Director, camera: &mut Camera| {
        tick(director);
        while random.unit() < whims {
            whim(director, &mut random);
        }
        camera.azimuth_deg += 0.5;
        camera.zoom *= if random.unit() < whims { 1.01 } else { 1.0 };
    };
    (0..15).for_each(|_| improvise(&mut director, &mut camera));

    director.journal(true);
    let mut take =
        TakeWriter::create(path, recipe::to_present(&director), Video::default(), &camera).unwrap();
    let mut shown = vec![(moment(&director), camera)];
    for number in 1..frames {
        improvise(&mut director, &mut camera);
        take.frame(f64::from(number) / FPS, director.shown_time(), &camera, director.journal(true)).unwrap();
        shown.push((moment(&director), camera));
    }
    tick(&mut director);
    take.finish(f64::from(frames) / FPS, director.shown_time()).unwrap();
    shown.push((moment(&director), camera));
    shown
}

pub(super) fn player(path: &Path, set: &[(&str, &str)]) -> (Player, Director) {
    let mut director = Director::open(Request::new(path, set)).unwrap();
    (Player::new(&mut director).unwrap(), director)
}

pub(super) fn new_path() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.toml");
    (folder, path)
}

#[test]
fn a_performance_that_began_mid_run_replays_exactly_at_any_frame_rate() {
    for seed in 0..4 {
        let (_folder, path) = new_path();
        let shown = perform(&path, seed, 36, 0.3);
        // Each of our frames, then every sixth, and then with more in between.
        for (stride, parts) in [(1, 1), (6, 1), (3, 7)] {
            let (mut player, mut director) = player(&path, &[]);
            assert!(director.run().source().warnings().is_empty());
            for (number, (expected, camera)) in shown.iter().enumerate().step_by(stride) {
                for part in (0..parts).rev() {
                    let frames = number as f64 - f64::from(part) / f64::from(parts);
                    player.advance(&mut director, frames.max(0.0) / FPS, |_| true).unwrap();
                }
                let now = moment(&director);
                assert!(
                    now.bodies == expected.bodies && now.steps == expected.steps,
                    "seed {seed}, frame {number}"
                );
                assert!((now.time - expected.time).abs() < 1e-9 && now.caption == expected.caption);
                assert!(player.camera(&director).distance(camera) < 1e-8, "seed {seed}, frame {number}");
            }
            assert!(player.has_ended());
        }
    }
}

#[test]
fn a_steady_orbit_takes_one_cue_a_second_and_a_cut_off_take_still_plays() {
    let (_folder, path) = new_path();
    perform(&path, 0, 91, 0.0);
    let text = std::fs::read_to_string(&path).unwrap();
    assert_eq!(text.matches("[[cue]]").count(), 5, "{text}");

    let (third, last) = (text.find("[[cue]]\nat = 2.0").unwrap(), text.rfind("[[cue]]").unwrap());
    for cut in third + 1..last {
        std::fs::write(&path, &text[..cut]).unwrap();
        let source = Source::open(Request::new(&path, &[])).unwrap();
        assert!([1.0, 2.0, 3.0].contains(&source.script.seconds()));
        let in_a_line = !text[..cut].ends_with('\n');
        assert!(!in_a_line || source.warnings()[0].contains("cut off"), "{}", &text[..cut]);
    }
}

#[test]
fn a_take_warns_of_another_build_or_processor_and_of_changed_data() {
    let (folder, path) = new_path();
    let table = folder.path().join("stars.csv");
    std::fs::write(&table, "1,2,3\n4,5,6\n").unwrap();
    let text = recipe::to_present(&Director::open(Request::new(&table, &[])).unwrap())
        .text(Container::SceneFile(&path));
    assert!(text.contains("source = \"stars.csv\""));
    let warnings = |text: &str| {
        std::fs::write(&path, text).unwrap();
        Source::open(Request::new(&path, &[])).unwrap().warnings().join("\n")
    };
    assert_eq!(warnings(&text), "");
    assert!(warnings(&text.replace("build = \"", "build = \"other ")).contains("by build other"));
    assert!(warnings(&text.replace("processor = \"", "processor = \"other ")).contains("on other"));
    std::fs::write(&table, "1,2,3\n4,5,7\n").unwrap();
    assert!(warnings(&text).contains("stars.csv has changed"));
    let opened = "source = 'classic'\n[[cue]]\nat = 1\nopen = 'stars.csv'\nchecksum = '0'";
    assert!(warnings(opened).contains("stars.csv has changed"));

    let (saved, mut director) =
        (folder.path().join("a.masscloud"), Director::open(Request::new(&table, &[])).unwrap());
    director.run().save(&saved, None, &Default::default()).unwrap();
    let text = recipe::to_present(&Director::open(Request::new(&saved, &[])).unwrap())
        .text(Container::SceneFile(&path));
    assert_eq!(warnings(&text), "");
    director.execute(Command::Step).unwrap();
    director.run().save(&saved, None, &Default::default()).unwrap();
    assert!(warnings(&text).contains("a.masscloud has changed"));
}

#[test]
fn a_script_by_hand_plays_at_its_speed_and_set_holds_its_count_and_camera() {
    let (_folder, path) = new_path();
    let text = "source = 'plummer'\nset = { count = 50, speed = 0.1 }\n\
                [[keyframe]]\ncamera = { azimuth = 0, zoom = 2 }\n[[keyframe]]\nat = 4\ncamera.azimuth = 90\n\
                [[cue]]\nat = 2\npause = true\n\
                [[cue]]\nat = 1\nset = { count = 70, speed = 0.2, look.caption = 'Hi' }\n";
    std::fs::write(&path, text).unwrap();
    for (set, count, zoom) in [(&[][..], 70, 2.0), (&[("count", "33"), ("camera.zoom", "5")], 33, 5.0)] {
        let (mut player, mut director) = player(&path, set);
        player.advance(&mut director, 1.0, |_| true).unwrap();
        assert_eq!(player.title_overlay().caption_opacity, 0.0);
        player.advance(&mut director, 2.0, |_| true).unwrap();
        let camera = player.camera(&director);
        assert!((camera.azimuth_deg - 45.0).abs() < 1e-6 && (camera.zoom - zoom).abs() < 1e-9);
        player.advance(&mut director, 4.0, |_| true).unwrap();
        assert!(player.has_ended() && (director.shown_time() - 0.3).abs() < 1e-12);
        assert_eq!((director.run().model().count(), player.title_overlay().caption_opacity), (count, 1.0));
    }
}

#[test]
fn a_scheduled_speed_holds_from_its_own_time_at_any_frame_rate() {
    let (_folder, path) = new_path();
    let text = "source = 'plummer'\nset = { count = 9, speed = 1, dt = 0.3 }\n\
                [[change]]\nat = 1\nset.speed = 10\n[[cue]]\nat = 5\npause = true\n";
    std::fs::write(&path, text).unwrap();
    for frames in [1, 7, 600] {
        let (mut player, mut director) = player(&path, &[]);
        (1..=frames).for_each(|n| {
            player.advance(&mut director, 6.0 * f64::from(n) / f64::from(frames), |_| true).unwrap()
        });
        assert!((director.shown_time() - 41.0).abs() < 1e-9, "{}", director.shown_time());
    }
}

#[test]
fn a_take_of_a_saved_run_leaves_its_keyframes_behind() {
    let (folder, path) = new_path();
    let (saved, director) =
        (folder.path().join("a.masscloud"), Director::open(Request::new("classic", &[])).unwrap());
    let flight = crate::view::flight::Flight::turntable(Camera::of(director.run().asked()), 5.0);
    director
        .run()
        .save(
            &saved,
            None,
            &crate::view::storyboard::Storyboard { flight: flight.clone(), titles: Vec::new() },
        )
        .unwrap();
    let resumed = Director::open(Request::new(&saved, &[])).unwrap();
    assert_eq!(resumed.run().source().script.flight(), flight.as_ref());
    std::fs::write(&path, recipe::to_present(&resumed).text(Container::SceneFile(&path))).unwrap();
    assert_eq!(Source::open(Request::new(&path, &[])).unwrap().script.seconds(), 0.0);
}

#[test]
fn another_scene_in_a_take_keeps_the_count_override_and_its_hidden_bodies() {
    let (_folder, path) = new_path();
    let text = "source = 'galaxy'\n[[cue]]\nat = 0\nopen = 'classic'\n[[cue]]\nat = 0.01\nset.count = 600\n";
    std::fs::write(&path, text).unwrap();
    let play = |set: &[(&str, &str)], purpose, seconds| {
        let mut director = Director::new(Source::open(Request::new(&path, set)).unwrap(), purpose).unwrap();
        Player::new(&mut director).unwrap().advance(&mut director, seconds, |_| true).unwrap();
        bodies(director.run())
    };
    assert!(play(&[], Purpose::NUMBERS, 0.02) == play(&[], Purpose::WINDOW, 0.02));
    assert_eq!(play(&[("count", "77"), ("look.dust", "2")], Purpose::NUMBERS, 0.0).len(), 77);
}

#[test]
fn what_hands_do_in_a_lab_replays_frame_by_frame() {
    for (seed, scene) in (0..).zip(LABS.repeat(3)) {
        let (_folder, path) = new_path();
        let shown = perform_in(scene, &path, seed, 40, 0.4);
        let (mut player, mut director) = player(&path, &[]);
        for (number, (then, _)) in (0..).zip(&shown) {
            player.advance(&mut director, f64::from(number) / FPS, |_| true).unwrap();
            let now = moment(&director);
            assert!(
                now.bodies == then.bodies && now.physics == then.physics,
                "{scene}, seed {seed}, frame {number}"
            );
        }
    }
}
