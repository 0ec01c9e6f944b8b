//! The same twelve bodies in each binary format, laid out by hand.

use crate::base::bodies::Body;
use glam::DVec3;
use rust_hdf5::H5File;
use std::path::Path;

/// Of gas, halo and stars.
pub(super) const COUNTS: [usize; 3] = [3, 5, 4];
const ROWS: [std::ops::Range<usize>; 3] = [0..3, 3..8, 8..12];
const KINDS: [usize; 3] = [0, 1, 4];

/// Exact in f32. The halo's masses are all the same.
pub(super) fn body(row: usize) -> Body {
    let n = row as f64;
    let mass = if ROWS[1].contains(&row) { 8.0 } else { 1.0 + n / 4.0 };
    Body {
        position: DVec3::new(n - 4.0, n * n / 8.0 - 3.0, 0.5 - n),
        velocity: DVec3::new(-n, 2.0, n / 2.0),
        mass,
    }
}

/// Of each type. The second part of a set has no gas.
fn rows_in(part: Option<usize>) -> [std::ops::Range<usize>; 3] {
    part.map_or(ROWS, |part| [[0..3, 3..5, 8..9], [3..3, 5..8, 9..12]][part].clone())
}

fn ordered(bytes: &[u8], big: bool) -> Vec<u8> {
    if big { bytes.iter().rev().copied().collect() } else { bytes.to_vec() }
}

fn reals(numbers: impl IntoIterator<Item = f64>, wide: bool, big: bool) -> Vec<u8> {
    let bytes = |number: f64| {
        if wide { ordered(&number.to_le_bytes(), big) } else { ordered(&(number as f32).to_le_bytes(), big) }
    };
    numbers.into_iter().flat_map(bytes).collect()
}

fn wholes(numbers: impl IntoIterator<Item = usize>, bytes: usize, big: bool) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| ordered(&number.to_le_bytes()[..bytes], big)).collect()
}

fn by_type(counts: [usize; 3]) -> [usize; 6] {
    [counts[0], counts[1], 0, 0, counts[2], 0]
}

#[derive(Clone, Copy)]
pub(super) struct Gadget {
    pub(super) named: bool,
    pub(super) big: bool,
    pub(super) wide: bool,
    pub(super) id_bytes: usize,
}

impl Gadget {
    pub(super) const PLAIN: Self = Self { named: false, big: false, wide: false, id_bytes: 4 };

    pub(super) fn file(self, part: Option<usize>) -> Vec<u8> {
        let (Self { named, big, wide, id_bytes }, rows) = (self, rows_in(part));
        let mut header = wholes(by_type(rows.clone().map(|rows| rows.len())), 4, big);
        header.extend(reals([0.0, 8.0, 0.0, 0.0, 0.0, 0.0, 1.5, 0.0], true, big));
        let totals = part.map_or([0; 6], |_| by_type(COUNTS));
        header.extend(wholes([&[0, 0], &totals[..], &[0, part.map_or(0, |_| 2)]].concat(), 4, big));
        header.resize(256, 0);
        let all = || rows.clone().into_iter().flatten();
        let blocks = [
            ("HEAD", header),
            ("POS ", reals(all().flat_map(|row| body(row).position.to_array()), wide, big)),
            ("VEL ", reals(all().flat_map(|row| body(row).velocity.to_array()), wide, big)),
            ("ID  ", wholes(all().map(|row| 100 + row), id_bytes, big)),
            ("MASS", reals(all().filter(|row| !ROWS[1].contains(row)).map(|row| body(row).mass), wide, big)),
            ("U   ", reals(rows[0].clone().map(|row| row as f64), wide, big)),
            ("ODD ", vec![7; 10]),
        ];
        let record =
            |bytes: &[u8]| [&wholes([bytes.len()], 4, big), bytes, &wholes([bytes.len()], 4, big)].concat();
        let block = |(name, bytes): &(&str, Vec<u8>)| {
            let label = record(&[name.as_bytes(), &wholes([bytes.len() + 8], 4, big)].concat());
            [if named { label } else { Vec::new() }, record(bytes)].concat()
        };
        blocks.iter().filter(|block| !block.1.is_empty()).flat_map(block).collect()
    }
}

pub(super) fn tipsy(big: bool, padded: bool, wide: bool) -> Vec<u8> {
    let mut file = [reals([1.5], true, big), wholes([12, 3, 3, 5, 4], 4, big)].concat();
    file.extend(if padded { &b"junk"[..] } else { &[] });
    let others: [&[f64]; 3] = [&[1.0, 1e4, 0.5, 0.02], &[0.25], &[0.02, 1.0, 0.25]];
    for (rows, others) in ROWS.into_iter().zip(others) {
        for Body { position, velocity, mass } in rows.map(body) {
            file.extend(reals(
                [&[mass], &position.to_array()[..], &velocity.to_array(), others, &[-1.0]].concat(),
                wide,
                big,
            ));
        }
    }
    file
}

/// With doubles for positions and singles for the rest, and in compressed chunks if it is `packed`.
pub(super) fn hdf5(path: &Path, part: Option<usize>, packed: bool) {
    let (file, rows) = (H5File::create(path).unwrap(), rows_in(part));
    let header = file.create_group("Header").unwrap();
    header
        .set_attr_array_numeric(
            "NumPart_ThisFile",
            &by_type(rows.clone().map(|rows| rows.len())).map(|count| count as i32),
        )
        .unwrap();
    header.set_attr_array_numeric("NumPart_Total", &by_type(COUNTS).map(|count| count as u64)).unwrap();
    header.set_attr_array_numeric("MassTable", &[0.0f32, 8.0, 0.0]).unwrap();
    header.set_attr_array_numeric("Time", &[1.5]).unwrap();
    header.set_attr_numeric("NumFilesPerSnapshot", &part.map_or(1, |_| 2)).unwrap();
    let parameters = file.create_group("Parameters").unwrap();
    for (name, number) in [
        ("UnitLength_in_cm", 3e24),
        ("UnitMass_in_g", 2e43),
        ("UnitVelocity_in_cm_per_s", 1e5),
        ("GravityConstantInternal", 43.0),
        ("SofteningComovingClass0", 0.25),
    ] {
        parameters.set_attr_numeric(name, &number).unwrap();
    }
    for (kind, rows) in KINDS.into_iter().zip(rows).filter(|(_, rows)| !rows.is_empty()) {
        let (group, count) = (file.create_group(&format!("PartType{kind}")).unwrap(), rows.len() as u64);
        let positions: Vec<f64> = rows.clone().flat_map(|row| body(row).position.to_array()).collect();
        let set = group.new_dataset::<f64>().shape([count, 3]);
        let set = if packed { set.chunk(&[2, 3]).shuffle_deflate(4) } else { set };
        set.create("Coordinates").unwrap().write_raw(&positions).unwrap();
        let velocities: Vec<f32> =
            rows.clone().flat_map(|row| body(row).velocity.as_vec3().to_array()).collect();
        group
            .new_dataset::<f32>()
            .shape([count, 3])
            .create("Velocities")
            .unwrap()
            .write_raw(&velocities)
            .unwrap();
        if kind != 1 {
            let masses: Vec<f32> = rows.map(|row| body(row).mass as f32).collect();
            group.new_dataset::<f32>().shape([count]).create("Masses").unwrap().write_raw(&masses).unwrap();
        }
    }
    file.close().unwrap();
}

pub(super) fn hdf5_bytes(packed: bool) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    hdf5(&folder.path().join("a"), None, packed);
    std::fs::read(folder.path().join("a")).unwrap()
}

/// Text and both byte orders, with unaligned records and a list on each side of the vertices.
pub(super) fn plys() -> Vec<Vec<u8>> {
    let header = |form: &str| {
        format!(
            "ply\nformat {form} 1.0\ncomment a test\nelement tag 1\nproperty list uchar int marks\nelement vertex 12\nproperty uchar red\n\
             property double x\nproperty double y\nproperty double z\nproperty uchar green\nproperty uchar blue\nelement face 1\n\
             property list uchar int vertex_indices\nend_header\n"
        )
    };
    let lines = (0..12).map(|row| {
        format!("{row} {} {} {} 200 30\n", body(row).position.x, body(row).position.y, body(row).position.z)
    });
    let text =
        format!("{}2 5 6\n{}3 0 1 2\n", header("ascii"), lines.collect::<String>()).replace('\n', "\r\n");
    let binary = |(form, big): (&str, bool)| {
        let vertices = (0..12).flat_map(|row| {
            [vec![row as u8], reals(body(row).position.to_array(), true, big), vec![200, 30]].concat()
        });
        [
            header(form).into_bytes(),
            vec![2],
            wholes([5, 6], 4, big),
            vertices.collect(),
            vec![3],
            wholes([0, 1, 2], 4, big),
        ]
        .concat()
    };
    vec![text.into_bytes(), binary(("binary_little_endian", false)), binary(("binary_big_endian", true))]
}

pub(super) fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!(
        "{{'descr': {descr}, 'fortran_order': {}, 'shape': {shape}, }}\n",
        if fortran { "True" } else { "False" }
    );
    [b"\x93NUMPY\x01\x00", &wholes([header.len()], 2, false)[..], header.as_bytes(), data].concat()
}

pub(super) fn npys() -> Vec<Vec<u8>> {
    let by_row = || (0..12).flat_map(|row| body(row).position.to_array());
    let by_axis = || (0..3).flat_map(|axis| (0..12).map(move |row| body(row).position[axis]));
    vec![
        npy("'<f8'", false, "(12, 3)", &reals(by_row(), true, false)),
        npy("'>f4'", true, "(12, 3)", &reals(by_axis(), false, true)),
        npy("'<f4'", false, "(3, 12)", &reals(by_axis(), false, false)),
        npy("[('x', '<f4'), ('y', '<f4'), ('z', '<f4')]", false, "(12,)", &reals(by_row(), false, false)),
        npy("[('pos', '>f8', (3,))]", false, "(12,)", &reals(by_row(), true, true)),
    ]
}
