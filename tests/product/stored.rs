//! Files that the program writes and opens again: saved runs, takes and recipes.

use crate::common::folder::{Folder, assert_refused};
use std::fs;

const STARS: (&str, &str) =
    ("stars.csv", "x,y,z,vx,vy,vz,m\n0,0,0,0,0,0,1\n1,0,0,0,1,0,0.01\n0,2,0,-0.7,0,0,0.02\n");

#[test]
fn a_hundred_steps_and_a_hundred_more_are_two_hundred() {
    let scene = "source = 'galaxy'\nset.count = 501\n[[change]]\nat = 0.2\nset = { G = 2, count = 800 }";
    let folder = Folder::with(&[STARS, ("scene.toml", scene)]);
    for source in ["galaxy --set count=2000", "classic", "scene.toml", "stars.csv"] {
        let whole = folder.json(&format!("run {source} --steps 200 --out whole.csv"));
        folder.json(&format!("run {source} --steps 100 --out a.masscloud"));
        // A saved run needs no other file.
        let _ = fs::remove_file(folder.path(source));
        let resumed = folder.json("run a.masscloud --steps 100 --out resumed.csv --threads 3");
        assert!(folder.read("resumed.csv") == folder.read("whole.csv"), "{source}");
        assert!(
            ["time", "energy", "settings"].iter().all(|key| resumed[key] == whole[key])
                && resumed["steps"] == 100
        );
    }
    assert_refused(&folder.call("run a.masscloud --until 0"), 2, "already at t =");
    assert_refused(&folder.call("info a.masscloud --set units=si"), 2, "keeps its units");
    let bytes = folder.read("a.masscloud");
    fs::write(folder.path("a.masscloud"), &bytes[..bytes.len() / 2]).unwrap();
    assert_refused(&folder.call("run a.masscloud --steps 1"), 2, "a.masscloud is truncated");
}

#[test]
fn a_picture_or_a_video_brings_its_scene_back_and_names_no_absolute_path() {
    let folder = Folder::with(&[STARS]);
    fs::create_dir(folder.path("out")).unwrap();
    let table = folder.path("stars.csv").display().to_string();
    for source in ["galaxy --set count=3000 --set G=2 --set camera.orbit=40 --set look.caption=Hi", &table] {
        let call = format!("render {source} --at 0.3 --size 160x90 --fps 10 --seconds 0.3");
        folder.json(&format!("{call} --out out/a.png"));
        folder.json(&format!("{call} --out out/a.mp4"));
        folder.json("render out/a-00002.png --out from-png.png");
        assert_eq!(folder.json("render out/a.mp4 --out from-mp4.png")["frames"], 3);
        for name in ["from-png.png", "from-mp4-00002.png"] {
            assert!(folder.pixels(name) == folder.pixels("out/a-00002.png"), "{name} of {source}");
        }
        let absolute = folder.path("").display().to_string();
        assert!(
            ["out/a.mp4", "out/a-00000.png"]
                .iter()
                .all(|name| !String::from_utf8_lossy(&folder.read(name)).contains(&absolute))
        );
    }
    fs::write(folder.path("other.png"), "not one of ours").unwrap();
    assert_refused(&folder.call("info other.png"), 2, "other.png has no embedded take");
}

#[test]
fn the_parts_of_a_take_equal_the_whole_with_blur_and_supersampling() {
    let take = "source = 'plummer'\nset = { count = 2000, look.readout = true }\nvideo = { size = '96x64', fps = 10 }\n\
                [[cue]]\nat = 0\ntime = 0.1\ncamera.azimuth = 0\n[[cue]]\nat = 0.15\nset.G = 1.5\n\
                [[cue]]\nat = 0.3\nrewind = 0.05\n[[cue]]\nat = 0.5\ncamera.azimuth = 90\n";
    let folder = Folder::with(&[("take.toml", take)]);
    let call = "render take.toml --motion-blur 3 --supersample 2";
    assert_eq!(folder.json(&format!("{call} --out all.png"))["frames"], 5);
    for frames in ["3..9", "0..3"] {
        folder.json(&format!("{call} --out part.png --frames {frames}"));
    }
    assert!(
        (0..5).all(|n| folder.read(&format!("part-0000{n}.png")) == folder.read(&format!("all-0000{n}.png")))
    );
    folder.json("render take.toml --at 0.4 --out sharp.png");
    assert!(folder.pixels("sharp.png") != folder.pixels("all-00004.png"));
    assert_eq!(folder.json("run take.toml --log log.csv")["settings"]["G"], 1.0);
    let times: Vec<f64> = folder.rows("log.csv").iter().map(|row| row[1]).collect();
    assert!(times[0] == 0.0 && times.windows(2).filter(|pair| pair[1] < pair[0]).count() == 1, "{times:?}");
}

#[test]
fn the_showreel_plays_to_its_end() {
    let folder = Folder::with(&[("reel.toml", include_str!("../../assets/showreel.toml"))]);
    assert_eq!(
        folder.json("render reel.toml --set count=2000 --size 64x36 --fps 1 --out a.gif")["frames"],
        42
    );
}
