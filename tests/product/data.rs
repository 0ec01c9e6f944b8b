//! Data in and out: `convert`, series, `export`, and other programs' readers.

use crate::common::folder::{Folder, assert_refused};
use std::process::Command;

const STARS: &str = "id,part_type,x_kpc,y_kpc,z_kpc,vx (km/s),vy (km/s),vz (km/s),mass (Msun),age\n\
                     7,4,1,2,3,10,20,30,1e9,0.5\n3,1,-1,0.1,0,0,5,0,2e9,1.5\n5,4,0,0,-2,-3,0,1,3e9,2.5\n";

#[test]
fn a_file_keeps_its_bodies_and_units_through_every_format() {
    let folder = Folder::with(&[("stars.csv", STARS)]);
    let first = folder.json("info stars.csv");
    assert!((first["settings"]["G"].as_f64().unwrap() / 4.30092e-6 - 1.0).abs() < 1e-5);
    for call in ["stars.csv a.hdf5", "a.hdf5 a.ply", "a.ply a.npy", "a.npy a.csv", "a.hdf5 a.masscloud"] {
        folder.json(&format!("convert {call}"));
    }
    assert_eq!(folder.rows("a.csv")[1][..7], [-1.0, 0.1, 0.0, 0.0, 5.0, 0.0, 2e9]);
    for name in ["a.hdf5", "a.ply", "a.npy", "a.csv", "a.masscloud"] {
        let again = folder.json(&format!("info {name}"));
        assert_eq!(
            (&again["settings"]["G"], &again["momentum"]),
            (&first["settings"]["G"], &first["momentum"])
        );
    }
    assert_refused(&folder.call("convert stars.csv stars.csv"), 2, "holds the bodies");
    assert_refused(&folder.call("convert stars.csv a.fits"), 2, ".hdf5");
}

#[test]
fn what_a_run_writes_opens_as_the_same_physics() {
    let folder = Folder::with(&[]);
    for source in ["galaxy --set count=500 --set G=3", "andromeda --set count=500", "solar-system"] {
        for extension in ["csv", "hdf5", "ply", "npy"] {
            let first = folder.json(&format!("run {source} --steps 2 --out a.{extension}"));
            let again = folder.json(&format!("run a.{extension} --steps 0"));
            assert!(["G", "softening"].iter().all(|key| again["settings"][key] == first["settings"][key]));
            let ratio = again["energy"].as_f64().unwrap() / first["energy"].as_f64().unwrap();
            assert!((ratio - 1.0).abs() < 1e-3, "{source} {extension}");
        }
    }
}

#[test]
fn a_table_of_masses_alone_has_true_gravity_and_one_in_doubt_is_not_run() {
    let in_doubt = "x,y,z,vx,vy,vz,mass\n0,0,0,0,0,0,1\n1,0,0,0,0.0336,0,1e-6\n";
    let folder = Folder::with(&[("two.csv", "x,y,z,mass\n0,0,0,1\n1,0,0,1\n"), ("a.csv", in_doubt)]);
    let softening = folder.json("forces two.csv --out f.csv")["settings"]["softening"].as_f64().unwrap();
    assert!(softening <= 0.01 && (folder.rows("f.csv")[0][0] - softening.hypot(1.0).powi(-3)).abs() < 1e-6);
    folder.json("convert a.csv b.hdf5");
    for call in [
        "run a.csv --steps 1",
        "forces a.csv",
        "export a.csv --for gadget4 --out job",
        "run b.hdf5 --steps 1",
    ] {
        assert_refused(&folder.call(call), 2, "--set units=");
        folder.json(&format!("{call} --set units=solar"));
    }
}

#[test]
fn a_run_goes_on_from_its_own_snapshot_and_its_series_plays() {
    let folder = Folder::with(&[]);
    let first = folder
        .json("run collision --set count=3000 --set dt=0.25 --set G=2 --steps 8 --every 2 --out snap.hdf5");
    let last = folder.json("run snap-00004.hdf5 --steps 0");
    for key in ["G", "softening"] {
        assert_eq!(last["settings"][key], first["settings"][key]);
    }
    assert!(
        last["time"] == 2.0
            && (last["energy"].as_f64().unwrap() / first["energy"].as_f64().unwrap() - 1.0).abs() < 1e-3
    );
    let series = folder.json("info .");
    assert!(
        series["snapshots"] == 5 && series["last_time"] == 2.0 && series["types"]["halo"].as_u64() > Some(0)
    );
    assert_eq!(folder.json("run snap.hdf5 --until 2")["momentum"], first["momentum"]);
    assert_refused(&folder.call("run . --until 3"), 2, "the last snapshot is at t = 2");

    let film =
        folder.json("render . --out film.gif --size 96x64 --fps 5 --set speed=1 --set look.show.halo=false");
    assert!(film["frames"] == 11 && film["time"] == 2.0);
    folder.json("render . --at 0.75 --out a.png --size 96x64 --set look.tint.disk=#ff0000");
    folder.json("render a.png --out b.png");
    assert_eq!(folder.pixels("a.png"), folder.pixels("b.png"));
}

#[test]
fn an_export_has_the_same_units_g_and_softening_and_spares_a_finished_job() {
    let folder = Folder::with(&[("stars.csv", STARS)]);
    let call = "export stars.csv --for gadget4 --out job --until 2 --set softening=0.3 --set G=5e-6";
    folder.json(call);
    let parameters = String::from_utf8(folder.read("job/param.txt")).unwrap();
    let value = |name: &str| {
        parameters.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<f64>().ok()).unwrap()
    };
    assert_eq!(
        ["GravityConstantInternal", "SofteningComovingClass0", "TimeMax", "UnitVelocity_in_cm_per_s"]
            .map(value),
        [5e-6, 0.3, 2.0, 1e5]
    );
    assert!((value("UnitLength_in_cm") / 3.0857e21 - 1.0).abs() < 1e-4);
    assert_eq!(folder.json("info job")["momentum"], folder.json("info stars.csv")["momentum"]);
    assert!(
        !cfg!(unix)
            || Command::new("bash").arg("-n").arg(folder.path("job/job.sh")).status().unwrap().success()
    );

    std::fs::write(folder.path("job/output/snapshot_000.hdf5"), "").unwrap();
    assert_refused(&folder.call(call), 2, "export to another folder");
    assert_refused(
        &folder.call("export pendulum --for gadget4 --out other"),
        2,
        "no self-gravitating bodies",
    );
}

#[test]
#[ignore = "slow"]
fn pynbody_h5py_plyfile_and_numpy_read_what_is_written() {
    let folder = Folder::with(&[("stars.csv", STARS)]);
    for extension in ["csv", "hdf5", "ply", "npy"] {
        folder.json(&format!("convert stars.csv converted.{extension}"));
        folder.json(&format!("run andromeda --set count=3000 --steps 2 --out run.{extension}"));
    }
    let python = std::env::var("MASSCLOUD_PYTHON").unwrap_or("python3".to_owned());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers.py");
    let output = Command::new(python)
        .args([script, env!("CARGO_BIN_EXE_masscloud")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    println!("{}", String::from_utf8_lossy(&output.stdout));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_cluster_far_from_equilibrium_is_not_taken_for_n_body_units() {
    let folder = Folder::with(&[]);
    folder.json("convert plummer a.csv --set count=1000 --set mass_spread=20");
    // In pc, km/s and solar masses, these speeds are a tenth of those of equilibrium, and five times them.
    for factor in [0.1, 5.0] {
        let speed = factor * (4.3009e-3f64 * 1000.0).sqrt();
        let row = |row: Vec<f64>| {
            format!(
                "{},{},{},{},{},{},{},1\n",
                row[0],
                row[1],
                row[2],
                row[3] * speed,
                row[4] * speed,
                row[5] * speed,
                row[6] * 1000.0
            )
        };
        let table = String::from_iter(folder.rows("a.csv").into_iter().map(row));
        std::fs::write(folder.path("b.csv"), format!("x,y,z,vx,vy,vz,mass,teff\n{table}")).unwrap();
        crate::common::folder::assert_refused(&folder.call("run b.csv --steps 0"), 2, "cluster");
    }
}

#[test]
fn a_run_carries_a_files_other_columns_also_through_a_saved_run_and_past_an_added_body() {
    let row = |n: u64| format!("{n},{},{},0,0,0,1,{n}.5,{},star {n}\n", n * n % 7, n % 3, (1u64 << 60) + n);
    let table =
        format!("x,y,z,vx,vy,vz,mass,potential,partner,remark\n{}", String::from_iter((1..=5).map(row)));
    let thrown = "format = 2\nsource = 'a.csv'\n[set]\nunits = 'nbody'\n[[object]]\nkind = 'black-hole'\n";
    let folder = Folder::with(&[("a.csv", &table), ("thrown.toml", thrown)]);
    let others = |name: &str| {
        let text = String::from_utf8(folder.read(name)).unwrap();
        Vec::from_iter(text.lines().map(|line| line.split(',').skip(7).take(3).collect::<Vec<_>>().join(",")))
    };
    let mut expected = vec!["initial_potential,partner,remark".to_owned()];
    expected.extend((1..=5).map(|n| format!("{n}.5,{},star {n}", (1u64 << 60) + n)));
    for model in ["few", "cloud"] {
        folder.json(&format!("run a.csv --set model={model} --set units=nbody --steps 2 --out b.masscloud"));
        folder.json("run b.masscloud --steps 2 --out c.csv");
        folder.json("run c.csv --steps 2 --out d.csv");
        assert_eq!((others("c.csv"), others("d.csv")), (expected.clone(), expected.clone()));
    }
    folder.json("run thrown.toml --steps 1 --out e.csv");
    assert_eq!(others("e.csv")[..6], expected);
    assert!(!others("e.csv")[6].contains(|letter: char| letter.is_ascii_digit()));
    let notes = String::from_utf8(folder.call("run c.csv --steps 0 --out f.npy").stderr).unwrap();
    assert!(notes.contains("no place for initial_potential, partner, remark"), "{notes}");
}
