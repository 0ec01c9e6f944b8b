//! What the snapshots of Gadget, SWIFT and AREPO store in ways of their own.

use super::*;
use rust_hdf5::{DatatypeMessage, H5File, H5Group};

/// Two bodies of each of these types, with no masses.
fn snapshot(
    path: &Path,
    kinds: &[usize],
    more: impl FnOnce(&H5File, &H5Group, &[H5Group]),
) -> Result<Loaded> {
    let file = H5File::create(path).unwrap();
    let header = file.create_group("Header").unwrap();
    header.set_attr_array_numeric("MassTable", &[0.0, 8.0, 0.0, 0.01, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0]).unwrap();
    let group = |kind: &usize| {
        let group = file.create_group(&format!("PartType{kind}")).unwrap();
        group.new_dataset::<f64>().shape([2, 3]).create("Coordinates").unwrap().write_raw(&[1.0; 6]).unwrap();
        group
    };
    more(&file, &header, &Vec::from_iter(kinds.iter().map(group)));
    drop(header);
    file.close().unwrap();
    read(path, &Reading::default())
}

fn in_a_folder(kinds: &[usize], more: impl FnOnce(&H5File, &H5Group, &[H5Group])) -> Result<Loaded> {
    snapshot(&tempfile::tempdir().unwrap().path().join("a.hdf5"), kinds, more)
}

fn set(file: &H5File, group: &str, attributes: &[(&str, f64)]) {
    let group = file.create_group(group).unwrap();
    attributes.iter().for_each(|(name, number)| group.set_attr_numeric(name, number).unwrap());
}

#[test]
fn types_beyond_five_are_read_and_one_with_no_mass_is_named() {
    let loaded = in_a_folder(&[1, 9], |_, _, _| {}).unwrap();
    assert_eq!(loaded.bodies.details.kinds.census(), [(1, "halo", 2), (9, "type 9", 2)]);
    assert_eq!((loaded.bodies.summary().total_mass, loaded.about.stated.missing), (22.0, None));
    assert_eq!(
        in_a_folder(&[1, 4], |_, _, _| {}).unwrap().about.stated.missing,
        Some(Missing::MassesOfType(4))
    );
    assert!(in_a_folder(&[16], |_, _, _| {}).unwrap_err().to_string().contains("limit is 16"));
}

#[test]
fn arepo_s_tracers_have_no_mass_with_or_without_a_place() {
    let add_ids = |group: &H5Group| {
        group.new_dataset::<u64>().shape([2]).create("TracerID").unwrap().write_raw(&[1u64, 2]).unwrap()
    };
    let placed = in_a_folder(&[1, 3], |_, _, groups| add_ids(&groups[1])).unwrap();
    assert_eq!(
        (Vec::from_iter(placed.bodies.masses.iter()), placed.about.stated.missing),
        (vec![8.0, 8.0, 0.0, 0.0], None)
    );
    let unplaced = in_a_folder(&[1], |file, header, _| {
        header.set_attr_array_numeric("NumPart_ThisFile", &[0, 2, 0, 2]).unwrap();
        add_ids(&file.create_group("PartType3").unwrap());
    });
    assert_eq!(unplaced.unwrap().bodies.summary().total_mass, 16.0);
}

#[test]
fn half_precision_and_bit_packed_floats_are_read() {
    let float = |size: u32, exponent_size: u8, mantissa_size: u8| {
        let mut datatype = DatatypeMessage::f32_type();
        if let DatatypeMessage::FloatingPoint {
            size: own,
            sign_location,
            bit_precision,
            exponent_location,
            exponent_size: exponent,
            mantissa_size: mantissa,
            exponent_bias,
            ..
        } = &mut datatype
        {
            (*own, *exponent, *mantissa, *exponent_location) =
                (size, exponent_size, mantissa_size, mantissa_size);
            (*sign_location, *exponent_bias) =
                (exponent_size + mantissa_size, (1 << (exponent_size - 1)) - 1);
            *bit_precision = u16::from(*sign_location) + 1;
        }
        datatype
    };
    let loaded = in_a_folder(&[4], |_, _, groups| {
        // SWIFT's FMantissa9 keeps the upper 18 bits of a float.
        let packed = [1.5f32, 0.375].map(|mass| (mass.to_bits() >> 14).to_le_bytes());
        let masses =
            groups[0].new_dataset::<f32>().datatype(float(4, 8, 9)).shape([2]).create("Masses").unwrap();
        masses.write_raw_bytes(packed.as_flattened()).unwrap();
        let velocities = groups[0]
            .new_dataset::<u16>()
            .datatype(float(2, 5, 10))
            .shape([2, 3])
            .create("Velocities")
            .unwrap();
        velocities
            .write_raw_bytes([0x3c00u16, 0xc000, 0x3800, 0, 0, 0].map(u16::to_le_bytes).as_flattened())
            .unwrap();
    });
    let bodies = loaded.unwrap().bodies;
    assert_eq!(
        (bodies.get(0).velocity.to_array(), bodies.get(0).mass, bodies.get(1).mass),
        ([1.0, -2.0, 0.5], 1.5, 0.375)
    );
}

#[test]
fn swift_s_g_and_softening_are_brought_from_its_internal_units_into_the_snapshot_s() {
    let stated = in_a_folder(&[1], |file, header, _| {
        let units = |sizes: [f64; 3]| {
            Vec::from_iter(
                ["Unit length in cgs (U_L)", "Unit mass in cgs (U_M)", "Unit time in cgs (U_t)"]
                    .into_iter()
                    .zip(sizes),
            )
        };
        set(file, "InternalCodeUnits", &units([3.0857e24, 1.98841e43, 3.0857e19]));
        set(file, "Units", &units([3.0857e21, 1.98841e33, 3.0857e16]));
        set(file, "Cosmology", &[("Cosmological run", 1.0), ("H [internal units]", 120.0)]);
        let softening =
            |sort: &str| format!("{sort} DM softening length (Plummer equivalent) [internal units]");
        set(
            file,
            "GravityScheme",
            &[(&softening("Comoving"), 0.01), (&softening("Maximal physical"), 0.003)],
        );
        let constants =
            file.create_group("PhysicalConstants").unwrap().create_group("InternalUnits").unwrap();
        constants.set_attr_numeric("newton_G", &43.0092).unwrap();
        header.set_attr_numeric("Scale-factor", &0.5).unwrap();
    });
    let Stated { g, softening, cosmology, .. } = stated.unwrap().about.stated;
    let cosmology = cosmology.unwrap();
    assert!((g.unwrap() / 4.30092e-6 - 1.0).abs() < 1e-9 && (softening.unwrap() - 6.0).abs() < 1e-9);
    assert!(
        cosmology.to_physical() == [0.5, 1.0, 1.0] && (cosmology.hubble_rate(1.0, 1.0) - 0.12).abs() < 1e-12
    );
}

#[test]
fn a_missing_part_of_a_virtual_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (part, whole) = (folder.path().join("part.hdf5"), folder.path().join("whole.hdf5"));
    snapshot(&part, &[1], |_, _, _| {}).unwrap();
    let file = H5File::create(&whole).unwrap();
    let set = file.create_group("PartType1").unwrap().new_dataset::<f64>().shape([2, 3]);
    drop(
        set.virtual_mapping(
            rust_hdf5::Selection::All,
            "part.hdf5",
            "PartType1/Coordinates",
            [2, 3],
            rust_hdf5::Selection::All,
        )
        .create("Coordinates")
        .unwrap(),
    );
    file.close().unwrap();
    assert_eq!(read(&whole, &Reading::default()).unwrap().bodies.get(1).position, glam::DVec3::ONE);
    std::fs::remove_file(part).unwrap();
    assert!(
        read(&whole, &Reading::default())
            .unwrap_err()
            .to_string()
            .contains("is in part.hdf5, which is missing")
    );
}

#[test]
fn swift_s_distributed_folders_are_a_series() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..2 {
        let own = folder.path().join(format!("snap_000{number}"));
        std::fs::create_dir(&own).unwrap();
        (0..2).for_each(|part| {
            fixtures::hdf5(&own.join(format!("snap_000{number}.{part}.hdf5")), Some(part), false)
        });
        assert!(series::lone_snapshot(&own).is_some());
    }
    let (series, first) = series::Series::open(folder.path(), &Reading::default()).unwrap();
    assert_eq!((series.with(<[_]>::len), first.bodies.len()), (2, 12));
}

#[test]
fn gadget_4_s_own_header_is_read() {
    let classic = Gadget::PLAIN.file(None);
    let counts = [3u64, 5, 0, 0, 4, 0].map(u64::to_le_bytes).concat();
    let reals = [0.0, 8.0, 0.0, 0.0, 0.0, 0.0, 1.5, 0.0, 0.0].map(f64::to_le_bytes).concat();
    let marker = 192u32.to_le_bytes();
    let file =
        [&marker[..], &counts, &counts, &reals, &1u64.to_le_bytes(), &[0; 16], &marker, &classic[264..]]
            .concat();
    assert_is_the_fixture(&load(file).unwrap(), [0, 1, 4]);
}

#[test]
fn a_plain_hdf5_file_is_read_by_the_names_of_its_arrays() {
    let folder = tempfile::tempdir().unwrap();
    let read_with = |name: &str| {
        let path = folder.path().join(name);
        let file = H5File::create(&path).unwrap();
        file.new_dataset::<f64>().shape([2]).create("mass").unwrap().write_raw(&[7.0, 8.0]).unwrap();
        let shape: &[u64] = if name == "pos" { &[2, 3] } else { &[6] };
        file.new_dataset::<i32>().shape(shape).create(name).unwrap().write_raw(&[1, 2, 3, 4, 5, -6]).unwrap();
        file.close().unwrap();
        read(&path, &Reading::default())
    };
    let body = read_with("pos").unwrap().bodies.get(1);
    assert_eq!((body.position.to_array(), body.mass), ([4.0, 5.0, -6.0], 8.0));
    assert!(read_with("spectrum").unwrap_err().to_string().contains("HDF5 file is not a snapshot"));
}
