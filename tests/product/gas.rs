//! Gas in reports, logs and files.

use crate::common::folder::Folder;

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn a_run_reports_logs_plots_and_writes_its_gas() {
    let folder = Folder::with(&[]);
    let report = folder.json(
        "run disk --set count=3000 --set star_efficiency=1 --set look.star_formation=true --steps 20 --log log.csv \
         --out end.csv --plots plots.csv",
    );
    let [thermal, gas, formed] =
        ["thermal_energy", "gas_mass", "formed_mass"].map(|key| report[key].as_f64().unwrap());
    let sound_speed = report["settings"]["sound_speed"].as_f64().unwrap();
    assert!(formed > 0.0 && (thermal / (1.5 * gas * sound_speed.powi(2)) - 1.0).abs() < 1e-6);
    assert!(text(&folder, "log.csv").contains("force_error,thermal_energy,star_formation_rate\n"));
    assert!(
        folder.rows("log.csv").last().unwrap()[9] == thermal
            && text(&folder, "plots.csv").contains("Star formation")
    );

    assert!(
        text(&folder, "end.csv").starts_with("x,y,z,vx,vy,vz,mass,id,part_type,object,density,u,birth_time,")
    );
    let rows = folder.rows("end.csv");
    for (part_type, mass) in [(0.0, gas), (4.0, formed)] {
        let own = || rows.iter().filter(|row| row[8] == part_type);
        assert!((own().map(|row| row[6]).sum::<f64>() / mass - 1.0).abs() < 1e-9);
        assert!(
            own().all(|row| (row[10] > 0.0) == (part_type == 0.0) && (row[12] > 0.0) == (part_type == 4.0))
        );
    }
    let plain = folder.json("run disk --set count=300 --set gas_fraction=0 --steps 1 --log log.csv");
    assert!(plain.get("gas_mass").is_none() && text(&folder, "log.csv").contains("force_error\n"));
}

#[test]
fn an_export_hands_gas_over_with_its_equation_of_state() {
    let folder = Folder::with(&[]);
    for (set, option, energy) in
        [("eos=isothermal", "ISOTHERM_EQS", 0.01), ("eos=adiabatic", "GAMMA=1.5", 0.02)]
    {
        folder.json(&format!("export disk --set count=500 --set gamma=1.5 --set sound_speed=0.1 --set {set} --for gadget4 --out job"));
        let config = text(&folder, "job/Config.sh");
        assert!(config.contains(option) && config.contains("WENDLAND_C2_KERNEL"), "{config}");
        let start = folder.json("run job/ics.hdf5 --steps 0 --set eos=adiabatic");
        assert!(
            (start["thermal_energy"].as_f64().unwrap() / start["gas_mass"].as_f64().unwrap() / energy - 1.0)
                .abs()
                < 1e-6
        );
    }
    folder.json("export disk --set count=500 --set hydro=false --for gadget4 --out job");
    assert!(
        folder.json("info job/ics.hdf5")["types"].get("gas").is_none()
            && !text(&folder, "job/Config.sh").contains("KERNEL")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_gas_body_takes_under_300_bytes() {
    let folder = Folder::with(&[]);
    let line = "run disk --set count=1000000 --set gas_fraction=0.5 --set device=cpu --steps 2";
    let [with, without] =
        ["true", "false"].map(|hydro| folder.peak_kb(&format!("{line} --set hydro={hydro}")));
    // A third of the bodies are dark. Of the rest, gas has two for each star of the disk, and the bulge has 0.096.
    let bytes = 1024.0 * (with - without) / (1e6 * 0.66 / 1.596);
    println!("{bytes:.0} bytes");
    assert!((100.0..300.0).contains(&bytes));
}
