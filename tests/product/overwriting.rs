//! No command loses what was there, or what it has done so far.

use crate::common::folder::{Folder, assert_refused};
use std::fs;

const PLANETS: (&str, &str) = (
    "a.csv",
    "id,name,type,x,y,z,vx,vy,vz,m,note\n70,Sun,star,0,0,0,0,0,0,1,hot\n5853498713190525697,\"b, c\",planet,1,0,0,0,1,0,0.001,cold\n",
);

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn no_command_writes_over_its_input_but_a_saved_run_goes_on_in_place() {
    let folder = Folder::with(&[PLANETS, ("scene.toml", "source = 'a.csv'")]);
    for call in [
        "run a.csv --steps 2 --every 1 --out s.csv",
        "run a.csv --steps 2 --out r.masscloud",
        "export a.csv --for gadget4 --out job",
        "render a.csv --size 32x32 --out a.png",
    ] {
        folder.json(call);
    }
    let inputs = ["a.csv", "s-00001.csv", "job/ics.hdf5", "a.png"].map(|name| (name, folder.read(name)));
    for call in [
        "run a.csv --steps 1 --out a.csv",
        "run scene.toml --steps 1 --out ./a.csv",
        "run a.csv --steps 1 --log a.csv",
        "run s-00001.csv --steps 3 --every 1 --out s.csv",
        "convert s.csv s-00001.csv",
        "forces a.csv --out a.csv",
        "export job/ics.hdf5 --for gadget4 --out job",
        "render a.png --out a.png",
    ] {
        assert_refused(&folder.call(call), 2, "write to another file");
    }
    assert!(inputs.iter().all(|(name, bytes)| folder.read(name) == *bytes));
    let time = |report: serde_json::Value| report["time"].as_f64().unwrap();
    let before = time(folder.json("info r.masscloud"));
    assert!(time(folder.json("run r.masscloud --steps 2 --out r.masscloud")) > before);
}

#[test]
fn a_shorter_rerun_replaces_the_whole_series_and_a_resumed_run_adds_to_it() {
    let folder = Folder::with(&[("s-final.csv", "mine"), ("s-7.csv", "mine")]);
    let snapshots = || folder.names().iter().filter(|name| name.starts_with("s-000")).count();
    folder.json("run kepler --steps 8 --every 1 --out s.csv");
    folder.json("run kepler --steps 2 --every 1 --out s.csv");
    assert!(snapshots() == 3 && folder.path("s.earlier").read_dir().unwrap().count() == 6);
    assert_eq!(folder.json("info .")["snapshots"], 3);
    folder.json("run kepler --steps 2 --out r.masscloud");
    folder.json("run r.masscloud --steps 2 --every 1 --out s.csv");
    assert!(snapshots() == 5 && text(&folder, "s-final.csv") == "mine" && text(&folder, "s-7.csv") == "mine");
}

#[test]
fn a_second_export_spares_what_was_edited() {
    let folder = Folder::with(&[PLANETS]);
    let export = |until: u32| folder.call(&format!("export a.csv --for gadget4 --out job --until {until}"));
    assert!(export(1).status.success());
    let edited = text(&folder, "job/job.sh").replace("24:00:00", "02:00:00");
    fs::write(folder.path("job/job.sh"), &edited).unwrap();
    let second = export(7);
    assert!(
        second.status.success() && String::from_utf8_lossy(&second.stderr).contains("job.sh has been edited")
    );
    assert!(text(&folder, "job/job.sh") == edited && text(&folder, "job/job.sh.new").contains("24:00:00"));
    assert!(
        text(&folder, "job/param.txt")
            .lines()
            .any(|line| line.starts_with("TimeMax") && line.ends_with(" 7"))
    );
    fs::write(folder.path("job/param.txt"), text(&folder, "job/param.txt") + "% mine\n").unwrap();
    assert_refused(&export(9), 2, "param.txt has been edited");
}

#[test]
fn convert_names_what_it_leaves_out_and_few_bodies_keep_who_they_are() {
    let folder = Folder::with(&[PLANETS]);
    assert_eq!(
        folder.json("convert a.csv b.ply")["left_out"],
        serde_json::json!(["id", "type", "name", "note"])
    );
    assert_eq!(folder.json("convert a.csv b.hdf5")["left_out"], serde_json::json!([]));
    folder.json("convert b.hdf5 c.csv");
    assert!(text(&folder, "c.csv").contains(",5853498713190525697,planet,\"b, c\",cold,"));
    assert_eq!(folder.json("run a.csv --steps 3 --out d.csv")["settings"]["model"], "few");
    assert!(text(&folder, "d.csv").contains(",5853498713190525697,planet,\"b, c\","));
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_ends_a_run_with_its_log_and_no_litter() {
    use crate::common::{Process, masscloud, wait_for};
    use std::process::{Command, Stdio};
    for signal in ["-INT", "-TERM", "-HUP"] {
        let folder = Folder::with(&[]);
        let program = masscloud(&folder.path(""));
        // The tests themselves may have been started with signals ignored.
        let mut call = Command::new("env");
        call.arg("--default-signal")
            .arg(program.get_program())
            .current_dir(folder.path(""))
            .stderr(Stdio::piped());
        let line = "run galaxy --set count=20000 --steps 1000000000 --every 50 --out s.csv --log log.csv";
        let mut child = Process(call.args(line.split(' ')).spawn().unwrap());
        wait_for("two snapshots", || folder.path("s-00001.csv").exists().then_some(()));
        assert!(Command::new("kill").args([signal, &child.0.id().to_string()]).status().unwrap().success());
        let message = std::io::read_to_string(child.0.stderr.take().unwrap()).unwrap();
        assert_eq!(child.0.wait().unwrap().code(), Some(1));
        let last_step = folder.rows("log.csv").last().unwrap()[0];
        assert!(
            last_step >= 50.0 && message.contains(&format!("interrupted at step {last_step}, t = ")),
            "{message}"
        );
        assert!(folder.names().iter().all(|name| !name.starts_with('.')));
    }
}
