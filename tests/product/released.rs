//! The files in tests/stored, which the release at commit 8355310 wrote. They are never written anew.
//!
//! Each folder has a scene file, a take, the run as that take left it, and that release's report of five more steps.

use crate::common::folder::Folder;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// A series has no run to save.
const SERIES: &str = "movie";
/// These takes give other bodies of the same kind than their release did, as the changelog says: a disk's velocities
/// are drawn from a true Gaussian, and a file's reserve feels its own gravity.
const RESAMPLED: [&str; 3] = ["reserve", "comparison", "table"];
/// This take has `dt = auto` under true gravity, where block time steps now resolve a few close passes that its release
/// stepped over.
const REFINED: &str = "cloud";
const CASES: [&str; 11] = [
    "cloud",
    "reserve",
    "comparison",
    "table",
    "few",
    "planets",
    "throw",
    "bezier",
    "pendulum",
    "spheres",
    SERIES,
];

fn stored(case: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(case).join(name)
}

fn call(folder: &Folder, line: &str, path: &Path) -> Value {
    let output = crate::common::masscloud(&folder.path(""))
        .args(line.split(' '))
        .arg(path)
        .arg("--json")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}: {}", path.display(), String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Another processor rounds differently.
fn is_near(now: f64, then: f64) -> bool {
    (now - then).abs() < 1e-3 * (1.0 + then.abs())
}

/// Checks that `now` has all that `then` has. Later releases may add fields.
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, own)| assert_holds(&now[key], own, &format!("{place}, {key}")))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, own)| assert_holds(&now[index], own, place))
        }
        Value::Number(number) => {
            assert!(is_near(now.as_f64().unwrap(), number.as_f64().unwrap()), "{place}: {now}, not {then}")
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn a_scene_file_opens_with_every_setting() {
    let folder = Folder::with(&[]);
    for case in CASES {
        let scene = stored(case, "scene.toml");
        let (in_force, text) =
            (&call(&folder, "info", &scene)["settings"], fs::read_to_string(&scene).unwrap());
        let lines = text.split_once("[set]").unwrap().1.lines().take_while(|line| !line.starts_with('['));
        let set = Vec::from_iter(
            lines.filter_map(|line| line.split_once(" = ")).filter(|(_, value)| *value != "\"auto\""),
        );
        assert!(set.len() > 20, "{case}");
        // Units that were the file's own may have a name by now. G says whether they are the same.
        for (key, value) in set.into_iter().filter(|&pair| pair != ("units", "\"file\"")) {
            let (now, then) = (&in_force[key], serde_json::from_str::<Value>(value).unwrap());
            assert!(
                *now == then || now.as_f64().is_some_and(|now| then.as_f64() == Some(now)),
                "{key} of {case}"
            );
        }
    }
}

#[test]
fn a_saved_run_goes_on_as_it_did_in_its_release() {
    let folder = Folder::with(&[]);
    for case in CASES.into_iter().filter(|&case| case != SERIES) {
        let mut then: Value =
            serde_json::from_slice(&fs::read(stored(case, "five-steps-on.json")).unwrap()).unwrap();
        then["settings"].as_object_mut().unwrap().retain(|key, value| key != "units" || value != "file");
        assert_holds(&call(&folder, "run --steps 5", &stored(case, "run.masscloud")), &then, case);
    }
}

#[test]
fn a_take_ends_where_its_run_was_saved() {
    let folder = Folder::with(&[]);
    for case in CASES {
        let take = stored(case, "take.toml");
        let end = call(&folder, "run --out take.csv", &take);
        call(&folder, "render --at 0.1 --size 64x36 --out a.png", &take);
        if case != SERIES {
            let saved = call(&folder, "run --steps 0 --out saved.csv", &stored(case, "run.masscloud"));
            let numbers = |name: &str| {
                let text = String::from_utf8(folder.read(name)).unwrap();
                Vec::from_iter(text.split([',', '\n']).filter_map(|field| field.parse::<f64>().ok()))
            };
            assert!(end["count"] == saved["count"] && end["time"].as_f64() > Some(0.0), "{case}");
            let ratio = |key: &str| end[key].as_f64().unwrap() / saved[key].as_f64().unwrap();
            let is_alike = if RESAMPLED.contains(&case) {
                is_near(ratio("total_mass"), 1.0) && (ratio("energy") - 1.0).abs() < 0.05
            } else {
                let (now, then) = (numbers("take.csv"), numbers("saved.csv"));
                let differing = now.iter().zip(&then).filter(|&(&now, &then)| !is_near(now, then)).count();
                differing == 0
                    || (case == REFINED
                        && 100 * differing < then.len()
                        && (ratio("energy") - 1.0).abs() < 1e-4)
            };
            assert!(is_alike, "{case}: {end} {saved}");
        }
    }
}

#[test]
fn a_picture_and_a_video_bring_back_their_comparison_with_its_throws_and_paint() {
    let folder = Folder::with(&[]);
    for name in ["picture.png", "video.mp4"] {
        let end = call(&folder, "run", &stored("comparison", name));
        // The disk of 400 has a cluster thrown in on side A, and a galaxy on side B.
        assert!(
            end["count"] == 432 && end["side_b"]["count"] == 540 && end["side_b"]["settings"]["G"] == 1.5,
            "{name}"
        );
        assert!(
            end["settings"]["look.paint"].as_str().unwrap().starts_with("BBBD")
                && end["settings"]["look.star"] == 40
        );
    }
}
