//! `device=gpu`, on whichever adapter is there.

use crate::common::folder::{Folder, assert_refused};
use crate::common::masscloud;
use serde_json::Value;

const SMALL: &str = "plummer --set count=3000 --set device=gpu";

#[test]
fn forces_are_within_the_tolerance_and_the_report_names_the_adapter() {
    let folder = Folder::with(&[]);
    for (solver, limit) in [("direct", 1e-5), ("tree", 1e-3)] {
        let result = folder.json(&format!("forces {SMALL} --set solver={solver} --out f.csv"));
        assert!(result["median_error"].as_f64().unwrap() < limit && folder.rows("f.csv").len() == 3000);
        assert!(result["settings"]["device"] == "gpu" && result["adapter"].is_string(), "{result}");
    }
    assert!(folder.json("forces plummer --set count=3000").get("adapter").is_none());
    for call in ["forces", "run --steps 1"] {
        assert_refused(&folder.call(&format!("{call} {SMALL} --adapter abacus")), 2, "no adapter matches");
    }
}

#[test]
fn a_run_that_is_saved_and_resumed_ends_with_the_same_bits() {
    let folder = Folder::with(&[]);
    folder.json(&format!("run {SMALL} --steps 6 --out whole.csv"));
    folder.json(&format!("run {SMALL} --steps 2 --threads 1 --out part.masscloud"));
    let result = folder.json("run part.masscloud --steps 4 --out resumed.csv --log log.csv");
    assert!(result["settings"]["device"] == "gpu" && folder.read("whole.csv") == folder.read("resumed.csv"));
}

#[test]
fn a_picture_is_the_one_that_the_processor_gives() {
    let folder = Folder::with(&[]);
    let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
        folder.json(&format!(
            "render --set count=30k --set device={device} --at 0.1 --size 320x180 --out a.png"
        ));
        folder.pixels("a.png")
    });
    assert!(cpu.iter().any(|&level| level < 30) && cpu.iter().zip(gpu).all(|(a, b)| a.abs_diff(b) < 8));
}

#[test]
fn commands_finish_on_the_processor_after_each_fault_and_say_so() {
    let folder = Folder::with(&[]);
    let with_fault = |fault, line: &str| {
        let mut program = masscloud(&folder.path(""));
        let line = format!("{line} --set count=100k --set device=gpu --json");
        let output = program.args(line.split(' ')).env("MASSCLOUD_GPU_FAULT", fault).output().unwrap();
        let notice = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && notice.contains("the CPU") && !notice.contains("panic"),
            "{notice}"
        );
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let expected = folder.json("run --set count=100k --steps 400")["energy"].as_f64().unwrap();
    for fault in ["memory", "feature", "lost"] {
        let result = with_fault(fault, "run --steps 400");
        assert!(result["settings"]["device"] == "cpu" && result["steps"] == 400, "{result}");
        assert!((result["energy"].as_f64().unwrap() / expected - 1.0).abs() < 1e-4, "{fault}");
    }
    with_fault("lost", "render --set speed=20 --seconds 1 --fps 10 --size 160x90 --out a.gif");
    assert!(folder.read("a.gif").starts_with(b"GIF89a"));
}

#[test]
fn an_adapter_that_cannot_be_opened_or_refuses_a_shader_gives_way_to_the_next() {
    let folder = Folder::with(&[]);
    if folder.json("doctor")["adapters"].as_array().unwrap().len() < 2 {
        return assert!(std::env::var_os("MASSCLOUD_TEST_ALL").is_none(), "this test needs two adapters");
    }
    for (fault, warning) in [("device", "cannot use"), ("shader", "starting again")] {
        let mut program = masscloud(&folder.path(""));
        program.args(format!("render kepler --size 160x90 --out {fault}.png").split(' '));
        let output = program.env("MASSCLOUD_GPU_FAULT", fault).env_remove("WGPU_BACKEND").output().unwrap();
        let notice = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && notice.contains(warning), "{notice}");
        assert!(folder.pixels(&format!("{fault}.png")).iter().any(|&level| level > 200));
    }
}
