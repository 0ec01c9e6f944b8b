//! Each binary format against files built here from its specification, and all that is written against
//! what reads it.

mod catalogs;
mod containers;
mod fixtures;
pub(crate) mod fuzz;
mod round_trips;
mod snapshots;
mod tables;
mod trajectories;

use super::*;
use crate::base::bodies::{Body, Kinds};
use crate::base::error::Remedy;
use fixtures::{COUNTS, Gadget, body};
use std::cell::RefCell;

pub(super) fn load_with(bytes: impl AsRef<[u8]>, reading: &Reading<'_>) -> Result<Loaded> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path(), reading)
}

pub(super) fn load(bytes: impl AsRef<[u8]>) -> Result<Loaded> {
    load_with(bytes, &Reading::default())
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let error = load(bytes).unwrap_err();
    assert!(error.is_input());
    error.to_string()
}

fn is_near(found: glam::DVec3, expected: impl Into<glam::DVec3>, tolerance: f64) -> bool {
    found.distance(expected.into()) <= tolerance
}

fn assert_is_the_fixture(loaded: &Loaded, kinds: [u8; 3]) {
    let expected: Vec<Body> = (0..COUNTS.iter().sum()).map(body).collect();
    assert_eq!(loaded.bodies.iter().collect::<Vec<Body>>(), expected, "{}", loaded.about.format);
    let census = loaded.bodies.details.kinds.census();
    assert!(census.iter().map(|kind| (kind.0, kind.2)).eq(kinds.into_iter().zip(COUNTS)));
    assert_eq!(loaded.about.stated.time, Some(1.5));
}

#[test]
fn gadget_reads_in_both_formats_byte_orders_and_precisions_with_any_width_of_id() {
    for variant in 0..24 {
        let form = Gadget {
            named: variant & 1 > 0,
            big: variant & 2 > 0,
            wide: variant & 4 > 0,
            id_bytes: 4 + 2 * (variant / 8),
        };
        let loaded = load(form.file(None)).unwrap();
        assert_is_the_fixture(&loaded, [0, 1, 4]);
        let details = &loaded.bodies.details;
        let energies = details.extra("internal_energy").unwrap();
        assert!(details.ids.whole(11) == 111 && energies.get(2) == 2.0 && energies.get(3).is_nan());
    }
}

#[test]
fn a_set_opens_whole_from_any_part_and_names_one_that_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for part in 0..2 {
        std::fs::write(path(&format!("snap.{part}")), Gadget::PLAIN.file(Some(part))).unwrap();
        fixtures::hdf5(&path(&format!("snap.{part}.hdf5")), Some(part), part == 1);
    }
    for name in ["snap.0", "snap.1", "snap.0.hdf5", "snap.1.hdf5"] {
        assert_is_the_fixture(&read(&path(name), &Reading::default()).unwrap(), [0, 1, 4]);
    }
    std::fs::remove_file(path("snap.0")).unwrap();
    assert!(
        read(&path("snap.1"), &Reading::default()).unwrap_err().to_string().contains("snap.0 is missing")
    );
}

#[test]
fn hdf5_states_its_units_g_and_softening() {
    for packed in [false, true] {
        let loaded = load(fixtures::hdf5_bytes(packed)).unwrap();
        assert_is_the_fixture(&loaded, [0, 1, 4]);
        let Stated { scales, g, softening, .. } = loaded.about.stated;
        assert_eq!(
            (scales.length, scales.speed, g, softening),
            (Some(3e24), Some(1e5), Some(43.0), Some(0.25))
        );
    }
}

#[test]
fn tipsy_reads_with_either_header_byte_order_and_precision() {
    for variant in 0..8 {
        let loaded = load(fixtures::tipsy(variant & 1 > 0, variant & 2 > 0, variant & 4 > 0)).unwrap();
        assert_is_the_fixture(&loaded, [Kinds::GAS, Kinds::HALO, Kinds::STARS]);
        assert_eq!(loaded.about.stated.softening, Some(0.25));
    }
}

#[test]
fn ply_and_npy_read_in_every_form() {
    for file in fixtures::plys().into_iter().chain(fixtures::npys()) {
        let Loaded { bodies, about, .. } = load(&file).unwrap();
        assert!(
            bodies.iter().map(|body| body.position).eq((0..12).map(|row| body(row).position)),
            "{}",
            about.format
        );
        assert!(!about.format.starts_with("PLY") || bodies.details.colors[11] == [11, 200, 30]);
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let named = Gadget { named: true, ..Gadget::PLAIN }.file(None);
    let files = [
        Gadget::PLAIN.file(None),
        named,
        fixtures::tipsy(true, true, false),
        fixtures::hdf5_bytes(false),
        fixtures::npys().remove(0),
        fixtures::plys().remove(1),
    ];
    for file in files {
        for len in (0..file.len()).step_by(file.len() / 200 + 1) {
            match load(&file[..len]) {
                Err(error) => assert_eq!(error.exit_status(), 2),
                // Between two of Gadget's optional blocks, or among faces, every body is still there.
                Ok(loaded) => assert!(
                    loaded.bodies.iter().map(|body| body.position).eq((0..12).map(|row| body(row).position))
                        && len > file.len() * 3 / 4,
                    "{} at {len}",
                    loaded.about.format
                ),
            }
        }
    }
}

#[test]
fn a_header_that_claims_a_billion_bodies_is_refused_without_a_large_allocation() {
    let billion = 1_000_000_000u32.to_le_bytes();
    let (mut gadget, mut tipsy) = (Gadget::PLAIN.file(None), fixtures::tipsy(false, true, false));
    gadget[8..12].copy_from_slice(&billion);
    tipsy[8..28].copy_from_slice(&[billion, 3u32.to_le_bytes(), [0; 4], billion, [0; 4]].concat());
    let ply = "ply\nformat ascii 1.0\nelement vertex 1000000000\nproperty float x\nproperty float y\nproperty float z\nend_header\n1 2 3\n";
    let npy = fixtures::npy("'<f8'", false, "(1000000000, 3)", &[0; 24]);
    for (file, place) in [
        (gadget, "block POS"),
        (tipsy, "cut off at byte"),
        (ply.into(), "cut off at byte"),
        (npy, "cut off at byte"),
    ] {
        let used =
            allocation_counter::measure(|| assert!(load(&file).unwrap_err().to_string().contains(place)));
        assert!(used.bytes_max < 1 << 20);
    }
    assert!(load(b"PK\x03\x04 and so on").unwrap_err().to_string().contains("zip"));
}

#[test]
fn a_stride_keeps_an_even_share_with_the_whole_mass_and_reading_can_be_canceled() {
    let rows = || (0..400_000).map(|row| [f64::from(row), 0.0, 1.0, 2.0]);
    let text: String = rows().map(|[x, ..]| format!("{x},0,1,2\n")).collect();
    let array = fixtures::npy(
        "'<f8'",
        false,
        "(400000, 4)",
        &rows().flatten().flat_map(f64::to_le_bytes).collect::<Vec<u8>>(),
    );
    for file in [text.into_bytes(), array] {
        let shares = std::rc::Rc::new(RefCell::new(Vec::new()));
        let listener = shares.clone();
        let reading = Reading { columns: Some("x,y,z,mass"), stride: 100, ..Reading::default() };
        let bodies = crate::base::progress::watch(
            move |share| listener.borrow_mut().push(share),
            || load_with(&file, &reading),
        )
        .unwrap()
        .bodies;
        assert!(bodies.iter().map(|body| body.position.x as u32 / 100).eq(0..4000));
        assert_eq!(bodies.summary().total_mass, 800_000.0);
        assert!(
            shares.borrow().is_sorted() && shares.borrow().len() > 1 && shares.borrow().last() == Some(&1.0)
        );
        assert!(
            crate::base::cancellation::unless(|| true, || load_with(&file, &reading))
                .unwrap_err()
                .to_string()
                .contains("canceled")
        );
    }
    let error = crate::base::memory::room_for_file(1 << 50, 56, 3).unwrap_err();
    assert!(
        matches!(error.remedy(), Some(&Remedy::Stride(stride)) if stride % 3 == 0 && error.to_string().contains(&format!("stride={stride}")))
    );
}
