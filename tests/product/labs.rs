use crate::common::folder::{Folder, assert_refused};
use serde_json::json;

#[test]
fn run_reports_each_lab_s_own_state() {
    let folder = Folder::with(&[]);
    let state = &folder.json("run pendulum --until 5 --log log.csv")["state"];
    for (name, expected) in [
        ("x", 0.0456789201413),
        ("theta", 0.00525198398974),
        ("v", 2.115677651348),
        ("omega", -0.764737824714),
    ] {
        assert!((state[name].as_f64().unwrap() - expected).abs() < 1e-8, "{name}");
    }
    assert!(
        folder
            .rows("log.csv")
            .iter()
            .all(|row| row[4].abs() < 1e-11 && row[5..].iter().all(|other| other.is_nan()))
    );
    let state =
        &folder.json("run bezier --set points=0,0,0;1,0,0;2,0,0;3,0,0 --set duration=2 --until 2")["state"];
    assert!(
        state["position"] == json!([3.0, 0.0, 0.0])
            && (state["length"].as_f64().unwrap() - 3.0).abs() < 1e-14
    );
    assert_refused(&folder.call("forces pendulum"), 2, "no self-gravitating bodies");
}

#[test]
fn a_collision_fails_with_the_bodies_and_the_time_and_writes_nothing() {
    let folder =
        Folder::with(&[("two.csv", "name,mass,x,y,z,vx,vy,vz\nCastor,1,1,0,0,0,0,0\n,1,-1,0,0,0,0,0\n")]);
    let output = folder.call("run two.csv --until 5 --out end.csv");
    assert_refused(&output, 1, "Castor (body 1) and body 2 collide at t = 2.22144");
    assert_eq!(folder.names(), ["two.csv"]);
}

#[test]
fn a_scene_file_edits_bodies_and_a_saved_run_goes_on_alike() {
    let scene = "source = 'figure-eight'\nset.dt = 0.02\n[[change]]\nat = 1\naction = 'mass 2 3'\n[[change]]\nat = 3\naction = 'remove 1'\n";
    let folder = Folder::with(&[("a.toml", scene)]);
    assert_eq!(folder.json("run a.toml --steps 200 --out straight.csv")["total_mass"], 4.0);
    folder.json("run a.toml --steps 100 --out half.masscloud");
    folder.json("run half.masscloud --steps 100 --out resumed.csv");
    assert!(folder.read("straight.csv") == folder.read("resumed.csv"));
}

#[test]
fn each_lab_s_stored_run_goes_on_to_its_reference() {
    let folder = Folder::with(&[]);
    let resumed = |name: &str, until: f64| {
        let stored = format!("{}/tests/stored/references/{name}.masscloud", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(stored, folder.path("a.masscloud")).unwrap();
        folder.json(&format!("run a.masscloud --until {until} --out end.csv"));
        folder.rows("end.csv")[0][0]
    };
    for (name, until, x) in [
        ("pythagorean", 10.0, 0.778480410138),
        ("pendulum", 5.0, 0.0456789201413),
        ("bezier", 3.0, 2.0),
        ("throw", 2.0, 10.0),
    ] {
        assert!((resumed(name, until) - x).abs() < 1e-9, "{name}");
    }
}
