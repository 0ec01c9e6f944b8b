use crate::common::folder::{Folder, assert_refused};

#[test]
fn plots_are_drawn_as_svg_and_png_in_both_themes() {
    let folder = Folder::with(&[]);
    let report = folder.json("plot kepler --until 3 --set look.caption=A<b>&c --out a.svg");
    assert_eq!(
        (&report["time"], &report["plots"]),
        (&3.0.into(), &serde_json::json!(["distance", "energy"]))
    );
    let svg = String::from_utf8(folder.read("a.svg")).unwrap();
    assert!(
        [">A&lt;b&gt;&amp;c</text>", ">r from Sun</text>", "N-body units"]
            .iter()
            .all(|text| svg.contains(text))
    );
    for (theme, is_light) in [("dark", false), ("light", true)] {
        folder.json(&format!(
            "plot pendulum --until 3 --set look.plot=phase --set look.theme={theme} --out a.png"
        ));
        let pixels = folder.pixels("a.png");
        let light = pixels.iter().filter(|&&level| level > 128).count() as f64 / pixels.len() as f64;
        assert!(((if is_light { 1.0 - light } else { light }) - 0.03).abs() < 0.028, "{theme}: {light}");
    }
}

#[test]
fn a_plot_that_cannot_be_drawn_is_refused_before_the_run() {
    let folder = Folder::with(&[("m.csv", "r,v,err\n5,200,8\n"), ("bad.csv", "r,v,err\n5,200,8\n6,,8\n")]);
    for (line, cause) in [
        ("plot galaxy --until 1e6 --out a.svg", "look.rotation=true"),
        ("plot kepler --out a.pdf", ".svg"),
        ("plot kepler --set look.plot=enrgy --out a.svg", "did you mean \"energy\""),
        (
            "plot kepler --set look.plot=energy --set look.x_min=2 --set look.x_max=1 --out a.svg",
            "must be less",
        ),
        ("plot dark-matter --set count=500 --set measured=bad.csv --out a.svg", "bad.csv: line 3"),
        ("plot dark-matter --set count=500 --set measured=m.csv --out m.csv", "write to another file"),
    ] {
        assert_refused(&folder.call(line), 2, cause);
    }
    assert_eq!(folder.names().len(), 2);
}

#[test]
fn a_scene_file_finds_its_measured_points_beside_itself() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("sub")).unwrap();
    std::fs::write(folder.path("sub/m.csv"), "5,200,8\n").unwrap();
    std::fs::write(
        folder.path("sub/a.toml"),
        "source = 'disk'\nset = { count = 2000, measured = 'm.csv', look.rotation = true }",
    )
    .unwrap();
    folder.json("plot sub/a.toml --out a.csv");
    // The unit of length of `disk` is 3 kpc.
    assert!(String::from_utf8(folder.read("a.csv")).unwrap().contains("measured,A,radius,1.66666666666666"));
}

#[test]
fn the_log_and_the_report_of_spheres_have_pressure_and_temperature() {
    let folder = Folder::with(&[]);
    let report =
        folder.json("run spheres --set gravity=0 --set fixed=0 --set dt=1 --until 4 --every 1 --log a.csv");
    let log = String::from_utf8(folder.read("a.csv")).unwrap();
    assert!(log.lines().next().unwrap().ends_with(",force_error,pressure,temperature"));
    let rows = folder.rows("a.csv");
    let (mean, energy) =
        (rows[1..].iter().map(|row| row[9]).sum::<f64>() / 4.0, report["energy"].as_f64().unwrap());
    assert!(rows[1][9] != rows[2][9] && (mean / report["pressure"].as_f64().unwrap() - 1.0).abs() < 1e-8);
    assert!((report["temperature"].as_f64().unwrap() * 1.5 * 400.0 / energy - 1.0).abs() < 1e-12);
}
