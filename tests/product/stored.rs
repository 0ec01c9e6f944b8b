//! Files that the program writes and opens again: saved runs, takes and recipes.

use crate::folder::{Folder, assert_refused};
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
    assert_refused(&folder.call("info other.png"), 2, "other.png carries no recipe");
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

/// These were written by the first release that had each format, and must never be written anew.
#[test]
fn files_of_released_formats_still_open() {
    let (folder, stored) = (Folder::with(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored"));
    for name in ["take-1.toml", "run-1.masscloud"] {
        fs::copy(format!("{stored}/{name}"), folder.path(name)).unwrap();
    }
    let take = folder.json("run take-1.toml");
    // It rewinds to before its changes of the count and of G, and then sets G again.
    assert!(take["count"] == 200_000 && take["settings"]["G"] == 1.25, "{take}");
    // Masses of 1 and 3, at rest 4 apart, after one step of dt = 1 under G = 1.
    folder.json("run run-1.masscloud --steps 0 --out end.csv");
    let x: Vec<f64> = folder.rows("end.csv").iter().map(|row| row[0]).collect();
    assert!((x[0] - 1.0 / 3.0).abs() < 1e-6 && (x[1] - 3.0).abs() < 1e-6, "{x:?}");
}

/// Each folder has what the window wrote of one model: its scene, a take, and the run as that take left it.
#[test]
fn each_model_s_scene_file_take_and_saved_run_open_whole() {
    let (folder, stored) =
        (Folder::with(&[]), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    let call = |line: &str, path: &std::path::Path| -> serde_json::Value {
        let output = crate::masscloud(&folder.path(""))
            .args(line.split(' '))
            .arg(path)
            .arg("--json")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}: {}", path.display(), String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    };
    for model in ["cloud", "few", "throw", "bezier", "pendulum", "spheres", "movie"] {
        let [scene, take, run] =
            ["scene.toml", "take.toml", "run.masscloud"].map(|name| stored.join(model).join(name));
        let in_force = &call("info", &scene)["settings"];
        let text = fs::read_to_string(&scene).unwrap();
        let lines = text.split_once("[set]").unwrap().1.lines().take_while(|line| !line.starts_with('['));
        let set = Vec::from_iter(
            lines.filter_map(|line| line.split_once(" = ")).filter(|(_, value)| *value != "\"auto\""),
        );
        assert!(set.len() > 20, "{model}");
        for (key, value) in set {
            let (now, then) = (&in_force[key], serde_json::from_str::<serde_json::Value>(value).unwrap());
            assert!(
                *now == then || now.as_f64().is_some_and(|now| then.as_f64() == Some(now)),
                "{key} of {model}"
            );
        }

        let end = call("run --out take.csv", &take);
        call("render --at 0.1 --size 64x36 --out a.png", &take);
        // A series is no run to save.
        if model != "movie" {
            let saved = call("run --steps 0 --out saved.csv", &run);
            let [replayed, kept] =
                ["take.csv", "saved.csv"].map(|name| String::from_utf8(folder.read(name)).unwrap());
            let numbers = |text: &str| {
                Vec::from_iter(text.split([',', '\n']).filter_map(|field| field.parse::<f64>().ok()))
            };
            // Another processor rounds differently.
            let is_near = |(a, b): (f64, f64)| (a - b).abs() < 1e-3 * (1.0 + b.abs());
            assert!(
                end["count"] == saved["count"]
                    && numbers(&replayed).into_iter().zip(numbers(&kept)).all(is_near),
                "{model}"
            );
            assert!(end["time"].as_f64() > Some(0.0) && call("run --steps 2", &run)["steps"] == 2);
        }
    }
}

#[test]
fn the_showreel_plays_to_its_end() {
    let folder = Folder::with(&[("reel.toml", include_str!("../../assets/showreel.toml"))]);
    assert_eq!(
        folder.json("render reel.toml --set count=2000 --size 64x36 --fps 1 --out a.gif")["frames"],
        36
    );
}
