use crate::common::folder::{Folder, assert_refused};
use serde_json::json;

/// Masses 3, 4 and 5, at distances 3, 4 and 5 from each other.
const TRIANGLE: (&str, &str) =
    ("three.csv", "x,y,z,vx,vy,vz,mass\n1,3,0,0,0,0,3\n-2,-1,0,0,0,0,4\n1,-1,0,0,0,0,5\n");

#[test]
fn forces_writes_newton_s_pulls_in_the_file_s_order() {
    let folder = Folder::with(&[TRIANGLE]);
    let expected = [
        [-12.0 / 125.0, -16.0 / 125.0 - 5.0 / 16.0, 0.0, -4.0 / 5.0 - 5.0 / 4.0],
        [9.0 / 125.0 + 5.0 / 9.0, 12.0 / 125.0, 0.0, -3.0 / 5.0 - 5.0 / 3.0],
        [-4.0 / 9.0, 3.0 / 16.0, 0.0, -3.0 / 4.0 - 4.0 / 3.0],
    ];
    for solver in ["direct", "tree"] {
        let call = format!(
            "forces three.csv --set solver={solver} --set softening=0 --set G=2 --repeat 3 --out f.csv"
        );
        let result = folder.json(&call);
        assert!(result["seconds"].as_f64().unwrap() > 0.0 && result["p99_error"].as_f64().unwrap() < 1e-6);
        assert!(folder.read("f.csv").starts_with(b"ax,ay,az,potential\n"));
        let found = folder.rows("f.csv").concat();
        assert!(
            found.len() == 12
                && found.iter().zip(expected.concat()).all(|(ours, exact)| (ours - 2.0 * exact).abs() < 2e-6)
        );
    }
    assert!(folder.json("forces galaxy --set count=2000")["median_error"].as_f64().unwrap() > 0.3);
}

#[test]
fn forces_and_logs_never_replace_their_source() {
    let folder = Folder::with(&[TRIANGLE]);
    for call in ["forces three.csv --out three.csv", "run three.csv --steps 1 --log three.csv"] {
        assert_refused(&folder.call(call), 2, "holds the bodies");
    }
    assert_refused(&folder.call("run three.csv --steps 1 --log a.csv --out a.csv"), 2, "its own file");
    assert_refused(&folder.call("forces three.csv --out f.png"), 2, "end its name in .csv");
    assert_refused(&folder.call("forces plummer --set solver=direct --set count=3m"), 2, "use the tree");
    assert!(folder.read("three.csv") == TRIANGLE.1.as_bytes() && folder.names().len() == 1);
}

#[test]
fn a_file_opens_under_true_gravity_by_its_size() {
    let folder = Folder::with(&[TRIANGLE, ("still.csv", "x,y,z,mass\n0,0,0,1\n1,0,0,1\n")]);
    folder.json("run plummer --set count=5000 --steps 0 --out many.csv");
    for (file, expected) in [
        ("three.csv", ["few", "direct", "adaptive"]),
        ("three.csv --set solver=center", ["few", "center", "euler"]),
        ("three.csv --set model=cloud", ["cloud", "direct", "leapfrog"]),
        ("three.csv --set count=2", ["cloud", "direct", "leapfrog"]),
        ("three.csv --set solver=tree", ["cloud", "tree", "leapfrog"]),
        ("three.csv --set device=gpu", ["cloud", "direct", "leapfrog"]),
        ("many.csv", ["cloud", "tree", "leapfrog"]),
        ("many.csv --set model=few", ["few", "direct", "hermite"]),
        ("still.csv", ["cloud", "direct", "leapfrog"]),
        ("still.csv --set solver=center", ["cloud", "center", "euler"]),
        ("still.csv --set model=few", ["few", "direct", "adaptive"]),
    ] {
        let settings = &folder.json(&format!("info {file}"))["settings"];
        assert_eq!(json!([settings["model"], settings["solver"], settings["integrator"]]), json!(expected));
    }
    folder.json("run plummer --set count=30001 --steps 0 --out more.csv");
    assert_refused(&folder.call("info more.csv --set model=few"), 2, "takes at most 30,000 massive ones");
    let energy = folder.json("run three.csv --steps 0 --set softening=0")["energy"].as_f64().unwrap();
    assert!((energy + 12.816666667).abs() < 1e-5);
}

#[test]
fn the_log_leaves_a_scene_file_s_changes_out_of_the_drift() {
    let scene = "source = 'plummer'\nset = { count = 3000, softening = 0.03 }\n\
                 [[change]]\nat = 0.5\nset = { G = 2, count = 6000 }\n";
    let folder = Folder::with(&[("a.toml", scene)]);
    folder.json("run a.toml --until 0.7 --log log.csv");
    let header = "step,time,count,energy,energy_drift,momentum_drift,angular_momentum_drift,virial_ratio,force_error\n";
    assert!(folder.read("log.csv").starts_with(header.as_bytes()));
    let rows = folder.rows("log.csv");
    // A gentle doubling of G makes the energy four times as deep.
    assert!((rows[rows.len() - 1][3] / rows[0][3] - 4.0).abs() < 0.3 && rows[rows.len() - 1][2] == 6000.0);
    for row in &rows {
        assert!(row[4..7].iter().all(|drift| drift.abs() < 1e-3), "{row:?}");
        assert!((row[7] - 1.0).abs() < 0.1 && row[8] > 0.0 && row[8] < 1e-3, "{row:?}");
    }
}

#[test]
fn a_run_reports_its_events_on_request() {
    let (folder, run) = (Folder::with(&[]), "run collision --set count=1500 --set gas_fraction=0 --until 50");
    // By Barker's equation two points would pass at t = 34.3, and the wide halos delay that a little.
    let pass = folder.json(&format!("{run} --events"))["events"]["first_pass"].as_f64().unwrap();
    assert!((33.0..40.0).contains(&pass) && folder.json(run).get("events").is_none(), "{pass}");
}
