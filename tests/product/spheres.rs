use crate::common::folder::{Folder, assert_refused};

#[test]
fn a_series_changes_nothing_and_its_last_file_starts_the_same_room() {
    let folder = Folder::with(&[]);
    let whole = folder.json("run spheres --until 3 --out whole.csv");
    folder.json("run spheres --until 3 --set dt=0.07 --every 20 --out part.csv");
    assert!(folder.read("whole.csv") == folder.read("part-00003.csv"));
    assert!(["collisions", "wall_hits"].iter().all(|key| whole[key].as_u64().unwrap() > 1000));

    let text = String::from_utf8(folder.read("whole.csv")).unwrap();
    assert!(text.starts_with("x,y,z,vx,vy,vz,mass,radius,fixed\n") && text.ends_with(",1.0,0.1,0\n"));
    let rows = folder.rows("whole.csv");
    let energy: f64 = rows
        .iter()
        .map(|row| row[6] * (9.81 * row[2] + row[3..6].iter().map(|v| v * v / 2.0).sum::<f64>()))
        .sum();
    assert!((energy / whole["energy_start"].as_f64().unwrap() - 1.0).abs() < 1e-12);
    assert_eq!((rows.len(), rows.iter().filter(|row| row[8] == 1.0).count()), (403, 3));
    folder.json("run spheres --set bodies=whole.csv --steps 0 --out again.csv");
    assert!(folder.read("whole.csv") == folder.read("again.csv"));
    assert_refused(
        &folder.call("run spheres --set bodies=whole.csv --set height=1 --steps 1"),
        2,
        "not inside the room",
    );
}

#[test]
fn the_stored_room_goes_on_to_the_closed_form() {
    let folder = Folder::with(&[]);
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/references/spheres.masscloud");
    std::fs::copy(stored, folder.path("a.masscloud")).unwrap();
    // It was dropped from 1 m above a fixed sphere, and is back after every second fall.
    folder.json(&format!("run a.masscloud --until {} --out end.csv", 4.0 * f64::sqrt(2.0 / 9.81)));
    assert!((folder.rows("end.csv")[0][2] - 2.1).abs() < 1e-12);
}

/// Some drivers leak for each draw of a shader that branches on uniforms.
#[cfg(target_os = "linux")]
#[test]
fn a_longer_video_of_the_room_takes_no_more_memory() {
    let folder = Folder::with(&[]);
    let [short, long] = [1, 4].map(|seconds| {
        folder.peak_kb(&format!("render spheres --size 64x36 --seconds {seconds} --out a.gif"))
    });
    assert!(long < short + 30_000.0, "{short} {long}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn a_million_spheres_run_in_under_400_bytes_each() {
    let peak_kb = Folder::with(&[]).peak_kb("run spheres --set count=1m --until 0.2");
    assert!(peak_kb * 1024.0 / 1e6 < 400.0, "{peak_kb} kB");
}
