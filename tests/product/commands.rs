use crate::common::folder::{Folder, assert_refused};
use crate::common::masscloud;
use serde_json::json;
use std::process::Stdio;

const PAIR: (&str, &str) = ("pair.csv", "mass,x,y,z\n1,0,0,0\n3,4,0,0\n");

#[test]
fn run_takes_the_worked_step() {
    let folder = Folder::with(&[PAIR]);
    let result =
        folder.json("run pair.csv --steps 1 --set solver=center --set dt=1 --set softening=0 --out end.csv");
    assert!(
        folder.read("end.csv").starts_with(b"x,y,z,vx,vy,vz,mass,masscloud G=1 softening=0 solver=center\n")
    );
    let expected =
        [[1.0 / 3.0, 0.0, 0.0, 1.0 / 3.0, 0.0, 0.0, 1.0, 0.0], [3.0, 0.0, 0.0, -1.0, 0.0, 0.0, 3.0, 0.0]];
    assert!(
        folder
            .rows("end.csv")
            .concat()
            .iter()
            .zip(expected.concat())
            .all(|(ours, exact)| (ours - exact).abs() < 1e-6)
    );
    // 1 × −3/3 + 3 × −1/1.
    assert_eq!(
        [&result["energy_start"], &result["steps"], &result["time"]],
        [&json!(-4.0), &json!(1), &json!(1.0)]
    );
    assert!(result["step_seconds"].as_f64().unwrap() > 0.0 && result["settings"]["solver"] == "center");
}

#[test]
fn info_keeps_a_files_precision_and_says_what_it_assumed() {
    let folder = Folder::with(&[(
        "scan.xyz",
        "665187.522077 5648349.895035 241.5\n665187.404645 5648349.776039 244.5\n",
    )]);
    let info = folder.json("info scan.xyz");
    assert_eq!(info["min"], json!([665187.404645, 5648349.776039, 241.5]));
    assert_eq!(
        [&info["count"], &info["total_mass"], &info["center_of_mass"][2]],
        [&json!(2), &json!(1.0), &json!(243.0)]
    );
    assert!(info["assumed"].to_string().contains("equal and sum to 1") && info["settings"]["dt"].is_f64());
}

#[test]
fn run_writes_a_series_and_a_log() {
    let folder = Folder::with(&[]);
    let result = folder
        .json("run plummer --set count=100 --set dt=0.01 --until 0.255 --every 10 --out s.csv --log log.csv");
    assert_eq!([&result["time"], &result["steps"]], [&json!(0.255), &json!(26)]);
    assert_eq!(folder.names(), ["log.csv", "s-00000.csv", "s-00001.csv", "s-00002.csv", "s-00003.csv"]);
    assert_eq!(folder.rows("log.csv").iter().map(|row| row[0]).collect::<Vec<_>>(), [0.0, 10.0, 20.0, 26.0]);
    folder.json("run plummer --set count=100 --set dt=0.01 --steps 20 --threads 3 --out alone.csv");
    assert!(folder.read("alone.csv") == folder.read("s-00002.csv"));
}

#[test]
fn the_parts_of_a_rendered_series_equal_the_whole() {
    let folder = Folder::with(&[]);
    let call = "render --set count=5000 --set camera.orbit=30 --size 161x90 --at 0.1 --seconds 1 --fps 4";
    assert_eq!(folder.json(&format!("{call} --out all.png"))["frames"], 4);
    folder.json(&format!("{call} --out part.png --frames 2..3"));
    assert!(folder.read("part-00002.png") == folder.read("all-00002.png") && folder.names().len() == 5);
    assert!(folder.read("all-00001.png") != folder.read("all-00002.png"));
    let picture = png::Decoder::new(std::io::Cursor::new(folder.read("all-00000.png"))).read_info().unwrap();
    assert_eq!(picture.info().size(), (161, 90));
}

#[test]
fn every_listed_scene_has_parameters_and_runs() {
    let folder = Folder::with(&[]);
    for scene in folder.json("scenes")["scenes"].as_array().unwrap() {
        let name = scene["name"].as_str().unwrap();
        let settings = &folder.json(&format!("run {name} --steps 2"))["settings"];
        let listed = folder.json(&format!("scenes {name}"));
        let parameters = listed["parameters"].as_array().unwrap();
        assert_eq!(parameters.len(), settings.as_object().unwrap().len());
        assert!(parameters.iter().all(|parameter| parameter["help"].as_str().unwrap().ends_with('.')));
    }
    assert!(Folder::with(&[PAIR]).json("scenes pair.csv").to_string().contains("look.style"));
    assert_eq!(folder.json("doctor --threads 3")["threads"], 3);
}

#[test]
fn bad_calls_exit_2_with_the_cause_and_the_cure() {
    let folder = Folder::with(&[PAIR, ("bad.csv", "x,y,z\n1,2,3\n4,x,6\n")]);
    for (line, expected) in [
        ("run galxy --steps 1", "did you mean \"galaxy\""),
        ("scenes plumer", "did you mean \"plummer\""),
        ("info --set sofetning=1", "did you mean \"softening\""),
        ("info --set g_change=suden", "did you mean \"sudden\""),
        ("info --set count=0", "from 1 to 2,000,000,000"),
        ("info pair.csv --set count=3", "from 1 to 2"),
        ("info --set count", "KEY=VALUE"),
        ("info bad.csv", "bad.csv: line 3"),
        ("info .", "holds no numbered snapshots"),
        ("info pair.csv bad.csv", "put the pattern in quotes"),
        ("pair.csv bad.csv", "put the pattern in quotes"),
        ("run", "--steps"),
        ("run --until -1", "0 or more"),
        ("run --until 1e30", "over 1e12 steps"),
        ("run --steps 1 --out a.xls", "end its name in .csv"),
        ("run --steps 1 --out no/a.csv", "folder does not exist"),
        ("render --out a.jpg", "end its name in .png"),
        ("render --out no/a.mp4", "folder does not exist"),
        ("render --out a.mp4 --frames 0..5", "parts of a PNG series"),
        ("render --out a.png --frames 0..5", "--seconds"),
        ("render --out a.gif --fps 60", "at most 50 frames a second"),
        ("render --out a.png --size 7680x4320 --supersample 2", "too large for this adapter"),
        ("render --out a.png --size 0x5", "from 16 to 65536"),
        ("render --out a.png --adapter nonesuch", "no adapter matches"),
        ("bench nonesuch", "choose from step, frame"),
    ] {
        assert_refused(&folder.call(line), 2, expected);
    }
    assert_eq!(folder.names(), ["bad.csv", "pair.csv"]);
}

#[test]
fn a_state_that_stops_being_finite_exits_1_and_spares_the_older_file() {
    let folder = Folder::with(&[("old.csv", "old")]);
    assert_refused(
        &folder.call("run --set count=100 --set dt=1e60 --steps 5 --out old.csv"),
        1,
        "stopped being finite",
    );
    assert_eq!(folder.read("old.csv"), b"old");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[]);
    let mut child = masscloud(&folder.path("")).arg("info").stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_error_gives_a_command_that_works() {
    let folder = Folder::with(&[("Ann's $HOME stars.csv", PAIR.1)]);
    let output =
        masscloud(&folder.path("")).args(["Ann's $HOME stars.csv", "--set", "G=2"]).output().unwrap();
    assert_refused(&output, 1, "no display");
    let command = String::from_utf8(output.stderr)
        .unwrap()
        .lines()
        .find(|line| line.contains(" render "))
        .unwrap()
        .to_owned();
    let shell = std::process::Command::new("sh")
        .args(["-c", &command])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(shell.status.success() && command.contains("G=2"), "{command}");
    assert!(folder.read("Ann's $HOME stars.png").starts_with(b"\x89PNG"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_the_error_names_a_package_and_run_still_works() {
    let folder = Folder::with(&[]);
    let call = |line: &str| {
        masscloud(&folder.path("")).env("WGPU_BACKEND", "metal").args(line.split(' ')).output().unwrap()
    };
    assert_refused(&call("render --out a.png"), 1, "mesa-vulkan-drivers");
    assert!(call("run --steps 1").status.success());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn ten_million_bodies_run_in_under_64_bytes_each() {
    let peak_kb = Folder::with(&[]).peak_kb("run --set count=10000000 --steps 20");
    assert!((28.0..64.0).contains(&(peak_kb * 1024.0 / 1e7)), "{peak_kb} kB");
}
