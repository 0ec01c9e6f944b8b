//! Comparisons, throws and instruments, with no window.

use crate::common::folder::{Folder, assert_refused};

const SCENE: &str = r#"
source = "plummer"
set = { count = 3000, look.radii = true }

[[change]]
at = 0.1
side = "b"
action = "hole 5 0 0 0 0.4 0"
"#;

#[test]
fn a_scene_file_throws_on_one_side_and_run_reports_and_plots_both() {
    let folder = Folder::with(&[("a.toml", SCENE), ("bad.toml", &SCENE.replace("\"b\"", "\"left\""))]);
    let result = folder.json("run a.toml --until 0.3 --plots plots.csv");
    let [a, b] = [&result, &result["side_b"]].map(|side| side["total_mass"].as_f64().unwrap());
    assert!((a - 1.0).abs() < 1e-6 && (b - 1.15).abs() < 1e-6 && result["side_b"]["time"] == 0.3, "{result}");
    let plots = String::from_utf8(folder.read("plots.csv")).unwrap();
    for side in ["A", "B"] {
        let row =
            plots.lines().rfind(|row| row.starts_with(&format!("Lagrangian radii,50%,{side},t,"))).unwrap();
        // Plummer's half-mass radius is 0.769.
        assert!((row.rsplit(',').next().unwrap().parse::<f64>().unwrap() - 0.769).abs() < 0.04, "{row}");
    }
    assert_refused(&folder.call("run bad.toml --steps 1"), 2, "side must be");
    assert_refused(&folder.call("run galaxy --set count=100 --steps 1 --plots p.csv"), 2, "no plot");
}

/// Red less blue, in the left and in the right half.
fn redness(folder: &Folder, more: &str) -> [i64; 2] {
    folder.json(&format!(
        "render --set count=20k --set look.color=line-of-sight --size 480x270 --out a.png {more}"
    ));
    let pixels = folder.pixels("a.png");
    let mut sums = [0; 2];
    // The legend is further down.
    for (index, pixel) in pixels.chunks(pixels.len() / (480 * 270)).take(480 * 170).enumerate() {
        sums[index % 480 / 240] += i64::from(pixel[0]) - i64::from(pixel[2]);
    }
    sums
}

#[test]
fn the_receding_side_is_red_from_any_direction_and_face_on_there_is_none() {
    let folder = Folder::with(&[]);
    // The galaxy turns counterclockwise, so from above its plane the right side moves away.
    let [front, back, below, top] = ["azimuth=0", "azimuth=140", "elevation=-30", "elevation=90"]
        .map(|view| redness(&folder, &format!("--set camera.{view}")));
    for [left, right] in [front, back, below] {
        assert!(left < -100_000 && right > 100_000, "{left} {right}");
    }
    assert!(10 * (top[1] - top[0]).abs() < front[1] - front[0], "{top:?}");
}

#[test]
fn two_sides_that_are_alike_are_drawn_alike_beside_or_above_each_other() {
    let folder = Folder::with(&[]);
    for (scene, [width, height], shift) in [("galaxy", [640, 360], 320), ("spheres", [360, 640], 320 * 360)] {
        let set = "--set count=300 --set compare=count=300".to_owned()
            + if scene == "spheres" { " --set look.board=false" } else { "" };
        folder.json(&format!("render {scene} {set} --size {width}x{height} --out a.png"));
        let pixels = folder.pixels("a.png");
        let green = |x: usize, y: usize, shift: usize| {
            pixels[(y * width + x + shift) * (pixels.len() / (width * height)) + 1]
        };
        let middle = || (100..250).flat_map(|y| (20..300).map(move |x| (x, y)));
        assert!(middle().any(|(x, y)| green(x, y, 0) > 120), "{scene}");
        assert!(middle().all(|(x, y)| green(x, y, 0).abs_diff(green(x, y, shift)) <= 2), "{scene}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_fork_or_a_galaxy_that_would_not_fit_in_memory_is_refused() {
    for action in ["fork", "galaxy 5 0 0 0 0 0"] {
        let scene =
            format!("source = 'galaxy'\nset.count = 12000000\n[[change]]\nat = 0\naction = '{action}'\n");
        let (folder, line) = (
            Folder::with(&[("a.toml", &scene)]),
            "ulimit -v 1400000; exec \"$0\" run a.toml --steps 1 --threads 2",
        );
        let mut command = std::process::Command::new("sh");
        command.args(["-c", line, env!("CARGO_BIN_EXE_masscloud")]).current_dir(folder.path(""));
        assert_refused(&command.output().unwrap(), 2, "is free; lower the count");
    }
}
