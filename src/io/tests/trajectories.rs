//! Files that hold their bodies at several times.

use super::*;
use glam::DVec3;

pub(super) const LAMMPS: &str = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 40\n0 20\n-5 5\n\
    ITEM: ATOMS id type xs ys zs\n1 1 0.5 0.5 0.5\n2 2 0.25 0 1\nITEM: TIMESTEP\n100\nITEM: NUMBER OF ATOMS\n2\n\
    ITEM: BOX BOUNDS xy xz yz pp pp pp\n0 44 4\n0 20 0\n-5 5 0\nITEM: ATOMS id type xs ys zs\n2 2 0 1 0\n1 1 0 0 0\n";
pub(super) const HORIZONS: &str = "Target body name: Mars (499)     {source: mar097}\nCenter body name: Sun (10)\n\
    Output units    : AU-D\n****\nJDTDB\n   X     Y     Z\n   VX    VY    VZ\n   LT    RG    RR\n****\n$$SOE\n\
    2460310.5 = A.D. 2024-Jan-01 00:00:00.0000 TDB\n X = 1.0E+00 Y =-2.0E+00 Z = 3.0E-01\n VX= 1.0E-02 VY= 0.0E+00 VZ=-1.0E-03\n\
    LT= 1.0E-02 RG= 2.0E+00 RR= 1.0E-03\n2460311.5 = A.D. 2024-Jan-02 00:00:00.0000 TDB\n X = 1.01E+00 Y =-2.0E+00 Z = 2.99E-01\n\
    VX= 1.0E-02 VY= 0.0E+00 VZ=-1.0E-03\n LT= 1.0E-02 RG= 2.0E+00 RR= 1.0E-03\n$$EOE\n****\nNotes\n";

const TIMES: usize = 20;

fn time(step: usize) -> f64 {
    0.125 * step as f64
}

/// On a circle of its own.
fn place(body: usize, step: usize) -> DVec3 {
    (glam::DVec2::from_angle(time(step) + 2.0 * body as f64) * (1 + body) as f64).extend(body as f64)
}

fn written(body: usize, step: usize, separator: &str) -> String {
    place(body, step).to_array().map(|number| number.to_string()).join(separator)
}

fn lines(bodies: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..TIMES * bodies).map(|row| line(row % bodies, row / bodies) + "\n").collect()
}

fn doubles(places: impl Iterator<Item = DVec3>) -> Vec<u8> {
    places.flat_map(|place| place.to_array()).flat_map(f64::to_le_bytes).collect()
}

pub(super) fn frames_npy() -> Vec<u8> {
    fixtures::npy("'<f8'", false, "(20, 3, 3)", &doubles((0..3 * TIMES).map(|row| place(row % 3, row / 3))))
}

fn assert_is_the_motion(file: impl AsRef<[u8]>, bodies: usize, last_time: f64) {
    let shown = String::from_utf8_lossy(file.as_ref()).chars().take(80).collect::<String>();
    let Loaded { bodies: first, trajectory, .. } = load(file).unwrap();
    let trajectory = trajectory.unwrap_or_else(|| panic!("{shown}"));
    assert_eq!((first.len(), trajectory.snapshots().len()), (bodies, TIMES), "{shown}");
    assert_eq!(trajectory.snapshots()[TIMES - 1].time, last_time, "{shown}");
    for (body, track) in trajectory.tracks(&trajectory.first_ids(bodies)).iter().enumerate() {
        assert!(
            track.iter().map(|(_, own)| own.position).eq((0..TIMES).map(|step| place(body, step))),
            "{shown}"
        );
    }
}

#[test]
fn every_form_of_trajectory_gives_the_same_motion() {
    let (last, names) = (time(TIMES - 1), ["Io", "Europa", "Ganymede"]);
    let long = lines(3, |body, step| format!("{},{},{}", time(step), names[body], written(body, step, ",")));
    let mut by_body = Vec::from_iter(long.lines());
    by_body.sort_by_key(|line| names.iter().position(|name| line.contains(name)));
    let wide = lines(1, |_, step| {
        format!("{},{}", time(step), [0, 1, 2].map(|body| written(body, step, ",")).join(","))
    });
    for file in [
        format!("time,name,x,y,z\n{long}"),
        format!("t (yr),planet,x,y,z\n{}", by_body.join("\n")),
        format!("t,x,y,z\n{}", lines(3, |body, step| format!("{},{}", time(step), written(body, step, ",")))),
        lines(3, |body, step| format!("{} {body} {}", time(step), written(body, step, " "))),
        format!("t,x1,y1,z1,x2,y2,z2,x3,y3,z3\n{wide}"),
        format!("Time,Io_x,Io_y,Io_z,Europa X,Europa Y,Europa Z,x_gan,y_gan,z_gan\n{wide}"),
        lines(3, |body, step| {
            let start =
                if body == 0 { format!("3\ni = {step}, time = {}\n", time(step)) } else { String::new() };
            format!("{start}Ar {}", written(body, step, " "))
        }),
    ] {
        assert_is_the_motion(file, 3, last);
    }
    let orbit = lines(1, |_, step| format!("{} {}", time(step), written(0, step, " ")));
    assert_is_the_motion(format!("# t x y z\n{orbit}"), 1, last);
    assert_is_the_motion(orbit, 1, last);
    let dated = lines(3, |body, step| format!("2024-01-{:02},{body},{}", step + 5, written(body, step, ",")));
    assert_is_the_motion(format!("date,id,x,y,z\n{dated}"), 3, 19.0);
    assert!(
        refusal(format!("date,id,x,y,z\n{}", dated.replace("2024-01-", "Jan ")))
            .contains("neither numbers nor dates")
    );
    assert_is_the_motion(frames_npy(), 3, 19.0);
    let by_body = doubles((0..3 * TIMES).map(|row| place(row / TIMES, row % TIMES)));
    assert_is_the_motion(fixtures::npy("'<f8'", false, "(3, 20, 3)", &by_body), 3, 19.0);
}

#[test]
fn bodies_that_each_have_a_time_are_no_trajectory() {
    let mut random = crate::base::random::Random::new(1, 0, 0);
    let mut ages = Vec::from_iter((0..100).map(|_| random.unit()));
    let scattered = ages.clone();
    ages.sort_by(f64::total_cmp);
    for times in [scattered, ages, vec![3.0; 100]] {
        let rows = times
            .iter()
            .map(|time| format!("{time},{}\n", crate::base::text::list(&random.normal_vector().to_array())));
        let loaded = load(format!("t,x,y,z\n{}", String::from_iter(rows))).unwrap();
        assert!(loaded.trajectory.is_none() && loaded.bodies.details.extra("t").is_some());
        assert_eq!((loaded.bodies.len(), loaded.about.columns.as_deref()), (100, Some("_,x,y,z")));
    }
    let long = format!("t,x,y,z\n{}", lines(3, |body, step| format!("{step},{}", written(body, step, ","))));
    assert_eq!(
        load_with(long, &Reading { columns: Some("_,x,y,z"), ..Reading::default() }).unwrap().bodies.len(),
        60
    );
}

#[test]
fn lammps_unscales_by_each_frame_s_box_and_follows_ids() {
    let trajectory = load(LAMMPS).unwrap().trajectory.unwrap();
    let track = |id: u64| {
        Vec::from_iter(trajectory.tracks(&[id])[0].iter().map(|(time, own)| (*time, own.position.to_array())))
    };
    assert_eq!(track(1), [(0.0, [20.0, 10.0, 0.0]), (100.0, [0.0, 0.0, -5.0])]);
    assert_eq!(track(2), [(0.0, [10.0, 0.0, 5.0]), (100.0, [4.0, 20.0, -5.0])]);
    assert!(refusal(LAMMPS.strip_suffix("1 1 0 0 0\n").unwrap()).contains("lacks 1 of its atoms"));
}

#[test]
fn horizons_reads_as_text_as_csv_and_joined() {
    let csv = "Target body name: Earth (399)\nCenter body name: Sun (10)\nOutput units    : AU-D\n****\n\
               JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ,\n****\n$$SOE\n\
               2460310.5, A.D. 2024-Jan-01 00:00:00.0000, 4, 5, 6, 7, 8, 9,\n$$EOE\n";
    let Loaded { bodies, about, trajectory } = load(format!("{HORIZONS}{csv}")).unwrap();
    assert_eq!(Vec::from_iter(bodies.details.names.iter()), ["Mars (499)", "Earth (399)"]);
    assert!(
        is_near(bodies.get(0).position, [1.0, -2.0, 0.3], 0.0)
            && is_near(bodies.get(1).velocity, [7.0, 8.0, 9.0], 0.0)
    );
    assert_eq!(
        (about.stated.time, about.stated.scales.length),
        (Some(2460310.5), Some(crate::base::units::AU))
    );
    assert_eq!(trajectory.unwrap().time_scale(), 1.0);
    assert!(refusal(format!("{HORIZONS}{}", csv.replace("Sun (10)", "Earth"))).contains("another center"));
    let equatorial = csv.replace("Output", "Coordinate systm: Earth Mean Equator\nOutput");
    assert!(refusal(format!("{HORIZONS}{equatorial}")).contains("another center, frame"));
    assert!(refusal(serde_json::json!({ "result": csv }).to_string()).contains("format=text"));
    assert!(refusal(csv.replace("X, Y, Z,", "EC, QR, IN,")).contains("Vector Table"));
}
